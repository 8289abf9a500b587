//! A value from `timestamp()`, `uuid()` or `bcrypt()`, which is new on every run.

use super::TERRAFORM;
use crate::engine::{Change, Context, Diagnosis, Rule, Written};
use crate::report::{Cause, Fix};

pub(super) static RULE: Rule = Rule {
    id: "general/new-on-every-run",
    title: "A value is new on every run",
    seen: "A value is unknown until apply, though its expression refers to nothing that changes.",
    why: "It calls a function such as `timestamp()`, `uuid()` or `bcrypt()`. The plan does not name the function.",
    apply: "It really writes the new value, and the next plan shows the change again.",
    fix: "Take the value from a `time_static` or `random_uuid` resource, unless it is meant to change every time.",
    issues: &[(TERRAFORM, 22191)],
    check,
    ..Rule::PLAIN
};

fn check(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if !change.after.holds_unknown() {
        return None;
    }
    let Written::As(expression) = cx.written(change) else {
        return None;
    };
    let trail = cx.follow(cx.resource, expression.get("references"));
    // A reference that may be null leaves the provider free to compute the value.
    let may_be_null = expression.has("references") && change.path.len() == 1;
    if expression.has("constant_value") || may_be_null || trail.lost || !trail.sources.is_empty() {
        return None;
    }
    let why = "Its expression refers to nothing that changes, so it probably calls `timestamp()` or `uuid()`.";
    let diagnosis = Diagnosis::likely(Cause::Requested, why)
        .predicate("is new on every run")
        .if_harmless("Apply writes a new value, and every later plan shows this change again.")
        .recurs(true)
        .fix(Fix::advice(RULE.fix))
        .fixes(Fix::ignore_attribute(change.attribute()));
    Some(diagnosis)
}
