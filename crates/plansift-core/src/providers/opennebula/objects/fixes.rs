//! Advice that several rules share.

use super::links::{self, ids, is_kind};
use super::prelude::*;

/// The tag whose edit makes the provider send a template.
const REVISION: &str = "revision";
/// The elements that stand outside a network's template, and are set through it.
const NETWORK_KEYS: [&str; 4] = ["VN_MAD", "BRIDGE", "PHYDEV", "VLAN_ID"];
const SET_IT: &str = "Set it on the server, then plan again.";

/// A command of the server's tool on this object, such as `onevnet update 5`.
pub(super) fn command(verb: &str, cx: &Context) -> String {
    let tool = cx.spec.record.and_then(|kind| kind.command.split(' ').next());
    format!(
        "{} {verb} {}",
        tool.unwrap_or_default(),
        quote::shell(links::record_id(cx))
    )
}

/// Making the change with the server's own tool, where that can be done through the object's template.
pub(super) fn by_hand(change: &Change, cx: &Context) -> Option<Fix> {
    let key = match (change.row.place, change.row.element) {
        (Place::Keys, "TEMPLATE") => {
            let line = assignment(change.leaf(), change.after, cx)?;
            return Some(Fix::shell(SET_IT, append(&[line], cx)));
        }
        (_, key) if is_kind(&records::VNET, cx) && NETWORK_KEYS.contains(&key) => key,
        (_, element) => element.strip_prefix("TEMPLATE/")?,
    };
    let fix = match (change.row.place, assignment(key, change.after, cx)) {
        (Place::Text, Some(line)) => Fix::shell(SET_IT, append(&[line], cx)),
        _ => {
            let summary = format!("Make the same change to `{key}` in the editor that this opens.");
            Fix::shell(summary, command("update", cx))
        }
    };
    Some(match key {
        "RULE" => fix.caution("The new rules reach running VMs at once."),
        _ if is_kind(&records::VNET, cx) => {
            fix.caution("Recent servers pass the change on to the NICs of running VMs at once.")
        }
        _ => fix,
    })
}

/// One line of a template; nothing for a value that is empty, secret or in need of the server's escaping.
pub(super) fn assignment(key: &str, value: Value, cx: &Context) -> Option<String> {
    let separator = if key == "BRIDGE_LIST" { " " } else { "," };
    let text = match value {
        Value::List(_) if !value.holds_unknown() => ids(value).join(separator),
        Value::Bool(true) => "YES".to_owned(),
        Value::Bool(false) => "NO".to_owned(),
        _ => value.text()?.to_owned(),
    };
    let is_plain = !text.is_empty()
        && !value.holds_secret()
        && !text.contains(|c: char| c == '"' || c == '\\' || c.is_control())
        && key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        && cx.literal(Value::Text(&text)).is_some();
    is_plain.then(|| format!("{}=\"{text}\"", key.to_ascii_uppercase()))
}

/// Commands that merge lines into the object's template and leave the rest of it alone.
pub(super) fn append(lines: &[String], cx: &Context) -> String {
    let words: Vec<_> = lines.iter().map(|line| quote::shell(line)).collect();
    format!(
        "file=$(mktemp)\nprintf '%s\\n' {} > \"$file\"\n{} \"$file\" --append",
        words.join(" "),
        command("update", cx)
    )
}

/// A tag edit, which makes the provider send the template with everything that it has put there.
pub(super) fn send_along(cx: &Context) -> Fix {
    let summary = "Add or change any tag in the same apply, which makes the provider send this change too.";
    match revised_tags(cx) {
        Some(tags) => Fix::hcl(summary, tags),
        None => Fix::advice(summary),
    }
}

/// The tags with the next revision; nothing unless all can be shown, since pasting fewer would delete the rest.
fn revised_tags(cx: &Context) -> Option<String> {
    let tags = cx.after("tags");
    if !matches!(tags, Value::Null) && !matches!(tags, Value::Map(map) if !map.is_partial()) {
        return None;
    }
    let (mut lines, mut revision) = (String::new(), 0);
    for (key, value) in tags.entries() {
        match *key {
            REVISION => revision = value.int()?,
            _ if key.eq_ignore_ascii_case(REVISION) => return None,
            _ => lines += &format!("  {} = {}\n", quote::hcl(key), cx.literal(*value)?),
        }
    }
    let next = revision.saturating_add(1);
    Some(format!("tags = {{\n{lines}  \"{REVISION}\" = \"{next}\"\n}}"))
}

pub(super) fn upgrade(release: Version) -> Fix {
    Fix::advice(format!("Upgrade the provider to {release} or later."))
        .caution("Read the first plan after the upgrade with care: it can differ on other resources too.")
}

/// The warning against forcing a replacement, for the objects on which that does harm.
pub(super) fn against_replacing(cx: &Context) -> Option<String> {
    let cost = if is_kind(&records::VMTEMPLATE, cx) {
        "it gets a new id, and every VM that takes its `template_id` from it is destroyed and rebuilt"
    } else if is_kind(&records::IMAGE, cx) {
        "its data is lost"
    } else if cx.spec.cost.0 == Loss::Connectivity {
        "it gets a new id, and whatever is attached to it loses its connection"
    } else {
        return None;
    };
    Some(format!(
        "Do not replace the {} to force this through: {cost}.",
        cx.spec.noun
    ))
}

/// Writing the state's value, a single one or a list of ids, into the configuration.
pub(super) fn keep(summary: &str, change: &Change, cx: &Context) -> Option<Fix> {
    if !change.is_planned() {
        return None;
    }
    let value = match change.before {
        Value::List(items) => {
            let literals: Option<Vec<_>> = items.iter().map(|item| cx.literal(*item)).collect();
            format!("[{}]", literals?.join(", "))
        }
        single => cx.literal(single)?,
    };
    Some(Fix::set_argument(summary, &change.path, value))
}
