//! Making and destroying a VM, and what follows any apply.

use super::releases::KEEPS_INHERITED;
use super::{blocks, cloud_init, power};
use crate::engine::{Change, Context, Step};
use crate::providers::proxmox::common::template::Template;
use crate::providers::proxmox::common::{edit, spec, spelling};
use crate::providers::proxmox::server::drive::Drive;
use crate::providers::proxmox::server::steps;
use crate::report::{Action, Effect, Fix};

pub(super) fn create(cx: &Context) -> Vec<Step> {
    let mut steps = Vec::from_iter(spec::number_in_use(cx.after("vm_id"), cx));
    let template = Template::of(cx.resource.after);
    // An old release reads a display and NICs into a clone's state, and then plans them away.
    let is_undeclared = cx.after("vga").is_empty() || cx.after("network_device").is_empty();
    let comes_back = template.is_some() && is_undeclared && cx.release.before(KEEPS_INHERITED);
    let text = if template.is_some() {
        "Clones the template."
    } else {
        "Makes a new VM."
    };
    let record = template.and_then(|template| template.record(cx));
    let inherits = record.is_some_and(|record| cloud_init::inherits_undeclared(record, cx));
    steps.push(Step::create(text).recurs(comes_back || inherits || cloud_init::has_padded_key(cx)));
    if inherits && cx.resource.action == Action::Create && power::will_run(cx) {
        let declare = Fix::advice("Declare the cloud-init user, keys and DNS settings that the template has.");
        steps.push(
            Step::remark()
                .sets_up(
                    Effect::Restart,
                    "restarts the VM for a cloud-init value that it inherits",
                )
                .fixes([declare]),
        );
    }

    let planned = blocks::drives(cx.resource.after);
    let Some(template) = template.filter(|_| !planned.is_empty()) else {
        return steps;
    };
    let Some(record) = record else {
        steps.push(Step::remark().may_fail().wants(
            template.missing(cx),
            "whether a block is smaller than the template's disk, on which apply fails",
        ));
        return steps;
    };
    let too_large =
        |planned: &Drive| Drive::at(record, planned.slot).filter(|own| own.is_disk() && own.is_larger_than(planned));
    if let Some(disk) = planned.iter().find_map(too_large) {
        let disk = steps::describe(&disk, cx);
        let failure = Step::error(format!("Fails, since the template's {disk} is larger than its block."))
            .consequence(format!(
                "Apply clones the template, and then fails: {disk} cannot shrink. The clone is left tainted."
            ))
            .fixes([Fix::advice("Give the block at least the size of the template's disk.")]);
        steps.push(failure.recurs(true));
    }
    steps
}

pub(super) fn delete(cx: &Context) -> Vec<Step> {
    let Some(refusal) = spec::protection(cx) else {
        let destroy = spec::destroy(blocks::drives(cx.resource.before), cx).fixes(keep_snippet_id(cx));
        // A refresh does not read a clone's `protection` unless state has it.
        if cx.record.is_none() && Template::of(cx.resource.before).is_some() {
            return vec![destroy.may_restart().may_fail()];
        }
        return vec![destroy];
    };
    if !power::runs(cx) {
        return vec![refusal];
    }
    let consequence = "Apply shuts the VM down, fails to delete it since it has `protection`, and leaves it off.";
    let stop = steps::shut_down().consequence(consequence);
    vec![stop.unasked(true), refusal.consequence(consequence)]
}

/// A snippet that is written anew keeps its id, but the plan does not know that.
fn keep_snippet_id(cx: &Context) -> Option<Fix> {
    let change = cx
        .edits()
        .find(|change| change.replaces() && change.leaf().ends_with("_data_file_id"))?;
    let id = cx.literal(change.before).filter(|_| change.after.is_unknown())?;
    let summary = "To keep the VM, write the snippet's id out, and name the snippet under `depends_on`.";
    let fix = Fix::hcl(summary, format!("{} = {id}", change.leaf()));
    let fix = fix.caution("cloud-init runs most of a snippet only at a VM's first boot.");
    Some(fix.if_shared("Each VM may need an id of its own.", cx))
}

pub(super) fn afterwards(steps: &[Step], cx: &Context) -> Option<Step> {
    let may_restart = power::will_run(cx) && !power::may_not_stop(cx);
    let writes_key =
        |change: &Change| change.attribute() == "initialization" && (change.is_block() || change.leaf() == "keys");
    if cloud_init::has_padded_key(cx)
        && may_restart
        && !steps.iter().any(Step::stops)
        && let Some(step) = spelling::restarts_next(edit::writing(writes_key, cx), cx)
    {
        return Some(if cx.plan.from_text {
            step.may_restart().may_fail()
        } else {
            step
        });
    }
    if cx.resource.action != Action::Update {
        return None;
    }
    let edits = |names: &[&str]| cx.edits().any(|change| names.contains(&change.attribute()));
    // An old release marks a template's addresses as unknown in every plan.
    let has_idle_addresses = cx.after("ipv4_addresses").is_unknown() && !edits(&["started", "network_device"]);
    let remark =
        Step::remark().recurs(has_idle_addresses || spelling::sends_capital_tags(cx) || cloud_init::has_padded_key(cx));
    // Plan text hides the boot order, the power state and the settings that decide on a restart.
    if cx.plan.from_text && edits(&["disk", "memory", "cpu", "network_device"]) {
        return Some(remark.may_restart().may_fail());
    }
    Some(remark)
}
