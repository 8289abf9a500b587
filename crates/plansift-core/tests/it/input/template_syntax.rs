//! OpenNebula's own template syntax as a record.

use plansift_core::report::{Cause, Confidence, Effect, Report, Source};
use serde_json::{Value, json};

use super::pastes::updating;
use super::warnings;
use crate::support::{change, explain_texts, finding, plan};

const TEMPLATE: &str = r#"CONTEXT=[
  MOTD="say \"hi\",
twice ]",
  NETWORK="YES" ]
CPU="1"
DISK=[
  DISK_ID="0",
  IMAGE_ID="5",
  SIZE="8192",
  TARGET="vda" ]
MEMORY = 512
NIC = [ MAC = "02:00:00:00:00:01", NETWORK_ID = 3, NIC_ID = 0 ]
VMID="13"
"#;

const HEADING: &str = "VIRTUAL MACHINE 13 INFORMATION
ID                  : 13
NAME                : vm-13
GROUP               : users
STATE               : POWEROFF
LCM_STATE           : LCM_INIT
LOCK                : None

PERMISSIONS
OWNER               : um-
GROUP               : ---
OTHER               : ---

VM DISKS
 ID DATASTORE  TARGET IMAGE    SIZE      TYPE SAVE
  0 default    vda    base     -/8G      file   NO

USER TEMPLATE
TEAM=\"web\"

VIRTUAL MACHINE TEMPLATE
";

/// A VM whose memory grows, and which loses a tag.
fn resized(id: u8, mac: &str) -> Value {
    let side = |memory: u32, tags: Value| {
        let nics =
            Vec::from_iter((!mac.is_empty()).then(|| json!({"nic_id": 0, "network_id": 3, "computed_mac": mac})));
        json!({
            "id": id.to_string(), "name": format!("vm-{id}"), "memory": memory, "group": "users", "permissions": "600",
            "context": {"MOTD": "say \"hi\",\ntwice ]"}, "tags": tags, "nic": nics, "template_section_names": {},
        })
    };
    let address = format!("opennebula_virtual_machine.vm{id}");
    change(
        &address,
        &["update"],
        side(512, json!({"team": "web"})),
        side(1024, json!({})),
    )
}

fn beside_one_vm(record: &str) -> Report {
    explain_texts(&[&plan(&[resized(13, "02:00:00:00:00:01")], &[]), record])
}

fn proven(report: &Report) -> Vec<&str> {
    let memory = report.findings.iter().filter(|it| it.path_text() == "memory");
    let proven = memory.filter(|it| it.confidence == Confidence::Proven);
    proven.map(|it| it.address.as_str()).collect()
}

#[test]
fn a_template_proves_what_it_shows_and_nothing_of_the_rest() {
    let report = beside_one_vm(TEMPLATE);
    assert_eq!((proven(&report).len(), &report.warnings), (1, &vec![]));
    assert_eq!(finding(&report, Source::Plan, "tags").cause, Cause::Requested);
    let unseen = |report: &Report| {
        Vec::from_iter(
            report
                .findings
                .iter()
                .filter(|it| it.source == Source::Server)
                .map(|it| it.path_text()),
        )
    };
    let is_setting = |path: &String| path.starts_with("context") || path == "group";
    assert!(!unseen(&report).iter().any(is_setting));
    assert!(unseen(&beside_one_vm(&TEMPLATE.replace("twice", "once"))).contains(&"context.MOTD".to_owned()));
    assert_eq!(
        warnings(&beside_one_vm(&TEMPLATE.replace("512", "256"))),
        ["stale-record"]
    );
}

#[test]
fn the_output_of_show_all_gives_the_state_too() {
    let off = beside_one_vm(&format!("{HEADING}{TEMPLATE}"));
    assert_eq!(off.warnings, []);
    // The provider waits for the VM to run after it writes the tags.
    assert_eq!(finding(&off, Source::Plan, "tags").effect, Effect::Fails);
    let running = HEADING.replace("POWEROFF", "ACTIVE").replace("LCM_INIT", "RUNNING");
    let running = beside_one_vm(&format!("{running}{TEMPLATE}"));
    assert_eq!(finding(&running, Source::Plan, "memory").effect, Effect::Restart);
}

#[test]
fn a_template_that_lacks_parts_proves_nothing() {
    let without_all = format!("{HEADING}CPU=\"1\"\nMEMORY=\"512\"\nVMID=\"13\"\n");
    assert_eq!(warnings(&beside_one_vm(&without_all))[0], "record-table");
    for text in [
        without_all,
        TEMPLATE.replace("NIC = [", "...\nNIC = ["),
        TEMPLATE.replace("NIC = [", "NIC = [ ...,"),
        TEMPLATE.replace("MEMORY = 512\n", ""),
    ] {
        assert_eq!(proven(&beside_one_vm(&text)), [""; 0], "{text}");
    }
}

#[test]
fn a_template_without_an_id_is_joined_by_what_it_holds() {
    let record = TEMPLATE.replace("VMID=\"13\"\n", "");
    let two = plan(
        &[resized(12, "02:00:00:00:00:02"), resized(13, "02:00:00:00:00:01")],
        &[],
    );
    let report = explain_texts(&[&two, &record]);
    assert_eq!(proven(&report), ["opennebula_virtual_machine.vm13"]);
    assert_eq!(report.warnings, []);

    let without_nic = String::from_iter(record.split_inclusive('\n').filter(|line| !line.starts_with("NIC")));
    let alike = explain_texts(&[&plan(&[resized(12, ""), resized(13, "")], &[]), &without_nic]);
    assert_eq!(
        (proven(&alike).len(), warnings(&alike)),
        (0, vec!["ambiguous-record".to_owned()])
    );
}

#[test]
fn the_template_of_a_vm_shows_what_it_inherited() {
    let text = updating(
        "opennebula_virtual_machine",
        "- disk {\n- computed_size = 6144 -> null\n- disk_id = 0 -> null\n- image_id = 58 -> null\n}",
    );
    let cause = |image: u8| {
        let template = format!("CPU = \"1\"\nDISK = [\n  IMAGE_ID = \"{image}\" ]\nMEMORY = \"512\"\n");
        finding(&explain_texts(&[&text, &template]), Source::Plan, "disk").cause
    };
    assert_eq!(cause(58), Cause::Template);
    assert_ne!(cause(59), Cause::Template);
}

#[test]
fn environment_variables_are_no_template() {
    let log = "TF_LOG=DEBUG\nTF_IN_AUTOMATION=1\nAcquiring state lock. This may take a few moments...";
    assert_eq!(warnings(&beside_one_vm(log)), ["failed-run!"]);
}
