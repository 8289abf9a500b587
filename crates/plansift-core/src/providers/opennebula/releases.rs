//! The provider's releases, and the attributes that date a plan.

use crate::engine::{ReleaseTable, SchemaChange, Version};

/// The provider's repository, for citing its issues.
pub(super) const REPO: &str = "OpenNebula/terraform-provider-opennebula";

pub(super) const TABLE: ReleaseTable = ReleaseTable {
    known: &KNOWN,
    added: ADDED,
    removed: REMOVED,
    ..ReleaseTable::PLAIN
};

#[rustfmt::skip]
const KNOWN: [Version; 26] = [
    Version(0, 1, 0), Version(0, 1, 1), Version(0, 2, 0), Version(0, 2, 1), Version(0, 2, 2), Version(0, 3, 0),
    Version(0, 4, 0), Version(0, 4, 1), Version(0, 4, 2), Version(0, 4, 3), Version(0, 5, 0), Version(0, 5, 1),
    Version(0, 5, 2), Version(1, 0, 0), Version(1, 0, 1), Version(1, 0, 2), Version(1, 1, 0), Version(1, 1, 1),
    Version(1, 2, 0), Version(1, 2, 1), Version(1, 2, 2), Version(1, 3, 0), Version(1, 3, 1), Version(1, 4, 0),
    Version(1, 4, 1), Version(1, 5, 0),
];

#[rustfmt::skip]
const ADDED: &[SchemaChange] = &[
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

#[rustfmt::skip]
const REMOVED: &[SchemaChange] = &[
    ("virtual_machine", "", "instance", Version(1, 0, 0)),
    ("virtual_machine_group", "role", "vms", Version(0, 4, 0)),
    ("template", "", "template", Version(0, 5, 0)),
    ("virtual_network", "", "clusters", Version(1, 3, 0)),
    ("datastore", "", "cluster_id", Version(1, 3, 0)),
];
