//! Everything that a view derives from a report: labels, tones, order, groups and what is folded.
//!
//! The terminal, Markdown and HTML views and the page all take these from here, and only lay them out. The module is
//! public for the page alone, and any release may change it.

mod finding;
mod grouping;
pub mod labels;
mod resource;
mod summary;
mod tone;

pub use crate::prose::{Span, count, is_link, number, spans};
pub use finding::{
    Content, Listing, Part, by_hand_text, cause_kind, finding_parts, finding_tags, rule_parts, versions_text,
};
pub(crate) use finding::{cause_text, effect_text};
pub use grouping::group_equal;
pub use resource::{outcome_tags, resource_facts};
pub use summary::{Tally, counts_text, ordered_warnings, tallies, unmodelled_text};
pub(crate) use tone::is_harm_or_surprise;
pub use tone::{Tag, Tone, diff_mark};
