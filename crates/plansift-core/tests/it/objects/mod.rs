//! OpenNebula's resources other than VMs. Each artefact stands beside a genuine twin that differs in one fact.

mod accounts;
mod firewall;
mod infrastructure;
mod networks;
mod refusals;
mod services;
mod shared;
mod templates;
mod vm_groups;

use plansift_core::Report;
use plansift_core::report::Cause::{self, *};
use plansift_core::report::Confidence::{self, *};
use plansift_core::report::{Effect, Finding, Source};
use serde_json::{Value, json};

use crate::support::{case_texts, change, explain_case, explain_texts, finding, plan, verdict};

/// A plan around one resource with the id 7, built up step by step.
#[derive(Clone)]
struct Scene {
    address: String,
    before: Value,
    after: Value,
    stored: Option<Value>,
    forced_by: Vec<&'static str>,
    others: Vec<Value>,
    written: Option<Value>,
    records: Vec<String>,
    version: Option<&'static str>,
}

fn merged(base: &Value, edits: &Value) -> Value {
    let mut all = base.as_object().expect("attributes are an object").clone();
    all.extend(edits.as_object().expect("edits are an object").clone());
    Value::Object(all)
}

/// A resource under provider 1.5.0, with nothing planned yet.
fn scene(type_name: &str, state: Value) -> Scene {
    let before = merged(&json!({"id": "7"}), &state);
    Scene {
        address: format!("opennebula_{type_name}.it"),
        after: before.clone(),
        before,
        stored: None,
        forced_by: Vec::new(),
        others: Vec::new(),
        written: None,
        records: Vec::new(),
        version: Some("1.5.0"),
    }
}

impl Scene {
    fn planned(&self, edits: Value) -> Self {
        Self {
            after: merged(&self.after, &edits),
            ..self.clone()
        }
    }

    /// What the state held before the refresh.
    fn was(&self, edits: Value) -> Self {
        Self {
            stored: Some(merged(&self.before, &edits)),
            ..self.clone()
        }
    }

    fn forced_by(&self, attribute: &'static str) -> Self {
        Self {
            forced_by: vec![attribute],
            ..self.clone()
        }
    }

    /// The resource's `expressions` in the plan's configuration.
    fn written(&self, expressions: Value) -> Self {
        Self {
            written: Some(expressions),
            ..self.clone()
        }
    }

    fn version(&self, version: Option<&'static str>) -> Self {
        Self {
            version,
            ..self.clone()
        }
    }

    /// Adds another resource, unchanged.
    fn beside(&self, type_name: &str, state: Value) -> Self {
        let mut scene = self.clone();
        scene.others.push(change(
            &format!("opennebula_{type_name}.other"),
            &["no-op"],
            state.clone(),
            state,
        ));
        scene
    }

    /// Adds the record of object 7.
    fn record(&self, root: &str, body: &str) -> Self {
        let mut scene = self.clone();
        scene.records.push(format!("<{root}><ID>7</ID>{body}</{root}>"));
        scene
    }

    fn explain(&self) -> Report {
        let actions: &[&str] = match self.forced_by[..] {
            [_, ..] => &["delete", "create"],
            [] if self.after.is_null() => &["delete"],
            [] if self.before == self.after => &["no-op"],
            [] => &["update"],
        };
        let mut own = change(&self.address, actions, self.before.clone(), self.after.clone());
        own["change"]["replace_paths"] = self.forced_by.iter().map(|name| json!([name])).collect();
        let drift = self
            .stored
            .clone()
            .map(|stored| change(&self.address, &["update"], stored, self.before.clone()));
        let mut json: Value = plan(&[&[own], &self.others[..]].concat(), drift.as_slice())
            .parse()
            .unwrap();
        if let Some(expressions) = &self.written {
            let entry = json!({"address": self.address, "expressions": expressions});
            json["configuration"] = json!({"root_module": {"resources": [entry]}});
        }
        // Real plans hold every attribute of their release's schema, and these hold only a few.
        if let Some(version) = self.version {
            let provider = json!({"name": "opennebula", "version_constraint": version});
            json["configuration"]["provider_config"] = json!({"opennebula": provider});
            fill_in(&mut json, version);
        }
        let json = json.to_string();
        explain_texts(
            &[&json]
                .into_iter()
                .chain(&self.records)
                .map(String::as_str)
                .collect::<Vec<_>>(),
        )
    }

    #[track_caller]
    fn finding(&self, source: Source, path: &str) -> Finding {
        let mut report = self.explain();
        report.findings.retain(|finding| finding.address == self.address);
        finding(&report, source, path).clone()
    }

    #[track_caller]
    fn plan(&self, path: &str) -> (Cause, Confidence, Effect) {
        verdict(&self.finding(Source::Plan, path))
    }

    #[track_caller]
    fn refresh(&self, path: &str) -> (Cause, Confidence, Effect) {
        verdict(&self.finding(Source::Refresh, path))
    }

    /// The paths at which only the record shows a difference.
    fn unseen(&self) -> Vec<String> {
        self.explain()
            .findings
            .iter()
            .filter(|f| f.source == Source::Server)
            .map(Finding::path_text)
            .collect()
    }

    fn outcome(&self) -> String {
        outcome(&self.explain())
    }
}

/// Adds the attributes by which a plan tells its release, as nulls.
fn fill_in(plan: &mut Value, version: &str) {
    const SINCE: &[(&str, &[&str])] = &[
        ("0.2.0", &["tags"]),
        ("0.3.0", &["hold_ips"]),
        ("0.4.0", &["user_inputs", "template_disk"]),
        ("0.5.0", &["features", "on_disk_change"]),
        ("0.5.1", &["timeouts"]),
        ("1.0.0", &["tags_all", "search_domain"]),
        ("1.0.2", &["opennebula"]),
        ("1.1.0", &["template_section"]),
        ("1.1.1", &["cluster_ids", "held_ips", "template_section_names"]),
        ("1.2.0", &["ipam"]),
        ("1.2.1", &["ssh_public_key"]),
        ("1.3.0", &["raw"]),
        ("1.4.0", &["floating_ip"]),
        ("1.4.1", &["user", "floating_only"]),
        ("1.5.0", &["nic_alias", "reservation_first_ip6", "ip"]),
    ];
    for entry in plan["resource_changes"].as_array_mut().unwrap() {
        for side in ["before", "after"] {
            let Some(attributes) = entry["change"][side].as_object_mut() else {
                continue;
            };
            for key in SINCE
                .iter()
                .filter(|(since, _)| *since <= version)
                .flat_map(|(_, keys)| *keys)
            {
                attributes.entry(*key).or_insert(Value::Null);
            }
        }
    }
}

/// What holds of the first resource's outcome, such as "destroys recurs"; a question mark stands for "cannot tell".
fn outcome(report: &Report) -> String {
    let outcome = &report.resources[0].outcome;
    let facts = [
        ("destroys", outcome.destroys),
        ("fails", outcome.fails),
        ("recurs", outcome.recurs),
    ];
    let told = facts.iter().filter(|(_, fact)| *fact != Some(false));
    told.map(|(name, fact)| format!("{name}{}", if fact.is_none() { "?" } else { "" }))
        .collect::<Vec<_>>()
        .join(" ")
}

/// A recorded case, with further edits to the planned values of its first resource.
fn replay(name: &str, edits: Value) -> Report {
    let mut texts = case_texts(name);
    let mut json: Value = texts[0].parse().unwrap();
    let after = &mut json["resource_changes"][0]["change"]["after"];
    *after = merged(after, &edits);
    texts[0] = json.to_string();
    explain_texts(&texts.iter().map(String::as_str).collect::<Vec<_>>())
}

fn code(finding: &Finding) -> &str {
    finding.fixes[0].code.as_deref().expect("the first fix has code")
}
