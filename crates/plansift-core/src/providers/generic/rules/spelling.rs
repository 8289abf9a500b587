//! Two spellings of one name: another case, or a final newline or dot, where the value's kind makes that mean nothing.

use super::{AWS, PLAIN};
use crate::providers::generic::case::Case;
use crate::report::Cause;
use crate::sheet::{Draft, Rule};

pub(super) static CASE: Rule = Rule {
    id: "general/case-only",
    title: "Only the case differs",
    seen: "A MAC address, UUID, DNS name or Azure resource id differs only in upper and lower case.",
    why: "Case means nothing in these, and the server returns its own. In any other value it is a real change.",
    apply: "Nothing, unless the attribute forces a replacement, which then happens all the same.",
    fix: "Write the value as the server returns it.",
    issues: &[("hashicorp/terraform-provider-azurerm", 10077)],
    ..PLAIN
};

pub(super) static ENDING: Rule = Rule {
    id: "general/final-character",
    title: "Only a final newline or dot differs",
    seen: "A certificate or public key differs by a final newline, or a DNS name by a final dot.",
    why: "`file()` keeps a file's last newline, and servers drop it. DNS servers add or drop the dot.",
    apply: "Nothing, unless the attribute forces a replacement. In some zones a name without the dot is relative, so \
            that case is never called proven.",
    fix: "Write the value as the server returns it, with `trimspace()` for a file.",
    issues: &[(AWS, 40295), ("cloudflare/terraform-provider-cloudflare", 1279)],
    ..PLAIN
};

pub(super) fn check(case: &Case) -> Option<Draft> {
    let (before, after) = case.texts()?;
    // In a tag, a trigger or a file, the text itself is the value, whatever it looks like.
    if !case.is_argument() || case.difference.after.holds_secret() {
        return None;
    }
    let named = |words: &[&str]| case.leaf().split('_').any(|word| words.contains(&word));
    let is_host = named(&["fqdn", "hostname", "domain", "dns", "cname", "zone"])
        || ["dns", "record"]
            .iter()
            .any(|word| case.resource.type_name.contains(word))
            && case.leaf() == "name";

    let (rule, proven, why) = if before.eq_ignore_ascii_case(after) {
        let kind = match before {
            _ if has_groups(before, ':', &[2; 6]) && named(&["mac", "macaddr", "hwaddr"]) => "a MAC address",
            _ if has_groups(before, '-', &[8, 4, 4, 4, 12]) && named(&["id", "uuid", "guid"]) => "a UUID",
            _ if before.to_ascii_lowercase().starts_with("/subscriptions/") && named(&["id", "scope"]) => "an Azure id",
            _ if is_host && is_dns_name(before) => "a DNS name",
            _ => return None,
        };
        (&CASE, true, format!("This is {kind}, in which case means nothing."))
    } else if before.trim_end() == after.trim_end()
        && is_public_key(before)
        && named(&["key", "keys", "cert", "certificate", "pem"])
    {
        (
            &ENDING,
            true,
            "The key or certificate is the same. Only the white space after it differs.".to_owned(),
        )
    } else if before.trim_end_matches('.') == after.trim_end_matches('.') && is_dns_name(before) {
        if !is_host && !case.resource.type_name.contains("record") || case.resource.after.get("type").str() == "TXT" {
            return None;
        }
        (
            &ENDING,
            false,
            "The names differ by a final dot, which matters only where a name can be relative.".to_owned(),
        )
    } else {
        return None;
    };
    let draft = case.equivalent(rule, Cause::Computed, proven).why(why);
    Some(case.respell(draft.title(format!("{} is only spelt differently", case.subject()))))
}

/// Whether the text is groups of hexadecimal digits of these lengths.
fn has_groups(text: &str, separator: char, lengths: &[usize]) -> bool {
    text.chars().all(|c| c == separator || c.is_ascii_hexdigit())
        && text.split(separator).map(str::len).eq(lengths.iter().copied())
}

fn is_dns_name(text: &str) -> bool {
    text.trim_end_matches('.').contains('.') && text.chars().all(|c| c.is_ascii_alphanumeric() || "-_.*".contains(c))
}

fn is_public_key(text: &str) -> bool {
    ["-----BEGIN CERTIFICATE", "-----BEGIN PUBLIC KEY", "ssh-", "ecdsa-sha2-"]
        .iter()
        .any(|start| text.starts_with(start))
}
