//! What the views say, and in which order: the verdict, each resource, what to do, what is missing, and the noise.

mod block;
mod resource;

use std::collections::BTreeMap;

use plansift_core::report::{Cause, Effect, Finding, Fix, Report, Resource};

use crate::prose::count;
pub(crate) use block::{Block, Syntax, Tone, diff_mark};
pub(crate) use resource::{Chapter, chapters};
#[cfg(feature = "cli")]
pub(crate) use resource::{cause_words, effect_words, finding};

/// The whole story. Resources are told one at a time, so that a large report is not held twice.
pub(crate) fn tell(report: &Report) -> impl Iterator<Item = Block<'_>> {
    let start = opening(report).into_iter().chain(warnings(report));
    let end = next_steps(report)
        .into_iter()
        .chain(needs(report))
        .chain(harmless(report));
    start
        .chain(chapters(report).map(|chapter| chapter.in_full()))
        .chain(end)
}

/// The verdict, the counts, and cause against effect.
pub(crate) fn opening(report: &Report) -> Vec<Block<'_>> {
    let summary = &report.summary;
    let mut blocks = vec![Block::Banner(summary.verdict, &summary.headline)];
    let mut counts = Vec::new();
    if summary.changes > 0 {
        counts.push(format!("{} to look at", count(summary.changes, "change")));
        counts.push(count(summary.surprises, "surprise"));
    }
    if summary.accepted > 0 {
        counts.push(format!("{} accepted", summary.accepted));
    }
    if summary.harmless > 0 {
        counts.push(count(summary.harmless, "harmless difference"));
    }
    if !counts.is_empty() {
        blocks.push(Block::Text(Tone::Quiet, counts.join(" · ")));
    }
    if summary.unmodelled > 0 {
        let changes = count(summary.unmodelled, "change");
        blocks.push(Block::plain(format!(
            "{changes} had no provider model, so only the general rules were applied."
        )));
    }
    blocks.extend(tally(report));
    blocks
}

/// A row for each pair of effect and cause, the most harmful first.
fn tally(report: &Report) -> Option<Block<'_>> {
    const NAMED: usize = 2;

    let mut cells: BTreeMap<(Effect, Cause), (usize, Vec<&Resource>)> = BTreeMap::new();
    for chapter in chapters(report) {
        for finding in &chapter.findings {
            let (changes, resources) = cells.entry((finding.effect, finding.cause)).or_default();
            *changes += 1;
            if resources.last().is_none_or(|last| !last.owns(finding)) {
                resources.push(chapter.resource);
            }
        }
    }
    let rows = cells.iter().rev().map(|((effect, cause), (changes, resources))| {
        let name = |resource: &&Resource| resource.address.replacen(&format!("{}.", resource.type_name), "", 1);
        let mut names = resources.iter().take(NAMED).map(name).collect::<Vec<_>>().join(", ");
        if resources.len() > NAMED {
            names += &format!(" and {} more", resources.len() - NAMED);
        }
        (
            Tone::of_effect(*effect),
            vec![effect.label().into(), cause.label().into(), changes.to_string(), names],
        )
    });
    // A few findings are read faster than a table of them.
    (report.summary.changes > 3).then(|| Block::Table(&["Effect", "Cause", "Changes", "On"], rows.collect()))
}

/// Problems with the inputs; first those that may hide a change.
pub(crate) fn warnings(report: &Report) -> Vec<Block<'_>> {
    let with = |partial| report.warnings.iter().filter(move |warning| warning.partial == partial);
    let warnings = with(true).chain(with(false));
    warnings
        .filter_map(|warning| Block::labelled("Warning", Tone::Caution, &warning.message))
        .collect()
}

pub(crate) fn next_steps(report: &Report) -> Vec<Block<'_>> {
    let step = |(index, fix)| Block::Labelled(if index == 0 { "Now" } else { "Then" }, advice(fix));
    section(
        "What to do now",
        report.next_steps.iter().enumerate().map(step).collect(),
    )
}

pub(crate) fn needs(report: &Report) -> Vec<Block<'_>> {
    /// An estate lacks thousands of records for the same few reasons. The command still gets them all.
    const LISTED: usize = 12;

    let listed = report.needs.iter().take(LISTED);
    let mut blocks: Vec<_> = listed
        .map(|need| Block::plain(format!("{}. {}", capital(&need.what), need.why)))
        .collect();
    if report.needs.len() > LISTED {
        blocks.push(Block::plain(format!("And {} more.", report.needs.len() - LISTED)));
    }
    if let Some(command) = &report.needs_command {
        blocks.push(Block::plain("Run this, and give plansift what it writes as well:"));
        blocks.push(Block::Code(Syntax::Shell, command.clone()));
    }
    section("What is missing", blocks)
}

/// The harmless findings, as one counted line that opens.
pub(crate) fn harmless(report: &Report) -> Option<Block<'_>> {
    let row = |finding: &Finding| {
        let path = finding.path_text();
        let reason = if finding.title == path {
            &finding.why
        } else {
            &finding.title
        };
        (
            Tone::Quiet,
            vec![finding.address.clone(), path, reason.replace('`', "")],
        )
    };
    let rows: Vec<_> = report
        .findings
        .iter()
        .filter(|finding| finding.harmless && !finding.echo)
        .map(row)
        .collect();
    let line = format!("{}, proven to change nothing", count(rows.len(), "harmless difference"));
    (!rows.is_empty()).then(|| Block::Folded(line, vec![Block::Table(&["Resource", "Attribute", "Reason"], rows)]))
}

/// A fix or a next step. Its caution comes before the code, to be read before pasting, and its label says "Or" for it.
fn advice<'r>(fix: &Fix) -> Vec<Block<'r>> {
    let mut blocks = vec![Block::plain(
        fix.summary
            .strip_prefix("Or ")
            .map_or_else(|| fix.summary.clone(), capital),
    )];
    blocks.extend(fix.caution.clone().map(|caution| Block::Text(Tone::Caution, caution)));
    blocks.extend(fix.code.clone().map(|code| Block::Code(Syntax::of(fix.language), code)));
    blocks
}

fn section<'r>(title: &'static str, mut blocks: Vec<Block<'r>>) -> Vec<Block<'r>> {
    if !blocks.is_empty() {
        blocks.insert(0, Block::Heading(title));
    }
    blocks
}

fn capital(text: &str) -> String {
    let mut text = text.to_owned();
    if let Some(first) = text.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    text
}
