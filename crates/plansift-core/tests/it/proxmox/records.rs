//! The forms of a record, and how one is joined to its resource.

use plansift_core::Report;
use plansift_core::report::Verdict;
use serde_json::{Value, json};

use super::{Case, NO, YES, as_text, by_rule, outcome};
use crate::support::explain_texts;

const DETACHED: &str = "bpg-inherited-disk-detached";

/// A record as `qm config` prints it, with `mark` before each key.
fn lines(record: &Value, mark: &str) -> String {
    let mut settings: Vec<_> = record["data"]
        .as_object()
        .unwrap()
        .iter()
        .filter(|(key, _)| *key != "digest")
        .collect();
    settings.sort_by_key(|(key, _)| *key);
    let line = |(key, value): (&String, &Value)| {
        format!(
            "{mark}{key}: {}\n",
            value.as_str().map_or(value.to_string(), str::to_owned)
        )
    };
    settings.into_iter().map(line).collect()
}

fn warnings(report: &Report) -> Vec<&str> {
    report.warnings.iter().map(|warning| warning.code.as_str()).collect()
}

#[track_caller]
fn proves_the_loss(report: &Report) {
    assert_eq!(warnings(report), [""; 0]);
    assert!(report.summary.headline.contains("scsi1"), "{}", report.summary.headline);
    assert_eq!(outcome(report), [YES, NO, NO]);
}

#[track_caller]
fn proves_nothing(report: &Report, warning: &str) {
    assert_eq!(warnings(report), [warning]);
    assert_eq!(report.resources[0].outcome.destroys, None);
    assert_ne!(report.summary.verdict, Verdict::AsPlanned);
}

#[test]
fn every_form_of_a_record_proves_the_same_and_all_are_one_record() {
    let case = Case::of(DETACHED);
    let entries: Vec<_> = case.vm["data"]
        .as_object()
        .unwrap()
        .iter()
        .map(|(key, value)| json!({"key": key, "value": value}))
        .collect();
    let forms = [
        case.vm.to_string(),
        case.vm["data"].to_string(),
        json!({"data": entries}).to_string(),
        json!(entries).to_string(),
        lines(&case.vm, ""),
        lines(&case.vm, "cur "),
        format!(
            "root@pve1:~# qm config 160\r\n{}root@pve1:~# ",
            lines(&case.vm, "").replace('\n', "\r\n")
        ),
    ];
    for form in &forms {
        proves_the_loss(&case.explain_with(&[form]));
    }
    proves_the_loss(&case.explain_with(&forms.each_ref().map(String::as_str)));
}

#[test]
fn records_pasted_one_after_another_are_told_apart() {
    let case = Case::of(DETACHED).without_template();
    let other = Case::of("bpg-disk-grown").vm;
    for mark in ["", "cur "] {
        let (own, other) = (lines(&case.vm, mark), lines(&other, mark));
        for paste in [
            format!("{own}{other}"),
            format!("{other}{own}"),
            format!("{other}\n{own}{other}"),
        ] {
            proves_the_loss(&case.explain_with(&[&paste]));
        }
    }
}

#[test]
fn a_vm_s_file_is_read_without_its_snapshots() {
    let case = Case::of(DETACHED);
    let own = lines(&case.vm, "");
    let snapshot = own.replace("scsi1:", "scsi7:");
    let other = lines(&Case::of("bpg-disk-grown").vm, "");
    let file = format!(
        "#a description\n{own}\n[special:cloudinit]\nname: old\n\n[before-upgrade]\n#why\n{snapshot}snaptime: 1\n"
    );
    for paste in [file.clone(), format!("{other}\n[old]\n{other}{file}")] {
        let report = case.explain_with(&[&paste]);
        proves_the_loss(&report);
        assert!(!as_text(&report).contains("scsi7"));
    }
}

#[test]
fn a_pending_swap_shows_in_the_text_of_qm_pending_and_in_a_file() {
    let mut case = Case::of("telmate-size-corrected-after-failure");
    case.others.retain(|text| !text.contains(r#""pending""#));
    let waiting = case.vm["data"]["scsi0"].as_str().unwrap().to_owned();
    let live = case
        .clone()
        .holds("scsi0", "data:189/vm-189-disk-0.raw,replicate=0,size=16G")
        .vm;
    let printed = lines(&live, "cur ").replace("cur scsihw", &format!("new scsi0: {waiting}\ncur scsihw"));
    let file = |pending: &str| format!("{}\n[PENDING]\n{pending}\n", lines(&live, ""));
    for form in [printed, file(&format!("scsi0: {waiting}")), file("delete: scsi0")] {
        let report = case.explain_with(&[&form]);
        assert_eq!(outcome(&report), [YES, YES, NO], "{form}");
        assert!(as_text(&report).contains("qm set 189 --revert scsi0"));
    }
    assert_eq!(outcome(&case.explain_with(&[&file("memory: 4096")])), [NO, NO, NO]);
    let report = case.explain();
    assert_eq!(report.resources[0].outcome.destroys, None);
    assert!(report.needs.iter().any(|need| need.command == "qm pending 189"));
}

#[test]
fn volumes_on_block_storage_give_the_id() {
    let to_blocks = |case: Case, id: &str| {
        let rename = |text: String| {
            text.replace(&format!("{id}/vm-"), "vm-")
                .replace(".raw", "")
                .replace(".qcow2", "")
        };
        let [plan, vm] = [&case.plan, &case.vm].map(|json| serde_json::from_str(&rename(json.to_string())).unwrap());
        Case { plan, vm, ..case }
    };
    let report = to_blocks(Case::of(DETACHED), "160").explain();
    proves_the_loss(&report);
    assert!(as_text(&report).contains("qm set 160 --scsi1 data:vm-160-disk-1,size=20G"));
    assert_eq!(
        outcome(&to_blocks(Case::of("telmate-storage-edited-name-clash"), "486").explain())[0],
        YES
    );
    assert_eq!(
        outcome(&to_blocks(Case::of("telmate-storage-edited"), "297").explain()),
        [NO, NO, None]
    );
}

/// A VM whose volumes are named for two other VMs.
fn without_id() -> Case {
    let mut case = Case::of(DETACHED).holds("scsi1", "data:700/vm-700-disk-0.raw,size=20G");
    case.vm["data"].as_object_mut().unwrap().remove("ide2");
    case
}

#[test]
fn a_record_with_no_id_is_found_by_a_mac_address_and_then_by_its_name() {
    let case = without_id();
    proves_the_loss(&case.explain());
    let mut by_name = case.has("/network_device", json!([]));
    proves_the_loss(&by_name.explain());

    let namesake = by_name.clone().holds("net0", "virtio=BC:24:11:00:00:01").vm.to_string();
    proves_nothing(
        &by_name.explain_with(&[&by_name.vm.to_string(), &namesake]),
        "ambiguous-record",
    );
    let mut second = by_name.plan["resource_changes"][0].clone();
    second["address"] = "proxmox_virtual_environment_vm.other".into();
    by_name.plan["resource_changes"].as_array_mut().unwrap().push(second);
    assert!(warnings(&by_name.explain()).contains(&"ambiguous-record"));
}

#[test]
fn a_record_that_is_stale_cut_or_disputed_proves_nothing() {
    let case = Case::of(DETACHED);
    let later = case.clone().holds("scsi0", "data:160/vm-160-disk-0.raw,size=16G");
    proves_nothing(&later.explain(), "stale-record");
    proves_nothing(
        &case.clone().holds("net0", "virtio=BC:24:11:00:00:01").explain(),
        "stale-record",
    );
    proves_nothing(
        &case.explain_with(&[&case.vm.to_string(), &later.vm.to_string()]),
        "conflicting-records",
    );
    let text = lines(&case.vm, "");
    proves_nothing(
        &case.explain_with(&[&text[..text.find("scsi1").unwrap()]]),
        "short-record",
    );
}

#[test]
fn a_container_is_not_taken_for_a_vm() {
    let container =
        "arch: amd64\nhostname: web\nmemory: 512\nnet0: name=eth0\nrootfs: data:160/vm-160-disk-0.raw,size=8G\n";
    let report = Case::of(DETACHED).explain_with(&[container]);
    assert!(by_rule(&report, "disks-not-shown").is_some());
    assert!(report.needs.iter().any(|need| need.command == "qm config 160"));
}

#[test]
fn no_free_text_or_password_of_a_record_shows() {
    let mut case = Case::of("telmate-memory-edited");
    for (attribute, key) in [
        ("args", "args"),
        ("description", "description"),
        ("cipassword", "cipassword"),
    ] {
        let pointer = format!("/{attribute}");
        case = case
            .holds(key, "the word is canary1")
            .set("before", &pointer, json!("the word is canary1"))
            .plans(&pointer, "canary2");
    }
    let pending = format!("{}\n[PENDING]\nargs: canary3\n", lines(&case.vm, ""));
    for record in [case.vm.to_string(), lines(&case.vm, ""), pending] {
        let report = case.explain_with(&[&record]);
        assert!(by_rule(&report, "free-text").is_some());
        assert!(!as_text(&report).contains("canary"), "{}", as_text(&report));
    }
}

#[test]
fn a_disk_block_with_no_slot_is_left_unexplained() {
    let plan = r#"  # proxmox_vm_qemu.lab will be updated in-place
  ~ resource "proxmox_vm_qemu" "lab" {
        id = "node2/qemu/140"

      - disk {
          - size = "16G" -> null
        }
    }

Plan: 0 to add, 1 to change, 0 to destroy."#;
    let report = explain_texts(&[plan]);
    assert!(by_rule(&report, "disk-without-slot").is_some());
    assert_ne!(report.resources[0].outcome.destroys, NO);
}
