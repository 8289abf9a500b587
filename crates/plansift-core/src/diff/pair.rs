//! Says which block of one list is which block of another, in time that grows with the lists and no faster.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHashSet, FxHasher};

use super::{equal_but_for_zeros, fields};
use crate::value::Value;

/// Fields that name a block in many providers, the most telling first.
const NAMES: &[&str] = &[
    "name",
    "key",
    "label",
    "device_name",
    "slot",
    "interface",
    "mount_path",
    "rule_no",
    "priority",
    "id",
];

/// Up to this many leftovers a side are compared each with each.
const MOST_COMPARED: usize = 24;

/// What makes a block of one list the same block in another.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Identity {
    /// Nothing is known, so it is a field that names blocks in many providers, or else how much the two share.
    Likeness,
    /// The first of these arguments that is set.
    Arguments(&'static [&'static str]),
    /// Its position, as long as the lists are equally long.
    Position,
    /// Its position, however long the lists are: the server numbers the blocks in their order.
    Index,
    /// The list holds at most one block, which stands for a section. A new one is compared argument by argument.
    Single,
}

impl Identity {
    /// The value that tells a block from its siblings, if a table names one and the block has it.
    pub fn of(self, block: Value<'_>) -> Option<Value<'_>> {
        let Self::Arguments(arguments) = self else {
            return None;
        };
        arguments
            .iter()
            .map(|key| block.get(key))
            .find(|value| !value.str().is_empty())
    }
}

/// The partner of each block.
pub(super) struct Pairing {
    /// For each new block, the old one that it continues.
    origins: Vec<Option<usize>>,
    /// For each old block, whether a new one continues it.
    continued: Vec<bool>,
}

impl Pairing {
    /// Pairs by content, then by a naming field, then by likeness, then by place.
    pub fn of(old: &[Value], new: &[Value], identity: Identity) -> Self {
        let mut this = Self {
            origins: vec![None; new.len()],
            continued: vec![false; old.len()],
        };
        if identity == Identity::Index {
            (0..old.len().min(new.len())).for_each(|at| this.join(at, at));
            return this;
        }
        if old.iter().chain(new).any(|block| identity.of(*block).is_some()) {
            this.by_content(old, new, &FxHashSet::default());
            this.by_identity(old, new, identity);
            return this;
        }
        // Plan text hides what is unchanged within its own pairs, so what is left of such blocks cannot be compared.
        let abridged =
            |block: &Value| matches!(block, Value::Map(map) if map.is_partial()) && name_of(*block).is_none();
        if old.len() == new.len() && (old.len() == 1 || old.iter().chain(new).all(abridged)) {
            (0..old.len()).for_each(|at| this.join(at, at));
            return this;
        }
        this.by_content(old, new, &FxHashSet::default());
        if identity == Identity::Position && old.len() == new.len() {
            this.by_identity(old, new, identity);
        }
        for name in NAMES {
            this.by_field(old, new, name);
        }
        let unknown = new
            .iter()
            .flat_map(|block| block.entries())
            .filter(|(_, value)| value.holds_unknown());
        let unknown: FxHashSet<&str> = unknown.map(|(key, _)| *key).collect();
        if !unknown.is_empty() {
            this.by_content(old, new, &unknown);
        }
        this.by_likeness(old, new);
        this.by_place(old, new);
        this
    }

    /// The pairs as (old, new), in the new order.
    pub fn pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        self.origins
            .iter()
            .enumerate()
            .filter_map(|(to, from)| Some(((*from)?, to)))
    }

    /// The removed blocks, then each new block with its origin.
    pub fn all(&self) -> impl Iterator<Item = (Option<usize>, Option<usize>)> {
        let removed = self.free_old().map(|from| (Some(from), None));
        removed.chain(self.origins.iter().enumerate().map(|(to, from)| (*from, Some(to))))
    }

    fn join(&mut self, from: usize, to: usize) {
        self.origins[to] = Some(from);
        self.continued[from] = true;
    }

    fn free_old(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.continued.len()).filter(|at| !self.continued[*at])
    }

    fn free_new(&self) -> Vec<usize> {
        (0..self.origins.len())
            .filter(|at| self.origins[*at].is_none())
            .collect()
    }

    fn by_content(&mut self, old: &[Value], new: &[Value], ignored: &FxHashSet<&str>) {
        let digest = |block: Value| {
            let mut hasher = FxHasher::default();
            feed_entries(
                block.entries().iter().filter(|(key, _)| !ignored.contains(key)),
                &mut hasher,
            );
            hasher.finish()
        };
        let same = |a, b| fields(a, b).all(|(key, a, b)| ignored.contains(key) || equal_but_for_zeros(a, b));
        let mut waiting: FxHashMap<u64, Vec<usize>> = FxHashMap::default();
        for from in self.free_old().rev() {
            waiting.entry(digest(old[from])).or_default().push(from);
        }
        for to in self.free_new() {
            let twins = waiting.get_mut(&digest(new[to]));
            if let Some(from) = twins.and_then(|twins| twins.pop_if(|from| same(old[*from], new[to]))) {
                self.join(from, to);
            }
        }
    }

    /// Blocks that have no identity are paired by position.
    fn by_identity<'v>(&mut self, old: &[Value<'v>], new: &[Value<'v>], identity: Identity) {
        let name = |blocks: &[Value<'v>], at: usize| identity.of(blocks[at]).map(Value::str).ok_or(at);
        let mut named: FxHashMap<_, _> = self.free_old().rev().map(|from| (name(old, from), from)).collect();
        for to in self.free_new() {
            if let Some(from) = named.remove(&name(new, to)) {
                self.join(from, to);
            }
        }
    }

    /// A value that two old blocks share names neither.
    fn by_field(&mut self, old: &[Value], new: &[Value], field: &str) {
        let mut named: FxHashMap<&str, Option<usize>> = FxHashMap::default();
        for from in self.free_old().filter(|from| !old[*from].get(field).is_zero()) {
            if let Some(name) = old[from].get(field).text() {
                named.entry(name).and_modify(|only| *only = None).or_insert(Some(from));
            }
        }
        if named.is_empty() {
            return;
        }
        for to in self.free_new() {
            if let Some(from) = new[to].get(field).text().and_then(|name| named.remove(name)).flatten() {
                self.join(from, to);
            }
        }
    }

    /// One nameless block that gives way to another in the same place is an edit, however little they share.
    fn by_place(&mut self, old: &[Value], new: &[Value]) {
        let froms: Vec<_> = self.free_old().collect();
        if let (&[from], &[to]) = (&froms[..], &self.free_new()[..])
            && from == to
            && name_of(old[from]).or(name_of(new[to])).is_none()
        {
            self.join(from, to);
        }
    }

    fn by_likeness(&mut self, old: &[Value], new: &[Value]) {
        let (froms, tos): (Vec<_>, _) = (self.free_old().collect(), self.free_new());
        let candidates: Vec<(usize, usize)> = if froms.len().max(tos.len()) <= MOST_COMPARED {
            froms
                .iter()
                .flat_map(|from| tos.iter().map(|to| (*from, *to)))
                .collect()
        } else {
            froms.into_iter().zip(tos).collect()
        };
        let mut ranked: Vec<_> = candidates
            .into_iter()
            .filter_map(|(from, to)| Some((distance(old[from], new[to])?, from.abs_diff(to), from, to)))
            .collect();
        ranked.sort_unstable();
        for (.., from, to) in ranked {
            if !self.continued[from] && self.origins[to].is_none() {
                self.join(from, to);
            }
        }
    }
}

/// The value that names a block, if it has one.
pub(super) fn name_of(block: Value) -> Option<Value> {
    let open = matches!(block, Value::Map(_));
    NAMES
        .iter()
        .map(|name| block.get(name))
        .find(|name| open && matches!(name, Value::Text(text) if !text.is_empty()))
}

/// Whether two lists of plain values hold the same elements, as often each.
pub(super) fn is_permutation(old: &[Value], new: &[Value]) -> bool {
    fn sorted<'a>(items: &[Value<'a>]) -> Option<Vec<&'a str>> {
        let mut texts: Vec<_> = items.iter().map(|item| item.text()).collect::<Option<_>>()?;
        texts.sort_unstable();
        Some(texts)
    }
    let moved = || old.iter().zip(new).any(|(a, b)| a.text() != b.text());
    old.len() == new.len() && moved() && sorted(old).is_some_and(|old| Some(old) == sorted(new))
}

/// How many fields differ; nothing when more of them differ than agree.
fn distance(old: Value, new: Value) -> Option<usize> {
    let (mut same, mut other) = (0, 0);
    for (_, a, b) in fields(old, new).filter(|(_, a, b)| !(b.is_unknown() || a.is_zero() && b.is_zero())) {
        if equal_but_for_zeros(a, b) {
            same += 1
        } else {
            other += 1
        }
    }
    (other <= same).then_some(other)
}

/// Hashes a value so that those that are equal but for zeros hash alike.
fn feed(value: Value, hasher: &mut FxHasher) {
    match value.bare() {
        zero if zero.is_zero() => {}
        Value::List(items) => items.iter().for_each(|item| feed(*item, hasher)),
        Value::Map(map) => feed_entries(map.entries().iter(), hasher),
        plain => plain.str().hash(hasher),
    }
}

fn feed_entries<'v>(entries: impl Iterator<Item = &'v (&'v str, Value<'v>)>, hasher: &mut FxHasher) {
    for (key, value) in entries.filter(|(_, value)| value.any(&|part| part.text().is_some() && !part.is_zero())) {
        key.hash(hasher);
        feed(*value, hasher);
    }
}
