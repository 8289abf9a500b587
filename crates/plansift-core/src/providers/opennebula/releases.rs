//! Which releases of the provider could have made a plan.
//!
//! A plan names no provider version. Its attributes narrow the range, and so does the configuration's constraint.
//! Only a lock file is exact.

use std::fmt;

pub(super) use crate::providers::version::Version;
use crate::sheet::Context;
use crate::value::Value;

#[rustfmt::skip]
const KNOWN: [Version; 26] = [
    Version(0, 1, 0), Version(0, 1, 1), Version(0, 2, 0), Version(0, 2, 1), Version(0, 2, 2), Version(0, 3, 0),
    Version(0, 4, 0), Version(0, 4, 1), Version(0, 4, 2), Version(0, 4, 3), Version(0, 5, 0), Version(0, 5, 1),
    Version(0, 5, 2), Version(1, 0, 0), Version(1, 0, 1), Version(1, 0, 2), Version(1, 1, 0), Version(1, 1, 1),
    Version(1, 2, 0), Version(1, 2, 1), Version(1, 2, 2), Version(1, 3, 0), Version(1, 3, 1), Version(1, 4, 0),
    Version(1, 4, 1), Version(1, 5, 0),
];

/// The release that added an attribute: resource type, block (or `""`), attribute, release.
#[rustfmt::skip]
const ADDED: &[(&str, &str, &str, Version)] = &[
    ("virtual_machine", "", "tags", Version(0, 2, 0)),
    ("virtual_machine", "disk", "computed_size", Version(0, 3, 0)),
    ("virtual_machine", "nic", "computed_ip", Version(0, 3, 0)),
    ("virtual_machine", "", "template_disk", Version(0, 4, 0)),
    ("virtual_machine", "", "on_disk_change", Version(0, 5, 0)),
    ("virtual_machine", "", "timeouts", Version(0, 5, 1)),
    ("virtual_machine", "", "template_section_names", Version(1, 1, 1)),
    ("virtual_machine", "", "raw", Version(1, 3, 0)),
    ("virtual_machine", "nic", "network_mode_auto", Version(1, 4, 0)),
    ("virtual_machine", "graphics", "passwd", Version(1, 4, 0)),
    ("virtual_machine", "nic", "gateway", Version(1, 4, 1)),
    ("virtual_machine", "template_nic", "computed_dns", Version(1, 4, 1)),
    ("virtual_machine", "", "nic_alias", Version(1, 5, 0)),
    ("virtual_machine", "", "tags_all", Version(1, 0, 0)),
    ("virtual_machine", "", "template_section", Version(1, 1, 0)),
    ("virtual_router_instance", "", "tags_all", Version(1, 0, 0)),
    ("virtual_router_instance", "", "template_section", Version(1, 1, 0)),
    ("virtual_router_instance", "", "template_section_names", Version(1, 1, 1)),
    ("virtual_router_instance", "", "raw", Version(1, 3, 0)),
    ("virtual_router_instance", "graphics", "passwd", Version(1, 4, 0)),
    ("virtual_router_instance", "os", "uuid", Version(1, 5, 0)),
    ("virtual_machine_group", "", "tags_all", Version(1, 0, 0)),
    ("virtual_machine_group", "", "template_section", Version(1, 1, 0)),
    ("security_group", "", "tags_all", Version(1, 0, 0)),
    ("security_group", "", "template_section", Version(1, 1, 0)),
    ("image", "", "tags_all", Version(1, 0, 0)),
    ("image", "", "template_section", Version(1, 1, 0)),
    ("template", "", "features", Version(0, 5, 0)),
    ("template", "", "tags_all", Version(1, 0, 0)),
    ("template", "", "template_section", Version(1, 1, 0)),
    ("template", "nic", "network_mode_auto", Version(1, 4, 0)),
    ("template", "nic", "gateway", Version(1, 4, 1)),
    ("template", "", "nic_alias", Version(1, 5, 0)),
    ("template", "", "user_inputs", Version(0, 4, 0)),
    ("template", "graphics", "passwd", Version(1, 4, 0)),
    ("virtual_router_instance_template", "", "features", Version(0, 5, 0)),
    ("virtual_router_instance_template", "", "template_section", Version(1, 1, 0)),
    ("virtual_router_instance_template", "graphics", "passwd", Version(1, 4, 0)),
    ("virtual_router_instance_template", "os", "uuid", Version(1, 5, 0)),
    ("virtual_router", "", "template_section", Version(1, 1, 0)),
    ("group", "", "template_section", Version(1, 1, 0)),
    ("user", "", "tags", Version(0, 5, 0)),
    ("virtual_network", "", "hold_ips", Version(0, 3, 0)),
    ("virtual_network", "", "search_domain", Version(1, 0, 0)),
    ("virtual_network", "", "template_section", Version(1, 1, 0)),
    ("virtual_network", "", "cluster_ids", Version(1, 1, 1)),
    ("virtual_network", "", "user", Version(1, 4, 1)),
    ("virtual_network", "", "reservation_first_ip6", Version(1, 5, 0)),
    ("virtual_network_address_range", "", "held_ips", Version(1, 1, 1)),
    ("virtual_network_address_range", "", "ipam", Version(1, 2, 0)),
    ("virtual_router_nic", "", "floating_ip", Version(1, 4, 0)),
    ("virtual_router_nic", "", "floating_only", Version(1, 4, 1)),
    ("virtual_router_nic", "", "ip", Version(1, 5, 0)),
    ("datastore", "", "cluster_ids", Version(1, 1, 1)),
    ("group", "", "opennebula", Version(1, 0, 2)),
    ("user", "", "ssh_public_key", Version(1, 2, 1)),
];

/// The release that removed an attribute, in the form of [`ADDED`].
#[rustfmt::skip]
const REMOVED: &[(&str, &str, &str, Version)] = &[
    ("virtual_machine", "", "instance", Version(1, 0, 0)),
    ("virtual_machine_group", "role", "vms", Version(0, 4, 0)),
    ("template", "", "template", Version(0, 5, 0)),
    ("virtual_network", "", "clusters", Version(1, 3, 0)),
    ("datastore", "", "cluster_id", Version(1, 3, 0)),
];

/// A set of releases, in order, never empty.
#[derive(Debug, Clone)]
pub(super) struct Releases(Vec<Version>);

impl Releases {
    /// Narrows the known releases by everything that the run shows. A clue that would leave none is passed over,
    /// so a lock file of another project cannot overrule the plan.
    pub fn of(cx: &Context) -> Self {
        let mut releases = Self(KNOWN.to_vec());
        // What the first resource that can tell says of each added attribute.
        let mut present = vec![None; ADDED.len()];
        for resource in cx.plan.resources.iter().filter(|resource| !resource.is_data) {
            let Some(kind) = resource.type_name.strip_prefix("opennebula_") else {
                continue;
            };
            for (told, &(_, block, key, _)) in present
                .iter_mut()
                .zip(ADDED)
                .filter(|(told, row)| told.is_none() && row.0 == kind)
            {
                *told = shows(resource.before, block, key).or_else(|| shows(resource.after, block, key));
            }
            for &(_, block, key, release) in REMOVED.iter().filter(|row| row.0 == kind) {
                if shows(resource.before, block, key) == Some(true) {
                    releases.keep(|version| version < release);
                }
            }
        }
        // An attribute that is there says more than one that is not: plan text and trimmed plans leave some out.
        let added = |fact| {
            present
                .iter()
                .zip(ADDED)
                .filter(move |(told, _)| **told == Some(fact))
                .map(|(_, row)| row.3)
        };
        added(true).for_each(|release| releases.keep(|version| version >= release));
        added(false)
            .filter(|_| !cx.plan.from_text)
            .for_each(|release| releases.keep(|version| version < release));
        for constraint in cx.plan.configuration.constraints("opennebula") {
            releases.keep(|version| version.satisfies(constraint));
        }
        if let Some(exact) = cx.evidence.version("opennebula").and_then(Version::parse) {
            releases.keep(|version| version == exact);
        }
        releases
    }

    /// Why a lock file's version was passed over, if it was.
    pub fn misfit(&self, cx: &Context) -> Option<String> {
        let locked = cx
            .evidence
            .version("opennebula")
            .and_then(Version::parse)
            .filter(|locked| !self.0.contains(locked))?;
        Some(if locked > KNOWN[KNOWN.len() - 1] {
            format!(
                "The OpenNebula provider is {locked}, which is newer than plansift knows. It is taken to behave as {} does, so check what matters against its changelog.",
                self.newest()
            )
        } else {
            format!(
                "The lock file gives the OpenNebula provider as {locked}, but the plan was made by {self}. Give the lock file of the plan's own folder."
            )
        })
    }

    /// Keeps the releases that pass `test`, unless none does.
    pub fn keep(&mut self, test: impl Fn(Version) -> bool) {
        if self.0.iter().any(|version| test(*version)) {
            self.0.retain(|version| test(*version));
        }
    }

    pub fn oldest(&self) -> Version {
        self.0[0]
    }

    pub fn newest(&self) -> Version {
        self.0[self.0.len() - 1]
    }

    pub fn each(&self) -> impl DoubleEndedIterator<Item = Version> {
        self.0.iter().copied()
    }
}

/// Whether the object's schema has the attribute; `None` when the object does not tell.
fn shows(object: Value, block: &str, key: &str) -> Option<bool> {
    let holder = if block.is_empty() {
        object
    } else {
        object.get(block).at(0)
    };
    (!holder.entries().is_empty()).then(|| holder.has(key))
}

impl fmt::Display for Releases {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0[..] {
            [only] => write!(f, "{only}"),
            _ => write!(f, "{} to {}", self.oldest(), self.newest()),
        }
    }
}
