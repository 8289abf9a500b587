//! Two AWS policy documents that grant the same.

use bumpalo::Bump;

use super::{AWS, TERRAFORM};
use crate::engine::{Change, Context, Diagnosis, Rule, json_document};
use crate::report::{Cause, Fix};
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
    check,
    ..Rule::PLAIN
};

fn check(change: &Change, cx: &Context) -> Option<Diagnosis> {
    let is_policy = ["policy", "policies", "policy_document"]
        .iter()
        .any(|ending| change.leaf().ends_with(ending));
    if !cx.resource.type_name.starts_with("aws") || !is_policy || !change.is_argument() {
        return None;
    }
    let (before, after) = change.texts()?;
    let arena = Bump::new();
    let (before, after) = (json_document(before, &arena)?, json_document(after, &arena)?);
    if !before.has("Statement") || canonical(before) != canonical(after) {
        return None;
    }
    let why = "Both documents hold the same statements, with the same actions, resources, principals and conditions.";
    let diagnosis = Diagnosis::proven(Cause::Computed, why)
        .predicate("is the same policy, written differently")
        .equivalent()
        .fixes(change.is_planned().then(|| Fix::advice(RULE.fix)));
    Some(diagnosis)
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
