//! TypeScript declarations from the report's JSON Schema.
//!
//! It covers what schemars makes of the report's types, and fails on anything else rather than write `any`.

use std::fmt::Write as _;

use anyhow::{Context, Result, bail};
use serde_json::Value;

/// One exported declaration for the schema's root, and one for each of its definitions.
pub fn declarations(schema: &Value) -> Result<String> {
    let mut out = String::from("// Generated from the Rust report types by `cargo xtask codegen`. Do not edit.\n");
    let root = (schema["title"].as_str().context("the schema has no title")?, schema);
    for (name, definition) in [root].into_iter().chain(members(&schema["$defs"])) {
        write!(out, "\n{}", comment(definition, ""))?;
        declare(name, definition, &mut out).with_context(|| format!("in the type {name}"))?;
    }
    Ok(out)
}

fn declare(name: &str, schema: &Value, out: &mut String) -> Result<()> {
    if let Some(variants) = variants(schema) {
        write!(out, "export type {name} =")?;
        for variant in variants {
            write!(out, "\n{}  | {}", comment(variant, "  "), type_of(variant)?)?;
        }
        return Ok(writeln!(out, ";")?);
    }
    if schema["properties"].is_null() {
        return Ok(writeln!(out, "export type {name} = {};", type_of(schema)?)?);
    }
    writeln!(out, "export interface {name} {{")?;
    for (key, property) in members(&schema["properties"]) {
        let required = schema["required"]
            .as_array()
            .is_some_and(|keys| keys.iter().any(|other| other == key));
        let kind = type_of(property)?;
        // A field that may be left out is never written as null.
        let (mark, kind) = if required {
            ("", kind.as_str())
        } else {
            ("?", kind.trim_end_matches(" | null"))
        };
        writeln!(out, "{}  {key}{mark}: {kind};", comment(property, "  "))?;
    }
    Ok(writeln!(out, "}}")?)
}

fn type_of(schema: &Value) -> Result<String> {
    let named = |kind: &Value| {
        Ok(match kind.as_str() {
            Some(name @ ("string" | "boolean" | "null")) => name.to_owned(),
            Some("integer" | "number") => "number".to_owned(),
            Some("array") => format!("Array<{}>", type_of(&schema["items"])?),
            _ => bail!("there is no TypeScript for {schema}"),
        })
    };
    let union = |types: Result<Vec<String>>| Ok(types?.join(" | "));
    if let Some(reference) = schema["$ref"].as_str() {
        Ok(reference.trim_start_matches("#/$defs/").to_owned())
    } else if let Some(constant) = schema.get("const") {
        Ok(constant.to_string())
    } else if let Some(variants) = variants(schema) {
        union(variants.iter().map(type_of).collect())
    } else if let Some(kinds) = schema["type"].as_array() {
        union(kinds.iter().map(named).collect())
    } else {
        named(&schema["type"])
    }
}

fn variants(schema: &Value) -> Option<&Vec<Value>> {
    schema["oneOf"].as_array().or(schema["anyOf"].as_array())
}

fn members(object: &Value) -> impl Iterator<Item = (&str, &Value)> {
    object
        .as_object()
        .into_iter()
        .flatten()
        .map(|(key, value)| (key.as_str(), value))
}

fn comment(schema: &Value, indent: &str) -> String {
    let text = schema["description"].as_str();
    text.map(|text| format!("{indent}/** {} */\n", text.replace('\n', " ")))
        .unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::declarations;

    #[test]
    fn tells_a_missing_field_from_a_null_one() {
        let schema = json!({"title": "Resource", "required": ["calls"], "properties": {
            "calls": {"type": ["array", "null"], "items": {"type": "string"}},
            "loses": {"anyOf": [{"$ref": "#/$defs/Loss"}, {"type": "null"}]},
        }});
        let text = declarations(&schema).unwrap();
        assert!(
            text.contains("  calls: Array<string> | null;\n  loses?: Loss;\n"),
            "{text}"
        );
    }

    #[test]
    fn refuses_what_it_cannot_express() {
        assert!(declarations(&json!({"title": "Map", "type": "object"})).is_err());
    }
}
