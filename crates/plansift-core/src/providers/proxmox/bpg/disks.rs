//! The stage of the disks: one call detaches, attaches and rewrites them, and then they are moved and grown.

use super::attach::{attach, rewrite};
use super::removal::removals;
use super::resize::{is_grown, is_moved, late_failure};
use super::{blocks, disk_rules, power};
use crate::engine::{Context, Stage, Step, Turn};
use crate::providers::proxmox::common::slots;
use crate::providers::proxmox::common::undeclared;
use crate::providers::proxmox::server::drive::Drive;
use crate::providers::proxmox::server::steps::Unplug;
use crate::providers::proxmox::server::{steps, vm};

pub(super) static STAGE: Stage = Stage::by(update);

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
                Some(disk_rules::declare(cx)),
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
