//! Virtual networks.

use super::links;
use super::lock::LOCK;
use super::membership::CLUSTER_IDS;
use super::object::{OWNED, TIMEOUTS, object};
use super::prelude::*;
use super::reservation::{self, is_reservation};
use super::steps::{CHOWN, HOLD, UPDATE};
use super::tags::{TAGS, tags_all};
use super::{inline_range, plain, removal};

pub(super) static SPEC: ResourceSpec = ResourceSpec {
    attributes: &[
        SETTINGS,
        TAGS,
        OWNED,
        &[text("user", "UNAME", UNREAD, In(&CHOWN))],
        inline_range::ROWS,
        &[row("hold_ips", UNREAD, In(&HOLD))],
        LOCK,
        TIMEOUTS,
    ],
    delete: |cx| {
        removal::delete_attached(
            cx,
            &[
                removal::vms("AR_POOL/AR/LEASES/LEASE/VM"),
                removal::reservations("AR_POOL/AR/LEASES/LEASE/VNET"),
                removal::routers("AR_POOL/AR/LEASES/LEASE/VROUTER"),
            ],
            &["nic.network_id", "template_nic.network_id"],
        )
    },
    cost: removal::CONNECTIVITY,
    ..object(links::NETWORK, "network", &records::VNET, "one.vn.")
};

const READS_ADDRESSING: Version = Version(1, 2, 1);

static SETTINGS: &[Attribute] = &[
    CLUSTER_IDS,
    row("clusters", UNREAD, Never),
    text("description", "TEMPLATE/DESCRIPTION", Loosely, In(&UPDATE)),
    addressing("gateway", "TEMPLATE/GATEWAY"),
    addressing("dns", "TEMPLATE/DNS").label("the DNS server"),
    addressing("network_mask", "TEMPLATE/NETWORK_MASK"),
    addressing("network_address", "TEMPLATE/NETWORK_ADDRESS"),
    addressing("search_domain", "TEMPLATE/SEARCH_DOMAIN"),
    text("security_groups", "TEMPLATE/SECURITY_GROUPS", Always, Crash(&UPDATE))
        .formerly(&[(Version(1, 0, 1), Lost(&UPDATE))])
        .rules(&[&GROUPS_CRASH]),
    tags_all(In(&UPDATE)).formerly(&[(Version(1, 2, 1), Never)]),
    fixed("mtu", "TEMPLATE/MTU", Loosely).label("the MTU").absent("1500"),
    fixed("guest_mtu", "TEMPLATE/GUEST_MTU", Loosely)
        .label("the guest MTU")
        .absent("1500")
        .read_since(READS_ADDRESSING)
        .unchecked_if(is_reservation),
    fixed("type", "VN_MAD", Loosely),
    fixed("bridge", "BRIDGE", Always),
    fixed("physical_device", "PHYDEV", Always),
    fixed("vlan_id", "VLAN_ID", IfPresent),
    fixed("automatic_vlan_id", "VLAN_ID_AUTOMATIC", IfPresent),
    reserved("reservation_vnet"),
    reserved("reservation_size"),
    reserved("reservation_ar_id"),
    reserved("reservation_first_ip"),
    reserved("reservation_first_ip6"),
    row("hold_size", UNREAD, Never),
    row("ip_hold", UNREAD, Never),
];

const fn addressing(name: &'static str, element: &'static str) -> Attribute {
    text(name, element, Loosely, In(&UPDATE)).read_since(READS_ADDRESSING)
}

const fn fixed(name: &'static str, element: &'static str, read: Read) -> Attribute {
    const RULES: &[&Rule] = &[&reservation::INHERITED, &NEVER_WRITTEN];
    text(name, element, read, Never).rules(RULES)
}

const fn reserved(name: &'static str) -> Attribute {
    const RULES: &[&Rule] = &[&reservation::CHOSEN];
    row(name, Always, Never).rules(RULES)
}

static NEVER_WRITTEN: Rule = Rule {
    id: "opennebula/network-never-written",
    title: "A network setting that is never updated",
    seen: "A network's `mtu`, `guest_mtu`, `type`, `bridge`, `physical_device` or `vlan_id` is edited.",
    why: "The provider sends these only when it creates the network.",
    apply: "Reports success, and leaves the network as it was. Every plan shows the change again.",
    fix: "Set it with `onevnet update`.",
    versions: "All releases",
    check: plain::unwritten,
    ..Rule::PLAIN
};

static GROUPS_CRASH: Rule = Rule {
    id: "opennebula/network-security-groups-crash",
    title: "Editing a network's security groups crashes the provider",
    seen: "A network's `security_groups` is edited.",
    why: "The attribute became a set, and the provider's update still takes it for a list.",
    apply: "Crashes before the network's template is written.",
    fix: "Set the groups with `onevnet update`, so that the plan has nothing to change.",
    versions: "1.0.1 and later",
    check: plain::unwritten,
    ..Rule::PLAIN
};
