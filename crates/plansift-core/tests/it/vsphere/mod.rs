//! vSphere's VM. The recordings hold most twins, so these tests edit a recording to reach what none shows.

mod devices;
mod origin;
mod power;
mod records;
mod settings;

use plansift_core::Report;
use plansift_core::report::{Effect, Finding, Outcome, Source};
use serde_json::{Value, json};

use crate::support::{case_texts, explain_texts, finding};

/// A recording of one VM, to be edited. Places are JSON pointers.
#[derive(Clone)]
struct Vm {
    plan: Value,
    /// The templates' records, and then the VM's.
    records: Vec<Value>,
}

impl Vm {
    fn of(case: &str) -> Self {
        let texts = case_texts(&format!("vsphere-{case}"));
        let mut documents = texts.iter().filter_map(|text| serde_json::from_str(text).ok());
        Self {
            plan: documents.next().unwrap(),
            records: documents.collect(),
        }
    }

    /// A running VM with two disks and VMware Tools, of which the plan changes nothing yet.
    fn plain() -> Self {
        Self::of("disk-grown").has("/disk/1/size", json!(100))
    }

    /// The same under provider 2.8.1.
    fn old_release(mut self) -> Self {
        for side in ["before", "after"] {
            let values = self.change()[side].as_object_mut().unwrap();
            values.retain(|key, _| !["vtpm", "video_card", "nvme_controller_count"].contains(&key.as_str()));
        }
        self
    }

    fn change(&mut self) -> &mut Value {
        &mut self.plan["resource_changes"][0]["change"]
    }

    fn expressions(&mut self) -> &mut Value {
        let blocks = self.plan["configuration"]["root_module"]["resources"]
            .as_array_mut()
            .unwrap();
        &mut blocks.iter_mut().find(|block| block["mode"] == "managed").unwrap()["expressions"]
    }

    /// Sets a value in the refreshed state, and drops the recorded drift, which no longer fits.
    fn was(mut self, place: &str, value: Value) -> Self {
        self.plan["resource_drift"] = json!([]);
        put(&mut self.change()["before"], place, value);
        self
    }

    /// Sets a planned value that the configuration does not give.
    fn planned(mut self, place: &str, value: Value) -> Self {
        put(&mut self.change()["after"], place, value);
        self
    }

    /// Sets a planned value, and writes it in the configuration.
    fn wants(mut self, place: &str, value: Value) -> Self {
        let (parent, _) = place.rsplit_once('/').unwrap();
        if self.expressions().pointer(parent).is_some() {
            put(self.expressions(), place, json!({"constant_value": value}));
        }
        self.planned(place, value)
    }

    fn has(self, place: &str, value: Value) -> Self {
        self.was(place, value.clone()).wants(place, value)
    }

    /// Sets a value in the stored state, so that the refresh has changed it.
    fn stored(mut self, place: &str, value: Value) -> Self {
        let read = self.change()["before"].clone();
        let mut drift = self.plan["resource_changes"][0].clone();
        drift["change"] = json!({"actions": ["update"], "before": read, "after": read});
        put(&mut drift["change"]["before"], place, value);
        self.plan["resource_drift"] = json!([drift]);
        self
    }

    fn on_server(mut self, place: &str, value: Value) -> Self {
        put(
            &mut self.records.last_mut().unwrap()["virtualMachines"][0],
            place,
            value,
        );
        self
    }

    fn on_template(mut self, place: &str, value: Value) -> Self {
        put(&mut self.records[0]["virtualMachines"][0], place, value);
        self
    }

    fn without_records(mut self) -> Self {
        self.records.clear();
        self
    }

    fn explain(&self) -> Report {
        let documents = std::iter::once(&self.plan).chain(&self.records);
        let texts: Vec<_> = documents.map(Value::to_string).collect();
        explain_texts(&texts.iter().map(String::as_str).collect::<Vec<_>>())
    }

    #[track_caller]
    fn finding(&self, path: &str) -> Finding {
        finding(&self.explain(), Source::Plan, path).clone()
    }

    #[track_caller]
    fn effect(&self, path: &str) -> Effect {
        self.finding(path).effect
    }

    fn outcome(&self) -> Outcome {
        self.explain().resources[0].outcome
    }

    fn calls(&self) -> Vec<String> {
        self.explain().resources[0].calls.clone().unwrap()
    }
}

/// Sets a key or an element, or appends one at `-`.
fn put(document: &mut Value, place: &str, value: Value) {
    let (parent, last) = place.rsplit_once('/').unwrap();
    match (document.pointer_mut(parent).unwrap(), last.parse::<usize>()) {
        (Value::Array(items), Ok(at)) => items[at] = value,
        (Value::Array(items), Err(_)) => items.push(value),
        (parent, _) => parent[last] = value,
    }
}
