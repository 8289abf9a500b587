//! What a reconfiguration does to each disk.

use super::disk::{self, Removal, Swap};
use super::fixes;
use super::machine::controller;
use super::records::SNAPSHOT;
use super::template::Template;
use crate::engine::{Change, Context, Harm, Step};
use crate::report::{Effect, Fix, Loss};
use crate::value::{Node, Value};

pub(super) fn step(change: &Change, cx: &Context) -> Option<Step> {
    if let Some(removal) = disk::removal_by(change) {
        return Some(remove(removal, change, cx));
    }
    if change.adds_block() {
        return Some(add(change.after, cx));
    }
    (change.leaf() == "size").then(|| grow(change, cx))
}

fn remove(removal: Removal, change: &Change, cx: &Context) -> Step {
    let block = change.blocks.0;
    let (part, named) = (disk::name(block, cx), disk::name_and_size(block, cx));
    let successor = match Swap::of(change, cx) {
        Some(swap) if !swap.new.get("attach").is_true() && !cx.plan.from_text => " A blank disk takes its place.",
        _ => "",
    };
    let loss = Loss::Data;
    let step = match removal {
        Removal::Erased => Step::harm(Harm::DeletePart { part, loss }, format!("Erases {named}."))
            .consequence(format!("The disk's file is deleted, with all its data.{successor}"))
            .deleting(disk::lost(block))
            .backups([fixes::copy_of_vm(cx)]),
        Removal::Detached => Step::harm(Harm::Detach { part, loss }, format!("Detaches {named}.")).consequence(
            format!("The guest loses the disk, even if it is in use. Its file stays on the datastore.{successor}"),
        ),
    };
    step.without_calls()
}

fn add(block: Value, cx: &Context) -> Step {
    let named = disk::name_and_size(block, cx);
    let step = if block.get("attach").is_true() {
        Step::update(format!("Attaches {named}."), "The VM gets the existing file as a disk.")
    } else {
        Step::update(format!("Creates {named}, blank."), "The VM gets a new, blank disk.")
    };
    step.in_call()
}

fn grow(change: &Change, cx: &Context) -> Step {
    let is_linked = cx.before("clone").at(0).get("linked_clone").is_true();
    let position = change.path.get(1).and_then(|step| step.index()).unwrap_or_default();
    let is_cloned_disk = position == 0 || Template::planned(cx).disk(position, "thin_provisioned").is_some();
    if cx.record_or_empty().child(SNAPSHOT).exists() || is_linked && is_cloned_disk {
        let consequence = "vSphere does not grow a disk that has a snapshot or a parent, so apply probably fails.";
        let fix = Fix::advice("Remove the VM's snapshots first, or add a disk instead.");
        return Step::error("").consequence(consequence).probably().fixes([fix]);
    }
    let text = format!(
        "Grows {} to {} GiB.",
        disk::name(change.blocks.1, cx),
        cx.show(change.after)
    );
    let consequence = "The disk grows in place. Its partitions and file systems do not, and it can never shrink again.";
    Step::update(text, consequence).in_call()
}

/// A higher count of controllers lets the next refresh see the disks on them, which no block declares.
pub(super) fn more_controllers(change: &Change, cx: &Context) -> Option<Step> {
    let kind = change.attribute().strip_suffix("_controller_count")?;
    let buses = change.before.int().unwrap_or_default()..change.after.int()?;
    let controllers: Vec<_> = buses.take(4).filter_map(|bus| controller(kind, bus, cx)).collect();
    let is_uncovered = |disk: &Node| controllers.iter().any(|node| node.str("key") == disk.str("controller"));
    let uncovered = disk::unseen(cx).into_iter().find(is_uncovered)?;
    let harm = format!("detaches {}", cx.show_text(uncovered.str("label")));
    let fix = Fix::advice("Leave the count as it is, so that the provider does not see that disk.");
    Some(Step::remark().sets_up(Effect::Destructive, harm).fixes([fix]))
}
