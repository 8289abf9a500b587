//! The same blocks in another order.

use crate::engine::{Diagnosis, Rule};
use crate::providers::opennebula::vm::devices::edit::{DeviceChange, DeviceRule};
use crate::report::Cause;

pub(super) static RULE: DeviceRule = Rule {
    id: "opennebula/reordered-blocks",
    title: "The same devices in another order",
    seen: "Blocks seem to swap their values, and each is still there.",
    why: "State lists devices in the order in which they were attached, and Terraform compares lists by position.",
    apply: "Nothing: the provider ignores order. The difference returns on every plan.",
    fix: "Write the blocks in the server's order.",
    versions: "0.3.0 and later",
    issues: &[],
    check,
};

fn check(change: &DeviceChange) -> Option<Diagnosis> {
    if change.paired.old != change.paired.new {
        return None;
    }
    let why = "Every device is there as configured. State lists them in the order in which they were attached.";
    let title = format!("The `{}` blocks are only in another order", change.kind().attribute());
    Some(
        Diagnosis::proven(Cause::Provider, why)
            .title(title)
            .fixes(change.keep_as_read(RULE.fix)),
    )
}
