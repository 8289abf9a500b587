//! A block that asks for something that its device does not have.

use crate::engine::{Diagnosis, Missing, Rule};
use crate::providers::opennebula::vm::devices::edit::{DeviceChange, DeviceRule};
use crate::providers::opennebula::vm::model::{Field, UNKNOWN};
use crate::report::{Cause, Fix};

pub(super) static RULE: DeviceRule = Rule {
    id: "opennebula/edited-device",
    title: "An edit to a disk or NIC replaces it",
    seen: "A field other than a disk's `size` is edited, and the plan shows an update in place.",
    why: "The provider changes no device in place. It takes a block with any other value for another device.",
    apply: "Detaches the device and attaches a fresh one, so a disk's data is deleted. With `keep_nic_order`, every later NIC \
            is detached and attached too. Before 0.4.0, of two devices with one image or network, the first is the one detached.",
    fix: "Power the VM off, copy the disk to an image, and make the new disk from that. Or leave the field as it is.",
    versions: "0.3.0 and later",
    issues: &[],
    check,
};

fn check(change: &DeviceChange) -> Option<Diagnosis> {
    let (devices, paired, noun) = (change.devices, change.paired, change.noun());
    let (old, new) = (paired.old?, paired.new?);
    let field = change
        .really_edited
        .first()
        .copied()
        .or(paired.edited().first().copied())?;
    let describe = |field: &Field| {
        let was = if old.is_set(*field) {
            old
        } else {
            paired.device.map_or(old, |device| device.has)
        };
        format!(
            "`{}` from {} to {}",
            field.argument(),
            change.show(*field, &was),
            change.show(*field, &new)
        )
    };
    let edits: Vec<_> = change.really_edited.iter().map(describe).collect();
    let told = |diagnosis| {
        let title = format!("{}: {}", change.label(), edits.join(", "));
        change.about_field(field, diagnosis).title(title)
    };
    if let Some(diagnosis) = follows_replacement(change) {
        return Some(told(diagnosis));
    }
    let stored = paired.device.and_then(|device| devices.stored_entry(&device));
    let is_set_back = stored.is_none_or(|stored| stored.set[field] != old[field] && stored.set[field] == new[field]);
    let diagnosis = if is_set_back && devices.cx.resource.drift.is_some() {
        Diagnosis::proven(
            Cause::Drift,
            format!(
                "The {noun} differs from state, and the plan puts it back. Somebody changed it, or an apply stopped half-way."
            ),
        )
    } else if field == Field::Groups && !new.is_set(field) && devices.cx.plan.from_text && !devices.has_record() {
        let why = "Either you took the groups out of the block, or the network gave them and the provider takes them for \
                   yours. The text does not show which.";
        Diagnosis::likely(Cause::Unexplained, why).wants(Missing::plan_json(), "whether the block ever listed them")
    } else {
        let why = format!(
            "The configuration asks for this. The provider changes no {noun} in place, whatever the plan's `~` suggests."
        );
        Diagnosis::new(Cause::Requested, new[field] != UNKNOWN, why)
    };
    let undo = change.keep_as_read(&format!("To keep the {noun} as it is, leave its block as it was."));
    let mut diagnosis = told(diagnosis).fixes(change.edit_through_copy()).fixes(undo);
    let can_wait = paired
        .device
        .is_some_and(|disk| disk.holds_data() && disk.has_source_of(&new));
    if can_wait && diagnosis.cause == Cause::Requested {
        let mut later = change.gives_up(change.ignore());
        later.summary = "To get it only when the VM is next rebuilt, keep the edit and ignore `disk`.".to_owned();
        diagnosis = diagnosis.fix(later);
    }
    Some(diagnosis)
}

/// Nobody edited the block: its one changed argument is the id of an image or a network that the plan replaces.
fn follows_replacement(change: &DeviceChange) -> Option<Diagnosis> {
    let (paired, noun) = (change.paired, change.noun());
    let [field] = change.really_edited[..] else {
        return None;
    };
    let (cx, argument) = (change.devices.cx, field.argument());
    let source = cx.replaced_source(paired.kind.attribute(), paired.index, argument)?;
    if source.id()? != paired.old?[field] {
        return None;
    }
    let address = source.address;
    let why = format!(
        "`{argument}` refers to `{address}`, which this plan replaces. The provider changes no {noun} in place, whatever \
         the plan's `~` suggests."
    );
    let keep =
        format!("To keep the {noun}, settle what forces the replacement of `{address}`. This block needs no edit.");
    Some(Diagnosis::likely(Cause::Computed, why).fix(Fix::advice(keep)))
}
