//! Seeded random plans, for what must hold of every plan.

use base64::Engine as _;
use fastrand::Rng;
use plansift_core::report::{Report, Source, Step};
use serde_json::{Map, Value, json};

use super::{outputs, printed};
use crate::support::{change, explain_texts, plan};

const SEEDS: u64 = 300;
const TYPES: [&str; 6] = [
    "cloud_thing",
    "terraform_data",
    "opennebula_virtual_machine",
    "opennebula_virtual_network",
    "vra7_deployment",
    "libvirt_domain",
];
const KEYS: [&str; 12] = [
    "name",
    "size",
    "tags",
    "tags_all",
    "disk",
    "nic",
    "context",
    "memory",
    "description",
    "policy",
    "output",
    "resource_configuration",
];

fn value(rng: &mut Rng, depth: usize) -> Value {
    match rng.usize(..if depth == 0 { 5 } else { 8 }) {
        0 => Value::Null,
        1 => json!(rng.bool()),
        2 => json!(rng.i32(-1..4)),
        3 | 4 => json!(
            rng.choice([
                "",
                "a",
                "b",
                "1",
                "x -> \"y\" # z",
                "{\"a\": 1}",
                "{\"a\":1}",
                "one\ntwo\n",
                "é"
            ])
            .unwrap()
        ),
        5 => (0..rng.usize(..4)).map(|_| value(rng, 0)).collect(),
        6 => (0..rng.usize(..4)).map(|_| object(rng, depth - 1)).collect(),
        _ => object(rng, depth - 1),
    }
}

fn object(rng: &mut Rng, depth: usize) -> Value {
    (0..rng.usize(1..6))
        .map(|_| (rng.choice(KEYS).unwrap().to_owned(), value(rng, depth)))
        .collect::<Map<_, _>>()
        .into()
}

/// The value with some of its parts changed, dropped or reordered.
fn edited(rng: &mut Rng, original: &Value) -> Value {
    let mut part = |original: &Value| {
        if rng.usize(..4) == 0 {
            value(rng, 1)
        } else {
            edited(rng, original)
        }
    };
    match original {
        Value::Object(map) => map
            .iter()
            .map(|(key, own)| (key.clone(), part(own)))
            .collect::<Map<_, _>>()
            .into(),
        Value::Array(items) => {
            let mut items: Vec<_> = items.iter().map(part).collect();
            match rng.usize(..6) {
                0 => items.reverse(),
                1 => drop(items.pop()),
                _ => {}
            }
            items.into()
        }
        other => other.clone(),
    }
}

#[track_caller]
fn assert_accounted(report: &Report, source: Source, [before, after]: [&Value; 2], seed: u64) {
    for (key, _) in before
        .as_object()
        .unwrap()
        .iter()
        .filter(|(key, value)| after[key] != **value)
    {
        let step = Step::Key(key.clone());
        let is_found = report
            .findings
            .iter()
            .any(|finding| finding.source == source && finding.path.first() == Some(&step));
        assert!(
            is_found,
            "seed {seed}: nothing on {key} from {source:?} in {:?}: {} to {}",
            report.resources.first().map(|r| &r.address),
            before[key],
            after[key]
        );
    }
}

#[test]
fn every_difference_is_accounted_for() {
    for seed in 0..SEEDS {
        let rng = &mut Rng::with_seed(seed);
        let address = format!("{}.a", rng.choice(TYPES).unwrap());
        let stored = object(rng, 3);
        let before = edited(rng, &stored);
        let after = edited(rng, &before);
        let entry = |before: &Value, after: &Value| [change(&address, &["update"], before.clone(), after.clone())];
        let report = explain_texts(&[&plan(&entry(&before, &after), &entry(&stored, &before))]);
        assert_accounted(&report, Source::Plan, [&before, &after], seed);
        assert_accounted(&report, Source::Refresh, [&stored, &before], seed);
    }
}

/// A value as Terraform prints one that comes or goes whole.
fn print(value: &Value, sign: char) -> String {
    match value {
        Value::Array(items) if !items.is_empty() => {
            format!(
                "[\n{}]",
                items
                    .iter()
                    .map(|item| format!("{sign} {},\n", print(item, sign)))
                    .collect::<String>()
            )
        }
        Value::Object(map) => {
            format!(
                "{{\n{}}}",
                map.iter()
                    .map(|(key, part)| format!("{sign} \"{key}\" = {}\n", print(part, sign)))
                    .collect::<String>()
            )
        }
        other => other.to_string(),
    }
}

#[test]
fn every_difference_in_plan_text_is_accounted_for() {
    for seed in 0..SEEDS {
        let rng = &mut Rng::with_seed(seed);
        let before = object(rng, 3);
        let after = edited(rng, &before);
        let changed = before
            .as_object()
            .unwrap()
            .iter()
            .filter(|(key, value)| after[key] != **value);
        let lines = changed.map(|(key, old)| format!("~ {key} = {} -> {}\n", print(old, '-'), print(&after[key], '+')));
        let body = lines.collect::<String>() + "# (3 unchanged attributes hidden)";
        let report = explain_texts(&[&printed(&body).replace("cloud_thing", rng.choice(TYPES).unwrap())]);
        assert!(
            report.warnings.iter().all(|warning| !warning.partial),
            "seed {seed}: {:?}",
            report.warnings
        );
        assert_accounted(&report, Source::Plan, [&before, &after], seed);
    }
}

/// Puts copies of a secret into some strings and keys.
fn plant(rng: &mut Rng, target: &mut Value, secret: &str) {
    match target {
        Value::Object(map) => {
            map.values_mut().for_each(|part| plant(rng, part, secret));
            map.extend((rng.usize(..8) == 0).then(|| (secret.to_owned(), json!("keyed"))));
        }
        Value::Array(items) => items.iter_mut().for_each(|item| plant(rng, item, secret)),
        Value::String(text) => {
            let script = format!("#!/bin/sh\njoin {secret}\nsleep {}\n", rng.u8(..));
            *text = match rng.usize(..6) {
                0 => secret.to_owned(),
                // Long values are cut, and the cut may fall inside the secret.
                1 => format!("{}{secret}{text}", "x ".repeat(rng.usize(..160))),
                2 => json!({"a": [secret], "b": "b".repeat(90)}).to_string(),
                3 => base64::engine::general_purpose::STANDARD.encode(script),
                _ => script,
            }
        }
        _ => {}
    }
}

#[test]
fn a_planted_secret_reaches_no_output() {
    for seed in 0..SEEDS {
        let rng = &mut Rng::with_seed(seed);
        let core: String = (0..10).map(|_| rng.alphanumeric()).collect();
        let secret = format!("{core}{}7", rng.choice(["-", "\"", "'", "<&>", "\\", " ${é}"]).unwrap());
        let mut sides = [(); 3].map(|()| object(rng, 2));
        sides.iter_mut().for_each(|side| plant(rng, side, &secret));
        let [stored, before, after] = sides;
        let address = format!("{}.a", rng.choice(TYPES).unwrap());
        let actions = rng
            .choice([&["update"][..], &["delete", "create"], &["create"], &["delete"]])
            .unwrap();
        let mut entries = [
            change(&address, actions, before.clone(), after),
            change(&address, &["update"], stored, before),
        ];
        if rng.bool() {
            entries
                .iter_mut()
                .for_each(|entry| entry["address"] = json!(format!("{address}[{}]", json!(secret))));
        }
        let mut holder = change(
            "cloud_vault.v",
            &["no-op"],
            json!({"code": secret}),
            json!({"code": secret}),
        );
        holder["change"]["after_sensitive"] = json!({"code": true});
        let [planned, drifted] = entries;
        let outputs = outputs(&explain_texts(&[&plan(&[holder, planned], &[drifted])]));
        assert!(
            !outputs.contains(&core[..6]),
            "seed {seed}: {:?}",
            outputs.lines().find(|line| line.contains(&core[..6]))
        );
    }
}
