//! A `disk` block with neither an image nor a volatile type.

use super::Case;
use crate::providers::opennebula::REPO;
use crate::providers::opennebula::vm::devices::repair::{Trial, also_caution};
use crate::providers::opennebula::vm::model::{Device, Field, Fields, Kind};
use crate::report::{Cause, Fix};
use crate::sheet::{Draft, Rule};

pub(in super::super::super) static RULE: Rule = Rule {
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
};

pub(super) static MATCHING: Rule = Rule {
    id: "opennebula/disk-without-image-matches",
    title: "A disk block that names no image has claimed the template's disk",
    seen: "`image_id` goes from the disk's image to -1.",
    why: "The read does not compare images, so it took the template's disk for this block. The block itself names no \
          image, so the provider now sees another disk in it.",
    apply: "Detaches the disk, which is often the root disk, and attaches nothing.",
    fix: "Write the disk's `image_id` in the block. Removing the block detaches the disk too.",
    versions: "0.3.0 and later",
    issues: &[(REPO, 71)],
};

fn hollow_block<'a>(case: &Case<'_, 'a>) -> Option<Fields<'a>> {
    case.change
        .new
        .filter(|block| case.change.kind == Kind::Disk && block.is_hollow())
}

pub(super) fn recognise(case: &Case) -> Option<Draft> {
    let block = hollow_block(case).filter(|_| case.change.old.is_none())?;
    let skipped = "The block names no image, so the provider never sends it.";
    let Some(disk) = case.change.device else {
        let draft = case
            .about_device(&RULE)
            .cause(Cause::Requested, case.has_record())
            .why(skipped);
        let fix = Fix::advice("If the VM's disk should grow, do that with `onevm disk-resize`, and remove the block.");
        let draft = draft
            .fix(fix)
            .avoid("Do not write an `image_id` into the block: apply then attaches a second disk.");
        return Some(case.devices.scene.asks_for_record(draft));
    };
    let misfit = disk.misfits(&block).first().copied();
    let field = misfit.unwrap_or(if block.is_set(Field::Size) {
        Field::Size
    } else {
        Field::Image
    });
    let draft = case.about_field(&RULE, field);
    let mut draft = match misfit {
        None => draft
            .cause(Cause::Provider, case.has_record())
            .why(format!("{skipped} The disk is already as it asks."))
            .fixes(case.keep_as_read("Remove the block.")),
        Some(field) => {
            let (asked, has) = (case.show(field, &block), case.show(field, &disk.has));
            let draft = draft
                .cause(Cause::Requested, case.has_record())
                .why(format!("{skipped} It asks for {asked}, and {} has {has}.", case.name()));
            draft.fixes(
                grow_by_hand(case, &disk, &block)
                    .or_else(|| case.keep_as_read("Remove the block, which does nothing.")),
            )
        }
    };
    let with_image = case.blocks_with(Some(block.with(Field::Image, disk.has[Field::Image])));
    draft
        .finding
        .avoid
        .extend(case.warn_against(&with_image, "Do not write the `image_id` into the block"));
    Some(case.devices.scene.asks_for_record(draft))
}

/// Grows the disk on the server and removes the block, unless another block would then claim the grown disk.
fn grow_by_hand<'a>(case: &Case<'_, 'a>, disk: &Device<'a>, block: &Fields<'a>) -> Option<Fix> {
    let devices = case.devices;
    let size = block
        .size()
        .filter(|size| disk.has.size() < Some(*size) && !devices.secret.contains(&Field::Size))?;
    let mut grown = devices.machine.clone();
    grown
        .devices
        .iter_mut()
        .filter(|device| (device.kind, device.id) == (Kind::Disk, disk.id))
        .for_each(|device| device.has[Field::Size] = block[Field::Size]);
    let rest = case.blocks_with(None);
    (devices.try_after(Kind::Disk, &devices.stored, &rest, &grown) == Trial::Settles).then(|| {
        let summary = format!(
            "Grow {} on the server, and remove this `disk` block from the configuration.",
            case.name()
        );
        let fix = Fix::shell(
            summary,
            format!("onevm disk-resize {} {} {size}", devices.scene.shell_id(), disk.id),
        );
        also_caution(
            fix,
            "A disk cannot be made smaller again. The guest must then grow its file system.",
        )
    })
}

pub(super) fn recognise_matching(case: &Case) -> Option<Draft> {
    let (block, disk) = (hollow_block(case)?, case.change.device?);
    let before_matching = case.devices.scene.version < crate::providers::opennebula::vm::since::MATCHING;
    if !disk.has.is_set(Field::Image) || !disk.misfits(&block).is_empty() && !before_matching {
        return None;
    }
    let draft = case
        .about_field(&MATCHING, Field::Image)
        .title(format!("{}: its block names no image", case.label()));
    let draft = match disk.misfits(&block)[..] {
        [] => draft.proven(Cause::Provider),
        _ => draft.proven(Cause::Requested),
    };
    let mut draft = draft
        .why("The provider took this disk for the block when it read the VM. The block has no `image_id`, so the provider now sees another disk in it.")
        .fixes(case.keep_as_read("Write the disk's `image_id` into its block."));
    draft
        .finding
        .avoid
        .extend(case.warn_against(&case.blocks_with(None), "Do not remove the block"));
    Some(draft)
}
