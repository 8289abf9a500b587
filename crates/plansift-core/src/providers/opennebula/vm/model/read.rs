//! What a refresh makes of a VM's devices.

use super::super::since;
use super::conditions::Conditions;
use super::device::{Block, Device, Lists, Machine};
use super::field::{Field, Fields, Kind, groups};

/// The state after a refresh. The read sees the old state and never the configuration.
pub(crate) fn read<'a>(conditions: &Conditions<'a>, state: &Lists<'a>, machine: &Machine<'a>) -> Lists<'a> {
    let mut next = Lists::default();
    for kind in Kind::ALL {
        let entries = machine.of(kind).filter_map(|device| {
            let set = entry_for(conditions, &state[kind], device)?;
            Some(Block {
                set,
                seen: device.has,
                id: Some(device.id),
            })
        });
        next[kind] = entries.collect();
        let notices_none = conditions.release.since(if kind == Kind::Disk {
            since::LAST_DISK
        } else {
            since::LAST_NIC
        });
        if next[kind].is_empty() && !notices_none {
            next[kind].clone_from(&state[kind]);
        }
    }
    next
}

/// The state that the next plan starts from: an apply ends with a read of the planned values, and a refresh follows.
pub(crate) fn settled<'a>(conditions: &Conditions<'a>, planned: &Lists<'a>, machine: &Machine<'a>) -> Lists<'a> {
    read(conditions, &read(conditions, planned, machine), machine)
}

impl<'a> Conditions<'a> {
    /// The index of the block that the read takes for a device: the first whose set fields all fit. It compares neither
    /// a disk's image nor a NIC's network, and one block can be taken any number of times.
    pub fn claimant(&self, blocks: &[Block], device: &Device) -> Option<usize> {
        let source = device.kind.source();
        if self.release.before(since::MATCHING) {
            return blocks.iter().position(|block| block.set[source] == device.has[source]);
        }
        let compared = || {
            device
                .kind
                .fields()
                .iter()
                .filter(|field| **field != source || device.kind == Kind::Alias)
        };
        blocks
            .iter()
            .position(|block| compared().all(|field| block.set.accepts(*field, &device.has)))
    }

    /// Whether the read leaves a device out as the template's. It must be exactly as it was at creation.
    fn skips(&self, device: &Device) -> bool {
        use Field::*;
        let compared: &[Field] = match device.kind {
            Kind::Disk if self.release.before(since::TEMPLATE_TAGS) => &[Size, Target, Driver],
            Kind::Disk => &[Size, Target, Driver, VolatileFormat, DevPrefix, Cache, Discard, Io],
            _ if self.release.since(since::NIC_NAMES) => {
                &[Ip, Mac, Groups, Model, Queues, PhysicalDevice, Gateway, Dns, Name, Ip6]
            }
            _ if self.release.since(since::NIC_ROUTES) => {
                &[Ip, Mac, Groups, Model, Queues, PhysicalDevice, Gateway, Dns]
            }
            _ => &[Ip, Mac, Groups, Model, Queues, PhysicalDevice],
        };
        self.inherited[device.kind as usize]
            .iter()
            .any(|snapshot| snapshot.seen.agree(&device.has, compared))
    }

    /// A device's security groups as the read lists them.
    pub fn listed_groups(&self, list: &'a str) -> &'a str {
        if self.release.before(since::GROUP_ZERO_HIDDEN) || groups(list).all(|group| group != "0") {
            return list;
        }
        self.arena
            .alloc_str(&groups(list).filter(|group| *group != "0").collect::<Vec<_>>().join(","))
    }
}

/// The arguments that state gets for a device, or nothing if the read leaves it out.
fn entry_for<'a>(conditions: &Conditions<'a>, state: &[Block<'a>], device: &Device<'a>) -> Option<Fields<'a>> {
    let (kind, source) = (device.kind, device.kind.source());
    let claimant = conditions.claimant(state, device).map(|index| state[index].set);
    if conditions.release.before(since::MATCHING) {
        return Some(claimant.unwrap_or_default().with(source, device.has[source]));
    }
    let claimant = claimant.filter(|_| !conditions.skips(device))?;
    let mut set = Fields::default();
    for &field in kind.fields() {
        let always = match field {
            Field::Image | Field::Auto | Field::Requirements | Field::Rank => true,
            Field::VolatileType => !device.has.is_set(Field::Image),
            Field::VolatileFormat => {
                !device.has.is_set(Field::Image) && conditions.release.before(since::FORMAT_OPTIONAL)
            }
            _ => false,
        };
        if always || claimant.is_set(field) {
            set[field] = device.has[field];
        }
    }
    Some(set.with(Field::Groups, conditions.listed_groups(set[Field::Groups])))
}
