//! The disks that an update detaches, and what the provider refuses before it sends anything.

use super::releases::DETACHES;
use super::{blocks, disk_rules, power};
use crate::engine::{Change, Context, Stage, Step, Turn};
use crate::providers::proxmox::common::slots;
use crate::providers::proxmox::common::undeclared;
use crate::providers::proxmox::server::drive::Drive;
use crate::providers::proxmox::server::{keys, steps};

pub(super) static CHECK: Stage = Stage::by(check).always();

/// A disk that leaves the VM, with the changes that tell of it.
pub(super) struct Removal<'a> {
    pub drive: Drive<'a>,
    pub is_declared: bool,
    pub changes: Vec<&'a Change<'a>>,
}

/// The change that a step is taken for where any difference in `disk` sets it off.
pub(super) fn trigger<'a>(cx: &Context<'a>) -> Option<&'a Change<'a>> {
    blocks::edits(cx).min_by_key(|change| {
        let is_noise = change.path.len() == 1 || slots::is_carried(change, cx) || blocks::is_gap_change(change);
        (is_noise, change.is_block())
    })
}

pub(super) fn removals<'a>(cx: &Context<'a>) -> Vec<Removal<'a>> {
    if !blocks::differ(cx) || cx.release.before(DETACHES) || slots::unknown_blocks(cx).is_some() {
        return Vec::new();
    }
    let mut removals = Vec::new();
    for slot in blocks::slots(cx).into_iter().filter(|slot| slot.planned.is_none()) {
        removals.extend(slot.current().map(|drive| Removal {
            drive,
            is_declared: true,
            changes: slot.changes,
        }));
    }
    for (change, drive) in undeclared::all(cx) {
        removals.push(Removal {
            drive,
            is_declared: false,
            changes: [change].into_iter().chain(trigger(cx)).collect(),
        });
    }
    removals
}

fn check(_: &Turn, cx: &Context) -> Vec<Step> {
    let boot_order = cx.resource.after.texts_at("boot_order");
    let refusal = |slot: &str| {
        let slot = cx.show_text(slot);
        Step::error(format!("Fails, since boot disk {slot} has no block."))
            .consequence(format!(
                "Apply would detach {slot}, which is in `boot_order`, so it fails before it changes anything."
            ))
            .told_by(&disk_rules::BOOT_DISK)
    };
    let removals = removals(cx);
    if let Some(removal) = removals.iter().find(|removal| boot_order.contains(&removal.drive.slot)) {
        let planned = removal.changes.iter().copied().filter(|change| change.is_planned());
        return vec![refusal(removal.drive.slot).of(planned)];
    }
    if let Some(removal) = removals.first()
        && let Some(refusal) = steps::refuse_protected(&removal.drive, cx)
    {
        return vec![refusal.of(removal.changes.iter().copied())];
    }
    // Without a record, a boot device on one of these buses is still most likely a disk.
    let planned = blocks::drives(cx.resource.after);
    let is_undeclared = |slot: &&&str| {
        matches!(keys::stem(slot), "scsi" | "virtio") && planned.iter().all(|drive| drive.slot != **slot)
    };
    if cx.record.is_none()
        && !cx.plan.from_text
        && blocks::differ(cx)
        && cx.release.since(DETACHES)
        && let Some(slot) = boot_order.iter().find(is_undeclared)
    {
        let mut guess = refusal(slot).of(trigger(cx)).probably();
        guess.text.clear();
        return vec![guess];
    }
    let stopping: Vec<_> = cx.edits().filter(|change| power::stops_first(change)).collect();
    if stopping.is_empty() || !power::may_not_stop(cx) {
        return Vec::new();
    }
    vec![power::stop_forbidden("make this change", cx).of(stopping)]
}
