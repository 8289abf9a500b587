//! Rebuilds the device lists from plan text, which shows only the blocks and the fields that change.

use rustc_hash::FxHashSet;

use super::inventory::{Devices, Guess};
use crate::providers::opennebula::vm::model::{Block, Device, Field, Kind};
use crate::value::Value;

/// Stands for the id of an image. It follows the word "image".
const NOT_SHOWN: &str = "that is not shown";

/// Finds the device behind each block that the text shows, and fills in the hidden fields that identify it.
pub(super) fn complete(devices: &mut Devices) {
    let resource = devices.cx.resource;
    name_missing_images(devices);
    for kind in Kind::ALL {
        // Lists are compared by index, so the edited blocks come first, and only the tail is added or removed.
        let edited = devices.before[kind].len().min(devices.after[kind].len());
        let whole: Vec<Block> = devices.before[kind][edited..]
            .iter()
            .chain(&devices.after[kind][edited..])
            .copied()
            .collect();
        let mut taken: FxHashSet<i64> = whole.iter().filter_map(|block| block.id).collect();
        let first_guess = devices.guesses.len();
        let shown_whole = taken.clone();
        for index in 0..edited {
            let shown = resource.before.get(kind.attribute()).at(index);
            let (mut old, mut new) = (devices.before[kind][index], devices.after[kind][index]);
            let free = devices.machine.of(kind).filter(|device| !taken.contains(&device.id));
            let device = likeliest(free, &old, &new).copied();
            if let Some(taken) = device {
                let others = devices
                    .machine
                    .of(kind)
                    .filter(|other| !shown_whole.contains(&other.id));
                let candidates = candidates(others, &taken, &old, &new);
                devices.guesses.push(Guess { taken, candidates });
            }
            // A block that has shifted also shows whole, with the fields that are hidden here because both agree.
            let twin = whole.iter().find(|block| {
                [&old, &new]
                    .iter()
                    .any(|side| side.set.is_set(kind.source()) && side.set[kind.source()] == block.set[kind.source()])
            });
            for &field in kind
                .fields()
                .iter()
                .filter(|field| shown.get(field.argument()).is_hidden())
            {
                let value = match (device, twin) {
                    (Some(device), _) if field == kind.source() => device.has[field],
                    (Some(device), _) if field == Field::VolatileType && !device.has.is_set(Field::Image) => {
                        device.has[field]
                    }
                    // Something must tell two such blocks apart.
                    (None, _) if field == kind.source() => {
                        devices.cx.arena.alloc_str(&format!("of block {}", index + 1))
                    }
                    (_, Some(twin)) => twin.set[field],
                    _ => continue,
                };
                (old.set[field], new.set[field], old.seen[field]) = (value, value, value);
            }
            if let Some(device) = device {
                taken.insert(device.id);
                (old.id, old.seen) = (Some(device.id), device.has);
            }
            (devices.before[kind][index], devices.after[kind][index]) = (old, new);
        }
        // Blocks are in the order of their devices, so if every candidate is edited, nothing is left open.
        let is_open = |guess: &Guess| guess.candidates.iter().any(|device| !taken.contains(&device.id));
        if !devices.guesses[first_guess..].iter().any(is_open) {
            devices.guesses.truncate(first_guess);
        }
        if resource.drift.is_none() {
            devices.stored[kind].clone_from(&devices.before[kind]);
        }
    }
}

/// Terraform prints the `image_id` of a disk that comes or goes even where it is -1. A block without that line was
/// trimmed, and is not one that names no image.
fn name_missing_images(devices: &mut Devices) {
    let (cx, kind) = (devices.cx, Kind::Disk);
    let edited = devices.before[kind].len().min(devices.after[kind].len());
    let is_missing = |shown: Value, index: usize, block: &Block| {
        let image = shown.at(index).get(Field::Image.argument());
        block.set.lacks_image() && (image.is_null() || image.is_hidden())
    };
    for (index, block) in devices.before[kind].iter_mut().enumerate().skip(edited) {
        if is_missing(cx.before(kind.attribute()), index, block) {
            let device = block.id.and_then(|id| devices.machine.find(kind, id));
            let image = device.map_or(NOT_SHOWN, |device| device.has[Field::Image]);
            (block.set[Field::Image], block.seen[Field::Image]) = (image, image);
            devices.lacks_lines = true;
        }
    }
    for (index, block) in devices.after[kind].iter_mut().enumerate().skip(edited) {
        if is_missing(cx.after(kind.attribute()), index, block) {
            block.set[Field::Image] = NOT_SHOWN;
            devices.lacks_lines = true;
        }
    }
}

/// Every device that fits what the text shows of an entry.
fn candidates<'d, 'a: 'd>(
    devices: impl Iterator<Item = &'d Device<'a>>,
    likeliest: &Device<'a>,
    old: &Block,
    new: &Block,
) -> Vec<Device<'a>> {
    // No other device could be given a target or an address that this one has.
    let is_its_own = |field: &Field| new.set.is_set(*field) && new.set[*field] == likeliest.has[*field];
    if !old.set.is_set(likeliest.kind.source()) && [Field::Target, Field::Ip, Field::Mac].iter().any(is_its_own) {
        return vec![*likeliest];
    }
    let fitting = devices.filter(|device| device.mismatches(&old.set).is_empty());
    fitting.copied().collect()
}

/// Of the devices that fit the old values, the one that has most of the new ones. A block that a thinner one shadows
/// is never the first, so a tie on added fields goes to a later device.
fn likeliest<'d, 'a>(
    devices: impl Iterator<Item = &'d Device<'a>>,
    old: &Block,
    new: &Block,
) -> Option<&'d Device<'a>> {
    let fitting: Vec<_> = devices
        .filter(|device| device.mismatches(&old.set).is_empty())
        .collect();
    let best = fitting.iter().map(|device| device.mismatches(&new.set).len()).min()?;
    let mut tied = fitting
        .into_iter()
        .filter(|device| device.mismatches(&new.set).len() == best);
    let first = tied.next();
    if best == 0 { tied.next().or(first) } else { first }
}
