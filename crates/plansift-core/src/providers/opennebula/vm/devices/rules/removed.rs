use super::Case;
use crate::report::{Cause, Fix};
use crate::sheet::{Draft, Rule};

pub(super) static RULE: Rule = Rule {
    id: "opennebula/removed-device",
    title: "A disk, NIC or alias is removed",
    seen: "A block is gone from the configuration, and its device is not the template's.",
    why: "The configuration asks for it.",
    apply: "Detaches the device, so a disk's data is deleted. If an identical block stays, nothing is detached, and the \
            difference returns. Apply fails if a NIC's alias stays.",
    fix: "Save the disk first. Detach one of two identical devices on the server.",
    versions: "0.3.0 and later",
    issues: &[],
};

pub(super) fn recognise(case: &Case) -> Option<Draft> {
    let (devices, change) = (case.devices, case.change);
    let entry = change.old?;
    let draft = case
        .about_device(&RULE)
        .title(format!("{} is removed", case.label()))
        .proven(Cause::Requested);
    if devices.after[change.kind].iter().all(|block| block.set != entry) {
        return Some(draft.why("Its block is no longer in the configuration."));
    }
    let noun = change.kind.noun();
    let by_hand = Fix::advice(format!(
        "Decide which {noun} should go, save what is on it, and detach that one on the server."
    ));
    Some(draft.why(format!("One of two identical blocks is gone. The provider cannot tell them apart, and sees the {noun} in the one that stays.")).fix(by_hand))
}
