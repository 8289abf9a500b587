use plansift_core::report::{Action, Source, Verdict};
use serde_json::json;

use super::{explain_with_keys, shown, small_plan, update, warnings};
use crate::support::{change, explain_texts, finding, plan};

#[test]
fn numbers_keep_their_digits() {
    let text = small_plan()
        .replace("60", "12345678901234567890123")
        .replace("300", "0.10000000000000000000001");
    assert_eq!(
        shown(&explain_texts(&[&text]), "ttl"),
        ["12345678901234567890123", "0.10000000000000000000001"]
    );
}

#[test]
fn a_key_that_is_absent_because_it_is_unknown_is_no_removal() {
    let mut entry = update(json!({"tags": {"a": "1", "b": "2"}}), json!({"tags": {"a": "1"}}));
    entry["change"]["after_unknown"] = json!({"tags": {"b": true}});
    assert_eq!(
        shown(&explain_texts(&[&plan(&[entry], &[])]), "tags.b"),
        ["2", "(known after apply)"]
    );
}

#[test]
fn each_list_of_actions_has_its_meaning() {
    let meanings: [(&[&str], _); 6] = [
        (&["create", "delete"], Action::Replace),
        (&["forget", "create"], Action::Replace),
        (&["replace"], Action::Replace),
        (&["forget"], Action::Forget),
        (&["read"], Action::Read),
        (&["create", "polish"], Action::Other),
    ];
    for (actions, meaning) in meanings {
        let entry = change("cloud_thing.a", actions, json!({"id": "1"}), json!({"id": "2"}));
        assert_eq!(
            explain_texts(&[&plan(&[entry], &[])]).resources[0].action,
            meaning,
            "{actions:?}"
        );
    }
}

#[test]
fn drift_goes_to_the_current_object_and_not_to_a_deposed_one() {
    let mut deposed = change("cloud_thing.a", &["delete"], json!({"size": 9}), json!(null));
    deposed["deposed"] = json!("00c0ffee");
    let current = change("cloud_thing.a", &["no-op"], json!({"size": 2}), json!({"size": 2}));
    let report = explain_texts(&[&plan(
        &[current, deposed],
        &[update(json!({"size": 1}), json!({"size": 2}))],
    )]);
    assert_eq!(finding(&report, Source::Refresh, "size").deposed, None);
    assert_eq!(finding(&report, Source::Plan, "").deposed.as_deref(), Some("00c0ffee"));
}

#[test]
fn a_plan_that_is_not_whole_is_never_clean() {
    let idle = [change("cloud_thing.a", &["no-op"], json!({}), json!({}))];
    let state = |address| json!({"values": {"root_module": {"resources": [{"address": address, "mode": "managed", "values": {}}]}}});
    let later = change("cloud_thing.b", &["create"], json!(null), json!({}));
    for (keys, code) in [
        (json!({"errored": true}), "errored!"),
        (json!({"complete": false}), "targeted!"),
        (json!({"prior_state": state("cloud_thing.b")}), "targeted!"),
        (
            json!({"deferred_changes": [{"reason": "absent_prereq", "resource_change": later}]}),
            "deferred!",
        ),
        (json!({"format_version": "2.0"}), "newer-format!"),
        (json!({"resource_changes": "none"}), "malformed-plan!"),
        (
            json!({"resource_changes": [], "planned_values": state("cloud_thing.a")["values"]}),
            "incomplete-plan!",
        ),
    ] {
        let report = explain_with_keys(&idle, keys);
        assert_eq!(
            (warnings(&report), report.summary.verdict),
            (vec![code.to_owned()], Verdict::Incomplete)
        );
    }
    assert_eq!(
        explain_with_keys(&idle, json!({"prior_state": state("cloud_thing.a")}))
            .summary
            .verdict,
        Verdict::Clean
    );
}

#[test]
fn the_state_of_0_12_is_matched_by_its_rebuilt_addresses() {
    let mut idle = change("cloud_thing.a", &["no-op"], json!({}), json!({}));
    idle["address"] = json!("module.m.cloud_thing.a[\"x.y\"]");
    let stored = json!({"address": "cloud_thing.a", "mode": "managed", "index": "x.y", "values": {}});
    let state = json!({"values": {"root_module": {"child_modules": [{"address": "module.m", "resources": [stored]}]}}});
    assert_eq!(explain_with_keys(&[idle], json!({"prior_state": state})).warnings, []);
}

#[test]
fn a_failed_check_is_a_warning_with_its_message() {
    let instance =
        json!({"address": {"to_display": "check.up"}, "status": "fail", "problems": [{"message": "It is down."}]});
    let report = explain_with_keys(&[], json!({"checks": [{"status": "fail", "instances": [instance]}]}));
    assert_eq!(warnings(&report), ["failed-check"]);
    assert!(report.warnings[0].message.ends_with("`check.up` fails: It is down."));
}

#[test]
fn two_redacted_values_are_never_called_equal() {
    let mut entry = update(json!({"code": "REDACTED"}), json!({"code": "REDACTED"}));
    entry["change"]["after_sensitive"] = json!({"code": true});
    let report = explain_with_keys(&[entry], json!({"plan_format_version": "1.2"}));
    assert!(finding(&report, Source::Plan, "code").cause.is_genuine());
}

#[test]
fn entries_cut_out_with_jq_are_one_partial_plan() {
    let entries = ["cloud_thing.a", "cloud_thing.b"]
        .map(|address| change(address, &["update"], json!({"n": 1}), json!({"n": 2})));
    for text in [
        format!("{:#}\n{:#}", entries[0], entries[1]),
        json!(entries).to_string(),
    ] {
        let report = explain_texts(&[&text]);
        assert_eq!(
            (report.plans.len(), report.findings.len(), warnings(&report)),
            (1, 2, vec!["fragment!".to_owned()])
        );
    }
}

#[test]
fn a_plan_large_enough_for_threads_keeps_each_value_with_its_resource() {
    let padding = "p ".repeat(1000);
    let entry = |n: usize| {
        change(
            &format!("cloud_thing.r{n}"),
            &["update"],
            json!({"n": n, "pad": padding}),
            json!({"n": -1, "pad": padding}),
        )
    };
    let report = explain_texts(&[
        &plan(&(0..300).map(entry).collect::<Vec<_>>(), &[]),
        "<VM><ID>1</ID></VM>",
    ]);
    assert_eq!(report.findings.len(), 300);
    for finding in &report.findings {
        assert_eq!(
            finding.values.as_ref().unwrap().state.as_deref(),
            finding.address.strip_prefix("cloud_thing.r")
        );
    }
}

#[test]
fn a_whole_number_that_a_tool_wrote_with_a_point_is_the_same_number() {
    for (written, read) in [
        ("300.0", "300"),
        ("-300.00", "-300"),
        ("300.05", "300.05"),
        ("300.50", "300.5"),
    ] {
        let report = explain_texts(&[&small_plan().replace("300", written)]);
        assert_eq!(shown(&report, "ttl"), ["60", read]);
    }
}
