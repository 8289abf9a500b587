//! A block that has left the configuration.

use crate::engine::{Diagnosis, Rule};
use crate::providers::opennebula::vm::devices::edit::{DeviceChange, DeviceRule};
use crate::report::{Cause, Fix};

pub(super) static RULE: DeviceRule = Rule {
    id: "opennebula/removed-device",
    title: "A disk, NIC or alias is removed",
    seen: "A block is gone from the configuration, and its device is not the template's.",
    why: "The configuration asks for it.",
    apply: "Detaches the device, so a disk's data is deleted. If an identical block stays, nothing is detached, and the \
            difference returns. Apply fails if a NIC's alias stays.",
    fix: "Save the disk first. Detach one of two identical devices on the server.",
    versions: "0.3.0 and later",
    issues: &[],
    check,
};

fn check(change: &DeviceChange) -> Option<Diagnosis> {
    let (entry, noun) = (change.paired.old?, change.noun());
    let diagnosis = if change.devices.after[change.kind()]
        .iter()
        .any(|block| block.set == entry)
    {
        let why = format!(
            "One of two identical blocks is gone. The provider cannot tell them apart, and sees the {noun} in the one that stays."
        );
        let by_hand = format!("Decide which {noun} should go, save what is on it, and detach that one on the server.");
        Diagnosis::proven(Cause::Requested, why).fix(Fix::advice(by_hand))
    } else if change.devices.cx.plan.from_text {
        let mut diagnosis = Diagnosis::removed_in_text();
        // With no record, not even the VM's template is ruled out.
        if !change.devices.has_record() {
            diagnosis.cause = Cause::Unexplained;
        }
        diagnosis.fixes(change.keep_as_read(&format!("To keep the {noun}, declare it.")))
    } else {
        Diagnosis::proven(Cause::Requested, "Its block is no longer in the configuration.")
    };
    Some(
        change
            .about_device(diagnosis)
            .title(format!("{} is removed", change.label())),
    )
}
