//! Proposes fixes for a VM's devices, and tries each on the model first. The obvious fix often destroys the disk that
//! it was meant to save, so one is offered only if its apply detaches nothing, fails nowhere and settles the plan.
//! `vetting.rs` then tries it on a rebuild and on the VMs that share the blocks.

use super::edit::DeviceChange;
use super::inventory::{Devices, Trial, entry_of};
use super::pairing::Paired;
use super::state_script;
use crate::engine::Diagnosis;
use crate::providers::opennebula::vm::model::{Device, Field, Fields, Kind, Lists, Machine, Run, read, settled};
use crate::quote;
use crate::report::{Cause, Fix, Standing};

impl<'a> Devices<'a> {
    /// Tries a configuration of one kind of device on the refreshed state.
    pub(super) fn try_blocks(&self, kind: Kind, blocks: &[Fields<'a>]) -> Trial {
        let mut trials = self.trials.borrow_mut();
        let key = (kind, blocks.to_vec());
        if let Some(known) = trials.get(&key) {
            return known.clone();
        }
        if !self.takes_a_trial() {
            return Trial::Unproven;
        }
        let trial = self.trial(kind, &self.before, blocks, &self.machine);
        trials.insert(key, trial.clone());
        trial
    }

    /// Whether a configuration settles the plan after the state or the server has been changed by hand.
    pub(super) fn settles_after(
        &self,
        kind: Kind,
        state: &Lists<'a>,
        blocks: &[Fields<'a>],
        machine: &Machine<'a>,
    ) -> bool {
        self.sees_every_block() && self.takes_a_trial() && self.settles_from(kind, state, blocks, machine)
    }

    /// The same, outside the limit on trials.
    pub(super) fn settles_from(&self, kind: Kind, state: &Lists<'a>, blocks: &[Fields], machine: &Machine<'a>) -> bool {
        self.trial(kind, &read(&self.conditions, state, machine), blocks, machine) == Trial::Settles
    }

    pub(super) fn takes_a_trial(&self) -> bool {
        let left = self.trials_left.get();
        self.trials_left.set(left.saturating_sub(1));
        left > 0
    }

    pub(super) fn trial(&self, kind: Kind, before: &Lists, blocks: &[Fields], machine: &Machine) -> Trial {
        let planned = before.with(kind, blocks.iter().copied());
        let mut run = Run::new(&self.conditions, machine.clone());
        let failure = run.all(before, &planned).err();
        let detached: Vec<_> = run.detached().map(|device| self.name(device)).collect();
        let unmanaged: Vec<_> = machine
            .of(kind)
            .filter(|device| entry_of(&before[kind], device).is_none())
            .collect();
        if !detached.is_empty() {
            Trial::Harms(format!("detaches {}", quote::list(&detached)))
        } else if let Some(failure) = failure {
            Trial::Harms(format!("fails: {}", self.refusal(&failure)))
        } else if run
            .attached()
            .any(|(new, _)| unmanaged.iter().any(|old| old.has_source_of(&new.has)))
        {
            Trial::Harms(format!("attaches a second {}", kind.noun()))
        } else if before.same(&planned, kind) || settled(&self.conditions, &planned, &run.machine).same(&planned, kind)
        {
            Trial::Settles
        } else {
            Trial::Unproven
        }
    }

    /// A fix that sets all the blocks of a kind. Nothing if one of their values is secret or not known yet.
    pub(super) fn blocks_fix(&self, kind: Kind, blocks: &[Fields<'a>], summary: &str) -> Option<Fix> {
        if !self.sees_every_block() && !self.after[kind].is_empty() {
            let caution = "The plan's text hides the other blocks, so this was not tried. Give the plan's JSON to get \
                           the exact blocks, tried on the model.";
            let fix = Fix::advice(summary).caution(caution);
            return Some(self.cx.untried_on_sharers().into_iter().fold(fix, Fix::also));
        }
        let mut written = self.written.borrow_mut();
        let known = written.entry((kind, blocks.to_vec()));
        let mut fix = known.or_insert_with(|| self.write_blocks(kind, blocks)).clone()?;
        fix.summary = format!("{summary} {}", fix.summary);
        Some(fix)
    }

    /// The fix that sets these blocks, with a summary that says only what it changes.
    fn write_blocks(&self, kind: Kind, blocks: &[Fields<'a>]) -> Option<Fix> {
        let attribute = kind.attribute();
        let summary = if blocks.is_empty() {
            format!("No `{attribute}` block is then left.")
        } else if self.after[kind].is_empty() {
            "Add this to the resource.".to_owned()
        } else if let Some(edits) = self.edits_in_words(kind, blocks) {
            format!("Make the `{attribute}` blocks read as shown, which {edits}.")
        } else {
            self.difference(kind, blocks)
        };
        let literals = |block| self.literals(kind, block, quote::hcl);
        let configured: Option<Vec<_>> = self.after[kind].iter().map(|block| literals(&block.set)).collect();
        let wanted: Vec<_> = blocks.iter().map(literals).collect::<Option<_>>()?;
        let mut fix = Fix::set_blocks(summary, attribute, configured.as_deref(), &wanted);
        if !blocks.is_empty() {
            fix.code = Some(self.hcl(kind, blocks)?);
            fix.caution = self.not_to_paste(kind);
        }
        Some(self.vetted(fix, kind, blocks))
    }

    /// Plan text hides entries of the state, and a device that is only supposed has no values to write.
    pub(super) fn can_edit_state(&self) -> bool {
        !self.cx.plan.from_text && !self.is_supposed
    }

    /// A fix that writes the same blocks into the state and the configuration, so that every device that a block
    /// describes, and `extra`, is managed as it is. `planned` are the changes to that kind of device.
    pub(super) fn restore(
        &self,
        kind: Kind,
        planned: &[Paired<'a>],
        extra: Option<&Device<'a>>,
        summary: &str,
    ) -> Option<Fix> {
        if !self.can_edit_state() || self.trials_left.get() == 0 {
            return None;
        }
        let block_for = |device: &Device<'a>, pins_all: bool| {
            let own = planned
                .iter()
                .find(|paired| paired.device.is_some_and(|own| own.id == device.id));
            let asked = own
                .and_then(|paired| paired.new)
                .filter(|block| device.has_source_of(block));
            let entry = entry_of(&self.before[kind], device).map(|entry| entry.set);
            let is_extra = extra.is_some_and(|extra| extra.id == device.id);
            let block = self.fitted(asked.or(entry).or(is_extra.then(Fields::default))?, device);
            Some(if pins_all || entry.is_none() {
                block.with(kind.place(), device.has[kind.place()])
            } else {
                block
            })
        };
        let as_held = |pins_all| -> Vec<_> {
            let devices = self.machine.of(kind);
            devices.filter_map(|device| block_for(device, pins_all)).collect()
        };
        let mut attempts = Vec::new();
        // A repair of the state alone reaches no other VM.
        let keeps_every_device = extra.is_none() && planned.iter().all(|paired| paired.new.is_some());
        if keeps_every_device && (self.cx.resource.importing || self.cx.may_share_block()) {
            attempts.push((self.configured(kind), self.configured(kind)));
        }
        let held = [as_held(false), as_held(true)];
        attempts.extend(
            held.iter()
                .map(|entries| (entries.clone(), with_safe_edits(entries, planned))),
        );
        for entries in held {
            let attempt = (entries.clone(), entries);
            if !attempts.contains(&attempt) {
                attempts.push(attempt);
            }
        }
        let (entries, blocks) = attempts.into_iter().find(|(entries, blocks)| {
            let state = self.before.with(kind, entries.iter().copied());
            self.settles_after(kind, &state, blocks, &self.machine)
        })?;
        self.state_fix(kind, &entries, &blocks, summary)
    }

    /// A fix that writes `entries` into the state, and says what the blocks must then be.
    pub(super) fn state_fix(
        &self,
        kind: Kind,
        entries: &[Fields],
        blocks: &[Fields<'a>],
        summary: &str,
    ) -> Option<Fix> {
        let fix = Fix::shell(summary, self.state_script(kind, entries)?).caution(state_script::caution());
        self.script_fix(kind, fix, blocks, "and plan again")
    }

    /// Adds to a fix's commands what the blocks must be after them. `then` says what comes last.
    pub(super) fn script_fix(&self, kind: Kind, mut fix: Fix, blocks: &[Fields<'a>], then: &str) -> Option<Fix> {
        fix.summary += &format!(" {}", self.difference(kind, blocks));
        if self.configured(kind) != blocks {
            let script = fix.code.as_mut()?;
            *script += &format!(
                "\n\n# Then make the {} blocks read as follows, {then}:",
                kind.attribute()
            );
            for line in self.hcl(kind, blocks)?.lines() {
                *script += format!("\n#   {line}").trim_end();
            }
            fix = self.not_to_paste(kind).into_iter().fold(fix, Fix::also);
        }
        Some(self.vetted(fix, kind, blocks))
    }

    /// The block with each field that the device does not meet set to the device's value, or dropped where the server
    /// chooses it anyway.
    pub(super) fn fitted(&self, mut block: Fields<'a>, device: &Device<'a>) -> Fields<'a> {
        for field in device.mismatches(&block) {
            block[field] = if matches!(field, Field::Driver | Field::VolatileFormat) {
                ""
            } else {
                device.has[field]
            };
        }
        let source = device.kind.source();
        block[source] = device.has[source];
        if device.kind == Kind::Disk && !device.has.is_set(source) {
            (block[Field::VolatileType], block[Field::Size]) =
                (device.has[Field::VolatileType], device.has[Field::Size]);
        }
        if device.kind == Kind::Alias {
            block[Field::Parent] = device.has[Field::Parent];
        }
        if block.is_set(Field::Groups) {
            block[Field::Groups] = self.conditions.listed_groups(device.has[Field::Groups]);
        }
        block
    }
}

/// Blocks that describe devices as they are, with the planned edits that only grow a disk or add a device.
fn with_safe_edits<'a>(held: &[Fields<'a>], planned: &[Paired<'a>]) -> Vec<Fields<'a>> {
    let mut blocks = held.to_vec();
    for paired in planned {
        let Some(new) = paired.new else { continue };
        match (paired.old, paired.device) {
            (None, None) if new.is_sent(paired.kind) => blocks.push(new),
            (old, Some(disk)) if new.size() > disk.has.size() && disk.has.size().is_some() => {
                let describes_it = |block: &Fields| disk.has_source_of(block) && disk.mismatches(block).is_empty();
                let own = held.iter().position(|block| Some(*block) == old);
                if let Some(at) = own.or_else(|| held.iter().position(describes_it)) {
                    blocks[at][Field::Size] = new[Field::Size];
                }
            }
            _ => {}
        }
    }
    blocks
}

impl<'a> DeviceChange<'_, 'a> {
    /// A fix that makes the configuration say what state reads. It keeps the edits that only grow or add, if that
    /// settles the plan.
    pub(super) fn keep_as_read(&self, summary: &str) -> Option<Fix> {
        let (devices, kind) = (self.devices, self.kind());
        let as_read: Vec<_> = devices.before[kind].iter().map(|entry| entry.set).collect();
        let blocks = [with_safe_edits(&as_read, self.all), as_read]
            .into_iter()
            .find(|blocks| devices.try_blocks(kind, blocks) == Trial::Settles)?;
        devices.blocks_fix(kind, &blocks, summary)
    }

    pub(super) fn restore(&self, summary: &str) -> Option<Fix> {
        self.devices.restore(self.kind(), self.all, None, summary)
    }

    /// The configuration with this change's block replaced, or left out.
    pub(super) fn blocks_with(&self, block: Option<Fields<'a>>) -> Vec<Fields<'a>> {
        let mut blocks = self.devices.configured(self.kind());
        blocks.splice(self.paired.index..=self.paired.index, block);
        blocks
    }

    /// A warning against a tempting configuration, if the model finds that it does harm.
    pub(super) fn warn_against(&self, blocks: &[Fields<'a>], temptation: &str) -> Option<String> {
        match self.devices.try_blocks(self.kind(), blocks) {
            Trial::Harms(harm) => Some(format!("{temptation}: apply then {harm}.")),
            _ => None,
        }
    }

    /// Advice to ignore this kind of block.
    pub(super) fn ignore(&self) -> Fix {
        let attribute = self.kind().attribute();
        let hides =
            format!("every later edit to the `{attribute}` blocks, and any change to these devices on the server");
        let fix = Fix::ignore_changes(&[attribute], &hides);
        let is_asked_for = |other: &Paired| match (other.old, other.new, other.device) {
            _ if std::ptr::eq(other, self.paired) => false,
            (None, Some(_), None) => true,
            (Some(_), Some(new), Some(device)) => !device.mismatches(&new).is_empty(),
            _ => false,
        };
        if !self.all.iter().any(is_asked_for) {
            return fix;
        }
        let fix = fix.also("That includes the other edits to them in this plan.");
        self.gives_up(fix)
    }

    /// Marks advice to ignore the blocks as one that holds back what the user asks for.
    pub(super) fn gives_up(&self, ignore: Fix) -> Fix {
        self.devices.cx.warn_of_sharers(ignore).standing(Standing::GivesUp)
    }

    /// Puts the fixes that failed a trial last. If all did, and nobody asked for the change, ignoring it is added.
    pub(super) fn rank(&self, diagnosis: &mut Diagnosis) {
        let fixes = &mut diagnosis.fixes;
        let have_all_failed = !fixes.is_empty() && fixes.iter().all(|fix| fix.standing.has_failed());
        if have_all_failed && diagnosis.cause != Cause::Requested {
            let ignore = self.ignore();
            if !fixes.contains(&ignore) {
                fixes.push(ignore);
            }
        }
        fixes.sort_by_key(|fix| fix.standing);
    }
}
