//! The provider's releases, and how the shape of a plan tells its two generations apart.

use crate::engine::{ReleaseTable, Releases, Version};
use crate::plan::Resource;
use crate::value::Value;

/// The provider's repository, for citing its issues.
pub(super) const REPO: &str = "dmacvicar/terraform-provider-libvirt";
/// The versions of each generation, for the reference.
pub(super) const CLASSIC: &str = "Up to 0.8";
pub(super) const REWRITE: &str = "From 0.9.0";

/// The first release of the rewrite, whose attributes mirror libvirt's XML.
pub(super) const REWRITTEN: Version = Version(0, 9, 0);
/// A guest gets 30 seconds to shut down, and no longer 5.
pub(super) const LONGER_GRACE: Version = Version(0, 9, 6);

pub(super) const TABLE: ReleaseTable = ReleaseTable {
    known: &[
        Version(0, 7, 0),
        Version(0, 8, 0),
        Version(0, 8, 3),
        REWRITTEN,
        LONGER_GRACE,
        Version(0, 9, 7),
    ],
    narrow,
    leaves_legacy_sdk: REWRITTEN,
    ..ReleaseTable::PLAIN
};

/// Attributes that only one generation has.
const CLASSIC_ONLY: &[&str] = &[
    "disk",
    "network_interface",
    "qemu_agent",
    "cloudinit",
    "format",
    "base_volume_id",
    "xml",
    "addresses",
    "mode",
];
const REWRITE_ONLY: &[&str] = &[
    "devices",
    "uuid",
    "os",
    "memory_unit",
    "key",
    "backing_store",
    "create",
    "physical",
    "forward",
    "ips",
];

/// One plan runs one release, so the first resource that tells settles it for all.
fn narrow(resources: &[&Resource], releases: &mut Releases) {
    let by_shape = resources
        .iter()
        .filter(|resource| !resource.is_data)
        .find_map(|resource| is_rewritten(resource));
    let is_rewrite = by_shape.unwrap_or(releases.locked >= Some(REWRITTEN));
    releases.keep(|version| (version >= REWRITTEN) == is_rewrite);
}

/// Plan text hides most attributes, but never `id`, which for a domain became a number.
fn is_rewritten(resource: &Resource) -> Option<bool> {
    let has = |names: &[&str]| {
        names
            .iter()
            .any(|name| resource.before.has(name) || resource.after.has(name))
    };
    match (resource.type_name, resource.before.get("id").bare()) {
        _ if has(REWRITE_ONLY) => Some(true),
        _ if has(CLASSIC_ONLY) => Some(false),
        ("libvirt_volume", _) if has(&["size"]) => Some(false),
        ("libvirt_volume", _) if has(&["capacity", "allocation"]) => Some(true),
        ("libvirt_domain", Value::Text(_)) => Some(false),
        ("libvirt_domain", Value::Number(_) | Value::Hidden) => Some(true),
        _ => None,
    }
}
