//! Cuts a report that is too long. Room is given out in order of importance, and the text keeps the document's order.

use plansift_core::report::Report;

use super::syntax;
use crate::document::{self, Block, ResourceSection};
use crate::presentation::{is_harm_or_surprise, labels};
use crate::prose::count;

/// Enough for the longest note of cuts.
const NOTE_LENGTH: usize = 400;
/// What a long headline must leave for the counts.
const COUNTS_LENGTH: usize = 100;

pub(super) fn cut_to_fit(report: &Report, limit: usize) -> String {
    let mut budget = Budget {
        free: limit - NOTE_LENGTH,
    };
    let banner = shorten(syntax::write([document::banner(report)]), budget.free - COUNTS_LENGTH);
    let mut text = budget.take(banner).unwrap_or_default();
    text.extend(budget.take_blocks(document::overview(report), budget.free));
    // A flood of warnings must not crowd out the findings.
    let warnings = budget.take_blocks(document::warnings(report), budget.free / 4);
    text += &warnings.concat();

    let mut entries: Vec<_> = document::resource_sections(report).map(Entry::new).collect();
    let urgent_count = entries.iter().rposition(Entry::is_urgent).map_or(0, |last| last + 1);
    let (urgent, ordinary) = entries.split_at_mut(urgent_count);

    // The worst resource and the next steps may take a quarter of the room before the other dangers are named.
    let reserved = budget.free - budget.free / 4;
    budget.free -= reserved;
    if let Some(worst) = urgent.first_mut() {
        worst.show_in_full(&mut budget);
    }
    let mut next_steps = budget.take(syntax::write(document::next_steps(report)));
    budget.free += reserved;

    let all_urgent_named = show_lines(urgent, &mut budget);
    if next_steps.is_none() {
        next_steps = budget.take(syntax::write(document::next_steps(report)));
    }
    show_in_full(urgent, &mut budget);
    if all_urgent_named {
        show_lines(ordinary, &mut budget);
    }
    let needs = budget.take(syntax::write(document::needs(report)));
    if all_urgent_named {
        show_in_full(ordinary, &mut budget);
    }

    let mut cuts = resource_cuts(&entries);
    if warnings.len() < report.warnings.len() {
        cuts.push(count(report.warnings.len() - warnings.len(), "warning"));
    }
    if next_steps.is_none() {
        cuts.push(labels::NEXT_STEPS.to_lowercase());
    }
    if needs.is_none() {
        cuts.push(labels::NEEDS.to_lowercase());
    }
    if report.summary.harmless > 0 {
        cuts.push(format!(
            "the list of {}",
            count(report.summary.harmless, labels::HARMLESS_DIFFERENCE)
        ));
    }
    if cuts.is_empty() {
        cuts.push("part of the summary".to_owned());
    }
    let cuts = cuts.join("; ");

    text.extend(entries.into_iter().map(|entry| entry.text));
    text.extend(next_steps);
    text.extend(needs);
    text + &format!("---\n\n**Cut to fit {limit} characters:** {cuts}. The HTML and JSON reports hold everything.\n")
}

pub(super) fn length(text: &str) -> usize {
    text.encode_utf16().count()
}

/// The characters that are still free.
struct Budget {
    free: usize,
}

impl Budget {
    /// Returns the text if it fits, and counts it.
    fn take(&mut self, text: String) -> Option<String> {
        self.free = self.free.checked_sub(length(&text))?;
        Some(text)
    }

    /// Writes the first blocks, for as long as they fit in `most` of the free characters.
    fn take_blocks(&mut self, blocks: Vec<Block>, most: usize) -> Vec<String> {
        let mut share = Self { free: most };
        let texts = blocks
            .into_iter()
            .map_while(|block| share.take(syntax::write([block])))
            .collect();
        self.free -= most - share.free;
        texts
    }
}

/// A resource, and as much of it as has been given room.
struct Entry<'r> {
    section: ResourceSection<'r>,
    detail: Detail,
    text: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Detail {
    LeftOut,
    OneLine,
    Full,
}

impl<'r> Entry<'r> {
    fn new(section: ResourceSection<'r>) -> Self {
        Self {
            section,
            detail: Detail::LeftOut,
            text: String::new(),
        }
    }

    fn is_urgent(&self) -> bool {
        self.section.findings.iter().any(|finding| is_harm_or_surprise(finding))
    }

    fn has_surprise(&self) -> bool {
        self.section.findings.iter().any(|finding| finding.surprise)
    }

    /// Returns whether the resource is now named.
    fn show_line(&mut self, budget: &mut Budget) -> bool {
        if self.detail != Detail::LeftOut {
            return true;
        }
        let sign = syntax::sign(self.section.tone());
        let address = syntax::code(&self.section.resource.address);
        let line = format!("- {sign}{address}: {}\n\n", syntax::prose(&self.section.line()));
        self.replace_text(Detail::OneLine, line, budget)
    }

    /// Returns whether the resource is now shown in full.
    fn show_in_full(&mut self, budget: &mut Budget) -> bool {
        if self.detail == Detail::Full {
            return true;
        }
        self.replace_text(Detail::Full, syntax::write([self.section.block()]), budget)
    }

    fn replace_text(&mut self, detail: Detail, text: String, budget: &mut Budget) -> bool {
        let available = budget.free + length(&self.text);
        let Some(free) = available.checked_sub(length(&text)) else {
            return false;
        };
        budget.free = free;
        self.detail = detail;
        self.text = text;
        true
    }
}

/// Names resources until one does not fit, and returns whether all did.
fn show_lines(entries: &mut [Entry], budget: &mut Budget) -> bool {
    entries.iter_mut().all(|entry| entry.show_line(budget))
}

/// Shows resources in full until one does not fit.
fn show_in_full(entries: &mut [Entry], budget: &mut Budget) {
    for entry in entries {
        if !entry.show_in_full(budget) {
            break;
        }
    }
}

fn resource_cuts(entries: &[Entry]) -> Vec<String> {
    let mut cuts = Vec::new();
    let left_out: Vec<_> = entries.iter().filter(|entry| entry.detail == Detail::LeftOut).collect();
    if !left_out.is_empty() {
        let surprises = left_out.iter().filter(|entry| entry.has_surprise()).count();
        cuts.push(format!(
            "{} ({surprises} with surprises)",
            count(left_out.len(), "resource")
        ));
    }
    let shortened = entries.iter().filter(|entry| entry.detail == Detail::OneLine).count();
    if shortened > 0 {
        cuts.push(format!("the details of {}", count(shortened, "resource")));
    }
    cuts
}

/// Cuts a paragraph short. It ends before any code span, whose content would be markup once its fence was gone.
fn shorten(text: String, limit: usize) -> String {
    const ELLIPSIS: &str = " …\n\n";

    if length(&text) <= limit {
        return text;
    }
    // A character takes at most two UTF-16 units.
    let most_chars = limit / 2 - length(ELLIPSIS);
    let start: String = text.chars().take(most_chars).take_while(|&c| c != '`').collect();
    start + ELLIPSIS
}
