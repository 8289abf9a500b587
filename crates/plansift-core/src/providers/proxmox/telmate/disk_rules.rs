//! Why a drive changes, and how to keep its data.

use super::releases::has_old_update;
use crate::engine::{Change, Context, Diagnosis, Rule};
use crate::providers::proxmox::common::{slots, undeclared};
use crate::providers::proxmox::server::drive::Drive;
use crate::providers::proxmox::server::keys;
use crate::quote;
use crate::report::{Cause, Fix};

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
    let slot = change.names().nth(2).unwrap_or(slots::slot_of(change.blocks.1));
    let recorded = Drive::at(cx.record_or_empty(), slot).and_then(|disk| disk.size_with_unit());
    let size = cx.literal(change.before).or(recorded.map(|size| quote::hcl(&size)));
    // After a failed apply the swap is pending, and only `qm set --revert` takes it back.
    let is_pending = cx.before("reboot_required").is_true();
    let mut diagnosis = slots::diagnose(change, cx);
    diagnosis.fixes = vec![slots::keep_size(size, change, cx).needs_step(is_pending)];
    if change.attribute() == "disks" {
        diagnosis = diagnosis.fix(Fix::ignore_changes(&["disks"], "every real change to the VM's drives"));
    }
    Some(diagnosis.avoid("`automatic_reboot = false` does not help: the disk is still swapped."))
}

const LEAVE_ALONE: &str = "Tell the provider to leave the slot alone.";
const NEEDS_IGNORE: &str =
    "This needs a release that knows `ignore`; 3.0.1-rc8 does not. Otherwise declare the disk at its real size.";

fn undeclared_slot(change: &Change, cx: &Context) -> Option<Diagnosis> {
    let diagnosis = match undeclared::drive_of(change) {
        Some(drive) => only_in_record(&drive, cx),
        None if change.removes_block() && change.is_drift() => found_by_refresh(change, cx),
        None => return None,
    };
    Some(diagnosis.avoid("Do not declare it smaller than it is: it would be swapped for an empty disk."))
}

fn found_by_refresh(change: &Change, cx: &Context) -> Diagnosis {
    let mut diagnosis = slots::diagnose(change, cx).why("It was attached on the server since the last apply.");
    diagnosis.fixes = vec![match change.names().nth(2).filter(|slot| keys::is_slot(slot)) {
        Some(slot) => Fix::hcl(LEAVE_ALONE, quote::block(slot, &[("ignore", "true".to_owned())])).caution(NEEDS_IGNORE),
        None => Fix::advice("Declare the disk at its real size, or mark its slot to be ignored."),
    }];
    diagnosis
}

fn only_in_record(drive: &Drive, cx: &Context) -> Diagnosis {
    // A block for only some of the slots would set off the update that detaches the others.
    let block = |(_, drive): (_, Drive)| vec![("slot", quote::hcl(drive.slot)), ("type", quote::hcl("ignore"))];
    let blocks: Vec<_> = undeclared::all(cx).map(block).collect();
    let takes_them = !has_old_update(cx) && cx.after("disks").is_empty();
    let ignore = Fix::append_blocks(LEAVE_ALONE, "disk", cx.after("disk").items().len(), &blocks);
    let why =
        "It was attached on the server, and a refresh reads only the declared slots. Any update of the VM detaches it.";
    undeclared::worded(Diagnosis::proven(Cause::Drift, why), drive, cx)
        .fix(ignore.caution(NEEDS_IGNORE).needs_step(!takes_them))
        .avoid("`ignore_changes = [disk]` does not help: the disk is still detached.")
}
