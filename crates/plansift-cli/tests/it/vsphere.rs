//! `collect` with a script in place of `govc`, which replays a recording.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::Value;

use crate::Project;

const PASSWORD: &str = "correct horse $(battery)";

/// It answers as govc does, and has the VMs in the second of two datacenters.
const GOVC: &str = r#"#!/bin/sh
PATH=/usr/bin:/bin
echo "$*" >> arguments
[ "$1" = version ] && exit 0
echo "$GOVC_URL $GOVC_USERNAME $GOVC_INSECURE" > login
[ -e stall ] && exec sleep 60
if [ "$GOVC_PASSWORD" != "$(cat password)" ]; then
  echo "govc: ServerFaultCode: Login failure with $GOVC_PASSWORD" >&2
  exit 1
fi
if [ "$1" = find ]; then
  printf '/Empty\n/Main site\n'
elif [ -e forbidden ]; then
  echo '{"Fault": {"String": "Permission to perform this operation was denied."}}' >&2
  exit 1
elif [ "$4" = "/Main site" ] && [ -e "server/$6" ]; then
  cat "server/$6"
else
  echo "govc: no such VM" >&2
  exit 1
fi
"#;

fn with_govc(case: &str) -> Project {
    let project = Project::of(case);
    for name in project.files("evidence") {
        let text = project.read(&format!("evidence/{name}"));
        let record: Value = serde_json::from_str(&text).unwrap();
        let uuid = record["virtualMachines"][0]["config"]["uuid"].as_str().unwrap();
        project.write(&format!("server/{uuid}"), &text);
    }
    project.write("password", PASSWORD);
    project.write("bin/govc", GOVC);
    fs::set_permissions(project.path("bin/govc"), fs::Permissions::from_mode(0o755)).unwrap();
    let path = project.path("bin").display().to_string();
    project.with("PATH", path)
}

fn logged_in(case: &str) -> Project {
    with_govc(case)
        .with("VSPHERE_SERVER", "vcenter.invalid")
        .with("VSPHERE_USER", "reader")
        .with("VSPHERE_PASSWORD", PASSWORD)
}

#[test]
fn the_collected_records_give_the_recorded_report_and_no_argument_is_a_password() {
    let project = logged_in("vsphere-estate");
    project
        .run("collect plan.json --output got")
        .ends_with(0)
        .says("Collected 5 records");
    assert_eq!(project.report("plan.json got"), project.report("plan.json evidence"));
    assert_eq!(project.read("login"), "https://vcenter.invalid/sdk reader false\n");
    assert!(!project.read("arguments").contains("horse"));
}

#[test]
fn a_template_that_is_gone_leaves_the_report_complete() {
    let report = logged_in("vsphere-template-rebuilt").report("plan.json --collect");
    assert_eq!(report["findings"][0]["rule"], "vsphere/template-rebuilt");
    assert_eq!(report["findings"][0]["cause"], "template");
    assert_ne!(report["warnings"][0]["partial"], true);
}

#[test]
fn a_forbidden_vm_makes_the_report_incomplete() {
    let project = logged_in("vsphere-resize-hot");
    project.write("forbidden", "");
    assert_eq!(
        project.report("plan.json --collect")["summary"]["verdict"],
        "incomplete"
    );
}

#[test]
fn a_wrong_password_is_tried_once_and_not_shown() {
    let project = logged_in("vsphere-estate");
    project.write("password", "another");
    let run = project
        .run("collect plan.json --output got")
        .ends_with(1)
        .says("Login failure");
    assert!(!run.stderr.contains("horse"));
    assert_eq!(project.read("arguments"), "version\nfind / -type d\n");
}

#[test]
fn a_stall_ends_the_run() {
    let project = logged_in("vsphere-resize-hot");
    project.write("stall", "");
    project
        .run("collect plan.json --output got --timeout 1s")
        .ends_with(1)
        .says("no answer in 1s");
}

#[test]
fn the_providers_variables_win_over_those_of_govc() {
    let own = |project: Project| project.with("GOVC_URL", "other.invalid").with("GOVC_INSECURE", "1");
    let project = own(logged_in("vsphere-resize-hot"));
    project.run("collect plan.json --output got").ends_with(0);
    assert_eq!(project.read("login"), "https://vcenter.invalid/sdk reader false\n");

    let project = own(with_govc("vsphere-resize-hot")).with("GOVC_PASSWORD", PASSWORD);
    project.run("collect plan.json --output got").ends_with(0);
    assert_eq!(project.read("login"), "other.invalid  1\n");
}

#[test]
fn a_missing_variable_is_named() {
    let collect = |project: Project| project.run("collect plan.json --output got").ends_with(1);
    collect(with_govc("vsphere-resize-hot")).says("set VSPHERE_SERVER");
    collect(with_govc("vsphere-resize-hot").with("VSPHERE_SERVER", "vcenter.invalid")).says("set VSPHERE_USER");
}

#[test]
fn without_govc_the_commands_are_given() {
    let project = with_govc("vsphere-extra-config-already-set");
    fs::remove_file(project.path("bin/govc")).unwrap();
    project
        .run("collect plan.json --output got")
        .ends_with(0)
        .says("Run `govc vm.info -json -vm.uuid");
    project
        .run("explain plan.json --collect")
        .ends_with(0)
        .prints("govc vm.info -json -vm.uuid");
}
