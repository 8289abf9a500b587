//! One printed plan while its entries come in, and the check of those against its summary line.

use bumpalo::Bump;
use rustc_hash::FxHashMap;

use super::body::Body;
use super::fragment;
use super::header::{EntryKind, Header};
use super::literal::Sign;
use crate::input::notices::{errored, partial, targeted};
use crate::input::{Problem, Servers};
use crate::plan::{Counts, Drift, Output, Plan, Resource};
use crate::report::{Action, Warning};
use crate::secrets::Masker;
use crate::value::Value;

/// What to do about text that is not whole.
const PASTE_ALL: &str = "Give the whole output of `terraform plan`, or better, of `terraform show -json tfplan`.";

/// The line that shows that a plan's entries are over.
#[derive(Clone, Copy, PartialEq, Default)]
pub(super) enum Ending {
    #[default]
    Open,
    Summary(Counts),
    /// Any of the sentences that say that no resource changes.
    NoChanges,
}

/// Lines with signs and no header. In a thread they may be a quotation, a list or the diff of a file.
struct LooseEntry<'a> {
    header: Header<'a>,
    body: Body<'a>,
    /// They hold something that only Terraform prints.
    is_printed: bool,
}

#[derive(Default)]
pub(super) struct PlanBuilder<'a> {
    plan: Plan<'a>,
    /// The position of each resource that so far has only drift.
    drifted: FxHashMap<(&'a str, Option<&'a str>), usize>,
    /// The position of the resource that was added last.
    last: usize,
    loose: Vec<LooseEntry<'a>>,
    pub ending: Ending,
    /// A sentence has said that entries follow.
    pub has_heading: bool,
    pub damaged: bool,
    pub failed: bool,
    pub targeted: bool,
    pub failed_check: bool,
    /// It is in the format of 0.11.
    pub is_old: bool,
}

impl<'a> PlanBuilder<'a> {
    pub fn has_resources(&self) -> bool {
        !self.plan.resources.is_empty() || !self.loose.is_empty()
    }

    pub fn has_outputs(&self) -> bool {
        !self.plan.outputs.is_empty()
    }

    /// Whether nothing of a plan has come yet, except perhaps its last line.
    pub fn is_empty(&self) -> bool {
        !self.has_resources() && !self.has_outputs() && !self.has_heading && self.plan.invocations.is_empty()
    }

    pub fn add(&mut self, header: Header<'a>, body: &Body<'a>) {
        self.damaged |= body.damaged;
        let action = header.resource.action;
        let [mut before, mut after] = body.values;
        match action {
            Action::Create | Action::Read => before = Value::Null,
            Action::Delete | Action::Forget => after = Value::Null,
            _ => {}
        }
        let mut resource = Resource {
            before,
            after,
            hidden_blocks: body.hidden_blocks,
            ..header.resource
        };
        if body.damaged {
            resource.mark_as_trimmed();
        }
        self.last = self.plan.resources.len();
        let key = (resource.address, resource.deposed);
        if header.kind == EntryKind::Drift {
            resource.action = Action::NoOp;
            resource.before = after;
            resource.drift = Some(Drift {
                stored: before,
                read: after,
            });
            self.drifted.insert(key, self.plan.resources.len());
            self.plan.resources.push(resource);
            return;
        }
        resource.remarked.clone_from(&body.sensitivity_changes);
        if action == Action::Replace {
            resource.replace_paths.clone_from(&body.replace_paths);
            if resource.reason.is_none() && !body.replace_paths.is_empty() {
                resource.reason = Some("replace_because_cannot_update");
            }
        }
        match self.drifted.remove(&key) {
            Some(at) => {
                self.last = at;
                self.plan.resources[at] = Resource {
                    drift: self.plan.resources[at].drift,
                    ..resource
                }
            }
            None => self.plan.resources.push(resource),
        }
    }

    pub fn add_loose(&mut self, header: Header<'a>, body: Body<'a>, is_printed: bool) {
        self.loose.push(LooseEntry {
            header,
            body,
            is_printed,
        });
    }

    pub fn loose_entries(&self) -> usize {
        self.loose.len()
    }

    pub fn mark_last_as_trimmed(&mut self) {
        if let Some(resource) = self.plan.resources.get_mut(self.last) {
            resource.mark_as_trimmed();
            self.damaged = true;
        }
    }

    /// Makes resources of the loose entries that belong to the plan. None does if the plan is whole without them.
    fn settle_loose_entries(&mut self) {
        let mut loose = std::mem::take(&mut self.loose);
        let has_others = self.has_resources();
        if has_others && !self.damaged && self.ending == Ending::Summary(Counts::of(&self.plan.resources)) {
            return;
        }
        // Beside anything that is surely a plan, lines that could be a list or a diff are left out.
        if has_others && !self.damaged || loose.iter().any(|entry| entry.is_printed) {
            let is_in_block = |entry: &LooseEntry| entry.body.values.iter().any(|side| holds_block(*side));
            loose.retain(|entry| entry.is_printed || entry.header.kind == EntryKind::Fragment && is_in_block(entry));
        }
        for entry in loose {
            self.add(entry.header, &entry.body);
        }
    }

    pub fn add_outputs(&mut self, body: &Body<'a>) {
        self.damaged |= body.damaged;
        for &(name, sign) in &body.signs {
            let action = match sign {
                Sign::Same => continue,
                Sign::Added => Action::Create,
                Sign::Removed => Action::Delete,
                _ => Action::Update,
            };
            let [before, after] = body.values.map(|side| side.get(name));
            self.plan.outputs.push(Output {
                name,
                action,
                before,
                after,
            });
        }
    }

    pub fn add_invocation(&mut self, address: &'a str) {
        self.plan.invocations.push(address);
    }

    /// The plan, unless the text had no sign of one.
    pub fn finish(mut self, name: &str, arena: &'a Bump, servers: &Servers) -> Result<Option<Plan<'a>>, Problem> {
        self.settle_loose_entries();
        if self.is_old && !self.has_resources() {
            return Err(Problem::OldText);
        }
        if self.is_empty() && self.ending == Ending::Open {
            return if self.failed { Err(Problem::FailedRun) } else { Ok(None) };
        }
        let mut warnings = self.warnings(name);
        let resources = self.plan.resources.iter();
        warnings.extend(resources.filter_map(|resource| fragment::warning(resource, name, servers.types)));
        let mut plan = Plan {
            name: name.to_owned(),
            from_text: true,
            summary: match self.ending {
                Ending::Summary(counts) => Some(counts),
                Ending::NoChanges => Some(Counts::default()),
                Ending::Open => None,
            },
            warnings,
            ..self.plan
        };
        let mut masker = Masker::new(arena, servers.secrets);
        for resource in &mut plan.resources {
            resource.sides_mut().for_each(|side| *side = masker.by_name(*side));
            masker.mirrors(resource);
        }
        for output in &mut plan.outputs {
            [output.before, output.after] = [output.before, output.after].map(|side| masker.under(output.name, side));
        }
        Ok(Some(plan))
    }

    fn warnings(&self, name: &str) -> Vec<Warning> {
        let mut warnings = Vec::from_iter(self.missing_entries(name));
        if self.targeted {
            warnings.push(targeted(name));
        }
        if self.plan.resources.iter().any(|resource| resource.deferred.is_some()) {
            let message = format!("{name} puts off changes to a later plan. Apply this one, then plan again.");
            warnings.push(partial("deferred", message));
        }
        if self.failed_check {
            let message = format!("In {name}, a check fails. Terraform's warning says which.");
            warnings.push(Warning::new("failed-check", message));
        }
        warnings
    }

    /// The first sign that the text lacks some of the plan.
    fn missing_entries(&self, name: &str) -> Option<Warning> {
        if self.failed {
            return Some(errored(name));
        }
        let summary = match self.ending {
            Ending::Summary(counts) => counts,
            Ending::NoChanges => Counts::default(),
            Ending::Open => {
                let message = format!("{name} holds only a part of a plan: it has no summary line. {PASTE_ALL}");
                return Some(partial("fragment", message));
            }
        };
        let shown = Counts::of(&self.plan.resources);
        if shown != summary {
            let message = format!("The summary of {name} says {summary}, but its text shows {shown}. {PASTE_ALL}");
            return Some(partial("summary-mismatch", message));
        }
        if self.damaged {
            let message =
                format!("Some lines of {name} are missing or cannot be read, so changes may be missed. {PASTE_ALL}");
            return Some(partial("damaged-text", message));
        }
        None
    }
}

fn holds_block(object: Value) -> bool {
    let mut items = object.entries().iter().flat_map(|(_, value)| value.items());
    items.any(|item| matches!(item, Value::Map(_)))
}
