//! The stages around the reconfiguration, which place the VM and label it. None of them touches its power.

use rustc_hash::FxHashSet;

use super::disk;
use super::machine::is_imported;
use crate::engine::{Change, Context, Harm, Stage, Step, Turn, Written};
use crate::value::Value;

pub(super) static FOLDER: Stage = Stage::call("MoveIntoFolder_Task").words(
    "Moves the VM to its folder.",
    "The VM is moved in the inventory, and takes on that folder's permissions. Its files stay where they are.",
);

pub(super) static TAGS: Stage = Stage {
    steps: Some(|turn, cx| label(turn, "a tag", cx)),
    ..Stage::call("").words("Attaches and detaches tags.", "The tags are set in place.")
};

pub(super) static CUSTOM_ATTRIBUTES: Stage = Stage {
    steps: Some(|turn, cx| label(turn, "a custom attribute", cx)),
    ..Stage::call("SetField").words("Sets the custom attributes.", "The attribute is set in place.")
};

pub(super) static MIGRATE: Stage = Stage {
    steps: Some(migrate),
    ..Stage::call("RelocateVM_Task").words(
        "Migrates the VM.",
        "The VM is migrated while it runs. A move to another datastore copies its disks.",
    )
};

/// Whether apply removes a tag or a custom attribute that Terraform did not put there. Plan text shows no refresh, so
/// there any may be one.
pub(super) fn erases_foreign_label(change: &Change, cx: &Context) -> bool {
    let is_unproven = is_imported(cx) || cx.plan.from_text;
    if change.attribute() == "custom_attributes" {
        return change.after.is_empty() && (is_unproven || change.stored.is_some_and(Value::is_empty));
    }
    let members = |list: Value<'_>| {
        list.items()
            .iter()
            .map(|tag| tag.str().to_owned())
            .collect::<FxHashSet<_>>()
    };
    let mut foreign = &members(change.before) - &members(change.after);
    if !is_unproven {
        foreign = &foreign - &members(change.stored.unwrap_or(change.before));
    }
    !foreign.is_empty() && !change.after.is_unknown()
}

fn label(turn: &Turn, part: &str, cx: &Context) -> Vec<Step> {
    let mut steps = vec![turn.call(cx)];
    let mut erased = turn.changes.to_vec();
    erased.retain(|change| erases_foreign_label(change, cx));
    if !erased.is_empty() {
        let harm = Harm::erase_settings(part);
        let step = Step::harm(harm, format!("Removes {part} that the configuration lacks."))
            .consequence("Apply removes it. Whatever relies on it, such as a backup job, no longer finds it.");
        steps.push(step.without_calls().of(erased));
    }
    steps
}

/// A new `datastore_id` takes along every disk whose own stays the same, even where its block names that one.
fn migrate(turn: &Turn, cx: &Context) -> Vec<Step> {
    let step = turn.call(cx);
    if !turn.changes.iter().any(|change| change.attribute() == "datastore_id") {
        return vec![step];
    }
    let is_pinned = |(old, new): &(Value, Value)| {
        let own = new.get("datastore_id");
        let stays_behind = own == old.get("datastore_id") && own != cx.after("datastore_id");
        stays_behind && matches!(disk::written(*new, "datastore_id", cx), Written::As(_))
    };
    let Some((pinned, _)) = disk::pairs(cx).find(is_pinned) else {
        return vec![step];
    };
    let note = format!(
        "The migration takes {} along, although its block names its datastore. The next plan moves it back.",
        disk::name(pinned, cx)
    );
    vec![step.recurs(true).note(note)]
}
