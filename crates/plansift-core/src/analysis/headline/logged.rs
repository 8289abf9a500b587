//! The summary of a plan whose apply has already run.

use super::lost_data::Deletion;
use super::statement::sentence;
use super::{Shown, deeds, harms, names, shown};
use crate::analysis::applied::{has_stopped, with};
use crate::engine::ResourceAnalysis;
use crate::quote;
use crate::report::{Progress, Summary, Verdict};

/// Puts what the logs show in the place of what was predicted.
pub(in crate::analysis) fn summarise(summary: &mut Summary, explained: &[ResourceAnalysis]) {
    if !has_stopped(explained) {
        if !with(explained, Progress::Made).is_empty() {
            summary
                .also
                .push(sentence("the log shows that this plan has been applied"));
        }
        return;
    }
    let failed = with(explained, Progress::Failed);
    let end = if failed.is_empty() {
        "the log ends before the apply does".to_owned()
    } else {
        format!("apply failed on {}", names::resources(&failed))
    };
    let apply = if failed.is_empty() { "apply" } else { "it" };
    match &harm_clauses(explained, apply)[..] {
        // The log shows nothing as bad as what was predicted.
        [] if failed.is_empty() && summary.verdict == Verdict::Surprises => summary.also.push(sentence(&end)),
        [] => (summary.headline, summary.also) = (sentence(&end), Vec::new()),
        [worst, others @ ..] => {
            summary.headline = sentence(&format!("{end}, and {worst}"));
            summary.also = others.iter().map(|clause| sentence(clause)).collect();
        }
    }
    summary.also.extend(progress(explained));
    if !failed.is_empty() {
        summary.verdict = Verdict::Surprises;
    } else if summary.verdict != Verdict::Surprises {
        summary.verdict = Verdict::Incomplete;
    }
}

/// The harm that is done, and the harm that is still to come, with deleted data first. `apply` is the word for it.
fn harm_clauses(explained: &[ResourceAnalysis], apply: &str) -> Vec<String> {
    let (done, to_come): (Vec<Shown>, Vec<Shown>) = shown(explained)
        .into_iter()
        .partition(|(part, _)| part.is_gone || part.resource.progress == Some(Progress::Made));
    let (mut deletions, mut others) = (Vec::new(), Vec::new());
    if let Some(deletion) = Deletion::among(&deeds::of(&done)) {
        deletions.push(format!("{apply} has already deleted {}", deletion.with_places()));
    }
    let gone: Vec<_> = explained.iter().filter(|part| part.is_gone).collect();
    if !gone.is_empty() {
        others.push(format!("{apply} has already destroyed {}", names::resources(&gone)));
    }
    for account in harms::accounts(&deeds::of(&to_come)) {
        let clauses = if account.deleted.is_some() {
            &mut deletions
        } else {
            &mut others
        };
        clauses.push(format!("the rest of the plan {}", account.predicate));
    }
    [deletions, others].concat()
}

/// How far apply got with the changes that did not fail.
fn progress(explained: &[ResourceAnalysis]) -> Option<String> {
    let mut clauses = Vec::new();
    for (progress, verb) in [
        (Progress::Made, "completed"),
        (Progress::Unfinished, "did not finish"),
        (Progress::NotStarted, "did not start"),
    ] {
        let count = with(explained, progress).len();
        if count > 0 {
            clauses.push(format!("{verb} {}", quote::count(count, "resource change")));
        }
    }
    (!clauses.is_empty()).then(|| format!("Apply {}.", quote::list(&clauses)))
}
