use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use plansift_core::Report;
use plansift_core::report::Source;
use serde_json::{Value, json};

use super::{explain_with_keys, form, outputs, printed, shown, update};
use crate::support::{change, explain_texts, finding, plan};

const SECRET: &str = "tr0ub4dor-and-3";
const MASK: &str = "(sensitive)";

/// An unchanged resource whose `code` is marked as sensitive.
fn holder(code: &str) -> Value {
    let mut entry = change(
        "cloud_vault.v",
        &["no-op"],
        json!({"code": code}),
        json!({"code": code}),
    );
    entry["change"]["before_sensitive"] = json!({"code": true});
    entry
}

fn note(text: &str) -> Value {
    update(json!({"note": "old"}), json!({"note": text}))
}

fn explain_changes(changes: &[Value]) -> Report {
    explain_texts(&[&plan(changes, &[])])
}

#[track_caller]
fn assert_hidden(report: &Report, secret: &str) {
    let outputs = outputs(report);
    assert!(
        !outputs.contains(secret),
        "{:?}",
        outputs.lines().find(|line| line.contains(secret))
    );
}

#[test]
fn a_mark_on_one_side_masks_both_and_the_drift_but_no_sibling() {
    let mut entry = update(json!({"code": "ab", "size": 1}), json!({"code": "cd", "size": 2}));
    entry["change"]["after_sensitive"] = json!({"code": true});
    let report = explain_texts(&[&plan(
        &[entry],
        &[update(
            json!({"code": "zq", "size": 1}),
            json!({"code": "ab", "size": 1}),
        )],
    )]);
    assert_eq!(
        (shown(&report, "code"), shown(&report, "size")),
        ([MASK; 2], ["1", "2"])
    );
    assert_eq!(
        finding(&report, Source::Refresh, "code")
            .values
            .as_ref()
            .unwrap()
            .state
            .as_deref(),
        Some(MASK)
    );
}

#[test]
fn a_copy_is_masked_in_each_of_its_spellings() {
    let secret = "p<w>\"d'& 99";
    for copy in [
        secret,
        "p&lt;w&gt;&quot;d&apos;&amp; 99",
        "p%3Cw%3E%22d%27%26%2099",
        r#"p<w>"d'\''& 99"#,
    ] {
        assert_eq!(
            shown(
                &explain_changes(&[holder(secret), note(&format!("a {copy} b"))]),
                "note"
            )[1],
            "a (sensitive) b"
        );
    }
    let escaped = note(r#"a p\u003cw\u003e\"d'\u0026 99 b"#);
    assert_eq!(shown(&explain_changes(&[holder(secret), escaped]), "note")[1], MASK);
    for prefix in ["", "a", "ab"] {
        let encoded = format!("run {} now", STANDARD.encode(format!("{prefix}{secret}!")));
        assert_eq!(
            shown(&explain_changes(&[holder(secret), note(&encoded)]), "note")[1],
            "run (sensitive) now"
        );
    }
    let key = format!("first-line-1234\n{SECRET}\n");
    assert_eq!(shown(&explain_changes(&[holder(&key), note(SECRET)]), "note")[1], MASK);
}

#[test]
fn a_short_or_common_secret_shreds_nothing() {
    for (secret, text, expected) in [
        ("a", "a banana", "a banana"),
        ("true", "true", "true"),
        ("default", "the default", "the default"),
        ("plan", "planet, plan", "planet, (sensitive)"),
        ("4821", "148210 4821", "148210 (sensitive)"),
    ] {
        let (report, plain) = (
            explain_changes(&[holder(secret), note(text)]),
            explain_changes(&[note(text)]),
        );
        assert_eq!(shown(&report, "note")[1], expected);
        assert_eq!(
            (&report.summary, &report.findings[0].why),
            (&plain.summary, &plain.findings[0].why)
        );
    }
}

#[test]
fn names_give_secrets_away_but_switches_and_descriptions_stay_visible() {
    let side = |word: &str, switch: &str| {
        let env = [json!({"name": "DB_PASSWORD", "value": word})];
        json!({"db_password": word, "TOKEN": switch, "secret_name": word, "env": env, "credentials": {"code": word}})
    };
    let report = explain_changes(&[update(side("x", "NO"), side("y", "YES"))]);
    for path in ["db_password", "env", "credentials"] {
        assert_eq!(shown(&report, path), [MASK; 2], "{path}");
    }
    assert_eq!(
        (shown(&report, "TOKEN"), shown(&report, "secret_name")),
        (["NO", "YES"], ["x", "y"])
    );
}

#[test]
fn a_secret_that_only_a_longer_string_holds_is_masked() {
    for template in [
        "export DB_PASSWORD='@'; run",
        "Server=db;Pwd=@;",
        "postgres://app:@@db/main",
        "{\"auth\": {\"apiKey\": \"@\"}}",
        "users:\n  password: @\n",
        "login --token @ --quiet",
        "Authorization: Bearer @",
        "<PASSWD><![CDATA[@]]></PASSWD>",
        "echo root:@ | chpasswd",
        "-----BEGIN RSA PRIVATE KEY-----\n@\n-----END RSA PRIVATE KEY-----",
    ] {
        let text = template.replacen('@', SECRET, 1);
        assert_hidden(&explain_changes(&[note(&text)]), SECRET);
        let encoded = STANDARD.encode(&text);
        assert_hidden(&explain_changes(&[note(&encoded)]), &encoded[4..20]);
    }
    let harmless = "arn:aws:secretsmanager:eu-west-1:1:secret:db PASSWORD=$FROM_VAULT";
    assert_eq!(shown(&explain_changes(&[note(harmless)]), "note")[1], harmless);
}

#[test]
fn an_encoded_script_is_diffed_without_its_secret() {
    let script = |port| json!({"user_data": STANDARD.encode(format!("#!/bin/sh\njoin {SECRET}\nlisten {port}\n"))});
    let report = explain_changes(&[holder(SECRET), update(script(80), script(443))]);
    assert!(
        finding(&report, Source::Plan, "user_data")
            .diff
            .iter()
            .any(|line| line.text == "listen 443")
    );
    assert_hidden(&report, SECRET);
}

#[test]
fn secrets_are_learnt_from_every_part_of_a_plan() {
    let module = |module: Value| json!({"root_module": module});
    let stored = json!({"address": "data.a_b.c", "mode": "data", "values": {"code": SECRET}, "sensitive_values": {"code": true}});
    let call = json!({"expressions": {"code": {"constant_value": SECRET}}, "module": {"variables": {"code": {"sensitive": true}}}});
    let provider = |expression: Value| json!({"provider_config": {"p": {"expressions": {"password": expression}}}});
    for keys in [
        json!({"variables": {"code": {"value": SECRET}}, "configuration": module(json!({"variables": {"code": {"sensitive": true}}}))}),
        json!({"variables": {"code": {"value": SECRET}}, "configuration": provider(json!({"references": ["var.code"]}))}),
        json!({"configuration": provider(json!({"constant_value": SECRET}))}),
        json!({"configuration": module(json!({"variables": {"code": {"default": SECRET, "sensitive": true}}}))}),
        json!({"configuration": module(json!({"module_calls": {"m": call}}))}),
        json!({"prior_state": {"values": module(json!({"resources": [stored]}))}}),
        json!({"prior_state": {"values": {"outputs": {"code": {"sensitive": true, "value": SECRET}}}}}),
        json!({"output_changes": {"code": {"actions": ["create"], "after": SECRET, "after_sensitive": true}}}),
    ] {
        assert_hidden(&explain_with_keys(&[note(SECRET)], keys), SECRET);
    }
    assert_eq!(shown(&explain_changes(&[note(SECRET)]), "note")[1], SECRET);
}

#[test]
fn secrets_are_learnt_from_records_and_schemas() {
    let plan = plan(&[note(SECRET)], &[]);
    let schema = json!({"provider_schemas": {"cloud": {"resource_schemas": {"cloud_thing": {"block": {"attributes": {"note": {"sensitive": true}}}}}}}});
    for other in [
        format!("<VM><ID>1</ID><TEMPLATE><GRAPHICS><PASSWD>{SECRET}</PASSWD></GRAPHICS></TEMPLATE></VM>"),
        format!("<VM><ID>1</ID><USER_TEMPLATE><PIN>{SECRET}</PIN><USER_INPUTS><PIN>M|password|Yours</PIN></USER_INPUTS></USER_TEMPLATE></VM>"),
        "<VMTEMPLATE><ID>1</ID><TEMPLATE><USER_INPUTS><NOTE>M|password|Yours</NOTE></USER_INPUTS></TEMPLATE></VMTEMPLATE>".to_owned(),
        schema.to_string(),
    ] {
        assert_hidden(&explain_texts(&[&plan, &other]), SECRET);
    }
}

#[test]
fn resources_whose_keys_are_secret_stay_apart() {
    let keyed = |key: &str| {
        let mut entry = note("new");
        entry["address"] = json!(format!("cloud_thing.a[\"{key}\"]"));
        entry
    };
    let failed = json!({"address": {"to_display": "check.c"}, "status": "fail", "problems": [{"message": format!("Bad {SECRET}")}]});
    let report = explain_with_keys(
        &[
            holder(&format!("{SECRET}\nsecond-s3cret")),
            keyed(SECRET),
            keyed("second-s3cret"),
        ],
        json!({"checks": [failed]}),
    );
    assert_hidden(&report, SECRET);
    assert_eq!(
        report
            .by_resource()
            .map(|(_, findings)| findings.len())
            .collect::<Vec<_>>(),
        [1, 1]
    );
}

#[test]
fn code_that_would_hold_a_secret_is_not_offered() {
    let renamed = |key: &str| {
        let values = json!({"name": "web", "size": 2, "zone": "a"});
        let mut gone = change("cloud_thing.old", &["delete"], values.clone(), json!(null));
        gone["action_reason"] = json!("delete_because_no_resource_config");
        let mut new = change("cloud_thing.new", &["create"], json!(null), values);
        new["address"] = json!(format!("cloud_thing.new[\"{key}\"]"));
        let report = explain_changes(&[holder(SECRET), gone, new]);
        report
            .findings
            .into_iter()
            .flat_map(|finding| finding.fixes)
            .next()
            .expect("a `moved` block is advised")
    };
    assert!(renamed("plain").code.is_some());
    assert_eq!((renamed(SECRET).code, renamed(SECRET).language), (None, None));
}

#[test]
fn plan_text_does_not_show_the_mirror_of_a_withheld_value() {
    let output = format!("~ output = \"{SECRET}\" -> (known after apply)");
    for input in ["~ input = (sensitive value)", "# (1 unchanged attribute hidden)"] {
        assert_hidden(
            &explain_texts(&[&printed(&format!("{input}\n{output}")).replace("cloud_thing", "terraform_data")]),
            SECRET,
        );
    }
    let plain = printed(&format!("~ input = \"a\" -> \"b\"\n{output}")).replace("cloud_thing", "terraform_data");
    assert_eq!(shown(&explain_texts(&[&plain]), "output")[0], SECRET);
}

#[test]
fn the_server_does_not_give_away_what_plan_text_withholds() {
    let edits =
        format!("~ context = {{\n~ \"JOIN\" = (sensitive value)\n}}\n~ description = \"a\" -> \"{SECRET}\"\n~ memory");
    let record = form("evidence/show.xml").replace("<CONTEXT>", &format!("<CONTEXT><JOIN>{SECRET}</JOIN>"));
    assert_hidden(
        &explain_texts(&[&form("plan.txt").replace("~ memory", &edits), &record]),
        SECRET,
    );
}
