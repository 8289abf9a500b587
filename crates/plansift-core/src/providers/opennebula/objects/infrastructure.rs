//! Clusters and hosts.

use super::links;
use super::membership::{self, list};
use super::object::{FIXED_NAME, NAME, TIMEOUTS, object};
use super::prelude::*;
use super::removal::{self, Occupants};
use super::steps::{FAILS, UPDATE, calling};
use super::tags::{TAGS, tags_all};
use super::{plain, spelling};

pub(super) static CLUSTER: ResourceSpec = ResourceSpec {
    attributes: &[
        &[
            FIXED_NAME,
            list("hosts", "HOSTS/ID"),
            list("datastores", "DATASTORES/ID"),
            list("virtual_networks", "VNETS/ID"),
        ],
        TAGS,
    ],
    delete: |cx| removal::delete(cx, CLUSTER_MEMBERS),
    ..object(membership::CLUSTER, "cluster", &records::CLUSTER, "one.cluster.")
};

const CLUSTER_MEMBERS: &[Occupants] = &[
    Occupants("HOSTS/ID", "host", "opennebula_host"),
    Occupants("DATASTORES/ID", "datastore", "opennebula_datastore"),
    Occupants("VNETS/ID", "network", links::NETWORK),
];

pub(super) static HOST: ResourceSpec = ResourceSpec {
    attributes: &[
        &[
            NAME,
            row("type", Loosely, Never).rules(&[&spelling::CASE]),
            row("custom", IfStated, Never),
            text("cluster_id", "CLUSTER_ID", IfStated, In(&JOIN)).special(refuse_no_cluster),
            row("overcommit", IfStated, In(&UPDATE)).rules(&[&OVERCOMMIT]),
            tags_all(Never),
        ],
        TAGS,
        TIMEOUTS,
    ],
    delete: |cx| removal::delete(cx, &[removal::vms("VMS/ID")]),
    ..object("opennebula_host", "host", &records::HOST, "one.host.")
};

static JOIN: Stage = Stage::call("one.cluster.addhost");
static OVERCOMMIT: Rule = plain::OUTSIDE.checked_by(overcommit);

fn refuse_no_cluster(change: &Change, cx: &Context) -> Option<Step> {
    if change.after.int() != Some(-1) {
        return None;
    }
    let step = calling(FAILS, &[JOIN.call], change, cx)
        .consequence("The provider tries to add the host to cluster -1, and apply fails.");
    Some(step.fixes([Fix::set_argument(
        "To move the host to the default cluster, name that.",
        &change.path,
        "0",
    )]))
}

fn overcommit(change: &Change, _: &Context) -> Option<Diagnosis> {
    let why = "Either the host's reservation was edited on the server, or monitoring found another total capacity.";
    (change.source == Source::Refresh).then(|| Diagnosis::likely(Cause::Drift, why))
}
