//! One table for each resource type, from the provider's read and update functions.

mod accounts;
mod infrastructure;
mod machines;
mod networks;

use self::{accounts::*, infrastructure::*, machines::*, networks::*};
use super::rules::{self, *};
use super::table::Read::{Always, IfPresent, IfStated, Loosely};
use super::table::Shape::{Blocks, ImageType, Keys, Lock, Members, Opaque, Permissions, Sections, Single};
use super::table::Write::{Call, Carried, Crash, Derived, Discarded, Local, Never, Template};
use super::table::{Field, Read, Type, Write, field};
use crate::providers::opennebula::records::{self, Kind};
use crate::providers::opennebula::releases::Version;
use crate::report::Loss;

/// The table of a resource type.
pub(super) fn find(type_name: &str) -> Option<&'static Type> {
    let name = type_name.strip_prefix("opennebula_")?;
    TYPES.iter().find(|model| model.name == name)
}

const UNREAD: Read = Read::Never;

const fn single(name: &'static str, path: &'static str, read: Read, write: Write) -> Field {
    field(name, Single, path, read, write)
}

const fn opaque(name: &'static str, read: Read, write: Write) -> Field {
    field(name, Opaque, "", read, write)
}

const fn model(
    name: &'static str,
    noun: &'static str,
    kind: &'static Kind,
    api: &'static str,
    rows: &'static [&'static [Field]],
) -> Type {
    let outdated = &outdated::OTHERS;
    Type {
        name,
        noun,
        kind,
        api,
        rows,
        loses: Loss::Settings,
        outdated,
        on_template: None,
        inside: None,
        occupants: &[],
    }
}

static TYPES: [Type; 23] = [
    Type {
        on_template: Some(vm_group::occupied),
        ..model(
            "virtual_machine_group",
            "VM group",
            &records::VM_GROUP,
            "vmgroup",
            &[OWNED, VM_GROUP, TAGS],
        )
    },
    Type {
        outdated: &outdated::TEMPLATES,
        ..model(
            "template",
            "template",
            &records::VMTEMPLATE,
            "template",
            &[OWNED, TEMPLATE, TAGS, LOCK],
        )
    },
    Type {
        outdated: &outdated::TEMPLATES,
        ..model(
            "virtual_router_instance_template",
            "router template",
            &records::VMTEMPLATE,
            "template",
            &[OWNED, TEMPLATE, TAGS, LOCK],
        )
    },
    Type {
        loses: Loss::Data,
        occupants: &["VMS/ID"],
        ..model(
            "image",
            "image",
            &records::IMAGE,
            "image",
            &[OWNED, IMAGE, TAGS, LOCK, TIMEOUTS],
        )
    },
    Type {
        loses: Loss::Connectivity,
        outdated: &outdated::NETWORKS,
        occupants: &["AR_POOL/AR/LEASES/LEASE/VM"],
        ..model(
            "virtual_network",
            "network",
            &records::VNET,
            "vn",
            &[NETWORK, TAGS, OWNED, RANGES, LOCK, TIMEOUTS],
        )
    },
    Type {
        loses: Loss::Connectivity,
        inside: Some(("virtual_network_id", "AR_POOL/AR", "AR_ID")),
        occupants: &["LEASES/LEASE/VM"],
        ..model(
            "virtual_network_address_range",
            "address range",
            &records::VNET,
            "vn",
            &[RANGE, TIMEOUTS],
        )
    },
    Type {
        occupants: &["UPDATED_VMS/ID", "OUTDATED_VMS/ID"],
        ..model(
            "security_group",
            "security group",
            &records::SECURITY_GROUP,
            "secgroup",
            &[SECURITY_GROUP, TAGS, OWNED],
        )
    },
    Type {
        loses: Loss::Connectivity,
        on_template: Some(router::erases_template),
        ..model(
            "virtual_router",
            "router",
            &records::VROUTER,
            "vrouter",
            &[OWNED, ROUTER, UNSENT_DEFAULT_TAGS, TAGS, LOCK],
        )
    },
    Type {
        loses: Loss::Connectivity,
        inside: Some(("virtual_router_id", "TEMPLATE/NIC", "NIC_ID")),
        ..model(
            "virtual_router_nic",
            "NIC",
            &records::VROUTER,
            "vrouter",
            &[ROUTER_NIC, TIMEOUTS],
        )
    },
    Type {
        loses: Loss::Data,
        ..model(
            "service",
            "service",
            &records::DOCUMENT,
            "document",
            &[DOCUMENT, SERVICE, TIMEOUTS],
        )
    },
    model(
        "service_template",
        "service template",
        &records::SERVICE_TEMPLATE,
        "document",
        &[SERVICE_TEMPLATE, DOCUMENT],
    ),
    Type {
        occupants: &["USERS/ID"],
        ..model("group", "group", &records::GROUP, "group", &[FIXED_NAME, GROUP, TAGS])
    },
    model(
        "group_admins",
        "administrators of group",
        &records::GROUP,
        "group",
        &[GROUP_ADMINS],
    ),
    model("group_quotas", "quotas of group", &records::GROUP, "group", &[QUOTAS]),
    model("user", "user", &records::USER, "user", &[FIXED_NAME, USER, TAGS]),
    model("user_quotas", "quotas of user", &records::USER, "user", &[QUOTAS]),
    Type {
        occupants: &["HOSTS/ID", "DATASTORES/ID", "VNETS/ID"],
        ..model(
            "cluster",
            "cluster",
            &records::CLUSTER,
            "cluster",
            &[FIXED_NAME, CLUSTER, TAGS],
        )
    },
    Type {
        occupants: &["IMAGES/ID"],
        ..model(
            "datastore",
            "datastore",
            &records::DATASTORE,
            "datastore",
            &[NAME, DATASTORE, TAGS],
        )
    },
    Type {
        occupants: &["VMS/ID"],
        ..model(
            "host",
            "host",
            &records::HOST,
            "host",
            &[NAME, HOST, UNSENT_DEFAULT_TAGS, TAGS, TIMEOUTS],
        )
    },
    model("virtual_data_center", "VDC", &records::VDC, "vdc", &[NAME, VDC]),
    model("acl", "ACL rule", &records::ACL, "acl", &[ACL]),
    model(
        "marketplace",
        "marketplace",
        &records::MARKETPLACE,
        "market",
        &[NAME, MARKETPLACE, TAGS, OWNED, TIMEOUTS],
    ),
    Type {
        loses: Loss::Data,
        ..model(
            "marketplace_appliance",
            "appliance",
            &records::MARKETPLACEAPP,
            "marketapp",
            &[NAME, APPLIANCE, TAGS, OWNED, LOCK, TIMEOUTS],
        )
    },
];

const NAME: &[Field] = &[single("name", "NAME", Always, Call("rename"))];
const FIXED_NAME: &[Field] = &[single("name", "NAME", Always, Never)];
const LOCK: &[Field] = &[field("lock", Lock, "LOCK", IfPresent, Call("lock")).check(lock::level)];
const TIMEOUTS: &[Field] = &[opaque("timeout", UNREAD, Local), opaque("timeouts", UNREAD, Local)];

const OWNED: &[Field] = &[
    NAME[0],
    field("permissions", Permissions, "PERMISSIONS", Always, Call("chmod")),
    single("group", "GNAME", UNREAD, Call("chown")).check(ownership::group),
    single("uid", "UID", Always, Derived).check(ownership::moved),
    single("gid", "GID", Always, Derived).check(ownership::moved),
    single("uname", "UNAME", Always, Derived)
        .label("the owner")
        .check(ownership::moved),
    single("gname", "GNAME", Always, Derived)
        .label("the owning group")
        .check(ownership::moved),
];

const TAGS_ALL: Field = field("tags_all", Keys, "TEMPLATE", IfStated, Template)
    .label("default tag")
    .check(tags::all);
const UNSENT_DEFAULT_TAGS: &[Field] = &[field("tags_all", Keys, "TEMPLATE", IfStated, Never)
    .label("default tag")
    .check(tags::all)];
const TAGS: &[Field] = &[
    field("template_section", Sections, "TEMPLATE", IfStated, Template)
        .label("section")
        .by(&["name"]),
    field("tags", Keys, "TEMPLATE", IfStated, Template)
        .label("tag")
        .check(outdated::tag_removal),
    TAGS_ALL,
    opaque("default_tags", Always, Derived)
        .label("default tag")
        .check(tags::defaults),
];

const CLUSTER_IDS: Field =
    field("cluster_ids", Members, "CLUSTERS/ID", Loosely, Call("cluster.add")).check(membership::check);
