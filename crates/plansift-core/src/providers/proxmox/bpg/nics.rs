//! The `network_device` blocks, which are numbered by their position.

use crate::engine::{Change, Context, Diagnosis, Rule};
use crate::providers::proxmox::common::{edit, nics};
use crate::report::Fix;
use crate::value::Value;

pub(super) static SHIFTED: Rule = Rule {
    id: "proxmox/nics-shifted",
    title: "Removing one NIC removes the last",
    seen: "The last NIC goes, and an earlier one takes on its bridge and VLAN.",
    why: "The provider numbers NICs by position, and a MAC address stays with its position.",
    apply: "It removes the last NIC, and moves the earlier one to that NIC's network.",
    fix: "Keep the block, with `disconnected = true`.",
    versions: "bpg/proxmox",
    check,
    ..Rule::PLAIN
};

fn check(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if !change.is_planned() || !change.removes_block() || change.comes_along(cx) {
        return None;
    }
    let is_same_network = |block: Value| {
        let agrees = |name: &&str| {
            block.get(name).is_hidden() || crate::diff::equal_but_for_zeros(block.get(name), change.before.get(name))
        };
        ["bridge", "vlan_id"].iter().all(agrees)
    };
    let mut pairs = cx
        .before("network_device")
        .items()
        .iter()
        .zip(cx.after("network_device").items());
    if !pairs.any(|(old, new)| !is_same_network(*old) && is_same_network(*new)) {
        return None;
    }
    let diagnosis = edit::diagnose(change, cx)
        .title(format!(
            "An earlier block is removed, so {} goes instead",
            nics::name(change, cx)
        ))
        .why(SHIFTED.why)
        .unintended(true)
        .fix(Fix::hcl(
            "Keep the removed block in its place, and take its link down.",
            "disconnected = true",
        ));
    Some(diagnosis.avoid("`enabled = false` removes the right NIC, but then shows in every plan."))
}
