//! Advice is tried on a rebuild and on every VM that shares the block, and says all that it changes.

use plansift_core::report::Fix;

use super::*;

const TYPE: &str = "opennebula_virtual_machine";

pub(super) fn root() -> Device {
    disk(0, 10, "vda", 4096)
}

/// A block with only an image, before a block that it shadows.
pub(super) fn shadowed(second: Value) -> Vm {
    Vm::new()
        .managed(&root(), json!({}))
        .managed(&disk(1, 11, "vdb", 20480), json!({}))
        .config(
            "disk",
            json!([{"image_id": 10}, merged(json!({"image_id": 11}), &second)]),
        )
}

/// Its block asks for 8 GiB, and the disk has that.
fn sized() -> Vm {
    Vm::new()
        .managed(&disk(0, 10, "vda", 8192), json!({"size": 8192}))
        .config("disk", json!([{"image_id": 10, "size": 8192}]))
}

/// The same block, where the disk was grown on the server and has dropped out of state.
pub(super) fn grown() -> Vm {
    let was = sized();
    Vm::new()
        .stored("disk", was.before["disk"].clone())
        .unmanaged(&disk(0, 10, "vda", 20480))
        .config("disk", was.after["disk"].clone())
}

/// The plan of VMs named `web`, with ids from 7, and their records.
pub(super) fn fleet(vms: &[(&str, Vm)]) -> (Value, Vec<String>) {
    let (mut changes, mut drift, mut records) = (Vec::new(), Vec::new(), Vec::new());
    for (id, (address, vm)) in (7..).zip(vms) {
        let own: Value = serde_json::from_str(&vm.clone().both("id", json!(id.to_string())).plan()).unwrap();
        let (module, _) = address.split_once(TYPE).unwrap();
        let mut place = json!({"address": address});
        if let Some(module) = module.strip_suffix('.') {
            place["module_address"] = json!(module);
        }
        changes.push(merged(own["resource_changes"][0].clone(), &place));
        drift.extend(own["resource_drift"].get(0).map(|one| merged(one.clone(), &place)));
        records.push(vm.xml().replace("<ID>7<", &format!("<ID>{id}<")));
    }
    (serde_json::from_str(&plan(&changes, &drift)).unwrap(), records)
}

pub(super) fn explain_fleet((plan, records): (Value, Vec<String>)) -> Report {
    let plan = plan.to_string();
    let texts: Vec<_> = [&plan].into_iter().chain(&records).map(String::as_str).collect();
    explain_texts(&texts)
}

fn counted(vms: impl IntoIterator<Item = Vm>) -> Report {
    let vms: Vec<_> = vms.into_iter().collect();
    let addresses: Vec<_> = (0..vms.len()).map(|index| format!("{ADDRESS}[{index}]")).collect();
    let vms: Vec<_> = addresses.iter().map(String::as_str).zip(vms).collect();
    explain_fleet(fleet(&vms))
}

/// The fixes of the first VM's first planned finding that has any.
pub(super) fn fixes(report: &Report) -> &[Fix] {
    let has_fixes = |found: &&Finding| found.source == Source::Plan && !found.fixes.is_empty();
    let found = report.findings.iter().filter(has_fixes);
    &found
        .min_by_key(|found| &found.address)
        .expect("a finding has fixes")
        .fixes
}

pub(super) fn code(fix: &Fix) -> &str {
    fix.code.as_deref().unwrap_or_default()
}

#[track_caller]
fn assert_warns(fix: &Fix, words: &str) {
    assert!(fix.caution.as_deref().unwrap_or_default().contains(words), "{fix:#?}");
}

#[test]
fn a_fix_that_harms_a_sibling_says_so_and_goes_last() {
    let report = counted([grown(), sized()]);
    let [ignore, repair, remove] = fixes(&report) else {
        panic!("{report:#?}")
    };
    assert!(code(ignore).contains("ignore_changes = [disk]"));
    assert_warns(ignore, &format!("shared by `{ADDRESS}[0]` and `{ADDRESS}[1]`"));
    for harmful in [repair, remove] {
        assert_warns(harmful, &format!("`{ADDRESS}[1]`, where apply then detaches disk vda"));
    }

    let alone = counted([grown()]);
    assert!(code(&fixes(&alone)[0]).contains("state push"));
    assert!(!format!("{:?}", fixes(&alone)).contains("reaches"));
}

#[test]
fn a_fix_that_suits_every_sibling_stays_first() {
    let vm = shadowed(json!({"target": "vdb"}));
    let report = counted([vm.clone(), vm]);
    let first = &fixes(&report)[0];
    assert!(
        code(first).starts_with("disk {") && first.caution.is_none(),
        "{first:#?}"
    );
    assert_warns(&fixes(&report)[1], "unless its state is repaired first");
}

#[test]
fn declaring_one_vms_disk_would_attach_one_to_its_sibling() {
    let plain = Vm::new()
        .managed(&root(), json!({}))
        .config("disk", json!([{"image_id": 10}]));
    let claimed = plain.clone().stored("disk", plain.before["disk"].clone());
    let claimed = claimed.managed(&disk(1, 11, "vdb", 1024), json!({}));
    let report = counted([claimed.clone(), plain]);
    assert!(code(&fixes(&report)[0]).contains("ignore_changes"));
    assert_warns(&fixes(&report)[1], &format!("also reaches `{ADDRESS}[1]`"));
    assert!(code(&fixes(&counted([claimed]))[0]).contains("image_id = 11"));
}

#[test]
fn two_calls_share_a_block_only_if_they_have_one_source() {
    let first_fix = |other_source: &str| {
        let (a, b) = (format!("module.a.{ADDRESS}"), format!("module.b.{ADDRESS}"));
        let (mut plan, records) = fleet(&[(&a, grown()), (&b, sized())]);
        let calls = json!({"a": {"source": "./vm", "module": {}}, "b": {"source": other_source, "module": {}}});
        plan["configuration"] = json!({"root_module": {"module_calls": calls}});
        code(&fixes(&explain_fleet((plan, records)))[0]).to_owned()
    };
    assert!(first_fix("./modules/../vm/").contains("ignore_changes"));
    assert!(first_fix("./db").contains("state push"));
}

#[test]
fn a_fleet_is_tried_by_shape_up_to_a_limit() {
    let with_address = |host: u32| {
        let own = nic(0, 5, &format!("10.0.0.{host}"), &[]);
        sized()
            .managed(&own, json!({}))
            .config("nic", json!([{"network_id": 5}]))
    };
    let alike = counted([grown()].into_iter().chain((1..=30).map(with_address)));
    assert_warns(&fixes(&alike)[1], &format!("`{ADDRESS}[1]` and 29 more like it, where"));

    let of_size = |size| {
        let second = disk(1, 11, "vdb", size);
        let vm = Vm::new().managed(&root(), json!({})).managed(&second, json!({}));
        vm.config("disk", shadowed(json!({"target": "vdb"})).after["disk"].clone())
    };
    assert!(code(&fixes(&counted((1..=8).map(of_size)))[0]).starts_with("disk {"));
    let unlike = counted((1..=9).map(of_size));
    assert!(code(&fixes(&unlike)[0]).contains("ignore_changes"));
    assert_warns(
        &fixes(&unlike)[1],
        "and 5 more. The edit reaches them all, and was not tried",
    );
}

#[test]
fn any_untried_edit_names_the_instances_that_it_reaches() {
    let locked = Vm::new().state("lock", json!("USE")).config("lock", json!("ALL"));
    let explain = |vms: &[(&str, Vm)]| explain_fleet((fleet(vms).0, Vec::new()));
    let (a, b) = (format!("{ADDRESS}[\"a\"]"), format!("{ADDRESS}[\"b\"]"));
    let shared = explain(&[(&a, locked.clone()), (&b, Vm::new())]);
    assert_warns(
        &fixes(&shared)[0],
        &format!("`{b}`. The edit reaches them all, and was not tried"),
    );
    assert_eq!(fixes(&explain(&[(&a, locked)]))[0].caution, None);
}

#[test]
fn a_fix_that_a_rebuild_would_feel_says_what_is_lost_and_goes_last() {
    let report = shadowed(json!({"size": 20480, "target": "vdb"})).explain();
    let [repair, drop] = fixes(&report) else {
        panic!("{report:#?}")
    };
    assert!(code(repair).contains("#     size     = 20480"));
    assert!(repair.summary.ends_with("this sets `target` in block 1."));
    assert!(drop.summary.contains("drops `size` and `target` from block 2"));
    assert_warns(drop, "rebuilt, it goes without the `size` that block 2 now asks for.");

    let twin = shadowed(json!({"target": "vdb"})).explain();
    assert!(fixes(&twin)[0].summary.contains("drops `target` from block 2"));
    assert_eq!(fixes(&twin)[0].caution, None);
}

#[test]
fn a_rebuild_keeps_its_firewall() {
    let report = Vm::new()
        .managed(&nic(0, 5, "10.0.0.5", &[]), json!({}))
        .managed(&nic(1, 6, "10.0.1.5", &[194]), json!({}))
        .config(
            "nic",
            json!([{"network_id": 5}, {"network_id": 6, "ip": "10.0.1.5", "security_groups": [194]}]),
        )
        .explain();
    assert!(code(&fixes(&report)[0]).contains("security_groups = [194]"));
    assert_warns(
        &fixes(&report)[1],
        "without the `ip` and `security_groups` that block 2",
    );
}

#[test]
fn a_fix_keeps_references_and_never_guesses_an_expression() {
    let with_image = |expression: Value, variable: u32| {
        let (mut plan, records) = fleet(&[(ADDRESS, shadowed(json!({"target": "vdb"})))]);
        let blocks = json!([{"image_id": {"constant_value": 10}}, {"image_id": expression, "target": {"constant_value": "vdb"}}]);
        let resource = json!({"address": ADDRESS, "expressions": {"disk": blocks}});
        plan["configuration"] = json!({"root_module": {"resources": [resource]}});
        plan["variables"] = json!({"image": {"value": variable}});
        let image = change(
            "opennebula_image.data",
            &["no-op"],
            json!({"id": "11"}),
            json!({"id": "11"}),
        );
        plan["resource_changes"].as_array_mut().unwrap().push(image);
        let report = explain_fleet((plan, records));
        let written = |fix| code(fix).rsplit_once("image_id = ").unwrap().1.lines().next().unwrap();
        assert_eq!(written(&fixes(&report)[0]), written(&fixes(&report)[1]));
        written(&fixes(&report)[0]).to_owned()
    };
    let resource = json!({"references": ["opennebula_image.data.id", "opennebula_image.data"]});
    assert_eq!(with_image(resource, 11), "opennebula_image.data.id");
    let variable = json!({"references": ["var.image"]});
    assert_eq!(with_image(variable.clone(), 11), "var.image");
    assert_eq!(with_image(variable, 10), "... # keep your expression, with var.image");
    assert_eq!(with_image(json!({"constant_value": 11}), 11), "11");
}

#[test]
fn blocks_that_a_dynamic_block_makes_are_not_for_pasting() {
    let (mut plan, records) = fleet(&[(ADDRESS, shadowed(json!({"target": "vdb"})))]);
    plan["configuration"] = json!({"root_module": {"resources": [{"address": ADDRESS, "expressions": {}}]}});
    assert_warns(&fixes(&explain_fleet((plan, records)))[0], "`dynamic \"disk\"`");
}

#[test]
fn two_size_only_blocks_get_their_sizes() {
    let asks = |sizes: [u32; 2]| {
        let vm = Vm::new().unmanaged(&root()).unmanaged(&disk(1, 11, "vdb", 4096));
        let blocks = sizes.map(|size| json!({"image_id": -1, "size": size}));
        vm.config("disk", json!(blocks)).explain()
    };
    let report = asks([8192, 20480]);
    let lines: Vec<_> = code(&fixes(&report)[0]).lines().collect();
    assert!(matches!(
        lines[..],
        ["onevm disk-resize 7 0 8192 &&", wait, "onevm disk-resize 7 1 20480"] if wait.starts_with("while ")
    ));
    assert_eq!(fixes(&asks([4096, 4096]))[0].code, None);
}

#[test]
fn a_block_for_the_templates_disk_gets_its_larger_size() {
    let asks = |size: u32| {
        let vm = Vm::new()
            .unmanaged(&root())
            .both("template_disk", json!([root().entry]));
        vm.config("disk", json!([{"image_id": 10, "size": size}])).explain()
    };
    let report = asks(8192);
    let script = code(&fixes(&report)[0]);
    assert!(script.starts_with("onevm disk-resize 7 0 8192 &&") && script.contains("state push"));
    assert!(fixes(&asks(4096))[0].summary.contains("remove the block"));
}

#[test]
fn a_new_cache_is_had_through_a_copy_unless_others_share_the_block() {
    let vm = sized().config("disk", json!([{"image_id": 10, "size": 8192, "cache": "none"}]));
    let report = vm.explain();
    let script = code(&fixes(&report)[0]);
    let order = [
        "onevm poweroff 7",
        "disk-saveas 7 0",
        "onevm resume 7",
        "cache    = \"none\"",
    ];
    assert!(order.map(|words| script.find(words).expect(words)).is_sorted());
    assert!(!script.contains("state push"));
    assert_warns(&fixes(&report)[1], "without the `cache`");

    let recreating = vm.clone().both("on_disk_change", json!("RECREATE")).explain();
    assert!(fixes(&recreating).iter().all(|fix| !code(fix).contains("disk-saveas")));

    let shared = counted([vm.clone(), vm]);
    assert!(fixes(&shared)[0].summary.contains("leave its block as it was"));
    assert_warns(fixes(&shared).last().unwrap(), "where apply then detaches disk vda");

    let behind_thin_block = shadowed(json!({"cache": "none"})).explain();
    let script = code(&fixes(&behind_thin_block)[0]);
    assert!(script.contains("disk-saveas 7 1") && script.contains("state push"));
}

#[test]
fn an_imported_vm_keeps_its_blocks() {
    let vm = Vm::new().unmanaged(&root()).config("disk", json!([{"image_id": 10}]));
    let (mut plan, records) = fleet(&[(ADDRESS, vm.both("template_tags", json!({})))]);
    let stored = explain_fleet((plan.clone(), records.clone()));
    assert!(!code(&fixes(&stored)[0]).contains("terraform import"));

    plan["resource_changes"][0]["change"]["importing"] = json!({"id": "7"});
    let report = explain_fleet((plan, records));
    let first = &fixes(&report)[0];
    assert!(code(first).contains(&format!("terraform import {ADDRESS} 7")));
    assert!(first.summary.ends_with("The `disk` blocks stay as they are."));
}

#[test]
fn look_alike_disks_each_get_a_target() {
    let adds = |blocks: &[Value]| {
        let all = [&[json!({"image_id": 10, "target": "vda"})], blocks].concat();
        let vm = Vm::new().managed(&root(), json!({"target": "vda"}));
        vm.config("disk", json!(all)).explain()
    };
    let report = adds(&[json!({"image_id": 11}), json!({"image_id": 12})]);
    let blocks = code(&fixes(&report)[0]);
    assert!(blocks.contains("11\n  target   = \"vdb\"") && blocks.contains("12\n  target   = \"vdc\""));
    assert!(
        adds(&[json!({"image_id": 11})])
            .findings
            .iter()
            .all(|found| found.fixes.is_empty())
    );
}

#[test]
fn updateconf_is_offered_whole_and_only_for_a_section_that_it_takes() {
    let fix_for = |name: &str| {
        let section = json!([{"name": name, "elements": {"ACPI": "it's"}}]);
        fixes(&Vm::new().config("template_section", section).explain())[0].clone()
    };
    let features = fix_for("FEATURES");
    assert!(code(&features).contains(r#"'FEATURES=[ACPI="it'\''s"]'"#));
    assert!(code(&features).ends_with("onevm updateconf 7 \"$file\" --append"));
    for name in ["TOPOLOGY", "NIC_DEFAULT"] {
        let fix = fix_for(name);
        assert!(fix.summary.contains("rebuilt") && !format!("{fix:?}").contains("updateconf"));
    }
}

#[test]
fn a_finding_names_its_device_as_the_list_does() {
    let report = shadowed(json!({"target": "vdb"}))
        .config("name", json!("www"))
        .explain();
    let device = |path| finding(&report, Source::Plan, path).device.as_deref();
    assert_eq!(device("disk"), Some(&*report.resources[0].devices[1].name));
    assert_eq!((device("disk"), device("name")), (Some("vdb"), None));
}
