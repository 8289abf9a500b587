//! An edit that asks for nothing new.

use crate::engine::{Diagnosis, Rule};
use crate::providers::opennebula::releases::REPO;
use crate::providers::opennebula::vm::devices::edit::{DeviceChange, DeviceRule};
use crate::providers::opennebula::vm::model::Field;
use crate::providers::opennebula::vm::since;
use crate::report::Cause;

pub(super) static RULE: DeviceRule = Rule {
    id: "opennebula/pinned-field",
    title: "A field is set to the value that the device already has",
    seen: "A field goes from unset to the device's own value, or `size` is removed.",
    why: "The provider tells devices apart by the fields that are set, so writing one down makes another device of the block.",
    apply: "Detaches the device and attaches a fresh one. For `size` alone, nothing.",
    fix: "Leave the field out, or write it into both the state and the configuration.",
    versions: "0.3.0 and later; 0.4.x also plans to remove a `volatile_format` that nobody set",
    issues: &[(REPO, 260)],
    check,
};

fn check(change: &DeviceChange) -> Option<Diagnosis> {
    let block = change.paired.new?;
    let drops_format = change.really_edited == [Field::VolatileFormat] && !block.is_set(Field::VolatileFormat);
    if drops_format && change.devices.cx.release.before(since::FORMAT_OPTIONAL) {
        let why = "This provider reads the format into state even where the block sets none.";
        let diagnosis = change.about_field(Field::VolatileFormat, Diagnosis::likely(Cause::Provider, why));
        return Some(diagnosis.fixes(change.keep_as_read("Write the format into the block, or upgrade to 0.5.0.")));
    }
    let field = change
        .paired
        .edited()
        .into_iter()
        .min_by_key(|field| *field == Field::Size)?;
    if change.paired.device.is_none() || !change.really_edited.is_empty() {
        return None;
    }
    let (noun, argument) = (change.noun(), field.argument());
    let diagnosis = if field != Field::Size {
        let why = format!(
            "The {noun} already has this `{argument}`. The provider takes a block with one more field for another {noun}."
        );
        Diagnosis::proven(Cause::Provider, why)
            .fixes(change.keep_as_read(&format!("Undo the edit; the {noun} keeps its `{argument}`.")))
            .fixes(change.restore(&format!(
                "Write `{argument}` into both the state and the configuration."
            )))
    } else if block.is_set(field) {
        Diagnosis::proven(Cause::Provider, "The disk already has this size.")
    } else {
        Diagnosis::likely(
            Cause::Provider,
            "The block no longer asks for a size, and the disk keeps the one that it has.",
        )
    };
    Some(change.about_field(field, diagnosis))
}
