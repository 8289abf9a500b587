//! The harness notices a report that is spoilt in each of the ways that it looks for.

use plansift_core::report::{Cause, Effect, Source, Step, Verdict};
use plansift_core::{Report, explain};
use recordings::{Level, Measure};

use super::recording;

/// Checks that the measure holds on the recording's report, and no longer once the report is spoilt.
#[track_caller]
fn notices(measure: Measure, name: &str, spoil: impl Fn(&mut Report)) {
    let recording = recording(name);
    let is_missed = |report: &Report| {
        let checks = recordings::check(recording, Level::All, Ok(report.clone()));
        checks.iter().any(|check| check.measure == measure && !check.held)
    };
    let mut report = recording.explain(Level::All).unwrap();
    assert!(!is_missed(&report), "{name} is a miss as it is");
    spoil(&mut report);
    assert!(is_missed(&report), "the spoilt report of {name} passes");
}

fn dismiss(report: &mut Report) {
    for finding in &mut report.findings {
        finding.cause = Cause::Provider;
        finding.effect = Effect::None;
        finding.harmless = true;
    }
}

#[test]
fn a_missing_report_or_finding_is_noticed() {
    let checks = recordings::check(recording("disk-grown"), Level::All, explain(&[]));
    assert!(checks.iter().any(|it| it.measure == Measure::NoReport && !it.held));
    notices(Measure::Unaccounted, "disk-grown", |report| report.findings.clear());
}

#[test]
fn a_leaf_needs_a_finding_of_its_own() {
    notices(Measure::LeafLeftOut, "disk-grown", |report| {
        for finding in &mut report.findings {
            finding.path.truncate(2);
            finding.path.push(Step::Key("target".to_owned()));
        }
    });
    notices(Measure::LeafLeftOut, "disk-grown", |report| {
        dismiss(report);
        for finding in &mut report.findings {
            finding.path.truncate(1);
        }
    });
}

#[test]
fn a_wrong_cause_is_noticed() {
    notices(Measure::Dismissed, "disk-grown", dismiss);
    notices(Measure::Overclaimed, "disk-shadowed-block", |report| {
        report.findings[0].cause = Cause::Requested;
    });
    notices(Measure::FalseAlarm, "vm-clean", |report| {
        report.findings = recording("disk-grown").explain(Level::All).unwrap().findings;
        report.findings[0].source = Source::Server;
    });
}

#[test]
fn denied_harm_and_the_wrong_device_are_noticed() {
    notices(Measure::HarmMissed, "disk-removed", |report| {
        report.resources[0].outcome.destroys = Some(false);
    });
    notices(Measure::WrongDevice, "disk-removed", |report| {
        report.resources[0].calls = Some(vec!["one.vm.detach 99".to_owned()]);
    });
}

#[test]
fn a_planted_secret_is_noticed() {
    let plan = &recording("core-secret-unmarked").plan;
    let secret = &plan["resource_changes"][0]["change"]["after"]["context"]["ONEAPP_ADMIN_PASSWORD"];
    notices(Measure::Leak, "core-secret-unmarked", |report| {
        report.findings[0].why = secret.to_string();
    });
}

#[test]
fn a_verdict_or_an_outcome_against_the_steps_is_noticed() {
    notices(Measure::Contradiction, "disk-shadowed-block", |report| {
        report.summary.verdict = Verdict::AsPlanned;
    });
    notices(Measure::Contradiction, "disk-grown", |report| {
        report.summary.verdict = Verdict::Surprises;
    });
    notices(Measure::Contradiction, "disk-grown", |report| {
        report.resources[0].outcome.fails = Some(true);
    });
    notices(Measure::Contradiction, "nic-address-out-of-range", |report| {
        let steps = &mut report.resources[0].steps;
        steps.push(steps[0].clone());
    });
}
