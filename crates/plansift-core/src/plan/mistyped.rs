//! Tells when a value has the wrong type for its attribute, as after a tool has flattened the plan's JSON.

use std::mem::discriminant;

use crate::value::{Value, fields};

/// What PowerShell writes for a collection that lies below the depth of `ConvertTo-Json`.
const DOTNET_TYPES: [&str; 3] = [
    "System.Object[]",
    "System.Collections.",
    "System.Management.Automation.",
];

/// Whether one side of a change is at odds with its sensitive marks or with PowerShell's spellings.
pub(crate) fn is_damaged(side: Value, sensitive: Value) -> bool {
    if !matches!(side, Value::Map(_) | Value::Null) || contradicts_marks(side, sensitive) {
        return true;
    }
    // The marks have an entry for each collection, so where there are any, other text is really text.
    let has_marks = !sensitive.entries().is_empty();
    side.any(&|part| match part {
        Value::Text(text) => is_dotnet_type(text) || !has_marks && is_powershell_object(text),
        _ => false,
    })
}

/// A tree of marks holds only flags, and has a list or a map only where the value has one.
pub(crate) fn contradicts_marks(value: Value, marks: Value) -> bool {
    match (marks, value) {
        (Value::Null | Value::Bool(_), _) => false,
        (Value::List(marks), Value::List(_) | Value::Null) => {
            let mut marks = marks.iter().enumerate();
            marks.any(|(at, mark)| contradicts_marks(value.at(at), *mark))
        }
        (Value::Map(marks), Value::Map(_) | Value::Null) => {
            let mut marks = marks.entries().iter();
            marks.any(|(key, mark)| contradicts_marks(value.get(key), *mark))
        }
        _ => true,
    }
}

/// Whether two versions of a value differ in type anywhere. Only an attribute of dynamic type may do that.
pub(crate) fn differ_in_type(a: Value, b: Value) -> bool {
    match (a.bare(), b.bare()) {
        (a, b) if a.is_shared(b) || is_typeless(a) || is_typeless(b) => false,
        (Value::List(a), Value::List(b)) => a.iter().zip(b).any(|(a, b)| differ_in_type(*a, *b)),
        (Value::Map(_), Value::Map(_)) => fields(a, b).any(|(_, a, b)| !a.is_shared(b) && differ_in_type(a, b)),
        (a, b) => discriminant(&a) != discriminant(&b),
    }
}

/// Whether an object holds no number at all, but several attributes beside its id whose text is one.
pub(crate) fn has_numbers_as_text(object: Value) -> bool {
    let is_number = |text: &str| text.parse().is_ok_and(f64::is_finite);
    if object.any(&|part| matches!(part, Value::Number(_))) {
        return false;
    }
    let attributes = object.entries().iter();
    attributes
        .filter(|(name, value)| *name != "id" && is_number(value.str()))
        .count()
        > 1
}

/// Whether the expressions of a resource's block have text where Terraform writes an object or a list.
pub(crate) fn has_flat_expression(expressions: Value) -> bool {
    match expressions {
        Value::Text(_) => true,
        Value::List(blocks) => blocks.iter().any(|block| has_flat_expression(*block)),
        Value::Map(map) => map.entries().iter().any(|(key, part)| match *key {
            "constant_value" => false,
            "references" => matches!(part, Value::Text(_)),
            _ => has_flat_expression(*part),
        }),
        _ => false,
    }
}

/// Whether an object is at odds with a `block` or a `nested_type` of its provider's schema.
pub(crate) fn contradicts_schema(object: Value, body: Value) -> bool {
    let Value::Map(map) = object.bare() else {
        return !is_typeless(object);
    };
    map.entries().iter().any(|(name, value)| {
        let block = body.get("block_types").get(name);
        let attribute = body.get("attributes").get(name);
        let nested = attribute.get("nested_type");
        if !block.is_null() {
            contradicts_nesting(*value, block.get("nesting_mode").str(), block.get("block"))
        } else if !nested.is_null() {
            contradicts_nesting(*value, nested.get("nesting_mode").str(), nested)
        } else {
            contradicts_type(*value, attribute.get("type"))
        }
    })
}

fn contradicts_nesting(value: Value, mode: &str, body: Value) -> bool {
    match (mode, value.bare()) {
        ("list" | "set", Value::List(items)) => items.iter().any(|item| contradicts_schema(*item, body)),
        ("map", Value::Map(map)) => map.entries().iter().any(|(_, item)| contradicts_schema(*item, body)),
        ("list" | "set" | "map", _) => !is_typeless(value),
        _ => contradicts_schema(value, body),
    }
}

/// `kind` is a type such as `"number"` or `["set", "string"]`.
fn contradicts_type(value: Value, kind: Value) -> bool {
    let name = kind.text().unwrap_or(kind.at(0).str());
    let inner = kind.at(1);
    match (name, value.bare()) {
        ("string", Value::Text(_)) | ("number", Value::Number(_)) | ("bool", Value::Bool(_)) => false,
        ("list" | "set", Value::List(items)) => items.iter().any(|item| contradicts_type(*item, inner)),
        ("map", Value::Map(map)) => map.entries().iter().any(|(_, item)| contradicts_type(*item, inner)),
        ("object", Value::Map(map)) => map
            .entries()
            .iter()
            .any(|(key, item)| contradicts_type(*item, inner.get(key))),
        ("string" | "number" | "bool" | "list" | "set" | "map" | "object", _) => !is_typeless(value),
        _ => false,
    }
}

fn is_typeless(value: Value) -> bool {
    matches!(value.bare(), Value::Null | Value::Unknown | Value::Hidden)
}

fn is_dotnet_type(text: &str) -> bool {
    text.starts_with("System.") && DOTNET_TYPES.iter().any(|name| text.starts_with(name))
}

/// `@{}` or `@{key=value; ...}`. An expression such as `@{body('a')}` is not one.
fn is_powershell_object(text: &str) -> bool {
    let Some(fields) = text.strip_prefix("@{").and_then(|rest| rest.strip_suffix('}')) else {
        return false;
    };
    match fields.split_once('=') {
        Some((key, _)) => !key.contains([' ', '(', '\n']),
        None => fields.is_empty(),
    }
}
