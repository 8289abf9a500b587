//! The rules for any provider. Each artefact stands beside a near-identical change that is genuine.

mod blocks;
mod equivalents;
mod lifecycle;
mod long_values;
mod renames;
mod unknowns;

use plansift_core::Report;
use plansift_core::report::{Finding, Source};
use serde_json::{Value, json};

use crate::support::{change, explain_texts, plan};

/// The report on one update.
pub fn update(address: &str, before: Value, after: Value) -> Report {
    explain_texts(&[&plan(&[change(address, &["update"], before, after)], &[])])
}

/// The report on a refresh that the plan leaves as it is.
pub fn refresh(address: &str, stored: Value, read: Value) -> Report {
    let kept = change(address, &["no-op"], read.clone(), read.clone());
    explain_texts(&[&plan(&[kept], &[change(address, &["update"], stored, read)])])
}

/// A replacement that these top-level attributes force.
pub fn replace(address: &str, before: Value, after: Value, forcing: &[&str]) -> Value {
    let paths: Vec<_> = forcing.iter().map(|name| [name]).collect();
    with(
        change(address, &["delete", "create"], before, after),
        "/change/replace_paths",
        json!(paths),
    )
}

/// The value with another put at a JSON pointer, whose last key need not exist yet.
pub fn with(mut whole: Value, pointer: &str, part: Value) -> Value {
    let (parent, key) = pointer.rsplit_once('/').expect("a pointer starts with a slash");
    match whole
        .pointer_mut(parent)
        .unwrap_or_else(|| panic!("nothing at {parent}"))
    {
        Value::Array(items) => items[key.parse::<usize>().expect("an index")] = part,
        parent => parent[key] = part,
    }
    whole
}

/// The report's only finding.
#[track_caller]
pub fn only(report: &Report) -> &Finding {
    match &report.findings[..] {
        [only] => only,
        all => panic!("{} findings: {all:#?}", all.len()),
    }
}

/// The paths of the findings from one source, sorted.
pub fn paths(report: &Report, source: Source) -> Vec<String> {
    let mut paths: Vec<_> = report
        .findings
        .iter()
        .filter(|f| f.source == source)
        .map(Finding::path_text)
        .collect();
    paths.sort();
    paths
}

/// The code of a finding's first fix.
#[track_caller]
pub fn first_fix(finding: &Finding) -> &str {
    finding
        .fixes
        .first()
        .and_then(|fix| fix.code.as_deref())
        .unwrap_or_else(|| panic!("no code in {finding:#?}"))
}
