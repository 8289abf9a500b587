//! What the inputs leave open.

use super::statement::{Gravity, Stance, Statement};
use super::{Shown, having, is_unsettled, names};
use crate::engine::Answer;
use crate::report::{Effect, Warning};

pub(super) fn of_findings(shown: &[Shown]) -> Vec<Statement> {
    refused_plan(shown).into_iter().chain(unsettled(shown)).collect()
}

pub(super) fn of_inputs(warnings: &[Warning]) -> Option<Statement> {
    let (gravity, stance) = (Gravity::PartialInputs, Stance::Doubt);
    if warnings.iter().any(|warning| warning.code == "errored") {
        let predicate = "stopped at an error, so the plan may lack changes";
        return Some(Statement::new(gravity, stance, "planning", predicate));
    }
    let is_partial = warnings.iter().any(|warning| warning.partial);
    is_partial.then(|| Statement::of_apply(gravity, stance, "may do more than these incomplete inputs show"))
}

fn refused_plan(shown: &[Shown]) -> Option<Statement> {
    let stopping = having(shown, |judged| judged.stops_plan != Answer::No);
    let (_, first) = stopping.first()?;
    let is_sure = stopping.iter().any(|(_, judged)| judged.stops_plan == Answer::Yes);
    let because = if is_sure { "because" } else { "probably because" };
    let places = names::places(&stopping);
    let changes = match names::argument(&first.finding) {
        Some(argument) if stopping.len() == 1 => format!("an outside change to {argument} on {places}"),
        _ => format!("outside changes to {places}"),
    };
    let (subject, predicate) = ("the provider", format!("refuses to plan, {because} of {changes}"));
    Some(Statement::new(Gravity::RefusedPlan, Stance::Doubt, subject, predicate))
}

fn unsettled(shown: &[Shown]) -> Option<Statement> {
    let (gravity, stance) = (Gravity::Unsettled, Stance::Doubt);
    let predicate = match &having(shown, is_unsettled)[..] {
        [] => return None,
        [only] if only.1.finding.effect == Effect::Unknown => {
            let predicate = format!("may do more to {} than these inputs show", names::attribute(*only));
            return Some(Statement::of_apply(gravity, stance, predicate));
        }
        [only] => format!("do not explain the change to {}", names::attribute(*only)),
        several => format!("do not settle {} changes to {}", several.len(), names::places(several)),
    };
    Some(Statement::new(gravity, stance, "these inputs", predicate))
}
