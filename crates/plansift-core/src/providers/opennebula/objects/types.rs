//! One table for each resource type, from the provider's read and update functions.

use super::rules::*;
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
    Type { name, noun, kind, api, rows, loses: Loss::Settings, outdated, on_template: None, inside: None, occupants: &[] }
}

#[rustfmt::skip]
static TYPES: [Type; 22] = [
    Type { on_template: Some(vm_group::occupied), ..model("virtual_machine_group", "VM group", &records::VM_GROUP, "vmgroup", &[OWNED, VM_GROUP, TAGS]) },
    Type { outdated: &outdated::TEMPLATES, ..model("template", "template", &records::VMTEMPLATE, "template", &[OWNED, TEMPLATE, TAGS, LOCK]) },
    Type { outdated: &outdated::TEMPLATES, ..model("virtual_router_instance_template", "router template", &records::VMTEMPLATE, "template", &[OWNED, TEMPLATE, TAGS, LOCK]) },
    Type { loses: Loss::Data, occupants: &["VMS/ID"], ..model("image", "image", &records::IMAGE, "image", &[OWNED, IMAGE, TAGS, LOCK, TIMEOUTS]) },
    Type { loses: Loss::Connectivity, outdated: &outdated::NETWORKS, occupants: &["AR_POOL/AR/LEASES/LEASE/VM"], ..model("virtual_network", "network", &records::VNET, "vn", &[NETWORK, TAGS, OWNED, RANGES, LOCK, TIMEOUTS]) },
    Type { loses: Loss::Connectivity, inside: Some(("virtual_network_id", "AR_POOL/AR", "AR_ID")), occupants: &["LEASES/LEASE/VM"], ..model("virtual_network_address_range", "address range", &records::VNET, "vn", &[RANGE, TIMEOUTS]) },
    Type { occupants: &["UPDATED_VMS/ID", "OUTDATED_VMS/ID"], ..model("security_group", "security group", &records::SECURITY_GROUP, "secgroup", &[SECURITY_GROUP, TAGS, OWNED]) },
    Type { loses: Loss::Connectivity, on_template: Some(router::erases_template), ..model("virtual_router", "router", &records::VROUTER, "vrouter", &[OWNED, ROUTER, UNSENT_DEFAULT_TAGS, TAGS, LOCK]) },
    Type { loses: Loss::Connectivity, inside: Some(("virtual_router_id", "TEMPLATE/NIC", "NIC_ID")), ..model("virtual_router_nic", "NIC", &records::VROUTER, "vrouter", &[ROUTER_NIC, TIMEOUTS]) },
    Type { loses: Loss::Data, ..model("service", "service", &records::DOCUMENT, "document", &[DOCUMENT, SERVICE, TIMEOUTS]) },
    model("service_template", "service template", &records::SERVICE_TEMPLATE, "document", &[SERVICE_TEMPLATE, DOCUMENT]),
    Type { occupants: &["USERS/ID"], ..model("group", "group", &records::GROUP, "group", &[FIXED_NAME, GROUP, TAGS]) },
    model("group_admins", "administrators of group", &records::GROUP, "group", &[GROUP_ADMINS]),
    model("group_quotas", "quotas of group", &records::GROUP, "group", &[QUOTAS]),
    model("user", "user", &records::USER, "user", &[FIXED_NAME, USER, TAGS]),
    model("user_quotas", "quotas of user", &records::USER, "user", &[QUOTAS]),
    Type { occupants: &["HOSTS/ID", "DATASTORES/ID", "VNETS/ID"], ..model("cluster", "cluster", &records::CLUSTER, "cluster", &[FIXED_NAME, CLUSTER, TAGS]) },
    Type { occupants: &["IMAGES/ID"], ..model("datastore", "datastore", &records::DATASTORE, "datastore", &[NAME, DATASTORE, TAGS]) },
    Type { occupants: &["VMS/ID"], ..model("host", "host", &records::HOST, "host", &[NAME, HOST, UNSENT_DEFAULT_TAGS, TAGS, TIMEOUTS]) },
    model("virtual_data_center", "VDC", &records::VDC, "vdc", &[NAME, VDC]),
    model("acl", "ACL rule", &records::ACL, "acl", &[ACL]),
    model("marketplace", "marketplace", &records::MARKETPLACE, "market", &[NAME, MARKETPLACE, TAGS, OWNED, TIMEOUTS]),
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
    single("uname", "UNAME", Always, Derived).label("the owner").check(ownership::moved),
    single("gname", "GNAME", Always, Derived).label("the owning group").check(ownership::moved),
];

const TAGS_ALL: Field = field("tags_all", Keys, "TEMPLATE", IfStated, Template).label("default tag").check(tags::all);
const UNSENT_DEFAULT_TAGS: &[Field] =
    &[field("tags_all", Keys, "TEMPLATE", IfStated, Never).label("default tag").check(tags::all)];
const TAGS: &[Field] = &[
    field("template_section", Sections, "TEMPLATE", IfStated, Template).label("section").by(&["name"]),
    field("tags", Keys, "TEMPLATE", IfStated, Template).label("tag").check(outdated::tag_removal),
    TAGS_ALL,
    opaque("default_tags", Always, Derived).label("default tag").check(tags::defaults),
];

const VM_GROUP: &[Field] = &[field("role", Blocks, "ROLES/ROLE", Loosely, Discarded)
    .label("role")
    .by(&["name"])
    .rule(&vm_group::UPDATE)
    .check(vm_group::role)];

const BEFORE_CAPACITY: &[(Version, Write)] = &[(Version(0, 5, 0), Never)];
const BEFORE_PLACEMENT: &[(Version, Write)] = &[(Version(0, 4, 2), Carried)];
const BEFORE_DEVICES: &[(Version, Write)] = &[(Version(1, 4, 1), Never)];

#[rustfmt::skip]
const TEMPLATE: &[Field] = &[
    field("features", Blocks, "TEMPLATE/FEATURES", IfPresent, Template).read_since(Version(1, 2, 1)),
    field("raw", Blocks, "TEMPLATE/RAW", IfStated, Template).formerly(&[(Version(1, 3, 0), Carried)]),
    single("sched_requirements", "TEMPLATE/SCHED_REQUIREMENTS", Always, Template).formerly(BEFORE_PLACEMENT),
    single("sched_ds_requirements", "TEMPLATE/SCHED_DS_REQUIREMENTS", Always, Template).formerly(BEFORE_PLACEMENT),
    single("description", "TEMPLATE/DESCRIPTION", Always, Template).formerly(BEFORE_PLACEMENT),
    single("cpu", "TEMPLATE/CPU", Always, Template).absent("-1").read_since(Version(0, 5, 0)).formerly(BEFORE_CAPACITY),
    single("vcpu", "TEMPLATE/VCPU", Always, Template).absent("-1").read_since(Version(0, 5, 0)).formerly(BEFORE_CAPACITY),
    single("memory", "TEMPLATE/MEMORY", Always, Template).absent("-1").read_since(Version(0, 5, 0)).formerly(BEFORE_CAPACITY),
    field("user_inputs", Keys, "TEMPLATE/USER_INPUTS", IfPresent, Template).label("user input").formerly(BEFORE_PLACEMENT).check(template::input_case),
    field("cpumodel", Blocks, "TEMPLATE/CPU_MODEL", IfPresent, Carried).formerly(BEFORE_CAPACITY).rule(&template::CARRIED),
    field("disk", Blocks, "TEMPLATE/DISK", Always, Carried).label("disk").read_since(Version(0, 3, 0)).formerly(BEFORE_DEVICES).rule(&template::CARRIED),
    field("nic", Blocks, "TEMPLATE/NIC", Always, Carried).label("NIC").read_since(Version(0, 3, 0)).formerly(BEFORE_DEVICES).rule(&template::CARRIED),
    field("nic_alias", Blocks, "TEMPLATE/NIC_ALIAS", Loosely, Carried).label("NIC alias").rule(&template::ALIASES).check(template::aliases),
    field("context", Keys, "TEMPLATE/CONTEXT", UNREAD, Never).label("context key").rule(&template::NEVER_WRITTEN),
    field("graphics", Blocks, "TEMPLATE/GRAPHICS", IfPresent, Never).rule(&template::NEVER_WRITTEN).check(template::graphics),
    field("os", Blocks, "TEMPLATE/OS", IfPresent, Never).rule(&template::NEVER_WRITTEN),
    field("vmgroup", Blocks, "TEMPLATE/VMGROUP", IfStated, Never).rule(&template::NEVER_WRITTEN),
    opaque("template", Loosely, Template),
    single("reg_time", "REGTIME", Always, Derived),
];

#[rustfmt::skip]
const IMAGE: &[Field] = &[
    single("persistent", "PERSISTENT", Always, Call("persistent")).check(image::in_use),
    field("type", ImageType, "TYPE", UNREAD, Call("chtype")),
    single("description", "TEMPLATE/DESCRIPTION", IfPresent, Template).formerly(&[(Version(0, 4, 0), Never)]),
    single("dev_prefix", "TEMPLATE/DEV_PREFIX", IfPresent, Never).rule(&image::NEVER_WRITTEN),
    single("driver", "TEMPLATE/DRIVER", IfPresent, Never).rule(&image::NEVER_WRITTEN).check(image::format),
    single("format", "TEMPLATE/FORMAT", IfPresent, Never).rule(&image::NEVER_WRITTEN).check(image::format),
    single("target", "TEMPLATE/TARGET", UNREAD, Never).rule(&image::NEVER_WRITTEN),
    single("path", "PATH", Always, Never),
    single("size", "SIZE", UNREAD, Never).check(image::size),
    single("datastore_id", "DATASTORE_ID", UNREAD, Never).check(import::unread),
    opaque("clone_from_image", UNREAD, Never).check(import::unread),
    opaque("computed_size", Always, Derived),
];

const CLUSTER_IDS: Field =
    field("cluster_ids", Members, "CLUSTERS/ID", Loosely, Call("cluster.add")).check(membership::check);
const SINCE_ADDRESSING: Version = Version(1, 2, 1);

#[rustfmt::skip]
const NETWORK: &[Field] = &[
    CLUSTER_IDS,
    opaque("clusters", UNREAD, Never),
    single("description", "TEMPLATE/DESCRIPTION", Loosely, Template),
    single("gateway", "TEMPLATE/GATEWAY", Loosely, Template).read_since(SINCE_ADDRESSING),
    single("dns", "TEMPLATE/DNS", Loosely, Template).label("the DNS server").read_since(SINCE_ADDRESSING),
    single("network_mask", "TEMPLATE/NETWORK_MASK", Loosely, Template).read_since(SINCE_ADDRESSING),
    single("network_address", "TEMPLATE/NETWORK_ADDRESS", Loosely, Template).read_since(SINCE_ADDRESSING),
    single("search_domain", "TEMPLATE/SEARCH_DOMAIN", Loosely, Template).read_since(SINCE_ADDRESSING),
    single("security_groups", "TEMPLATE/SECURITY_GROUPS", Always, Crash).formerly(&[(Version(1, 0, 1), Discarded)]).rule(&network::GROUPS_CRASH),
    TAGS_ALL.formerly(&[(Version(1, 2, 1), Never)]),
    single("mtu", "TEMPLATE/MTU", Loosely, Never).label("the MTU").absent("1500").rule(&network::NEVER_WRITTEN).check(network::of_parent),
    single("guest_mtu", "TEMPLATE/GUEST_MTU", Loosely, Never).label("the guest MTU").absent("1500").read_since(SINCE_ADDRESSING).rule(&network::NEVER_WRITTEN).check(network::of_parent),
    single("type", "VN_MAD", Loosely, Never).rule(&network::NEVER_WRITTEN).check(network::of_parent),
    single("bridge", "BRIDGE", Always, Never).rule(&network::NEVER_WRITTEN),
    single("physical_device", "PHYDEV", Always, Never).rule(&network::NEVER_WRITTEN),
    single("vlan_id", "VLAN_ID", IfPresent, Never).rule(&network::NEVER_WRITTEN),
    single("automatic_vlan_id", "VLAN_ID_AUTOMATIC", IfPresent, Never).rule(&network::NEVER_WRITTEN),
    opaque("reservation_vnet", Always, Never).rule(&network::RESERVATION).check(network::reservation),
    opaque("reservation_size", Always, Never).rule(&network::RESERVATION).check(network::reservation),
    opaque("reservation_ar_id", Always, Never).rule(&network::RESERVATION).check(network::reservation),
    opaque("reservation_first_ip", Always, Never).rule(&network::RESERVATION).check(network::reservation),
    opaque("reservation_first_ip6", Always, Never).rule(&network::RESERVATION).check(network::reservation),
    opaque("hold_size", UNREAD, Never),
    opaque("ip_hold", UNREAD, Never),
];

const RANGES: &[Field] = &[
    single("user", "UNAME", UNREAD, Call("chown")),
    opaque("ar", Loosely, Call("add_ar")).label("address range").by(&["ip4", "ip6"]).check(inline_range::check),
    opaque("hold_ips", UNREAD, Call("hold")),
];

#[rustfmt::skip]
const RANGE: &[Field] = &[
    opaque("virtual_network_id", Always, Never),
    single("ar_type", "TYPE", Always, Call("add_ar")).check(range::readded),
    single("ip4", "IP", Always, Call("add_ar")).label("the first address").check(range::readded),
    single("ip6", "IP6", Always, Call("add_ar")).label("the first IPv6 address").check(range::readded),
    single("size", "SIZE", Always, Call("update_ar")).check(range::size),
    single("mac", "MAC", Always, Call("update_ar")).check(range::kept),
    single("ipam", "IPAM_MAD", IfPresent, Call("update_ar")).check(range::kept),
    single("global_prefix", "GLOBAL_PREFIX", Always, Call("update_ar")).read_since(Version(1, 5, 0)),
    single("ula_prefix", "ULA_PREFIX", Always, Call("update_ar")),
    single("prefix_length", "PREFIX_LENGTH", UNREAD, Call("update_ar")),
    field("custom", Keys, "", IfStated, Call("update_ar")).label("custom key"),
    opaque("hold_ips", IfStated, Call("hold")).check(range::holds),
    field("held_ips", Members, "LEASES/LEASE/IP", Loosely, Derived).check(range::leases),
];

#[rustfmt::skip]
const SECURITY_GROUP: &[Field] = &[
    field("rule", Blocks, "TEMPLATE/RULE", Always, Carried).label("firewall rule").formerly(&[(Version(0, 5, 0), Template)]).rule(&firewall::NOT_SENT).check(firewall::rule),
    single("description", "TEMPLATE/DESCRIPTION", Always, Never).rule(&firewall::DETAILS),
    opaque("commit", UNREAD, Local),
];

const ROUTER: &[Field] = &[
    single("description", "TEMPLATE/DESCRIPTION", Always, Template),
    single("instance_template_id", "TEMPLATE/TEMPLATE_ID", UNREAD, Never).check(router::template_id),
];

const ROUTER_NIC: &[Field] = &[
    opaque("virtual_router_id", Always, Never),
    single("network_id", "NETWORK_ID", Always, Never),
    single("model", "MODEL", Always, Never),
    single("virtio_queues", "VIRTIO_QUEUES", Always, Never),
    single("physical_device", "PHYDEV", Always, Never),
    single("security_groups", "SECURITY_GROUPS", Loosely, Never).check(router::nic_groups),
    single("floating_ip", "FLOATING_IP", Always, Never),
    single("floating_only", "FLOATING_ONLY", Always, Never),
    opaque("ip", Always, Never),
    opaque("ip6", Always, Never),
    opaque("network", Always, Derived),
];

const DOCUMENT: &[Field] = &[
    NAME[0],
    OWNED[1],
    single("gid", "GID", Always, Call("chown")),
    single("gname", "GNAME", Always, Crash).check(service::group_name),
    single("uid", "UID", Always, Call("chown")),
    single("uname", "UNAME", Always, Call("chown")),
];

const SERVICE: &[Field] = &[
    opaque("template_id", UNREAD, Never).check(import::unread),
    opaque("extra_template", UNREAD, Never).rule(&service::EXTRA_TEMPLATE).check(service::extra_template),
    opaque("state", Always, Derived).check(service::running),
    opaque("roles", Always, Derived).label("role").by(&["name"]).check(service::running),
    opaque("networks", Always, Derived).label("network").check(service::running),
];

const SERVICE_TEMPLATE: &[Field] = &[opaque("template", Loosely, Call("update")).check(service::defaults)];

#[rustfmt::skip]
const GROUP: &[Field] = &[
    opaque("quotas", IfStated, Call("quota")).check(quotas::block),
    field("sunstone", Blocks, "TEMPLATE/SUNSTONE", IfPresent, Template),
    field("opennebula", Blocks, "TEMPLATE/OPENNEBULA", IfPresent, Carried).formerly(&[(Version(1, 1, 0), Template)]).rule(&accounts::GROUP_FIELDS).check(spelling::case),
    field("admins", Members, "ADMINS/ID", Always, Never).rule(&accounts::GROUP_FIELDS).check(accounts::members),
    field("users", Members, "USERS/ID", IfStated, Never).rule(&accounts::GROUP_FIELDS).check(accounts::members),
    opaque("template", Loosely, Template),
    opaque("delete_on_destruction", UNREAD, Local),
];

const GROUP_ADMINS: &[Field] =
    &[opaque("group_id", UNREAD, Never), field("users_ids", Members, "ADMINS/ID", Always, Call("addadmin"))];

const fn quota(name: &'static str, path: &'static str, label: &'static str) -> Field {
    field(name, Blocks, path, IfStated, Call("quota")).label(label).by(&["id"]).check(quotas::entry)
}

const QUOTAS: &[Field] = &[
    quota("datastore", "DATASTORE_QUOTA/DATASTORE", "the quota on datastore"),
    quota("network", "NETWORK_QUOTA/NETWORK", "the quota on network"),
    quota("image", "IMAGE_QUOTA/IMAGE", "the quota on image"),
    quota("vm", "VM_QUOTA/VM", "the VM quota"),
    opaque("user_id", Always, Never),
    opaque("group_id", Always, Never),
    opaque("type", UNREAD, Local),
];

const USER: &[Field] = &[
    opaque("password", UNREAD, Call("passwd")),
    single("auth_driver", "AUTH_DRIVER", Always, Call("chauth")),
    single("primary_group", "GID", Always, Call("chgrp")),
    field("groups", Members, "GROUPS/ID", IfPresent, Call("addgroup")).check(accounts::groups),
    opaque("quotas", Always, Call("quota")).check(quotas::block),
    single("ssh_public_key", "TEMPLATE/SSH_PUBLIC_KEY", IfPresent, Template),
];

const fn cluster_members(name: &'static str, path: &'static str) -> Field {
    field(name, Members, path, Loosely, Derived).formerly(&[(Version(1, 3, 0), Call("add"))]).check(membership::check)
}

const CLUSTER: &[Field] = &[
    cluster_members("hosts", "HOSTS/ID"),
    cluster_members("datastores", "DATASTORES/ID"),
    cluster_members("virtual_networks", "VNETS/ID"),
];

const fn option(name: &'static str, path: &'static str, read: Read, write: Write) -> Field {
    single(name, path, read, write).formerly(&[(Version(1, 1, 1), Carried)]).rule(&datastore::KEY_DELETED)
}

const DATASTORE: &[Field] = &[
    CLUSTER_IDS,
    opaque("cluster_id", Loosely, Never).check(membership::check),
    opaque("type", Loosely, Never).check(spelling::case),
    opaque("custom", IfStated, Never),
    option("restricted_directories", "TEMPLATE/RESTRICTED_DIRS", IfPresent, Template),
    option("safe_directories", "TEMPLATE/SAFE_DIRS", IfPresent, Template),
    option("storage_usage_limit", "TEMPLATE/LIMIT_MB", UNREAD, Template),
    option("transfer_bandwith_limit", "TEMPLATE/LIMIT_TRANSFER_BW", UNREAD, Template),
    option("no_decompress", "TEMPLATE/NO_DECOMPRESS", UNREAD, Discarded).check(datastore::deleted),
    option("check_available_capacity", "TEMPLATE/DATASTORE_CAPACITY_CHECK", UNREAD, Discarded)
        .check(datastore::deleted),
    option("bridge_list", "TEMPLATE/BRIDGE_LIST", IfPresent, Discarded).check(datastore::deleted),
    option("staging_dir", "TEMPLATE/STAGING_DIR", IfPresent, Template),
    option("driver", "TEMPLATE/DRIVER", IfPresent, Template),
    single("compatible_system_datastore", "TEMPLATE/COMPATIBLE_SYS_DS", IfPresent, Template)
        .formerly(&[(Version(1, 4, 1), Discarded)]),
    opaque("ceph", IfStated, Discarded).rule(&datastore::KEY_DELETED).check(datastore::ceph),
];

const HOST: &[Field] = &[
    opaque("type", Loosely, Never).check(spelling::case),
    opaque("custom", IfStated, Never),
    single("cluster_id", "CLUSTER_ID", IfStated, Call("cluster.addhost")).check(membership::host),
    opaque("overcommit", IfStated, Template).check(membership::overcommit),
];

const VDC: &[Field] = &[
    field("group_ids", Members, "GROUPS/ID", Always, Call("addgroup")).check(vdc::groups),
    opaque("zones", Always, Call("addcluster")).label("zone").by(&["id"]).check(vdc::zones),
];

const ACL: &[Field] = &[
    opaque("user", UNREAD, Never).check(import::unread),
    opaque("resource", UNREAD, Never).check(import::unread),
    opaque("rights", UNREAD, Never).check(import::unread),
    opaque("zone", UNREAD, Never).check(import::unread),
];

const MARKETPLACE: &[Field] = &[
    opaque("one", Always, Template),
    opaque("http", Always, Template),
    opaque("s3", Always, Template),
    opaque("lxc", Always, Template),
    opaque("turnkey", IfPresent, Never),
    opaque("dockerhub", IfPresent, Never),
    single("description", "TEMPLATE/DESCRIPTION", IfPresent, Never),
    opaque("disabled", Always, Call("enable")),
];
