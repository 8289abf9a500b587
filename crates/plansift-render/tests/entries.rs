//! One entry for each distinct change, and only equal harm in one entry.

use plansift_core::Report;
use plansift_render::presentation::{Form, Listing, entries};
use plansift_render::{MarkdownOptions, TextOptions};
use serde_json::{Value, json};

/// A report of one resource with one requested update for each pair of a finding's and a resource's further fields.
fn report(rows: &[(Value, Value)]) -> Report {
    let (mut findings, mut resources) = (Vec::new(), Vec::new());
    for (number, (finding_fields, resource_fields)) in rows.iter().enumerate() {
        let address = format!("vm.n{number}");
        let finding = json!({
            "address": address, "source": "plan", "path": ["disk", 0], "cause": "requested", "confidence": "proven",
            "effect": "update", "harmless": false, "rule": "test/rule", "title": "TITLE", "why": "WHY",
        });
        let resource = json!({
            "address": address, "type": "vm", "action": "update", "modelled": true, "provider": "test", "calls": null,
            "outcome": {"destroys": false, "restarts": false, "fails": false},
        });
        findings.push(with(finding, finding_fields.clone()));
        resources.push(with(resource, resource_fields.clone()));
    }
    let summary = json!({
        "verdict": "as_planned", "headline": "", "changes": rows.len(), "harmless": 0, "surprises": 0, "unmodelled": 0,
        "accepted": 0,
    });
    let report = json!({
        "format_version": "1", "summary": summary, "warnings": [], "needs": [], "findings": findings,
        "resources": resources,
    });
    serde_json::from_value(report).unwrap()
}

fn with(mut object: Value, fields: Value) -> Value {
    for (name, value) in fields.as_object().unwrap() {
        object[name] = value.clone();
    }
    object
}

fn group_sizes(rows: &[(Value, Value)]) -> Vec<usize> {
    let entries = entries(&report(rows), Listing::Changes);
    entries.iter().map(|entry| entry.members.len()).collect()
}

fn form(finding: Value, resource: Value) -> Form {
    entries(&report(&[(finding, resource)]), Listing::Changes)[0].form
}

fn detached(fields: Value) -> (Value, Value) {
    let finding = json!({
        "cause": "provider", "effect": "destructive", "loses": "data", "lost": "4 GiB", "surprise": true,
        "device": "vdb",
    });
    (with(finding, fields), json!({}))
}

fn views(report: &Report, unfold: bool) -> [String; 2] {
    let (mut text, mut markdown) = (TextOptions::default(), MarkdownOptions::default());
    (text.unfold, markdown.unfold) = (unfold, unfold);
    [
        plansift_render::text(report, &text),
        plansift_render::markdown(report, &markdown),
    ]
}

#[test]
fn a_plain_change_is_a_line_and_anything_more_is_explained() {
    for effect in ["create", "update", "restart", "state_only"] {
        assert_eq!(form(json!({"effect": effect}), json!({})), Form::Line, "{effect}");
    }
    for finding in [json!({"cause": "drift"}), json!({"fixes": [{"summary": "Do"}]})] {
        assert_eq!(form(finding.clone(), json!({})), Form::Findings, "{finding}");
    }
    for finding in [
        json!({"effect": "destructive"}),
        json!({"effect": "restart", "surprise": true}),
    ] {
        assert_eq!(form(finding.clone(), json!({})), Form::Whole, "{finding}");
    }
}

#[test]
fn no_line_stands_for_a_resource_whose_harm_it_would_not_tell() {
    let resources = [
        json!({"outcome": {"destroys": true}}),
        json!({"outcome": {"restarts": true}}),
        json!({"outcome": {"fails": true}}),
        json!({"steps": [{"text": "Powers off", "effect": "restart"}]}),
        json!({"devices": [{"kind": "disk", "name": "vdb", "fate": "detached"}]}),
        json!({"notes": ["The next plan looks clean."]}),
        json!({"progress": "failed"}),
    ];
    for resource in resources {
        assert_eq!(form(json!({}), resource.clone()), Form::Whole, "{resource}");
    }
    let open = report(&[(json!({}), json!({"outcome": {"destroys": false}}))]);
    for view in views(&open, false) {
        assert!(view.contains("May restart") && !view.contains("WHY"), "{view}");
    }
}

#[test]
fn only_equal_harm_is_grouped() {
    let same = || detached(json!({}));
    assert_eq!(group_sizes(&[same(), detached(json!({"title": "Another image"}))]), [2]);
    let with_resource = |resource| (same().0, resource);
    let unequal = [
        detached(json!({"lost": "100 GiB"})),
        detached(json!({"lost": null})),
        detached(json!({"loses": "connectivity"})),
        detached(json!({"confidence": "likely"})),
        detached(json!({"accepted": "Agreed"})),
        detached(json!({"values": {"configuration": "vdc"}})),
        with_resource(json!({"steps": [{"text": "Powers off", "effect": "restart"}]})),
        with_resource(json!({"devices": [{"kind": "disk", "name": "vdc", "fate": "erased"}]})),
    ];
    for other in unequal {
        assert_eq!(group_sizes(&[same(), other.clone(), same()]), [2, 1], "{other:?}");
    }
    let unsized_loss = |title| detached(json!({"lost": null, "title": title}));
    assert_eq!(group_sizes(&[unsized_loss("4 GiB"), unsized_loss("100 GiB")]), [1, 1]);
}

#[test]
fn a_group_names_its_members_and_says_whose_fix_it_shows() {
    let with_fix = |code: &str| detached(json!({"title": code, "fixes": [{"summary": "Run", "code": code}]}));
    let own_fixes = report(&[with_fix("repair-0"), with_fix("repair-1")]);
    for view in views(&own_fixes, false) {
        assert!(
            view.contains("`n1`: repair-1") && view.contains("for `n0` alone"),
            "{view}"
        );
        assert_eq!(view.matches("WHY").count(), 1);
    }
    for view in views(&own_fixes, true) {
        assert_eq!(view.matches("WHY").count(), 2);
    }
    assert!(plansift_render::html(&own_fixes).contains("<pre>repair-1</pre>"));
    for view in views(&report(&[with_fix("shared"), with_fix("shared")]), false) {
        assert!(view.contains("`n1`") && !view.contains("alone"), "{view}");
    }
}

#[test]
fn a_surprise_keeps_every_fix() {
    let fixes = json!([{"summary": "First"}, {"summary": "Second", "code": "SCRIPT"}]);
    let drift = (json!({"cause": "drift", "fixes": fixes}), json!({}));
    assert!(
        views(&report(&[drift]), false)
            .iter()
            .all(|view| !view.contains("SCRIPT"))
    );
    let surprise = detached(json!({"fixes": fixes}));
    assert!(
        views(&report(&[surprise]), false)
            .iter()
            .all(|view| view.contains("SCRIPT"))
    );
}

#[test]
fn the_code_of_a_fix_stands_once_on_a_resource() {
    let fixing = |code: &str| {
        let fix = json!({"summary": "Do it.", "code": code, "language": "shell", "caution": "COSTLY"});
        (
            json!({"effect": "destructive", "surprise": true, "fixes": [fix]}),
            json!({}),
        )
    };
    for (second, cautions) in [("mend-a", 1), ("mend-b", 2)] {
        let mut report = report(&[fixing("mend-a"), fixing(second)]);
        report.findings[1].address = report.findings[0].address.clone();
        report.resources.truncate(1);
        for view in views(&report, false) {
            assert_eq!(view.matches("Do it.").count(), 2, "{view}");
            assert_eq!(view.matches(second).count(), 1, "{view}");
            assert_eq!(view.matches("COSTLY").count(), cautions, "{view}");
        }
    }
}
