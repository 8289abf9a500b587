//! The server's release, as far as a VM is affected. No record states it, so it is told from what the records hold.

use super::model::Kind;
use crate::engine::{Answer, Context};
use crate::providers::opennebula::records::VNET;
use crate::value::Node;

/// The machine types that the server gives a VM which names none: for x86 and for ARM.
const DEFAULT_MACHINES: [&str; 2] = ["q35", "virt"];

/// Whether the server is 7.4 or later. Such a server keeps a `NEXT_INDEX` in each address range.
pub(super) fn is_since_7_4(cx: &Context) -> Answer {
    match ranges(cx).first() {
        Some(range) => range.child("NEXT_INDEX").exists().into(),
        None if is_before_7(cx) => Answer::No,
        None => Answer::Unknown,
    }
}

/// Since 7.0 each entry of a VM's history has a `PLAN_ID`.
fn is_before_7(cx: &Context) -> bool {
    let history = cx.elements("HISTORY_RECORDS/HISTORY");
    !history.is_empty() && history.iter().all(|entry| !entry.child("PLAN_ID").exists())
}

/// Whether this may be a machine type that the server chose, as it does since 7.2.
pub(super) fn may_have_chosen(machine: &str, cx: &Context) -> bool {
    DEFAULT_MACHINES.contains(&machine) && !is_before_7(cx)
}

/// The machine type that the server is known to give a new VM of this architecture.
pub(super) fn default_machine(arch: &str, cx: &Context) -> Option<&'static str> {
    let [x86, arm] = DEFAULT_MACHINES;
    let machine = if arch == "aarch64" { arm } else { x86 };
    (is_since_7_4(cx) == Answer::Yes).then_some(machine)
}

/// Whether a NIC that is attached again gets back the address that it gave up. Up to 7.2 the server hands out the
/// lowest free address. Since 7.4 it goes round each range in turn.
pub(super) fn reuses_addresses(cx: &Context) -> bool {
    let is_full = |range: &Node| range.int("USED_LEASES") >= range.int("SIZE");
    match is_since_7_4(cx) {
        Answer::Yes => ranges(cx).iter().all(is_full),
        Answer::No => true,
        Answer::Unknown => cx.supposes_older_server(),
    }
}

/// Whether the server is taken to refuse edits to the `ETH<n>_*` keys of a context, as it does since 6.10.
/// `SCHED_ACTIONS` came shortly before.
pub(super) fn guards_network_context(cx: &Context) -> bool {
    !cx.record_tells("SCHED_ACTIONS") || !cx.elements("SCHED_ACTIONS").is_empty()
}

/// The records of the networks that the VM is on, or is to be on.
fn networks<'a>(cx: &Context<'a>) -> Vec<Node<'a>> {
    let blocks = [cx.before(Kind::Nic.attribute()), cx.after(Kind::Nic.attribute())];
    let planned = blocks.iter().flat_map(|list| list.items());
    let mut ids: Vec<_> = planned.map(|nic| nic.get("network_id").str()).collect();
    ids.extend(cx.elements("TEMPLATE/NIC/NETWORK_ID").iter().map(|id| id.text()));
    ids.sort_unstable();
    ids.dedup();
    ids.into_iter().filter_map(|id| cx.record_of(&VNET, id)).collect()
}

fn ranges<'a>(cx: &Context<'a>) -> Vec<Node<'a>> {
    let networks = networks(cx).into_iter();
    networks.flat_map(|network| network.all_at("AR_POOL/AR")).collect()
}
