//! A device that was changed on the server, and no longer fits its entry.

use crate::engine::{Diagnosis, Rule};
use crate::providers::opennebula::vm::devices::edit::{DeviceChange, DeviceRule};
use crate::report::Cause;

pub(super) static RULE: DeviceRule = Rule {
    id: "opennebula/dropped-from-state",
    title: "A changed device dropped out of state",
    seen: "The plan adds a disk or NIC that exists, with another size, model, name or security group.",
    why: "The read keeps a device only if it fits every field of an entry. One that was changed on the server, such as a \
          disk that was grown, vanishes from state instead of showing the change.",
    apply: "Attaches a second copy, or fails if the block fixes a `target` or an `ip`.",
    fix: "Put the server's value in both the state and the configuration; or remove the block, which leaves the device \
          unmanaged. Correcting the configuration alone still attaches a copy, because the read goes by state.",
    versions: "0.4.0 and later",
    issues: &[],
    check,
};

fn check(change: &DeviceChange) -> Option<Diagnosis> {
    let devices = change.devices;
    let (block, device) = (change.added()?, change.paired.device?);
    if devices.inherited_entry(&device).is_some() {
        return None;
    }
    let stored = devices.stored_entry(&device).map(|entry| entry.set);
    let field = [block, stored.unwrap_or_default()]
        .iter()
        .find_map(|asked| device.mismatches(asked).first().copied())?;
    if !devices.has_record() {
        let why = "The refresh dropped this disk from state. If somebody grew it, it is still there, and the provider no \
                   longer recognises it.";
        return Some(
            change
                .about_device(Diagnosis::likely(Cause::Drift, why))
                .fix(change.ignore()),
        );
    }
    let (noun, argument, has) = (change.noun(), field.argument(), change.show(field, &device.has));
    let why = format!(
        "On the server its `{argument}` is now {has}. The provider no longer recognises the {noun}, drops it from state, \
         and plans to attach one."
    );
    let mut diagnosis = change
        .about_field(field, Diagnosis::new(Cause::Drift, stored.is_some(), why))
        .fixes(change.restore(&format!(
            "Accept the server's `{argument}`, in both the state and the configuration."
        )))
        .fixes(change.keep_as_read(&format!(
            "Remove the block, which leaves the {noun} attached but unmanaged."
        )))
        .fix(change.ignore());
    let corrected = change.blocks_with(Some(block.with(field, device.has[field])));
    diagnosis.avoid.extend(change.warn_against(
        &corrected,
        &format!("Do not correct `{argument}` in the configuration alone"),
    ));
    Some(diagnosis)
}
