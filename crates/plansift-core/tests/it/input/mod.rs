//! Whatever people paste gets the right answer or a clear message.

mod apply_logs;
mod credentials;
mod encoded;
mod encodings;
mod large;
mod likelier;
mod limits;
mod lost_plans;
mod mistakes;
mod parts;
mod pastes;
mod plan_json;
mod plan_text;
mod properties;
mod records;
mod rewritten;
mod secrets;
mod strays;
mod template_syntax;
mod wrappings;

use plansift_core::report::Source;
use plansift_core::{Error, Input, Report, explain};
use serde_json::{Value, json};

use crate::support::{case_folder, change, explain_texts, finding, plan};

/// One file of the recording that has a plan in two forms and a VM in five.
fn form(file: &str) -> String {
    std::fs::read_to_string(case_folder("record-forms").join(file)).unwrap()
}

fn explain_bytes(inputs: &[&[u8]]) -> Result<Report, Error> {
    explain(
        &inputs
            .iter()
            .map(|bytes| Input::new("paste", bytes))
            .collect::<Vec<_>>(),
    )
}

#[track_caller]
fn refusal(text: &str) -> Error {
    explain_bytes(&[text.as_bytes()]).expect_err("there is no plan")
}

/// The code of each warning, with a `!` after those that make the report partial.
fn warnings(report: &Report) -> Vec<String> {
    report
        .warnings
        .iter()
        .map(|warning| format!("{}{}", warning.code, if warning.partial { "!" } else { "" }))
        .collect()
}

/// What the report shows of the state and of the configuration, at one path of the plan.
#[track_caller]
fn shown<'r>(report: &'r Report, path: &str) -> [&'r str; 2] {
    let values = finding(report, Source::Plan, path)
        .values
        .as_ref()
        .expect("the finding shows values");
    [&values.state, &values.configuration].map(|value| value.as_deref().unwrap_or_default())
}

/// An update of a resource with no model.
fn update(before: Value, after: Value) -> Value {
    change("cloud_thing.a", &["update"], before, after)
}

/// Explains a plan of these changes, with these keys added at its top.
fn explain_with_keys(changes: &[Value], keys: Value) -> Report {
    let mut whole: Value = serde_json::from_str(&plan(changes, &[])).unwrap();
    whole.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
    explain_texts(&[&whole.to_string()])
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

fn small_plan() -> String {
    plan(&[update(json!({"ttl": 60}), json!({"ttl": 300}))], &[])
}

/// The text of a plan that updates one resource with no model.
fn printed(body: &str) -> String {
    format!(
        "  # cloud_thing.a will be updated in-place\n  ~ resource \"cloud_thing\" \"a\" {{\n{body}\n    }}\n\nPlan: 0 to add, 1 to change, 0 to destroy.\n"
    )
}

/// The report in every format.
fn outputs(report: &Report) -> String {
    let mut options = plansift_render::TextOptions::default();
    options.unfold = true;
    [
        plansift_render::json(report),
        plansift_render::text(report, &options),
        plansift_render::markdown(report, &Default::default()),
        plansift_render::plan(report, &options),
        plansift_render::html(report),
        plansift_render::sarif(report, &|_| None),
        plansift_render::junit(report, &|_| true),
    ]
    .join("\n")
}
