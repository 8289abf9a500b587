//! The order of an update's steps, and the VM state that each needs.

use super::*;

fn off() -> Vm {
    Vm::new().both("state", json!(8)).both("lcmstate", json!(0))
}

fn with_context(vm: Vm) -> Vm {
    vm.machine("<CONTEXT><APP>old</APP><ETH0_MAC>02:00:00:00:00:00</ETH0_MAC></CONTEXT>")
        .state("context", json!({"APP": "old"}))
        .config("context", json!({"APP": "new"}))
}

#[test]
fn the_steps_run_in_the_providers_order() {
    let vm = with_context(Vm::new())
        .config("memory", json!(2048))
        .config("name", json!("shop"))
        .config("description", json!("new"));
    let report = vm
        .config("disk", json!([{"image_id": 10}]))
        .config("lock", json!("USE"))
        .explain();
    assert_eq!(
        calls(&report),
        [
            "rename",
            "update",
            "attach",
            "action poweroff",
            "resize",
            "action resume",
            "updateconf",
            "lock"
        ]
    );
    assert_eq!(report.resources[0].steps.len(), 8);
}

#[test]
fn a_vm_that_is_off_is_resized_without_a_restart() {
    let report = off().config("memory", json!(2048)).explain();
    proves(&report, "memory", "vm-resized", Cause::Requested, Effect::Update);
    assert_eq!(
        (calls(&report), report.resources[0].outcome.restarts),
        (vec!["resize"], Some(false))
    );
}

#[test]
fn the_first_error_stops_the_rest() {
    let vm = off()
        .managed(&disk(0, 10, "vda", 4096), json!({}))
        .config("name", json!("shop"))
        .config("description", json!("new"));
    let report = vm.explain();
    let effects = ["name", "description", "disk"].map(|path| finding(&report, Source::Plan, path).effect);
    assert_eq!(
        (calls(&report), effects),
        (vec!["rename", "update"], [Effect::Update, Effect::Fails, Effect::Fails])
    );
    assert_eq!(
        (report.resources[0].outcome.fails, report.resources[0].outcome.destroys),
        (Some(true), Some(false))
    );
}

#[test]
fn an_artefact_that_makes_apply_fail_is_not_harmless() {
    let section = json!([{"name": "FEATURES", "elements": {"acpi": "yes"}}]);
    let with_section = |vm: Vm| {
        vm.machine("<FEATURES><ACPI>yes</ACPI></FEATURES>")
            .config("template_section", section.clone())
            .explain()
    };
    assert!(with_section(Vm::new()).findings[0].harmless);
    proves(
        &with_section(off()),
        "template_section",
        "reserved-section",
        Cause::Provider,
        Effect::Fails,
    );
}

#[test]
fn a_context_edit_fails_beside_a_detached_nic_and_not_beside_a_new_one() {
    let vm = with_context(Vm::new()).managed(&nic(0, 20, "10.0.0.10", &[]), json!({}));
    let detached = vm.explain();
    assert_eq!(
        (calls(&detached), detached.resources[0].outcome.fails),
        (vec!["detachnic 0"], Some(true))
    );
    let added = vm
        .config(
            "nic",
            json!([{"network_id": 20}, {"network_id": 21, "model": "virtio"}]),
        )
        .explain();
    assert_eq!(calls(&added), ["attachnic", "updateconf"]);
}

#[test]
fn a_context_edit_erases_the_video_section() {
    let report = with_context(Vm::new())
        .machine("<VIDEO><TYPE>virtio</TYPE></VIDEO>")
        .explain();
    assert!(proves(&report, "context", "vm-setting", Cause::Requested, Effect::Destructive).surprise);
}

#[test]
fn a_locked_vm_refuses_a_change_unless_the_same_apply_unlocks_it() {
    let locked = Vm::new().both("lock", json!("USE")).config("name", json!("shop"));
    assert_eq!(locked.explain_without_record().resources[0].outcome.fails, Some(true));
    assert_eq!(
        calls(&locked.config("lock", json!("UNLOCK")).explain_without_record()),
        ["unlock", "rename"]
    );
}

#[test]
fn without_a_record_the_templates_sections_show_what_a_context_edit_probably_erases() {
    let edited = |section: &str| {
        let vm = with_context(Vm::new()).both("template_section_names", json!({section: ""}));
        let report = vm.explain_without_record();
        let edit = &report.findings[0];
        (edit.effect, edit.surprise, edit.settled_by.is_some())
    };
    assert_eq!(edited("VIDEO"), (Effect::Destructive, true, true));
    assert_eq!(edited("FEATURES"), (Effect::Update, false, true));
}
