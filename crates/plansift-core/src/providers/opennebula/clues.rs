//! What joins a record that has no id to its resource. Both sides spell each clue alike.

use crate::plan::Resource;
use crate::value::{Node, Value};

/// The elements of a record that hold its clues.
pub(super) const ELEMENT: &str = "(clue)";
/// Every record without an id has it. It joins the only such record to the only resource that it could be.
pub(super) const ANY: &str = "any";
const NO_NIC: &str = "no NIC";

pub(super) fn in_vm(template: Node) -> Vec<String> {
    let macs = template.all_at("NIC/MAC").into_iter().map(|mac| address(mac.text()));
    let mut clues: Vec<_> = macs.collect();
    if !template.child("NIC").exists() {
        clues.push(NO_NIC.to_owned());
    }
    clues.push(host(template.str("CONTEXT/SET_HOSTNAME")));
    clues.push(ANY.to_owned());
    clues
}

pub(super) fn in_template() -> Vec<String> {
    vec![ANY.to_owned()]
}

/// The most telling first.
pub(super) fn of_vm(resource: &Resource) -> Vec<String> {
    let mut clues = Vec::new();
    for side in [resource.before, resource.stored()] {
        for path in ["nic.computed_mac", "template_nic.computed_mac"] {
            clues.extend(side.texts_at(path).into_iter().map(address));
        }
    }
    // Plan text hides the NICs that do not change.
    if matches!(resource.before, Value::Map(map) if map.is_partial()) {
        clues.extend(resource.before.get("name").text().map(host));
        clues.push(ANY.to_owned());
    } else if clues.is_empty() {
        clues.push(NO_NIC.to_owned());
    }
    clues
}

fn address(mac: &str) -> String {
    format!("MAC {}", mac.to_ascii_lowercase())
}

fn host(name: &str) -> String {
    format!("host {name}")
}
