use plansift_core::report::{Fate, Loss};

use super::*;

fn root() -> Device {
    disk(0, 10, "vda", 4096)
}

fn data() -> Device {
    disk(1, 11, "vdb", 102_400)
}

/// Two disks, each with its target.
fn placed() -> Vm {
    Vm::new()
        .managed(&root(), json!({"target": "vda"}))
        .managed(&data(), json!({"target": "vdb"}))
}

fn block(image: i32, target: &str) -> Value {
    json!({"image_id": image, "target": target})
}

#[test]
fn a_shadowed_target_is_an_artefact_that_destroys_and_another_target_is_requested() {
    let vm = Vm::new().managed(&root(), json!({})).managed(&data(), json!({}));
    let report = vm
        .clone()
        .config("disk", json!([{"image_id": 10}, block(11, "vdb")]))
        .explain();
    let shadowed = proves(
        &report,
        "disk[1].target",
        "shadowed-block",
        Cause::Provider,
        Effect::Destructive,
    );
    assert_eq!(
        (shadowed.loses, shadowed.harmless, shadowed.surprise),
        (Some(Loss::Data), false, true)
    );
    assert_eq!(
        first_fix(shadowed),
        "disk {\n  image_id = 10\n}\n\ndisk {\n  image_id = 11\n}"
    );
    assert!(shadowed.avoid[0].ends_with("detaches disk vda and disk vdb."));
    assert_eq!(
        (calls(&report), report.resources[0].outcome.recurs),
        (vec!["detach 1", "attach"], Some(true))
    );
    let backup = report.next_steps[0].code.as_deref().unwrap();
    assert!(backup.contains("onevm disk-saveas 7 1 ") && !backup.contains("disk-saveas 7 0"));
    assert_eq!(
        report.resources[0]
            .devices
            .iter()
            .map(|device| device.fate)
            .collect::<Vec<_>>(),
        [Fate::Kept, Fate::Replaced]
    );

    let twin = vm.config("disk", json!([{"image_id": 10}, block(11, "vdc")])).explain();
    assert!(
        proves(
            &twin,
            "disk[1].target",
            "edited-device",
            Cause::Requested,
            Effect::Destructive
        )
        .surprise
    );
}

#[test]
fn pinning_a_size_is_harmless_pinning_a_target_is_not_and_a_larger_size_grows() {
    let asks = |block: Value| {
        Vm::new()
            .managed(&root(), json!({}))
            .config("disk", json!([merged(json!({"image_id": 10}), &block)]))
            .explain()
    };
    assert!(
        proves(
            &asks(json!({"size": 4096})),
            "disk",
            "pinned-field",
            Cause::Provider,
            Effect::None
        )
        .harmless
    );
    proves(
        &asks(json!({"target": "vda"})),
        "disk",
        "pinned-field",
        Cause::Provider,
        Effect::Destructive,
    );
    let grown = asks(json!({"size": 8192}));
    assert!(!proves(&grown, "disk", "disk-size", Cause::Requested, Effect::Update).surprise);
    assert_eq!(calls(&grown), ["diskresize 0"]);
    proves(
        &asks(json!({"size": 2048})),
        "disk",
        "disk-size",
        Cause::Requested,
        Effect::Ignored,
    );
}

#[test]
fn blocks_in_another_order_are_harmless_and_swapped_images_are_not() {
    let reordered = placed()
        .config("disk", json!([block(11, "vdb"), block(10, "vda")]))
        .explain();
    assert!(proves(&reordered, "disk", "reordered-blocks", Cause::Provider, Effect::None).harmless);

    let twin = placed()
        .config("disk", json!([block(11, "vda"), block(10, "vdb")]))
        .explain();
    assert!(
        twin.findings
            .iter()
            .all(|found| (found.cause, found.effect) == (Cause::Requested, Effect::Destructive))
    );
    assert_eq!(calls(&twin), ["detach 0", "detach 1", "attach", "attach"]);
}

#[test]
fn removing_the_first_block_is_one_finding_however_the_list_shifts() {
    let report = placed().config("disk", json!([block(11, "vdb")])).explain();
    assert!(
        !proves(
            &report,
            "disk[0]",
            "removed-device",
            Cause::Requested,
            Effect::Destructive
        )
        .surprise
    );
    assert_eq!((report.findings.len(), calls(&report)), (1, vec!["detach 0"]));
}

#[test]
fn only_the_template_tells_an_inherited_disk_from_ones_own() {
    let vm = Vm::new().under_0_3().managed(&root(), json!({}));
    let inherited = vm.clone().template("<DISK><IMAGE_ID>10</IMAGE_ID></DISK>").explain();
    assert_eq!(
        first_fix(proves(
            &inherited,
            "disk",
            "inherited-device",
            Cause::Template,
            Effect::Destructive
        )),
        "disk {\n  image_id = 10\n}"
    );

    let own = vm.clone().template("<DISK><IMAGE_ID>99</IMAGE_ID></DISK>").explain();
    proves(&own, "disk", "removed-device", Cause::Requested, Effect::Destructive);

    let open = vm.explain();
    assert_eq!(
        (open.findings[0].cause, open.findings[0].effect),
        (Cause::Unexplained, Effect::Destructive)
    );
    assert_eq!(open.needs[0].command, "onetemplate show -x 3");
}

#[test]
fn a_block_without_an_image_is_ignored_unless_the_disk_already_fits() {
    let asks = |size: u32| {
        Vm::new()
            .unmanaged(&root())
            .config("disk", json!([{"image_id": -1, "size": size}]))
            .explain()
    };
    let larger = asks(15360);
    let ignored = proves(
        &larger,
        "disk[0].size",
        "disk-without-image",
        Cause::Requested,
        Effect::Ignored,
    );
    assert_eq!(first_fix(ignored), "onevm disk-resize 7 0 15360");
    assert!(ignored.avoid[0].ends_with("attaches a second disk."));
    proves(
        &asks(4096),
        "disk[0].size",
        "disk-without-image",
        Cause::Provider,
        Effect::None,
    );
}

#[test]
fn a_block_without_an_image_that_claimed_the_disk_detaches_it_as_another_image_does() {
    let asks = |image: i32| {
        Vm::new()
            .managed(&root(), json!({"size": 4096}))
            .config("disk", json!([{"image_id": image, "size": 4096}]))
            .explain()
    };
    let hollow = asks(-1);
    let found = proves(
        &hollow,
        "disk[0].image_id",
        "disk-without-image-matches",
        Cause::Provider,
        Effect::Destructive,
    );
    assert_eq!(
        (first_fix(found), calls(&hollow)),
        ("disk {\n  image_id = 10\n  size     = 4096\n}", vec!["detach 0"])
    );
    proves(
        &asks(12),
        "disk[0].image_id",
        "edited-device",
        Cause::Requested,
        Effect::Destructive,
    );
}

#[test]
fn an_overwritten_driver_duplicates_the_disk_and_another_image_is_a_new_one() {
    let asks = |image: i32| {
        Vm::new()
            .unmanaged(&root())
            .config("disk", json!([{"image_id": image, "driver": "raw"}]))
            .explain()
    };
    let overwritten = asks(10);
    let found = proves(
        &overwritten,
        "disk[0].driver",
        "overwritten-field",
        Cause::Computed,
        Effect::Duplicates,
    );
    assert!(first_fix(found).contains(r#"--argjson value '[{"image_id": 10, "target": "vda"}]'"#));
    proves(&asks(12), "disk[0]", "added-device", Cause::Requested, Effect::Update);
}

#[test]
fn a_disk_grown_outside_is_attached_again_and_its_fix_saves_the_state_first() {
    let stored = json!([merged(root().entry, &json!({"size": 4096}))]);
    let vm = Vm::new()
        .stored("disk", stored)
        .config("disk", json!([{"image_id": 10, "size": 4096}]));
    let grown = vm.clone().unmanaged(&disk(0, 10, "vda", 20480)).explain();
    let found = proves(
        &grown,
        "disk[0].size",
        "dropped-from-state",
        Cause::Drift,
        Effect::Duplicates,
    );
    let script = first_fix(found);
    assert!(
        script.find("state pull") < script.find("state push") && script.contains(r#""size": 20480"#),
        "{script}"
    );
    assert_eq!(grown.summary.changes, 1, "the refresh tells of the same change");

    proves(&vm.explain(), "disk[0]", "added-device", Cause::Drift, Effect::Update);
    let unsure = vm.explain_without_record();
    assert_eq!(
        crate::support::verdict(finding(&unsure, Source::Plan, "disk")),
        (Cause::Drift, Confidence::Likely, Effect::Duplicates)
    );
}

#[test]
fn a_disk_attached_outside_is_detached_if_a_block_claims_it_and_reported_if_none_does() {
    let thin = Vm::new()
        .managed(&root(), json!({}))
        .managed(&data(), json!({}))
        .stored("disk", json!([root().entry]));
    let claimed = thin.config("disk", json!([{"image_id": 10}])).explain();
    proves(&claimed, "disk[1]", "claimed-device", Cause::Drift, Effect::Destructive);

    let vm = Vm::new().managed(&root(), json!({"target": "vda"}));
    let vm = vm.clone().config("disk", vm.before["disk"].clone());
    assert_eq!(vm.explain().findings, []);
    let unseen = vm.unmanaged(&data()).explain();
    assert_eq!(
        crate::support::verdict(finding(&unseen, Source::Server, "disk")),
        (Cause::Drift, Confidence::Proven, Effect::Remains)
    );
}

#[test]
fn a_block_for_an_imported_disk_is_an_artefact_and_one_for_another_image_is_not() {
    let imported = |image: i32| {
        let vm = Vm::new()
            .unmanaged(&root())
            .config("disk", json!([{"image_id": image}]));
        let mut entry = change(ADDRESS, &["update"], vm.before.clone(), vm.after.clone());
        entry["change"]["importing"] = json!({"id": "7"});
        explain_texts(&[&plan(&[entry], &[]), &vm.xml()])
    };
    proves(
        &imported(10),
        "disk",
        "already-attached",
        Cause::Provider,
        Effect::Duplicates,
    );
    proves(&imported(12), "disk", "added-device", Cause::Requested, Effect::Update);
}

#[test]
fn a_look_alike_crashes_the_provider_and_the_fix_avoids_shadowing() {
    let report = Vm::new()
        .managed(&root(), json!({}))
        .config("disk", json!([{"image_id": 10}, {"image_id": 11}]))
        .explain();
    // A target of its own would be shadowed by the first block, and the disk replaced on every apply.
    assert_eq!(
        first_fix(proves(
            &report,
            "disk[1]",
            "added-device",
            Cause::Requested,
            Effect::Fails
        )),
        "onevm disk-attach 7 --image 11"
    );
    assert_eq!(
        (calls(&report), report.resources[0].outcome.fails),
        (vec![], Some(true))
    );
}

#[test]
fn a_block_that_repeats_another_but_for_its_size_grows_the_first_disk() {
    let blocks = json!([{"image_id": 10, "size": 4096}, {"image_id": 10, "size": 8192}]);
    let report = Vm::new()
        .managed(&root(), json!({"size": 4096}))
        .config("disk", blocks)
        .explain();
    proves(&report, "disk[1]", "added-device", Cause::Requested, Effect::Ignored);
    assert_eq!(calls(&report), ["diskresize 0"]);
}

#[test]
fn a_secret_field_is_in_no_title_value_or_fix() {
    let vm = Vm::new()
        .managed(&root(), json!({}))
        .managed(&data(), json!({}))
        .config("disk", json!([{"image_id": 10}, block(11, "vdb")]));
    let mut entry = change(ADDRESS, &["update"], vm.before.clone(), vm.after.clone());
    entry["change"]["after_sensitive"] = json!({"disk": [{}, {"target": true}]});
    let report = explain_texts(&[&plan(&[entry], &[]), &vm.xml()]);
    assert_eq!(report.findings[0].effect, Effect::Destructive);
    assert!(!serde_json::to_string(&report).unwrap().contains("vdb"));
}

#[test]
fn of_two_disks_from_one_image_an_old_provider_detaches_the_first() {
    let first = json!({"target": "vda"});
    let vm = Vm::new()
        .under_0_3()
        .managed(&root(), first.clone())
        .managed(&disk(1, 10, "vdb", 4096), first);
    let report = vm.config("disk", json!([block(10, "vdb")])).explain();
    assert_eq!(calls(&report)[0], "detach 0");
    assert!(
        report
            .findings
            .iter()
            .any(|found| found.consequence.starts_with("Apply detaches disk vda."))
    );
}
