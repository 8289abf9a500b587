//! The VM's disks and NICs, with what an update makes of each.

use super::disk::{self, Removal};
use super::nic::is_remade_for;
use crate::diff::changed_keys;
use crate::engine::Context;
use crate::report::{Device, DeviceKind, Fate};
use crate::value::Value;

/// Nothing if no device comes, goes or grows, or if plan text hides some of them.
pub(super) fn of_update(cx: &Context) -> Vec<Device> {
    if cx.plan.from_text {
        return Vec::new();
    }
    let mut devices: Vec<_> = disk::pairs(cx).map(|(old, new)| of_disk(old, new, cx)).collect();
    let (old, new) = (cx.before("network_interface"), cx.after("network_interface"));
    for at in 0..old.items().len().max(new.items().len()) {
        devices.push(of_nic(at, old.at(at), new.at(at), cx));
    }
    if devices.iter().all(|device| device.fate == Fate::Kept) {
        devices.clear();
    }
    devices
}

fn of_disk(old: Value, new: Value, cx: &Context) -> Device {
    let describe = |block: Value| {
        let unit = cx.show(block.get("unit_number"));
        match block.get("size").int() {
            Some(size @ 1..) => format!("{size} GiB, unit {unit}"),
            _ => format!("unit {unit}"),
        }
    };
    let fate = if old.is_null() {
        Fate::Attached
    } else if let Some(removal) = disk::removal(new) {
        match removal {
            Removal::Erased => Fate::Erased,
            Removal::Detached => Fate::Detached,
        }
    } else if old.get("size").int() < new.get("size").int() {
        Fate::Grown
    } else {
        Fate::Kept
    };
    let named = if old.is_null() { new } else { old };
    Device {
        kind: DeviceKind::Disk,
        name: cx.show(named.get("label")),
        now: (fate != Fate::Attached).then(|| describe(old)),
        afterwards: disk::removal(new).is_none().then(|| describe(new)),
        fate,
    }
}

fn of_nic(position: usize, old: Value, new: Value, cx: &Context) -> Device {
    let describe = |block: Value| {
        let (adapter, network) = (block.get("adapter_type"), block.get("network_id"));
        (!block.is_null()).then(|| format!("{} on {}", cx.show(adapter), cx.show(network)))
    };
    let fate = if old.is_null() {
        Fate::Attached
    } else if new.is_null() {
        Fate::Detached
    } else if changed_keys(old, new).any(is_remade_for) {
        Fate::Replaced
    } else {
        Fate::Kept
    };
    Device {
        kind: DeviceKind::Nic,
        name: format!("NIC {position}"),
        now: describe(old),
        afterwards: describe(new),
        fate,
    }
}
