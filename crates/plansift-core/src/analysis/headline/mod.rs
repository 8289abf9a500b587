//! The verdict, and the sentences that tell it: one headline with the worst, and the rest under `also`.
//!
//! Each file here turns one kind of fact into statements. Only `statement.rs` decides which of them leads.

mod calm;
mod deeds;
mod doubts;
pub(super) mod from_findings;
mod harms;
pub(super) mod logged;
mod lost_data;
pub(super) mod names;
mod setbacks;
mod statement;

use crate::engine::{Judged, ResourceAnalysis};
use crate::report::{Cause, Effect, Summary, Verdict, Warning};

/// A finding that stands out, with the resource that it is on.
pub(super) type Shown<'a> = (&'a ResourceAnalysis, &'a Judged);

/// The verdict and the counts are of all findings. The sentences leave out those that `plansift.toml` accepts.
pub(super) fn summarise(explained: &[ResourceAnalysis], warnings: &[Warning]) -> Summary {
    let shown = shown(explained);
    let open = having(&shown, |judged| judged.finding.accepted.is_none());
    let all = explained.iter().flat_map(|part| &part.findings);
    let mut summary = Summary {
        verdict: verdict(&shown, warnings),
        headline: String::new(),
        also: Vec::new(),
        changes: shown.len(),
        harmless: all.filter(|judged| judged.finding.harmless).count(),
        surprises: having(&shown, |judged| judged.finding.surprise).len(),
        unmodelled: shown.iter().filter(|(part, _)| is_unmodelled(part)).count(),
        accepted: shown.len() - open.len(),
    };

    let mut statements = harms::tell(&open);
    statements.extend(setbacks::tell(&open));
    statements.extend(doubts::of_findings(&open));
    statements.extend(doubts::of_inputs(warnings));
    let is_calm = statements.is_empty();
    if summary.accepted > 0 {
        // A calm sentence would deny the harm that was accepted.
        statements.push(calm::accepted(&summary, is_calm));
    } else if summary.verdict == Verdict::Clean {
        statements.extend(calm::clean(explained, summary.harmless));
    } else if is_calm {
        statements.extend(calm::as_planned(&open));
    } else if summary.verdict == Verdict::AsPlanned {
        statements.extend(calm::open_loss(&open));
    }
    statements.extend(calm::unseen(&open));
    statement::write(statements, &mut summary);
    summary
}

/// The findings that stand out, in the order of the report.
pub(super) fn shown(explained: &[ResourceAnalysis]) -> Vec<Shown<'_>> {
    let mut shown = Vec::new();
    for part in explained {
        let standing_out = part.findings.iter().filter(|judged| judged.finding.stands_out());
        shown.extend(standing_out.map(|judged| (part, judged)));
    }
    shown
}

fn having<'a>(shown: &[Shown<'a>], test: impl Fn(&Judged) -> bool) -> Vec<Shown<'a>> {
    shown.iter().copied().filter(|(_, judged)| test(judged)).collect()
}

fn verdict(shown: &[Shown], warnings: &[Warning]) -> Verdict {
    let is_partial = warnings.iter().any(|warning| warning.partial);
    if shown.iter().any(|(_, judged)| is_known_surprise(judged)) {
        Verdict::Surprises
    } else if is_partial || shown.iter().any(|(_, judged)| is_unsettled(judged)) {
        Verdict::Incomplete
    } else if shown.is_empty() {
        Verdict::Clean
    } else {
        Verdict::AsPlanned
    }
}

/// A surprise whose harm is known, rather than one that the inputs cannot rule out.
fn is_known_surprise(judged: &Judged) -> bool {
    let finding = &judged.finding;
    finding.surprise && (finding.effect >= Effect::Ignored || judged.sets_up.is_some() || judged.is_undelivered)
}

fn is_unsettled(judged: &Judged) -> bool {
    let finding = &judged.finding;
    (finding.surprise || finding.cause == Cause::Unexplained) && !is_known_surprise(judged)
}

/// An output has no provider, so it lacks no model.
fn is_unmodelled(part: &ResourceAnalysis) -> bool {
    !part.resource.modelled && !part.resource.address.starts_with("output.")
}
