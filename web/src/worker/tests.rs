use plansift_core::report::{Cause, Effect};
use plansift_render::presentation::{Listing, Tone};
use serde_json::{Value, json};

use super::index::ReportIndex;
use crate::protocol::{CARDS_PER_CHUNK, Page, Query};

fn finding(title: &str, changes: Value) -> Value {
    let mut finding = json!({
        "source": "plan", "path": ["memory"], "cause": "requested", "confidence": "proven", "effect": "update",
        "harmless": false, "rule": "generic/change", "title": title,
    });
    finding
        .as_object_mut()
        .unwrap()
        .extend(changes.as_object().cloned().unwrap_or_default());
    finding
}

/// An index of one resource for each module and its findings.
fn index_of(rows: Vec<(&str, Vec<Value>)>) -> ReportIndex {
    let (mut resources, mut findings) = (Vec::new(), Vec::new());
    for (index, (module, own)) in rows.into_iter().enumerate() {
        let address = format!("vm.n{index}");
        resources.push(json!({
            "address": address, "type": "vm", "module": Some(module).filter(|name| !name.is_empty()),
            "action": "update", "modelled": true, "provider": "test", "calls": null,
            "outcome": {"destroys": false, "restarts": false, "fails": false},
        }));
        findings.extend(own.into_iter().map(|mut finding| {
            finding["address"] = address.clone().into();
            finding
        }));
    }
    let summary = json!({
        "verdict": "as_planned", "headline": "", "changes": 0, "harmless": 0, "surprises": 0, "unmodelled": 0, "accepted": 0,
    });
    let report = json!({
        "format_version": "1", "summary": summary, "warnings": [], "needs": [], "findings": findings, "resources": resources,
    });
    ReportIndex::new(serde_json::from_str(&report.to_string()).unwrap())
}

fn places(page: &Page) -> Vec<usize> {
    page.cards.iter().map(|card| card.index).collect()
}

#[test]
fn shows_the_same_finding_on_three_resources_once() {
    let same = || ("", vec![finding("memory", json!({}))]);
    let page = index_of(vec![same(), ("", vec![finding("cpu", json!({}))]), same(), same()]).page(&Query::default(), 0);
    assert_eq!((places(&page), page.changes), (vec![0, 1], 4));
    assert_eq!(
        page.cards[0]
            .members
            .iter()
            .map(|member| member.index)
            .collect::<Vec<_>>(),
        [0, 2, 3]
    );
    assert_eq!(
        places(&index_of(vec![same(), same()]).page(&Query::default(), 0)),
        [0, 1]
    );
}

#[test]
fn never_hides_a_different_effect_or_value_in_a_group() {
    let row = |changes| ("", vec![finding("memory", changes)]);
    let different = [json!({"effect": "restart"}), json!({"values": {"configuration": "1"}})];
    let rows = [json!({}), json!({}), json!({})]
        .into_iter()
        .chain(different)
        .map(row)
        .collect();
    assert_eq!(places(&index_of(rows).page(&Query::default(), 0)), [0, 3, 4]);
}

#[test]
fn the_overview_is_not_calm_about_a_requested_deletion() {
    let tone = |effect| {
        index_of(vec![("", vec![finding("disk", json!({"effect": effect}))])])
            .overview()
            .tone
    };
    assert_eq!(tone("update"), Tone::Good);
    assert_eq!(tone("destructive"), Tone::Caution);
}

#[test]
fn filters_findings_and_counts_those_that_it_hides() {
    let mut index = index_of(vec![
        (
            "",
            vec![
                finding("Disk vdb", json!({"effect": "destructive"})),
                finding("memory", json!({})),
            ],
        ),
        (
            "",
            vec![
                finding("tags", json!({"cause": "drift"})),
                finding("disk order", json!({"harmless": true})),
            ],
        ),
    ]);
    let page = index.page(
        &Query {
            search: "VDB disk".into(),
            ..Query::default()
        },
        0,
    );
    assert_eq!(
        (places(&page), page.cards[0].findings.len(), page.cards[0].hidden),
        (vec![0], 1, 1)
    );
    assert_eq!(
        places(&index.page(
            &Query {
                cause: Some(Cause::Drift),
                ..Query::default()
            },
            0
        )),
        [1]
    );
    assert_eq!(
        places(&index.page(
            &Query {
                effect: Some(Effect::Destructive),
                ..Query::default()
            },
            0
        )),
        [0]
    );
    let page = index.page(
        &Query {
            listing: Listing::Harmless,
            search: "disk".into(),
            ..Query::default()
        },
        0,
    );
    assert_eq!((places(&page), page.changes, page.harmless), (vec![1], 1, 1));
}

#[test]
fn shows_what_apply_does_on_one_card_only() {
    let noise = || finding("order", json!({"harmless": true}));
    let mut index = index_of(vec![
        ("", vec![finding("memory", json!({})), noise()]),
        ("", vec![noise()]),
    ]);
    let mut shows_apply = |listing| {
        let page = index.page(
            &Query {
                listing,
                ..Query::default()
            },
            0,
        );
        page.cards.iter().map(|card| card.shows_apply).collect::<Vec<_>>()
    };
    assert_eq!(shows_apply(Listing::Changes), [true]);
    assert_eq!(shows_apply(Listing::Harmless), [false, true]);
}

#[test]
fn offers_the_instances_of_a_module_as_one_choice() {
    let modules = ["", r#"module.a["x]\"["].module.b[0]"#, r#"module.a["y"].module.b[1]"#];
    let mut index = index_of(modules.map(|module| (module, vec![finding(module, json!({}))])).into());
    assert_eq!(index.overview().modules, ["module.a.module.b", "root module"]);
    let query = Query {
        module: Some("module.a.module.b".into()),
        ..Query::default()
    };
    assert_eq!(places(&index.page(&query, 0)), [1, 2]);
}

#[test]
fn sends_a_long_list_a_chunk_at_a_time() {
    let mut index = index_of(
        (0..30)
            .map(|n| ("", vec![finding(&n.to_string(), json!({}))]))
            .collect(),
    );
    let overview = index.overview();
    assert!(overview.list.is_none() && overview.report.findings.is_empty());
    let page = index.page(&Query::default(), CARDS_PER_CHUNK);
    assert_eq!(
        (page.length, places(&page)),
        (30, (CARDS_PER_CHUNK..2 * CARDS_PER_CHUNK).collect())
    );
}
