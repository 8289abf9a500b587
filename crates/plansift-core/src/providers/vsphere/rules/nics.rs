//! NICs that come or go, and so shift the blocks after them.

use crate::engine::{Change, Context, Diagnosis, Rule};
use crate::providers::vsphere::machine::is_imported;
use crate::providers::vsphere::nic;
use crate::quote::capitalised;
use crate::report::{Action, Cause, Fix};
use crate::rules::{CHANGE, DRIFT};

pub(crate) const RULES: &[&Rule] = &[&CHANGED_OUTSIDE, &SHIFTED, &REMOVED];

static SHIFTED: Rule = Rule {
    id: "vsphere/nics-shifted",
    title: "Removing one NIC's block removes the last NIC",
    seen: "The last `network_interface` is removed, and an earlier one takes over its network.",
    why: "The provider pairs blocks with NICs by position.",
    apply: "It removes the last NIC, and moves the others to their neighbours' networks. Each network then has \
            another MAC address and another interface in the guest.",
    fix: "Remove the right NIC in vCenter first, and then its block.",
    check: shifted,
    ..Rule::PLAIN
};

static CHANGED_OUTSIDE: Rule = DRIFT.checked_by(changed_outside);
static REMOVED: Rule = CHANGE.checked_by(removed);

fn changed_outside(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if !change.is_planned() {
        return None;
    }
    let name = capitalised(&nic::name(change, cx));
    if change.removes_block() && change.is_drift() {
        let why = "It was added outside Terraform, and the configuration has no block for it.";
        let keep = Fix::advice("To keep it, add a `network_interface` block for its network, after the others.");
        let diagnosis = Diagnosis::plain(change, cx).why(why).without_values().fix(keep);
        return Some(diagnosis.title(format!("{name} is removed")));
    }
    // A NIC that was removed outside shifts the later ones, and the plan puts each back as state had it.
    let stored = cx.resource.stored();
    let has_lost_one = nic::blocks(stored).len() > nic::blocks(cx.resource.before).len();
    let was = stored.walk(&change.path);
    let is_put_back = was == change.after || change.adds_block() && !was.is_null();
    if !has_lost_one || !is_put_back {
        return None;
    }
    let why = "A NIC was removed outside Terraform, and the configuration still has its block. The provider pairs \
               the others with the blocks by position.";
    let fix = Fix::advice("If that NIC should stay away, remove its block.");
    Some(Diagnosis::proven(Cause::Drift, why).fix(fix))
}

fn shifted(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if !change.is_planned() || cx.resource.action != Action::Update || !nic::are_shifted(cx) {
        return None;
    }
    let why = "A block before the last was removed, and the provider pairs blocks with NICs by position.";
    let diagnosis = Diagnosis::plain(change, cx).why(why).unintended(true);
    if !change.removes_block() {
        return Some(diagnosis.echo(true));
    }
    let name = capitalised(&nic::name(change, cx));
    let title = format!("{name} is removed, and an earlier NIC takes over its network");
    Some(diagnosis.title(title).without_values().fix(Fix::advice(SHIFTED.fix)))
}

fn removed(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if !change.is_planned() || !change.removes_block() || is_imported(cx) {
        return None;
    }
    let diagnosis = if cx.plan.from_text {
        Diagnosis::removed_in_text()
    } else {
        Diagnosis::plain(change, cx)
    };
    let title = format!("{} is removed", capitalised(&nic::name(change, cx)));
    Some(diagnosis.title(title).without_values())
}
