//! The last part of an update: the VM is stopped if anything asks for that, and then brought to `started`.

use super::releases::{ASKS_HOTPLUG, HOTPLUGS};
use super::{blocks, power, removal, resize};
use crate::engine::{Change, Context, Does, Harm, Stage, Step, Turn};
use crate::providers::proxmox::common::slots::Slot;
use crate::providers::proxmox::server::hotplug::{Hotplug, PENDING_DRIVE_OPTIONS};
use crate::providers::proxmox::server::{keys, steps, vm};
use crate::report::Fix;

/// The stage of the attributes for which the provider restarts the VM.
pub(super) static STAGE: Stage = Stage::by(update).always();

const RESTARTS: &str = "Apply shuts the VM down and starts it again. Without a guest agent, it cuts the power.";

/// Whether the provider trusts the server to make this change to the running VM.
fn is_hot(change: &Change, cx: &Context) -> bool {
    let (feature, is_safe): (_, fn(&Change) -> bool) = match change.attribute() {
        "cpu" => ("cpu", |change| change.leaf() == "hotplugged"),
        "memory" => ("memory", |change| change.after.int() > change.before.int().or(Some(0))),
        _ => return false,
    };
    let mut siblings = cx.edits().filter(|other| other.attribute() == change.attribute());
    siblings.all(is_safe)
        && cx.release.since(HOTPLUGS)
        && (cx.release.before(ASKS_HOTPLUG) || planned_hotplug(cx).has(feature))
}

fn planned_hotplug<'a>(cx: &Context<'a>) -> Hotplug<'a> {
    cx.after("hotplug").text().map_or_else(|| vm::hotplug(cx), Hotplug)
}

/// Whether the server never sees this value.
fn is_local(change: &Change) -> bool {
    change.attribute() == "agent" && change.names().any(|name| matches!(name, "timeout" | "wait_for_ip"))
}

fn update(turn: &Turn, cx: &Context) -> Vec<Step> {
    let is_power = |change: &&Change| matches!(change.attribute(), "started" | "template");
    let (switches, settings): (Vec<&Change>, Vec<&Change>) = turn.changes.iter().copied().partition(is_power);
    let (hot, cold): (Vec<&Change>, Vec<&Change>) = settings.into_iter().partition(|change| is_hot(change, cx));
    let slots = blocks::slots(cx);
    let mut reasons: Vec<_> = cold.iter().map(|change| (*change, None)).collect();
    reasons.extend(disk_reasons(&slots, cx));
    if cx.release.before(HOTPLUGS) {
        let nics = cx.edits().filter(|change| change.attribute() == "network_device");
        reasons.extend(nics.map(|change| (change, None)));
    }
    let grown: Vec<_> = slots
        .iter()
        .filter(|slot| resize::is_grown(slot))
        .filter_map(|slot| slot.change_to("size"))
        .collect();
    let is_blocked = !reasons.is_empty() && power::may_not_stop(cx);
    if cx.release.since(ASKS_HOTPLUG) && !planned_hotplug(cx).has("disk") {
        reasons.extend(grown.iter().map(|change| (*change, None)));
    }

    let mut steps = Vec::new();
    if !hot.is_empty() {
        steps.push(Step::unlisted(Does::Update, "It is hot-plugged, with no restart.").of(hot));
    }
    let changes = || reasons.iter().map(|(change, _)| *change);
    if reasons.is_empty() {
        // Only the record shows whether a disk lacks `aio`.
        if cx.record.is_none() && blocks::differ(cx) && power::runs(cx) {
            steps.push(Step::remark().may_restart());
        }
    } else if !power::runs(cx) || !power::will_run(cx) {
        steps.push(Step::unlisted(Does::Update, "The VM is off, so the change needs no restart.").of(changes()));
    } else if power::may_not_stop(cx) {
        let text = "Leaves the restart to you, since `reboot_after_update` is false.";
        steps.push(Step::update(text, steps::LEFT_PENDING).of(changes()));
    } else {
        steps.extend(restart(&reasons, &slots, cx));
    }
    if is_blocked && !grown.is_empty() && cx.release.since(ASKS_HOTPLUG) {
        steps.push(power::stop_forbidden("grow a disk while other changes are pending", cx).of(grown));
    }
    steps.extend(switch(switches, cx));
    steps
}

fn restart(reasons: &[(&Change, Option<&str>)], slots: &[Slot], cx: &Context) -> Vec<Step> {
    let mut steps = Vec::new();
    for &(change, why) in reasons {
        if is_local(change) {
            let consequence = format!("The server never sees this value, but any change to `agent` counts. {RESTARTS}");
            // It must not outlast one apply, so it gets no patch.
            let fix = Fix::hcl(
                "Turn the restart off for this one apply.",
                "reboot_after_update = false",
            )
            .caution("Any other change that needs a restart is then left pending.");
            steps.push(
                Step::unlisted(Does::Harm(Harm::Restart), consequence)
                    .unasked(true)
                    .fixes([fix])
                    .of([change]),
            );
        } else if let Some(why) = why {
            steps.push(Step::unlisted(Does::Harm(Harm::Restart), format!("{why} {RESTARTS}")).of([change]));
        }
    }
    // An old release writes the drive's old size along with its pending options, and the restart then puts that back.
    let is_pending = |slot: &Slot| lacks_aio(slot) || PENDING_DRIVE_OPTIONS.iter().any(|option| slot.edits(option));
    let keeps_old_size = |slot: &Slot| resize::is_grown(slot) && is_pending(slot);
    let step = Step::harm(Harm::Restart, "Shuts the VM down, and starts it again.")
        .consequence(RESTARTS)
        .recurs(slots.iter().any(keeps_old_size) && cx.release.before(HOTPLUGS))
        .of(reasons.iter().map(|(change, _)| *change));
    steps.push(step);
    steps
}

/// The step that brings the VM to `started`, or makes a template of it.
fn switch(changes: Vec<&Change>, cx: &Context) -> Option<Step> {
    if changes.is_empty() {
        return None;
    }
    let step = if cx.before("template").is_true() && !cx.after("template").is_true() {
        Step::error("Fails, since a template cannot become a VM.")
            .consequence("Apply fails: a template cannot become a VM again.")
    } else if cx.after("template").is_true() && power::may_not_stop(cx) {
        power::stop_forbidden("make a template of it", cx)
    } else if power::runs(cx) && !power::will_run(cx) {
        steps::shut_down()
    } else if cx.after("template").is_true() {
        Step::update(
            "Makes a template of the VM.",
            "The VM becomes a template, which cannot be undone.",
        )
    } else {
        Step::update("Starts the VM.", "Apply starts the VM.")
    };
    Some(step.of(changes))
}

/// The changes for which the disks make the provider restart the VM, each with a reason where that is not plain.
fn disk_reasons<'a>(slots: &[Slot<'a>], cx: &Context<'a>) -> Vec<(&'a Change<'a>, Option<&'static str>)> {
    let mut reasons = Vec::new();
    for slot in slots.iter().filter(|slot| slot.planned.is_some() && blocks::differ(cx)) {
        for argument in ["aio", "queues", "datastore_id"] {
            if slot.in_state.is_some() && slot.edits(argument) {
                reasons.extend(slot.change_to(argument).map(|change| (change, None)));
            }
        }
        if lacks_aio(slot) {
            let why = "The provider writes `aio` to a disk that lacks it, and restarts the VM for that, once.";
            let change = slot.changes.first().copied().or(removal::trigger(cx));
            reasons.extend(change.map(|change| (change, Some(why))));
        }
    }
    reasons
}

/// Whether the server's disk has no `aio`, which every block sets. State holds the default there, so no plan shows it.
fn lacks_aio(slot: &Slot) -> bool {
    let planned = slot.planned.and_then(|planned| planned.block.get("aio").text());
    let differs = slot
        .on_server
        .is_some_and(|held| keys::option(held.options, "aio") != planned);
    planned.is_some() && differs && !slot.edits("aio")
}
