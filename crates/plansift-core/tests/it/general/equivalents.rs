//! Two ways of writing one value.

use plansift_core::report::{Cause, Confidence, Effect, Loss, Source, Verdict};
use serde_json::{Value, json};

use super::{first_fix, only, refresh, replace, update, with};
use crate::support::{change, explain_texts, finding, plan, verdict};

/// The rule that takes one attribute's change, and whether it folds it away.
fn judged(type_name: &str, attribute: &str, before: impl Into<Value>, after: impl Into<Value>) -> (String, bool) {
    let report = update(
        &format!("{type_name}.a"),
        json!({attribute: before.into()}),
        json!({attribute: after.into()}),
    );
    let found = only(&report);
    (found.rule.trim_start_matches("general/").to_owned(), found.harmless)
}

fn folded(rule: &str) -> (String, bool) {
    (rule.to_owned(), true)
}

fn shown(rule: &str) -> (String, bool) {
    (rule.to_owned(), false)
}

#[test]
fn null_against_empty_is_proven_in_a_refresh_but_not_in_a_plan() {
    let report = refresh("x_group.a", json!({"ingress": null}), json!({"ingress": []}));
    assert_eq!(report.summary.verdict, Verdict::Clean);
    assert_eq!(
        judged("x_group", "ingress", Value::Null, json!([])),
        shown("null-or-empty")
    );
    assert_eq!(judged("x_group", "public", false, Value::Null), shown("change"));
    assert!(!only(&refresh("x_group.a", json!({"public": null}), json!({"public": false}))).harmless);
}

#[test]
fn on_the_legacy_sdk_every_zero_is_unset_unless_it_forces_a_replacement() {
    let (before, after) = (
        json!({"b": [{"n": 0, "on": false, "s": ""}]}),
        json!({"b": [{"n": null, "on": null, "s": null}]}),
    );
    assert!(only(&update("libvirt_other.a", before.clone(), after.clone())).harmless);

    let report = explain_texts(&[&plan(&[replace("libvirt_other.a", before, after, &["b"])], &[])]);
    let found = only(&report);
    assert_eq!(
        (found.cause, found.effect, found.harmless, found.surprise),
        (Cause::Provider, Effect::Destructive, false, true)
    );
}

#[test]
fn equal_json_is_harmless_only_where_a_server_parses_it() {
    let (compact, spaced) = (r#"{"a":1,"b":[1,2]}"#, "{\n  \"b\": [1, 2],\n  \"a\": 1\n}");
    assert_eq!(
        judged("x_task", "container_definitions", compact, spaced),
        folded("equal-json")
    );
    assert_eq!(judged("x_task", "settings", compact, spaced), shown("equal-json"));
    assert_eq!(judged("x_file", "content", compact, spaced), shown("change"));
    assert_eq!(judged("x_task", "user_data", compact, spaced), shown("change"));
    for other in [
        r#"{"a":1,"b":[2,1]}"#,
        r#"{"a":1.0,"b":[1,2]}"#,
        r#"{"a":"1","b":[1,2]}"#,
        r#"{"a":2,"a":1,"b":[1,2]}"#,
    ] {
        assert_eq!(
            judged("x_task", "container_definitions", compact, other),
            shown("change"),
            "{other}"
        );
    }
}

#[test]
fn a_policy_is_the_same_in_any_order_but_not_with_any_other_word() {
    let policy = |statements: Value| json!({"Version": "2012-10-17", "Statement": statements}).to_string();
    let deny = json!({"Effect": "Deny", "Action": "iam:*", "Resource": "*"});
    let allow = json!({"Sid": "", "Effect": "Allow", "Action": ["s3:Put", "s3:Get"], "Resource": ["arn:b"]});
    let stored = policy(json!([allow, deny]));
    let against = |allow: Value| {
        judged(
            "aws_iam_policy",
            "policy",
            stored.as_str(),
            policy(json!([deny, allow])),
        )
    };

    let same = json!({"Effect": "Allow", "Action": ["s3:Get", "s3:Put"], "Resource": "arn:b"});
    assert_eq!(against(same.clone()), folded("equivalent-policy"));
    assert_eq!(against(with(same, "/Resource", json!("arn:B"))), shown("change"));
    assert_eq!(
        against(json!({"Effect": "Allow", "NotAction": ["s3:Get", "s3:Put"], "Resource": "arn:b"})),
        shown("change")
    );
}

#[test]
fn case_means_nothing_only_in_some_kinds_of_value() {
    assert_eq!(
        judged("x_port", "mac_address", "52:54:00:AB:CD:EF", "52:54:00:ab:cd:ef"),
        folded("case-only")
    );
    assert_eq!(
        judged(
            "x_link",
            "subnet_id",
            "/subscriptions/1/resourceGroups/A",
            "/subscriptions/1/resourcegroups/a"
        ),
        folded("case-only")
    );
    assert_eq!(
        judged("x_site", "domain_name", "Example.com", "example.com"),
        folded("case-only")
    );
    assert_eq!(judged("x_object", "path", "Readme.md", "readme.md"), shown("change"));
    assert_eq!(
        judged(
            "x_port",
            "tags",
            json!({"mac": "52:54:00:AB:CD:EF"}),
            json!({"mac": "52:54:00:ab:cd:ef"})
        ),
        shown("change")
    );
}

#[test]
fn a_final_newline_or_dot_is_noise_in_a_key_or_a_name_and_not_in_a_file() {
    assert_eq!(
        judged("x_pair", "public_key", "ssh-ed25519 AAAA", "ssh-ed25519 AAAA\n"),
        folded("final-character")
    );
    assert_eq!(
        judged("x_record", "value", "a.example.com", "a.example.com."),
        shown("final-character")
    );
    assert_eq!(
        judged("x_file", "content", "ssh-ed25519 AAAA", "ssh-ed25519 AAAA\n"),
        shown("change")
    );
}

#[test]
fn an_artefact_that_forces_a_replacement_is_a_surprise_with_a_fix() {
    let edit = replace(
        "aws_key_pair.a",
        json!({"public_key": "ssh-rsa AAAA"}),
        json!({"public_key": "ssh-rsa AAAA\n"}),
        &["public_key"],
    );
    let report = explain_texts(&[&plan(&[edit], &[])]);
    let found = only(&report);
    assert_eq!(
        verdict(found),
        (Cause::Computed, Confidence::Proven, Effect::Destructive)
    );
    assert_eq!((found.loses, found.surprise), (Some(Loss::Data), true));
    assert_eq!(first_fix(found), r#"public_key = "ssh-rsa AAAA""#);
}

#[test]
fn quantities_are_compared_exactly() {
    let limit = |before, after| {
        judged(
            "kubernetes_pod",
            "limits",
            json!({"memory": before}),
            json!({"memory": after}),
        )
    };
    for (before, after) in [("1k", "1000"), ("1181116006400m", "1.1Gi"), ("1", "1000m")] {
        assert_eq!(limit(before, after), folded("equal-quantity"), "{before}");
    }
    assert_eq!(
        [limit("1G", "1Gi"), limit("1m", "1M")],
        [shown("change"), shown("change")]
    );
    assert_eq!(judged("kubernetes_pod", "version", "1.10", "1.1"), shown("change"));
}

#[test]
fn nothing_is_folded_in_the_update_of_a_machine_with_no_model() {
    let report = update(
        "proxmox_cloned_vm.a",
        json!({"mac_address": "52:54:00:AB:CD:EF"}),
        json!({"mac_address": "52:54:00:ab:cd:ef"}),
    );
    assert_eq!((only(&report).effect, only(&report).harmless), (Effect::Unknown, false));
    let machine = &report.resources[0];
    assert_eq!((machine.modelled, machine.outcome.restarts), (false, None));
    assert!(machine.notes[0].contains("no model of this Proxmox resource"));
    let foreign = update("cloud_instance.a", json!({"size": 1}), json!({"size": 2}));
    assert!(foreign.resources[0].notes.is_empty());
}

#[test]
fn a_new_mark_is_harmless_only_on_an_unchanged_value() {
    let marked = |after| {
        let edit = change(
            "x_db.a",
            &["update"],
            json!({"note": "plain words"}),
            json!({"note": after}),
        );
        explain_texts(&[&plan(
            &[with(edit, "/change/after_sensitive", json!({"note": true}))],
            &[],
        )])
    };
    let report = marked("plain words");
    assert_eq!(
        (only(&report).rule.as_str(), report.summary.verdict),
        ("general/sensitivity-only", Verdict::Clean)
    );
    assert_eq!(report.resources[0].calls, Some(Vec::new()));
    assert_eq!(only(&marked("other words")).cause, Cause::Requested);
}

#[test]
fn tags_all_mirrors_tags_unless_it_changes_alone() {
    let tagged = |own: Value, all: Value| json!({"tags": own, "tags_all": all});
    let before = tagged(json!({"a": "1"}), json!({"a": "1", "team": "x"}));
    let report = update(
        "aws_vpc.a",
        before.clone(),
        tagged(json!({"a": "2"}), json!({"a": "2", "team": "y"})),
    );
    assert!(finding(&report, Source::Plan, "tags_all.a").harmless);
    assert_eq!(finding(&report, Source::Plan, "tags_all.team").cause, Cause::Requested);

    let repeats_a_default = tagged(json!({"a": "1", "team": "x"}), before["tags_all"].clone());
    assert!(only(&update("aws_vpc.a", before.clone(), repeats_a_default.clone())).harmless);
    assert!(!only(&update("x_vpc.a", before, repeats_a_default)).harmless);
}

#[test]
fn timeouts_stay_in_state() {
    let report = update(
        "x_db.a",
        json!({"timeouts": {"create": "5m"}}),
        json!({"timeouts": {"create": "9m"}}),
    );
    assert_eq!(
        verdict(only(&report)),
        (Cause::Requested, Confidence::Likely, Effect::StateOnly)
    );
    assert_eq!(
        only(&update(
            "x_db.a",
            json!({"timeouts": {"create": null}}),
            json!({"timeouts": null})
        ))
        .cause,
        Cause::Provider
    );
}
