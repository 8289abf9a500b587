//! Domains from 0.9.

use plansift_core::Report;
use plansift_core::report::{Cause, Confidence, Effect, Fate, Source};
use serde_json::{Value, json};

use super::{NO, UUID, WEB, YES, explain, outcome, xml};
use crate::general::{first_fix, only, paths, refresh, with};
use crate::support::{change, explain_case, finding, verdict};

const RUNNING: &str = "type='kvm' id='3'";

fn domain() -> Value {
    json!({
        "id": 3, "uuid": UUID, "name": "web", "memory": 128, "memory_unit": "MiB", "running": true, "description": "a",
        "os": {"type_machine": "pc"},
        "devices": {
            "disks": [{"target": {"dev": "vda"}, "source": {"file": {"file": "/pool/root"}}}],
            "interfaces": [{"source": {"bridge": {"bridge": "br0"}}, "target": {"dev": "tap0"}}],
        },
    })
}

fn record(root: &str, more: &str) -> String {
    let own = "<disk><target dev='vda'/></disk><interface><mac address='52:54:00:00:00:01'/></interface>";
    xml(
        root,
        &format!("<devices>{own}{more}<controller/><memballoon/></devices>"),
    )
}

fn edit(before: Value, pointer: &str, value: Value, records: &[&str]) -> Report {
    explain(
        &[change(WEB, &["update"], before.clone(), with(before, pointer, value))],
        &[],
        records,
    )
}

#[test]
fn a_disk_that_was_attached_by_hand_vanishes_with_no_line_in_the_plan() {
    let report = explain_case("libvirt-v9-disk-attached-outside");
    let found = finding(&report, Source::Server, "devices");
    assert_eq!(verdict(found), (Cause::Drift, Confidence::Proven, Effect::Destructive));
    assert!(first_fix(found).contains(r#"target = { dev = "vdb", bus = "virtio" }"#));
    assert_eq!(outcome(&report)[..3], [YES, YES, YES]);
    assert_eq!(report.resources[0].devices[1].fate, Fate::Detached);
}

#[test]
fn only_the_xml_can_rule_such_a_device_out() {
    let report = edit(domain(), "/description", json!("b"), &[&record(RUNNING, "")]);
    assert_eq!(
        (outcome(&report), paths(&report, Source::Server)),
        ([NO, YES, YES, NO], Vec::new())
    );
    let report = edit(domain(), "/description", json!("b"), &[]);
    assert_eq!(outcome(&report)[0], None);
    assert!(
        report
            .needs
            .iter()
            .any(|need| need.command == format!("virsh dumpxml --domain {UUID}"))
    );
}

#[test]
fn with_no_update_the_extra_nic_stays() {
    let nic = "<interface type='bridge'><mac address='52:54:00:00:00:02'/><source bridge='br1'/></interface>";
    let report = explain(
        &[change(WEB, &["no-op"], domain(), domain())],
        &[],
        &[&record(RUNNING, nic)],
    );
    assert_eq!((only(&report).effect, outcome(&report)[0]), (Effect::Remains, NO));
    assert!(first_fix(only(&report)).contains("52:54:00:00:00:02"));
}

#[test]
fn a_restart_is_a_surprise_for_words_and_not_for_memory() {
    let surprise = |name: &str, value| {
        let report = edit(domain(), &format!("/{name}"), value, &[]);
        let found = finding(&report, Source::Plan, name);
        (found.effect, found.surprise)
    };
    assert_eq!(surprise("description", json!("b")), (Effect::Restart, true));
    assert_eq!(surprise("memory", json!(256)), (Effect::Restart, false));
}

#[test]
fn a_stopped_domain_is_updated_without_a_restart_or_an_error() {
    let stopped = with(with(domain(), "/running", json!(false)), "/id", Value::Null);
    let report = edit(stopped, "/description", json!("b"), &[&record("type='kvm'", "")]);
    assert_eq!((only(&report).effect, outcome(&report)), (Effect::Update, [NO; 4]));
}

#[test]
fn the_error_is_not_claimed_for_a_release_that_was_not_checked() {
    let fails = |version: &str| {
        let lock = format!("provider \"registry.terraform.io/dmacvicar/libvirt\" {{\n  version = \"{version}\"\n}}\n");
        outcome(&edit(domain(), "/description", json!("b"), &[&lock]))[2]
    };
    assert_eq!([fails("0.9.7"), fails("0.10.0")], [YES, None]);
}

#[test]
fn a_device_that_the_plan_removes_is_destructive() {
    let report = edit(domain(), "/devices/disks", json!([]), &[]);
    assert_eq!(
        (finding(&report, Source::Plan, "devices").effect, outcome(&report)[0]),
        (Effect::Destructive, YES)
    );
}

#[test]
fn a_value_that_libvirt_chose_is_an_artefact_that_still_restarts() {
    let cause = |pointer: &str, read: &str, written: &str| {
        let report = edit(with(domain(), pointer, json!(read)), pointer, json!(written), &[]);
        let found = report
            .findings
            .iter()
            .find(|f| f.effect == Effect::Restart)
            .expect("a restart");
        (found.cause, found.harmless)
    };
    let tap = "/devices/interfaces/0/target/dev";
    assert_eq!(
        [
            cause(tap, "vnet7", "vnet0"),
            cause("/os/type_machine", "pc-q35-7.2", "q35")
        ],
        [(Cause::Provider, false); 2]
    );
    assert_eq!(
        [
            cause(tap, "tap0", "tap1"),
            cause("/os/type_machine", "pc-q35-7.2", "pc")
        ],
        [(Cause::Requested, false); 2]
    );
}

#[test]
fn a_new_number_is_noise_but_new_memory_is_drift() {
    assert!(only(&refresh(WEB, domain(), with(domain(), "/id", json!(4)))).harmless);
    assert_eq!(
        only(&refresh(WEB, domain(), with(domain(), "/memory", json!(256)))).cause,
        Cause::Drift
    );
}

#[test]
fn a_domain_that_was_stopped_shows_only_in_the_xml() {
    let unseen = |root| {
        paths(
            &explain(
                &[change(WEB, &["no-op"], domain(), domain())],
                &[],
                &[&record(root, "")],
            ),
            Source::Server,
        )
    };
    assert_eq!(
        (unseen("type='kvm'"), unseen(RUNNING)),
        (vec!["running".to_owned()], Vec::new())
    );
}

#[test]
fn the_xml_of_a_later_start_is_stale() {
    let report = edit(
        domain(),
        "/description",
        json!("b"),
        &[&record("type='kvm' id='4'", "<hostdev/>")],
    );
    assert_eq!(
        (report.warnings[0].code.as_str(), outcome(&report)[0]),
        ("stale-record", None)
    );
}
