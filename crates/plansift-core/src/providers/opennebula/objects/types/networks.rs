//! Networks, address ranges, security groups and routers.

use super::*;

const SINCE_ADDRESSING: Version = Version(1, 2, 1);

pub const NETWORK: &[Field] = &[
    CLUSTER_IDS,
    opaque("clusters", UNREAD, Never),
    single("description", "TEMPLATE/DESCRIPTION", Loosely, Template),
    single("gateway", "TEMPLATE/GATEWAY", Loosely, Template).read_since(SINCE_ADDRESSING),
    single("dns", "TEMPLATE/DNS", Loosely, Template)
        .label("the DNS server")
        .read_since(SINCE_ADDRESSING),
    single("network_mask", "TEMPLATE/NETWORK_MASK", Loosely, Template).read_since(SINCE_ADDRESSING),
    single("network_address", "TEMPLATE/NETWORK_ADDRESS", Loosely, Template).read_since(SINCE_ADDRESSING),
    single("search_domain", "TEMPLATE/SEARCH_DOMAIN", Loosely, Template).read_since(SINCE_ADDRESSING),
    single("security_groups", "TEMPLATE/SECURITY_GROUPS", Always, Crash)
        .formerly(&[(Version(1, 0, 1), Discarded)])
        .rule(&network::GROUPS_CRASH),
    TAGS_ALL.formerly(&[(Version(1, 2, 1), Never)]),
    single("mtu", "TEMPLATE/MTU", Loosely, Never)
        .label("the MTU")
        .absent("1500")
        .rule(&network::NEVER_WRITTEN)
        .check(network::of_parent),
    single("guest_mtu", "TEMPLATE/GUEST_MTU", Loosely, Never)
        .label("the guest MTU")
        .absent("1500")
        .read_since(SINCE_ADDRESSING)
        .rule(&network::NEVER_WRITTEN)
        .check(network::of_parent),
    single("type", "VN_MAD", Loosely, Never)
        .rule(&network::NEVER_WRITTEN)
        .check(network::of_parent),
    single("bridge", "BRIDGE", Always, Never).rule(&network::NEVER_WRITTEN),
    single("physical_device", "PHYDEV", Always, Never).rule(&network::NEVER_WRITTEN),
    single("vlan_id", "VLAN_ID", IfPresent, Never).rule(&network::NEVER_WRITTEN),
    single("automatic_vlan_id", "VLAN_ID_AUTOMATIC", IfPresent, Never).rule(&network::NEVER_WRITTEN),
    opaque("reservation_vnet", Always, Never)
        .rule(&network::RESERVATION)
        .check(network::reservation),
    opaque("reservation_size", Always, Never)
        .rule(&network::RESERVATION)
        .check(network::reservation),
    opaque("reservation_ar_id", Always, Never)
        .rule(&network::RESERVATION)
        .check(network::reservation),
    opaque("reservation_first_ip", Always, Never)
        .rule(&network::RESERVATION)
        .check(network::reservation),
    opaque("reservation_first_ip6", Always, Never)
        .rule(&network::RESERVATION)
        .check(network::reservation),
    opaque("hold_size", UNREAD, Never),
    opaque("ip_hold", UNREAD, Never),
];

pub const RANGES: &[Field] = &[
    single("user", "UNAME", UNREAD, Call("chown")),
    opaque("ar", Loosely, Call("add_ar"))
        .label("address range")
        .by(&["ip4", "ip6"])
        .check(inline_range::check),
    opaque("hold_ips", UNREAD, Call("hold")),
];

pub const RANGE: &[Field] = &[
    opaque("virtual_network_id", Always, Never),
    single("ar_type", "TYPE", Always, Call("add_ar")).check(range::readded),
    single("ip4", "IP", Always, Call("add_ar"))
        .label("the first address")
        .check(range::readded),
    single("ip6", "IP6", Always, Call("add_ar"))
        .label("the first IPv6 address")
        .check(range::readded),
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

pub const SECURITY_GROUP: &[Field] = &[
    field("rule", Blocks, "TEMPLATE/RULE", Always, Carried)
        .label("firewall rule")
        .formerly(&[(Version(0, 5, 0), Template)])
        .rule(&firewall::NOT_SENT)
        .check(firewall::rule),
    single("description", "TEMPLATE/DESCRIPTION", Always, Never).rule(&firewall::DETAILS),
    opaque("commit", UNREAD, Local),
];

pub const ROUTER: &[Field] = &[
    single("description", "TEMPLATE/DESCRIPTION", Always, Template),
    single("instance_template_id", "TEMPLATE/TEMPLATE_ID", UNREAD, Never).check(router::template_id),
];

pub const ROUTER_NIC: &[Field] = &[
    opaque("virtual_router_id", Always, Never),
    single("network_id", "NETWORK_ID", Always, Never),
    single("model", "MODEL", Always, Never),
    single("virtio_queues", "VIRTIO_QUEUES", Always, Never),
    single("physical_device", "PHYDEV", Always, Never),
    single("security_groups", "SECURITY_GROUPS", Loosely, Never).check(router::nic_groups),
    single("floating_ip", "FLOATING_IP", Always, Never),
    single("floating_only", "FLOATING_ONLY", Always, Never),
    opaque("ip", Always, Never).check(router::address),
    opaque("ip6", Always, Never).check(router::address),
    opaque("network", Always, Derived),
];
