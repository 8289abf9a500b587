//! Users, groups, quotas, VDCs and ACL rules.

use super::*;

pub const GROUP: &[Field] = &[
    opaque("quotas", IfStated, Call("quota")).check(quotas::block),
    field("sunstone", Blocks, "TEMPLATE/SUNSTONE", IfPresent, Template),
    field("opennebula", Blocks, "TEMPLATE/OPENNEBULA", IfPresent, Carried)
        .formerly(&[(Version(1, 1, 0), Template)])
        .rule(&rules::accounts::GROUP_FIELDS)
        .check(spelling::case),
    field("admins", Members, "ADMINS/ID", Always, Never)
        .rule(&rules::accounts::GROUP_FIELDS)
        .check(rules::accounts::members),
    field("users", Members, "USERS/ID", IfStated, Never)
        .rule(&rules::accounts::GROUP_FIELDS)
        .check(rules::accounts::members),
    opaque("template", Loosely, Template),
    opaque("delete_on_destruction", UNREAD, Local),
];

pub const GROUP_ADMINS: &[Field] = &[
    opaque("group_id", UNREAD, Never),
    field("users_ids", Members, "ADMINS/ID", Always, Call("addadmin")),
];

const fn quota(name: &'static str, path: &'static str, label: &'static str) -> Field {
    field(name, Blocks, path, IfStated, Call("quota"))
        .label(label)
        .by(&["id"])
        .check(quotas::entry)
}

pub const QUOTAS: &[Field] = &[
    quota("datastore", "DATASTORE_QUOTA/DATASTORE", "the quota on datastore"),
    quota("network", "NETWORK_QUOTA/NETWORK", "the quota on network"),
    quota("image", "IMAGE_QUOTA/IMAGE", "the quota on image"),
    quota("vm", "VM_QUOTA/VM", "the VM quota"),
    opaque("user_id", Always, Never),
    opaque("group_id", Always, Never),
    opaque("type", UNREAD, Local),
];

pub const USER: &[Field] = &[
    opaque("password", UNREAD, Call("passwd")),
    single("auth_driver", "AUTH_DRIVER", Always, Call("chauth")),
    single("primary_group", "GID", Always, Call("chgrp")),
    field("groups", Members, "GROUPS/ID", IfPresent, Call("addgroup")).check(rules::accounts::groups),
    opaque("quotas", Always, Call("quota")).check(quotas::block),
    single("ssh_public_key", "TEMPLATE/SSH_PUBLIC_KEY", IfPresent, Template),
];

pub const VDC: &[Field] = &[
    field("group_ids", Members, "GROUPS/ID", Always, Call("addgroup")).check(vdc::groups),
    opaque("zones", Always, Call("addcluster"))
        .label("zone")
        .by(&["id"])
        .check(vdc::zones),
];

pub const ACL: &[Field] = &[
    opaque("user", UNREAD, Never).check(import::unread),
    opaque("resource", UNREAD, Never).check(import::unread),
    opaque("rights", UNREAD, Never).check(import::unread),
    opaque("zone", UNREAD, Never).check(import::unread),
];
