//! Edits to a `network_interface` block in place. Only its DHCP entry is ever sent.

use super::{IGNORED, dropped, harmless_but_back, ignored, sides, state_only};
use crate::diff::Difference;
use crate::providers::generic::CHANGE;
use crate::providers::libvirt::REPO;
use crate::providers::libvirt::domain::{Domain, leaf};
use crate::report::{Cause, Effect, Fix};
use crate::sheet::{Draft, Rule, Sheet};
use crate::value::{Node, Value};

pub(super) static BRIDGED_NETWORK: Rule = Rule {
    id: "libvirt/bridged-network",
    title: "A NIC on a bridged network reads back as a plain bridge",
    seen: "`network_id` or `network_name` is added and `bridge` is removed, on every plan.",
    why: "For a network in bridge mode, the running domain's XML gives the NIC the type `bridge`.",
    apply: "Nothing. The change returns in the next plan.",
    fix: "Name the bridge in place of the network.",
    versions: super::VERSIONS,
    issues: &[(REPO, 1128)],
};

/// Explains the edits to one block.
pub(super) fn update(domain: &Domain, edits: &[Difference], sheet: &mut Sheet) {
    let (old, new) = sides(domain, &edits[0]);
    let names_network =
        |edit: &&Difference| ["network_id", "network_name"].contains(&leaf(edit)) && edit.before.is_empty();
    let from_bridge = !old.get("bridge").is_empty() && new.get("bridge").is_empty();
    let bridged = edits.iter().find(names_network).filter(|_| from_bridge);
    let explained = bridged.and_then(|edit| bridged_network(domain, edit, old, sheet));
    let is_part =
        |edit: &&Difference| explained.is_some() && ["network_id", "network_name", "bridge"].contains(&leaf(edit));

    let has_entry = !new.get("network_id").is_empty() && !new.get("addresses").is_empty();
    for edit in edits.iter().filter(|edit| !is_part(edit)) {
        let draft = match leaf(edit) {
            "wait_for_lease" => state_only(domain, edit),
            "hostname" | "addresses" if has_entry => {
                if leaf(edit) == "addresses" {
                    // A refresh reads the lease, which changes only when the guest asks again.
                    sheet.outcome.recurs = sheet.outcome.recurs.filter(|certain| *certain);
                }
                sheet.step(Effect::Update, "Writes the NIC's entry in its network's DHCP table.");
                let draft = domain.edit(&CHANGE, edit).effect(Effect::Update);
                draft.consequence("The network's DHCP entry is changed. The guest follows when it renews its lease.")
            }
            "hostname" => dropped(domain, domain.edit(&IGNORED, edit), false, sheet),
            _ => ignored(domain, edit, sheet),
        };
        sheet.add(draft);
    }
    sheet.drafts.extend(explained);
}

/// Nothing if the XML shows that the NIC really is on a plain bridge, or on another network.
fn bridged_network(domain: &Domain, edit: &Difference, old: Value, sheet: &mut Sheet) -> Option<Draft> {
    let mut draft = domain
        .edit(&BRIDGED_NETWORK, edit)
        .title("A NIC seems to move from a bridge to a network");
    if domain.record.is_none() {
        let draft = draft
            .likely(Cause::Unexplained)
            .why("Either the block was edited, or the network is in bridge mode and the provider misreads it.");
        let draft = domain.ask(draft, "which network the NIC is on", sheet);
        return Some(dropped(domain, draft, true, sheet));
    }
    let is_it = |nic: &Node| match old.get("mac").text() {
        Some(mac) => nic.str("mac/@address").eq_ignore_ascii_case(mac),
        None => nic.str("source/@bridge") == old.get("bridge").str(),
    };
    let nic = domain.devices("interface").find(is_it)?;
    let held = Some(nic.str("source/@network")).filter(|network| !network.is_empty())?;
    let wanted = match leaf(edit) {
        "network_id" => domain
            .host
            .resource("libvirt_network", edit.after.str())
            .and_then(|n| n.before.get("name").text()),
        _ => edit.after.text(),
    };
    if wanted.is_some_and(|wanted| wanted != held) {
        return None;
    }
    if let Some(bridge) = domain.cx.literal(old.get("bridge")) {
        draft = draft.fix(Fix::hcl(
            "Write this in place of the network.",
            format!("bridge = {bridge}"),
        ));
    }
    let draft = draft.cause(Cause::Provider, wanted.is_some()).why(BRIDGED_NETWORK.why);
    Some(harmless_but_back(
        draft.evidence(domain.cx.quote(nic, &["mac", "source"])),
        sheet,
    ))
}
