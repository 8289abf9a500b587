//! Destroying or replacing a domain, which both generations do alike.

use super::domain::{Domain, attribute, leaf};
use super::generation::Generation;
use super::{REPO, RULE, SMOOTH, classic};
use crate::diff::Difference;
use crate::providers::generic::{CHANGE, is_replaced_untold, replaces};
use crate::quote;
use crate::report::{Action, Cause, Effect, Fix, Loss, Outcome};
use crate::sheet::{Draft, Rule, Sheet};
use crate::value::Value;

pub(super) static REPLACED: Rule = Rule {
    id: "libvirt/domain-replaced",
    title: "An edit replaces the domain",
    seen: "A domain must be replaced. Up to 0.8 nearly any edit does that, `memory` and `description` included; from \
           0.9, only `name` and `type`.",
    why: "The provider cannot make this change to a domain that exists.",
    apply: "It cuts the domain's power, undefines it with its NVRAM, and makes a new one. The volumes stay. Generated \
            MAC addresses change, and DHCP leases with them.",
    fix: "Shut the guest down first, and write each NIC's MAC address in the configuration.",
    issues: &[(REPO, 751)],
    ..RULE
};

impl Domain<'_, '_> {
    pub fn destroy(&self, sheet: &mut Sheet) {
        let resource = self.resource;
        let replaced = resource.action == Action::Replace;
        let new_macs = replaced && self.macs_change();
        let macs = if new_macs {
            " Its MAC addresses change, and any DHCP lease with them."
        } else {
            ""
        };
        let cost =
            format!("The guest loses power without a shutdown, and its NVRAM is deleted. Its volumes stay.{macs}");
        sheet.cost = Some((Loss::Connectivity, cost));
        sheet.outcome = Outcome {
            destroys: Some(true),
            ..SMOOTH
        };
        if replaced && resource.creates_first && resource.before.get("name") == resource.after.get("name") {
            sheet.outcome = Outcome {
                fails: Some(true),
                recurs: Some(true),
                ..SMOOTH
            };
            sheet.step(
                Effect::Fails,
                "Tries to define the new domain first, and fails, since the old one has its name.",
            );
        } else {
            sheet.step(
                Effect::Destructive,
                "Cuts the domain's power and undefines it. Its volumes stay.",
            );
            if replaced {
                sheet.step(Effect::Create, format!("Defines a new domain, with a new UUID.{macs}"));
            }
        }
        if replaced {
            self.forcing(sheet);
        }
    }

    /// The edits that force a replacement. Values that are not known yet are left to the general rules.
    fn forcing(&self, sheet: &mut Sheet) {
        let resource = self.resource;
        let forcing = if self.host.generation == Generation::Classic {
            classic::FORCING
        } else {
            &["name", "type"]
        };
        let forces =
            |name: &str| resource.is_forced_by(name) || is_replaced_untold(resource) && forcing.contains(&name);
        for edit in self
            .edits()
            .into_iter()
            .filter(|edit| forces(attribute(edit)) && !edit.after.is_unknown())
        {
            // In these lists it is a block's coming or going that forces it. A generated WWN is simply made again.
            if ["disk", "filesystem", "cpu"].contains(&attribute(&edit)) && !["", "scsi"].contains(&leaf(&edit)) {
                let draft = self
                    .edit(&CHANGE, &edit)
                    .effect(Effect::Update)
                    .consequence("The new domain is made this way.");
                sheet
                    .drafts
                    .extend(Some(draft).filter(|_| leaf(&edit) != "wwn" || !edit.after.is_empty()));
                continue;
            }
            let mut draft = classic::misread(self, &edit, sheet).unwrap_or_else(|| self.plain_replacement(&edit));
            draft.finding.title.push_str(", which replaces the domain");
            sheet.add(replaces(draft, resource, sheet));
        }
    }

    fn plain_replacement(&self, edit: &Difference) -> Draft {
        let mut draft = self.edit(&REPLACED, edit);
        let name = attribute(edit);
        let record = self.record.unwrap_or_default();
        if ["memory", "vcpu", "name", "description"].contains(&name) {
            draft = draft.evidence(self.cx.quote(record.child(name), &[]));
        }
        if draft.finding.cause == Cause::Drift {
            draft = draft.fix(self.keep(edit));
        }
        let Some(domain) = self
            .resource
            .before
            .get("name")
            .text()
            .filter(|name| self.cx.literal(Value::Text(name)).is_some())
        else {
            return draft;
        };
        let summary = "To go ahead without cutting the power, shut the guest down first.";
        draft.fix(Fix::shell(
            summary,
            format!("virsh shutdown --domain {}", quote::shell(domain)),
        ))
    }

    /// Advice to write what the server has into the configuration.
    fn keep(&self, edit: &Difference) -> Fix {
        let (name, summary) = (attribute(edit), "To keep the domain as it is, write this in its block.");
        let source = ["volume_id", "file", "block_device", "url"]
            .into_iter()
            .find(|key| !edit.before.get(key).is_empty());
        let disk = source
            .filter(|_| name == "disk")
            .and_then(|key| Some((key, self.cx.literal(edit.before.get(key))?)));
        match (self.cx.literal(edit.before), disk) {
            (Some(value), _) if edit.path.len() == 1 && name.chars().all(char::is_alphabetic) => {
                Fix::hcl(summary, format!("{name} = {value}"))
            }
            (_, Some(argument)) if edit.after.is_null() => {
                let scsi = edit.before.get("scsi").is_true().then(|| ("scsi", "true".to_owned()));
                let arguments: Vec<_> = std::iter::once(argument).chain(scsi).collect();
                Fix::hcl(summary, quote::block("disk", &arguments))
                    .caution("Keep the `disk` blocks in the order of the domain's XML.")
            }
            _ => Fix::advice("To keep the domain, make the configuration match it, or undo the change with `virsh`."),
        }
    }
}
