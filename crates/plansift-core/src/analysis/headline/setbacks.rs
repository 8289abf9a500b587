//! The surprises that destroy nothing now: apply fails, ignores a change, or sets up harm in the next one.

use std::cmp::Reverse;

use super::deeds::Blame;
use super::statement::{Gravity, Stance, Statement};
use super::{Shown, having, names};
use crate::engine::Judged;
use crate::quote;
use crate::report::Effect;

pub(super) fn tell(shown: &[Shown]) -> Vec<Statement> {
    let mut statements = failures(shown);
    statements.extend(next_apply(shown));
    statements.extend(ignored(shown));
    statements.extend(undelivered(shown));
    statements
}

fn surprise(gravity: Gravity, predicate: String) -> Statement {
    Statement::of_apply(gravity, Stance::Surprise, predicate)
}

fn failures(shown: &[Shown]) -> Vec<Statement> {
    let failing = having(shown, |judged| judged.finding.effect == Effect::Fails);
    let (sure, unsure): (Vec<Shown>, Vec<Shown>) = failing
        .iter()
        .partition(|(part, _)| part.resource.outcome.fails == Some(true));
    let mut statements = Vec::new();
    for (findings, verb) in [(sure, "fails"), (unsure, "may fail")] {
        if !findings.is_empty() {
            let places = names::places(&findings);
            statements.push(surprise(Gravity::Failure, format!("{verb} on {places}")));
        }
    }
    let mut bystanders = names::distinct(shown.iter().map(|(part, _)| *part));
    bystanders.retain(|part| part.is_beside_crash);
    if !failing.is_empty() && !bystanders.is_empty() {
        let others = quote::count(bystanders.len(), &format!("other {}", names::noun(&bystanders)));
        let (subject, predicate) = ("the provider's crash", format!("may leave {others} half changed"));
        statements.push(Statement::new(Gravity::Failure, Stance::Surprise, subject, predicate));
    }
    statements
}

/// Where this apply already does unasked harm for the same change, that is the news.
fn next_apply(shown: &[Shown]) -> Option<Statement> {
    let setting_up = having(shown, |judged| {
        judged.sets_up.is_some() && (judged.harm.is_none() || Blame::of(judged) == Blame::Asked)
    });
    let harms = setting_up.iter().filter_map(|(_, judged)| judged.sets_up.as_ref());
    let harm = harms.min_by_key(|next| Reverse(next.effect))?;
    let same = having(&setting_up, |judged| judged.sets_up.as_ref() == Some(harm));
    let count = |findings: &[Shown]| names::distinct(findings.iter().map(|(part, _)| *part)).len();
    let predicate = match count(&setting_up) - count(&same) {
        0 => harm.clause.clone(),
        others => format!(
            "{}, and it harms {}",
            harm.clause,
            quote::count(others, "more resource")
        ),
    };
    let subject = format!("on {}, the apply after this one", names::places(&same));
    Some(Statement::new(Gravity::NextApply, Stance::Surprise, subject, predicate))
}

fn ignored(shown: &[Shown]) -> Option<Statement> {
    let what = match &having(shown, |judged| judged.finding.effect == Effect::Ignored)[..] {
        [] => return None,
        [only] => format!("the change to {}", names::attribute(*only)),
        several => format!("{} changes to {}", several.len(), names::places(several)),
    };
    Some(surprise(Gravity::Ignored, format!("silently ignores {what}")))
}

fn undelivered(shown: &[Shown]) -> Vec<Statement> {
    let lacking = |place: String| {
        surprise(
            Gravity::Undelivered,
            format!("does not deliver what you asked for {place}"),
        )
    };
    match &having(shown, |judged| judged.is_undelivered)[..] {
        [] => Vec::new(),
        [only] if shows_configured_value(only.1) => vec![lacking(format!("in {}", names::attribute(*only)))],
        [(part, only)] => vec![
            lacking(format!("on {}", names::resource(part))),
            Statement::missed(&only.finding),
        ],
        several => vec![lacking(format!("on {}", names::places(several)))],
    }
}

/// False where the server lacks the whole object, and the finding's path is only where that shows.
fn shows_configured_value(judged: &Judged) -> bool {
    let values = judged.finding.values.as_ref();
    values.is_some_and(|values| values.configuration.is_some())
}
