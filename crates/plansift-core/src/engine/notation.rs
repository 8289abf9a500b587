//! Writes a planned change as lines of a plan, with values in Terraform's notation.

use super::{Change, ChangeKind, Context, Diagnosis};
use crate::report::{Argument, PlanLine};
use crate::secrets::MASK;
use crate::value::{Path, Value};

/// How many arguments of a block that comes or goes are listed.
const MOST_ARGUMENTS: usize = 40;

/// One place in a resource, with what the plan has there before and after.
pub(crate) struct Sides<'a> {
    pub path: Path,
    pub before: Value<'a>,
    pub after: Value<'a>,
}

/// The lines of one change. Nothing for one that is not planned, or that is about the whole object.
pub(super) fn lines(change: &Change, diagnosis: &Diagnosis, cx: &Context) -> Vec<PlanLine> {
    if !change.is_planned() || change.path.is_empty() {
        return Vec::new();
    }
    let writer = Writer {
        cx,
        is_secret: change.simulated.is_none() && (diagnosis.is_secret || change.is_secret(cx)),
        shows_nested: diagnosis.shows_values,
    };
    if change.simulated.is_some() {
        let line = |sides: &Sides| writer.line(sides, diagnosis.device.clone());
        return change.printed.iter().map(line).collect();
    }
    let mut sides = Sides {
        path: change.path.clone(),
        before: change.before,
        after: change.after,
    };
    if change.kind == ChangeKind::Marks {
        (sides.before, sides.after) = (Value::WITHHELD, Value::WITHHELD);
    }
    if matches!((sides.before, sides.after), (Value::Hidden, Value::Hidden)) {
        return Vec::new();
    }
    // Where the block's name is what changes, the reader knows it by the old one.
    let name = if change.block_name == change.after {
        change.before
    } else {
        change.block_name
    };
    let has_name = name.text().is_some() && !change.block_name.is_null() && !writer.is_secret;
    vec![writer.line(&sides, has_name.then(|| cx.show(name)))]
}

struct Writer<'c, 'a> {
    cx: &'c Context<'a>,
    is_secret: bool,
    /// Whether the finding shows values. If not, neither does a line show what is nested in them.
    shows_nested: bool,
}

impl Writer<'_, '_> {
    fn line(&self, sides: &Sides, block: Option<String>) -> PlanLine {
        let is_block = sides.path.last().is_some_and(|step| step.index().is_some());
        let whole_block = match (sides.before, sides.after) {
            (Value::Null, only @ Value::Map(_)) | (only @ Value::Map(_), Value::Null) if is_block => Some(only),
            _ => None,
        };
        let shows_nested = self.shows_nested && whole_block.is_none() && !sides.after.is_unknown();
        let side = |value: Value| (!value.is_null()).then(|| self.value(value, shows_nested));
        PlanLine {
            path: sides.path.clone(),
            block,
            before: side(sides.before),
            after: side(sides.after),
            arguments: whole_block.map(|only| self.arguments(only)).unwrap_or_default(),
        }
    }

    fn value(&self, value: Value, shows_nested: bool) -> String {
        let masks_itself = value.holds_secret() && value.text().is_none();
        if self.is_secret && !masks_itself && !value.is_empty() && !value.is_unknown() {
            return MASK.to_owned();
        }
        self.folded(value, shows_nested)
    }

    fn folded(&self, value: Value, shows_nested: bool) -> String {
        let is_nested = |item: &Value| matches!(item.bare(), Value::List(_) | Value::Map(_));
        match value {
            Value::Map(_) if !shows_nested && !value.is_empty() => "{…}".to_owned(),
            Value::List(items) if !shows_nested && items.iter().any(is_nested) => "[…]".to_owned(),
            _ => self.cx.notation(value),
        }
    }

    /// The arguments that a block sets.
    fn arguments(&self, block: Value) -> Vec<Argument> {
        if self.is_secret && !block.holds_secret() {
            return Vec::new();
        }
        let is_set = |value: Value| !value.is_zero() && !value.is_unknown() && !value.is_hidden();
        let set = block.entries().iter().filter(|(_, value)| is_set(*value));
        let argument = |(name, value): &(&str, Value)| Argument {
            name: self.cx.show_text(name),
            value: if self.cx.secrets.hides(name) {
                MASK.to_owned()
            } else {
                self.folded(*value, false)
            },
        };
        set.take(MOST_ARGUMENTS).map(argument).collect()
    }
}
