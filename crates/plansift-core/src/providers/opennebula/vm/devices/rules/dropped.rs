use super::Case;
use crate::report::Cause;
use crate::sheet::{Draft, Rule};

pub(super) static RULE: Rule = Rule {
    id: "opennebula/dropped-from-state",
    title: "A changed device dropped out of state",
    seen: "The plan adds a disk or NIC that exists, with another size, model, name or security group.",
    why: "The read keeps a device only if it fits every field of an entry. One that was changed on the server, such as a \
          disk that was grown, vanishes from state instead of showing the change.",
    apply: "Attaches a second copy, or fails if the block fixes a `target` or an `ip`.",
    fix: "Put the server's value in both the state and the configuration; or remove the block, which leaves the device \
          unmanaged. Correcting the configuration alone still attaches a copy, because the read goes by state.",
    versions: "0.4.0 and later",
    issues: &[],
};

pub(super) fn recognise(case: &Case) -> Option<Draft> {
    let (devices, change) = (case.devices, case.change);
    let (block, device) = (
        change.new.filter(|_| change.old.is_none())?,
        change.device.filter(|device| !devices.is_inherited(device))?,
    );
    let stored = devices.stored_entry(&device).map(|entry| entry.set);
    let field = device
        .misfits(&block)
        .first()
        .or(device.misfits(&stored.unwrap_or_default()).first())
        .copied()?;
    let (noun, argument) = (change.kind.noun(), field.argument());
    let draft = case
        .about_field(&RULE, field)
        .cause(Cause::Drift, stored.is_some() && case.has_record());
    if !case.has_record() {
        let why = "The refresh dropped this disk from state. If somebody grew it, it is still there, and the provider no longer recognises it.";
        let draft = case
            .about_device(&RULE)
            .likely(Cause::Drift)
            .why(why)
            .fix(case.ignore());
        return Some(devices.scene.asks_for_record(draft));
    }
    let has = case.show(field, &device.has);
    let mut draft = draft
        .why(format!("On the server its `{argument}` is now {has}. The provider no longer recognises the {noun}, drops it from state, and plans to attach one."))
        .fixes(devices.restore(change.kind, None, &format!("Accept the server's `{argument}`, in both the state and the configuration.")))
        .fixes(case.keep_as_read(&format!("Remove the block, which leaves the {noun} attached but unmanaged.")))
        .fix(case.ignore());
    let corrected = case.blocks_with(Some(block.with(field, device.has[field])));
    draft.finding.avoid.extend(case.warn_against(
        &corrected,
        &format!("Do not correct `{argument}` in the configuration alone"),
    ));
    Some(draft)
}
