use super::*;

fn replaced_for_template(vm: &Vm) -> Report {
    let mut entry = change(ADDRESS, &["delete", "create"], vm.before.clone(), vm.after.clone());
    entry["change"]["replace_paths"] = json!([["template_id"]]);
    explain_texts(&[&plan(&[entry], &[]), &vm.xml()])
}

fn made_with(vm: Vm, disks: Value) -> Report {
    let vm = vm.config("disk", disks).config("id", Value::Null);
    vm.explain_with(&[&plan(
        &[change(ADDRESS, &["create"], Value::Null, vm.after.clone())],
        &[],
    )])
}

#[test]
fn an_import_is_replaced_for_its_own_template_and_another_template_is_requested() {
    let imported = Vm::new()
        .state("template_id", Value::Null)
        .config("disk", json!([{"image_id": 10}]));
    let report = replaced_for_template(&imported);
    let found = proves(
        &report,
        "template_id",
        "imported-vm",
        Cause::Provider,
        Effect::Destructive,
    );
    assert!(first_fix(found).contains("ignore_changes = [template_id, disk]"));
    proves(
        &replaced_for_template(&imported.config("template_id", json!(4))),
        "template_id",
        "template-changed",
        Cause::Requested,
        Effect::Destructive,
    );
}

#[test]
fn a_block_without_an_image_is_caught_before_the_vm_is_made() {
    let vm = Vm::new().template("<DISK><IMAGE>ubuntu's image</IMAGE></DISK>");
    let report = made_with(vm.clone(), json!([{"image_id": -1, "size": 15360}]));
    let found = proves(
        &report,
        "disk[0].size",
        "disk-without-image",
        Cause::Requested,
        Effect::Ignored,
    );
    assert_eq!(
        first_fix(found),
        r"oneimage list --list ID,USER,NAME --filter 'NAME=ubuntu'\''s image'"
    );

    let twin = made_with(vm, json!([{"image_id": 10, "size": 15360}]));
    assert_eq!(
        (twin.summary.surprises, twin.resources[0].outcome.recurs),
        (0, Some(false))
    );
}

#[test]
fn a_new_vm_that_will_be_misread_is_warned_of() {
    let report = made_with(Vm::new(), json!([{"image_id": 10}, {"image_id": 11, "target": "vdb"}]));
    assert_eq!(report.resources[0].outcome.recurs, Some(true));
    let made = &report.findings[0];
    assert!(made.surprise && made.consequence.ends_with("detaches disk vdb."));
    assert!(first_fix(made).contains("target   = \"sda\""), "{made:#?}");
}

#[test]
fn a_terminated_vm_is_reported_under_an_empty_plan() {
    let report = Vm::new().both("state", json!(6)).both("lcmstate", json!(0)).explain();
    assert_eq!(
        finding(&report, Source::Server, "state").rule,
        "opennebula/terminated-vm"
    );
}
