//! Splits a changed attribute into single changes: one key of a map, one block of a list, or the whole value.

use rustc_hash::{FxHashMap, FxHashSet};

use super::table::{Field, Shape};
use crate::diff::keys;
use crate::report::Step;
use crate::value::{Path, Value};

/// One change.
#[derive(Clone)]
pub(super) struct Part<'o> {
    pub field: &'static Field,
    pub at: At<'o>,
    /// For a block, the whole block; null where it is added or removed.
    pub before: Value<'o>,
    pub after: Value<'o>,
    /// The arguments that differ, where one block is edited.
    pub edited: Vec<&'o str>,
}

/// Where in its attribute a change is.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum At<'o> {
    Whole,
    Key(&'o str),
    /// A block's position in `after`, or in `before` for a removal.
    Block(usize),
    /// The same members or blocks, in another order.
    Order,
}

impl<'o> Part<'o> {
    pub fn whole(field: &'static Field, before: Value<'o>, after: Value<'o>) -> Self {
        Self {
            field,
            at: At::Whole,
            before,
            after,
            edited: Vec::new(),
        }
    }

    pub fn path(&self) -> Path {
        let mut path = path![self.field.name];
        match self.at {
            At::Key(key) => path.push(Step::Key(key.to_owned())),
            At::Block(index) => path.push(Step::Index(index)),
            At::Whole | At::Order => {}
        }
        if let [only] = self.edited[..] {
            path.push(Step::Key(only.to_owned()));
        }
        path
    }

    /// Of a block, the value that the path ends in.
    pub fn narrow<'v>(&self, value: Value<'v>) -> Value<'v> {
        if let [only] = self.edited[..] {
            value.get(only)
        } else {
            value
        }
    }

    /// Whether two parties agree on everything that this change is about.
    pub fn agree(&self, a: Value, b: Value) -> bool {
        if self.edited.is_empty() {
            same(a, b)
        } else {
            self.edited.iter().all(|key| same(a.get(key), b.get(key)))
        }
    }
}

/// Another party's value for an attribute, indexed so that the counterpart of each change is found at once.
pub(super) struct Side<'o> {
    value: Value<'o>,
    by_identity: FxHashMap<&'o str, Value<'o>>,
    by_content: FxHashMap<String, Value<'o>>,
}

impl<'o> Side<'o> {
    pub fn new(field: &Field, value: Value<'o>) -> Self {
        let blocks = || value.items().iter().copied().filter(|item| !item.entries().is_empty());
        Self {
            value,
            by_identity: blocks()
                .filter_map(|block| Some((field.identity(block)?.str(), block)))
                .collect(),
            by_content: blocks().map(|block| (fingerprint(block), block)).collect(),
        }
    }

    /// The counterpart of a change: null where there is none, and `None` where the block cannot be told.
    pub fn find(&self, part: &Part<'o>) -> Option<Value<'o>> {
        let own = if part.before.is_null() { part.after } else { part.before };
        let copy = |block| self.by_content.get(&fingerprint(block)).copied();
        match (part.at, part.field.identity(own)) {
            (At::Whole | At::Order, _) => Some(self.value),
            (At::Key(key), _) => Some(self.value.get(key)),
            (At::Block(_), Some(identity)) => Some(self.by_identity.get(identity.str()).copied().unwrap_or_default()),
            _ if part.edited.is_empty() => Some(copy(own).unwrap_or_default()),
            _ if self.value.items().len() <= 1 => Some(self.value.at(0)),
            _ => copy(own).or_else(|| copy(part.after)),
        }
    }
}

/// The changes between two values of an attribute. Null against empty is none.
pub(super) fn split<'o>(field: &'static Field, before: Value<'o>, after: Value<'o>) -> Vec<Part<'o>> {
    if crate::diff::equal_but_for_zeros(before, after) {
        return Vec::new();
    }
    let whole = Part::whole(field, before, after);
    let is_map = |value: Value| matches!(value.bare(), Value::Map(_));
    if after.is_unknown() || field.name == "timeouts" {
        vec![whole]
    } else if is_map(before) || is_map(after) {
        let part = |key| Part {
            at: At::Key(key),
            ..Part::whole(field, before.get(key), after.get(key))
        };
        keys(before, after)
            .map(part)
            .filter(|part| !same(part.before, part.after))
            .collect()
    } else if is_map(before.at(0)) || is_map(after.at(0)) {
        let parts = blocks(field, before.items(), after.items());
        if parts.is_empty() {
            vec![Part { at: At::Order, ..whole }]
        } else {
            parts
        }
    } else {
        let is_order = !before.items().is_empty() && same(before, after);
        vec![if is_order {
            Part { at: At::Order, ..whole }
        } else {
            whole
        }]
    }
}

/// Pairs equal blocks wherever they stand, then the rest by identity or position, so that a shift is no change.
fn blocks<'o>(field: &'static Field, before: &[Value<'o>], after: &[Value<'o>]) -> Vec<Part<'o>> {
    let mut unpaired: FxHashMap<String, Vec<usize>> = FxHashMap::default();
    for (index, block) in before.iter().enumerate().rev() {
        unpaired.entry(fingerprint(*block)).or_default().push(index);
    }
    let is_new = |index: &usize| {
        unpaired
            .get_mut(&fingerprint(after[*index]))
            .and_then(Vec::pop)
            .is_none()
    };
    let new: Vec<_> = (0..after.len()).filter(is_new).collect();
    let mut old: Vec<_> = unpaired.into_values().flatten().collect();
    old.sort_unstable();

    let name = |blocks: &[Value<'o>], index: usize| match field.identity(blocks[index]) {
        Some(identity) => (identity.str(), 0),
        None => ("", index),
    };
    let mut by_name: FxHashMap<_, _> = old.iter().map(|index| (name(before, *index), *index)).collect();
    // Roles are never added in place, so one that has no namesake is renamed.
    let by_position = field.name == "role" && before.len() == after.len();
    let (mut parts, mut paired) = (Vec::new(), FxHashSet::default());
    for index in new {
        let twin = if by_position {
            old.binary_search(&index).ok().map(|_| index)
        } else {
            by_name.remove(&name(after, index))
        };
        let was = twin.map_or(Value::Null, |twin| before[twin]);
        paired.extend(twin);
        let differs =
            |key: &&str| !is_computed(key, after[index].get(key)) && !same(was.get(key), after[index].get(key));
        let edited: Vec<_> = keys(was, after[index])
            .filter(|key| twin.is_some() && differs(key))
            .collect();
        if twin.is_none() || !edited.is_empty() {
            parts.push(Part {
                field,
                at: At::Block(index),
                before: was,
                after: after[index],
                edited,
            });
        }
    }
    let removed = old.into_iter().filter(|index| !paired.contains(index));
    parts.extend(removed.map(|index| Part {
        at: At::Block(index),
        ..Part::whole(field, before[index], Value::Null)
    }));
    parts
}

fn is_computed(key: &str, value: Value) -> bool {
    key.starts_with("computed_") || key == "id" && value.is_unknown()
}

/// Whether two values are the same to the provider: unset is unset however it is spelt, and lists of values are sets.
pub(super) fn same(a: Value, b: Value) -> bool {
    match (a, b) {
        (Value::Text(a), Value::Text(b)) => a == b,
        _ => fingerprint(a) == fingerprint(b),
    }
}

/// A text that is equal for values that are [`same`]. It holds secrets, and is never shown.
pub(super) fn fingerprint(value: Value) -> String {
    let parts: Vec<String> = match value.bare() {
        Value::Unknown => return "\u{1}".to_owned(),
        Value::Hidden if value == Value::WITHHELD_CHANGED => return "\u{2}".to_owned(),
        Value::Hidden if value.holds_secret() => return "\u{3}".to_owned(),
        Value::List(items) => {
            let mut prints: Vec<_> = items.iter().map(|item| fingerprint(*item)).collect();
            if items.iter().all(|item| item.text().is_some()) {
                prints.sort_unstable();
            }
            prints
        }
        Value::Map(map) => {
            let kept = map.entries().iter().filter(|(key, value)| !is_computed(key, *value));
            let prints = kept
                .map(|(key, value)| (key, fingerprint(*value)))
                .filter(|(_, print)| !print.is_empty());
            prints.map(|(key, print)| format!("{key}={print}")).collect()
        }
        _ if value.is_zero() => return String::new(),
        _ => return value.str().to_owned(),
    };
    parts
        .iter()
        .flat_map(|part| [part.len().to_string(), ":".to_owned(), part.clone()])
        .collect()
}

/// Whether `whole` has everything that `wanted` sets, as far as a record can tell.
///
/// Text that the server escapes, and values that the plan withholds, are given the benefit of the doubt.
pub(super) fn holds(whole: Value, wanted: Value) -> bool {
    match wanted.bare() {
        _ if whole.is_hidden() => true,
        Value::Map(map) => map.entries().iter().all(|(key, value)| holds(whole.get(key), *value)),
        Value::List(items) if items.iter().all(|item| item.text().is_some()) => {
            let members: FxHashSet<_> = ids(whole).collect();
            // Old releases read a missing list as the id 0.
            ids(wanted).all(|id| members.contains(id) || id == "0" && whole.is_null())
        }
        Value::List(items) => items
            .iter()
            .enumerate()
            .all(|(index, item)| holds(whole.at(index), *item)),
        Value::Text(text) if text.contains(['\\', '\t', '"']) => true,
        _ if wanted.is_zero() || wanted.text().is_none_or(|text| text == "-1") => true,
        _ => whole.str().trim() == wanted.str().trim(),
    }
}

/// The members of a list of ids or addresses.
pub(super) fn ids(list: Value<'_>) -> impl Iterator<Item = &str> {
    list.items().iter().filter_map(|item| item.text())
}

/// The members of `list` that `other` lacks.
pub(super) fn beyond<'v>(list: Value<'v>, other: Value) -> Vec<&'v str> {
    let others: FxHashSet<_> = ids(other).collect();
    ids(list).filter(|id| !others.contains(id)).collect()
}

/// The parts of an attribute that the plan leaves as it is, each with the configuration's value on both sides.
pub(super) fn unchanged<'o>(field: &'static Field, value: Value<'o>) -> Vec<Part<'o>> {
    let part = |at, value| Part {
        at,
        ..Part::whole(field, value, value)
    };
    match field.shape {
        Shape::Keys => value
            .entries()
            .iter()
            .map(|(key, value)| part(At::Key(key), *value))
            .collect(),
        _ => vec![part(At::Whole, value)],
    }
}
