//! The patches for Proxmox and vSphere, on the configurations of their recordings.

use plansift_core::report::Fix;
use serde_json::{Value, json};

use super::Case;

fn words(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The first fix whose code holds this text, and whether any file changes.
fn fix_of(case: &Case, code: &str) -> (Fix, bool) {
    let (report, changed) = case.fix();
    let mut fixes = report.findings.into_iter().flat_map(|finding| finding.fixes);
    let fix = fixes.find(|fix| fix.code.as_ref().is_some_and(|own| own.contains(code)));
    (fix.unwrap(), !changed.is_empty())
}

fn change(case: &mut Case) -> &mut Value {
    &mut case.plan["resource_changes"][0]["change"]
}

#[test]
fn a_mechanical_fix_changes_just_what_it_names() {
    let added_disk = r#"size = 16 } disk { datastore_id = "data" interface = "scsi1" size = 20 }"#;
    let ignored_slot = r#"format = "raw" } disk { slot = "scsi5" type = "ignore" }"#;
    let defaults = r#"ipconfig0 = "ip=dhcp" power_state = "running""#;
    let startup = "cores = 2 } startup_shutdown { order = -1 shutdown_timeout = -1 startup_delay = -1 }";
    let video_card = " video_card { num_displays = 1 total_video_memory = 8 }";
    let cases: [(&str, &[(&str, &str)]); 10] = [
        ("pve-bpg-disk-grown-outside", &[("size = 8", "size = 20")]),
        ("pve-bpg-inherited-disk-detached", &[("size = 16 }", added_disk)]),
        ("pve-bpg-tags-case", &[(r#"["Web", "Prod"]"#, r#"["prod", "web"]"#)]),
        ("pve-telmate-disk-grown-outside", &[("20G", "50G")]),
        (
            "pve-telmate-disk-list-attached-outside",
            &[(r#"format = "raw" }"#, ignored_slot)],
        ),
        (
            "pve-telmate-defaults-removed",
            &[(r#"ipconfig0 = "ip=dhcp""#, defaults), ("cores = 2 }", startup)],
        ),
        (
            "pve-telmate-first-nic-removed",
            &[(r#""vmbr1""#, r#""vmbr1" macaddr = "bc:24:11:7d:94:6d""#)],
        ),
        ("vsphere-import-deletes-disk", &[(r#""disk0""#, r#""Hard disk 1""#)]),
        (
            "vsphere-thick-template",
            &[("unit_number = 0", "unit_number = 0 thin_provisioned = false")],
        ),
        ("vsphere-video-card-restarts", &[(video_card, "")]),
    ];
    for (name, edits) in cases {
        let case = Case::new(name);
        let mut expected = words(&case.main);
        for (old, new) in edits {
            assert!(expected.contains(old), "{name}: {old}");
            expected = expected.replace(old, new);
        }
        assert_eq!(words(&case.fix().1.concat()), expected, "{name}");
    }
}

#[test]
fn a_size_is_not_patched_into_a_block_that_another_vm_shares() {
    let mut case = Case::new("pve-bpg-disk-grown-outside").writing("  name ", "  count = 2\n  name ");
    assert_eq!(
        fix_of(&Case::new("pve-bpg-disk-grown-outside"), "size = 20").0.caution,
        None
    );

    case.block()["count_expression"] = json!({"constant_value": 2});
    let address = |index: usize| json!(format!("proxmox_virtual_environment_vm.web[{index}]"));
    case.plan["resource_drift"][0]["address"] = address(0);
    case.plan["resource_changes"][0]["address"] = address(0);
    let mut other = case.plan["resource_changes"][0].clone();
    other["address"] = address(1);
    other["change"]["after"]["id"] = json!("178");
    other["change"]["before"] = other["change"]["after"].clone();
    other["change"]["actions"] = json!(["no-op"]);
    case.plan["resource_changes"].as_array_mut().unwrap().push(other);

    let (fix, changes_files) = fix_of(&case, "size = 20");
    let caution = fix.caution.unwrap();
    assert!(
        caution.contains("never shrink") && caution.contains("web[1]"),
        "{caution}"
    );
    assert!(fix.by_hand.unwrap().contains("1 other instance") && !changes_files);
}

#[test]
fn one_patch_covers_every_undeclared_disk() {
    for (name, declared) in [
        ("pve-bpg-inherited-disk-detached", "scsi1"),
        ("pve-telmate-disk-list-attached-outside", "scsi5"),
    ] {
        let mut case = Case::new(name);
        case.records
            .retain(|record| !record.contains("smbios1: ") && !record.contains(r#""key""#));
        for record in case
            .records
            .iter_mut()
            .filter(|record| !record.contains(r#""template":1"#))
        {
            *record = record.replace(r#"{"data":{"#, r#"{"data":{"virtio3":"fast:other.raw,size=4G","#);
        }
        let patch = fix_of(&case, declared).0.patch.unwrap();
        assert!(patch.contains(declared) && patch.contains("virtio3"), "{patch}");
    }
}

#[test]
fn half_of_a_fix_is_never_patched() {
    let (ignore, changes_files) = fix_of(&Case::new("pve-bpg-import-then-clone"), "[clone]");
    assert!(ignore.needs_step && !changes_files);

    let mut swap_pending = Case::new("pve-telmate-disk-grown-outside");
    change(&mut swap_pending)["before"]["reboot_required"] = json!(true);
    let (size, changes_files) = fix_of(&swap_pending, "50G");
    assert!(size.needs_step && !changes_files);
}

#[test]
fn a_declared_default_never_starts_a_vm_that_should_be_off() {
    let mut case = Case::new("pve-telmate-defaults-removed");
    change(&mut case)["before"]["power_state"] = json!("stopped");
    change(&mut case)["after"]["vm_state"] = json!("stopped");
    case.plan["resource_drift"].take();
    let report = case.fix().0;
    let finding = report
        .findings
        .iter()
        .find(|finding| finding.path_text() == "power_state")
        .unwrap();
    assert_eq!(
        (finding.rule.as_str(), finding.fixes.len()),
        ("proxmox/default-read-back", 0)
    );
}

#[test]
fn a_removed_block_counts_as_fixed_and_an_edited_one_does_not() {
    let case = Case::new("vsphere-video-card-restarts");
    let fixed = case.fix().1.concat();
    assert_eq!(
        super::codes(&case.fix_with(&[("main.tf", &fixed)]).0),
        ["source-already-fixed"]
    );
    let edited = case.writing("total_video_memory = 8", "total_video_memory = 16");
    assert_eq!(super::codes(&edited.fix().0), ["source-mismatch"]);
}
