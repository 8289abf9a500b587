//! What looks like a request or like drift in plan text, and has another story. Each has a twin that is what it seems.

use plansift_core::report::{Cause, Effect, Source, Verdict};

use super::pastes::updating;
use super::warnings;
use crate::support::{explain_texts, finding};

#[track_caller]
fn planned(type_name: &str, body: &str, path: &str) -> Cause {
    finding(&explain_texts(&[&updating(type_name, body)]), Source::Plan, path).cause
}

#[track_caller]
fn refreshed(type_name: &str, body: &str, path: &str) -> Cause {
    let text = updating(type_name, body).replace("will be updated in-place", "has changed");
    finding(&explain_texts(&[&text]), Source::Refresh, path).cause
}

#[test]
fn a_read_only_attribute_is_never_requested() {
    let cause = |body, path| planned("opennebula_virtual_machine", body, path);
    assert_eq!(cause("~ gid = 0 -> 1", "gid"), Cause::Computed);
    assert_eq!(cause("~ group = \"a\" -> \"b\"", "group"), Cause::Requested);
}

#[test]
fn a_value_that_an_object_always_has_marks_an_import() {
    let cause = |memory| {
        planned(
            "opennebula_template",
            &format!("{memory}\n+ description = \"d\""),
            "description",
        )
    };
    assert_eq!(cause("+ memory = 2048"), Cause::Provider);
    assert_eq!(cause("~ memory = 1024 -> 2048"), Cause::Requested);
}

#[test]
fn a_value_that_may_not_be_read_back_is_unexplained() {
    let nic = |line| format!("~ network_interface {{\n{line}\n# (9 unchanged attributes hidden)\n}}");
    let cause = |line| planned("libvirt_domain", &nic(line), "network_interface[0].network_id");
    assert_eq!(cause("+ network_id = \"9e8d\""), Cause::Unexplained);
    assert_eq!(cause("~ network_id = \"1a2b\" -> \"9e8d\""), Cause::Requested);

    let context = |sign, line| {
        planned(
            "opennebula_template",
            &format!("{sign} context = {{\n{line}\n}}"),
            "context",
        )
    };
    assert_eq!(context('+', "+ \"A\" = \"1\""), Cause::Unexplained);
    assert_eq!(context('~', "~ \"A\" = \"1\" -> \"2\""), Cause::Requested);
}

#[test]
fn a_list_that_only_empties_is_unexplained() {
    let cause = |lines| {
        let body = format!("~ cluster_ids = [\n{lines}\n]");
        planned("opennebula_virtual_network", &body, "cluster_ids")
    };
    assert_eq!(cause("- 104,"), Cause::Unexplained);
    assert_eq!(cause("- 104,\n+ 105,"), Cause::Requested);
}

#[test]
fn what_a_nic_only_loses_is_unexplained() {
    let cause = |body: &str| planned("opennebula_virtual_machine", body, "nic");
    let groups = |lines| format!("~ nic {{\n~ security_groups = [\n{lines}\n]\n}}");
    assert_eq!(cause(&groups("- 100,")), Cause::Unexplained);
    assert_eq!(cause(&groups("- 100,\n+ 101,")), Cause::Requested);
    assert_eq!(
        cause("- nic {\n- network_id = 4 -> null\n- nic_id = 0 -> null\n}"),
        Cause::Unexplained
    );
}

#[test]
fn a_mirror_or_a_first_value_is_not_called_drift() {
    assert_eq!(
        refreshed("opennebula_group", "~ users = [\n7,\n+ 41,\n]", "users"),
        Cause::Unexplained
    );
    let nic = "~ network_interface {\n+ hostname = \"a\"\n}";
    assert_eq!(refreshed("libvirt_domain", nic, "network_interface"), Cause::Computed);
    assert_eq!(refreshed("cloud_thing", "+ zone = \"b\"", "zone"), Cause::Unexplained);
    assert_eq!(
        refreshed("cloud_thing", "~ zone = \"a\" -> \"b\"", "zone"),
        Cause::Drift
    );
}

#[test]
fn a_service_template_that_differs_by_empty_values_is_not_requested() {
    let explain = |description: &str| {
        let body = format!("~ template = jsonencode(\n~ {{\n+ description = {description}\n- vm_template = 0\n}}\n)");
        explain_texts(&[&updating("opennebula_service_template", &body)])
    };
    let noise = explain("\"\"");
    let template = finding(&noise, Source::Plan, "template");
    assert_eq!((template.cause, template.effect), (Cause::Computed, Effect::None));
    let edit = explain("\"shop\"");
    assert_eq!(finding(&edit, Source::Plan, "template").cause, Cause::Requested);
    assert_eq!(edit.summary.verdict, Verdict::AsPlanned);
}

#[test]
fn a_release_outside_the_known_ones_is_named() {
    let plan = |line| {
        let block = format!("- resource_configuration {{\n- component_name = \"a\" -> null\n{line}\n}}");
        updating("vra7_deployment", &block)
    };
    let lock = |version| format!("provider \"registry.terraform.io/vmware/vra7\" {{\n  version = \"{version}\"\n}}\n");
    let codes = |texts: &[&str]| warnings(&explain_texts(texts));
    assert_eq!(
        codes(&[&plan("- ip_address = \"192.0.2.7\" -> null")]),
        ["provider-version"]
    );
    assert_eq!(codes(&[&plan(""), &lock("1.0.1")]), ["provider-version"]);
    assert_eq!(codes(&[&plan(""), &lock("3.0.6")]), [""; 0]);
}
