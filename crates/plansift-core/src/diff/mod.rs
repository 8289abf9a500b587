//! The differences between two values, with the blocks of a list paired by what they are, not where they are.

mod pair;
mod schema;

pub(crate) use schema::Schema;

use std::cmp::Ordering;

use self::pair::Pairing;
use crate::report::Step;
use crate::value::{Path, Value};

/// One value that differs.
#[derive(Debug, Clone)]
pub(crate) struct Difference<'a> {
    /// An index refers to `after`, or to `before` for a block that is removed.
    pub path: Path,
    pub before: Value<'a>,
    pub after: Value<'a>,
    /// The values are lists, and it is the order of their elements that differs.
    pub reordered: bool,
    /// What the schema says of the value.
    pub schema: Schema<'a>,
    /// The name or key that tells the nearest enclosing block from its siblings; null when it has none.
    pub block: Value<'a>,
}

impl<'a> Difference<'a> {
    /// Two values taken whole, for a model that has paired them itself.
    pub fn at(path: Path, before: Value<'a>, after: Value<'a>) -> Self {
        Self {
            path,
            before,
            after,
            reordered: false,
            schema: Schema::default(),
            block: Value::Null,
        }
    }
}

/// Every difference between two objects, down to the values. A block that comes or goes whole is one difference, and
/// so is a list of plain values, and a secret.
pub(crate) fn differences<'a>(before: Value<'a>, after: Value<'a>) -> Vec<Difference<'a>> {
    differences_under(Path::new(), Schema::default(), before, after)
}

/// As [`differences`], for the two values at `path`, whose schema may be known.
pub(crate) fn differences_under<'a>(
    path: Path,
    schema: Schema<'a>,
    before: Value<'a>,
    after: Value<'a>,
) -> Vec<Difference<'a>> {
    let mut walk = Walk {
        path,
        block: Value::Null,
        found: Vec::new(),
    };
    walk.descend(schema, before, after);
    walk.found
}

/// Whether two values are equal once null, `""`, `0`, `false`, `[]` and `{}` all count as "unset".
pub(crate) fn equal_but_for_zeros(a: Value, b: Value) -> bool {
    equal_where(a, b, &|a, b| a.is_zero() && b.is_zero())
}

/// Whether two values have the same shape, and are equal in each part that `excused` does not pass.
pub(crate) fn equal_where(a: Value, b: Value, excused: &impl Fn(Value, Value) -> bool) -> bool {
    excused(a, b)
        || match (a.bare(), b.bare()) {
            (Value::List(a), Value::List(b)) => {
                a.len() == b.len() && a.iter().zip(b).all(|(a, b)| equal_where(*a, *b, excused))
            }
            (Value::Map(_), Value::Map(_)) => fields(a, b).all(|(_, a, b)| equal_where(a, b, excused)),
            _ => a == b,
        }
}

/// The keys of either map, each once.
pub(crate) fn keys<'a>(a: Value<'a>, b: Value<'a>) -> impl Iterator<Item = &'a str> {
    fields(a, b).map(|(key, ..)| key)
}

/// The keys of either map in order, each with its value on both sides.
pub(crate) fn fields<'a>(a: Value<'a>, b: Value<'a>) -> impl Iterator<Item = (&'a str, Value<'a>, Value<'a>)> {
    let (mut left, mut right) = (a.entries().iter().peekable(), b.entries().iter().peekable());
    std::iter::from_fn(move || {
        let order = match (left.peek(), right.peek()) {
            (Some((l, _)), Some((r, _))) => l.cmp(r),
            (Some(_), None) => Ordering::Less,
            (None, _) => Ordering::Greater,
        };
        match order {
            Ordering::Less => left.next().map(|&(key, value)| (key, value, b.get(key))),
            Ordering::Greater => right.next().map(|&(key, value)| (key, a.get(key), value)),
            Ordering::Equal => left.next().zip(right.next()).map(|(l, r)| (l.0, l.1, r.1)),
        }
    })
}

/// The keys under which two maps differ in more than how they spell "unset".
pub(crate) fn changed_keys<'a>(a: Value<'a>, b: Value<'a>) -> impl Iterator<Item = &'a str> {
    fields(a, b)
        .filter(|(_, a, b)| !equal_but_for_zeros(*a, *b))
        .map(|(key, ..)| key)
}

struct Walk<'a> {
    path: Path,
    block: Value<'a>,
    found: Vec<Difference<'a>>,
}

impl<'a> Walk<'a> {
    fn descend(&mut self, schema: Schema<'a>, before: Value<'a>, after: Value<'a>) {
        if before == after {
            return;
        }
        let known = self.found.len();
        match (before, after) {
            (Value::Map(_), Value::Map(_)) => return self.maps(schema, before, after),
            (Value::Null, map @ Value::Map(_)) | (map @ Value::Map(_), Value::Null)
                if self.path.is_empty() || map.entries().iter().all(|(_, value)| matches!(value, Value::Text(_))) =>
            {
                self.maps(schema, before, after);
            }
            (Value::List(_) | Value::Null, Value::List(_) | Value::Null) => self.lists(schema, before, after),
            _ => {}
        }
        if self.found.len() == known {
            self.note(schema, before, after, false);
        }
    }

    fn maps(&mut self, schema: Schema<'a>, before: Value<'a>, after: Value<'a>) {
        for (key, before, after) in fields(before, after).filter(|(_, before, after)| before != after) {
            self.path.push(Step::Key(key.to_owned()));
            self.descend(schema.field(key), before, after);
            self.path.pop();
        }
    }

    fn lists(&mut self, schema: Schema<'a>, before: Value<'a>, after: Value<'a>) {
        let (old, new) = (before.items(), after.items());
        let mut shown = old.iter().chain(new).filter(|item| !matches!(item, Value::Hidden));
        if !shown.all(|item| matches!(item.bare(), Value::Map(_))) {
            return self.note(schema, before, after, pair::is_permutation(old, new));
        }
        let (known, outer, pairing) = (self.found.len(), self.block, Pairing::of(old, new));
        for (from, to) in pairing.all() {
            let (was, is) = (
                from.map_or(Value::Null, |at| old[at]),
                to.map_or(Value::Null, |at| new[at]),
            );
            self.block = pair::name_of(if to.is_some() { is } else { was }).unwrap_or(outer);
            self.path.push(Step::Index(to.or(from).unwrap_or_default()));
            match (from, to) {
                (Some(_), Some(_)) => self.descend(schema.element(), was, is),
                _ => self.note(schema.element(), was, is, false),
            }
            self.path.pop();
        }
        self.block = outer;

        // An edit moves an element of a set, so where this may be one, only the untouched elements tell of order.
        let edited = self.found.len() > known;
        let telling = |(from, to): &(usize, usize)| schema.is_set() == Some(false) || old[*from] == new[*to];
        let moved = !pairing.pairs().filter(telling).is_sorted();
        if moved && !(edited && schema.is_set() == Some(true)) {
            self.note(schema, before, after, true);
        }
    }

    fn note(&mut self, schema: Schema<'a>, before: Value<'a>, after: Value<'a>, reordered: bool) {
        self.found.push(Difference {
            path: self.path.clone(),
            before,
            after,
            reordered,
            schema,
            block: self.block,
        });
    }
}
