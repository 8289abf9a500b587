use super::Case;
use crate::providers::opennebula::REPO;
use crate::providers::opennebula::vm::model::Field;
use crate::report::Cause;
use crate::sheet::{Draft, Rule};

pub(super) static RULE: Rule = Rule {
    id: "opennebula/pinned-field",
    title: "A field is set to the value that the device already has",
    seen: "A field goes from unset to the device's own value, or `size` is removed.",
    why: "The provider tells devices apart by the fields that are set, so writing one down makes another device of the block.",
    apply: "Detaches the device and attaches a fresh one. For `size` alone, nothing.",
    fix: "Leave the field out, or write it into both the state and the configuration.",
    versions: "0.3.0 and later; 0.4.x also plans to remove a `volatile_format` that nobody set",
    issues: &[(REPO, 260)],
};

pub(super) fn recognise(case: &Case) -> Option<Draft> {
    let change = case.change;
    let field = change.edited().into_iter().min_by_key(|field| *field == Field::Size)?;
    let block = change
        .new
        .filter(|_| change.device.is_some() && case.really_edited().is_empty())?;
    let (noun, argument) = (change.kind.noun(), field.argument());
    let draft = case.about_field(&RULE, field).proven(Cause::Provider);
    Some(match field {
        Field::Size if block.is_set(field) => draft.why("The disk already has this size."),
        Field::Size => draft.likely(Cause::Provider).why("The block no longer asks for a size, and the disk keeps the one that it has."),
        _ => draft
            .why(format!("The {noun} already has this `{argument}`. The provider takes a block with one more field for another {noun}."))
            .fixes(case.keep_as_read(&format!("Leave `{argument}` as it was; the {noun} keeps its value.")))
            .fixes(case.devices.restore(change.kind, None, &format!("Write `{argument}` into both the state and the configuration."))),
    })
}
