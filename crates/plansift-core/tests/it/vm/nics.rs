use super::*;

fn network(groups: &str) -> String {
    format!(
        "<VNET><ID>20</ID><NAME>front</NAME><TEMPLATE><SECURITY_GROUPS>{groups}</SECURITY_GROUPS></TEMPLATE>\
         <AR_POOL><AR><AR_ID>0</AR_ID><IP>10.0.0.10</IP><SIZE>100</SIZE></AR></AR_POOL></VNET>"
    )
}

#[test]
fn only_the_network_tells_a_merged_group_from_one_that_was_removed() {
    let vm = Vm::new().managed(
        &nic(0, 20, "10.0.0.10", &[101, 102]),
        json!({"security_groups": [101, 102]}),
    );
    let vm = vm.config("nic", json!([{"network_id": 20, "security_groups": [101]}]));

    let merged = vm.clone().record(&network("0,102")).explain();
    let found = proves(
        &merged,
        "nic[0].security_groups",
        "merged-security-groups",
        Cause::Computed,
        Effect::Destructive,
    );
    assert_eq!(
        first_fix(found),
        "nic {\n  network_id      = 20\n  security_groups = [101, 102]\n}"
    );
    assert_eq!(merged.resources[0].outcome.recurs, Some(true));

    let removed = vm.clone().record(&network("0")).explain();
    proves(
        &removed,
        "nic[0].security_groups",
        "edited-device",
        Cause::Requested,
        Effect::Destructive,
    );
    assert_eq!(removed.resources[0].outcome.recurs, Some(false));

    let open = vm.explain();
    assert_eq!(
        (open.findings[0].cause, open.resources[0].outcome.recurs),
        (Cause::Unexplained, None)
    );
    assert_eq!(open.needs[0].command, "onevnet show -x 20");
}

#[test]
fn listing_group_zero_is_an_artefact_and_listing_another_is_requested() {
    let lists = |group: u32| {
        Vm::new()
            .managed(&nic(0, 20, "10.0.0.10", &[]), json!({}))
            .config("nic", json!([{"network_id": 20, "security_groups": [group]}]))
            .explain()
    };
    assert_eq!(
        first_fix(proves(
            &lists(0),
            "nic",
            "merged-security-groups",
            Cause::Provider,
            Effect::Destructive
        )),
        "nic {\n  network_id = 20\n}"
    );
    proves(&lists(5), "nic", "edited-device", Cause::Requested, Effect::Destructive);
}

#[test]
fn an_address_outside_the_network_leaves_the_vm_without_its_nic() {
    let moves_to = |ip: &str| {
        let vm = Vm::new()
            .managed(&nic(0, 20, "10.0.0.10", &[]), json!({"ip": "10.0.0.10"}))
            .record(&network("0"));
        vm.config("nic", json!([{"network_id": 20, "ip": ip}])).explain()
    };
    let (outside, inside) = (moves_to("10.0.0.110"), moves_to("10.0.0.109"));
    assert_eq!(
        (calls(&outside), outside.resources[0].outcome.fails),
        (vec!["detachnic 0"], Some(true))
    );
    assert_eq!(
        (calls(&inside), inside.resources[0].outcome.fails),
        (vec!["detachnic 0", "attachnic"], Some(false))
    );
}

#[test]
fn keeping_the_order_makes_a_surprise_of_a_plain_removal() {
    let vm = Vm::new()
        .managed(&nic(0, 20, "10.0.0.10", &[]), json!({"ip": "10.0.0.10"}))
        .managed(&nic(1, 21, "10.0.1.10", &[]), json!({"ip": "10.0.1.10"}));
    let vm = vm.config("nic", json!([{"network_id": 21, "ip": "10.0.1.10"}]));
    let (plain, ordered) = (vm.explain(), vm.both("keep_nic_order", json!(true)).explain());
    assert_eq!(
        (calls(&plain), plain.findings[0].surprise),
        (vec!["detachnic 0"], false)
    );
    assert_eq!(
        (calls(&ordered), ordered.findings[0].surprise),
        (vec!["detachnic 0", "detachnic 1", "attachnic"], true)
    );
}

#[test]
fn a_nic_with_several_groups_is_attached_and_then_apply_fails() {
    let adds = |groups: Value| {
        Vm::new()
            .config("nic", json!([{"network_id": 20, "security_groups": groups}]))
            .explain()
    };
    let several = adds(json!([101, 102]));
    proves(&several, "nic", "added-device", Cause::Requested, Effect::Fails);
    assert_eq!(calls(&several), ["attachnic"]);
    proves(
        &adds(json!([101])),
        "nic",
        "added-device",
        Cause::Requested,
        Effect::Update,
    );
}

#[test]
fn of_two_new_look_alikes_one_is_attached_twice() {
    let report = Vm::new()
        .config("nic", json!([{"network_id": 20}, {"network_id": 21}]))
        .explain();
    proves(&report, "nic[0]", "added-device", Cause::Requested, Effect::Duplicates);
    proves(&report, "nic[1]", "added-device", Cause::Requested, Effect::Ignored);
    assert_eq!(report.resources[0].outcome.recurs, Some(true));
}

#[test]
fn a_nic_cannot_go_while_its_alias_stays() {
    let alias = Device {
        attribute: "nic_alias",
        xml: "<NIC_ALIAS><NIC_ID>1</NIC_ID><NETWORK_ID>20</NETWORK_ID><PARENT>NIC0</PARENT></NIC_ALIAS>".to_owned(),
        entry: json!({"nic_id": 1, "network_id": 20, "parent": "NIC0"}),
    };
    let vm = Vm::new()
        .managed(&nic(0, 20, "10.0.0.10", &[]), json!({}))
        .managed(&alias, json!({}));
    assert_eq!(calls(&vm.explain()), ["detachnic 1", "detachnic 0"]);
    let stays = vm.config("nic_alias", json!([alias.entry])).explain();
    assert_eq!((calls(&stays), stays.resources[0].outcome.fails), (vec![], Some(true)));
}

#[test]
fn a_field_is_lent_by_an_earlier_block_only_if_the_nic_has_it_by_default() {
    let with_model = |id, network| {
        let nic = nic(id, network, &format!("10.0.{id}.10"), &[]);
        Device {
            xml: nic.xml.replace("</NIC>", "<MODEL>virtio</MODEL></NIC>"),
            ..nic
        }
    };
    let virtio = json!({"model": "virtio"});
    let vm = Vm::new()
        .managed(&with_model(0, 20), virtio.clone())
        .managed(&with_model(1, 21), virtio);
    let vm = vm.config(
        "nic",
        json!([{"network_id": 20, "model": "virtio"}, {"network_id": 21}]),
    );
    proves(
        &vm.explain(),
        "nic[1].model",
        "edited-device",
        Cause::Requested,
        Effect::Destructive,
    );
    let by_default = vm.machine("<NIC_DEFAULT><MODEL>virtio</MODEL></NIC_DEFAULT>").explain();
    proves(
        &by_default,
        "nic[1].model",
        "shadowed-block",
        Cause::Provider,
        Effect::Destructive,
    );
}
