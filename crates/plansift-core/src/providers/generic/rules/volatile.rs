//! A value from `timestamp()`, `uuid()` or `bcrypt()`, which is new on every run.

use super::{PLAIN, TERRAFORM};
use crate::providers::generic::case::{Case, Written};
use crate::report::{Cause, Fix};
use crate::sheet::{Draft, Rule};

pub(in super::super) static RULE: Rule = Rule {
    id: "general/new-on-every-run",
    title: "A value is new on every run",
    seen: "A value is unknown until apply, though its expression refers to nothing that changes.",
    why: "It calls a function such as `timestamp()`, `uuid()` or `bcrypt()`. The plan does not name the function.",
    apply: "It really writes the new value, and the next plan shows the change again.",
    fix: "Take the value from a `time_static` or `random_uuid` resource, unless it is meant to change every time.",
    issues: &[(TERRAFORM, 22191)],
    ..PLAIN
};

pub(super) fn check(case: &Case) -> Option<Draft> {
    if !case.difference.after.holds_unknown() {
        return None;
    }
    let Written::As(expression) = case.written() else {
        return None;
    };
    let trail = case
        .general
        .pending()
        .follow(case.resource, expression.get("references"));
    // A reference that may be null leaves the provider free to compute the value.
    let may_be_null = expression.has("references") && case.difference.path.len() == 1;
    if expression.has("constant_value") || may_be_null || trail.lost || !trail.sources.is_empty() {
        return None;
    }
    let draft = case
        .draft(&RULE)
        .likely(Cause::Requested)
        .title(format!("{} is new on every run", case.subject()))
        .why("Its expression refers to nothing that changes, so it probably calls `timestamp()` or `uuid()`.")
        .consequence("Apply writes a new value, and every later plan shows this change again.")
        .fix(Fix::advice(RULE.fix));
    Some(case.ignore(draft))
}
