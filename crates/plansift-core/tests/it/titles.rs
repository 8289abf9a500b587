//! The titles that the engine writes: what changes, and from what to what.

use plansift_core::report::Source;
use serde_json::{Value, json};

use crate::support::{change, explain_case, explain_texts, finding, plan};

/// The title of the one planned change, on a resource whose last apply stored `stored`.
fn title(stored: Value, before: Value, after: Value) -> String {
    let entry = |before: &Value, after: &Value| change("thing.a", &["update"], before.clone(), after.clone());
    let drift = Vec::from_iter((stored != before).then(|| entry(&stored, &before)));
    let report = explain_texts(&[&plan(&[entry(&before, &after)], &drift)]);
    let planned: Vec<_> = report.findings.iter().filter(|it| it.source == Source::Plan).collect();
    assert_eq!(planned.len(), 1);
    planned[0].title.clone()
}

fn edit(before: Value, after: Value) -> String {
    let (before, after) = (json!({"zone": before}), json!({"zone": after}));
    title(before.clone(), before, after)
}

#[test]
fn a_short_edit_has_its_values_in_its_title() {
    assert_eq!(edit(json!(2), json!(4)), "`zone`: from 2 to 4");
    assert_eq!(edit(json!("a"), json!("b")), "`zone`: from `a` to `b`");
    assert_eq!(edit(json!([1]), json!([1, 2])), "`zone`: from `[1]` to `[1, 2]`");
    assert_eq!(edit(json!(""), json!("b")), "`zone` is set to `b`");
    assert_eq!(edit(json!(null), json!("b")), "`zone` is set to `b`");
    assert_eq!(edit(json!("a"), json!(null)), "`zone` is removed");
    assert_eq!(edit(json!([1]), json!([])), "`zone` is emptied");
}

#[test]
fn a_value_that_would_not_read_stays_out_of_the_title() {
    for value in ["far too long to stand in one line of a short report", "a`b", "a\nb"] {
        assert_eq!(edit(json!("a"), json!(value)), "`zone` changes");
        assert_eq!(edit(json!(null), json!(value)), "`zone` is added");
    }
}

#[test]
fn a_secret_stays_out_of_the_title() {
    for (before, after) in [
        (json!("old-4711"), json!("new-4712")),
        (json!(["old-4711"]), json!(["new-4712"])),
    ] {
        let (before, after) = (json!({"password": before}), json!({"password": after}));
        assert_eq!(title(before.clone(), before, after), "`password` changes");
    }
}

#[test]
fn only_a_return_to_the_stored_value_is_set_back() {
    let size = |size: u32| json!({"size": size});
    assert_eq!(title(size(1), size(8), size(1)), "`size` is set back from 8 to 1");
    assert_eq!(title(size(1), size(8), size(2)), "`size`: from 8 to 2");
}

#[test]
fn a_block_that_the_server_gained_or_lost_says_so() {
    let rules = |names: &[&str]| json!({"rule": Vec::from_iter(names.iter().map(|name| json!({"name": name})))});
    let (one, two) = (rules(&["a"]), rules(&["a", "b"]));
    let gained = title(one.clone(), two.clone(), one.clone());
    assert_eq!(gained, "`rule[1]` (`b`) is new on the server, and is removed");
    let lost = title(two.clone(), one.clone(), two.clone());
    assert_eq!(lost, "`rule[1]` (`b`) is gone, and is made anew");
    assert_eq!(title(two.clone(), two, one), "`rule[1]` (`b`) is removed");
}

#[test]
fn a_provider_names_the_subject_and_the_engine_adds_the_values() {
    let report = explain_case("pve-bpg-inherited-disk-detached");
    let size = finding(&report, Source::Plan, "disk[0].size");
    assert_eq!(size.title, "`size` of drive scsi0: from 8 to 16");
    let report = explain_case("vra-cpu-only");
    let cpu = report.findings.iter().find(|it| it.stands_out()).unwrap();
    assert_eq!(cpu.title, "`cpu` of component `web`: from `2` to `4`");
}
