//! What stands between the headline and the first resource.

use std::collections::BTreeMap;

use plansift_core::report::{Cause, Report, Resource, Summary, Warning};

use super::{Impact, Listing, count, labels, number};

/// The sentences under the headline. A large plan has many, so the least grave are folded.
pub struct Also<'r> {
    /// The gravest, as one paragraph.
    pub shown: Option<String>,
    /// The line that stands for the others, and those.
    pub folded: Option<(String, &'r [String])>,
}

impl<'r> Also<'r> {
    pub fn of(summary: &'r Summary) -> Self {
        const MOST_SHOWN: usize = 4;

        let sentences = &summary.also;
        // One more sentence takes no more room than the line that would fold it.
        let shown = if sentences.len() > MOST_SHOWN + 1 {
            MOST_SHOWN
        } else {
            sentences.len()
        };
        let (shown, folded) = sentences.split_at(shown);
        Self {
            shown: (!shown.is_empty()).then(|| shown.join(" ")),
            folded: (!folded.is_empty()).then(|| (format!("{} more things to know", folded.len()), folded)),
        }
    }
}

/// The changes that share an effect and a cause.
pub struct Tally<'r> {
    pub impact: Impact,
    pub cause: Cause,
    pub changes: usize,
    pub(crate) resources: Vec<&'r Resource>,
}

/// A tally for each pair of effect and cause that occurs, the most harmful first.
pub fn tallies(report: &Report) -> Vec<Tally<'_>> {
    let mut tallies = BTreeMap::new();
    for (resource, findings) in report.by_resource() {
        for finding in findings.iter().filter(|finding| Listing::Changes.includes(finding)) {
            let (impact, cause) = (Impact::of(finding), finding.cause);
            let empty = Tally {
                impact,
                cause,
                changes: 0,
                resources: Vec::new(),
            };
            let tally = tallies.entry((impact, cause)).or_insert(empty);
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
