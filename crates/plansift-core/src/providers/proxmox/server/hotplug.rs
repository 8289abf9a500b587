//! Which changes a running VM takes at once. Any other is left pending, and happens at the VM's next start.
//!
//! This follows `vmconfig_hotplug_pending` and `vmconfig_update_disk` in the server's `QemuServer.pm`.

use super::keys::stem;

/// The options of a drive that a running VM cannot take.
pub(crate) const PENDING_DRIVE_OPTIONS: [&str; 7] = ["aio", "cache", "discard", "iothread", "queues", "ro", "ssd"];

/// The keys that never wait, without their numbers. A guest reads those of cloud-init at its next boot.
const AT_ONCE: &str = "name description tags onboot startup protection hookscript shares cpulimit cpuunits cicustom \
    cipassword citype ciupgrade ciuser ipconfig nameserver searchdomain sshkeys";

/// The value of a VM's `hotplug` key.
#[derive(Clone, Copy)]
pub(crate) struct Hotplug<'a>(pub &'a str);

impl Hotplug<'_> {
    pub fn has(self, feature: &str) -> bool {
        match self.0 {
            "" | "1" => ["network", "disk", "usb"].contains(&feature),
            listed => listed.split(',').any(|own| own.trim() == feature),
        }
    }

    /// Whether setting or deleting this key waits. For a drive or a NIC, that is plugging it in or out.
    pub fn defers(self, key: &str) -> bool {
        let feature = match stem(key) {
            "memory" => "memory",
            "vcpus" => "cpu",
            "net" => "network",
            "scsi" | "virtio" => "disk",
            "tablet" | "usb" => "usb",
            other => return !AT_ONCE.split(' ').any(|own| own == other),
        };
        !self.has(feature)
    }

    /// As [`Hotplug::defers`], for the keys where the values decide.
    pub fn defers_edit(self, key: &str, old: &str, new: &str) -> bool {
        let is_off = |value: &str| matches!(value, "" | "0");
        let is_named = |feature: &str| Hotplug(old).has(feature) || Hotplug(new).has(feature);
        match key {
            "balloon" => is_off(old) != is_off(new),
            "hotplug" => is_named("memory") || is_named("cpu"),
            _ => self.defers(key),
        }
    }
}
