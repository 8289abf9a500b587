//! What an apply does to a VM's devices: which the provider detaches, attaches and grows, and in which order.

use super::super::since;
use super::attach::{self, Refusal};
use super::conditions::Conditions;
use super::device::{Block, Device, Lists, Machine, Power};
use super::field::{Field, Fields, Kind, groups};

/// One call that changes a device.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Act<'a> {
    Detach(Device<'a>),
    /// With the arguments that were sent.
    Attach(Device<'a>, &'a Fields<'a>),
    /// With the new size.
    Grow(Device<'a>, i64),
}

impl<'a> Act<'a> {
    pub fn detached(&self) -> Option<&Device<'a>> {
        match self {
            Self::Detach(device) => Some(device),
            _ => None,
        }
    }

    /// With the arguments that were sent.
    pub fn attached(&self) -> Option<(&Device<'a>, &Fields<'a>)> {
        match self {
            Self::Attach(device, block) => Some((device, block)),
            _ => None,
        }
    }
}

/// Why an apply stops among the devices.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Failure<'a> {
    pub kind: Kind,
    pub refusal: Refusal<'a>,
    /// The block that was being attached, if any.
    pub block: Option<&'a Fields<'a>>,
}

/// An apply in progress.
pub(crate) struct Run<'a> {
    conditions: Conditions<'a>,
    pub machine: Machine<'a>,
    pub acts: Vec<Act<'a>>,
}

type Outcome<'a> = Result<(), Failure<'a>>;

impl<'a> Run<'a> {
    pub fn new(conditions: &Conditions<'a>, machine: Machine<'a>) -> Self {
        Self {
            conditions: *conditions,
            machine,
            acts: Vec::new(),
        }
    }

    /// A new VM with these blocks. They go to the server all at once, so none of the faults of an update applies.
    pub fn instantiate(conditions: &Conditions<'a>, blocks: &Lists<'a>) -> Result<Self, Failure<'a>> {
        Self::rebuild(conditions, blocks, &[])
    }

    /// The same in place of a VM with these devices, whose images and addresses are then free.
    pub fn rebuild(conditions: &Conditions<'a>, blocks: &Lists<'a>, old: &[Device<'a>]) -> Result<Self, Failure<'a>> {
        let mut run = Self::new(conditions, Machine::default());
        for kind in Kind::ALL {
            let real = blocks[kind].iter().filter(|block| block.set.is_sent(kind));
            let mut numbered: Vec<_> = (0..).zip(real).collect();
            // The server sets aside the targets that are asked for before it hands out the rest.
            numbered.sort_by_key(|(_, block)| !block.set.is_set(Field::Target));
            let first = run.machine.devices.len();
            for (position, block) in numbered {
                let fail = |refusal| Failure {
                    kind,
                    refusal,
                    block: Some(conditions.arena.alloc(block.set)),
                };
                let device = attach::device(conditions, &run.machine, old, kind, &block.set).map_err(fail)?;
                run.machine.devices.push(Device {
                    id: if kind == Kind::Disk { position } else { device.id },
                    ..device
                });
            }
            run.machine.devices[first..].sort_by_key(|device| device.id);
        }
        Ok(run)
    }

    /// Disks, then NICs and aliases.
    pub fn all(&mut self, before: &Lists<'a>, after: &Lists<'a>) -> Outcome<'a> {
        self.disks(before, after)?;
        self.nics(before, after)
    }

    pub fn disks(&mut self, before: &Lists<'a>, after: &Lists<'a>) -> Outcome<'a> {
        let kind = Kind::Disk;
        if self.conditions.release.before(since::HOT_PLUG) || before.same(after, kind) {
            return Ok(());
        }
        let (old, new) = (&before[kind][..], &after[kind][..]);
        let attach = self.in_order(kind, new, self.only_in(kind, new, old))?;
        for entry in self
            .only_in(kind, old, new)
            .iter()
            .filter(|entry| !entry.set.lacks_image())
        {
            self.detach(kind, entry, old)?;
        }
        for block in attach.iter().filter(|block| !block.lacks_image()) {
            self.attach(kind, block)?;
        }
        let sized = |a: &Block, b: &Block| a.set.agree(&b.set, &[Field::Image, Field::Size]);
        for block in difference(new, old, sized)
            .iter()
            .filter(|block| !block.set.lacks_image())
        {
            self.grow(&block.set, old)?;
        }
        Ok(())
    }

    pub fn nics(&mut self, before: &Lists<'a>, after: &Lists<'a>) -> Outcome<'a> {
        if self.conditions.release.before(since::HOT_PLUG)
            || before.same(after, Kind::Nic) && before.same(after, Kind::Alias)
        {
            return Ok(());
        }
        let (nics_out, nics_in) = self.exchange(Kind::Nic, before, after, Vec::new());
        let parents = || nics_out.iter().filter(|nic| nic.seen.is_set(Field::Name));
        let orphans = before[Kind::Alias]
            .iter()
            .filter(|alias| parents().any(|nic| nic.seen[Field::Name] == alias.seen[Field::Parent]));
        let staying = orphans.filter(|alias| after[Kind::Alias].iter().any(|block| block.set == alias.set));
        let staying: Vec<_> = staying.copied().collect();
        // The provider takes a NIC for re-attached when a new block sits at its index.
        let returns = |nic: &Block| nics_in.iter().any(|block| block.id == nic.id);
        let stranded =
            |alias: &Block| parents().any(|nic| nic.seen[Field::Name] == alias.seen[Field::Parent] && !returns(nic));
        let (stranded, carried): (Vec<_>, Vec<_>) = staying.into_iter().partition(stranded);
        let (aliases_out, aliases_in) = self.exchange(Kind::Alias, before, after, carried);
        let nics_in = self.in_order(Kind::Nic, &after[Kind::Nic], nics_in.clone())?;
        let aliases_in = self.in_order(Kind::Alias, &after[Kind::Alias], aliases_in)?;

        aliases_out
            .iter()
            .try_for_each(|entry| self.detach(Kind::Alias, entry, &before[Kind::Alias]))?;
        if !stranded.is_empty() {
            return Err(Failure {
                kind: Kind::Nic,
                refusal: Refusal::AliasStays,
                block: None,
            });
        }
        nics_out
            .iter()
            .try_for_each(|entry| self.detach(Kind::Nic, entry, &before[Kind::Nic]))?;
        nics_in.iter().try_for_each(|block| self.attach(Kind::Nic, block))?;
        aliases_in.iter().try_for_each(|block| self.attach(Kind::Alias, block))
    }

    pub fn reuses_addresses(&self) -> bool {
        self.conditions.reuses_addresses
    }

    /// The devices that were detached.
    pub fn detached(&self) -> impl Iterator<Item = &Device<'a>> {
        self.acts.iter().filter_map(Act::detached)
    }

    /// The devices that were attached, each with the arguments that were sent.
    pub fn attached(&self) -> impl Iterator<Item = (&Device<'a>, &Fields<'a>)> {
        self.acts.iter().filter_map(Act::attached)
    }

    /// The blocks whose key the other list lacks. Any edit to a key makes another device of a block.
    fn only_in(&self, kind: Kind, blocks: &[Block<'a>], others: &[Block<'a>]) -> Vec<Block<'a>> {
        let outside_key =
            |field| field == Field::Size || field == Field::Model && self.conditions.release.before(since::MATCHING);
        let key: Vec<_> = kind
            .fields()
            .iter()
            .copied()
            .filter(|field| !outside_key(*field))
            .collect();
        difference(blocks, others, |a, b| a.set.agree(&b.set, &key))
    }

    /// What to detach and what to attach of NICs or aliases. `carried` are re-created along with their NIC.
    fn exchange(
        &self,
        kind: Kind,
        before: &Lists<'a>,
        after: &Lists<'a>,
        carried: Vec<Block<'a>>,
    ) -> (Vec<Block<'a>>, Vec<Block<'a>>) {
        let (mut out, mut into) = (
            self.only_in(kind, &before[kind], &after[kind]),
            self.only_in(kind, &after[kind], &before[kind]),
        );
        out.extend(&carried);
        into.extend(carried);
        if let Some(lowest) = out
            .iter()
            .map(|entry| entry.id)
            .min()
            .filter(|_| self.conditions.keep_nic_order)
        {
            let later = before[kind]
                .iter()
                .filter(|entry| entry.id > lowest && out.iter().all(|other| other.id != entry.id));
            let later: Vec<_> = later.copied().collect();
            out.extend(&later);
            into.extend(later);
        }
        (out, into)
    }

    /// The order of attachment. The provider walks every block of the configuration and takes the first new device
    /// that looks like it, without comparing images or networks. So a look-alike can take another's place, and a
    /// block too many overruns the list.
    fn in_order(&self, kind: Kind, blocks: &[Block<'a>], new: Vec<Block<'a>>) -> Result<Vec<Fields<'a>>, Failure<'a>> {
        use Field::*;
        if self.conditions.release.before(since::MATCHING) {
            return Ok(new.iter().map(|block| block.set).collect());
        }
        let looks: &[Field] = match kind {
            Kind::Disk => &[Target, Size, Driver, DevPrefix, Cache, Discard, Io],
            Kind::Nic => &[
                Groups,
                Ip,
                Ip6,
                Ip6Ula,
                Ip6Global,
                Ip6Link,
                Mac,
                Model,
                Queues,
                PhysicalDevice,
            ],
            Kind::Alias => &[
                Groups,
                Ip,
                Ip6,
                Ip6Ula,
                Ip6Global,
                Ip6Link,
                Mac,
                Gateway,
                Dns,
                Network,
                NetworkName,
                Parent,
            ],
        };
        let alike = |block: &Block| {
            new.iter()
                .map(|device| device.set)
                .find(|device| device.agree(&block.set, looks))
        };
        let mut ordered: Vec<_> = blocks.iter().filter_map(alike).collect();
        let overruns =
            ordered.len() > new.len() && (kind == Kind::Disk || self.conditions.release.before(since::NIC_CRASH_FIXED));
        if overruns || ordered.len() < new.len() {
            let twice = ordered
                .iter()
                .find(|device| ordered.iter().filter(|other| other == device).count() > 1);
            return Err(Failure {
                kind,
                refusal: Refusal::Crash,
                block: twice.map(|block| &*self.conditions.arena.alloc(*block)),
            });
        }
        ordered.truncate(new.len());
        Ok(ordered)
    }

    fn check_ready(&self, kind: Kind, block: Option<&'a Fields<'a>>) -> Outcome<'a> {
        let refusal = match self.machine.power {
            _ if self.conditions.is_router => Refusal::Router,
            Power::Running | Power::Off => return Ok(()),
            power => Refusal::State(power),
        };
        Err(Failure { kind, refusal, block })
    }

    fn detach(&mut self, kind: Kind, entry: &Block<'a>, state: &[Block<'a>]) -> Outcome<'a> {
        self.check_ready(kind, None)?;
        // Before the read matched blocks, the provider took the first device with the same image or network.
        let first_alike = state
            .iter()
            .find(|other| other.set[kind.source()] == entry.set[kind.source()]);
        let id = first_alike
            .filter(|_| self.conditions.release.before(since::MATCHING))
            .unwrap_or(entry)
            .id;
        let position = self
            .machine
            .devices
            .iter()
            .position(|device| device.kind == kind && Some(device.id) == id);
        let position = position.ok_or(Failure {
            kind,
            refusal: Refusal::Gone,
            block: None,
        })?;
        self.acts.push(Act::Detach(self.machine.devices.remove(position)));
        Ok(())
    }

    fn attach(&mut self, kind: Kind, block: &Fields<'a>) -> Outcome<'a> {
        let block = &*self.conditions.arena.alloc(*block);
        self.check_ready(kind, Some(block))?;
        let fail = |refusal| Failure {
            kind,
            refusal,
            block: Some(block),
        };
        let detached: Vec<_> = self.detached().copied().collect();
        let device = attach::device(&self.conditions, &self.machine, &detached, kind, block).map_err(fail)?;
        self.machine.devices.push(device);
        self.acts.push(Act::Attach(device, block));
        // The provider then looks for its device, and compares the whole list of groups with each single id of a NIC.
        let found = match kind {
            Kind::Disk => true,
            Kind::Nic => groups(block[Field::Groups]).count() < 2 || self.conditions.release.before(since::MATCHING),
            Kind::Alias => !block.is_set(Field::Groups) || block[Field::Groups] == device.has[Field::Groups],
        };
        if found {
            Ok(())
        } else {
            Err(fail(Refusal::NotFoundAgain))
        }
    }

    /// Grows every disk of the old state that has the block's image and fits its other fields.
    fn grow(&mut self, block: &Fields<'a>, state: &[Block<'a>]) -> Outcome<'a> {
        use Field::*;
        let Some(size) = block.size() else { return Ok(()) };
        let fits = |entry: &&Block| {
            let alike = [Target, Driver, DevPrefix, Cache, Discard, Io]
                .iter()
                .all(|field| block.accepts(*field, &entry.seen));
            entry.set[Image] == block[Image] && alike && entry.seen.size().is_none_or(|now| size > now)
        };
        for entry in state.iter().filter(fits) {
            let fail = |refusal| Failure {
                kind: Kind::Disk,
                refusal,
                block: Some(self.conditions.arena.alloc(*block)),
            };
            if let Power::Paused(_) | Power::Other(_) = self.machine.power {
                return Err(fail(Refusal::State(self.machine.power)));
            }
            let disk = self
                .machine
                .devices
                .iter_mut()
                .find(|device| device.kind == Kind::Disk && Some(device.id) == entry.id);
            let disk = disk
                .filter(|disk| disk.has.size().is_none_or(|now| size > now))
                .ok_or(fail(Refusal::Gone))?;
            self.acts.push(Act::Grow(*disk, size));
            disk.has[Size] = block[Size];
        }
        Ok(())
    }
}

/// The provider compares lists as sets, in which the first of several equal blocks stands for them all.
fn difference<'a>(
    blocks: &[Block<'a>],
    others: &[Block<'a>],
    equal: impl Fn(&Block, &Block) -> bool,
) -> Vec<Block<'a>> {
    let is_new = |index: usize| {
        !others
            .iter()
            .chain(&blocks[..index])
            .any(|other| equal(&blocks[index], other))
    };
    (0..blocks.len())
        .filter(|index| is_new(*index))
        .map(|index| blocks[index])
        .collect()
}
