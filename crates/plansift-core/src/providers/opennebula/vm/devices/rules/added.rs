//! A block for a device that the VM does not have.

use crate::engine::{Diagnosis, Rule};
use crate::providers::opennebula::releases::REPO;
use crate::providers::opennebula::vm::devices::edit::{DeviceChange, DeviceRule};
use crate::providers::opennebula::vm::devices::inventory::Trial;
use crate::providers::opennebula::vm::model::{Device, Field, Fields, Kind, Run, free_target};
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
    let adds_only = change
        .all
        .iter()
        .all(|other| other.old.is_none() && other.device.is_none());
    let can_be_tried = kind == Kind::Disk && adds_only && devices.has_record() && devices.sees_every_block();
    if !can_be_tried || devices.try_blocks(kind, &devices.configured(kind)) == Trial::Settles {
        return Some(diagnosis);
    }
    let targeted = with_targets(change);
    let mut fixes = Vec::new();
    if let Some(blocks) = &targeted
        && devices.try_blocks(kind, blocks) == Trial::Settles
    {
        fixes.extend(devices.blocks_fix(kind, blocks, "Give each new disk a `target` of its own."));
    }
    if fixes.iter().all(|fix| fix.standing.has_failed()) && change.all.len() == 1 {
        fixes.extend(by_hand(change, block));
    }
    if fixes.is_empty() {
        fixes.extend(targeted.and_then(|blocks| all_placed(change, &blocks)));
    }
    Some(diagnosis.fixes(fixes))
}

/// The blocks, with each new disk told from its look-alikes by a free target.
fn with_targets<'a>(change: &DeviceChange<'_, 'a>) -> Option<Vec<Fields<'a>>> {
    let devices = change.devices;
    let mut disks = devices.machine.of(Kind::Disk);
    let sample = disks.find(|disk| disk.has.is_set(Field::DevPrefix))?;
    let mut blocks = devices.configured(Kind::Disk);
    let mut taken = devices.machine.clone();
    let holding = |has| Device { has, ..*sample };
    taken.devices.extend(blocks.iter().copied().map(holding));
    for paired in change.all {
        let block = &mut blocks[paired.index];
        if !block.is_set(Field::Target) && !block.lacks_image() {
            let target = free_target(&taken, sample.has[Field::DevPrefix]);
            block[Field::Target] = devices.cx.arena.alloc_str(&target);
            taken.devices.push(holding(*block));
        }
    }
    Some(blocks)
}

/// Where an earlier block would claim the new disks, the old ones need their targets too.
fn all_placed<'a>(change: &DeviceChange<'_, 'a>, targeted: &[Fields<'a>]) -> Option<Fix> {
    let devices = change.devices;
    if !devices.takes_a_trial() {
        return None;
    }
    let mut run = Run::new(&devices.conditions, devices.machine.clone());
    let planned = devices.before.with(Kind::Disk, targeted.iter().copied());
    run.disks(&devices.before, &planned).ok()?;
    devices.place_all_blocks(Kind::Disk, &run.machine)
}

/// Attaches a plain disk on the server, where one of the blocks that are there will claim it.
fn by_hand<'a>(change: &DeviceChange<'_, 'a>, block: Fields<'a>) -> Option<Fix> {
    let devices = change.devices;
    let image: u32 = block[Field::Image].parse().ok()?;
    let none = devices.before.with(Kind::Disk, []);
    let mut run = Run::new(&devices.conditions, devices.machine.clone());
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
    let command = format!("onevm disk-attach {} --image {image}", devices.cx.shell_id());
    Some(devices.vetted(Fix::shell(summary, command), Kind::Disk, &blocks))
}
