//! A long value is shown as a diff of its lines or keys.

use base64::Engine as _;
use plansift_core::Report;
use plansift_core::report::LineChange;
use serde_json::json;

use super::{only, update};

fn edit(before: &str, after: &str) -> Report {
    update("x_host.a", json!({"user_data": before}), json!({"user_data": after}))
}

fn diff(report: &Report) -> Vec<String> {
    let sign = |change| match change {
        LineChange::Removed => '-',
        LineChange::Added => '+',
        LineChange::Gap => '@',
        _ => ' ',
    };
    only(report)
        .diff
        .iter()
        .map(|line| format!("{}{}", sign(line.change), line.text))
        .collect()
}

#[test]
fn a_script_shows_only_its_changed_lines() {
    let report = edit("a\nb\nc\nd\ne\nf", "a\nb\nc\nd\nE\nf");
    assert_eq!(diff(&report), ["@4 unchanged lines", "-e", "+E", "@1 unchanged line"]);
    let values = only(&report).values.as_ref().unwrap();
    assert_eq!(values.state.as_deref(), Some("(6 lines, 11 bytes)"));
    assert!(diff(&edit("short", "shorter")).is_empty());
}

#[test]
fn a_json_document_shows_its_changed_keys() {
    let document = |size| json!({"disks": [{"name": "root", "size": size}], "padding": "x".repeat(90)}).to_string();
    assert_eq!(
        diff(&edit(&document(10), &document(20))),
        ["-disks[0].size = 10", "+disks[0].size = 20"]
    );
}

#[test]
fn base64_is_decoded_and_a_password_in_it_stays_hidden() {
    let script = |port, password| {
        let text = format!("#!/bin/sh\nPORT={port}\nDB_PASSWORD={password}\n");
        base64::engine::general_purpose::STANDARD.encode(text)
    };
    let (before, after) = (script(80, "first-canary"), script(81, "second-canary"));
    let report = edit(&before, &after);
    assert!(diff(&report).contains(&"+PORT=81".to_owned()));
    let all = serde_json::to_string(&report).unwrap();
    assert!(!all.contains("canary") && !all.contains(&after[24..48]), "{all}");
}

#[test]
fn a_private_key_in_a_script_stays_hidden() {
    let script = |body| {
        format!(
            "cat <<E\n-----BEGIN RSA PRIVATE KEY-----\n{body}\n-----END RSA PRIVATE KEY-----\nE\necho {}",
            body == "MIIcanaryOne"
        )
    };
    let report = edit(&script("MIIcanaryOne"), &script("MIIcanaryTwo"));
    assert!(diff(&report).contains(&"+echo false".to_owned()));
    assert!(!diff(&report).concat().contains("canary"));
}

#[test]
fn a_change_deep_in_one_long_line_is_brought_into_view() {
    let line = |middle| format!("{} {middle} {}", "a ".repeat(5000), "b ".repeat(5000));
    let shown = diff(&edit(&line("old"), &line("new")));
    assert!(
        shown[0].contains("old") && shown[1].contains("new") && shown[1].len() < 200,
        "{shown:?}"
    );
}

#[test]
fn a_huge_rewrite_gives_a_short_diff() {
    let text = |word| (0..100_000).map(|n| format!("{word} {n}\n")).collect::<String>();
    let shown = diff(&edit(&text("old"), &text("new")));
    assert_eq!(
        (shown.len(), shown[0].as_str(), shown[60].as_str()),
        (61, "-old 0", "@more changes")
    );
}

#[test]
fn a_models_finding_gets_the_diff_too() {
    let domain = |text| json!({"id": "a-b", "name": "web", "disk": [], "metadata": text});
    let report = update("libvirt_domain.a", domain("<a>\n1\n</a>"), domain("<a>\n2\n</a>"));
    assert_eq!(only(&report).rule, "libvirt/edit-ignored");
    assert_eq!(diff(&report), ["@1 unchanged line", "-1", "+2", "@1 unchanged line"]);
}
