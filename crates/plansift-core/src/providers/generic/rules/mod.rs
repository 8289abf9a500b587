//! The general rules, one situation to a file, and the order in which they are tried on a difference.

pub(super) mod blank;
pub(super) mod bookkeeping;
pub(super) mod builtin;
pub(super) mod edit;
pub(super) mod existence;
pub(super) mod invisible;
mod json;
pub(super) mod lookup;
mod order;
pub(super) mod outputs;
mod policy;
mod quantity;
pub(super) mod rename;
pub(super) mod replacement;
pub(super) mod sensitivity;
mod spelling;
mod tags;
mod timeouts;
mod unknown;
pub(super) mod volatile;

use super::case::Case;
use crate::sheet::{Draft, Rule};

const TERRAFORM: &str = "hashicorp/terraform";
const AWS: &str = "hashicorp/terraform-provider-aws";

/// The rest of an entry that names no versions and no issues.
const PLAIN: Rule = Rule {
    id: "",
    title: "",
    seen: "",
    why: "",
    apply: "",
    fix: "None is needed.",
    versions: "",
    issues: &[],
};

/// The rules for one difference, the most particular first.
const CHECKS: &[fn(&Case) -> Option<Draft>] = &[
    builtin::mirror,
    timeouts::check,
    tags::check,
    lookup::check,
    volatile::check,
    unknown::check,
    order::check,
    policy::check,
    json::check,
    spelling::check,
    quantity::check,
];

/// The finding for one difference, as if it forced no replacement.
pub(super) fn judge(case: &Case) -> Draft {
    let draft = CHECKS
        .iter()
        .find_map(|check| check(case))
        .unwrap_or_else(|| edit::plain(case));
    builtin::settle(case, draft)
}

pub(crate) fn all() -> Vec<&'static Rule> {
    vec![
        &blank::RULE,
        &bookkeeping::DEFERRED,
        &bookkeeping::FORGET,
        &bookkeeping::IMPORT,
        &bookkeeping::MOVE,
        &builtin::RULE,
        &edit::CHANGE,
        &edit::DRIFT,
        &edit::SERVER_VALUE,
        &existence::CREATE,
        &existence::DELETE,
        &existence::DEPOSED,
        &existence::GONE,
        &invisible::RULE,
        &invisible::UNKNOWN_ACTION,
        &json::RULE,
        &lookup::POSTPONED,
        &lookup::RULE,
        &order::RULE,
        &outputs::INVOCATION,
        &outputs::OUTPUT,
        &policy::RULE,
        &quantity::RULE,
        &rename::RULE,
        &replacement::RULE,
        &sensitivity::RULE,
        &spelling::CASE,
        &spelling::ENDING,
        &tags::DEFAULT,
        &tags::MIRROR,
        &timeouts::RULE,
        &unknown::COMPUTED,
        &unknown::FOLLOWS,
        &volatile::RULE,
    ]
}
