//! Making a VM and destroying one.

use super::machine::{MODES, is_off, set_properties};
use super::power_off::Stop;
use super::template::Template;
use super::{disk, fixes};
use crate::engine::{Context, Does, Harm, LostData, Step, Written};
use crate::quote;
use crate::report::{Action, Effect, Fix, Loss};
use crate::value::Value;

/// The settings on which it depends whether a clone boots.
const BOOT_SETTINGS: [&str; 2] = ["firmware", "scsi_type"];

pub(super) fn create(cx: &Context) -> Vec<Step> {
    let stays = |attribute| cx.before(attribute) == cx.after(attribute);
    let same_folder = stays("folder") || cx.before("folder").is_empty() && cx.after("folder").is_empty();
    if cx.resource.creates_first && stays("name") && same_folder {
        return vec![Step::clash("VM", "name")];
    }
    if cx.after("clone").is_empty() {
        return vec![Step::create("Makes a new VM, and starts it.")];
    }
    let template = Template::planned(cx);
    let mut steps = vec![Step::create("Clones the template, and starts the new VM.")];
    steps.extend(overridden_settings(template, cx));
    steps.extend(inherited_format(template, cx));
    steps.extend(unreported_modes(template, cx));
    steps.extend(inherited_properties(template, cx));
    steps
}

/// The provider writes its own defaults over the template's settings.
fn overridden_settings(template: Template, cx: &Context) -> Option<Step> {
    let mut overridden = Vec::new();
    for attribute in BOOT_SETTINGS {
        let is_unset = !cx.expressions().is_null() && !cx.expressions().has(attribute);
        let (Some(own), Some(default)) = (template.setting(attribute, cx), cx.after(attribute).text()) else {
            continue;
        };
        if is_unset && own != default {
            let (own, default) = (cx.show_text(own), cx.show_text(default));
            overridden.push(format!("`{attribute}` {default} in place of {own}"));
        }
    }
    if overridden.is_empty() {
        return None;
    }
    let note = format!(
        "The clone gets the provider's defaults, not the template's settings: {}. The guest may then not boot. Set \
         them from the template's data source.",
        quote::list(&overridden)
    );
    Some(Step::remark().note(note))
}

/// A clone asks for a format only for a disk whose block names a datastore.
fn inherited_format(template: Template, cx: &Context) -> Option<Step> {
    let mut blocks: Vec<_> = disk::blocks(cx.resource.after).iter().copied().enumerate().collect();
    blocks.sort_by_key(|(_, block)| block.get("unit_number").int());
    for (in_template, (position, block)) in blocks.into_iter().enumerate() {
        let names_datastore = matches!(disk::written(block, "datastore_id", cx), Written::As(_));
        if names_datastore || !matches!(block.get("datastore_id").str(), "" | "<computed>") {
            continue;
        }
        for argument in ["thin_provisioned", "eagerly_scrub"] {
            let (Some(own), Some(planned)) = (template.disk(in_template, argument), block.get(argument).text()) else {
                continue;
            };
            if own != planned {
                let name = disk::name(block, cx);
                let summary = format!("Give {name} the template's format.");
                let fix = Fix::set_argument(summary, &path!["disk", position, argument], (own == "true").to_string());
                let harm = format!("fails, since {name} keeps the template's format");
                return Some(Step::remark().sets_up(Effect::Fails, harm).fixes([fix]));
            }
        }
    }
    None
}

/// A vCenter that reports no mode for the template reports none for the clone.
fn unreported_modes(template: Template, cx: &Context) -> Option<Step> {
    let is_unreported =
        |mode: &&str| template.setting(mode, cx).is_none_or(str::is_empty) && !cx.after(mode).str().is_empty();
    if !template.is_seen() || !MODES.iter().any(is_unreported) {
        return None;
    }
    let step = Step::remark().sets_up(
        Effect::Restart,
        "restarts the VM, since vCenter does not report `hv_mode` and `ept_rvi_mode`",
    );
    Some(step.fixes([fixes::ignore_modes()]))
}

/// Only a `vapp` block makes the provider reset the properties that a clone inherits.
fn inherited_properties(template: Template, cx: &Context) -> Option<Step> {
    if !cx.after("vapp").is_empty() {
        return None;
    }
    let key = set_properties(template.record?).next()?.str("key");
    let advice = format!(
        "Declare the template's vApp property `{}` in a `vapp` block.",
        cx.show_text(key)
    );
    let step = Step::remark().sets_up(
        Effect::Restart,
        "restarts the VM, to reset the vApp properties that it inherits",
    );
    Some(step.fixes([Fix::advice(advice)]))
}

pub(super) fn delete(cx: &Context) -> Vec<Step> {
    let (kept, erased): (Vec<Value>, Vec<Value>) = disk::blocks(cx.resource.before)
        .iter()
        .partition(|block| disk::is_kept(**block));
    let mut steps = Vec::new();
    if !is_off(cx) {
        steps.push(Stop::of(cx).step(Does::Update));
    }
    let mut cost = "Its disks are deleted, with all their data.".to_owned();
    if !kept.is_empty() {
        let names: Vec<_> = kept.iter().map(|block| disk::name(*block, cx)).collect();
        let names = quote::list(&names);
        steps.push(Step::new(Does::Update, format!("Detaches {names}.")).calls(["ReconfigVM_Task"]));
        cost =
            format!("Its disks are deleted, with all their data, except {names}. A kept file stays on the datastore.");
        if cx.resource.action == Action::Replace && !kept.iter().all(|block| block.get("attach").is_true()) {
            cost += " The new VM does not get it back: a disk that it declares is blank.";
        }
    }
    let unseen = disk::unseen(cx);
    if !unseen.is_empty() {
        let count = quote::count(unseen.len(), "disk");
        cost += &format!(" That includes {count} that Terraform does not know of.");
    }
    let declared = erased.iter().map(|block| Some(disk::lost(*block)?.mebibytes));
    let mut sizes = declared.chain(unseen.iter().map(|node| node.int("mebibytes")));
    let total = sizes.try_fold(0_i64, |total, size| total.checked_add(size?));
    let lost = total.filter(|total| *total > 0).map(LostData::exactly);
    let destroy = Step::harm(Harm::Delete(Loss::Data), "Destroys the VM and its disks.")
        .consequence(cost)
        .calls(["Destroy_Task"])
        .deleting(lost)
        .unasked(!unseen.is_empty())
        .backups([fixes::copy_of_vm(cx)]);
    steps.push(destroy);
    steps
}
