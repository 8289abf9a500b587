//! What plan text leaves open.

use plansift_core::Report;
use plansift_core::report::{Effect, Finding, Verdict};

use crate::support::{case_folder, explain_texts};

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
