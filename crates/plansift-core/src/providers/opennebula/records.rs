//! The kinds of record that the server keeps, and the commands that print them.

use super::clues;
use crate::engine::RecordKind;
use crate::evidence::{Record, is_excerpt};
use crate::value::Node;

/// A kind of object by the root element of its XML, its noun, and its command without `one`.
macro_rules! kind {
    ($root:literal, $noun:literal, $tool:literal) => {
        RecordKind {
            provider: "opennebula",
            name: $root,
            noun: $noun,
            label: concat!("OpenNebula ", $noun),
            command: concat!("one", $tool, " show -x {id}"),
            file: concat!($tool, "-{id}.xml"),
            is_id: |id| id.parse::<u32>().is_ok(),
            name_element: "",
            // A pool also shortens the history.
            volatile: &["MONITORING", "LAST_POLL", "HISTORY_RECORDS"],
            if_short: "",
            is_lines: false,
        }
    };
}

pub(super) static VM: RecordKind = RecordKind {
    if_short: "The list of VMs is the short one, which leaves out most of each VM, so it proves nothing. Run `onevm \
               list -x --extended` instead.",
    name_element: clues::ELEMENT,
    ..kind!("VM", "VM", "vm")
};
pub(super) static VMTEMPLATE: RecordKind = RecordKind {
    name_element: clues::ELEMENT,
    ..kind!("VMTEMPLATE", "template", "template")
};
pub(super) static IMAGE: RecordKind = kind!("IMAGE", "image", "image");
pub(super) static VNET: RecordKind = kind!("VNET", "network", "vnet");
pub(super) static VM_GROUP: RecordKind = kind!("VM_GROUP", "VM group", "vmgroup");
pub(super) static SECURITY_GROUP: RecordKind = kind!("SECURITY_GROUP", "security group", "secgroup");
pub(super) static VROUTER: RecordKind = kind!("VROUTER", "router", "vrouter");
pub(super) static USER: RecordKind = kind!("USER", "user", "user");
pub(super) static GROUP: RecordKind = kind!("GROUP", "group", "group");
pub(super) static CLUSTER: RecordKind = kind!("CLUSTER", "cluster", "cluster");
pub(super) static DATASTORE: RecordKind = kind!("DATASTORE", "datastore", "datastore");
pub(super) static HOST: RecordKind = kind!("HOST", "host", "host");
pub(super) static VDC: RecordKind = kind!("VDC", "VDC", "vdc");
pub(super) static MARKETPLACE: RecordKind = kind!("MARKETPLACE", "marketplace", "market");
pub(super) static MARKETPLACEAPP: RecordKind = kind!("MARKETPLACEAPP", "marketplace appliance", "marketapp");
/// An ACL rule's record holds only packed bits, which the provider never reads, so it is never asked for.
pub(super) static ACL: RecordKind = RecordKind {
    is_id: |_| false,
    ..kind!("ACL", "ACL rule", "acl")
};
pub(super) static DOCUMENT: RecordKind = RecordKind {
    command: "oneflow show --json {id}",
    file: "flow-{id}.json",
    ..kind!("DOCUMENT", "service document", "flow")
};
/// OneFlow keeps a service's template as a document too, but has another command for it.
pub(super) static SERVICE_TEMPLATE: RecordKind = RecordKind {
    command: "oneflow-template show --json {id}",
    file: "flow-template-{id}.json",
    ..DOCUMENT
};

#[rustfmt::skip]
pub(super) static KINDS: [&RecordKind; 17] = [
    &VM, &VMTEMPLATE, &IMAGE, &VNET, &VM_GROUP, &SECURITY_GROUP, &VROUTER, &DOCUMENT, &USER, &GROUP, &CLUSTER,
    &DATASTORE, &HOST, &VDC, &ACL, &MARKETPLACE, &MARKETPLACEAPP,
];

/// The records in one document: a single object, or a pool of them.
pub(super) fn read(document: Node) -> Vec<Record> {
    if document.name().is_empty() {
        return document
            .children()
            .filter(|child| !child.name().is_empty())
            .flat_map(read)
            .collect();
    }
    let pooled = document.name().strip_suffix("_POOL");
    let Some(kind) = KINDS.iter().find(|kind| kind.name == pooled.unwrap_or(document.name())) else {
        return Vec::new();
    };
    let nodes: Vec<_> = if pooled.is_some() {
        document.all(kind.name).collect()
    } else {
        vec![document]
    };
    let record = |node| {
        // A pool lists VMs without their permissions unless it is extended, and networks without their leases.
        let lacks_parts = kind.name == VNET.name || kind.name == VM.name && !Node::child(node, "PERMISSIONS").exists();
        Record {
            short: pooled.is_some() && lacks_parts || is_excerpt(node),
            ..kind.record(node.str("ID"), node)
        }
    };
    nodes
        .into_iter()
        .filter(|node| node.int("ID").is_some() || is_excerpt(*node))
        .map(record)
        .collect()
}
