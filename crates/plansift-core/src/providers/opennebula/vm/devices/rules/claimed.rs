//! An entry that the refresh made for a device which no block asks for.

use crate::engine::{Diagnosis, Rule};
use crate::providers::opennebula::vm::devices::edit::{DeviceChange, DeviceRule};
use crate::report::Cause;

pub(super) static RULE: DeviceRule = Rule {
    id: "opennebula/claimed-device",
    title: "A block has claimed a device that was attached outside",
    seen: "The refresh adds a disk or NIC to state, and the plan removes it.",
    why: "The read compares neither images nor networks, so a block with only `image_id` or `network_id` fits every \
          device. It takes in one that was attached on the server, or one of the template's that was grown.",
    apply: "Detaches the device. A disk's data is deleted.",
    fix: "Declare the device.",
    versions: "0.3.0 and later",
    issues: &[],
    check,
};

fn check(change: &DeviceChange) -> Option<Diagnosis> {
    change.removed()?;
    let (devices, device, noun) = (change.devices, change.paired.device?, change.noun());
    let (what, how) = if devices.inherited_entry(&device).is_some() {
        (
            "was changed outside Terraform",
            "came from the template and was changed on the server, so the provider no longer knows it",
        )
    } else if devices.stored_entry(&device).is_none() {
        (
            "is on the VM, and was not in state",
            "was attached outside Terraform, or an apply stopped before it detached it",
        )
    } else {
        return None;
    };
    let why = format!("This {noun} {how}. The refresh took it into state, where it has no block of its own.");
    let diagnosis = change.about_device(Diagnosis::proven(Cause::Drift, why));
    let diagnosis = diagnosis.title(format!("{} {what}", change.label()));
    Some(
        diagnosis
            .fixes(change.keep_as_read(&format!("To keep the {noun}, declare it.")))
            .fix(change.ignore()),
    )
}
