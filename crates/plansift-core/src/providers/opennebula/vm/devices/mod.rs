//! Explains the differences in a VM's `disk`, `nic` and `nic_alias` blocks.

mod effect;
mod from_text;
mod pairing;
mod picture;
mod refresh;
mod repair;
mod rules;
mod unseen;
mod words;

pub(super) use effect::Prediction;
pub(super) use rules::hollow::RULE as DISK_WITHOUT_IMAGE;
pub(super) use words::refusal;

use self::pairing::Change;
use super::model::{Block, Device, Field, Kind, Lists, Machine, Power, Setting, UNKNOWN};
use super::scene::Scene;
use crate::sheet::{Draft, Rule};
use crate::value::Value;

/// More devices of one kind than any hypervisor takes. The model compares each with each, so it leaves such a list to
/// the general rules.
const MOST_BLOCKS: usize = 256;

pub(super) fn rules() -> impl Iterator<Item = &'static Rule> {
    rules::ALL
        .iter()
        .map(|(rule, _)| *rule)
        .chain([&refresh::RULE, &unseen::RULE])
}

/// Whether the VM's lists of devices are of a size that the model takes.
pub(super) fn within_limit(scene: &Scene) -> bool {
    let resource = scene.resource;
    Kind::ALL.into_iter().all(|kind| {
        let lists = [resource.stored(), resource.before, resource.after].map(|object| object.get(kind.attribute()));
        let recorded = scene
            .machine_template()
            .map_or(0, |template| template.all(kind.element()).count());
        let listed = lists
            .into_iter()
            .chain([resource.before.get(kind.snapshot())])
            .map(|list| list.items().len());
        listed.chain([recorded]).all(|count| count <= MOST_BLOCKS)
    })
}

/// One VM's devices, as each party has them.
pub(super) struct Devices<'a> {
    pub scene: Scene<'a>,
    /// The state before the refresh.
    pub stored: Lists<'a>,
    /// The state after it.
    pub before: Lists<'a>,
    /// The configuration.
    pub after: Lists<'a>,
    /// What state noted at creation as the template's.
    pub inherited: Lists<'a>,
    /// From the record, or else inferred from the state.
    pub machine: Machine<'a>,
    /// The fields whose values must not be shown.
    secret: Vec<Field>,
}

impl<'a> Devices<'a> {
    pub fn gather(scene: &Scene<'a>) -> Self {
        let resource = scene.resource;
        let before = Lists::from_value(resource.before, Kind::attribute, scene.arena);
        let mut devices = Self {
            scene: *scene,
            stored: before.for_version(resource.before, resource.stored(), scene.arena),
            after: before.for_version(resource.before, resource.after, scene.arena),
            before,
            inherited: Lists::from_value(resource.before, Kind::snapshot, scene.arena),
            machine: scene.record.map(Machine::from_record).unwrap_or_default(),
            secret: secret_fields([resource.stored(), resource.before, resource.after]),
        };
        // A list that is wholly unknown is no empty one. The general rules report it, with no effect known.
        for kind in Kind::ALL
            .into_iter()
            .filter(|kind| resource.after.get(kind.attribute()).is_unknown())
        {
            devices.after[kind] = devices.before[kind].clone();
        }
        if scene.cx.plan.from_text {
            from_text::complete(&mut devices);
        }
        if scene.record.is_none() {
            devices.infer_machine();
        }
        devices.number_old_entries();
        devices
    }

    pub fn setting(&self) -> Setting<'_> {
        Setting {
            version: self.scene.version,
            evidence: self.scene.cx.evidence,
            arena: self.scene.arena,
            inherited: &self.inherited,
            keep_nic_order: self.scene.resource.after.get("keep_nic_order").is_true(),
            is_router: self.scene.is_router(),
        }
    }

    /// False where plan text hides blocks, or some of their fields. The model's reads and trials are then only a guess.
    pub fn sees_every_block(&self) -> bool {
        let edits = |kind| !self.before[kind].is_empty() && !self.after[kind].is_empty();
        !self.scene.cx.plan.from_text || self.scene.resource.hidden_blocks == 0 && !Kind::ALL.into_iter().any(edits)
    }

    /// A finding for each device that the plan changes.
    pub fn planned(&self, kind: Kind, prediction: &Prediction) -> Vec<Draft> {
        let changes = pairing::changes(self, kind);
        let explain = |change| {
            rules::explain(
                &Case {
                    devices: self,
                    change,
                    others: changes.len() - 1,
                },
                prediction,
            )
        };
        changes.iter().flat_map(explain).collect()
    }

    /// The devices that the VM may have although state has no entry for them.
    pub fn perhaps_hidden(&self) -> Vec<Device<'a>> {
        let resource = self.scene.resource;
        // A disk that the refresh dropped was detached, or was grown and no longer fits its size.
        let gone = |entry: &&Block| {
            entry.set.is_set(Field::Size) && self.before[Kind::Disk].iter().all(|now| now.id != entry.id)
        };
        let grown = |entry: &Block<'a>| {
            Device::inferred(
                Kind::Disk,
                &Block {
                    seen: entry.seen.with(Field::Size, UNKNOWN),
                    ..*entry
                },
                -1,
            )
        };
        let mut hidden: Vec<_> = self.stored[Kind::Disk].iter().filter(gone).map(grown).collect();

        // A VM exists and state knows no device of it: an import read none, or the server overwrote a disk's driver.
        let knows_none = |kind: &Kind| {
            self.stored[*kind].is_empty() && self.before[*kind].is_empty() && self.inherited[*kind].is_empty()
        };
        for kind in Kind::ALL
            .into_iter()
            .filter(knows_none)
            .filter(|_| !resource.before.is_null())
        {
            let overwritten = |block: &Block| block.set.is_set(Field::Driver) && !self.scene.cx.plan.from_text;
            let blocks = self.after[kind]
                .iter()
                .filter(|block| resource.importing || overwritten(block));
            hidden.extend((0..).zip(blocks).map(|(id, block)| {
                let seen = if resource.importing {
                    block.set
                } else {
                    block.set.with(Field::Driver, UNKNOWN)
                };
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

    /// The entry that state had for a device before the refresh.
    fn stored_entry(&self, device: &Device) -> Option<&Block<'a>> {
        entry_of(&self.stored, device)
    }

    /// Whether state noted the device as the template's when the VM was made.
    fn is_inherited(&self, device: &Device) -> bool {
        entry_of(&self.inherited, device).is_some()
    }

    /// The server's devices that the refreshed state has no entry for.
    fn unmanaged(&self, kind: Kind) -> impl Iterator<Item = &Device<'a>> {
        self.machine
            .of(kind)
            .filter(|device| entry_of(&self.before, device).is_none())
    }

    fn infer_machine(&mut self) {
        let before = self.scene.resource.before;
        self.machine.power = Power::of(
            before.get("state").int().unwrap_or(3),
            before.get("lcmstate").int().unwrap_or(3),
        );
        let hidden = if self.scene.supposes_hidden {
            self.perhaps_hidden()
        } else {
            Vec::new()
        };
        for kind in Kind::ALL {
            let entries = (0..).zip(self.before[kind].iter().chain(&self.inherited[kind]));
            let known = entries.map(|(position, entry)| Device::inferred(kind, entry, position));
            let mut found: Vec<Device> = Vec::new();
            for device in known.chain(hidden.iter().copied().filter(|device| device.kind == kind)) {
                if found.iter().all(|other| other.id != device.id) {
                    found.push(device);
                }
            }
            found.sort_by_key(|device| device.id);
            self.machine.devices.extend(found);
        }
    }

    /// The oldest providers keep no id for a disk, and list the disks in the record's order.
    fn number_old_entries(&mut self) {
        for kind in Kind::ALL {
            for lists in [&mut self.stored, &mut self.before] {
                for (entry, device) in lists[kind].iter_mut().zip(self.machine.of(kind)) {
                    entry.id = entry.id.or(Some(device.id));
                }
            }
        }
    }
}

/// The entry of `lists` that stands for a device. An id is handed out again, so the source must fit too.
fn entry_of<'l, 'a>(lists: &'l Lists<'a>, device: &Device) -> Option<&'l Block<'a>> {
    lists[device.kind]
        .iter()
        .find(|entry| entry.id == Some(device.id) && entry.set.accepts(device.kind.source(), &device.has))
}

fn secret_fields(objects: [Value; 3]) -> Vec<Field> {
    let mut secret = Vec::new();
    for (kind, object) in Kind::ALL
        .into_iter()
        .flat_map(|kind| objects.map(|object| (kind, object)))
    {
        let list = object.get(kind.attribute());
        if list.holds_secret() {
            let marked = |value: &Value| matches!(value, Value::Secret(_));
            let whole = marked(&list) || list.items().iter().any(marked);
            let is_secret = |field: &&Field| {
                whole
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

/// One change to one device, for the rules to recognise.
#[derive(Clone, Copy)]
struct Case<'c, 'a> {
    devices: &'c Devices<'a>,
    change: &'c Change<'a>,
    /// How many other devices of its kind the plan changes.
    others: usize,
}
