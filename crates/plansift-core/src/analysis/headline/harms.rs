//! What apply destroys, detaches, erases or restarts, and whether that was asked for.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::deeds::{self, Blame, Deed, Verb};
use super::lost_data::Deletion;
use super::statement::{Gravity, Stance, Statement};
use super::{Shown, having, names};
use crate::engine::{Harm, ResourceAnalysis};
use crate::quote;
use crate::report::Step;

/// How many verbs one sentence holds.
const MOST_VERBS: usize = 2;

/// Deeds that one sentence can tell.
pub(super) struct Account<'a> {
    deeds: Vec<Deed<'a>>,
    gravity: Gravity,
    /// How much data they delete.
    pub deleted: Option<String>,
    /// Such as "detaches NIC 0 of `web` and restarts it".
    pub predicate: String,
}

pub(super) fn tell(shown: &[Shown]) -> Vec<Statement> {
    let reached = deeds::of(&having(shown, |judged| !judged.is_held_up));
    let mut statements = Vec::from_iter(all_lost_data(&reached));
    for same_blame in deeds::grouped(&reached, |deed| deed.blame) {
        statements.extend(accounts(&same_blame).iter().map(with_blame));
    }
    statements.extend(all_restarts(&reached));

    let held_up = deeds::of(&having(shown, |judged| judged.is_held_up));
    for account in accounts(&held_up) {
        let (subject, stance) = ("once the failure is mended, apply", stance(&account.deeds));
        statements.push(Statement::new(Gravity::HeldUp, stance, subject, account.predicate));
    }
    statements
}

/// Splits deeds into sentences, the gravest first. Deleted data has one to itself.
pub(super) fn accounts<'a>(deeds: &[Deed<'a>]) -> Vec<Account<'a>> {
    let mut accounts = Vec::new();
    let mut rest = deeds.to_vec();
    if let Some(deletion) = Deletion::among(deeds) {
        rest.retain(|deed| !deed.deletes_data());
        accounts.push(Account {
            predicate: deletion.predicate(),
            gravity: Gravity::Deletion,
            deleted: Some(deletion.amount),
            deeds: deletion.deeds,
        });
    }
    let mut groups = deeds::alike(&rest);
    groups.sort_by_cached_key(|group| Reverse(gravity(group)));
    for together in groups.chunks(MOST_VERBS) {
        accounts.push(Account {
            predicate: joined(together),
            gravity: gravity(&together[0]),
            deleted: None,
            deeds: together.concat(),
        });
    }
    accounts
}

fn gravity(deeds: &[Deed]) -> Gravity {
    deeds.iter().map(|deed| deed.gravity).fold(Gravity::Restart, Ord::max)
}

fn stance(deeds: &[Deed]) -> Stance {
    if deeds.iter().all(|deed| deed.blame == Blame::Asked) {
        Stance::Expected
    } else {
        Stance::Surprise
    }
}

/// One predicate for groups of deeds that are alike. A resource that was just named is "it".
fn joined(groups: &[Vec<Deed>]) -> String {
    if let [first, second] = groups
        && let [restart] = &second[..]
        && restart.verb == Verb::Restart
        && first.iter().all(|deed| std::ptr::eq(deed.resource, restart.resource))
    {
        return format!("{} and restarts it", deeds::predicate(first));
    }
    quote::list(&Vec::from_iter(groups.iter().map(|group| deeds::predicate(group))))
}

/// The account's deeds all have one blame.
fn with_blame(account: &Account) -> Statement {
    let blame = account.deeds[0].blame;
    if blame == Blame::Overshoot
        && let Some(statement) = overshoot(account)
    {
        return statement;
    }
    let ending = match blame {
        // The configuration asks for a change, and not for the restart that it takes.
        Blame::Asked if account.gravity == Gravity::Restart => "",
        Blame::Asked => ", as requested",
        Blame::Unsure => ", which may not be intended",
        Blame::Rename => ", for what looks like a rename",
        Blame::Overshoot => ", and so does more than you asked",
        Blame::Unasked => ", which nobody asked for",
        Blame::Mixed => ", partly for a change that you did not ask for",
    };
    let predicate = format!("{}{ending}", account.predicate);
    Statement::of_apply(account.gravity, stance(&account.deeds), predicate)
}

/// "Changing `cache` replaces disk vdb of `web`", where each deed comes from an edit to an argument.
fn overshoot(account: &Account) -> Option<Statement> {
    let findings = account.deeds.iter().map(|deed| &deed.judged.finding);
    // To add or remove a block is not to change an argument.
    if findings
        .clone()
        .any(|it| matches!(it.path.last(), Some(Step::Index(_))))
    {
        return None;
    }
    let arguments = findings.map(names::argument);
    let arguments = Vec::from_iter(arguments.collect::<Option<BTreeSet<_>>>()?);
    let edits = match arguments.len() {
        ..=2 => quote::list(&arguments),
        many => quote::count(many, "argument"),
    };
    let predicate = match &account.deleted {
        Some(amount) if deeds::alike(&account.deeds).len() == 1 => {
            format!("{}, which deletes {amount}", deeds::predicate(&account.deeds))
        }
        _ => account.predicate.clone(),
    };
    let subject = format!("changing {edits}");
    Some(Statement::new(account.gravity, Stance::Surprise, subject, predicate))
}

/// The sum of the deleted data, where no one sentence tells of all of it.
fn all_lost_data(deeds: &[Deed]) -> Option<Statement> {
    let deletion = Deletion::among(deeds)?;
    let blames: BTreeSet<_> = deletion.deeds.iter().map(|deed| deed.blame).collect();
    if blames.len() == 1 {
        return None;
    }
    let is_unsure = blames.last() == Some(&Blame::Unsure);
    let ending = if is_unsure { "may be" } else { "is" };
    let all = deletion.with_places();
    let predicate = format!("deletes {all}, which {ending} more than you asked for");
    Some(Statement::of_apply(Gravity::Deletion, Stance::Surprise, predicate))
}

/// All that restarts, where no one sentence tells of it. A finding's worse harm can hide its restart.
fn all_restarts(deeds: &[Deed]) -> Option<Statement> {
    let stays_off = |part: &ResourceAnalysis| part.findings.iter().any(|it| it.harm == Some(Harm::ShutDown));
    let mut restarting = deeds::resources(deeds);
    restarting.retain(|part| part.resource.outcome.restarts == Some(true) && !stays_off(part));

    let told = Vec::from_iter(deeds.iter().copied().filter(|deed| deed.verb == Verb::Restart));
    let in_one_sentence = deeds::grouped(&told, |deed| deed.blame).iter().map(Vec::len).max();
    let are_all_named = told.len() == restarting.len() && told.len() <= 2;
    if are_all_named || restarting.len() <= in_one_sentence.unwrap_or_default() {
        return None;
    }
    let verb = if restarting.len() == 1 { "restarts" } else { "restart" };
    let lead = if told.is_empty() { "" } else { "in all, " };
    let subject = format!("{lead}{}", names::resources(&restarting));
    let predicate = format!("{verb} in this apply");
    Some(Statement::new(Gravity::Restart, Stance::Expected, subject, predicate))
}
