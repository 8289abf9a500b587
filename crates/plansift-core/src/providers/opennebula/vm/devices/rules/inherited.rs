use super::Case;
use crate::providers::opennebula::vm::model::{Field, Kind};
use crate::providers::opennebula::vm::since;
use crate::report::Cause;
use crate::sheet::{Draft, Rule};

pub(super) static RULE: Rule = Rule {
    id: "opennebula/inherited-device",
    title: "The template's disk or NIC is taken for the user's",
    seen: "The plan removes a `disk` or `nic` that the configuration never had, and the VM's template has the same one.",
    why: "The provider reads every device of the VM into state, the template's too. The configuration declares none, so \
          Terraform plans to remove them. Removing one's own device on purpose looks the same; the template's record tells them apart.",
    apply: "Detaches the device. A disk's data is deleted.",
    fix: "Declare the devices, or ignore `disk` and `nic`. An upgrade protects only the VMs that are made after it.",
    versions: "0.3.0; fixed in 0.4.0",
    issues: &[],
};

pub(super) fn recognise(case: &Case) -> Option<Draft> {
    let (devices, change, scene) = (case.devices, case.change, &case.devices.scene);
    let (entry, device) = (change.old.filter(|_| change.new.is_none())?, change.device?);
    let (kind, noun) = (change.kind, change.kind.noun());
    let noted = devices.is_untouched_inheritance(&device);
    // Only a block of the user's puts any other field into state.
    let bare = kind
        .fields()
        .iter()
        .all(|field| !entry.is_set(*field) || [kind.source(), Field::VolatileType].contains(field));
    // So does a null list of groups, which only an apply of a block leaves behind.
    let stored = scene.resource.stored().get(kind.attribute()).at(change.index);
    let bare =
        bare && !(stored.has("security_groups") && stored.get("security_groups").is_null() && !scene.cx.plan.from_text);
    let unfiltered = scene.version < since::MATCHING;
    let upgraded = scene
        .resource
        .drift
        .is_some_and(|drift| drift.stored.get(Kind::Disk.snapshot()).is_null());
    // A VM that an old provider made keeps such entries for ever. Only the first refresh after the upgrade proves it.
    let perhaps_old =
        !scene.cx.plan.from_text && scene.forgets_inheritance("template_tags") && devices.inherited[kind].is_empty();
    if !noted && !(bare && devices.stored_entry(&device).is_some() && (unfiltered || upgraded || perhaps_old)) {
        return None;
    }
    let draft = case.about_device(&RULE);
    let mut draft = match scene.template.has_device(&device).filter(|_| !noted) {
        None if !noted && !devices.after[kind].is_empty() => return None,
        Some(false) => return None,
        // One block is often removed on purpose; all of several at once hardly ever are.
        None if !noted && devices.before[kind].len() > 1 => {
            let why = format!(
                "The plan removes every {noun} of a VM that was made from a template. Most likely they are the template's, and the provider takes them for yours."
            );
            scene.asks_for_template(draft.likely(Cause::Template).why(why))
        }
        None if !noted => {
            let why = format!(
                "Either this {noun} came from the template and the provider takes it for yours, or you removed its block. The two look the same in a plan."
            );
            scene.asks_for_template(draft.why(why))
        }
        _ => {
            let why = format!(
                "This {noun} came from template {}. The provider takes it for one of yours, finds no block for it, and plans to remove it.",
                scene.template.id.unwrap_or_default()
            );
            let element = scene
                .template
                .element_for(&device)
                .and_then(|element| devices.quote(kind, element, &[]));
            let draft = draft
                .title(format!("{} comes from the template", case.label()))
                .cause(Cause::Template, noted || unfiltered || upgraded);
            draft
                .why(why)
                .evidence(element.map(|line| format!("{line} <!-- in the template -->")))
        }
    };
    if unfiltered {
        draft = draft.avoid(format!(
            "Do not only upgrade the provider: apply still detaches the {noun}."
        ));
    }
    Some(
        draft
            .fixes(case.keep_as_read(&format!("To keep the {noun}, declare it.")))
            .fix(case.ignore()),
    )
}
