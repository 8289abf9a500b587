//! Clusters, datastores, hosts and marketplaces.

use super::*;

const fn cluster_members(name: &'static str, path: &'static str) -> Field {
    field(name, Members, path, Loosely, Derived)
        .formerly(&[(Version(1, 3, 0), Call("add"))])
        .check(membership::check)
}

pub const CLUSTER: &[Field] = &[
    cluster_members("hosts", "HOSTS/ID"),
    cluster_members("datastores", "DATASTORES/ID"),
    cluster_members("virtual_networks", "VNETS/ID"),
];

const fn option(name: &'static str, path: &'static str, read: Read, write: Write) -> Field {
    single(name, path, read, write)
        .formerly(&[(Version(1, 1, 1), Carried)])
        .rule(&datastore::KEY_DELETED)
}

pub const DATASTORE: &[Field] = &[
    CLUSTER_IDS,
    opaque("cluster_id", Loosely, Never).check(membership::check),
    opaque("type", Loosely, Never).check(spelling::case),
    opaque("custom", IfStated, Never),
    option(
        "restricted_directories",
        "TEMPLATE/RESTRICTED_DIRS",
        IfPresent,
        Template,
    ),
    option("safe_directories", "TEMPLATE/SAFE_DIRS", IfPresent, Template),
    option("storage_usage_limit", "TEMPLATE/LIMIT_MB", UNREAD, Template),
    option(
        "transfer_bandwith_limit",
        "TEMPLATE/LIMIT_TRANSFER_BW",
        UNREAD,
        Template,
    ),
    option("no_decompress", "TEMPLATE/NO_DECOMPRESS", UNREAD, Discarded).check(datastore::deleted),
    option(
        "check_available_capacity",
        "TEMPLATE/DATASTORE_CAPACITY_CHECK",
        UNREAD,
        Discarded,
    )
    .check(datastore::deleted),
    option("bridge_list", "TEMPLATE/BRIDGE_LIST", IfPresent, Discarded).check(datastore::deleted),
    option("staging_dir", "TEMPLATE/STAGING_DIR", IfPresent, Template),
    option("driver", "TEMPLATE/DRIVER", IfPresent, Template),
    single(
        "compatible_system_datastore",
        "TEMPLATE/COMPATIBLE_SYS_DS",
        IfPresent,
        Template,
    )
    .formerly(&[(Version(1, 4, 1), Discarded)]),
    opaque("ceph", IfStated, Discarded)
        .rule(&datastore::KEY_DELETED)
        .check(datastore::ceph),
];

pub const HOST: &[Field] = &[
    opaque("type", Loosely, Never).check(spelling::case),
    opaque("custom", IfStated, Never),
    single("cluster_id", "CLUSTER_ID", IfStated, Call("cluster.addhost")).check(membership::host),
    opaque("overcommit", IfStated, Template).check(membership::overcommit),
];

pub const MARKETPLACE: &[Field] = &[
    opaque("one", Always, Template),
    opaque("http", Always, Template),
    opaque("s3", Always, Template),
    opaque("lxc", Always, Template),
    opaque("turnkey", IfPresent, Never),
    opaque("dockerhub", IfPresent, Never),
    single("description", "TEMPLATE/DESCRIPTION", IfPresent, Never),
    opaque("disabled", Always, Call("enable")),
];

pub const APPLIANCE: &[Field] = &[
    opaque("market_id", UNREAD, Never),
    opaque("origin_id", Always, Discarded),
    opaque("type", Always, Discarded),
    single("description", "DESCRIPTION", Always, Template),
    single("version", "VERSION", Always, Template),
    opaque("publisher", Loosely, Template),
    opaque("vmtemplate64", Loosely, Template),
    opaque("apptemplate64", Always, Template),
    opaque("disabled", Always, Call("enable")),
];
