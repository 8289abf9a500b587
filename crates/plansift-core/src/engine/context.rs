//! What rules and hooks may read.

use std::cell::Cell;
use std::ops::Deref;

use bumpalo::Bump;

use super::releases::Release;
use super::{Change, PlanIndex, Releases, ResourceSpec};
use crate::evidence::Evidence;
use crate::plan::{Plan, Resource};
use crate::report::{Action, Source};
use crate::secrets::Secrets;
use crate::value::{Node, Path, PathStep, Value};

/// Among more blocks than this, the one that sets an argument is not looked for.
const MOST_SEARCHED: usize = 64;

/// One plan, with the run's evidence and secrets.
#[derive(Clone, Copy)]
pub(crate) struct Inputs<'a> {
    pub plan: &'a Plan<'a>,
    pub evidence: &'a Evidence<'a>,
    pub secrets: &'a Secrets,
    pub index: &'a PlanIndex,
}

/// One reading of one resource: one release of its provider, and one guess at what the inputs do not show.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub(super) inputs: Inputs<'a>,
    pub resource: &'a Resource<'a>,
    pub spec: &'static ResourceSpec,
    /// The object's record, if the run has one that fits the plan.
    pub record: Option<Node<'a>>,
    /// The release that this reading assumes.
    pub release: Release<'a>,
    /// All the releases that the inputs allow.
    pub releases: &'a Releases,
    /// The provider takes null, `""`, `0`, `false`, `[]` and `{}` all for "unset".
    pub legacy_sdk: bool,
    /// The resource's changes from every source. They are not known yet when a hook is asked for changes.
    pub changes: &'a [Change<'a>],
    /// The plan changes some value of the resource that is known, or that the configuration sets.
    pub has_known_edit: bool,
    /// Holds values that are made for this reading.
    pub arena: &'a Bump,
    pub(super) supposition: &'a Supposition,
}

/// A question that a reading may have to guess the answer to.
#[derive(Clone, Copy)]
enum Question {
    UnseenDevice = 1,
    OlderServer = 2,
}

/// The questions that one reading answers with yes, and those that anything has asked, each as a set of bits.
#[derive(Default)]
pub(super) struct Supposition {
    pub holds: u8,
    pub asked: Cell<u8>,
}

impl Supposition {
    /// The bits of all questions.
    pub const ALL: u8 = Question::UnseenDevice as u8 | Question::OlderServer as u8;

    fn answer(&self, question: Question) -> bool {
        self.asked.set(self.asked.get() | question as u8);
        self.holds & question as u8 != 0
    }
}

/// What the configuration says of one value.
#[derive(Clone, Copy)]
pub(crate) enum Written<'a> {
    /// Certainly nothing.
    Unset,
    /// The expression for the value, or for the collection that holds it.
    As(Value<'a>),
    /// The plan has no configuration, or a `dynamic` block may hide the answer.
    Untold,
}

impl<'a> Deref for Context<'a> {
    type Target = Inputs<'a>;

    fn deref(&self) -> &Inputs<'a> {
        &self.inputs
    }
}

impl<'a> Context<'a> {
    /// An attribute in the refreshed state.
    pub fn before(&self, attribute: &str) -> Value<'a> {
        self.resource.before.get(attribute)
    }

    /// An attribute as planned.
    pub fn after(&self, attribute: &str) -> Value<'a> {
        self.resource.after.get(attribute)
    }

    /// The object's record, or one with nothing in it.
    pub fn record_or_empty(&self) -> Node<'a> {
        self.record.unwrap_or_default()
    }

    /// Whether the object exists, and apply leaves it or updates it in place.
    pub fn keeps_object(&self) -> bool {
        matches!(self.resource.action, Action::NoOp | Action::Update) && !self.resource.before.is_null()
    }

    /// Whether the provider's update runs. Terraform does not call it for a sensitive mark alone.
    pub fn runs_update(&self) -> bool {
        let resource = self.resource;
        resource.action == Action::Update && (resource.remarked.is_empty() || resource.before != resource.after)
    }

    /// A change that apply makes although the plan has no line for it, under the row of its path.
    pub fn implied_change(&self, path: Path, before: Value<'a>, after: Value<'a>) -> Change<'a> {
        let row = self.spec.row(&path);
        Change::new(Source::Plan, path, row, before, after)
    }

    /// As [`Change::on_server`], under the row of its path.
    pub fn unseen_change(&self, path: Path, wanted: Value<'a>, held: Value<'a>) -> Change<'a> {
        let row = self.spec.row(&path);
        Change::on_server(path, row, wanted, held)
    }

    /// The planned changes to values and orders.
    pub fn edits(&self) -> impl Iterator<Item = &'a Change<'a>> + use<'a> {
        self.changes.iter().filter(|change| change.is_edit())
    }

    /// The object's id as a word of a shell command, or a placeholder where the text does not show it.
    pub fn shell_id(&self) -> String {
        crate::quote::shell(self.resource.id().unwrap_or("ID"))
    }

    /// Whether this reading takes it that the server has something that the inputs neither show nor rule out. Once
    /// this is asked, the resource is read both ways.
    pub fn supposes_unseen(&self) -> bool {
        self.supposition.answer(Question::UnseenDevice)
    }

    /// Whether this reading takes the server to be from before a change in its behaviour, where no record tells. Once
    /// this is asked, the resource is read both ways.
    pub fn supposes_older_server(&self) -> bool {
        self.supposition.answer(Question::OlderServer)
    }

    /// The expressions of the resource's block; null where the plan has no configuration.
    pub fn expressions(&self) -> Value<'a> {
        self.plan.configuration.entry(self.resource).get("expressions")
    }

    /// What the configuration says of a changed value.
    pub fn written(&self, change: &Change) -> Written<'a> {
        let entry = self.plan.configuration.entry(self.resource);
        if entry.is_null() {
            return Written::Untold;
        }
        let mut expressions = entry.get("expressions");
        let mut planned = self.resource.after;
        let mut steps = change.path.iter();
        while let Some(PathStep::Key(name)) = steps.next() {
            let here = expressions.get(name);
            planned = planned.get(name);
            match here {
                Value::Null if steps.len() == 0 && !may_be_dynamic(change) => return Written::Unset,
                Value::List(blocks) if blocks.len() == planned.items().len() => {
                    let [PathStep::Index(index), PathStep::Key(argument), ..] = steps.as_slice() else {
                        return Written::Untold;
                    };
                    steps.next();
                    // A set is planned in another order than it is written, so any block that sets the argument counts.
                    let mut candidates = blocks.get(*index).into_iter().chain(blocks.iter().take(MOST_SEARCHED));
                    expressions = candidates
                        .find(|block| block.has(argument))
                        .copied()
                        .unwrap_or_default();
                    if expressions.is_null() && blocks.len() > MOST_SEARCHED {
                        return Written::Untold;
                    }
                    planned = planned.at(*index);
                }
                Value::Map(_) if here.is_empty() || here.has("references") || here.has("constant_value") => {
                    return Written::As(here);
                }
                Value::Map(_) => expressions = here,
                _ => return Written::Untold,
            }
        }
        Written::Untold
    }
}

/// Whether a `dynamic` block, which the plan's configuration leaves out, could have made the value.
fn may_be_dynamic(change: &Change) -> bool {
    let is_blocks = |value: Value| match value.bare() {
        Value::List(items) => items.first().is_none_or(|item| matches!(item.bare(), Value::Map(_))),
        _ => false,
    };
    !change.schema.is_computed() && (is_blocks(change.before) || is_blocks(change.after))
}
