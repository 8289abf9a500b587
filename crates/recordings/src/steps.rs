//! A report agrees with itself: the outcome and the verdict follow from the steps.

use plansift_core::Report;
use plansift_core::report::{Cause, Effect, Finding, Loss, Resource, Verdict};

use crate::labels::is_harmless;
use crate::{Check, Measure};

/// Lists each way in which the report contradicts itself.
pub fn check(report: &Report) -> Check {
    let verdict = report.summary.verdict;
    let mut found = Vec::new();
    for (resource, findings) in report.by_resource() {
        let claims = outcome_claims(resource, findings)
            .into_iter()
            .chain(verdict_claims(verdict, resource, findings));
        for (broken, how) in claims {
            if broken {
                found.push(format!("{}: {how}", resource.address));
            }
        }
    }
    if verdict == Verdict::Surprises && !report.findings.iter().any(|finding| finding.surprise) {
        found.push("the verdict is `surprises`, and no finding is one".to_owned());
    }
    Check::no_faults(Measure::Contradiction, "", &found)
}

/// What apply does, in order. The findings stand in for the steps of a resource that lists none.
fn effects(resource: &Resource, findings: &[Finding]) -> Vec<Effect> {
    if resource.steps.is_empty() {
        return findings.iter().map(|finding| finding.effect).collect();
    }
    resource.steps.iter().map(|step| step.effect).collect()
}

/// Each contradiction between the outcome and the steps, with whether the resource has it.
fn outcome_claims(resource: &Resource, findings: &[Finding]) -> Vec<(bool, &'static str)> {
    let outcome = resource.outcome;
    let effects = effects(resource, findings);
    let has = |effect| effects.contains(&effect);
    let after_failure = resource
        .steps
        .iter()
        .skip_while(|step| step.effect != Effect::Fails)
        .skip(1);
    // Erased settings are destructive, though no object or device goes.
    let erases_settings = findings.iter().any(|finding| finding.loses == Some(Loss::Settings));
    let deletes = has(Effect::Destructive) && !erases_settings;
    vec![
        (after_failure.count() > 0, "a step follows the failure"),
        (
            has(Effect::Fails) && outcome.fails == Some(false),
            "a step fails, and the outcome denies it",
        ),
        (
            has(Effect::Restart) && outcome.restarts == Some(false),
            "a step restarts, and the outcome denies it",
        ),
        (
            deletes && outcome.destroys == Some(false),
            "a step destroys, and the outcome denies it",
        ),
        (
            outcome.fails == Some(true) && !has(Effect::Fails),
            "the outcome fails, and no step does",
        ),
        (
            outcome.restarts == Some(true) && !has(Effect::Restart),
            "the outcome restarts, and no step does",
        ),
        (
            outcome.destroys == Some(true) && !has(Effect::Destructive),
            "the outcome destroys, and no step does",
        ),
    ]
}

/// Each contradiction between the verdict and a resource, with whether the resource has it.
fn verdict_claims(verdict: Verdict, resource: &Resource, findings: &[Finding]) -> Vec<(bool, &'static str)> {
    let effects = effects(resource, findings);
    let clean = verdict == Verdict::Clean;
    let calm = clean || verdict == Verdict::AsPlanned;
    // A harmless difference can still make the provider write the value that the server has.
    let acts = effects
        .iter()
        .any(|effect| !matches!(effect, Effect::None | Effect::StateOnly | Effect::Update));
    let goes_wrong = effects
        .iter()
        .any(|effect| matches!(effect, Effect::Fails | Effect::Ignored | Effect::Duplicates));
    let harms_unasked = findings
        .iter()
        .any(|it| it.cause != Cause::Requested && matches!(it.effect, Effect::Destructive | Effect::Restart));
    vec![
        (
            calm && harms_unasked,
            "the verdict is calm, and apply does harm that nobody asked for",
        ),
        (
            calm && findings.iter().any(|it| it.cause == Cause::Unexplained),
            "the verdict is calm, and a finding is unexplained",
        ),
        (clean && acts, "the verdict is `clean`, and a step does more than write"),
        (
            clean && findings.iter().any(|it| !it.harmless),
            "the verdict is `clean`, and a finding is not harmless",
        ),
        (
            calm && goes_wrong,
            "the verdict is calm, and a step fails, is ignored or duplicates a device",
        ),
        (
            calm && findings.iter().any(|it| it.surprise),
            "the verdict is calm, and a finding is a surprise",
        ),
        (
            findings.iter().any(|it| it.harmless && !is_harmless(it)),
            "a finding is folded away that is not harmless",
        ),
    ]
}
