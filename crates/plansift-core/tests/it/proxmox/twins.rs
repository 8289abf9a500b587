//! Each artefact beside its genuine twin, and each warning beside its calm one.

use plansift_core::report::Verdict;
use serde_json::json;

use super::{Case, by_rule, is_genuine};

#[track_caller]
fn differ(rule: &str, attribute: &str, artefact: Case, twin: Case) {
    let report = artefact.explain();
    let finding = by_rule(&report, rule).unwrap_or_else(|| panic!("{rule} does not fire: {:#?}", report.findings));
    assert!(finding.cause.is_artefact(), "{finding:#?}");
    let report = twin.explain();
    let is_own = |path: String| path.starts_with(attribute);
    let again = report
        .findings
        .iter()
        .find(|other| other.rule == finding.rule && is_own(other.path_text()));
    assert!(again.is_none_or(|other| !other.cause.is_artefact()), "{again:#?}");
    assert!(is_genuine(&report, attribute), "{rule}: {:#?}", report.findings);
}

#[test]
fn recorded_artefacts_have_recorded_twins() {
    for (rule, attribute, artefact, twin) in [
        (
            "inherited-value",
            "initialization",
            "bpg-inherited-ssh-key",
            "bpg-own-ssh-key-removed",
        ),
        (
            "inherited-value",
            "initialization.0.user",
            "bpg-old-inherited-user-account",
            "bpg-old-user-account-removed",
        ),
        (
            "origin-not-in-state",
            "clone",
            "bpg-import-then-clone",
            "bpg-clone-edited",
        ),
        (
            "origin-not-in-state",
            "clone",
            "telmate-import-then-clone",
            "telmate-clone-edited",
        ),
        (
            "undeclared-disk",
            "disk",
            "bpg-inherited-disk-detached",
            "bpg-disk-attached-outside-then-disk-edit",
        ),
        (
            "cloud-init-spelling",
            "ipconfig0",
            "telmate-ipconfig-order",
            "telmate-ipconfig-edited",
        ),
        (
            "default-read-back",
            "startup_shutdown",
            "telmate-defaults-removed",
            "telmate-startup-removed",
        ),
        (
            "macs-change-places",
            "network",
            "telmate-nic-order",
            "telmate-mac-case-and-bridge",
        ),
    ] {
        differ(
            rule,
            &attribute.replace(".0", "[0]"),
            Case::of(artefact),
            Case::of(twin),
        );
    }
}

#[test]
fn one_more_edit_makes_an_artefact_genuine() {
    let key = "/initialization/0/user_account/0/keys/0";
    for (rule, attribute, case, pointer, value) in [
        ("tag-case", "tags", "bpg-tags-case", "/tags/0", json!("Api")),
        (
            "tag-case",
            "tags",
            "telmate-tags-spelling",
            "/tags",
            json!("Web,Prod,Api"),
        ),
        (
            "cloud-init-spelling",
            "initialization",
            "bpg-ssh-key-newline",
            key,
            json!("ssh-ed25519 OTHER\n"),
        ),
        (
            "cloud-init-spelling",
            "nameserver",
            "telmate-old-nameserver-delimiter",
            "/nameserver",
            json!("10.20.0.3,10.20.0.2"),
        ),
        (
            "default-read-back",
            "disk",
            "telmate-disk-list-format",
            "/disk/1/format",
            json!("qcow2"),
        ),
        (
            "default-read-back",
            "vm_state",
            "telmate-defaults-removed",
            "/vm_state",
            json!("stopped"),
        ),
        (
            "empty-vga",
            "vga",
            "bpg-old-empty-vga",
            "/vga",
            json!([{"clipboard": "", "memory": 0, "type": "qxl"}]),
        ),
        (
            "not-in-state",
            "timeout_clone",
            "bpg-old-import-restarts",
            "/timeout_clone",
            json!(60),
        ),
    ] {
        let mut twin = Case::of(case).plans(pointer, value);
        if rule == "not-in-state" {
            twin = twin.set("before", pointer, json!(1800));
        }
        differ(rule, attribute, Case::of(case), twin);
    }
}

#[test]
fn another_mac_address_is_no_matter_of_case() {
    let mut twin = Case::of("bpg-mac-case").plans("/network_device/0/mac_address", "bc:24:11:00:00:01");
    twin.plan["resource_drift"] = json!([]);
    differ("mac-case", "network_device", Case::of("bpg-mac-case"), twin);
}

#[test]
fn an_edit_in_a_shifted_block_stays_genuine() {
    let noise = Case::of("telmate-disk-list-order");
    let report = noise.explain();
    assert_eq!(report.summary.verdict, Verdict::Clean);
    assert!(by_rule(&report, "blocks-shifted").is_some() && by_rule(&report, "value-not-sent").is_some());
    assert!(is_genuine(
        &noise.clone().plans("/disk/0/size", "9G").explain(),
        "disk[0].size"
    ));
    assert!(is_genuine(
        &noise.plans("/disk/0/cache", "writeback").explain(),
        "disk[0].cache"
    ));
}

#[test]
fn a_cpu_that_moves_into_its_block_restarts_only_if_it_changes() {
    let moved = Case::of("telmate-clean")
        .set("before", "/cpu", json!([]))
        .set("before", "/cores", json!(2));
    assert_eq!(moved.explain().summary.verdict, Verdict::Clean);
    let twin = moved.clone().plans("/cpu/0/cores", 4);
    assert_eq!(twin.explain().resources[0].outcome.restarts, Some(true));
    differ("renamed-argument", "cpu", moved, twin);
}

#[test]
fn each_warning_has_a_calm_twin() {
    for (rule, warned, calm) in [
        ("undeclared-disk", "bpg-inherited-disk-detached", "bpg-disk-grown"),
        ("boot-disk-undeclared", "bpg-first-disk-block", "bpg-disk-grown"),
        ("disk-inserted", "bpg-disk-inserted", "bpg-disks-reordered-and-grown"),
        ("disk-cannot-shrink", "bpg-disk-grown-outside", "bpg-disk-grown"),
        ("disk-gone", "bpg-disk-detached-outside", "bpg-own-disk-removed"),
        ("file-id-shifted", "bpg-file-id-shifted", "bpg-file-id-edited"),
        ("nics-shifted", "bpg-first-nic-removed", "bpg-inherited-nic-removed"),
        (
            "inherited-overwritten",
            "bpg-inherited-cpu-type-reset",
            "bpg-memory-edited",
        ),
        ("size-rounded-down", "bpg-size-rounded-down", "bpg-clean"),
        ("disk-swapped", "telmate-disk-grown-outside", "telmate-disk-grown"),
        (
            "undeclared-slot",
            "telmate-disk-list-attached-outside",
            "telmate-disk-list-format",
        ),
        (
            "move-renames-volume",
            "telmate-storage-edited-name-clash",
            "telmate-storage-edited",
        ),
        (
            "pending-changes",
            "telmate-pending-outside-then-tag-edit",
            "telmate-memory-edited",
        ),
        (
            "clone-drops-disk",
            "telmate-create-drops-boot-disk",
            "telmate-create-complete",
        ),
        (
            "takes-over-vm",
            "telmate-old-namesake-taken-over",
            "telmate-create-complete",
        ),
    ] {
        assert!(
            by_rule(&Case::of(warned).explain(), rule).is_some(),
            "{rule} on {warned}"
        );
        let report = Case::of(calm).explain();
        assert!(by_rule(&report, rule).is_none(), "{rule} on {calm}");
        assert!(
            matches!(report.summary.verdict, Verdict::Clean | Verdict::AsPlanned),
            "{calm}"
        );
    }
}
