use super::Case;

use crate::providers::opennebula::vm::model::{Field, UNKNOWN};
use crate::providers::opennebula::vm::since;
use crate::report::Cause;
use crate::sheet::{Draft, Rule};

pub(super) static RULE: Rule = Rule {
    id: "opennebula/edited-device",
    title: "An edit to a disk or NIC replaces it",
    seen: "A field other than a disk's `size` is edited, and the plan shows an update in place.",
    why: "The provider changes no device in place. It takes a block with any other value for another device.",
    apply: "Detaches the device and attaches a fresh one, so a disk's data is deleted. With `keep_nic_order`, every later NIC \
            is detached and attached too. Before 0.4.0, of two devices with one image or network, the first is the one detached.",
    fix: "Save the disk first, or leave the field as it is.",
    versions: "0.3.0 and later",
    issues: &[],
};

pub(super) fn recognise(case: &Case) -> Option<Draft> {
    let change = case.change;
    let (old, new) = (change.old?, change.new?);
    let fields = case.really_edited();
    let field = fields.first().copied().or(change.edited().first().copied())?;
    let noun = change.kind.noun();
    let was = |field| {
        change
            .device
            .map_or(old, |device| if old.is_set(field) { old } else { device.has })
    };
    let edits: Vec<_> = fields
        .iter()
        .map(|field| {
            format!(
                "`{}` from {} to {}",
                field.argument(),
                case.show(*field, &was(*field)),
                case.show(*field, &new)
            )
        })
        .collect();
    let draft = case
        .about_field(&RULE, field)
        .title(format!("{}: {}", case.label(), edits.join(", ")));
    if fields == [Field::VolatileFormat] && !new.is_set(field) && case.devices.scene.version < since::FORMAT_OPTIONAL {
        let draft = case
            .about_field(&super::pinned::RULE, field)
            .likely(Cause::Provider)
            .why("This provider reads the format into state even where the block sets none.");
        return Some(draft.fixes(case.keep_as_read("Write the format into the block, or upgrade to 0.5.0.")));
    }
    let stored = change.device.and_then(|device| case.devices.stored_entry(&device));
    let drifted = stored.is_none_or(|stored| stored.set[field] != old[field] && stored.set[field] == new[field]);
    let draft = match drifted && case.devices.scene.resource.drift.is_some() {
        true => draft.proven(Cause::Drift).why(format!("The {noun} was changed or exchanged on the server, and the plan puts it back.")),
        false => draft.cause(Cause::Requested, new[field] != UNKNOWN).why(format!("The configuration asks for this. The provider changes no {noun} in place, whatever the plan's `~` suggests.")),
    };
    Some(draft.fixes(case.keep_as_read(&format!("To keep the {noun} as it is, leave its block as it was."))))
}
