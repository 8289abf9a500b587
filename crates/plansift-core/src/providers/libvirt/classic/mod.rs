//! A domain under the provider up to 0.8. Its update starts the domain, swaps the cloud-init ISO, sets autostart and
//! edits DHCP entries. Every other edit in place is dropped.

mod cloud_init;
mod disk;
mod ignored;
mod misread;
mod nic;
mod power;
mod unseen;

use super::domain::{self, HOST_MODEL, REPLACED};
use super::releases::REWRITTEN;
use crate::engine::{Attribute, Read, ResourceSpec, Rule, Stage, Story, Version, Write, local};
use crate::rules::TIMEOUTS;

pub(super) static DOMAIN: ResourceSpec = ResourceSpec {
    releases: Version::FIRST..REWRITTEN,
    attributes: &[ATTRIBUTES],
    otherwise: &Attribute::new("", Read::Never, Write::Never),
    rules: &[&unseen::RULE, &REPLACED, &ignored::RULE],
    more_changes: |cx| {
        power::unasked_start(cx)
            .into_iter()
            .chain(unseen::changes(cx))
            .collect()
    },
    stages: &[&power::START, &cloud_init::SWAP, &AUTOSTART, &nic::DHCP],
    ..domain::SPEC
};

static AUTOSTART: Stage = Stage::call("").words(
    "Sets whether the domain starts with its host.",
    "It is set in place, with no restart.",
);

/// An attribute that a refresh reads and an update drops, so that an edit shows again.
const fn read(name: &'static str) -> Attribute {
    Attribute::new(name, Read::Loosely, Write::Never)
}

/// A refresh leaves a NIC's network empty unless the live XML names one.
const fn network(name: &'static str) -> Attribute {
    const RULES: &[&Rule] = &[&nic::BRIDGED_NETWORK];
    read(name).story(Story::MayReadEmpty).rules(RULES)
}

/// An attribute that only a new domain takes.
const fn fixed(name: &'static str, rules: &'static [&'static Rule]) -> Attribute {
    Attribute::new(name, Read::Never, Write::Never).replaces().rules(rules)
}

static ATTRIBUTES: &[Attribute] = &[
    TIMEOUTS,
    local("qemu_agent"),
    Attribute::new("running", Read::Always, Write::In(&power::START)).rules(&[&power::RULE]),
    Attribute::new("cloudinit", Read::Never, Write::In(&cloud_init::SWAP)).rules(&[&cloud_init::RULE]),
    Attribute::new("autostart", Read::Always, Write::In(&AUTOSTART)),
    read("machine").rules(&[&misread::MACHINE_ALIAS]),
    read("arch"),
    read("emulator"),
    read("kernel"),
    read("initrd"),
    read("cpu").replaces(),
    read("cpu.*").rules(&[&HOST_MODEL]),
    read("filesystem").replaces(),
    read("filesystem.*"),
    read("disk").replaces(),
    read("disk.scsi").replaces(),
    read("disk.wwn").rules(&[&misread::GENERATED]),
    read("disk.file").rules(&[&misread::FILE_IN_POOL]),
    read("disk.volume_id")
        .special(disk::follows_volume)
        .rules(&[&misread::FILE_IN_POOL, &disk::RULE]),
    read("disk.*"),
    read("network_interface").rules(&[&nic::BRIDGED_NETWORK]),
    network("network_interface.network_id"),
    network("network_interface.network_name"),
    local("network_interface.wait_for_lease"),
    Attribute::new("network_interface.hostname", Read::Never, Write::In(&nic::DHCP))
        .story(Story::FilledIn)
        .special(nic::without_entry),
    Attribute::new("network_interface.addresses", Read::Loosely, Write::In(&nic::DHCP))
        .special(nic::without_entry)
        .rules(&[&nic::LEASED]),
    fixed("nvram", &[&misread::GENERATED]),
    fixed("type", &[&misread::NOT_IN_STATE]),
    fixed("fw_cfg_name", &[&misread::NOT_IN_STATE]),
    fixed("graphics", &[&misread::NOT_IN_STATE]),
    fixed("console", &[&misread::NOT_IN_STATE]),
    fixed("tpm", &[&misread::NOT_IN_STATE]),
    fixed("name", &[]),
    fixed("description", &[]),
    fixed("vcpu", &[]),
    fixed("memory", &[]),
    fixed("firmware", &[]),
    fixed("coreos_ignition", &[]),
    fixed("cmdline", &[]),
    fixed("xml", &[]),
];
