//! What both generations do alike to a domain: make it, replace it, destroy it, and read it.

use super::generation::Generation;
use super::{Host, REPO, RULE, SMOOTH, classic, records, rewrite};
use crate::diff::Difference;
use crate::plan::Resource;
use crate::providers::generic::{CHANGE, SERVER_VALUE, edits, is_replaced_untold, planned_edit, refreshed_edit, replaces};
use crate::report::{Action, Cause, Effect, Fix, Loss, Outcome, Source, Step};
use crate::sheet::{Context, Draft, Parties, Rule, Sheet, quote};
use crate::value::{Node, Value};

pub(super) const RULES: &[&Rule] = &[&REPLACED, &HOST_MODEL];

static REPLACED: Rule = Rule {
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
    let record = record.and_then(|xml| records::unless_stale(cx, xml, misfit(cx, resource, xml), sheet));
    let domain = Domain { host, cx, resource, record };
    let name = [resource.stored(), resource.after].iter().find_map(|side| side.get("name").text());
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
        if is_classic { classic::unseen(&domain, sheet) } else { rewrite::unseen(&domain, sheet) }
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
        let draft = self.edit(&HOST_MODEL, edit).why(HOST_MODEL.why).evidence(self.cx.quote(cpu, &["model"]));
        let draft = draft.fix(Fix::ignore_changes(&["cpu"], "every real change to the CPU's mode"));
        if cpu.str("@mode") == "host-model" {
            return Some(draft.proven(Cause::Provider));
        }
        let missing = records::missing(self.resource, " --inactive");
        let draft = draft.settled_by(missing.what.clone());
        sheet.need(missing, "which CPU mode the domain is defined with");
        let was_stored = self.resource.stored().walk(&edit.path) == edit.after;
        Some(draft.likely(if was_stored || cpu.exists() { Cause::Provider } else { Cause::Unexplained }))
    }

    /// Terraform does not call the provider for a sensitive mark alone.
    fn only_marks_change(&self) -> bool {
        !self.resource.remarked.is_empty() && self.resource.before == self.resource.after
    }

    fn destroy(&self, sheet: &mut Sheet) {
        let resource = self.resource;
        let replaced = resource.action == Action::Replace;
        let new_macs = replaced && self.macs_change();
        let macs = if new_macs { " Its MAC addresses change, and any DHCP lease with them." } else { "" };
        let cost = format!("The guest loses power without a shutdown, and its NVRAM is deleted. Its volumes stay.{macs}");
        sheet.cost = Some((Loss::Connectivity, cost));
        sheet.outcome = Outcome { destroys: Some(true), ..SMOOTH };
        if replaced && resource.creates_first && resource.before.get("name") == resource.after.get("name") {
            sheet.outcome = Outcome { fails: Some(true), recurs: Some(true), ..SMOOTH };
            sheet.step(Effect::Fails, "Tries to define the new domain first, and fails, since the old one has its name.");
        } else {
            sheet.step(Effect::Destructive, "Cuts the domain's power and undefines it. Its volumes stay.");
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
        let forcing = if self.host.generation == Generation::Classic { classic::FORCING } else { &["name", "type"] };
        let forces = |name: &str| resource.is_forced_by(name) || is_replaced_untold(resource) && forcing.contains(&name);
        for edit in self.edits().into_iter().filter(|edit| forces(attribute(edit)) && !edit.after.is_unknown()) {
            // In these lists it is a block's coming or going that forces it. A generated WWN is simply made again.
            if ["disk", "filesystem", "cpu"].contains(&attribute(&edit)) && !["", "scsi"].contains(&leaf(&edit)) {
                let draft = self.edit(&CHANGE, &edit).effect(Effect::Update).consequence("The new domain is made this way.");
                sheet.drafts.extend(Some(draft).filter(|_| leaf(&edit) != "wwn" || !edit.after.is_empty()));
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
        let Some(domain) = self.resource.before.get("name").text().filter(|name| self.cx.literal(Value::Text(name)).is_some()) else {
            return draft;
        };
        let summary = "To go ahead without cutting the power, shut the guest down first.";
        draft.fix(Fix::shell(summary, format!("virsh shutdown --domain {}", quote::shell(domain))))
    }

    /// Advice to write what the server has into the configuration.
    fn keep(&self, edit: &Difference) -> Fix {
        let (name, summary) = (attribute(edit), "To keep the domain as it is, write this in its block.");
        let source = ["volume_id", "file", "block_device", "url"].into_iter().find(|key| !edit.before.get(key).is_empty());
        let disk = source.filter(|_| name == "disk").and_then(|key| Some((key, self.cx.literal(edit.before.get(key))?)));
        match (self.cx.literal(edit.before), disk) {
            (Some(value), _) if edit.path.len() == 1 && name.chars().all(char::is_alphabetic) => Fix::hcl(summary, format!("{name} = {value}")),
            (_, Some(argument)) if edit.after.is_null() => {
                let scsi = edit.before.get("scsi").is_true().then(|| ("scsi", "true".to_owned()));
                let arguments: Vec<_> = std::iter::once(argument).chain(scsi).collect();
                Fix::hcl(summary, quote::block("disk", &arguments)).caution("Keep the `disk` blocks in the order of the domain's XML.")
            }
            _ => Fix::advice("To keep the domain, make the configuration match it, or undo the change with `virsh`."),
        }
    }

    /// Whether a new definition gives any NIC another MAC address.
    pub fn macs_change(&self) -> bool {
        let after = self.resource.after;
        after.get("network_interface").items().iter().any(|nic| nic.get("mac").is_unknown())
            || after.get("devices").get("interfaces").items().iter().any(|nic| nic.get("mac").get("address").is_null())
    }

    fn refresh(&self, sheet: &mut Sheet) {
        let Some(drift) = self.resource.drift.filter(|drift| !drift.read.is_null()) else { return };
        for edit in edits(drift.stored, drift.read) {
            let assigned = |why: &str| {
                let draft = Draft::new(&SERVER_VALUE, Source::Refresh, edit.path.clone()).effect(Effect::None).why(why);
                draft.values(self.cx, Parties::refreshed(edit.before, edit.after)).consequence(SERVER_VALUE.apply)
            };
            let left_alone = self.resource.before.walk(&edit.path) == self.resource.after.walk(&edit.path);
            sheet.add(match (attribute(&edit), leaf(&edit)) {
                ("id", _) => assigned("libvirt numbers a domain anew each time it starts.")
                    .proven(Cause::Computed)
                    .title("The domain has been started again"),
                ("network_interface", "addresses") => assigned("The addresses come from DHCP leases, or from the guest's agent.")
                    .cause(Cause::Computed, left_alone)
                    .title("A NIC's addresses have changed"),
                ("running", _) if edit.before.is_true() => refreshed_edit(self.cx, &edit).title("The domain was stopped"),
                _ => match rewrite::read_back(&edit) {
                    Some(why) => assigned(why).likely(Cause::Provider),
                    None => refreshed_edit(self.cx, &edit),
                },
            });
        }
    }
}

/// What in a domain's XML is not as the plan read it. The running and the stored XML agree on all of these.
fn misfit(cx: &Context, resource: &Resource, xml: Node) -> Option<&'static str> {
    let before = resource.before;
    let differs = |read: Option<i64>, held: Option<i64>| read.zip(held).is_some_and(|(read, held)| read != held);
    let unit = before.get("memory_unit");
    let memory = before.get("memory").int().and_then(|amount| match unit.text() {
        _ if before.has("disk") => records::bytes(amount, "MiB"),
        Some(unit) => records::bytes(amount, unit),
        None => records::bytes(amount, "KiB").filter(|_| unit.is_null() && before.has("memory_unit")),
    });
    let mebibytes = |bytes: Option<i64>| bytes.map(|bytes| bytes >> 20);
    let disks = xml.child("devices").all("disk").filter(|disk| disk.str("serial") != "cloudinit").count();
    let counts = |name, held: usize| !cx.plan.from_text && before.has(name) && held > 0 && before.get(name).items().len() != held;
    if before.get("name").text().is_some_and(|name| name != xml.str("name")) {
        Some("name")
    } else if differs(mebibytes(memory), mebibytes(records::size(xml.child("memory"), "KiB"))) && !cx.plan.from_text {
        Some("memory")
    } else if differs(before.get("vcpu").int(), xml.int("vcpu")) {
        Some("number of CPUs")
    } else if differs(before.get("id").int(), xml.int("@id")) {
        Some("id, which changes at each start")
    } else if counts("disk", disks) || counts("network_interface", xml.child("devices").all("interface").count()) {
        Some("devices")
    } else {
        None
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
