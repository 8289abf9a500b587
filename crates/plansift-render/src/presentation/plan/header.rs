//! The two lines with which Terraform opens a resource.

use plansift_core::report::{Action, Report, Resource};

use crate::presentation::{outcome_tags, plan_name};

/// Such as "vm.web will be updated in-place", with what apply really does to it.
pub(super) fn comment(report: &Report, resource: &Resource) -> String {
    let mut text = resource.address.clone();
    if let Some(key) = &resource.deposed {
        text += &format!(" (deposed object {key})");
    }
    if let Some(plan) = plan_name(report, resource) {
        text += &format!(" in {plan}");
    }
    text += match resource.action {
        Action::NoOp => " has no planned edit",
        Action::Create => " will be created",
        Action::Update => " will be updated in-place",
        Action::Replace => " must be replaced",
        Action::Delete => " will be destroyed",
        Action::Read => " will be read during apply",
        Action::Forget => " will no longer be managed",
        _ => " has an action that plansift does not know",
    };
    for tag in outcome_tags(resource) {
        text += &format!(" · {}", tag.text.to_lowercase());
    }
    text
}

/// Such as `~ resource "vm" "web"`. What is no resource, such as an output, goes by its address.
pub(super) fn opening(resource: &Resource) -> String {
    let sign = match resource.action {
        Action::Create => "+",
        Action::Update => "~",
        Action::Replace => "-/+",
        Action::Delete => "-",
        Action::Read => "<=",
        Action::Forget => ".",
        _ => " ",
    };
    let type_name = &resource.type_name;
    let module = resource.module.as_deref().unwrap_or_default();
    let local = resource.address.strip_prefix(module).unwrap_or(&resource.address);
    let local = local.trim_start_matches('.');
    let (keyword, typed) = match local.strip_prefix("data.") {
        Some(typed) => ("data", typed),
        None => ("resource", local),
    };
    let Some(name) = typed.strip_prefix(&format!("{type_name}.")) else {
        return format!("{sign} {local}");
    };
    let name = name.split('[').next().unwrap_or(name);
    if type_name == "output" {
        return format!("{sign} output \"{name}\"");
    }
    format!("{sign} {keyword} \"{type_name}\" \"{name}\"")
}
