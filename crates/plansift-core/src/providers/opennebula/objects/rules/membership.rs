//! Cluster membership, which a cluster and its members both describe, and the rest of a host.

use super::prelude::*;
use crate::plan::Resource;

pub static OTHER_SIDE: Rule = Rule {
    id: "opennebula/membership-set-elsewhere",
    title: "Another resource sets this membership",
    seen: "The members of a cluster or group change in the refresh, or the plan removes members that the \
           configuration never named.",
    why: "A membership can be set from either side, and each side reads what the other did.",
    apply: "Nothing where the list is read-only. Otherwise each side undoes the other, from one apply to the next.",
    fix: "Set the membership on one side only. From 1.3.0 a cluster's lists are read-only.",
    versions: "For clusters, 1.1.0 to 1.2.2; fixed in 1.3.0",
    issues: &[(REPO, 439)],
};

/// A cluster's list, the type of its members, and the attributes by which those name their clusters.
const SIDES: [(&str, &str, &[&str]); 3] = [
    ("hosts", "opennebula_host", &["cluster_id"]),
    ("datastores", "opennebula_datastore", &["cluster_ids", "cluster_id"]),
    (
        "virtual_networks",
        "opennebula_virtual_network",
        &["cluster_ids", "clusters"],
    ),
];

pub fn check(case: &Case, verdict: &mut Verdict) {
    let (object, part) = (case.object, case.part);
    let is_cluster = object.model.name == "cluster";
    let side = SIDES
        .iter()
        .find(|(list, member, _)| *list == case.name() || *member == object.resource.type_name);
    let Some((list, member, attributes)) = side.filter(|_| case.source != Source::Server && !case.replaces()) else {
        return;
    };
    let (other_type, attributes) = if is_cluster {
        (*member, *attributes)
    } else {
        ("opennebula_cluster", std::slice::from_ref(list))
    };
    let names_it = |values: Value| {
        attributes
            .iter()
            .any(|name| links::values(values, name).contains(&object.id))
    };
    let claims = |other: &&Resource| {
        let written = object.cloud.cx.plan.configuration.entry(other).get("expressions");
        let is_set = is_cluster || case.version < Version(1, 3, 0) && (written.is_null() || written.has(list));
        is_set && names_it(other.after)
    };
    let others = |ids: &[&str], test: &dyn Fn(&&Resource) -> bool| -> Option<Vec<&Resource>> {
        ids.iter()
            .map(|id| object.cloud.resource(other_type, id).filter(|other| test(other)))
            .collect()
    };
    let (added, removed) = (beyond(part.after, part.before), beyond(part.before, part.after));
    if case.source == Source::Refresh {
        let has_left = |other: &&Resource| is_cluster && !names_it(other.stored()) && !names_it(other.after);
        if let Some((joined, left)) = others(&added, &claims).zip(others(&removed, &has_left)) {
            let movers = addresses(&[joined, left].concat());
            if !movers.is_empty() {
                verdict.noise(
                    case,
                    &OTHER_SIDE,
                    Cause::Computed,
                    true,
                    format!("The membership is set by {movers}, and this list follows."),
                );
            }
        }
    } else if let Some(owners) = others(&removed, &claims).filter(|owners| added.is_empty() && !owners.is_empty()) {
        flips(
            case,
            verdict,
            format!(
                "The membership is set by {}, and the provider takes it for a stray one here.",
                addresses(&owners)
            ),
        );
    } else if part.after.is_empty() && super::network::is_reservation(case) {
        let rule = &super::network::RESERVATION;
        verdict.because(
            rule,
            Cause::Template,
            true,
            "A reservation inherits its parent's clusters, and may not name them.",
        );
        verdict.erases(
            rule,
            Loss::Settings,
            "removes the clusters of",
            "Apply takes the reservation out of its clusters.",
        );
        verdict.fixes.push(Fix::ignore_changes(
            &["cluster_ids"],
            "a move to another cluster on the server",
        ));
    }
    if case.is_planned() && !verdict.calls.is_empty() {
        let noun = if list.starts_with("virtual") {
            "vnet"
        } else {
            list.trim_end_matches('s')
        };
        let verbs = [
            (!removed.is_empty() || part.before.is_empty() && !is_cluster, "del"),
            (!added.is_empty(), "add"),
        ];
        verdict.calls = verbs
            .iter()
            .filter(|(is_due, _)| *is_due)
            .map(|(_, verb)| format!("one.cluster.{verb}{noun}"))
            .collect();
    }
}

/// The plan removes members that another resource put there.
pub fn flips(case: &Case, verdict: &mut Verdict, why: String) {
    verdict.because(&OTHER_SIDE, Cause::Computed, true, why);
    let consequence = "Apply ends that membership, and the other resource's next plan asks for it back.";
    verdict.erases(&OTHER_SIDE, Loss::Settings, "ends a membership of", consequence);
    verdict.fixes.push(Fix::ignore_changes(
        &[case.name()],
        "edits to the membership on this side",
    ));
}

pub fn host(case: &Case, verdict: &mut Verdict) {
    if case.is_planned() && !case.replaces() && case.part.after.str() == "-1" {
        verdict.does(
            &plain::CHANGE,
            Effect::Fails,
            "The provider tries to add the host to cluster -1, and apply fails.",
        );
        verdict.fixes.push(Fix::hcl(
            "To move the host to the default cluster, name that.",
            "cluster_id = 0",
        ));
    }
}

pub fn overcommit(case: &Case, verdict: &mut Verdict) {
    if case.source == Source::Refresh {
        let why = "Either the host's reservation was edited on the server, or monitoring found another total capacity.";
        verdict.because(&plain::OUTSIDE, Cause::Drift, false, why);
    }
}
