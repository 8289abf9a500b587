//! Cuts a report that is too long. Room is given out in order of importance, and the text keeps the document's order.

use plansift_core::report::{Finding, Report};

use super::syntax;
use crate::document::{self, Block, Detail, Section};
use crate::presentation::{is_harm_or_surprise, labels};
use crate::prose::count;

/// Enough for the longest note of cuts.
const NOTE_LENGTH: usize = 400;
/// What a long headline must leave for the counts.
const COUNTS_LENGTH: usize = 100;

pub(super) fn cut_to_fit(report: &Report, detail: Detail, limit: usize) -> String {
    let mut entries: Vec<_> = document::sections(report, detail).into_iter().map(Entry::new).collect();
    let mut budget = Budget {
        free: limit - NOTE_LENGTH,
    };
    let banner = shorten(syntax::write([document::banner(report)]), budget.free - COUNTS_LENGTH);
    let mut text = budget.take(banner).unwrap_or_default();
    let mut overview = document::counts(report);
    overview.extend(document::tallies(report, entries.len()));
    text.extend(budget.take_blocks(overview, budget.free));
    // A flood of warnings must not crowd out the findings.
    let warnings = budget.take_blocks(document::warnings(report), budget.free / 4);
    text += &warnings.concat();

    let urgent_count = entries.iter().rposition(Entry::is_urgent).map_or(0, |last| last + 1);
    let (urgent, ordinary) = entries.split_at_mut(urgent_count);

    // The worst entry and the next steps may take a quarter of the room before the other dangers are named.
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

    let mut cuts = entry_cuts(&entries);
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
    let lead = labels::CUT_TO_FIT;
    text + &format!("---\n\n**{lead} {limit} characters:** {cuts}. The HTML and JSON reports hold everything.\n")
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

/// An entry, and as much of it as has been given room.
struct Entry<'r> {
    section: Section<'r>,
    room: Room,
    text: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Room {
    LeftOut,
    OneLine,
    Full,
}

impl<'r> Entry<'r> {
    fn new(section: Section<'r>) -> Self {
        Self {
            section,
            room: Room::LeftOut,
            text: String::new(),
        }
    }

    fn is_urgent(&self) -> bool {
        self.section.findings.iter().any(|finding| is_harm_or_surprise(finding))
    }

    /// How many of the report's findings it stands for, of those that pass the test.
    fn changes(&self, test: fn(&Finding) -> bool) -> usize {
        let each = self.section.findings.iter().filter(|finding| test(finding)).count();
        each * self.section.members().len()
    }

    /// Returns whether the entry is now named.
    fn show_line(&mut self, budget: &mut Budget) -> bool {
        if self.room != Room::LeftOut {
            return true;
        }
        if self.section.is_line() {
            return self.show_in_full(budget);
        }
        let sign = syntax::sign(self.section.tone());
        let line = format!("- {sign}{}\n\n", syntax::prose(&self.section.summary()));
        self.replace_text(Room::OneLine, line, budget)
    }

    /// Returns whether the entry is now shown in full.
    fn show_in_full(&mut self, budget: &mut Budget) -> bool {
        if self.room == Room::Full {
            return true;
        }
        self.replace_text(Room::Full, syntax::write(self.section.blocks()), budget)
    }

    fn replace_text(&mut self, room: Room, text: String, budget: &mut Budget) -> bool {
        let available = budget.free + length(&self.text);
        let Some(free) = available.checked_sub(length(&text)) else {
            return false;
        };
        budget.free = free;
        self.room = room;
        self.text = text;
        true
    }
}

/// Names entries until one does not fit, and returns whether all did.
fn show_lines(entries: &mut [Entry], budget: &mut Budget) -> bool {
    entries.iter_mut().all(|entry| entry.show_line(budget))
}

/// Shows entries in full until one does not fit.
fn show_in_full(entries: &mut [Entry], budget: &mut Budget) {
    for entry in entries {
        if !entry.show_in_full(budget) {
            break;
        }
    }
}

fn entry_cuts(entries: &[Entry]) -> Vec<String> {
    let changes = |room: Room, test: fn(&Finding) -> bool| -> usize {
        let given = entries.iter().filter(|entry| entry.room == room);
        given.map(|entry| entry.changes(test)).sum()
    };
    let mut cuts = Vec::new();
    let left_out = changes(Room::LeftOut, |_| true);
    if left_out > 0 {
        let surprises = count(changes(Room::LeftOut, |finding| finding.surprise), "surprise");
        cuts.push(format!(
            "{}, with {surprises} among them",
            count(left_out, labels::CHANGE)
        ));
    }
    let shortened = changes(Room::OneLine, |_| true);
    if shortened > 0 {
        cuts.push(format!("the details of {}", count(shortened, labels::CHANGE)));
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
