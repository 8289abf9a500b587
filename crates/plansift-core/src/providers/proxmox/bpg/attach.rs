//! What the provider's call does with each declared slot: `Update` in its `disk/disk.go`.

use super::disk_rules;
use super::resize::is_moved;
use crate::engine::{Context, Does, Harm, Refusal, Step};
use crate::providers::proxmox::common::slots::{self, Slot};
use crate::providers::proxmox::server::drive::Drive;
use crate::providers::proxmox::server::hotplug::PENDING_DRIVE_OPTIONS;
use crate::providers::proxmox::server::{commands, steps};
use crate::report::Fix;

/// A block whose slot is empty gets the volume that `path_in_datastore` names, or else a new one.
pub(super) fn attach(slot: &Slot, planned: &Drive, waits: bool, slots: &[Slot], cx: &Context) -> Step {
    let position = slot.changes.first().and_then(|change| change.path.get(1)?.index());
    let is_carried_path = planned.block.get("path_in_datastore").is_hidden();
    if planned.path.is_empty() && !is_carried_path {
        return steps::attach_empty(planned, waits, cx);
    }
    let predecessor = cx.before("disk").at(position.unwrap_or_default());
    let is_source = |other: &&Slot| match other.in_state {
        Some(in_state) if is_carried_path => in_state.slot == slots::slot_of(predecessor),
        Some(in_state) => {
            in_state.path == planned.path && (in_state.storage == planned.storage || in_state.block == predecessor)
        }
        None => false,
    };
    let name = steps::name(planned, cx);
    let Some((source, owner)) = slots
        .iter()
        .filter(is_source)
        .find_map(|other| Some((other, other.in_state?)))
    else {
        return Step::update(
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
        return Step::update(format!("Attaches the volume of {other} as {name}."), &consequence)
            .recurs(is_resized && !planned.is_larger_than(&owner));
    }
    let harm = Harm::Duplicate {
        part: format!("the volume of {other} a second time"),
    };
    Step::harm(harm, format!("Attaches the volume of {other} again, as {name}."))
        .consequence(format!(
            "No new disk is made. The guest sees one volume as both {other} and \
            {name}, and formatting either wipes both."
        ))
        .told_by(&disk_rules::INSERTED)
        .backups(commands::backup(cx))
        .recurs(owner.is_larger_than(planned))
}

/// What the call does with a slot that has a disk and a block.
pub(super) fn rewrite(slot: &Slot, current: &Drive, planned: &Drive, is_live: bool, cx: &Context) -> Vec<Step> {
    let mut steps = Vec::new();
    for change in slot.all_changes().filter(|change| !slots::is_carried(change, cx)) {
        let step = match change.leaf() {
            "size" | "datastore_id" => continue,
            "path_in_datastore" if is_moved(slot) => continue,
            "file_format" | "path_in_datastore" => {
                let undo = Fix::advice("Undo the edit, or make the change on the server first and then plan again.");
                Step::ignoring("the provider sets this only on a new disk", true, cx).fixes([undo])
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
            option if is_live && PENDING_DRIVE_OPTIONS.contains(&option) => Step::update(
                format!("Leaves `{option}` of {} pending.", steps::name(planned, cx)),
                steps::LEFT_PENDING,
            ),
            _ => Step::unlisted(Does::Update, "The disk gets the option in place."),
        };
        steps.push(step.of([change]));
    }
    let (size, resize) = (planned.block.get("size"), slot.change_to("size"));
    if size.is_unknown() || size.is_hidden() && resize.is_some() {
        let consequence = "The disk grows if the size is larger. If it is smaller, apply fails.";
        steps.push(Step::unlisted(Does::Update, consequence).may_fail().of(resize));
    }
    steps
}

/// Whether a disk that gets its first block ends up as the block says. It can only grow, unless it is a linked clone's.
fn can_adopt(current: &Drive, planned: &Drive) -> bool {
    let has_size = planned.kibibytes.is_none() || current.gibibytes() == planned.gibibytes();
    current.storage == planned.storage && (has_size || planned.is_larger_than(current) && !current.is_linked())
}
