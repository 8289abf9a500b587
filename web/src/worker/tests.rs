use plansift_core::report::{Cause, Effect};
use plansift_render::presentation::{Form, Impact, Listing, Tone};
use serde_json::{Value, json};

use super::index::ReportIndex;
use crate::protocol::{Card, Item, Page, Query, Toggle, View};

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

fn cards(page: &Page) -> Vec<&Card> {
    let cards = page.items.iter().filter_map(|item| match item {
        Item::Card(card) => Some(&**card),
        Item::Plan(..) => None,
    });
    cards.collect()
}

fn places(page: &Page) -> Vec<usize> {
    cards(page).iter().map(|card| card.index).collect()
}

fn search(words: &str) -> Query {
    Query {
        search: words.into(),
        ..Query::default()
    }
}

#[test]
fn shows_the_same_change_once_and_gives_each_member_its_own_card() {
    let same = || ("", vec![finding("memory", json!({}))]);
    let mut index = index_of(vec![same(), ("", vec![finding("cpu", json!({}))]), same()]);
    let page = index.page(&Query::default(), 0);
    assert_eq!((places(&page), page.matches.changes), (vec![0, 1], 3));
    let members: Vec<_> = cards(&page)[0].members.iter().map(|member| member.index).collect();
    assert_eq!(members, [0, 2]);
    assert_eq!(
        index.card(&Query::default(), 0, 2).unwrap().findings[0].address,
        "vm.n2"
    );
    assert!(index.card(&Query::default(), 0, 1).is_none());
}

#[test]
fn a_filter_does_not_group_resources_whose_other_harm_differs() {
    let loss = |size: &str| finding(size, json!({"effect": "destructive", "loses": "data", "lost": size}));
    let mut index = index_of(vec![
        ("", vec![loss("100 GiB"), loss("4 GiB")]),
        ("", vec![loss("4 GiB")]),
        ("", vec![loss("4 GiB")]),
    ]);
    let page = index.page(&search("(4 gib)"), 0);
    let shapes: Vec<_> = cards(&page)
        .iter()
        .map(|card| (card.members.len(), card.hidden))
        .collect();
    assert_eq!(shapes, [(1, 1), (2, 0)]);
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
fn each_filter_narrows_the_list() {
    let detached = json!({"effect": "destructive", "cause": "provider", "surprise": true});
    let noise = json!({"harmless": true, "cause": "computed", "effect": "none"});
    let mut index = index_of(vec![
        ("", vec![finding("Disk vdb", detached), finding("memory", json!({}))]),
        (
            "",
            vec![finding("tags", json!({"cause": "drift"})), finding("disk order", noise)],
        ),
    ]);
    assert_eq!(index.overview().toggles, [2, 2, 1]);
    let mut titles = |change: &dyn Fn(&mut Query)| {
        let mut query = Query::default();
        change(&mut query);
        let page = index.page(&query, 0);
        let titles = cards(&page)
            .into_iter()
            .flat_map(|card| &card.findings)
            .map(|it| it.title.clone());
        titles.collect::<Vec<_>>()
    };
    let destructive = Impact {
        effect: Effect::Destructive,
        loses: None,
    };
    assert_eq!(titles(&|query| query.search = "VDB disk".into()), ["Disk vdb"]);
    assert_eq!(titles(&|query| query.cause = Some(Cause::Drift)), ["tags"]);
    assert_eq!(titles(&|query| query.impact = Some(destructive)), ["Disk vdb"]);
    assert_eq!(titles(&|query| query.only = Some(Toggle::Genuine)), ["memory", "tags"]);
    assert_eq!(titles(&|query| query.only = Some(Toggle::Artefacts)), ["Disk vdb"]);
    assert_eq!(titles(&|query| query.only = Some(Toggle::Surprises)), ["Disk vdb"]);
    assert_eq!(
        titles(&|query| query.view = View::Entries(Listing::Harmless)),
        ["disk order"]
    );
}

#[test]
fn shows_what_apply_does_beside_harmless_findings_only_where_there_are_no_others() {
    let noise = || finding("order", json!({"harmless": true, "cause": "computed"}));
    let mut index = index_of(vec![
        ("", vec![finding("memory", json!({})), noise()]),
        ("", vec![noise()]),
    ]);
    let query = Query {
        view: View::Entries(Listing::Harmless),
        ..Query::default()
    };
    let forms: Vec<_> = cards(&index.page(&query, 0)).iter().map(|card| card.form).collect();
    assert_eq!(forms, [Form::Findings, Form::Whole]);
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
fn the_pages_of_a_long_list_hold_each_entry_once() {
    let rows = (0..300).map(|n| ("", vec![finding(&n.to_string(), json!({}))]));
    let mut index = index_of(rows.collect());
    let overview = index.overview();
    assert!(overview.list.items.len() < 30 && overview.report.findings.is_empty());
    let mut all = places(&overview.list);
    for &from in &overview.list.later_pages {
        all.extend(places(&index.page(&Query::default(), from)));
    }
    assert_eq!(all, (0..300).collect::<Vec<_>>());
}
