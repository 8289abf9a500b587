//! The provider releases in which its treatment of a VM changed.

use crate::engine::Version;

/// `context` is read back, in this release alone.
pub(super) const CONTEXT_READ: Version = Version(0, 2, 0);
pub(super) const CONTEXT_UNREAD: Version = Version(0, 2, 1);
/// Disks and NICs are attached and detached.
pub(super) const HOT_PLUG: Version = Version(0, 3, 0);
/// The read matches devices to blocks, and leaves out the template's.
pub(super) const MATCHING: Version = Version(0, 4, 0);
/// A VM is terminated only once it is in a state that the provider expects.
pub(super) const DELETE_WAITS: Version = Version(0, 4, 0);
/// `context`, `os` and `graphics` are written.
pub(super) const UPDATECONF: Version = Version(0, 4, 0);
/// `description` and the scheduling rules are written once, not added a second time.
pub(super) const CLEAN_UPDATE: Version = Version(0, 4, 2);
/// `cpu`, `vcpu` and `memory` are read and written.
pub(super) const RESIZE: Version = Version(0, 5, 0);
/// `volatile_format` is read only where it is set.
pub(super) const FORMAT_OPTIONAL: Version = Version(0, 5, 0);
/// An update of the user template waits for the VM to run.
pub(super) const UPDATE_WAITS: Version = Version(0, 5, 1);
/// The read notices that the only NIC is gone.
pub(super) const LAST_NIC: Version = Version(0, 5, 1);
/// The read notices that the only disk is gone.
pub(super) const LAST_DISK: Version = Version(0, 5, 2);
/// State records the template's single values.
pub(super) const TEMPLATE_TAGS: Version = Version(1, 0, 0);
/// The read leaves security group 0 out.
pub(super) const GROUP_ZERO_HIDDEN: Version = Version(1, 0, 2);
/// Look-alike NICs no longer crash the provider.
pub(super) const NIC_CRASH_FIXED: Version = Version(1, 2, 1);
/// `cpumodel` is written, and survives other edits.
pub(super) const CPU_MODEL: Version = Version(1, 4, 0);
/// NICs have `gateway`, `dns` and `method`.
pub(super) const NIC_ROUTES: Version = Version(1, 4, 1);
/// A router instance's context can be edited.
pub(super) const ROUTER_CONTEXT: Version = Version(1, 4, 1);
/// NICs have a name, IPv6 addresses and aliases.
pub(super) const NIC_NAMES: Version = Version(1, 5, 0);
