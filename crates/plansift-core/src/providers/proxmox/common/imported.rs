//! Values that state lacks after an import or an upgrade of the provider.

use crate::engine::{Change, Context, Diagnosis, Rule, Write, Written};
use crate::report::{Cause, Effect, Fix, Source};
use crate::value::Value;

pub(crate) static NOT_IN_STATE: Rule = Rule {
    id: "proxmox/not-in-state",
    title: "State lacks a value after an import or an upgrade",
    seen: "A value that state never had gets the provider's default, or is read for the first time.",
    why: "An import reads no setting of the provider, and an older release stored fewer attributes.",
    apply: "It stores the value. The provider's update runs all the same, and may restart the VM.",
    fix: "Apply once, when the VM may restart.",
    check: not_in_state,
    ..Rule::PLAIN
};

pub(crate) static ORIGIN: Rule = Rule {
    id: "proxmox/origin-not-in-state",
    title: "State does not know where a VM came from",
    seen: "`clone`, `full_clone` or a disk's `file_id` goes from nothing to a value, and forces a replacement.",
    why: "The server does not record where a VM or a disk came from, so an import cannot read it.",
    apply: "It destroys the VM with its disks, and makes a new one.",
    fix: "Ignore those attributes, and declare everything that the VM has.",
    check: origin,
    ..Rule::PLAIN
};

/// Whether state lacks a default that any create would have stored.
pub(crate) fn is_imported(cx: &Context) -> bool {
    let before = cx.resource.before;
    let lacks = |name: &&str| before.has(name) && before.get(name).is_null();
    cx.resource.importing || ["timeout_clone", "clone_wait"].iter().any(lacks)
}

/// Whether an older release wrote the stored state.
pub(crate) fn is_upgraded(cx: &Context) -> bool {
    let is_new = |name: &&str| cx.resource.stored().get(name).is_null() && !cx.after(name).is_null();
    ["purge_on_destroy", "reboot_after_update", "agent_timeout"]
        .iter()
        .any(is_new)
}

fn not_in_state(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if change.replaces() || change.is_drift() || change.source == Source::Server {
        return None;
    }
    // An import reads blocks that a clone gets from its template.
    let becomes_clone = cx.before("clone").is_empty() && !cx.after("clone").is_empty();
    if change.is_block() && !(becomes_clone && change.comes_along(cx)) {
        return None;
    }
    let is_local = matches!(change.write(cx), Write::Local);
    let is_reported = matches!(change.write(cx), Write::ReadOnly);
    let was_blank = change.before.is_empty() && !is_reported;
    if change.source == Source::Refresh {
        let why = "The release that wrote the state did not store this value.";
        let is_new = change.before.is_zero() && !is_reported && is_upgraded(cx);
        let is_first_read = is_new || was_blank && is_local;
        return is_first_read.then(|| Diagnosis::new(Cause::Provider, is_local, why).equivalent());
    }
    let is_unset = matches!(cx.written(change), Written::Unset);
    if change.comes_along(cx) && change.after.is_zero() && !matches!(cx.written(change), Written::As(_)) {
        let cause = if cx.after("clone").is_empty() {
            Cause::Computed
        } else {
            Cause::Template
        };
        let why = "The configuration does not set it, so the new VM gets whatever its template or the server gives it.";
        return Some(
            Diagnosis::likely(cause, why)
                .predicate("is left to the template or the server")
                .derived()
                .together(),
        );
    }
    let is_imported = is_imported(cx);
    let is_lacking = match change.before {
        Value::Null if is_local => is_unset || is_imported,
        Value::Bool(false) if is_local => is_unset && is_imported,
        _ => was_blank && is_unset && (is_imported || is_upgraded(cx)),
    };
    if !is_lacking {
        return None;
    }
    let diagnosis =
        Diagnosis::new(Cause::Provider, is_local && is_unset, NOT_IN_STATE.why).predicate("is only missing from state");
    let restarts = change.applied.effect == Effect::Restart;
    let diagnosis = diagnosis.fixes(restarts.then(|| Fix::advice(NOT_IN_STATE.fix)));
    Some(if is_local { diagnosis.equivalent() } else { diagnosis })
}

fn origin(change: &Change, cx: &Context) -> Option<Diagnosis> {
    let had_origin = match change.attribute() {
        "disk" => change.leaf() != "file_id",
        _ => !cx.before("clone").is_zero() || !cx.before("clone_id").is_zero() && !cx.plan.from_text,
    };
    if !change.replaces() || !change.before.is_zero() || had_origin {
        return None;
    }
    let why = "State has no value for it, as happens after an import: the server does not record where a VM came from.";
    let diagnosis = Diagnosis::likely(Cause::Provider, why)
        .predicate("is missing from state")
        .settled_by("whether the VM was imported, or this origin is meant to be new");
    let hides = "a later change of the VM's origin";
    if change.attribute() == "disk" {
        let index = change.path.get(1)?.index().filter(|_| !cx.plan.from_text);
        let argument = index.map(|index| format!("disk[{index}].file_id"));
        return Some(diagnosis.fixes(argument.map(|argument| Fix::ignore_changes(&[&argument], hides))));
    }
    if change.is_nested() {
        let declare = "Declare what the VM has, too: its agent, CPU, memory, disks, OS type and cloud-init drive.";
        let warning = "Do not only ignore `clone`. Every block that is missing then falls to its default, and the VM \
                       restarts with 512 MiB, one core and no agent.";
        let lacks_blocks = cx.edits().any(Change::removes_block);
        let ignore = Fix::ignore_changes(&["clone"], hides)
            .also(declare)
            .needs_step(lacks_blocks);
        return Some(diagnosis.fix(ignore).avoid(warning));
    }
    let source = if cx.after("clone").str().is_empty() {
        "clone_id"
    } else {
        "clone"
    };
    let warning = format!("Ignoring `{source}` alone is not enough: `full_clone` still replaces the VM.");
    Some(
        diagnosis
            .fix(Fix::ignore_changes(&[source, "full_clone"], hides))
            .avoid(warning),
    )
}
