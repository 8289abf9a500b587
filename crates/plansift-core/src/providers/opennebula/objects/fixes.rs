//! Advice that several rules share.

use super::object::Object;
use super::parts::{At, ids};
use super::table::{Shape, Write};
use super::verdict::Case;
use crate::providers::opennebula::releases::Version;
use crate::quote;
use crate::report::{Fix, Loss};
use crate::value::Value;

/// The tag whose edit makes the provider send a template.
const REVISION: &str = "revision";

const SET_IT: &str = "Set it on the server, then plan again.";

/// Making the change with the server's own tool, where that can be done through the object's template.
pub(super) fn by_hand(case: &Case) -> Option<Fix> {
    let (object, field) = (case.object, case.part.field);
    let is_network_key =
        object.model.name == "virtual_network" && ["VN_MAD", "BRIDGE", "PHYDEV", "VLAN_ID"].contains(&field.path);
    if let ("TEMPLATE", At::Key(tag)) = (field.path, case.part.at) {
        return assignment(case, tag, case.part.after).map(|line| Fix::shell(SET_IT, append(object, &[line])));
    }
    let key = field
        .path
        .strip_prefix("TEMPLATE/")
        .or(is_network_key.then_some(field.path))?;
    let line = assignment(case, key, case.part.after).filter(|_| field.shape == Shape::Single);
    let fix = match line {
        Some(line) => Fix::shell(SET_IT, append(object, &[line])),
        None => Fix::shell(
            format!("Make the same change to `{key}` in the editor that this opens."),
            object.command("update"),
        ),
    };
    Some(match object.model.name {
        "virtual_network" => fix.caution("Recent servers pass the change on to the NICs of running VMs at once."),
        "security_group" if field.name == "rule" => fix.caution("The new rules reach running VMs at once."),
        _ => fix,
    })
}

/// One line of a template; nothing for a value that is empty, secret or in need of the server's escaping.
pub(super) fn assignment(case: &Case, key: &str, value: Value) -> Option<String> {
    let separator = if key == "BRIDGE_LIST" { " " } else { "," };
    let text = match value {
        Value::List(_) if !value.holds_unknown() => ids(value).collect::<Vec<_>>().join(separator),
        Value::Bool(flag) => if flag { "YES" } else { "NO" }.to_owned(),
        _ => value.text()?.to_owned(),
    };
    let is_plain = !text.is_empty()
        && !value.holds_secret()
        && !text.contains(|c: char| c == '"' || c == '\\' || c.is_control())
        && key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        && case.object.cloud.cx.literal(Value::Text(&text)).is_some();
    is_plain.then(|| format!("{}=\"{text}\"", key.to_ascii_uppercase()))
}

/// Commands that merge lines into the object's template and leave the rest of it alone.
pub(super) fn append(object: &Object, lines: &[String]) -> String {
    let words: Vec<_> = lines.iter().map(|line| quote::shell(line)).collect();
    format!(
        "file=$(mktemp)\nprintf '%s\\n' {} > \"$file\"\n{} \"$file\" --append",
        words.join(" "),
        object.command("update")
    )
}

/// A tag edit, which makes the provider send the template with everything that it has put there.
pub(super) fn send_along(case: &Case) -> Fix {
    let summary = "Add or change any tag in the same apply, which makes the provider send this change too.";
    let (tags, cx) = (case.object.after("tags"), &case.object.cloud.cx);
    let next = tags.get(REVISION).int().map_or(1, |number| number.saturating_add(1));
    let others = tags.entries().iter().filter(|(key, _)| *key != REVISION);
    let lines: Option<String> = others
        .map(|(key, value)| Some(format!("  {} = {}\n", quote::hcl(key), cx.literal(*value)?)))
        .collect();
    // Pasting a map that lacks some of the present tags would delete them.
    let is_whole = matches!(tags, Value::Null) || matches!(tags, Value::Map(map) if !map.is_partial());
    let is_free = tags
        .entries()
        .iter()
        .all(|(key, v)| !key.eq_ignore_ascii_case(REVISION) || *key == REVISION && v.int().is_some());
    match lines.filter(|_| is_whole && is_free) {
        Some(lines) => Fix::hcl(summary, format!("tags = {{\n{lines}  \"{REVISION}\" = \"{next}\"\n}}")),
        None => Fix::advice(summary),
    }
}

pub(super) fn upgrade(case: &Case, release: Version) -> Fix {
    let also = if case.part.field.write(release) == Write::Carried {
        ", and change a tag in the same apply"
    } else {
        ""
    };
    let fix = Fix::advice(format!("Upgrade the provider to {release} or later{also}."));
    fix.caution("Read the first plan after the upgrade with care: it can differ on other resources too.")
}

/// The warning against forcing a replacement, for the objects on which that does harm.
pub(super) fn replacing(case: &Case) -> Option<String> {
    let cost = match (case.object.model.kind.root, case.object.model.loses) {
        ("VMTEMPLATE", _) => {
            "it gets a new id, and every VM that takes its `template_id` from it is destroyed and rebuilt"
        }
        ("IMAGE", _) => "its data is lost",
        (_, Loss::Connectivity) => "it gets a new id, and whatever is attached to it loses its connection",
        _ => return None,
    };
    Some(format!(
        "Do not replace the {} to force this through: {cost}.",
        case.object.model.noun
    ))
}

/// A command that saves what deleting the object would lose.
pub(super) fn backup(object: &Object) -> Option<Fix> {
    let id = object.id.parse::<u32>().ok().filter(|_| object.model.name == "image")?;
    let summary = format!("Copy image {id} first, and wait until the copy is ready.");
    Some(Fix::shell(
        summary,
        format!("{} backup-of-image-{id}", object.command("clone")),
    ))
}

/// An argument with a list of ids, for the configuration.
pub(super) fn id_list(attribute: &str, list: Value) -> String {
    let numbers: Vec<_> = ids(list).filter(|id| id.parse::<i64>().is_ok()).collect();
    format!("{attribute} = [{}]", numbers.join(", "))
}
