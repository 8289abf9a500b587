//! What any update does with the drives: `markDiskChanges` and `mapToApiValues` in the provider's library.

use super::moves::Volumes;
use super::releases::has_old_update;
use super::{blocks, disk_rules, power};
use crate::engine::{Change, Context, Does, Stage, Step, Turn};
use crate::providers::proxmox::common::slots::{self, Slot};
use crate::providers::proxmox::common::undeclared;
use crate::providers::proxmox::server::drive::{Drive, Medium};
use crate::providers::proxmox::server::steps::Unplug;
use crate::providers::proxmox::server::{keys, steps, vm};
use crate::report::Action;

pub(super) static STAGE: Stage = Stage::by(update).always();

/// What the provider does with one slot.
#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Untouched,
    Attached,
    Detached,
    /// Its disk leaves, and a new one takes the slot.
    Swapped,
    Kept,
}

fn fate(slot: &Slot) -> Fate {
    match (slot.current(), slot.planned) {
        (_, Some(planned)) if planned.medium == Medium::Ignored => Fate::Untouched,
        (Some(current), None) if current.medium == Medium::Ignored => Fate::Untouched,
        (None, None) => Fate::Untouched,
        (None, Some(_)) => Fate::Attached,
        (Some(_), None) => Fate::Detached,
        (Some(current), Some(planned)) if !current.is_disk() && planned.is_disk() => Fate::Attached,
        (Some(current), Some(planned)) if current.is_disk() && is_another(&current, &planned) => Fate::Swapped,
        _ => Fate::Kept,
    }
}

fn is_another(current: &Drive, planned: &Drive) -> bool {
    let is_host_device = |drive: &Drive| drive.path.starts_with('/');
    let changes_device = is_host_device(planned) && planned.path != current.path
        || is_host_device(current) && !planned.storage.is_empty();
    !planned.is_disk() || changes_device || current.is_larger_than(planned)
}

/// The drives that only the record shows. `disks` and old releases read every slot, and so leave none.
pub(super) fn unseen<'a>(cx: &Context<'a>) -> Vec<Change<'a>> {
    if !cx.keeps_object() {
        return Vec::new();
    }
    let planned = blocks::drives(cx.resource.after);
    let is_nested = !cx.before("disks").items().is_empty();
    let mut changes = Vec::new();
    if cx.resource.action == Action::Update && !is_nested && !has_old_update(cx) {
        changes.extend(undeclared::doubt(&planned, cx));
    }
    if !cx.plan.from_text {
        let known = [blocks::drives(cx.resource.before), planned].concat();
        for drive in undeclared::drives(&known, cx) {
            changes.push(undeclared::change(&drive, cx));
        }
    }
    changes
}

/// The changes to drives that the server leaves pending on a running VM.
pub(super) fn waiting<'a>(cx: &Context<'a>) -> Vec<&'a Change<'a>> {
    let defers = |drive: &Drive| keys::is_slot(drive.slot) && vm::hotplug(cx).defers(drive.slot);
    let mut waiting = Vec::new();
    for slot in blocks::slots(cx) {
        match fate(&slot) {
            Fate::Untouched => {}
            Fate::Kept if slot.planned.is_some_and(|planned| !planned.is_disk()) => {}
            Fate::Kept => {
                let edited = blocks::PENDING_ARGUMENTS
                    .into_iter()
                    .filter(|argument| slot.edits(argument));
                waiting.extend(edited.filter_map(|argument| slot.change_to(argument)));
            }
            _ if slot.planned.or(slot.current()).is_some_and(|drive| defers(&drive)) => {
                waiting.extend(slot.all_changes())
            }
            _ => {}
        }
    }
    let deferred = undeclared::all(cx).filter(|(_, drive)| defers(drive));
    waiting.extend(deferred.map(|(change, _)| change));
    waiting
}

/// The server refuses a whole call that deletes a slot of a protected VM.
pub(super) fn refusal(cx: &Context) -> Option<Step> {
    for slot in blocks::slots(cx).iter().filter(|slot| fate(slot) == Fate::Detached) {
        if let Some(drive) = slot.current() {
            return Some(steps::refuse_protected(&drive, cx)?.of(slot.all_changes()));
        }
    }
    let (change, drive) = undeclared::all(cx).next()?;
    Some(steps::refuse_protected(&drive, cx)?.of([change]))
}

fn update(turn: &Turn, cx: &Context) -> Vec<Step> {
    if power::gives_up(cx) {
        return Vec::new();
    }
    if let Some(unknown) = slots::unknown_blocks(cx) {
        return vec![unknown];
    }
    let mut update = Update {
        cx,
        steps: vec![Step::remark().of(turn.changes.iter().copied())],
        failure: None,
    };
    update.steps.extend(undeclared::doubt_step(cx));
    let mut volumes = Volumes::of(cx);
    for slot in blocks::slots(cx) {
        match (fate(&slot), slot.current(), slot.planned) {
            (Fate::Attached, _, Some(planned)) if planned.is_disk() && planned.path.is_empty() => {
                update
                    .steps
                    .push(steps::attach_empty(&planned, false, cx).of(slot.all_changes()));
            }
            (Fate::Detached, Some(current), _) => update.detach(&current, "", slot.changes),
            (Fate::Swapped, Some(current), Some(planned)) => update.swap(&slot, &current, &planned),
            (Fate::Kept, Some(current), Some(planned)) if planned.is_disk() => {
                update.keep(&slot, &current, &planned, &mut volumes)
            }
            _ => update.steps.push(
                Step::unlisted(Does::Update, "The slot is set in place, and no disk leaves it.").of(slot.all_changes()),
            ),
        }
    }
    for (change, drive) in undeclared::all(cx) {
        let lead = "Any update makes the provider detach the drives that have no block.";
        let changes = [change].into_iter().chain(turn.changes.first().copied());
        update.detach(&drive, lead, changes.collect());
    }
    update.steps.extend(update.failure);
    update.steps
}

/// The steps of one call. The server makes all that it can of it, so a refusal comes last.
struct Update<'c, 'a> {
    cx: &'c Context<'a>,
    steps: Vec<Step>,
    failure: Option<Step>,
}

impl<'a> Update<'_, 'a> {
    /// `lead` says why a disk goes that the plan does not show.
    fn detach(&mut self, drive: &Drive, lead: &str, changes: Vec<&Change>) {
        let cx = self.cx;
        if !drive.is_disk() {
            let text = format!("Removes the drive in {}.", cx.show_text(drive.slot));
            let consequence = format!("{lead} The drive is removed. It is no disk, so no data goes with it.");
            return self
                .steps
                .push(Step::update(text, consequence.trim_start()).of(changes));
        }
        let unplug = Unplug::of(drive, power::is_live(cx), cx);
        // The reboot that follows makes a pending removal happen.
        let is_rebooted = unplug == Unplug::AtNextStart && power::may_reboot(cx);
        let unplug = if is_rebooted { Unplug::AtOnce } else { unplug };
        let step = steps::detach(drive, unplug, lead, cx).unasked(!lead.is_empty());
        self.steps
            .push(step.fixes(unplug.undo(drive, cx)).of(changes.iter().copied()));
        if unplug == Unplug::Refused {
            self.failure = Some(steps::refuse_unplug(drive, cx).of(changes));
        }
    }

    fn swap(&mut self, slot: &Slot, current: &Drive, planned: &Drive) {
        let cx = self.cx;
        let is_shrunk = planned.is_disk() && current.is_larger_than(planned);
        if !is_shrunk {
            return self.detach(current, "", slot.changes.clone());
        }
        // The server tries to unplug the old disk on any bus, and can do so only on SCSI and VirtIO.
        let is_fixed = vm::boots_from(cx, current.slot) || matches!(keys::stem(current.slot), "ide" | "sata");
        let is_refused = power::is_live(cx) && vm::hotplug(cx).has("disk") && is_fixed;
        let (disk, size) = (steps::describe(current, cx), planned.size().unwrap_or_default());
        let (when, what) = if is_refused {
            (
                " at the VM's next start",
                format!(
                    "Apply fails, but leaves the swap pending. At its next start, the guest has \
                     an empty disk in the place of {disk}."
                ),
            )
        } else {
            (
                "",
                format!(
                    "The provider does not shrink a disk. It detaches {disk}, attaches \
                     an empty one, and reports success."
                ),
            )
        };
        let text = format!("Swaps {disk} for an empty one of {size}{when}.");
        let step = steps::lose(current, text, &what, cx)
            .unasked(true)
            .told_by(&disk_rules::SWAPPED);
        let unplug = if is_refused { Unplug::Refused } else { Unplug::AtOnce };
        self.steps
            .push(step.fixes(unplug.undo(current, cx)).of(slot.change_to("size")));
        self.steps
            .push(Step::unlisted(Does::Update, "The new, empty disk is made this way.").of(slot.all_changes()));
        if is_refused {
            self.failure = Some(steps::refuse_unplug(current, cx).of(slot.change_to("size")));
        }
    }

    fn keep(&mut self, slot: &Slot<'a>, current: &Drive<'a>, planned: &Drive<'a>, volumes: &mut Volumes<'a>) {
        let cx = self.cx;
        if !planned.storage.is_empty() && !current.storage.is_empty() && planned.storage != current.storage {
            let (step, failure) = volumes.relocate(slot, current, planned, cx);
            self.steps.push(step);
            self.failure = self.failure.take().or(failure);
        }
        if planned.is_larger_than(current) && !slot.changes.is_empty() {
            self.steps.push(steps::grow(planned, cx).of(slot.change_to("size")));
        }
        if let Some(size) = slot
            .change_to("size")
            .filter(|_| planned.kibibytes.is_none() || current.kibibytes.is_none())
        {
            let consequence =
                "The inputs do not show both sizes. If the new one is smaller, apply swaps the disk for an empty one.";
            self.steps
                .push(Step::unlisted(Does::Unknown, consequence).may_destroy().of([size]));
        }
        // Plan text hides the size of a block that has moved, where it equals that of the block before it.
        if planned.block.get("size").is_hidden() && !planned.block.get("slot").str().is_empty() {
            self.steps.push(Step::remark().may_destroy());
        }
        for change in slot.all_changes() {
            let is_converted =
                change.leaf() == "format" && blocks::format(change.before) != blocks::format(change.after);
            let consequence = if is_converted {
                "The disk is copied to the new format, with its data."
            } else {
                "The disk keeps its data, and gets the block's options."
            };
            self.steps.push(Step::unlisted(Does::Update, consequence).of([change]));
        }
    }
}
