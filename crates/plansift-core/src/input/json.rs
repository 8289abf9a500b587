//! JSON text to values.

use bumpalo::Bump;

use crate::value::{Map, Node, Value};

/// Parses one whole JSON document. Numbers keep their digits.
pub(crate) fn parse<'a>(text: &'a str, arena: &'a Bump) -> Option<Value<'a>> {
    serde_json::from_str(text).ok().map(|json| convert(&json, arena))
}

fn convert<'a>(json: &serde_json::Value, arena: &'a Bump) -> Value<'a> {
    match json {
        serde_json::Value::Null => Value::Null,
        serde_json::Value::Bool(flag) => Value::Bool(*flag),
        serde_json::Value::Number(number) => Value::Number(arena.alloc_str(number.as_str())),
        serde_json::Value::String(text) => Value::Text(arena.alloc_str(text)),
        serde_json::Value::Array(items) => {
            Value::List(arena.alloc_slice_fill_iter(items.iter().map(|i| convert(i, arena))))
        }
        serde_json::Value::Object(map) => Value::Map(Map::new(
            arena.alloc_slice_fill_iter(map.iter().map(|(key, value)| (&*arena.alloc_str(key), convert(value, arena)))),
        )),
    }
}

/// A JSON record as a tree, with each array turned into repeated children.
pub(super) fn to_tree<'a>(name: &'a str, value: Value<'a>, arena: &'a Bump) -> Node<'a> {
    let mut children = Vec::new();
    for (key, child) in value.entries() {
        match child {
            Value::List(items) => children.extend(items.iter().map(|item| to_tree(key, *item, arena))),
            _ => children.push(to_tree(key, *child, arena)),
        }
    }
    Node::new(name, value.str(), arena.alloc_slice_copy(&children))
}
