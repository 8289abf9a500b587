//! Edits to a `network_interface` block in place. Only its DHCP entry is ever sent.

use super::ignored::{by_hand, replace_it};
use crate::engine::{Answer, Change, Context, Diagnosis, Rule, Stage, Step, Turn};
use crate::providers::libvirt::domain::{devices, missing_xml};
use crate::providers::libvirt::releases::{CLASSIC, REPO};
use crate::report::{Cause, Fix, Source};
use crate::rules::SERVER_VALUE;
use crate::value::Node;

pub(super) static BRIDGED_NETWORK: Rule = Rule {
    id: "libvirt/bridged-network",
    title: "A NIC on a bridged network reads back as a plain bridge",
    seen: "`network_id` or `network_name` is added and `bridge` is removed, on every plan.",
    why: "For a network in bridge mode, the running domain's XML gives the NIC the type `bridge`.",
    apply: "Nothing. The change returns in the next plan.",
    fix: "Name the bridge in place of the network.",
    versions: CLASSIC,
    issues: &[(REPO, 1128)],
    check: bridged_network,
};

pub(super) static LEASED: Rule = SERVER_VALUE.checked_by(leased);

pub(super) static DHCP: Stage = Stage::by(write_entries).words(
    "Writes the NIC's entry in its network's DHCP table.",
    "The network's DHCP entry is changed. The guest follows when it renews its lease.",
);

fn write_entries(turn: &Turn, cx: &Context) -> Vec<Step> {
    // A refresh reads the lease, which changes only when the guest asks again.
    let changes_address = turn.changes.iter().any(|change| change.leaf() == "addresses");
    vec![
        turn.call(cx)
            .recurs(if changes_address { Answer::Unknown } else { Answer::No }),
    ]
}

pub(super) fn without_entry(change: &Change, cx: &Context) -> Option<Step> {
    let (_, nic) = change.blocks;
    if !nic.get("network_id").is_empty() && !nic.get("addresses").is_empty() {
        return None;
    }
    let reason = "only a NIC with `network_id` and `addresses` has a DHCP entry";
    Some(Step::ignoring(reason, change.is_read_back(cx), cx))
}

fn leased(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if change.source != Source::Refresh {
        return None;
    }
    let is_left_alone = cx.resource.before.walk(&change.path) == cx.resource.after.walk(&change.path);
    let why = "The addresses come from DHCP leases, or from the guest's agent.";
    Some(
        Diagnosis::new(Cause::Computed, is_left_alone, why)
            .title("A NIC's addresses have changed")
            .derived(),
    )
}

fn bridged_network(change: &Change, cx: &Context) -> Option<Diagnosis> {
    let (old, new) = change.blocks;
    let is_added = |name: &&str| old.get(name).is_empty() && !new.get(name).is_empty();
    let network = ["network_id", "network_name"].into_iter().find(is_added)?;
    let leaves_bridge = !old.get("bridge").is_empty() && new.get("bridge").is_empty();
    let is_part = [network, "bridge"].contains(&change.leaf());
    if !change.is_planned() || !leaves_bridge || !is_part {
        return None;
    }
    let diagnosis = if cx.record.is_some() {
        on_that_network(change, network, cx)?
    } else {
        let why = "Either the block was edited, or the network is in bridge mode and the provider misreads it.";
        let unexplained = Diagnosis::likely(Cause::Unexplained, why)
            .fix(by_hand(cx))
            .fix(replace_it(cx));
        unexplained.wants(missing_xml(cx), "which network the NIC is on")
    };
    Some(
        diagnosis
            .title("A NIC seems to move from a bridge to a network")
            .echo(change.leaf() == "bridge"),
    )
}

/// Nothing if the XML shows that the NIC really is on a plain bridge, or on another network.
fn on_that_network(change: &Change, argument: &str, cx: &Context) -> Option<Diagnosis> {
    let (old, network) = (change.blocks.0, change.blocks.1.get(argument));
    let is_it = |nic: &Node| match old.get("mac").text() {
        Some(mac) => nic.str("mac/@address").eq_ignore_ascii_case(mac),
        None => nic.str("source/@bridge") == old.get("bridge").str(),
    };
    let nic = devices(cx, "interface").find(is_it)?;
    let held = nic.str("source/@network");
    let wanted = match argument {
        "network_id" => cx
            .resource_with_id("libvirt_network", network.str())
            .and_then(|n| n.before.get("name").text()),
        _ => network.text(),
    };
    if held.is_empty() || wanted.is_some_and(|wanted| wanted != held) {
        return None;
    }
    let path = |name: &str| [&change.path[..2], &path![name]].concat();
    let name_bridge = |bridge| {
        Fix::set_argument("Write this in place of the network.", &path("bridge"), bridge).in_place_of(&path(argument))
    };
    let diagnosis = Diagnosis::new(Cause::Provider, wanted.is_some(), BRIDGED_NETWORK.why)
        .equivalent()
        .evidence(cx.quote(nic, &["mac", "source"]))
        .fixes(cx.literal(old.get("bridge")).map(name_bridge));
    Some(diagnosis)
}
