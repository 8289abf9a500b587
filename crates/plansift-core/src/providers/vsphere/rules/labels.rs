//! Tags and custom attributes that something other than Terraform put on the VM.

use crate::engine::{Change, Context, Diagnosis, Missing, Rule};
use crate::providers::vsphere::inventory::erases_foreign_label;
use crate::providers::vsphere::machine::is_imported;
use crate::report::{Cause, Fix};

pub(crate) static RULE: Rule = Rule {
    id: "vsphere/foreign-label",
    title: "A tag or custom attribute that something else added is removed",
    seen: "The refresh finds a tag or a custom attribute that state lacks, and the plan removes it.",
    why: "The provider manages all of a VM's tags and custom attributes, and backup and monitoring tools add their own.",
    apply: "It detaches the tag, or empties the attribute.",
    fix: "Ignore that attribute, or declare the tag.",
    check,
    ..Rule::PLAIN
};

fn check(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if !change.is_planned() || !erases_foreign_label(change, cx) {
        return None;
    }
    let diagnosis = if change.is_drift() {
        Diagnosis::proven(
            Cause::Drift,
            "It was added outside Terraform, and the configuration lacks it.",
        )
    } else if is_imported(cx) {
        Diagnosis::likely(
            Cause::Drift,
            "The VM was imported with it, and the configuration lacks it.",
        )
    } else {
        let why = "Either it was removed from the configuration, or something else added it to the VM.";
        Diagnosis::likely(Cause::Requested, why)
            .perhaps_unasked()
            .wants(Missing::plan_json(), "whether the refresh found it")
    };
    if change.attribute() == "tags" {
        let diagnosis = diagnosis.title("A tag is detached");
        let declare = Fix::advice("To keep the tag, add it to `tags`.");
        return Some(diagnosis.fix(declare).fixes(Fix::ignore_attribute("tags")));
    }
    // The key is the attribute's number in vCenter.
    let Ok(key) = change.leaf().parse::<u32>() else {
        return Some(diagnosis);
    };
    let ignore = Fix::ignore_changes(
        &[&format!("custom_attributes[\"{key}\"]")],
        "every edit of that attribute",
    );
    Some(diagnosis.title(format!("Custom attribute {key} is erased")).fix(ignore))
}
