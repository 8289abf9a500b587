//! The step that says what harm the next apply does to the devices that this one leaves, and how to head that off.

use super::inventory::{Devices, entry_of};
use super::replay::NextHarm;
use crate::engine::Step;
use crate::providers::opennebula::vm::model::{Device, Field, Fields, Kind, Machine, Run, UNKNOWN};
use crate::report::Fix;

impl<'a> Devices<'a> {
    /// `machine` is the VM as this apply leaves it.
    pub fn setting_up(&self, harm: &NextHarm, machine: &Machine<'a>) -> Step {
        let kind = harm.kind;
        let tried = if self.cx.resource.before.is_null() || self.cx.resource.is_deleted() {
            self.place_new_blocks(kind, machine)
        } else {
            self.place_all_blocks(kind, machine)
        };
        let attribute = kind.attribute();
        let hides = format!("every later edit to the `{attribute}` blocks, and any change to these devices");
        let mut ignore = Fix::ignore_changes(&[attribute], &hides).needs_step(true);
        ignore.summary = format!("After this apply and before the next, tell Terraform to ignore `{attribute}`.");
        let mut fixes: Vec<_> = tried.into_iter().chain([ignore]).collect();
        fixes.sort_by_key(|fix| fix.standing);
        Step::remark().sets_up(harm.effect, &harm.clause).fixes(fixes)
    }

    /// For a VM that is still to be made: every disk gets its target, and no block asks for what the server overwrites.
    fn place_new_blocks(&self, kind: Kind, machine: &Machine<'a>) -> Option<Fix> {
        let devices: Vec<_> = machine.of(kind).collect();
        if devices.len() != self.after[kind].len() {
            return None;
        }
        let pairs = self.after[kind].iter().zip(devices);
        let placed: Vec<_> = pairs.map(|(block, device)| self.placed(block.set, device)).collect();
        // The first block that fits a device is taken for it, so the fullest go first if nothing else tells them apart.
        let mut fullest_first = placed.clone();
        fullest_first.sort_by_key(|block| kind.fields().iter().filter(|field| !block.is_set(**field)).count());
        let settles = |blocks: &Vec<Fields<'a>>| {
            let lists = self.after.with(kind, blocks.iter().copied());
            Run::instantiate(&self.conditions, &lists)
                .is_ok_and(|run| self.settles_after(kind, &lists, blocks, &run.machine))
        };
        let mut attempts = vec![placed];
        // The order of disks decides which one boots.
        attempts.extend((kind != Kind::Disk).then_some(fullest_first));
        let blocks = attempts.into_iter().find(settles)?;
        self.blocks_fix(
            kind,
            &blocks,
            "Before the VM is made, write blocks that the provider reads back.",
        )
    }

    /// For a VM that exists: its devices get their place in state and configuration, and so do the new ones.
    pub(super) fn place_all_blocks(&self, kind: Kind, machine: &Machine<'a>) -> Option<Fix> {
        if !self.can_edit_state() || self.cx.resource.importing {
            return None;
        }
        let (mut state, mut blocks) = (Vec::new(), Vec::new());
        let mut unclaimed = self.configured(kind);
        for device in machine.of(kind) {
            let entry = entry_of(&self.before[kind], device);
            if entry.is_none() && self.machine.find(kind, device.id).is_some() {
                continue;
            }
            let at = unclaimed.iter().position(|block| device.has_source_of(block))?;
            blocks.push(self.placed(unclaimed.remove(at), device));
            if let Some(entry) = entry {
                state.push(self.placed(entry.set, self.machine.behind(kind, entry)?));
            }
        }
        let lists = self.before.with(kind, state.iter().copied());
        if !unclaimed.is_empty() || !self.settles_after(kind, &lists, &blocks, &self.machine) {
            return None;
        }
        let is_state_kept = self.before.same(&lists, kind);
        if is_state_kept {
            return self.blocks_fix(
                kind,
                &blocks,
                "Before you apply, write blocks that the provider reads back.",
            );
        }
        let place = kind.place().argument();
        let summary =
            format!("Before you apply, give every block its `{place}`, in both the state and the configuration.");
        self.state_fix(kind, &state, &blocks, &summary)
    }

    /// The block with its device's target or address, where that is known, and without what the server overwrites.
    fn placed(&self, block: Fields<'a>, device: &Device<'a>) -> Fields<'a> {
        let place = device.kind.place();
        let block = self.fitted(block, device);
        match device.has[place] {
            UNKNOWN => block,
            // A lease is asked for by one address only.
            _ if block.is_set(Field::Mac) || block.is_set(Field::Ip6) => block,
            held => block.with(place, held),
        }
    }
}
