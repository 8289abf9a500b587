//! A VM's drives by slot, which is how both providers apply them, whatever the order of the blocks.

use std::collections::BTreeMap;

use super::edit;
use crate::engine::{Change, ChangeKind, Compared, Context, Diagnosis, Does, Origin, Rule, Step};
use crate::providers::proxmox::server::drive::Drive;
use crate::providers::proxmox::server::{keys, vm};
use crate::report::{Cause, Fix, Source};
use crate::rules::{CHANGE, DRIFT};
use crate::value::{Map, PathStep, Value};

pub(crate) static SHIFTED: Rule = Rule {
    id: "proxmox/blocks-shifted",
    title: "Disk blocks change places",
    seen: "The `disk` blocks come in another order than state has them, so the plan compares one disk with another.",
    why: "The plan pairs blocks by position, and leaves computed values at their position. Apply goes by slot.",
    apply: "Nothing, for the order alone.",
    fix: "Write the blocks in the order of the state, and add new ones at the end.",
    check: shifted,
    ..Rule::PLAIN
};

/// The general rule for drift, with the name of the drive.
pub(crate) static DRIFTED: Rule =
    DRIFT.checked_by(|change, cx| (change.origin(cx) == Origin::Drift).then(|| diagnose(change, cx)));

/// The same for any other change.
pub(crate) static EDITED: Rule = CHANGE.checked_by(|change, cx| Some(diagnose(change, cx)));

/// The arguments of a `disk` block that the provider fills in unless they are written.
const COMPUTED: [&str; 4] = ["path_in_datastore", "file_format", "id", "linked_disk_id"];

/// One slot, in state, on the server and as planned.
#[derive(Default)]
pub(crate) struct Slot<'a> {
    pub in_state: Option<Drive<'a>>,
    pub on_server: Option<Drive<'a>>,
    pub planned: Option<Drive<'a>>,
    /// The planned changes that are about it.
    pub changes: Vec<&'a Change<'a>>,
}

impl<'a> Slot<'a> {
    /// What is in the slot now. The record tells more than state does.
    pub fn current(&self) -> Option<Drive<'a>> {
        self.on_server.or(self.in_state)
    }

    /// The change to one argument. Where the block is new, that is the block itself.
    pub fn change_to(&self, argument: &str) -> Option<&'a Change<'a>> {
        let exact = self.changes.iter().find(|change| change.leaf() == argument);
        exact.or(self.changes.iter().find(|change| change.is_block())).copied()
    }

    /// Whether the plan edits an argument of a block that stays.
    pub fn edits(&self, argument: &str) -> bool {
        self.changes
            .iter()
            .any(|change| change.leaf() == argument && !is_half_hidden(change))
    }

    pub fn all_changes(&self) -> impl Iterator<Item = &'a Change<'a>> {
        self.changes.iter().copied()
    }
}

/// The slots that state or the plan names. `in_state` and `planned` hold a drive for each block, in order.
pub(crate) fn join<'a>(in_state: Vec<Drive<'a>>, planned: Vec<Drive<'a>>, cx: &Context<'a>) -> Vec<Slot<'a>> {
    // Plan text hides a slot that stays the same, and there the position tells the block.
    let key = |slot: &'a str, position: usize| (slot, if slot.is_empty() { position } else { 0 });
    let mut slots: BTreeMap<_, Slot> = BTreeMap::new();
    for (position, drive) in in_state.into_iter().enumerate() {
        slots.entry(key(drive.slot, position)).or_default().in_state = Some(drive);
    }
    for (position, drive) in planned.into_iter().enumerate() {
        slots.entry(key(drive.slot, position)).or_default().planned = Some(drive);
    }
    for held in vm::drives(cx) {
        slots
            .entry(key(held.slot, 0))
            .and_modify(|slot| slot.on_server = Some(held));
    }
    for change in cx.edits().filter(|change| is_about_drives(change)) {
        let position = change.path.get(1).and_then(PathStep::index).unwrap_or_default();
        for name in slots_of(change, cx) {
            slots
                .entry(key(name, position))
                .and_modify(|slot| slot.changes.push(change));
        }
    }
    slots.into_values().collect()
}

pub(crate) fn is_about_drives(change: &Change) -> bool {
    matches!(change.attribute(), "disk" | "disks")
}

/// The slot of one of a list of blocks; empty where the plan does not show it.
pub(crate) fn slot_of(block: Value<'_>) -> &str {
    block
        .get("interface")
        .text()
        .or(block.get("slot").text())
        .unwrap_or_default()
}

/// The slots that a change is about. In Telmate's `disks`, one change can add or remove a whole bus.
fn slots_of<'a>(change: &'a Change<'a>, cx: &Context<'a>) -> Vec<&'a str> {
    if change.attribute() == "disk" {
        let block = match change.path.len() {
            1 => return Vec::new(),
            2 if change.removes_block() => change.before,
            _ if change.is_planned() => cx.resource.after.walk(&change.path[..2]),
            _ => cx.resource.before.walk(&change.path[..2]),
        };
        return vec![slot_of(block)];
    }
    if let Some(slot) = change.names().nth(2) {
        return vec![slot];
    }
    let mut slots = Vec::new();
    for side in [change.before, change.after] {
        let buses = keys::BUSES.map(|bus| side.get(bus).at(0));
        let entries = buses.into_iter().chain([side]).flat_map(Value::entries);
        slots.extend(
            entries
                .filter(|(key, value)| keys::is_slot(key) && !value.is_empty())
                .map(|(key, _)| *key),
        );
    }
    slots
}

/// The slot that a change is about, if there is just one.
pub(crate) fn device(change: &Change, cx: &Context) -> Option<String> {
    if change.source == Source::Server {
        return change.element.exists().then(|| change.element.name().to_owned());
    }
    match slots_of(change, cx)[..] {
        [slot] if keys::is_slot(slot) => Some(slot.to_owned()),
        _ => None,
    }
}

/// Advice to write the size that a disk has, given as a literal.
pub(crate) fn keep_size(size: Option<String>, change: &Change, cx: &Context) -> Fix {
    let summary = "Write the size that the disk has.";
    let fix = match size {
        Some(size) if change.leaf() == "size" => Fix::set_argument(summary, &change.path, size),
        Some(size) => Fix::hcl(summary, format!("size = {size}")),
        None => Fix::advice(summary),
    };
    fix.if_shared("Any other VM's disk that this grows can never shrink again.", cx)
}

/// A step for a plan whose blocks are not known until apply, so that nothing can be said of any slot.
pub(crate) fn unknown_blocks(cx: &Context) -> Option<Step> {
    let decides_fate = |change: &Change| {
        let names_slots = change.is_block() || matches!(change.leaf(), "disk" | "disks" | "interface" | "slot");
        names_slots && (change.after.get("interface").is_unknown() || change.after.get("slot").is_unknown())
    };
    let all = || cx.edits().filter(|change| is_about_drives(change));
    let consequence = "The plan does not show which slots are declared. Apply detaches the disk in any other.";
    all()
        .any(decides_fate)
        .then(|| Step::unlisted(Does::Unknown, consequence).of(all()))
}

/// Whether plan text hides one side of a change, because it paired the blocks otherwise.
fn is_half_hidden(change: &Change) -> bool {
    change.before.is_hidden() || change.after.is_hidden()
}

/// Whether the planned value is only what the block's position held before, under another slot.
pub(crate) fn is_carried(change: &Change, cx: &Context) -> bool {
    let [_, PathStep::Index(position), PathStep::Key(argument)] = &change.path[..] else {
        return false;
    };
    let predecessor = cx.before("disk").at(*position);
    let is_written = cx.expressions().get("disk").at(*position).has(argument);
    let is_computed = COMPUTED.contains(&argument.as_str()) && !is_written;
    let has_moved = slot_of(predecessor) != slot_of(change.blocks.1);
    let is_left_over = change.after.is_zero() || change.after.is_unknown() || change.after == predecessor.get(argument);
    change.is_planned() && has_moved && (is_computed && is_left_over || is_half_hidden(change))
}

fn shifted(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if change.replaces() || change.kind != ChangeKind::Order && !is_carried(change, cx) {
        return None;
    }
    let diagnosis = Diagnosis::new(Cause::Provider, !is_half_hidden(change), SHIFTED.why)
        .without_values()
        .equivalent();
    if change.kind == ChangeKind::Order {
        return Some(diagnosis.title("The `disk` blocks only change places"));
    }
    let subject = subject(change, cx);
    if is_half_hidden(change) {
        let title = format!("{subject} seems only to follow the block's position");
        return Some(diagnosis.title(title).together());
    }
    Some(diagnosis.title(format!("{subject} only follows the block's position")))
}

/// "`size` of drive scsi1", or "drive scsi1".
fn subject(change: &Change, cx: &Context) -> String {
    let slots: Vec<_> = slots_of(change, cx)
        .into_iter()
        .filter(|slot| !slot.is_empty())
        .collect();
    let drive = match slots[..] {
        [] => "a drive".to_owned(),
        _ => format!("drive {}", cx.show_text(&slots.join(", "))),
    };
    if change.is_block() {
        return drive;
    }
    format!("`{}` of {drive}", cx.show_text(change.leaf()))
}

/// The plain diagnosis, with a title that names the slot and the record's line for it.
pub(crate) fn diagnose(change: &Change, cx: &Context) -> Diagnosis {
    let record = cx.record_or_empty();
    let lines = cx.quote_all(slots_of(change, cx).into_iter().map(|slot| record.child(slot)));
    // A block that is new for a slot which is filled may ask for nothing that the server lacks.
    let is_there = change.adds_block() && !lines.is_empty();
    let changes_form = cx.before("disk").is_empty() != cx.after("disk").is_empty() && cx.resource.after.has("disks");
    let mut subject = subject(change, cx);
    if change.is_planned() && change.is_block() && (is_there || changes_form) {
        subject = format!("the block of {subject}");
    }
    let mut diagnosis = edit::diagnose(change, cx).subject(subject).evidence(lines);
    if diagnosis.cause == Cause::Requested && (is_there || changes_form) {
        diagnosis.is_proven = false;
    }
    if change.is_planned() && change.adds_block() && change.attribute() == "disk" {
        return diagnosis.values(
            change,
            cx,
            Compared::planned(Value::Null, set_arguments(change.after, cx)),
        );
    }
    if change.is_block() {
        diagnosis.without_values()
    } else {
        diagnosis
    }
}

/// A block without its many arguments that are zero.
fn set_arguments<'a>(block: Value<'a>, cx: &Context<'a>) -> Value<'a> {
    let mut set = block.entries().to_vec();
    set.retain(|(_, value)| !value.is_zero());
    Value::Map(Map::new(cx.arena.alloc_slice_copy(&set)))
}
