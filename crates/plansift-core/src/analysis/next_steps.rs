//! What to do now: save what would be lost, settle each surprise, and apply what holds none.

use super::applied;
use super::headline::{self, names};
use crate::engine::{Judged, ResourceAnalysis};
use crate::quote;
use crate::report::{Action, Cause, Effect, Fix};

/// Past this many resources, a `-target` command is too long to read or to run.
const MOST_TARGETS: usize = 100;

/// `has_plan` is false for a check of configuration alone.
pub(super) fn advise(explained: &[ResourceAnalysis], has_plan: bool) -> Vec<Fix> {
    let mut steps = backups(explained);
    if applied::has_stopped(explained) {
        steps.extend(applied::next_steps(explained));
        return steps;
    }
    if has_plan {
        steps.extend(settle(explained));
    }
    if explained.iter().any(is_risky) {
        for plan in distinct_plans(explained) {
            steps.extend(targets(explained, plan));
        }
    }
    steps
}

/// Asks for another round, where a surprise is neither accepted nor applied yet.
fn settle(explained: &[ResourceAnalysis]) -> Option<Fix> {
    let mut open = headline::shown(explained);
    open.retain(|(_, judged)| judged.finding.surprise && judged.finding.accepted.is_none());
    open.retain(|(part, _)| part.resource.progress.is_none());
    let surprises = match open.len() {
        0 => return None,
        1 => "the surprise".to_owned(),
        several => format!("the {several} surprises"),
    };
    let places = names::places(&open);
    Some(Fix::advice(format!(
        "Deal with {surprises} on {places}, plan again, and explain the new plan before you apply it."
    )))
}

fn is_risky(part: &ResourceAnalysis) -> bool {
    // Making a renamed object's twin first would rule out the move that saves the object.
    let is_twin = |judged: &Judged| judged.is_unintended && judged.finding.effect == Effect::Create;
    // A target takes what it depends on with it.
    part.waits_for_failure
        || part
            .findings
            .iter()
            .any(|judged| judged.finding.surprise || judged.finding.cause == Cause::Unexplained || is_twin(judged))
}

fn distinct_plans(explained: &[ResourceAnalysis]) -> std::collections::BTreeSet<Option<usize>> {
    explained.iter().map(|part| part.resource.plan).collect()
}

/// One backup keeps its own words; several become one script.
fn backups(explained: &[ResourceAnalysis]) -> Vec<Fix> {
    let all: Vec<&Fix> = explained.iter().flat_map(|part| &part.backups).collect();
    let (commands, advice): (Vec<&Fix>, Vec<&Fix>) = all.iter().partition(|fix| fix.code.is_some());
    if commands.len() < 2 {
        return all.into_iter().cloned().collect();
    }
    let script = run_all(commands.iter().filter_map(|fix| fix.code.as_deref()));
    let mut cautions: Vec<_> = commands.iter().filter_map(|fix| fix.caution.as_deref()).collect();
    cautions.sort_unstable();
    cautions.dedup();
    let mut merged = Fix::shell("Before you apply, save the data that would be lost.", script);
    merged.caution = (!cautions.is_empty()).then(|| cautions.join(" "));
    std::iter::once(merged).chain(advice.into_iter().cloned()).collect()
}

/// A script that tries every command, and fails if any did. It has no `exit`, which would close a user's own shell.
fn run_all<'a>(commands: impl Iterator<Item = &'a str>) -> String {
    let mut script = "saved=yes\n".to_owned();
    for command in commands {
        script.extend([command, " || saved=no\n"]);
    }
    script + "[ $saved = yes ] || { echo 'Some data is NOT saved. Do not apply.' >&2; false; }"
}

fn targets(explained: &[ResourceAnalysis], plan: Option<usize>) -> Option<Fix> {
    let in_plan = || explained.iter().filter(move |part| part.resource.plan == plan);
    // A target takes a resource's deposed objects with it.
    let risky: rustc_hash::FxHashSet<_> = in_plan()
        .filter(|part| is_risky(part))
        .map(|part| &part.resource.address)
        .collect();
    let safe = in_plan().filter(|part| {
        let resource = &part.resource;
        let is_resource = !resource.address.starts_with("output.") && !resource.address.starts_with("action.");
        is_resource
            && !matches!(resource.action, Action::NoOp | Action::Read)
            && resource.deposed.is_none()
            && !risky.contains(&resource.address)
            && part.findings.iter().any(|judged| judged.finding.stands_out())
    });
    let flags: Vec<_> = safe
        .map(|part| format!("-target={}", quote::shell(&part.resource.address)))
        .collect();
    if risky.is_empty() || flags.is_empty() || flags.len() > MOST_TARGETS {
        return None;
    }
    let of_plan = plan.map(|number| format!(" of plan {number}")).unwrap_or_default();
    let summary = match flags.len() {
        1 => format!("To go ahead with only the resource{of_plan} that holds no surprise, plan it by itself."),
        many => format!(
            "To go ahead with only the {many} resources{of_plan} that hold no surprise, plan them by themselves."
        ),
    };
    let command = format!("terraform plan -out=tfplan \\\n  {}", flags.join(" \\\n  "));
    Some(
        Fix::shell(summary, command)
            .caution("A target brings along whatever it depends on, so check the new plan before you apply it."),
    )
}
