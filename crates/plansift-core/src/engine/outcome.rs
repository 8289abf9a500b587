//! Derives a resource's outcome, calls, backups and listed steps from the steps that apply reaches.

use super::apply::Prediction;
use super::finding::{Diagnosed, Judged, effect, findings};
use super::{Answer, Context, Does, Need, Refusal, Step};
use crate::report::{self, ApplyStep, Effect, Fix, Outcome, Warning};

/// One resource's part of the report.
pub(crate) struct ResourceAnalysis {
    pub resource: report::Resource,
    /// What a person calls the object, such as "VM".
    pub noun: &'static str,
    /// The worst first.
    pub findings: Vec<Judged>,
    pub backups: Vec<Fix>,
    pub needs: Vec<Need>,
    pub warnings: Vec<Warning>,
    /// Whether the provider's process dies on it.
    pub crashes: Answer,
    /// It depends on a change that fails.
    pub waits_for_failure: bool,
    /// Its provider may die on another resource while this one is changed.
    pub is_beside_crash: bool,
    /// The log of the apply shows that its old object was destroyed.
    pub is_gone: bool,
    /// What to do about the errors that the log gives for it.
    pub remedies: Vec<Fix>,
}

impl ResourceAnalysis {
    /// An estate holds every resource's analysis at once, and that is when its memory peaks.
    pub(super) fn give_back_spare_memory(&mut self) {
        self.findings.shrink_to_fit();
        for Judged { finding, .. } in &mut self.findings {
            finding.fixes.shrink_to_fit();
            finding.evidence.shrink_to_fit();
            finding.avoid.shrink_to_fit();
            for fix in &mut finding.fixes {
                fix.edits.shrink_to_fit();
                fix.summary.shrink_to_fit();
                fix.code
                    .iter_mut()
                    .chain(&mut fix.caution)
                    .for_each(String::shrink_to_fit);
            }
        }
        self.backups.shrink_to_fit();
        self.resource.steps.shrink_to_fit();
        self.resource.devices.shrink_to_fit();
    }
}

/// The result of one reading. `diagnosed` is in the order of the context's changes.
pub(super) fn write(diagnosed: Vec<Diagnosed>, prediction: Prediction, cx: &Context) -> ResourceAnalysis {
    let effects: Vec<_> = cx
        .changes
        .iter()
        .zip(&diagnosed)
        .map(|(c, d)| effect(c, &d.diagnosis, cx))
        .collect();
    let planned = cx
        .changes
        .iter()
        .zip(&diagnosed)
        .filter(|(change, _)| change.is_planned());
    let recurs = planned.map(|(change, diagnosed)| {
        let step = change.applied.step.map(|at| &prediction.steps[at]);
        let settles = step.is_some_and(|step| step.settles);
        let is_left_undone = effects[change.id.0] == Effect::Fails && !settles && change.is_read_back(cx);
        let mut comes_back = Answer::from(is_left_undone);
        if change.applied.is_reached && step.is_some_and(|step| !step.stops()) {
            // The failure itself is in doubt.
            comes_back = comes_back.min(Answer::Unknown);
        }
        diagnosed.diagnosis.recurs.max(comes_back)
    });
    let recurs = recurs.max().unwrap_or_default();
    let findings = findings(diagnosed, &effects, &prediction, cx);

    let mut steps = prediction.steps;
    steps.truncate(prediction.reached);
    // Nothing is unknown about changes that turn out to need nothing sent.
    let needs_nothing =
        |step: &Step| !step.changes.is_empty() && step.changes.iter().all(|id| effects[id.0] == Effect::None);
    steps.retain(|step| step.does != Does::Unknown || !needs_nothing(step));
    let listed = steps.iter().filter(|step| !step.text.is_empty()).map(|step| {
        let is_idle = matches!(step.does, Does::Update | Does::Ignore) && needs_nothing(step);
        ApplyStep {
            text: step.text.clone(),
            effect: if is_idle { Effect::None } else { step.does.effect() },
        }
    });
    let resource = cx.resource;
    let calls: Option<Vec<_>> = steps.iter().map(|step| step.calls.clone()).collect();
    let published = report::Resource {
        address: resource.address.to_owned(),
        plan: None,
        deposed: resource.deposed.map(str::to_owned),
        type_name: resource.type_name.to_owned(),
        module: resource.module.map(str::to_owned),
        object: (cx.spec.name_object)(cx),
        action: resource.action,
        modelled: cx.spec.is_modelled,
        provider: resource.provider.to_owned(),
        outcome: outcome(&steps, recurs, cx),
        calls: calls.map(|calls| calls.concat()),
        steps: listed.collect(),
        devices: Vec::new(),
        notes: Vec::new(),
        progress: None,
    };
    let crashing = steps.iter().filter(|step| step.does == Does::Fail(Refusal::Crash));
    let mut analysis = ResourceAnalysis {
        crashes: crashing.map(|step| step.fails).max().unwrap_or_default(),
        waits_for_failure: false,
        is_beside_crash: false,
        is_gone: false,
        remedies: Vec::new(),
        resource: published,
        noun: cx.spec.noun,
        findings,
        backups: Vec::new(),
        needs: Vec::new(),
        warnings: Vec::new(),
    };
    for step in steps {
        analysis.resource.devices.extend(step.devices);
        analysis.resource.notes.extend(step.notes);
        analysis.backups.extend(step.backups);
        analysis.needs.extend(step.need);
    }
    analysis.resource.notes.dedup();
    analysis
}

fn outcome(steps: &[Step], recurs: Answer, cx: &Context) -> Outcome {
    let any = |fact: fn(&Step) -> Answer| steps.iter().map(fact).max().unwrap_or_default();
    let is_type_guessed = !cx.resource.possible_types.is_empty();
    let can_restart = cx.spec.is_machine || !cx.spec.is_modelled || is_type_guessed;
    Outcome {
        destroys: any(|step| step.destroys).known(),
        restarts: match any(|step| step.restarts) {
            Answer::Unknown if !can_restart => Some(false),
            restarts => restarts.known(),
        },
        fails: any(|step| step.fails).known(),
        recurs: any(|step| step.recurs).max(recurs).known(),
    }
}
