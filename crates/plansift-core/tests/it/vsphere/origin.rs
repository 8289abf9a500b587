//! Templates, imports and new VMs.

use plansift_core::report::{Cause, Confidence, Effect, Verdict};
use serde_json::{Value, json};

use super::Vm;
use crate::support::verdict;

/// The plan that makes the recording's VM.
fn created(case: &str) -> Vm {
    let mut vm = Vm::of(case).planned("/disk/0/datastore_id", json!("<computed>"));
    vm.plan["resource_drift"].take();
    vm.change()["actions"] = json!(["create"]);
    vm.change()["before"] = Value::Null;
    vm
}

#[test]
fn a_template_counts_as_rebuilt_only_if_it_is_looked_up_and_younger_than_the_vm() {
    let cause = |vm: Vm| vm.finding("clone[0].template_uuid").cause;
    let mut vm = Vm::of("template-rebuilt");
    assert_eq!(cause(vm.clone()), Cause::Template);
    assert_eq!(cause(vm.clone().without_records()), Cause::Unexplained);
    assert_eq!(
        cause(
            vm.clone()
                .on_template("/config/createDate", json!("2020-01-01T00:00:00Z"))
        ),
        Cause::Requested
    );
    vm.expressions()["clone"][0]["template_uuid"] = json!({"constant_value": "x"});
    assert_eq!(cause(vm), Cause::Requested);
}

#[test]
fn a_default_is_an_artefact_only_on_an_imported_vm_that_does_not_ask_for_it() {
    let vm = Vm::of("defaults-after-import");
    assert_eq!(
        verdict(&vm.clone().without_records().finding("firmware")),
        (Cause::Template, Confidence::Proven, Effect::Restart)
    );
    assert_eq!(
        vm.clone().wants("/firmware", json!("bios")).finding("firmware").cause,
        Cause::Requested
    );
    assert_eq!(
        vm.has("/imported", json!(false)).finding("firmware").cause,
        Cause::Requested
    );
}

#[test]
fn a_default_that_state_lacks_is_no_request() {
    let vm = Vm::plain().was("/poweron_timeout", Value::Null);
    assert_eq!(vm.finding("poweron_timeout").cause, Cause::Provider);
    assert_eq!(
        vm.wants("/poweron_timeout", json!(300))
            .finding("poweron_timeout")
            .cause,
        Cause::Requested
    );
}

#[test]
fn a_clone_block_is_harmless_only_after_an_import() {
    let vm = Vm::of("import-then-clone");
    assert!(vm.finding("clone").harmless);
    let added = vm.has("/imported", json!(false)).finding("clone");
    assert_eq!((added.cause, added.harmless), (Cause::Requested, false));
    assert_eq!(
        Vm::plain().planned("/clone", json!([])).effect("clone"),
        Effect::StateOnly
    );
}

#[test]
fn a_new_clone_warns_of_what_the_next_apply_does() {
    assert_eq!(created("disk-grown").explain().summary.verdict, Verdict::AsPlanned);
    for case in ["thick-template", "hv-mode-unread", "vapp-inherited"] {
        assert_eq!(created(case).outcome().recurs, Some(true), "{case}");
        assert_eq!(created(case).explain().summary.verdict, Verdict::Surprises, "{case}");
    }
    assert_eq!(created("hv-mode-edited").outcome().recurs, Some(false));
    let declared = created("thick-template").wants("/disk/0/thin_provisioned", json!(false));
    assert_eq!(declared.outcome().recurs, Some(false));
}

#[test]
fn a_new_clone_tells_of_defaults_that_beat_its_template() {
    let notes = |vm: Vm| vm.explain().resources[0].notes.concat();
    let vm = Vm::of("defaults-at-creation");
    assert!(notes(vm.clone()).contains("`firmware` bios in place of efi"));
    assert_eq!(
        notes(
            vm.wants("/firmware", json!("bios"))
                .wants("/scsi_type", json!("pvscsi"))
        ),
        ""
    );
}

#[test]
fn a_replacement_cannot_make_a_vm_of_the_same_name_first() {
    let mut vm = Vm::of("template-switched");
    vm.change()["actions"] = json!(["create", "delete"]);
    assert_eq!((vm.outcome().fails, vm.outcome().destroys), (Some(true), Some(false)));
    assert_eq!(vm.wants("/name", json!("web-2")).outcome().destroys, Some(true));
}
