//! What depends on the server's release, or on the state that the VM is in there.

use plansift_core::report::Verdict;

use super::*;
use crate::support::verdict;

const SEVEN: &str = "<NEXT_INDEX>1</NEXT_INDEX>";

/// Network 5, with one address leased.
fn network(in_range: &str) -> String {
    format!(
        "<VNET><ID>5</ID><TEMPLATE><SECURITY_GROUPS>0</SECURITY_GROUPS></TEMPLATE><AR_POOL><AR><IP>10.0.0.10</IP>\
         <SIZE>10</SIZE><USED_LEASES>1</USED_LEASES>{in_range}</AR></AR_POOL></VNET>"
    )
}

#[test]
fn a_nic_that_is_attached_again_gets_another_address_since_7_4() {
    let vm = Vm::new()
        .managed(&nic(0, 5, "10.0.0.10", &[]), json!({}))
        .machine("<CONTEXT><ETH0_MAC>02:00:00:00:00:00</ETH0_MAC><ROLE>a</ROLE></CONTEXT>")
        .config("nic", json!([{"network_id": 5, "model": "virtio", "gateway": ""}]))
        .state("context", json!({"ROLE": "a"}))
        .config("context", json!({"ROLE": "b"}));
    let on = |vm: Vm| {
        let web = vm.explain().resources.remove(0);
        let keeps_address = web.devices[0].afterwards.as_ref().unwrap().contains("10.0.0.10");
        (keeps_address, web.outcome.fails)
    };
    assert_eq!(on(vm.clone().record(&network(SEVEN))), (false, Some(true)));
    assert_eq!(on(vm.clone().record(&network(""))), (true, Some(false)));
    assert_eq!(on(vm), (false, None));
}

#[test]
fn the_default_machine_type_is_the_servers_and_any_other_is_the_users() {
    let removing = |machine: &str, history: &str| {
        let vm = Vm::new()
            .machine(&format!("<OS><ARCH>x86_64</ARCH><MACHINE>{machine}</MACHINE></OS>"))
            .state("os", json!([{"arch": "x86_64", "machine": machine}]))
            .config("os", json!([{"arch": "x86_64", "machine": null}]));
        let history = format!("<HISTORY_RECORDS><HISTORY><SEQ>0</SEQ>{history}</HISTORY></HISTORY_RECORDS></VM>");
        let report = explain_texts(&[&vm.plan(), &vm.xml().replace("</VM>", &history)]);
        finding(&report, Source::Plan, "os").clone()
    };
    let default = removing("q35", "<PLAN_ID>-1</PLAN_ID>");
    assert_eq!(
        verdict(&default),
        (Cause::Computed, Confidence::Likely, Effect::Destructive)
    );
    assert_eq!(first_fix(&default), "machine = \"q35\"");
    for own in [removing("pc-i440fx-8.2", "<PLAN_ID>-1</PLAN_ID>"), removing("q35", "")] {
        assert_eq!(verdict(&own), (Cause::Requested, Confidence::Proven, Effect::Update));
    }
}

#[test]
fn a_new_vm_that_leaves_its_machine_type_to_the_server_is_warned_of() {
    let made = |machine: Value, in_range| {
        let vm = Vm::new()
            .template("")
            .record(&network(in_range))
            .config(
                "nic",
                json!([{"network_id": 5, "gateway": "", "network_mode_auto": false}]),
            )
            .config("os", json!([{"arch": "x86_64", "machine": machine}]));
        let created = change(ADDRESS, &["create"], Value::Null, vm.after.clone());
        let report = vm.explain_with(&[&plan(&[created], &[])]);
        report.resources[0].notes.concat().contains("machine = \"q35\"")
    };
    assert!(made(Value::Null, SEVEN));
    assert!(!made(json!("q35"), SEVEN));
    assert!(!made(Value::Null, ""));
}

#[test]
fn features_in_capitals_are_the_same_features() {
    let cause = |held: &str| {
        let section = json!([{"name": "FEATURES", "elements": {"guest_agent": "yes"}}]);
        let vm = Vm::new().machine(&format!("<FEATURES><GUEST_AGENT>{held}</GUEST_AGENT></FEATURES>"));
        let report = vm.config("template_section", section).explain();
        finding(&report, Source::Plan, "template_section").cause
    };
    assert_eq!((cause("YES"), cause("NO")), (Cause::Provider, Cause::Requested));
}

#[test]
fn clearing_pending_leaves_a_held_vm_on_hold() {
    let cleared = |state, lcm_state| {
        let vm = Vm::new().both("state", json!(state)).both("lcmstate", json!(lcm_state));
        vm.state("pending", json!(true))
            .config("pending", json!(false))
            .explain()
    };
    let held = cleared(2, 0);
    let found = proves(&held, "pending", "provider-option", Cause::Requested, Effect::Ignored);
    assert_eq!(first_fix(found), "onevm release 7");
    assert_eq!(cleared(3, 3).summary.verdict, Verdict::AsPlanned);
}

#[test]
fn a_vm_that_failed_to_boot_is_not_terminated() {
    let deleted = |lcm_state| {
        let vm = Vm::new().both("lcmstate", json!(lcm_state));
        let vm = vm.managed(&disk(0, 10, "vda", 4096), json!({}));
        let report = explain_texts(&[&plan(
            &[change(ADDRESS, &["delete"], vm.before.clone(), Value::Null)],
            &[],
        )]);
        let outcome = report.resources[0].outcome;
        let backups = report.next_steps.iter().filter(|step| step.code.is_some());
        (outcome.fails, outcome.destroys, backups.count())
    };
    assert_eq!(deleted(36), (Some(true), Some(false), 0));
    assert_eq!(deleted(3), (Some(false), Some(true), 1));
}

#[test]
fn an_imported_vms_devices_are_not_said_to_be_attached_outside() {
    let vm = Vm::new().template("").unmanaged(&disk(0, 10, "vda", 4096));
    assert_eq!(finding(&vm.explain(), Source::Server, "disk").cause, Cause::Drift);
    let imported = vm.both("template_tags", Value::Null).explain();
    assert_eq!(imported.summary.verdict, Verdict::Clean);
}
