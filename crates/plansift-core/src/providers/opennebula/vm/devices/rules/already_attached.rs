use super::Case;
use crate::report::Cause;
use crate::sheet::{Draft, Rule};

pub(super) static RULE: Rule = Rule {
    id: "opennebula/already-attached",
    title: "A new block for a device that is already there",
    seen: "The plan adds a disk or NIC that the VM has, after an import or because the template gave it.",
    why: "An import reads no devices, and the template's are kept apart from the blocks. The provider takes a block for \
          either as a new device.",
    apply: "Attaches a second one beside the first, or fails if the block fixes a `target` or an `ip`.",
    fix: "Remove the block, or ignore it. To grow the template's disk, use `onevm disk-resize`.",
    versions: "0.4.0 and later",
    issues: &[],
};

pub(super) fn recognise(case: &Case) -> Option<Draft> {
    let (devices, change) = (case.devices, case.change);
    let (block, device) = (change.new.filter(|_| change.old.is_none())?, change.device?);
    let (noun, fits) = (change.kind.noun(), device.misfits(&block).is_empty());
    let draft = case
        .about_device(&RULE)
        .title(format!("{} is already attached", case.label()));
    let draft = if devices.is_inherited(&device) {
        // A second device like the template's can be what was meant.
        draft.likely(Cause::Requested).why(format!(
            "This {noun} came from the template. A block that is added later does not take its place."
        ))
    } else {
        // State can lack a device for other reasons than an import, and a twin of it can be what was meant.
        let imported = devices.scene.resource.importing || devices.scene.forgets_inheritance("template_tags");
        let draft = draft.cause(
            if fits && imported {
                Cause::Provider
            } else {
                Cause::Requested
            },
            fits && devices.scene.resource.importing && case.has_record(),
        );
        let summary = format!("Put the {noun} in state.");
        draft
            .why(format!(
                "The VM has this {noun}, but state has no entry for it, as after an import."
            ))
            .fixes(devices.restore(change.kind, None, &summary))
    };
    let remove = case.keep_as_read(&format!("Unless you want a second {noun}, remove the block."));
    Some(devices.scene.asks_for_record(draft.fixes(remove).fix(case.ignore())))
}
