//! Every rule fires on some input, and every released id keeps working.

pub mod examples;
mod released;

use std::collections::BTreeSet;

use crate::recorded::RECORDINGS;

/// A rule that no recording fires needs a small input in `examples/`.
#[test]
fn the_rules_that_fire_are_those_of_the_reference() {
    let mut reports = Vec::new();
    for recording in RECORDINGS.iter() {
        for level in recording.levels() {
            reports.push(recording.explain(level).unwrap());
        }
    }
    for example in examples::all() {
        reports.push(recordings::explain(&example.files).unwrap());
    }
    let findings = reports.into_iter().flat_map(|report| report.findings);
    let fired: BTreeSet<_> = findings.map(|finding| finding.rule).collect();
    let listed: BTreeSet<_> = plansift_core::rules().into_iter().map(|rule| rule.id).collect();

    let idle: Vec<_> = listed.difference(&fired).collect();
    assert!(idle.is_empty(), "no input fires {idle:#?}");
    let unlisted: Vec<_> = fired.difference(&listed).collect();
    assert!(unlisted.is_empty(), "the reference lacks {unlisted:#?}");
}
