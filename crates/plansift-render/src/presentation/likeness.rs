//! What resources must share to be one entry. Only equal harm is grouped.

use std::mem::{Discriminant, discriminant};

use plansift_core::report::{Action, Cause, Confidence, Effect, Fate, Finding, Loss, Progress, Resource, Source, Step};

use super::{Form, Tone};

/// Explanations and fixes are left out, because they quote each object's own ids.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Likeness<'r> {
    form: Form,
    type_name: &'r str,
    plan: Option<usize>,
    /// What a line says of the resource: that it may destroy, may restart, and comes back.
    doubts: [bool; 3],
    apply: Option<Apply<'r>>,
    findings: Vec<Change<'r>>,
}

#[derive(PartialEq, Eq, Hash)]
struct Apply<'r> {
    action: Discriminant<Action>,
    progress: Option<Discriminant<Progress>>,
    outcome: [Option<bool>; 4],
    harmful_steps: Vec<Effect>,
    /// Each device that is harmed. Where the size of a loss is not known, with what the device is.
    harmed: Vec<(Discriminant<Fate>, Option<&'r str>)>,
    notes: &'r [String],
}

#[derive(PartialEq, Eq, Hash)]
struct Change<'r> {
    rule: &'r str,
    path: &'r [Step],
    source: Source,
    cause: Cause,
    confidence: Confidence,
    effect: Effect,
    loses: Option<Loss>,
    lost: Option<&'r str>,
    surprise: bool,
    accepted: Option<&'r str>,
    location: Option<(&'r str, usize)>,
    /// The title, the values and the diff, as far as they must be equal.
    texts: Vec<Option<&'r str>>,
}

impl<'r> Likeness<'r> {
    pub fn of(form: Form, resource: &'r Resource, findings: &[&'r Finding]) -> Self {
        let outcome = resource.outcome;
        let doubts = [
            outcome.destroys.is_none(),
            outcome.restarts.is_none(),
            outcome.recurs == Some(true),
        ];
        Self {
            form,
            type_name: &resource.type_name,
            plan: resource.plan,
            doubts,
            apply: (form == Form::Whole).then(|| Apply::of(resource, findings)),
            findings: findings.iter().map(|finding| Change::of(form, finding)).collect(),
        }
    }
}

impl<'r> Apply<'r> {
    fn of(resource: &'r Resource, findings: &[&Finding]) -> Self {
        let outcome = resource.outcome;
        let steps = resource.steps.iter().map(|step| step.effect);
        let has_unsized_loss = findings.iter().any(|finding| loses_unknown_amount(finding));
        let mut harmed = Vec::new();
        for device in resource
            .devices
            .iter()
            .filter(|it| Tone::of_fate(it.fate).is_alarming())
        {
            let now = device.now.as_deref().filter(|_| has_unsized_loss);
            harmed.push((discriminant(&device.fate), now));
        }
        Self {
            action: discriminant(&resource.action),
            progress: resource.progress.as_ref().map(discriminant),
            outcome: [outcome.destroys, outcome.restarts, outcome.fails, outcome.recurs],
            harmful_steps: steps.filter(|&effect| Tone::of_effect(effect).is_alarming()).collect(),
            harmed,
            notes: &resource.notes,
        }
    }
}

impl<'r> Change<'r> {
    fn of(form: Form, finding: &'r Finding) -> Self {
        Self {
            rule: &finding.rule,
            path: &finding.path,
            source: finding.source,
            cause: finding.cause,
            confidence: finding.confidence,
            effect: finding.effect,
            loses: finding.loses,
            lost: finding.lost.as_deref(),
            surprise: finding.surprise,
            accepted: finding.accepted.as_deref(),
            location: finding.location.as_ref().map(|own| (own.file.as_str(), own.line)),
            texts: texts(form, finding),
        }
    }
}

fn texts(form: Form, finding: &Finding) -> Vec<Option<&str>> {
    let title = Some(finding.title.as_str());
    if form == Form::Line {
        return vec![title];
    }
    let values = finding.values.as_ref();
    let mut texts = vec![values.and_then(|values| values.configuration.as_deref())];
    // Each machine's device has its own address or image. Views list those beside the members.
    let names_own_object = finding.device.is_some() || finding.path.is_empty();
    if names_own_object && !loses_unknown_amount(finding) {
        return texts;
    }
    texts.push(title);
    if let Some(values) = values {
        texts.extend([&values.state, &values.server, &values.template].map(Option::as_deref));
    }
    texts.extend(finding.diff.iter().map(|line| Some(line.text.as_str())));
    texts
}

fn loses_unknown_amount(finding: &Finding) -> bool {
    finding.loses == Some(Loss::Data) && finding.lost.is_none()
}
