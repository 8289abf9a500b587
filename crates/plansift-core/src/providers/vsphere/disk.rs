//! The `disk` blocks. The provider pairs them by label while it plans, so position i is one disk on both sides. A
//! disk whose label has left the configuration keeps its place under a marker, and new disks follow.

use rustc_hash::FxHashSet;

use crate::engine::{Change, Context, LostData, Written};
use crate::value::{Node, Value};

/// The provider's limit.
const MOST_DISKS: usize = 60;

/// What becomes of a disk whose label has left the configuration.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Removal {
    Erased,
    Detached,
}

/// The removal that a planned block stands for.
pub(super) fn removal(planned: Value) -> Option<Removal> {
    match planned.get("label").str() {
        "<deleted>" => Some(Removal::Erased),
        "<remove, keep disk>" => Some(Removal::Detached),
        _ => None,
    }
}

/// The removal that a change is.
pub(super) fn removal_by(change: &Change) -> Option<Removal> {
    if !change.is_planned() || change.attribute() != "disk" || change.leaf() != "label" {
        return None;
    }
    removal(change.blocks.1)
}

/// The blocks of one version of the VM.
pub(super) fn blocks(vm: Value<'_>) -> &[Value<'_>] {
    let blocks = vm.get("disk").items();
    &blocks[..blocks.len().min(MOST_DISKS)]
}

/// Each disk before and after the apply.
pub(super) fn pairs<'a>(cx: &Context<'a>) -> impl Iterator<Item = (Value<'a>, Value<'a>)> + use<'a> {
    let before = cx.before("disk");
    let after = blocks(cx.resource.after).iter().enumerate();
    after.map(move |(at, planned)| (before.at(at), *planned))
}

/// Whether the refresh found the disk on the VM, and no block for it in state.
pub(super) fn is_orphan(block: Value) -> bool {
    block.get("label").str().starts_with("orphaned_disk_")
}

/// Whether its file outlives the VM.
pub(super) fn is_kept(block: Value) -> bool {
    block.get("keep_on_remove").is_true() || block.get("attach").is_true()
}

pub(super) fn share_slot(a: Value, b: Value) -> bool {
    let agrees = |argument| a.get(argument).text().is_some() && a.get(argument) == b.get(argument);
    agrees("unit_number") && agrees("controller_type")
}

/// A disk that the plan removes, and the new one that takes its slot.
#[derive(Clone, Copy)]
pub(super) struct Swap<'a> {
    pub old: Value<'a>,
    pub new: Value<'a>,
    /// The new disk's position in the plan.
    pub position: usize,
}

impl<'a> Swap<'a> {
    /// The swap that a change is either half of. Plan text hides the old disk's slot, so there the nth removed disk is
    /// taken to give way to the nth new one.
    pub fn of(change: &Change<'a>, cx: &Context<'a>) -> Option<Self> {
        let removed = pairs(cx).filter(|(_, planned)| removal(*planned).is_some());
        let mut added: Vec<_> = pairs(cx).enumerate().collect();
        added.retain(|(_, (old, _))| old.is_null());
        let mut swaps = removed.enumerate().filter_map(|(nth, (old, _))| {
            let &(position, (_, new)) = if old.get("unit_number").is_hidden() {
                added.get(nth)?
            } else {
                added.iter().find(|(_, (_, new))| share_slot(old, *new))?
            };
            Some(Self { old, new, position })
        });
        let (was, is) = change.blocks;
        swaps.find(|swap| swap.old.bare().is_shared(was.bare()) || swap.new.bare().is_shared(is.bare()))
    }

    pub fn keeps_size(self) -> bool {
        self.old.get("size") == self.new.get("size")
    }
}

/// The block of the stored state that had this label.
pub(super) fn stored_as<'a>(label: Value, cx: &Context<'a>) -> Option<Value<'a>> {
    let mut stored = blocks(cx.resource.stored()).iter().copied();
    stored.find(|block| block.get("label") == label)
}

/// What the configuration says of one argument of a planned disk. Its blocks are in another order than the plan's.
pub(super) fn written<'a>(planned: Value, argument: &str, cx: &Context<'a>) -> Written<'a> {
    let configured = blocks(cx.expressions());
    let has_label = |block: &&Value| block.get("label").get("constant_value") == planned.get("label");
    if let Some(block) = configured.iter().find(has_label) {
        if block.has(argument) {
            return Written::As(block.get(argument));
        }
        return Written::Unset;
    }
    let staying = pairs(cx).filter(|(_, planned)| removal(*planned).is_none());
    if configured.len() == staying.count() && configured.iter().all(|block| !block.has(argument)) {
        return Written::Unset;
    }
    Written::Untold
}

/// The label by which the list of devices knows the disk that a change is about.
pub(super) fn device(change: &Change, cx: &Context) -> Option<String> {
    let label = match change.blocks {
        _ if change.element.exists() => change.element.str("label"),
        (old, new) if old.is_null() => new.get("label").text()?,
        (old, _) => old.get("label").text()?,
    };
    (!change.is_secret(cx)).then(|| cx.show_text(label))
}

/// "disk `data`".
pub(super) fn name(block: Value, cx: &Context) -> String {
    match block.get("unit_number").int() {
        Some(unit) if is_orphan(block) => format!("the undeclared disk in unit {unit}"),
        None if is_orphan(block) => "an undeclared disk".to_owned(),
        _ => format!("disk `{}`", cx.show(block.get("label"))),
    }
}

/// "disk `data` (100 GiB)".
pub(super) fn name_and_size(block: Value, cx: &Context) -> String {
    match block.get("size").int() {
        Some(size @ 1..) => format!("{} ({size} GiB)", name(block, cx)),
        _ => name(block, cx),
    }
}

pub(super) fn lost(block: Value) -> Option<LostData> {
    Some(LostData::exactly(block.get("size").int()?.checked_mul(1024)?))
}

/// The record's line for a block, as evidence.
pub(super) fn quote(block: Value, cx: &Context) -> Option<String> {
    let uuid = block.get("uuid").text()?;
    cx.quote(
        cx.record_or_empty().all("disk").find(|disk| disk.str("uuid") == uuid)?,
        &[],
    )
}

/// The record's disks that state lacks. A refresh reads no controller beyond the configured counts.
pub(super) fn unseen<'a>(cx: &Context<'a>) -> Vec<Node<'a>> {
    let known: FxHashSet<_> = cx.resource.before.texts_at("disk.uuid").into_iter().collect();
    if cx.plan.from_text || known.is_empty() {
        return Vec::new();
    }
    let is_unseen = |disk: &Node| !disk.str("uuid").is_empty() && !known.contains(disk.str("uuid"));
    cx.record_or_empty()
        .all("disk")
        .filter(is_unseen)
        .take(MOST_DISKS)
        .collect()
}
