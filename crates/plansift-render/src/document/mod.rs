//! A report as a list of blocks: the verdict, each entry, what to do, what is missing, and the harmless differences.

mod block;
mod entry;
mod finding;

use std::collections::HashMap;

use plansift_core::report::{Finding, Report, Resource};

use crate::presentation::{self, Also, Tally, Tone, labels, short_address};
use crate::prose::{capitalise, count, few, without_backticks};
pub(crate) use block::{Block, Row, Syntax};
pub(crate) use entry::{Section, sections};
pub(crate) use finding::part;
#[cfg(feature = "cli")]
pub(crate) use finding::{finding, finding_line};

/// How much a document says.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Detail {
    /// One entry for each distinct change, and one line for a plain one.
    Short,
    /// Every resource by itself.
    Full,
}

impl Detail {
    pub(crate) fn unfolded_if(unfold: bool) -> Self {
        if unfold { Self::Full } else { Self::Short }
    }
}

/// The whole document. Entries become blocks one at a time, so that a large report is not held twice.
pub(crate) fn blocks(report: &Report, detail: Detail) -> impl Iterator<Item = Block<'_>> {
    let sections = sections(report, detail);
    let is_shortened = sections.iter().any(Section::is_shortened);
    let tallies = tallies(report, sections.len());
    opening(report)
        .into_iter()
        .chain(tallies)
        .chain(warnings(report))
        .chain(sections.into_iter().flat_map(|section| section.blocks()))
        .chain(next_steps(report))
        .chain(needs(report))
        .chain(harmless(report, detail))
        .chain(is_shortened.then_some(Block::Rest(report)))
}

/// Each resource that the short document says less of, in full.
pub(crate) fn rest(report: &Report) -> impl Iterator<Item = Block<'_>> {
    let mut is_shortened = vec![false; report.resources.len()];
    for section in sections(report, Detail::Short).iter().filter(|it| it.is_shortened()) {
        for member in section.members() {
            is_shortened[member.resource] = true;
        }
    }
    let full = sections(report, Detail::Full).into_iter();
    full.filter(move |section| is_shortened[section.members()[0].resource])
        .flat_map(|section| section.blocks())
}

pub(crate) fn banner(report: &Report) -> Block<'_> {
    let summary = &report.summary;
    Block::Banner {
        tone: Tone::of_report(report),
        verdict: summary.verdict.label(),
        headline: &summary.headline,
    }
}

/// The verdict, and the counts.
pub(crate) fn opening(report: &Report) -> Vec<Block<'_>> {
    let mut blocks = vec![banner(report)];
    blocks.extend(counts(report));
    blocks
}

/// What follows the headline: its further sentences, and the counts.
pub(crate) fn counts(report: &Report) -> Vec<Block<'_>> {
    let also = Also::of(&report.summary);
    let mut blocks = Vec::from_iter(also.shown.map(Block::plain));
    if let Some((line, sentences)) = also.folded {
        blocks.push(Block::Folded(line, sentences.iter().map(Block::plain).collect()));
    }
    let counts = presentation::counts_text(&report.summary);
    if !counts.is_empty() {
        blocks.push(Block::Text(Tone::Quiet, counts));
    }
    blocks.extend(presentation::unmodelled_text(&report.summary).map(Block::plain));
    blocks
}

/// Cause against effect, above a list of this many entries.
pub(crate) fn tallies(report: &Report, entries: usize) -> Option<Block<'_>> {
    /// This many entries are read faster than a table of them.
    const FEW_ENTRIES: usize = 4;

    if entries <= FEW_ENTRIES {
        return None;
    }
    let rows = presentation::tallies(report).iter().map(tally_row).collect();
    Some(Block::Table(&["Effect", "Cause", "Changes", "On"], rows))
}

pub(crate) fn warnings(report: &Report) -> Vec<Block<'_>> {
    let warnings = presentation::ordered_warnings(report);
    warnings
        .map(|warning| Block::labelled("Warning", Tone::WARNING, &warning.message))
        .collect()
}

pub(crate) fn next_steps(report: &Report) -> Vec<Block<'_>> {
    let Some((first, later)) = report.next_steps.split_first() else {
        return Vec::new();
    };
    let mut blocks = vec![
        Block::Heading(labels::NEXT_STEPS),
        Block::Labelled("Now", finding::fix(first)),
    ];
    blocks.extend(later.iter().map(|step| Block::Labelled("Then", finding::fix(step))));
    blocks
}

pub(crate) fn needs(report: &Report) -> Vec<Block<'_>> {
    /// An estate lacks thousands of records for the same few reasons. The command still gets them all.
    const MOST_LISTED: usize = 12;

    if report.needs.is_empty() {
        return Vec::new();
    }
    let mut blocks = vec![Block::Heading(labels::NEEDS)];
    for need in report.needs.iter().take(MOST_LISTED) {
        blocks.push(Block::plain(format!("{}. {}", capitalise(&need.what), need.why)));
    }
    if report.needs.len() > MOST_LISTED {
        blocks.push(Block::plain(format!("And {} more.", report.needs.len() - MOST_LISTED)));
    }
    if let Some(command) = &report.needs_command {
        blocks.push(Block::plain(labels::RUN_NEEDS_COMMAND));
        blocks.push(Block::Code(Syntax::Shell, command.clone()));
    }
    blocks
}

/// The harmless findings, as one counted line that opens.
fn harmless(report: &Report, detail: Detail) -> Option<Block<'_>> {
    let mut differences: Vec<(&Finding, Vec<&Resource>)> = Vec::new();
    let mut positions = HashMap::new();
    let mut total = 0;
    for (resource, findings) in report.by_resource() {
        for finding in findings.iter().filter(|finding| finding.harmless) {
            total += 1;
            let position = *positions
                .entry((&finding.title, &finding.why))
                .or_insert(differences.len());
            match differences.get_mut(position) {
                Some((_, resources)) if detail == Detail::Short => resources.push(resource),
                _ => differences.push((finding, vec![resource])),
            }
        }
    }
    if total == 0 {
        return None;
    }
    let row = |(finding, resources): &(&Finding, Vec<&Resource>)| Row {
        tone: Tone::Quiet,
        cells: vec![
            few_names(resources),
            without_backticks(&finding.title),
            without_backticks(&finding.why),
        ],
    };
    let table = Block::Table(&["On", "Difference", "Reason"], differences.iter().map(row).collect());
    let line = format!(
        "{}, {}",
        count(total, labels::HARMLESS_DIFFERENCE),
        labels::WHY_HARMLESS
    );
    Some(Block::Folded(line, vec![table]))
}

/// The first two resources, with the rest counted.
fn few_names(resources: &[&Resource]) -> String {
    const MOST_NAMED: usize = 2;

    few(resources.iter().map(|it| short_address(it)), MOST_NAMED)
}

fn tally_row(tally: &Tally) -> Row {
    let cells = vec![
        tally.impact.label().into(),
        tally.cause.label().into(),
        tally.changes.to_string(),
        few_names(&tally.resources),
    ];
    Row {
        tone: Tone::of_effect(tally.impact.effect),
        cells,
    }
}
