//! Inputs that stand where a plan should be, and plans that come twice.

use plansift_core::report::Verdict;
use plansift_core::{Input, explain};
use serde_json::{Value, json};

use super::{form, printed, small_plan, warnings};
use crate::support::explain_texts;

fn saved_report() -> String {
    serde_json::to_string(&explain_texts(&[&small_plan()])).unwrap()
}

#[test]
fn what_a_failed_plan_step_leaves_is_never_passed_over() {
    for text in [
        "",
        " \r\n\t",
        "\u{feff}",
        "null\n",
        r#"{"format_version":"1.0"}"#,
        r#"{"version":4,"serial":1}"#,
        r#"{"format_version":"1.2","resource_cha"#,
        "PK\x03\x04tfplan",
        "<html><body>Sign in</body></html>",
        "Error: No configuration files\n",
    ] {
        assert_eq!(
            explain_texts(&[&small_plan(), text]).summary.verdict,
            Verdict::Incomplete,
            "{text}"
        );
        let saved = saved_report();
        let inputs = [
            Input::new("old.json", saved.as_bytes()),
            Input::new("prod.json", text.as_bytes()),
        ];
        assert!(
            explain(&inputs).unwrap_err().to_string().starts_with("prod.json "),
            "{text}"
        );
    }
}

#[test]
fn an_empty_record_costs_only_a_warning() {
    let plan = small_plan();
    let report = explain(&[Input::new("plan.json", plan.as_bytes()), Input::new("vm.xml", b"")]).unwrap();
    assert_eq!(warnings(&report), ["empty"]);
}

#[test]
fn a_record_beside_a_saved_report_is_said_to_be_unused() {
    let report = explain_texts(&[&saved_report(), &form("evidence/show.xml"), "version = 1"]);
    assert_eq!(warnings(&report), ["unused-input"]);
    assert!(report.warnings[0].message.starts_with("input-2 was not used"));
}

#[test]
fn a_stream_is_calm_only_beside_its_own_plan() {
    let line = |kind, change| json!({"@level": "info", "@message": "", "type": kind, "change": change}).to_string();
    let change = |address, action| {
        line(
            "planned_change",
            json!({"resource": {"addr": address}, "action": action}),
        )
    };
    let start = line("version", Value::Null);
    let end = line("change_summary", Value::Null);
    for (lines, expected) in [
        (vec![change("cloud_thing.a", "update"), end.clone()], "plan-stream"),
        (vec![change("cloud_thing.a", "update")], "plan-stream!"),
        (
            vec![start.clone(), start.clone(), end.clone(), end.clone()],
            "plan-stream",
        ),
        // One of two runs has died.
        (vec![start.clone(), start.clone(), end.clone()], "plan-stream!"),
        (vec![change("cloud_thing.a", "delete"), end.clone()], "plan-stream!"),
        (vec![change("cloud_thing.b", "update"), end.clone()], "plan-stream!"),
    ] {
        assert_eq!(
            warnings(&explain_texts(&[&small_plan(), &lines.join("\n")])),
            [expected]
        );
    }
}

#[test]
fn a_plan_that_is_given_twice_counts_once() {
    let json = small_plan();
    let indented = format!("{:#}", serde_json::from_str::<Value>(&json).unwrap());
    let text = printed("      ~ ttl = 60 -> 300");
    for (first, second) in [(&json, &indented), (&text, &text)] {
        let report = explain_texts(&[first, second]);
        assert_eq!((report.plans.len(), report.summary.changes), (1, 1));
        assert_eq!(warnings(&report), ["repeated-plan"]);
        assert_eq!(explain_texts(&[first, &second.replace("300", "301")]).plans.len(), 2);
    }
}
