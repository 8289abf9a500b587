//! Orders the steps of an apply, stops at the first failure, and tells each change what becomes of it.

use super::change::Applied;
use super::spec::Simulator;
use super::{Answer, Change, ChangeKind, Context, Does, Refusal, Stage, Step, Turn, Write, lifecycle};
use crate::quote;
use crate::report::{Action, Effect, Source};

/// What apply does to one resource.
pub(super) struct Prediction {
    pub steps: Vec<Step>,
    /// How many of the steps apply gets to.
    pub reached: usize,
}

pub(super) fn predict(cx: &Context, simulator: Option<&dyn Simulator>) -> Prediction {
    let is_update =
        cx.resource.action == Action::Update && cx.resource.deferred.is_none() && cx.spec.whole_change.is_none();
    let mut steps = if is_update {
        update(cx, simulator)
    } else {
        lifecycle::steps(cx)
    };
    steps.splice(0..0, unpredicted(&steps, cx));

    let mut may_have_stopped = false;
    for step in &mut steps {
        let is_failure = matches!(step.does, Does::Fail(_));
        if may_have_stopped && !is_failure && step.does.effect() > Effect::StateOnly {
            *step = std::mem::take(step).probably();
        }
        may_have_stopped |= is_failure && !step.stops();
        // Nobody imports an object in order to destroy it, or a part of it.
        step.is_unasked |= cx.resource.importing && step.does.effect() == Effect::Destructive;
        // Harm that no finding told of would be missing from the verdict.
        if step.changes.is_empty() && step.does.effect() >= Effect::Restart {
            let planned = cx.changes.iter().filter(|change| change.is_planned());
            step.changes.extend(planned.map(|change| change.id));
        }
    }
    let reached = steps.iter().position(Step::stops).map_or(steps.len(), |at| at + 1);
    let done = &steps[..reached];
    let remarks = [
        simulator.and_then(|simulator| simulator.afterwards(done, cx)),
        (cx.spec.afterwards)(done, cx),
        missing_lines(cx),
    ];
    let remarks: Vec<_> = remarks.into_iter().flatten().collect();
    let count = remarks.len();
    steps.splice(reached..reached, remarks);
    Prediction {
        steps,
        reached: reached + count,
    }
}

/// The lines that an author left out may hold any change.
fn missing_lines(cx: &Context) -> Option<Step> {
    if !cx.resource.is_trimmed || cx.resource.action != Action::Update {
        return None;
    }
    let doubt = Step::remark().may_destroy().may_restart().may_fail();
    let note = "Some of its lines are missing or cannot be read, so apply may do more to it than is listed.";
    Some(doubt.recurs(Answer::Unknown).calls_unknown().note(note))
}

impl Prediction {
    /// Gives each change the worst of the steps that name it.
    pub fn tell(&self, changes: &mut [Change]) {
        for (at, step) in self.steps.iter().enumerate() {
            let own_effect = step.does.effect();
            // What sends nothing loses nothing by being skipped.
            let sends_nothing = matches!(step.does, Does::Nothing | Does::StateOnly | Does::Ignore);
            let is_reached = at < self.reached || sends_nothing;
            let effect = if is_reached { own_effect } else { Effect::Fails };
            for id in &step.changes {
                let change = &mut changes[id.0];
                let is_more_exact = step.is_in_call && is_reached && effect == change.applied.effect;
                let is_worse = change.applied.step.is_none() || effect > change.applied.effect || is_more_exact;
                if is_worse && (is_reached || change.source != Source::Server) {
                    change.applied = Applied {
                        effect,
                        is_reached,
                        step: Some(at),
                    };
                }
            }
        }
    }
}

/// Steps for the planned changes that no step names. Unless they are mere bookkeeping, their effect is unknown.
fn unpredicted(steps: &[Step], cx: &Context) -> Vec<Step> {
    let mut is_named = vec![false; cx.changes.len()];
    for id in steps.iter().flat_map(|step| &step.changes) {
        is_named[id.0] = true;
    }
    let left = cx
        .changes
        .iter()
        .filter(|change| change.is_planned() && !is_named[change.id.0]);
    let step = |change: &Change| match change.kind {
        ChangeKind::Move | ChangeKind::Import => Step::new(Does::StateOnly, "").of([change]),
        ChangeKind::Marks => Step::remark().of([change]),
        ChangeKind::Blank if cx.legacy_sdk => Step::remark().of([change]),
        _ => {
            let consequence =
                "The provider is asked to make the change in place. The plan does not say what that involves.";
            Step::unlisted(Does::Unknown, consequence).of([change])
        }
    };
    left.map(step).collect()
}

fn update(cx: &Context, simulator: Option<&dyn Simulator>) -> Vec<Step> {
    let planned = || cx.changes.iter().filter(|change| change.is_planned());
    // Terraform does not call the provider for a sensitive mark or a new address alone.
    if planned().all(|change| matches!(change.kind, ChangeKind::Marks | ChangeKind::Move | ChangeKind::Import)) {
        return Vec::new();
    }
    let is_sent = |change: &&Change| change.is_edit() || change.kind == ChangeKind::Object;
    let edits: Vec<(&Change, Write)> = planned()
        .filter(is_sent)
        .map(|change| (change, change.write(cx)))
        .collect();
    let stages = running_stages(&edits, cx);
    let in_stage = |stage: Option<&Stage>| {
        let is_in = |write: &Write| write.stage().filter(|own| stages.contains(own)) == stage;
        edits
            .iter()
            .filter(|(_, write)| is_in(write))
            .copied()
            .collect::<Vec<_>>()
    };

    let (mut steps, _) = single_steps(&in_stage(None), None, cx);
    for stage in stages.iter().copied() {
        let edits = in_stage(Some(stage));
        let (mut own, sent) = single_steps(&edits, Some(stage), cx);
        let turn = Turn {
            stage,
            changes: &sent,
            earlier: &steps,
        };
        if !sent.is_empty() || stage.always_runs {
            let simulated = simulator.and_then(|simulator| simulator.steps(&turn, cx));
            own.extend(simulated.unwrap_or_else(|| stage.steps.unwrap_or(one_call)(&turn, cx)));
        }
        own.sort_by_key(|step| step.is_in_call);
        own.iter_mut().for_each(|step| step.stage = Some(stage));
        if stage.steps.is_none() {
            merge_calls(&mut own);
        }
        if let Some(mut refusal) = (cx.spec.guard)(&turn, &own, cx) {
            if refusal.changes.is_empty() {
                refusal = refusal.of(edits.iter().map(|(change, _)| *change));
            }
            steps.push(refusal);
        }
        steps.extend(own);
    }
    steps
}

/// The stages that run, in order.
fn running_stages(edits: &[(&Change, Write)], cx: &Context) -> Vec<&'static Stage> {
    let mut needed: Vec<&Stage> = Vec::new();
    for (_, write) in edits.iter().filter(|(_, write)| !matches!(write, Write::Along(_))) {
        needed.extend(write.stage().filter(|stage| !needed.contains(stage)));
    }
    let listed = cx.spec.stages.iter().copied();
    let mut stages: Vec<_> = listed
        .filter(|stage| stage.always_runs || needed.contains(stage))
        .collect();
    needed.retain(|stage| !stages.contains(stage));
    if needed.len() > 1 {
        needed.sort_by_cached_key(|stage| {
            cx.spec
                .rows()
                .position(|row| row.write(cx.release).stage() == Some(stage))
        });
    }
    stages.extend(needed);
    stages
}

/// The steps of the changes that a stage does not simply send, a failure first, and the changes that it does.
fn single_steps<'c>(
    edits: &[(&'c Change<'c>, Write)],
    stage: Option<&Stage>,
    cx: &Context,
) -> (Vec<Step>, Vec<&'c Change<'c>>) {
    let (mut steps, mut sent, mut dropped) = (Vec::new(), Vec::new(), Vec::new());
    for &(change, write) in edits {
        let special = change.row.special.and_then(|special| special(change, cx));
        let step = match (special.or_else(|| (cx.spec.special)(change, cx)), write) {
            (Some(step), _) => {
                sent.extend(step.is_in_call.then_some(change));
                step
            }
            (None, Write::Unknown) => continue,
            (None, Write::In(_) | Write::Along(_)) if stage.is_some() => {
                sent.push(change);
                continue;
            }
            (None, write) => {
                let step = unsent(change, write, cx);
                dropped.extend((step.does == Does::Ignore).then_some(change));
                step
            }
        };
        steps.push(step.of([change]));
    }
    steps.sort_by_key(|step| !step.stops());
    if !dropped.is_empty() {
        let call = stage.and_then(|stage| cx.call_of(stage));
        let text = match &call {
            Some(call) => format!(
                "Calls `{call}` for {}, which does not do what the plan shows.",
                attributes(&dropped)
            ),
            None => format!("Sends nothing for {}.", attributes(&dropped)),
        };
        steps.push(Step::new(Does::Ignore, text).calls(call).of(dropped));
    }
    (steps, sent)
}

/// The step for a change that never gets to the server.
fn unsent(change: &Change, write: Write, cx: &Context) -> Step {
    let name = cx.show_text(change.attribute());
    let reason = match write {
        Write::Local => return Step::unlisted(Does::StateOnly, "Apply stores it in state, and sends nothing."),
        Write::ReadOnly => return Step::unlisted(Does::Nothing, "Nothing is sent for it. Apply only reads it again."),
        Write::Crash(_) => {
            let crash = Step::new(Does::Fail(Refusal::Crash), format!("Crashes on `{name}`."));
            let consequence = format!("The provider crashes on any change to `{name}`, and writes nothing further.");
            return crash.consequence(consequence).recurs(true);
        }
        Write::Along(_) => format!("the provider sends `{name}` only along with another change"),
        Write::Lost(_) => format!("the server never takes up the new `{name}`"),
        _ => format!("the provider never sends a changed `{name}`"),
    };
    Step::ignoring(&reason, change.is_read_back(cx), cx)
}

impl Step {
    /// The step for a change that does not take effect. `reason` completes "Apply reports success, but ...".
    pub fn ignoring(reason: &str, recurs: bool, cx: &Context) -> Self {
        let afterwards = if recurs {
            "Every plan will show the change again."
        } else if cx.record.is_none() {
            "State records the new value, so the next plan looks clean whether or not the server has it."
        } else {
            "State records the new value, so the next plan looks clean although the server is wrong."
        };
        let noun = cx.spec.noun;
        let consequence = format!("Apply reports success, but {reason}, so the {noun} stays as it is. {afterwards}");
        Self::unlisted(Does::Ignore, consequence).recurs(Answer::from(recurs))
    }
}

impl Turn<'_> {
    /// The stage's own call, as a step that makes all of its changes in place.
    pub fn call(&self, cx: &Context) -> Step {
        let call = cx.call_of(self.stage);
        let text = match &call {
            Some(call) if self.stage.text.is_empty() => format!("Calls `{call}` for {}.", self.attributes()),
            _ => self.stage.text.to_owned(),
        };
        let mut step = Step::new(Does::Update, text).consequence(self.stage.consequence);
        step.calls = call.map(|call| vec![call]);
        step.of(self.changes.iter().copied())
    }

    /// "`cpu` and `memory`".
    pub fn attributes(&self) -> String {
        attributes(self.changes)
    }
}

impl Context<'_> {
    /// The full name of a stage's call.
    pub fn call_of(&self, stage: &Stage) -> Option<String> {
        match stage.call {
            "" => None,
            whole if whole.contains('.') => Some(whole.to_owned()),
            verb => Some(format!("{}{verb}", self.spec.call_prefix)),
        }
    }
}

fn one_call(turn: &Turn, cx: &Context) -> Vec<Step> {
    vec![turn.call(cx)]
}

/// The steps of a stage that is one call are all parts of that call, so it is counted once.
fn merge_calls(steps: &mut [Step]) {
    let mut made = rustc_hash::FxHashSet::default();
    for calls in steps.iter_mut().filter_map(|step| step.calls.as_mut()) {
        calls.retain(|call| made.insert(call.clone()));
    }
}

fn attributes(changes: &[&Change]) -> String {
    let mut names: Vec<_> = changes.iter().map(|change| change.attribute()).collect();
    names.sort_unstable();
    names.dedup();
    quote::list(&names.iter().map(|name| format!("`{name}`")).collect::<Vec<_>>())
}
