//! Runs the scripts that reports print, with real `sh` and `jq`, and stand-ins for Terraform and the server's tools.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Output};

use tempfile::TempDir;

use super::advice::{code, explain_fleet, fixes, fleet, grown, root};
use super::*;
use crate::support::{case_texts, explain_case};

const TERRAFORM: &str = r#"case "$1 $2" in
  "state pull") cat remote.json ;;
  "state push") cat "$3" > remote.json ;;
  "state rm") echo "$3" > removed ;;
  *) exit 1 ;;
esac"#;

/// A copy runs until the next `sleep`. Until then another is refused, and so is a name that is taken.
const START_COPY: &str = r#"[ ! -e copying ] && [ ! -e "images/$1" ] || exit 255
echo 4 > "images/$1"
echo "$1" > copying"#;

const ONEVM: &str = r#"case $1 in
  disk-saveas) start-copy "$4" ;;
  show) [ -e copying ] && echo '<LCM_STATE>26</LCM_STATE>' || echo '<LCM_STATE>3</LCM_STATE>' ;;
  *) exit 1 ;;
esac"#;

const ONEIMAGE: &str = r#"case $1 in
  clone) start-copy "$3" ;;
  show) echo "<STATE>$(cat "images/$3")</STATE>" ;;
  *) exit 1 ;;
esac"#;

/// Ends the copy in the state that the file `outcome` holds.
const SLEEP: &str = r#"cp outcome "images/$(cat copying)" && rm copying && echo >> clock"#;
const DATE: &str = r#"wc -l < clock | tr -d ' '"#;

struct Sandbox(TempDir);

impl Sandbox {
    fn new() -> Self {
        let this = Self(TempDir::new().unwrap());
        for folder in ["bin", "images"] {
            fs::create_dir(this.0.path().join(folder)).unwrap();
        }
        let tools = [
            ("terraform", TERRAFORM),
            ("start-copy", START_COPY),
            ("onevm", ONEVM),
            ("oneimage", ONEIMAGE),
            ("sleep", SLEEP),
            ("date", DATE),
        ];
        // A shell writes them, since a file that this process has open for writing may be too busy to run.
        for (name, body) in tools {
            let mut write = Command::new("sh");
            write.args(["-c", r##"printf '#!/bin/sh\n%s\n' "$1" > "$0" && chmod +x "$0""##]);
            let path = this.0.path().join("bin").join(name);
            assert!(write.arg(path).arg(body).status().unwrap().success());
        }
        this.write("clock", "");
        this.write("outcome", "1");
        this
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    fn run(&self, script: &str) -> Output {
        let path = format!("{}/bin:{}", self.0.path().display(), std::env::var("PATH").unwrap());
        let mut shell = Command::new("sh");
        shell.args(["-c", script]).env("PATH", path).current_dir(self.0.path());
        shell.output().unwrap()
    }

    #[track_caller]
    fn succeeds(&self, script: &str) {
        let output = self.run(script);
        assert!(output.status.success(), "{output:?}\n{script}");
    }

    fn json(&self, name: &str) -> Value {
        serde_json::from_slice(&fs::read(self.0.path().join(name)).unwrap()).unwrap()
    }

    /// Each image's state.
    fn images(&self) -> Vec<String> {
        let files = fs::read_dir(self.0.path().join("images")).unwrap();
        files
            .map(|file| fs::read_to_string(file.unwrap().path()).unwrap())
            .collect()
    }
}

/// A state in which every VM has the id 7, as VMs in different zones can.
fn state() -> Value {
    let instance = |more: Value| merged(json!({"attributes": {"id": "7", "disk": []}}), &more);
    let resource = |more: Value| {
        let instances = [
            instance(json!({"index_key": "it's"})),
            instance(json!({"index_key": "it's", "deposed": "00000001"})),
            instance(json!({"index_key": 0})),
            instance(json!({})),
        ];
        let own =
            json!({"mode": "managed", "type": "opennebula_virtual_machine", "name": "web", "instances": instances});
        merged(own, &more)
    };
    let resources = [
        resource(json!({})),
        resource(json!({"module": "module.zone[\"b\"]"})),
        resource(json!({"name": "db"})),
    ];
    json!({"serial": 4, "resources": resources})
}

fn repair_of(address: &str, previous_address: Option<&str>) -> String {
    let (mut plan, records) = fleet(&[(address, grown())]);
    if let Some(previous) = previous_address {
        plan["resource_changes"][0]["previous_address"] = json!(previous);
    }
    code(&fixes(&explain_fleet((plan, records)))[0]).to_owned()
}

#[test]
fn state_repair_changes_only_the_instance_at_its_address() {
    let in_module = format!("module.zone[\"b\"].{ADDRESS}[\"it's\"]");
    for (script, resource, instance) in [
        (repair_of(ADDRESS, None), 0, 3),
        (repair_of(&format!("{ADDRESS}[0]"), None), 0, 2),
        (repair_of(&in_module, None), 1, 0),
        (repair_of(ADDRESS, Some("opennebula_virtual_machine.db")), 2, 3),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("remote.json", &state().to_string());
        sandbox.succeeds(&script);
        let mut expected = merged(state(), &json!({"serial": 5}));
        expected["resources"][resource]["instances"][instance]["attributes"]["disk"] =
            json!([{"image_id": 10, "size": 20480, "target": "vda"}]);
        assert_eq!(sandbox.json("remote.json"), expected);
    }
}

#[test]
fn state_repair_keeps_each_backup_private_and_leaves_the_shells_umask() {
    let sandbox = Sandbox::new();
    sandbox.write("remote.json", &state().to_string());
    let script = repair_of(ADDRESS, None);
    let output = sandbox.run(&format!("umask 022\n{script}\n{script}\numask"));
    assert_eq!(output.stdout, b"0022\n", "{output:?}");

    let mut serials = Vec::new();
    for entry in fs::read_dir(sandbox.0.path()).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        if !name.starts_with("state-repair-") {
            continue;
        }
        serials.extend(sandbox.json(&format!("{name}/backup.tfstate"))["serial"].as_i64());
        for file in fs::read_dir(sandbox.0.path().join(name)).unwrap() {
            assert_eq!(file.unwrap().metadata().unwrap().permissions().mode() & 0o777, 0o600);
        }
    }
    serials.sort_unstable();
    assert_eq!(serials, [4, 5]);
}

#[test]
fn state_repair_pushes_nothing_to_a_state_that_lacks_the_vm() {
    let sandbox = Sandbox::new();
    let other_workspace = state().to_string().replace("\"7\"", "\"8\"");
    sandbox.write("remote.json", &other_workspace);
    let output = sandbox.run(&repair_of(ADDRESS, None));
    assert!(!output.status.success());
    assert!(
        String::from_utf8_lossy(&output.stderr).contains("This state has no"),
        "{output:?}"
    );
    assert_eq!(sandbox.json("remote.json").to_string(), other_workspace);
}

/// The script of a recording's first fix that edits the state.
fn state_script_of(case: &str) -> String {
    let report = explain_case(case);
    let mut codes = report
        .findings
        .iter()
        .flat_map(|finding| &finding.fixes)
        .filter_map(|fix| fix.code.clone());
    codes.find(|code| code.contains("state pull")).unwrap()
}

#[test]
fn a_disk_is_relabelled_only_in_its_own_vm_and_only_if_state_has_it() {
    let plan: Value = serde_json::from_str(&case_texts("vsphere-disk-relabelled")[0]).unwrap();
    let vm = &plan["resource_changes"][0]["change"]["before"];
    let resource = |name| json!({"mode": "managed", "type": "vsphere_virtual_machine", "name": name, "instances": [{"attributes": vm}]});
    let mut state = json!({"serial": 1, "resources": [resource("twin"), resource("web")]});
    let script = state_script_of("vsphere-disk-relabelled");
    let sandbox = Sandbox::new();
    sandbox.write("remote.json", &state.to_string());
    sandbox.succeeds(&script);
    state["serial"] = json!(2);
    let planned = plan["resource_changes"][0]["change"]["after"]["disk"]
        .as_array()
        .unwrap();
    let at = planned.iter().position(|disk| disk["label"] == "<deleted>").unwrap();
    let disks = &mut state["resources"][1]["instances"][0]["attributes"]["disk"];
    disks[at]["label"] = planned.last().unwrap()["label"].clone();
    assert_eq!(sandbox.json("remote.json"), state);

    state["resources"][1]["instances"][0]["attributes"]["disk"][at]["uuid"] = json!("another");
    sandbox.write("remote.json", &state.to_string());
    assert!(!sandbox.run(&script).status.success());
    assert_eq!(sandbox.json("remote.json"), state);
}

#[test]
fn a_terminated_vm_leaves_state_only_once_that_is_saved() {
    let script = state_script_of("vm-terminated-unseen");
    let sandbox = Sandbox::new();
    assert!(!sandbox.run(&format!("{script}; test -e removed")).status.success());
    sandbox.write("remote.json", &state().to_string());
    sandbox.succeeds(&format!(
        "{script} && grep -q {ADDRESS} removed && grep -q serial state-repair-*/backup.tfstate"
    ));
}

fn losing_two_disks() -> Vm {
    let vm = Vm::new().managed(&root(), json!({"target": "vda"}));
    vm.managed(&disk(1, 11, "vdb", 1024), json!({"target": "vdb"}))
}

#[test]
fn a_backup_waits_for_each_copy_and_can_be_run_twice() {
    let sandbox = Sandbox::new();
    let report = losing_two_disks().explain();
    sandbox.succeeds(code(&report.next_steps[0]));
    assert_eq!(sandbox.images(), ["1"; 2]);
    sandbox.succeeds(code(&report.next_steps[0]));
    assert_eq!(sandbox.images(), ["1"; 4]);

    let without_waiting = sandbox.run("onevm disk-saveas 7 0 a && onevm disk-saveas 7 1 b");
    assert_eq!(without_waiting.status.code(), Some(255));
}

#[test]
fn a_backup_stops_and_says_so_when_a_copy_fails() {
    let sandbox = Sandbox::new();
    sandbox.write("outcome", "5");
    let output = sandbox.run(code(&losing_two_disks().explain().next_steps[0]));
    assert!(!output.status.success());
    assert_eq!(output.stderr, b"VM 7 is NOT saved. Do not apply.\n");
    assert_eq!(sandbox.images(), ["5"]);
}

#[test]
fn the_backup_of_several_vms_tries_each_and_fails_if_any_fails() {
    let [first, second] = [0, 1].map(|index| format!("{ADDRESS}[{index}]"));
    let report = explain_fleet(fleet(&[(&first, losing_two_disks()), (&second, losing_two_disks())]));
    let script = code(&report.next_steps[0]);
    Sandbox::new().succeeds(script);

    let sandbox = Sandbox::new();
    sandbox.write("images/vm-7-disk-0-backup-0", "5");
    let output = sandbox.run(script);
    assert!(!output.status.success());
    let complaints = "VM 7 is NOT saved. Do not apply.\nSome data is NOT saved. Do not apply.\n";
    assert_eq!(String::from_utf8_lossy(&output.stderr), complaints);
    assert_eq!(sandbox.images().iter().filter(|state| *state == "1").count(), 2);
}

#[test]
fn an_images_backup_can_be_run_twice() {
    let sandbox = Sandbox::new();
    let report = explain_case("res-image-import-replaces");
    sandbox.succeeds(code(&report.next_steps[0]));
    sandbox.succeeds(code(&report.next_steps[0]));
    assert_eq!(sandbox.images(), ["1"; 2]);
}

#[test]
fn a_backup_says_when_the_vms_state_allows_no_copy() {
    let caution = |state: u32| {
        let vm = losing_two_disks()
            .both("state", json!(state))
            .both("lcmstate", json!(0));
        let deleted = plan(&[change(ADDRESS, &["delete"], vm.before.clone(), Value::Null)], &[]);
        vm.explain_with(&[&deleted, &vm.xml()]).next_steps[0].caution.clone()
    };
    assert!(caution(2).unwrap().starts_with("VM 7 is on hold"));
    assert_eq!(caution(8), None);
}
