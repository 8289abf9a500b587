//! The rules that the tables give when no other knows better.

use super::fixes;
use super::prelude::*;

pub(super) static CHANGE: Rule = Rule {
    id: "opennebula/object-change",
    title: "A change to an OpenNebula object",
    seen: "An attribute of an image, network, template or other object differs from the configuration.",
    why: "The configuration was edited.",
    apply: "The provider writes the new value in place.",
    ..Rule::PLAIN
};

pub(super) static OUTSIDE: Rule = Rule {
    id: "opennebula/object-changed-outside",
    title: "An object differs from state",
    seen: "The refresh reads another value than the last apply stored.",
    why: "Somebody changed the object on the server.",
    apply: "Puts the configuration's value back, where the configuration sets one and the provider can write it.",
    fix: "Apply to undo the change, or copy the server's value into the configuration to keep it.",
    check: outside,
    ..Rule::PLAIN
};

pub(super) static UNSEEN: Rule = Rule {
    id: "opennebula/object-differs-unseen",
    title: "The server lacks a value that the plan takes for applied",
    seen: "The plan shows no change, but the object's record differs from the configuration.",
    why: "The provider does not read the attribute back. An edit that it never wrote, or a change on the server, goes \
          unnoticed.",
    apply: "Nothing.",
    fix: "Make the change on the server.",
    check: unseen,
    ..Rule::PLAIN
};

pub(super) static ALREADY_THERE: Rule = Rule {
    id: "opennebula/object-value-already-there",
    title: "The server already has the planned value",
    seen: "The plan sets a value that the object's record already holds.",
    why: "The provider does not read the attribute, or reads only the keys that the state names. That is usual after \
          an import.",
    apply: "Brings the state up to date.",
    check: |change, cx| plain_if(change.origin(cx) == Origin::AlreadyThere, change, cx),
    ..Rule::PLAIN
};

pub(super) static DERIVED: Rule = Rule {
    id: "opennebula/object-value-from-server",
    title: "A value that the server sets",
    seen: "An attribute that no configuration sets has changed, or has been read for the first time.",
    why: "The server assigns it, or it follows the object's use.",
    apply: "Nothing on the server.",
    check: derived,
    ..Rule::PLAIN
};

pub(super) static NOT_WRITTEN: Rule = Rule {
    id: "opennebula/object-never-written",
    title: "A change that the provider never sends",
    seen: "The plan shows an update in place of an attribute that the provider's update does not handle.",
    why: "The provider sends the attribute only when it creates the object.",
    apply: "Reports success, and leaves the server as it was.",
    fix: "Make the change on the server.",
    check: unwritten,
    ..Rule::PLAIN
};

pub(super) static NOT_REACHED: Rule = Rule {
    id: "opennebula/object-change-not-reached",
    title: "A change that an earlier error cuts off",
    seen: "Another change to the same object fails.",
    why: "The provider takes an object's changes in a fixed order, and stops at the first error.",
    apply: "Fails before this change is made.",
    fix: "Settle the change that fails, or apply this one without it.",
    check: |change, cx| plain_if(!change.applied.is_reached, change, cx),
    ..Rule::PLAIN
};

pub(super) static REPLACED: Rule = Rule {
    id: "opennebula/object-replaced",
    title: "A change that replaces the object",
    seen: "An attribute that the provider cannot change in place differs from the configuration.",
    why: "The provider can set it only when it creates the object.",
    apply: "Deletes the object, with any data in it, and makes a new one under a new id.",
    fix: "Keep the old value, or save the data first.",
    check: |change, cx| plain_if(change.replaces(), change, cx),
    ..Rule::PLAIN
};

pub(super) fn plain_if(holds: bool, change: &Change, cx: &Context) -> Option<Diagnosis> {
    holds.then(|| Diagnosis::plain(change, cx))
}

/// An artefact that apply cannot settle, since the next refresh reads the same again.
pub(super) fn perpetual(change: &Change, cause: Cause, is_proven: bool, why: impl Into<String>) -> Diagnosis {
    Diagnosis::new(cause, is_proven, why)
        .equivalent()
        .recurs(change.is_planned())
}

/// The step for a value that the server already has, where the provider makes no call for its sake.
pub(super) fn only_state(change: &Change, cx: &Context) -> Option<Step> {
    let is_unsent = matches!(change.write(cx), Never | Along(_));
    let holds = is_unsent && change.origin(cx) == Origin::AlreadyThere;
    holds.then(|| Step::unlisted(Does::Nothing, "Apply only brings the state up to date."))
}

fn outside(change: &Change, cx: &Context) -> Option<Diagnosis> {
    plain_if(change.origin(cx) == Origin::Drift, change, cx)
}

pub(super) fn unseen(change: &Change, cx: &Context) -> Option<Diagnosis> {
    let diagnosis = plain_if(change.source == Source::Server, change, cx)?;
    Some(diagnosis.fixes(fixes::by_hand(change, cx)))
}

fn derived(change: &Change, cx: &Context) -> Option<Diagnosis> {
    let is_read_only = change.origin(cx) == Origin::ReadOnly;
    if change.source != Source::Refresh {
        return plain_if(
            is_read_only || change.comes_along(cx) && change.is_default(cx),
            change,
            cx,
        );
    }
    let is_always_stored = matches!(change.row.place, Place::Text) && change.row.read(cx.release) != IfPresent;
    if is_always_stored && change.before.is_null() || matches!(change.write(cx), Local) {
        let why = "The state had no value for it, as happens after an upgrade of the provider.";
        return Some(Diagnosis::likely(Cause::Provider, why));
    }
    is_read_only.then(|| Diagnosis::likely(Cause::Computed, "The server sets this value by itself."))
}

/// Diagnoses a change that the provider drops or crashes on, and gives the ways around that.
pub(super) fn unwritten(change: &Change, cx: &Context) -> Option<Diagnosis> {
    let write = change.write(cx);
    let crashes = matches!(write, Crash(_)) && change.applied.effect == Effect::Fails;
    let is_dropped = change.applied.effect == Effect::Ignored && change.origin(cx) != Origin::AlreadyThere;
    let mut diagnosis = plain_if(crashes || is_dropped, change, cx)?;
    if let Some(release) = change.row.mended_in(cx.release) {
        let mut upgrade = Fix::upgrade(release);
        if matches!(change.row.latest_write(), Along(_)) {
            upgrade.summary += " Then change a tag in the same apply.";
        }
        diagnosis.fixes.push(upgrade);
    }
    if matches!(write, Along(_)) {
        diagnosis.fixes.push(fixes::send_along(cx));
    }
    diagnosis.avoid.extend(fixes::against_replacing(cx));
    Some(diagnosis.fixes(fixes::by_hand(change, cx)))
}
