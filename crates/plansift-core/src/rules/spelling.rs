//! Two spellings of one name: another case, or a final newline or dot, where the value's kind makes that mean nothing.

use super::AWS;
use crate::engine::{Change, Context, Diagnosis, Rule};
use crate::report::{Cause, Fix};

pub(super) static CASE: Rule = Rule {
    id: "general/case-only",
    title: "Only the case differs",
    seen: "A MAC address, UUID, DNS name or Azure resource id differs only in upper and lower case.",
    why: "Case means nothing in these, and the server returns its own. In any other value it is a real change.",
    apply: "Nothing, unless the attribute forces a replacement, which then happens all the same.",
    fix: "Write the value as the server returns it.",
    issues: &[("hashicorp/terraform-provider-azurerm", 10077)],
    check: case_only,
    ..Rule::PLAIN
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
    check: final_character,
    ..Rule::PLAIN
};

/// A longer value is not offered for pasting.
const LONGEST_LITERAL: usize = 200;

fn case_only(change: &Change, cx: &Context) -> Option<Diagnosis> {
    let (before, after) = argument_texts(change)?;
    if !before.eq_ignore_ascii_case(after) {
        return None;
    }
    let kind = if has_groups(before, ':', &[2; 6]) && is_named(change, &["mac", "macaddr", "hwaddr"]) {
        "a MAC address"
    } else if has_groups(before, '-', &[8, 4, 4, 4, 12]) && is_named(change, &["id", "uuid", "guid"]) {
        "a UUID"
    } else if before.to_ascii_lowercase().starts_with("/subscriptions/") && is_named(change, &["id", "scope"]) {
        "an Azure id"
    } else if is_host(change, cx) && is_dns_name(before) {
        "a DNS name"
    } else {
        return None;
    };
    Some(respelt(
        change,
        cx,
        true,
        &format!("This is {kind}, in which case means nothing."),
    ))
}

fn final_character(change: &Change, cx: &Context) -> Option<Diagnosis> {
    let (before, after) = argument_texts(change)?;
    let is_key = is_public_key(before) && is_named(change, &["key", "keys", "cert", "certificate", "pem"]);
    if is_key && before.trim_end() == after.trim_end() {
        let why = "The key or certificate is the same. Only the white space after it differs.";
        return Some(respelt(change, cx, true, why));
    }
    let holds_name = is_host(change, cx) || cx.resource.type_name.contains("record");
    let is_name = holds_name && is_dns_name(before) && cx.after("type").str() != "TXT";
    if is_name && before.trim_end_matches('.') == after.trim_end_matches('.') {
        let why = "The names differ by a final dot, which matters only where a name can be relative.";
        return Some(respelt(change, cx, false, why));
    }
    None
}

/// In a tag, a trigger or a file, the text itself is the value, whatever it looks like.
fn argument_texts<'a>(change: &Change<'a>) -> Option<(&'a str, &'a str)> {
    if !change.is_argument() || change.after.holds_secret() {
        return None;
    }
    change.texts()
}

fn respelt(change: &Change, cx: &Context, is_proven: bool, why: &str) -> Diagnosis {
    Diagnosis::new(Cause::Computed, is_proven, why)
        .predicate("is only spelt differently")
        .equivalent()
        .fixes(respell(change, cx))
}

/// Advice to write a planned value as the server spells it.
pub(super) fn respell(change: &Change, cx: &Context) -> Option<Fix> {
    if !change.is_planned() {
        return None;
    }
    let summary = format!("Write {} as the server has it.", change.subject(cx));
    let is_name = change.leaf().chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    Some(match cx.literal(change.before) {
        Some(literal) if is_name && !change.is_secret(cx) && literal.len() <= LONGEST_LITERAL => {
            Fix::set_argument(summary, &change.path, literal)
        }
        _ => Fix::advice(summary),
    })
}

fn is_named(change: &Change, words: &[&str]) -> bool {
    change.leaf().split('_').any(|word| words.contains(&word))
}

fn is_host(change: &Change, cx: &Context) -> bool {
    let is_record = ["dns", "record"]
        .iter()
        .any(|word| cx.resource.type_name.contains(word));
    is_named(change, &["fqdn", "hostname", "domain", "dns", "cname", "zone"]) || is_record && change.leaf() == "name"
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
