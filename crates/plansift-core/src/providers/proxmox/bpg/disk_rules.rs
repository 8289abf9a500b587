//! Why a `disk` block changes, where that is not as plain as it looks.

use std::collections::BTreeSet;

use super::blocks;
use crate::engine::{Change, Context, Diagnosis, Rule};
use crate::providers::proxmox::common::{slots, undeclared};
use crate::providers::proxmox::server::drive::Drive;
use crate::providers::proxmox::server::{keys, vm};
use crate::quote;
use crate::report::{Cause, Fix};
use crate::value::Value;

pub(super) static BOOT_DISK: Rule = Rule {
    id: "proxmox/boot-disk-undeclared",
    title: "The boot disk has no block",
    seen: "`disk` changes, and a disk in `boot_order` has no block. A clone's first block often is a data disk.",
    why: "The provider detaches every disk that has no block, but refuses that for one in `boot_order`.",
    apply: "It fails, and changes nothing.",
    fix: "Declare the boot disk too.",
    versions: "bpg/proxmox from 0.83.2",
    check: |change, cx| {
        let warning = "Do not change `boot_order`, as the error advises. Apply still fails on a running VM, and the \
                       boot disk then goes at its next start.";
        Some(slots::diagnose(change, cx).fix(declare(cx)).avoid(warning))
    },
    ..Rule::PLAIN
};

pub(super) static INSERTED: Rule = Rule {
    id: "proxmox/disk-inserted",
    title: "A new disk block takes another disk's volume",
    seen: "A block for an empty slot stands where another block stood.",
    why: "`path_in_datastore` is computed, and stays with the position. The \
        provider attaches the volume that it names.",
    apply: "It attaches one volume in two slots, and makes no new disk.",
    fix: "Put the new block last.",
    versions: "bpg/proxmox",
    check: |change, cx| {
        let last = Fix::advice("Put the new `disk` block after all the others.").caution(
            "A `dynamic` block over a map goes by the order of its keys, so give the new disk a key that sorts last.",
        );
        Some(slots::diagnose(change, cx).fix(last))
    },
    ..Rule::PLAIN
};

pub(super) static SHRINK: Rule = Rule {
    id: "proxmox/disk-cannot-shrink",
    title: "A disk is larger than its block says",
    seen: "A disk's `size` goes down, mostly because it was grown on the server.",
    why: "Proxmox cannot shrink a disk.",
    apply: "It sends the VM's other changes, and then fails.",
    fix: "Write the size that the disk has, or leave `size` out.",
    versions: "bpg/proxmox",
    check: |change, cx| {
        let mut diagnosis = slots::diagnose(change, cx);
        let size = change.before.int().map(|size| size.to_string());
        diagnosis.fixes = vec![slots::keep_size(size, change, cx)];
        Some(diagnosis)
    },
    ..Rule::PLAIN
};

pub(super) static GAP: Rule = Rule {
    id: "proxmox/disk-gone",
    title: "A declared disk has gone from the server",
    seen: "The refresh leaves an empty `disk` block, and the plan fills it again.",
    why: "The disk was detached or deleted outside Terraform.",
    apply: "It puts a new, empty disk in the slot, and then fails on the empty block.",
    fix: "Attach the detached volume again with `qm set`, then plan again.",
    versions: "bpg/proxmox",
    check: gap,
    ..Rule::PLAIN
};

pub(super) static FILE_ID_SHIFTED: Rule = Rule {
    id: "proxmox/file-id-shifted",
    title: "A disk's `file_id` changes position",
    seen: "A `disk` block comes or goes before one that has a `file_id`, and that forces a replacement.",
    why: "The plan compares `file_id` by position, though no disk gets another image.",
    apply: "It destroys the VM with all its disks, and makes a new one.",
    fix: "Keep the block that has `file_id` at its position.",
    versions: "bpg/proxmox",
    check: file_id_shifted,
    ..Rule::PLAIN
};

/// Advice to give every undeclared disk a block. A block for only some of them would make apply detach the others.
pub(super) fn declare(cx: &Context) -> Fix {
    let known = [blocks::drives(cx.resource.before), blocks::drives(cx.resource.after)].concat();
    let mut disks = undeclared::drives(&known, cx);
    // Plan text hides the blocks that stay as they are.
    disks.retain(|drive| drive.is_disk() && !cx.plan.from_text);
    let blocks: Option<Vec<_>> = disks.iter().map(|disk| declaration(disk, cx)).collect();
    let (had, has) = (cx.before("disk").items().len(), cx.after("disk").items().len());
    let fix = match blocks.filter(|blocks| !blocks.is_empty()) {
        Some(blocks) => {
            let summary = "Declare each disk that has no block, after the other `disk` blocks.";
            let append = Fix::append_blocks(summary, "disk", has, &blocks);
            // A block in the place of one that goes would keep the name of that one's volume.
            if has < had {
                append
                    .also("Put the removed block back for that apply, and remove it in the next.")
                    .needs_step(true)
            } else {
                append
            }
        }
        None => Fix::advice("Give every disk of the VM a block, with its slot, storage and size."),
    };
    fix.also("This may restart the VM once.")
        .if_shared("A VM that lacks such a disk gets a new one.", cx)
}

/// The arguments of a block that leaves a disk of the record as it is.
fn declaration(disk: &Drive, cx: &Context) -> Option<Vec<(&'static str, String)>> {
    let mut arguments = vec![
        ("datastore_id", cx.literal(Value::Text(disk.storage))?),
        ("interface", quote::hcl(disk.slot)),
    ];
    if disk.storage.is_empty() || disk.owner() != vm::id(cx.resource) {
        arguments.push(("path_in_datastore", cx.literal(Value::Text(disk.path))?));
    }
    arguments.push(("size", disk.gibibytes().filter(|size| *size > 0)?.to_string()));
    for name in ["aio", "cache", "discard", "serial"] {
        let value = keys::option(disk.options, name).and_then(|value| cx.literal(Value::Text(value)));
        arguments.extend(value.map(|value| (name, value)));
    }
    for name in ["backup", "iothread", "replicate", "ssd"] {
        arguments.extend(keys::option(disk.options, name).map(|flag| (name, (flag == "1").to_string())));
    }
    Some(arguments)
}

fn gap(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if blocks::is_gap_change(change) {
        let why = "The refresh leaves an empty block where a declared disk has gone from the server.";
        let diagnosis =
            Diagnosis::proven(Cause::Drift, why).title("State holds an empty block for a disk that is gone");
        return Some(diagnosis.without_values().echo(true));
    }
    if !change.is_planned() || !change.adds_block() || !blocks::has_gap(cx) {
        return None;
    }
    let slot = slots::slot_of(change.after);
    let stored = blocks::drives(cx.resource.stored());
    let lost = stored.iter().find(|drive| drive.slot == slot);
    if lost.is_none() && !cx.plan.from_text {
        return None;
    }
    let mut diagnosis = slots::diagnose(change, cx).why(GAP.why);
    diagnosis.cause = Cause::Drift;
    let attach = lost
        .and_then(Drive::volume)
        .zip(vm::id(cx.resource))
        .filter(|_| keys::is_slot(slot));
    let summary = "If its volume is still listed as unused, attach that again before you apply.";
    diagnosis.fixes = vec![match attach {
        Some((volume, id)) => Fix::shell(summary, format!("qm set {id} --{slot} {}", quote::shell(&volume))),
        None => Fix::advice(summary),
    }];
    Some(diagnosis)
}

fn file_id_shifted(change: &Change, cx: &Context) -> Option<Diagnosis> {
    let images = |side: Value| {
        let drives = blocks::drives(side).into_iter();
        let images = drives.map(|drive| (drive.slot.to_owned(), drive.block.get("file_id").str().to_owned()));
        images.filter(|(_, image)| !image.is_empty()).collect::<BTreeSet<_>>()
    };
    if !change.replaces() || change.after.is_unknown() || images(cx.resource.before) != images(cx.resource.after) {
        return None;
    }
    let why = "The block that has `file_id` moves to another position, and the plan compares `file_id` by position.";
    let ignore = Fix::advice(
        "Keep the block that has `file_id` at its position, or list `file_id` of \
         both positions under `ignore_changes`.",
    );
    Some(slots::diagnose(change, cx).why(why).unintended(true).fix(ignore))
}
