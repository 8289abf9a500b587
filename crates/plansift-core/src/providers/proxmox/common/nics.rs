//! What becomes of a NIC whose block changes.

use crate::engine::{Change, Context, Diagnosis, Does, Rule, Step};
use crate::providers::proxmox::server::steps;
use crate::report::{Cause, Fix};
use crate::value::Value;

pub(crate) static MAC_CASE: Rule = Rule {
    id: "proxmox/mac-case",
    title: "A MAC address differs only in its case",
    seen: "A NIC's MAC address goes between capitals and small letters.",
    why: "The server keeps the case that it was last sent, and the provider compares the two texts.",
    apply: "The server takes it for another NIC: it unplugs the NIC, and plugs it in again.",
    fix: "Write the address as the server has it.",
    check: mac_case,
    ..Rule::PLAIN
};

pub(crate) const OWN_ADDRESS: &str = "Each VM needs an address of its own.";

pub(crate) fn is_mac(change: &Change) -> bool {
    matches!(change.leaf(), "mac_address" | "macaddr")
}

fn differs_in_case(change: &Change) -> bool {
    is_mac(change) && change.texts().is_some_and(|(old, new)| old.eq_ignore_ascii_case(new))
}

/// Whether the server has to plug a NIC in or out for this change.
pub(crate) fn is_plugged(change: &Change) -> bool {
    change.is_block() || is_mac(change) || matches!(change.leaf(), "model" | "queues" | "mtu" | "enabled")
}

/// "NIC net1". Telmate numbers a NIC by its `id`, and bpg by its position, which plan text does not show.
pub(crate) fn device(change: &Change, cx: &Context) -> Option<String> {
    let position = change.path.get(1)?.index()?;
    let (id, mac) = (change.block().get("id"), change.block().get("mac_address"));
    match id.int() {
        Some(id) => Some(format!("NIC net{id}")),
        None if !cx.plan.from_text => Some(format!("NIC net{position}")),
        None => (!mac.str().is_empty()).then(|| format!("NIC {}", cx.show(mac))),
    }
}

pub(crate) fn name(change: &Change, cx: &Context) -> String {
    device(change, cx).unwrap_or_else(|| "a NIC".to_owned())
}

/// The step for a change that costs a NIC or its link; nothing for any other.
pub(crate) fn harm(change: &Change, cx: &Context) -> Option<Step> {
    let nic = name(change, cx);
    let step = match change.after.bare() {
        Value::Unknown if change.path.len() == 1 || change.leaf() == "id" => Step::unlisted(
            Does::Unknown,
            "The plan does not show which NICs are declared. Apply removes any other.",
        ),
        _ if change.removes_block() => steps::remove_nic(&nic),
        Value::Bool(false) if change.leaf() == "enabled" => steps::remove_nic(&nic).recurs(true),
        _ if differs_in_case(change) || change.leaf() == "model" => {
            let consequence = "The server unplugs the NIC and plugs it in again, so its link drops for a moment.";
            Step::update(format!("Plugs {nic} in again."), consequence)
        }
        _ if !is_mac(change) || change.before.is_empty() => return None,
        Value::Text(mac) if !mac.is_empty() && !change.before.is_hidden() => steps::change_mac(&nic),
        _ => steps::change_mac(&nic).probably(),
    };
    Some(step.in_call())
}

fn mac_case(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if !differs_in_case(change) {
        return None;
    }
    let title = format!("The MAC address of {} differs only in its case", name(change, cx));
    let diagnosis = Diagnosis::proven(Cause::Provider, MAC_CASE.why).title(title);
    if !change.is_planned() {
        return Some(diagnosis.equivalent());
    }
    let summary = "Write the address in the case that the server has, or pass it through `upper` or `lower`.";
    let fix = Fix::keep_value_or_advise(summary, change, cx);
    Some(diagnosis.fix(fix.if_shared(OWN_ADDRESS, cx)))
}
