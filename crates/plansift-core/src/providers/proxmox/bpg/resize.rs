//! Moves and resizes, which the provider works out after its call: `vmPlanDiskLocationAndSizeChanges`.

use super::releases::DETACHES;
use super::{blocks, disk_rules, power};
use crate::engine::{Context, Step};
use crate::providers::proxmox::common::slots::Slot;
use crate::providers::proxmox::server::drive::Drive;
use crate::providers::proxmox::server::{commands, steps, vm};
use crate::report::Fix;

pub(super) fn is_moved(slot: &Slot) -> bool {
    slot.in_state.is_some() && slot.edits("datastore_id")
}

pub(super) fn is_grown(slot: &Slot) -> bool {
    let current = slot.in_state.or(slot.on_server.filter(|held| !held.is_linked()));
    slot.planned
        .zip(current)
        .is_some_and(|(planned, current)| planned.is_larger_than(&current))
}

/// The provider works out moves and resizes only after its call, so these failures come with that call made.
pub(super) fn late_failure(slots: &[Slot], cx: &Context) -> Option<Step> {
    let late = |text: String, reason: &str| {
        Step::error(text).consequence(format!(
            "Apply fails, since {reason}. By then it has sent the VM's other changes."
        ))
    };
    if blocks::has_gap(cx) {
        let lost = blocks::edits(cx).filter(|change| change.is_block() || change.before.is_null());
        let step = Step::error("Fails on the gap that the detached disk left in state.").consequence(
            "Apply puts a new, empty disk in the slot, and then fails. The next plan \
                looks clean, though the data is not back.",
        );
        return Some(step.settling().of(lost));
    }
    for slot in slots {
        let Some(in_state) = slot.in_state else {
            continue;
        };
        let name = steps::name(&in_state, cx);
        let Some(planned) = slot.planned else {
            if cx.release.before(DETACHES) {
                let step = late(
                    format!("Fails, since it cannot detach {name}."),
                    "this release cannot detach a disk",
                );
                let upgrade = Fix::upgrade(DETACHES)
                    .also("From that release, any change to `disk` also detaches each disk that has no block.");
                return Some(
                    step.settling()
                        .fixes([upgrade])
                        .note("State forgets the disk all the same, so the next plan looks clean.")
                        .of(slot.all_changes()),
                );
            }
            continue;
        };
        if in_state.is_larger_than(&planned) {
            let step = late(format!("Fails, since {name} cannot shrink."), "a disk cannot shrink");
            return Some(step.told_by(&disk_rules::SHRINK).of(slot.change_to("size")));
        }
        if (is_moved(slot) || is_grown(slot)) && !is_owned(&slot.current()?, cx) {
            let reason = "the provider takes a linked clone's volume, like a borrowed one, for another VM's";
            let step = late(format!("Fails, since it does not own {name}."), reason);
            let by_hand =
                Fix::advice("Grow or move the disk with `qm disk resize` or `qm disk move`, then plan again.");
            return Some(
                step.fixes([by_hand])
                    .of(slot.change_to("size").or(slot.change_to("datastore_id"))),
            );
        }
        if is_moved(slot) && power::may_not_stop(cx) {
            return Some(
                power::stop_forbidden("move a disk", cx)
                    .fixes(commands::move_disk(&in_state, planned.storage, cx))
                    .of(slot.change_to("datastore_id")),
            );
        }
    }
    None
}

/// The provider's own test, which goes by how the volume's name starts.
fn is_owned(drive: &Drive, cx: &Context) -> bool {
    let Some(id) = vm::id(cx.resource) else {
        return true;
    };
    let path = drive.path.strip_prefix(&format!("{id}/")).unwrap_or(drive.path);
    path.is_empty() || path.starts_with(&format!("vm-{id}-"))
}
