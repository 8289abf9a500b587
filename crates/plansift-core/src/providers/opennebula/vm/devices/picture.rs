//! The devices before and after, and the commands that save their data first.

use super::inventory::Devices;
use crate::providers::opennebula::copies;
use crate::providers::opennebula::vm::model::{Act, Device, Field, Kind, Machine};
use crate::quote;
use crate::report::{self, Fate, Fix};

impl Devices<'_> {
    /// Every device with what `acts` make of it, given the machine after them; nothing if they change none.
    pub fn picture(&self, machine: &Machine, acts: &[Act]) -> Vec<report::Device> {
        if self.is_guesswork(acts) {
            return self.open_picture(acts);
        }
        if acts.is_empty() {
            return Vec::new();
        }
        let detail = |device: &Device| self.detail(device.kind, &device.has, device.node);
        let mut fresh: Vec<_> = acts
            .iter()
            .filter_map(Act::attached)
            .map(|(device, _)| device)
            .collect();
        let mut rows = Vec::new();
        for device in &self.machine.devices {
            let now = detail(device);
            let (fate, afterwards) = match acts.iter().find(|act| is_done_to(act, device)) {
                None => (Fate::Kept, Some(now.clone())),
                Some(Act::Detach(_)) => match fresh.iter().position(|new| takes_place_of(new, device)) {
                    Some(at) => (Fate::Replaced, Some(detail(fresh.remove(at)))),
                    None => (Fate::Detached, None),
                },
                Some(_) => (Fate::Grown, machine.find(device.kind, device.id).map(detail)),
            };
            rows.push(self.row(device, fate, Some(now), afterwards));
        }
        for new in fresh {
            let is_copy = self.unmanaged(new.kind).any(|old| old.has_source_of(&new.has));
            let fate = if is_copy { Fate::Duplicate } else { Fate::Attached };
            rows.push(self.row(new, fate, None, Some(detail(new))));
        }
        rows.sort_by_key(|row| row.kind);
        rows
    }

    fn row(&self, device: &Device, fate: Fate, now: Option<String>, afterwards: Option<String>) -> report::Device {
        report::Device {
            kind: device.kind,
            name: self.listed_name(device),
            now,
            afterwards,
            fate,
        }
    }

    /// Whether any of the calls is on a device that plan text leaves open.
    pub fn is_guesswork(&self, acts: &[Act]) -> bool {
        acts.iter()
            .any(|act| matches!(act, Act::Detach(device) | Act::Grow(device, _) if self.is_guess(device)))
    }

    /// Only the devices that are detached, or may be, since the fate of the rest is not known either.
    fn open_picture(&self, acts: &[Act]) -> Vec<report::Device> {
        let mut rows = Vec::new();
        for detached in acts.iter().filter_map(Act::detached) {
            let fate = if self.is_guess(detached) {
                Fate::AtRisk
            } else {
                Fate::Detached
            };
            for device in self.candidates(detached) {
                let now = self.detail(device.kind, &device.has, device.node);
                let row = self.row(device, fate, Some(now), None);
                if !rows.contains(&row) {
                    rows.push(row);
                }
            }
        }
        rows
    }

    /// Saves each of these disks that holds data as an image of its own.
    pub fn backup<'d>(&'d self, lost: impl Iterator<Item = &'d Device<'d>>) -> Option<Fix> {
        let mut at_risk: Vec<_> = lost.flat_map(|disk| self.candidates(disk)).collect();
        at_risk.retain(|disk| disk.holds_data());
        at_risk.sort_by_key(|disk| disk.id);
        at_risk.dedup_by_key(|disk| disk.id);
        let (saved, volatile): (Vec<_>, Vec<_>) = at_risk.into_iter().partition(|disk| disk.has.is_set(Field::Image));
        let names = |disks: &[&Device]| quote::list(&disks.iter().map(|disk| self.own_name(disk)).collect::<Vec<_>>());
        let address = self.cx.resource.address;
        let knows_disk_ids = !self.cx.plan.from_text || self.has_record();
        let (Some(vm), true) = (self.vm_id(), knows_disk_ids) else {
            let summary = format!("Before you apply, save the disks of `{address}` with `onevm disk-saveas`.");
            return (!saved.is_empty()).then(|| Fix::advice(summary));
        };
        let by_hand = (!volatile.is_empty()).then(|| {
            format!(
                "The server cannot save a volatile disk: copy what you need from {} of `{address}` inside the guest.",
                names(&volatile)
            )
        });
        if saved.is_empty() {
            return by_hand.map(Fix::advice);
        }
        let save = |disk: &&Device| copies::save_disk(vm, disk.id, &format!("vm-{vm}-disk-{}-backup", disk.id));
        let commands: Vec<_> = saved.iter().map(save).collect();
        let summary = format!("Before you apply, save {} of `{address}`.", names(&saved));
        let mut fix = copies::backup(summary, &format!("VM {vm}"), &commands);
        if !self.machine.power.can_save_disks() {
            let state = self.machine.power.words();
            fix = fix.also(format!(
                "VM {vm} is {state}, and the server saves no disk in that state: let it run, or power it off, first."
            ));
        }
        Some(by_hand.into_iter().fold(fix, Fix::also))
    }
}

/// Whether a call detaches or grows this device.
fn is_done_to(act: &Act, device: &Device) -> bool {
    matches!(act, Act::Detach(own) | Act::Grow(own, _) if (own.kind, own.id) == (device.kind, device.id))
}

fn takes_place_of(new: &Device, old: &Device) -> bool {
    let has_its_target = old.kind == Kind::Disk && new.has[Field::Target] == old.has[Field::Target];
    new.kind == old.kind && (old.has_source_of(&new.has) || has_its_target)
}
