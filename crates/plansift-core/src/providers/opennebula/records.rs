//! The kinds of record that the server keeps, and the commands that print them.

use crate::evidence::Record;
use crate::quote;
use crate::sheet::{Missing, WantedRecord};
use crate::value::Node;

/// One kind of object on the server.
pub(super) struct Kind {
    /// The root element of its XML.
    pub root: &'static str,
    label: &'static str,
    /// The server's command for it.
    pub tool: &'static str,
}

macro_rules! kinds {
    ($($root:ident $noun:literal $tool:literal,)*) => {
        $(pub(super) const $root: Kind = Kind { root: stringify!($root), label: concat!("OpenNebula ", $noun), tool: $tool };)*
        const KINDS: &[Kind] = &[$($root),*];
    };
}

kinds! {
    VM "VM" "onevm",
    VMTEMPLATE "template" "onetemplate",
    IMAGE "image" "oneimage",
    VNET "network" "onevnet",
    VM_GROUP "VM group" "onevmgroup",
    SECURITY_GROUP "security group" "onesecgroup",
    VROUTER "router" "onevrouter",
    DOCUMENT "service document" "oneflow",
    USER "user" "oneuser",
    GROUP "group" "onegroup",
    CLUSTER "cluster" "onecluster",
    DATASTORE "datastore" "onedatastore",
    HOST "host" "onehost",
    VDC "VDC" "onevdc",
    ACL "ACL rule" "oneacl",
    MARKETPLACE "marketplace" "onemarket",
    MARKETPLACEAPP "marketplace appliance" "onemarketapp",
}

/// OneFlow keeps a service's template as a document too, but has another command for it.
pub(super) const SERVICE_TEMPLATE: Kind = Kind {
    tool: "oneflow-template",
    ..DOCUMENT
};

impl Kind {
    /// What a person calls it, such as "security group".
    pub fn noun(&self) -> &'static str {
        self.label.trim_start_matches("OpenNebula ")
    }

    /// Asks the user for one object's record.
    pub fn missing(&self, id: &str) -> Missing {
        Missing::new(format!("the record of {} {id}", self.noun()), self.command(id))
    }

    /// Asks a collector for one object's record; nothing unless the id is one that the server could have given.
    pub fn wanted(&self, id: &str) -> Option<WantedRecord> {
        let extension = if self.root == DOCUMENT.root { "json" } else { "xml" };
        // An ACL rule's record holds only packed bits, which the provider never reads.
        id.parse::<u32>()
            .ok()
            .filter(|_| self.root != ACL.root)
            .map(|id| WantedRecord {
                provider: "opennebula",
                kind: self.root,
                id: id.to_string(),
                command: self.command(&id.to_string()),
                file: format!("{}-{id}.{extension}", self.tool.trim_start_matches("one")),
            })
    }

    fn command(&self, id: &str) -> String {
        let format = if self.root == DOCUMENT.root { "--json" } else { "-x" };
        format!("{} show {format} {}", self.tool, quote::shell(id))
    }
}

/// The records in one document: a single object, or a pool of them.
pub(super) fn within(document: Node) -> Vec<Record> {
    if document.name().is_empty() {
        return document
            .children()
            .filter(|child| !child.name().is_empty())
            .flat_map(within)
            .collect();
    }
    let pooled = document.name().strip_suffix("_POOL");
    let Some(kind) = KINDS.iter().find(|kind| kind.root == pooled.unwrap_or(document.name())) else {
        return Vec::new();
    };
    let nodes: Vec<_> = if pooled.is_some() {
        document.all(kind.root).collect()
    } else {
        vec![document]
    };
    let with_id = nodes.into_iter().filter(|node| node.int("ID").is_some());
    with_id
        .map(|node| {
            // A pool lists VMs without their permissions unless it is extended, and networks without their leases.
            let short = pooled.is_some()
                && (kind.root == VM.root && !node.child("PERMISSIONS").exists() || kind.root == VNET.root);
            Record {
                kind: kind.root,
                label: kind.label,
                id: node.str("ID").trim(),
                node,
                short,
            }
        })
        .collect()
}
