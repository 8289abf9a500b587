//! What the summary says where nothing is harmed, and nothing is in doubt.

use super::statement::{Gravity, Stance, Statement};
use super::{Shown, having, names};
use crate::engine::ResourceAnalysis;
use crate::quote;
use crate::report::{Confidence, Effect, Outcome, Source, Summary};

fn calm(subject: impl Into<String>, predicate: impl Into<String>) -> Statement {
    Statement::new(Gravity::Calm, Stance::Expected, subject, predicate)
}

fn of_apply(predicate: String) -> Statement {
    Statement::of_apply(Gravity::Calm, Stance::Expected, predicate)
}

/// For a plan with no findings, or only harmless ones.
pub(super) fn clean(explained: &[ResourceAnalysis], harmless: usize) -> Vec<Statement> {
    let lead = match harmless {
        0 => calm("there", "are no changes"),
        1 => calm("the only difference", "is harmless noise"),
        2 => calm("both differences", "are harmless noise"),
        _ => calm(format!("all {harmless} differences"), "are harmless noise"),
    };
    std::iter::once(lead).chain(lone_noise(explained)).collect()
}

/// Where one named situation is all that a plan shows, the reader came to ask about it, so it is told unfolded.
fn lone_noise(explained: &[ResourceAnalysis]) -> Option<Statement> {
    let all = explained.iter().flat_map(|part| &part.findings);
    let mut named = all.filter(|judged| !judged.rule.id.starts_with("general/"));
    let only = &named.next()?.finding;
    if only.title == only.path_text() || named.next().is_some() {
        return None;
    }
    Some(Statement::remark(
        "this",
        format!("is harmless: {}", quote::uncapitalised(&only.title)),
    ))
}

/// Nothing, where only the server's record shows a difference.
pub(super) fn as_planned(shown: &[Shown]) -> Option<Statement> {
    let planned = having(shown, |judged| judged.finding.source == Source::Plan);
    if !planned.is_empty() {
        return Some(planned_changes(&planned));
    }
    let refreshed = having(shown, |judged| judged.finding.source == Source::Refresh);
    let found = differences(&refreshed)?;
    Some(of_apply(format!(
        "leaves the server alone, but the refresh found {found}"
    )))
}

/// Beside harm that was asked for, which would otherwise read as all that can happen.
pub(super) fn open_loss(shown: &[Shown]) -> Option<Statement> {
    let mut open = having(shown, |judged| judged.finding.source == Source::Plan);
    open.retain(|(part, _)| part.resource.modelled && part.resource.outcome.destroys.is_none());
    let predicate = || format!("cannot be ruled out on {}", names::places(&open));
    (!open.is_empty()).then(|| calm("a destructive step", predicate()))
}

fn planned_changes(planned: &[Shown]) -> Statement {
    let changes = quote::count(planned.len(), "change");
    let unknown = having(planned, |judged| judged.finding.effect == Effect::Unknown).len();
    if unknown > 0 {
        let which = match unknown {
            _ if unknown < planned.len() => format!("{unknown} of them"),
            1 => "it".to_owned(),
            _ => "them".to_owned(),
        };
        let predicate = format!("shows in {changes}, but plansift has no model of what apply does with {which}");
        return calm("no surprise", predicate);
    }
    let is_open =
        |fact: fn(Outcome) -> Option<bool>| planned.iter().any(|it| fact(it.0.resource.outcome) != Some(false));
    let risk = if is_open(|outcome| outcome.destroys) {
        "a destructive step"
    } else if is_open(|outcome| outcome.restarts) {
        "a restart"
    } else if is_open(|outcome| outcome.fails) {
        "a failure"
    } else {
        return of_apply(without_risk(planned, &changes));
    };
    of_apply(format!("makes {changes}, and {risk} cannot be ruled out"))
}

fn without_risk(planned: &[Shown], changes: &str) -> String {
    let findings = || planned.iter().map(|(_, judged)| &judged.finding);
    if findings().any(|finding| finding.effect > Effect::StateOnly) {
        return format!("makes {changes}, and destroys and restarts nothing");
    }
    let is_proven = findings().all(|finding| finding.confidence == Confidence::Proven);
    let probably = if is_proven { "" } else { "probably " };
    format!("{probably}changes only Terraform's state")
}

/// The differences that only the server's record shows, and that are no surprise.
pub(super) fn unseen(shown: &[Shown]) -> Vec<Statement> {
    let unseen = having(shown, |judged| {
        judged.finding.source == Source::Server && !judged.finding.surprise
    });
    let Some(found) = differences(&unseen) else {
        return Vec::new();
    };
    let mut statements = vec![calm("the server", format!("has {found} that the plan does not show"))];
    if let [(_, only)] = shown {
        statements.push(Statement::missed(&only.finding));
    }
    statements
}

/// "a difference in `disk` of `web`", or "3 differences on 2 VMs".
fn differences(findings: &[Shown]) -> Option<String> {
    match findings {
        [] => None,
        [only] => Some(format!("a difference in {}", names::attribute(*only))),
        several => Some(format!("{} differences on {}", several.len(), names::places(several))),
    }
}

/// What `plansift.toml` accepts. It leads where there is nothing else to say.
pub(super) fn accepted(summary: &Summary, leads: bool) -> Statement {
    if !leads {
        let predicate = format!("accepts {}", quote::count(summary.accepted, "more finding"));
        return Statement::new(Gravity::Remark, Stance::Accepted, "`plansift.toml`", predicate);
    }
    let accepted = quote::count(summary.accepted, "finding") + " that `plansift.toml` accepts";
    match summary.changes.saturating_sub(summary.accepted) {
        0 => calm("there", format!("is nothing to look at but {accepted}")),
        others => {
            let others = quote::count(others, "change");
            calm("no surprise", format!("shows in {others}, beside {accepted}"))
        }
    }
}
