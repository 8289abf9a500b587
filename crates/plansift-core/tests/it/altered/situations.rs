//! Two changes to one libvirt domain, each beside its twin that has only one.

use plansift_core::Report;
use plansift_core::report::{Effect, Finding, Source, Verdict};
use serde_json::{Value, json};

use crate::recorded::recording;
use crate::support::{explain_texts, finding};

/// A domain under provider 0.8.3, with nothing planned.
const CASE: &str = "libvirt-clean";

/// The report on an update of the recorded domain. Each edit is a JSON pointer, with its value before and after.
#[track_caller]
fn update(edits: &[(&str, Value, Value)]) -> Report {
    let mut plan = recording(CASE).plan.clone();
    let change = &mut plan["resource_changes"][0]["change"];
    change["actions"] = json!(["update"]);
    for (pointer, before, after) in edits {
        *change["before"].pointer_mut(pointer).unwrap() = before.clone();
        *change["after"].pointer_mut(pointer).unwrap() = after.clone();
    }
    // The recorded refresh and configuration do not have these values.
    plan["resource_drift"] = json!([]);
    plan["configuration"]["root_module"] = json!({});
    explain_texts(&[&plan.to_string()])
}

/// A disk whose file reads back as a volume, and whose WWN is configured as `wwn`.
fn disk_under_another_name(wwn: &str) -> Report {
    let file = "/var/lib/libvirt/images/data.qcow2";
    update(&[
        ("/disk/0/volume_id", json!(file), json!("")),
        ("/disk/0/file", json!(""), json!(file)),
        ("/disk/0/scsi", json!(true), json!(true)),
        ("/disk/0/wwn", json!("5000c50015ea71aa"), json!(wwn)),
    ])
}

#[test]
fn noise_alone_in_a_block_is_clean() {
    let report = disk_under_another_name("5000c50015ea71aa");
    assert!(!report.findings.is_empty());
    assert_eq!(report.summary.verdict, Verdict::Clean);
}

#[test]
fn an_edit_beside_noise_in_one_block_has_its_own_finding() {
    let report = disk_under_another_name("5000c50015ea71bb");
    assert!(finding(&report, Source::Plan, "disk[0].wwn").stands_out());
    assert!(matches!(
        report.summary.verdict,
        Verdict::Surprises | Verdict::Incomplete
    ));
}

const SEED_IMAGE: &str = "/var/lib/libvirt/images/seed.iso;1";

/// A NIC on a libvirt network gets another host name, and the cloud-init image is configured as `cloudinit`.
fn renamed_host(cloudinit: &str) -> Report {
    let network = json!("6c0f4c1e-52a4-4d0b-9d53-0f6f1b7e8a10");
    let addresses = json!(["10.0.0.5"]);
    update(&[
        ("/cloudinit", json!(SEED_IMAGE), json!(cloudinit)),
        ("/network_interface/0/bridge", json!(""), json!("")),
        ("/network_interface/0/network_id", network.clone(), network),
        ("/network_interface/0/addresses", addresses.clone(), addresses),
        ("/network_interface/0/hostname", json!("old"), json!("new")),
    ])
}

fn nic_edit(report: &Report) -> &Finding {
    finding(report, Source::Plan, "network_interface")
}

#[test]
fn an_edit_that_nothing_stops_is_made() {
    let report = renamed_host(SEED_IMAGE);
    assert_eq!(nic_edit(&report).effect, Effect::Update);
    assert_eq!(report.resources[0].outcome.fails, Some(false));
}

#[test]
fn nothing_follows_a_failure() {
    // The provider handles the cloud-init drive first, and fails to remove it.
    let report = renamed_host("");
    let domain = &report.resources[0];
    assert_eq!(domain.outcome.fails, Some(true));
    assert_ne!(nic_edit(&report).effect, Effect::Update);
    assert_eq!(domain.steps.last().map(|step| step.effect), Some(Effect::Fails));
}
