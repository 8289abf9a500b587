//! A new block for a device that the VM has.

use crate::engine::{Diagnosis, Rule};
use crate::providers::opennebula::vm::devices::edit::{DeviceChange, DeviceRule};
use crate::report::Cause;

pub(super) static RULE: DeviceRule = Rule {
    id: "opennebula/already-attached",
    title: "A new block for a device that is already there",
    seen: "The plan adds a disk or NIC that the VM has, after an import or because the template gave it.",
    why: "An import reads no devices, and the template's are kept apart from the blocks. The provider takes a block for \
          either as a new device.",
    apply: "Attaches a second one beside the first, or fails if the block fixes a `target` or an `ip`.",
    fix: "After an import, put the device in state. For the template's, remove the block or ignore it; or grow that disk \
          with `onevm disk-resize`, and then put it in state.",
    versions: "0.4.0 and later",
    issues: &[],
    check,
};

fn check(change: &DeviceChange) -> Option<Diagnosis> {
    let (devices, noun) = (change.devices, change.noun());
    let (block, device) = (change.added()?, change.paired.device?);
    let diagnosis = if devices.inherited_entry(&device).is_some() {
        // A second device like the template's can be what was meant.
        let why = format!("This {noun} came from the template. A block that is added later does not take its place.");
        Diagnosis::likely(Cause::Requested, why).fixes(change.grow_by_hand())
    } else {
        // State can lack a device for other reasons than an import, and a twin of it can be what was meant.
        let fits = device.mismatches(&block).is_empty();
        let is_importing = devices.cx.resource.importing;
        let cause = if fits && (is_importing || devices.forgets_inheritance()) {
            Cause::Provider
        } else {
            Cause::Requested
        };
        let why = format!("The VM has this {noun}, but state has no entry for it, as after an import.");
        Diagnosis::new(cause, fits && is_importing && devices.has_record(), why)
            .fixes(change.restore(&format!("Put the {noun} in state.")))
    };
    let remove = change.keep_as_read(&format!("Unless you want a second {noun}, remove the block."));
    let diagnosis = change
        .about_device(diagnosis)
        .title(format!("{} is already attached", change.label()));
    Some(diagnosis.fixes(remove).fix(change.ignore()))
}
