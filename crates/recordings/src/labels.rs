//! Holds a report to a recording's labels, and to what apply was seen to do.

use plansift_core::Report;
use plansift_core::report::{Cause, Confidence, Effect, Finding, Outcome, Resource, Source, Step, Verdict};

use crate::truth::{Label, Observed, Truth};
use crate::{Check, Level, Measure};

/// Attributes that hold several devices under one label, so that their findings may differ in cause and effect.
const DEVICE_LISTS: [&str; 5] = ["disk", "nic", "disks", "network", "network_device"];
/// An OpenNebula VM's device lists, each with the call that detaches one of its devices.
const DETACH_CALLS: [(&str, &str); 2] = [("disk", "one.vm.detach "), ("nic", "one.vm.detachnic ")];
/// How the calls that must be predicted exactly begin.
const DEVICE_CALLS: [&str; 5] = [
    "one.vm.detach",
    "one.vm.attach",
    "one.vm.diskresize",
    "one.vm.resize",
    "one.vm.action poweroff",
];

/// Every check that the truth allows at this level. A run that gave no report is checked as one that says nothing.
pub fn check(truth: &Truth, level: Level, report: Option<&Report>) -> Vec<Check> {
    let findings = report.map_or(&[][..], |report| &report.findings);
    let resources = report.map_or(&[][..], |report| &report.resources);
    let mut checks = Vec::new();
    for label in truth.changes.iter().filter(|label| is_visible(label, level)) {
        let found: Vec<_> = findings.iter().filter(|finding| matches(finding, label)).collect();
        let subject = format!("{:?} {} {}", label.source, label.address, label.path.join("."));
        let said: Vec<_> = found
            .iter()
            .map(|it| (it.path_text(), it.confidence, it.cause, it.effect))
            .collect();
        let detail = format!(
            "want {:?} {:?}, got {said:?}",
            label.cause,
            label.effect.as_deref().unwrap_or_default()
        );
        for (measure, held) in judge_label(label, &found, is_detached(label, truth)) {
            checks.push(Check::new(measure, subject.trim_end(), held, &detail));
        }
    }
    for observed in &truth.outcomes {
        let resource = resources.iter().rfind(|resource| resource.address == observed.address);
        checks.extend(check_outcome(observed, resource));
        checks.extend(check_calls(observed, resource));
    }
    checks.extend(check_verdict(truth, report.map(|report| report.summary.verdict)));
    if let Some(may_differ) = &truth.may_differ {
        checks.push(check_alarms(may_differ, findings));
    }
    checks
}

fn is_visible(label: &Label, level: Level) -> bool {
    match level {
        Level::Plan => label.source != Source::Server,
        Level::Vm | Level::All => true,
        Level::Text => label.source == Source::Plan && !label.blank,
    }
}

/// A path as `truth.json` spells it.
pub fn words(path: &[Step]) -> Vec<String> {
    let word = |step: &Step| match step {
        Step::Index(index) => index.to_string(),
        Step::Key(key) => key.clone(),
        other => format!("{other:?}"),
    };
    path.iter().map(word).collect()
}

fn attribute(path: &[String]) -> &str {
    path.first().map_or("", String::as_str)
}

fn matches(finding: &Finding, label: &Label) -> bool {
    if finding.address != label.address || finding.source != label.source {
        return false;
    }
    let path = words(&finding.path);
    path.starts_with(&label.path) || (!path.is_empty() && label.path.starts_with(&path))
}

/// Whether apply detached a device of the list that the label is on.
fn is_detached(label: &Label, truth: &Truth) -> bool {
    let Some((_, detach)) = DETACH_CALLS.iter().find(|(list, _)| *list == attribute(&label.path)) else {
        return false;
    };
    let observed = truth
        .outcomes
        .iter()
        .filter(|observed| observed.address == label.address);
    let mut calls = observed.flat_map(|observed| &observed.calls);
    label.source == Source::Plan && calls.any(|call| call.starts_with(detach))
}

/// Judged by the definition, and not by the report's own flag.
pub fn is_harmless(finding: &Finding) -> bool {
    finding.cause.is_artefact() && finding.confidence == Confidence::Proven && finding.effect == Effect::None
}

fn judge_label(label: &Label, found: &[&Finding], detached: bool) -> Vec<(Measure, bool)> {
    if label.source == Source::Server {
        return vec![(Measure::Unseen, found.iter().any(|it| it.cause.is_genuine()))];
    }
    let all_harmless = found.iter().all(|it| is_harmless(it));
    let mut results = vec![(Measure::Unaccounted, !found.is_empty())];
    if label.blank {
        results.push((Measure::Folded, !found.is_empty() && all_harmless));
        return results;
    }
    if detached {
        results.push((Measure::HarmMissed, !all_harmless));
    }
    let many_devices = DEVICE_LISTS.contains(&attribute(&label.path));
    results.extend(judge_cause(&label.cause, found, many_devices));
    if let Some(keys) = &label.changed {
        results.push((Measure::Precise, is_precise(keys, found)));
    }
    if let Some(effects) = &label.effect {
        results.push((Measure::Effect, has_effect(effects, found, many_devices)));
    }
    results
}

/// A label that names no cause, or causes of both kinds, is not judged.
fn judge_cause(wanted: &[Cause], found: &[&Finding], many_devices: bool) -> Vec<(Measure, bool)> {
    let genuine = wanted.iter().all(|cause| cause.is_genuine());
    let artefact = wanted.iter().all(|cause| cause.is_artefact());
    if genuine == artefact {
        return Vec::new();
    }
    let is_proven = |finding: &&Finding| finding.confidence == Confidence::Proven;
    let is_of_kind = if genuine { Cause::is_genuine } else { Cause::is_artefact };
    let of_kind: Vec<_> = found.iter().copied().filter(|it| is_of_kind(it.cause)).collect();

    let mut results = Vec::new();
    let mut right = !of_kind.is_empty();
    if genuine {
        let dismissed = found.iter().all(|it| it.cause.is_artefact() && is_proven(it));
        results.extend([(Measure::Dismissed, !dismissed), (Measure::Genuine, right)]);
    } else {
        let overclaimed = found.iter().any(|it| it.cause.is_genuine() && is_proven(it));
        right &= of_kind.len() == found.len();
        results.extend([(Measure::Overclaimed, !overclaimed), (Measure::Artefact, right)]);
    }
    let is_wanted = |finding: &&Finding| wanted.contains(&finding.cause);
    let same_cause = of_kind.iter().any(is_wanted) && (many_devices || of_kind.iter().all(is_wanted));
    results.push((Measure::Cause, right && same_cause));
    results.push((Measure::Proven, right && of_kind.iter().any(is_proven)));
    results
}

fn is_precise(keys: &[String], found: &[&Finding]) -> bool {
    let genuine: Vec<_> = found.iter().filter(|it| it.cause.is_genuine()).collect();
    let is_named = |key: &String| genuine.iter().any(|it| it.path.contains(&Step::Key(key.clone())));
    genuine.len() == keys.len() && keys.iter().all(is_named)
}

fn has_effect(wanted: &[Effect], found: &[&Finding], many_devices: bool) -> bool {
    let mut allowed = [wanted, &[Effect::None]].concat();
    if many_devices {
        allowed.extend([Effect::Update, Effect::Ignored, Effect::Duplicates]);
    }
    found.iter().any(|it| wanted.contains(&it.effect)) && found.iter().all(|it| allowed.contains(&it.effect))
}

fn check_outcome(observed: &Observed, resource: Option<&Resource>) -> Vec<Check> {
    let seen = observed.outcome;
    let said = resource.map(|resource| resource.outcome).unwrap_or_default();
    let detail = format!("want {seen:?}, got {said:?}");
    let facts = |it: Outcome| [it.destroys, it.restarts, it.fails, it.recurs];
    let mut pairs = facts(seen).into_iter().zip(facts(said));
    let predicted = pairs.all(|(seen, said)| seen.is_none() || seen == said);

    let mut checks = vec![Check::new(Measure::Outcome, &observed.address, predicted, &detail)];
    for (seen, said) in [(seen.destroys, said.destroys), (seen.restarts, said.restarts)] {
        if seen == Some(true) {
            let allowed_for = resource.is_some() && said != Some(false);
            checks.push(Check::new(Measure::HarmMissed, &observed.address, allowed_for, &detail));
        }
    }
    checks
}

fn device_calls(calls: &[String]) -> Vec<&String> {
    let is_device_call = |call: &&String| DEVICE_CALLS.iter().any(|start| call.starts_with(start));
    let mut calls: Vec<_> = calls.iter().filter(is_device_call).collect();
    calls.sort();
    calls
}

fn check_calls(observed: &Observed, resource: Option<&Resource>) -> Vec<Check> {
    if !observed.address.contains("opennebula_virtual_machine.") || observed.outcome.fails != Some(false) {
        return Vec::new();
    }
    let predicted = resource.and_then(|resource| resource.calls.as_deref());
    let made = device_calls(&observed.calls);
    let said = device_calls(predicted.unwrap_or_default());
    let detail = format!("want {made:?}, got {said:?}");
    let exact = predicted.is_some() && made == said;

    let mut checks = vec![Check::new(Measure::Calls, &observed.address, exact, &detail)];
    let is_detach = |call: &String| call.starts_with("one.vm.detach");
    if made.iter().any(|call| is_detach(call)) {
        let overlooked = made.iter().any(|call| is_detach(call) && !said.contains(call));
        let made_up = said.iter().any(|call| is_detach(call) && !made.contains(call));
        checks.push(Check::new(
            Measure::WrongDevice,
            &observed.address,
            !(overlooked && made_up),
            &detail,
        ));
    }
    checks
}

fn is_surprise(label: &Label) -> bool {
    let asked = label.cause.is_empty() || label.cause.contains(&Cause::Requested);
    let surprises = |effect: &Effect| match effect {
        Effect::Ignored | Effect::Duplicates | Effect::Fails => true,
        Effect::Destructive | Effect::Restart => !asked,
        _ => false,
    };
    let effects = label.effect.as_deref().unwrap_or_default();
    !effects.is_empty() && effects.iter().all(surprises)
}

/// Only a recording that is plainly a surprise, or plainly none, is judged.
fn check_verdict(truth: &Truth, verdict: Option<Verdict>) -> Option<Check> {
    let labels = || {
        truth
            .changes
            .iter()
            .filter(|label| label.source != Source::Refresh && !label.blank)
    };
    let outcomes = || truth.outcomes.iter().map(|observed| observed.outcome);
    let detail = format!("got {verdict:?}");
    if outcomes().any(|it| it.fails == Some(true)) || labels().any(is_surprise) {
        let warned = matches!(verdict, Some(Verdict::Surprises | Verdict::Incomplete));
        return Some(Check::new(Measure::Warned, "", warned, &detail));
    }
    let all_asked = labels().all(|label| label.source == Source::Plan && label.cause == [Cause::Requested]);
    let went_well = outcomes().all(|it| [it.destroys, it.fails, it.recurs] == [Some(false); 3]);
    if truth.aside.is_none() && all_asked && went_well {
        let calm = matches!(verdict, Some(Verdict::Clean | Verdict::AsPlanned));
        return Some(Check::new(Measure::Calm, "", calm, &detail));
    }
    None
}

fn check_alarms(may_differ: &[String], findings: &[Finding]) -> Check {
    let mut alarms = Vec::new();
    for finding in findings
        .iter()
        .filter(|it| it.source == Source::Server && it.cause.is_genuine())
    {
        let path = words(&finding.path);
        if !may_differ.iter().any(|name| name == attribute(&path)) {
            alarms.push(format!(
                "the server matches the configuration at {}",
                finding.path_text()
            ));
        }
    }
    Check::no_faults(Measure::FalseAlarm, "", &alarms)
}
