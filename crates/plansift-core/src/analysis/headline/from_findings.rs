//! The sentences for a finished report, which has findings but no longer the harms behind them.
//!
//! They quote nothing but addresses, so a report with its values hidden can have them.

use std::collections::BTreeMap;

use super::statement::{self, Gravity, Stance, Statement};
use super::{calm, doubts};
use crate::quote;
use crate::report::{Cause, Confidence, Effect, Finding, Loss, Summary, Verdict, Warning};

/// Writes the summary's sentences anew, and keeps its verdict and its counts.
pub(in crate::analysis) fn rewrite(summary: &mut Summary, findings: &[Finding], warnings: &[Warning]) {
    let mut addresses: BTreeMap<_, Vec<&str>> = BTreeMap::new();
    for finding in findings.iter().filter(|it| it.stands_out() && it.accepted.is_none()) {
        if let Some(kind) = kind(finding) {
            addresses.entry(kind).or_default().push(&finding.address);
        }
    }
    let mut statements = Vec::new();
    for ((gravity, stance, words), mut addresses) in addresses {
        addresses.dedup();
        let places = match addresses[..] {
            [only] => format!("`{only}`"),
            _ => quote::count(addresses.len(), "resource"),
        };
        let ending = match (gravity, stance) {
            (Gravity::Loss(_) | Gravity::Restart, Stance::Surprise) => ", which may not be intended",
            (Gravity::Loss(_), _) => ", as requested",
            _ => "",
        };
        statements.push(Statement::of_apply(
            gravity,
            stance,
            format!("{words} {places}{ending}"),
        ));
    }
    statements.extend(doubts::of_inputs(warnings));
    if summary.accepted > 0 {
        statements.push(calm::accepted(summary, statements.is_empty()));
    } else if statements.is_empty() {
        statements.push(of_verdict(summary));
    }
    statement::write(statements, summary);
}

/// How bad a finding is, and the words that precede its address. A calm one has none.
fn kind(finding: &Finding) -> Option<(Gravity, Stance, &'static str)> {
    let is_unexplained = finding.cause == Cause::Unexplained;
    let (gravity, words) = match (finding.effect, finding.loses) {
        (_, Some(loss @ Loss::Data)) => (Gravity::Loss(loss), "loses data on"),
        (_, Some(loss @ Loss::Connectivity)) => (Gravity::Loss(loss), "loses connectivity on"),
        (Effect::Destructive, _) => (Gravity::Loss(Loss::Settings), "loses settings on"),
        (Effect::Fails, _) if finding.confidence == Confidence::Proven => (Gravity::Failure, "fails on"),
        (Effect::Fails, _) => (Gravity::Failure, "probably fails on"),
        (Effect::Duplicates, _) => (Gravity::Duplicate, "attaches a duplicate to"),
        (Effect::Restart, _) => (Gravity::Restart, "powers off or restarts"),
        (Effect::Ignored, _) => (Gravity::Ignored, "silently ignores a change to"),
        (effect, _) if is_unexplained || finding.surprise && effect == Effect::Unknown => {
            return Some((
                Gravity::Unsettled,
                Stance::Doubt,
                "may do more than these inputs show on",
            ));
        }
        _ if !finding.surprise => return None,
        (Effect::Remains, _) => (Gravity::Undelivered, "does not deliver what you asked for on"),
        _ => (Gravity::NextApply, "sets up trouble for the next one on"),
    };
    let stance = if finding.surprise {
        Stance::Surprise
    } else {
        Stance::Expected
    };
    Some((gravity, stance, words))
}

fn of_verdict(summary: &Summary) -> Statement {
    let predicate = match summary.verdict {
        Verdict::Clean => "changes nothing real".to_owned(),
        Verdict::AsPlanned => format!("shows no surprise in {}", quote::count(summary.changes, "change")),
        Verdict::Surprises => "does not go as planned".to_owned(),
        Verdict::Incomplete => "may do more than these inputs show".to_owned(),
    };
    Statement::of_apply(Gravity::Calm, Stance::Expected, predicate)
}
