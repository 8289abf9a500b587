//! The summary and the next steps of a plan whose apply has already run.

use super::harms::name;
use crate::engine::ResourceAnalysis;
use crate::quote;
use crate::report::{Fix, Progress, Summary, Verdict};

fn with(explained: &[ResourceAnalysis], progress: Progress) -> Vec<&ResourceAnalysis> {
    let all = explained.iter();
    all.filter(|part| part.resource.progress == Some(progress)).collect()
}

/// Whether a log shows an apply that did not get to its end.
pub(super) fn has_stopped(explained: &[ResourceAnalysis]) -> bool {
    let mut logged = explained.iter().filter_map(|part| part.resource.progress);
    logged.any(|progress| progress != Progress::Made)
}

/// Puts what the logs show in the place of what was predicted.
pub(super) fn summarise(summary: &mut Summary, explained: &[ResourceAnalysis]) {
    let [made, failed, unfinished, not_started] = [
        Progress::Made,
        Progress::Failed,
        Progress::Unfinished,
        Progress::NotStarted,
    ]
    .map(|one| with(explained, one));
    if !has_stopped(explained) {
        if !made.is_empty() {
            summary.headline += " The log shows that this plan has been applied.";
        }
        return;
    }
    let mut sentences = Vec::new();
    if failed.is_empty() {
        sentences.push("The log ends before the apply does.".to_owned());
    } else {
        sentences.push(format!("Apply failed on {}.", some(&failed)));
    }
    let gone: Vec<_> = explained.iter().filter(|part| part.is_gone).collect();
    if !gone.is_empty() {
        sentences.push(format!("It had already destroyed {}.", some(&gone)));
    }
    let mut clauses = Vec::new();
    for (parts, verb) in [
        (made, "completed"),
        (unfinished, "did not finish"),
        (not_started, "did not start"),
    ] {
        if !parts.is_empty() {
            clauses.push(format!("{verb} {}", quote::count(parts.len(), "resource change")));
        }
    }
    if !clauses.is_empty() {
        sentences.push(format!("It {}.", quote::list(&clauses)));
    }
    // What was not started, or is in another plan, is still to come.
    let is_still_harmful = |part: &ResourceAnalysis| {
        let is_settled = part.is_gone || part.resource.progress == Some(Progress::Made);
        !is_settled && part.findings.iter().any(|judged| judged.harm.is_some())
    };
    let harmful: Vec<_> = explained.iter().filter(|part| is_still_harmful(part)).collect();
    if !harmful.is_empty() {
        sentences.push(format!("The plan also does harm to {}.", some(&harmful)));
    }
    summary.headline = sentences.join(" ");
    if !failed.is_empty() {
        summary.verdict = Verdict::Surprises;
    } else if summary.verdict != Verdict::Surprises {
        summary.verdict = Verdict::Incomplete;
    }
}

fn some(parts: &[&ResourceAnalysis]) -> String {
    match parts {
        [_] | [_, _] => quote::list(&Vec::from_iter(parts.iter().map(|part| name(part)))),
        _ => quote::count(parts.len(), "resource"),
    }
}

/// What to do after an apply that has stopped.
pub(super) fn next_steps(explained: &[ResourceAnalysis]) -> Vec<Fix> {
    let mut steps: Vec<_> = explained.iter().flat_map(|part| part.remedies.clone()).collect();
    let summary = if with(explained, Progress::Failed).is_empty() {
        "Once the run has ended, plan again, and check that plan before you apply it."
    } else {
        "Mend the cause of the error. Then plan again, and check that plan before you apply it."
    };
    let plan_again = Fix::shell(summary, "terraform plan -out=tfplan");
    steps.push(plan_again.caution("Terraform undoes nothing, so this plan is out of date."));
    steps
}
