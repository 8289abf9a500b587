//! Attribute values and record trees. Both are `Copy`, and borrow from the inputs or from the run's arena.

/// Builds a path from names and indices: `path!["disk", 1, "target"]`.
macro_rules! path {
    ($($step:expr),* $(,)?) => {
        $crate::value::Path::from([$($crate::value::IntoStep::into_step($step)),*])
    };
}

mod node;

pub(crate) use node::Node;

use std::cmp::Ordering;

use crate::report::Step;
pub(crate) use crate::report::Step as PathStep;

/// A path into a resource's attributes.
pub(crate) type Path = Vec<Step>;

/// One attribute's value.
///
/// The accessors see through [`Value::Secret`], so that rules can reason about a secret. There is no `Display`:
/// a value reaches the report through [`Context::show`](crate::engine::Context::show), which masks it.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) enum Value<'a> {
    /// Null, or absent.
    #[default]
    Null,
    Bool(bool),
    /// A number, with its digits as they were written.
    Number(&'a str),
    Text(&'a str),
    List(&'a [Value<'a>]),
    Map(Map<'a>),
    /// Known only after apply.
    Unknown,
    /// Left out of the plan's text: unchanged, or, inside a `Secret`, withheld.
    Hidden,
    /// Marked as sensitive, or held under a secret-looking name.
    Secret(&'a Value<'a>),
}

/// An object or a map, sorted by key.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Map<'a> {
    entries: &'a [(&'a str, Value<'a>)],
    partial: bool,
}

impl<'a> Map<'a> {
    /// A map that holds all of its keys.
    pub fn new(entries: &'a mut [(&'a str, Value<'a>)]) -> Self {
        if !entries.is_sorted_by_key(|(key, _)| *key) {
            entries.sort_by_key(|(key, _)| *key);
        }
        Self {
            entries,
            partial: false,
        }
    }

    /// Says whether plan text left keys out. Any key that is absent then reads as [`Value::Hidden`].
    pub fn partial(self, partial: bool) -> Self {
        Self { partial, ..self }
    }

    pub fn is_partial(self) -> bool {
        self.partial
    }

    pub fn entries(self) -> &'a [(&'a str, Value<'a>)] {
        self.entries
    }

    /// The value under `key`, if the key is there at all.
    pub fn find(self, key: &str) -> Option<Value<'a>> {
        // A scan beats a search until the map is large.
        if self.entries.len() <= 64 {
            return self
                .entries
                .iter()
                .find(|(name, _)| same_text(name, key))
                .map(|(_, value)| *value);
        }
        let at = self.entries.binary_search_by_key(&key, |(name, _)| *name).ok()?;
        Some(self.entries[at].1)
    }
}

impl<'a> Value<'a> {
    /// A secret that the plan does not print.
    pub const WITHHELD: Self = Self::Secret(&Self::Hidden);
    /// The new value of a withheld secret that changes. It differs from [`Value::WITHHELD`] in nothing but equality.
    pub const WITHHELD_CHANGED: Self = Self::Secret(&Self::WITHHELD);

    /// The value without its secret mark.
    pub fn bare(mut self) -> Self {
        while let Self::Secret(inner) = self {
            self = *inner;
        }
        self
    }

    /// The value under `key`. Every part of an unknown or hidden value is unknown or hidden too.
    pub fn get(self, key: &str) -> Self {
        match self.bare() {
            Self::Map(map) => map
                .find(key)
                .unwrap_or(if map.partial { Self::Hidden } else { Self::Null }),
            opaque @ (Self::Unknown | Self::Hidden) => opaque,
            _ => Self::Null,
        }
    }

    /// The element at `index`, under the same terms as [`Value::get`].
    pub fn at(self, index: usize) -> Self {
        match self.bare() {
            Self::List(items) => items.get(index).copied().unwrap_or_default(),
            opaque @ (Self::Unknown | Self::Hidden) => opaque,
            _ => Self::Null,
        }
    }

    /// The value at the end of `path`.
    pub fn walk(self, path: &[Step]) -> Self {
        path.iter().fold(self, |value, step| match step {
            Step::Key(key) => value.get(key),
            Step::Index(index) => value.at(*index),
        })
    }

    /// Every single value at the end of a dotted path, through any lists on the way.
    pub fn texts_at(self, path: &str) -> Vec<&'a str> {
        let mut found = vec![self];
        for key in path.split('.') {
            let spread = |value: Self| {
                if value.items().is_empty() {
                    vec![value]
                } else {
                    value.items().to_vec()
                }
            };
            found = found.iter().flat_map(|value| spread(value.get(key))).collect();
        }
        found.into_iter().filter_map(Self::text).collect()
    }

    /// Whether the key is there, even with a null. That tells which schema made the plan.
    pub fn has(self, key: &str) -> bool {
        matches!(self.bare(), Self::Map(map) if map.find(key).is_some())
    }

    /// The elements of a list; nothing for any other value.
    pub fn items(self) -> &'a [Value<'a>] {
        match self.bare() {
            Self::List(items) => items,
            _ => &[],
        }
    }

    /// The entries of a map; nothing for any other value.
    pub fn entries(self) -> &'a [(&'a str, Value<'a>)] {
        match self.bare() {
            Self::Map(map) => map.entries,
            _ => &[],
        }
    }

    /// A string, number or boolean, as text.
    pub fn text(self) -> Option<&'a str> {
        match self.bare() {
            Self::Text(text) | Self::Number(text) => Some(text),
            Self::Bool(flag) => Some(if flag { "true" } else { "false" }),
            _ => None,
        }
    }

    /// As [`Value::text`], with `""` for everything else.
    pub fn str(self) -> &'a str {
        self.text().unwrap_or_default()
    }

    /// A whole number, or a string that holds one.
    pub fn int(self) -> Option<i64> {
        self.text()?.parse().ok()
    }

    /// Whether both are equal single values, or the very same list or map, as the unchanged parts of a resource are.
    #[inline]
    pub fn is_shared(self, other: Value) -> bool {
        match (self, other) {
            (Self::List(a), Value::List(b)) => std::ptr::eq(a, b),
            (Self::Map(a), Value::Map(b)) => std::ptr::eq(a.entries, b.entries),
            (Self::Text(a), Value::Text(b)) | (Self::Number(a), Value::Number(b)) => same_text(a, b),
            (Self::Bool(a), Value::Bool(b)) => a == b,
            (Self::Null, Value::Null) => true,
            _ => false,
        }
    }

    pub fn is_true(self) -> bool {
        matches!(self.bare(), Self::Bool(true))
    }

    pub fn is_null(self) -> bool {
        matches!(self.bare(), Self::Null)
    }

    pub fn is_unknown(self) -> bool {
        matches!(self.bare(), Self::Unknown)
    }

    pub fn is_hidden(self) -> bool {
        matches!(self.bare(), Self::Hidden)
    }

    /// Null, `""`, `[]` or `{}`.
    pub fn is_empty(self) -> bool {
        match self.bare() {
            Self::Null | Self::Text("") | Self::List([]) => true,
            Self::Map(map) => map.entries.is_empty() && !map.partial,
            _ => false,
        }
    }

    /// Empty, `0` or `false`: everything that a provider on the legacy SDK takes for "unset".
    pub fn is_zero(self) -> bool {
        self.is_empty() || matches!(self.bare(), Self::Number("0") | Self::Bool(false))
    }

    /// Whether `test` holds for the value or for any part of it.
    #[inline]
    pub fn any(self, test: &impl Fn(Value<'a>) -> bool) -> bool {
        let has_parts = matches!(self, Self::Secret(_) | Self::List([_, ..]) | Self::Map(_));
        test(self) || has_parts && self.any_part(test)
    }

    // Kept apart, so that a single value costs no call.
    #[inline(never)]
    fn any_part(self, test: &impl Fn(Value<'a>) -> bool) -> bool {
        match self {
            Self::Secret(inner) => inner.any(test),
            Self::List(items) => items.iter().any(|item| item.any(test)),
            Self::Map(map) => map.entries.iter().any(|(_, value)| value.any(test)),
            _ => false,
        }
    }

    /// Whether the value or any part of it is secret.
    pub fn holds_secret(self) -> bool {
        self.any(&|part| matches!(part, Self::Secret(_)))
    }

    /// Whether the value or any part of it is known only after apply.
    pub fn holds_unknown(self) -> bool {
        self.any(&|part| matches!(part, Self::Unknown))
    }
}

/// Equal as data: secret marks do not count, and an unknown value equals nothing, not even itself.
impl PartialEq for Value<'_> {
    fn eq(&self, other: &Self) -> bool {
        match (self.bare(), other.bare()) {
            (Self::Null, Self::Null) => true,
            (Self::Hidden, Self::Hidden) => {
                matches!(self, Self::Secret(Self::Secret(_))) == matches!(other, Self::Secret(Self::Secret(_)))
            }
            (Self::Bool(a), Self::Bool(b)) => a == b,
            (Self::Number(a), Self::Number(b)) | (Self::Text(a), Self::Text(b)) => same_text(a, b),
            (Self::List(a), Self::List(b)) => a == b,
            (Self::Map(a), Self::Map(b)) => a.entries == b.entries,
            _ => false,
        }
    }
}

/// The keys of either map in order, each with its value on both sides.
pub(crate) fn fields<'a>(a: Value<'a>, b: Value<'a>) -> impl Iterator<Item = (&'a str, Value<'a>, Value<'a>)> {
    let (mut left, mut right) = (a.entries(), b.entries());
    std::iter::from_fn(move || {
        let order = match (left, right) {
            ([(l, _), ..], [(r, _), ..]) if std::ptr::eq(*l, *r) => Ordering::Equal,
            ([(l, _), ..], [(r, _), ..]) => l.cmp(r),
            (_, []) => Ordering::Less,
            ([], _) => Ordering::Greater,
        };
        match order {
            Ordering::Less => left.split_off_first().map(|&(key, value)| (key, value, b.get(key))),
            Ordering::Greater => right.split_off_first().map(|&(key, value)| (key, a.get(key), value)),
            Ordering::Equal => {
                let (l, r) = (left.split_off_first()?, right.split_off_first()?);
                Some((l.0, l.1, r.1))
            }
        }
    })
}

/// Equality that seldom calls `memcmp`. Equal texts of one resource mostly share their memory, most names differ in their
/// length or their last letter, and many values are empty, for which that call is slowest.
pub(crate) fn same_text(a: &str, b: &str) -> bool {
    if a.len() != b.len() {
        return false;
    }
    std::ptr::eq(a, b) || a.as_bytes().last() == b.as_bytes().last() && (a.len() < 2 || a == b)
}

/// What [`path!`] accepts as a step.
pub(crate) trait IntoStep {
    fn into_step(self) -> Step;
}

impl IntoStep for &str {
    fn into_step(self) -> Step {
        Step::Key(self.to_owned())
    }
}

impl IntoStep for usize {
    fn into_step(self) -> Step {
        Step::Index(self)
    }
}

impl Step {
    pub(crate) fn index(&self) -> Option<usize> {
        match self {
            Self::Index(index) => Some(*index),
            Self::Key(_) => None,
        }
    }

    /// The name, unless the step is an index.
    pub(crate) fn key(&self) -> Option<&str> {
        match self {
            Self::Key(key) => Some(key),
            Self::Index(_) => None,
        }
    }
}
