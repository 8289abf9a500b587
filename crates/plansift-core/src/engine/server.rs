//! Reads an attribute from the record by its row, in the shape that the plan gives it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Attribute, Change, ChangeKind, Context, Place, Read};
use crate::diff::{Identity, equal_but_for_zeros, fields};
use crate::value::{Map, Node, PathStep, Value};

/// How many elements of a record a finding quotes.
const MOST_QUOTED: usize = 6;

impl<'a> Context<'a> {
    /// Every element at the end of a path in the resource's record.
    pub fn elements(&self, path: &str) -> Vec<Node<'a>> {
        self.record.map(|record| record.all_at(path)).unwrap_or_default()
    }

    /// The first few of some elements, as evidence.
    pub fn quote_all(&self, elements: impl IntoIterator<Item = Node<'a>>) -> Vec<String> {
        let first = elements.into_iter().take(MOST_QUOTED);
        first.filter_map(|element| self.quote(element, &[])).collect()
    }

    /// What the server holds for a top-level attribute. Of maps and blocks, only the keys that the plan names are read.
    pub fn on_server(&self, row: &Attribute) -> Option<Value<'a>> {
        if !self.record_tells(row.element) {
            return None;
        }
        let sides = || {
            [
                self.before(row.name),
                self.after(row.name),
                self.resource.stored().get(row.name),
            ]
        };
        let first = || self.elements(row.element).first().copied().unwrap_or_default();
        match row.place {
            Place::Nowhere | Place::Leaf(_) => None,
            Place::By(read) => read(row, self),
            Place::Text if first().text().is_empty() && !row.absent.is_empty() => Some(Value::Number(row.absent)),
            Place::Text => Some(self.typed(first().text(), sides().into_iter().find(|side| !side.is_null())?)),
            Place::Members => Some(self.list(self.elements(row.element).iter().map(|node| member(node.text())))),
            Place::Keys => Some(self.section(row, first(), &sides())),
            Place::Blocks => {
                let samples = sides().map(|side| side.at(0));
                Some(
                    self.list(
                        self.elements(row.element)
                            .iter()
                            .map(|node| self.section(row, *node, &samples)),
                    ),
                )
            }
        }
    }

    /// A section's elements as a map, under the keys and in the types that `samples` have.
    pub fn section(&self, row: &Attribute, section: Node<'a>, samples: &[Value<'a>]) -> Value<'a> {
        let mut entries: Vec<_> = samples.iter().flat_map(|sample| sample.entries()).copied().collect();
        entries.sort_by_key(|(key, value)| (*key, value.is_null()));
        entries.dedup_by_key(|(key, _)| *key);
        for (key, value) in &mut entries {
            let spelling = row.spellings.iter().find(|(argument, _)| argument == key);
            let element = spelling.map_or(*key, |(_, element)| element);
            *value = self.typed(section.only_child(element).text(), *value);
        }
        Value::Map(Map::new(self.arena.alloc_slice_copy(&entries)))
    }

    pub fn list(&self, items: impl Iterator<Item = Value<'a>>) -> Value<'a> {
        Value::List(self.arena.alloc_slice_copy(&items.collect::<Vec<_>>()))
    }

    pub(super) fn typed(&self, text: &'a str, sample: Value) -> Value<'a> {
        match sample.bare() {
            _ if text.is_empty() => Value::Null,
            Value::Bool(_) => Value::Bool(
                ["1", "yes", "true", "auto"]
                    .iter()
                    .any(|on| on.eq_ignore_ascii_case(text)),
            ),
            Value::Number(_) if text.contains('.') => Value::Number(text.trim_end_matches('0').trim_end_matches('.')),
            Value::Number(_) => Value::Number(text),
            Value::List(_) => self.list(text.split([',', ' ']).filter(|item| !item.is_empty()).map(member)),
            _ => Value::Text(text),
        }
    }
}

fn member(text: &str) -> Value<'_> {
    if text.parse::<i64>().is_ok() {
        Value::Number(text)
    } else {
        Value::Text(text)
    }
}

/// Gives each planned change to one top-level attribute the server's value for it.
pub(super) fn fill<'a>(changes: &mut [Change<'a>], row: &Attribute, cx: &Context<'a>) {
    let Some(whole) = cx.on_server(row) else {
        return;
    };
    let named = whole
        .items()
        .iter()
        .filter_map(|block| Some((row.identity.of(*block)?.str(), *block)));
    let by_identity: FxHashMap<&str, Value> = named.collect();
    for change in changes {
        change.server = match &change.before_path[1..] {
            [PathStep::Index(_), rest @ ..] => {
                counterpart(change, row, whole, &by_identity).map(|block| block.walk(rest))
            }
            rest => Some(whole.walk(rest)),
        };
    }
}

/// The server's block for a change in a list: null where it has none, and `None` where that cannot be told.
fn counterpart<'a>(
    change: &Change<'a>,
    row: &Attribute,
    held: Value<'a>,
    by_identity: &FxHashMap<&str, Value<'a>>,
) -> Option<Value<'a>> {
    /// Among more blocks than this, one without an identity is not looked for.
    const MOST_SEARCHED: usize = 256;

    let (old, new) = change.blocks;
    let own = if old.is_null() { new } else { old };
    if let Some(identity) = row.identity.of(own) {
        return Some(by_identity.get(identity.str()).copied().unwrap_or_default());
    }
    let blocks = held.items();
    if !change.is_block() && (blocks.len() <= 1 || row.identity == Identity::Position) {
        return Some(held.walk(&change.before_path[1..2]));
    }
    if blocks.len() > MOST_SEARCHED {
        return None;
    }
    let copy_of = |block: Value| blocks.iter().copied().find(|held| same(*held, block));
    if change.is_block() {
        Some(copy_of(own).unwrap_or_default())
    } else {
        copy_of(old).or_else(|| copy_of(new))
    }
}

/// The elements that hold a changed value in the record.
pub(super) fn evidence(change: &Change, cx: &Context) -> Vec<String> {
    if change.element.exists() || change.kind == ChangeKind::Blank || change.row.element.is_empty() {
        return cx.quote_all([change.element]);
    }
    let elements = cx.elements(change.row.element);
    match (change.row.place, &change.path[..]) {
        (Place::Keys, [_, PathStep::Key(key)]) => cx.quote_all(elements.first().map(|section| section.only_child(key))),
        (Place::Keys, _) => Vec::new(),
        // Blocks that a function reads are sections under their own names.
        (Place::By(_), [_, PathStep::Index(_), ..]) => cx.quote_all(
            elements
                .first()
                .map(|section| section.only_child(change.block_name.str())),
        ),
        _ => cx.quote_all(elements),
    }
}

/// The first attribute that is always read, and that the record and the refreshed state disagree on.
pub(super) fn mismatch(cx: &Context) -> Option<String> {
    let contradicts = |row: &&Attribute| {
        if matches!(row.place, Place::Nowhere) || row.read(cx.release) != Read::Always {
            return false;
        }
        let state = cx.before(row.name);
        let is_blocks = matches!(row.place, Place::Blocks);
        if state.is_null() || is_blocks && cx.plan.from_text || !cx.spec.counts(row) {
            return false;
        }
        let Some(held) = cx.on_server(row) else {
            return false;
        };
        // A record's block may hold more than the provider reads of it.
        let has_more = if is_blocks {
            held.items().len() != state.items().len()
        } else {
            !holds(state, held)
        };
        has_more || !holds(held, state)
    };
    let row = cx.spec.rows().find(contradicts)?;
    Some(format!("its `{}` is not what the refresh read", row.name))
}

/// The configured values that the server lacks, where no refresh looks and so no plan shows it.
pub(super) fn unseen<'a>(cx: &Context<'a>) -> Vec<Change<'a>> {
    let mut changes = Vec::new();
    let is_located = |row: &&Attribute| !matches!(row.place, Place::Nowhere | Place::Leaf(_));
    for row in cx.spec.rows().filter(is_located) {
        let (read, wanted) = (row.read_on(cx), cx.after(row.name));
        let is_read = matches!(read, Read::Always | Read::Loosely);
        if is_read || wanted.is_zero() || (row.is_unchecked)(cx) || !cx.spec.counts(row) {
            continue;
        }
        let Some(held) = cx.on_server(row) else {
            continue;
        };
        // Where the provider reads a value that the server has, a record that disagrees is merely of another time.
        let is_keys = matches!(row.place, Place::Keys);
        if read != Read::Never && (is_keys || !held.is_zero()) {
            continue;
        }
        let places: Vec<_> = if is_keys {
            wanted.entries().iter().map(|(key, _)| path![row.name, *key]).collect()
        } else {
            vec![path![row.name]]
        };
        for path in places {
            let (wanted, held) = (wanted.walk(&path[1..]), held.walk(&path[1..]));
            // The server may hold a secret in encrypted form.
            let is_secret = path
                .iter()
                .filter_map(PathStep::key)
                .any(|key| cx.secrets.is_secret_name(key));
            let is_unchanged = same(cx.resource.before.walk(&path), wanted);
            if is_unchanged && !is_secret && !holds(held, wanted) && is_configured(row, cx) {
                changes.push(Change::on_server(path, row, wanted, held));
            }
        }
    }
    changes
}

/// False for a value that state keeps although the configuration never set it.
fn is_configured(row: &Attribute, cx: &Context) -> bool {
    let written = cx.expressions();
    written.is_null() || written.has(row.name) || matches!(row.place, Place::Blocks)
}

/// Whether two values are the same to a server: unset is unset however it is spelt, a list of plain values is a set,
/// and an argument that apply computes does not count.
pub(super) fn same(held: Value, planned: Value) -> bool {
    match (held.bare(), planned.bare()) {
        (Value::Map(_), Value::Map(_)) => fields(held, planned).all(|(_, a, b)| b.is_unknown() || same(a, b)),
        (Value::List(a), Value::List(b)) if a.iter().chain(b).all(|item| item.text().is_some()) => {
            a.len() == b.len() && members(held) == members(planned)
        }
        (Value::List(a), Value::List(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(*a, *b)),
        _ => {
            equal_but_for_zeros(held, planned)
                || held.text().is_some() && held.text() == planned.text()
                || held.is_null() && is_unset(planned)
        }
    }
}

/// Whether `whole` has everything that `wanted` sets, as far as a record can tell. Text that a server may escape, and
/// values that the plan withholds, are given the benefit of the doubt.
fn holds(whole: Value, wanted: Value) -> bool {
    match wanted.bare() {
        _ if whole.is_hidden() => true,
        Value::Map(map) => map.entries().iter().all(|(key, value)| holds(whole.get(key), *value)),
        Value::List(items) if items.iter().all(|item| item.text().is_some()) => {
            let held = members(whole);
            items
                .iter()
                .all(|item| held.contains(item.str()) || item.is_zero() && whole.is_null())
        }
        Value::List(items) => items.iter().enumerate().all(|(at, item)| holds(whole.at(at), *item)),
        Value::Text(text) if text.contains(['\\', '\t', '"']) => true,
        _ if is_unset(wanted) || wanted.text().is_none() => true,
        _ => whole.str().trim() == wanted.str().trim(),
    }
}

/// Providers write -1 for an id that is not set.
fn is_unset(value: Value) -> bool {
    value.is_zero() || value.str() == "-1"
}

fn members(list: Value<'_>) -> FxHashSet<&str> {
    list.items().iter().filter_map(|item| item.text()).collect()
}
