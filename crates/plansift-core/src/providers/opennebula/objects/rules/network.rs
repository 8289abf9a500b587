//! Virtual networks and reservations.

use super::prelude::*;

pub static NEVER_WRITTEN: Rule = Rule {
    id: "opennebula/network-never-written",
    title: "A network setting that is never updated",
    seen: "A network's `mtu`, `guest_mtu`, `type`, `bridge`, `physical_device` or `vlan_id` is edited.",
    why: "The provider sends these only when it creates the network.",
    apply: "Reports success, and leaves the network as it was. Every plan shows the change again.",
    fix: "Set it with `onevnet update`.",
    versions: "All releases",
    issues: &[],
};

pub static GROUPS_CRASH: Rule = Rule {
    id: "opennebula/network-security-groups-crash",
    title: "Editing a network's security groups crashes the provider",
    seen: "A network's `security_groups` is edited.",
    why: "The attribute became a set, and the provider's update still takes it for a list.",
    apply: "Crashes before the network's template is written.",
    fix: "Set the groups with `onevnet update`, so that the plan has nothing to change.",
    versions: "1.0.1 and later",
    issues: &[],
};

pub static RESERVATION: Rule = Rule {
    id: "opennebula/network-reservation",
    title: "A reservation does not settle",
    seen: "Every plan clears `reservation_first_ip`, `reservation_first_ip6` or `reservation_ar_id`, or shows an edit \
           to a `reservation_` argument.",
    why: "The provider reads what the server chose into arguments that the configuration left out, and it never \
          updates a reservation.",
    apply: "Nothing.",
    fix: "Write the server's values into the configuration.",
    versions: "1.0.0 and later; the difference in `type` is fixed in 1.1.1",
    issues: &[(REPO, 397)],
};

pub fn reservation(case: &Case, verdict: &mut Verdict) {
    if !case.is_planned() {
        return;
    }
    let after = case.part.after;
    let is_left_out = after.is_empty() || after.str() == "-1";
    if is_left_out && case.name() != "reservation_vnet" && is_reservation(case) {
        let why = "The configuration leaves it to the server, and the provider reads the server's choice back.";
        verdict.noise(case, &RESERVATION, Cause::Computed, true, why);
        verdict.evidence = case.quote(case.object.nodes("AR_POOL/AR").first().copied());
    }
    let present = case.object.cloud.cx.literal(case.part.before);
    let fix = present.map(|value| Fix::hcl("Write what the reservation has.", format!("{} = {value}", case.name())));
    verdict.fixes = fix.into_iter().collect();
}

/// A reservation has its parent's type and MTU, which its own configuration may not even name.
pub fn of_parent(case: &Case, verdict: &mut Verdict) {
    if !is_reservation(case) {
        return;
    }
    verdict.dropped = case.source == Source::Server;
    if case.is_planned() {
        let why = "A reservation inherits this from its parent, and the plan compares it with the provider's default.";
        verdict.noise(case, &RESERVATION, Cause::Template, true, why);
        verdict.fixes.push(Fix::ignore_changes(
            &[case.name()],
            "nothing, since a reservation cannot set it",
        ));
    }
}

pub fn is_reservation(case: &Case) -> bool {
    let parent = case.object.after("reservation_vnet");
    let has_parent = || {
        case.object
            .record
            .is_some_and(|record| record.int("PARENT_NETWORK_ID").is_some())
    };
    if parent.is_hidden() {
        has_parent()
    } else {
        parent.int().is_some_and(|id| id > 0 || id == 0 && has_parent())
    }
}
