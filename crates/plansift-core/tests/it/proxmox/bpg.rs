//! What bpg/proxmox does where no recording shows it. These follow its source.

use plansift_core::report::{Cause, Verdict};
use serde_json::json;

use super::{Case, NO, YES, as_text, by_rule, outcome};

#[test]
fn without_the_record_a_disk_edit_is_never_calm_and_any_other_edit_may_be() {
    let report = Case::of("bpg-disk-grown").explain_with(&[]);
    assert_eq!(
        (report.summary.verdict, outcome(&report)[0]),
        (Verdict::Incomplete, None)
    );
    assert_eq!(
        Case::of("bpg-memory-edited").explain_with(&[]).summary.verdict,
        Verdict::AsPlanned
    );
}

#[test]
fn a_loss_comes_with_a_backup_a_fix_and_the_way_back() {
    let text = as_text(&Case::of("bpg-inherited-disk-detached").explain());
    for words in [
        "vzdump 160",
        "unusedN",
        r#"interface    = \"scsi1\""#,
        "qm set 160 --scsi1",
        "ignore_changes",
    ] {
        assert!(text.contains(words), "{words}");
    }
}

#[test]
fn without_its_template_an_inherited_value_is_unexplained() {
    let report = Case::of("bpg-inherited-ssh-key").without_template().explain();
    assert_eq!(by_rule(&report, "inherited-value").unwrap().cause, Cause::Unexplained);
    assert!(report.needs.iter().any(|need| need.command == "qm config 9126"));
}

#[test]
fn a_protected_vm_keeps_its_disk_and_apply_fails() {
    let removed = Case::of("bpg-own-disk-removed");
    assert_eq!(outcome(&removed.explain()), [YES, NO, NO]);
    assert_eq!(
        outcome(&removed.has("/protection", true).holds("protection", "1").explain()),
        [NO, NO, YES]
    );
}

#[test]
fn a_stopped_vm_is_not_restarted_and_gives_up_its_boot_disk() {
    assert_eq!(
        outcome(&Case::of("bpg-memory-edited").has("/started", false).explain()),
        [NO, NO, NO]
    );
    assert_eq!(
        outcome(
            &Case::of("bpg-first-disk-block-legacy-boot")
                .has("/started", false)
                .explain()
        ),
        [YES, NO, NO]
    );
}

#[test]
fn only_more_memory_is_hot_plugged() {
    let less = Case::of("bpg-memory-hotplugged").plans("/memory/0/dedicated", 1024);
    assert_eq!(outcome(&less.explain()), [NO, YES, NO]);
}

#[test]
fn a_disk_that_lacks_aio_restarts_the_vm_on_any_disk_edit() {
    let grown = Case::of("bpg-disk-grown").holds("scsi0", "data:150/vm-150-disk-0.raw,size=8G");
    assert_eq!(outcome(&grown.explain()), [NO, YES, NO]);
}

#[test]
fn with_reboots_off_a_resize_beside_a_pending_change_fails() {
    let held_up = Case::of("bpg-disk-grown").has("/reboot_after_update", false);
    assert_eq!(outcome(&held_up.explain()), [NO, NO, NO]);
    assert_eq!(outcome(&held_up.plans("/bios", "ovmf").explain()), [NO, NO, YES]);
}

#[test]
fn a_late_failure_comes_back_only_if_the_server_did_not_change() {
    let recurs = |case| Case::of(case).explain().resources[0].outcome.recurs;
    assert_eq!(
        [recurs("bpg-disk-detached-outside"), recurs("bpg-old-disk-removed")],
        [NO, NO]
    );
    assert_eq!(recurs("bpg-disk-grown-outside"), YES);
}

#[test]
fn what_was_not_recorded_stays_open() {
    let migrated = Case::of("bpg-clean").plans("/node_name", "pve2").explain();
    assert_eq!(
        (migrated.summary.verdict, outcome(&migrated)),
        (Verdict::Incomplete, [None; 3])
    );
    let with_tpm = Case::of("bpg-clean").plans("/tpm_state", json!([{"datastore_id": "data", "version": "v2.0"}]));
    assert_eq!(outcome(&with_tpm.explain()), [None, YES, None]);
}

#[test]
fn a_new_key_with_a_newline_sets_up_a_restart() {
    let with_key = |key: &str| {
        Case::of("bpg-ssh-key-newline")
            .plans("/initialization/0/user_account/0/keys/0", key)
            .explain()
    };
    assert_eq!(with_key("ssh-ed25519 NEW").summary.verdict, Verdict::AsPlanned);
    assert_eq!(with_key("ssh-ed25519 NEW\n").summary.verdict, Verdict::Surprises);
}

#[test]
fn a_vm_that_is_made_again_under_another_address_is_a_surprise_with_its_size() {
    let renamed = |id: u32| {
        let mut case = Case::of("bpg-clean");
        let mut new = case.plan["resource_changes"][0].clone();
        new["address"] = "proxmox_virtual_environment_vm.app".into();
        new["name"] = "app".into();
        new["change"] =
            json!({"actions": ["create"], "before": null, "after": {"name": "app", "vm_id": id, "bios": "ovmf"}});
        case.plan["resource_changes"][0]["change"]["actions"] = json!(["delete"]);
        case.plan["resource_changes"][0]["change"]["after"] = json!(null);
        case.plan["resource_changes"].as_array_mut().unwrap().push(new);
        case.explain().summary
    };
    let id = Case::of("bpg-clean").plan["resource_changes"][0]["change"]["before"]["vm_id"]
        .as_u64()
        .unwrap();
    let summary = renamed(id.try_into().unwrap());
    assert_eq!(summary.verdict, Verdict::Surprises);
    assert!(summary.headline.contains("8 GiB"), "{}", summary.headline);
    assert_eq!(renamed(900).verdict, Verdict::AsPlanned);
}
