//! An argument that the configuration leaves out, and that the provider resets to its own default.

use crate::engine::{Change, Compared, Context, Diagnosis, Rule, Write, Written};
use crate::providers::vsphere::machine::is_imported;
use crate::providers::vsphere::template::Template;
use crate::providers::vsphere::{disk, fixes};
use crate::report::{Cause, Fix};
use crate::rules::CHANGE;
use crate::value::Value;

pub(crate) static AFTER_IMPORT: Rule = Rule {
    id: "vsphere/default-after-import",
    title: "The provider's default replaces what an imported VM has",
    seen: "The VM was imported, and an argument that the configuration leaves out changes, such as `firmware`, \
           `scsi_type`, `memory` or `enable_logging`.",
    why: "The provider has a default for nearly every argument, and never takes the VM's or the template's value.",
    apply: "It sets the default, mostly with a restart. With other firmware or another controller, the guest may not \
            boot.",
    fix: "Write the value that the VM has.",
    check: after_import,
    ..Rule::PLAIN
};

pub(crate) static UNDECLARED_DEVICE: Rule = AFTER_IMPORT.checked_by(undeclared_device);
pub(crate) static ARGUMENT_DROPPED: Rule = CHANGE.checked_by(argument_dropped);

/// What the configuration says of the changed argument.
pub(super) fn written<'a>(change: &Change, cx: &Context<'a>) -> Written<'a> {
    if change.attribute() == "disk" {
        return disk::written(change.blocks.1, change.leaf(), cx);
    }
    cx.written(change)
}

fn is_candidate(change: &Change) -> bool {
    change.is_planned() && !change.is_drift() && change.is_argument() && change.before.text().is_some()
}

/// A NIC or a CD drive that an imported VM has from its template, or from whoever made it.
fn undeclared_device(change: &Change, cx: &Context) -> Option<Diagnosis> {
    let is_device = matches!(change.attribute(), "network_interface" | "cdrom");
    if !change.is_planned() || change.is_drift() || !is_device || !change.removes_block() || !is_imported(cx) {
        return None;
    }
    let why = "The VM was imported with this device, and the configuration has no block for it.";
    let declare = format!("To keep it, add a `{}` block, after any others.", change.attribute());
    Some(Diagnosis::likely(Cause::Template, why).fix(Fix::advice(declare)))
}

fn after_import(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if !is_candidate(change) || !is_imported(cx) || matches!(change.write(cx), Write::ReadOnly) {
        return None;
    }
    let inherited = Template::planned(cx).value_for(change, cx);
    let is_inherited = inherited == change.before.text();
    let is_unset = match written(change, cx) {
        Written::Unset => true,
        Written::Untold if is_inherited || change.after.is_null() => false,
        _ => return None,
    };
    let diagnosis = if is_inherited {
        let why = "The VM has its template's value. The configuration gives none, so the provider asks for its own \
                   default.";
        let compared = Compared::planned(change.before, change.after).server(change.server);
        Diagnosis::new(Cause::Template, is_unset, why).values(change, cx, compared.template(inherited.map(Value::Text)))
    } else {
        let why = "The VM had this value when it was imported. The configuration gives none, so the provider asks for \
                   its own default.";
        Diagnosis::likely(Cause::Provider, why)
    };
    let mut predicate = "is reset to the provider's default".to_owned();
    if matches!(change.leaf(), "firmware" | "scsi_type") {
        predicate += ", so the guest may not boot";
    }
    Some(diagnosis.predicate(predicate).fixes(fixes::keep_value(change, cx)))
}

/// The plan does not show whether the argument was there before, so the request is not proven.
fn argument_dropped(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if change.is_planned() && change.path.len() == 1 && change.is_default(cx) && !change.after.holds_unknown() {
        let why = "It is the provider's default. State has no value for it, as after an import or an upgrade.";
        return Some(Diagnosis::likely(Cause::Provider, why));
    }
    let is_unset = is_candidate(change) && matches!(written(change, cx), Written::Unset);
    if !is_unset || matches!(change.write(cx), Write::ReadOnly) {
        return None;
    }
    let why = "The configuration gives no value, so the provider asks for its default. The argument was removed, or \
               the default has changed with the provider's release.";
    Some(Diagnosis::likely(Cause::Requested, why))
}
