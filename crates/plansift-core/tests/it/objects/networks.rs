use super::*;

#[test]
fn an_mtu_is_ignored_and_the_fix_sets_it_on_the_server() {
    let network = scene("virtual_network", json!({"mtu": 1500, "dns": "a"})).planned(json!({"mtu": 9000, "dns": "b"}));
    let mtu = network.finding(Source::Plan, "mtu");
    assert_eq!((mtu.effect, network.plan("dns").2), (Effect::Ignored, Effect::Update));
    assert!(code(&mtu).ends_with("'MTU=\"9000\"' > \"$file\" &&\nonevnet update 7 \"$file\" --append"));
}

#[test]
fn text_in_a_fix_stays_text() {
    let network = scene("virtual_network", json!({"bridge": "br0"}));
    let fix = |bridge| {
        code(
            &network
                .planned(json!({"bridge": bridge}))
                .finding(Source::Plan, "bridge"),
        )
        .to_owned()
    };
    assert!(fix("a'; $(x)").contains(r#"'BRIDGE="a'\''; $(x)"'"#));
    assert_eq!(fix("a\"\nVN_MAD=\"x"), "onevnet update 7");
}

#[test]
fn the_crash_on_security_groups_stops_what_comes_later() {
    let network = scene(
        "virtual_network",
        json!({"security_groups": [0], "cluster_ids": [1], "dns": "a", "name": "a"}),
    );
    let all = network.planned(json!({"security_groups": [5], "cluster_ids": [2], "dns": "b", "name": "b"}));
    let effects = ["cluster_ids", "security_groups", "dns", "name"].map(|path| all.plan(path).2);
    assert_eq!(effects, [Effect::Update, Effect::Fails, Effect::Fails, Effect::Fails]);
    assert_eq!(all.outcome(), "fails recurs");
}

#[test]
fn what_the_server_chose_for_a_reservation_is_noise_and_an_edit_is_not() {
    let state = json!({"reservation_vnet": 3, "reservation_ar_id": 0, "reservation_first_ip": "10.0.0.5"});
    let reservation = scene("virtual_network", state);
    let unset = reservation.planned(json!({"reservation_ar_id": -1, "reservation_first_ip": null}));
    assert_eq!(unset.plan("reservation_ar_id"), (Computed, Proven, Effect::None));
    assert_eq!(
        code(&unset.finding(Source::Plan, "reservation_first_ip")),
        "reservation_first_ip = \"10.0.0.5\""
    );
    let moved = reservation.planned(json!({"reservation_first_ip": "10.0.0.9"}));
    assert_eq!(moved.plan("reservation_first_ip"), (Requested, Likely, Effect::Ignored));
}

#[test]
fn a_reservation_excuses_only_the_defaults_of_what_it_inherits() {
    let reservation = scene(
        "virtual_network",
        json!({"reservation_vnet": 3, "mtu": 9000, "type": "dummy"}),
    );
    let defaults = reservation.planned(json!({"mtu": 1500, "type": "bridge"}));
    let edited = reservation.planned(json!({"mtu": 1400, "type": "fw"}));
    for path in ["mtu", "type"] {
        assert_eq!(defaults.plan(path), (Template, Proven, Effect::None));
        assert_eq!(edited.plan(path), (Requested, Likely, Effect::Ignored));
    }
    let written = defaults.written(json!({"mtu": {"constant_value": 1500}}));
    assert_eq!(written.plan("mtu"), (Requested, Likely, Effect::Ignored));
}

#[test]
fn a_vlan_id_that_never_arrived_shows_only_in_the_record() {
    let network = scene("virtual_network", json!({"vlan_id": "12"}));
    assert_eq!(network.record("VNET", "<VLAN_ID/>").unseen(), ["vlan_id"]);
    assert!(network.record("VNET", "<VLAN_ID>12</VLAN_ID>").unseen().is_empty());
    assert!(
        network
            .written(json!({"name": {}}))
            .record("VNET", "<VLAN_ID/>")
            .unseen()
            .is_empty()
    );
}

fn pool(range: &str) -> String {
    format!("<AR_POOL><AR><AR_ID>7</AR_ID>{range}</AR></AR_POOL>")
}

#[test]
fn an_unread_prefix_length_removes_the_range() {
    let ar = |length| json!({"ar": [{"id": "7", "ip6": "fd00::1", "size": 5, "prefix_length": length}]});
    let network = scene("virtual_network", ar("")).planned(ar("64"));
    let with = |length, leases| {
        let range = format!("<PREFIX_LENGTH>{length}</PREFIX_LENGTH><USED_LEASES>{leases}</USED_LEASES>");
        network.record("VNET", &pool(&range))
    };
    assert_eq!(with(64, 0).plan("ar"), (Provider, Proven, Effect::Destructive));
    assert_eq!(with(64, 0).outcome(), "destroys recurs");
    assert_eq!(with(48, 0).plan("ar"), (Requested, Proven, Effect::Destructive));
    assert_eq!(
        (with(64, 2).plan("ar").2, with(64, 2).outcome()),
        (Effect::Fails, "fails recurs".into())
    );
}

#[test]
fn a_range_that_was_resized_outside_is_added_twice() {
    let ar = json!({"ar": [{"ip4": "10.0.0.1", "size": 5}]});
    let added = scene("virtual_network", json!({"ar": []})).planned(ar.clone());
    assert_eq!(added.plan("ar").2, Effect::Update);
    let dropped = added.was(ar);
    assert_eq!(dropped.plan("ar"), (Drift, Likely, Effect::Unknown));
    let resized = dropped.record("VNET", &pool("<IP>10.0.0.1</IP><SIZE>9</SIZE>"));
    assert_eq!(resized.plan("ar"), (Drift, Proven, Effect::Duplicates));
    assert_eq!(
        dropped.record("VNET", "<AR_POOL/>").plan("ar"),
        (Drift, Proven, Effect::Update)
    );
}

fn range(leases: &[&str]) -> Scene {
    let state = json!({"virtual_network_id": 7, "ip4": "10.0.0.1", "size": 9, "mac": "02:01", "held_ips": leases});
    scene("virtual_network_address_range", state)
}

#[test]
fn a_range_is_moved_by_removing_it() {
    let edit = json!({"ip4": "10.0.1.1"});
    let moved = range(&[]).planned(edit.clone()).finding(Source::Plan, "ip4");
    assert_eq!((moved.effect, moved.surprise), (Effect::Destructive, true));
    assert_eq!(range(&["10.0.0.4"]).planned(edit).outcome(), "fails recurs");
    assert_eq!(
        range(&[]).planned(json!({"mac": "02:02"})).plan("mac").2,
        Effect::Ignored
    );
    assert_eq!(
        range(&["10.0.0.4"]).planned(json!({"size": 4})).plan("size").2,
        Effect::Update
    );
    assert_eq!(
        range(&["10.0.0.4"]).planned(json!({"size": 3})).plan("size").2,
        Effect::Fails
    );
}

#[test]
fn a_lease_is_noise_and_a_hold_by_hand_is_drift() {
    let leased = range(&["10.0.0.4"]).was(json!({"held_ips": []}));
    assert_eq!(leased.refresh("held_ips"), (Computed, Likely, Effect::None));
    let vm = leased.beside(
        "virtual_machine",
        json!({"id": "3", "nic": [{"computed_ip": "10.0.0.4"}]}),
    );
    let linked = vm.finding(Source::Refresh, "held_ips");
    assert!(
        linked.harmless
            && linked
                .title
                .contains("`opennebula_virtual_machine.other` took 10.0.0.4")
    );

    let by = |vm| {
        let lease = format!("<LEASES><LEASE><IP>10.0.0.4</IP><VM>{vm}</VM></LEASE></LEASES>");
        leased.record(
            "VNET",
            &pool(&format!("<IP>10.0.0.1</IP><SIZE>9</SIZE><MAC>02:01</MAC>{lease}")),
        )
    };
    assert_eq!(by(3).refresh("held_ips"), (Computed, Proven, Effect::None));
    assert_eq!(by(-1).refresh("held_ips"), (Drift, Proven, Effect::StateOnly));
}

#[test]
fn a_router_update_erases_the_rest() {
    let router = scene(
        "virtual_router",
        json!({"instance_template_id": 4, "description": "edge", "tags": {"a": "b"}}),
    );
    let tagged = router.planned(json!({"tags": {"a": "c"}}));
    let erased = tagged.finding(Source::Plan, "tags.a");
    assert_eq!(
        (erased.effect, erased.surprise, tagged.outcome()),
        (Effect::Destructive, true, "recurs".into())
    );
    assert!(code(&erased).contains(r#"printf '%s\n' 'A="c"' >"#));
    let added = router
        .planned(json!({"tags": {"a": "b", "new": "c"}}))
        .finding(Source::Plan, "tags.new");
    assert!(code(&added).contains(r#"'TEMPLATE_ID="4"' 'DESCRIPTION="edge"' 'A="b"' 'NEW="c"'"#));
    assert_eq!(router.planned(json!({"name": "new"})).plan("name").2, Effect::Update);
    assert_eq!(
        router.planned(json!({"tags_all": {"owner": "x"}})).plan("tags_all").2,
        Effect::Ignored
    );

    let afterwards = router.record(
        "VROUTER",
        "<TEMPLATE><DESCRIPTION>edge</DESCRIPTION><A>b</A></TEMPLATE>",
    );
    assert_eq!(
        afterwards.finding(Source::Server, "instance_template_id").rule,
        "opennebula/router-template-erased"
    );
}

#[test]
fn a_router_nic_is_replaced_over_the_groups_of_its_network() {
    let nic = scene(
        "virtual_router_nic",
        json!({"virtual_router_id": 1, "network_id": 7, "security_groups": [5, 9]}),
    );
    let nic = nic
        .planned(json!({"security_groups": [9]}))
        .forced_by("security_groups");
    let network = |groups| {
        nic.record(
            "VNET",
            &format!("<TEMPLATE><SECURITY_GROUPS>{groups}</SECURITY_GROUPS></TEMPLATE>"),
        )
    };
    assert_eq!(nic.plan("security_groups"), (Unexplained, Likely, Effect::Destructive));
    assert_eq!(
        network(5).plan("security_groups"),
        (Template, Proven, Effect::Destructive)
    );
    assert_eq!(network(5).outcome(), "destroys recurs");
    assert_eq!(
        code(&network(5).finding(Source::Plan, "security_groups")),
        "security_groups = [5, 9]"
    );
    assert_eq!(
        (network(9).plan("security_groups").0, network(9).outcome()),
        (Requested, "destroys".into())
    );
}
