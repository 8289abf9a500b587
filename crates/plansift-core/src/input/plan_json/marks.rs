//! The trees beside a plan's values, in which a `true` marks the value at the same place as unknown or sensitive.

use bumpalo::Bump;

use crate::report::Step;
use crate::value::{Map, Path, Value};

/// Puts [`Value::Unknown`] at each marked place. The plan leaves such a key out of `after`, so it is added.
pub(super) fn unknown<'a>(value: Value<'a>, marks: Value<'a>, arena: &'a Bump) -> Value<'a> {
    match marks {
        Value::Bool(true) => Value::Unknown,
        _ if !holds_mark(marks) => value,
        Value::List(marked) if matches!(value, Value::List(_) | Value::Null) => {
            let length = value.items().len().max(marked.len());
            Value::List(arena.alloc_slice_fill_with(length, |at| unknown(value.at(at), marks.at(at), arena)))
        }
        Value::Map(marked) if matches!(value, Value::Map(_) | Value::Null) => {
            let absent = marked
                .entries()
                .iter()
                .filter(|(key, mark)| holds_mark(*mark) && !value.has(key));
            let entries = value
                .entries()
                .iter()
                .copied()
                .chain(absent.map(|(key, _)| (*key, Value::Null)));
            let entries: Vec<_> = entries
                .map(|(key, part)| (key, unknown(part, marks.get(key), arena)))
                .collect();
            Value::Map(Map::new(arena.alloc_slice_copy(&entries)))
        }
        _ => value,
    }
}

/// Wraps each marked place with `wrap`.
pub(super) fn sensitive<'a>(
    value: Value<'a>,
    marks: Value<'a>,
    arena: &'a Bump,
    wrap: &impl Fn(Value<'a>) -> Value<'a>,
) -> Value<'a> {
    match (value, marks) {
        (Value::Secret(_), _) => value,
        (_, Value::Bool(true)) => wrap(value),
        _ if !holds_mark(marks) => value,
        (Value::List(items), Value::List(_)) => {
            Value::List(arena.alloc_slice_fill_with(items.len(), |at| sensitive(items[at], marks.at(at), arena, wrap)))
        }
        (Value::Map(map), Value::Map(_)) => {
            let entries = map
                .entries()
                .iter()
                .map(|(key, part)| (*key, sensitive(*part, marks.get(key), arena, wrap)));
            Value::Map(Map::new(arena.alloc_slice_fill_iter(entries)).partial(map.is_partial()))
        }
        (Value::Null | Value::Unknown, _) => value,
        // The marks come from the other side, where the value has another type.
        _ => wrap(value),
    }
}

/// The paths that have a value on both sides, but a sensitive mark on only one.
pub(super) fn remarked(values: [Value; 2], marks: [Value; 2]) -> Vec<Path> {
    let mut found = Vec::new();
    compare(values, marks, &mut Vec::new(), &mut found);
    found
}

fn compare(values: [Value; 2], marks: [Value; 2], path: &mut Path, found: &mut Vec<Path>) {
    if values.iter().any(|value| value.is_null() || value.is_unknown()) || !marks.into_iter().any(holds_mark) {
        return;
    }
    match marks.map(Value::is_true) {
        [true, true] => {}
        [true, false] | [false, true] => found.push(path.clone()),
        [false, false] => {
            let keys = values[0].entries().iter().map(|(key, _)| Step::Key((*key).to_owned()));
            for step in keys.chain((0..values[0].items().len()).map(Step::Index)) {
                let [values, marks] =
                    [values, marks].map(|pair| pair.map(|side| side.walk(std::slice::from_ref(&step))));
                path.push(step);
                compare(values, marks, path, found);
                path.pop();
            }
        }
    }
}

/// A tree that PowerShell has flattened holds its marks as text, such as `@{password=True}`.
pub(super) fn holds_mark(marks: Value) -> bool {
    marks.any(&|mark| match mark {
        Value::Text(text) => text.contains("True") || text.contains("true"),
        _ => mark.is_true(),
    })
}
