//! Tells the provider's two generations apart by the shape of a plan.

use crate::plan::{Plan, Resource};
use crate::providers::version::Version;
use crate::value::Value;

/// The two providers that share a name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Generation {
    /// Up to 0.8, on the legacy SDK.
    Classic,
    /// From 0.9, whose attributes mirror libvirt's XML.
    Rewrite,
}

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

impl Generation {
    /// One plan runs one release, so the first resource that tells settles it for all.
    pub fn of(plan: &Plan, version: Option<Version>) -> Self {
        let own = plan
            .resources
            .iter()
            .filter(|resource| resource.type_name.starts_with("libvirt_") && !resource.is_data);
        own.filter_map(Self::of_shape)
            .next()
            .or(version.map(Self::of_release))
            .unwrap_or(Self::Classic)
    }

    pub fn of_release(version: Version) -> Self {
        if version < Version(0, 9, 0) {
            Self::Classic
        } else {
            Self::Rewrite
        }
    }

    pub fn range(self) -> &'static str {
        match self {
            Self::Classic => "0.8 or older",
            Self::Rewrite => "0.9 or newer",
        }
    }

    /// Plan text hides most attributes, but never `id`, which for a domain became a number.
    fn of_shape(resource: &Resource) -> Option<Self> {
        let has = |names: &[&str]| {
            names
                .iter()
                .any(|name| resource.before.has(name) || resource.after.has(name))
        };
        match (resource.type_name, resource.before.get("id").bare()) {
            _ if has(REWRITE_ONLY) => Some(Self::Rewrite),
            _ if has(CLASSIC_ONLY) => Some(Self::Classic),
            ("libvirt_volume", _) if has(&["size"]) => Some(Self::Classic),
            ("libvirt_volume", _) if has(&["capacity", "allocation"]) => Some(Self::Rewrite),
            ("libvirt_domain", Value::Text(_)) => Some(Self::Classic),
            ("libvirt_domain", Value::Number(_) | Value::Hidden) => Some(Self::Rewrite),
            _ => None,
        }
    }
}
