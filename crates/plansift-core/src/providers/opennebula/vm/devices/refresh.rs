//! What the refresh found among a VM's devices.

use super::{Devices, entry_of};
use crate::diff::equal_but_for_zeros;
use crate::providers::opennebula::vm::model::{Block, Device, Field, Kind};
use crate::providers::opennebula::vm::since;
use crate::quote;
use crate::report::{Cause, Effect, Source};
use crate::sheet::{Draft, Rule};

pub(super) static RULE: Rule = Rule {
    id: "opennebula/device-refreshed",
    title: "The refresh read a disk or NIC differently",
    seen: "An entry of `disk`, `nic` or `nic_alias` appears, goes or changes in the refresh.",
    why: "Somebody attached, detached or grew the device on the server. Where the device is the same and only the \
          entry's shape differs, the provider has matched it to another block, or has filled in attributes that are new to it.",
    apply: "The refresh changes only state. What apply then does about it has a finding of its own.",
    fix: "None is needed, unless the plan also changes the device.",
    versions: "",
    issues: &[],
};

impl Devices<'_> {
    /// A finding for each device that the refresh added to state, dropped from it or changed.
    pub fn refreshed(&self, kind: Kind) -> Vec<Draft> {
        let attribute = kind.attribute();
        let Some(drift) = self.scene.resource.drift.filter(|_| !self.scene.cx.plan.from_text) else {
            return Vec::new();
        };
        if equal_but_for_zeros(drift.stored.get(attribute), drift.read.get(attribute)) {
            return Vec::new();
        }
        let start = |index: usize, device: &Device, what: &str| {
            let draft = Draft::new(&RULE, Source::Refresh, path![attribute, index])
                .proven(Cause::Drift)
                .effect(Effect::StateOnly);
            draft
                .title(format!("{} {what}", quote::capitalised(&self.label(device))))
                .evidence(self.quote(kind, device.node, &[]))
        };
        let device_of = |entry: &Block<'_>| self.machine.behind(kind, entry).copied();
        let mut drafts = Vec::new();
        for (index, entry) in self.stored[kind].iter().enumerate() {
            let old = Device::inferred(kind, entry, -1);
            if entry_of(&self.before, &old).is_some() {
                continue;
            }
            drafts.push(match device_of(entry).filter(|device| device.node.exists()) {
                Some(device) => start(index, &device, "dropped out of state")
                    .why("It was changed on the server, and no longer fits its entry."),
                None if self.scene.record.is_some() => {
                    start(index, &old, "was detached").why("Somebody detached it outside Terraform.")
                }
                None => start(index, &old, "is gone from state").why("It was detached or changed outside Terraform."),
            });
        }
        for (index, entry) in self.before[kind].iter().enumerate() {
            let device = device_of(entry).unwrap_or_else(|| Device::inferred(kind, entry, -1));
            drafts.extend(match self.stored_entry(&device) {
                None if self.is_untouched_inheritance(&device) => {
                    let draft = start(index, &device, "is now in state")
                        .why("It came from the template, and the provider no longer knows that.");
                    Some(draft.proven(Cause::Template).effect(Effect::None))
                }
                None => Some(
                    start(index, &device, "is new in state")
                        .why("It was attached or changed outside Terraform, and one of the blocks fits it."),
                ),
                Some(old) => {
                    let differs = |field: &&Field| old.seen.is_set(**field) && old.seen[**field] != entry.seen[**field];
                    let relisted = |field: &&Field| {
                        **field == Field::Groups
                            && self.setting().listed_groups(old.seen[**field]) == entry.seen[**field]
                    };
                    kind.fields()
                        .iter()
                        .filter(differs)
                        .find(|field| !relisted(field))
                        .map(|field| {
                            let (was, is) = (
                                self.show(*field, old.seen[*field]),
                                self.show(*field, entry.seen[*field]),
                            );
                            start(index, &device, "was changed").why(format!(
                                "Its `{}` went from {was} to {is} outside Terraform.",
                                field.argument()
                            ))
                        })
                }
            });
        }
        if drafts.is_empty() {
            let draft = Draft::new(&RULE, Source::Refresh, path![attribute])
                .proven(Cause::Provider)
                .effect(Effect::None);
            drafts.push(
                draft
                    .title(format!("The `{attribute}` entries were read anew"))
                    .why("The devices are the same; only the way in which state lists them differs."),
            );
        }
        drafts
    }

    /// Whether the device is the template's, exactly as it was made.
    pub(super) fn is_untouched_inheritance(&self, device: &Device) -> bool {
        let snapshot = entry_of(&self.inherited, device).filter(|_| self.scene.version >= since::MATCHING);
        snapshot.is_some_and(|snapshot| snapshot.seen.agree(&device.has, &[Field::Size, Field::Ip, Field::Mac]))
    }
}
