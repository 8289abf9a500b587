//! `extra_config` and vApp properties. They hold cloud-init data and passwords, so no value of a record is shown.

use crate::engine::{Change, Context, Diagnosis, Rule};
use crate::providers::vsphere::machine::{is_imported, set_properties};
use crate::providers::vsphere::template::Template;
use crate::quote;
use crate::report::{Cause, Effect, Fix};
use crate::rules::CHANGE;
use crate::value::{Node, Value};

pub(crate) static KEY_ALREADY_SET: Rule = Rule {
    id: "vsphere/extra-config-already-set",
    title: "A new `extra_config` key is on the VM already",
    seen: "A key is added to `extra_config`, and the record has it with that value.",
    why: "A refresh reads only the keys that state already has.",
    apply: "It writes the same value again, and restarts the VM for that.",
    fix: "Set `extra_config_reboot_required = false`, in an apply that changes nothing else.",
    check: key_already_set,
    ..Rule::PLAIN
};

pub(crate) static KEY_ADDED: Rule = CHANGE.checked_by(key_added);

pub(crate) static PROPERTY_INHERITED: Rule = Rule {
    id: "vsphere/vapp-inherited",
    title: "A vApp property comes from the template",
    seen: "A vApp property is removed, and the template has it with that value.",
    why: "A clone inherits its template's properties, and a refresh reads all that differ from their defaults.",
    apply: "It resets the property to its default, and restarts the VM.",
    fix: "Declare the property.",
    check: property_inherited,
    ..Rule::PLAIN
};

pub(crate) static PROPERTY_AT_DEFAULT: Rule = Rule {
    id: "vsphere/vapp-at-default",
    title: "A vApp property that has its default is never read",
    seen: "A vApp property is added, and the record has that value as both its default and its value.",
    why: "A refresh leaves out each property that is equal to its default.",
    apply: "It restarts the VM. While any other property is set, every plan shows the change again.",
    fix: "Drop the property from the configuration.",
    check: property_at_default,
    ..Rule::PLAIN
};

fn is_new_key(change: &Change) -> bool {
    change.is_planned() && !change.is_drift() && change.before.is_null() && change.path.len() == 2
}

fn key_already_set(change: &Change, cx: &Context) -> Option<Diagnosis> {
    let held = cx.record_or_empty().child("extraConfig").only_child(change.leaf());
    if !is_new_key(change) || !held.exists() || change.after.text()? != held.text() {
        return None;
    }
    let why = "The VM has this key with this value. A refresh reads only the keys that state already has.";
    let diagnosis = Diagnosis::proven(Cause::Provider, why)
        .predicate("is set already")
        .without_values()
        .equivalent();
    if change.applied.effect != Effect::Restart {
        return Some(diagnosis);
    }
    // It must not outlast one apply, so it gets no patch.
    let summary = "Turn the restart off for one apply that changes nothing else.";
    let caution = "It also cancels the power-off that a change of CPUs or memory needs, so take it out afterwards.";
    Some(diagnosis.fix(Fix::hcl(summary, "extra_config_reboot_required = false").caution(caution)))
}

fn key_added(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if !is_new_key(change) || change.after.is_unknown() {
        return None;
    }
    let diagnosis = Diagnosis::new(
        Cause::Requested,
        cx.record.is_some(),
        "The configuration asks for this.",
    );
    Some(diagnosis.wants(cx.missing_record(), "whether the VM has this key already"))
}

/// The properties in one side of a change, whether that is a block, its map or one property.
fn properties<'c>(change: &'c Change, side: Value<'c>) -> Vec<(&'c str, Value<'c>)> {
    match change.path.len() {
        2 => side.get("properties").entries().to_vec(),
        3 => side.entries().to_vec(),
        _ => vec![(change.leaf(), side)],
    }
}

fn property_inherited(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if !change.is_planned() || change.is_drift() || !change.after.is_empty() {
        return None;
    }
    let removed = properties(change, change.before);
    let template = Template::planned(cx);
    let diagnosis = if let Some(record) = template.record {
        let has = |(key, value): &(&str, Value)| {
            set_properties(record).any(|own| own.str("key") == *key && own.str("value") == value.str())
        };
        if removed.is_empty() || !removed.iter().all(has) {
            return None;
        }
        Diagnosis::proven(Cause::Template, PROPERTY_INHERITED.why)
    } else if is_imported(cx) || !cx.after("ovf_deploy").items().is_empty() {
        Diagnosis::likely(
            Cause::Template,
            "The VM came with it, and the configuration does not declare it.",
        )
    } else if cx.after("vapp").is_empty() && !cx.after("clone").is_empty() {
        // With a `vapp` block, the provider reset all other properties when it made the VM.
        let why = "Either the `vapp` block was removed, or the VM inherited this from its template.";
        Diagnosis::likely(Cause::Unexplained, why)
    } else {
        return None;
    };
    let keys = quote::few(removed.iter().map(|(key, _)| format!("`{}`", cx.show_text(key))), 8);
    let declare = format!("Declare {keys} in `vapp.properties`, as `terraform plan` shows it.");
    let diagnosis = diagnosis
        .title(format!("The vApp value of {keys} is reset"))
        .without_values()
        .fix(Fix::advice(declare));
    Some(diagnosis.wants(template.missing(), "whether the template has this vApp property"))
}

fn property_at_default(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if !change.is_planned() || !change.before.is_empty() {
        return None;
    }
    let is_at_default = |(key, value): &(&str, Value)| {
        let is_it = |own: Node| {
            let is_unset = own.str("value").is_empty() || own.str("value") == own.str("default");
            own.str("key") == *key && is_unset && Some(own.str("default")) == value.text()
        };
        cx.record_or_empty().child("vApp").children().any(is_it)
    };
    let added = properties(change, change.after);
    if added.is_empty() || !added.iter().all(is_at_default) {
        return None;
    }
    let is_read_again = set_properties(cx.record_or_empty()).next().is_some();
    let diagnosis = Diagnosis::proven(Cause::Provider, PROPERTY_AT_DEFAULT.why)
        .predicate("has this value by default")
        .without_values()
        .equivalent()
        .recurs(is_read_again);
    Some(diagnosis.fix(Fix::advice(PROPERTY_AT_DEFAULT.fix)))
}
