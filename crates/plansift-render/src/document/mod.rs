//! A report as a list of blocks: the verdict, each resource, what to do, what is missing, and the harmless differences.

mod block;
mod finding;
mod resource;

use plansift_core::report::{Finding, Report, Resource};

use crate::presentation::{self, Listing, Tally, Tone, labels};
use crate::prose::{capitalise, count, without_backticks};
pub(crate) use block::{Block, Row, Syntax};
pub(crate) use finding::part;
#[cfg(feature = "cli")]
pub(crate) use finding::{finding, finding_line};
pub(crate) use resource::{ResourceSection, resource_sections};

/// The whole document. Resources come one at a time, so that a large report is not held twice.
pub(crate) fn blocks(report: &Report) -> impl Iterator<Item = Block<'_>> {
    let resources = resource_sections(report).map(|section| section.block());
    std::iter::once(banner(report))
        .chain(overview(report))
        .chain(warnings(report))
        .chain(resources)
        .chain(next_steps(report))
        .chain(needs(report))
        .chain(harmless(report))
}

pub(crate) fn banner(report: &Report) -> Block<'_> {
    let summary = &report.summary;
    Block::Banner {
        tone: Tone::of_report(report),
        verdict: summary.verdict.label(),
        headline: &summary.headline,
    }
}

/// The counts, and cause against effect.
pub(crate) fn overview(report: &Report) -> Vec<Block<'_>> {
    /// This many changes are read faster than a table of them.
    const FEW_CHANGES: usize = 3;

    let mut blocks = Vec::new();
    let counts = presentation::counts_text(&report.summary);
    if !counts.is_empty() {
        blocks.push(Block::Text(Tone::Quiet, counts));
    }
    blocks.extend(presentation::unmodelled_text(&report.summary).map(Block::plain));
    if report.summary.changes > FEW_CHANGES {
        let rows = presentation::tallies(report).iter().map(tally_row).collect();
        blocks.push(Block::Table(&["Effect", "Cause", "Changes", "On"], rows));
    }
    blocks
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
fn harmless(report: &Report) -> Option<Block<'_>> {
    let findings = report
        .findings
        .iter()
        .filter(|finding| Listing::Harmless.includes(finding));
    let rows: Vec<_> = findings.map(harmless_row).collect();
    if rows.is_empty() {
        return None;
    }
    let line = format!(
        "{}, {}",
        count(rows.len(), labels::HARMLESS_DIFFERENCE),
        labels::WHY_HARMLESS
    );
    let table = Block::Table(&["Resource", "Difference", "Reason"], rows);
    Some(Block::Folded(line, vec![table]))
}

fn harmless_row(finding: &Finding) -> Row {
    let cells = vec![
        finding.address.clone(),
        without_backticks(&finding.title),
        without_backticks(&finding.why),
    ];
    Row {
        tone: Tone::Quiet,
        cells,
    }
}

fn tally_row(tally: &Tally) -> Row {
    const MOST_NAMED: usize = 2;

    let names: Vec<_> = tally
        .resources
        .iter()
        .take(MOST_NAMED)
        .map(|resource| short_address(resource))
        .collect();
    let mut names = names.join(", ");
    if tally.resources.len() > MOST_NAMED {
        names += &format!(" and {} more", tally.resources.len() - MOST_NAMED);
    }
    let cells = vec![
        tally.effect.label().into(),
        tally.cause.label().into(),
        tally.changes.to_string(),
        names,
    ];
    Row {
        tone: Tone::of_effect(tally.effect),
        cells,
    }
}

/// The address without the resource's type.
fn short_address(resource: &Resource) -> String {
    resource.address.replacen(&format!("{}.", resource.type_name), "", 1)
}
