//! `lock`.

use super::edited::title;
use crate::engine::{Change, Context, Diagnosis, Does, Rule, Step};
use crate::providers::opennebula::common;
use crate::providers::opennebula::vm::facts::is_in_place;
use crate::report::{Cause, Fix};
use crate::value::Node;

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

/// The record spells the level as a number, so this makes an element of the provider's word for it.
pub(super) fn level<'a>(_: &Change, cx: &Context<'a>) -> Node<'a> {
    Node::new("", cx.record.map_or("", common::lock), &[])
}

pub(super) fn step(change: &Change, cx: &Context) -> Option<Step> {
    let is_locked = if cx.record_tells("LOCK") {
        !change.element.text().is_empty()
    } else {
        change.before.str() != "UNLOCK"
    };
    Some(match change.after.str() {
        // The first stage of the update has done it.
        "UNLOCK" => Step::remark(),
        "ALL" => Step::unlisted(Does::Update, "Apply locks the VM last, and the difference returns.")
            .in_call()
            .recurs(true),
        "" if change.after.is_empty() && is_locked => {
            let unlock = Fix::set_argument("To unlock the VM, say so.", &change.path, "\"UNLOCK\"");
            Step::unlisted(Does::Ignore, "Apply leaves the VM locked, and the difference returns.")
                .recurs(true)
                .fixes([unlock])
        }
        "" if change.after.is_empty() => Step::unlisted(Does::Nothing, "The VM is not locked, so nothing is sent."),
        _ => return None,
    })
}

fn check(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if !is_in_place(change, cx) {
        return None;
    }
    let mut diagnosis = if (change.before.str(), change.after.str()) == ("USE", "ALL") {
        let as_stored = Fix::set_argument("Write the level as the server stores it.", &change.path, "\"USE\"");
        Diagnosis::proven(
            Cause::Computed,
            "The server stores ALL as USE, which is the strictest level.",
        )
        .equivalent()
        .fix(as_stored)
    } else {
        Diagnosis::plain(change, cx)
    };
    if change.after.is_empty() && !change.applied.is_thwarted() {
        diagnosis = Diagnosis::proven(Cause::Requested, "The VM is not locked.");
    }
    let line = cx.record.and_then(|record| cx.quote(record.child("LOCK"), &["LOCKED"]));
    Some(diagnosis.title(title(change, cx)).evidence(line))
}
