//! Why a drive changes, and how to keep its data.

use crate::engine::{Change, Context, Diagnosis, Rule};
use crate::providers::proxmox::common::{slots, undeclared};
use crate::providers::proxmox::server::drive::Drive;
use crate::providers::proxmox::server::{keys, steps};
use crate::quote;
use crate::report::{Cause, Fix};
use crate::rules::DRIFT;

pub(super) static SWAPPED: Rule = Rule {
    id: "proxmox/disk-swapped",
    title: "A disk that is larger than declared is swapped for an empty one",
    seen: "A disk's `size` goes down, mostly because it was grown on the server.",
    why: "The provider asks for a new volume whenever the declared size is the smaller one.",
    apply: "It detaches the disk, attaches an empty one, and reports success. On a running boot disk it fails, and the \
            swap happens at the VM's next start.",
    fix: "Write the size that the disk has. After a failed apply, first run `qm set ID --revert SLOT`.",
    versions: "Telmate/proxmox",
    check: swapped,
    ..Rule::PLAIN
};

pub(super) static MOVED: Rule = Rule {
    id: "proxmox/move-renames-volume",
    title: "A moved disk gets another volume name",
    seen: "A disk's `storage` changes, and the volume's number is not the lowest that is free there.",
    why: "After the move, the provider writes the volume's old name on the new storage into the slot.",
    apply: "If another disk has that name, it takes the slot, and the moved disk \
        is detached. If none has, apply fails.",
    fix: "Move the disk with `qm disk move`, then edit `storage` to match.",
    versions: "Telmate/proxmox 3.0.2",
    check: |change, cx| Some(slots::diagnose(change, cx)),
    ..Rule::PLAIN
};

pub(super) static UNDECLARED: Rule = Rule {
    id: "proxmox/undeclared-slot",
    title: "A disk is in a slot that the configuration does not declare",
    seen: "The record has a disk that no `disk` block names, or the refresh found one that `disks` lacks.",
    why: "It was attached on the server. With `disk` blocks, a refresh reads only the declared slots.",
    apply: "Any update detaches it. The volume keeps its data, as `unusedN`.",
    fix: "Mark the slot with `type = \"ignore\"`, or in `disks` with `ignore = true`.",
    versions: "Telmate/proxmox",
    check: undeclared_slot,
    ..Rule::PLAIN
};

pub(super) static WITHOUT_SLOT: Rule = Rule {
    id: "proxmox/disk-without-slot",
    title: "A `disk` block that names no slot is removed",
    seen: "A `disk` block goes to null, and the plan shows no slot for it.",
    why: "Releases before 3.0.1 read a clone's inherited disks into state. Or the \
        block was taken out of the configuration.",
    apply: "It may detach the disk.",
    fix: "If the VM should keep the disk, declare it.",
    versions: "Telmate/proxmox before 3.0.1",
    check: |change, _| {
        let has_slot = keys::is_slot(slots::slot_of(change.before));
        let diagnosis = Diagnosis::likely(Cause::Unexplained, WITHOUT_SLOT.why)
            .settled_by("whether the configuration ever declared this disk")
            .fix(Fix::advice(WITHOUT_SLOT.fix));
        (change.is_planned() && change.path.len() == 2 && change.removes_block() && !has_slot).then_some(diagnosis)
    },
    ..Rule::PLAIN
};

fn swapped(change: &Change, cx: &Context) -> Option<Diagnosis> {
    let mut diagnosis = slots::diagnose(change, cx);
    let slot = change.names().nth(2).unwrap_or(slots::slot_of(change.blocks.1));
    let held = cx.record.and_then(|record| Drive::at(record, slot));
    let size = held
        .and_then(|held| held.size_with_unit())
        .map(|size| quote::hcl(&size));
    let summary = "Write the size that the disk has.";
    let fix = match cx.literal(change.before).or(size) {
        Some(size) => Fix::hcl(summary, format!("size = {size}")),
        None => Fix::advice(summary),
    };
    diagnosis.fixes = vec![fix.caution(
        "Where VMs share this block, set it for this VM alone: the others would grow, which cannot be undone.",
    )];
    if change.attribute() == "disks" {
        diagnosis = diagnosis.fix(Fix::ignore_changes(&["disks"], "every real change to the VM's drives"));
    }
    Some(diagnosis.avoid("`automatic_reboot = false` does not help: the disk is still swapped."))
}

fn undeclared_slot(change: &Change, cx: &Context) -> Option<Diagnosis> {
    let too_small = "Do not declare it smaller than it is: it would be swapped for an empty disk.";
    let summary = "Tell the provider to leave the slot alone.";
    let caution =
        "This needs a release that knows `ignore`; 3.0.1-rc8 does not. Otherwise declare the disk at its real size.";
    let Some(drive) = undeclared::drive_of(change) else {
        let is_attached_outside = change.removes_block() && change.is_drift() && (DRIFT.check)(change, cx).is_some();
        if !is_attached_outside {
            return None;
        }
        let mut diagnosis = slots::diagnose(change, cx).why("It was attached on the server since the last apply.");
        diagnosis.fixes = vec![match change.names().nth(2).filter(|slot| keys::is_slot(slot)) {
            Some(slot) => Fix::hcl(summary, quote::block(slot, &[("ignore", "true".to_owned())])).caution(caution),
            None => Fix::advice("Declare the disk at its real size, or mark its slot to be ignored."),
        }];
        return Some(diagnosis.avoid(too_small));
    };
    let block = quote::block(
        "disk",
        &[("slot", quote::hcl(drive.slot)), ("type", quote::hcl("ignore"))],
    );
    let diagnosis = Diagnosis::proven(
        Cause::Drift,
        "It was attached on the server, and a refresh reads only the declared slots. Any update of the VM detaches it.",
    )
    .title(quote::capitalised(&format!(
        "{} has no block",
        steps::describe(&drive, cx)
    )))
    .without_values()
    .surplus()
    .fix(Fix::hcl(summary, block).caution(caution))
    .avoid("`ignore_changes = [disk]` does not help: the disk is still detached.")
    .avoid(too_small);
    Some(diagnosis)
}
