//! Moving a disk to another storage, after which the provider writes the volume's old name into the slot.

use super::releases::has_old_update;
use super::{blocks, disk_rules, power};
use crate::engine::{Context, Step};
use crate::providers::proxmox::common::slots::Slot;
use crate::providers::proxmox::server::drive::Drive;
use crate::providers::proxmox::server::{commands, steps, vm};

/// The numbers that the VM's volumes have on each storage. The server gives a moved volume the lowest that is free.
pub(super) struct Volumes<'a>(Vec<(&'a str, i64)>);

fn number(drive: &Drive) -> Option<i64> {
    drive.number().or(drive.block.get("id").int())
}

impl<'a> Volumes<'a> {
    pub fn of(cx: &Context<'a>) -> Self {
        let drives: Vec<_> = match cx.record {
            Some(record) => {
                let drives = Drive::volumes(record.children());
                drives.filter(|drive| drive.owner() == vm::id(cx.resource)).collect()
            }
            None => blocks::drives(cx.resource.before),
        };
        let disks = drives.iter().filter(|drive| drive.is_disk());
        Self(
            disks
                .filter_map(|drive| Some((drive.storage, number(drive)?)))
                .collect(),
        )
    }

    /// The steps of one move, and the failure that follows it, if any.
    pub fn relocate(
        &mut self,
        slot: &Slot<'a>,
        current: &Drive<'a>,
        planned: &Drive<'a>,
        cx: &Context,
    ) -> (Step, Option<Step>) {
        let change = slot.change_to("storage");
        let moved = steps::relocate(planned, cx).of(change);
        if has_old_update(cx) {
            return (moved, None);
        }
        let Some(old) = number(current) else {
            return (moved.may_destroy().may_fail(), None);
        };
        let is_taken = |number: i64| self.0.contains(&(planned.storage, number));
        let new = (0..).find(|number| !is_taken(*number)).unwrap_or_default();
        let clashes = is_taken(old);
        self.0.retain(|volume| *volume != (current.storage, old));
        self.0.push((planned.storage, new));

        let name = steps::name(current, cx);
        let by_hand = commands::move_disk(current, planned.storage, cx);
        if clashes {
            let text = format!("Moves {name}, then detaches it, and puts another of the VM's volumes in its slot.");
            let what = format!(
                "The moved volume gets a new name, and the provider writes the old one, which \
                 is another disk's there. The guest loses {name}, and sees that other disk in its place."
            );
            let step = steps::lose(current, text, &what, cx).unasked(true).recurs(true);
            let refusal = power::is_live(cx) && vm::boots_from(cx, current.slot);
            let refusal = refusal.then(|| steps::refuse_unplug(current, cx).of(change));
            return (step.told_by(&disk_rules::MOVED).fixes(by_hand).of(change), refusal);
        }
        let is_linked = current.is_linked()
            || current.block.get("linked_disk_id").int() >= Some(0) && cx.before("linked_vmid").int() > Some(0);
        if new != old || is_linked || slot.edits("format") {
            let failure = Step::error(format!("Fails, since {name} has another volume name after the move."))
                .consequence(
                    "The disk is moved with its data. The provider then asks for the \
                    volume by its old name, and apply fails.",
                );
            return (
                moved,
                Some(failure.told_by(&disk_rules::MOVED).fixes(by_hand).of(change)),
            );
        }
        let note = "After a move the provider asks for the volume by its old name. Between file and block \
            storage that name differs, and apply then fails with the disk moved. `pvesm status` shows each \
            storage's type.";
        let moved = moved.may_fail().note(note);
        // Plan text hides the disks that stay, and the old name may be one of theirs.
        let hides_volumes = cx.plan.from_text && cx.record.is_none();
        (if hides_volumes { moved.may_destroy() } else { moved }, None)
    }
}
