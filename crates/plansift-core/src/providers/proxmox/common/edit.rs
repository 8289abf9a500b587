//! A change that is what it seems.

use crate::engine::{Change, ChangeKind, Context, Diagnosis, Origin, Rule, Written};
use crate::report::{Action, Cause, Effect, Fix};
use crate::rules::{CHANGE, DRIFT};

use super::imported;

/// The general rule for drift, with this file's doubts.
pub(crate) static DRIFTED: Rule =
    DRIFT.checked_by(|change, cx| (change.origin(cx) == Origin::Drift).then(|| diagnose(change, cx)));

/// The same for a request.
pub(crate) static REQUESTED: Rule =
    CHANGE.checked_by(|change, cx| (change.origin(cx) == Origin::Requested).then(|| diagnose(change, cx)));

pub(crate) static FREE_TEXT: Rule = Rule {
    id: "proxmox/free-text",
    title: "A VM's description or QEMU arguments change",
    seen: "`description`, `desc`, `args` or `kvm_arguments` differs.",
    why: "It was edited, in the configuration or on the server. People keep passwords in both, so the report shows \
          neither value.",
    apply: "A description changes at once. New arguments need a restart.",
    check: |change, cx| {
        let diagnosis = (imported::NOT_IN_STATE.check)(change, cx).unwrap_or_else(|| diagnose(change, cx));
        Some(diagnosis.without_values())
    },
    ..Rule::PLAIN
};

/// The diagnosis that a rule starts from if it only adds words or fixes.
pub(crate) fn diagnose(change: &Change, cx: &Context) -> Diagnosis {
    if let Some(mut drift) = (DRIFT.check)(change, cx) {
        // Two releases may read one value differently.
        drift.is_proven &= !imported::is_upgraded(cx);
        return drift;
    }
    if cx.plan.from_text && may_remove_foreign_device(change, cx) {
        let keep = Fix::advice("To keep it, declare it as the server has it.");
        return Diagnosis::removed_in_text().fix(keep);
    }
    let mut diagnosis = Diagnosis::plain(change, cx);
    // A value that merely goes may never have been in the configuration: a refresh reads more than was declared.
    let is_dropped = change.after.is_zero() && !matches!(cx.written(change), Written::As(_));
    let is_device = change.is_block() && ["disk", "disks", "network", "network_device"].contains(&change.attribute());
    // A clone's state lacks what it inherited, so the server may have a value that seems new.
    let is_first = cx.before(change.attribute()).is_empty() && !cx.before("clone").items().is_empty();
    let may_be_there = is_first && change.server.is_none_or(|held| held.is_null());
    let is_open = !is_device && (is_dropped || may_be_there) || imported::is_imported(cx);
    if diagnosis.cause == Cause::Requested && is_open {
        diagnosis.is_proven = false;
    }
    diagnosis
}

/// A refresh takes every NIC into state, and every drive of Telmate's `disks`. Of `disk`, it reads only what is declared.
fn may_remove_foreign_device(change: &Change, cx: &Context) -> bool {
    let is_read_whole = ["disks", "network", "network_device"].contains(&change.attribute());
    let detaches = change.applied.effect == Effect::Destructive && !change.comes_along(cx);
    change.is_planned() && change.removes_block() && is_read_whole && detaches
}

/// The changes that write an attribute: its edits, or the making of the whole VM.
pub(crate) fn writing<'a>(is_about: impl Fn(&Change) -> bool, cx: &Context<'a>) -> Vec<&'a Change<'a>> {
    let writes = |change: &&Change| match cx.resource.action {
        Action::Create => change.is_planned() && change.kind == ChangeKind::Object,
        _ => change.is_edit() && is_about(change),
    };
    cx.changes.iter().filter(writes).collect()
}
