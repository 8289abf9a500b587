//! The table of `vsphere_virtual_machine`. `power_off.rs` says which of its changes restart the VM.

use super::inventory::{CUSTOM_ATTRIBUTES, FOLDER, MIGRATE, TAGS};
use super::reconfigure::{self, RECONFIGURE};
use super::rules::{
    clone, defaults, disk_format, disks, guest_data, labels, modes, nics, refused, server_values, side_effects,
};
use super::{disk, dropped, lifecycle, nic, records, refusals, template};
use crate::diff::Identity;
use crate::engine::Write::{In, Local, Lost, Never, ReadOnly};
use crate::engine::{
    Answer, Attribute, Change, Context, Mark, Place, Read, Recognition, ResourceSpec, Rule, Write, local, reported,
};

use crate::rules::{FOLLOWS, POSTPONED_LOOKUP, RECOMPUTED};

pub(super) static SPEC: ResourceSpec = ResourceSpec {
    type_name: template::TYPE_NAME,
    noun: "VM",
    name_device,
    is_machine: true,
    attributes: &[SETTINGS, DISKS, NICS, OTHER_DEVICES, INVENTORY, ORIGIN, BOOKKEEPING],
    rules: &[
        &POSTPONED_LOOKUP,
        &RECOMPUTED,
        &FOLLOWS,
        &defaults::AFTER_IMPORT,
        &defaults::UNDECLARED_DEVICE,
        &defaults::ARGUMENT_DROPPED,
    ],
    more_changes: |cx| [side_effects::changes(cx), disks::unseen(cx)].concat(),
    stages: &[&FOLDER, &TAGS, &CUSTOM_ATTRIBUTES, &RECONFIGURE, &MIGRATE],
    create: lifecycle::create,
    delete: lifecycle::delete,
    afterwards: reconfigure::unseen_side_effects,
    recognition: Recognition {
        // Two VMs may have one name in different folders.
        marks: |vm, _| Mark::name(vm, Answer::Unknown).into_iter().collect(),
        name_is_label: true,
    },
    record: Some(&records::VM),
    related_records: template::wanted,
    ..ResourceSpec::PLAIN
};

fn name_device(change: &Change, cx: &Context) -> Option<String> {
    match change.attribute() {
        "disk" => disk::device(change, cx),
        // Once the blocks shift, the loss of one NIC rewires the others.
        "network_interface" if !nic::are_shifted(cx) => nic::device(change, cx),
        _ => None,
    }
}

/// A setting that state mirrors from this element of the record.
const fn setting(name: &'static str, element: &'static str) -> Attribute {
    Attribute::new(name, Read::Always, In(&RECONFIGURE)).at(Place::Text, element)
}

const fn number(name: &'static str, element: &'static str) -> Attribute {
    setting(name, element).absent("0")
}

/// An attribute that a refresh reads, and that is not compared with the record.
const fn read(name: &'static str, write: Write) -> Attribute {
    Attribute::new(name, Read::Loosely, write)
}

const fn sent(name: &'static str) -> Attribute {
    read(name, In(&RECONFIGURE))
}

const fn unread(name: &'static str, write: Write) -> Attribute {
    Attribute::new(name, Read::Never, write)
}

const fn share_count(row: Attribute) -> Attribute {
    const RULES: &[&Rule] = &[&server_values::SHARES];
    row.special(dropped::share_count).rules(RULES)
}

const fn controller_count(name: &'static str) -> Attribute {
    unread(name, In(&RECONFIGURE)).special(dropped::controller_count)
}

const fn of_disk(name: &'static str, write: Write) -> Attribute {
    read(name, write).block_label("disk", &["label"])
}

static SETTINGS: &[Attribute] = &[
    Attribute::new("change_version", Read::Always, ReadOnly).at(Place::Text, "config.changeVersion"),
    setting("name", "config.name"),
    setting("annotation", "config.annotation").special(dropped::cleared),
    setting("guest_id", "config.guestId"),
    setting("alternate_guest_name", "config.alternateGuestName").special(dropped::cleared),
    setting("firmware", "config.firmware"),
    sent("hardware_version").rules(&[&refused::RULE]),
    unread("evc_mode", In(&RECONFIGURE)),
    setting("swap_placement_policy", "config.swapPlacement"),
    setting("latency_sensitivity", "config.latencySensitivity.level"),
    sent("storage_policy_id"),
    number("num_cpus", "config.hardware.numCPU"),
    sent("num_cores_per_socket"),
    sent("num_cores_per_numa_node").special(dropped::numa_nodes),
    setting("cpu_hot_add_enabled", "config.cpuHotAddEnabled"),
    setting("cpu_hot_remove_enabled", "config.cpuHotRemoveEnabled"),
    setting("cpu_performance_counters_enabled", "config.vPMCEnabled"),
    setting("nested_hv_enabled", "config.nestedHVEnabled"),
    number("cpu_limit", "config.cpuAllocation.limit"),
    number("cpu_reservation", "config.cpuAllocation.reservation"),
    setting("cpu_share_level", "config.cpuAllocation.shares.level"),
    share_count(sent("cpu_share_count")),
    number("memory", "config.hardware.memoryMB"),
    setting("memory_hot_add_enabled", "config.memoryHotAddEnabled"),
    number("memory_limit", "config.memoryAllocation.limit"),
    number("memory_reservation", "config.memoryAllocation.reservation"),
    setting(
        "memory_reservation_locked_to_max",
        "config.memoryReservationLockedToMax",
    )
    .special(dropped::locked_reservation),
    setting("memory_share_level", "config.memoryAllocation.shares.level"),
    share_count(sent("memory_share_count")),
    setting("hv_mode", "config.flags.virtualExecUsage")
        .special(modes::restarts_again)
        .rules(&[&modes::RULE]),
    setting("ept_rvi_mode", "config.flags.virtualMmuUsage")
        .special(modes::restarts_again)
        .rules(&[&modes::RULE]),
    setting("enable_logging", "config.flags.enableLogging"),
    setting("enable_disk_uuid", "config.flags.diskUuidEnabled"),
    setting("vbs_enabled", "config.flags.vbsEnabled"),
    setting("vvtd_enabled", "config.flags.vvtdEnabled"),
    number("boot_delay", "config.bootOptions.bootDelay").special(dropped::cleared),
    number("boot_retry_delay", "config.bootOptions.bootRetryDelay").special(dropped::cleared),
    setting("boot_retry_enabled", "config.bootOptions.bootRetryEnabled"),
    setting("efi_secure_boot_enabled", "config.bootOptions.efiSecureBootEnabled"),
    // These two have other elements before vCenter 7.0.1, and the record does not give the release.
    sent("sync_time_with_host"),
    sent("sync_time_with_host_periodically"),
    setting("tools_upgrade_policy", "config.tools.toolsUpgradePolicy"),
    setting("run_tools_scripts_after_power_on", "config.tools.afterPowerOn"),
    setting("run_tools_scripts_after_resume", "config.tools.afterResume"),
    setting(
        "run_tools_scripts_before_guest_reboot",
        "config.tools.beforeGuestReboot",
    ),
    setting(
        "run_tools_scripts_before_guest_shutdown",
        "config.tools.beforeGuestShutdown",
    ),
    setting(
        "run_tools_scripts_before_guest_standby",
        "config.tools.beforeGuestStandby",
    ),
    Attribute::new("extra_config", Read::IfStated, In(&RECONFIGURE))
        .private()
        .rules(&[&guest_data::KEY_ALREADY_SET, &guest_data::KEY_ADDED]),
    sent("vapp")
        .paired(Identity::Index)
        .private()
        .special(refusals::unknown_property)
        .rules(&[&guest_data::PROPERTY_INHERITED, &guest_data::PROPERTY_AT_DEFAULT]),
];

static DISKS: &[Attribute] = &[
    of_disk("disk", In(&RECONFIGURE))
        .paired(Identity::Index)
        .paired_in_refresh(Identity::Arguments(&["uuid"]))
        .special(dropped::unmarked_disk)
        .rules(disks::RULES),
    of_disk("disk.size", In(&RECONFIGURE)).rules(&[&refused::RULE]),
    of_disk("disk.thin_provisioned", In(&RECONFIGURE))
        .special(refusals::disk_format)
        .rules(disk_format::RULES),
    of_disk("disk.eagerly_scrub", In(&RECONFIGURE))
        .special(refusals::disk_format)
        .rules(disk_format::RULES),
    of_disk("disk.unit_number", In(&RECONFIGURE)).special(refusals::slot_in_use),
    of_disk("disk.datastore_id", In(&MIGRATE)).rules(&[&server_values::PLACEHOLDER]),
    of_disk("disk.io_share_count", In(&RECONFIGURE)).rules(&[&server_values::SHARES]),
    of_disk("disk.keep_on_remove", Local),
    // Only an attached file's path can be edited, and that is neither sent nor read.
    unread("disk.path", Lost(&RECONFIGURE))
        .block_label("disk", &["label"])
        .rules(&[&server_values::FILE]),
    of_disk("disk.key", ReadOnly),
    of_disk("disk.uuid", ReadOnly),
    of_disk("disk.device_address", ReadOnly),
    sent("scsi_type"),
    sent("scsi_bus_sharing"),
    controller_count("scsi_controller_count"),
    controller_count("sata_controller_count"),
    controller_count("ide_controller_count"),
    controller_count("nvme_controller_count"),
];

static NICS: &[Attribute] = &[
    sent("network_interface")
        .paired(Identity::Index)
        .paired_in_refresh(Identity::Arguments(&["key"]))
        .rules(nics::RULES),
    sent("network_interface.mac_address")
        .special(dropped::mac_address)
        .rules(&[&server_values::MAC_CASE]),
    share_count(sent("network_interface.bandwidth_share_count")),
    unread("network_interface.ovf_mapping", Never).replaces(),
    reported("network_interface.key"),
    reported("network_interface.device_address"),
];

static OTHER_DEVICES: &[Attribute] = &[
    sent("cdrom").paired(Identity::Index).special(refusals::cd_source),
    reported("cdrom.key"),
    reported("cdrom.device_address"),
    sent("video_card")
        .paired(Identity::Index)
        .special(dropped::video_card)
        .rules(&[&side_effects::VIDEO_CARD]),
    reported("video_card.key"),
    reported("video_card.device_address"),
    unread("vtpm", In(&RECONFIGURE))
        .paired(Identity::Index)
        .special(dropped::tpm)
        .rules(&[&side_effects::TPM]),
    sent("pci_device_id"),
];

static INVENTORY: &[Attribute] = &[
    read("folder", In(&FOLDER)),
    read("tags", In(&TAGS)).rules(&[&labels::RULE]),
    read("custom_attributes", In(&CUSTOM_ATTRIBUTES)).rules(&[&labels::RULE]),
    read("resource_pool_id", In(&MIGRATE)),
    read("host_system_id", In(&MIGRATE)).rules(&[&server_values::HOST]),
    read("datastore_id", In(&MIGRATE)),
    unread("datastore_cluster_id", In(&MIGRATE)),
];

static ORIGIN: &[Attribute] = &[
    unread("clone", Never)
        .paired(Identity::Index)
        .replaces()
        .special(dropped::clone_block)
        .rules(&[&clone::AFTER_IMPORT, &clone::ONLY_AT_CREATION]),
    unread("clone.template_uuid", Never)
        .replaces()
        .rules(&[&clone::TEMPLATE_REBUILT, &clone::ONLY_AT_CREATION]),
    local("clone.timeout"),
    unread("imported", ReadOnly).rules(&[&clone::AFTER_IMPORT]),
    local("ovf_deploy").paired(Identity::Index).replaces(),
    local("datacenter_id"),
    unread("replace_trigger", Never).replaces(),
];

static BOOKKEEPING: &[Attribute] = &[
    local("extra_config_reboot_required"),
    local("force_power_off"),
    local("ignored_guest_ips"),
    local("migrate_wait_timeout"),
    local("poweron_timeout"),
    local("shutdown_wait_timeout"),
    local("wait_for_guest_ip_timeout"),
    local("wait_for_guest_net_routable"),
    local("wait_for_guest_net_timeout"),
    reported("default_ip_address"),
    reported("guest_ip_addresses"),
    reported("id"),
    reported("moid"),
    reported("power_state"),
    reported("reboot_required"),
    reported("uuid"),
    reported("vapp_transport"),
    reported("vmware_tools_status"),
    reported("vmx_path"),
];
