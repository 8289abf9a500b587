//! A report, arranged so that it can be searched, filtered and read a page at a time.

use std::collections::HashMap;
use std::mem::take;
use std::ops::Range;

use plansift_core::report::{Finding, Report, Resource};
use plansift_render::presentation::{Listing, Tone, group_equal, tallies};

use crate::protocol::{CARDS_PER_CHUNK, Card, GridCell, Member, Overview, Page, Query};

/// A list of at most this many cards is sent whole.
const SHORT_LIST: usize = 8;

/// The most choices that a filter offers. Search reaches the rest.
const MOST_CHOICES: usize = 100;

pub struct ReportIndex {
    report: Report,
    /// Where each resource's findings are in the report.
    finding_ranges: Vec<Range<usize>>,
    /// The lower-case text of each finding, once something has been searched for.
    search_texts: Vec<String>,
    /// The answer to the last query, which scrolling asks for again and again.
    last_selection: Option<Selection>,
}

struct Selection {
    query: Query,
    /// The resources that each card stands for.
    groups: Vec<Vec<usize>>,
    changes: usize,
    harmless: usize,
}

impl ReportIndex {
    pub fn new(report: Report) -> Self {
        let mut finding_ranges = Vec::new();
        let mut start = 0;
        for (_, findings) in report.by_resource() {
            finding_ranges.push(start..start + findings.len());
            start += findings.len();
        }
        Self {
            report,
            finding_ranges,
            search_texts: Vec::new(),
            last_selection: None,
        }
    }

    pub fn report(&self) -> &Report {
        &self.report
    }

    pub fn overview(&mut self) -> Overview {
        let tone = Tone::of_report(&self.report);
        let tallies = tallies(&self.report).into_iter();
        let grid = tallies.map(|tally| GridCell {
            cause: tally.cause,
            effect: tally.effect,
            changes: tally.changes,
        });
        let grid = grid.collect();
        let resources = &self.report.resources;
        let modules = most_common(resources.iter().map(module_of).collect());
        let types = most_common(resources.iter().map(|resource| resource.type_name.clone()).collect());

        let changed = self
            .report
            .by_resource()
            .filter(|(_, findings)| has_changes(findings))
            .count();
        let list = (changed <= SHORT_LIST).then(|| self.page(&Query::default(), 0));

        // The findings and resources are set aside, so that they are not copied.
        let findings = take(&mut self.report.findings);
        let resources = take(&mut self.report.resources);
        let report = self.report.clone();
        self.report.findings = findings;
        self.report.resources = resources;
        Overview {
            report,
            tone,
            grid,
            modules,
            types,
            list,
        }
    }

    /// The cards that match, from the given one on.
    pub fn page(&mut self, query: &Query, from: usize) -> Page {
        self.prepare_search(query);
        let selection = match self.last_selection.take() {
            Some(selection) if selection.query == *query => selection,
            _ => self.select(query),
        };
        let length = selection.groups.len();
        let count = if length <= SHORT_LIST {
            SHORT_LIST
        } else {
            CARDS_PER_CHUNK
        };
        let groups = selection.groups.iter().skip(from).take(count);
        let cards = groups.map(|group| self.card_for(query, group)).collect();
        let page = Page {
            length,
            changes: selection.changes,
            harmless: selection.harmless,
            cards,
        };
        self.last_selection = Some(selection);
        page
    }

    /// The card of one resource by itself.
    pub fn card(&mut self, query: &Query, index: usize) -> Option<Card> {
        if index >= self.finding_ranges.len() {
            return None;
        }
        self.prepare_search(query);
        Some(self.card_for(query, &[index]))
    }

    fn prepare_search(&mut self, query: &Query) {
        if query.search.is_empty() || !self.search_texts.is_empty() {
            return;
        }
        for (resource, findings) in self.report.by_resource() {
            self.search_texts
                .extend(findings.iter().map(|finding| search_text(resource, finding)));
        }
    }

    fn select(&self, query: &Query) -> Selection {
        let words = query.search.to_lowercase();
        let mut selection = Selection {
            query: query.clone(),
            groups: Vec::new(),
            changes: 0,
            harmless: 0,
        };
        let mut indexes = Vec::new();
        let mut listed = Vec::new();
        for (index, resource) in self.report.resources.iter().enumerate() {
            let mut findings = self.matching(query, &words, index);
            selection.changes += findings
                .iter()
                .filter(|finding| Listing::Changes.includes(finding))
                .count();
            selection.harmless += findings
                .iter()
                .filter(|finding| Listing::Harmless.includes(finding))
                .count();
            findings.retain(|finding| query.listing.includes(finding));
            if !findings.is_empty() {
                indexes.push(index);
                listed.push((resource, findings));
            }
        }
        for positions in group_equal(&listed) {
            selection
                .groups
                .push(positions.into_iter().map(|position| indexes[position]).collect());
        }
        selection
    }

    fn matching(&self, query: &Query, words: &str, index: usize) -> Vec<&Finding> {
        let resource = &self.report.resources[index];
        if query.type_name.as_ref().is_some_and(|name| *name != resource.type_name)
            || query.module.as_ref().is_some_and(|name| *name != module_of(resource))
        {
            return Vec::new();
        }
        let findings = self.finding_ranges[index]
            .clone()
            .map(|at| (at, &self.report.findings[at]));
        findings
            .filter(|(_, finding)| query.cause.is_none_or(|cause| cause == finding.cause))
            .filter(|(_, finding)| query.effect.is_none_or(|effect| effect == finding.effect))
            .filter(|(at, _)| {
                words
                    .split_whitespace()
                    .all(|word| self.search_texts[*at].contains(word))
            })
            .map(|(_, finding)| finding)
            .collect()
    }

    fn card_for(&self, query: &Query, group: &[usize]) -> Card {
        let index = group[0];
        let all = &self.report.findings[self.finding_ranges[index].clone()];
        let matching = self.matching(query, &query.search.to_lowercase(), index).into_iter();
        let findings: Vec<_> = matching
            .filter(|finding| query.listing.includes(finding))
            .cloned()
            .collect();
        let hidden = all.iter().filter(|finding| query.listing.includes(finding)).count() - findings.len();

        let resource = self.report.resources[index].clone();
        let shows_apply = query.listing == Listing::Changes || !has_changes(all);
        let mut members = Vec::new();
        if group.len() > 1 {
            for &index in group {
                members.push(Member {
                    index,
                    address: self.report.resources[index].address.clone(),
                });
            }
        }
        Card {
            index,
            resource,
            findings,
            hidden,
            shows_apply,
            members,
        }
    }
}

fn has_changes(findings: &[Finding]) -> bool {
    findings.iter().any(|finding| Listing::Changes.includes(finding))
}

/// The resource's module without its instance keys, so that the copies made by `for_each` are one choice.
fn module_of(resource: &Resource) -> String {
    let Some(module) = &resource.module else {
        return "root module".to_owned();
    };
    let (mut in_key, mut in_quotes, mut escaped) = (false, false, false);
    let outside_keys = |&c: &char| {
        let was_in_key = in_key;
        match c {
            _ if escaped => escaped = false,
            '\\' => escaped = in_quotes,
            '"' => in_quotes = !in_quotes,
            '[' | ']' if !in_quotes => in_key = c == '[',
            _ => {}
        }
        !was_in_key && !in_key
    };
    module.chars().filter(outside_keys).collect()
}

fn most_common(names: Vec<String>) -> Vec<String> {
    let mut counts = HashMap::new();
    for name in &names {
        *counts.entry(name.as_str()).or_insert(0) += 1_usize;
    }
    let mut counts: Vec<_> = counts
        .into_iter()
        .map(|(name, count)| (names.len() - count, name))
        .collect();
    counts.sort_unstable();
    counts
        .into_iter()
        .take(MOST_CHOICES)
        .map(|(_, name)| name.to_owned())
        .collect()
}

fn search_text(resource: &Resource, finding: &Finding) -> String {
    let path = finding.path_text();
    let mut parts = vec![
        &*resource.address,
        &path,
        &finding.rule,
        &finding.title,
        &finding.why,
        &finding.consequence,
    ];
    parts.extend(resource.object.as_deref());
    parts.extend([finding.cause.label(), finding.effect.label()]);
    parts.extend(
        finding
            .values
            .iter()
            .flat_map(|values| values.columns())
            .map(|(_, value)| value),
    );
    parts.extend(finding.diff.iter().map(|line| line.text.as_str()));
    parts.join("\n").to_lowercase()
}
