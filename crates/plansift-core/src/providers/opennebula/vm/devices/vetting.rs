//! Tries blocks that settle one VM's plan on a rebuild of it, and on the other VMs that share them.

use std::fmt::Write as _;

use super::gather::{gather, within_limit};
use super::inventory::{Devices, Objections, Trial};
use super::written::arguments;
use crate::engine::Inputs;
use crate::plan::Resource;
use crate::providers::opennebula::records::VM;
use crate::providers::opennebula::vm::facts::VIRTUAL_MACHINE;
use crate::providers::opennebula::vm::model::{
    Act, Conditions, Device, Failure, Field, Fields, Kind, Lists, Machine, Run, settled,
};
use crate::quote;
use crate::report::{Action, Fix, Standing};

/// The fields whose values no two VMs have in common.
const ADDRESSES: [Field; 6] = [
    Field::Ip,
    Field::Ip6,
    Field::Ip6Ula,
    Field::Ip6Global,
    Field::Ip6Link,
    Field::Mac,
];

impl<'a> Devices<'a> {
    /// Says in a fix what its blocks give up, and for whom.
    pub(super) fn vetted(&self, fix: Fix, kind: Kind, blocks: &[Fields<'a>]) -> Fix {
        let mut known = self.objections.borrow_mut();
        let objections = known
            .entry((kind, blocks.to_vec()))
            .or_insert_with(|| self.objections_to(kind, blocks));
        let mut fix = fix.standing(objections.standing);
        let own = fix.caution.take();
        objections.sentences.iter().chain(&own).fold(fix, Fix::also)
    }

    fn objections_to(&self, kind: Kind, blocks: &[Fields<'a>]) -> Objections {
        let mut found = Objections {
            standing: Standing::Safe,
            sentences: Vec::new(),
        };
        if self.configured(kind) == blocks {
            return found;
        }
        let lost = self.lost_on_rebuild(kind, blocks);
        if let Some(lost) = &lost {
            found.add(Standing::GivesUp, format!("If the VM is ever rebuilt, {lost}."));
        }
        let Some(sharers) = self.sharers() else {
            found.add(Standing::GivesUp, self.cx.untried_on_sharers().unwrap_or_default());
            return found;
        };
        let mut untried = Vec::new();
        for (name, other) in sharers {
            let Some(theirs) = self.carried_over(kind, blocks, other) else {
                untried.push(name);
                continue;
            };
            if let Some(harm) = other.harm_from(kind, &theirs) {
                found.add(Standing::Harms, format!("The edit also reaches {name}, where {harm}."));
            } else if let (None, Some(lost)) = (&lost, other.lost_on_rebuild(kind, &theirs)) {
                let sentence = format!("The edit also reaches {name}. On a rebuild there, {lost}.");
                found.add(Standing::GivesUp, sentence);
            }
        }
        if !untried.is_empty() {
            let names = quote::list(&untried);
            let sentence = format!("The edit was not tried on {names}, whose blocks come from the same code.");
            found.add(Standing::GivesUp, sentence);
        }
        found
    }

    fn sharers(&self) -> Option<&[(String, Devices<'a>)]> {
        let sharers = self.sharers.get_or_init(|| {
            let mut gathered = Vec::new();
            for sharer in self.cx.sharers(shape)? {
                if sharer.cx.resource.is_mistyped || !within_limit(&sharer.cx) {
                    return None;
                }
                gathered.push((sharer.name, gather(&sharer.cx)));
            }
            Some(gathered)
        });
        sharers.as_deref()
    }

    /// Another VM's blocks after the same edit: it keeps its own values wherever the edit writes none.
    fn carried_over(&self, kind: Kind, blocks: &[Fields<'a>], other: &Self) -> Option<Vec<Fields<'a>>> {
        let (own, theirs) = (self.configured(kind), other.configured(kind));
        if own.len() != theirs.len() || other.cx.after(kind.attribute()).is_unknown() {
            return None;
        }
        let mut edited = blocks.to_vec();
        for (block, continues) in edited.iter_mut().zip(self.continued(kind, blocks)) {
            let Some(at) = continues else { continue };
            for &field in kind.fields() {
                if block.agree(&own[at], &[field]) {
                    block[field] = theirs[at][field];
                }
            }
        }
        Some(edited)
    }

    /// What goes wrong, as a clause, when this VM gets blocks that were written for another.
    fn harm_from(&self, kind: Kind, blocks: &[Fields<'a>]) -> Option<String> {
        if matches!(self.cx.resource.action, Action::Create | Action::Replace) {
            return None;
        }
        let configured = self.configured(kind);
        let trial = |blocks| self.trial(kind, &self.before, blocks, &self.machine);
        let outcome = trial(blocks);
        if let Trial::Harms(harm) = outcome {
            let repaired = self.before.with(kind, blocks.iter().copied());
            let unless = if self.settles_from(kind, &repaired, blocks, &self.machine) {
                ", unless its state is repaired first"
            } else {
                ""
            };
            return Some(format!("apply then {harm}{unless}"));
        }
        let (planned, edited) = (self.additions(kind, &configured), self.additions(kind, blocks));
        if let Some(further) = edited.iter().find(|addition| !planned.contains(addition)) {
            return Some(format!("apply then {further}"));
        }
        let unsettles = outcome == Trial::Unproven && trial(&configured) == Trial::Settles;
        unsettles.then(|| "the plan then never settles".to_owned())
    }

    /// What an apply of these blocks attaches and grows, as clauses.
    fn additions(&self, kind: Kind, blocks: &[Fields<'a>]) -> Vec<String> {
        let mut run = Run::new(&self.conditions, self.machine.clone());
        // The calls up to a failure are still made.
        let _ = run.all(&self.before, &self.before.with(kind, blocks.iter().copied()));
        let clause = |act: &Act| match act {
            Act::Attach(device, _) => {
                let detail = self.detail(kind, &device.has, device.node);
                Some(format!("attaches one more {} ({detail})", kind.noun()))
            }
            Act::Grow(disk, size) => {
                let size = self.show(Field::Size, &size.to_string());
                Some(format!("grows {} to {size}", self.name(disk)))
            }
            Act::Detach(_) => None,
        };
        run.acts.iter().filter_map(clause).collect()
    }

    /// How a VM that is made from these blocks is worse than one made from the configured blocks, as a clause.
    fn lost_on_rebuild(&self, kind: Kind, blocks: &[Fields<'a>]) -> Option<String> {
        let configured = self.configured(kind);
        let as_configured = self.rebuilt(kind, &configured);
        let machine = match (self.rebuilt(kind, blocks), &as_configured) {
            (Ok(machine), _) => machine,
            (Err(failure), Err(anyway)) if failure.refusal == anyway.refusal => return None,
            (Err(failure), _) => return Some(format!("that fails: {}", self.refusal(&failure))),
        };
        let continued = self.continued(kind, blocks);
        let mut lacking = Vec::new();
        for (at, asked) in configured.iter().enumerate().filter(|(_, block)| block.is_sent(kind)) {
            let position = continued.iter().position(|continues| *continues == Some(at));
            let Some(made) = position.and_then(|position| made_from(kind, blocks, position, &machine)) else {
                let is_inherited = self.templates_own(kind).any(|own| unmet(asked, own).is_empty());
                if replaces_template(kind, blocks) || !is_inherited {
                    lacking.push(format!("the {} of block {}", kind.noun(), at + 1));
                }
                continue;
            };
            let mut fields = unmet(asked, made);
            // What the server overwrites was never to be had.
            if let Some(anyway) = as_configured
                .as_ref()
                .ok()
                .and_then(|vm| made_from(kind, &configured, at, vm))
            {
                fields.retain(|field| asked.accepts(*field, &anyway.has));
            }
            if !fields.is_empty() {
                lacking.push(format!("the {} that block {} now asks for", arguments(&fields), at + 1));
            }
        }
        if replaces_template(kind, blocks) && !replaces_template(kind, &configured) {
            let is_left_out = |own: &&Device| !blocks.iter().any(|block| own.has_source_of(block));
            let left_out = self.templates_own(kind).filter(is_left_out);
            lacking.extend(left_out.map(|own| format!("the template's {}", self.name(own))));
        }
        if !lacking.is_empty() {
            return Some(format!("it goes without {}", lacking.join(", and without ")));
        }
        let detached = self.detached_after_rebuild(kind, blocks, &machine);
        (!detached.is_empty()).then(|| format!("the apply after that detaches {}", quote::list(&detached)))
    }

    /// The VM's devices that its template gives to any new VM.
    fn templates_own(&self, kind: Kind) -> impl Iterator<Item = &Device<'a>> {
        let is_own =
            |device: &&Device| self.inherited_entry(device).is_some() || self.template.has_device(device) == Some(true);
        self.machine.of(kind).filter(is_own)
    }

    fn rebuilt(&self, kind: Kind, blocks: &[Fields<'a>]) -> Result<Machine<'a>, Failure<'a>> {
        let run = Run::rebuild(
            &self.fresh_conditions(),
            &self.alone(kind, blocks),
            &self.machine.devices,
        )?;
        Ok(run.machine)
    }

    fn detached_after_rebuild(&self, kind: Kind, blocks: &[Fields<'a>], machine: &Machine<'a>) -> Vec<String> {
        let (conditions, lists) = (self.fresh_conditions(), self.alone(kind, blocks));
        let mut run = Run::new(&conditions, machine.clone());
        // A detach is made whether or not the attach after it fails.
        let _ = run.all(&settled(&conditions, &lists, machine), &lists);
        let own = run.detached().filter(|device| device.kind == kind);
        own.map(|device| self.own_name(device)).collect()
    }

    /// The blocks of one kind, with the NICs that aliases need.
    fn alone(&self, kind: Kind, blocks: &[Fields<'a>]) -> Lists<'a> {
        let mut lists = Lists::default().with(kind, blocks.iter().copied());
        if kind == Kind::Alias {
            lists[Kind::Nic].clone_from(&self.after[Kind::Nic]);
        }
        lists
    }

    /// A new VM has no note of the old one's devices, and cannot count on its addresses.
    fn fresh_conditions(&self) -> Conditions<'a> {
        Conditions {
            inherited: [&[]; 3],
            reuses_addresses: false,
            ..self.conditions
        }
    }
}

/// One real block takes the place of all the template's devices of its kind.
fn replaces_template(kind: Kind, blocks: &[Fields]) -> bool {
    blocks.iter().any(|block| block.is_sent(kind))
}

/// The device that a new VM gets for the block at `position`.
fn made_from<'m, 'a>(kind: Kind, blocks: &[Fields], position: usize, vm: &'m Machine<'a>) -> Option<&'m Device<'a>> {
    if !blocks[position].is_sent(kind) {
        return None;
    }
    let earlier = blocks[..position].iter().filter(|block| block.is_sent(kind));
    vm.of(kind).nth(earlier.count())
}

/// What the block asks for and the device lacks. A larger disk lacks nothing.
fn unmet(asked: &Fields, device: &Device) -> Vec<Field> {
    let mut fields = device.mismatches(asked);
    if asked.size().is_some() && device.has.size() > asked.size() {
        fields.retain(|field| *field != Field::Size);
    }
    fields
}

/// All that a trial reads of a VM. Its addresses, and the images that only it has, count only by where they recur.
fn shape(resource: &Resource, inputs: &Inputs) -> String {
    let arena = bumpalo::Bump::new();
    let lists = [
        Lists::from_value(resource.after, Kind::attribute, &arena),
        Lists::from_value(resource.before, Kind::attribute, &arena),
        Lists::from_value(resource.before, Kind::snapshot, &arena),
    ];
    let record = resource.id().and_then(|id| inputs.evidence.get(VM.name, id));
    let machine = record.map(|record| Machine::from_record(record.node));
    let machine = machine.unwrap_or_default();
    let mut shape = format!(
        "{:?} {} {} {:?} {} {}",
        resource.action,
        resource.importing,
        resource.is_mistyped,
        resource.before.get("state").int(),
        resource.after.get("keep_nic_order").is_true(),
        resource.after.get("template_id").str(),
    );
    let mut digits = itoa::Buffer::new();
    let mut numbers = rustc_hash::FxHashMap::default();
    for kind in Kind::ALL {
        let [configured, state, inherited] = lists.each_ref().map(|lists| &lists[kind]);
        let _ = write!(shape, "\n{} {} {}", configured.len(), state.len(), inherited.len());
        let entries = state.iter().chain(inherited).flat_map(|entry| [entry.set, entry.seen]);
        let held = machine.of(kind).map(|device| device.has);
        for fields in configured.iter().map(|block| block.set).chain(entries).chain(held) {
            shape.push('\n');
            for (field, value) in fields.listed(kind) {
                let is_own_image =
                    field == Field::Image && inputs.is_held_once(VIRTUAL_MACHINE, "disk.image_id", value);
                if ADDRESSES.contains(&field) || is_own_image {
                    let next = numbers.len();
                    let number = *numbers.entry(value).or_insert(next);
                    shape.extend([field.argument(), "#", digits.format(number), " "]);
                } else {
                    // With its length, no value can pass for several.
                    shape.extend([field.argument(), "=", digits.format(value.len()), ":", value]);
                }
            }
        }
    }
    shape
}
