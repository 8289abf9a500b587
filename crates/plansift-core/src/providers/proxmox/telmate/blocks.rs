//! The `disk` blocks and the nested `disks` block, as drives.

use crate::engine::Context;
use crate::providers::proxmox::common::slots::{self, Slot};
use crate::providers::proxmox::server::drive::{self, Drive, Medium};
use crate::providers::proxmox::server::keys;
use crate::value::Value;

/// A size without a unit is in GiB.
const BARE_UNIT: f64 = 1024.0 * 1024.0;

/// The arguments whose change a running VM cannot take.
pub(super) const PENDING_ARGUMENTS: [&str; 6] = ["asyncio", "cache", "discard", "emulatessd", "iothread", "readonly"];

/// The drives of one side of the resource.
pub(super) fn drives(side: Value<'_>) -> Vec<Drive<'_>> {
    let mut drives = Vec::new();
    for block in side.get("disk").items() {
        drives.push(drive(slots::slot_of(*block), medium(*block), *block));
    }
    for bus in keys::BUSES {
        let slots = side.get("disks").at(0).get(bus).at(0).entries();
        drives.extend(slots.iter().filter_map(|(slot, holder)| nested(slot, holder.at(0))));
    }
    drives
}

/// What one of the `disk` blocks holds.
pub(super) fn medium(block: Value) -> Medium {
    match block.get("type").str() {
        "cdrom" => Medium::Cdrom,
        "cloudinit" => Medium::CloudInit,
        "ignore" => Medium::Ignored,
        _ => Medium::Disk,
    }
}

fn nested<'a>(slot: &'a str, holder: Value<'a>) -> Option<Drive<'a>> {
    if holder.get("ignore").is_true() {
        return Some(drive(slot, Medium::Ignored, holder));
    }
    let kinds = [
        ("disk", Medium::Disk),
        ("passthrough", Medium::Disk),
        ("cdrom", Medium::Cdrom),
        ("cloudinit", Medium::CloudInit),
    ];
    let (name, medium) = kinds
        .into_iter()
        .find(|(name, _)| !holder.get(name).items().is_empty())?;
    keys::is_slot(slot).then(|| drive(slot, medium, holder.get(name).at(0)))
}

fn drive<'a>(slot: &'a str, medium: Medium, block: Value<'a>) -> Drive<'a> {
    let host_device = [block.get("file"), block.get("disk_file")]
        .map(Value::str)
        .into_iter()
        .find(|path| path.starts_with('/'));
    let is_volume = medium == Medium::Disk && host_device.is_none();
    Drive {
        slot,
        medium,
        storage: if host_device.is_some() {
            ""
        } else {
            block.get("storage").str()
        },
        path: host_device.unwrap_or_default(),
        kibibytes: drive::kibibytes(block.get("size").str(), BARE_UNIT).filter(|_| is_volume),
        options: "",
        block,
    }
}

pub(super) fn slots<'a>(cx: &Context<'a>) -> Vec<Slot<'a>> {
    slots::join(drives(cx.resource.before), drives(cx.resource.after), cx)
}

/// The format of a block's volume, which is raw unless it says otherwise.
pub(super) fn format(format: Value<'_>) -> &str {
    if format.str().is_empty() { "raw" } else { format.str() }
}
