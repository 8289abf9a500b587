//! The `network` blocks, which are applied by `id`, while an undeclared MAC address stays with its position.

use rustc_hash::FxHashMap;

use crate::engine::{Change, ChangeKind, Context, Diagnosis, Rule};
use crate::providers::proxmox::common::nics;
use crate::report::{Action, Cause, Fix};
use crate::value::Value;

pub(super) static MACS_MOVE: Rule = Rule {
    id: "proxmox/macs-change-places",
    title: "A MAC address moves to another NIC",
    seen: "The `network` blocks are not in the order of their `id`, or an earlier one comes or goes.",
    why: "State lists NICs by `id`, and a MAC address that is not declared stays with the block's position.",
    apply: "It gives the NIC another one's MAC address. With blocks out of order, it does so on every apply.",
    fix: "Order the blocks by `id`. Before you remove one, write `macaddr` in those after it.",
    versions: "Telmate/proxmox",
    check,
    ..Rule::PLAIN
};

pub(super) const ORDER_BY_ID: &str = "Order the `network` blocks by `id`.";

fn check(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if !change.is_planned() || change.comes_along(cx) {
        return None;
    }
    let order = Fix::advice(ORDER_BY_ID);
    if change.kind == ChangeKind::Order {
        let diagnosis = Diagnosis::proven(
            Cause::Provider,
            "State lists NICs by `id`, and the blocks are in another order.",
        );
        return Some(
            diagnosis
                .title("The `network` blocks only change places")
                .without_values()
                .equivalent()
                .recurs(true)
                .fix(order),
        );
    }
    let predecessor = cx.before("network").at(change.path.get(1)?.index()?);
    let has_moved = predecessor.get("id") != change.blocks.1.get("id");
    let is_left_over = change.after.str().is_empty() || change.after == predecessor.get("macaddr");
    if !nics::is_mac(change) || !has_moved || !is_left_over {
        return None;
    }
    let mut diagnosis = Diagnosis::proven(Cause::Provider, MACS_MOVE.why).title(format!(
        "The MAC address of {} follows its block's position",
        nics::name(change, cx)
    ));
    if !is_in_order(cx) {
        diagnosis = diagnosis.fix(order);
    }
    let pin = Fix::keep_value("Write the NIC's own address in its block.", change, cx);
    Some(diagnosis.fixes(pin.map(|pin| pin.if_shared(nics::OWN_ADDRESS, cx))))
}

/// The MAC addresses that plan text hides in blocks whose `id` changes. They stay with the position all the same.
pub(super) fn hidden_moves<'a>(cx: &Context<'a>) -> Vec<Change<'a>> {
    let (in_state, planned) = (cx.before("network").items(), cx.after("network").items());
    let hides_mac = |block: &&Value| block.get("macaddr").is_hidden();
    let by_id: FxHashMap<_, _> = in_state
        .iter()
        .filter(hides_mac)
        .map(|block| (block.get("id").str(), *block))
        .collect();
    let mut changes = Vec::new();
    for (position, (old, new)) in in_state.iter().zip(planned).enumerate() {
        let id = new.get("id").str();
        if cx.resource.action != Action::Update || old.get("id").str() == id || !hides_mac(&new) {
            continue;
        }
        if let Some(own) = by_id.get(id) {
            let mut change = cx.implied_change(path!["network", position, "macaddr"], Value::Hidden, Value::Hidden);
            change.blocks = (*own, *new);
            changes.push(change);
        }
    }
    changes
}

pub(super) fn is_in_order(cx: &Context) -> bool {
    cx.after("network")
        .items()
        .iter()
        .filter_map(|block| block.get("id").int())
        .is_sorted()
}
