//! Records of objects that are not in the plan.

use plansift_core::Report;

use super::warnings;
use crate::support::{case_folder, case_texts, explain_texts};

const CASE: &str = "old-own-scheduling-removed";

fn file(path: &str) -> String {
    std::fs::read_to_string(case_folder(CASE).join(path)).unwrap()
}

/// The record of the plan's VM, under any id.
fn vm(id: usize) -> String {
    file("evidence/vm-851.xml").replacen("<ID>851<", &format!("<ID>{id}<"), 1)
}

fn pool(ids: impl Iterator<Item = usize>) -> String {
    format!("<VM_POOL>{}</VM_POOL>", ids.map(vm).collect::<String>())
}

fn beside(plan: &str, records: &[String]) -> Report {
    let plan = file(plan);
    let texts: Vec<_> = std::iter::once(&plan).chain(records).map(String::as_str).collect();
    explain_texts(&texts)
}

#[test]
fn the_record_of_another_vm_is_named_and_not_used() {
    for records in [vec![vm(837)], vec![vm(837), vm(851)]] {
        let report = beside("plan.json", &records);
        assert_eq!(warnings(&report), ["unrelated-record"]);
        assert!(report.warnings[0].message.contains("VM 837 is not in this plan"));
        assert!(report.inputs[1].holds.is_empty());
    }
    assert_eq!(warnings(&beside("plan.txt", &[vm(837)])), ["unrelated-record"]);
}

#[test]
fn the_rest_of_an_estate_is_passed_over() {
    assert!(beside("plan.json", &[pool(850..852)]).warnings.is_empty());
    assert!(
        beside("plan.json", &Vec::from_iter((845..855).map(vm)))
            .warnings
            .is_empty()
    );
    // Text does not list the VMs that stay as they are.
    assert!(beside("plan.txt", &[vm(837), vm(851)]).warnings.is_empty());
}

#[test]
fn a_listing_without_any_of_the_plans_vms_gets_one_warning() {
    let report = beside("plan.json", &[pool(1..21)]);
    assert_eq!(warnings(&report), ["unrelated-record"]);
    assert!(report.warnings[0].message.starts_with("None of the 20 OpenNebula VMs"));
}

#[test]
fn the_wrong_template_is_named_unless_the_right_one_is_there_or_the_vm_mentions_it() {
    let own = file("evidence/template-813.xml");
    let other = own.replacen("<ID>813<", "<ID>812<", 1);
    let report = beside("plan.json", &[vm(851), other.clone()]);
    assert!(report.warnings[0].message.contains("template 812 is not in this plan"));
    let mentioning = vm(851).replace("</TEMPLATE>", "<FORMER_TEMPLATE>812</FORMER_TEMPLATE></TEMPLATE>");
    assert!(beside("plan.json", &[mentioning, other.clone()]).warnings.is_empty());
    assert!(beside("plan.json", &[vm(851), other, own]).warnings.is_empty());
}

#[test]
fn each_providers_records_are_told_from_those_of_another_plan() {
    for (case, other) in [
        ("pve-bpg-inherited-disk-detached", "pve-telmate-disk-grown-outside"),
        ("vsphere-import-deletes-disk", CASE),
        ("libvirt-size-rounded", "vra-cpu-only"),
        ("vra-cpu-only", "libvirt-size-rounded"),
    ] {
        let report = explain_texts(&[&case_texts(case)[0], &case_texts(other)[1]]);
        assert_eq!(warnings(&report), ["unrelated-record"], "{case}");
    }
}
