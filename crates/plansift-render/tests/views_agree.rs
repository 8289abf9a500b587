//! The terminal, Markdown and HTML views give the same tones, and none is calm about harm.
//!
//! `tests/browser/views.test.js` holds the page to the HTML view.

use plansift_core::Report;
use plansift_render::presentation::Tone;
use plansift_render::{MarkdownOptions, TextOptions};
use serde_json::{Value, json};

const CALM_EFFECTS: [&str; 4] = ["none", "state_only", "create", "update"];
const HARMFUL_EFFECTS: [&str; 6] = ["remains", "ignored", "restart", "duplicates", "fails", "destructive"];

const GREEN: &str = "\u{1b}[32m";
const YELLOW: &str = "\u{1b}[33m";
const RED: &str = "\u{1b}[31m";

/// A report of one requested update, in which the given fields of the finding and of the resource are replaced.
fn report(verdict: &str, finding_fields: Value, resource_fields: Value) -> Report {
    let finding = json!({
        "address": "vm.db", "source": "plan", "path": ["disk"], "cause": "requested", "confidence": "proven",
        "effect": "update", "harmless": false, "rule": "test/rule", "title": "TITLE",
    });
    let resource = json!({
        "address": "vm.db", "type": "vm", "action": "update", "modelled": true, "provider": "test",
        "outcome": {"destroys": false, "restarts": false, "fails": false},
        "calls": null,
    });
    let summary = json!({
        "verdict": verdict, "headline": "HEADLINE", "changes": 1, "harmless": 0, "surprises": 0, "unmodelled": 0,
        "accepted": 0,
    });
    let report = json!({
        "format_version": "1", "summary": summary, "warnings": [], "needs": [],
        "findings": [merged(finding, finding_fields)], "resources": [merged(resource, resource_fields)],
    });
    serde_json::from_value(report).unwrap()
}

fn merged(mut object: Value, fields: Value) -> Value {
    let Value::Object(fields) = fields else {
        return fields;
    };
    for (name, value) in fields {
        object[&name] = merged(object[&name].take(), value);
    }
    object
}

fn terminal(report: &Report) -> String {
    let mut options = TextOptions::default();
    options.colour = true;
    plansift_render::text(report, &options)
}

fn markdown(report: &Report) -> String {
    plansift_render::markdown(report, &MarkdownOptions::default())
}

/// The tone of the first line that holds `needle`, read from a view's marks for good, caution and danger.
fn tone_of_line(view: &str, needle: &str, marks: [&str; 3]) -> Tone {
    let line = view.lines().find(|line| line.contains(needle)).unwrap();
    let before = &line[..line.find(needle).unwrap()];
    let mut tones = [Tone::Good, Tone::Caution, Tone::Danger].into_iter().zip(marks);
    tones
        .find(|(_, mark)| before.contains(mark))
        .map_or(Tone::Plain, |(tone, _)| tone)
}

/// The tone that the terminal, Markdown and HTML views each give to their line.
fn tones(report: &Report, needles: [&str; 3]) -> [Tone; 3] {
    let classes = ["class=\"good\"", "class=\"caution\"", "class=\"danger\""];
    [
        tone_of_line(&terminal(report), needles[0], [GREEN, YELLOW, RED]),
        tone_of_line(&markdown(report), needles[1], ["✅", "⚠️", "🛑"]),
        tone_of_line(&plansift_render::html(report), needles[2], classes),
    ]
}

fn verdict_tones(report: &Report) -> [Tone; 3] {
    tones(report, ["HEADLINE", "plansift:", "HEADLINE"])
}

fn finding_tones(report: &Report) -> [Tone; 3] {
    tones(report, ["TITLE"; 3])
}

fn sarif_level(report: &Report) -> Value {
    let mut log: Value = serde_json::from_str(&plansift_render::sarif(report, &|_| None)).unwrap();
    log["runs"][0]["results"][0]["level"].take()
}

#[test]
fn a_requested_change_that_does_no_harm_is_calm() {
    for effect in CALM_EFFECTS {
        let report = report("as_planned", json!({"effect": effect}), json!({}));
        assert_eq!(verdict_tones(&report), [Tone::Good; 3], "{effect}");
        assert_eq!(finding_tones(&report), [Tone::Plain; 3], "{effect}");
        assert_eq!(sarif_level(&report), "note", "{effect}");
    }
}

#[test]
fn harm_is_not_calm_when_it_is_requested_or_accepted() {
    for effect in HARMFUL_EFFECTS {
        let requested = json!({"effect": effect});
        let accepted = json!({"effect": effect, "cause": "provider", "surprise": true, "accepted": "Agreed"});
        for finding in [requested, accepted] {
            let report = report("as_planned", finding.clone(), json!({}));
            assert_eq!(verdict_tones(&report), [Tone::Caution; 3], "{finding}");
            assert_eq!(finding_tones(&report), [Tone::Caution; 3], "{finding}");
            assert_eq!(sarif_level(&report), "warning", "{finding}");
        }
    }
}

#[test]
fn a_surprise_is_a_danger() {
    for effect in HARMFUL_EFFECTS {
        let report = report("surprises", json!({"effect": effect, "surprise": true}), json!({}));
        assert_eq!(verdict_tones(&report), [Tone::Danger; 3], "{effect}");
        assert_eq!(finding_tones(&report), [Tone::Danger; 3], "{effect}");
        assert_eq!(sarif_level(&report), "error", "{effect}");
    }
}

#[test]
fn an_unknown_effect_is_not_calm_but_is_no_warning_in_sarif() {
    let report = report("as_planned", json!({"effect": "unknown"}), json!({"modelled": false}));
    assert_eq!(verdict_tones(&report), [Tone::Caution; 3]);
    assert_eq!(finding_tones(&report), [Tone::Caution; 3]);
    assert_eq!(sarif_level(&report), "note");
}

#[test]
fn harm_that_only_the_resource_shows_is_not_calm() {
    let resources = [
        json!({"outcome": {"destroys": true}}),
        json!({"outcome": {"restarts": true}}),
        json!({"outcome": {"fails": true}}),
        json!({"outcome": {"destroys": null}}),
        json!({"outcome": {"restarts": null}}),
        json!({"steps": [{"text": "Powers off", "effect": "restart"}]}),
        json!({"devices": [{"kind": "disk", "name": "vdb", "fate": "detached"}]}),
    ];
    for resource in resources {
        let report = report("as_planned", json!({}), resource.clone());
        assert_eq!(verdict_tones(&report), [Tone::Caution; 3], "{resource}");
    }
    let grown = json!({"devices": [{"kind": "disk", "name": "vdb", "fate": "grown"}]});
    assert_eq!(verdict_tones(&report("as_planned", json!({}), grown)), [Tone::Good; 3]);
}

#[test]
fn a_harmful_step_stands_out_in_every_view() {
    let steps = json!([{"text": "Powers off", "effect": "restart"}, {"text": "Renames", "effect": "update"}]);
    let report = report("as_planned", json!({}), json!({"steps": steps}));
    assert!(terminal(&report).contains(&format!("{YELLOW}Powers")));
    assert!(terminal(&report).contains("2. Renames"));
    assert!(markdown(&report).contains("1. **Powers off**\n2. Renames"));
    assert!(plansift_render::html(&report).contains("<li class=\"caution\">Powers off</li><li>Renames</li>"));
}

#[test]
fn a_resource_that_is_cut_to_one_line_keeps_its_sign() {
    let report = report(
        "as_planned",
        json!({"effect": "restart", "cause": "drift", "why": "long ".repeat(400)}),
        json!({}),
    );
    let mut options = MarkdownOptions::default();
    options.max_chars = MarkdownOptions::SMALLEST;
    assert!(plansift_render::markdown(&report, &options).contains("- ⚠️ `db`: TITLE (restarts;"));
}

#[test]
fn wording_changes_nothing_but_itself() {
    let views = |text: &str| {
        let finding = json!({"fixes": [{"summary": "First"}, {"summary": text}]});
        let report = report(
            "as_planned",
            finding,
            json!({"outcome": {"recurs": true}, "notes": [text]}),
        );
        [terminal(&report), markdown(&report), plansift_render::html(&report)].map(|view| view.replace(text, "TEXT"))
    };
    assert_eq!(views("Or wait for the next plan"), views("Something else"));
}
