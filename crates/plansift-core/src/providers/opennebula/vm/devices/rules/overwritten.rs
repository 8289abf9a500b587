use super::Case;
use crate::providers::opennebula::vm::model::Field;
use crate::report::Cause;
use crate::sheet::{Draft, Rule};

pub(super) static RULE: Rule = Rule {
    id: "opennebula/overwritten-field",
    title: "The server overwrote a field, and the device dropped out of state",
    seen: "The plan adds a device that exists. Its `driver`, `volatile_format` or `physical_device` is another in the VM's record.",
    why: "The server takes a disk's driver from its image or datastore, and a NIC's physical device from its network. \
          The provider then finds no device that fits the block.",
    apply: "Attaches one more device on every apply, or fails if the block fixes a `target` or an `ip`.",
    fix: "Drop the field, and put the entry back in state. Dropping the field alone still attaches a copy.",
    versions: "0.4.0 and later, on OpenNebula 6.0 and later",
    issues: &[],
};

pub(super) fn recognise(case: &Case) -> Option<Draft> {
    let change = case.change;
    let (block, device) = (change.new.filter(|_| change.old.is_none())?, change.device?);
    // Such a device never reaches state. One that was there has been changed since.
    if case.devices.stored_entry(&device).is_some() || case.devices.is_inherited(&device) {
        return None;
    }
    let misfits = device.misfits(&block);
    let field = misfits
        .iter()
        .copied()
        .find(|field| matches!(field, Field::Driver | Field::VolatileFormat | Field::PhysicalDevice))?;
    let only_overwritten = misfits
        .iter()
        .all(|field| matches!(field, Field::Driver | Field::VolatileFormat | Field::PhysicalDevice));
    if !case.has_record() {
        let why = "State knows no disk of this VM. Most likely the server overwrote this disk's `driver`, and the provider no longer recognises it.";
        let draft = case
            .about_device(&RULE)
            .likely(Cause::Computed)
            .why(why)
            .fix(case.ignore());
        return Some(case.devices.scene.asks_for_record(draft));
    }
    let (argument, has) = (field.argument(), case.show(field, &device.has));
    let mut draft = case
        .about_field(&RULE, field)
        .cause(if only_overwritten { Cause::Computed } else { Cause::Drift }, only_overwritten)
        .why(format!("The server set `{argument}` to {has}, whatever was asked. The provider finds no {} that fits the block, and plans to attach one.", change.kind.noun()))
        .fixes(case.devices.restore(change.kind, None, &format!("Drop `{argument}`, and put the {} back in state.", change.kind.noun())))
        .fix(case.ignore());
    draft.finding.avoid.extend(case.warn_against(
        &case.blocks_with(Some(block.with(field, ""))),
        &format!("Do not only drop `{argument}`"),
    ));
    Some(draft)
}
