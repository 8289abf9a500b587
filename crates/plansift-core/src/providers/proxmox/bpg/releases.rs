//! The releases at which the provider's behaviour changed. Only the first and the last were recorded.

use crate::engine::{ReleaseTable, Version};

/// `network_device` and `vga` are computed, so what a clone inherits is no longer planned away.
pub(super) const KEEPS_INHERITED: Version = Version(0, 76, 1);
/// An update detaches every disk that has no block. Before, it failed on a removed block, and left other disks alone.
pub(super) const DETACHES: Version = Version(0, 83, 2);
/// A change to a NIC needs no restart, and neither does more memory or another `hotplugged`.
pub(super) const HOTPLUGS: Version = Version(0, 89, 1);
/// It asks the VM's `hotplug` before it leaves out a restart.
pub(super) const ASKS_HOTPLUG: Version = Version(0, 95, 0);

const VM: &str = "virtual_environment_vm";

pub(crate) const TABLE: ReleaseTable = ReleaseTable {
    known: &[
        Version(0, 66, 3),
        Version(0, 73, 0),
        KEEPS_INHERITED,
        DETACHES,
        Version(0, 87, 0),
        HOTPLUGS,
        Version(0, 93, 0),
        ASKS_HOTPLUG,
        Version(0, 109, 0),
        Version(0, 111, 1),
    ],
    added: &[
        (VM, "", "reboot_after_update", Version(0, 73, 0)),
        (VM, "", "purge_on_destroy", Version(0, 87, 0)),
        (VM, "", "hotplug", Version(0, 93, 0)),
        (VM, "disk", "queues", Version(0, 109, 0)),
    ],
    ..ReleaseTable::PLAIN
};
