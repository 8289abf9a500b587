//! A `disk` block with neither an image nor a volatile type.

use crate::engine::{Diagnosis, Rule};
use crate::providers::opennebula::releases::REPO;
use crate::providers::opennebula::vm::devices::edit::{DeviceChange, DeviceRule};
use crate::providers::opennebula::vm::model::{Field, Kind};
use crate::providers::opennebula::vm::since;
use crate::report::{Cause, Fix};

pub(crate) static RULE: DeviceRule = Rule {
    id: "opennebula/disk-without-image",
    title: "A disk block that names no image",
    seen: "A `disk` block with `image_id = -1`, often with only a `size`. A template that names its image, rather than \
           giving its id, makes a data source return -1 too.",
    why: "The provider sends nothing for such a block, so the VM gets the template's disk as it is.",
    apply: "Reports success and changes nothing. The block returns on every plan.",
    fix: "Before the VM exists, write the `image_id`. Afterwards that attaches a second disk: grow the disk with \
          `onevm disk-resize`, and remove the block.",
    versions: "0.3.0 and later",
    issues: &[(REPO, 71)],
    check,
};

pub(super) static MATCHING: DeviceRule = Rule {
    id: "opennebula/disk-without-image-matches",
    title: "A disk block that names no image has claimed the template's disk",
    seen: "`image_id` goes from the disk's image to -1.",
    why: "The read does not compare images, so it took the template's disk for this block. The block itself names no \
          image, so the provider now sees another disk in it.",
    apply: "Detaches the disk, which is often the root disk, and attaches nothing.",
    fix: "Write the disk's `image_id` in the block. Removing the block detaches the disk too.",
    versions: "0.3.0 and later",
    issues: &[(REPO, 71)],
    check: has_claimed_a_disk,
};

const SKIPPED: &str = "The block names no image, so the provider never sends it.";

fn check(change: &DeviceChange) -> Option<Diagnosis> {
    let devices = change.devices;
    let block = change
        .added()
        .filter(|block| change.kind() == Kind::Disk && block.lacks_image())?;
    let diagnose = |cause, why: String| Diagnosis::new(cause, devices.has_record(), why);
    let Some(disk) = change.paired.device else {
        let diagnosis = change
            .about_device(diagnose(Cause::Requested, SKIPPED.to_owned()))
            .fix(Fix::advice(
                "If the VM's disk should grow, do that with `onevm disk-resize`, and remove the block.",
            ));
        return Some(diagnosis.avoid("Do not write an `image_id` into the block: apply then attaches a second disk."));
    };
    let mut diagnosis = match disk.mismatches(&block).first().copied() {
        None => {
            let field = if block.is_set(Field::Size) {
                Field::Size
            } else {
                Field::Image
            };
            let diagnosis = diagnose(Cause::Provider, format!("{SKIPPED} The disk is already as it asks."));
            let fix = change
                .grow_by_hand()
                .or_else(|| change.keep_as_read("Remove the block."));
            change.about_field(field, diagnosis).fixes(fix)
        }
        Some(field) => {
            let (asked, has) = (change.show(field, &block), change.show(field, &disk.has));
            let why = format!("{SKIPPED} It asks for {asked}, and {} has {has}.", devices.name(&disk));
            let fix = change
                .grow_by_hand()
                .or_else(|| change.keep_as_read("Remove the block, which does nothing."));
            change.about_field(field, diagnose(Cause::Requested, why)).fixes(fix)
        }
    };
    let with_image = change.blocks_with(Some(block.with(Field::Image, disk.has[Field::Image])));
    diagnosis
        .avoid
        .extend(change.warn_against(&with_image, "Do not write the `image_id` into the block"));
    Some(diagnosis)
}

fn has_claimed_a_disk(change: &DeviceChange) -> Option<Diagnosis> {
    let (block, disk) = (change.paired.new?, change.paired.device?);
    if change.kind() != Kind::Disk || !block.lacks_image() || !disk.has.is_set(Field::Image) {
        return None;
    }
    let fits = disk.mismatches(&block).is_empty();
    if !fits && change.devices.cx.release.since(since::MATCHING) {
        return None;
    }
    let why = "The provider took this disk for the block when it read the VM. The block has no `image_id`, so the provider \
               now sees another disk in it.";
    let mut diagnosis = change
        .about_field(
            Field::Image,
            Diagnosis::proven(if fits { Cause::Provider } else { Cause::Requested }, why),
        )
        .title(format!("{}: its block names no image", change.label()))
        .fixes(change.keep_as_read("Write the disk's `image_id` into its block."));
    diagnosis
        .avoid
        .extend(change.warn_against(&change.blocks_with(None), "Do not remove the block"));
    Some(diagnosis)
}
