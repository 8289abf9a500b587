//! What an update does with the disks: `vmUpdate` and `vmPlanDiskLocationAndSizeChanges`.

use super::releases::DETACHES;
use super::{blocks, disk_rules, power};
use crate::engine::{Change, Context, Does, Harm, Refusal, Stage, Step, Turn};
use crate::providers::proxmox::common::slots::{self, Slot};
use crate::providers::proxmox::common::undeclared;
use crate::providers::proxmox::server::drive::Drive;
use crate::providers::proxmox::server::hotplug::PENDING_DRIVE_OPTIONS;
use crate::providers::proxmox::server::steps::Unplug;
use crate::providers::proxmox::server::{commands, keys, steps, vm};
use crate::report::Fix;

/// What the provider refuses before it sends anything.
pub(super) static CHECK: Stage = Stage::by(check).always();
pub(super) static STAGE: Stage = Stage::by(update);

/// A disk that leaves the VM, with the changes that tell of it.
struct Removal<'a> {
    drive: Drive<'a>,
    is_declared: bool,
    changes: Vec<&'a Change<'a>>,
}

fn disk_edits<'a>(cx: &Context<'a>) -> impl Iterator<Item = &'a Change<'a>> + use<'a> {
    cx.edits().filter(|change| change.attribute() == "disk")
}

/// The change that a step is taken for where any difference in `disk` sets it off.
fn trigger<'a>(cx: &Context<'a>) -> Option<&'a Change<'a>> {
    disk_edits(cx).min_by_key(|change| {
        let is_noise = change.path.len() == 1 || slots::is_carried(change, cx) || blocks::is_gap_change(change);
        (is_noise, change.is_block())
    })
}

fn removals<'a>(cx: &Context<'a>) -> Vec<Removal<'a>> {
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
    for change in cx.changes {
        let changes = [change].into_iter().chain(trigger(cx)).collect();
        removals.extend(undeclared::drive_of(change).map(|drive| Removal {
            drive,
            is_declared: false,
            changes,
        }));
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
    if let Some(removal) = removals(cx)
        .into_iter()
        .find(|removal| boot_order.contains(&removal.drive.slot))
    {
        let planned = removal.changes.into_iter().filter(|change| change.is_planned());
        return vec![refusal(removal.drive.slot).of(planned)];
    }
    if let Some(removal) = removals(cx).into_iter().next()
        && let Some(refusal) = steps::refuse_protected(&removal.drive, cx)
    {
        return vec![refusal.of(removal.changes)];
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
    if stopping.is_empty() || !power::is_held_up(cx) {
        return Vec::new();
    }
    vec![held_up("make this change").of(stopping)]
}

/// The failure of a step for which the VM has to stop.
pub(super) fn held_up(purpose: &str) -> Step {
    Step::error("Fails, since `reboot_after_update` is false.").consequence(format!(
        "The provider has to stop the VM to {purpose}, and `reboot_after_update = false` makes it fail instead."
    ))
}

fn update(turn: &Turn, cx: &Context) -> Vec<Step> {
    if let Some(unknown) = slots::unknown_blocks(cx) {
        return vec![unknown];
    }
    let is_live = power::runs(cx) && !cx.edits().any(power::stops_first);
    let waits = |drive: &Drive| is_live && !drive.slot.is_empty() && vm::hotplug(cx).defers(drive.slot);
    let slots = blocks::slots(cx);
    let mut steps = vec![Step::remark().of(turn.changes.iter().copied())];
    steps.extend(undeclared::doubt_step(cx));
    let mut failure = None;
    for removal in removals(cx) {
        let drive = &removal.drive;
        let unplug = Unplug::of(drive, is_live, cx);
        let (lead, declare) = if removal.is_declared {
            ("", None)
        } else {
            (
                "Any change to `disk` makes the provider detach the disks that have no block.",
                Some(disk_rules::declare(&[*drive], cx)),
            )
        };
        let detach = steps::detach(drive, unplug, lead, cx)
            .fixes(declare)
            .fixes(unplug.undo(drive, cx));
        steps.push(detach.unasked(!removal.is_declared).of(removal.changes.iter().copied()));
        if unplug == Unplug::Refused {
            failure = Some(steps::refuse_unplug(drive, cx).of(removal.changes));
        }
    }
    for slot in &slots {
        match (slot.current(), slot.planned) {
            (None, Some(planned)) => {
                steps.push(attach(slot, &planned, waits(&planned), &slots, cx).of(slot.all_changes()))
            }
            (Some(current), Some(planned)) => steps.extend(rewrite(slot, &current, &planned, is_live, cx)),
            (_, None) => {}
        }
    }
    steps.extend(failure.or_else(|| late_failure(&slots, cx)));
    for slot in &slots {
        let Some(planned) = slot.planned else {
            continue;
        };
        if is_moved(slot) {
            steps.push(steps::relocate(&planned, cx).of(slot.change_to("datastore_id")));
        }
        if is_grown(slot) {
            steps.push(steps::grow(&planned, cx).of(slot.change_to("size")));
        }
    }
    steps
}

pub(super) fn is_moved(slot: &Slot) -> bool {
    slot.stated.is_some() && slot.edits("datastore_id")
}

pub(super) fn is_grown(slot: &Slot) -> bool {
    let current = slot.stated.or(slot.held.filter(|held| !held.is_linked()));
    slot.planned
        .zip(current)
        .is_some_and(|(planned, current)| planned.is_larger_than(&current))
}

/// A block whose slot is empty gets the volume that `path_in_datastore` names, or else a new one.
fn attach(slot: &Slot, planned: &Drive, waits: bool, slots: &[Slot], cx: &Context) -> Step {
    let position = slot
        .changes
        .first()
        .and_then(|change| change.path.get(1)?.index())
        .unwrap_or_default();
    let is_carried_path = planned.block.get("path_in_datastore").is_hidden();
    if planned.path.is_empty() && !is_carried_path {
        return steps::attach_empty(planned, waits, cx);
    }
    let predecessor = cx.before("disk").at(position);
    let is_source = |other: &&Slot| match other.stated {
        Some(stated) if is_carried_path => stated.slot == slots::slot_of(predecessor),
        Some(stated) => {
            stated.path == planned.path && (stated.storage == planned.storage || stated.block == predecessor)
        }
        None => false,
    };
    let name = steps::name(planned, cx);
    let Some((source, owner)) = slots
        .iter()
        .filter(is_source)
        .find_map(|other| Some((other, other.stated?)))
    else {
        return steps::update(
            format!("Attaches the volume that the block names as {name}."),
            "The volume is attached with its data.",
        );
    };
    let other = steps::name(&owner, cx);
    if owner.storage != planned.storage && !is_carried_path {
        let consequence = format!(
            "The block keeps the volume name of {other} from its position, and asks for that on another storage. Apply \
             fails if there is no such volume, and attaches it if there is."
        );
        let step = Step::unlisted(Does::Fail(Refusal::Error), consequence);
        return step.told_by(&disk_rules::INSERTED).may_destroy().probably();
    }
    if source.planned.is_none() {
        let consequence =
            format!("The block keeps the volume of {other} from its position, so that volume becomes {name}.");
        let is_resized = owner.kibibytes != planned.kibibytes;
        return steps::update(format!("Attaches the volume of {other} as {name}."), &consequence)
            .recurs(is_resized && !planned.is_larger_than(&owner));
    }
    let harm = Harm::Duplicate {
        part: format!("the volume of {other} a second time"),
    };
    Step::harm(harm, format!("Attaches the volume of {other} again, as {name}."))
        .consequence(format!("No new disk is made. The guest sees one volume as both {other} and {name}, and formatting either wipes both."))
        .told_by(&disk_rules::INSERTED)
        .backups(commands::backup(cx))
        .recurs(owner.is_larger_than(planned))
}

/// What the call does with a slot that has a disk and a block.
fn rewrite(slot: &Slot, current: &Drive, planned: &Drive, is_live: bool, cx: &Context) -> Vec<Step> {
    let mut steps = Vec::new();
    for change in slot.all_changes().filter(|change| !slots::is_carried(change, cx)) {
        let step = match change.leaf() {
            "size" | "datastore_id" => continue,
            "path_in_datastore" if is_moved(slot) => continue,
            "file_format" | "path_in_datastore" => {
                Step::ignoring("the provider sets this only on a new disk", true, cx)
            }
            "import_from" => Step::ignoring("the provider imports an image only into a new disk", false, cx),
            "disk" if !can_adopt(current, planned) => {
                let ignored = Step::ignoring(
                    "the provider cannot give a disk that is new to its state this storage or size",
                    true,
                    cx,
                );
                ignored.fixes([Fix::advice("Write the storage and the size that the disk has.")])
            }
            "disk" => Step::unlisted(
                Does::Update,
                "The disk is there already, and keeps its data. It gets the block's options.",
            ),
            option if is_live && PENDING_DRIVE_OPTIONS.contains(&option) => steps::update(
                format!("Leaves `{option}` of {} pending.", steps::name(planned, cx)),
                steps::LEFT_PENDING,
            ),
            _ => Step::unlisted(Does::Update, "The disk gets the option in place."),
        };
        steps.push(step.of([change]));
    }
    if planned.block.get("size").is_unknown()
        || planned.block.get("size").is_hidden() && slot.change_to("size").is_some()
    {
        steps.push(
            Step::unlisted(
                Does::Update,
                "The disk grows if the size is larger. If it is smaller, apply fails.",
            )
            .may_fail()
            .of(slot.change_to("size")),
        );
    }
    steps
}

/// Whether a disk that gets its first block ends up as the block says. It can only grow, unless it is a linked clone's.
fn can_adopt(current: &Drive, planned: &Drive) -> bool {
    let gibibytes = |drive: &Drive| drive.kibibytes.map(|size| size >> 20);
    let has_size = planned.kibibytes.is_none() || gibibytes(current) == gibibytes(planned);
    current.storage == planned.storage && (has_size || planned.is_larger_than(current) && !current.is_linked())
}

/// The provider works out moves and resizes only after its call, so these failures come with that call made.
fn late_failure(slots: &[Slot], cx: &Context) -> Option<Step> {
    let late = |text: String, reason: &str| {
        Step::error(text).consequence(format!(
            "Apply fails, since {reason}. By then it has sent the VM's other changes."
        ))
    };
    if blocks::has_gap(cx) {
        let lost = disk_edits(cx).filter(|change| change.is_block() || change.before.is_null());
        let step = Step::error("Fails on the gap that the detached disk left in state.")
            .consequence("Apply puts a new, empty disk in the slot, and then fails. The next plan looks clean, though the data is not back.");
        return Some(step.of(lost));
    }
    for slot in slots {
        let Some(stated) = slot.stated else {
            continue;
        };
        let name = steps::name(&stated, cx);
        let Some(planned) = slot.planned else {
            if cx.release.before(DETACHES) {
                let step = late(
                    format!("Fails, since it cannot detach {name}."),
                    "this release cannot detach a disk",
                );
                return Some(
                    step.note("State forgets the disk all the same, so the next plan looks clean.")
                        .of(slot.all_changes()),
                );
            }
            continue;
        };
        if stated.is_larger_than(&planned) {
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
        if is_moved(slot) && power::is_held_up(cx) {
            return Some(
                held_up("move a disk")
                    .fixes(commands::move_disk(&stated, planned.storage, cx))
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

/// Whether the server's disk has no `aio`, which every block sets. State holds the default there, so no plan shows it.
pub(super) fn lacks_aio(slot: &Slot) -> bool {
    let planned = slot.planned.and_then(|planned| planned.block.get("aio").text());
    let differs = slot
        .held
        .is_some_and(|held| keys::option(held.options, "aio") != planned);
    planned.is_some() && differs && !slot.edits("aio")
}

/// The changes for which the disks make the provider restart the VM, each with a reason where that is not plain.
pub(super) fn restart_reasons<'a>(slots: &[Slot<'a>], cx: &Context<'a>) -> Vec<(&'a Change<'a>, Option<&'static str>)> {
    let mut reasons = Vec::new();
    for slot in slots.iter().filter(|slot| slot.planned.is_some() && blocks::differ(cx)) {
        for argument in ["aio", "queues", "datastore_id"] {
            if slot.stated.is_some() && slot.edits(argument) {
                reasons.extend(slot.change_to(argument).map(|change| (change, None)));
            }
        }
        if lacks_aio(slot) {
            let why = "The provider writes `aio` to a disk that lacks it, and restarts the VM for that, once.";
            reasons.extend(
                slot.changes
                    .first()
                    .copied()
                    .or(trigger(cx))
                    .map(|change| (change, Some(why))),
            );
        }
    }
    reasons
}
