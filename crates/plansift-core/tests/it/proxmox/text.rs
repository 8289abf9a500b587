//! What plan text leaves open.

use plansift_core::Report;
use plansift_core::report::{Effect, Finding, Verdict};

use crate::support::{case_folder, explain_case, explain_texts};

fn from_text(case: &str) -> Report {
    let text = std::fs::read_to_string(case_folder(case).join("plan.txt")).unwrap();
    explain_texts(&[&text])
}

fn detachment(report: &Report) -> &Finding {
    let mut findings = report.findings.iter();
    findings.find(|it| it.effect == Effect::Destructive).unwrap()
}

#[test]
fn a_device_that_a_refresh_may_have_taken_in_is_not_removed_as_requested() {
    for case in ["pve-telmate-disk-attached-outside", "pve-bpg-inherited-nic-removed"] {
        let report = from_text(case);
        assert_eq!(report.summary.verdict, Verdict::Surprises, "{case}");
        assert!(!report.summary.headline.contains("as requested"), "{case}");
        assert!(report.needs_command.as_ref().unwrap().contains("show -json"), "{case}");
        assert!(detachment(&report).surprise, "{case}");
    }
}

#[test]
fn a_disk_that_only_its_block_puts_in_state_is_removed_as_requested() {
    assert!(!detachment(&from_text("pve-bpg-middle-disk-removed")).surprise);
}

#[test]
fn a_move_may_clash_with_a_disk_that_the_text_hides() {
    let destroys = |report: Report| report.resources[0].outcome.destroys;
    assert_eq!(destroys(from_text("pve-telmate-storage-edited-name-clash")), None);
    assert_eq!(destroys(explain_case("pve-telmate-storage-edited")), Some(false));
}

/// The text of an update to a Telmate VM, with these lines.
fn update(lines: &str) -> Report {
    let text = format!(
        "  # proxmox_vm_qemu.web will be updated in-place
  ~ resource \"proxmox_vm_qemu\" \"web\" {{
        id = \"pve1/qemu/100\"
{lines}
        # (49 unchanged attributes hidden)

        # (7 unchanged blocks hidden)
    }}

Plan: 0 to add, 1 to change, 0 to destroy."
    );
    explain_texts(&[&text])
}

/// An old release restarts the VM for both edits. A new one does so for one, and may detach an undeclared disk.
#[test]
fn a_release_that_restarts_for_more_edits_does_not_hide_anothers_doubt() {
    let report = update(
        r#"      ~ ciuser = "root" -> "ops"
      ~ scsihw = "virtio-scsi-pci" -> "virtio-scsi-single""#,
    );
    assert_eq!(report.summary.verdict, Verdict::Incomplete);
    assert!(report.findings.iter().any(|it| it.effect == Effect::Restart));
}

#[test]
fn a_requested_restart_does_not_hide_a_loss_that_stays_open() {
    let path = case_folder("pve-telmate-storage-edited").join("plan.txt");
    let moved = std::fs::read_to_string(path).unwrap();
    let with_restart = moved.replace(
        "      ~ disks {",
        "      ~ ciuser = \"root\" -> \"ops\"\n      ~ disks {",
    );
    let summary = explain_texts(&[&with_restart]).summary;
    assert_eq!(summary.headline, "This apply restarts `web`.");
    assert_eq!(summary.also, ["A destructive step cannot be ruled out on `web`."]);

    let summary = explain_case("pve-telmate-ipconfig-edited").summary;
    assert_eq!(summary.headline, "This apply restarts `web`.");
    assert!(summary.also.is_empty());
}
