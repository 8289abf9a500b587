//! Users' text stays text: each free string of a report is replaced by markup, and no view may gain any structure.

use std::sync::LazyLock;

use plansift_core::Report;
use plansift_render as render;
use pulldown_cmark::{Event, Options, Parser, Tag};
use serde_json::Value;

use crate::Project;

const TEXTS: [&str; 9] = [
    "<script>alert(1)</script> &amp; ]]> <!--",
    "\u{1b}[2J\u{1b}]0;title\u{7}\r\u{0}\u{9b}\u{202e}\u{ffff}",
    "a | b \\| c\n\n# heading\n- item\n> quote",
    "[link](https://example.com) ![image](x) <https://example.com> **b** _i_ ~~s~~",
    "```\n</details>\n````` <b>`x``y`",
    "1. first",
    "    indented\\",
    "--- ",
    "/merge @everyone",
];

static TODAY: LazyLock<[Value; 2]> =
    LazyLock::new(|| ["disk-grown", "disk-shadowed-block"].map(|case| Project::of(case).report("plan.json evidence")));

fn report_with(text: &str) -> Report {
    /// The keys whose strings are words of the report's own vocabulary.
    const FIXED: [&str; 13] = [
        "format_version",
        "verdict",
        "source",
        "cause",
        "confidence",
        "effect",
        "loses",
        "odd",
        "change",
        "language",
        "action",
        "kind",
        "fate",
    ];
    fn replace(value: &mut Value, text: &str) {
        match value {
            Value::String(string) => text.clone_into(string),
            Value::Array(items) => items.iter_mut().for_each(|item| replace(item, text)),
            Value::Object(fields) => {
                fields
                    .iter_mut()
                    .filter(|(key, _)| !FIXED.contains(&key.as_str()))
                    .for_each(|(_, v)| replace(v, text));
            }
            _ => {}
        }
    }
    let mut report: Value = serde_json::from_str(include_str!("../fixtures/report-v1.json")).unwrap();
    replace(&mut report, text);
    // A plain change and a group of two, with the lines of the annotated plan.
    for (number, today) in [&TODAY[0], &TODAY[1], &TODAY[1]].into_iter().enumerate() {
        for list in ["findings", "resources"] {
            let mut first = today[list][0].clone();
            replace(&mut first, text);
            first["address"] = format!("{text}{number}").into();
            report[list].as_array_mut().unwrap().push(first);
        }
    }
    serde_json::from_value(report).unwrap()
}

fn views(report: &Report) -> [String; 8] {
    let mut options = render::TextOptions::default();
    options.unfold = true;
    [
        render::text(report, &options),
        render::markdown(report, &Default::default()),
        render::html(report),
        render::junit(report, &|_| true),
        render::sarif(report, &|_| None),
        render::json(report),
        render::provider_issue(report, &report.resources[0]),
        render::plan(report, &options),
    ]
}

#[test]
fn no_view_holds_a_control_character() {
    for view in views(&report_with(TEXTS[1])) {
        assert_eq!(
            view.chars().find(|&c| (c.is_control() && c != '\n') || c == '\u{202e}'),
            None
        );
    }
}

#[test]
fn markdown_gains_no_markup() {
    let structure = |text| {
        let mut options = render::MarkdownOptions::default();
        options.max_chars = usize::MAX;
        let markdown = render::markdown(&report_with(text), &options);
        let events = Parser::new_ext(&markdown, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH);
        let shape = |event| match event {
            Event::Text(_) | Event::Code(_) => None,
            Event::Start(Tag::CodeBlock(_)) => Some("code".to_owned()),
            other => Some(format!("{other:?}")),
        };
        events.filter_map(shape).collect::<Vec<_>>()
    };
    let plain = structure("plain");
    for text in TEXTS {
        assert!(structure(text) == plain, "{text}");
    }
}

#[test]
fn markdown_mentions_nobody_and_runs_no_quick_action() {
    let markdown = render::markdown(&report_with(TEXTS[8]), &Default::default());
    let outside_code: String = markdown
        .split("```")
        .step_by(2)
        .flat_map(|part| part.split('`').step_by(2))
        .collect();
    assert!(
        outside_code.contains("everyone") && !outside_code.contains("@everyone") && !outside_code.contains("\n/merge")
    );
}

#[test]
fn html_and_junit_gain_no_element() {
    let tags = |text| {
        let [_, _, html, junit, ..] = views(&report_with(text));
        let elements = crate::xml::elements(&junit).len();
        (
            html.replace("<code>", "").replace("</code>", "").matches('<').count(),
            elements,
        )
    };
    for text in TEXTS {
        assert_eq!(tags(text), tags("plain"), "{text}");
    }
}

#[test]
fn no_value_becomes_a_command_in_a_ci_log() {
    for text in ["a\n::error::b", "::error::b", "a ##[error]b ##vso[task.complete]"] {
        let report = report_with(text);
        let shown = render::text(&report, &Default::default()) + &render::plan(&report, &Default::default());
        assert!(shown.contains("error"));
        for line in shown.lines() {
            assert!(!line.trim_start().starts_with("::"), "{line}");
            assert!(!line.contains("##[") && !line.contains("##vso["), "{line}");
        }
    }
    let mut report = report_with("fe80::1");
    report.findings[0].evidence = vec!["NAME = a\nb".to_owned()];
    let shown = render::text(&report, &Default::default());
    assert!(shown.contains("NAME = a\\nb") && !shown.contains("\\::"), "{shown}");
}
