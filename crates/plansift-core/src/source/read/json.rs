//! Reads HCL's JSON syntax. Only a provider's schema tells a nested block from an object, so inside a top-level block
//! all but `dynamic` is read as an argument.

use std::collections::BTreeMap;
use std::ops::Range;

use serde_json::value::RawValue;

use super::hcl;
use super::tree::{Argument, Block, Body, Expression, Form};
use crate::input::TOP_LEVEL_BLOCKS;
use crate::syntax::Fault;

/// As deep as the native syntax may nest.
const MAX_DEPTH: usize = 64;

/// Reads a file of variables, in which every key is an argument.
pub(super) fn parse_values(text: &str) -> Result<Body, Fault> {
    let document = text.trim_start_matches('\u{feff}');
    let root: &RawValue = serde_json::from_str(document).map_err(broken)?;
    match expression(text, root, 0)?.form {
        Form::Object(arguments) => Ok(Body {
            arguments,
            blocks: Vec::new(),
        }),
        _ => Err(Fault::Broken { line: 1, column: 1 }),
    }
}

pub(super) fn parse(text: &str) -> Result<Body, Fault> {
    let mut body = Body::default();
    for entry in parse_values(text)?.arguments {
        let known = TOP_LEVEL_BLOCKS.iter().find(|(keyword, _)| *keyword == entry.name);
        let labels = known.map_or(0, |(_, labels)| *labels);
        let (start, kind) = (entry.name_span.start, entry.name);
        add_blocks(&mut body.blocks, &[kind], labels, start, entry.value);
    }
    Ok(body)
}

fn broken(error: serde_json::Error) -> Fault {
    Fault::Broken {
        line: error.line(),
        column: error.column(),
    }
}

/// `header` is the kind and the labels so far. A list stands for each of its elements, at any level.
fn add_blocks(blocks: &mut Vec<Block>, header: &[String], labels: usize, start: usize, value: Expression) {
    match value.form {
        Form::List(items) => {
            for item in items {
                add_blocks(blocks, header, labels, item.span.start, item);
            }
        }
        Form::Object(entries) if header.len() <= labels => {
            for entry in entries {
                let header = [header, &[entry.name]].concat();
                add_blocks(blocks, &header, labels, entry.name_span.start, entry.value);
            }
        }
        Form::Object(entries) => blocks.push(Block {
            kind: header[0].clone(),
            labels: header[1..].to_vec(),
            span: start..value.span.end,
            is_multiline: false,
            body: body(&header[0], entries),
        }),
        _ => {}
    }
}

fn body(kind: &str, entries: Vec<Argument>) -> Body {
    let mut body = Body::default();
    for entry in entries {
        let labels = match (kind, entry.name.as_str()) {
            (_, "//") => continue,
            ("resource" | "data" | "content", "dynamic") => 1,
            ("dynamic", "content") | ("terraform", "required_providers") => 0,
            _ => {
                body.arguments.push(entry);
                continue;
            }
        };
        let start = entry.name_span.start;
        add_blocks(&mut body.blocks, &[entry.name], labels, start, entry.value);
    }
    body
}

/// A raw value is a slice of the file, so its address gives its position.
fn span(file: &str, raw: &RawValue) -> Range<usize> {
    let start = raw.get().as_ptr().addr() - file.as_ptr().addr();
    start..start + raw.get().len()
}

fn expression(file: &str, raw: &RawValue, depth: usize) -> Result<Expression, Fault> {
    if depth > MAX_DEPTH {
        return Err(Fault::TooDeep);
    }
    let (text, span) = (raw.get(), span(file, raw));
    let broken = |_| Fault::broken_at(file, span.start);
    let form = match text.as_bytes().first() {
        Some(b'{') => {
            let members: BTreeMap<String, &RawValue> = serde_json::from_str(text).map_err(broken)?;
            let mut entries = Vec::new();
            for (name, value) in members {
                let value = expression(file, value, depth + 1)?;
                // serde_json gives no position for a key, so the key's closing quote stands for it.
                let name_end = file[..value.span.start].rfind('"').unwrap_or_default();
                entries.push(Argument {
                    name,
                    name_span: name_end..name_end,
                    value,
                });
            }
            entries.sort_by_key(|entry| entry.name_span.start);
            Form::Object(entries)
        }
        Some(b'[') => {
            let items: Vec<&RawValue> = serde_json::from_str(text).map_err(broken)?;
            let items = items.into_iter().map(|item| expression(file, item, depth + 1));
            Form::List(items.collect::<Result<_, _>>()?)
        }
        Some(b'"') => hcl::string(serde_json::from_str(text).map_err(broken)?),
        Some(b'n') => Form::Null,
        Some(b't' | b'f') => Form::Bool(text == "true"),
        _ => Form::Number(text.to_owned()),
    };
    Ok(Expression { span, form })
}
