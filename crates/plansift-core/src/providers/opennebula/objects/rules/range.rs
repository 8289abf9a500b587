//! Address ranges that are resources of their own.

use super::prelude::*;
use std::net::Ipv4Addr;

pub static EDIT: Rule = Rule {
    id: "opennebula/address-range-edit",
    title: "An address range cannot take this edit in place",
    seen: "`ar_type`, `ip4`, `ip6`, `mac` or `ipam` of an address range is edited, or its size is cut below its \
           leases.",
    why: "The server cannot move a range, so the provider removes it and adds another, although the plan says update. \
          The server keeps the old `mac` and `ipam`.",
    apply: "Removes the range and adds it under a new id. While the range has leases, apply retries until it times \
            out.",
    fix: "Declare a second range, and remove the first when it is empty.",
    versions: "1.0.0 and later",
    issues: &[],
};

pub static LEASES: Rule = Rule {
    id: "opennebula/leases-follow-vms",
    title: "`held_ips` follows the VMs",
    seen: "Terraform reports that `held_ips` of an address range changed outside it.",
    why: "Despite its name, the attribute lists every lease of the range, so it changes whenever a VM takes or frees \
          an address.",
    apply: "Nothing.",
    fix: "None is needed.",
    versions: "1.1.1 and later",
    issues: &[],
};

const SECOND_RANGE: &str =
    "Take this edit back, declare the new addresses as a second range, and remove this one when it is empty.";

pub fn readded(case: &Case, verdict: &mut Verdict) {
    if !case.is_planned() || case.replaces() {
        return;
    }
    let object = case.object;
    let released = beyond(object.before("hold_ips"), object.after("hold_ips")).len();
    let recorded = object
        .record
        .and_then(|range| usize::try_from(range.int("USED_LEASES")?).ok());
    let leases = recorded
        .unwrap_or(object.before("held_ips").items().len())
        .saturating_sub(released);
    verdict.calls = vec![object.call("free_ar")];
    if leases > 0 {
        let leases = quote::count(leases, "lease");
        let consequence = format!(
            "The provider must remove the range for this, and it has {leases}: apply retries until it times out."
        );
        verdict.does(&EDIT, Effect::Fails, consequence);
        verdict.evidence = case.quote(object.nodes("USED_LEASES"));
    } else {
        let consequence = "Although the plan says update, apply removes the range and adds another under a new id.";
        verdict.erases(&EDIT, Loss::Connectivity, "removes and re-adds", consequence);
        verdict.deletes = true;
        verdict.calls.push(object.call("add_ar"));
    }
    verdict.fixes.push(Fix::advice(SECOND_RANGE));
}

/// The server keeps `mac`, and an `ipam` that is set, unless another change re-creates the range.
pub fn kept(case: &Case, verdict: &mut Verdict) {
    let object = case.object;
    let is_readded = ["ar_type", "ip4", "ip6"]
        .iter()
        .any(|name| !same(object.before(name), object.after(name)));
    if case.is_planned() && !case.replaces() && !is_readded && !case.part.before.is_zero() {
        let consequence = format!(
            "Apply reports success, but the server keeps the old `{}`. Every plan will show the change again.",
            case.name()
        );
        verdict.does(&EDIT, Effect::Ignored, consequence);
        verdict.recurs = true;
        verdict.fixes.push(Fix::advice(SECOND_RANGE));
    }
}

pub fn size(case: &Case, verdict: &mut Verdict) {
    let number = |address: &str| {
        address
            .parse::<Ipv4Addr>()
            .ok()
            .map(|address| i64::from(u32::from(address)))
    };
    let (object, size) = (case.object, case.part.after.int());
    let Some(end) = number(object.before("ip4").str())
        .zip(size)
        .map(|(first, size)| first.saturating_add(size))
    else {
        return;
    };
    let released = beyond(object.before("hold_ips"), object.after("hold_ips"));
    let is_outside = |lease: &&str| !released.contains(lease) && number(lease).is_some_and(|lease| lease >= end);
    let outside: Vec<_> = ids(object.before("held_ips"))
        .filter(is_outside)
        .map(str::to_owned)
        .collect();
    if case.is_planned() && !case.replaces() && !outside.is_empty() {
        verdict.does(
            &EDIT,
            Effect::Fails,
            format!(
                "Apply fails, because the smaller range would leave out the lease of {}.",
                some(outside)
            ),
        );
    }
}

pub fn holds(case: &Case, verdict: &mut Verdict) {
    if !case.is_planned() || case.replaces() {
        return;
    }
    let (added, removed) = (
        beyond(case.part.after, case.part.before),
        beyond(case.part.before, case.part.after),
    );
    let calls = [
        (!removed.is_empty()).then_some("release"),
        (!added.is_empty()).then_some("hold"),
    ];
    verdict.calls = calls.into_iter().flatten().map(|verb| case.object.call(verb)).collect();
    let free = beyond(case.part.after, case.object.before("held_ips"));
    let taken: Vec<_> = added
        .iter()
        .filter(|ip| !free.contains(ip))
        .map(|ip| case.show(Value::Text(ip)))
        .collect();
    if !taken.is_empty() {
        verdict.does(
            &plain::IN_USE,
            Effect::Fails,
            format!("Apply fails, because {} is already leased or held.", some(taken)),
        );
    }
}

pub fn leases(case: &Case, verdict: &mut Verdict) {
    if case.source != Source::Refresh {
        return;
    }
    let (object, part) = (case.object, case.part);
    let recorded: rustc_hash::FxHashMap<_, _> = object
        .nodes("LEASES/LEASE")
        .into_iter()
        .map(|lease| (lease.str("IP"), lease))
        .collect();
    let (mut told, mut proven, mut held, mut evidence) = (Vec::new(), true, Vec::new(), Vec::new());
    for ip in beyond(part.after, part.before) {
        let (lease, shown) = (recorded.get(ip).copied(), case.show(Value::Text(ip)));
        let holder = links::LEASES
            .iter()
            .find_map(|link| object.links.naming(*link, ip).first().copied());
        evidence.extend(lease);
        match (holder, lease.map(|lease| lease.int("VM"))) {
            (_, Some(Some(-1))) if !ids(object.before("hold_ips")).any(|own| own == ip) => held.push(shown),
            (Some(holder), _) => told.push(format!("`{}` took {shown}", holder.address)),
            (None, Some(Some(vm @ 0..))) => told.push(format!("VM {vm} took {shown}")),
            (None, lease) => {
                proven &= lease.is_some();
                told.push(format!("{shown} was taken"));
            }
        }
    }
    told.extend(
        beyond(part.before, part.after)
            .into_iter()
            .map(|ip| format!("{} was freed", case.show(Value::Text(ip)))),
    );
    if held.is_empty() {
        verdict.noise(
            case,
            &LEASES,
            Cause::Computed,
            proven,
            "`held_ips` lists every lease of the range. Nobody edited the range.",
        );
        verdict.title = Some(format!("The leases changed: {}", some(told)));
    } else {
        verdict.because(
            &plain::OUTSIDE,
            Cause::Drift,
            true,
            format!("Somebody put {} on hold outside Terraform.", some(held)),
        );
    }
    verdict.evidence = case.quote(evidence);
}
