//! Harm that a VM's own changes do not show: in another resource, in the next apply, or outside the plan.

use plansift_core::report::{Fate, Resource, Verdict};

use super::*;
use crate::support::{case_texts, explain_case};

fn resource<'r>(report: &'r Report, address: &str) -> &'r Resource {
    let found = report.resources.iter().find(|resource| resource.address == address);
    found.expect("the resource has findings")
}

#[test]
fn a_renamed_vm_clashes_with_itself_over_an_address_or_an_image() {
    const NEW: &str = "opennebula_virtual_machine.pg";
    let old = Vm::new()
        .managed(&nic(0, 5, "10.0.0.20", &[]), json!({"ip": "10.0.0.20"}))
        .managed(&disk(0, 10, "vda", 4096), json!({}));
    let beside = |ip: &str, is_persistent: u8| {
        let new = json!({
            "name": "pg", "memory": 8192, "template_id": 4,
            "nic": [{"network_id": 5, "ip": ip}], "disk": [{"image_id": 10}],
        });
        let changes = [
            change(ADDRESS, &["delete"], old.before.clone(), Value::Null),
            change(NEW, &["create"], Value::Null, merged(Vm::new().after, &new)),
        ];
        let image = format!("<IMAGE><ID>10</ID><PERSISTENT>{is_persistent}</PERSISTENT></IMAGE>");
        explain_texts(&[&plan(&changes, &[]), &image])
    };
    for report in [beside("10.0.0.20", 0), beside("10.0.0.21", 1)] {
        assert_eq!(report.summary.verdict, Verdict::Surprises);
        assert!(first_fix(&report.findings[0]).starts_with("moved {"));
        assert_eq!(resource(&report, NEW).outcome.fails, Some(true));
    }
    let unrelated = beside("10.0.0.21", 0);
    assert_eq!(unrelated.summary.verdict, Verdict::AsPlanned);
    assert_eq!(
        unrelated.summary.headline,
        "This apply deletes up to 4 GiB of data by destroying `web`, as requested."
    );
}

#[test]
fn a_disk_that_the_next_apply_detaches_is_a_surprise_with_a_fix() {
    let beside = |first: Value| {
        let vm = Vm::new().managed(&disk(0, 10, "vda", 4096), first.clone());
        let blocks = json!([merged(json!({"image_id": 10}), &first), {"image_id": 11, "target": "vdb"}]);
        vm.config("disk", blocks).explain()
    };
    let report = beside(json!({}));
    assert_eq!(
        report.summary.headline,
        "On `web`, the apply after this one detaches disk vdb."
    );
    let added = proves(&report, "disk[1]", "added-device", Cause::Requested, Effect::Update);
    assert!(added.surprise && first_fix(added).contains(r#"[{"image_id": 10, "target": "vda"}]"#));

    assert_eq!(beside(json!({"target": "vda"})).summary.verdict, Verdict::AsPlanned);
}

#[test]
fn a_server_that_lacks_a_value_is_a_surprise_and_one_with_a_further_disk_is_not() {
    assert_eq!(
        explain_case("report-vlan-never-set").summary.verdict,
        Verdict::Surprises
    );
    let further = explain_case("disk-attached-outside-unseen");
    assert_eq!(finding(&further, Source::Server, "disk").effect, Effect::Remains);
    assert_eq!(further.summary.verdict, Verdict::AsPlanned);
}

#[test]
fn a_refresh_only_plan_holds_an_unlisted_vm_to_its_record() {
    let vm = Vm::new().managed(&disk(0, 10, "vda", 4096), json!({"target": "vda"}));
    let stored = json!({
        "address": ADDRESS, "mode": "managed", "type": "opennebula_virtual_machine", "name": "web", "values": vm.before,
    });
    let plan = json!({
        "format_version": "1.2", "planned_values": {}, "prior_state": {"values": {"root_module": {"resources": [stored]}}},
    });
    let report = |vm: &Vm| explain_texts(&[&plan.to_string(), &vm.xml()]);
    assert_eq!(report(&vm).summary.verdict, Verdict::Clean);
    let attached = report(&vm.unmanaged(&disk(1, 11, "vdb", 1024)));
    assert_eq!(finding(&attached, Source::Server, "disk").cause, Cause::Drift);
}

#[test]
fn a_disk_that_outgrew_its_image_is_drift_even_if_state_noted_no_size() {
    let cause = |size| {
        let vm = Vm::new().managed(&disk(0, 10, "vda", size), json!({}));
        let vm = vm
            .config("disk", json!([{"image_id": 10}]))
            .stored("disk", json!([{"image_id": 10}]));
        let report = vm.record("<IMAGE><ID>10</ID><SIZE>4096</SIZE></IMAGE>").explain();
        finding(&report, Source::Refresh, "disk").cause
    };
    assert_eq!((cause(6144), cause(4096)), (Cause::Drift, Cause::Provider));
}

#[test]
fn a_crash_may_fail_the_providers_other_changes() {
    const OTHER: &str = "opennebula_virtual_machine.other";
    let other = Vm::new().both("id", json!("8")).config("name", json!("renamed"));
    let beside = |added: Value| {
        let vm = Vm::new().managed(&disk(0, 10, "vda", 4096), json!({}));
        let vm = vm.config("disk", json!([{"image_id": 10}, added]));
        let changes = [
            change(ADDRESS, &["update"], vm.before.clone(), vm.after.clone()),
            change(OTHER, &["update"], other.before.clone(), other.after.clone()),
            change(
                "terraform_data.it",
                &["update"],
                json!({"input": 1}),
                json!({"input": 2}),
            ),
        ];
        explain_texts(&[&plan(&changes, &[]), &vm.xml()])
    };
    let crashed = beside(json!({"image_id": 11}));
    assert_eq!(resource(&crashed, OTHER).outcome.fails, None);
    assert_eq!(resource(&crashed, "terraform_data.it").notes, [""; 0]);

    let refused = beside(json!({"image_id": 11, "target": "vda"}));
    assert_eq!(resource(&refused, ADDRESS).outcome.fails, Some(true));
    assert_eq!(resource(&refused, OTHER).outcome.fails, Some(false));
}

#[test]
fn harm_that_waits_for_a_failure_does_not_lead_the_headline() {
    let with_references = |edit: fn(&mut Value)| {
        let mut texts = case_texts("report-persistent-image-follows");
        let mut plan: Value = texts[0].parse().unwrap();
        edit(&mut plan["configuration"]["root_module"]["resources"][1]);
        texts[0] = plan.to_string();
        explain_texts(&texts.iter().map(String::as_str).collect::<Vec<_>>())
    };
    let by_reference = with_references(|_| {});
    let by_depends_on = with_references(|vm| {
        vm["expressions"] = json!({});
        vm["depends_on"] = json!(["opennebula_image.data"]);
    });
    for (report, harms) in [(by_reference, "detaches"), (by_depends_on, "replaces")] {
        assert_eq!(report.summary.headline, "This apply fails on `data`.");
        assert_eq!(
            report.summary.also,
            [format!("Once the failure is mended, apply {harms} disk vdb of `web`.")]
        );
        assert_eq!(resource(&report, ADDRESS).outcome.destroys, None);
    }
    let independent = with_references(|vm| vm["expressions"] = json!({}));
    assert_eq!(
        independent.summary.headline,
        "Changing `image_id` replaces disk vdb of `web`."
    );
    assert_eq!(resource(&independent, ADDRESS).outcome.destroys, Some(true));
}

#[test]
fn a_failure_stops_what_depends_on_its_whole_module() {
    let restarts = |awaited: &str| {
        let failing = Vm::new().both("lock", json!("USE")).config("name", json!("other"));
        let mut failing = change(ADDRESS, &["update"], failing.before, failing.after);
        failing["address"] = json!(format!("module.net.{ADDRESS}"));
        failing["module_address"] = json!("module.net");
        let resized = Vm::new().both("id", json!("8")).config("memory", json!(2048));
        let resized = change(ADDRESS, &["update"], resized.before, resized.after);
        let mut plan: Value = plan(&[failing, resized], &[]).parse().unwrap();
        plan["configuration"] = json!({"root_module": {"resources": [{"address": ADDRESS, "depends_on": [awaited]}]}});
        resource(&explain_texts(&[&plan.to_string()]), ADDRESS).outcome.restarts
    };
    assert_eq!((restarts("module.net"), restarts("module.dns")), (None, Some(true)));
}

/// Plan text that updates the VM in place with these lines.
fn text(lines: &str) -> String {
    format!(
        "Terraform will perform the following actions:\n\n  # {ADDRESS} will be updated in-place\n  \
         ~ resource \"opennebula_virtual_machine\" \"web\" {{\n        id = \"7\"\n        \
         # (30 unchanged attributes hidden)\n\n{lines}\n        # (1 unchanged block hidden)\n    }}\n\n\
         Plan: 0 to add, 1 to change, 0 to destroy.\n"
    )
}

#[test]
fn text_that_hides_which_disk_is_edited_names_and_saves_them_all() {
    let edit = text(
        "      ~ disk {\n          + io = \"native\"\n            # (18 unchanged attributes hidden)\n        }\n",
    );
    let one = Vm::new().unmanaged(&disk(0, 10, "vda", 4096));
    let two = one.clone().unmanaged(&disk(1, 11, "vdb", 8192));

    let report = explain_texts(&[&edit, &two.xml()]);
    let vm = &report.resources[0];
    let fates: Vec<_> = vm.devices.iter().map(|disk| (disk.name.as_str(), disk.fate)).collect();
    assert_eq!(fates, [("vda", Fate::AtRisk), ("vdb", Fate::AtRisk)]);
    assert_eq!(vm.calls, None);
    let backup = report.next_steps[0].code.as_deref().unwrap();
    assert!(backup.contains("disk-saveas 7 0") && backup.contains("disk-saveas 7 1"));

    assert_eq!(calls(&explain_texts(&[&edit, &one.xml()])), ["detach 0", "attach"]);
}

#[test]
fn text_asks_for_no_record_of_a_network_that_it_hides() {
    let edit = text(
        "      ~ nic {\n          ~ security_groups = [\n              - 100,\n                101,\n            ]\n            \
         # (20 unchanged attributes hidden)\n        }\n",
    );
    let report = explain_texts(&[&edit]);
    assert_eq!(report.findings[0].rule, "opennebula/merged-security-groups");
    assert!(report.needs.iter().all(|need| !need.command.contains("onevnet")));
}

#[test]
fn text_cannot_show_that_anybody_asked_to_remove_a_disk() {
    let text = std::fs::read_to_string(crate::support::case_folder("disk-removed").join("plan.txt")).unwrap();
    assert_eq!(explain_texts(&[&text]).summary.verdict, Verdict::Surprises);
    assert_eq!(explain_case("disk-removed").summary.verdict, Verdict::AsPlanned);
}
