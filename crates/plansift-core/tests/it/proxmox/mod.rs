//! Proxmox VE. Each test takes a recording, and alters its plan or its records into the situation or its twin.

mod bpg;
mod records;
mod telmate;
mod text;
mod twins;

use plansift_core::Report;
use plansift_core::report::{Cause, Finding};
use serde_json::Value;

use crate::support::{case_texts, explain_texts};

const NO: Option<bool> = Some(false);
const YES: Option<bool> = Some(true);

/// A recording of one VM, open to edits.
#[derive(Clone)]
struct Case {
    plan: Value,
    /// The JSON of the VM's configuration, where the recording has it.
    vm: Value,
    /// Its other JSON records, and the lock file.
    others: Vec<String>,
}

impl Case {
    fn of(name: &str) -> Self {
        let mut texts = case_texts(&format!("pve-{name}"));
        let plan = serde_json::from_str(&texts.remove(0)).unwrap();
        texts.retain(|text| !text.contains("smbios1: "));
        let is_vm = |text: &String| text.starts_with(r#"{"data":{"#) && !text.contains(r#""template":1"#);
        let vm = texts
            .iter()
            .position(is_vm)
            .map(|at| serde_json::from_str(&texts.remove(at)).unwrap());
        Self {
            plan,
            vm: vm.unwrap_or_default(),
            others: texts,
        }
    }

    fn set(mut self, side: &str, pointer: &str, value: Value) -> Self {
        let change = &mut self.plan["resource_changes"][0]["change"];
        *change[side].pointer_mut(pointer).expect("the plan has that value") = value;
        if change["actions"][0] == "no-op" {
            change["actions"][0] = "update".into();
        }
        self
    }

    /// Edits the configuration.
    fn plans(self, pointer: &str, value: impl Into<Value>) -> Self {
        self.set("after", pointer, value.into())
    }

    /// Sets a value in state and configuration alike.
    fn has(self, pointer: &str, value: impl Into<Value>) -> Self {
        let value = value.into();
        self.set("before", pointer, value.clone()).set("after", pointer, value)
    }

    /// Sets a key on the server.
    fn holds(mut self, key: &str, value: &str) -> Self {
        self.vm["data"][key] = value.into();
        self
    }

    fn without_template(mut self) -> Self {
        self.others.retain(|text| !text.contains(r#""template":1"#));
        self
    }

    fn explain(&self) -> Report {
        if self.vm.is_null() {
            return self.explain_with(&[]);
        }
        self.explain_with(&[&self.vm.to_string()])
    }

    /// Explains it with these texts in the place of the VM's record.
    fn explain_with(&self, records: &[&str]) -> Report {
        let plan = self.plan.to_string();
        let others = self.others.iter().map(String::as_str);
        explain_texts(&Vec::from_iter(
            [plan.as_str()].into_iter().chain(others).chain(records.iter().copied()),
        ))
    }
}

/// Whether apply destroys, restarts and fails, on the most dangerous resource.
fn outcome(report: &Report) -> [Option<bool>; 3] {
    let outcome = report.resources[0].outcome;
    [outcome.destroys, outcome.restarts, outcome.fails]
}

fn by_rule<'r>(report: &'r Report, rule: &str) -> Option<&'r Finding> {
    report
        .findings
        .iter()
        .find(|finding| finding.rule == format!("proxmox/{rule}"))
}

fn is_genuine(report: &Report, attribute: &str) -> bool {
    let mut own = report
        .findings
        .iter()
        .filter(|finding| finding.path_text().starts_with(attribute));
    own.any(|finding| matches!(finding.cause, Cause::Requested | Cause::Drift))
}

fn as_text(report: &Report) -> String {
    serde_json::to_string(report).unwrap()
}
