//! What holds for the headline of every recording, at every level of input.

use std::sync::LazyLock;

use plansift_core::report::{Cause, Effect, Loss, Verdict};
use plansift_core::{Report, hide_values};

use super::sentences;
use crate::recorded::RECORDINGS;

/// The most characters in a sentence, apart from the names in it.
const LONGEST: usize = 140;

static REPORTS: LazyLock<Vec<(String, Report)>> = LazyLock::new(|| {
    let mut reports = Vec::new();
    for recording in RECORDINGS.iter() {
        for level in recording.levels() {
            let name = format!("{} at {}", recording.name, level.name());
            let report = recording.explain(level).unwrap();
            reports.push((format!("{name}, hidden"), hide_values(&report)));
            reports.push((name, report));
        }
    }
    reports
});

fn without_names(sentence: &str) -> String {
    sentence.split('`').step_by(2).collect()
}

fn says_any(sentence: &str, phrases: &[&str]) -> bool {
    phrases.iter().any(|phrase| sentence.contains(phrase))
}

#[test]
fn each_is_one_short_sentence() {
    for (name, report) in REPORTS.iter() {
        for sentence in sentences(report) {
            let words = without_names(sentence);
            let is_one = words.ends_with('.') && !words.contains(". ") && !sentence.starts_with(char::is_lowercase);
            assert!(is_one && words.len() <= LONGEST, "{name}: {sentence}");
            assert!(!words.contains("harmful change"), "{name}: {sentence}");
        }
        // A view may put the verdict and a colon before it.
        assert!(!without_names(&report.summary.headline).contains(": "), "{name}");
    }
}

#[test]
fn nobody_asked_never_stands_over_a_request() {
    for (name, report) in REPORTS.iter() {
        let headline = &report.summary.headline;
        if !headline.contains("nobody asked") {
            continue;
        }
        let first = report.findings.iter().find(|it| it.stands_out() && it.surprise);
        assert_ne!(first.unwrap().cause, Cause::Requested, "{name}: {headline}");
        if headline.starts_with("This apply restarts") && report.resources.len() == 1 {
            let mut restarts = report.findings.iter().filter(|it| it.effect == Effect::Restart);
            assert!(restarts.all(|it| it.cause != Cause::Requested), "{name}: {headline}");
        }
    }
}

#[test]
fn a_headline_that_says_nothing_changes_names_no_change() {
    for (name, report) in REPORTS.iter() {
        let headline = &report.summary.headline;
        if report.summary.verdict == Verdict::Clean {
            assert!(headline.matches("change").count() <= 1, "{name}: {headline}");
            assert!(!says_any(headline, &["`", "All 1 ", "All 2 "]), "{name}: {headline}");
        } else {
            let denials = ["no changes", "changes nothing", "harmless"];
            assert!(!says_any(headline, &denials), "{name}: {headline}");
        }
    }
}

#[test]
fn a_headline_tells_of_a_surprise_or_a_doubt_just_where_the_verdict_does() {
    let surprises = [
        "nobody asked",
        "not be intended",
        "than you asked",
        "did not ask",
        "a rename",
        "hanging `",
        "fail",
        "ignores",
        "duplicate",
        "does not deliver",
        "after this one",
        "the next one",
    ];
    let doubts = ["inputs", "refuses to plan", "an error"];
    for (name, report) in REPORTS.iter() {
        let headline = report.summary.headline.replace("a failure cannot be ruled out", "");
        let fits = match report.summary.verdict {
            Verdict::Surprises => says_any(&headline, &surprises),
            Verdict::Incomplete => says_any(&headline, &doubts),
            _ => !says_any(&headline, &surprises) && !says_any(&headline, &doubts),
        };
        assert!(fits, "{name}: {headline}");
    }
}

#[test]
fn a_loss_of_data_leads() {
    let losses = ["deletes", "loses data", "destroys", "replaces", "detaches"];
    for (name, report) in REPORTS.iter() {
        let is_lost = report.by_resource().any(|(resource, findings)| {
            resource.outcome.destroys == Some(true) && findings.iter().any(|it| it.loses == Some(Loss::Data))
        });
        let (headline, also) = (&report.summary.headline, &report.summary.also);
        assert!(!is_lost || says_any(headline, &losses), "{name}: {headline}");
        let is_deleted = also.iter().any(|it| it.contains("deletes") && !it.starts_with("Once"));
        assert!(!is_deleted || headline.contains("deletes"), "{name}: {headline}");
    }
}
