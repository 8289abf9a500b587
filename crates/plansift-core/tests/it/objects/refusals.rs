//! What the server refuses, and what it does beyond the request.

use plansift_core::report::Verdict;

use super::*;

impl Scene {
    fn deleted(&self) -> Self {
        Self {
            after: Value::Null,
            ..self.clone()
        }
    }
}

#[test]
fn a_group_is_emptied_before_it_is_deleted_since_1_0_1() {
    let group = scene("group", json!({"name": "dev"})).record("GROUP", "<NAME>dev</NAME><USERS><ID>3</ID></USERS>");
    assert_eq!(group.deleted().outcome(), "destroys");
    assert_eq!(group.version(Some("1.0.0")).deleted().outcome(), "fails recurs");
}

#[test]
fn an_edit_to_a_users_groups_ends_an_admin_role() {
    let user = scene("user", json!({"primary_group": 1, "groups": [100]})).planned(json!({"groups": [100, 101]}));
    let with_admin = |id| user.beside("group_admins", json!({"id": "100", "group_id": 100, "users_ids": [id]}));
    let found = with_admin(7).finding(Source::Plan, "groups");
    assert_eq!((found.effect, found.surprise), (Effect::Destructive, true));
    assert_eq!(code(&found), "oneuser addgroup 7 101");
    assert_eq!(with_admin(8).explain().summary.verdict, Verdict::AsPlanned);
}

/// Range 7 of network 7.
fn range(in_network: &str, leases: &str) -> Scene {
    let body =
        format!("{in_network}<AR_POOL><AR><AR_ID>7</AR_ID><SIZE>10</SIZE><LEASES>{leases}</LEASES></AR></AR_POOL>");
    scene(
        "virtual_network_address_range",
        json!({"virtual_network_id": 7, "size": 10}),
    )
    .record("VNET", &body)
}

#[test]
fn a_range_is_held_by_its_networks_lock() {
    let grown = |lock| range(lock, "").planned(json!({"size": 20})).outcome();
    assert_eq!(grown("<LOCK><LOCKED>1</LOCKED></LOCK>"), "fails recurs");
    assert_eq!(grown("<LOCK><LOCKED>3</LOCKED></LOCK>"), "");
}

#[test]
fn any_lease_keeps_a_range_from_being_deleted() {
    for holder in ["<VNET>9</VNET>", "<VROUTER>2</VROUTER>", "<VM>-1</VM>"] {
        let lease = format!("<LEASE><IP>10.0.0.1</IP>{holder}</LEASE>");
        assert_eq!(range("", &lease).deleted().outcome(), "fails recurs", "{holder}");
    }
    assert_eq!(range("", "").deleted().outcome(), "destroys");
}

#[test]
fn an_old_provider_reads_a_lease_as_a_hold() {
    let cause = |holder: &str| {
        let mut range = range("", &format!("<LEASE><IP>10.0.0.1</IP>{holder}</LEASE>")).version(Some("1.1.0"));
        range.before["hold_ips"] = json!(["10.0.0.1"]);
        range.plan("hold_ips").0
    };
    assert_eq!((cause("<VM>4</VM>"), cause("<VM>-1</VM>")), (Provider, Requested));
}

#[test]
fn a_persistent_image_in_use_is_saved_through_its_vm() {
    let backup = |vms: &str| {
        let image = scene("image", json!({"persistent": true, "timeout": 10}));
        let mut image = image.record("IMAGE", &format!("<PERSISTENT>1</PERSISTENT><VMS>{vms}</VMS>"));
        let vm = json!({"id": "4", "disk": [{"image_id": 7, "disk_id": 2}]});
        let address = "opennebula_virtual_machine.it";
        image.others.push(change(address, &["delete"], vm, Value::Null));
        image.deleted().explain().next_steps.remove(0).code.unwrap()
    };
    assert!(backup("<ID>4</ID>").contains("onevm disk-saveas 4 2 "));
    assert!(backup("").contains("oneimage clone 7"));
}

#[test]
fn a_new_datastore_with_its_type_in_capitals_is_replaced_by_the_next_apply() {
    let verdict = |kind| {
        let made = change(
            "opennebula_datastore.it",
            &["create"],
            Value::Null,
            json!({"type": kind}),
        );
        explain_texts(&[&plan(&[made], &[])]).summary.verdict
    };
    assert_eq!(
        (verdict("IMAGE"), verdict("image")),
        (Verdict::Surprises, Verdict::AsPlanned)
    );
}

#[test]
fn without_a_record_a_vm_of_the_plan_may_keep_an_image_or_a_network() {
    for (type_name, blocks, argument) in [("image", "disk", "image_id"), ("virtual_network", "nic", "network_id")] {
        let outcome = |used: u32| {
            let vm = json!({"id": "9", blocks: [{argument: used}]});
            let report = scene(type_name, json!({}))
                .beside("virtual_machine", vm)
                .deleted()
                .explain();
            let own = report.resources.iter().find(|it| it.address.ends_with(".it")).unwrap();
            (
                own.outcome.destroys,
                own.outcome.fails,
                own.notes.concat().contains("in use by `"),
            )
        };
        assert_eq!(outcome(7), (Some(true), None, true), "{type_name}");
        assert_eq!(outcome(8), (Some(true), Some(false), false), "{type_name}");
    }
}
