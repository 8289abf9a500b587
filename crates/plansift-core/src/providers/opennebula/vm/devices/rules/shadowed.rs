use super::Case;
use crate::providers::opennebula::vm::model::{Field, Kind};
use crate::report::Cause;
use crate::sheet::{Draft, Rule};

pub(super) static RULE: Rule = Rule {
    id: "opennebula/shadowed-block",
    title: "An earlier block shadows a later one",
    seen: "A later block gains a `target`, `ip` or other field that its device already has, on every plan.",
    why: "For each device, the read takes the first block that fits it, and compares neither images nor networks. A block \
          with only `image_id` or `network_id` fits every device, so state never gets the later block's fields.",
    apply: "Detaches the device and attaches a fresh one, on every apply. If only `size` is shadowed, nothing.",
    fix: "Drop the later block's extra fields. Or give every block its `target` in both the configuration and the state: \
          in the configuration alone, that replaces every disk.",
    versions: "0.4.0 and later",
    issues: &[],
};

pub(super) fn recognise(case: &Case) -> Option<Draft> {
    let (devices, change) = (case.devices, case.change);
    let field = change
        .edited()
        .into_iter()
        .min_by_key(|field| *field == Field::Size)
        .filter(|_| case.really_edited().is_empty())?;
    let (kind, device) = (change.kind, change.device?);
    // Plan text hides the earlier block, so there any device but the first is taken to have one.
    let hidden = devices.scene.resource.hidden_blocks > 0
        && devices
            .machine
            .of(kind)
            .next()
            .is_some_and(|first| first.id != device.id);
    if case.shadower().is_none() && !hidden {
        return None;
    }
    // A size that the block lacks may have been lent by the earlier block, or removed on purpose.
    let proven = change.new?.is_set(field) || field != Field::Size;
    let (noun, argument) = (kind.noun(), field.argument());
    let place = if kind == Kind::Disk { Field::Target } else { Field::Ip };
    let mut draft = case
        .about_field(&RULE, field)
        .cause(Cause::Provider, proven)
        .why(format!("The {noun} is already as configured. An earlier `{}` block fits it too, and the provider reads it as that one, so state never gets this block's `{argument}`.", kind.attribute()))
        .fixes(case.keep_as_read(&format!("Drop `{argument}` from this block; the {noun} keeps its value.")))
        .fixes(devices.restore(kind, None, &format!("Give every block its `{}`, in both the state and the configuration.", place.argument())));
    let placed: Vec<_> = devices.before[kind]
        .iter()
        .map(|entry| entry.set.with(place, entry.seen[place]))
        .collect();
    draft.finding.avoid.extend(case.warn_against(
        &placed,
        &format!(
            "Do not give every block its `{}` in the configuration alone",
            place.argument()
        ),
    ));
    let mut swapped = case.blocks_with(None);
    swapped.splice(0..0, change.new);
    draft
        .finding
        .avoid
        .extend(case.warn_against(&swapped, "Do not move this block to the front"));
    Some(draft)
}
