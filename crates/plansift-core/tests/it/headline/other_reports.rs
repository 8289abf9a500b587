//! The same rules hold for a check, for the log of an apply, and for a report whose values are hidden.

use plansift_core::{Input, Options, Report, hide_values};
use serde_json::{Value, json};

use super::sentences;
use crate::support::{change, explain_case, explain_texts, plan};

const NO_IMAGE: &str = "disk {\n size = 8192\n}";
const SHADOWED: &str = "disk {\n image_id = 1\n}\ndisk {\n image_id = 2\n target = \"vdb\"\n}";

fn vm(name: &str, body: &str) -> String {
    format!("resource \"opennebula_virtual_machine\" \"{name}\" {{\n template_id = 7\n{body}\n}}\n")
}

fn check(main: &str, other: &str) -> Report {
    let inputs = [
        Input::new("main.tf", main.as_bytes()),
        Input::new("other.tf", other.as_bytes()),
    ];
    plansift_core::check(&inputs, &Options::default()).unwrap()
}

#[test]
fn a_check_names_its_worst_trap() {
    let one = check(&vm("web", NO_IMAGE), &vm("db", ""));
    assert_eq!(
        sentences(&one),
        ["One trap lies in `web`, where the `disk` block names no image."]
    );
    let two = check(&vm("web", NO_IMAGE), &vm("db", SHADOWED));
    assert_eq!(
        sentences(&two),
        ["The worst of 2 traps lies in `db`, where the second apply detaches disk vdb."]
    );
}

#[test]
fn a_check_without_a_trap_says_what_it_could_not_judge() {
    let beside = |other: &str| check(&vm("web", ""), other).summary.headline;
    assert_eq!(
        beside(&vm("db", "")),
        "No known trap lies in the literal values of 2 resources."
    );
    assert_eq!(
        beside("resource \"terraform_data\" \"a\" {}"),
        "No known trap lies in the literal values of 2 resources."
    );
    let lead = "No known trap lies in the literal values, but";
    assert_eq!(beside("resource {{"), format!("{lead} some files could not be read."));
    assert_eq!(
        beside("resource \"cloud_thing\" \"a\" {}"),
        format!("{lead} there is no model of 1 of 2 resources.")
    );
}

const DESTROYED: &str =
    "opennebula_image.old: Destroying... [id=1]\nopennebula_image.old: Destruction complete after 1s\n";
const STARTED: &str = "cloud_thing.new: Creating...\n";
const FAILED: &str =
    "\nError: No room\n\n  with cloud_thing.new,\n  on main.tf line 1, in resource \"cloud_thing\" \"new\":\n";

fn with_log(log: &[&str]) -> Report {
    let old = change(
        "opennebula_image.old",
        &["delete"],
        json!({"id": "1", "size": 2048}),
        Value::Null,
    );
    let new = change("cloud_thing.new", &["create"], Value::Null, json!({"name": "new"}));
    explain_texts(&[&plan(&[old, new], &[]), &log.concat()])
}

#[test]
fn a_failed_apply_tells_lost_data_from_data_that_is_still_there() {
    let lost = [
        "Apply failed on `cloud_thing.new`, and it has already deleted 2 GiB of data on `old`.",
        "It has already destroyed `old`.",
        "Apply completed 1 resource change.",
    ];
    assert_eq!(sentences(&with_log(&[DESTROYED, STARTED, FAILED])), lost);
    let still_there = [
        "Apply failed on `cloud_thing.new`, and the rest of the plan deletes 2 GiB of data by destroying `old`.",
        "Apply did not start 1 resource change.",
    ];
    assert_eq!(sentences(&with_log(&[STARTED, FAILED])), still_there);
}

#[test]
fn a_log_that_is_cut_is_told_from_one_that_is_whole() {
    assert_eq!(
        with_log(&[DESTROYED, STARTED]).summary.headline,
        "The log ends before the apply does, and apply has already deleted 2 GiB of data on `old`."
    );
    let whole = with_log(&[
        DESTROYED,
        STARTED,
        "cloud_thing.new: Creation complete after 1s [id=2]\n",
    ]);
    assert_eq!(whole.summary.also, ["The log shows that this plan has been applied."]);
}

#[test]
fn a_hidden_report_names_only_addresses() {
    let expected = [
        "This apply loses data on `opennebula_virtual_machine.db`, which may not be intended.",
        "This apply loses connectivity on `opennebula_virtual_machine.proxy`, which may not be intended.",
        "This apply powers off or restarts `opennebula_virtual_machine.api`.",
        "This apply silently ignores a change to `opennebula_virtual_machine.worker`.",
        "Values are hidden in this report.",
    ];
    assert_eq!(sentences(&hide_values(&explain_case("vm-estate"))), expected);
}

#[test]
fn a_secret_is_masked_under_the_headline_too() {
    const SECRET: &str = "Zq8-planted-41";
    let image = change(
        "opennebula_image.old",
        &["delete"],
        json!({"id": "1", "size": 2048}),
        Value::Null,
    );
    let address = format!("cloud_thing.a[\"{SECRET}\"]");
    let mut keyed = change(&address, &["delete"], json!({"code": SECRET}), Value::Null);
    keyed["change"]["before_sensitive"] = json!({"code": true});
    let also = explain_texts(&[&plan(&[image, keyed], &[])]).summary.also;
    assert!(
        also[0].starts_with("This apply destroys `cloud_thing.a[") && !also[0].contains(SECRET),
        "{also:?}"
    );
}
