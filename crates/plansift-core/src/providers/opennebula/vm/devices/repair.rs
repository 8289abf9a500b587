//! Proposes fixes for a VM's devices, and tries each on the model first. The obvious fix often destroys the disk that
//! it was meant to save, so one is offered only if its apply detaches nothing, fails nowhere and settles the plan.

use super::edit::DeviceChange;
use super::inventory::{Devices, Trial, entry_of};
use super::pairing::Paired;
use crate::providers::opennebula::vm::model::{
    Device, Field, Fields, Kind, Lists, Machine, Run, UNKNOWN, groups, read, settled,
};
use crate::quote;
use crate::report::Fix;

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
        self.sees_every_block()
            && self.takes_a_trial()
            && self.trial(kind, &read(&self.setting, state, machine), blocks, machine) == Trial::Settles
    }

    fn takes_a_trial(&self) -> bool {
        let left = self.trials_left.get();
        self.trials_left.set(left.saturating_sub(1));
        left > 0
    }

    fn trial(&self, kind: Kind, before: &Lists, blocks: &[Fields], machine: &Machine) -> Trial {
        let planned = before.with(kind, blocks.iter().copied());
        let mut run = Run::new(&self.setting, machine.clone());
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
        } else if before.same(&planned, kind) || settled(&self.setting, &planned, &run.machine).same(&planned, kind) {
            Trial::Settles
        } else {
            Trial::Unproven
        }
    }

    /// A fix that sets all the blocks of a kind. Nothing if one of their values is secret or not known yet.
    pub(super) fn blocks_fix(&self, kind: Kind, blocks: &[Fields], summary: &str) -> Option<Fix> {
        let attribute = kind.attribute();
        if !self.sees_every_block() && !self.after[kind].is_empty() {
            let caution = "The plan's text hides the other blocks. Give the plan's JSON to get the exact blocks, tried on the model.";
            return Some(Fix::advice(summary).caution(caution));
        }
        let summary = if blocks.is_empty() {
            format!("{summary} No `{attribute}` block is then left.")
        } else if self.after[kind].is_empty() {
            format!("{summary} Add this to the resource:")
        } else {
            format!("{summary} The `{attribute}` blocks then read, in this order:")
        };
        let literals = |block| self.literals(kind, block, quote::hcl);
        let configured: Option<Vec<_>> = self.after[kind].iter().map(|block| literals(&block.set)).collect();
        let wanted: Vec<_> = blocks.iter().map(literals).collect::<Option<_>>()?;
        let fix = Fix::set_blocks(summary, attribute, configured.as_deref(), &wanted);
        Some(if self.may_share_blocks() {
            fix.caution("This fits this one VM. If others share its blocks, check their plans too.")
        } else {
            fix
        })
    }

    fn may_share_blocks(&self) -> bool {
        self.cx.resource.address.contains('[') || self.cx.resource.module.is_some()
    }

    fn hcl(&self, kind: Kind, blocks: &[Fields]) -> Option<String> {
        let block = |block| Some(quote::block(kind.attribute(), &self.literals(kind, block, quote::hcl)?));
        Some(blocks.iter().map(block).collect::<Option<Vec<_>>>()?.join("\n\n"))
    }

    /// A block's arguments as literals, which HCL and JSON spell alike but for their strings.
    fn literals(&self, kind: Kind, block: &Fields, string: fn(&str) -> String) -> Option<Vec<(&'static str, String)>> {
        let number = |text: &str| text.parse::<u64>().ok().map(|number| number.to_string());
        let literal = |field: Field| match field {
            _ if block[field] == UNKNOWN || self.secret.contains(&field) => None,
            Field::Image | Field::Network | Field::Size => number(block[field]),
            Field::Groups => Some(format!(
                "[{}]",
                groups(block[field]).map(number).collect::<Option<Vec<_>>>()?.join(", ")
            )),
            Field::Auto => Some("true".to_owned()),
            _ => Some(string(block[field])),
        };
        kind.fields()
            .iter()
            .filter(|field| block.is_set(**field))
            .map(|field| Some((field.argument(), literal(*field)?)))
            .collect()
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
        // An imported VM with blocks of its own is mended more simply in them. A device that is only supposed has no
        // values to write.
        let has_simpler_fix = self.cx.resource.importing && !self.may_share_blocks();
        if self.cx.plan.from_text || has_simpler_fix || self.is_supposed || self.trials_left.get() == 0 {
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
        let attempt = |pins_all| {
            self.machine
                .of(kind)
                .filter_map(|device| block_for(device, pins_all))
                .collect::<Vec<_>>()
        };
        let settles = |blocks: &Vec<Fields<'a>>| {
            self.settles_after(
                kind,
                &self.before.with(kind, blocks.iter().copied()),
                blocks,
                &self.machine,
            )
        };
        let blocks = [false, true].into_iter().map(attempt).find(settles)?;
        self.state_fix(kind, &blocks, &blocks, summary)
    }

    /// A fix that writes `entries` into the state, and says what the blocks must then be.
    pub(super) fn state_fix(&self, kind: Kind, entries: &[Fields], blocks: &[Fields], summary: &str) -> Option<Fix> {
        let mut script = self.state_edit(kind, entries)?;
        if self.cx.resource.importing {
            // An `import` block reaches the state only in the apply that does the harm.
            let (address, id) = (quote::shell(self.cx.resource.address), self.cx.shell_id());
            script =
                format!("terraform state show {address} > /dev/null 2>&1 || terraform import {address} {id}\n{script}");
        }
        script += &format!(
            "\n\n# Then make the {} blocks read as follows, and plan again:",
            kind.attribute()
        );
        for line in self.hcl(kind, blocks)?.lines() {
            script += format!("\n#   {line}").trim_end();
        }
        let caution = "Do both before the next apply, and keep the backup until the plan is empty. The two files hold \
                       the state's secrets. Make any other edit to these blocks in a later apply. With OpenTofu, write \
                       `tofu` for `terraform`.";
        Some(Fix::shell(summary, script).caution(caution))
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
            block[Field::Groups] = self.setting.listed_groups(device.has[Field::Groups]);
        }
        block
    }

    /// Commands that save the state, and push it back with one list replaced. The refresh fills in the rest.
    fn state_edit(&self, kind: Kind, blocks: &[Fields]) -> Option<String> {
        let id: u32 = self.cx.resource.id()?.parse().ok()?;
        let entry = |block: &Fields| {
            let mut members = self.literals(kind, block, |text| serde_json::Value::from(text).to_string())?;
            if !block.is_set(kind.source()) {
                members.push((kind.source().argument(), "-1".to_owned()));
            }
            Some(format!(
                "{{{}}}",
                members
                    .iter()
                    .map(|(name, value)| format!("\"{name}\": {value}"))
                    .collect::<Vec<_>>()
                    .join(", ")
            ))
        };
        let entries = format!("[{}]", blocks.iter().map(entry).collect::<Option<Vec<_>>>()?.join(", "));
        let type_name = self.cx.resource.type_name;
        Some(format!(
            "backup=\"backup-$(date +%Y%m%d-%H%M%S).tfstate\"\n\
             terraform state pull > \"$backup\" &&\n\
             jq --argjson entries {} \\\n  \
               '.serial += 1 | (.resources[] | select(.mode == \"managed\" and .type == \"{type_name}\")\n    \
                | .instances[].attributes | select(.id == \"{id}\")).{} = $entries' \\\n  \
               \"$backup\" > repaired.tfstate &&\n\
             terraform state push repaired.tfstate",
            quote::shell(&entries),
            kind.attribute(),
        ))
    }
}

impl<'a> DeviceChange<'_, 'a> {
    /// A fix that makes the configuration say what state reads. It keeps the other edits that only grow or add, if
    /// that settles the plan.
    pub(super) fn keep_as_read(&self, summary: &str) -> Option<Fix> {
        let (devices, kind) = (self.devices, self.kind());
        let as_read: Vec<_> = devices.before[kind].iter().map(|entry| entry.set).collect();
        let mut with_edits = as_read.clone();
        for other in self.all.iter().filter(|other| !std::ptr::eq(*other, self.paired)) {
            match (&other.old, &other.new) {
                (None, Some(new)) if other.device.is_none() && !(kind == Kind::Disk && new.lacks_image()) => {
                    with_edits.push(*new)
                }
                (Some(old), Some(new)) if new.size() > old.size() && other.edited() == [Field::Size] => {
                    if let Some(block) = with_edits.iter_mut().find(|block| *block == old) {
                        *block = *new;
                    }
                }
                _ => {}
            }
        }
        let blocks = [with_edits, as_read]
            .into_iter()
            .find(|blocks| devices.try_blocks(kind, blocks) == Trial::Settles)?;
        let fix = devices.blocks_fix(kind, &blocks, summary)?;
        if self.all.len() == 1 {
            return Some(fix);
        }
        let others = format!(
            "It also keeps every other {} that the plan would detach or edit; make such changes in a later apply.",
            kind.noun()
        );
        let cautions: Vec<_> = fix.caution.iter().cloned().chain([others]).collect();
        Some(fix.caution(cautions.join(" ")))
    }

    pub(super) fn restore(&self, summary: &str) -> Option<Fix> {
        self.devices.restore(self.kind(), self.all, None, summary)
    }

    /// The configuration with this change's block replaced, or left out.
    pub(super) fn blocks_with(&self, block: Option<Fields<'a>>) -> Vec<Fields<'a>> {
        let mut blocks: Vec<_> = self.devices.after[self.kind()].iter().map(|block| block.set).collect();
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
        Fix::ignore_changes(&[attribute], &hides)
    }
}
