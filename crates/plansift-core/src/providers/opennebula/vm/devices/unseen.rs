//! Devices on which the server and Terraform differ, though the plan does not show it.

use super::{Devices, entry_of, pairing};
use crate::providers::opennebula::REPO;
use crate::providers::opennebula::vm::model::{Device, Field, Kind};
use crate::quote;
use crate::report::{Cause, Effect, Fix, Source};
use crate::sheet::{Draft, Rule};

pub(super) static RULE: Rule = Rule {
    id: "opennebula/device-unseen",
    title: "A disk or NIC that the plan does not see",
    seen: "The VM's record has a device that state lacks, or lacks or has grown one that state has.",
    why: "The provider reads only the devices that fit one of its entries, and never looks at the template's again. \
          Before 0.5.2 it also keeps its entry when the last device goes.",
    apply: "Nothing. The plan looks clean although the VM is not what the configuration says.",
    fix: "Undo it on the server, or put the device in both the configuration and the state. A new block alone attaches a second one.",
    versions: "All; the last device is noticed since 0.5.1 (NICs) and 0.5.2 (disks)",
    issues: &[(REPO, 304)],
};

impl Devices<'_> {
    /// A finding for each device that only the VM's record tells of.
    pub fn unseen(&self, kind: Kind) -> Vec<Draft> {
        let resource = self.scene.resource;
        // A router's NICs belong to other resources. Plan text and imports say nothing of what state knows.
        if self.scene.record.is_none()
            || self.scene.cx.plan.from_text
            || resource.importing
            || self.scene.is_router() && kind != Kind::Disk
        {
            return Vec::new();
        }
        let start = |device: &Device, what: &str| {
            let draft = Draft::new(&RULE, Source::Server, path![kind.attribute()]).effect(Effect::Remains);
            let draft = draft.title(format!("{} {what}", quote::capitalised(&self.label(device))));
            draft
                .consequence("Apply leaves it as it is, and no plan will show it.")
                .evidence(self.quote(kind, device.node, &[]))
        };
        let mut drafts = Vec::new();
        let mut changes = None;
        for device in self.unmanaged(kind) {
            if let Some(snapshot) = entry_of(&self.inherited, device) {
                if snapshot.seen.size() < device.has.size() {
                    let was = self.show(Field::Size, snapshot.seen[Field::Size]);
                    drafts.push(
                        start(device, "was grown outside Terraform")
                            .proven(Cause::Drift)
                            .why(format!("It came from the template with {was}.")),
                    );
                }
                continue;
            }
            let planned = changes.get_or_insert_with(|| pairing::changes(self, kind));
            if planned
                .iter()
                .any(|change| change.device.is_some_and(|own| own.id == device.id))
            {
                continue;
            }
            let Some(proven) = self.is_foreign(device) else {
                continue;
            };
            let draft = start(device, "is on the server but not in Terraform").cause(Cause::Drift, proven);
            let draft = draft
                .why("It was attached outside Terraform. It fits none of the blocks, so the provider passes over it.");
            let draft = draft.fixes(self.restore(
                kind,
                Some(device),
                "To manage it with Terraform, put it in both the state and the configuration.",
            ));
            let draft = draft.fix(Fix::advice(
                "If it should not be there, find out who attached it before you detach it.",
            ));
            drafts.push(draft.avoid(format!(
                "Only adding a block for it attaches a second {}, or fails.",
                kind.noun()
            )));
        }
        for entry in self.inherited[kind]
            .iter()
            .chain(&self.before[kind])
            .filter(|entry| self.machine.behind(kind, entry).is_none())
        {
            let draft = start(&Device::inferred(kind, entry, -1), "is gone from the server").proven(Cause::Drift);
            drafts.push(draft.why("It was detached, and the provider has not noticed."));
        }
        drafts
    }

    /// For a device that is not the template's, whether that is proven. Nothing for one that may be the template's.
    fn is_foreign(&self, device: &Device) -> Option<bool> {
        let kind = device.kind;
        // One real block at creation takes the place of all the template's devices, and none makes state note them.
        let accounted = !self.inherited[kind].is_empty()
            || self.before[kind]
                .iter()
                .any(|entry| kind != Kind::Disk || !entry.set.is_hollow());
        match self.scene.template.has_device(device) {
            Some(false) => Some(true),
            _ if accounted && !self.scene.forgets_inheritance("template_tags") => Some(true),
            None if accounted => Some(false),
            _ => None,
        }
    }
}
