//! A device that never reached state, because the server overwrote one of its fields.

use crate::engine::{Answer, Diagnosis, Rule};
use crate::providers::opennebula::vm::devices::edit::{DeviceChange, DeviceRule};
use crate::providers::opennebula::vm::model::Field;
use crate::report::Cause;

pub(super) static RULE: DeviceRule = Rule {
    id: "opennebula/overwritten-field",
    title: "The server overwrote a field, and the device dropped out of state",
    seen: "The plan adds a device that exists. Its `driver`, `volatile_format` or `physical_device` is another in the VM's record.",
    why: "The server takes a disk's driver from its image or datastore, and a NIC's physical device from its network. \
          The provider then finds no device that fits the block.",
    apply: "Attaches one more device on every apply, or fails if the block fixes a `target` or an `ip`.",
    fix: "Drop the field, and put the entry back in state. Dropping the field alone still attaches a copy.",
    versions: "0.4.0 and later, on OpenNebula 6.0 and later",
    issues: &[],
    check,
};

const OVERWRITTEN: [Field; 3] = [Field::Driver, Field::VolatileFormat, Field::PhysicalDevice];

fn check(change: &DeviceChange) -> Option<Diagnosis> {
    let devices = change.devices;
    let (block, device) = (change.added()?, change.paired.device?);
    // Such a device never reaches state. One that was there has been changed since.
    if devices.stored_entry(&device).is_some() || devices.inherited_entry(&device).is_some() {
        return None;
    }
    let mismatches = device.mismatches(&block);
    let field = mismatches.iter().copied().find(|field| OVERWRITTEN.contains(field))?;
    if !devices.has_record() {
        let why = "State knows no disk of this VM. Most likely the server overwrote this disk's `driver`, and the \
                   provider no longer recognises it.";
        return Some(
            change
                .about_device(Diagnosis::likely(Cause::Computed, why))
                .recurs(Answer::Unknown)
                .fix(change.ignore()),
        );
    }
    let (noun, argument, has) = (change.noun(), field.argument(), change.show(field, &device.has));
    let is_all = mismatches.iter().all(|field| OVERWRITTEN.contains(field));
    let why = format!(
        "The server set `{argument}` to {has}, whatever was asked. The provider finds no {noun} that fits the block, \
         and plans to attach one."
    );
    let mut diagnosis = change
        .about_field(
            field,
            Diagnosis::new(if is_all { Cause::Computed } else { Cause::Drift }, is_all, why),
        )
        .fixes(change.restore(&format!("Drop `{argument}`, and put the {noun} back in state.")))
        .fix(change.ignore());
    let without = change.blocks_with(Some(block.with(field, "")));
    diagnosis
        .avoid
        .extend(change.warn_against(&without, &format!("Do not only drop `{argument}`")));
    Some(diagnosis)
}
