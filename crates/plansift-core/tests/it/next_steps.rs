//! What a user is told to do about a surprise.

use plansift_core::Report;
use plansift_core::report::{Cause, Effect, Source};
use serde_json::{Value, json};

use crate::support::{case_texts, explain_case, explain_texts, finding};

fn asks_for_another_round(report: &Report) -> bool {
    let mut steps = report.next_steps.iter();
    steps.any(|step| step.summary.contains("explain the new plan"))
}

/// A recorded case whose plan JSON has been edited.
fn altered(case: &str, edit: impl Fn(&mut Value)) -> Report {
    let mut texts = case_texts(case);
    let mut plan: Value = serde_json::from_str(&texts[0]).unwrap();
    edit(&mut plan);
    texts[0] = plan.to_string();
    explain_texts(&Vec::from_iter(texts.iter().map(String::as_str)))
}

fn planned<'p>(plan: &'p mut Value, address: &str) -> &'p mut Value {
    let mut changes = plan["resource_changes"].as_array_mut().unwrap().iter_mut();
    &mut changes.find(|entry| entry["address"] == address).unwrap()["change"]
}

#[test]
fn a_surprise_asks_for_another_round_after_the_backup() {
    let steps = explain_case("disk-shadowed-block").next_steps;
    assert!(steps[0].code.as_ref().unwrap().contains("disk-saveas"));
    assert!(steps[1].summary.starts_with("Deal with the surprise on `web`,"));
}

#[test]
fn a_requested_loss_gets_its_backup_and_no_other_round() {
    let report = explain_case("old-own-disk-removed");
    assert_eq!(report.next_steps.len(), 1);
    assert!(!asks_for_another_round(&report));
}

#[test]
fn a_failure_that_the_user_can_avoid_says_how() {
    let cases = [
        ("vm-tag-while-off", "onevm resume "),
        ("report-suspended-resized", "onevm resume "),
        ("pve-telmate-reboot-disabled", "`automatic_reboot = true`"),
        ("pve-bpg-old-disk-removed", "Upgrade the provider to 0.83.2"),
    ];
    for (case, advice) in cases {
        let report = explain_case(case);
        let failure = report.findings.iter().find(|it| it.effect == Effect::Fails).unwrap();
        let fix = &failure.fixes[0];
        let text = format!("{} {}", fix.summary, fix.code.as_deref().unwrap_or_default());
        assert!(text.contains(advice), "{case}: {text}");
        assert!(fix.caution.is_some(), "{case}");
        assert!(asks_for_another_round(&report), "{case}");
    }
}

#[test]
fn a_disk_that_follows_a_replaced_image_is_mended_on_the_image() {
    let report = explain_case("report-persistent-image-follows");
    let disk = finding(&report, Source::Plan, "disk[0].image_id");
    assert_eq!((disk.cause, disk.effect), (Cause::Computed, Effect::Destructive));
    assert_eq!(disk.fixes.len(), 1);
    assert!(disk.fixes[0].summary.contains("`opennebula_image.data`"));
    let size = finding(&report, Source::Plan, "size");
    assert!(size.fixes[0].code.as_ref().unwrap().contains("ignore_changes = [size]"));
}

#[test]
fn a_disk_that_is_pointed_at_another_image_was_asked_for() {
    let report = altered("report-persistent-image-follows", |plan| {
        planned(plan, "opennebula_image.data")["before"]["id"] = json!("4711");
    });
    let disk = finding(&report, Source::Plan, "disk[0].image_id");
    assert_eq!((disk.cause, disk.effect), (Cause::Requested, Effect::Destructive));
}

#[test]
fn a_size_that_the_image_lacks_is_not_to_be_ignored() {
    let report = altered("report-persistent-image-follows", |plan| {
        planned(plan, "opennebula_image.data")["after"]["size"] = json!(4096);
    });
    let size = finding(&report, Source::Plan, "size");
    assert_eq!(size.cause, Cause::Requested);
    assert!(size.fixes.iter().all(|fix| !fix.summary.contains("ignore")));
}

#[test]
fn drift_gets_the_servers_value_to_paste_only_where_setting_it_back_does_harm() {
    let code = |case, path| finding(&explain_case(case), Source::Plan, path).fixes[0].code.clone();
    let restarting = code("vsphere-memory-raised-outside", "memory");
    assert_eq!(restarting.as_deref(), Some("memory = 16384"));
    assert_eq!(code("vsphere-annotation-and-folder-changed-outside", "folder"), None);
}

#[test]
fn a_persistent_disk_that_moves_is_not_said_to_be_fresh() {
    let consequence = |case, path| finding(&explain_case(case), Source::Plan, path).consequence.clone();
    assert!(consequence("report-persistent-disk-moved", "disk[0].target").contains("The same image is then attached"));
    assert!(consequence("report-persistent-image-follows", "disk[0].image_id").contains("A fresh disk"));
}
