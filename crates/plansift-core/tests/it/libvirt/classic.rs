//! Domains up to 0.8.

use plansift_core::Report;
use plansift_core::report::{Cause, Confidence, Effect, Loss, Source};
use serde_json::{Value, json};

use super::{NO, UUID, WEB, YES, explain, outcome, xml};
use crate::general::{first_fix, only, paths, replace, with};
use crate::support::{case_texts, change, explain_case, explain_texts, finding, verdict};

const RUNNING: &str = "type='kvm' id='3'";
const DEVICES: &str = "<devices><disk/><interface/></devices>";

fn domain() -> Value {
    json!({
        "id": UUID, "name": "web", "type": "kvm", "memory": 128, "running": true, "autostart": false, "machine": "pc",
        "cloudinit": null, "cpu": [{"mode": "custom"}], "boot_device": [], "xml": [],
        "disk": [{"volume_id": "/pool/root", "file": "", "wwn": ""}],
        "network_interface": [{"bridge": "br0", "mac": "52:54:00:AA:BB:CC", "network_id": "", "network_name": "", "addresses": []}],
    })
}

fn edit(before: Value, pointer: &str, value: Value, records: &[&str]) -> Report {
    explain(
        &[change(WEB, &["update"], before.clone(), with(before, pointer, value))],
        &[],
        records,
    )
}

#[test]
fn only_a_few_edits_in_place_reach_the_domain() {
    let tried = |pointer, value| {
        let report = edit(domain(), pointer, value, &[]);
        (only(&report).effect, outcome(&report)[3])
    };
    assert_eq!(tried("/autostart", json!(true)), (Effect::Update, NO));
    assert_eq!(tried("/qemu_agent", json!(true)), (Effect::StateOnly, NO));
    assert_eq!(
        tried("/network_interface/0/bridge", json!("br1")),
        (Effect::Ignored, YES)
    );
    assert_eq!(tried("/disk/0/volume_id", json!("/pool/other")), (Effect::Ignored, YES));
    assert_eq!(tried("/running", json!(false)), (Effect::Ignored, YES));
    assert_eq!(
        tried("/boot_device", json!([{"dev": ["network"]}])),
        (Effect::Ignored, NO)
    );
}

#[test]
fn an_address_is_sent_only_for_a_nic_on_a_libvirt_network() {
    let address = |before| {
        only(&edit(
            before,
            "/network_interface/0/addresses",
            json!(["10.0.0.9"]),
            &[],
        ))
        .effect
    };
    assert_eq!(
        address(with(domain(), "/network_interface/0/network_id", json!("n-1"))),
        Effect::Update
    );
    assert_eq!(address(domain()), Effect::Ignored);
}

#[test]
fn any_update_starts_a_domain_that_should_stay_off() {
    let report = edit(with(domain(), "/running", json!(false)), "/autostart", json!(true), &[]);
    assert!(finding(&report, Source::Plan, "running").surprise);
    assert_eq!(outcome(&report), [NO, NO, NO, YES]);
}

#[test]
fn a_domain_that_was_stopped_is_started_as_drift() {
    let stopped = with(domain(), "/running", json!(false));
    let drift = change(WEB, &["update"], domain(), stopped.clone());
    let report = explain(&[change(WEB, &["update"], stopped, domain())], &[drift], &[]);
    assert_eq!(
        verdict(finding(&report, Source::Plan, "running")),
        (Cause::Drift, Confidence::Proven, Effect::Update)
    );
}

#[test]
fn the_cloud_init_iso_can_be_swapped_but_not_removed() {
    let with_iso = with(domain(), "/cloudinit", json!("/pool/a.iso;1"));
    assert_eq!(
        only(&edit(with_iso.clone(), "/cloudinit", json!("/pool/b.iso;2"), &[])).effect,
        Effect::Update
    );
    assert_eq!(
        only(&edit(with_iso, "/cloudinit", Value::Null, &[])).effect,
        Effect::Fails
    );
}

#[test]
fn a_replacement_keeps_the_volumes_and_fails_if_it_creates_first() {
    let edit = replace(WEB, domain(), with(domain(), "/memory", json!(256)), &["memory"]);
    let report = explain(std::slice::from_ref(&edit), &[], &[]);
    assert_eq!(
        (only(&report).loses, outcome(&report)),
        (Some(Loss::Connectivity), [YES, NO, NO, NO])
    );
    let report = explain(&[with(edit, "/change/actions", json!(["create", "delete"]))], &[], &[]);
    assert_eq!(outcome(&report), [NO, NO, YES, YES]);
}

#[test]
fn a_disk_that_was_attached_outside_can_be_kept() {
    let read = with(
        domain(),
        "/disk",
        json!([domain()["disk"][0], {"volume_id": "/pool/backup"}]),
    );
    let report = explain(
        &[replace(WEB, read.clone(), domain(), &["disk"])],
        &[change(WEB, &["update"], domain(), read)],
        &[],
    );
    let found = finding(&report, Source::Plan, "disk");
    assert_eq!((found.cause, found.surprise), (Cause::Drift, true));
    assert_eq!(first_fix(found), "disk {\n  volume_id = \"/pool/backup\"\n}");
}

#[test]
fn a_type_that_state_lacks_is_an_artefact_only_if_the_domain_has_it() {
    let judged = |records: &[&str]| {
        let report = explain(
            &[replace(WEB, with(domain(), "/type", Value::Null), domain(), &["type"])],
            &[],
            records,
        );
        (only(&report).cause, only(&report).confidence, report.needs.len())
    };
    assert_eq!(
        judged(&[&xml(RUNNING, DEVICES)]),
        (Cause::Provider, Confidence::Proven, 0)
    );
    assert_eq!(
        judged(&[&xml("type='qemu' id='3'", DEVICES)]),
        (Cause::Requested, Confidence::Proven, 0)
    );
    assert_eq!(judged(&[]), (Cause::Provider, Confidence::Likely, 1));
    let stale = xml(RUNNING, DEVICES).replace("131072", "262144");
    assert_eq!(judged(&[&stale]), (Cause::Provider, Confidence::Likely, 1));
}

#[test]
fn generated_nvram_is_an_artefact_but_ones_own_is_not() {
    let report = explain_case("libvirt-nvram-generated");
    assert_eq!(
        verdict(finding(&report, Source::Plan, "nvram")),
        (Cause::Computed, Confidence::Proven, Effect::Destructive)
    );
    assert_eq!(outcome(&report), [YES, NO, NO, YES]);

    let own = case_texts("libvirt-nvram-generated")[0].replace("_VARS.fd", "-own.fd");
    assert_eq!(
        finding(&explain_texts(&[&own]), Source::Plan, "nvram").cause,
        Cause::Requested
    );
}

#[test]
fn a_generated_wwn_is_harmless_but_another_is_not() {
    let wwn = |old: &str, new: &str| {
        only(&edit(
            with(domain(), "/disk/0/wwn", json!(old)),
            "/disk/0/wwn",
            json!(new),
            &[],
        ))
        .harmless
    };
    assert_eq!(
        [
            wwn("05abcd0123456789", ""),
            wwn("5000c50015ea71ad", ""),
            wwn("05abcd0123456789", "5000")
        ],
        [true, false, false]
    );
}

#[test]
fn a_file_that_reads_back_as_a_volume_is_harmless_only_if_it_is_the_same() {
    let harmless = |path: &str| {
        let report = edit(
            domain(),
            "/disk/0",
            json!({"volume_id": "", "file": path, "wwn": ""}),
            &[],
        );
        report.findings.iter().all(|f| f.harmless)
    };
    assert_eq!([harmless("/pool/root"), harmless("/pool/other")], [true, false]);
}

#[test]
fn a_machine_alias_is_harmless_only_if_the_xml_has_the_full_name() {
    let record = xml(
        RUNNING,
        &format!("<os><type machine='pc-i440fx-7.2'>hvm</type></os>{DEVICES}"),
    );
    let harmless = |machine: &str| only(&edit(domain(), "/machine", json!(machine), &[&record])).harmless;
    assert_eq!([harmless("pc-i440fx-7.2"), harmless("q35")], [true, false]);
}

#[test]
fn a_bridged_network_takes_the_xml_to_tell_from_an_edit() {
    let cause = |source: Option<&str>| {
        let nic = |source| {
            format!(
                "<devices><disk/><interface><mac address='52:54:00:aa:bb:cc'/><source {source}/></interface></devices>"
            )
        };
        let record = source.map(|source| xml(RUNNING, &nic(source)));
        let after = with(
            with(domain(), "/network_interface/0/bridge", json!("")),
            "/network_interface/0/network_name",
            json!("lan"),
        );
        let report = explain(
            &[change(WEB, &["update"], domain(), after)],
            &[],
            record.as_deref().as_slice(),
        );
        finding(&report, Source::Plan, "network_interface[0].network_name").cause
    };
    assert_eq!(cause(Some("network='lan' bridge='br0'")), Cause::Provider);
    assert_eq!(
        [cause(Some("bridge='br0'")), cause(Some("network='dmz' bridge='br0'"))],
        [Cause::Requested; 2]
    );
    assert_eq!(cause(None), Cause::Unexplained);
}

#[test]
fn host_model_is_proven_only_by_the_stored_xml() {
    let judged = |root: &str, cpu: &str| {
        let report = edit(
            domain(),
            "/cpu/0/mode",
            json!("host-model"),
            &[&xml(root, &format!("{cpu}{DEVICES}"))],
        );
        let found = finding(&report, Source::Plan, "cpu");
        (found.cause, found.harmless)
    };
    assert_eq!(
        judged("type='kvm'", "<cpu mode='host-model'/>"),
        (Cause::Provider, true)
    );
    assert_eq!(
        judged(RUNNING, "<cpu mode='custom'><model>Skylake</model></cpu>"),
        (Cause::Provider, false)
    );
    assert_eq!(
        judged(RUNNING, "<cpu mode='custom'><model>qemu64</model></cpu>"),
        (Cause::Requested, false)
    );
}

#[test]
fn a_boot_order_that_was_never_sent_shows_in_the_xml() {
    let unseen = |device: &str| {
        let side = with(domain(), "/boot_device", json!([{"dev": ["network"]}]));
        let record = xml(RUNNING, &format!("<os><boot dev='{device}'/></os>{DEVICES}"));
        paths(
            &explain(&[change(WEB, &["no-op"], side.clone(), side)], &[], &[&record]),
            Source::Server,
        )
    };
    assert_eq!(
        (unseen("hd"), unseen("network")),
        (vec!["boot_device".to_owned()], Vec::new())
    );
}

#[test]
fn a_new_lease_is_noise_but_a_new_bridge_is_drift() {
    let read = |key: &str, value| {
        crate::general::refresh(
            WEB,
            domain(),
            with(domain(), &format!("/network_interface/0/{key}"), value),
        )
    };
    assert!(only(&read("addresses", json!(["10.0.0.9"]))).harmless);
    assert_eq!(only(&read("bridge", json!("br1"))).cause, Cause::Drift);
}
