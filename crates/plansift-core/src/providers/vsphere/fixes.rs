//! Advice that several steps and rules share.

use super::machine::MODES;
use crate::engine::{Change, Context, STATE_CAUTION, StateEdit};
use crate::quote;
use crate::report::Fix;
use crate::value::Value;

/// A full clone has disks of its own, which a snapshot has not.
pub(super) fn copy_of_vm(cx: &Context) -> Fix {
    let summary = "Before you apply, copy the VM with all its disks.";
    let caution = "A snapshot is no backup, since it is deleted with its disk. The copy needs as much space again, and \
                   must stay off, or it takes the VM's addresses.";
    let name = cx.before("name");
    let (Some(id), Some(_)) = (cx.resource.id(), cx.literal(name)) else {
        return Fix::advice(summary).caution(caution);
    };
    let mut command = format!("govc vm.clone -on=false -vm.uuid {}", quote::shell(id));
    for (flag, kind, attribute) in [
        ("-ds", "Datastore", "datastore_id"),
        ("-pool", "ResourcePool", "resource_pool_id"),
    ] {
        if let Some(id) = cx.before(attribute).text().filter(|id| !id.is_empty()) {
            command += &format!(" {flag} {}", quote::shell(&format!("{kind}:{id}")));
        }
    }
    let copy = quote::shell(&format!("copy-of-{}", name.str()));
    Fix::shell(summary, format!("{command} {copy}")).caution(caution)
}

/// Commands that give a disk another label in state. The label exists nowhere else.
pub(super) fn relabel_in_state(summary: &str, disk: Value, label: Value, cx: &Context) -> Fix {
    let json = |value: Value| {
        cx.literal(value)
            .map(|_| serde_json::Value::from(value.str()).to_string())
    };
    let script = json(disk.get("uuid")).zip(json(label)).and_then(|(uuid, label)| {
        cx.state_script(&StateEdit {
            place: &format!(".disk[]? | select(.uuid == {uuid}) | .label"),
            json: &label,
            import_id: None,
        })
    });
    match script {
        Some(script) => Fix::shell(summary, script).caution(STATE_CAUTION),
        None => Fix::advice(summary),
    }
}

/// Advice to write the value that the VM has, in place of the planned one.
pub(super) fn keep_value(change: &Change, cx: &Context) -> Option<Fix> {
    let place = match change.attribute() {
        "disk" => format!(" in the block of disk `{}`", cx.show(change.blocks.1.get("label"))),
        attribute if change.is_nested() => format!(" in that `{attribute}` block"),
        _ => String::new(),
    };
    Fix::keep_value(format!("Write the value that the VM has{place}."), change, cx)
}

/// Advice to ignore one argument of a disk. `ignore_changes` counts blocks, so the configuration must have the disk at
/// the position that state has it.
pub(super) fn ignore_disk_argument(change: &Change, cx: &Context) -> Option<Fix> {
    let (position, argument) = (change.path.get(1)?.index()?, change.leaf());
    let label = cx.expressions().get("disk").at(position).get("label");
    if label.get("constant_value") != change.blocks.1.get("label") {
        return None;
    }
    let hides = format!("every edit of `{argument}` in whichever block has that position");
    Some(Fix::ignore_changes(&[&format!("disk[{position}].{argument}")], &hides))
}

pub(super) fn ignore_modes() -> Fix {
    Fix::ignore_changes(&MODES, "every real change to these two modes")
}
