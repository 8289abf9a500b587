//! Advice that several rules share.

use super::links::{self, is_kind};
use super::prelude::*;
use crate::providers::opennebula::template_file::{self, assignment};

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

/// Commands that merge lines into the object's template.
pub(super) fn append(lines: &[String], cx: &Context) -> String {
    template_file::append(lines, &command("update", cx))
}

/// Commands that make a change to a user's or a VDC's groups; nothing unless all of them can be shown.
pub(super) fn change_groups(change: &Change, cx: &Context) -> Option<Fix> {
    if change.after.holds_unknown() || change.is_secret(cx) {
        return None;
    }
    let mut commands = Vec::new();
    for (verb, groups) in [("addgroup", links::added(change)), ("delgroup", links::removed(change))] {
        let command = command(verb, cx);
        commands.extend(groups.iter().map(|id| format!("{command} {}", quote::shell(id))));
    }
    Some(Fix::shell(
        "Change the groups on the server, then plan again.",
        commands.join("\n"),
    ))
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
