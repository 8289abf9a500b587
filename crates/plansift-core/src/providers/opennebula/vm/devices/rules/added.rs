//! A block for a device that the VM does not have.

use crate::engine::{Diagnosis, Rule};
use crate::providers::opennebula::releases::REPO;
use crate::providers::opennebula::vm::devices::edit::{DeviceChange, DeviceRule};
use crate::providers::opennebula::vm::devices::inventory::Trial;
use crate::providers::opennebula::vm::model::{Field, Fields, Kind, Run, free_target};
use crate::quote;
use crate::report::{Cause, Fix};

pub(super) static RULE: DeviceRule = Rule {
    id: "opennebula/added-device",
    title: "A disk, NIC or alias is added",
    seen: "The plan adds a block, and the VM has no such device.",
    why: "The configuration asks for it, or the device was detached on the server. Provider 0.5.0 also left NICs out when it made a VM.",
    apply: "Attaches it. The provider crashes if another `disk` block differs from the new one only in its image. It attaches \
            nothing for a block that repeats another but for its size, and grows the first disk instead. Of two new NICs that \
            differ only in their network, it attaches one twice. It fails after attaching a NIC with several security groups.",
    fix: "Give a new disk a `target` of its own. Attach look-alike NICs one apply at a time.",
    versions: "0.3.0 and later; the crash on NICs is fixed in 1.2.1",
    issues: &[(REPO, 289), (REPO, 423)],
    check,
};

fn check(change: &DeviceChange) -> Option<Diagnosis> {
    let (devices, kind) = (change.devices, change.kind());
    let block = change.paired.new?;
    let diagnosis = match devices.dropped(kind).find(|device| device.has_source_of(&block)) {
        Some(device) => {
            let lost = if kind == Kind::Disk {
                " It does not have the old one's data, unless the image is persistent."
            } else {
                ""
            };
            let why = format!(
                "State had this {} until the refresh: somebody detached it, or an apply stopped half-way. The plan \
                 attaches another.{lost}",
                kind.noun()
            );
            let title = format!(
                "{} is in state, and no longer on the VM",
                quote::capitalised(&devices.label(device))
            );
            change
                .about_device(Diagnosis::new(Cause::Drift, devices.has_record(), why))
                .title(title)
                .device(devices.sure_name(device))
        }
        None => {
            let diagnosis = Diagnosis::new(Cause::Requested, devices.has_record(), "The configuration asks for it.");
            change
                .about_device(diagnosis)
                .title(format!("New {}", devices.block_label(kind, &block)))
        }
    };
    let can_be_tried =
        kind == Kind::Disk && change.all.len() == 1 && devices.has_record() && devices.sees_every_block();
    if !can_be_tried || devices.try_blocks(kind, &change.blocks_with(Some(block))) == Trial::Settles {
        return Some(diagnosis);
    }
    Some(diagnosis.fixes(with_target(change, block).or_else(|| by_hand(change, block))))
}

/// Tells a new disk from its look-alikes by a free target.
fn with_target<'a>(change: &DeviceChange<'_, 'a>, block: Fields<'a>) -> Option<Fix> {
    let devices = change.devices;
    let prefix = devices
        .machine
        .of(Kind::Disk)
        .map(|disk| disk.has[Field::DevPrefix])
        .find(|prefix| !prefix.is_empty())?;
    let target = devices.cx.arena.alloc_str(&free_target(&devices.machine, prefix));
    let blocks = change.blocks_with(Some(block.with(Field::Target, target)));
    if devices.try_blocks(Kind::Disk, &blocks) != Trial::Settles {
        return None;
    }
    devices.blocks_fix(Kind::Disk, &blocks, "Give the new disk a `target` of its own.")
}

/// Attaches a plain disk on the server, where one of the blocks that are there will claim it.
fn by_hand<'a>(change: &DeviceChange<'_, 'a>, block: Fields<'a>) -> Option<Fix> {
    let devices = change.devices;
    let image: u32 = block[Field::Image].parse().ok()?;
    let none = devices.before.with(Kind::Disk, []);
    let mut run = Run::new(&devices.setting, devices.machine.clone());
    run.disks(
        &none,
        &none.with(Kind::Disk, [Fields::default().with(Field::Image, block[Field::Image])]),
    )
    .ok()?;
    let blocks = change.blocks_with(Some(block));
    if devices.secret.contains(&Field::Image)
        || !devices.settles_after(Kind::Disk, &devices.stored, &blocks, &run.machine)
    {
        return None;
    }
    let summary = "Attach the disk on the server, and keep the block. The next refresh takes it into state.";
    Some(Fix::shell(
        summary,
        format!("onevm disk-attach {} --image {image}", devices.cx.shell_id()),
    ))
}
