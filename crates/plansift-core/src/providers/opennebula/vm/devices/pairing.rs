//! Says which block of the configuration is which device. The plan pairs them by position, and that misleads.

use rustc_hash::FxHashSet;

use super::inventory::Devices;
use crate::engine::Sides;
use crate::providers::opennebula::vm::model::{Device, Field, Fields, Kind};
use crate::value::Value;

/// What the plan does to one device.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Paired<'a> {
    pub kind: Kind,
    /// In the configuration, or in state for a removal.
    pub index: usize,
    /// Its position in state, unless the plan adds it.
    pub entry: Option<usize>,
    /// Its entry in state, unless the plan adds it.
    pub old: Option<Fields<'a>>,
    /// Its block, unless the plan removes it.
    pub new: Option<Fields<'a>>,
    /// The device behind the entry. For an added block: one that exists although state has no entry for it.
    pub device: Option<Device<'a>>,
}

impl Paired<'_> {
    /// The fields in which the block differs from its entry.
    pub fn edited(&self) -> Vec<Field> {
        let (Some(old), Some(new)) = (self.old, self.new) else {
            return Vec::new();
        };
        self.kind
            .fields()
            .iter()
            .copied()
            .filter(|field| !old.agree(&new, &[*field]))
            .collect()
    }

    /// What the plan would show of it if it paired the blocks rightly.
    pub fn printed<'a>(&self, devices: &Devices<'a>) -> Vec<Sides<'a>> {
        let (cx, list) = (&devices.cx, self.kind.attribute());
        let old = self.entry.map(|entry| cx.before(list).at(entry));
        let new = self.new.map(|_| cx.after(list).at(self.index));
        let side = |value: Option<Value<'a>>, is_secret: bool| match value {
            None => Value::Null,
            Some(_) if is_secret => Value::WITHHELD,
            Some(value) => value,
        };
        if old.is_none() || new.is_none() {
            let is_secret = !devices.secret.is_empty();
            return vec![Sides {
                path: path![list, self.index],
                before: side(old, is_secret),
                after: side(new, is_secret),
            }];
        }
        let of_field = |field: Field| {
            let value = |block: Option<Value<'a>>| Some(block?.get(field.argument())).filter(|it| !it.is_empty());
            let is_secret = devices.secret.contains(&field);
            Sides {
                path: path![list, self.index, field.argument()],
                before: side(value(old), is_secret),
                after: side(value(new), is_secret),
            }
        };
        self.edited().into_iter().map(of_field).collect()
    }
}

/// Every device that is added, removed or edited; or, if the blocks are only in another order, the first that moved.
pub(super) fn changes<'a>(devices: &Devices<'a>, kind: Kind) -> Vec<Paired<'a>> {
    let (mut changes, mut moved) = (Vec::new(), None);
    if devices.before.same(&devices.after, kind) {
        return changes;
    }
    let (old, new) = (&devices.before[kind], &devices.after[kind]);
    let behind = |entry: usize| devices.machine.behind(kind, &old[entry]).copied();
    let entries = pair(devices, kind);
    let mut adopted = FxHashSet::default();
    for (index, (block, entry)) in new.iter().zip(&entries).enumerate() {
        let device = match entry {
            Some(entry) => behind(*entry),
            None => existing(devices, kind, &block.set, &adopted),
        };
        if entry.is_none() {
            adopted.extend(device.map(|device| device.id));
        }
        let change = Paired {
            kind,
            index,
            entry: *entry,
            old: entry.map(|entry| old[entry].set),
            new: Some(block.set),
            device,
        };
        if change.old != change.new {
            changes.push(change);
        } else if *entry != Some(index) {
            moved.get_or_insert(change);
        }
    }
    let removed = (0..old.len()).filter(|entry| !entries.contains(&Some(*entry)));
    changes.extend(removed.map(|index| Paired {
        kind,
        index,
        entry: Some(index),
        old: Some(old[index].set),
        new: None,
        device: behind(index),
    }));
    if changes.is_empty() {
        moved.into_iter().collect()
    } else {
        changes
    }
}

/// For each block, the entry of state that is the same device. Surer signs of identity go first.
fn pair(devices: &Devices, kind: Kind) -> Vec<Option<usize>> {
    let (old, new) = (&devices.before[kind], &devices.after[kind]);
    let behind = |entry| devices.machine.behind_or_inferred(kind, entry);
    let held: Vec<Device> = old.iter().map(behind).collect();
    let place = kind.place();
    // A device that was attached outside has no block to swap with, and neither has one that dropped out of state.
    let was_stored: Vec<_> = held
        .iter()
        .map(|device| devices.stored_entry(device).is_some())
        .collect();
    let is_new: Vec<_> = new
        .iter()
        .map(|block| existing(devices, kind, &block.set, &FxHashSet::default()).is_none())
        .collect();
    let may_swap = |entry: usize, block: usize| was_stored[entry] && is_new[block];
    let signs: [&dyn Fn(usize, usize) -> bool; 7] = [
        &|entry, block| entry == block && old[entry].set == new[block].set,
        &|entry, block| old[entry].set == new[block].set,
        &|entry, block| {
            kind.fields()
                .iter()
                .all(|field| *field == Field::Size || old[entry].set.agree(&new[block].set, &[*field]))
        },
        &|entry, block| {
            let lacks_image = kind == Kind::Disk && new[block].set.lacks_image();
            (lacks_image || held[entry].has_source_of(&new[block].set))
                && held[entry].mismatches(&new[block].set).is_empty()
        },
        &|entry, block| held[entry].has_source_of(&new[block].set),
        &|entry, block| {
            new[block].set.is_set(place) && new[block].set[place] == held[entry].has[place] && may_swap(entry, block)
        },
        &|entry, block| entry == block && may_swap(entry, block),
    ];
    let (mut entries, mut taken) = (vec![None; new.len()], vec![false; old.len()]);
    for same in signs {
        for (block, paired) in entries.iter_mut().enumerate().filter(|(_, paired)| paired.is_none()) {
            *paired = (0..old.len())
                .find(|entry| !taken[*entry] && same(*entry, block))
                .inspect(|entry| taken[*entry] = true);
        }
    }
    entries
}

/// The device that a block describes although state has no entry for it.
fn existing<'a>(devices: &Devices<'a>, kind: Kind, block: &Fields, adopted: &FxHashSet<i64>) -> Option<Device<'a>> {
    use Field::*;
    let free = || devices.unmanaged(kind).filter(|device| !adopted.contains(&device.id));
    if kind == Kind::Disk && block.lacks_image() {
        let placed = || free().filter(|disk| disk.has.is_set(Image) && block.accepts(Target, &disk.has));
        return placed()
            .find(|disk| disk.mismatches(block).is_empty())
            .or_else(|| placed().next())
            .copied();
    }
    // The server, or somebody on it, can change these on a device that stays the same device.
    let changeable = [Size, Driver, VolatileFormat, Model, PhysicalDevice, Name, Groups];
    let plausible = |device: &&Device| {
        devices.stored_entry(device).is_some()
            || device.mismatches(block).iter().all(|field| changeable.contains(field))
    };
    // Plan text hides the blocks that do not change, so a device that fits may well have an entry of its own.
    let hidden = |device: &&Device| {
        devices.cx.resource.hidden_blocks > 0 && kind != Kind::Disk && device.mismatches(block).is_empty()
    };
    let candidates = free()
        .filter(|device| device.has_source_of(block))
        .filter(plausible)
        .filter(|device| !hidden(device));
    candidates.min_by_key(|device| device.mismatches(block).len()).copied()
}
