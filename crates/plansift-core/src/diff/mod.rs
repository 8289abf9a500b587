//! The differences between two values.

use crate::report::Step;
use crate::value::{Path, Value};

/// One value that differs.
#[derive(Debug, Clone)]
pub(crate) struct Difference<'a> {
    pub path: Path,
    pub before: Value<'a>,
    pub after: Value<'a>,
}

/// Every difference between two objects, down to the values.
pub(crate) fn differences<'a>(before: Value<'a>, after: Value<'a>) -> Vec<Difference<'a>> {
    let mut found = Vec::new();
    descend(before, after, &mut Vec::new(), &mut found);
    found
}

/// Whether two values are equal once null, `""`, `0`, `false`, `[]` and `{}` all count as "unset".
pub(crate) fn equal_but_for_zeros(a: Value, b: Value) -> bool {
    match (a.bare(), b.bare()) {
        (Value::List(a), Value::List(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| equal_but_for_zeros(*a, *b))
        }
        (Value::Map(_), Value::Map(_)) => a == b || keys(a, b).all(|key| equal_but_for_zeros(a.get(key), b.get(key))),
        _ => a == b || a.is_zero() && b.is_zero(),
    }
}

/// The keys of either map, each once.
pub(crate) fn keys<'a>(a: Value<'a>, b: Value<'a>) -> impl Iterator<Item = &'a str> {
    let only_in_b = b.entries().iter().filter(move |(key, _)| !a.has(key));
    a.entries().iter().chain(only_in_b).map(|(key, _)| *key)
}

fn descend<'a>(before: Value<'a>, after: Value<'a>, path: &mut Path, found: &mut Vec<Difference<'a>>) {
    match (before, after) {
        _ if before == after => {}
        (Value::Map(_) | Value::Null, Value::Map(_) | Value::Null) if !(before.is_empty() && after.is_empty()) => {
            for key in keys(before, after) {
                path.push(Step::Key(key.to_owned()));
                descend(before.get(key), after.get(key), path, found);
                path.pop();
            }
        }
        _ => found.push(Difference { path: path.clone(), before, after }),
    }
}
