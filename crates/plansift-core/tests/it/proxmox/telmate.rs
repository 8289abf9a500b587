//! What Telmate/proxmox does where no recording shows it. These follow its source.

use plansift_core::report::{Effect, Verdict};
use serde_json::json;

use super::{Case, NO, YES, as_text, outcome};

#[test]
fn noise_is_harmless_only_if_the_record_has_no_undeclared_drive() {
    let noise = Case::of("telmate-disk-list-format");
    assert_eq!(noise.explain().summary.verdict, Verdict::Clean);
    assert_eq!(noise.explain_with(&[]).summary.verdict, Verdict::Incomplete);
    let with_cd = noise
        .clone()
        .holds("ide0", "local:iso/rescue.iso,media=cdrom")
        .explain();
    assert_eq!(
        (with_cd.summary.verdict, outcome(&with_cd)),
        (Verdict::Surprises, [NO, YES, NO])
    );
    assert_eq!(
        outcome(&noise.holds("sata1", "/dev/disk/by-id/ata-X,size=4T").explain()),
        [YES, YES, NO]
    );
}

#[test]
fn an_ignored_slot_keeps_its_disk() {
    let slot = json!([{"cdrom": [], "cloudinit": [], "disk": [], "ignore": true, "passthrough": []}]);
    let ignored = Case::of("telmate-disk-attached-outside").plans("/disks/0/scsi/0/scsi5", slot);
    assert_eq!(outcome(&ignored.explain()), [NO, NO, NO]);
}

#[test]
fn a_swap_on_the_boot_disk_fails_only_while_the_vm_runs() {
    let case = Case::of("telmate-boot-disk-grown-outside");
    assert!(as_text(&case.explain()).contains("qm set 248 --revert scsi0"));
    assert_eq!(
        outcome(&case.clone().has("/power_state", "stopped").explain()),
        [YES, NO, NO]
    );
    assert_eq!(outcome(&case.plans("/ciuser", "ops").explain()), [YES, YES, NO]);
}

#[test]
fn the_server_s_hot_plug_table_decides_on_a_reboot() {
    let memory = Case::of("telmate-memory-edited");
    assert_eq!(
        outcome(&memory.holds("hotplug", "disk,network,memory").explain()),
        [NO, NO, NO]
    );
    let disk = "/disks/0/scsi/0/scsi0/0/disk/0";
    for (pointer, value, restarts) in [
        (format!("{disk}/cache"), json!("writeback"), YES),
        (format!("{disk}/backup"), json!(false), NO),
        ("/tablet".to_owned(), json!(false), NO),
        ("/balloon".to_owned(), json!(1024), YES),
        ("/cpu/0/limit".to_owned(), json!(1), NO),
        ("/sshkeys".to_owned(), json!("ssh-ed25519 NEW"), NO),
    ] {
        assert_eq!(
            outcome(&Case::of("telmate-clean").plans(&pointer, value).explain()),
            [NO, restarts, NO],
            "{pointer}"
        );
    }
}

#[test]
fn with_reboots_off_a_cloud_init_change_stops_the_whole_update() {
    let held_up = Case::of("telmate-disk-grown-outside")
        .has("/automatic_reboot", false)
        .plans("/ciuser", "ops");
    assert_eq!(outcome(&held_up.explain()), [NO, NO, YES]);
    let warned = held_up.has("/automatic_reboot_severity", "warning").explain();
    assert_eq!(
        (outcome(&warned), warned.findings[0].effect),
        ([NO, NO, NO], Effect::Ignored)
    );
}

#[test]
fn a_move_that_keeps_its_number_may_fail_on_the_kind_of_storage() {
    assert_eq!(outcome(&Case::of("telmate-storage-edited").explain()), [NO, NO, None]);
}

#[test]
fn a_move_to_a_lower_free_number_fails() {
    let moved = Case::of("telmate-disk-grown").plans("/disks/0/scsi/0/scsi1/0/disk/0/storage", "fast");
    assert_eq!(outcome(&moved.explain()), [NO, NO, YES]);
}

#[test]
fn without_its_template_a_clone_may_lose_a_disk() {
    let report = Case::of("telmate-create-complete").without_template().explain();
    assert_eq!(outcome(&report)[0], None);
    assert!(
        report
            .needs
            .iter()
            .any(|need| need.command.contains("name=debian-12-9164"))
    );
}

#[test]
fn an_apply_that_writes_a_harmful_spelling_is_a_surprise() {
    let verdict = |case: Case| case.explain().summary.verdict;
    let new = Case::of("telmate-create-complete");
    assert_eq!(
        verdict(new.clone().plans("/ipconfig0", "ip=10.0.0.2/24,gw=10.0.0.1")),
        Verdict::AsPlanned
    );
    assert_eq!(
        verdict(new.clone().plans("/ipconfig0", "gw=10.0.0.1,ip=10.0.0.2/24")),
        Verdict::Surprises
    );
    assert_eq!(
        verdict(Case::of("telmate-ipconfig-edited").plans("/ipconfig0", "gw=10.0.0.1,ip=10.0.0.2/24")),
        Verdict::Surprises
    );
    assert_eq!(
        verdict(new.clone().plans("/network", json!([{"id": 0}, {"id": 1}]))),
        Verdict::AsPlanned
    );
    assert_eq!(
        verdict(new.plans("/network", json!([{"id": 1}, {"id": 0}]))),
        Verdict::Surprises
    );
}
