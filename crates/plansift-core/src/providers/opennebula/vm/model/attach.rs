//! What the server makes of a request to attach a device: the values that it fills in, and what it refuses.

use std::net::Ipv4Addr;

use rustc_hash::FxHashSet;

use super::conditions::Conditions;
use super::device::{Device, Machine, Power};
use super::field::{Field, Fields, Kind, UNKNOWN, groups};
use crate::providers::opennebula::records::{IMAGE, VNET};
use crate::value::Node;

/// Why a call on a device does not go through.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Refusal<'a> {
    /// The provider overruns its own list of devices to attach.
    Crash,
    /// The device is attached, but the provider does not recognise it in the record.
    NotFoundAgain,
    /// A NIC goes while one of its aliases stays.
    AliasStays,
    /// The VM's state allows no hot-plugging.
    State(Power),
    /// A router's VMs take no attach or detach.
    Router,
    /// The device is no longer there as the state has it.
    Gone,
    TargetInUse(&'a str),
    /// A persistent image serves one disk at a time.
    ImageInUse,
    /// The size is below the image's, or differs from that of an image that is not copied.
    ImageSize(i64),
    /// A volatile disk needs a size.
    NoSize,
    /// The address lies in none of the network's ranges.
    OutOfRange(&'a str),
    Leased(&'a str),
    /// A lease is asked for by one address only.
    SeveralAddresses,
    /// No NIC has the name that an alias gives as its parent.
    NoParent,
}

/// The device that the server makes of a block. `detached` are the devices that the same apply has just removed.
pub(super) fn device<'a>(
    conditions: &Conditions<'a>,
    machine: &Machine<'a>,
    detached: &[Device<'a>],
    kind: Kind,
    block: &Fields<'a>,
) -> Result<Device<'a>, Refusal<'a>> {
    let ids = machine
        .devices
        .iter()
        .filter(|other| (other.kind == Kind::Disk) == (kind == Kind::Disk))
        .map(|other| other.id);
    let context_id = machine.context_disk.filter(|_| kind == Kind::Disk).map(|(id, _)| id);
    let id = ids
        .chain(context_id)
        .max()
        .map_or(0, |highest| highest.saturating_add(1));
    let has = match kind {
        Kind::Disk => disk(conditions, machine, detached, *block)?,
        _ => nic(conditions, machine, detached, *block, id)?,
    };
    Ok(Device {
        kind,
        id,
        has,
        node: Node::default(),
    })
}

fn disk<'a>(
    conditions: &Conditions<'a>,
    machine: &Machine<'a>,
    detached: &[Device<'a>],
    mut has: Fields<'a>,
) -> Result<Fields<'a>, Refusal<'a>> {
    use Field::*;
    let image = conditions
        .evidence
        .get(IMAGE.name, has[Image])
        .map(|record| record.node)
        .unwrap_or_default();
    // Without the image's record, another disk that was made from it tells the same.
    let mut disks = machine.of(Kind::Disk).chain(detached);
    let sibling = disks.find(|disk| disk.has.is_set(Image) && disk.has[Image] == has[Image]);
    let known = |path, element| match image.str(path) {
        "" => sibling.map_or("", |disk| disk.node.str(element)),
        value => value,
    };
    let or = |value: &'a str, fallback: &'a str| if value.is_empty() { fallback } else { value };

    if has.is_set(Image) {
        let persistent = image.str("PERSISTENT") == "1" || sibling.is_some_and(Device::is_persistent);
        let freed = detached.iter().any(|disk| disk.has[Image] == has[Image]);
        if persistent && !freed && (sibling.is_some() || image.int("RUNNING_VMS") > Some(0)) {
            return Err(Refusal::ImageInUse);
        }
        let original = known("SIZE", "ORIGINAL_SIZE");
        if let (Some(asked), Ok(original)) = (has.size(), original.parse::<i64>())
            && (asked < original || asked != original && (persistent || image.str("TYPE") == "1"))
        {
            return Err(Refusal::ImageSize(original));
        }
        has[Size] = or(has[Size], or(original, UNKNOWN));
        has[Driver] = or(
            or(image.str("FORMAT"), sibling.map_or("", |disk| disk.has[VolatileFormat])),
            has[Driver],
        );
        has[VolatileFormat] = has[Driver];
        let usual = machine
            .of(Kind::Disk)
            .chain(detached)
            .find(|disk| disk.has.is_set(Image))
            .map(|disk| disk.has[DevPrefix]);
        let guess = if image.exists() { "" } else { usual.unwrap_or_default() };
        has[DevPrefix] = or(has[DevPrefix], or(known("TEMPLATE/DEV_PREFIX", "DEV_PREFIX"), guess));
    } else if !has.is_set(Size) {
        return Err(Refusal::NoSize);
    } else {
        has[VolatileFormat] = if has[VolatileType] == "swap" {
            "raw"
        } else {
            or(has[VolatileFormat], "raw")
        };
        has[Driver] = has[VolatileFormat];
    }
    has[DevPrefix] = or(has[DevPrefix], "sd");
    if !has.is_set(Target) {
        has[Target] = conditions.arena.alloc_str(&free_target(machine, has[DevPrefix]));
    } else if has[Target] != UNKNOWN && uses_target(machine, has[Target]) {
        return Err(Refusal::TargetInUse(has[Target]));
    }
    Ok(has)
}

fn uses_target(machine: &Machine, target: &str) -> bool {
    machine.of(Kind::Disk).any(|disk| disk.has[Field::Target] == target)
        || machine.context_disk.is_some_and(|(_, used)| used == target)
}

/// The first target with this prefix that no disk has.
pub(crate) fn free_target(machine: &Machine, prefix: &str) -> String {
    let mut targets = ('a'..='z').map(|letter| format!("{prefix}{letter}"));
    targets
        .find(|target| !uses_target(machine, target))
        .unwrap_or_else(|| UNKNOWN.to_owned())
}

fn nic<'a>(
    conditions: &Conditions<'a>,
    machine: &Machine<'a>,
    detached: &[Device<'a>],
    mut has: Fields<'a>,
    id: i64,
) -> Result<Fields<'a>, Refusal<'a>> {
    use Field::*;
    if [Ip, Ip6, Mac].iter().filter(|field| has.is_set(**field)).count() > 1 {
        return Err(Refusal::SeveralAddresses);
    }
    // An inferred NIC may lack its name.
    let may_be_parent = |nic: &Device| [has[Parent], ""].contains(&nic.has[Name]);
    if has.is_set(Parent) && has[Parent] != UNKNOWN && !machine.of(Kind::Nic).any(may_be_parent) {
        return Err(Refusal::NoParent);
    }
    let on_network = |device: &&Device| device.kind != Kind::Disk && device.has[Network] == has[Network];
    let holders: Vec<_> = machine.devices.iter().filter(on_network).collect();
    let freed: Vec<_> = detached.iter().filter(on_network).collect();
    for field in [Ip, Mac] {
        if has.is_set(field) && has[field] != UNKNOWN && holders.iter().any(|nic| nic.has[field] == has[field]) {
            return Err(Refusal::Leased(has[field]));
        }
    }

    let network = conditions
        .evidence
        .get(VNET.name, has[Network])
        .map(|record| record.node)
        .unwrap_or_default();
    let held: FxHashSet<_> = holders.iter().map(|nic| nic.has[Ip]).collect();
    let is_free = |ip: &str| {
        let mut leases = network
            .child("AR_POOL")
            .all("AR")
            .flat_map(|range| range.child("LEASES").children());
        !held.contains(ip) && (freed.iter().any(|nic| nic.has[Ip] == ip) || leases.all(|l| l.str("IP") != ip))
    };
    let mut ranges = network.child("AR_POOL").all("AR").filter_map(|range| {
        let first = u32::from(range.str("IP").parse::<Ipv4Addr>().ok()?);
        Some((
            range,
            first..first.saturating_add(u32::try_from(range.int("SIZE")?).ok()?),
        ))
    });
    let range = match has[Ip].parse::<Ipv4Addr>() {
        Ok(_) if !is_free(has[Ip]) => return Err(Refusal::Leased(has[Ip])),
        Ok(ip) if network.exists() => {
            ranges
                .find(|(_, span)| span.contains(&ip.into()))
                .ok_or(Refusal::OutOfRange(has[Ip]))?
                .0
        }
        _ => ranges.next().map(|(range, _)| range).unwrap_or_default(),
    };
    if !has.is_set(Ip) {
        // The lowest free address is often the one that was just given back. Which one is next in turn depends on what
        // else the same apply attaches.
        let returned = freed.iter().map(|nic| nic.has[Ip]).find(|ip| is_free(ip));
        has[Ip] = match returned {
            Some(ip) if conditions.reuses_addresses => ip,
            _ => UNKNOWN,
        };
    }

    // A new network has group 0, and that is the best guess for one whose record is missing.
    let added = if network.exists() {
        [network.str("TEMPLATE/SECURITY_GROUPS"), range.str("SECURITY_GROUPS")]
    } else {
        ["0", ""]
    };
    let mut all: Vec<_> = added.into_iter().chain([has[Groups]]).flat_map(groups).collect();
    all.sort_by_key(|group| (group.len(), *group));
    all.dedup();
    has[Groups] = conditions.arena.alloc_str(&all.join(","));
    if !has.is_set(Name) {
        has[Name] = conditions.arena.alloc_str(&format!("NIC{id}"));
    }
    for (field, path) in [
        (Gateway, "TEMPLATE/GATEWAY"),
        (Dns, "TEMPLATE/DNS"),
        (Method, "TEMPLATE/METHOD"),
        (NetworkName, "NAME"),
    ] {
        if !has.is_set(field) {
            has[field] = network.str(path);
        }
    }
    if !network.str("PHYDEV").is_empty() {
        has[PhysicalDevice] = network.str("PHYDEV");
    }
    Ok(has)
}
