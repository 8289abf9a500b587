//! The edits that apply reports as done, and that never reach the VM.

use super::machine::is_imported;
use super::releases::{MANAGES_TPM, SENDS_MAC};
use crate::engine::{Change, Context, Does, Step};
use crate::report::Fix;
use crate::value::Value;

fn state_only(consequence: &str) -> Step {
    Step::unlisted(Does::StateOnly, consequence)
}

/// A `clone` block is used once, when the VM is made.
pub(super) fn clone_block(change: &Change, cx: &Context) -> Option<Step> {
    if change.path.len() == 2 && (change.removes_block() || is_imported(cx)) {
        return Some(state_only("Apply only notes it in state. The VM stays as it is."));
    }
    let reason = "the provider uses `clone` only when it makes the VM";
    Some(Step::ignoring(reason, false, cx))
}

/// The API takes an empty text or a zero for "leave it as it is".
pub(super) fn cleared(change: &Change, cx: &Context) -> Option<Step> {
    if !change.after.is_zero() {
        return None;
    }
    let fix = Fix::advice("Clear it in vCenter.");
    let step = Step::ignoring("vSphere takes an empty value for no change", true, cx);
    Some(step.in_call().fixes([fix]))
}

pub(super) fn locked_reservation(change: &Change, cx: &Context) -> Option<Step> {
    let reservation = cx.after("memory_reservation");
    let amount = |value: Value, element| match value {
        Value::Hidden => cx.record.map(|record| record.int(element).unwrap_or_default()),
        Value::Null => Some(0),
        _ => value.int(),
    };
    let memory = amount(cx.after("memory"), "config.hardware.memoryMB")?;
    let is_whole = memory == amount(reservation, "config.memoryAllocation.reservation")?;
    if change.after.is_true() && !is_whole {
        let reason = "the provider locks the reservation only if `memory_reservation` is equal to `memory`";
        let fix = Fix::advice("Set `memory_reservation` to the same value as `memory`.");
        return Some(Step::ignoring(reason, true, cx).fixes([fix]));
    }
    if change.after.is_zero() && is_whole {
        let reason = "the provider never unlocks a reservation that is equal to `memory`";
        let fix = Fix::advice("Lower `memory_reservation` in the same apply.");
        return Some(Step::ignoring(reason, true, cx).in_call().fixes([fix]));
    }
    None
}

/// The level that goes with a count of shares, such as `cpu_share_level` with `cpu_share_count`.
pub(super) fn share_level<'a>(change: &Change<'a>, cx: &Context<'a>) -> (String, Value<'a>) {
    let name = change.leaf().replace("_count", "_level");
    let holder = match (change.is_nested(), change.is_planned()) {
        (true, _) => change.blocks.1,
        (false, true) => cx.resource.after,
        (false, false) => cx.resource.before,
    };
    let level = holder.get(&name);
    (name, level)
}

pub(super) fn share_count(change: &Change, cx: &Context) -> Option<Step> {
    let (name, level) = share_level(change, cx);
    if level.text()? == "custom" || change.after.is_unknown() {
        return None;
    }
    let fix = Fix::advice(format!("Set `{name}` to `custom`, or drop the count."));
    let step = Step::ignoring("vSphere derives the count from the level", true, cx);
    Some(step.in_call().fixes([fix]))
}

pub(super) fn numa_nodes(_: &Change, cx: &Context) -> Option<Step> {
    let reason = "the provider sends it only from hardware version 20 on";
    (cx.after("hardware_version").int()? < 20).then(|| Step::ignoring(reason, false, cx))
}

/// The count says how many controllers the provider looks at. It adds those that are missing, and removes none.
pub(super) fn controller_count(change: &Change, _: &Context) -> Option<Step> {
    let consequence = "No controller is removed. The provider only stops looking at those beyond the count.";
    (change.after.int().unwrap_or_default() < change.before.int()? && !change.after.is_unknown())
        .then(|| state_only(consequence))
}

pub(super) fn mac_address(change: &Change, cx: &Context) -> Option<Step> {
    let [was_static, is_static] = [change.blocks.0, change.blocks.1].map(|nic| nic.get("use_static_mac"));
    if change.after.is_unknown() {
        return None;
    }
    if is_static.is_zero() {
        let reason = "the provider sends a MAC address only with `use_static_mac = true`";
        return Some(Step::ignoring(reason, true, cx).in_call());
    }
    if was_static != is_static || cx.release.since(SENDS_MAC) {
        return None;
    }
    let reason = "this release sends a MAC address only when `use_static_mac` changes too";
    let fix = Fix::upgrade(SENDS_MAC);
    Some(Step::ignoring(reason, true, cx).in_call().fixes([fix]))
}

/// With `ovf_deploy`, the plan does not mark a disk for removal, and the update removes only those that are marked.
pub(super) fn unmarked_disk(change: &Change, cx: &Context) -> Option<Step> {
    let reason = "the provider removes no disk from a VM that has `ovf_deploy`";
    change.removes_block().then(|| Step::ignoring(reason, true, cx))
}

pub(super) fn video_card(change: &Change, _: &Context) -> Option<Step> {
    let is_dropped = change.removes_block() && change.path.len() == 2;
    is_dropped.then(|| state_only("The video card keeps its settings. The provider only stops managing it."))
}

/// The provider compares only the number of blocks with the number of devices.
pub(super) fn tpm(change: &Change, cx: &Context) -> Option<Step> {
    if change.leaf() == "version" {
        return Some(Step::ignoring("the provider never sends a TPM's version", false, cx));
    }
    let has_tpm = cx.record_or_empty().child("tpm").exists();
    let is_so_already = cx.record.is_some() && change.is_block() && has_tpm == change.adds_block();
    if is_so_already && cx.release.since(MANAGES_TPM) {
        return Some(state_only(
            "The VM is like this already, so apply only notes it in state.",
        ));
    }
    None
}
