//! `plansift.toml`.

use serde_json::json;

use crate::Project;

const SAMPLE: &str = include_str!("../fixtures/plansift-v1.toml");
const GATE: &str = "explain plan.json evidence --fail-on surprise";

fn project(settings: impl AsRef<[u8]>) -> Project {
    let project = Project::of("disk-shadowed-block");
    project.write("plansift.toml", settings);
    project
}

#[test]
fn a_saved_file_of_format_1_is_read_whole() {
    let project = project(SAMPLE);
    project.run(GATE).ends_with(0).prints("Scratch disk, rebuilt at boot");
    let report = project.report("plan.json evidence");
    assert_eq!(
        report["summary"]["verdict"], "surprises",
        "accepting changes no verdict"
    );
    assert_eq!(report["summary"]["accepted"], report["summary"]["changes"]);
    let warnings = report["warnings"].as_array().unwrap();
    let warnings: Vec<_> = warnings
        .iter()
        .map(|w| json!([w["code"], w["message"].as_str().unwrap()[..20]]))
        .collect();
    assert_eq!(
        warnings,
        [
            json!(["accept-unused", "The entry on line 11"]),
            json!(["accept-expired", "The entry on line 15"])
        ]
    );
}

#[test]
fn an_accepted_surprise_asks_for_no_other_round() {
    let asks = |settings: &str| {
        let report = project(settings).report("plan.json evidence");
        report["next_steps"].to_string().contains("explain the new plan")
    };
    assert!(asks(""));
    assert!(!asks(SAMPLE));
}

#[test]
fn a_file_as_windows_saves_it_reads_the_same() {
    let windows = format!("\u{feff}{}", SAMPLE.replace('\n', "\r\n"));
    let expected = project(SAMPLE).report("plan.json evidence");
    assert_eq!(project(&windows).report("plan.json evidence"), expected);
    let utf16: Vec<_> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(project(utf16).report("plan.json evidence"), expected);
}

#[test]
fn every_key_of_an_entry_must_match() {
    for (right, wrong) in [
        (".w*", ".db*"),
        ("\"disk\"", "\"nic\""),
        ("opennebula/*", "vra7/*"),
        ("2999", "2019"),
    ] {
        project(SAMPLE.replace(right, wrong)).run(GATE).ends_with(2);
    }
}

#[test]
fn the_file_can_be_set_aside_or_applied_to_a_saved_report() {
    let project = project(SAMPLE);
    project.run(&format!("{GATE} --no-accept -o report.json")).ends_with(2);
    project
        .run("explain report.json --no-accept --fail-on surprise")
        .ends_with(2);
    project.run("explain report.json --fail-on surprise").ends_with(0);
}

#[test]
fn a_mistake_is_an_error_with_its_line() {
    for (right, wrong, message) in [
        ("path =", "pth =", "Line 6 of plansift.toml: an entry's keys are"),
        (
            "reason = \"Migration week\"",
            "",
            "Line 15 of plansift.toml: the entry must give a `reason`",
        ),
        (
            "address = \"module.retired\"",
            "",
            "Line 11 of plansift.toml: the entry must name",
        ),
        (
            "2020-01-31",
            "31/01/2020",
            "Line 18 of plansift.toml: `expires` must be a date",
        ),
        (
            "version = 1",
            "version = 2",
            "Line 2 of plansift.toml: this release reads only",
        ),
        ("version = 1", "version = \"1\"", "without quotes"),
        ("\"disk\"", "\"disk", "Line 6 of plansift.toml: not TOML"),
    ] {
        project(SAMPLE.replace(right, wrong))
            .run(GATE)
            .ends_with(1)
            .says(message);
    }
}

fn entry(keys: &str) -> String {
    format!("[[accept]]\n{keys}\nreason = 'Known'\n")
}

#[test]
fn a_headlines_address_works_and_an_entry_can_name_one_device() {
    for (keys, status) in [
        ("address = 'web'", 0),
        ("address = 'we'", 2),
        ("address = 'w*'", 2),
        ("address = 'web'\ndevice = 'vdb'", 0),
        ("address = 'web'\ndevice = 'disk vdb'", 0),
        ("address = 'web'\ndevice = 'vda'", 2),
        ("address = 'web'\ndevice = 'vd'", 2),
    ] {
        assert_eq!(project(entry(keys)).run(GATE).status, status, "{keys}");
    }
}

#[test]
fn an_entry_can_name_one_device_on_proxmox_and_vsphere() {
    for (case, device, status) in [
        ("pve-bpg-first-nic-removed", "NIC net1", 0),
        ("pve-bpg-first-nic-removed", "NIC net0", 2),
        ("pve-telmate-disk-grown-outside", "disk scsi1", 0),
        ("pve-telmate-disk-grown-outside", "scsi0", 2),
        ("pve-telmate-disk-attached-outside", "scsi5", 0),
        // Growing scsi0 detaches scsi1, which that entry does not accept.
        ("pve-bpg-inherited-disk-detached", "scsi0", 2),
        ("vsphere-disk-relabelled", "disk1", 0),
        ("vsphere-disk-relabelled", "disk0", 2),
        ("vsphere-nic-added-outside", "NIC 1", 0),
        // The other NIC is rewired too.
        ("vsphere-nic-first-removed", "NIC 1", 2),
    ] {
        let project = Project::of(case);
        project.write("plansift.toml", entry(&format!("address = 'web'\ndevice = '{device}'")));
        assert_eq!(project.run(GATE).status, status, "{case}: {device}");
    }
}

/// The recorded plan, with the deletion of an image of this name.
fn with_deleted_image(name: &str) -> Project {
    let project = project(entry("address = 'web'"));
    let mut plan: serde_json::Value = serde_json::from_str(&project.read("plan.json")).unwrap();
    let change = json!({"actions": ["delete"], "before": {"id": "9"}});
    let image = json!({"address": format!("opennebula_image.{name}"), "change": change});
    plan["resource_changes"].as_array_mut().unwrap().push(image);
    project.write("plan.json", plan.to_string());
    project
}

#[test]
fn a_short_address_that_fits_two_types_accepts_neither() {
    let project = with_deleted_image("web");
    project.run(GATE).ends_with(2).prints("`opennebula_image.web`");
    assert_eq!(
        project.report("plan.json evidence")["warnings"][0]["code"],
        "accept-ambiguous"
    );
}

#[test]
fn an_accepted_finding_does_not_lead_the_headline() {
    let headline = |project: &Project, inputs| project.report(inputs)["summary"]["headline"].to_string();
    let both = with_deleted_image("old");
    assert!(headline(&both, "plan.json evidence --no-accept").contains("web`"));
    both.run("explain plan.json evidence --no-accept -o saved.json")
        .ends_with(0);
    for inputs in ["plan.json evidence", "saved.json"] {
        let headline = headline(&both, inputs);
        assert!(headline.contains("old`") && !headline.contains("web`"), "{headline}");
        assert!(headline.contains("accepts 1 more finding"), "{headline}");
    }
    let alone = headline(&project(entry("address = 'web'")), "plan.json evidence");
    assert!(alone.contains("nothing to look at but 1 finding"), "{alone}");
}

#[test]
fn an_entry_for_one_device_does_not_accept_the_loss_of_others() {
    let project = Project::of("nic-keep-order");
    for (keys, status) in [("address = 'web'", 0), ("address = 'web'\ndevice = 'NIC 0'", 2)] {
        project.write("plansift.toml", entry(keys));
        project
            .run("explain plan.json evidence --fail-on destructive")
            .ends_with(status);
    }
}
