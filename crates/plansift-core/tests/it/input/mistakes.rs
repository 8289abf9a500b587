use plansift_core::report::Verdict;

use super::{explain_bytes, form, refusal, small_plan, warnings};
use crate::support::explain_texts;

#[test]
fn each_wrong_input_has_its_own_message_with_a_command() {
    for (text, code) in [
        (r#"{"format_version":"1.0","values":{"root_module":{}}}"#, "state"),
        (r#"{"format_version":"1.0"}"#, "state"),
        (r#"{"version":4,"serial":1,"lineage":"a","resources":[]}"#, "raw-state"),
        (
            "{\"@level\":\"info\",\"@message\":\"a\"}\n{\"@level\":\"info\",\"@message\":\"b\"}\n",
            "plan-stream",
        ),
        (
            r#"{"format_version":"1.0","valid":true,"diagnostics":[]}"#,
            "validate-output",
        ),
        (
            r#"{"url":{"sensitive":false,"type":"string","value":"a"}}"#,
            "output-values",
        ),
        (
            r#"{"serial":1,"encrypted_data":"a","encryption_version":"v0"}"#,
            "encrypted",
        ),
        (r#"{"remote_plan_format":1,"run_id":"a"}"#, "remote-plan"),
        ("PK\x03\x04tfplan", "binary-plan"),
        ("resource \"a_b\" \"c\" {\n  size = 1\n}\n", "configuration"),
        ("<!DOCTYPE html><html><body><p>Sign in</body></html>", "web-page"),
        ("╷\n│ Error: No configuration files\n╵\n", "failed-run"),
        ("<VM><ID>1</ID></VM>", "records-only"),
        (r#"{"provider_schemas":{}}"#, "no-plan"),
        ("{}", "no-plan"),
        ("hello", "no-plan"),
        (" \n", "empty"),
    ] {
        let error = refusal(text);
        assert_eq!(error.code(), code, "{text}");
        assert!(
            error.to_string().starts_with("paste ") && error.to_string().contains("show -json"),
            "{error}"
        );
    }
}

#[test]
fn a_plan_that_is_cut_at_either_end_is_refused() {
    let plan = form("plan.json");
    for cut in (1..plan.trim_end().len()).step_by(37) {
        assert_eq!(
            explain_bytes(&[&plan.as_bytes()[..cut]]).unwrap_err().code(),
            "truncated",
            "{cut}"
        );
        if let Ok(report) = explain_bytes(&[&plan.as_bytes()[cut..]]) {
            assert!(report.warnings.iter().any(|warning| warning.partial), "{cut}");
        }
    }
    assert!(refusal(&plan[..500]).to_string().contains("after 500 bytes"));
}

#[test]
fn a_stray_brace_that_closes_a_plan_early_is_noticed() {
    assert_eq!(
        refusal(r#"{"format_version":"1.2","planned_values":{}},"resource_changes":[]}"#).code(),
        "broken"
    );
}

#[test]
fn a_broken_plan_beside_a_good_one_makes_the_report_partial_but_junk_does_not() {
    let good = small_plan();
    for inputs in [&[&good, &good[..40]][..], &[&format!("{}\n{good}", &good[..40])]] {
        let report = explain_texts(inputs);
        assert_eq!(
            (report.findings.len(), report.summary.verdict),
            (1, Verdict::Incomplete)
        );
    }
    let report = explain_texts(&[&good, "# Notes\n- size = large\nAsk <nobody> first.\n"]);
    assert_eq!(
        (warnings(&report), report.summary.verdict),
        (vec!["unused-input".to_owned()], Verdict::AsPlanned)
    );
}

#[test]
fn a_saved_report_is_shown_as_it_was() {
    let report = explain_texts(&[&form("plan.json"), &form("evidence/show.xml")]);
    let saved = serde_json::to_string_pretty(&report).unwrap();
    assert_eq!(explain_texts(&[&saved]), report);
    assert_eq!(warnings(&explain_texts(&[&saved, &small_plan()])), ["spare-report"]);
    assert_eq!(
        refusal(&saved.replace("\"format_version\": \"1\"", "\"format_version\": \"2\"")).code(),
        "unreadable-report"
    );
}

#[test]
fn settings_are_told_by_their_content() {
    let report = explain_texts(&[
        &small_plan(),
        "# Known\nversion = 1\n\n[[accept]]\naddress = \"cloud_thing.a\"\nreason = \"Agreed\"\n",
    ]);
    assert_eq!(report.findings[0].accepted.as_deref(), Some("Agreed"));
}
