//! The server's commands, as advice. They run on the node that holds the VM.

use super::drive::Drive;
use super::{keys, vm};
use crate::engine::Context;
use crate::quote;
use crate::report::Fix;

/// A backup of the resource's VM.
pub(crate) fn backup(cx: &Context) -> Option<Fix> {
    Some(backup_of(vm::id(cx.resource)?, vm::drives(cx)))
}

pub(crate) fn backup_of<'a>(id: &str, drives: impl Iterator<Item = Drive<'a>>) -> Fix {
    let skipped = drives.filter(|drive| drive.is_disk() && keys::option(drive.options, "backup") == Some("0"));
    let skipped: Vec<_> = skipped.map(|drive| drive.slot).collect();
    let caution = if skipped.is_empty() {
        "It leaves out unused volumes, and any disk with `backup=0`.".to_owned()
    } else {
        format!(
            "It leaves out unused volumes, and {}, where `backup=0` is set.",
            quote::list(&skipped)
        )
    };
    let command = format!("vzdump {} --mode snapshot --compress zstd", quote::shell(id));
    Fix::shell(format!("Before you apply, back up VM {id} on its node."), command).caution(caution)
}

/// Puts a volume that is, or will be, detached back into its slot.
pub(crate) fn attach_again(drive: &Drive, cx: &Context) -> Option<Fix> {
    let id = vm::id(cx.resource)?;
    let caution = "Declare the disk at its real size as well, or the next apply takes it out again.";
    let Some(volume) = drive.volume().filter(|_| keys::is_slot(drive.slot)) else {
        let summary = "If it has been detached, find its volume, and attach that with `qm set ID --SLOT VOLUME`.";
        return Some(Fix::shell(summary, format!("qm config {id} | grep ^unused")).caution(caution));
    };
    let value = if drive.options.is_empty() {
        &volume
    } else {
        drive.options
    };
    let command = format!("qm set {id} --{} {}", drive.slot, quote::shell(value));
    Some(Fix::shell("If it has been detached, attach it again.", command).caution(caution))
}

/// Takes back a change that waits for the VM's next start.
pub(crate) fn revert(summary: &str, key: &str, cx: &Context) -> Option<Fix> {
    let id = vm::id(cx.resource)?;
    keys::is_known(key).then(|| Fix::shell(summary, format!("qm set {id} --revert {key}")))
}

pub(crate) fn move_disk(drive: &Drive, storage: &str, cx: &Context) -> Option<Fix> {
    let id = vm::id(cx.resource).filter(|_| keys::is_slot(drive.slot))?;
    let command = format!("qm disk move {id} {} {} --delete 1", drive.slot, quote::shell(storage));
    Some(Fix::shell("Move the disk on the server, then plan again.", command))
}
