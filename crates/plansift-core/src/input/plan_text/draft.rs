//! One printed plan while its entries come in, and the check of those against its summary line.

use bumpalo::Bump;
use rustc_hash::FxHashMap;

use super::body::Body;
use super::header::{Header, Subject};
use super::literal::Sign;
use crate::input::Problem;
use crate::input::notices::{errored, note, partial, targeted};
use crate::plan::{Drift, Output, Plan, Resource};
use crate::report::{Action, Warning};
use crate::secrets::Masker;
use crate::value::Value;

/// What to do about text that is not whole.
const PASTE_ALL: &str = "Give the whole output of `terraform plan`, or better, of `terraform show -json tfplan`.";

/// The figures of a summary line. Only OpenTofu counts what it forgets, so that is not compared.
#[derive(Clone, Copy, PartialEq, Default)]
pub(super) struct Counts {
    add: usize,
    change: usize,
    destroy: usize,
    import: usize,
}

impl Counts {
    pub fn of_summary(line: &str) -> Option<Self> {
        let figures = line.strip_prefix("Plan:")?;
        let count = |verb: &str| figures.split_once(verb)?.0.rsplit(' ').next()?.parse().ok();
        let import = count(" to import").unwrap_or_default();
        Some(Self {
            add: count(" to add")?,
            change: count(" to change")?,
            destroy: count(" to destroy")?,
            import,
        })
    }

    fn of(resources: &[Resource]) -> Self {
        let count = |test: fn(&Resource) -> bool| {
            resources
                .iter()
                .filter(|r| r.deferred.is_none() && !r.is_data && test(r))
                .count()
        };
        Self {
            add: count(|r| matches!(r.action, Action::Create | Action::Replace)),
            change: count(|r| r.action == Action::Update),
            destroy: count(|r| r.action == Action::Delete || r.action == Action::Replace && !r.forgets_old),
            import: count(|r| r.importing),
        }
    }

    fn words(self) -> String {
        let import = if self.import > 0 {
            format!("{} to import, ", self.import)
        } else {
            String::new()
        };
        format!(
            "{import}{} to add, {} to change and {} to destroy",
            self.add, self.change, self.destroy
        )
    }
}

/// The line that shows that a plan's entries are over.
#[derive(Clone, Copy, PartialEq, Default)]
pub(super) enum Ending {
    #[default]
    Open,
    Summary(Counts),
    /// Any of the sentences that say that no resource changes.
    NoChanges,
}

#[derive(Default)]
pub(super) struct Draft<'a> {
    plan: Plan<'a>,
    /// The position of each resource that so far has only drift.
    drifted: FxHashMap<(&'a str, Option<&'a str>), usize>,
    pub ending: Ending,
    /// A sentence has said that entries follow.
    pub announced: bool,
    pub damaged: bool,
    pub failed: bool,
    pub targeted: bool,
    pub failed_check: bool,
    /// It is in the format of 0.11.
    pub is_old: bool,
}

impl<'a> Draft<'a> {
    pub fn has_resources(&self) -> bool {
        !self.plan.resources.is_empty()
    }

    pub fn has_outputs(&self) -> bool {
        !self.plan.outputs.is_empty()
    }

    /// Whether nothing of a plan has come yet, except perhaps its last line.
    pub fn is_bare(&self) -> bool {
        !self.has_resources() && !self.has_outputs() && !self.announced && self.plan.invocations.is_empty()
    }

    pub fn add(&mut self, header: Header<'a>, body: &Body<'a>) {
        self.damaged |= body.damaged;
        let action = header.resource.action;
        let before = if matches!(action, Action::Create | Action::Read) {
            Value::Null
        } else {
            body.values[0]
        };
        let after = if matches!(action, Action::Delete | Action::Forget) {
            Value::Null
        } else {
            body.values[1]
        };
        let mut resource = Resource {
            before,
            after,
            hidden_blocks: body.hidden_blocks,
            ..header.resource
        };
        let key = (resource.address, resource.deposed);
        if header.subject == Subject::Drift {
            let drift = Some(Drift {
                stored: before,
                read: after,
            });
            self.drifted.insert(key, self.plan.resources.len());
            return self.plan.resources.push(Resource {
                action: Action::NoOp,
                before: after,
                drift,
                ..resource
            });
        }
        resource.remarked.clone_from(&body.remarked);
        if action == Action::Replace {
            resource.replace_paths.clone_from(&body.replace_paths);
            resource.reason = resource
                .reason
                .or((!body.replace_paths.is_empty()).then_some("replace_because_cannot_update"));
        }
        match self.drifted.remove(&key) {
            Some(at) => {
                self.plan.resources[at] = Resource {
                    drift: self.plan.resources[at].drift,
                    ..resource
                }
            }
            None => self.plan.resources.push(resource),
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
    pub fn finish(self, name: &str, arena: &'a Bump) -> Result<Option<Plan<'a>>, Problem> {
        if self.is_old && !self.has_resources() {
            return Err(Problem::OldText);
        } else if self.is_bare() && self.ending == Ending::Open {
            return if self.failed { Err(Problem::FailedRun) } else { Ok(None) };
        }
        let warnings = self.warnings(name);
        let mut plan = Plan {
            name: name.to_owned(),
            from_text: true,
            warnings,
            ..self.plan
        };
        let mut masker = Masker::new(arena);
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
        let shown = Counts::of(&self.plan.resources);
        let said = if let Ending::Summary(counts) = self.ending {
            counts
        } else {
            Counts::default()
        };
        let mut warnings = Vec::new();
        if self.failed {
            warnings.push(errored(name));
        } else if self.ending == Ending::Open {
            warnings.push(partial(
                "fragment",
                format!("{name} holds only a part of a plan: it has no summary line. {PASTE_ALL}"),
            ));
        } else if shown != said {
            let message = format!(
                "The summary of {name} says {}, but its text shows {}. {PASTE_ALL}",
                said.words(),
                shown.words()
            );
            warnings.push(partial("summary-mismatch", message));
        } else if self.damaged {
            warnings.push(partial(
                "damaged-text",
                format!("Some lines of {name} are missing or cannot be read, so changes may be missed. {PASTE_ALL}"),
            ));
        }
        if self.targeted {
            warnings.push(targeted(name));
        }
        if self.plan.resources.iter().any(|resource| resource.deferred.is_some()) {
            warnings.push(partial(
                "deferred",
                format!("{name} puts off changes to a later plan. Apply this one, then plan again."),
            ));
        }
        if self.failed_check {
            warnings.push(note(
                "failed-check",
                format!("In {name}, a check fails. Terraform's warning says which."),
            ));
        }
        warnings
    }
}
