//! Configuration alone, before any plan.

use plansift_core::report::{Confidence, Verdict};
use plansift_core::{Options, Report};

use super::{Case, Files, codes, inputs, place};

fn check(files: &Files) -> Report {
    plansift_core::check(&inputs(files), &Options::default()).unwrap()
}

fn check_vm(body: &str) -> Report {
    let main = format!("resource \"opennebula_virtual_machine\" \"web\" {{\n  template_id = 7\n{body}\n}}\n");
    check(&[("main.tf", &main)])
}

#[test]
fn the_original_reports_get_their_answers_and_their_twins_none() {
    for (trap, twin, rule) in [
        (
            "disk-size-without-image",
            "disk-size-with-image",
            "opennebula/disk-without-image",
        ),
        (
            "vm-raw-section-edited",
            "vm-custom-section-edited",
            "opennebula/reserved-section",
        ),
    ] {
        let report = check(&[("main.tf", &Case::new(trap).main)]);
        let [finding] = &report.findings[..] else {
            panic!("{:#?}", report.findings)
        };
        assert_eq!((finding.rule.as_str(), finding.confidence), (rule, Confidence::Proven));
        assert!(!finding.fixes.is_empty() && finding.location.is_some());
        assert_eq!(report.summary.verdict, Verdict::Surprises);

        let report = check(&[("main.tf", &Case::new(twin).main)]);
        assert_eq!((report.findings.len(), report.summary.verdict), (0, Verdict::Clean));
        assert!(report.warnings.is_empty() && report.needs.is_empty());
    }
}

#[test]
fn a_thin_block_before_a_fuller_one_is_a_trap_and_targets_end_it() {
    let disks =
        |first: &str| format!("disk {{\n  image_id = 1\n{first}\n}}\ndisk {{\n  image_id = 2\n  target = \"vdb\"\n}}");
    let report = check_vm(&disks(""));
    assert!(
        report.findings[0].title.starts_with("The second apply detaches"),
        "{:#?}",
        report.findings
    );
    assert!(check_vm(&disks("target = \"vda\"")).findings.is_empty());
}

#[test]
fn a_value_that_is_not_literal_is_unknown() {
    let report = check_vm("disk {\n  size = var.size\n}");
    assert_eq!(report.findings[0].confidence, Confidence::Likely);
    assert_eq!(place(&report.findings[0]), "main.tf:4");

    assert!(
        check_vm("disk {\n  size = 9\n  image_id = var.image\n}")
            .findings
            .is_empty()
    );
    assert!(
        check_vm("dynamic \"disk\" {\n  for_each = var.all\n  content {}\n}")
            .findings
            .is_empty()
    );
    assert!(check_vm("count = 0\ndisk {\n  size = 9\n}").findings.is_empty());
}

#[test]
fn a_module_is_checked_once_even_if_it_calls_itself() {
    let module = Case::new("disk-size-without-image").main + "module \"again\" {\n  source = \"./\"\n}\n";
    let root = "module \"a\" {\n  source = \"./vm\"\n}\nmodule \"b\" {\n  source = \"./vm\"\n}\n";
    let report = check(&[("main.tf", root), ("vm/main.tf", &module)]);
    assert_eq!(report.findings.len(), 1);
    assert_eq!(report.findings[0].address, "module.a.opennebula_virtual_machine.web");
    assert_eq!(codes(&check(&[("main.tf", root)])), ["missing-module"; 2]);
}

#[test]
fn a_broken_file_never_reads_as_no_trap() {
    assert_eq!(
        check(&[("main.tf", "resource {{")]).summary.verdict,
        Verdict::Incomplete
    );
}

#[test]
fn each_entry_point_refuses_the_others_input_and_names_it() {
    let main = Case::new("vm-clean").main;
    let error = plansift_core::explain(&inputs(&[("main.tf", &main)])).unwrap_err();
    assert_eq!(error.code(), "configuration");
    assert!(error.to_string().contains("plansift check"));

    let error = plansift_core::check(&inputs(&[("plan.json", "{}")]), &Options::default()).unwrap_err();
    assert!(error.to_string().contains("plansift explain"));
}

#[test]
fn an_input_that_cannot_be_used_is_named() {
    let main = Case::new("vm-clean").main;
    let report = check(&[
        ("main.tf", &main),
        ("template.xml", "<VMTEMPLATE><ID>"),
        ("a paste", "resource \"a_b\" \"c\" {\n  size =\n}"),
    ]);
    assert_eq!(codes(&report), ["truncated", "configuration"]);
}

#[test]
fn a_proxmox_clone_with_no_disk_block_is_a_trap_and_one_with_a_block_is_not() {
    let clone = |body: &str| {
        let main = format!("resource \"proxmox_vm_qemu\" \"web\" {{\n  clone = \"debian-12\"\n{body}\n}}\n");
        check(&[("main.tf", &main)])
    };
    let report = clone("");
    let found = &report.findings[0];
    assert_eq!(found.rule, "proxmox/clone-drops-disk");
    assert_eq!(found.confidence, Confidence::Likely);

    let twin = clone("disk {\n  slot = \"scsi0\"\n  storage = \"data\"\n  size = \"8G\"\n}");
    assert!(twin.findings.is_empty(), "{:#?}", twin.findings);
}
