//! Proposes fixes for a VM's devices, and tries each on the model first. The obvious fix often destroys the disk that
//! it was meant to save, so one is offered only if its apply detaches nothing, fails nowhere and settles the plan.

use std::fmt::Write as _;

use super::{Case, Devices, pairing};
use crate::providers::opennebula::vm::model::{
    Device, Field, Fields, Kind, Lists, Machine, Run, UNKNOWN, groups, read, settled,
};
use crate::quote;
use crate::report::Fix;

/// What following a piece of advice would do.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Trial {
    /// Its apply destroys nothing, and the next plan is empty.
    Settles,
    /// Its apply destroys nothing that the inputs show, but it cannot be said to settle the plan.
    Recurs,
    /// Its apply does this harm, as a clause.
    Harms(String),
}

impl<'a> Devices<'a> {
    /// Tries a configuration of one kind of device on the refreshed state.
    pub(super) fn try_blocks(&self, kind: Kind, blocks: &[Fields<'a>]) -> Trial {
        self.trial(kind, &self.before, blocks, &self.machine)
    }

    /// Tries a configuration after the state or the server has been changed by hand.
    pub(super) fn try_after(
        &self,
        kind: Kind,
        state: &Lists<'a>,
        blocks: &[Fields<'a>],
        machine: &Machine<'a>,
    ) -> Trial {
        match self.trial(kind, &read(&self.setting(), state, machine), blocks, machine) {
            Trial::Settles if !self.sees_every_block() => Trial::Recurs,
            trial => trial,
        }
    }

    fn trial(&self, kind: Kind, before: &Lists, blocks: &[Fields], machine: &Machine) -> Trial {
        let (setting, config) = (self.setting(), before.with(kind, blocks.iter().copied()));
        let mut run = Run::new(&setting, machine.clone());
        let failure = run.all(before, &config).err();
        let detached: Vec<_> = run.detached().map(|device| self.name(device)).collect();
        let is_copy = |new: &Device| {
            machine
                .of(kind)
                .any(|old| old.has_source_of(&new.has) && super::entry_of(before, old).is_none())
        };
        match failure {
            _ if !detached.is_empty() => Trial::Harms(format!("detaches {}", quote::list(&detached))),
            Some(failure) => Trial::Harms(format!("fails: {}", super::refusal(self, &failure))),
            None if run.attached().any(|(new, _)| is_copy(new)) => {
                Trial::Harms(format!("attaches a second {}", kind.noun()))
            }
            None if before.same(&config, kind) || settled(&setting, &config, &run.machine).same(&config, kind) => {
                Trial::Settles
            }
            None => Trial::Recurs,
        }
    }

    /// A fix that sets all the blocks of a kind. Nothing if one of their values is secret or not known yet.
    pub(super) fn blocks_fix(&self, kind: Kind, blocks: &[Fields], summary: &str) -> Option<Fix> {
        let attribute = kind.attribute();
        if !self.sees_every_block() && !self.after[kind].is_empty() {
            return Some(Fix::advice(summary).caution("The plan's text hides the other blocks. Give the plan's JSON to get the exact blocks, tried on the model."));
        }
        let fix = match (blocks, &self.after[kind][..]) {
            ([], _) => Fix::advice(format!("{summary} No `{attribute}` block is then left.")),
            (_, []) => Fix::hcl(format!("{summary} Add this to the resource:"), self.hcl(kind, blocks)?),
            _ => Fix::hcl(
                format!("{summary} The `{attribute}` blocks then read, in this order:"),
                self.hcl(kind, blocks)?,
            ),
        };
        let shared = self.scene.resource.address.contains('[') || self.scene.resource.module.is_some();
        Some(if shared {
            fix.caution("This fits this one VM. If others share its blocks, check their plans too.")
        } else {
            fix
        })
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
    /// describes, and `extra`, is managed as it is.
    pub(super) fn restore(&self, kind: Kind, extra: Option<&Device<'a>>, summary: &str) -> Option<Fix> {
        // An import has no state to edit yet, and a device that is only supposed has no values to write.
        if self.scene.cx.plan.from_text || self.scene.resource.importing || self.scene.supposes_hidden {
            return None;
        }
        let changes = pairing::changes(self, kind);
        let place = if kind == Kind::Disk { Field::Target } else { Field::Ip };
        let block_for = |device: &Device<'a>, pin_all: bool| {
            let asked = changes
                .iter()
                .find(|change| change.device.is_some_and(|own| own.id == device.id))
                .and_then(|change| change.new);
            let entry = super::entry_of(&self.before, device).map(|entry| entry.set);
            let wanted = asked.filter(|block| device.has_source_of(block)).or(entry);
            let block = self.fitted(
                wanted.or(extra.filter(|extra| extra.id == device.id).map(|_| Fields::default()))?,
                device,
            );
            Some(if pin_all || entry.is_none() {
                block.with(place, device.has[place])
            } else {
                block
            })
        };
        let mut attempts = [false, true].into_iter().map(|pin_all| {
            self.machine
                .of(kind)
                .filter_map(|device| block_for(device, pin_all))
                .collect::<Vec<_>>()
        });
        let blocks = attempts.find(|blocks| {
            self.try_after(
                kind,
                &self.before.with(kind, blocks.iter().copied()),
                blocks,
                &self.machine,
            ) == Trial::Settles
        })?;

        let mut script = self.state_edit(kind, &blocks)?;
        let _ = write!(
            script,
            "\n\n# Then make the {} blocks read as follows, and plan again:",
            kind.attribute()
        );
        self.hcl(kind, &blocks)?
            .lines()
            .for_each(|line| script.extend(["\n#", if line.is_empty() { "" } else { "   " }, line]));
        let caution = "Do both before the next apply, and keep the backup until the plan is empty. The two files hold the state's secrets. \
                       Make any other edit to these blocks in a later apply. With OpenTofu, write `tofu` for `terraform`.";
        Some(Fix::shell(summary, script).caution(caution))
    }

    /// The block with each field that the device does not meet set to the device's value, or dropped where the server
    /// chooses it anyway.
    fn fitted(&self, mut block: Fields<'a>, device: &Device<'a>) -> Fields<'a> {
        for field in device.misfits(&block) {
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
            let hidden = self.scene.version >= super::super::since::GROUP_ZERO_HIDDEN;
            let listed: Vec<_> = groups(device.has[Field::Groups])
                .filter(|group| !hidden || *group != "0")
                .collect();
            block[Field::Groups] = self.scene.arena.alloc_str(&listed.join(","));
        }
        block
    }

    /// Commands that save the state, and push it back with one list replaced. The refresh fills in the rest.
    fn state_edit(&self, kind: Kind, blocks: &[Fields]) -> Option<String> {
        let id: u32 = self.scene.id().parse().ok()?;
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
        let type_name = if self.scene.is_router() {
            super::super::ROUTER_INSTANCE
        } else {
            super::super::VIRTUAL_MACHINE
        };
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

impl<'a> Case<'_, 'a> {
    /// The blocks that leave every device as state has it. The first list keeps the edits that only grow or add.
    pub(super) fn lists_as_read(&self) -> [Vec<Fields<'a>>; 2] {
        let (devices, kind) = (self.devices, self.change.kind);
        let as_read: Vec<_> = devices.before[kind].iter().map(|entry| entry.set).collect();
        let mut with_edits = as_read.clone();
        for change in pairing::changes(devices, kind)
            .iter()
            .filter(|other| (other.index, other.new) != (self.change.index, self.change.new))
        {
            match (change.old, change.new) {
                (None, Some(new)) if change.device.is_none() && !(kind == Kind::Disk && new.is_hollow()) => {
                    with_edits.push(new)
                }
                (Some(old), Some(new)) if change.edited() == [Field::Size] && new.size() > old.size() => {
                    with_edits
                        .iter_mut()
                        .filter(|block| **block == old)
                        .take(1)
                        .for_each(|block| *block = new);
                }
                _ => {}
            }
        }
        [with_edits, as_read]
    }

    /// A fix that makes the configuration say what state reads.
    pub(super) fn keep_as_read(&self, summary: &str) -> Option<Fix> {
        let (devices, kind) = (self.devices, self.change.kind);
        let blocks = self
            .lists_as_read()
            .into_iter()
            .find(|blocks| devices.try_blocks(kind, blocks) == Trial::Settles)?;
        let fix = devices.blocks_fix(kind, &blocks, summary)?;
        Some(if self.others == 0 {
            fix
        } else {
            also_caution(
                fix,
                &format!(
                    "It also keeps every other {} that the plan would detach or edit; make such changes in a later apply.",
                    kind.noun()
                ),
            )
        })
    }

    /// The configuration with this change's block replaced, or left out.
    pub(super) fn blocks_with(&self, block: Option<Fields<'a>>) -> Vec<Fields<'a>> {
        let blocks = self.devices.after[self.change.kind].iter().enumerate();
        blocks
            .filter_map(|(index, other)| {
                if index == self.change.index {
                    block
                } else {
                    Some(other.set)
                }
            })
            .collect()
    }

    /// A warning against a tempting configuration, if the model finds that it does harm.
    pub(super) fn warn_against(&self, blocks: &[Fields<'a>], temptation: &str) -> Option<String> {
        match self.devices.try_blocks(self.change.kind, blocks) {
            Trial::Harms(harm) => Some(format!("{temptation}: apply then {harm}.")),
            _ => None,
        }
    }

    /// Advice to ignore this kind of block.
    pub(super) fn ignore(&self) -> Fix {
        let kind = self.change.kind;
        Fix::ignore_changes(
            &[kind.attribute()],
            &format!(
                "every later edit to the `{}` blocks, and any change to these devices on the server",
                kind.attribute()
            ),
        )
    }
}

pub(super) fn also_caution(fix: Fix, caution: &str) -> Fix {
    let all = fix
        .caution
        .iter()
        .map(String::as_str)
        .chain([caution])
        .collect::<Vec<_>>()
        .join(" ");
    fix.caution(all)
}
