//! The known situations of a device. A rule says why the change is in the plan and how to settle it; what apply does
//! about it comes from the replay.

mod added;
mod already_attached;
mod claimed;
mod dropped;
mod edited;
mod inherited;
mod merged_groups;
mod overwritten;
mod pinned;
mod removed;
mod reordered;
mod resized;
mod shadowed;
pub(super) mod without_image;

use super::edit::{DeviceChange, DeviceRule, Found};
use super::inventory::Devices;
use super::{pairing, refresh, unseen};
use crate::engine::{Diagnosis, Entry};
use crate::providers::opennebula::vm::model::Kind;

macro_rules! in_order {
    ($($rule:path),* $(,)?) => {
        static ALL: &[&DeviceRule] = &[$(&$rule),*];
        pub(crate) static ENTRIES: &[&Entry] = &[&refresh::RULE, &unseen::RULE, $(&$rule),*];
    };
}

// The last three take whatever is left.
in_order![
    reordered::RULE,
    without_image::RULE,
    without_image::MATCHING,
    overwritten::RULE,
    dropped::RULE,
    already_attached::RULE,
    inherited::RULE,
    claimed::RULE,
    resized::RULE,
    merged_groups::RULE,
    shadowed::RULE,
    pinned::RULE,
    edited::RULE,
    added::RULE,
    removed::RULE,
];

/// One change for each device that the plan changes, and an echo for each further value of it that really changes.
pub(crate) fn explain<'a>(devices: &Devices<'a>, kind: Kind) -> Vec<Found<'a>> {
    let all = pairing::changes(devices, kind);
    let mut found = Vec::new();
    for paired in &all {
        let change = DeviceChange::new(devices, paired, &all);
        let Some((rule, mut diagnosis)) = ALL.iter().find_map(|rule| Some((*rule, (rule.check)(&change)?))) else {
            continue;
        };
        if diagnosis.cause.is_artefact() && !paired.needs_a_call(devices) {
            diagnosis = diagnosis.equivalent().if_harmless("Apply makes no call for it.");
        }
        change.rank(&mut diagnosis);
        let bare = Diagnosis::new(diagnosis.cause, diagnosis.is_proven, "");
        let mut diagnoses = vec![diagnosis];
        if std::ptr::eq(rule, &edited::RULE) {
            let further = change.really_edited.iter().skip(1);
            diagnoses.extend(further.map(|field| change.about_field(*field, bare.clone()).echo(true)));
        }
        // The first finding has the lines of its echoes too.
        let mut printed = paired.printed(devices);
        let one = |diagnosis| Found {
            path: change.path(),
            printed: std::mem::take(&mut printed),
            rule,
            diagnosis,
            paired: Some(*paired),
        };
        found.extend(diagnoses.into_iter().map(one));
    }
    found
}
