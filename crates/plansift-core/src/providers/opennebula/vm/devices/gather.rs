//! Reads a VM's devices from the plan and the record, and infers those that neither shows.

use std::cell::Cell;

use super::from_text;
use super::inventory::{Devices, entry_of};
use crate::engine::Context;
use crate::providers::opennebula::vm::facts::{self, machine_template};
use crate::providers::opennebula::vm::model::{Block, Conditions, Device, Field, Kind, Lists, Machine, NO_ID, UNKNOWN};
use crate::providers::opennebula::vm::server;
use crate::providers::opennebula::vm::template::Template;
use crate::report::Action;
use crate::value::Value;

/// More devices of one kind than any hypervisor takes. The model compares each with each, so it leaves such a list to
/// the general rules.
const MOST_BLOCKS: usize = 256;
/// How many different fixes are tried for one VM. Each trial compares every device with every other, so without a
/// limit the work would grow with the cube of their number. A fix that is not tried is not offered.
const MOST_TRIALS: usize = 32;

/// Whether the VM's lists of devices are of a size that the model takes.
pub(crate) fn within_limit(cx: &Context) -> bool {
    Kind::ALL.into_iter().all(|kind| {
        let attribute = kind.attribute();
        let lists = [
            cx.resource.stored().get(attribute),
            cx.before(attribute),
            cx.after(attribute),
            cx.before(kind.snapshot()),
        ];
        lists.iter().all(|list| list.items().len() <= MOST_BLOCKS)
            && machine_template(cx).all(kind.element()).count() <= MOST_BLOCKS
    })
}

pub(crate) fn gather<'a>(cx: &Context<'a>) -> Devices<'a> {
    let resource = cx.resource;
    let before = Lists::from_value(resource.before, Kind::attribute, cx.arena);
    let inherited = Lists::from_value(resource.before, Kind::snapshot, cx.arena);
    let edits_nics = |kind: Kind| {
        let (old, new) = (cx.before(kind.attribute()), cx.after(kind.attribute()));
        resource.action == Action::Update && !old.is_empty() && old != new
    };
    let may_free_address = edits_nics(Kind::Nic) || edits_nics(Kind::Alias);
    let conditions = Conditions {
        release: cx.release,
        evidence: cx.evidence,
        arena: cx.arena,
        inherited: Kind::ALL.map(|kind| &*cx.arena.alloc_slice_copy(&inherited[kind])),
        keep_nic_order: cx.after("keep_nic_order").is_true(),
        is_router: facts::is_router(cx),
        reuses_addresses: !may_free_address || server::reuses_addresses(cx),
    };
    let mut devices = Devices {
        cx: *cx,
        template: Template::of(cx),
        conditions,
        stored: before.for_version(resource.before, resource.stored(), cx.arena),
        after: before.for_version(resource.before, resource.after, cx.arena),
        before,
        machine: cx.record.map(Machine::from_record).unwrap_or_default(),
        is_supposed: false,
        lacks_lines: false,
        secret: secret_fields([resource.stored(), resource.before, resource.after]),
        unmanaged: Vec::new(),
        guesses: Vec::new(),
        dropped: Default::default(),
        trials: Default::default(),
        objections: Default::default(),
        written: Default::default(),
        sharers: Default::default(),
        trials_left: Cell::new(MOST_TRIALS),
    };
    // A list that is wholly unknown is no empty one. The general rules report it, with no effect known.
    for kind in Kind::ALL
        .into_iter()
        .filter(|kind| cx.after(kind.attribute()).is_unknown())
    {
        devices.after[kind] = devices.before[kind].clone();
    }
    if cx.plan.from_text {
        from_text::complete(&mut devices);
    }
    if cx.record.is_none() {
        infer_machine(&mut devices);
    }
    devices.machine.power = facts::power(cx);
    // The oldest providers keep no id for a disk, and list the disks in the record's order.
    for kind in Kind::ALL {
        for lists in [&mut devices.stored, &mut devices.before] {
            for (entry, device) in lists[kind].iter_mut().zip(devices.machine.of(kind)) {
                entry.id = entry.id.or(Some(device.id));
            }
        }
    }
    let is_unmanaged = |device: &&Device| entry_of(&devices.before[device.kind], device).is_none();
    devices.unmanaged = devices.machine.devices.iter().filter(is_unmanaged).copied().collect();
    devices
}

fn infer_machine(devices: &mut Devices) {
    let mut supposed = perhaps_hidden(devices);
    devices.is_supposed = !supposed.is_empty() && devices.cx.supposes_unseen();
    if !devices.is_supposed {
        supposed.clear();
    }
    for kind in Kind::ALL {
        let entries = devices.before[kind].iter().chain(devices.inherited(kind));
        let mut found: Vec<_> = (0..)
            .zip(entries)
            .map(|(position, entry)| Device::inferred(kind, entry, position))
            .collect();
        found.extend(supposed.iter().filter(|device| device.kind == kind));
        found.sort_by_key(|device| device.id);
        found.dedup_by_key(|device| device.id);
        devices.machine.devices.extend(found);
    }
}

/// The devices that the VM may have although state has no entry for them.
fn perhaps_hidden<'a>(devices: &Devices<'a>) -> Vec<Device<'a>> {
    let cx = &devices.cx;
    let mut hidden = Vec::new();
    // A disk that the refresh dropped was detached, or was grown and no longer fits its size.
    for entry in devices.stored[Kind::Disk]
        .iter()
        .filter(|entry| entry.set.is_set(Field::Size))
    {
        if devices.before[Kind::Disk].iter().all(|now| now.id != entry.id) {
            let grown = Block {
                seen: entry.seen.with(Field::Size, UNKNOWN),
                ..*entry
            };
            hidden.push(Device::inferred(Kind::Disk, &grown, NO_ID));
        }
    }
    // A VM exists and state knows no device of it: an import read none, or the server overwrote a disk's driver.
    for kind in Kind::ALL {
        let knows_none =
            devices.stored[kind].is_empty() && devices.before[kind].is_empty() && devices.inherited(kind).is_empty();
        if !knows_none || cx.resource.before.is_null() {
            continue;
        }
        let as_held = devices.after[kind].iter().filter_map(|block| {
            let is_overwritten = block.set.is_set(Field::Driver) && !cx.plan.from_text;
            cx.resource
                .importing
                .then_some(block.set)
                .or(is_overwritten.then(|| block.set.with(Field::Driver, UNKNOWN)))
        });
        hidden.extend((0..).zip(as_held).map(|(id, seen)| {
            Device::inferred(
                kind,
                &Block {
                    seen,
                    ..Block::default()
                },
                id,
            )
        }));
    }
    hidden
}

fn secret_fields(objects: [Value; 3]) -> Vec<Field> {
    let mut secret = Vec::new();
    for kind in Kind::ALL {
        for list in objects
            .map(|object| object.get(kind.attribute()))
            .into_iter()
            .filter(|list| list.holds_secret())
        {
            let is_marked = |value: &Value| matches!(value, Value::Secret(_));
            let is_whole = is_marked(&list) || list.items().iter().any(is_marked);
            let is_secret = |field: &&Field| {
                is_whole
                    || list
                        .items()
                        .iter()
                        .any(|block| block.get(field.argument()).holds_secret())
            };
            secret.extend(kind.fields().iter().filter(is_secret));
        }
    }
    secret
}
