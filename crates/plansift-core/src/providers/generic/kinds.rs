//! What the name of a resource type tells, for types that have no model.

use crate::plan::Resource;
use crate::report::Loss;
use crate::sheet::Sheet;

const MACHINES: &[&str] = &[
    "_virtual_machine",
    "_vm",
    "_vm2",
    "_vm_qemu",
    "_lxc",
    "_container",
    "_instance",
    "_instance_v2",
    "_server",
    "_droplet",
];

/// The last word of types that carry traffic, and of types that are nothing but settings.
const LINKS: &[&str] = &[
    "record",
    "route",
    "subnet",
    "subnetwork",
    "network",
    "vpc",
    "gateway",
    "interface",
    "eip",
    "ip",
    "address",
    "listener",
    "lb",
    "firewall",
    "peering",
    "ingress",
    "endpoint",
    "range",
];
const SETTINGS: &[&str] = &[
    "rule",
    "rules",
    "policy",
    "role",
    "binding",
    "member",
    "membership",
    "attachment",
    "association",
    "assignment",
    "permission",
    "acl",
    "alarm",
    "configuration",
    "settings",
    "protection",
    "quotas",
    "tag",
    "label",
    "profile",
];

/// Whether the type is a machine, which an update may restart.
pub(super) fn is_machine(type_name: &str) -> bool {
    MACHINES.iter().any(|ending| type_name.ends_with(ending))
}

/// What deleting an object of this type costs. Data, unless the name says otherwise.
fn loss(type_name: &str) -> Loss {
    match type_name.rsplit('_').next().unwrap_or_default() {
        _ if super::rules::builtin::is_builtin(type_name) || type_name.ends_with("security_group") => Loss::Settings,
        word if LINKS.contains(&word) => Loss::Connectivity,
        word if SETTINGS.contains(&word) => Loss::Settings,
        _ => Loss::Data,
    }
}

/// What is lost with the object, and a sentence that says so. A model's word comes first.
pub(super) fn cost<'s>(resource: &Resource, sheet: &'s Sheet) -> (Loss, &'s str) {
    match (&sheet.cost, loss(resource.type_name)) {
        (Some((loss, words)), _) => (*loss, words),
        (None, loss @ Loss::Settings) => (loss, "Its settings go with it."),
        (None, loss @ Loss::Connectivity) => (loss, "Whatever connects through it loses that link."),
        (None, loss @ Loss::Data) => (loss, "Any data that it holds goes with it."),
    }
}

/// Says plainly that nothing is known of what an update does to a machine with no model.
pub(super) fn note_unmodelled_machine(resource: &Resource, sheet: &mut Sheet) {
    if sheet.modelled || !is_machine(resource.type_name) {
        return;
    }
    let platform = match resource.type_name.split('_').next() {
        Some("proxmox") => "Proxmox",
        Some("vsphere") => "vSphere",
        _ => return,
    };
    sheet.notes.push(format!(
        "plansift has no model of {platform}, so this machine gets only the rules for any provider. An update in place \
         can restart it, or detach or erase a disk, and plansift cannot tell whether this one does."
    ));
}
