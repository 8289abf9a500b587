//! A report, arranged so that it can be searched, filtered and read a page at a time.

use std::mem::take;

use plansift_core::report::{Finding, Report};
use plansift_render::presentation::{
    self, Entry, Form, Impact, Listing, Tone, entries, hidden_artefacts_text, members, own_titles, plan_members,
    plan_rows, short_address, tallies,
};

use super::choices::{module_of, most_common};
use super::search::{Hit, Texts, searchable};
use crate::protocol::{Card, GridCell, Item, Matches, Member, Overview, Page, Query, Toggle, View};

/// The height of a page, in lines of a plan. `.ps-chunk` in `report.css` assumes it.
const PAGE_HEIGHT: usize = 48;
/// A list that is no higher than this is one page.
const SHORT_LIST: usize = 4 * PAGE_HEIGHT;

pub struct ReportIndex {
    report: Report,
    /// Grouped before any query, so that no filter can make unequal resources look alike.
    changes: Vec<Entry>,
    harmless: Vec<Entry>,
    /// Made when something is first searched for.
    texts: Option<Texts>,
    /// The answer to the last query, which scrolling asks for again and again.
    selection: Selection,
}

#[derive(Default)]
struct Selection {
    query: Option<Query>,
    /// The entries that match, each with its position in the unfiltered list, and with only the members and findings
    /// that match. In the annotated plan, each is one whole resource.
    items: Vec<(usize, Entry)>,
    /// The item at which each page but the first starts.
    later_pages: Vec<usize>,
    matches: Matches,
}

impl ReportIndex {
    pub fn new(report: Report) -> Self {
        Self {
            changes: entries(&report, Listing::Changes),
            harmless: entries(&report, Listing::Harmless),
            report,
            texts: None,
            selection: Selection::default(),
        }
    }

    pub fn report(&self) -> &Report {
        &self.report
    }

    pub fn overview(&mut self) -> Overview {
        let list = self.page(&Query::default(), 0);
        // The findings and resources are set aside, so that they are not copied.
        let findings = take(&mut self.report.findings);
        let resources = take(&mut self.report.resources);
        let without_findings = self.report.clone();
        self.report.findings = findings;
        self.report.resources = resources;

        let report = &self.report;
        let grid = tallies(report).into_iter().map(|tally| GridCell {
            cause: tally.cause,
            impact: tally.impact,
            changes: tally.changes,
        });
        let count = |toggle: Toggle| report.findings.iter().filter(|it| !it.echo && toggle.shows(it)).count();
        Overview {
            report: without_findings,
            tone: Tone::of_report(report),
            grid: grid.collect(),
            toggles: Toggle::ALL.map(count),
            hidden_artefacts: hidden_artefacts_text(report),
            modules: most_common(report.resources.iter().map(module_of).collect()),
            types: most_common(report.resources.iter().map(|it| it.type_name.clone()).collect()),
            list,
        }
    }

    /// The page that starts at the given item.
    pub fn page(&mut self, query: &Query, from: usize) -> Page {
        self.select(query);
        let Selection {
            items,
            later_pages,
            matches,
            ..
        } = &self.selection;
        let end = later_pages
            .iter()
            .find(|&&start| start > from)
            .map_or(items.len(), |&start| start);
        let item = |(position, entry): &(usize, Entry)| match query.view {
            View::Entries(listing) => Item::Card(Box::new(self.card_of(listing, *position, entry, &entry.members[0]))),
            View::Plan { hides_artefacts } => {
                let only = &entry.members[0];
                Item::Plan(only.resource, plan_rows(&self.report, only, hides_artefacts))
            }
        };
        Page {
            length: items.len(),
            later_pages: if from == 0 { later_pages.clone() } else { Vec::new() },
            matches: *matches,
            items: items.get(from..end).unwrap_or_default().iter().map(item).collect(),
        }
    }

    /// An entry as one of its members has it.
    pub fn card(&mut self, query: &Query, position: usize, resource: usize) -> Option<Card> {
        let View::Entries(listing) = query.view else {
            return None;
        };
        self.select(query);
        let (_, entry) = self.selection.items.iter().find(|(at, _)| *at == position)?;
        let member = entry.members.iter().find(|member| member.resource == resource)?;
        Some(self.card_of(listing, position, entry, member))
    }

    fn listed(&self, listing: Listing) -> &[Entry] {
        match listing {
            Listing::Changes => &self.changes,
            Listing::Harmless => &self.harmless,
        }
    }

    fn select(&mut self, query: &Query) {
        if self.selection.query.as_ref() == Some(query) {
            return;
        }
        if !query.search.is_empty() && self.texts.is_none() {
            self.texts = Some(Texts::of(&self.report));
        }
        let is_match = self.matching(query);
        let mut items = Vec::new();
        match query.view {
            View::Entries(listing) => {
                for (position, entry) in self.listed(listing).iter().enumerate() {
                    let mut entry = entry.clone();
                    for member in &mut entry.members {
                        member.findings.retain(|&at| is_match[at]);
                    }
                    entry.members.retain(|member| !member.findings.is_empty());
                    if !entry.members.is_empty() {
                        items.push((position, entry));
                    }
                }
            }
            View::Plan { hides_artefacts } => {
                for member in plan_members(&self.report, hides_artefacts) {
                    if member.findings.iter().any(|&at| is_match[at]) {
                        items.push((member.resource, Entry::new(Form::Whole, member)));
                    }
                }
            }
        }
        let heights: Vec<_> = items.iter().map(|(_, entry)| self.height(query.view, entry)).collect();
        let findings = self.report.findings.iter().zip(&is_match);
        let count =
            |test: fn(&Finding) -> bool| findings.clone().filter(|(it, is_match)| **is_match && test(it)).count();
        self.selection = Selection {
            query: Some(query.clone()),
            items,
            later_pages: later_pages(&heights),
            matches: Matches {
                changes: count(Finding::stands_out),
                surprises: count(|finding| finding.stands_out() && finding.surprise),
                harmless: count(|finding| finding.harmless),
            },
        };
    }

    /// For each finding of the report, whether it matches.
    fn matching(&self, query: &Query) -> Vec<bool> {
        let search = searchable(&query.search);
        let is_plan = matches!(query.view, View::Plan { .. });
        let mut is_match = vec![false; self.report.findings.len()];
        for all in members(&self.report, |finding| is_plan || !finding.echo) {
            let hit = |at: usize| {
                self.texts
                    .as_ref()
                    .map_or(Hit::Finding, |texts| texts.hit(&search, all.resource, at))
            };
            let hits: Vec<_> = all.findings.iter().map(|&at| hit(at)).collect();
            // The steps name what every finding changes, so they count only where no finding has the words itself.
            let best = hits.iter().copied().fold(Hit::Resource, Hit::max);
            for (&at, hit) in all.findings.iter().zip(hits) {
                is_match[at] = hit == best && (is_plan || self.passes_filters(query, all.resource, at));
            }
        }
        is_match
    }

    fn passes_filters(&self, query: &Query, resource: usize, finding: usize) -> bool {
        let (resource, finding) = (&self.report.resources[resource], &self.report.findings[finding]);
        query.only.is_none_or(|toggle| toggle.shows(finding))
            && query.cause.is_none_or(|cause| cause == finding.cause)
            && query.impact.is_none_or(|impact| impact == Impact::of(finding))
            && query.type_name.as_ref().is_none_or(|name| *name == resource.type_name)
            && query.module.as_ref().is_none_or(|name| *name == module_of(resource))
    }

    /// A rough guess, in lines of a plan.
    fn height(&self, view: View, entry: &Entry) -> usize {
        match (view, entry.form) {
            (View::Plan { .. }, _) => {
                let findings = entry.members[0].findings(&self.report);
                4 + findings.iter().map(|finding| 2 + finding.lines.len()).sum::<usize>()
            }
            (_, Form::Line) => 3,
            _ => PAGE_HEIGHT / 2,
        }
    }

    fn card_of(&self, listing: Listing, position: usize, entry: &Entry, shown: &presentation::Member) -> Card {
        let report = &self.report;
        let unfiltered = self.listed(listing)[position].members[0].findings.len();
        let member = |member: &presentation::Member| Member {
            index: member.resource,
            name: short_address(&report.resources[member.resource]),
            titles: own_titles(report, &entry.members[0], member),
        };
        Card {
            entry: position,
            form: entry.form,
            index: shown.resource,
            resource: report.resources[shown.resource].clone(),
            findings: shown.findings(report).into_iter().cloned().collect(),
            hidden: unfiltered - shown.findings.len(),
            members: entry.members.iter().map(member).collect(),
        }
    }
}

/// Where each page but the first starts, among items of these heights.
fn later_pages(heights: &[usize]) -> Vec<usize> {
    if heights.iter().sum::<usize>() <= SHORT_LIST {
        return Vec::new();
    }
    let mut starts = Vec::new();
    let mut filled = 0;
    for (at, height) in heights.iter().enumerate() {
        if filled >= PAGE_HEIGHT {
            starts.push(at);
            filled = 0;
        }
        filled += height;
    }
    starts
}
