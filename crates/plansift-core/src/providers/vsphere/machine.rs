//! Facts about the VM that several steps and rules need. Where plan text hides one, the record stands in.

use super::records::{POWER_STATE, TOOLS_STATUS};
use crate::engine::{Answer, Attribute, Context};
use crate::value::{Node, Value};

/// The two settings that vCenter 8 accepts and never reports.
pub(super) const MODES: [&str; 2] = ["hv_mode", "ept_rvi_mode"];

/// The table's row for a top-level attribute.
pub(super) fn row(attribute: &str, cx: &Context) -> &'static Attribute {
    cx.spec.row(&path![attribute])
}

/// Whether the VM is powered off. A suspended one is not.
pub(super) fn is_off(cx: &Context) -> bool {
    matches!(power_state(cx), "off" | "poweredOff")
}

pub(super) fn is_suspended(cx: &Context) -> bool {
    power_state(cx) == "suspended"
}

fn power_state<'a>(cx: &Context<'a>) -> &'a str {
    cx.before("power_state")
        .text()
        .unwrap_or(cx.record_or_empty().str(POWER_STATE))
}

/// Whether VMware Tools runs in the guest, and so can shut it down.
pub(super) fn runs_tools(cx: &Context) -> Answer {
    let status = cx.before("vmware_tools_status").text();
    match status.unwrap_or(cx.record_or_empty().str(TOOLS_STATUS)) {
        "" if cx.plan.from_text => Answer::Unknown,
        status => Answer::from(status == "guestToolsRunning"),
    }
}

/// Whether a flag is set on the VM before the apply.
pub(super) fn has_flag(attribute: &str, cx: &Context) -> Answer {
    match (cx.before(attribute), cx.record) {
        (Value::Hidden, None) => Answer::Unknown,
        (Value::Hidden, Some(record)) => Answer::from(record.str(row(attribute, cx).element) == "true"),
        (flag, _) => Answer::from(flag.is_true()),
    }
}

/// The flag stays in state until an apply records a `clone` block, and so for ever on a VM that has none.
pub(super) fn is_imported(cx: &Context) -> bool {
    cx.resource.importing || cx.before("imported").is_true()
}

/// The record's controller of a type, such as `scsi`, on a bus.
pub(super) fn controller<'a>(kind: &str, bus: i64, cx: &Context<'a>) -> Option<Node<'a>> {
    let mut controllers = cx.record_or_empty().all("controller");
    controllers.find(|node| node.str("type") == kind && node.int("bus") == Some(bus))
}

/// The vApp properties of a VM or a template that a refresh reads: those that a user may set, and that differ from their
/// defaults.
pub(super) fn set_properties(record: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    record.child("vApp").children().filter(|property| {
        let value = property.str("value");
        property.str("settable") == "true" && !value.is_empty() && value != property.str("default")
    })
}
