//! The keys of a VM's configuration, and the lists that their values hold.

/// The buses of drives, in the order in which the Telmate provider reads them.
pub(crate) const BUSES: [&str; 4] = ["ide", "sata", "scsi", "virtio"];

/// Keys whose values may hold secrets. They are never quoted.
pub(crate) const WITHHELD: [&str; 3] = ["args", "cipassword", "description"];

const PLAIN: &str = "acpi affinity agent allow-ksm amd-sev arch args autostart balloon bios boot bootdisk cicustom \
    cipassword citype ciupgrade ciuser cores cpu cpulimit cpuunits description digest freeze hookscript hotplug \
    hugepages ivshmem keephugepages keyboard kvm localtime lock machine memory meta migrate_downtime migrate_speed \
    name nameserver numa onboot ostype parent protection reboot scsihw searchdomain shares smp sockets \
    spice_enhancements sshkeys startdate startup tablet tags tdf template vcpus vga vmgenid vmstatestorage watchdog";
const NUMBERED: &str = "audio efidisk hostpci ide ipconfig net numa parallel rng sata scsi serial \
    smbios tpmstate unused usb virtio virtiofs";

/// A key without its number: `scsi` for `scsi1`.
pub(crate) fn stem(key: &str) -> &str {
    key.trim_end_matches(|c: char| c.is_ascii_digit())
}

fn is_numbered(key: &str) -> bool {
    key[stem(key).len()..].parse::<u8>().is_ok()
}

pub(crate) fn is_known(key: &str) -> bool {
    let known = if is_numbered(key) { NUMBERED } else { PLAIN };
    known.split(' ').any(|own| own == stem(key))
}

pub(crate) fn is_slot(key: &str) -> bool {
    BUSES.contains(&stem(key)) && is_numbered(key)
}

/// Whether the key holds a volume that only its own VM can have.
pub(crate) fn is_private_volume(key: &str) -> bool {
    ["efidisk", "tpmstate", "unused"].contains(&stem(key))
}

pub(crate) fn is_nic(key: &str) -> bool {
    stem(key) == "net" && is_numbered(key)
}

/// Whether only a QEMU VM has this key. A container has `net0`, `ostype` and `memory` too.
pub(crate) fn marks_vm(key: &str) -> bool {
    is_slot(key) || ["smbios1", "vmgenid", "scsihw", "bootdisk"].contains(&key)
}

/// One option of a list such as `virtio=MAC,bridge=vmbr0`.
pub(crate) fn option<'a>(list: &'a str, name: &str) -> Option<&'a str> {
    let mut options = list.split(',').filter_map(|option| option.split_once('='));
    options.find(|(own, _)| *own == name).map(|(_, value)| value)
}

/// The MAC address in a NIC's value, where it follows the model's name or `macaddr`.
pub(crate) fn mac(nic: &str) -> Option<&str> {
    let mut values = nic.split(',').filter_map(|option| Some(option.split_once('=')?.1));
    values.find(|value| value.len() == 17 && value.matches(':').count() == 5)
}

/// The devices that a VM boots from: those of `boot: order=a;b`, or else the older `bootdisk`.
pub(crate) fn boot_devices<'a>(boot: &'a str, bootdisk: &'a str) -> Vec<&'a str> {
    option(boot, "order").unwrap_or(bootdisk).split(';').collect()
}
