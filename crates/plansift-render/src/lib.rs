//! Presents a [`Report`]: report in, text out. Nothing here decides a verdict.
//!
//! `presentation` derives every label, tone, order and group from the report's typed fields. `document` arranges those
//! as blocks, which the terminal, Markdown and HTML views write out. Whatever comes from a plan or a record is escaped
//! for the format at hand.

mod document;
mod html;
mod issue;
#[cfg(feature = "cli")]
mod junit;
mod markdown;
#[cfg(feature = "cli")]
mod plan;
#[doc(hidden)]
pub mod presentation;
mod prose;
mod rules;
#[cfg(feature = "cli")]
mod sarif;
#[cfg(feature = "cli")]
mod text;

use plansift_core::report::Report;

pub use html::html;
pub use issue::provider_issue;
#[cfg(feature = "cli")]
pub use junit::junit;
pub use markdown::{MarkdownOptions, markdown};
#[cfg(feature = "cli")]
pub use plan::plan;
#[cfg(feature = "cli")]
pub use prose::printable;
#[doc(hidden)]
pub use prose::without_ci_commands;
pub use rules::rules_markdown;
#[cfg(feature = "cli")]
pub use rules::{rule_list_text, rule_text};
#[cfg(feature = "cli")]
pub use sarif::{Location, sarif};
#[cfg(feature = "cli")]
pub use text::{TextOptions, text};

/// The report as indented JSON, which the page and the CLI can open again.
pub fn json(report: &Report) -> String {
    prose::printable_json(serde_json::to_string_pretty(report).expect("a report has only string keys") + "\n")
}
