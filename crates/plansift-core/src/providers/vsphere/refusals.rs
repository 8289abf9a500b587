//! The edits that the provider refuses while it builds the reconfiguration. It has then moved the VM and set its tags,
//! and has not touched its power or its devices.

use super::disk;

use crate::engine::{Change, Context, Does, Step};
use crate::report::Fix;
use crate::value::{Node, Value};

fn refusal(reason: &str) -> Step {
    let consequence = format!("Apply fails: {reason}. No other setting or device is changed until this is settled.");
    Step::error(format!("Stops with an error: {reason}.")).consequence(consequence)
}

/// For `thin_provisioned` and `eagerly_scrub`, which the provider neither reads nor sends for an attached file.
pub(super) fn disk_format(change: &Change, cx: &Context) -> Option<Step> {
    let block = change.blocks.1;
    if block.get("attach").is_true() {
        return Some(Step::ignoring("an attached file keeps its format", false, cx).in_call());
    }
    let reason = format!("the provider cannot change the format of {}", disk::name(block, cx));
    Some(refusal(&reason).probably_if(change.after.is_unknown()))
}

/// The provider moves disks one at a time, in the order of the list, and a slot must be free by then.
pub(super) fn slot_in_use(change: &Change, cx: &Context) -> Option<Step> {
    let (position, moved) = (change.path.get(1)?.index()?, change.blocks.1);
    let mut later = disk::pairs(cx).skip(position + 1);
    let (holder, _) = later.find(|(old, new)| disk::removal(*new).is_none() && disk::share_slot(*old, moved))?;
    let reason = format!("{} still has that unit", disk::name(holder, cx));
    let fix = Fix::advice("Move one of the two disks to a free unit in an apply of its own.");
    Some(refusal(&reason).fixes([fix]))
}

pub(super) fn cd_source(change: &Change, _: &Context) -> Option<Step> {
    let block = change.blocks.1;
    let arguments = ["client_device", "datastore_id", "path"].map(|argument| block.get(argument));
    if block.is_null() || arguments.iter().any(|value| value.is_hidden() || value.is_unknown()) {
        return None;
    }
    if matches!(
        arguments.map(|value| !value.is_zero()),
        [true, false, false] | [false, true, true]
    ) {
        return None;
    }
    Some(refusal(
        "a `cdrom` block needs either `client_device`, or both `datastore_id` and `path`",
    ))
}

/// Only a property that the VM's OVF descriptor defines, and lets users set, can be set.
pub(super) fn unknown_property(change: &Change, cx: &Context) -> Option<Step> {
    let properties = |vm: Value<'_>| !vm.get("vapp").at(0).get("properties").entries().is_empty();
    if !change.before.is_empty() || !properties(cx.resource.after) {
        return None;
    }
    if cx.record.is_none() {
        let doubt = Step::unlisted(Does::Nothing, "").may_fail().in_call();
        return Some(doubt.wants(cx.missing_record(), "whether the VM has such a vApp property"));
    }
    let sets_hidden = cx.after("ovf_deploy").at(0).get("enable_hidden_properties").is_true();
    let is_settable = |key: &str| {
        let is_it = |node: Node| node.str("key") == key && (sets_hidden || node.str("settable") == "true");
        cx.record_or_empty().child("vApp").children().any(is_it)
    };
    let mut keys = vec![change.leaf()];
    if change.is_argument() || change.is_block() {
        let added = cx.after("vapp").at(0).get("properties").entries();
        keys = added.iter().map(|(key, _)| *key).collect();
    }
    let key = keys.into_iter().find(|key| !is_settable(key))?;
    Some(refusal(&format!(
        "the VM has no vApp property `{}` that users may set",
        cx.show_text(key)
    )))
}
