//! What configuration says without being evaluated: its literals, as values.

use std::collections::BTreeMap;

use bumpalo::Bump;
use rustc_hash::FxHashSet;

use super::read::tree::{Block, Body, Expression, Form};
use super::read::{File, Kind};
use crate::secrets::Masker;
use crate::value::{Map, Value};

pub(super) fn map<'a>(entries: impl IntoIterator<Item = (&'a str, Value<'a>)>, arena: &'a Bump) -> Value<'a> {
    let entries: Vec<_> = entries.into_iter().collect();
    Value::Map(Map::new(arena.alloc_slice_copy(&entries)))
}

pub(super) fn value<'a>(expression: &'a Expression, arena: &'a Bump) -> Value<'a> {
    match &expression.form {
        Form::Null => Value::Null,
        Form::Bool(flag) => Value::Bool(*flag),
        Form::Number(digits) => Value::Number(digits),
        Form::Text(text) => Value::Text(text),
        Form::List(items) => Value::List(arena.alloc_slice_fill_iter(items.iter().map(|item| value(item, arena)))),
        Form::Object(entries) => map(entries.iter().map(|own| (&*own.name, value(&own.value, arena))), arena),
        Form::Reference(_) | Form::Computed { .. } => Value::Unknown,
    }
}

/// A body as a plan would show it. Blocks are a list, which is unknown if one of them is `dynamic`.
pub(super) fn object<'a>(body: &'a Body, meta: &[&str], arena: &'a Bump) -> BTreeMap<&'a str, Value<'a>> {
    let arguments = body.arguments.iter();
    let mut entries: BTreeMap<_, _> = arguments.map(|own| (&*own.name, value(&own.value, arena))).collect();
    let mut lists: BTreeMap<&str, Vec<&Block>> = BTreeMap::new();
    for block in &body.blocks {
        lists.entry(block.attribute()).or_default().push(block);
    }
    for (name, blocks) in lists {
        if blocks.iter().any(|block| block.is_dynamic()) {
            entries.insert(name, Value::Unknown);
        } else {
            let items = blocks.iter().map(|block| map(object(&block.body, &[], arena), arena));
            entries.insert(name, Value::List(arena.alloc_slice_fill_iter(items)));
        }
    }
    entries.retain(|name, _| !meta.contains(name));
    entries
}

/// Every literal of the files, with the secret ones marked.
pub(super) fn literals<'a>(files: &'a [File], masker: &mut Masker<'a>, arena: &'a Bump) -> Vec<Value<'a>> {
    let blocks = || files.iter().flat_map(|file| &file.body.blocks);
    let is_sensitive = |block: &&Block| block.kind == "variable" && block.body.text("sensitive") == Some("true");
    let sensitive: FxHashSet<_> = blocks().filter(is_sensitive).flat_map(|block| &block.labels).collect();
    let mut values = Vec::new();
    let mut add = |name: &'a String, expression: &'a Expression| {
        let value = masker.under(name, value(expression, arena));
        values.push(if sensitive.contains(name) {
            Value::Secret(arena.alloc(value))
        } else {
            value
        });
    };
    let variable_files = files.iter().filter(|file| file.kind == Kind::Variables);
    let calls = blocks().filter(|block| block.kind == "module").map(|block| &block.body);
    for body in variable_files.map(|file| &file.body).chain(calls) {
        body.arguments.iter().for_each(|own| add(&own.name, &own.value));
    }
    for block in blocks().filter(|block| block.kind == "variable") {
        if let (Some(name), Some(default)) = (block.labels.first(), block.body.argument("default")) {
            add(name, &default.value);
        }
    }
    let others = blocks().filter(|block| ["resource", "data", "provider", "locals"].contains(&&*block.kind));
    values.extend(others.map(|block| masker.by_name(map(object(&block.body, &[], arena), arena))));
    values
}
