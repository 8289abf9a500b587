//! What the plan and the record say of one VM.

use super::model::Power;
use crate::engine::{Change, Context};
use crate::report::{Action, Source};
use crate::value::Node;

pub(super) const VIRTUAL_MACHINE: &str = "opennebula_virtual_machine";
pub(super) const ROUTER_INSTANCE: &str = "opennebula_virtual_router_instance";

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

pub(super) fn power(cx: &Context) -> Power {
    let (state, lcm_state) = match cx.record {
        Some(record) => (record.int("STATE"), record.int("LCM_STATE")),
        None => (cx.before("state").int(), cx.before("lcmstate").int()),
    };
    Power::of(state.unwrap_or(RUNNING), lcm_state.unwrap_or(RUNNING))
}

/// Whether nothing shows the VM's state and its unchanged devices.
pub(super) fn is_blind(cx: &Context) -> bool {
    cx.plan.from_text && cx.record.is_none()
}

/// Whether a lock of this level refuses changes.
pub(super) fn is_locked(level: &str) -> bool {
    ["USE", "MANAGE", "ALL"].contains(&level)
}

/// Whether the server is taken to refuse edits to the `ETH<n>_*` keys of a context, as it does since 6.10. No record
/// states the server's version; `SCHED_ACTIONS` came shortly before.
pub(super) fn guards_network_context(cx: &Context) -> bool {
    cx.record.is_none_or(|record| record.child("SCHED_ACTIONS").exists())
}
