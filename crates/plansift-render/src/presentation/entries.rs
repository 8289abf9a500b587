//! The report as a list with one entry for each distinct change, and the resources that it touches.

use std::cmp::Reverse;
use std::collections::HashMap;

use plansift_core::report::{Action, Cause, Effect, Finding, Progress, Report, Resource, Source};
use serde::{Deserialize, Serialize};

use super::likeness::Likeness;
use super::{Listing, Tone, is_harm_or_surprise};

/// How much of an entry is shown.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Form {
    /// One line, for a plain change.
    Line,
    /// Each finding in full.
    Findings,
    /// Each finding in full, and what apply does to the resource.
    Whole,
}

/// One change, or the findings of one resource, with every resource on which they are the same.
#[derive(Clone)]
pub struct Entry {
    pub form: Form,
    /// Never empty.
    pub members: Vec<Member>,
}

/// One resource of an entry. The numbers are positions in the report.
#[derive(Clone)]
pub struct Member {
    pub resource: usize,
    /// Never empty. The worst comes first.
    pub findings: Vec<usize>,
}

impl Member {
    pub fn findings<'r>(&self, report: &'r Report) -> Vec<&'r Finding> {
        self.findings.iter().map(|&at| &report.findings[at]).collect()
    }
}

/// Each resource with its findings of a listing, in the report's order.
pub fn members(report: &Report, is_listed: impl Fn(&Finding) -> bool) -> Vec<Member> {
    let mut members = Vec::new();
    let mut start = 0;
    for (resource, (_, findings)) in report.by_resource().enumerate() {
        let positions = start..start + findings.len();
        start = positions.end;
        let findings: Vec<_> = positions.filter(|&at| is_listed(&report.findings[at])).collect();
        if !findings.is_empty() {
            members.push(Member { resource, findings });
        }
    }
    members
}

/// Surprises and losses come first, then the plain changes, then whatever else needs explaining.
pub fn entries(report: &Report, listing: Listing) -> Vec<Entry> {
    let mut entries: Vec<Entry> = Vec::new();
    let mut positions = HashMap::new();
    for all in members(report, |_| true) {
        for (form, member) in split(report, &all, listing) {
            let likeness = Likeness::of(form, &report.resources[member.resource], &member.findings(report));
            let position = *positions.entry(likeness).or_insert(entries.len());
            match entries.get_mut(position) {
                Some(entry)
                    if entry
                        .members
                        .last()
                        .is_some_and(|last| last.resource == member.resource) =>
                {
                    entries.push(Entry::new(form, member));
                }
                Some(entry) => entry.members.push(member),
                None => entries.push(Entry::new(form, member)),
            }
        }
    }
    entries.sort_by_cached_key(|entry| entry.rank(report));
    entries
}

/// Each resource by itself, with nothing cut short.
pub(crate) fn entries_in_full(report: &Report) -> Vec<Entry> {
    let members = members(report, Finding::stands_out).into_iter();
    members.map(|member| Entry::new(Form::Whole, member)).collect()
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Urgent,
    Plain(Reverse<Effect>),
    Other,
}

impl Entry {
    pub fn new(form: Form, member: Member) -> Self {
        Self {
            form,
            members: vec![member],
        }
    }

    fn rank(&self, report: &Report) -> Rank {
        let findings = self.members[0].findings(report);
        let is_urgent = |finding: &&Finding| finding.surprise || finding.effect >= Effect::Restart;
        match self.form {
            Form::Line => Rank::Plain(Reverse(findings[0].effect)),
            _ if findings.iter().any(is_urgent) => Rank::Urgent,
            _ => Rank::Other,
        }
    }
}

/// A line for each plain change of a resource, and one entry for all its other findings.
fn split(report: &Report, all: &Member, listing: Listing) -> Vec<(Form, Member)> {
    let resource = &report.resources[all.resource];
    let standing: Vec<_> = all.findings(report).into_iter().filter(|it| it.stands_out()).collect();
    let needs_whole = says_more(resource, &standing);
    let member = |findings| Member {
        resource: all.resource,
        findings,
    };
    let mut parts = Vec::new();
    let mut explained = Vec::new();
    for &at in &all.findings {
        let finding = &report.findings[at];
        if !listing.includes(finding) {
            continue;
        }
        if is_plain(finding) && !needs_whole {
            parts.push((Form::Line, member(vec![at])));
        } else {
            explained.push(at);
        }
    }
    if explained.is_empty() {
        return parts;
    }
    let explained = member(explained);
    let is_planned_harm = |finding: &&Finding| {
        finding.source == Source::Plan && (is_harm_or_surprise(finding) || finding.effect == Effect::Unknown)
    };
    let is_whole = match listing {
        Listing::Changes => needs_whole || explained.findings(report).iter().any(is_planned_harm),
        Listing::Harmless => standing.is_empty(),
    };
    parts.push((if is_whole { Form::Whole } else { Form::Findings }, explained));
    parts
}

/// A change that was asked for, is made as asked, loses nothing and comes with no advice.
fn is_plain(finding: &Finding) -> bool {
    let is_asked = finding.cause == Cause::Requested && finding.source == Source::Plan && !finding.surprise;
    let has_remarks = !finding.fixes.is_empty() || !finding.avoid.is_empty() || finding.accepted.is_some();
    let is_made = finding.effect <= Effect::Unknown || finding.effect == Effect::Restart;
    is_asked && is_made && !has_remarks
}

/// Whether lines would leave out something that the reader must know of the resource.
fn says_more(resource: &Resource, standing: &[&Finding]) -> bool {
    let is_told = |effect: Effect| effect <= Effect::Unknown || standing.iter().any(|it| it.effect == effect);
    let outcome = resource.outcome;
    let harms_device = resource.devices.iter().any(|it| Tone::of_fate(it.fate).is_alarming());
    let destroys = harms_device || outcome.destroys == Some(true);
    matches!(resource.action, Action::Replace | Action::Delete)
        || !matches!(resource.progress, None | Some(Progress::Made))
        || !resource.notes.is_empty()
        || outcome.fails == Some(true)
        || destroys && !is_told(Effect::Destructive)
        || outcome.restarts == Some(true) && !is_told(Effect::Restart)
        || !resource.steps.iter().all(|step| is_told(step.effect))
}
