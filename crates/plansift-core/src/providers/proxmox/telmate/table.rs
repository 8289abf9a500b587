//! The table of `proxmox_vm_qemu`. Whether a setting needs a reboot follows from its key, by the server's own table.

use super::noise::{DEFAULTS, UNUSED_ARGUMENT};
use super::power::STAGE as STOP;
use super::{blocks, create, disk_rules, disks, nics, noise, power, reboot, releases, renamed};
use crate::diff::Identity;
use crate::engine::{
    Attribute, Change, Context, Does, Entry, Read, ResourceSpec, Rule, Stage, Step, Turn, Version, Write, local,
    reported,
};
use crate::providers::proxmox::common::imported::{NOT_IN_STATE, ORIGIN};
use crate::providers::proxmox::common::rows::{compared, free_text, sent, unrecorded};
use crate::providers::proxmox::common::{self, edit, slots, spec, spelling, undeclared};
use crate::providers::proxmox::server::steps;
use crate::report::Action;
use crate::rules::TIMEOUTS;

pub(crate) static VM: ResourceSpec = ResourceSpec {
    type_name: "proxmox_vm_qemu",
    releases: releases::SLOTS..Version::NEVER,
    attributes: &[SETTINGS, CLOUD_INIT, DEVICES, UNSENT],
    rules: &[&renamed::RULE, &NOT_IN_STATE, &edit::DRIFTED, &edit::REQUESTED],
    more_changes: |cx| [disks::unseen(cx), nics::hidden_moves(cx)].concat(),
    stages: &[&STOP, &PROTECTION, &SEND, &disks::STAGE, &reboot::STAGE],
    special: power::given_up,
    create: create::steps,
    delete,
    afterwards,
    mismatch: |record, cx| spec::mismatch(record, &blocks::drives(cx.resource.before), cx),
    related_records: |resource, _| create::related_records(resource),
    ..spec::VM
};

pub(crate) static STEP_RULES: &[&Entry] = &[
    &disk_rules::SWAPPED,
    &disk_rules::MOVED,
    &create::DROPS_DISK,
    &create::TAKES_OVER,
];

static PROTECTION: Stage = Stage::by(|_, cx| Vec::from_iter(disks::refusal(cx))).always();
static SEND: Stage = Stage::by(send);

static SETTINGS: &[Attribute] = &[
    compared("name", "name", &SEND),
    free_text("description", "description", &SEND),
    free_text("desc", "description", &SEND),
    sent("tags", "tags", &SEND).rules(&[&spelling::TAGS]),
    compared("start_at_node_boot", "onboot", &SEND),
    compared("onboot", "onboot", &SEND),
    sent("startup_shutdown", "startup", &SEND).rules(&[&DEFAULTS]),
    sent("startup", "startup", &SEND),
    compared("protection", "protection", &SEND),
    compared("tablet", "tablet", &SEND),
    sent("hotplug", "hotplug", &SEND),
    sent("agent", "agent", &SEND),
    compared("memory", "memory", &SEND),
    compared("balloon", "balloon", &SEND),
    compared("bios", "bios", &SEND),
    compared("kvm", "kvm", &SEND),
    compared("scsihw", "scsihw", &SEND),
    sent("cpu", "cpu", &SEND),
    compared("cpu.cores", "cores", &SEND),
    compared("cpu.sockets", "sockets", &SEND),
    compared("cpu.numa", "numa", &SEND),
    compared("cpu.vcores", "vcpus", &SEND),
    compared("cpu.limit", "cpulimit", &SEND),
    compared("cpu.units", "cpuunits", &SEND),
    sent("cpu.affinity", "affinity", &SEND),
    sent("cpu_type", "cpu", &SEND),
    compared("cores", "cores", &SEND),
    compared("sockets", "sockets", &SEND),
    compared("numa", "numa", &SEND),
    compared("vcpus", "vcpus", &SEND),
    free_text("args", "args", &SEND).special(never_cleared),
    sent("boot", "boot", &SEND).special(never_cleared),
    compared("machine", "machine", &SEND).special(never_cleared),
    compared("qemu_os", "ostype", &SEND).special(never_cleared),
    sent("smbios", "smbios1", &SEND).special(never_cleared),
    sent("vga", "vga", &SEND).special(never_cleared),
    sent("serial", "serial0", &SEND),
    sent("rng", "rng0", &SEND),
    sent("usb", "usb0", &SEND),
    sent("usbs", "usb0", &SEND),
    sent("pci", "hostpci0", &SEND),
    sent("pcis", "hostpci0", &SEND),
    sent("pool", "", &SEND),
    sent("hastate", "", &SEND),
    sent("hagroup", "", &SEND),
    sent("target_node", "", &SEND)
        .special(migration)
        .rules(&[&UNUSED_ARGUMENT]),
    sent("target_nodes", "", &SEND)
        .special(migration)
        .rules(&[&UNUSED_ARGUMENT]),
    unrecorded("efidisk", "", &SEND),
    unrecorded("tpm_state", "", &SEND),
    sent("vm_state", "", &STOP).rules(&[&DEFAULTS]),
    sent("power_state", "", &STOP).rules(&[&DEFAULTS]),
    sent("reboot_required", "", &reboot::STAGE).rules(&[&reboot::PENDING]),
];

const RESPELT: &[&Rule] = &[&spelling::CLOUD_INIT];

const fn address(name: &'static str) -> Attribute {
    sent(name, name, &STOP).rules(RESPELT)
}

static CLOUD_INIT: &[Attribute] = &[
    sent("sshkeys", "sshkeys", &SEND).rules(RESPELT),
    compared("ciuser", "ciuser", &STOP),
    sent("cipassword", "cipassword", &STOP),
    compared("ciupgrade", "ciupgrade", &STOP),
    sent("cicustom", "cicustom", &STOP),
    compared("searchdomain", "searchdomain", &STOP),
    address("nameserver"),
    address("ipconfig0"),
    address("ipconfig1"),
    address("ipconfig2"),
    address("ipconfig3"),
    address("ipconfig4"),
    address("ipconfig5"),
    address("ipconfig6"),
    address("ipconfig7"),
    address("ipconfig8"),
    address("ipconfig9"),
    address("ipconfig10"),
    address("ipconfig11"),
    address("ipconfig12"),
    address("ipconfig13"),
    address("ipconfig14"),
    address("ipconfig15"),
];

static DEVICES: &[Attribute] = &[
    sent("disk", "", &disks::STAGE)
        .paired(Identity::Arguments(&["slot"]))
        .block_label("drive", &["slot"])
        .rules(&[
            &undeclared::NOT_RULED_OUT,
            &disk_rules::WITHOUT_SLOT,
            &disk_rules::UNDECLARED,
            &slots::SHIFTED,
            &UNUSED_ARGUMENT,
            &DEFAULTS,
            &slots::DRIFTED,
            &slots::EDITED,
        ]),
    sent("disks", "", &disks::STAGE).rules(&[
        &disk_rules::UNDECLARED,
        &UNUSED_ARGUMENT,
        &slots::DRIFTED,
        &slots::EDITED,
    ]),
    sent("network", "", &SEND)
        .paired(Identity::Arguments(&["id"]))
        .block_label("NIC", &["id"])
        .special(common::nics::harm)
        .rules(&[&common::nics::MAC_CASE, &nics::MACS_MOVE]),
];

const fn origin(name: &'static str) -> Attribute {
    const RULES: &[&Rule] = &[&ORIGIN];
    Attribute::new(name, Read::Never, Write::Never).replaces().rules(RULES)
}

static UNSENT: &[Attribute] = &[
    origin("clone"),
    origin("clone_id"),
    origin("full_clone"),
    Attribute::new("bootdisk", Read::Loosely, Write::Never),
    Attribute::new("hostpci", Read::Never, Write::Never),
    TIMEOUTS,
    local("vmid"),
    local("pxe"),
    local("force_create"),
    local("force_recreate_on_change_of"),
    local("additional_wait"),
    local("agent_timeout"),
    local("automatic_reboot"),
    local("automatic_reboot_severity"),
    local("ci_wait"),
    local("clone_wait"),
    local("define_connection_info"),
    local("os_network_config"),
    local("os_type"),
    local("skip_ipv4"),
    local("skip_ipv6"),
    local("ssh_forward_ip"),
    local("ssh_private_key"),
    local("ssh_user"),
    reported("current_node"),
    reported("default_ipv4_address"),
    reported("default_ipv6_address"),
    reported("linked_vmid"),
    reported("ssh_host"),
    reported("ssh_port"),
    reported("unused_disk"),
];

fn send(turn: &Turn, cx: &Context) -> Vec<Step> {
    if power::gives_up(cx) {
        return Vec::new();
    }
    let call = Step::update(
        format!("Sends {}.", turn.attributes()),
        "Apply makes the change in place.",
    );
    vec![call.of(turn.changes.iter().copied())]
}

/// The provider leaves an empty value out of its call, so the server keeps the old one.
fn never_cleared(change: &Change, cx: &Context) -> Option<Step> {
    let reason = "the provider sends nothing for an empty value";
    let is_cleared = cx.after(change.attribute()).is_empty();
    is_cleared.then(|| steps::never_cleared(reason, change.attribute() != "vga", cx))
}

fn migration(_: &Change, cx: &Context) -> Option<Step> {
    if noise::stays_on_node(cx) {
        return Some(Step::unlisted(
            Does::StateOnly,
            "The VM is on such a node already, and stays there.",
        ));
    }
    Some(Step::unlisted(
        Does::Unknown,
        "Apply migrates the VM. plansift has no recording of that.",
    ))
}

fn delete(cx: &Context) -> Vec<Step> {
    match spec::protection(cx) {
        // An old release stops the VM before it finds that out.
        Some(refusal) if releases::has_old_update(cx) => vec![refusal.may_restart()],
        Some(refusal) => vec![refusal],
        None => vec![spec::destroy(blocks::drives(cx.resource.before), cx)],
    }
}

fn afterwards(steps: &[Step], cx: &Context) -> Option<Step> {
    let next = noise::harm_follows(cx).filter(|_| !steps.iter().any(Step::stops));
    if cx.resource.action != Action::Update {
        return next;
    }
    let remark = next.unwrap_or_else(|| Step::remark().recurs(noise::comes_back(cx)));
    // Plan text hides the power state, and the settings that decide on a restart.
    Some(if cx.plan.from_text {
        remark.may_restart().may_fail()
    } else {
        remark
    })
}
