//! A network that is reserved from another, and reads back what it has from its parent.

use super::links;
use super::plain::{self, perpetual};
use super::prelude::*;

pub(super) static CHOSEN: Rule = Rule {
    id: "opennebula/network-reservation",
    title: "A reservation does not settle",
    seen: "Every plan clears `reservation_first_ip`, `reservation_first_ip6` or `reservation_ar_id`, or shows an edit \
           to a `reservation_` argument.",
    why: "The provider reads what the server chose into arguments that the configuration left out, and it never \
          updates a reservation.",
    apply: "Nothing.",
    fix: "Write the server's values into the configuration.",
    versions: "1.0.0 and later; the differences in `type` and in a `reservation_ar_id` that is set are fixed in 1.1.1",
    issues: &[(REPO, 397)],
    check: chosen,
};

pub(super) static INHERITED: Rule = CHOSEN.checked_by(inherited);
pub(super) static CLUSTERS: Rule = CHOSEN.checked_by(clusters);

/// The attributes that a reservation has from its parent, each with the provider's default.
const DEFAULTS: [(&str, &str); 3] = [("type", "bridge"), ("mtu", "1500"), ("guest_mtu", "1500")];

pub(super) fn is_reservation(cx: &Context) -> bool {
    let parent = cx.after("reservation_vnet");
    let has_parent = cx
        .record
        .is_some_and(|record| record.int("PARENT_NETWORK_ID").is_some());
    match parent.int() {
        Some(0) => has_parent,
        Some(id) => id > 0,
        None => parent.is_hidden() && has_parent,
    }
}

/// Whether the plan takes a reservation out of all its clusters.
pub(super) fn leaves_clusters(change: &Change, cx: &Context) -> bool {
    change.is_planned() && change.after.is_empty() && !links::removed(change).is_empty() && is_reservation(cx)
}

fn chosen(change: &Change, cx: &Context) -> Option<Diagnosis> {
    let fix = Fix::keep_value("Write what the reservation has.", change, cx);
    let is_left_out = change.is_planned() && (change.after.is_empty() || change.after.int() == Some(-1));
    if is_left_out && change.attribute() != "reservation_vnet" && is_reservation(cx) {
        let why = "The configuration leaves it to the server, and the provider reads the server's choice back.";
        let evidence = cx.quote_all(cx.elements("AR_POOL/AR").first().copied());
        return Some(
            perpetual(change, Cause::Computed, true, why)
                .evidence(evidence)
                .fixes(fix),
        );
    }
    if let Some(diagnosis) = own_range_id(change, cx) {
        return Some(diagnosis);
    }
    Some(plain::unwritten(change, cx)?.fixes(fix))
}

/// Before 1.1.1 the provider reads the id that the range has in the reservation, which is 0, and not the one it has in the parent.
fn own_range_id(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if !change.is_planned() || change.attribute() != "reservation_ar_id" || change.before.int() != Some(0) {
        return None;
    }
    if cx.release.since(Version(1, 1, 1)) {
        return None;
    }
    let parent = cx.elements("AR_POOL/AR/PARENT_NETWORK_AR_ID").first().copied();
    if parent.is_some_and(|id| id.text() != change.after.str()) {
        return None;
    }
    let why =
        "The provider reads the id that the range has in the reservation, and not the one that it has in the parent.";
    let ignore = Fix::ignore_changes(&["reservation_ar_id"], "nothing, since a reservation is never updated");
    let diagnosis = match parent {
        Some(id) => perpetual(change, Cause::Provider, true, why).evidence(cx.quote_all([id])),
        None => Diagnosis::likely(Cause::Provider, why),
    };
    Some(diagnosis.fix(ignore))
}

/// Only the provider's default can be planned without anybody having asked for it.
fn inherited(change: &Change, cx: &Context) -> Option<Diagnosis> {
    let name = change.attribute();
    let is_default = DEFAULTS.contains(&(name, change.after.str())) && !matches!(cx.written(change), Written::As(_));
    if !change.is_planned() || !is_default || !is_reservation(cx) {
        return None;
    }
    let why = "A reservation inherits this from its parent, and the plan compares it with the provider's default.";
    let ignore = Fix::ignore_changes(&[name], "nothing, since a reservation cannot set it");
    Some(perpetual(change, Cause::Template, true, why).fix(ignore))
}

fn clusters(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if !leaves_clusters(change, cx) {
        return None;
    }
    let why = "A reservation inherits its parent's clusters, and may not name them.";
    let ignore = Fix::ignore_changes(&["cluster_ids"], "a move to another cluster on the server");
    Some(Diagnosis::proven(Cause::Template, why).fix(ignore))
}
