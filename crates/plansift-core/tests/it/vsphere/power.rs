//! Which updates stop or start the VM.

use plansift_core::report::{Cause, Effect, Verdict};
use serde_json::{Value, json};

use super::Vm;

fn edit(attribute: &str, value: Value) -> Vm {
    Vm::plain().wants(&format!("/{attribute}"), value)
}

fn without_tools(vm: Vm) -> Vm {
    vm.has("/vmware_tools_status", json!("guestToolsNotRunning"))
}

#[test]
fn only_the_settings_that_need_it_restart_the_vm() {
    let cold = json!({
        "guest_id": "otherGuest64", "alternate_guest_name": "x", "hardware_version": 20, "evc_mode": "intel-skylake",
        "num_cores_per_socket": 2, "cpu_hot_add_enabled": true, "nested_hv_enabled": true, "vbs_enabled": true,
        "cpu_performance_counters_enabled": true, "efi_secure_boot_enabled": true, "swap_placement_policy": "hostLocal",
        "tools_upgrade_policy": "upgradeAtPowerCycle", "run_tools_scripts_after_resume": false,
        "scsi_bus_sharing": "physicalSharing", "sata_controller_count": 1, "pci_device_id": ["0000:3b:00.0"],
    });
    let hot = json!({
        "name": "shop", "boot_delay": 5000, "boot_retry_enabled": true, "cpu_limit": 1000, "memory_reservation": 512,
        "latency_sensitivity": "high", "sync_time_with_host": false, "storage_policy_id": "gold", "folder": "prod",
        "cpu_share_level": "high", "resource_pool_id": "resgroup-9", "host_system_id": "host-9",
    });
    for (edits, effect) in [(cold, Effect::Restart), (hot, Effect::Update)] {
        for (attribute, value) in edits.as_object().unwrap() {
            let vm = edit(attribute, value.clone());
            assert_eq!(vm.effect(attribute), effect, "{attribute}");
            assert_eq!(vm.outcome().restarts, Some(effect == Effect::Restart), "{attribute}");
            assert_eq!(vm.explain().summary.verdict, Verdict::AsPlanned, "{attribute}");
        }
    }
}

#[test]
fn fewer_cpus_need_hot_remove_and_less_memory_always_restarts() {
    let vm = Vm::plain()
        .without_records()
        .has("/memory_hot_add_enabled", json!(true));
    assert_eq!(
        vm.clone().wants("/memory", json!(2048)).effect("memory"),
        Effect::Restart
    );
    let fewer = vm.has("/cpu_hot_add_enabled", json!(true)).wants("/num_cpus", json!(1));
    assert_eq!(fewer.effect("num_cpus"), Effect::Restart);
    assert_eq!(
        fewer.has("/cpu_hot_remove_enabled", json!(true)).effect("num_cpus"),
        Effect::Update
    );
}

#[test]
fn the_stop_is_hard_without_tools_and_the_wait_after_it_may_fail() {
    let vm = edit("firmware", json!("efi"));
    assert_eq!(vm.calls(), ["ShutdownGuest", "ReconfigVM_Task", "PowerOnVM_Task"]);
    let bare = without_tools(vm);
    assert_eq!(bare.calls(), ["PowerOffVM_Task", "ReconfigVM_Task", "PowerOnVM_Task"]);
    assert_eq!(bare.outcome().fails, Some(false));
    assert_eq!(bare.has("/wait_for_guest_net_timeout", json!(5)).outcome().fails, None);
}

#[test]
fn a_removed_nic_restarts_only_a_vm_without_tools() {
    let vm = Vm::of("nic-added-outside");
    assert_eq!(vm.outcome().restarts, Some(false));
    assert_eq!(without_tools(vm).outcome().restarts, Some(true));
}

#[test]
fn extra_config_cancels_only_the_earlier_power_offs() {
    let vm = Vm::of("extra-config-cancels-power-off");
    let outcome = vm.outcome();
    assert_eq!(
        (outcome.restarts, outcome.fails, outcome.recurs),
        (Some(false), None, None)
    );

    let with_firmware = vm.clone().wants("/firmware", json!("efi"));
    assert_eq!(with_firmware.effect("num_cpus"), Effect::Restart);
    assert_eq!(with_firmware.outcome().fails, Some(false));

    let logging = vm.has("/num_cpus", json!(2)).wants("/enable_logging", json!(true));
    assert_eq!(logging.effect("enable_logging"), Effect::Update);
    assert_eq!(logging.outcome().fails, Some(false));
}

#[test]
fn only_a_reconfiguration_starts_a_vm_that_is_off() {
    let off = Vm::plain().has("/power_state", json!("off"));
    assert_eq!(
        off.clone().wants("/firmware", json!("efi")).calls(),
        ["ReconfigVM_Task", "PowerOnVM_Task"]
    );
    let moved = off.wants("/folder", json!("prod"));
    assert_eq!(moved.calls(), ["MoveIntoFolder_Task"]);
    assert!(moved.finding("power_state").harmless);
    let with_policy = moved.has("/storage_policy_id", json!("gold"));
    assert_eq!(with_policy.effect("power_state"), Effect::Update);
}

#[test]
fn a_video_card_restarts_any_update_until_its_block_is_dropped() {
    let vm = Vm::of("video-card-restarts");
    let only_state = vm
        .clone()
        .has("/annotation", json!("Web server"))
        .wants("/poweron_timeout", json!(600));
    assert_eq!(only_state.outcome().restarts, Some(true));
    assert_eq!(only_state.finding("video_card").cause, Cause::Provider);

    let dropped = vm.planned("/video_card", json!([]));
    assert_eq!(dropped.effect("video_card"), Effect::StateOnly);
    assert_eq!(dropped.outcome().restarts, Some(false));
}

#[test]
fn any_update_removes_a_tpm_that_no_block_declares() {
    let vm = edit("boot_delay", json!(1)).on_server("/config/hardware/device/-", json!({"key": 11000}));
    assert_eq!(vm.effect("vtpm"), Effect::Destructive);
    assert_eq!(vm.outcome().restarts, Some(true));

    let block = json!([{"version": "2.0"}]);
    for calm in [
        vm.clone().has("/vtpm", block.clone()),
        vm.clone().wants("/vtpm", block),
        vm.old_release(),
    ] {
        assert_eq!(calm.outcome().restarts, Some(false));
        assert_eq!(calm.explain().summary.verdict, Verdict::AsPlanned);
    }
}

#[test]
fn a_value_that_is_not_known_yet_only_may_restart() {
    let mut vm = edit("guest_id", Value::Null);
    vm.change()["after_unknown"]["guest_id"] = json!(true);
    assert_eq!(vm.outcome().restarts, None);
}
