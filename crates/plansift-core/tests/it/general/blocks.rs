//! Blocks are paired by what they are, so that one real change is one finding.

use plansift_core::Report;
use plansift_core::report::{Cause, Source};
use serde_json::{Value, json};

use super::{only, paths, update};
use crate::support::{change, explain_texts, finding, plan};

fn rules(blocks: Value) -> Value {
    json!({ "rule": blocks })
}

#[test]
fn removing_the_first_block_is_not_an_edit_of_the_rest() {
    let [a, b, c] = [22, 80, 443].map(|port| json!({"port": port, "protocol": "tcp"}));
    let report = update("x_firewall.a", rules(json!([a, b, c])), rules(json!([b, c])));
    assert_eq!(only(&report).title, "`rule[0]` is removed");
}

#[test]
fn an_edited_element_of_a_set_is_found_by_its_name_wherever_it_lands() {
    let block = |name, port, cidr| json!({"name": name, "port": port, "cidr": cidr});
    let before = json!([block("ssh", 22, "a"), block("web", 80, "b")]);
    let after = json!([block("web", 80, "b"), block("ssh", 2222, "c")]);
    let report = update("x_firewall.a", rules(before), rules(after));
    assert_eq!(paths(&report, Source::Plan), ["rule[1].cidr", "rule[1].port"]);
    assert!(finding(&report, Source::Plan, "rule[1].port").title.contains("`ssh`"));
}

#[test]
fn the_churn_of_untouched_siblings_is_told_by_the_edit() {
    let before = json!([{"port": 22, "cidr": "a", "note": "", "off": false}, {"port": 80, "cidr": "b", "note": "", "off": false}]);
    let after = json!([{"port": 22, "cidr": "a", "note": null, "off": null}, {"port": 81, "cidr": "b", "note": null, "off": null}]);
    let report = update("x_firewall.a", rules(before), rules(after));
    let shown: Vec<_> = report
        .findings
        .iter()
        .filter(|f| f.stands_out())
        .map(|f| f.path_text())
        .collect();
    assert_eq!((shown, report.findings.len()), (vec!["rule[1].port".to_owned()], 2));
}

#[test]
fn an_empty_block_that_appears_is_a_real_change() {
    let report = update("x_bucket.a", json!({"versioning": []}), json!({"versioning": [{}]}));
    assert_eq!(only(&report).cause, Cause::Requested);
}

#[test]
fn order_is_noise_only_where_the_schema_says_set() {
    let reorder = |attribute: &str, was: Value, is: Value| {
        let edit = change("x_host.a", &["update"], json!({attribute: was}), json!({attribute: is}));
        let block = json!({
            "attributes": {"groups": {"type": ["set", "string"]}, "dns": {"type": ["list", "string"]}},
            "block_types": {"rule": {"nesting_mode": "set", "block": {}}, "nic": {"nesting_mode": "list", "block": {}}},
        });
        let schema = json!({"format_version": "1.0", "provider_schemas": {"x": {"resource_schemas": {"x_host": {"block": block}}}}});
        let report = explain_texts(&[&plan(&[edit], &[]), &schema.to_string()]);
        let found = only(&report);
        assert_eq!(found.rule, "general/reordered");
        (found.harmless, found.cause.is_genuine())
    };
    let names = |name| reorder(name, json!(["a", "b"]), json!(["b", "a"]));
    let blocks = |name| reorder(name, json!([{"n": 1}, {"n": 2}]), json!([{"n": 2}, {"n": 1}]));
    assert_eq!([names("groups"), blocks("rule")], [(true, false); 2]);
    assert_eq!([names("dns"), blocks("nic"), names("unlisted")], [(false, true); 3]);
}

#[test]
fn a_very_long_list_is_paired_too() {
    let block = |n: usize| json!({"port": n, "protocol": "tcp"});
    let before: Vec<_> = (0..50_000).map(block).collect();
    let report = update("x_firewall.a", rules(json!(before)), rules(json!(before[1..])));
    assert_eq!(only(&report).path_text(), "rule[0]");

    let all_edited: Vec<_> = (50_000..100_000).map(block).collect();
    let report = update("x_firewall.a", rules(json!(before)), rules(json!(all_edited)));
    assert_eq!(only(&report).path_text(), "rule");
}

/// A value of a few levels, from so few parts that two of them often nearly agree.
fn arbitrary(random: &mut fastrand::Rng, depth: u32) -> Value {
    let object = |random: &mut fastrand::Rng| -> Value {
        ["name", "a", "b"]
            .into_iter()
            .take(random.usize(..4))
            .map(|key| (key, arbitrary(random, depth - 1)))
            .collect()
    };
    match random.u32(..if depth == 0 { 6 } else { 10 }) {
        0 => Value::Null,
        1 => json!(""),
        2 => json!(random.bool()),
        3 => json!(random.u8(..2)),
        4 | 5 => json!(["x", "y"][random.usize(..2)]),
        6 => object(random),
        7 => (0..random.usize(..3)).map(|_| arbitrary(random, depth - 1)).collect(),
        _ => (0..random.usize(..4)).map(|_| object(random)).collect(),
    }
}

#[test]
fn every_difference_has_a_finding_and_none_in_a_plan_is_folded_without_proof() {
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..1500 {
        let (before, after) = (arbitrary(&mut random, 3), arbitrary(&mut random, 3));
        let report = update("x_thing.a", json!({"v": before, "n": 1}), json!({"v": after, "n": 2}));
        let found: Vec<_> = report
            .findings
            .iter()
            .filter(|f| f.path_text().starts_with('v'))
            .collect();
        assert_eq!(found.is_empty(), before == after, "{before} -> {after}");
        assert!(found.iter().all(|f| !f.harmless), "{before} -> {after}");
    }
}

/// The report on plan text that updates one resource with these lines.
fn text(lines: &str) -> Report {
    explain_texts(&[&format!(
        "  # x_host.a will be updated in-place\n  ~ resource \"x_host\" \"a\" {{\n{lines}\n    }}\n\n\
         Plan: 0 to add, 1 to change, 0 to destroy.\n"
    )])
}

#[test]
fn blocks_that_plan_text_abridges_keep_its_pairing() {
    let block = |from, to| {
        format!(
            "      ~ rule {{\n          ~ port = {from} -> {to}\n            # (3 unchanged attributes hidden)\n        }}\n"
        )
    };
    assert_eq!(
        paths(&text(&(block(1, 2) + &block(2, 1))), Source::Plan),
        ["rule[0].port", "rule[1].port"]
    );
}

#[test]
fn a_removed_element_is_found_beside_hidden_ones() {
    let lines = "      ~ disks = [\n          - {\n              - dev = \"vdb\" -> null\n            },\n            \
                 # (2 unchanged elements hidden)\n        ]";
    assert_eq!(only(&text(lines)).title, "`disks[0]` is removed");
}
