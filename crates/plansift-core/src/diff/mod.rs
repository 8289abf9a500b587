//! The differences between two values, with the blocks of a list paired by what they are, not where they are.

mod pair;
mod schema;

pub(crate) use pair::Identity;
pub(crate) use schema::Schema;

pub(crate) use crate::value::fields;

use self::pair::Pairing;
use crate::report::Step;
use crate::value::{Map, Path, Value};

/// One value that differs.
#[derive(Debug, Clone)]
pub(crate) struct Difference<'a> {
    /// An index refers to `after`, or to `before` for a block that is removed.
    pub path: Path,
    /// The same place, with the indices of `before`.
    pub before_path: Path,
    pub before: Value<'a>,
    pub after: Value<'a>,
    /// The values are lists, and it is the order of their elements that differs.
    pub reordered: bool,
    /// What the schema says of the value.
    pub schema: Schema<'a>,
    /// The nearest block of a list that the value is in, or is, on each side.
    pub blocks: (Value<'a>, Value<'a>),
    /// The name or key that tells the nearest named block from its siblings; null when there is none.
    pub block_name: Value<'a>,
    /// A secret holds the value, which carries no mark of its own.
    pub is_in_secret: bool,
}

/// What is known of the values that are compared.
pub(crate) struct Options<'o, 'a> {
    pub schema: Schema<'a>,
    /// What tells the blocks of the list at a path apart.
    pub identity: &'o dyn Fn(&[Step]) -> Identity,
    /// Whether a secret is compared part by part. Its keys then show in the paths.
    pub opens_secrets: bool,
}

impl<'a> Difference<'a> {
    /// Two values taken whole.
    pub fn at(path: Path, before: Value<'a>, after: Value<'a>) -> Self {
        Self {
            before_path: path.clone(),
            path,
            before,
            after,
            reordered: false,
            schema: Schema::default(),
            blocks: (Value::Null, Value::Null),
            block_name: Value::Null,
            is_in_secret: false,
        }
    }
}

/// Every difference between two objects, down to the values. A block that comes or goes whole is one difference, and
/// so is a list of plain values, and a secret.
pub(crate) fn differences<'a>(before: Value<'a>, after: Value<'a>) -> Vec<Difference<'a>> {
    let options = Options {
        schema: Schema::default(),
        identity: &|_| Identity::Likeness,
        opens_secrets: false,
    };
    differences_under(Path::new(), before, after, &options)
}

/// As [`differences`], for the two values at `path`.
pub(crate) fn differences_under<'a>(
    path: Path,
    before: Value<'a>,
    after: Value<'a>,
    options: &Options<'_, 'a>,
) -> Vec<Difference<'a>> {
    let mut walk = Walk {
        options,
        here: Difference::at(path, Value::Null, Value::Null),
        found: Vec::new(),
    };
    walk.descend(options.schema, before, after);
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

/// The keys under which two maps differ in more than how they spell "unset".
pub(crate) fn changed_keys<'a>(a: Value<'a>, b: Value<'a>) -> impl Iterator<Item = &'a str> {
    fields(a, b)
        .filter(|(_, a, b)| !equal_but_for_zeros(*a, *b))
        .map(|(key, ..)| key)
}

struct Walk<'w, 'a> {
    options: &'w Options<'w, 'a>,
    /// The place that the walk has got to.
    here: Difference<'a>,
    found: Vec<Difference<'a>>,
}

impl<'a> Walk<'_, 'a> {
    fn descend(&mut self, schema: Schema<'a>, before: Value<'a>, after: Value<'a>) {
        if before == after {
            return;
        }
        let known = self.found.len();
        let was_in_secret = self.here.is_in_secret;
        let mut sides = (before, after);
        if self.options.opens_secrets && (matches!(before, Value::Secret(_)) || matches!(after, Value::Secret(_))) {
            self.here.is_in_secret = true;
            sides = (before.bare(), after.bare());
        }
        let is_plain_map = |map: Value| {
            map.entries()
                .iter()
                .all(|(_, value)| matches!(value.bare(), Value::Text(_)))
        };
        let is_compared = match sides {
            (old @ Value::Map(_), new @ Value::Map(_)) => {
                self.maps(schema, old, new);
                true
            }
            (Value::Null, map @ Value::Map(_)) | (map @ Value::Map(_), Value::Null)
                if self.here.path.is_empty() || is_plain_map(map) =>
            {
                self.maps(schema, sides.0, sides.1);
                false
            }
            (old @ (Value::List(_) | Value::Null), new @ (Value::List(_) | Value::Null)) => {
                self.lists(schema, old, new);
                false
            }
            _ => false,
        };
        self.here.is_in_secret = was_in_secret;
        if !is_compared && self.found.len() == known {
            self.note(schema, before, after, false);
        }
    }

    fn maps(&mut self, schema: Schema<'a>, before: Value<'a>, after: Value<'a>) {
        for (key, before, after) in fields(before, after).filter(|(_, before, after)| before != after) {
            self.enter(Step::Key(key.to_owned()), Step::Key(key.to_owned()));
            self.descend(schema.field(key), before, after);
            self.leave();
        }
    }

    fn lists(&mut self, schema: Schema<'a>, before: Value<'a>, after: Value<'a>) {
        let (old, new) = (before.items(), after.items());
        let mut shown = old.iter().chain(new).filter(|item| !matches!(item, Value::Hidden));
        if !shown.all(|item| matches!(item.bare(), Value::Map(_))) {
            return self.note(schema, before, after, pair::is_permutation(old, new));
        }
        let known = self.found.len();
        let (outer_blocks, outer_name) = (self.here.blocks, self.here.block_name);
        let identity = (self.options.identity)(&self.here.path);
        let pairing = Pairing::of(old, new, identity);
        for (from, to) in pairing.all() {
            let was = from.map_or(Value::Null, |at| old[at]);
            let is = to.map_or(Value::Null, |at| new[at]);
            let own = if to.is_some() { is } else { was };
            self.here.blocks = (was, is);
            self.here.block_name = identity.of(own).or_else(|| pair::name_of(own)).unwrap_or(outer_name);
            if self.here.is_in_secret || matches!(own, Value::Secret(_)) {
                self.here.block_name = Value::Null;
            }
            let (index, before_index) = (to.or(from).unwrap_or_default(), from.or(to).unwrap_or_default());
            self.enter(Step::Index(index), Step::Index(before_index));
            match (from, to) {
                (Some(_), Some(_)) => self.descend(schema.element(), was, is),
                (None, _) if identity == Identity::Single && !is.is_zero() => {
                    self.descend(schema.element(), Value::Map(Map::default()), is)
                }
                _ => self.note(schema.element(), was, is, false),
            }
            self.leave();
        }
        (self.here.blocks, self.here.block_name) = (outer_blocks, outer_name);

        // An edit moves an element of a set, so where this may be one, only the untouched elements tell of order.
        let edited = self.found.len() > known;
        let telling = |(from, to): &(usize, usize)| schema.is_set() == Some(false) || old[*from] == new[*to];
        let moved = !pairing.pairs().filter(telling).is_sorted();
        if moved && !(edited && schema.is_set() == Some(true)) {
            self.note(schema, before, after, true);
        }
    }

    fn enter(&mut self, step: Step, before_step: Step) {
        self.here.path.push(step);
        self.here.before_path.push(before_step);
    }

    fn leave(&mut self) {
        self.here.path.pop();
        self.here.before_path.pop();
    }

    fn note(&mut self, schema: Schema<'a>, before: Value<'a>, after: Value<'a>, reordered: bool) {
        self.found.push(Difference {
            before,
            after,
            reordered,
            schema,
            ..self.here.clone()
        });
    }
}
