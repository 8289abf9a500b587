//! Differences that every plan shows, and that stand for no change.

use super::releases::has_old_update;
use super::{blocks, nics, power};
use crate::engine::{Change, Context, Diagnosis, Rule, Step};
use crate::providers::proxmox::common::{edit, imported, spelling};
use crate::providers::proxmox::server::drive::Medium;
use crate::providers::proxmox::server::keys;
use crate::report::{Cause, Effect, Fix};
use crate::value::Value;

pub(super) static DEFAULTS: Rule = Rule {
    id: "proxmox/default-read-back",
    title: "A default is read into state, and planned away",
    seen: "`vm_state`, a `startup_shutdown` of three `-1` values, or a disk's `format = \"raw\"` goes to nothing.",
    why: "The refresh stores these even where the configuration leaves them out.",
    apply: "Nothing for this value, and every plan shows it again. It still sets off a whole update.",
    fix: "Declare `power_state`, `startup_shutdown` and each disk's `format`.",
    versions: "Telmate/proxmox 3.0.2",
    check: defaults,
    ..Rule::PLAIN
};

pub(super) static UNUSED_ARGUMENT: Rule = Rule {
    id: "proxmox/value-not-sent",
    title: "A value differs that the provider does not send",
    seen: "A drive's `id` or `linked_disk_id` differs, or the size of one that is \
        no disk, or the way the node is named.",
    why: "The server assigns the first two, a CD or cloud-init drive has no size, and the VM is on a node that the \
          configuration allows.",
    apply: "Nothing for this value.",
    versions: "Telmate/proxmox",
    check: unused_argument,
    ..Rule::PLAIN
};

fn is_blank_startup(block: Value) -> bool {
    !block.is_null() && block.entries().iter().all(|(_, value)| value.int() == Some(-1))
}

fn is_plain_state(state: Value) -> bool {
    state.is_empty() || matches!(state.str(), "running" | "stopped")
}

fn defaults(change: &Change, cx: &Context) -> Option<Diagnosis> {
    let is_same = match change.leaf() {
        "startup_shutdown" => change.is_block() && is_blank_startup(change.block()),
        "format" => blocks::format(change.before) == blocks::format(change.after) && !change.after.is_unknown(),
        "vm_state" | "power_state" => {
            change.is_planned() && power::runs(cx) == power::will_run(cx) && is_plain_state(change.after)
        }
        _ => false,
    };
    if !is_same || change.is_drift() {
        return None;
    }
    let diagnosis = Diagnosis::proven(Cause::Provider, DEFAULTS.why)
        .predicate("only goes between its default and nothing")
        .equivalent();
    let is_declared_now = change.leaf() == "vm_state" && !cx.after("power_state").str().is_empty();
    if !change.is_planned() || !change.after.is_empty() || is_declared_now {
        return Some(diagnosis);
    }
    Some(diagnosis.recurs(true).fixes(declare_default(change, cx)))
}

fn declare_default(change: &Change, cx: &Context) -> Option<Fix> {
    let summary = "Declare the default.";
    match change.leaf() {
        "format" => Some(Fix::set_argument(summary, &change.path, "\"raw\"")),
        "startup_shutdown" => {
            let arguments = ["order", "shutdown_timeout", "startup_delay"].map(|name| (name, "-1".to_owned()));
            Some(Fix::add_block(summary, "startup_shutdown", &arguments))
        }
        // `power_state` would overrule a `vm_state` that keeps the VM off.
        _ if !cx.after("vm_state").str().is_empty() => None,
        _ => {
            let has_new_name = cx.plan.from_text || cx.resource.after.has("power_state");
            let name = if has_new_name { "power_state" } else { "vm_state" };
            Some(Fix::set_argument(summary, &path![name], "\"running\""))
        }
    }
}

/// Whether the VM is on a node that the configuration allows.
pub(super) fn stays_on_node(cx: &Context) -> bool {
    let node = cx
        .before("current_node")
        .text()
        .or_else(|| cx.resource.id()?.split('/').next());
    let allowed = [
        cx.resource.after.texts_at("target_node"),
        cx.resource.after.texts_at("target_nodes"),
    ]
    .concat();
    node.is_some_and(|node| allowed.contains(&node))
}

fn unused_argument(change: &Change, cx: &Context) -> Option<Diagnosis> {
    let is_no_disk = change.attribute() == "disk" && blocks::medium(change.blocks.1) != Medium::Disk;
    let predecessor = cx.resource.before.walk(&change.path);
    let is_left_over = change.after.is_zero() || change.after == predecessor;
    let cause = match change.leaf() {
        "id" | "linked_disk_id" => Cause::Computed,
        "size" | "format" if is_no_disk && is_left_over => Cause::Provider,
        "target_node" | "target_nodes" if stays_on_node(cx) && imported::is_imported(cx) => Cause::Provider,
        _ => return None,
    };
    Some(Diagnosis::proven(cause, "The provider does not send this value.").derived())
}

fn is_gateway_first(name: &str, value: Value) -> bool {
    name.starts_with("ipconfig") && value.str().starts_with("gw")
}

fn plans_gateway_first(cx: &Context) -> bool {
    let mut planned = cx.resource.after.entries().iter();
    planned.any(|(name, value)| is_gateway_first(name, *value))
}

/// The step for what this apply writes in a way that makes the next one do harm.
pub(super) fn harm_follows(cx: &Context) -> Option<Step> {
    let added_nics = edit::writing(|change| change.attribute() == "network" && change.adds_block(), cx);
    let written = cx.expressions().get("network").items();
    let has_own_macs = written.iter().any(|block| block.has("macaddr"));
    if !nics::is_in_order(cx) && !has_own_macs && !added_nics.is_empty() {
        let step = Step::remark().sets_up(Effect::Destructive, "gives its NICs each other's MAC addresses");
        return Some(step.fixes([Fix::advice(nics::ORDER_BY_ID)]).of(added_nics));
    }
    if !plans_gateway_first(cx) || !power::will_run(cx) || !power::may_reboot(cx) {
        return None;
    }
    spelling::restarts_next(
        edit::writing(|change| is_gateway_first(change.attribute(), change.after), cx),
        cx,
    )
}

/// Whether the planned values will read back otherwise, so that the next plan shows a change again.
pub(super) fn comes_back(cx: &Context) -> bool {
    let lacks_default = cx.after("startup_shutdown").is_empty()
        || cx.after("power_state").is_empty() && cx.after("vm_state").is_empty();
    let listed = cx.after("disk").items();
    let lacks_format = listed.iter().any(|block| {
        blocks::medium(*block) == Medium::Disk && block.get("format").is_empty() && !block.get("passthrough").is_true()
    });
    let slots = listed.iter().filter_map(|block| block.get("slot").text());
    let is_in_order = slots.map(|slot| (keys::stem(slot), slot.len(), slot)).is_sorted();

    lacks_default && !has_old_update(cx)
        || lacks_format
        || !is_in_order
        || !nics::is_in_order(cx)
        || plans_gateway_first(cx)
        || spelling::sends_capital_tags(cx)
}
