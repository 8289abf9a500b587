//! What a record, a lock file or plan text can and cannot prove.

use super::*;
use crate::support::{case_folder, case_texts, verdict};

fn codes(report: &Report) -> Vec<&str> {
    report.warnings.iter().map(|warning| warning.code.as_str()).collect()
}

#[test]
fn a_record_that_does_not_fit_proves_nothing() {
    let vm = Vm::new()
        .unmanaged(&disk(0, 10, "vda", 4096))
        .config("disk", json!([{"image_id": -1, "size": 4096}]));
    assert_eq!(
        verdict(&vm.explain().findings[0]),
        (Cause::Provider, Confidence::Proven, Effect::None)
    );
    let (xml, plan) = (vm.xml(), vm.plan());
    let short = format!("<VM_POOL>{}</VM_POOL>", xml.replace("PERMISSIONS>", "RIGHTS>"));
    for (record, code) in [
        (xml.replace(">web<", ">db<"), "stale-record"),
        (xml.replace(">1024<", ">2048<"), "stale-record"),
        (short, "short-record"),
    ] {
        let report = explain_texts(&[&plan, &record]);
        assert_eq!(
            (codes(&report), verdict(&report.findings[0])),
            (vec![code], (Cause::Requested, Confidence::Likely, Effect::Ignored))
        );
    }
}

#[test]
fn a_range_of_releases_gives_the_worse_answer_as_likely_and_asks_for_the_lock_file() {
    let vm = Vm::new()
        .machine("<CPU_MODEL><MODEL>old</MODEL></CPU_MODEL>")
        .state("cpumodel", json!([{"model": "old"}]))
        .config("cpumodel", json!([{"model": "new"}]));
    let either = Vm {
        others: Vec::new(),
        ..vm.clone().under("", &["nic_alias"])
    }
    .explain();
    assert_eq!(
        verdict(&either.findings[0]),
        (Cause::Requested, Confidence::Likely, Effect::Ignored)
    );
    assert_eq!(
        (either.needs[0].command.as_str(), either.resources[0].outcome.recurs),
        ("cat .terraform.lock.hcl", None)
    );
    proves(
        &vm.clone().under("1.3.0", &["nic_alias"]).explain(),
        "cpumodel",
        "edit-not-sent",
        Cause::Requested,
        Effect::Ignored,
    );
    proves(
        &vm.under("1.4.0", &["nic_alias"]).explain(),
        "cpumodel",
        "vm-setting",
        Cause::Requested,
        Effect::Update,
    );
}

#[test]
fn plan_text_gives_the_same_finding_as_likely_and_no_blocks_to_paste() {
    let mut texts = case_texts("disk-shadowed-block");
    texts[0] = std::fs::read_to_string(case_folder("disk-shadowed-block").join("plan.txt")).unwrap();
    let report = explain_texts(&texts.iter().map(String::as_str).collect::<Vec<_>>());
    let found = finding(&report, Source::Plan, "disk");
    assert_eq!(
        (verdict(found), calls(&report)),
        (
            (Cause::Provider, Confidence::Likely, Effect::Destructive),
            vec!["detach 1", "attach"]
        )
    );
    assert!(found.fixes.iter().all(|fix| fix.code.is_none()));
}

#[test]
fn a_list_longer_than_the_model_takes_is_still_accounted_for() {
    let blocks: Vec<_> = (0..300).map(|image| json!({"image_id": image})).collect();
    let report = Vm::new().config("disk", json!(blocks)).explain_without_record();
    assert!(report.summary.surprises > 0 && report.resources[0].outcome.destroys.is_none());
}

#[test]
fn a_lock_file_that_cannot_be_followed_is_warned_of() {
    for (version, words) in [
        ("9.0.0", "newer than plansift knows"),
        ("0.3.0", "the plan was made by 1.5.0"),
    ] {
        let report = Vm::new().under(version, &[]).explain_without_record();
        assert!(
            codes(&report) == ["provider-version"] && report.warnings[0].message.contains(words),
            "{:?}",
            report.warnings
        );
    }
}

#[test]
fn a_list_that_is_not_known_yet_is_no_removal() {
    let vm = Vm::new().managed(&disk(0, 10, "vda", 4096), json!({}));
    let mut entry = change(ADDRESS, &["update"], vm.before.clone(), vm.after.clone());
    entry["change"]["after_unknown"] = json!({"disk": true});
    let report = explain_texts(&[&plan(&[entry], &[]), &vm.xml()]);
    assert_eq!(
        (
            finding(&report, Source::Plan, "disk").effect,
            report.resources[0].outcome.destroys
        ),
        (Effect::Unknown, None)
    );
}
