//! Builds small plans, loads recorded cases, and reads verdicts.

use std::path::PathBuf;

use plansift_core::report::{Cause, Confidence, Effect, Finding, Source};
use plansift_core::{Input, Report, explain};
use serde_json::{Value, json};

/// Explains texts that are named by their position.
pub fn explain_texts(texts: &[&str]) -> Report {
    let names: Vec<_> = (1..=texts.len()).map(|number| format!("input-{number}")).collect();
    let inputs: Vec<_> = names
        .iter()
        .zip(texts)
        .map(|(name, text)| Input::new(name, text.as_bytes()))
        .collect();
    explain(&inputs).expect("the inputs hold a plan")
}

/// An entry of `resource_changes` or `resource_drift`, for a resource of the root module.
pub fn change(address: &str, actions: &[&str], before: Value, after: Value) -> Value {
    let (type_name, name) = address.split_once('.').expect("an address has a type and a name");
    json!({
        "address": address, "mode": "managed", "type": type_name, "name": name,
        "change": {"actions": actions, "before": before, "after": after, "after_unknown": {}},
    })
}

/// Plan JSON with these changes and this drift.
pub fn plan(changes: &[Value], drift: &[Value]) -> String {
    json!({"format_version": "1.2", "planned_values": {}, "resource_changes": changes, "resource_drift": drift})
        .to_string()
}

/// The folder of a recorded case.
pub fn case_folder(name: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR"))
        .join("../../tests/cases")
        .join(name)
}

/// The texts of a recorded case: its plan JSON first, then its records and its lock file.
pub fn case_texts(name: &str) -> Vec<String> {
    let folder = case_folder(name);
    let mut files: Vec<_> = std::fs::read_dir(folder.join("evidence"))
        .into_iter()
        .flatten()
        .flatten()
        .map(|e| e.path())
        .collect();
    files.sort();
    files.insert(0, folder.join("plan.json"));
    files.extend(Some(folder.join("config/.terraform.lock.hcl")).filter(|lock| lock.exists()));
    files
        .iter()
        .map(|file| std::fs::read_to_string(file).unwrap_or_else(|e| panic!("{}: {e}", file.display())))
        .collect()
}

/// Explains a recorded case with all of its evidence.
pub fn explain_case(name: &str) -> Report {
    explain_texts(&case_texts(name).iter().map(String::as_str).collect::<Vec<_>>())
}

/// The one finding from `source` whose path, written as HCL, starts with `path`.
#[track_caller]
pub fn finding<'r>(report: &'r Report, source: Source, path: &str) -> &'r Finding {
    let matches =
        |f: &&Finding| f.source == source && f.path_text().starts_with(path) && f.path.is_empty() == path.is_empty();
    match report.findings.iter().filter(matches).collect::<Vec<_>>()[..] {
        [only] => only,
        ref found => panic!(
            "{} findings at {source:?} {path:?} in {:#?}",
            found.len(),
            report.findings
        ),
    }
}

/// A finding's cause, confidence and effect.
pub fn verdict(finding: &Finding) -> (Cause, Confidence, Effect) {
    (finding.cause, finding.confidence, finding.effect)
}
