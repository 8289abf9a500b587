//! The tables of `proxmox_virtual_environment_vm` and `proxmox_virtual_environment_file`.

use super::inherited::{EMPTY_DISPLAY, OVERWRITTEN, PLANNED_AWAY};
use super::restart::STAGE as RESTART;
use super::{blocks, cloud_init, disk_rules, disks, lifecycle, nics, power, removal, unseen};
use crate::diff::Identity;
use crate::engine::{
    Attribute, Context, Does, Entry, Read, ResourceSpec, Rule, Stage, Step, Turn, Write, local, reported,
};
use crate::providers::proxmox::common::imported::{NOT_IN_STATE, ORIGIN};
use crate::providers::proxmox::common::rows::{compared, free_text, sent, unrecorded};
use crate::providers::proxmox::common::{self, edit, slots, spec, spelling, undeclared};
use crate::providers::proxmox::server::{steps, vm};
use crate::report::Loss;

pub(crate) static VM: ResourceSpec = ResourceSpec {
    type_name: "proxmox_virtual_environment_vm",
    attributes: &[SENT, RESTARTING, CLOUD_INIT, DEVICES, UNSENT],
    rules: &[&NOT_IN_STATE, &edit::DRIFTED, &edit::REQUESTED],
    more_changes: unseen::changes,
    stages: &[&removal::CHECK, &SEND, &disks::STAGE, &RESTART],
    create: lifecycle::create,
    delete: lifecycle::delete,
    afterwards: lifecycle::afterwards,
    mismatch: |record, cx| spec::mismatch(record, &blocks::drives(cx.resource.before), cx),
    ..spec::VM
};

/// A snippet or an image. Nearly any edit replaces it, and the general rules explain that.
pub(crate) static FILE: ResourceSpec = ResourceSpec {
    type_name: "proxmox_virtual_environment_file",
    noun: "file",
    attributes: &[&[
        local("overwrite"),
        local("timeout_upload"),
        local("upload_mode"),
        reported("file_modification_date"),
        reported("file_name"),
        reported("file_size"),
        reported("file_tag"),
    ]],
    cost: (Loss::Data, "A VM that uses it cannot start while it is gone."),
    ..ResourceSpec::PLAIN
};

pub(crate) static STEP_RULES: &[&Entry] = &[&disk_rules::BOOT_DISK, &disk_rules::INSERTED, &disk_rules::SHRINK];

static SEND: Stage = Stage::by(send);

/// The settings for which the provider does not restart the VM, even where the server leaves them pending.
static SENT: &[Attribute] = &[
    compared("name", "name", &SEND),
    free_text("description", "description", &SEND),
    sent("tags", "tags", &SEND).rules(&[&spelling::TAGS, &OVERWRITTEN]),
    compared("on_boot", "onboot", &SEND),
    compared("protection", "protection", &SEND),
    sent("startup", "startup", &SEND),
    sent("hotplug", "hotplug", &SEND),
    compared("hook_script_file_id", "hookscript", &SEND),
    sent("smbios", "smbios1", &SEND),
    sent("cdrom", "", &SEND),
    sent("pool_id", "", &SEND),
    unrecorded("node_name", "", &SEND),
];

static RESTARTING: &[Attribute] = &[
    sent("started", "", &RESTART),
    sent("template", "template", &RESTART),
    compared("acpi", "acpi", &RESTART),
    compared("bios", "bios", &RESTART),
    compared("keyboard_layout", "keyboard", &RESTART),
    compared("machine", "machine", &RESTART),
    compared("scsi_hardware", "scsihw", &RESTART),
    compared("tablet_device", "tablet", &RESTART),
    free_text("kvm_arguments", "args", &RESTART),
    sent("boot_order", "boot", &RESTART),
    sent("agent", "agent", &RESTART),
    sent("cpu", "", &RESTART).paired(Identity::Single),
    compared("cpu.cores", "cores", &RESTART).rules(FIRST_BLOCK),
    compared("cpu.sockets", "sockets", &RESTART).rules(FIRST_BLOCK),
    sent("cpu.type", "cpu", &RESTART).rules(FIRST_BLOCK),
    sent("memory", "", &RESTART).paired(Identity::Single),
    compared("memory.dedicated", "memory", &RESTART).rules(FIRST_BLOCK),
    sent("operating_system", "ostype", &RESTART),
    sent("vga", "vga", &RESTART).rules(&[&EMPTY_DISPLAY, &PLANNED_AWAY]),
    sent("amd_sev", "amd-sev", &RESTART),
    sent("audio_device", "audio0", &RESTART),
    sent("rng", "rng0", &RESTART),
    sent("watchdog", "watchdog", &RESTART),
    sent("hostpci", "", &RESTART),
    sent("numa", "", &RESTART),
    sent("serial_device", "", &RESTART),
    sent("usb", "", &RESTART),
    sent("virtiofs", "", &RESTART),
    unrecorded("efi_disk", "efidisk0", &RESTART),
    unrecorded("tpm_state", "tpmstate0", &RESTART),
];

const FIRST_BLOCK: &[&Rule] = &[&OVERWRITTEN];

static CLOUD_INIT: &[Attribute] = &[
    cloud_init("initialization", ""),
    cloud_init("initialization.dns.domain", "searchdomain"),
    cloud_init("initialization.dns.servers", "nameserver"),
    cloud_init("initialization.user_account.username", "ciuser"),
    cloud_init("initialization.user_account.keys", "sshkeys").rules(&[&spelling::CLOUD_INIT, &PLANNED_AWAY]),
    cloud_init("initialization.ip_config", "").paired(Identity::Index),
    cloud_init("initialization.meta_data_file_id", "cicustom"),
    cloud_init("initialization.network_data_file_id", "cicustom"),
    cloud_init("initialization.user_data_file_id", "cicustom"),
    cloud_init("initialization.vendor_data_file_id", "cicustom"),
];

const fn cloud_init(name: &'static str, key: &'static str) -> Attribute {
    const RULES: &[&Rule] = &[&PLANNED_AWAY];
    sent(name, key, &RESTART)
        .block_label("the cloud-init drive", &["interface"])
        .special(cloud_init::removed)
        .rules(RULES)
}

static DEVICES: &[Attribute] = &[
    sent("disk", "", &disks::STAGE)
        .paired(Identity::Arguments(&["interface"]))
        .block_label("drive", &["interface"])
        .rules(&[
            &undeclared::NOT_RULED_OUT,
            &unseen::UNDECLARED,
            &unseen::ROUNDED,
            &ORIGIN,
            &disk_rules::FILE_ID_SHIFTED,
            &disk_rules::GAP,
            &slots::SHIFTED,
            &NOT_IN_STATE,
            &slots::DRIFTED,
            &slots::EDITED,
        ]),
    sent("network_device", "", &SEND)
        .paired(Identity::Index)
        .special(common::nics::harm)
        .rules(&[&common::nics::MAC_CASE, &PLANNED_AWAY, &nics::SHIFTED]),
];

static UNSENT: &[Attribute] = &[
    Attribute::new("clone", Read::Never, Write::Never)
        .replaces()
        .rules(&[&ORIGIN]),
    local("vm_id"),
    local("migrate"),
    local("reboot"),
    local("reboot_after_update"),
    local("stop_on_destroy"),
    local("purge_on_destroy"),
    local("delete_unreferenced_disks_on_destroy"),
    local("timeout_clone"),
    local("timeout_create"),
    local("timeout_migrate"),
    local("timeout_move_disk"),
    local("timeout_reboot"),
    local("timeout_shutdown_vm"),
    local("timeout_start_vm"),
    local("timeout_stop_vm"),
    reported("ipv4_addresses"),
    reported("ipv6_addresses"),
    reported("mac_addresses"),
    reported("network_interface_names"),
];

fn send(turn: &Turn, cx: &Context) -> Vec<Step> {
    let hotplug = vm::hotplug(cx);
    let mut steps = Vec::new();
    for change in turn.changes.iter().copied() {
        let waits = match change.attribute() {
            "network_device" => common::nics::is_plugged(change) && hotplug.defers("net0"),
            "cdrom" => change.leaf() != "file_id",
            "pool_id" | "node_name" => false,
            _ => hotplug.defers_edit(change.row.element, change.before.str(), change.after.str()),
        };
        if waits && power::runs(cx) {
            steps.push(Step::unlisted(Does::Update, steps::LEFT_PENDING).of([change]));
        }
    }
    let call = Step::update(
        format!("Sends {}.", turn.attributes()),
        "Apply makes the change in place, and needs no restart for it.",
    );
    steps.push(call.of(turn.changes.iter().copied()));
    steps
}
