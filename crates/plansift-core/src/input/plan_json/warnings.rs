//! What a plan says, or gives away, about its own completeness.

use crate::input::notices::{errored, partial, targeted};
use crate::plan::{Plan, Resource, address};
use crate::quote;
use crate::report::Warning;
use crate::value::Value;

/// A longer message of a check is left out rather than cut, since half a secret would no longer be recognised.
const LONGEST_MESSAGE: usize = 500;

const GIVE_UNEDITED: &str = "Give the output of `terraform show -json tfplan` as it is.";

/// `left_out` is the number of managed resources that are in the state but not in the plan.
pub(super) fn of(root: Value, plan: &Plan, left_out: usize) -> Vec<Warning> {
    let name = &plan.name;
    let mut warnings = Vec::from_iter(missing_changes(root, name, left_out));
    if !is_well_formed(root, plan) {
        let message = format!(
            "{name} has changes that are not in the form that Terraform writes, so some may be missed. {GIVE_UNEDITED}"
        );
        warnings.push(partial("malformed-plan", message));
    }
    if has_newer_format(root) {
        let message = format!(
            "{name} is in a newer format than this release knows, so some changes may be missed. Upgrade plansift."
        );
        warnings.push(partial("newer-format", message));
    }
    if root.has("plan_format_version") {
        let message = format!(
            "{name} is redacted, so any sensitive value of a changing resource counts as changed. \
             Run `terraform show -json tfplan` for the real values."
        );
        warnings.push(Warning::new("redacted", message));
    }
    for check in failed_checks(root) {
        warnings.push(check.warning(name));
    }
    warnings
}

/// The first sign that the plan does not list every change.
fn missing_changes(root: Value, name: &str, left_out: usize) -> Option<Warning> {
    let count = |key| root.get(key).items().len();
    let deferred = count("deferred_changes") + count("deferred_action_invocations");
    let lists_changes = count("resource_changes") > 0;
    let complete = root.get("complete");

    if root.get("errored").is_true() {
        return Some(errored(name));
    }
    if deferred > 0 {
        let changes = quote::count(deferred, "change");
        let message = format!("{name} puts off {changes} to a later plan. Apply this one, then plan again.");
        return Some(partial("deferred", message));
    }
    if complete == Value::Bool(false) {
        return Some(targeted(name));
    }
    if !lists_changes && root.get("planned_values").str().contains("\"mode\"") {
        let message = format!(
            "{name} plans values for resources but lists no `resource_changes`, so something has removed them. \
             {GIVE_UNEDITED}"
        );
        return Some(partial("incomplete-plan", message));
    }
    // OpenTofu, and Terraform before 1.8, do not say that a plan is targeted.
    if lists_changes && left_out > 0 && !complete.is_true() {
        let resources = quote::count(left_out, "resource");
        let message = format!(
            "{name} says nothing of {resources} in the state, as happens with `-target` or after an error. \
             Plan everything to see all changes."
        );
        return Some(partial("targeted", message));
    }
    if !lists_changes && (left_out > 0 || count("resource_drift") > 0) {
        let message = format!(
            "{name} plans nothing for the resources in the state, as with `-refresh-only`. \
             A normal plan may still change them."
        );
        return Some(Warning::new("refresh-only", message));
    }
    None
}

fn is_well_formed(root: Value, plan: &Plan) -> bool {
    let is_list = |key| matches!(root.get(key), Value::List(_) | Value::Null);
    let has_actions = |entry: &Value| !entry.get("change").get("actions").items().is_empty();
    let has_address = |resource: &Resource| resource.address != address::UNKNOWN;
    is_list("resource_changes")
        && is_list("resource_drift")
        && is_list("deferred_changes")
        && matches!(root.get("output_changes"), Value::Map(_) | Value::Null)
        && root.get("resource_changes").items().iter().all(has_actions)
        && root.get("resource_drift").items().iter().all(has_actions)
        && plan.resources.iter().all(has_address)
}

fn has_newer_format(root: Value) -> bool {
    let Some(version) = root.get("format_version").text() else {
        return false;
    };
    !matches!(version.split('.').next(), Some("0" | "1"))
}

struct FailedCheck<'a> {
    address: &'a str,
    message: &'a str,
}

impl FailedCheck<'_> {
    fn warning(&self, plan: &str) -> Warning {
        let message = self.message.trim();
        let mut text = format!("In {plan}, a check on `{}` fails", self.address);
        if message.is_empty() || message.len() > LONGEST_MESSAGE {
            text.push('.');
        } else {
            text.extend([": ", message]);
        }
        Warning::new("failed-check", text)
    }
}

fn failed_checks(root: Value<'_>) -> Vec<FailedCheck<'_>> {
    // 1.2 and 1.3 have only conditions.
    if !root.has("checks") {
        return unmet_conditions(root);
    }
    let mut failed = Vec::new();
    for check in root.get("checks").items() {
        let instances = match check.get("instances").items() {
            [] => std::slice::from_ref(check),
            instances => instances,
        };
        for instance in instances {
            if matches!(instance.get("status").str(), "fail" | "error") {
                failed.push(FailedCheck {
                    address: instance.get("address").get("to_display").str(),
                    message: instance.get("problems").at(0).get("message").str(),
                });
            }
        }
    }
    failed
}

fn unmet_conditions(root: Value<'_>) -> Vec<FailedCheck<'_>> {
    let mut unmet = Vec::new();
    for condition in root.get("condition_results").items() {
        if condition.get("result") == Value::Bool(false) && !condition.get("unknown").is_true() {
            unmet.push(FailedCheck {
                address: condition.get("address").str(),
                message: condition.get("error_message").str(),
            });
        }
    }
    unmet
}
