use super::*;

fn user(cpu: i32) -> Scene {
    scene("user", json!({"quotas": [{"vm_quotas": [{"cpu": cpu, "memory": -1}]}]})).planned(json!({"quotas": []}))
}

#[test]
fn quotas_are_noise_only_when_usage_or_a_quota_resource_explains_them() {
    assert_eq!(user(-1).plan("quotas"), (Computed, Proven, Effect::None));
    let with = |cpu| {
        user(8).beside(
            "user_quotas",
            json!({"id": "7", "user_id": 7, "vm": [{"cpu": cpu, "memory": -1}]}),
        )
    };
    let linked = with(8).finding(Source::Plan, "quotas");
    assert!(linked.harmless && linked.why.contains("`opennebula_user_quotas.other`"));
    assert_eq!(with(4).plan("quotas"), (Requested, Likely, Effect::Ignored));
    assert_eq!(
        user(8).was(json!({"quotas": []})).plan("quotas"),
        (Drift, Proven, Effect::Ignored)
    );
    assert_eq!(user(8).outcome(), "recurs");
}

#[test]
fn a_new_limit_is_written() {
    let raised = user(8).planned(json!({"quotas": [{"vm_quotas": [{"cpu": 9, "memory": -1}]}]}));
    assert_eq!(
        (raised.plan("quotas").2, raised.outcome()),
        (Effect::Update, String::new())
    );
}

#[test]
fn a_quota_entry_without_limits_is_noise_and_one_with_limits_stays() {
    let (own, other) = (
        json!({"id": 1, "leases": 5}),
        |leases| json!({"id": 2, "leases": leases}),
    );
    let quotas = |leases| scene("group_quotas", json!({"network": [other(leases), own]}));
    assert_eq!(
        quotas(-1).planned(json!({"network": [own]})).plan("network"),
        (Computed, Proven, Effect::None)
    );
    assert_eq!(
        quotas(3).planned(json!({"network": [own]})).plan("network"),
        (Requested, Likely, Effect::Ignored)
    );
    assert_eq!(
        quotas(3).planned(json!({"network": [own, other(3)]})).plan("network"),
        (Computed, Proven, Effect::None)
    );
    assert_eq!(
        quotas(3)
            .planned(json!({"network": [own, other(4)]}))
            .plan("network[1].leases")
            .2,
        Effect::Update
    );
}

#[test]
fn lifting_a_limit_of_zero_is_a_real_change() {
    let leases = |limit| json!({"network": [{"id": 1, "leases": limit}]});
    let record = "<NETWORK_QUOTA><NETWORK><ID>1</ID><LEASES>0</LEASES></NETWORK></NETWORK_QUOTA>";
    let lifted = scene("group_quotas", leases(0))
        .planned(leases(-1))
        .record("GROUP", record);
    assert_eq!(lifted.plan("network"), (Requested, Proven, Effect::Update));
}

#[test]
fn a_group_takes_no_members_and_its_block_only_with_a_tag() {
    let block = |order| json!({"opennebula": [{"api_list_order": order}]});
    let group = scene("group", merged(&json!({"admins": [], "users": [1]}), &block("ASC")));
    assert_eq!(group.planned(json!({"admins": [1]})).plan("admins").2, Effect::Ignored);
    assert_eq!(group.planned(json!({"users": [1, 2]})).outcome(), "recurs");
    assert_eq!(group.planned(json!({"users": [2]})).outcome(), "");
    assert_eq!(group.planned(block("DESC")).plan("opennebula").2, Effect::Ignored);
    assert_eq!(
        group
            .planned(block("DESC"))
            .planned(json!({"tags": {"a": "b"}}))
            .plan("opennebula")
            .2,
        Effect::Update
    );
    assert_eq!(
        group.planned(block("asc")).plan("opennebula"),
        (Provider, Proven, Effect::None)
    );
}

#[test]
fn administrators_follow_their_own_resource() {
    let group = scene("group", json!({"admins": [1]})).was(json!({"admins": []}));
    let beside = |user| group.beside("group_admins", json!({"id": "7", "group_id": 7, "users_ids": [user]}));
    assert_eq!(beside(1).refresh("admins"), (Computed, Proven, Effect::None));
    assert_eq!(beside(2).refresh("admins").0, Drift);
}

#[test]
fn a_user_leaves_a_group_that_claims_it_unasked() {
    let user = scene("user", json!({"primary_group": 1, "groups": [5]}));
    let emptied = user.planned(json!({"groups": null}));
    assert_eq!(emptied.plan("groups"), (Requested, Likely, Effect::Update));
    let claimed = emptied.beside("group", json!({"id": "5", "users": [7]}));
    assert_eq!(claimed.plan("groups"), (Computed, Proven, Effect::Destructive));
    assert_eq!(
        user.planned(json!({"groups": [1, 5]})).plan("groups"),
        (Provider, Proven, Effect::None)
    );
    assert_eq!(user.planned(json!({"groups": [2, 5]})).plan("groups").0, Requested);
}

#[test]
fn a_new_password_is_written_and_never_shown() {
    let user = scene("user", json!({"password": "old-canary"})).planned(json!({"password": "new-canary"}));
    assert_eq!(user.plan("password"), (Requested, Proven, Effect::Update));
    assert!(!serde_json::to_string(&user.explain()).unwrap().contains("canary"));
}
