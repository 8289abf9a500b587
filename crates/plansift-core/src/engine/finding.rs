//! The only writer of findings. It joins each change's diagnosis to the steps that name the change.

use rustc_hash::FxHashMap;

use super::apply::Prediction;
use super::change::ChangeId;
use super::diagnosis::Substance;
use super::step::NextApply;
use super::{
    Answer, Change, Compared, Context, Diagnosis, Does, Entry, Forces, Harm, LostData, Need, Step, long_text, notation,
    server, title,
};
use crate::diff::equal_but_for_zeros;
use crate::quote;
use crate::report::{Action, Cause, Confidence, Effect, Finding, Fix, Loss, Source};
use crate::value::Value;

/// One change's diagnosis, with the rule that gave it.
pub(super) struct Diagnosed {
    pub rule: &'static Entry,
    pub diagnosis: Diagnosis,
}

/// A finding, with what the summary needs to know of it.
#[derive(Clone)]
pub(crate) struct Judged {
    pub finding: Finding,
    pub rule: &'static Entry,
    pub harm: Option<Harm>,
    /// The user probably did not mean the request, or not the harm that it does.
    pub is_unintended: bool,
    /// The inputs do not show whether anybody asked for it.
    pub may_be_unasked: bool,
    /// Whether it is why the provider refuses to plan.
    pub stops_plan: Answer,
    /// How much data its harm deletes, where that is known.
    pub lost: Option<LostData>,
    /// The harm that the next apply does because of it.
    pub sets_up: Option<NextApply>,
    /// The server lacks what the configuration asks for, and apply does not deliver it.
    pub is_undelivered: bool,
    /// Its harm waits for another resource's change, which fails.
    pub is_held_up: bool,
    pub(super) need: Option<Need>,
}

impl Judged {
    /// The effect of the apply after this one, where that does harm.
    pub fn next_effect(&self) -> Option<Effect> {
        self.sets_up.as_ref().map(|next| next.effect)
    }
}

/// Orders findings by how much a reader must know of them.
pub(crate) fn danger(finding: &Finding) -> (bool, bool, Effect, Option<Loss>) {
    (finding.stands_out(), finding.surprise, finding.effect, finding.loses)
}

/// The effect of the steps, less what the diagnosis shows to be no change. Harm is never taken away.
pub(super) fn effect(change: &Change, diagnosis: &Diagnosis, cx: &Context) -> Effect {
    let applied = change.applied;
    let is_nothing = match (diagnosis.substance, applied.effect) {
        (Substance::Real, _) => false,
        _ if change.replaces() => false,
        (_, Effect::Fails) => !applied.is_reached,
        (Substance::Equivalent, Effect::Unknown) => diagnosis.is_proven && !cx.spec.is_machine,
        (_, effect) => effect <= Effect::Ignored,
    };
    if is_nothing { Effect::None } else { applied.effect }
}

pub(super) fn findings(
    diagnosed: Vec<Diagnosed>,
    effects: &[Effect],
    prediction: &Prediction,
    cx: &Context,
) -> Vec<Judged> {
    let mut findings: Vec<Judged> = Vec::new();
    // For each set of changes that go together, its finding's position and how many more changes that stands for.
    let mut sets: FxHashMap<_, (usize, usize)> = FxHashMap::default();
    let setting_up = steps_that_set_up_harm(prediction);
    for ((change, diagnosed), effect) in cx.changes.iter().zip(diagnosed).zip(effects.iter().copied()) {
        let diagnosis = &diagnosed.diagnosis;
        // A replacement makes the object afresh, so an artefact that neither forces it nor has a row tells of nothing.
        let has_row = change.row.is_listed() && change.simulated.is_none();
        if change.comes_along(cx) && !has_row && diagnosis.cause.is_artefact() && effect <= Effect::Create {
            continue;
        }
        if diagnosis.goes_together {
            let alike = (
                diagnosed.rule.id,
                change.source,
                change.attribute(),
                diagnosis.path.clone(),
                diagnosis.is_proven,
                effect,
            );
            if let Some((at, more)) = sets.get_mut(&alike) {
                let lines = notation::lines(change, diagnosis, cx);
                findings[*at].finding.lines.extend(lines);
                *more += usize::from(diagnosis.path.is_none());
                continue;
            }
            sets.insert(alike, (findings.len(), 0));
        }
        let step = change.applied.step.map(|at| &prediction.steps[at]);
        let mut judged = finding(change, diagnosed, effect, step, cx);
        if let Some(step) = setting_up.get(&change.id) {
            warn_of_next_apply(&mut judged, step);
        }
        findings.push(judged);
    }
    for (at, more) in sets.into_values().filter(|(_, more)| *more > 0) {
        findings[at].finding.title += &format!(", as with {}", quote::count(more, "more value"));
    }
    for Judged { finding, .. } in &mut findings {
        let fixes = std::mem::take(&mut finding.fixes);
        finding.fixes = fixes.into_iter().map(|fix| cx.warn_of_sharers(fix)).collect();
    }
    findings
}

/// For each change, the step that sets up the worst harm in the next apply.
fn steps_that_set_up_harm(prediction: &Prediction) -> FxHashMap<ChangeId, &Step> {
    let reached = prediction.steps[..prediction.reached].iter();
    let mut steps: Vec<_> = reached.filter(|step| step.sets_up.is_some()).collect();
    // The worst comes last, so it replaces any other step of the same change.
    steps.sort_by_key(|step| step.sets_up.as_ref().map(|next| next.effect));
    let mut worst = FxHashMap::default();
    for step in steps {
        worst.extend(step.changes.iter().map(|id| (*id, step)));
    }
    worst
}

fn warn_of_next_apply(judged: &mut Judged, step: &Step) {
    let Some(next) = &step.sets_up else { return };
    let harm = &next.clause;
    let finding = &mut judged.finding;
    finding.consequence += &format!(" The next plan shows a change again, and applying that one {harm}.");
    finding.echo = false;
    finding.fixes.retain(|fix| !step.fixes.contains(fix));
    // Where this apply does harm too, the way around that comes first.
    let at = if judged.harm.is_some() { finding.fixes.len() } else { 0 };
    finding.fixes.splice(at..at, step.fixes.iter().cloned());
    judged.sets_up = Some(next.clone());
}

fn finding(change: &Change, diagnosed: Diagnosed, effect: Effect, step: Option<&Step>, cx: &Context) -> Judged {
    let Diagnosed { rule, mut diagnosis } = diagnosed;
    let consequence = consequence(change, &diagnosis, effect, step, cx);
    let is_taken = change.applied.is_reached && effect != Effect::None;
    let step = step.filter(|_| is_taken);
    let harm = step.and_then(|step| match &step.does {
        Does::Harm(harm) => Some(harm.clone()),
        _ => None,
    });
    let is_proven = diagnosis.is_proven
        && diagnosis.cause != Cause::Unexplained
        && !step.is_some_and(|step| step.is_in_doubt)
        && !is_damaged(change);

    let is_hidden = matches!((change.before, change.after), (Value::Hidden, Value::Hidden));
    if diagnosis.values.is_none() && diagnosis.shows_values && !change.path.is_empty() && !is_hidden {
        diagnosis = diagnosis.values(change, cx, compared(change));
    }
    let lines = notation::lines(change, &diagnosis, cx);
    let mut title = match diagnosis.title.take() {
        Some(title) => title,
        None if change.path.is_empty() && diagnosis.predicate.is_none() => rule.title.to_owned(),
        None => title::of(change, &diagnosis, cx),
    };
    match change.forces {
        Forces::Yes => title += ", which forces a replacement",
        Forces::Maybe => title += ", which may force the replacement",
        Forces::No => {}
    }
    let has_diff =
        diagnosis.values.is_some() && diagnosis.substance != Substance::Equivalent && change.simulated.is_none();
    let mut diff = Vec::new();
    if diagnosis.is_secret || change.simulated.is_none() && change.is_secret(cx) {
        diagnosis.evidence.clear();
        if has_diff {
            diff = long_text::extent(change.before, change.after);
        }
    } else {
        if diagnosis.evidence.is_empty() {
            diagnosis.evidence = server::evidence(change, cx);
        }
        if has_diff {
            diff = long_text::changes(cx, change.before, change.after);
        }
        if !diff.is_empty() && long_text::is_decoded(change.before, change.after) {
            title += " (decoded)";
        }
    }
    let can_be_ignored = diagnosis.cause.is_artefact() && !change.after.is_unknown();
    // A provider's rules give their own fixes. Ignoring one value that the server already has loses nothing.
    let is_held = is_proven && diagnosis.substance == Substance::Equivalent && change.path.len() == 1;
    if change.replaces() && can_be_ignored && diagnosis.fixes.is_empty() && (!change.row.is_listed() || is_held) {
        diagnosis.fixes.extend(Fix::ignore_attribute(change.attribute()));
    }
    diagnosis
        .fixes
        .extend(step.into_iter().flat_map(|step| step.fixes.iter().cloned()));

    let need = if is_proven {
        None
    } else {
        need(&mut diagnosis, step, change, cx)
    };
    // A finding that stands for several changes may be about several devices.
    if diagnosis.device.is_none() && !diagnosis.goes_together {
        diagnosis.device = (cx.spec.name_device)(change, cx);
    }
    let may_be_unasked = diagnosis.may_be_unasked || diagnosis.cause == Cause::Unexplained;
    let is_undelivered = effect == Effect::Remains && diagnosis.cause.is_genuine() && !diagnosis.is_surplus;
    let lost = step.and_then(|step| step.lost);
    let finding = Finding {
        address: cx.resource.address.to_owned(),
        plan: None,
        deposed: cx.resource.deposed.map(str::to_owned),
        source: change.source,
        path: diagnosis.path.unwrap_or_else(|| change.path.clone()),
        device: diagnosis.device,
        cause: diagnosis.cause,
        confidence: if is_proven {
            Confidence::Proven
        } else {
            Confidence::Likely
        },
        effect,
        loses: harm.as_ref().and_then(Harm::loss),
        lost: lost.map(LostData::in_words),
        harmless: false,
        surprise: false,
        echo: diagnosis.is_echo && !change.replaces(),
        rule: rule.id.to_owned(),
        title,
        why: diagnosis.why,
        consequence,
        values: diagnosis.values,
        diff,
        lines,
        evidence: diagnosis.evidence,
        fixes: diagnosis.fixes,
        avoid: diagnosis.avoid,
        settled_by: need
            .as_ref()
            .map(|need| need.missing.what.clone())
            .or(diagnosis.settled_by),
        accepted: None,
        location: None,
    };
    let is_unintended = diagnosis.is_unintended || step.is_some_and(|step| step.is_unasked);
    Judged {
        finding,
        rule,
        harm,
        is_unintended,
        may_be_unasked,
        stops_plan: diagnosis.stops_plan,
        lost,
        sets_up: None,
        is_undelivered,
        is_held_up: false,
        need,
    }
}

fn compared<'a>(change: &Change<'a>) -> Compared<'a> {
    match (change.source, change.stored) {
        (Source::Refresh, _) => Compared::refreshed(change.before, change.after),
        (_, Some(stored)) => Compared::planned(stored, change.after).server(change.server.or(Some(change.before))),
        (_, None) => Compared::planned(change.before, change.after).server(change.server),
    }
}

/// The input that would settle a finding that is not proven.
fn need(diagnosis: &mut Diagnosis, step: Option<&Step>, change: &Change, cx: &Context) -> Option<Need> {
    let named = diagnosis.need.take().or_else(|| step?.need.clone());
    if named.is_some() || diagnosis.settled_by.is_some() || !cx.spec.needs_record || !change.row.is_listed() {
        return named;
    }
    Some(Need {
        missing: cx.missing_record()?,
        why: "what the server really holds",
    })
}

/// Whether a value holds the character that stands for bytes that were not valid text.
fn is_damaged(change: &Change) -> bool {
    let holds_stand_in = |value: Value| value.any(&|part| part.str().contains(char::REPLACEMENT_CHARACTER));
    let values = [Some(change.before), Some(change.after), change.stored, change.server];
    !change.path.is_empty() && values.into_iter().flatten().any(holds_stand_in)
}

fn consequence(change: &Change, diagnosis: &Diagnosis, effect: Effect, step: Option<&Step>, cx: &Context) -> String {
    let is_harmless = effect < Effect::Ignored && !change.comes_along(cx);
    if let Some(words) = diagnosis.consequence.as_ref().filter(|_| is_harmless) {
        return words.clone();
    }
    let Some(step) = step else {
        return without_step(change, effect, cx).to_owned();
    };
    if effect == Effect::None && (step.does != Does::Nothing || step.consequence.is_empty()) {
        let again = if step.recurs.max(diagnosis.recurs) == Answer::Yes {
            " The next plan shows this again."
        } else {
            ""
        };
        return format!("Nothing changes on the server.{again}");
    }
    if !change.applied.is_reached {
        return format!(
            "Apply fails before it gets here. Once it no longer does: {}",
            step.consequence
        );
    }
    if change.replaces() && diagnosis.recurs == Answer::Yes {
        return format!("{} The next plan asks for that again.", step.consequence);
    }
    step.consequence.clone()
}

/// The consequence of what the refresh read, or of what only the record shows.
fn without_step(change: &Change, effect: Effect, cx: &Context) -> &'static str {
    let is_planned_too = || !equal_but_for_zeros(cx.before(change.attribute()), cx.after(change.attribute()));
    match cx.resource.action {
        _ if change.source == Source::Server => "Apply leaves the server as it is, and plans keep looking clean.",
        _ if effect == Effect::None => "Apply only stores it in state.",
        Action::Delete | Action::Replace => "The object is destroyed, and this change goes with it.",
        Action::Update if is_planned_too() => "The plan also changes this attribute.",
        _ => "Apply keeps the server's value, and stores it in state.",
    }
}
