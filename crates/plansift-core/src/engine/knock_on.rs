//! What one resource's failure does to the others in its plan. It runs once all of them are analysed.

use rustc_hash::FxHashMap;

use super::references::outermost_module;
use super::{Answer, Inputs, ResourceAnalysis};
use crate::plan::{Resource, without_keys};
use crate::report::{Action, Confidence, Effect, Source};

/// What a resource waits for: a block or a whole module, and the instance of its module where only that one counts.
type Awaited<'a> = (String, Option<&'a str>);

/// `analyses` are those of this plan alone.
pub(super) fn spread(analyses: &mut [ResourceAnalysis], inputs: &Inputs) {
    let goes_wrong = |part: &ResourceAnalysis| part.resource.outcome.fails == Some(true) || part.crashes != Answer::No;
    if !analyses.iter().any(goes_wrong) {
        return;
    }
    let is_applied = |resource: &&Resource| {
        let acts = !matches!(resource.action, Action::NoOp | Action::Forget);
        acts && resource.deposed.is_none() && resource.deferred.is_none()
    };
    let applied = inputs.plan.resources.iter().filter(is_applied);
    let by_address: FxHashMap<_, _> = applied.map(|resource| (resource.address, resource)).collect();
    let mut parts = Vec::new();
    for part in analyses.iter_mut().filter(|part| part.resource.deposed.is_none()) {
        if let Some(resource) = by_address.get(part.resource.address.as_str()) {
            parts.push((*resource, part));
        }
    }
    stop_dependants(&mut parts, inputs);
    fail_bystanders(&mut parts);
}

/// Terraform skips whatever waits for a change that failed.
fn stop_dependants<'a>(parts: &mut [(&'a Resource<'a>, &mut ResourceAnalysis)], inputs: &Inputs<'a>) {
    let mut waiting = dependants(parts, inputs);
    let mut is_stopped: Vec<_> = parts
        .iter()
        .map(|(_, part)| part.resource.outcome.fails == Some(true))
        .collect();
    // Each stopped resource, with the one whose failure stops it. Nothing waits for a plain delete by a reference.
    let failing = (0..parts.len()).filter(|at| is_stopped[*at] && parts[*at].0.action != Action::Delete);
    let mut open: Vec<_> = failing.map(|at| (at, parts[at].0.address)).collect();
    while let Some((at, culprit)) = open.pop() {
        let stopped = parts[at].0;
        let block = without_keys(stopped.address);
        let module = outermost_module(stopped.address);
        for awaited in [(block.clone(), stopped.module), (block, None), (module, None)] {
            for dependant in waiting.remove(&awaited).unwrap_or_default() {
                if !std::mem::replace(&mut is_stopped[dependant], true) {
                    let (resource, part) = &mut parts[dependant];
                    stop(part, resource, culprit);
                    open.push((dependant, culprit));
                }
            }
        }
    }
}

/// The positions of the resources that wait for each block. A block's references are followed once for all instances.
fn dependants<'a>(
    parts: &[(&'a Resource<'a>, &mut ResourceAnalysis)],
    inputs: &Inputs<'a>,
) -> FxHashMap<Awaited<'a>, Vec<usize>> {
    let mut of_block: FxHashMap<String, Vec<(String, bool)>> = FxHashMap::default();
    let mut waiting: FxHashMap<Awaited, Vec<usize>> = FxHashMap::default();
    for (at, (resource, _)) in parts.iter().enumerate() {
        if resource.action == Action::Delete {
            continue;
        }
        let sources = of_block.entry(without_keys(resource.address)).or_insert_with(|| {
            let home = resource.module.map(without_keys);
            let describe = |source: &Resource| (without_keys(source.address), source.module.map(without_keys) == home);
            let modules = inputs
                .awaited_modules(resource)
                .into_iter()
                .map(|module| (module, false));
            inputs
                .dependencies(resource)
                .into_iter()
                .map(describe)
                .chain(modules)
                .collect()
        });
        for (block, is_in_same_module) in sources {
            let module = if *is_in_same_module { resource.module } else { None };
            waiting.entry((block.clone(), module)).or_default().push(at);
        }
    }
    waiting
}

fn stop(part: &mut ResourceAnalysis, resource: &Resource, culprit: &str) {
    let outcome = &mut part.resource.outcome;
    (outcome.fails, outcome.recurs) = (None, None);
    part.waits_for_failure = true;
    // Terraform destroys a dependant before it touches what that depends on.
    if resource.action == Action::Replace && !resource.creates_first {
        part.resource.notes.push(format!(
            "It depends on `{culprit}`, where apply fails. The old object can be gone by then, and no new one is made."
        ));
        return;
    }
    for harm in [&mut outcome.destroys, &mut outcome.restarts] {
        if *harm == Some(true) {
            *harm = None;
        }
    }
    part.resource.calls = None;
    part.resource.notes.push(format!(
        "It depends on `{culprit}`, where apply fails. What is listed here happens only once that no longer fails."
    ));
    for judged in &mut part.findings {
        let finding = &mut judged.finding;
        if finding.source == Source::Plan && matches!(finding.effect, Effect::Destructive | Effect::Restart) {
            judged.is_held_up = true;
            finding.confidence = Confidence::Likely;
            finding.consequence = format!(
                "Apply fails on `{culprit}` first. Once it no longer does: {}",
                finding.consequence
            );
        }
    }
}

/// One process serves all of a provider's resources, and Terraform changes several at once.
fn fail_bystanders(parts: &mut [(&Resource, &mut ResourceAnalysis)]) {
    let mut crashed = FxHashMap::default();
    for (resource, part) in parts.iter() {
        if part.crashes != Answer::No && !part.waits_for_failure {
            crashed.entry(resource.source).or_insert(resource.address);
        }
    }
    for (resource, part) in parts {
        let Some(culprit) = crashed.get(resource.source) else {
            continue;
        };
        if part.crashes != Answer::No || part.waits_for_failure || part.resource.outcome.fails == Some(true) {
            continue;
        }
        let outcome = &mut part.resource.outcome;
        outcome.fails = None;
        if outcome.recurs == Some(false) {
            outcome.recurs = None;
        }
        part.is_beside_crash = true;
        part.resource.notes.push(format!(
            "If the provider crashes on `{culprit}` while this change is under way, it stops part of the way too."
        ));
    }
}
