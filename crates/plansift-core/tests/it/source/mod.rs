//! The user's configuration: locations, patches, and the check before any plan.

mod check;
mod locations;
mod patches;
mod providers;

use plansift_core::report::{Finding, Location};
use plansift_core::{Input, Options, Report};
use serde_json::{Value, json};

use crate::support::{case_folder, case_texts};

type Files<'a> = [(&'a str, &'a str)];

fn inputs<'a>(files: &Files<'a>) -> Vec<Input<'a>> {
    files
        .iter()
        .map(|(name, text)| Input::new(name, text.as_bytes()))
        .collect()
}

fn explain(files: &Files) -> Report {
    plansift_core::explain(&inputs(files)).unwrap()
}

fn codes(report: &Report) -> Vec<&str> {
    report.warnings.iter().map(|warning| warning.code.as_str()).collect()
}

#[track_caller]
fn location(finding: &Finding) -> &Location {
    finding.location.as_deref().expect("it has a location")
}

fn place(finding: &Finding) -> String {
    format!("{}:{}", location(finding).file, location(finding).line)
}

/// A recorded case, whose plan and configuration a test may alter.
struct Case {
    plan: Value,
    records: Vec<String>,
    main: String,
}

impl Case {
    fn new(name: &str) -> Self {
        let mut records = case_texts(name);
        Self {
            plan: serde_json::from_str(&records.remove(0)).unwrap(),
            records,
            main: std::fs::read_to_string(case_folder(name).join("config/main.tf")).unwrap(),
        }
    }

    /// Replaces a text of `main.tf`, which must be there.
    #[track_caller]
    fn writing(mut self, old: &str, new: &str) -> Self {
        assert!(self.main.contains(old), "no {old:?} in {}", self.main);
        self.main = self.main.replacen(old, new, 1);
        self
    }

    /// The plan's own copy of its first resource's block.
    fn block(&mut self) -> &mut Value {
        &mut self.plan["configuration"]["root_module"]["resources"][0]
    }

    /// The report, and the text of each file that the fixes change.
    fn fix_with(&self, files: &Files) -> (Report, Vec<String>) {
        let plan = self.plan.to_string();
        let mut all = vec![("plan.json", plan.as_str())];
        all.extend(self.records.iter().map(|record| ("record", record.as_str())));
        all.extend(files);
        let (report, changes) = plansift_core::fix(&inputs(&all), &Options::default()).unwrap();
        (report, changes.files.into_iter().map(|file| file.text).collect())
    }

    fn fix(&self) -> (Report, Vec<String>) {
        self.fix_with(&[("main.tf", &self.main)])
    }
}

fn references(names: &[&str]) -> Value {
    json!({ "references": names })
}
