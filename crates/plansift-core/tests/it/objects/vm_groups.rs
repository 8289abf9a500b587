use super::*;

fn role(anti: &[u32]) -> Value {
    json!({"role": [{"id": 0, "name": "web", "policy": "NONE", "host_affined": [], "host_anti_affined": anti}]})
}

fn roles(anti: &str, vms: &str) -> String {
    format!(
        "<ROLES><ROLE><ID>0</ID><NAME>web</NAME><POLICY>NONE</POLICY>\
         <HOST_ANTI_AFFINED>{anti}</HOST_ANTI_AFFINED><VMS>{vms}</VMS></ROLE></ROLES>"
    )
}

#[test]
fn a_new_member_is_named_and_harmless() {
    let report = explain_case("old-vm-group-members");
    let joined = finding(&report, Source::Refresh, "role[0].vms");
    assert!(joined.harmless);
    assert_eq!(
        joined.title,
        "VM 849 (`module.app.opennebula_virtual_machine.web`) joined role haproxy"
    );
}

#[test]
fn a_policy_that_changes_beside_the_members_is_drift() {
    let group = scene(
        "virtual_machine_group",
        json!({"role": [{"name": "web", "policy": "NONE", "vms": [4]}]}),
    );
    let group = group.version(Some("0.3.0"));
    let joined = group.was(json!({"role": [{"name": "web", "policy": "NONE", "vms": []}]}));
    assert_eq!(joined.refresh("role"), (Computed, Proven, Effect::None));
    let edited = group.was(json!({"role": [{"name": "web", "policy": "AFFINED", "vms": []}]}));
    assert_eq!(edited.refresh("role[0].policy"), (Drift, Proven, Effect::StateOnly));
    assert_eq!(edited.refresh("role[0].vms"), (Computed, Proven, Effect::None));
}

#[test]
fn the_recorded_misreading_recurs_and_changes_nothing() {
    let report = explain_case("res-anti-affinity-misread");
    assert_eq!(
        verdict(finding(&report, Source::Plan, "role")),
        (Provider, Proven, Effect::None)
    );
    assert_eq!(outcome(&report), "recurs");
}

#[test]
fn misread_hosts_need_an_old_release_and_a_server_that_has_them() {
    let group = scene("virtual_machine_group", role(&[5])).planned(role(&[3, 4, 5]));
    let old = group.version(Some("1.3.0"));
    assert_eq!(old.plan("role"), (Provider, Likely, Effect::None));
    assert_eq!(
        old.record("VM_GROUP", &roles("3,4,5", "")).plan("role"),
        (Provider, Proven, Effect::None)
    );
    assert_eq!(
        old.record("VM_GROUP", &roles("4,5", "")).plan("role"),
        (Requested, Proven, Effect::Ignored)
    );
    assert_eq!(group.plan("role"), (Requested, Likely, Effect::Ignored));
}

#[test]
fn only_the_record_shows_that_a_group_has_no_member() {
    let group = scene("virtual_machine_group", role(&[5])).version(Some("1.3.0"));
    let tagged = group.planned(json!({"tags": {"team": "web"}}));
    assert_eq!(tagged.outcome(), "fails?");
    assert!(tagged.explain().needs[0].command.contains("onevmgroup show"));
    assert_eq!(tagged.record("VM_GROUP", &roles("5", "")).outcome(), "");
}

#[test]
fn members_make_any_update_fail() {
    let group = scene("virtual_machine_group", role(&[5])).version(Some("1.3.0"));
    let tagged = group.planned(json!({"tags": {"team": "web"}}));
    assert_eq!(
        tagged.record("VM_GROUP", &roles("5", "")).plan("tags.team").2,
        Effect::Update
    );
    assert_eq!(
        tagged.record("VM_GROUP", &roles("5", "12")).plan("tags.team").2,
        Effect::Fails
    );
    let member = tagged.beside("virtual_machine", json!({"id": "12", "vmgroup": [{"vmgroup_id": 7}]}));
    assert!(
        member
            .finding(Source::Plan, "tags.team")
            .consequence
            .contains("`opennebula_virtual_machine.other`")
    );

    let misread = group.planned(role(&[4, 5])).record("VM_GROUP", &roles("4,5", "12"));
    assert_eq!(misread.plan("role"), (Provider, Proven, Effect::Fails));
    let renamed = group
        .planned(json!({"name": "new"}))
        .record("VM_GROUP", &roles("5", "12"));
    assert_eq!(renamed.plan("name").2, Effect::Update);
}
