//! Two AWS policy documents that grant the same.

use bumpalo::Bump;

use super::{AWS, PLAIN, TERRAFORM};
use crate::providers::generic::case::Case;
use crate::providers::generic::long_text::document;
use crate::report::{Cause, Fix, Source};
use crate::sheet::{Draft, Rule};
use crate::value::Value;

pub(super) static RULE: Rule = Rule {
    id: "general/equivalent-policy",
    title: "The same IAM policy, written differently",
    seen: "Two policy documents differ only in the order of statements or values, in `\"x\"` against `[\"x\"]`, or in an \
           empty `Sid`.",
    why: "AWS stores a policy in a form of its own, and returns its lists in any order.",
    apply: "It sends a policy that grants exactly what the present one does.",
    fix: "Build the policy with the `aws_iam_policy_document` data source.",
    issues: &[(TERRAFORM, 6956), (AWS, 21968), (AWS, 22314)],
    ..PLAIN
};

pub(super) fn check(case: &Case) -> Option<Draft> {
    let named = ["policy", "policies", "policy_document"]
        .iter()
        .any(|ending| case.leaf().ends_with(ending));
    if !case.resource.type_name.starts_with("aws") || !named || !case.is_argument() {
        return None;
    }
    let ((before, after), arena) = (case.texts()?, Bump::new());
    let (before, after) = (document(before, &arena)?, document(after, &arena)?);
    if !before.has("Statement") || canonical(before) != canonical(after) {
        return None;
    }
    let mut draft = case
        .equivalent(&RULE, Cause::Computed, true)
        .title(format!("{} is the same policy, written differently", case.subject()))
        .why("Both documents hold the same statements, with the same actions, resources, principals and conditions.");
    draft.finding.diff.clear();
    Some(if case.source == Source::Plan {
        draft.fix(Fix::advice(RULE.fix))
    } else {
        draft
    })
}

/// One spelling for all the ways of writing a policy. Every array in a policy is a set, and one element needs none.
fn canonical(value: Value) -> String {
    match value {
        Value::List(items) => {
            let mut parts: Vec<_> = items.iter().map(|item| canonical(*item)).collect();
            parts.sort_unstable();
            parts.dedup();
            if parts.len() == 1 {
                parts.remove(0)
            } else {
                format!("[{}]", parts.join(","))
            }
        }
        Value::Map(map) => {
            let meant = map
                .entries()
                .iter()
                .filter(|(key, value)| !(*key == "Sid" && value.is_empty()));
            let parts: Vec<_> = meant
                .map(|(key, value)| format!("{key:?}:{}", canonical(*value)))
                .collect();
            format!("{{{}}}", parts.join(","))
        }
        plain => format!("{:?}", plain.text()),
    }
}
