//! What a plan says, or gives away, about its own completeness.

use crate::input::notices::{errored, note, partial, targeted};
use crate::plan::{Plan, address};
use crate::quote;
use crate::report::Warning;
use crate::value::Value;

/// A longer message of a check is left out rather than cut, since half a secret would no longer be recognised.
const LONGEST_MESSAGE: usize = 500;

/// `left_out` is the number of managed resources that are in the state but not in the plan.
pub(super) fn of(root: Value, plan: &Plan, left_out: usize) -> Vec<Warning> {
    let name = &plan.name;
    let mut warnings = Vec::new();
    let deferred = root.get("deferred_changes").items().len() + root.get("deferred_action_invocations").items().len();
    let lists_changes = !root.get("resource_changes").items().is_empty();
    let complete = root.get("complete");

    if root.get("errored").is_true() {
        warnings.push(errored(name));
    } else if deferred > 0 {
        let message = format!(
            "{name} puts off {} to a later plan. Apply this one, then plan again.",
            quote::count(deferred, "change")
        );
        warnings.push(partial("deferred", message));
    } else if complete == Value::Bool(false) {
        warnings.push(targeted(name));
    } else if !lists_changes && root.get("planned_values").str().contains("\"mode\"") {
        let message = format!(
            "{name} plans values for resources but lists no `resource_changes`, so something has removed them. Give the output of `terraform show -json tfplan` as it is."
        );
        warnings.push(partial("incomplete-plan", message));
    } else if left_out > 0 && lists_changes && !complete.is_true() {
        // OpenTofu, and Terraform before 1.8, do not say that a plan is targeted.
        let message = format!(
            "{name} says nothing of {} in the state, as happens with `-target` or after an error. Plan everything to see all changes.",
            quote::count(left_out, "resource")
        );
        warnings.push(partial("targeted", message));
    } else if !lists_changes && (left_out > 0 || !root.get("resource_drift").items().is_empty()) {
        let message = format!(
            "{name} plans nothing for the resources in the state, as with `-refresh-only`. A normal plan may still change them."
        );
        warnings.push(note("refresh-only", message));
    }

    let is_list = |key: &&str| matches!(root.get(key), Value::List(_) | Value::Null);
    let is_sound = ["resource_changes", "resource_drift", "deferred_changes"]
        .iter()
        .all(is_list)
        && matches!(root.get("output_changes"), Value::Map(_) | Value::Null)
        && root
            .get("resource_changes")
            .items()
            .iter()
            .all(|entry| !entry.get("change").get("actions").items().is_empty())
        && plan
            .resources
            .iter()
            .all(|resource| resource.address != address::UNKNOWN);
    if !is_sound {
        let message = format!(
            "{name} has changes that are not in the form that Terraform writes, so some may be missed. Give the output of `terraform show -json tfplan` as it is."
        );
        warnings.push(partial("malformed-plan", message));
    }
    if root
        .get("format_version")
        .text()
        .is_some_and(|version| !matches!(version.split('.').next(), Some("0" | "1")))
    {
        let message = format!(
            "{name} is in a newer format than this release knows, so some changes may be missed. Upgrade plansift."
        );
        warnings.push(partial("newer-format", message));
    }
    if root.has("plan_format_version") {
        let message = format!(
            "{name} is redacted, so any sensitive value of a changing resource counts as changed. Run `terraform show -json tfplan` for the real values."
        );
        warnings.push(note("redacted", message));
    }
    warnings.extend(failed_checks(root).map(|check| note("failed-check", format!("In {name}, {check}"))));
    warnings
}

fn failed_checks<'a>(root: Value<'a>) -> impl Iterator<Item = String> {
    let instances = root
        .get("checks")
        .items()
        .iter()
        .flat_map(|check| match check.get("instances").items() {
            [] => std::slice::from_ref(check),
            instances => instances,
        });
    let failed = instances
        .filter(|check| matches!(check.get("status").str(), "fail" | "error"))
        .map(|check| {
            (
                check.get("address").get("to_display"),
                check.get("problems").at(0).get("message"),
            )
        });
    // 1.2 and 1.3 have only conditions.
    let conditions = if root.has("checks") {
        &[]
    } else {
        root.get("condition_results").items()
    };
    let unmet = conditions
        .iter()
        .filter(|condition| condition.get("result") == Value::Bool(false) && !condition.get("unknown").is_true())
        .map(|condition| (condition.get("address"), condition.get("error_message")));
    failed
        .chain(unmet)
        .map(|(address, message)| match message.str().trim() {
            message if message.is_empty() || message.len() > LONGEST_MESSAGE => {
                format!("a check on `{}` fails.", address.str())
            }
            message => format!("a check on `{}` fails: {message}", address.str()),
        })
}
