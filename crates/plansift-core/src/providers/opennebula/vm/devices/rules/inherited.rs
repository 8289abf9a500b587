//! An entry for a device that came from the template.

use crate::engine::{Diagnosis, Rule};
use crate::providers::opennebula::vm::devices::edit::{DeviceChange, DeviceRule};
use crate::providers::opennebula::vm::model::{Device, Field, Fields, Kind};
use crate::providers::opennebula::vm::since;
use crate::report::Cause;

pub(super) static RULE: DeviceRule = Rule {
    id: "opennebula/inherited-device",
    title: "The template's disk or NIC is taken for the user's",
    seen: "The plan removes a `disk` or `nic` that the configuration never had, and the VM's template has the same one.",
    why: "The provider reads every device of the VM into state, the template's too. The configuration declares none, so \
          Terraform plans to remove them. Removing one's own device on purpose looks the same; the template's record tells them apart.",
    apply: "Detaches the device. A disk's data is deleted.",
    fix: "Declare the devices, or ignore `disk` and `nic`. An upgrade protects only the VMs that are made after it.",
    versions: "0.3.0; fixed in 0.4.0",
    issues: &[],
    check,
};

fn check(change: &DeviceChange) -> Option<Diagnosis> {
    let (devices, kind, noun) = (change.devices, change.kind(), change.noun());
    let (cx, template) = (&devices.cx, &devices.template);
    let (entry, device) = (change.removed()?, change.paired.device?);
    let is_noted = devices.is_untouched_inheritance(&device);
    let is_unfiltered = cx.release.before(since::MATCHING);
    let is_upgraded = cx
        .resource
        .drift
        .is_some_and(|drift| drift.stored.get(Kind::Disk.snapshot()).is_null());
    // A VM that an old provider made keeps such entries for ever. Only the first refresh after the upgrade proves it.
    let may_be_old = !cx.plan.from_text && devices.forgets_inheritance() && devices.inherited(kind).is_empty();
    let may_be_inherited = is_bare(change, &entry, &device) && (is_unfiltered || is_upgraded || may_be_old);
    if !is_noted && !may_be_inherited {
        return None;
    }
    let mut diagnosis = match template.has_device(&device) {
        has if is_noted || has == Some(true) => {
            let why = format!(
                "This {noun} came from template {}. The provider takes it for one of yours, finds no block for it, and \
                 plans to remove it.",
                template.id.unwrap_or("(no id)")
            );
            let line = template
                .element_for(&device)
                .and_then(|element| devices.quote(kind, element, &[]));
            change
                .about_device(Diagnosis::new(
                    Cause::Template,
                    is_noted || is_unfiltered || is_upgraded,
                    why,
                ))
                .title(format!("{} comes from the template", change.label()))
                .evidence(line.map(|line| format!("{line} <!-- in the template -->")))
        }
        Some(_) => return None,
        None if !devices.after[kind].is_empty() => return None,
        // One block is often removed on purpose; all of several at once hardly ever are.
        None if devices.before[kind].len() > 1 => {
            let why = format!(
                "The plan removes every {noun} of a VM that was made from a template. Most likely they are the \
                 template's, and the provider takes them for yours."
            );
            template.ask(change.about_device(Diagnosis::likely(Cause::Template, why)), cx)
        }
        None => {
            let why = format!(
                "Either this {noun} came from the template and the provider takes it for yours, or you removed its \
                 block. The two look the same in a plan."
            );
            template.ask(change.about_device(Diagnosis::likely(Cause::Unexplained, why)), cx)
        }
    };
    if is_unfiltered {
        diagnosis = diagnosis.avoid(format!(
            "Do not only upgrade the provider: apply still detaches the {noun}."
        ));
    }
    Some(
        diagnosis
            .fixes(change.keep_as_read(&format!("To keep the {noun}, declare it.")))
            .fix(change.ignore()),
    )
}

/// Whether state has had the entry for some time, with no sign of a block of the user's in it.
fn is_bare(change: &DeviceChange, entry: &Fields, device: &Device) -> bool {
    let (cx, kind) = (&change.devices.cx, change.kind());
    let has_other_field = kind
        .fields()
        .iter()
        .any(|field| entry.is_set(*field) && ![kind.source(), Field::VolatileType].contains(field));
    // Only an apply of a block leaves a null list of groups behind.
    let stored = cx.resource.stored().walk(&change.path());
    let was_applied = stored.has("security_groups") && stored.get("security_groups").is_null() && !cx.plan.from_text;
    !has_other_field && !was_applied && change.devices.stored_entry(device).is_some()
}
