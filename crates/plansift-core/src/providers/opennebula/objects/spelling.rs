//! The same value, as the server or the provider spells it.

use super::links::ids;
use super::plain::perpetual;
use super::prelude::*;

pub(super) static ORDER: Rule = Rule {
    id: "opennebula/object-value-respelt",
    title: "The same value in another case or order",
    seen: "A value differs only in its case, as a datastore's `type` of `image` against `IMAGE`, or a list of ids \
           only in its order.",
    why: "The provider reads the value in its own spelling, and the server sorts ids.",
    apply: "Nothing that matters, on every run. But where the attribute forces a replacement, as a datastore's or \
            host's `type` does, apply deletes the object, or fails if it is in use.",
    fix: "Write the value as the state has it.",
    versions: "All releases",
    check: order,
    ..Rule::PLAIN
};

pub(super) static CASE: Rule = ORDER.checked_by(case);

fn order(change: &Change, cx: &Context) -> Option<Diagnosis> {
    let is_read = matches!(change.row.read(cx.release), Always | Loosely);
    if change.kind != ChangeKind::Order || ids(change.before).is_empty() || !is_read {
        return None;
    }
    let why = "The ids are the same. The server keeps them in its own order.";
    Some(perpetual(change, Cause::Computed, true, why).fixes(Fix::keep_value("List them in that order.", change, cx)))
}

fn case(change: &Change, cx: &Context) -> Option<Diagnosis> {
    let (before, after) = change.texts()?;
    if change.source == Source::Server || !before.eq_ignore_ascii_case(after) {
        return None;
    }
    let why = "Only the case differs: the provider reads the value in its own spelling.";
    Some(perpetual(change, Cause::Provider, true, why).fixes(Fix::keep_value(
        "Write it as the provider reads it.",
        change,
        cx,
    )))
}
