//! A domain in either generation: which code explains its change, and what a refresh reads of it.

use super::generation::Generation;
use super::{Host, REPO, SMOOTH, classic, records, replace, rewrite};
use crate::diff::Difference;
use crate::plan::Resource;
use crate::providers::generic::{SERVER_VALUE, edits, planned_edit, refreshed_edit};
use crate::report::{Action, Cause, Effect, Fix, Source, Step};
use crate::sheet::{Context, Draft, Parties, Rule, Sheet};
use crate::value::Node;

pub(super) const RULES: &[&Rule] = &[&replace::REPLACED, &HOST_MODEL];

static HOST_MODEL: Rule = Rule {
    id: "libvirt/host-model",
    title: "CPU mode `host-model` reads back as `custom`",
    seen: "The CPU's mode goes from `custom` to `host-model`.",
    why: "libvirt expands `host-model` when the domain starts, and the provider reads the running domain's XML.",
    apply: "Up to 0.8, nothing, and the change returns. From 0.9, it restarts the domain.",
    fix: "Upgrade to 0.9.3 or later, or ignore `cpu`.",
    versions: "Up to 0.9.2",
    issues: &[(REPO, 1269)],
};

/// One domain, with all that is known of it.
pub(super) struct Domain<'d, 'a> {
    pub host: &'d Host<'a>,
    pub cx: &'d Context<'a>,
    pub resource: &'a Resource<'a>,
    /// Its XML, if that fits the plan.
    pub record: Option<Node<'a>>,
}

pub(super) fn explain<'a>(host: &Host<'a>, resource: &'a Resource<'a>, sheet: &mut Sheet) {
    let (cx, is_classic) = (&host.cx, host.generation == Generation::Classic);
    sheet.modelled = true;
    let record = host.records.domain(resource);
    let record =
        record.and_then(|xml| records::unless_stale(cx, xml, records::domain_misfit(cx, resource, xml), sheet));
    let domain = Domain {
        host,
        cx,
        resource,
        record,
    };
    let name = [resource.stored(), resource.after]
        .iter()
        .find_map(|side| side.get("name").text());
    sheet.object = name.map(|name| format!("domain {}", cx.show_text(name)));

    match resource.action {
        Action::Create => sheet.outcome = SMOOTH,
        Action::Delete | Action::Replace => domain.destroy(sheet),
        Action::Update if domain.only_marks_change() => {}
        Action::Update if is_classic => classic::update(&domain, sheet),
        Action::Update => rewrite::update(&domain, sheet),
        _ => {}
    }
    if matches!(resource.action, Action::NoOp | Action::Update | Action::Replace) {
        if is_classic {
            classic::unseen(&domain, sheet)
        } else {
            rewrite::unseen(&domain, sheet)
        }
    }
    domain.refresh(sheet);
}

impl<'a> Domain<'_, 'a> {
    /// The planned changes.
    pub fn edits(&self) -> Vec<Difference<'a>> {
        edits(self.resource.before, self.resource.after)
    }

    /// A finding on a change that is what it seems.
    pub fn edit(&self, rule: &'static Rule, edit: &Difference) -> Draft {
        planned_edit(self.cx, self.resource, rule, edit)
    }

    /// The record's devices of one kind.
    pub fn devices(&self, kind: &'static str) -> impl Iterator<Item = Node<'a>> {
        self.record.unwrap_or_default().child("devices").all(kind)
    }

    /// Asks for the domain's XML, unless it is there.
    pub fn ask(&self, draft: Draft, why: &'static str, sheet: &mut Sheet) -> Draft {
        if self.record.is_some() {
            return draft;
        }
        let missing = records::missing(self.resource, "");
        let draft = draft.settled_by(missing.what.clone());
        sheet.need(missing, why);
        draft
    }

    /// The finding for a CPU that goes from `custom` to `host-model`, unless that is plainly an edit.
    pub fn host_model(&self, edit: &Difference, sheet: &mut Sheet) -> Option<Draft> {
        if attribute(edit) != "cpu" || (edit.before.str(), edit.after.str()) != ("custom", "host-model") {
            return None;
        }
        let cpu = self.record.unwrap_or_default().child("cpu");
        let is_stored_form = cpu.exists() && !self.record?.child("@id").exists();
        // A running domain with no mode of its own has QEMU's default model.
        if cpu.str("model").starts_with("qemu") || is_stored_form && cpu.str("@mode") != "host-model" {
            return None;
        }
        let draft = self
            .edit(&HOST_MODEL, edit)
            .why(HOST_MODEL.why)
            .evidence(self.cx.quote(cpu, &["model"]));
        let draft = draft.fix(Fix::ignore_changes(&["cpu"], "every real change to the CPU's mode"));
        if cpu.str("@mode") == "host-model" {
            return Some(draft.proven(Cause::Provider));
        }
        let missing = records::missing(self.resource, " --inactive");
        let draft = draft.settled_by(missing.what.clone());
        sheet.need(missing, "which CPU mode the domain is defined with");
        let was_stored = self.resource.stored().walk(&edit.path) == edit.after;
        Some(draft.likely(if was_stored || cpu.exists() {
            Cause::Provider
        } else {
            Cause::Unexplained
        }))
    }

    /// Terraform does not call the provider for a sensitive mark alone.
    fn only_marks_change(&self) -> bool {
        !self.resource.remarked.is_empty() && self.resource.before == self.resource.after
    }

    /// Whether a new definition gives any NIC another MAC address.
    pub fn macs_change(&self) -> bool {
        let after = self.resource.after;
        after
            .get("network_interface")
            .items()
            .iter()
            .any(|nic| nic.get("mac").is_unknown())
            || after
                .get("devices")
                .get("interfaces")
                .items()
                .iter()
                .any(|nic| nic.get("mac").get("address").is_null())
    }

    fn refresh(&self, sheet: &mut Sheet) {
        let Some(drift) = self.resource.drift.filter(|drift| !drift.read.is_null()) else {
            return;
        };
        for edit in edits(drift.stored, drift.read) {
            let assigned = |why: &str| {
                let draft = Draft::new(&SERVER_VALUE, Source::Refresh, edit.path.clone())
                    .effect(Effect::None)
                    .why(why);
                draft
                    .values(self.cx, Parties::refreshed(edit.before, edit.after))
                    .consequence(SERVER_VALUE.apply)
            };
            let left_alone = self.resource.before.walk(&edit.path) == self.resource.after.walk(&edit.path);
            sheet.add(match (attribute(&edit), leaf(&edit)) {
                ("id", _) => assigned("libvirt numbers a domain anew each time it starts.")
                    .proven(Cause::Computed)
                    .title("The domain has been started again"),
                ("network_interface", "addresses") => {
                    assigned("The addresses come from DHCP leases, or from the guest's agent.")
                        .cause(Cause::Computed, left_alone)
                        .title("A NIC's addresses have changed")
                }
                ("running", _) if edit.before.is_true() => {
                    refreshed_edit(self.cx, &edit).title("The domain was stopped")
                }
                _ => match rewrite::read_back(&edit) {
                    Some(why) => assigned(why).likely(Cause::Provider),
                    None => refreshed_edit(self.cx, &edit),
                },
            });
        }
    }
}

/// The first name on a difference's path.
pub(super) fn attribute<'e>(edit: &'e Difference) -> &'e str {
    edit.path.first().and_then(Step::key).unwrap_or_default()
}

/// The last step of a difference's path; `""` for a whole block.
pub(super) fn leaf<'e>(edit: &'e Difference) -> &'e str {
    edit.path.last().and_then(Step::key).unwrap_or_default()
}
