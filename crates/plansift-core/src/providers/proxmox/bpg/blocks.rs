//! The `disk` blocks, as drives.

use crate::engine::{Change, Context};
use crate::providers::proxmox::common::slots::{self, Slot};
use crate::providers::proxmox::server::drive::Drive;
use crate::value::Value;

/// A refresh leaves an empty block in the place of a disk that has gone from the server.
pub(super) fn is_gap(block: Value) -> bool {
    !block.is_null() && block.get("interface").is_empty()
}

/// Whether a change only adds or removes such a block.
pub(super) fn is_gap_change(change: &Change) -> bool {
    change.path.len() == 2 && (is_gap(change.before) || is_gap(change.after))
}

pub(super) fn has_gap(cx: &Context) -> bool {
    cx.before("disk").items().iter().any(|block| is_gap(*block))
}

/// The drives of one side of the resource.
pub(super) fn drives(side: Value<'_>) -> Vec<Drive<'_>> {
    let blocks = side.get("disk").items().iter().filter(|block| !is_gap(**block));
    blocks.map(|block| drive(*block)).collect()
}

fn drive(block: Value<'_>) -> Drive<'_> {
    let gibibytes = block.get("size").int().filter(|size| *size > 0);
    Drive {
        slot: slots::slot_of(block),
        storage: block.get("datastore_id").str(),
        path: block.get("path_in_datastore").str(),
        kibibytes: gibibytes.and_then(|size| size.checked_mul(1 << 20)),
        block,
        ..Drive::default()
    }
}

pub(super) fn slots<'a>(cx: &Context<'a>) -> Vec<Slot<'a>> {
    slots::join(drives(cx.resource.before), drives(cx.resource.after), cx)
}

/// Whether the provider sees any difference in `disk`. Only then does it look at the server's disks.
pub(super) fn differ(cx: &Context) -> bool {
    !crate::diff::equal_but_for_zeros(cx.before("disk"), cx.after("disk"))
}

pub(super) fn edits<'a>(cx: &Context<'a>) -> impl Iterator<Item = &'a Change<'a>> + use<'a> {
    cx.edits().filter(|change| change.attribute() == "disk")
}
