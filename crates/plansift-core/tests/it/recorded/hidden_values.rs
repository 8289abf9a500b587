//! A report with its values hidden keeps every verdict, and no free text of the inputs.

use std::collections::BTreeSet;

use plansift_core::{Report, hide_values};
use recordings::Level;
use serde_json::{Value, json};

use super::RECORDINGS;
use crate::support::{change, explain_texts, plan};

/// The code that writes a hidden report's prose.
const FIXED_TEXT: &str = concat!(
    include_str!("../../../src/analysis/hidden_values.rs"),
    include_str!("../../../src/analysis/headline/from_findings.rs"),
    include_str!("../../../src/analysis/headline/doubts.rs"),
);
const MARK: &str = "zzfree";

/// Calls `visit` with each string of a document, and the key that it is under.
fn each_string(key: &str, value: &mut Value, visit: &mut dyn FnMut(&str, &mut String)) {
    match value {
        Value::String(text) => visit(key, text),
        Value::Array(items) => items.iter_mut().for_each(|item| each_string(key, item, visit)),
        Value::Object(map) => map.iter_mut().for_each(|(key, part)| each_string(key, part, visit)),
        _ => {}
    }
}

fn words(text: &str) -> impl Iterator<Item = String> {
    let words = text.split(|c: char| !c.is_alphabetic());
    words.filter(|word| !word.is_empty()).map(str::to_lowercase)
}

fn to_json(report: &Report) -> Value {
    serde_json::to_value(report).unwrap()
}

fn reports() -> impl Iterator<Item = (&'static str, Report)> {
    RECORDINGS.iter().flat_map(|recording| {
        let levels = recording.levels().into_iter().filter(|level| *level != Level::Vm);
        levels.map(|level| (recording.name.as_str(), recording.explain(level).unwrap()))
    })
}

/// The fields that hold ids and enums.
fn is_id(key: &str) -> bool {
    let ids = "format_version verdict source cause confidence effect loses rule odd change language action kind fate";
    ids.split(' ').any(|id| id == key)
}

#[test]
fn every_word_is_fixed_text_or_part_of_an_address_or_of_an_attributes_name() {
    let reference = serde_json::to_string(&plansift_core::rules()).unwrap();
    let fixed: BTreeSet<_> = words(FIXED_TEXT).chain(words(&reference)).collect();
    for (name, report) in reports() {
        let mut hidden = to_json(&hide_values(&report));
        let mut allowed = BTreeSet::new();
        each_string("", &mut hidden, &mut |key, text| {
            if is_id(key) || matches!(key, "address" | "addresses" | "path" | "code") {
                allowed.extend(words(text));
            }
        });
        each_string("", &mut hidden, &mut |key, text| {
            let is_target = key == "name" && text.len() == 3;
            let free = words(text).find(|word| !fixed.contains(word) && !allowed.contains(word));
            assert!(free.is_none() || is_target, "{name}: {free:?} in {key}");
        });
    }
}

/// Whatever text of the inputs a report may quote, it does so in one of these strings.
#[test]
fn nothing_that_is_written_into_the_strings_of_a_report_comes_through() {
    for (name, report) in reports() {
        let mut marked = to_json(&report);
        each_string("", &mut marked, &mut |key, text| {
            if !is_id(key) && !matches!(key, "address" | "addresses" | "path" | "code") {
                *text += MARK;
            }
        });
        for finding in marked["findings"].as_array_mut().unwrap() {
            finding["accepted"] = json!(MARK);
            finding["fixes"] = json!([{"summary": MARK, "code": MARK, "caution": MARK}]);
            for step in finding["path"].as_array_mut().unwrap().iter_mut().skip(1) {
                *step = json!(MARK);
            }
        }
        let hidden = to_json(&hide_values(&serde_json::from_value(marked).unwrap()));
        assert!(!hidden.to_string().contains(MARK), "{name}: {hidden:#}");
    }
}

#[test]
fn every_verdict_stays() {
    let verdicts = |report: &Report| {
        let mut verdicts = Vec::new();
        for (resource, findings) in report.by_resource() {
            for it in findings {
                let judged = (it.cause, it.confidence, it.effect, it.harmless, it.surprise, it.echo);
                verdicts.push((it.address.clone(), it.rule.clone(), resource.outcome, judged));
            }
        }
        let is_partial = report.warnings.iter().any(|warning| warning.partial);
        (report.summary.verdict, is_partial, verdicts)
    };
    for (name, report) in reports() {
        let hidden = hide_values(&report);
        assert_eq!(verdicts(&hidden), verdicts(&report), "{name}");
    }
}

#[test]
fn numbers_stay_and_the_keys_of_maps_are_numbered() {
    let side = |number: u64, text| json!({"size": number, "account": number * 1_000_000_000, "name": text, "tags": {"acme": number, "initech": text}});
    let edit = change("cloud_thing.a", &["update"], side(1, "x"), side(2, "y"));
    let hidden = hide_values(&explain_texts(&[&plan(&[edit], &[])]));
    let mut shown = BTreeSet::new();
    for finding in &hidden.findings {
        let value = finding.values.as_ref().unwrap().configuration.as_ref().unwrap();
        shown.insert(format!("{} = {value}", finding.path_text()));
    }
    assert_eq!(
        Vec::from_iter(shown),
        [
            "account = (hidden)",
            "name = (hidden)",
            "size = 2",
            "tags[\"(key 1)\"] = (hidden)",
            "tags[\"(key 2)\"] = (hidden)"
        ]
    );
}
