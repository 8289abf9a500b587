//! `lock`, which the provider treats alike on a VM and on any other object.

use crate::engine::{Attribute, Change, Context, Diagnosis, Does, Place, Read, Stage, Step, Write};
use crate::quote;
use crate::report::{Cause, Fix, Source};
use crate::value::{Node, Value};

/// The only value for which the provider unlocks.
pub(super) const UNLOCK: &str = "UNLOCK";

pub(super) const fn row(stage: &'static Stage) -> Attribute {
    Attribute::new("lock", Read::IfPresent, Write::In(stage))
        .at(Place::By(on_server), "LOCK")
        .unchecked_if(|cx| cx.after("lock").str() == UNLOCK)
}

fn on_server<'a>(_: &Attribute, cx: &Context<'a>) -> Option<Value<'a>> {
    match recorded(cx.record?) {
        "" => Some(Value::Null),
        level => Some(Value::Text(level)),
    }
}

/// A record's level in the provider's words; `""` when it is not locked.
pub(super) fn recorded(record: Node) -> &'static str {
    match record.int("LOCK/LOCKED") {
        Some(1) => "USE",
        Some(2) => "MANAGE",
        Some(3) => "ADMIN",
        Some(4) => "ALL",
        _ => "",
    }
}

/// The object's level, by its record or else by the state.
pub(super) fn level<'a>(cx: &Context<'a>) -> &'a str {
    if cx.record_tells("LOCK") {
        recorded(cx.record_or_empty())
    } else {
        cx.before("lock").str()
    }
}

/// Whether a lock of this level refuses changes.
pub(super) fn is_blocking(level: &str) -> bool {
    ["USE", "MANAGE", "ALL"].contains(&level)
}

/// The step for a level that does not read back, or that is removed; nothing for any other.
pub(super) fn step(change: &Change, cx: &Context) -> Option<Step> {
    if change.after.str() == "ALL" {
        let step = Step::unlisted(Does::Update, "Apply locks it again, and the difference returns.");
        return Some(step.in_call().recurs(true));
    }
    if !change.after.is_empty() {
        return None;
    }
    let held = level(cx);
    if ["", UNLOCK].contains(&held) && !change.before.is_hidden() {
        return Some(Step::unlisted(Does::StateOnly, "It is not locked, so nothing is sent."));
    }
    let step = Step::new(Does::Ignore, "Sends nothing for `lock`.")
        .consequence("Apply reports success, but the provider leaves the lock in place, and the difference returns.");
    let keep = Fix::keep_value("To keep the lock, declare it.", change, cx);
    Some(
        step.recurs(true)
            .fixes([set("To unlock it, say so.", UNLOCK)])
            .fixes(keep),
    )
}

/// The diagnosis of `ALL` against the `USE` that the server stores for it.
pub(super) fn stored_as_use(change: &Change) -> Option<Diagnosis> {
    let levels = (change.source, change.before.str(), change.after.str());
    if !matches!(levels, (Source::Refresh, "ALL", "USE") | (Source::Plan, "USE", "ALL")) {
        return None;
    }
    let diagnosis = Diagnosis::proven(
        Cause::Computed,
        "The server stores `ALL` as `USE`, which locks as much.",
    );
    Some(
        diagnosis
            .equivalent()
            .fix(set("Write the level as the server stores it.", "USE")),
    )
}

pub(super) fn set(summary: &str, level: &str) -> Fix {
    Fix::set_argument(summary, &path!["lock"], quote::hcl(level))
}
