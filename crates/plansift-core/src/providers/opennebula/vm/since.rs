//! The provider releases in which its treatment of a VM changed.

use crate::providers::opennebula::releases::{Releases, Version};

macro_rules! turning_points {
    ($($(#[$doc:meta])* $name:ident = $major:literal, $minor:literal, $patch:literal;)*) => {
        $($(#[$doc])* pub(super) const $name: Version = Version($major, $minor, $patch);)*
        const ALL: &[Version] = &[$($name),*];
    };
}

turning_points! {
    /// `context` is read back, in this release alone.
    CONTEXT_READ = 0, 2, 0;
    CONTEXT_UNREAD = 0, 2, 1;
    /// Disks and NICs are attached and detached.
    HOT_PLUG = 0, 3, 0;
    /// The read matches devices to blocks, and leaves out the template's.
    MATCHING = 0, 4, 0;
    /// `context`, `os` and `graphics` are written.
    UPDATECONF = 0, 4, 0;
    /// `description` and the scheduling rules are written once, not added a second time.
    CLEAN_UPDATE = 0, 4, 2;
    /// `cpu`, `vcpu` and `memory` are read and written.
    RESIZE = 0, 5, 0;
    /// `volatile_format` is read only where it is set.
    FORMAT_OPTIONAL = 0, 5, 0;
    /// An update of the user template waits for the VM to run.
    UPDATE_WAITS = 0, 5, 1;
    /// The read notices that the only NIC is gone.
    LAST_NIC = 0, 5, 1;
    /// The read notices that the only disk is gone.
    LAST_DISK = 0, 5, 2;
    /// State records the template's single values.
    TEMPLATE_TAGS = 1, 0, 0;
    /// The read leaves security group 0 out.
    GROUP_ZERO_HIDDEN = 1, 0, 2;
    /// Look-alike NICs no longer crash the provider.
    NIC_CRASH_FIXED = 1, 2, 1;
    /// `cpumodel` is written, and survives other edits.
    CPU_MODEL = 1, 4, 0;
    /// NICs have `gateway`, `dns` and `method`.
    NIC_ROUTES = 1, 4, 1;
    /// A router instance's context can be edited.
    ROUTER_CONTEXT = 1, 4, 1;
    /// NICs have a name, IPv6 addresses and aliases.
    NIC_NAMES = 1, 5, 0;
}

/// One release for each way in which the releases of a range behave, the newest first.
pub(super) fn distinct(releases: &Releases) -> Vec<Version> {
    let mut distinct: Vec<Version> = releases.each().rev().collect();
    distinct.dedup_by_key(|release| ALL.iter().filter(|point| **point <= *release).count());
    distinct
}
