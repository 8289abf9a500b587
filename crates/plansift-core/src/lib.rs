//! Explains a Terraform or OpenTofu plan: for each change, whether it is genuine or an artefact, what apply will
//! really do, and how to fix it.
//!
//! The crate takes bytes and returns a [`Report`]. It knows nothing of files, clocks, networks or terminals.
//!
//! ```
//! use plansift_core::{Input, explain, report::Verdict};
//!
//! let plan = br#"{"format_version": "1.2", "planned_values": {}, "resource_changes": []}"#;
//! let report = explain(&[Input::new("plan.json", plan)])?;
//! assert_eq!(report.summary.verdict, Verdict::Clean);
//! # Ok::<(), plansift_core::Error>(())
//! ```

#[macro_use]
mod value;

mod accept;
mod analysis;
mod diff;
mod engine;
mod error;
mod evidence;
mod input;
mod plan;
mod providers;
mod quote;
pub mod report;
mod rules;
mod secrets;
mod source;
mod syntax;
mod threads;

#[doc(hidden)]
pub use analysis::Coverage;
pub use analysis::Options;
pub use engine::WantedRecord;
pub use error::Error;
pub use input::Input;
pub use report::Report;
#[doc(hidden)]
pub use source::{ChangedFile, Changes};

use analysis::Task;

/// Explains the plans among `inputs`, with the rest as evidence. Inputs come in any order, and are told apart by content.
///
/// # Errors
/// When no input holds a plan that can be read. The error names the cause and the next step.
pub fn explain(inputs: &[Input]) -> Result<Report, Error> {
    explain_with(inputs, &Options::default())
}

/// As [`explain`], with options.
///
/// # Errors
/// As [`explain`].
pub fn explain_with(inputs: &[Input], options: &Options) -> Result<Report, Error> {
    Ok(analysis::run(Task::Explain, inputs, options)?.0)
}

/// Looks for traps in the configuration among `inputs`, before any plan. Its literal values, with unknowns for the
/// rest, are explained as a plan to create. A lock file and the server's records sharpen the answer.
///
/// # Errors
/// When no input holds configuration.
pub fn check(inputs: &[Input], options: &Options) -> Result<Report, Error> {
    Ok(analysis::run(Task::Check, inputs, options)?.0)
}

/// The server's records that the plans among `inputs` can use, and that `inputs` lack. A record can name a further
/// one, so a collector asks again with what it has fetched.
///
/// # Errors
/// As [`explain`].
pub fn wanted_records(inputs: &[Input]) -> Result<Vec<WantedRecord>, Error> {
    analysis::wanted_records(inputs)
}

/// The report with no free text from the inputs, for publishing. Addresses, attribute names, short numbers and every
/// verdict stay, and the prose is fixed text. It takes a saved report as well as a fresh one.
pub fn hide_values(report: &Report) -> Report {
    analysis::hide_values(report, rules())
}

/// The reference entry of every rule, ordered by id.
pub fn rules() -> Vec<report::Rule> {
    let all = rules::GENERAL
        .rules()
        .chain(providers::ALL.iter().flat_map(|provider| provider.rules()));
    let by_id: std::collections::BTreeMap<_, _> = all.map(|rule| (rule.id, rule)).collect();
    by_id.values().map(|rule| rule.publish()).collect()
}

// The functions below serve plansift's own crates, and are no part of the released interface.

/// As [`explain_with`], with the findings' patches joined into one change to the files among `inputs`.
#[doc(hidden)]
pub fn fix(inputs: &[Input], options: &Options) -> Result<(Report, Changes), Error> {
    analysis::run(Task::Fix, inputs, options)
}

/// Whether a file's name says that it is configuration, variables, or the list of downloaded modules.
#[doc(hidden)]
pub fn has_source_name(name: &str) -> bool {
    source::has_source_name(name)
}

/// The folders of the modules that one such file calls or lists.
#[doc(hidden)]
pub fn module_folders(input: &Input) -> Vec<String> {
    source::module_folders(input)
}

/// A YAML file with none of these in it holds no server's record.
#[doc(hidden)]
pub fn yaml_record_signs() -> impl Iterator<Item = &'static str> {
    providers::ALL
        .iter()
        .flat_map(|provider| provider.forms.yaml_signs)
        .copied()
}

/// As [`yaml_record_signs`], for a file that is not named as YAML, XML or JSON.
#[doc(hidden)]
pub fn text_record_signs() -> impl Iterator<Item = &'static str> {
    providers::ALL
        .iter()
        .flat_map(|provider| provider.forms.text_signs)
        .copied()
}

/// What the log of a run holds before it gets to its plan.
#[doc(hidden)]
pub fn run_signs() -> impl Iterator<Item = &'static str> {
    input::RUN_SIGNS.into_iter()
}

/// Whether a file of this name is meant to hold a plan.
#[doc(hidden)]
pub fn promises_plan(name: &str) -> bool {
    input::promises_plan(name)
}

/// The providers' words that name nothing of a user's, in small letters.
#[doc(hidden)]
pub fn provider_vocabulary() -> impl Iterator<Item = &'static str> {
    providers::ALL
        .iter()
        .flat_map(|provider| provider.vocabulary.split_whitespace())
}
