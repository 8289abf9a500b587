//! What stands between the headline and the first resource.

use std::collections::BTreeMap;

use plansift_core::report::{Cause, Effect, Report, Resource, Summary, Warning};

use super::{Listing, count, labels, number};

/// The changes that share an effect and a cause.
pub struct Tally<'r> {
    pub effect: Effect,
    pub cause: Cause,
    pub changes: usize,
    pub(crate) resources: Vec<&'r Resource>,
}

/// A tally for each pair of effect and cause that occurs, the most harmful first.
pub fn tallies(report: &Report) -> Vec<Tally<'_>> {
    let mut tallies = BTreeMap::new();
    for (resource, findings) in report.by_resource() {
        for finding in findings.iter().filter(|finding| Listing::Changes.includes(finding)) {
            let (effect, cause) = (finding.effect, finding.cause);
            let empty = Tally {
                effect,
                cause,
                changes: 0,
                resources: Vec::new(),
            };
            let tally = tallies.entry((effect, cause)).or_insert(empty);
            tally.changes += 1;
            if tally.resources.last().is_none_or(|last| !last.owns(finding)) {
                tally.resources.push(resource);
            }
        }
    }
    tallies.into_values().rev().collect()
}

/// Such as "3 changes to look at · 1 surprise". It is empty when the report has no findings.
pub fn counts_text(summary: &Summary) -> String {
    let mut counts = Vec::new();
    if summary.changes > 0 {
        counts.push(format!("{} to look at", count(summary.changes, labels::CHANGE)));
        counts.push(count(summary.surprises, "surprise"));
    }
    if summary.accepted > 0 {
        counts.push(format!("{} accepted", number(summary.accepted)));
    }
    if summary.harmless > 0 {
        counts.push(count(summary.harmless, labels::HARMLESS_DIFFERENCE));
    }
    counts.join(" · ")
}

/// Says how many changes are on resources that have no model, if any are.
pub fn unmodelled_text(summary: &Summary) -> Option<String> {
    if summary.unmodelled == 0 {
        return None;
    }
    let changes = count(summary.unmodelled, labels::CHANGE);
    Some(format!(
        "{changes} had no provider model, so only the general rules were applied."
    ))
}

/// The problems with the inputs; first those that may hide a change.
pub fn ordered_warnings(report: &Report) -> impl Iterator<Item = &Warning> {
    let partial = report.warnings.iter().filter(|warning| warning.partial);
    let others = report.warnings.iter().filter(|warning| !warning.partial);
    partial.chain(others)
}
