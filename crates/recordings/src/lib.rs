//! Holds plansift's reports to recorded runs: to each one's `truth.json`, and to the invariants of any report.
//!
//! It sees only the core's public API and the plan's JSON, so it shares no logic with what it checks.

mod labels;
mod leaves;
mod measure;
mod recording;
mod steps;
mod table;
mod truth;

use plansift_core::{Error, Report};
use plansift_render::{MarkdownOptions, TextOptions};
use serde_json::Value;

pub use labels::words;
pub use leaves::is_derived;
pub use measure::{Check, Measure};
pub use recording::{File, Level, Recording, explain, folder};
pub use table::table;

/// Every check of one recording at one level of input.
pub struct Run<'a> {
    pub recording: &'a Recording,
    pub level: Level,
    pub checks: Vec<Check>,
}

impl Run<'_> {
    /// The checks that did not hold.
    pub fn misses(&self) -> impl Iterator<Item = &Check> {
        self.checks.iter().filter(|check| !check.held)
    }
}

/// Explains each recording at each level, and checks the reports.
pub fn run(recordings: &[Recording]) -> Vec<Run<'_>> {
    let mut runs = Vec::new();
    for recording in recordings {
        for level in recording.levels() {
            let checks = check(recording, level, recording.explain(level));
            runs.push(Run {
                recording,
                level,
                checks,
            });
        }
    }
    runs
}

/// Checks what plansift made of a recording at one level.
pub fn check(recording: &Recording, level: Level, result: Result<Report, Error>) -> Vec<Check> {
    let truth = &recording.truth;
    let mut checks = labels::check(truth, level, result.as_ref().ok());
    let report = match result {
        Ok(report) => report,
        Err(error) => {
            checks.push(Check::no_faults(Measure::NoReport, "", &[error.to_string()]));
            return checks;
        }
    };
    checks.push(Check::no_faults(Measure::NoReport, "", &[]));
    if level == Level::Text {
        // The text hides unchanged blocks, so its leaves are not those of the JSON.
        checks.push(steps::check(&report));
    } else {
        checks.extend(invariants(&recording.plan, &report));
    }
    if !truth.secrets.is_empty() {
        checks.push(check_secrets(&truth.secrets, &report));
    }
    checks
}

/// The checks that need no truth, on the report of any plan JSON.
pub fn invariants(plan: &Value, report: &Report) -> Vec<Check> {
    let mut checks = leaves::check(plan, report);
    checks.push(steps::check(report));
    checks
}

/// The report in every format, each with its name.
fn outputs(report: &Report) -> Vec<(&'static str, String)> {
    let mut unfolded = TextOptions::default();
    unfolded.unfold = true;
    let mut outputs = vec![
        ("JSON", plansift_render::json(report)),
        ("text", plansift_render::text(report, &unfolded)),
        (
            "Markdown",
            plansift_render::markdown(report, &MarkdownOptions::default()),
        ),
        ("the annotated plan", plansift_render::plan(report, &unfolded)),
        ("HTML", plansift_render::html(report)),
        ("SARIF", plansift_render::sarif(report, &|_| None)),
        ("JUnit", plansift_render::junit(report, &|_| true)),
    ];
    for resource in &report.resources {
        outputs.push(("an issue's text", plansift_render::provider_issue(report, resource)));
    }
    outputs
}

fn check_secrets(secrets: &[String], report: &Report) -> Check {
    let mut leaks = Vec::new();
    for (format, output) in outputs(report) {
        if secrets.iter().any(|secret| output.contains(secret)) {
            leaks.push(format!("a secret shows in {format}"));
        }
    }
    Check::no_faults(Measure::Leak, "", &leaks)
}
