//! Memberships, which a cluster or a group and its members both describe.

use super::links::{self, addresses};
use super::plain::perpetual;
use super::prelude::*;
use super::reservation;
use super::steps::{self, calling};

pub(super) const CLUSTER: &str = "opennebula_cluster";
pub(super) static CLUSTER_IDS: Attribute = members("cluster_ids", "CLUSTERS/ID", Loosely, In(&STAGE))
    .story(Story::Mirror)
    .special(step)
    .rules(&[&OTHER_SIDE, &reservation::CLUSTERS]);

/// One of a cluster's own lists.
pub(super) const fn list(name: &'static str, element: &'static str) -> Attribute {
    const FORMERLY: &[(Version, Write)] = &[(READ_ONLY_LISTS, In(&STAGE))];
    const RULES: &[&Rule] = &[&OTHER_SIDE];
    members(name, element, Loosely, ReadOnly)
        .formerly(FORMERLY)
        .story(Story::Mirror)
        .special(step)
        .rules(RULES)
}

const READ_ONLY_LISTS: Version = Version(1, 3, 0);

static STAGE: Stage = Stage::call("");

pub(super) static OTHER_SIDE: Rule = Rule {
    id: "opennebula/membership-set-elsewhere",
    title: "Another resource sets this membership",
    seen: "The members of a cluster or group change in the refresh, or the plan removes members that the \
           configuration never named.",
    why: "A membership can be set from either side, and each side reads what the other did.",
    apply: "Nothing where the list is read-only. Otherwise each side undoes the other, from one apply to the next.",
    fix: "Set the membership on one side only. From 1.3.0 a cluster's lists are read-only.",
    versions: "For clusters, 1.1.0 to 1.2.2; fixed in 1.3.0",
    issues: &[(REPO, 439)],
    check,
};

/// One kind of member of a cluster.
struct Kind {
    /// The cluster's attribute that lists them.
    list: &'static str,
    type_name: &'static str,
    /// The attributes by which they name their clusters.
    attributes: &'static [&'static str],
    /// The calls that remove and add one.
    calls: (&'static str, &'static str),
}

const KINDS: &[Kind] = &[
    Kind {
        list: "hosts",
        type_name: "opennebula_host",
        attributes: &["cluster_id"],
        calls: ("one.cluster.delhost", "one.cluster.addhost"),
    },
    Kind {
        list: "datastores",
        type_name: "opennebula_datastore",
        attributes: &["cluster_ids", "cluster_id"],
        calls: ("one.cluster.deldatastore", "one.cluster.adddatastore"),
    },
    Kind {
        list: "virtual_networks",
        type_name: links::NETWORK,
        attributes: &["cluster_ids", "clusters"],
        calls: ("one.cluster.delvnet", "one.cluster.addvnet"),
    },
];

impl Kind {
    fn of(change: &Change, cx: &Context) -> Option<&'static Self> {
        KINDS
            .iter()
            .find(|kind| kind.list == change.attribute() || kind.type_name == cx.spec.type_name)
    }

    /// The resource on the other side that has this id, if it asks for the membership.
    fn claimant<'a>(&self, id: &str, cx: &Context<'a>) -> Option<&'a Resource<'a>> {
        if cx.spec.type_name == CLUSTER {
            return cx
                .resource_with_id(self.type_name, id)
                .filter(|member| names_us(member.after, self.attributes, cx));
        }
        let cluster = cx.resource_with_id(CLUSTER, id)?;
        let written = cx.plan.configuration.entry(cluster).get("expressions");
        let lists_us = names_us(cluster.after, &[self.list], cx) && (written.is_null() || written.has(self.list));
        (lists_us && cx.release.before(READ_ONLY_LISTS)).then_some(cluster)
    }

    /// The member that has this id, if its own resource has left the cluster.
    fn leaver<'a>(&self, id: &str, cx: &Context<'a>) -> Option<&'a Resource<'a>> {
        let member = cx.resource_with_id(self.type_name, id)?;
        let has_left = !names_us(member.stored(), self.attributes, cx) && !names_us(member.after, self.attributes, cx);
        (has_left && cx.spec.type_name == CLUSTER).then_some(member)
    }

    /// The resources that ask for what a planned change removes, if it does nothing else.
    fn rivals<'a>(&self, change: &Change, cx: &Context<'a>) -> Option<Vec<&'a Resource<'a>>> {
        if !only_removes(change) || matches!(change.write(cx), ReadOnly) {
            return None;
        }
        links::removed(change).iter().map(|id| self.claimant(id, cx)).collect()
    }
}

fn names_us(other: Value, attributes: &[&str], cx: &Context) -> bool {
    attributes
        .iter()
        .any(|name| other.texts_at(name).contains(&links::record_id(cx)))
}

pub(super) fn only_removes(change: &Change) -> bool {
    let is_known = change.is_planned() && !change.after.holds_unknown();
    is_known && links::added(change).is_empty() && !links::removed(change).is_empty()
}

fn step(change: &Change, cx: &Context) -> Option<Step> {
    if matches!(change.write(cx), ReadOnly) {
        return None;
    }
    let kind = Kind::of(change, cx)?;
    let (remove, add) = kind.calls;
    let mut verbs = steps::verbs(change, remove, add);
    // A member that names no cluster is in the default one, which it then leaves.
    if change.before.is_empty() && cx.spec.type_name != CLUSTER {
        verbs.insert(0, remove);
    }
    if kind.rivals(change, cx).is_some() {
        return Some(ending(&verbs, change, cx));
    }
    if reservation::leaves_clusters(change, cx) {
        let step = calling(steps::erases("the clusters"), &verbs, change, cx);
        return Some(step.consequence("Apply takes the reservation out of its clusters."));
    }
    Some(calling(Does::Update, &verbs, change, cx))
}

/// The step that removes members that another resource put there.
pub(super) fn ending(verbs: &[&'static str], change: &Change, cx: &Context) -> Step {
    calling(steps::erases("a membership"), verbs, change, cx)
        .consequence("Apply ends that membership, and the other resource's next plan asks for it back.")
}

/// The diagnosis that goes with [`ending`].
pub(super) fn contested(change: &Change, why: String) -> Diagnosis {
    let ignore = Fix::ignore_changes(&[change.attribute()], "edits to the membership on this side");
    Diagnosis::proven(Cause::Computed, why).fix(ignore)
}

fn check(change: &Change, cx: &Context) -> Option<Diagnosis> {
    let kind = Kind::of(change, cx)?;
    if change.source != Source::Refresh {
        let rivals = addresses(&kind.rivals(change, cx)?);
        let why = format!("The membership is set by {rivals}, and the provider takes it for a stray one here.");
        return Some(contested(change, why));
    }
    let mut movers = Vec::new();
    for id in links::added(change) {
        movers.push(kind.claimant(id, cx)?);
    }
    for id in links::removed(change) {
        movers.push(kind.leaver(id, cx)?);
    }
    let why = format!(
        "The membership is set by {}, and this list follows.",
        addresses(&movers)
    );
    (!movers.is_empty()).then(|| perpetual(change, Cause::Computed, true, why))
}
