//! A VM's lock, which an update lifts first and sets last.

use crate::engine::{Change, Context, Diagnosis, Rule, Step};
use crate::providers::opennebula::lock;
use crate::providers::opennebula::vm::facts::is_in_place;
use crate::report::Cause;

pub(super) static RULE: Rule = Rule {
    id: "opennebula/vm-lock",
    title: "A VM's lock differs",
    seen: "`lock` goes from `\"USE\"` to `\"ALL\"`, or from a level to nothing, or to another level.",
    why: "The server stores ALL as USE. The provider unlocks only for the word UNLOCK.",
    apply: "Sets the level, or does nothing for a lock that is removed. A VM that is locked refuses every other change.",
    fix: "Write `\"USE\"` for `\"ALL\"`, and `\"UNLOCK\"` to unlock.",
    versions: "0.4.0 and later",
    check,
    ..Rule::PLAIN
};

pub(super) fn step(change: &Change, cx: &Context) -> Option<Step> {
    if change.after.str() == lock::UNLOCK {
        // The first stage of the update has done it.
        return Some(Step::remark());
    }
    lock::step(change, cx)
}

fn check(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if !is_in_place(change, cx) {
        return lock::stored_as_use(change);
    }
    let diagnosis = if change.after.is_empty() && !change.applied.is_thwarted() {
        Diagnosis::proven(Cause::Requested, "The VM is not locked.")
    } else {
        lock::stored_as_use(change).unwrap_or_else(|| Diagnosis::plain(change, cx))
    };
    Some(diagnosis)
}
