//! Address ranges that are resources of their own.

use std::net::Ipv4Addr;

use rustc_hash::{FxHashMap, FxHashSet};

use super::links::{self, beyond, ids, some};
use super::object::{TIMEOUTS, name_part, object};
use super::plain::{self, noise};
use super::prelude::*;
use super::removal;
use super::steps::{self, FAILS, HOLD, calling};

pub(super) static SPEC: ResourceSpec = ResourceSpec {
    name_object: name_part,
    attributes: &[SETTINGS, TIMEOUTS],
    delete: |cx| removal::delete(cx, &[removal::vms("LEASES/LEASE/VM")]),
    cost: removal::CONNECTIVITY,
    record_id: |resource| resource.before.get("virtual_network_id").text(),
    record_part: |network, resource| {
        let mut ranges = network.all_at("AR_POOL/AR").into_iter();
        ranges.find(|range| Some(range.str("AR_ID")) == resource.id())
    },
    ..object(
        "opennebula_virtual_network_address_range",
        "address range",
        &records::VNET,
        "one.vn.",
    )
};

static SETTINGS: &[Attribute] = &[
    row("virtual_network_id", Always, Never),
    text("ar_type", "TYPE", Always, In(&MOVE)),
    text("ip4", "IP", Always, In(&MOVE)).label("the first address"),
    text("ip6", "IP6", Always, In(&MOVE)).label("the first IPv6 address"),
    text("size", "SIZE", Always, In(&UPDATE)).special(refuse_smaller),
    text("mac", "MAC", Always, In(&UPDATE)).special(keep_old),
    text("ipam", "IPAM_MAD", IfPresent, In(&UPDATE)).special(keep_old),
    text("global_prefix", "GLOBAL_PREFIX", Always, In(&UPDATE)).read_since(Version(1, 5, 0)),
    text("ula_prefix", "ULA_PREFIX", Always, In(&UPDATE)),
    text("prefix_length", "PREFIX_LENGTH", UNREAD, In(&UPDATE)),
    keys("custom", "", IfStated, In(&UPDATE)).label("custom key"),
    row("hold_ips", IfStated, In(&HOLD)).special(hold),
    members("held_ips", "LEASES/LEASE/IP", Loosely, ReadOnly).rules(&[&HELD_OUTSIDE, &LEASES]),
];

static MOVE: Stage = Stage::by(move_range);
static UPDATE: Stage = Stage::call("update_ar");

pub(super) static EDIT: Rule = Rule {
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
    check: edit,
    ..Rule::PLAIN
};

static LEASES: Rule = Rule {
    id: "opennebula/leases-follow-vms",
    title: "`held_ips` follows the VMs",
    seen: "Terraform reports that `held_ips` of an address range changed outside it.",
    why: "Despite its name, the attribute lists every lease of the range, so it changes whenever a VM takes or frees \
          an address.",
    apply: "Nothing.",
    versions: "1.1.1 and later",
    check: leases,
    ..Rule::PLAIN
};

static HELD_OUTSIDE: Rule = plain::OUTSIDE.checked_by(held_outside);

/// The types of resource that take a lease, each with the path of its address.
const LEASE_HOLDERS: [(&str, &str); 4] = [
    (links::VM, "nic.computed_ip"),
    (links::VM, "template_nic.computed_ip"),
    (links::VM, "nic_alias.computed_ip"),
    ("opennebula_virtual_router_nic", "ip"),
];

fn edit(change: &Change, cx: &Context) -> Option<Diagnosis> {
    let diagnosis = Diagnosis::plain(change, cx);
    if change.applied.effect != Effect::Fails {
        return Some(diagnosis);
    }
    Some(diagnosis.evidence(cx.quote_all(cx.elements("USED_LEASES"))))
}

fn second_range() -> [Fix; 1] {
    let advice =
        "Take this edit back, declare the new addresses as a second range, and remove this one when it is empty.";
    [Fix::advice(advice)]
}

/// The holds that apply gives up before it changes the range.
fn released<'a>(cx: &Context<'a>) -> FxHashSet<&'a str> {
    beyond(cx.before("hold_ips"), cx.after("hold_ips"))
        .into_iter()
        .collect()
}

fn move_range(turn: &Turn, cx: &Context) -> Vec<Step> {
    let recorded = cx.record.and_then(|range| range.str("USED_LEASES").parse().ok());
    let leases = recorded
        .unwrap_or(cx.before("held_ips").items().len())
        .saturating_sub(released(cx).len());
    let step = if leases > 0 {
        let leases = quote::count(leases, "lease");
        calling(FAILS, &["free_ar"], turn.changes[0], cx).consequence(format!(
            "The provider must remove the range for this, and it has {leases}: apply retries until it times out."
        ))
    } else {
        let harm = Does::Harm(Harm::Replace(Loss::Connectivity));
        calling(harm, &["free_ar", "add_ar"], turn.changes[0], cx)
            .consequence("Although the plan says update, apply removes the range and adds another under a new id.")
            .unasked(true)
    };
    vec![
        step.told_by(&EDIT)
            .fixes(second_range())
            .of(turn.changes.iter().copied()),
    ]
}

/// The server keeps `mac`, and an `ipam` that is set, unless another change makes the range afresh.
fn keep_old(change: &Change, cx: &Context) -> Option<Step> {
    if change.before.is_zero() || cx.edits().any(|edit| edit.write(cx).stage() == Some(&MOVE)) {
        return None;
    }
    let consequence =
        "Apply reports success, but the server keeps the old value. Every plan will show the change again.";
    let step = steps::in_vain(consequence, change, cx).recurs(true);
    Some(step.told_by(&EDIT).fixes(second_range()))
}

fn refuse_smaller(change: &Change, cx: &Context) -> Option<Step> {
    let number = |address: &str| Some(i64::from(address.parse::<Ipv4Addr>().ok()?.to_bits()));
    let end = number(cx.before("ip4").str())?.saturating_add(change.after.int()?);
    let released = released(cx);
    let mut outside = ids(cx.before("held_ips"));
    outside.retain(|lease| !released.contains(lease) && number(lease) >= Some(end));
    if outside.is_empty() {
        return None;
    }
    let outside = some(outside.iter().map(|lease| cx.show_text(lease)));
    let consequence = format!("Apply fails, because the smaller range would leave out the lease of {outside}.");
    Some(
        calling(FAILS, &["update_ar"], change, cx)
            .consequence(consequence)
            .told_by(&EDIT),
    )
}

fn hold(change: &Change, cx: &Context) -> Option<Step> {
    let verbs = steps::verbs(change, "release", "hold");
    let leased: FxHashSet<_> = ids(cx.before("held_ips")).into_iter().collect();
    let mut taken = links::added(change);
    taken.retain(|address| leased.contains(address));
    if taken.is_empty() {
        return Some(calling(Does::Update, &verbs, change, cx));
    }
    let taken = some(taken.iter().map(|address| cx.show_text(address)));
    let consequence = format!("Apply fails, because {taken} is already leased or held.");
    Some(
        calling(FAILS, &verbs, change, cx)
            .consequence(consequence)
            .told_by(&removal::IN_USE),
    )
}

/// The VM of each lease in the record, by its address. A hold has the VM -1.
fn recorded_leases<'a>(cx: &Context<'a>) -> FxHashMap<&'a str, Option<i64>> {
    let leases = cx.elements("LEASES/LEASE").into_iter();
    leases.map(|lease| (lease.str("IP"), lease.int("VM"))).collect()
}

fn held_outside(change: &Change, cx: &Context) -> Option<Diagnosis> {
    let recorded = recorded_leases(cx);
    let own: FxHashSet<_> = ids(cx.before("hold_ips")).into_iter().collect();
    let mut held = links::added(change);
    held.retain(|address| recorded.get(address) == Some(&Some(-1)) && !own.contains(address));
    if change.source != Source::Refresh || held.is_empty() {
        return None;
    }
    let held = some(held.iter().map(|address| cx.show_text(address)));
    Some(Diagnosis::proven(
        Cause::Drift,
        format!("Somebody put {held} on hold outside Terraform."),
    ))
}

fn leases(change: &Change, cx: &Context) -> Option<Diagnosis> {
    let recorded = recorded_leases(cx);
    let (mut events, mut is_proven) = (Vec::new(), true);
    for address in links::added(change) {
        let mut holders = LEASE_HOLDERS
            .iter()
            .flat_map(|(type_name, path)| links::holding(type_name, path, address, cx));
        let shown = cx.show_text(address);
        events.push(match (holders.next(), recorded.get(address)) {
            (Some(holder), _) => format!("`{}` took {shown}", holder.address),
            (None, Some(Some(vm @ 0..))) => format!("VM {vm} took {shown}"),
            (None, lease) => {
                is_proven &= lease.is_some();
                format!("{shown} was taken")
            }
        });
    }
    events.extend(
        links::removed(change)
            .iter()
            .map(|address| format!("{} was freed", cx.show_text(address))),
    );
    if change.source != Source::Refresh || events.is_empty() {
        return None;
    }
    let why = "`held_ips` lists every lease of the range. Nobody edited the range.";
    let diagnosis =
        noise(change, Cause::Computed, is_proven, why).title(format!("The leases changed: {}", some(events)));
    Some(diagnosis.evidence(cx.quote_all(cx.elements("LEASES/LEASE"))))
}
