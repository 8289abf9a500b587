//! Values that are not known until apply, traced through the configuration.

use plansift_core::Report;
use plansift_core::report::{Cause, Effect, Finding, Source};
use serde_json::{Value, json};

use super::{first_fix, with};
use crate::support::{case_texts, change, explain_case, explain_texts, finding, plan};

/// An update in which `target` turns unknown, beside an edit of `size` or by itself.
fn waiting(address: &str, edited: bool) -> Value {
    let edit = change(
        address,
        &["update"],
        json!({"size": 1, "target": "t"}),
        json!({"size": 1 + u8::from(edited)}),
    );
    with(edit, "/change/after_unknown", json!({"target": true}))
}

fn replaced(address: &str) -> Value {
    let edit = super::replace(
        address,
        json!({"id": "1", "zone": "a"}),
        json!({"zone": "b"}),
        &["zone"],
    );
    with(edit, "/change/after_unknown", json!({"id": true}))
}

fn explain(changes: &[Value], root_module: Value) -> Report {
    let whole = with(
        serde_json::from_str(&plan(changes, &[])).unwrap(),
        "/configuration",
        json!({"root_module": root_module}),
    );
    explain_texts(&[&whole.to_string()])
}

fn module_with(expressions: Value) -> Value {
    json!({"resources": [{"address": "x_link.a", "expressions": expressions}]})
}

fn target(report: &Report) -> &Finding {
    finding(report, Source::Plan, "target")
}

#[test]
fn a_computed_value_is_folded_only_if_it_is_unset_and_beside_an_edit() {
    let unset = module_with(json!({"size": {"constant_value": 2}}));
    assert!(target(&explain(&[waiting("x_link.a", true)], unset.clone())).harmless);
    assert!(!target(&explain(&[waiting("x_link.a", false)], unset)).harmless);
    assert!(!target(&explain(&[waiting("x_link.a", true)], json!({}))).harmless);
    let through_a_local = module_with(json!({"target": {"references": ["local.target"]}}));
    assert!(!target(&explain(&[waiting("x_link.a", true)], through_a_local)).harmless);
}

#[test]
fn blocks_that_turn_unknown_may_be_dynamic_and_are_not_folded() {
    let edit = with(waiting("x_link.a", true), "/change/before/target", json!([{"port": 1}]));
    assert!(!target(&explain(&[edit], module_with(json!({})))).harmless);
}

#[test]
fn a_value_names_the_change_that_it_follows() {
    let written = module_with(json!({"target": {"references": ["x_disk.b.id", "x_disk.b"]}}));
    let report = explain(&[waiting("x_link.a", false), replaced("x_disk.b")], written.clone());
    assert_eq!(
        (target(&report).title.as_str(), target(&report).cause),
        ("`target` follows `x_disk.b`", Cause::Computed)
    );
    assert!(!target(&report).harmless);

    let new = change("x_disk.b", &["create"], Value::Null, json!({}));
    assert_eq!(
        target(&explain(&[waiting("x_link.a", false), new], written)).cause,
        Cause::Requested
    );
}

#[test]
fn the_trail_leads_through_variables_and_outputs() {
    let inside = |entry: Value, module: &str| {
        let address = format!("module.{module}.{}", entry["address"].as_str().unwrap());
        with(
            with(entry, "/address", json!(address)),
            "/module_address",
            json!(format!("module.{module}")),
        )
    };
    let root = json!({"module_calls": {
        "app": {
            "expressions": {"disk": {"references": ["module.store.id", "module.store"]}},
            "module": module_with(json!({"target": {"references": ["var.disk"]}})),
        },
        "store": {"module": {"outputs": {"id": {"expression": {"references": ["x_disk.b.id", "x_disk.b"]}}}}},
    }});
    let report = explain(
        &[
            inside(waiting("x_link.a", false), "app[0]"),
            inside(replaced("x_disk.b"), "store"),
        ],
        root,
    );
    assert_eq!(target(&report).title, "`target` follows `module.store.x_disk.b`");
}

#[test]
fn a_function_of_nothing_is_a_real_change_on_every_run() {
    let report = explain(&[waiting("x_link.a", false)], module_with(json!({"target": {}})));
    assert_eq!(
        (target(&report).cause, report.resources[0].outcome.recurs),
        (Cause::Requested, Some(true))
    );
}

#[test]
fn a_postponed_lookup_destroys_though_nobody_asked() {
    let report = explain_case("core-deferred-lookup-replaces");
    let found = finding(&report, Source::Plan, "template_id");
    assert_eq!((found.cause, found.surprise), (Cause::Computed, true));
    assert!(found.effect >= Effect::Fails);
    assert_eq!(first_fix(found), "terraform apply -target=terraform_data.release");
    assert!(finding(&report, Source::Plan, "output").harmless);
}

#[test]
fn the_same_replacement_without_the_lookup_is_requested() {
    let recorded: Value = serde_json::from_str(&case_texts("core-deferred-lookup-replaces")[0]).unwrap();
    let edited = with(
        recorded,
        "/configuration/root_module/resources/0/expressions/template_id",
        json!({"constant_value": 9}),
    );
    let edited = with(edited, "/resource_changes/1/change/after/template_id", json!(9));
    assert_eq!(
        finding(&explain_texts(&[&edited.to_string()]), Source::Plan, "template_id").cause,
        Cause::Requested
    );
}
