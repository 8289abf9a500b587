//! A disk whose block asks for another size.

use crate::engine::{Diagnosis, Rule};
use crate::providers::opennebula::vm::devices::edit::{DeviceChange, DeviceRule};
use crate::providers::opennebula::vm::model::Field;
use crate::quote;
use crate::report::Cause;

pub(super) static RULE: DeviceRule = Rule {
    id: "opennebula/disk-size",
    title: "A disk's size is edited",
    seen: "Only `size` differs, and the disk has another.",
    why: "The configuration asks for it, or the disk was grown on the server.",
    apply: "Grows the disk in place. A smaller size is skipped without a word, and the disk then drops out of state, so \
            that the next apply attaches a second one.",
    fix: "None is needed to grow a disk. A disk cannot shrink: keep its size, or move the data to a new one.",
    versions: "0.3.0 and later",
    issues: &[],
    check,
};

fn check(change: &DeviceChange) -> Option<Diagnosis> {
    let (block, disk) = (change.paired.new?, change.paired.device?);
    if change.really_edited != [Field::Size] {
        return None;
    }
    let (asked, has) = (change.show(Field::Size, &block), change.show(Field::Size, &disk.has));
    let keep = || change.keep_as_read("Keep the size that the disk has, and do so before you apply.");
    let was_grown = change
        .devices
        .stored_entry(&disk)
        .is_some_and(|entry| entry.seen.size() < disk.has.size());
    let diagnosis = if block.size().is_none() || block.size() > disk.has.size() {
        Diagnosis::new(
            Cause::Requested,
            block.size().is_some(),
            "The configuration asks for a larger disk.",
        )
    } else if was_grown {
        let why = format!("The disk was grown to {has} on the server, and no disk can be made smaller.");
        Diagnosis::proven(Cause::Drift, why).fixes(keep())
    } else {
        let why = "The configuration asks for a smaller disk, and no disk can be made smaller.";
        Diagnosis::proven(Cause::Requested, why).fixes(keep())
    };
    let title = format!(
        "{}: from {has} to {asked}",
        quote::capitalised(&change.devices.name(&disk))
    );
    Some(change.about_field(Field::Size, diagnosis).title(title))
}
