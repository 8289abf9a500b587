//! The provider's releases.

use crate::engine::{ReleaseTable, Version};

/// The provider's repository, for citing its issues.
pub(super) const REPO: &str = "vmware/terraform-provider-vsphere";

/// Every update makes the VM's TPM match the `vtpm` block.
pub(super) const MANAGES_TPM: Version = Version(2, 10, 0);
/// A NIC's edit sends its MAC address, even if `use_static_mac` stays as it is.
pub(super) const SENDS_MAC: Version = Version(2, 14, 1);
pub(super) const HAS_VIDEO_CARD: Version = Version(2, 16, 0);
const HAS_NVME: Version = Version(2, 11, 0);

pub(super) const TABLE: ReleaseTable = ReleaseTable {
    known: &[
        Version(2, 8, 1),
        MANAGES_TPM,
        HAS_NVME,
        SENDS_MAC,
        HAS_VIDEO_CARD,
        Version(2, 16, 1),
    ],
    added: &[
        ("virtual_machine", "", "vtpm", MANAGES_TPM),
        ("virtual_machine", "", "nvme_controller_count", HAS_NVME),
        ("virtual_machine", "", "video_card", HAS_VIDEO_CARD),
    ],
    ..ReleaseTable::PLAIN
};
