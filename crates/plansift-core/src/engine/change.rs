//! One difference, with all that the engine has found out about it.

use super::{Attribute, Context, Read, Sides, Write};
use crate::diff::{Difference, Schema, equal_but_for_zeros};
use crate::report::{Action, Effect, Source};
use crate::value::{Node, Path, PathStep, Value};

/// A change's position among the changes of one reading.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct ChangeId(pub(super) usize);

/// What differs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum ChangeKind {
    /// A value, a list of plain values, or a block that comes or goes.
    Value,
    /// The order of a list's elements.
    Order,
    /// Only the way of saying "unset".
    Blank,
    /// Only the sensitive mark.
    Marks,
    /// The object comes, goes or changes as a whole. The path is empty.
    Object,
    /// Its address.
    Move,
    /// It enters state.
    Import,
}

/// Whether a change forces the resource's replacement.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Forces {
    No,
    /// The plan does not say what forces it, as plans did not before Terraform 0.15.3.
    Maybe,
    Yes,
}

/// One difference in the plan, in what the refresh read, or between the record and the configuration.
#[derive(Clone)]
pub(crate) struct Change<'a> {
    pub id: ChangeId,
    pub source: Source,
    pub kind: ChangeKind,
    /// An index refers to `after`, or to `before` for a block that is removed.
    pub path: Path,
    /// The same place, with the indices of `before`.
    pub(super) before_path: Path,
    pub row: &'static Attribute,
    /// The refreshed state of a planned change, and the stored state of a refresh.
    pub before: Value<'a>,
    /// The configuration of a planned change, and what a refresh read.
    pub after: Value<'a>,
    /// The nearest block of a list that the change is in, or is, on each side.
    pub blocks: (Value<'a>, Value<'a>),
    /// The name or key that tells the nearest named block from its siblings; null where there is none.
    pub block_name: Value<'a>,
    /// What the last apply stored, if the value has been changed outside Terraform since.
    pub stored: Option<Value<'a>>,
    /// What the record holds, where the row says where to look.
    pub server: Option<Value<'a>>,
    /// The element of the record that it is about, where its row does not lead there.
    pub element: Node<'a>,
    pub schema: Schema<'a>,
    pub forces: Forces,
    /// Its position among a simulator's own changes.
    pub simulated: Option<usize>,
    /// What the plan shows of a simulator's change, whose own values are hidden from the rules.
    pub(super) printed: &'a [Sides<'a>],
    /// What apply does about it. It is known by the time that rules run.
    pub applied: Applied,
}

/// What the steps do to one change.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Applied {
    pub effect: Effect,
    /// False if apply fails before it gets to the change.
    pub is_reached: bool,
    /// The position of the worst step that names it.
    pub(super) step: Option<usize>,
}

impl Applied {
    /// Whether the server does not get the change: it is ignored, or apply fails.
    pub fn is_thwarted(self) -> bool {
        matches!(self.effect, Effect::Ignored | Effect::Fails)
    }
}

impl<'a> Change<'a> {
    pub fn new(source: Source, path: Path, row: &'static Attribute, before: Value<'a>, after: Value<'a>) -> Self {
        let effect = match source {
            Source::Plan => Effect::None,
            Source::Refresh => Effect::StateOnly,
            Source::Server => Effect::Remains,
        };
        Self {
            id: ChangeId::default(),
            source,
            kind: ChangeKind::Value,
            before_path: path.clone(),
            path,
            row,
            before,
            after,
            blocks: (Value::Null, Value::Null),
            block_name: Value::Null,
            stored: None,
            server: None,
            element: Node::default(),
            schema: Schema::default(),
            forces: Forces::No,
            simulated: None,
            printed: &[],
            applied: Applied {
                effect,
                is_reached: true,
                step: None,
            },
        }
    }

    /// A difference that only the record shows: the server holds `held`, and state and configuration `wanted`.
    pub fn on_server(path: Path, row: &'static Attribute, wanted: Value<'a>, held: Value<'a>) -> Self {
        Self {
            server: Some(held),
            ..Self::new(Source::Server, path, row, wanted, wanted)
        }
    }

    pub fn about(self, element: Node<'a>) -> Self {
        Self { element, ..self }
    }

    pub fn named(self, block_name: Value<'a>) -> Self {
        Self { block_name, ..self }
    }

    /// Marks it as a simulator's change at this position, which the plan shows as `printed`.
    pub fn simulated(self, position: usize, printed: &'a [Sides<'a>]) -> Self {
        Self {
            simulated: Some(position),
            printed,
            ..self
        }
    }

    pub(super) fn of(difference: Difference<'a>, source: Source, row: &'static Attribute) -> Self {
        Self {
            kind: if difference.reordered {
                ChangeKind::Order
            } else {
                ChangeKind::Value
            },
            before_path: difference.before_path,
            blocks: difference.blocks,
            block_name: difference.block_name,
            schema: difference.schema,
            ..Self::new(source, difference.path, row, difference.before, difference.after)
        }
    }

    pub fn is_planned(&self) -> bool {
        self.source == Source::Plan
    }

    /// Whether it is a planned change to a value or to an order, which is what a provider acts on.
    pub fn is_edit(&self) -> bool {
        self.is_planned() && matches!(self.kind, ChangeKind::Value | ChangeKind::Order)
    }

    pub fn is_drift(&self) -> bool {
        self.stored.is_some()
    }

    /// Whether the plan asks again for what the last apply stored, which has been changed outside Terraform since.
    pub fn restores_stored(&self) -> bool {
        self.stored
            .is_some_and(|stored| equal_but_for_zeros(stored, self.after))
    }

    pub fn replaces(&self) -> bool {
        self.forces != Forces::No
    }

    /// Whether it is an edit in a replacement that something else forces.
    pub fn comes_along(&self, cx: &Context) -> bool {
        cx.resource.action == Action::Replace && self.is_edit() && !self.replaces()
    }

    /// The names on the path, without the indices.
    pub fn names(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.path.iter().filter_map(PathStep::key)
    }

    /// The top-level attribute.
    pub fn attribute(&self) -> &str {
        self.names().next().unwrap_or_default()
    }

    /// The last name on the path.
    pub fn leaf(&self) -> &str {
        self.names().next_back().unwrap_or_default()
    }

    /// Whether it is a whole block of a list.
    pub fn is_block(&self) -> bool {
        matches!(self.path.last(), Some(PathStep::Index(_)))
    }

    pub fn adds_block(&self) -> bool {
        self.is_block() && self.before.is_null()
    }

    pub fn removes_block(&self) -> bool {
        self.is_block() && self.after.is_null()
    }

    /// The nearest block as it is planned or read, or as it was if it goes.
    pub fn block(&self) -> Value<'a> {
        if self.blocks.1.is_null() {
            self.blocks.0
        } else {
            self.blocks.1
        }
    }

    /// Whether it is, or is inside, a block of a list.
    pub fn is_nested(&self) -> bool {
        self.path.iter().any(|step| step.key().is_none())
    }

    /// Whether the last name is the provider's, and not a map's key.
    pub fn is_argument(&self) -> bool {
        matches!(self.path[..], [_] | [.., PathStep::Index(_), _])
    }

    /// Both values, if both are strings.
    pub fn texts(&self) -> Option<(&'a str, &'a str)> {
        match (self.before.bare(), self.after.bare()) {
            (Value::Text(before), Value::Text(after)) => Some((before, after)),
            _ => None,
        }
    }

    pub fn write(&self, cx: &Context) -> Write {
        self.row.write(cx.release)
    }

    /// Whether the next refresh brings the difference back if the server stays as it is.
    pub fn is_read_back(&self, cx: &Context) -> bool {
        let held = self.server.unwrap_or(self.before);
        match self.row.read_on(cx) {
            Read::Always | Read::Loosely => true,
            Read::IfPresent if !self.is_argument() && !self.is_nested() => !cx.before(self.attribute()).is_zero(),
            Read::IfPresent => !held.is_zero(),
            // A block that state names is read whole.
            Read::IfStated if self.is_nested() && self.is_argument() && !self.is_block() => true,
            Read::IfStated => !self.after.is_zero() && (!held.is_zero() || !self.is_block()),
            Read::Never => false,
        }
    }

    /// Whether no value of it may be shown.
    pub fn is_secret(&self, cx: &Context) -> bool {
        let is_named_secret = cx.spec.whole_change.is_some() && cx.secrets.hides(cx.resource.name);
        let holds_secret = self.kind != ChangeKind::Object && (self.before.holds_secret() || self.after.holds_secret());
        is_named_secret || holds_secret || cx.is_secret_path(&self.path)
    }
}
