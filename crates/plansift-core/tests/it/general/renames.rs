//! A rename or an import that destroys, on types with and without a model.

use plansift_core::Report;
use plansift_core::report::{Effect, Verdict};
use serde_json::{Value, json};

use super::{first_fix, replace, with};
use crate::support::{change, explain_texts, plan};

fn entry(module: &str, address: &str, actions: &[&str], before: Value, after: Value) -> Value {
    let mut entry = change(address, actions, before, after);
    if !module.is_empty() {
        entry["address"] = json!(format!("{module}.{address}"));
        entry["module_address"] = json!(module);
    }
    entry
}

/// One object is deleted and another created, each given as its module, its address and its values.
fn exchange(old: (&str, &str, Value), new: (&str, &str, Value)) -> Report {
    let deleted = entry(old.0, old.1, &["delete"], old.2, Value::Null);
    let created = entry(new.0, new.1, &["create"], Value::Null, new.2);
    explain_texts(&[&plan(&[deleted, created], &[])])
}

fn instance(name: &str, role: &str) -> Value {
    json!({"ami": "ami-1", "instance_type": "m5.large", "tags": {"Name": format!("prod-{name}"), "role": role}})
}

#[test]
fn a_machine_whose_name_follows_its_key_is_renamed() {
    let old = ("", "aws_instance.vm[\"db-1\"]", instance("db-1", "db"));
    let report = exchange(old.clone(), ("", "aws_instance.vm[\"pg-1\"]", instance("pg-1", "db")));
    assert_eq!(report.summary.verdict, Verdict::Surprises);
    assert!(first_fix(&report.findings[0]).contains("to   = aws_instance.vm[\"pg-1\"]"));

    let unrelated = exchange(old, ("", "aws_instance.vm[\"web-1\"]", instance("web-1", "web")));
    assert_eq!(unrelated.summary.verdict, Verdict::AsPlanned);
}

#[test]
fn a_renamed_module_and_a_count_that_becomes_keys_are_renames() {
    let module = exchange(
        ("module.db", "aws_instance.this", instance("db", "sql")),
        ("module.postgres", "aws_instance.this", instance("postgres", "sql")),
    );
    let keyed = exchange(
        ("", "aws_instance.vm[0]", instance("1", "sql")),
        ("", "aws_instance.vm[\"main\"]", instance("main", "sql")),
    );
    for report in [module, keyed] {
        assert_eq!(report.findings[0].rule, "general/renamed");
    }
}

#[test]
fn a_name_is_all_that_tells_two_users_apart() {
    let user = |name: &str| json!({"name": name, "path": "/staff/", "permissions_boundary": "arn:staff"});
    let report = exchange(
        ("", "aws_iam_user.all[\"al\"]", user("al")),
        ("", "aws_iam_user.all[\"bo\"]", user("bo")),
    );
    assert_eq!(report.summary.verdict, Verdict::AsPlanned);
}

#[test]
fn a_libvirt_domain_is_known_by_its_mac_address() {
    let domain = |name: &str, memory: u32, mac: &str| json!({"name": name, "memory": memory, "vcpu": 2, "network_interface": [{"mac": mac}]});
    let old = ("", "libvirt_domain.old", domain("db", 512, "52:54:00:00:00:01"));
    let beside = |mac| exchange(old.clone(), ("", "libvirt_domain.new", domain("pg", 1024, mac)));
    assert_eq!(beside("52:54:00:00:00:01").findings[0].rule, "general/renamed");
    assert_eq!(beside("52:54:00:00:00:02").summary.verdict, Verdict::AsPlanned);
}

#[test]
fn a_shifted_count_destroys_a_machine_that_is_still_wanted() {
    let server = |name: &str| json!({"name": name, "image": "debian"});
    let last = change("hcloud_server.vm[1]", &["delete"], server("b"), Value::Null);
    let first = |name| change("hcloud_server.vm[0]", &["update"], server("a"), server(name));
    let shifted = explain_texts(&[&plan(&[first("b"), last.clone()], &[])]);
    assert_eq!(shifted.summary.verdict, Verdict::Surprises);
    // The other address is taken, so a `moved` block would not do.
    let fixes = &shifted.findings[0].fixes;
    assert!(fixes.iter().all(|fix| fix.code.is_none()) && fixes[0].summary.contains("for_each"));

    let scaled_in = explain_texts(&[&plan(&[first("c"), last], &[])]);
    assert_eq!(scaled_in.summary.verdict, Verdict::AsPlanned);
}

#[test]
fn an_import_is_not_meant_to_be_replaced() {
    let resized = replace(
        "aws_ebs_volume.data",
        json!({"size": 10}),
        json!({"size": 20}),
        &["size"],
    );
    let imported = with(resized.clone(), "/change/importing", json!({"id": "vol-1"}));
    let report = explain_texts(&[&plan(&[imported], &[])]);
    assert_eq!(report.summary.verdict, Verdict::Surprises);
    assert_eq!(report.findings[0].effect, Effect::Destructive);

    let twin = explain_texts(&[&plan(&[resized], &[])]);
    assert_eq!(twin.summary.verdict, Verdict::AsPlanned);
}
