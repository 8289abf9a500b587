//! The provider's releases. Those of 3.0 are all release candidates, which count as their release.

use crate::engine::{Context, ReleaseTable, Releases, Version};
use crate::plan::Resource;

/// The first release whose `disk` and `network` blocks are modelled.
pub(super) const SLOTS: Version = Version(3, 0, 1);
const REWRITTEN_UPDATE: Version = Version(3, 0, 2);

pub(crate) const TABLE: ReleaseTable = ReleaseTable {
    known: &[Version(2, 9, 0), SLOTS, REWRITTEN_UPDATE],
    added: &[("vm_qemu", "", "disks", SLOTS)],
    narrow,
    ..ReleaseTable::PLAIN
};

fn narrow(resources: &[&Resource], releases: &mut Releases) {
    let sides = || resources.iter().flat_map(|resource| [resource.before, resource.after]);
    if sides().any(|side| {
        ["startup_shutdown", "power_state", "automatic_reboot_severity"]
            .iter()
            .any(|name| side.has(name))
    }) {
        releases.keep(|version| version >= REWRITTEN_UPDATE);
    }
}

/// Whether the provider updates as 3.0.1 does: it reads pending values as live ones, restarts the VM by a list of its
/// own, and takes over a VM of the same name. The early candidates of 3.0.2 do too, and lack `startup_shutdown`.
pub(super) fn has_old_update(cx: &Context) -> bool {
    if cx.plan.from_text {
        return cx.release.before(REWRITTEN_UPDATE);
    }
    !cx.resource.sides().any(|side| side.has("startup_shutdown"))
}
