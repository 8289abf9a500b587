//! Disks, NICs and CD drives.

use plansift_core::report::{Cause, Confidence, Effect, Fate, Source, Verdict};
use serde_json::{Value, json};

use super::Vm;
use crate::support::{finding, verdict};

fn second(vm: &Vm, list: &str) -> Value {
    vm.clone().change()["before"][list][1].clone()
}

#[test]
fn an_erased_disk_gets_a_copy_first_and_a_detached_one_needs_none() {
    let erased = Vm::of("disk-removed").explain();
    assert!(
        erased.next_steps[0]
            .code
            .as_ref()
            .unwrap()
            .starts_with("govc vm.clone -on=false")
    );
    assert!(erased.summary.headline.contains("100 GiB"));
    assert_eq!(erased.resources[0].devices[1].fate, Fate::Erased);

    let kept = Vm::of("disk-removed-and-kept").explain();
    assert!(kept.next_steps.is_empty());
    assert_eq!(kept.resources[0].devices[1].fate, Fate::Detached);
}

#[test]
fn a_label_is_the_providers_fault_only_after_an_import() {
    let imported = Vm::of("import-deletes-disk");
    assert_eq!(
        verdict(&imported.finding("disk[0]")),
        (Cause::Provider, Confidence::Proven, Effect::Destructive)
    );
    let larger = imported.clone().planned("/disk/1/size", json!(40));
    assert_eq!(larger.finding("disk[0]").confidence, Confidence::Likely);
    assert_eq!(
        imported.has("/imported", json!(false)).finding("disk[0]").cause,
        Cause::Requested
    );
}

#[test]
fn a_new_label_is_a_surprise_and_a_new_disk_in_another_unit_is_not() {
    let vm = Vm::of("disk-relabelled");
    assert_eq!(vm.explain().summary.verdict, Verdict::Surprises);
    assert_eq!(
        vm.planned("/disk/2/unit_number", json!(2)).explain().summary.verdict,
        Verdict::AsPlanned
    );
}

#[test]
fn a_label_stays_text_in_the_commands_that_change_it() {
    let vm = Vm::of("disk-relabelled").planned("/disk/2/label", json!("it's $(x)"));
    let commands = vm.finding("disk[1]").fixes[1].code.clone().unwrap();
    assert!(commands.contains(r#"--argjson value '"it'\''s $(x)"' "#), "{commands}");
}

#[test]
fn a_disk_that_went_outside_is_one_finding_and_comes_back_as_drift() {
    let plain = Vm::plain().without_records();
    let (first, second) = (
        plain.clone().change()["before"]["disk"][0].clone(),
        second(&plain, "disk"),
    );
    let added = plain
        .was("/disk", json!([second]))
        .planned("/disk", json!([second, first]));
    assert_eq!(added.finding("disk").cause, Cause::Requested);

    let report = added.stored("/disk", json!([first, second])).explain();
    assert_eq!(finding(&report, Source::Plan, "disk").cause, Cause::Drift);
    assert_eq!(finding(&report, Source::Refresh, "disk").path_text(), "disk[0]");
}

#[test]
fn two_disks_cannot_swap_units_but_one_can_move() {
    let moved = Vm::plain().wants("/disk/1/unit_number", json!(2));
    assert_eq!(moved.effect("disk"), Effect::Restart);
    let swapped = Vm::plain()
        .wants("/disk/0/unit_number", json!(1))
        .wants("/disk/1/unit_number", json!(0));
    assert_eq!(
        (swapped.outcome().fails, swapped.outcome().restarts),
        (Some(true), Some(false))
    );
}

#[test]
fn a_disk_with_a_snapshot_may_not_grow() {
    let vm = Vm::of("disk-grown");
    assert_eq!(vm.outcome().fails, Some(false));
    let with_snapshot = vm.on_server("/snapshot", json!({"currentSnapshot": {"value": "snapshot-7"}}));
    assert_eq!(with_snapshot.outcome().fails, None);
}

#[test]
fn a_linked_clones_disk_may_not_grow_if_the_template_has_it() {
    let mut vm = Vm::of("disk-grown").has("/clone/0/linked_clone", json!(true));
    assert_eq!(vm.outcome().fails, Some(false));
    let second_disk = json!({"key": 2001, "capacityInKB": 1 << 20, "backing": {"thinProvisioned": true}});
    vm = vm.on_template("/config/hardware/device/-", second_disk);
    assert_eq!(vm.outcome().fails, None);
}

#[test]
fn a_format_is_inherited_only_if_the_template_has_it_and_the_block_does_not() {
    let vm = Vm::of("thick-template");
    assert_eq!(
        verdict(&vm.clone().without_records().finding("disk")),
        (Cause::Template, Confidence::Proven, Effect::Fails)
    );
    assert_eq!(
        vm.wants("/disk/0/thin_provisioned", json!(true)).finding("disk").cause,
        Cause::Requested
    );
    let thin_template = Vm::plain().was("/disk/0/thin_provisioned", json!(false));
    assert_eq!(thin_template.finding("disk").cause, Cause::Requested);
}

#[test]
fn a_controller_that_the_vm_has_needs_no_restart_but_uncovers_its_disk() {
    let mut vm = Vm::of("disk-unseen").wants("/scsi_controller_count", json!(2));
    vm.change()["actions"] = json!(["update"]);
    assert_eq!((vm.outcome().restarts, vm.outcome().recurs), (Some(false), Some(true)));
    assert!(
        vm.finding("scsi_controller_count")
            .consequence
            .contains("detaches Hard disk 2")
    );

    let new = Vm::plain().wants("/scsi_controller_count", json!(2));
    assert_eq!(
        (new.outcome().restarts, new.outcome().recurs),
        (Some(true), Some(false))
    );
    let fewer = Vm::plain().was("/sata_controller_count", json!(1));
    assert_eq!(fewer.effect("sata_controller_count"), Effect::StateOnly);
}

#[test]
fn destroying_a_vm_counts_the_disks_that_state_lacks() {
    let destroyed = |case| {
        let mut vm = Vm::of(case);
        vm.change()["actions"] = json!(["delete"]);
        vm.change()["after"] = Value::Null;
        vm.explain().summary
    };
    let unseen = destroyed("disk-unseen");
    assert_eq!(unseen.verdict, Verdict::Surprises);
    assert!(unseen.headline.contains("70 GiB"), "{}", unseen.headline);
    assert_eq!(destroyed("disk-grown").verdict, Verdict::AsPlanned);
}

#[test]
fn a_migration_takes_a_pinned_disk_along() {
    let vm = Vm::plain().wants("/datastore_id", json!("datastore-48"));
    assert_eq!(vm.outcome().recurs, Some(false));
    assert_eq!(
        vm.has("/disk/1/datastore_id", json!("datastore-46")).outcome().recurs,
        Some(true)
    );
}

#[test]
fn a_refused_plan_is_blamed_on_a_disk_only_if_the_configuration_is_smaller() {
    let rule = |vm: &Vm| finding(&vm.explain(), Source::Refresh, "disk").rule.clone();
    let mut vm = Vm::of("disk-grown-outside");
    assert_eq!(rule(&vm), "vsphere/plan-refused");
    vm.expressions()["disk"][1]["size"]["constant_value"] = json!(150);
    assert_eq!(rule(&vm), "general/drift");
}

#[test]
fn removing_the_last_nic_is_no_surprise_and_removing_the_first_is() {
    let vm = Vm::of("nic-first-removed");
    assert_eq!(vm.explain().summary.verdict, Verdict::Surprises);
    let last = vm.planned("/network_interface/0/network_id", json!("dvportgroup-51"));
    assert_eq!(last.explain().summary.verdict, Verdict::AsPlanned);
}

#[test]
fn a_nic_that_went_outside_makes_the_shift_drift() {
    let vm = Vm::of("nic-first-removed").without_records();
    let both = vm.clone().change()["before"]["network_interface"].clone();
    let left = json!([second(&vm, "network_interface")]);
    let vm = vm
        .was("/network_interface", left)
        .planned("/network_interface", both.clone());
    assert_eq!(vm.finding("network_interface[0].network_id").cause, Cause::Requested);
    let vm = vm.stored("/network_interface", both);
    assert_eq!(vm.finding("network_interface[0].network_id").cause, Cause::Drift);
    assert_eq!(vm.finding("network_interface[1]").cause, Cause::Drift);
}

#[test]
fn a_new_mac_address_is_sent_only_if_static_and_by_a_newer_release() {
    let vm = Vm::plain().wants("/network_interface/0/mac_address", json!("00:50:56:00:00:AA"));
    assert_eq!(vm.effect("network_interface"), Effect::Ignored);
    let fixed = vm.has("/network_interface/0/use_static_mac", json!(true));
    assert_eq!(fixed.effect("network_interface"), Effect::Update);
    assert_eq!(fixed.clone().old_release().effect("network_interface"), Effect::Ignored);
    let same = fixed.was("/network_interface/0/mac_address", json!("00:50:56:00:00:aa"));
    assert!(same.finding("network_interface").harmless);
}

#[test]
fn a_cd_drive_needs_one_source_and_an_imported_one_is_not_asked_away() {
    let drive = |client: bool, path: &str| json!([{"client_device": client, "datastore_id": "", "path": path}]);
    let vm = Vm::plain().wants("/cdrom", drive(true, ""));
    assert_eq!((vm.effect("cdrom"), vm.outcome().fails), (Effect::Update, None));
    assert_eq!(
        Vm::plain().wants("/cdrom", drive(false, "a.iso")).outcome().fails,
        Some(true)
    );

    let removed = Vm::plain().was("/cdrom", drive(true, ""));
    assert_eq!(removed.finding("cdrom").cause, Cause::Requested);
    assert_eq!(
        removed.has("/imported", json!(true)).finding("cdrom").cause,
        Cause::Template
    );
}
