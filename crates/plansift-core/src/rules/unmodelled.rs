//! The tables for a type that has no model, and what its name tells.

use super::timeouts;
use crate::engine::{Answer, Context, Does, Harm, Inputs, Mark, Recognition, ResourceSpec, Stage, Step};
use crate::report::Loss;
use crate::value::Value;

pub(super) static OBJECT: ResourceSpec = ResourceSpec {
    attributes: &[&[timeouts::ROW]],
    ..UNMODELLED
};

/// Any update may restart a machine, even one of its `timeouts`.
pub(super) static MACHINE: ResourceSpec = ResourceSpec {
    fits: |resource| MACHINES.iter().any(|ending| resource.type_name.ends_with(ending)),
    is_machine: true,
    recognition: Recognition {
        marks,
        name_is_label: true,
    },
    ..UNMODELLED
};

const UNMODELLED: ResourceSpec = ResourceSpec {
    is_modelled: false,
    name_object: |_| None,
    stages: &[&UPDATE],
    create: |_| vec![Step::create("").may_fail().recurs(Answer::Unknown)],
    delete,
    ..ResourceSpec::PLAIN
};

static UPDATE: Stage = Stage::by(|_, _| vec![Step::new(Does::Unknown, "")]).always();

/// How the names of machines' types end.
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

/// The last word of types that carry traffic.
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

/// The last word of types that are nothing but settings.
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

/// Where providers commonly keep a machine's fixed addresses.
const ADDRESSES: &[&str] = &[
    "private_ip",
    "network_interface.network_ip",
    "network_interface.mac_address",
    "network.fixed_ip_v4",
];

fn marks(machine: Value, _: &Inputs) -> Vec<Mark> {
    let mut marks = Vec::new();
    for path in ADDRESSES {
        marks.extend(Mark::at(machine, path, "fixed address", Answer::Unknown));
    }
    marks.extend(Mark::name(machine, Answer::No));
    marks
}

/// Deleting an object loses data, unless its type's name says otherwise.
fn delete(cx: &Context) -> Vec<Step> {
    let type_name = cx.resource.type_name;
    let last_word = type_name.rsplit('_').next().unwrap_or_default();
    let (loss, cost) = if SETTINGS.contains(&last_word) || type_name.ends_with("security_group") {
        (Loss::Settings, "Its settings go with it.")
    } else if LINKS.contains(&last_word) {
        (Loss::Connectivity, "Whatever connects through it loses that link.")
    } else {
        cx.spec.cost
    };
    vec![Step::harm(Harm::Delete(loss), "").consequence(cost).may_fail()]
}
