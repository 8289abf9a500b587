//! A block whose device the read takes for an earlier, thinner block.

use crate::engine::{Diagnosis, Rule};
use crate::providers::opennebula::vm::devices::edit::{DeviceChange, DeviceRule};
use crate::providers::opennebula::vm::devices::written::arguments;
use crate::providers::opennebula::vm::model::Field;
use crate::report::Cause;

pub(super) static RULE: DeviceRule = Rule {
    id: "opennebula/shadowed-block",
    title: "An earlier block shadows a later one",
    seen: "A later block gains a `target`, `ip` or other field that its device already has, on every plan.",
    why: "For each device, the read takes the first block that fits it, and compares neither images nor networks. A block \
          with only `image_id` or `network_id` fits every device, so state never gets the later block's fields.",
    apply: "Detaches the device and attaches a fresh one, on every apply. If only `size` is shadowed, nothing.",
    fix: "Drop the later block's extra fields, if a rebuilt VM can do without them. Or give every block its `target` in both the configuration and the state: \
          in the configuration alone, that replaces every disk.",
    versions: "0.4.0 and later",
    issues: &[],
    check,
};

fn check(change: &DeviceChange) -> Option<Diagnosis> {
    let (devices, kind, device) = (change.devices, change.kind(), change.paired.device?);
    let field = change
        .paired
        .edited()
        .into_iter()
        .min_by_key(|field| *field == Field::Size)?;
    // Plan text hides the earlier block, so there any device but the first is taken to have one.
    let is_later = devices
        .machine
        .of(kind)
        .next()
        .is_some_and(|first| first.id != device.id);
    let is_shadowed = change.shadower.is_some() || devices.cx.resource.hidden_blocks > 0 && is_later;
    if !is_shadowed || !change.really_edited.is_empty() {
        return None;
    }
    // A size that the block lacks may have been lent by the earlier block, or removed on purpose.
    let is_proven = change.paired.new?.is_set(field) || field != Field::Size;
    let (noun, argument, place) = (kind.noun(), field.argument(), kind.place().argument());
    let why = format!(
        "The {noun} is already as configured. An earlier `{}` block fits it too, and the provider reads it as that one, \
         so state never gets this block's `{argument}`.",
        kind.attribute()
    );
    let mut extra = change.paired.edited();
    extra.retain(|field| change.paired.new.is_some_and(|block| block.is_set(*field)));
    // Where every block shows, the fix goes on to name its edits.
    let leave_out = if extra.is_empty() || devices.sees_every_block() {
        format!("Write the block as state has it; the {noun} stays as it is.")
    } else {
        format!("Drop {} from this block; the {noun} stays as it is.", arguments(&extra))
    };
    let mut diagnosis = change
        .about_field(field, Diagnosis::new(Cause::Provider, is_proven, why))
        .fixes(change.keep_as_read(&leave_out))
        .fixes(change.restore(&format!(
            "Give every block its `{place}`, in both the state and the configuration."
        )));
    let placed: Vec<_> = devices.before[kind]
        .iter()
        .map(|entry| entry.set.with(kind.place(), entry.seen[kind.place()]))
        .collect();
    let temptation = format!("Do not give every block its `{place}` in the configuration alone");
    diagnosis.avoid.extend(change.warn_against(&placed, &temptation));
    let mut swapped = change.blocks_with(None);
    swapped.splice(0..0, change.paired.new);
    diagnosis
        .avoid
        .extend(change.warn_against(&swapped, "Do not move this block to the front"));
    Some(diagnosis)
}
