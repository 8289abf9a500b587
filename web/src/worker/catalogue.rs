//! A report, arranged so that it can be searched, filtered and read a page at a time.

use std::collections::HashMap;
use std::mem::take;
use std::ops::Range;

use plansift_core::report::{Finding, Report, Resource};

use super::grouping;
use crate::protocol::{CHUNK, Card, Overview, Page, Query};

/// A list of at most this many cards is sent whole.
const SHORT_LIST: usize = 8;

/// The most choices that a filter offers. Search reaches the rest.
const MOST_CHOICES: usize = 100;

pub struct Catalogue {
    report: Report,
    /// Where each resource's findings are in the report.
    spans: Vec<Range<usize>>,
    /// The lower-case text of each finding, once something has been searched for.
    texts: Vec<String>,
    /// The last list that was asked for, which scrolling asks for again and again.
    list: Option<List>,
}

struct List {
    query: Query,
    /// The resources that each card stands for.
    groups: Vec<Vec<usize>>,
    changes: usize,
    harmless: usize,
}

impl Catalogue {
    pub fn new(report: Report) -> Self {
        let mut end = 0;
        let spans = report.by_resource().map(|(_, findings)| {
            end += findings.len();
            end - findings.len()..end
        });
        Self {
            spans: spans.collect(),
            report,
            texts: Vec::new(),
            list: None,
        }
    }

    pub fn report(&self) -> &Report {
        &self.report
    }

    pub fn overview(&mut self) -> Overview {
        let mut grid: Vec<(_, _, usize)> = Vec::new();
        for finding in self.report.findings.iter().filter(|finding| finding.stands_out()) {
            match grid
                .iter_mut()
                .find(|(cause, effect, _)| (*cause, *effect) == (finding.cause, finding.effect))
            {
                Some((_, _, count)) => *count += 1,
                None => grid.push((finding.cause, finding.effect, 1)),
            }
        }
        let modules = most_common(self.report.resources.iter().map(module_of).collect());
        let types = most_common(
            self.report
                .resources
                .iter()
                .map(|resource| resource.type_name.clone())
                .collect(),
        );
        let changed = self
            .report
            .by_resource()
            .filter(|(_, own)| own.iter().any(Finding::stands_out))
            .count();
        let list = (changed <= SHORT_LIST).then(|| self.page(&Query::default(), 0));

        let bulk = (take(&mut self.report.findings), take(&mut self.report.resources));
        let report = self.report.clone();
        (self.report.findings, self.report.resources) = bulk;
        Overview {
            report,
            grid,
            modules,
            types,
            list,
        }
    }

    /// The cards that match, from the given one on.
    pub fn page(&mut self, query: &Query, from: usize) -> Page {
        self.prepare(query);
        let list = self
            .list
            .take()
            .filter(|list| list.query == *query)
            .unwrap_or_else(|| self.select(query));
        let count = if list.groups.len() <= SHORT_LIST {
            SHORT_LIST
        } else {
            CHUNK
        };
        let cards = list
            .groups
            .iter()
            .skip(from)
            .take(count)
            .map(|group| self.card_for(query, group))
            .collect();
        let page = Page {
            length: list.groups.len(),
            changes: list.changes,
            harmless: list.harmless,
            cards,
        };
        self.list = Some(list);
        page
    }

    /// The card of one resource by itself.
    pub fn card(&mut self, query: &Query, index: usize) -> Option<Card> {
        self.prepare(query);
        (index < self.spans.len()).then(|| self.card_for(query, &[index]))
    }

    fn prepare(&mut self, query: &Query) {
        if self.texts.is_empty() && !query.search.is_empty() {
            let texts = self
                .report
                .by_resource()
                .flat_map(|(resource, own)| own.iter().map(|f| text_of(resource, f)));
            self.texts = texts.collect();
        }
    }

    fn select(&self, query: &Query) -> List {
        let words = query.search.to_lowercase();
        let (mut changes, mut harmless, mut rows) = (0, 0, Vec::new());
        for (index, resource) in self.report.resources.iter().enumerate() {
            let mut findings = self.matching(query, &words, index);
            changes += findings.iter().filter(|finding| finding.stands_out()).count();
            harmless += findings.iter().filter(|finding| finding.harmless).count();
            findings.retain(|finding| is_listed(query, finding));
            if !findings.is_empty() {
                rows.push((index, grouping::key(resource, &findings)));
            }
        }
        List {
            query: query.clone(),
            groups: grouping::group(&rows),
            changes,
            harmless,
        }
    }

    fn matching(&self, query: &Query, words: &str, index: usize) -> Vec<&Finding> {
        let resource = &self.report.resources[index];
        if query.type_name.as_ref().is_some_and(|name| *name != resource.type_name)
            || query.module.as_ref().is_some_and(|name| *name != module_of(resource))
        {
            return Vec::new();
        }
        let findings = self.spans[index].clone().map(|at| (at, &self.report.findings[at]));
        findings
            .filter(|(_, finding)| query.cause.is_none_or(|cause| cause == finding.cause))
            .filter(|(_, finding)| query.effect.is_none_or(|effect| effect == finding.effect))
            .filter(|(at, _)| words.split_whitespace().all(|word| self.texts[*at].contains(word)))
            .map(|(_, finding)| finding)
            .collect()
    }

    fn card_for(&self, query: &Query, group: &[usize]) -> Card {
        let index = group[0];
        let own = &self.report.findings[self.spans[index].clone()];
        let matching = self.matching(query, &query.search.to_lowercase(), index);
        let findings: Vec<_> = matching
            .into_iter()
            .filter(|finding| is_listed(query, finding))
            .cloned()
            .collect();
        let hidden = own.iter().filter(|finding| is_listed(query, finding)).count() - findings.len();

        let mut resource = self.report.resources[index].clone();
        if query.harmless && own.iter().any(Finding::stands_out) {
            // What apply does is told once, beside the findings that cause it.
            (resource.steps, resource.devices, resource.notes, resource.outcome) = Default::default();
        }
        let members = group.iter().filter(|_| group.len() > 1);
        let members = members
            .map(|&index| (index, self.report.resources[index].address.clone()))
            .collect();
        Card {
            index,
            resource,
            findings,
            hidden,
            members,
        }
    }
}

fn is_listed(query: &Query, finding: &Finding) -> bool {
    if query.harmless {
        finding.harmless
    } else {
        finding.stands_out()
    }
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

fn text_of(resource: &Resource, finding: &Finding) -> String {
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
