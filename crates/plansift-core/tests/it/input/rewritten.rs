//! Plan JSON that another tool has written again.

use plansift_core::Report;
use plansift_core::report::{Cause, Outcome, Verdict};
use serde_json::{Value, json};

use super::{outputs, update, warnings};
use crate::support::{case_texts, explain_case, explain_texts, plan};

/// Explains a recorded case after `edit` has had its plan.
fn explain_edited(case: &str, edit: impl Fn(&mut Value)) -> Report {
    let mut texts = case_texts(case);
    let mut plan = serde_json::from_str(&texts[0]).unwrap();
    edit(&mut plan);
    texts[0] = plan.to_string();
    explain_texts(&Vec::from_iter(texts.iter().map(String::as_str)))
}

fn parts(value: &mut Value) -> Vec<&mut Value> {
    match value {
        Value::Array(items) => items.iter_mut().collect(),
        Value::Object(fields) => fields.values_mut().collect(),
        _ => Vec::new(),
    }
}

fn respell(value: &mut Value, spell: fn(i64) -> String) {
    if let Some(number) = value.as_i64() {
        *value = serde_json::from_str(&spell(number)).unwrap();
    }
    parts(value).into_iter().for_each(|part| respell(part, spell));
}

/// Turns each collection `depth` levels down into text, as PowerShell does.
fn flatten(value: &mut Value, depth: usize) {
    match value {
        Value::Array(_) if depth == 0 => *value = json!("System.Object[]"),
        Value::Object(_) if depth == 0 => *value = json!("@{a=1}"),
        _ => parts(value).into_iter().for_each(|part| flatten(part, depth - 1)),
    }
}

#[track_caller]
fn assert_unexplained(report: &Report) {
    assert_eq!(report.summary.verdict, Verdict::Incomplete);
    assert_eq!(warnings(report), ["wrong-type!"]);
    assert_eq!(report.findings[0].cause, Cause::Unexplained);
    assert_eq!(
        (report.resources[0].outcome, &report.resources[0].calls),
        (Outcome::default(), &None)
    );
}

#[test]
fn numbers_compare_by_value() {
    let spellings: [fn(i64) -> String; 2] = [|number| format!("{number}.0"), |number| format!("{number:e}")];
    for case in ["disk-shadowed-block", "disk-removed", "vm-estate"] {
        for spell in spellings {
            assert_eq!(explain_edited(case, |plan| respell(plan, spell)), explain_case(case));
        }
    }
}

#[test]
fn numbers_as_text_prove_nothing() {
    for keys in [&["after"][..], &["before", "after"]] {
        assert_unexplained(&explain_edited("disk-shadowed-block", |plan| {
            for entry in parts(&mut plan["resource_changes"]) {
                for key in keys {
                    respell(&mut entry["change"][key], |number| format!("\"{number}\""));
                }
            }
        }));
    }
}

#[test]
fn flattened_values_or_marks_prove_nothing_at_any_depth() {
    for key in ["before", "after", "before_sensitive", "after_sensitive"] {
        for depth in 0..=3 {
            assert_unexplained(&explain_edited("disk-shadowed-block", |plan| {
                for entry in parts(&mut plan["resource_changes"]) {
                    flatten(&mut entry["change"][key], depth);
                }
            }));
        }
    }
}

fn explain_marked(value: Value, key: &str, marks: Value) -> Report {
    let mut change = update(json!({"ttl": 1, "rule": value}), json!({"ttl": 2, "rule": value}));
    change["change"][key] = marks;
    explain_texts(&[&plan(&[change], &[])])
}

#[test]
fn the_marks_tell_a_flattened_value_from_text() {
    assert_unexplained(&explain_marked(json!(""), "after_unknown", json!({"rule": []})));
    assert_unexplained(&explain_marked(
        json!([{}]),
        "after_unknown",
        json!({"rule": ["@{id=True}"]}),
    ));
    assert_unexplained(&explain_marked(
        json!({"a": 1}),
        "after_sensitive",
        json!({"rule": [{}]}),
    ));
    for text in ["", "@{body('a')}", "System.Object"] {
        let report = explain_marked(json!(text), "after_unknown", json!({}));
        assert_eq!(report.summary.verdict, Verdict::AsPlanned, "{text}");
    }
    let mut script = update(json!({"tags": {"a": "@{b=1}"}}), json!({"tags": {"a": "@{b=2}"}}));
    script["change"]["before_sensitive"] = json!({"tags": {}});
    script["change"]["after_sensitive"] = json!({"tags": {}});
    assert_eq!(
        explain_texts(&[&plan(&[script], &[])]).summary.verdict,
        Verdict::AsPlanned
    );
}

#[test]
fn a_schema_tells_the_type() {
    let explain = |kind: Value| {
        let block = json!({"attributes": {"ttl": {"type": kind}}});
        let schema = json!({"provider_schemas": {"cloud": {"resource_schemas": {"cloud_thing": {"block": block}}}}});
        let change = update(json!({"ttl": "1"}), json!({"ttl": "2"}));
        explain_texts(&[&plan(&[change], &[]), &schema.to_string()])
    };
    assert_unexplained(&explain(json!("number")));
    assert_unexplained(&explain(json!(["list", "string"])));
    for kind in ["string", "dynamic"] {
        assert_eq!(explain(json!(kind)).summary.verdict, Verdict::AsPlanned);
    }
}

#[test]
fn a_flattened_secret_is_not_shown() {
    let report = explain_marked(
        json!(["@{word=xylophone-77}"]),
        "after_sensitive",
        json!({"rule": ["@{word=True}"]}),
    );
    assert_unexplained(&report);
    assert!(!outputs(&report).contains("xylophone"));
}
