//! What the refresh found among a VM's devices.

use super::edit::FindingRule;
use super::inventory::{Devices, entry_of};
use crate::diff::equal_but_for_zeros;
use crate::engine::{Diagnosis, Rule};
use crate::providers::opennebula::records::IMAGE;
use crate::providers::opennebula::vm::model::{Block, Device, Field, Kind, NO_ID};
use crate::report::Cause;
use crate::value::Path;

pub(crate) static RULE: FindingRule = Rule {
    id: "opennebula/device-refreshed",
    title: "The refresh read a disk or NIC differently",
    seen: "An entry of `disk`, `nic` or `nic_alias` appears, goes or changes in the refresh.",
    why: "Somebody attached, detached or grew the device on the server. Where the device is the same and only the \
          entry's shape differs, the provider has matched it to another block, or has filled in attributes that are new to it.",
    apply: "The refresh changes only state. What apply then does about it has a finding of its own.",
    fix: "None is needed, unless the plan also changes the device.",
    versions: "",
    issues: &[],
    check,
};

fn check(devices: &Devices, kind: Kind) -> Vec<(Path, Diagnosis)> {
    let (cx, attribute) = (&devices.cx, kind.attribute());
    let Some(drift) = cx.resource.drift else {
        return Vec::new();
    };
    if cx.plan.from_text
        || drift.read.is_null()
        || equal_but_for_zeros(drift.stored.get(attribute), drift.read.get(attribute))
    {
        return Vec::new();
    }
    let mut found = Vec::new();
    for (index, entry) in devices.stored[kind].iter().enumerate() {
        found.extend(lost(devices, kind, entry).map(|diagnosis| (path![attribute, index], diagnosis)));
    }
    for (index, entry) in devices.before[kind].iter().enumerate() {
        found.extend(read(devices, kind, entry).map(|diagnosis| (path![attribute, index], diagnosis)));
    }
    if found.is_empty() {
        let why = "The devices are the same; only the way in which state lists them differs.";
        // Without a size in state, only the record shows that a disk was not grown.
        let lacks_size = |entry: &Block| kind == Kind::Disk && !entry.seen.is_set(Field::Size);
        let is_proven = devices.has_record() || !devices.stored[kind].iter().any(lacks_size);
        let diagnosis =
            Diagnosis::new(Cause::Provider, is_proven, why).title(format!("The `{attribute}` entries were read anew"));
        found.push((path![attribute], diagnosis.derived()));
    }
    found
}

/// An entry that the refresh dropped.
fn lost(devices: &Devices, kind: Kind, entry: &Block) -> Option<Diagnosis> {
    let old = Device::inferred(kind, entry, NO_ID);
    if entry_of(&devices.before[kind], &old).is_some() {
        return None;
    }
    Some(
        match devices
            .machine
            .behind(kind, entry)
            .filter(|device| device.node.exists())
        {
            Some(device) => devices.drift(
                device,
                "dropped out of state",
                "It was changed on the server, and no longer fits its entry.",
            ),
            None if devices.has_record() => {
                let why = "Somebody detached it, or an apply stopped before it attached it.";
                devices.drift(&old, "is not on the VM", why)
            }
            None => devices.drift(
                &old,
                "is gone from state",
                "Somebody detached or changed it, or an apply stopped half-way.",
            ),
        },
    )
}

/// An entry that the refresh added or changed.
fn read(devices: &Devices, kind: Kind, entry: &Block) -> Option<Diagnosis> {
    let device = devices.machine.behind_or_inferred(kind, entry);
    let Some(old) = devices.stored_entry(&device) else {
        if !devices.is_untouched_inheritance(&device) {
            let why = "Somebody attached or changed it, or an apply stopped half-way. One of the blocks fits it.";
            return Some(devices.drift(&device, "is new in state", why));
        }
        let why = "It came from the template, and the provider no longer knows that.";
        let mut diagnosis = devices.drift(&device, "is now in state", why).derived();
        diagnosis.cause = Cause::Template;
        return Some(diagnosis);
    };
    let differs = |field: &Field| {
        let (was, is) = (old.seen[*field], entry.seen[*field]);
        !was.is_empty() && was != is && (*field != Field::Groups || devices.conditions.listed_groups(was) != is)
    };
    let Some(field) = kind.fields().iter().copied().find(differs) else {
        return grown_unnoted(devices, old, &device);
    };
    let (was, is) = (
        devices.show(field, old.seen[field]),
        devices.show(field, entry.seen[field]),
    );
    let why = format!("Its `{}` is {is}, and state had {was}.", field.argument());
    Some(devices.drift(&device, "differs from state", &why))
}

/// A disk whose entry noted no size, as after an edit of the state by hand, and that has outgrown its image.
fn grown_unnoted(devices: &Devices, old: &Block, disk: &Device) -> Option<Diagnosis> {
    let image = devices.cx.record_of(&IMAGE, disk.has[Field::Image]).unwrap_or_default();
    let original = disk.node.int("ORIGINAL_SIZE").or(image.int("SIZE"))?;
    if old.seen.is_set(Field::Size) || disk.has.size()? <= original {
        return None;
    }
    let why = format!(
        "Its image has {}, and its entry in state asked for no other size.",
        devices.show(Field::Size, &original.to_string())
    );
    Some(devices.drift(disk, "was grown", &why))
}
