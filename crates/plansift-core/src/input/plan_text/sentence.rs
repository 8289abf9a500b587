//! The sentences that Terraform prints around a plan's entries.

use crate::plan::Counts;

#[derive(Clone, Copy)]
pub(super) enum Sentence {
    /// The `Plan:` line.
    Summary(Counts),
    NoChanges,
    /// Entries follow.
    Heading,
    /// Entries follow, but planning stopped at an error.
    HeadingOfFailedPlan,
    /// Apply would only write the state or its outputs.
    OnlyStateChanges,
    Error,
    Targeted,
    FailedCheck,
}

enum Phrase {
    AtStart(&'static str),
    Anywhere(&'static str),
}

/// The first that fits is taken.
const PHRASES: [(Phrase, Sentence); 10] = {
    use Phrase::{Anywhere, AtStart};
    use Sentence::*;
    [
        (AtStart("No changes."), NoChanges),
        (Anywhere("will perform the following actions"), Heading),
        (Anywhere("Objects have changed outside of"), Heading),
        (Anywhere("planned the following actions, but then"), HeadingOfFailedPlan),
        (Anywhere("This is a refresh-only plan"), OnlyStateChanges),
        (
            Anywhere("apply this plan to save these new output values"),
            OnlyStateChanges,
        ),
        (AtStart("Error: "), Error),
        (AtStart("Planning failed."), Error),
        (Anywhere("Resource targeting is in effect"), Targeted),
        (Anywhere("Check block assertion failed"), FailedCheck),
    ]
};

impl Sentence {
    pub fn parse(line: &str) -> Option<Self> {
        // Terraform frames its diagnostics, and bots add Markdown.
        let is_decoration = |c: char| c.is_whitespace() || "│|*`".contains(c);
        let line = line.trim_start_matches(is_decoration).trim_end();
        if let Some(counts) = Counts::of_summary(line) {
            return Some(Self::Summary(counts));
        }
        let (_, sentence) = PHRASES.iter().find(|(phrase, _)| match phrase {
            Phrase::AtStart(words) => line.starts_with(words),
            Phrase::Anywhere(words) => line.contains(words),
        })?;
        Some(*sentence)
    }
}
