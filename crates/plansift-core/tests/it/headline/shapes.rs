//! Each shape of headline, beside its twin.

use recordings::Level::{self, All, Plan, Text};
use serde_json::{Value, json};

use super::sentences;
use crate::recorded::recording;
use crate::support::{case_texts, change, explain_texts};

#[track_caller]
fn leads(name: &str, level: Level, headline: &str) {
    assert_eq!(recording(name).explain(level).unwrap().summary.headline, headline);
}

#[track_caller]
fn says(name: &str, level: Level, all: &[&str]) {
    assert_eq!(sentences(&recording(name).explain(level).unwrap()), all);
}

/// The headline of a recording's plan, once it is edited.
fn edited(name: &str, edit: impl Fn(&mut Value)) -> String {
    let mut plan: Value = case_texts(name)[0].parse().unwrap();
    edit(&mut plan);
    explain_texts(&[&plan.to_string()]).summary.headline
}

#[test]
fn a_lost_disk_is_told_with_who_asked_for_it() {
    let lost = "This apply deletes 50 GiB of data by detaching disk vdb of `web`";
    leads(
        "disk-attached-outside",
        All,
        &format!("{lost}, which nobody asked for."),
    );
    leads(
        "disk-attached-outside",
        Text,
        &format!("{lost}, which may not be intended."),
    );
    leads(
        "disk-removed",
        All,
        "This apply deletes 4 GiB of data by detaching disk vdb of `web`, as requested.",
    );
    leads(
        "disk-removed",
        Plan,
        "This apply deletes up to 4 GiB of data by detaching disk vdb of `web`, as requested.",
    );
}

#[test]
fn an_edit_that_overshoots_is_named() {
    leads(
        "disk-cache-edited",
        All,
        "Changing `cache` replaces disk vdb of `web`, which deletes 4 GiB of data.",
    );
    leads(
        "report-persistent-disk-moved",
        All,
        "Changing `target` replaces disk vdb of `web`.",
    );
    leads(
        "pve-bpg-agent-timeout-restarts",
        All,
        "Changing `timeout` restarts `web`.",
    );
    leads("vm-memory-edited", All, "This apply restarts `web`.");
}

#[test]
fn nics_that_are_replaced_to_keep_their_order_are_counted() {
    leads("nic-keep-order", All, "Changing `model` replaces 3 NICs of `web`.");
    leads(
        "nic-address-changed",
        All,
        r#"Changing `ip` replaces NIC 0 of `web["eu-1"]`."#,
    );
}

#[test]
fn a_removed_block_that_overshoots_names_no_argument() {
    leads(
        "pve-bpg-first-nic-removed",
        All,
        "This apply detaches NIC net1 of `web`, and so does more than you asked.",
    );
    leads(
        "pve-bpg-inherited-nic-removed",
        All,
        "This apply detaches NIC net1 of `web`, as requested.",
    );
}

#[test]
fn a_rename_is_told_from_a_replacement() {
    leads(
        "core-renamed",
        All,
        "This apply deletes 4 GiB of data by destroying `web`, for what looks like a rename.",
    );
    leads(
        "core-replace-requested",
        All,
        "This apply deletes 4 GiB of data by replacing `web`, as requested.",
    );
}

#[test]
fn data_of_unknown_size_is_said_to_be_deleted_only_where_it_is() {
    leads(
        "vsphere-disk-removed",
        Text,
        "This apply deletes data by destroying disk `disk1` of `web`, as requested.",
    );
    leads(
        "vsphere-disk-removed-and-kept",
        All,
        "This apply detaches disk `data` of `web`, as requested.",
    );
}

#[test]
fn a_restart_for_two_reasons_is_not_said_to_be_unasked() {
    let both = |plan: &mut Value| plan["resource_changes"][0]["change"]["after"]["cpu"] = json!(4);
    assert_eq!(
        edited("vm-memory-changed-outside", |_| {}),
        "This apply restarts `web[0]`, which nobody asked for."
    );
    assert_eq!(
        edited("vm-memory-changed-outside", both),
        "This apply restarts `web[0]`, partly for a change that you did not ask for."
    );
}

#[test]
fn a_requested_loss_of_data_leads_and_shares_the_headline_with_a_surprise() {
    let beside = |address| {
        edited("nic-shadowed-block", |plan| {
            let deleted = change(address, &["delete"], json!({"id": "1", "size": 2048}), Value::Null);
            plan["resource_changes"].as_array_mut().unwrap().push(deleted);
        })
    };
    let surprise = "detaches NIC 1 of `web`, which nobody asked for.";
    assert_eq!(
        beside("opennebula_image.old"),
        format!("This apply deletes 2 GiB of data by destroying `old`, as requested, but {surprise}")
    );
    assert_eq!(beside("opennebula_acl.old"), format!("This apply {surprise}"));
}

#[test]
fn incomplete_inputs_never_get_a_calm_headline() {
    let targeted = |plan: &mut Value| plan["complete"] = json!(false);
    let doubt = "may do more than these incomplete inputs show.";
    assert_eq!(
        edited("vm-memory-edited", targeted),
        format!("This apply restarts `web`, but {doubt}")
    );
    assert_eq!(edited("vm-clean", targeted), format!("This apply {doubt}"));
    leads("vm-clean", Plan, "There are no changes.");
}

#[test]
fn what_is_unsettled_is_named() {
    let name = "pve-bpg-disk-attached-outside-then-disk-edit";
    leads(
        name,
        Plan,
        "This apply may do more to `disk` of `web` than these inputs show.",
    );
    leads(
        name,
        All,
        "Changing `size` detaches disk scsi5 (100 GiB on fast) of `web`.",
    );
    leads(
        "vm-console-password",
        Plan,
        "These inputs do not explain the change to `graphics` of `web`.",
    );
}

#[test]
fn a_plan_that_the_provider_refuses_says_why() {
    let errored = "Planning stopped at an error, so the plan may lack changes.";
    let refused = "The provider refuses to plan, because of an outside change to `size` on `web`.";
    says("vsphere-disk-grown-outside", All, &[refused, errored]);
    assert_eq!(edited("vsphere-clean", |plan| plan["errored"] = json!(true)), errored);
}

#[test]
fn what_does_not_lead_follows_with_the_worst_first() {
    let estate = [
        "This apply deletes 100 GiB of data by detaching disk vdb of `db`, which nobody asked for.",
        "This apply detaches NIC 0 of `proxy`, which nobody asked for.",
        "This apply restarts `api`.",
        "This apply silently ignores the change to `disk` of `worker`.",
    ];
    says("vm-estate", All, &estate);
    let locked = [
        "This apply fails on `web`.",
        "This apply silently ignores the change to `lock` of `web`.",
    ];
    says("report-locked-outside", All, &locked);
}

#[test]
fn a_surprise_that_destroys_nothing_now_is_named() {
    leads(
        "disk-hollow-block-satisfied",
        All,
        "On `web`, the apply after this one detaches disk vda.",
    );
    leads(
        "old-resize-not-implemented",
        All,
        "This apply silently ignores 2 changes to `web`.",
    );
    leads(
        "report-vlan-never-set",
        All,
        "This apply does not deliver what you asked for in `vlan_id` of `private`.",
    );
    leads("vsphere-thin-edited", All, "This apply fails on `web`.");
    leads(
        "vsphere-extra-config-cancels-power-off",
        All,
        "This apply may fail on `web`.",
    );
}

#[test]
fn a_calm_headline_claims_only_what_the_inputs_show() {
    leads(
        "pve-bpg-disk-grown",
        All,
        "This apply makes 1 change, and destroys and restarts nothing.",
    );
    leads(
        "pve-bpg-disk-grown",
        Text,
        "This apply makes 1 change, and a restart cannot be ruled out.",
    );
    leads("core-moved", All, "This apply changes only Terraform's state.");
    leads(
        "core-moved",
        Text,
        "This apply probably changes only Terraform's state.",
    );
    let unseen = "The server has a difference in `disk` of `web` that the plan does not show.";
    leads("disk-attached-outside-unseen", All, unseen);
}

#[test]
fn noise_is_counted_and_a_lone_situation_is_named_below() {
    let joined = "This is harmless: VM 849 (`module.app.opennebula_virtual_machine.web`) joined role haproxy.";
    says(
        "old-vm-group-members",
        All,
        &["The only difference is harmless noise.", joined],
    );
    says(
        "pve-bpg-description-whitespace",
        All,
        &["Both differences are harmless noise."],
    );
    says(
        "pve-bpg-old-template-addresses",
        All,
        &["All 5 differences are harmless noise."],
    );
}

#[test]
fn a_vm_that_is_gone_unseen_is_not_told_as_an_attribute() {
    let summary = crate::support::explain_case("vm-terminated-unseen").summary;
    assert_eq!(
        summary.headline,
        "This apply does not deliver what you asked for on `web`."
    );
    assert_eq!(
        summary.also,
        ["The plan misses this: the VM was terminated outside Terraform."]
    );
}
