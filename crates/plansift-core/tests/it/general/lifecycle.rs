//! Objects that come, go, move or are replaced, and changes made outside Terraform.

use plansift_core::Report;
use plansift_core::report::{Cause, Confidence, Effect, Source, Verdict};
use serde_json::{Value, json};

use super::{first_fix, only, paths, refresh, replace, update, with};
use crate::support::{change, explain_texts, finding, plan, verdict};

fn explain(changes: &[Value], drift: &[Value]) -> Report {
    explain_texts(&[&plan(changes, drift)])
}

fn create(address: &str, after: Value) -> Value {
    with(
        change(address, &["create"], Value::Null, after),
        "/change/after_unknown",
        json!({"id": true}),
    )
}

#[test]
fn a_replacement_shows_what_forces_it_and_the_edits_that_come_along() {
    let before = json!({"id": "i-1", "zone": "a", "size": 1, "note": "", "ip": "10.0.0.1"});
    let edit = replace(
        "x_disk.a",
        before,
        json!({"zone": "b", "size": 2, "note": null}),
        &["zone"],
    );
    let report = explain(
        &[with(edit, "/change/after_unknown", json!({"id": true, "ip": true}))],
        &[],
    );
    assert_eq!(paths(&report, Source::Plan), ["size", "zone"]);
    assert_eq!(finding(&report, Source::Plan, "zone").effect, Effect::Destructive);
    assert_eq!(finding(&report, Source::Plan, "size").effect, Effect::Create);
    assert_eq!(
        (
            report.resources[0].outcome.destroys,
            report.resources[0].outcome.restarts
        ),
        (Some(true), Some(false))
    );
}

#[test]
fn an_old_plan_that_names_no_reason_suspects_every_edit() {
    let report = explain(
        &[replace("x_disk.a", json!({"zone": "a"}), json!({"zone": "b"}), &[])],
        &[],
    );
    assert_eq!(
        (only(&report).path_text().as_str(), only(&report).effect),
        ("zone", Effect::Destructive)
    );
}

#[test]
fn a_tainted_object_is_replaced_as_a_whole() {
    let edit = replace(r#"x_disk.a["it's"]"#, json!({"zone": "a"}), json!({"zone": "a"}), &[]);
    let report = explain(&[with(edit, "/action_reason", json!("replace_because_tainted"))], &[]);
    assert!(only(&report).path.is_empty());
    assert_eq!(first_fix(only(&report)), r#"terraform untaint 'x_disk.a["it'\''s"]'"#);
}

#[test]
fn a_destroy_and_a_create_are_a_rename_only_if_the_settings_agree() {
    let old = change(
        "x_disk.old",
        &["delete"],
        json!({"id": "1", "name": "data", "size": 5, "note": ""}),
        Value::Null,
    );
    let report = explain(
        &[
            old.clone(),
            create("x_disk.new", json!({"name": "data", "size": 5, "note": null})),
        ],
        &[],
    );
    assert_eq!(report.summary.verdict, Verdict::Surprises);
    assert_eq!(
        first_fix(&report.findings[0]),
        "moved {\n  from = x_disk.old\n  to   = x_disk.new\n}"
    );
    assert!(
        report.next_steps.iter().all(|step| step.code.is_none()),
        "making the twin alone would rule the move out"
    );

    for other in [
        json!({"name": "data", "size": 6}),
        json!({"name": "data", "size": null}),
    ] {
        assert_eq!(
            explain(&[old.clone(), create("x_disk.new", other)], &[])
                .summary
                .verdict,
            Verdict::AsPlanned
        );
    }
}

#[test]
fn each_renamed_instance_finds_its_own_twin() {
    let old = |n: usize| {
        change(
            &format!("x_disk.a[{n}]"),
            &["delete"],
            json!({"id": n, "name": format!("d{n}")}),
            Value::Null,
        )
    };
    let new = |n: usize| create(&format!("x_disk.a[\"d{n}\"]"), json!({"name": format!("d{n}")}));
    let report = explain(&[old(0), old(1), new(1), new(0)], &[]);
    let moved = report
        .findings
        .iter()
        .find(|f| f.address == "x_disk.a[1]")
        .map(first_fix);
    assert_eq!(
        moved,
        Some("moved {\n  from = x_disk.a[1]\n  to   = x_disk.a[\"d1\"]\n}")
    );
}

#[test]
fn an_object_that_was_deleted_outside_is_one_change() {
    let gone = change("x_disk.a", &["delete"], json!({"id": "1", "name": "data"}), Value::Null);
    let report = explain(&[create("x_disk.a", json!({"name": "data"}))], &[gone]);
    assert_eq!(
        verdict(finding(&report, Source::Plan, "")),
        (Cause::Drift, Confidence::Proven, Effect::Create)
    );
    assert!(finding(&report, Source::Refresh, "").echo);
    assert_eq!(
        only(&explain(&[create("x_disk.a", json!({"name": "data"}))], &[])).cause,
        Cause::Requested
    );
}

#[test]
fn only_the_value_that_the_refresh_changed_is_drift() {
    let tags = |a, b| json!({"tags": {"a": a, "b": b}});
    let planned = change("x_vpc.a", &["update"], tags("edited", "1"), tags("1", "2"));
    let report = explain(
        &[planned],
        &[change("x_vpc.a", &["update"], tags("1", "1"), tags("edited", "1"))],
    );
    let reverted = finding(&report, Source::Plan, "tags.a");
    assert_eq!(reverted.cause, Cause::Drift);
    assert_eq!(
        reverted.values.as_ref().and_then(|values| values.server.as_deref()),
        Some("edited")
    );
    assert_eq!(finding(&report, Source::Plan, "tags.b").cause, Cause::Requested);
    assert_eq!(report.summary.changes, 2);
}

#[test]
fn a_stamp_that_moves_on_is_not_called_drift() {
    assert_eq!(
        only(&refresh("x_repo.a", json!({"etag": "1"}), json!({"etag": "2"}))).cause,
        Cause::Computed
    );
    assert_eq!(
        only(&refresh("x_repo.a", json!({"topic": "1"}), json!({"topic": "2"}))).cause,
        Cause::Drift
    );
}

#[test]
fn moves_imports_and_forgets_change_only_the_books() {
    let kept = change("x_disk.a", &["no-op"], json!({"id": "1"}), json!({"id": "1"}));
    for entry in [
        with(kept.clone(), "/previous_address", json!("x_disk.old")),
        with(kept.clone(), "/change/importing", json!({"id": "1"})),
        change("x_disk.a", &["forget"], json!({"id": "1"}), Value::Null),
    ] {
        let report = explain(&[entry], &[]);
        assert_eq!((only(&report).path.len(), only(&report).effect), (0, Effect::StateOnly));
        assert_eq!(report.resources[0].outcome.destroys, Some(false));
    }
    assert!(explain(&[kept], &[]).findings.is_empty());
}

#[test]
fn a_deposed_object_is_destroyed_and_a_deferred_one_is_not() {
    let delete = change("x_disk.a", &["delete"], json!({"id": "1"}), Value::Null);
    let report = explain(&[with(delete.clone(), "/deposed", json!("0badcafe"))], &[]);
    assert_eq!(
        (only(&report).rule.as_str(), only(&report).effect),
        ("general/deposed", Effect::Destructive)
    );

    let deferred = json!([{"reason": "provider_config_unknown", "resource_change": delete}]);
    let whole = with(
        serde_json::from_str(&plan(&[], &[])).unwrap(),
        "/deferred_changes",
        deferred,
    );
    let report = explain_texts(&[&whole.to_string()]);
    assert_eq!(
        (only(&report).harmless, report.resources[0].outcome.destroys),
        (false, Some(false))
    );
}

#[test]
fn an_update_that_shows_nothing_is_never_clean() {
    let report = update("x_disk.a", json!({"id": "1"}), json!({"id": "1"}));
    assert_eq!(
        (only(&report).cause, report.summary.verdict),
        (Cause::Unexplained, Verdict::Incomplete)
    );
}

#[test]
fn outputs_and_actions_are_in_the_report() {
    let whole = json!({
        "format_version": "1.2", "planned_values": {},
        "output_changes": {
            "url": {"actions": ["update"], "before": "a", "after": "b"},
            "same": {"actions": ["no-op"], "before": "a", "after": "a"},
        },
        "action_invocations": [{"address": "action.x_call.warm"}, {"address": "action.x_call.warm"}],
    });
    let report = explain_texts(&[&whole.to_string()]);
    let found: Vec<_> = report.findings.iter().map(|f| (f.address.as_str(), f.effect)).collect();
    assert_eq!(
        found,
        [
            ("action.x_call.warm", Effect::Unknown),
            ("output.url", Effect::StateOnly)
        ]
    );
}
