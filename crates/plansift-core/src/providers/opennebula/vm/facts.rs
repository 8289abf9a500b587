//! What the plan and the record say of one VM.

use super::model::Power;
use crate::engine::{Change, Context};
use crate::report::{Action, Source};
use crate::value::Node;

pub(super) const VIRTUAL_MACHINE: &str = "opennebula_virtual_machine";
pub(super) const ROUTER_INSTANCE: &str = "opennebula_virtual_router_instance";

pub(super) const ON_HOLD: i64 = 2;
/// The `STATE` and the `LCM_STATE` of a VM that runs, and the `STATE` of one that was terminated.
pub(super) const RUNNING: i64 = 3;
pub(super) const TERMINATED: i64 = 6;

pub(super) fn is_router(cx: &Context) -> bool {
    cx.resource.type_name == ROUTER_INSTANCE
}

/// Whether a change is to be made to the VM as it is, rather than to a new one.
pub(super) fn is_in_place(change: &Change, cx: &Context) -> bool {
    change.source == Source::Plan && cx.resource.action == Action::Update
}

/// The record's `TEMPLATE`, which is what the hypervisor is given. It does not exist without a record.
pub(super) fn machine_template<'a>(cx: &Context<'a>) -> Node<'a> {
    cx.record.unwrap_or_default().child("TEMPLATE")
}

/// The record's `USER_TEMPLATE`, which holds tags and other notes.
pub(super) fn user_template<'a>(cx: &Context<'a>) -> Node<'a> {
    cx.record.unwrap_or_default().child("USER_TEMPLATE")
}

/// The VM's `STATE` and `LCM_STATE`, where the inputs show them.
pub(super) fn states(cx: &Context) -> (Option<i64>, Option<i64>) {
    match cx.record {
        Some(record) if cx.record_tells("STATE") => (record.int("STATE"), record.int("LCM_STATE")),
        _ => (cx.before("state").int(), cx.before("lcmstate").int()),
    }
}

/// Whether the VM is in BOOT_FAILURE, PROLOG_FAILURE or EPILOG_FAILURE, at which the provider gives up any wait.
pub(super) fn has_failed(cx: &Context) -> bool {
    matches!(states(cx), (None | Some(RUNNING), Some(36 | 39 | 40)))
}

pub(super) fn power(cx: &Context) -> Power {
    let (state, lcm_state) = states(cx);
    Power::of(state.unwrap_or(RUNNING), lcm_state.unwrap_or(RUNNING))
}

/// Whether nothing shows the VM's state and its unchanged devices.
pub(super) fn is_blind(cx: &Context) -> bool {
    cx.plan.from_text && !cx.record_tells("STATE")
}
