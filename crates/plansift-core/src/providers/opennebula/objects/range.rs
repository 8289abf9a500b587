//! Address ranges that are resources of their own.

use std::net::Ipv4Addr;

use rustc_hash::{FxHashMap, FxHashSet};

use super::links::{self, beyond, ids, some};
use super::object::{self, TIMEOUTS, name_part, object};
use super::plain::{self, perpetual};
use super::prelude::*;
use super::steps::{self, FAILS, HOLD, calling};
use super::{lock, removal};

pub(super) static SPEC: ResourceSpec = ResourceSpec {
    name_object: name_part,
    attributes: &[SETTINGS, TIMEOUTS],
    create,
    delete,
    cost: removal::CONNECTIVITY,
    record_id: |resource| resource.before.get("virtual_network_id").text(),
    record_part: |network, resource| {
        let mut ranges = network.all_at("AR_POOL/AR").into_iter();
        ranges.find(|range| Some(range.str("AR_ID")) == resource.id())
    },
    ..object(links::RANGE, "address range", &records::VNET, "one.vn.")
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
    row("hold_ips", IfStated, In(&HOLD))
        .special(hold)
        .rules(&[&LEASES_AS_HOLDS]),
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

static LEASES_AS_HOLDS: Rule = Rule {
    id: "opennebula/leases-read-as-holds",
    title: "Every lease of a range is read as a hold",
    seen: "Each plan takes out of `hold_ips` the addresses that VMs and reservations have.",
    why: "The provider reads all of the range's leases into `hold_ips`.",
    apply: "Asks the server to release each. It releases only real holds, so the difference returns.",
    fix: "Upgrade the provider, or ignore `hold_ips`.",
    versions: "1.0.0 to 1.1.0; fixed in 1.1.1",
    issues: &[(REPO, 397)],
    check: leases_as_holds,
};

/// The first release that tells holds from other leases.
const OWN_HOLDS: Version = Version(1, 1, 1);

static HELD_OUTSIDE: Rule = plain::OUTSIDE.checked_by(held_outside);

/// The types of resource that take a lease, each with the path of its address.
const LEASE_HOLDERS: [(&str, &str); 4] = [
    (links::VM, "nic.computed_ip"),
    (links::VM, "template_nic.computed_ip"),
    (links::VM, "nic_alias.computed_ip"),
    ("opennebula_virtual_router_nic", "ip"),
];

fn create(cx: &Context) -> Vec<Step> {
    let Some(level) = lock::blocking(cx) else {
        return object::create(cx);
    };
    let reason = format!("The network is locked at level {level}, so the server refuses the new range.");
    let step = Step::error("Calls `one.vn.add_ar`, and stops with an error.").consequence(reason);
    vec![step.recurs(true).fixes([Fix::advice("Unlock the network first.")])]
}

fn delete(cx: &Context) -> Vec<Step> {
    // The provider releases its own holds first, and the server frees no range that has any other.
    let own: FxHashSet<_> = ids(cx.before("hold_ips")).into_iter().collect();
    let leases = cx.elements("LEASES/LEASE").into_iter();
    let is_foreign_hold = |lease: &Node| lease.int("VM") == Some(-1) && !own.contains(lease.str("IP"));
    let holds: Vec<_> = leases
        .filter(is_foreign_hold)
        .map(|lease| cx.show_text(lease.str("IP")))
        .collect();
    if !holds.is_empty() && !cx.plan.from_text {
        let reason = format!(
            "The server frees no range that has a lease, and {} is on hold.",
            some(holds)
        );
        let step = Step::error("Calls `one.vn.free_ar`, and stops with an error.").consequence(reason);
        return vec![step.calls_unknown().recurs(true).told_by(&removal::IN_USE)];
    }
    let occupants = [
        removal::vms("LEASES/LEASE/VM"),
        removal::reservations("LEASES/LEASE/VNET"),
        removal::routers("LEASES/LEASE/VROUTER"),
    ];
    let mut steps = removal::delete(cx, &occupants);
    let is_freed = |address: &&str| own.contains(address) || holders(address, cx).any(Resource::is_deleted);
    if cx.record.is_none() && !ids(cx.before("held_ips")).iter().all(is_freed) {
        let note = "State lists leases that this plan does not free, and the server frees no range that has one.";
        let doubt = Step::remark().may_fail().note(note);
        steps.push(doubt.wants(cx.missing_record(), "who holds the range's leases"));
    }
    steps
}

/// The resources of the plan that have this address.
fn holders<'a>(address: &str, cx: &Context<'a>) -> impl Iterator<Item = &'a Resource<'a>> {
    let of_type = move |(type_name, path): &(&'static str, &'static str)| links::holding(type_name, path, address, cx);
    LEASE_HOLDERS.iter().flat_map(of_type)
}

/// Whether the addresses that an old provider finds in `hold_ips`, and the configuration lacks, are other leases.
fn are_leases(change: &Change, cx: &Context) -> Answer {
    let (extra, others) = match change.source {
        Source::Plan => (links::removed(change), links::added(change)),
        _ => ([links::added(change), links::removed(change)].concat(), Vec::new()),
    };
    if extra.is_empty() || !others.is_empty() || change.after.holds_unknown() || cx.release.since(OWN_HOLDS) {
        return Answer::No;
    }
    if cx.record.is_none() {
        return Answer::Unknown;
    }
    let recorded = recorded_leases(cx);
    let own: FxHashSet<_> = ids(cx.after("hold_ips")).into_iter().collect();
    let is_hold = |address: &&str| recorded.get(address) == Some(&Some(-1)) || own.contains(address);
    (!extra.iter().any(is_hold)).into()
}

fn leases_as_holds(change: &Change, cx: &Context) -> Option<Diagnosis> {
    let why = "This provider reads every lease of the range into `hold_ips`, those of VMs and reservations too.";
    let diagnosis = match are_leases(change, cx) {
        Answer::No => return None,
        Answer::Yes => perpetual(change, Cause::Provider, true, why),
        Answer::Unknown => {
            Diagnosis::likely(Cause::Provider, why).wants(cx.missing_record(), "which of them are holds")
        }
    };
    let upgrade = Fix::upgrade(OWN_HOLDS);
    Some(
        diagnosis
            .evidence(cx.quote_all(cx.elements("LEASES/LEASE")))
            .fix(upgrade),
    )
}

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
        return Some(calling(Does::Update, &verbs, change, cx).recurs(are_leases(change, cx)));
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
        let shown = cx.show_text(address);
        events.push(match (holders(address, cx).next(), recorded.get(address)) {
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
        perpetual(change, Cause::Computed, is_proven, why).title(format!("The leases changed: {}", some(events)));
    Some(diagnosis.evidence(cx.quote_all(cx.elements("LEASES/LEASE"))))
}
