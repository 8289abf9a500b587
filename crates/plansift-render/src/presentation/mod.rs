//! Everything that a view derives from a report: labels, tones, order, groups and what is folded.
//!
//! The terminal, Markdown and HTML views and the page all take these from here, and only lay them out. The module is
//! public for the page alone, and any release may change it.

mod entries;
mod finding;
mod kind;
pub mod labels;
mod likeness;
mod plan;
mod resource;
mod summary;
mod tone;

pub use crate::prose::{Span, count, is_link, number, spans};
pub(crate) use entries::entries_in_full;
pub use entries::{Entry, Form, Member, entries, members};
pub use finding::{
    Content, Impact, Listing, Part, by_hand_text, finding_parts, finding_tags, line_tags, own_titles, rule_parts,
    versions_text,
};
pub(crate) use finding::{cause_text, effect_text};
pub use kind::Kind;
pub use plan::{Mark, PlanRow, hidden_artefacts_text, plan_members, plan_rows};
pub(crate) use resource::plan_name;
pub use resource::{outcome_tags, resource_facts, short_address, steps_heading};
pub use summary::{Also, Tally, counts_text, ordered_warnings, tallies, unmodelled_text};
pub(crate) use tone::is_harm_or_surprise;
pub use tone::{Tag, Tone, diff_mark};
