//! Settings that are dropped or misread, guest data, and tags.

use plansift_core::report::{Cause, Confidence, Effect, Source, Verdict};
use serde_json::{Value, json};

use super::Vm;
use crate::support::{finding, verdict};

#[test]
fn every_attribute_of_the_schema_has_a_known_effect() {
    let mut vm = Vm::plain().without_records();
    let planned = vm.change()["after"].clone();
    let mut edits = 0;
    for holder in ["", "/disk/0", "/network_interface/0", "/clone/0"] {
        for (name, value) in planned.pointer(holder).unwrap().as_object().unwrap() {
            let other = match value {
                Value::Bool(flag) => json!(!flag),
                Value::Number(_) => json!(77),
                Value::String(_) | Value::Null => json!("other"),
                Value::Object(_) => json!({"1": "other"}),
                Value::Array(items) if items.is_empty() => json!([{"a": "other"}]),
                Value::Array(_) => continue,
            };
            let report = vm.clone().wants(&format!("{holder}/{name}"), other).explain();
            assert!(!report.findings.is_empty(), "{holder}/{name}");
            assert!(
                report.findings.iter().all(|found| found.effect != Effect::Unknown),
                "{holder}/{name}"
            );
            edits += 1;
        }
    }
    assert!(edits > 120, "{edits}");
}

#[test]
fn a_value_cannot_be_cleared_but_can_be_changed() {
    let vm = Vm::plain().without_records().was("/boot_delay", json!(5000));
    assert_eq!(
        (vm.effect("boot_delay"), vm.outcome().recurs),
        (Effect::Ignored, Some(true))
    );
    assert_eq!(vm.wants("/boot_delay", json!(1)).effect("boot_delay"), Effect::Update);
}

#[test]
fn only_a_whole_reservation_can_be_locked() {
    const LOCK: &str = "/memory_reservation_locked_to_max";
    let vm = Vm::plain().without_records().wants(LOCK, json!(true));
    assert_eq!(
        (vm.effect(&LOCK[1..]), vm.outcome().recurs),
        (Effect::Ignored, Some(true))
    );
    let whole = vm.has("/memory_reservation", json!(4096));
    assert_eq!(whole.effect(&LOCK[1..]), Effect::Update);

    let locked = whole.has(LOCK, json!(true));
    assert_eq!(
        locked.clone().wants(LOCK, json!(false)).effect(&LOCK[1..]),
        Effect::Ignored
    );
    let grown = locked.wants("/memory", json!(8192));
    assert_eq!(grown.outcome().recurs, Some(true));
    assert_eq!(
        grown.wants("/memory_reservation", json!(8192)).outcome().recurs,
        Some(false)
    );
}

#[test]
fn a_count_of_shares_matters_only_at_the_custom_level() {
    let normal = Vm::plain().without_records();
    let custom = normal.clone().has("/cpu_share_level", json!("custom"));
    for (vm, effect, cause) in [
        (normal, Effect::Ignored, Cause::Computed),
        (custom, Effect::Update, Cause::Drift),
    ] {
        assert_eq!(
            vm.clone().wants("/cpu_share_count", json!(9)).effect("cpu_share_count"),
            effect
        );
        let refreshed = vm.stored("/cpu_share_count", json!(9)).explain();
        assert_eq!(finding(&refreshed, Source::Refresh, "cpu_share_count").cause, cause);
    }
}

#[test]
fn numa_nodes_need_hardware_version_20() {
    let vm = Vm::plain().wants("/num_cores_per_numa_node", json!(2));
    assert_eq!(vm.effect("num_cores_per_numa_node"), Effect::Ignored);
    assert_eq!(
        vm.has("/hardware_version", json!(20)).effect("num_cores_per_numa_node"),
        Effect::Restart
    );
}

#[test]
fn a_move_to_another_host_is_drift_only_if_the_host_is_named() {
    let cause = |vm: &Vm| finding(&vm.explain(), Source::Refresh, "host_system_id").cause;
    let mut vm = Vm::of("host-moved");
    assert_eq!(cause(&vm), Cause::Computed);
    vm.expressions()["host_system_id"] = json!({"constant_value": "host-34"});
    assert_eq!(cause(&vm), Cause::Drift);
}

#[test]
fn a_key_is_already_set_only_with_the_same_value() {
    let vm = Vm::of("extra-config-already-set");
    assert_eq!(
        verdict(&vm.finding("extra_config")),
        (Cause::Provider, Confidence::Proven, Effect::Restart)
    );
    assert!(
        vm.clone()
            .has("/extra_config_reboot_required", json!(false))
            .finding("extra_config")
            .harmless
    );
    let alone = vm.clone().without_records();
    assert_eq!(alone.finding("extra_config").confidence, Confidence::Likely);
    assert!(alone.explain().needs[0].command.starts_with("govc vm.info -json"));

    let other = vm.planned("/extra_config/tools.guest.desktop.autolock", json!("FALSE"));
    assert_eq!(other.finding("extra_config").cause, Cause::Requested);
}

#[test]
fn a_vapp_property_is_inherited_only_if_the_template_has_its_value() {
    let vm = Vm::of("vapp-inherited");
    assert_eq!(vm.finding("vapp").cause, Cause::Template);
    assert_eq!(vm.clone().without_records().finding("vapp").cause, Cause::Unexplained);
    let other = vm.on_template("/config/vAppConfig/property/0/value", json!("silver"));
    assert_eq!(other.finding("vapp").cause, Cause::Requested);
}

#[test]
fn a_new_vapp_property_must_exist_and_may_be_at_its_default() {
    let property = json!({"id": "zone", "userConfigurable": true, "defaultValue": "north"});
    let vm = Vm::of("vapp-inherited").on_server("/config/vAppConfig/property/-", property);
    let adding = |key: &str, value: &str| {
        vm.clone()
            .planned("/vapp", json!([{"properties": {"hostname": "golden", key: value}}]))
    };

    let plain = adding("zone", "south");
    assert_eq!(
        verdict(&plain.finding("vapp")),
        (Cause::Requested, Confidence::Proven, Effect::Restart)
    );
    assert_eq!(
        (plain.outcome().fails, plain.outcome().recurs),
        (Some(false), Some(false))
    );
    assert_eq!(plain.without_records().outcome().fails, None);

    let default = adding("zone", "north");
    assert_eq!(
        (default.finding("vapp").cause, default.outcome().recurs),
        (Cause::Provider, Some(true))
    );
    assert_eq!(adding("region", "south").outcome().fails, Some(true));
}

#[test]
fn no_guest_data_of_the_server_is_shown() {
    let vm = Vm::of("vapp-inherited")
        .was("/extra_config", json!({"guestinfo.a": "set-outside-1"}))
        .planned("/extra_config", json!({"guestinfo.a": "new", "guestinfo.b": "new"}))
        .was("/vapp/0/properties/hostname", json!("set-outside-2"))
        .stored("/extra_config/guestinfo.a", json!("new"))
        .on_server(
            "/config/extraConfig/-",
            json!({"key": "guestinfo.b", "value": "set-outside-3"}),
        )
        .on_server("/config/vAppConfig/property/0/value", json!("set-outside-4"));
    let report = serde_json::to_string(&vm.explain()).unwrap();
    assert!(
        report.contains("guestinfo.a") && !report.contains("set-outside"),
        "{report}"
    );
}

#[test]
fn a_tag_or_attribute_that_state_had_is_removed_as_asked() {
    let vm = Vm::plain()
        .was("/tags", json!(["urn:a"]))
        .was("/custom_attributes", json!({"7": "x"}));
    assert_eq!(vm.explain().summary.verdict, Verdict::AsPlanned);
    let foreign_tag = vm.clone().stored("/tags", Value::Null);
    assert_eq!(foreign_tag.effect("tags"), Effect::Destructive);
    assert_eq!(foreign_tag.effect("custom_attributes"), Effect::Update);
    assert_eq!(
        vm.has("/imported", json!(true)).effect("custom_attributes"),
        Effect::Destructive
    );
}
