//! OpenNebula VMs. Each artefact stands beside a genuine twin that differs from it as little as it can.

mod advice;
mod disks;
mod evidence;
mod lifecycle;
mod nics;
#[cfg(unix)]
mod scripts;
mod server;
mod settings;
mod update;
mod verdict;

use plansift_core::Report;
use plansift_core::report::{Cause, Confidence, Effect, Finding, Source};
use serde_json::{Value, json};

use crate::support::{change, explain_texts, finding, plan};

const ADDRESS: &str = "opennebula_virtual_machine.web";

/// A device as the server has it, and as the provider's read describes it.
#[derive(Clone)]
struct Device {
    attribute: &'static str,
    xml: String,
    entry: Value,
}

fn disk(id: u32, image: i32, target: &str, size: u32) -> Device {
    let xml = format!(
        "<DISK><DISK_ID>{id}</DISK_ID><IMAGE_ID>{image}</IMAGE_ID><SIZE>{size}</SIZE><TARGET>{target}</TARGET>\
         <DEV_PREFIX>vd</DEV_PREFIX><DRIVER>qcow2</DRIVER><FORMAT>qcow2</FORMAT><TYPE>FILE</TYPE></DISK>"
    );
    let entry = json!({
        "disk_id": id, "image_id": image, "computed_size": size, "computed_target": target, "computed_dev_prefix": "vd",
        "computed_driver": "qcow2", "computed_volatile_format": "qcow2",
    });
    Device {
        attribute: "disk",
        xml,
        entry,
    }
}

fn nic(id: u32, network: u32, ip: &str, groups: &[u32]) -> Device {
    let listed: String = groups.iter().map(|group| format!(",{group}")).collect();
    let xml = format!(
        "<NIC><NIC_ID>{id}</NIC_ID><NETWORK_ID>{network}</NETWORK_ID><IP>{ip}</IP><MAC>02:00:00:00:00:0{id}</MAC>\
         <NAME>NIC{id}</NAME><SECURITY_GROUPS>0{listed}</SECURITY_GROUPS></NIC>"
    );
    let entry = json!({
        "nic_id": id, "network_id": network, "computed_ip": ip, "computed_name": format!("NIC{id}"),
        "computed_security_groups": groups, "network_mode_auto": false, "gateway": "",
    });
    Device {
        attribute: "nic",
        xml,
        entry,
    }
}

fn merged(mut base: Value, more: &Value) -> Value {
    base.as_object_mut()
        .expect("an object")
        .extend(more.as_object().expect("an object").clone());
    base
}

/// VM 7, made from template 3 by provider 1.5.0, with its plan and its record.
#[derive(Clone)]
struct Vm {
    /// What state had before the refresh, where that differs.
    stored: Value,
    before: Value,
    after: Value,
    machine: String,
    notes: String,
    others: Vec<String>,
}

impl Vm {
    fn new() -> Self {
        let state = json!({
            "id": "7", "name": "web", "template_id": 3, "state": 3, "lcmstate": 3, "memory": 1024, "permissions": "600", "timeout": 20,
            "disk": [], "nic": [], "nic_alias": [], "raw": [], "template_disk": [], "template_nic": [], "template_section": [],
            "tags": {}, "tags_all": {}, "template_tags": {"CPU": "1"}, "template_section_names": {"DISK": ""},
            "on_disk_change": "swap", "timeouts": null,
        });
        Self {
            stored: json!({}),
            before: state.clone(),
            after: state,
            machine: String::new(),
            notes: String::new(),
            others: Vec::new(),
        }
    }

    /// The same VM under an older provider, whose schema lacks these attributes.
    fn under(mut self, version: &str, lacking: &[&str]) -> Self {
        for side in [&mut self.before, &mut self.after] {
            side.as_object_mut()
                .expect("an object")
                .retain(|name, _| !lacking.contains(&name.as_str()));
        }
        self.record(&format!(
            "provider \"registry.terraform.io/opennebula/opennebula\" {{\n  version = \"{version}\"\n}}\n"
        ))
    }

    fn under_0_3(self) -> Self {
        let lacking = [
            "nic_alias",
            "raw",
            "template_disk",
            "template_nic",
            "template_section",
            "tags_all",
            "template_tags",
            "template_section_names",
            "on_disk_change",
            "timeouts",
        ];
        self.under("0.3.0", &lacking)
    }

    /// A device that is on the server and in state, with these arguments set.
    fn managed(mut self, device: &Device, set: Value) -> Self {
        self.before[device.attribute]
            .as_array_mut()
            .expect("a list")
            .push(merged(device.entry.clone(), &set));
        self.unmanaged(device)
    }

    /// A device that is on the server only.
    fn unmanaged(self, device: &Device) -> Self {
        self.machine(&device.xml)
    }

    /// The configuration's value for an attribute.
    fn config(mut self, attribute: &str, value: Value) -> Self {
        self.after[attribute] = value;
        self
    }

    /// The refreshed state's value for an attribute.
    fn state(mut self, attribute: &str, value: Value) -> Self {
        self.before[attribute] = value;
        self
    }

    fn both(self, attribute: &str, value: Value) -> Self {
        self.state(attribute, value.clone()).config(attribute, value)
    }

    fn stored(mut self, attribute: &str, value: Value) -> Self {
        self.stored[attribute] = value;
        self
    }

    /// Adds to the record's `TEMPLATE`.
    fn machine(mut self, xml: &str) -> Self {
        self.machine.push_str(xml);
        self
    }

    /// Adds to the record's `USER_TEMPLATE`.
    fn notes(mut self, xml: &str) -> Self {
        self.notes.push_str(xml);
        self
    }

    fn record(mut self, text: &str) -> Self {
        self.others.push(text.to_owned());
        self
    }

    fn template(self, body: &str) -> Self {
        self.record(&format!(
            "<VMTEMPLATE><ID>3</ID><NAME>base</NAME><TEMPLATE><CPU>1</CPU>{body}</TEMPLATE></VMTEMPLATE>"
        ))
    }

    fn plan(&self) -> String {
        let action = if self.before == self.after { "no-op" } else { "update" };
        let stored = merged(self.before.clone(), &self.stored);
        let drift = (stored != self.before).then(|| change(ADDRESS, &["update"], stored, self.before.clone()));
        plan(
            &[change(ADDRESS, &[action], self.before.clone(), self.after.clone())],
            drift.as_slice(),
        )
    }

    fn xml(&self) -> String {
        let (before, machine, notes) = (&self.before, &self.machine, &self.notes);
        format!(
            "<VM><ID>7</ID><NAME>web</NAME><GNAME>users</GNAME><PERMISSIONS><OWNER_U>1</OWNER_U><OWNER_M>1</OWNER_M></PERMISSIONS>\
             <STATE>{}</STATE><LCM_STATE>{}</LCM_STATE><SCHED_ACTIONS/><TEMPLATE><TEMPLATE_ID>3</TEMPLATE_ID>\
             <MEMORY>{}</MEMORY>{machine}</TEMPLATE><USER_TEMPLATE>{notes}</USER_TEMPLATE></VM>",
            before["state"], before["lcmstate"], before["memory"],
        )
    }

    fn explain_with(&self, texts: &[&str]) -> Report {
        explain_texts(
            &texts
                .iter()
                .copied()
                .chain(self.others.iter().map(String::as_str))
                .collect::<Vec<_>>(),
        )
    }

    fn explain(&self) -> Report {
        let report = self.explain_with(&[&self.plan(), &self.xml()]);
        assert_eq!(report.warnings, [], "the test's record must fit its plan");
        report
    }

    fn explain_without_record(&self) -> Report {
        self.explain_with(&[&self.plan()])
    }
}

/// Checks that the one planned finding at `path` is proven, and has this rule, cause and effect.
#[track_caller]
fn proves<'r>(report: &'r Report, path: &str, rule: &str, cause: Cause, effect: Effect) -> &'r Finding {
    let found = finding(report, Source::Plan, path);
    let rule = format!("opennebula/{rule}");
    assert_eq!(
        (&found.rule, found.cause, found.confidence, found.effect),
        (&rule, cause, Confidence::Proven, effect)
    );
    found
}

#[track_caller]
fn calls(report: &Report) -> Vec<&str> {
    report.resources[0]
        .calls
        .as_ref()
        .expect("the calls are known")
        .iter()
        .map(|call| call.trim_start_matches("one.vm."))
        .collect()
}

fn first_fix(finding: &Finding) -> &str {
    finding.fixes[0].code.as_deref().unwrap_or_default()
}
