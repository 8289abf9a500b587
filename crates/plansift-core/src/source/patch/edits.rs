//! Makes a fix's edits in a resource's block, wherever that is mechanical.

use super::Refusal;
use super::editor::{BlockEditor, BlockPath};
use crate::quote;
use crate::report::{Arranged, Edit, Literal, Step};
use crate::source::find::{self, describes};
use crate::source::read::tree::{Block, Body, Expression, Form};
use crate::value::{Path, Value};

/// The edit with each index of the plan turned into a position among the written blocks.
pub(super) fn as_written(edit: &Edit, resource: &Block, planned: Value) -> Result<Edit, Refusal> {
    let mut edit = edit.clone();
    match &mut edit {
        Edit::Set { path, .. } | Edit::Remove { path } => *path = written_path(path, &resource.body, planned)?,
        Edit::AddBlock { name, .. } => {
            let has_blocks = !static_blocks(&resource.body, name, &[])?.is_empty();
            if has_blocks {
                return Err(Refusal::Unclear);
            }
        }
        Edit::Arrange { name, .. } => {
            let (blocks, list) = (static_blocks(&resource.body, name, &[])?, planned.get(name).items());
            let agree = blocks.iter().zip(list).all(|(block, own)| describes(&block.body, *own));
            if blocks.len() != list.len() || !agree {
                return Err(Refusal::Unclear);
            }
        }
        Edit::Ignore { .. } | Edit::Move { .. } => {}
    }
    Ok(edit)
}

fn static_blocks<'b>(body: &'b Body, name: &str, outer: &[Step]) -> Result<Vec<&'b Block>, Refusal> {
    let blocks = body.blocks_of(name);
    if let Some(position) = blocks.iter().position(|block| block.is_dynamic()) {
        return Err(Refusal::computed([outer, &path![name, position]].concat()));
    }
    match body.argument(name) {
        Some(argument) if argument.value.is_literal() => Err(Refusal::Unclear),
        Some(_) => Err(Refusal::computed([outer, &path![name]].concat())),
        None => Ok(blocks),
    }
}

/// A plan sorts a set, so of several blocks, exactly one must have the element's values.
fn written_path(path: &[Step], mut body: &Body, mut planned: Value) -> Result<Path, Refusal> {
    let mut written = Path::new();
    let mut rest = path;
    while let [Step::Key(name), Step::Index(index), after @ ..] = rest {
        let blocks = match static_blocks(body, name, &written) {
            Err(Refusal::Computed { .. }) => return Err(Refusal::computed(path)),
            blocks => blocks?,
        };
        planned = planned.get(name).at(*index);
        let mut fitting = (0..blocks.len()).filter(|at| describes(&blocks[*at].body, planned));
        let (Some(position), None) = (fitting.next(), fitting.next()) else {
            return Err(Refusal::Unclear);
        };
        written.extend(path![name.as_str(), position]);
        (body, rest) = (&blocks[position].body, after);
    }
    Ok([&written, rest].concat())
}

/// Splits a path into that of a nested block, and the steps inside that.
fn split(mut path: &[Step]) -> (Vec<(&str, usize)>, &[Step]) {
    let mut block_path = Vec::new();
    while let [Step::Key(name), Step::Index(position), rest @ ..] = path {
        block_path.push((name.as_str(), *position));
        path = rest;
    }
    (block_path, path)
}

/// The text of a block after edits that are [`as_written`].
pub(super) fn apply(text: &str, edits: &[Edit]) -> Result<String, Refusal> {
    let mut editor = BlockEditor::new(text).ok_or(Refusal::Unclear)?;
    for edit in edits {
        match edit {
            Edit::Set { path, literal } => set(&mut editor, path, literal)?,
            Edit::Remove { path } => remove(&mut editor, path)?,
            Edit::AddBlock { name, arguments } => add_block(&mut editor, name, 0, arguments)?,
            Edit::Arrange { name, blocks } => arrange(&mut editor, name, blocks)?,
            Edit::Ignore { attributes } => ignore(&mut editor, attributes).ok_or(Refusal::Unclear)?,
            Edit::Move { .. } => return Err(Refusal::Unclear),
        }
    }
    editor.finish().ok_or(Refusal::Unclear)
}

fn set(editor: &mut BlockEditor, path: &[Step], literal: &str) -> Result<(), Refusal> {
    let (block_path, inner) = split(path);
    let body = &editor.block(&block_path).ok_or(Refusal::Unclear)?.body;
    let name = inner.first().and_then(Step::key).ok_or(Refusal::Unclear)?;
    if !body.blocks_of(name).is_empty() {
        return Err(Refusal::Unclear);
    }
    let value = body.argument(name).map(|argument| &argument.value);
    let done = match (&inner[1..], value) {
        ([], None) => editor.set(&block_path, name, literal),
        ([], Some(value)) if value.is_literal() => editor.set(&block_path, name, literal),
        ([Step::Key(key)], Some(value)) if has_literal_key(value, key) => {
            editor.set_key(&block_path, name, key, literal)
        }
        (_, Some(value)) if !value.is_literal() => return Err(Refusal::computed(path)),
        _ => None,
    };
    done.ok_or(Refusal::Unclear)
}

/// Whether it is an object in which the key is absent or literal.
fn has_literal_key(value: &Expression, key: &str) -> bool {
    matches!(value.form, Form::Object(_)) && value.part(key).is_none_or(|(_, own)| own.is_literal())
}

fn remove(editor: &mut BlockEditor, path: &[Step]) -> Result<(), Refusal> {
    let (block_path, inner) = split(path);
    let body = &editor.block(&block_path).ok_or(Refusal::Unclear)?.body;
    let done = match inner {
        [] => {
            if let Some(name) = first_computed(body) {
                return Err(Refusal::computed([path, &path![name]].concat()));
            }
            editor.remove_block(&block_path)
        }
        [Step::Key(name)] => {
            if body.argument(name).is_some_and(|argument| !argument.value.is_literal()) {
                return Err(Refusal::computed(path));
            }
            editor.remove(&block_path, name)
        }
        _ => None,
    };
    done.ok_or(Refusal::Unclear)
}

/// The first attribute of a body that is not wholly literal.
fn first_computed(body: &Body) -> Option<&str> {
    let argument = body.arguments.iter().find(|argument| !argument.value.is_literal());
    let is_computed = |block: &&Block| block.is_dynamic() || first_computed(&block.body).is_some();
    match argument {
        Some(argument) => Some(&argument.name),
        None => body.blocks.iter().find(is_computed).map(Block::attribute),
    }
}

fn add_block(editor: &mut BlockEditor, name: &str, position: usize, arguments: &[Literal]) -> Result<(), Refusal> {
    let arguments: Vec<_> = arguments
        .iter()
        .map(|(name, value)| (name.as_str(), value.clone()))
        .collect();
    let code = quote::block(name, &arguments);
    editor.insert_block(name, position, &code).ok_or(Refusal::Unclear)
}

fn arrange(editor: &mut BlockEditor, name: &str, blocks: &[Arranged]) -> Result<(), Refusal> {
    let count = editor.block(&[]).ok_or(Refusal::Unclear)?.body.blocks_of(name).len();
    let mut order = Vec::new();
    for block in blocks {
        let Some(position) = block.continues else { continue };
        order.push(position);
        for (argument, literal) in &block.set {
            set(editor, &path![name, position, argument.as_str()], literal)?;
        }
        for argument in &block.remove {
            remove(editor, &path![name, position, argument.as_str()])?;
        }
    }
    if !order.is_sorted() {
        editor.reorder(name, &order).ok_or(Refusal::Unclear)?;
    }
    for position in (0..count).rev().filter(|position| !order.contains(position)) {
        remove(editor, &path![name, position])?;
    }
    for (position, block) in blocks.iter().enumerate() {
        if block.continues.is_none() {
            add_block(editor, name, position, &block.set)?;
        }
    }
    Ok(())
}

const LIFECYCLE: &BlockPath = &[("lifecycle", 0)];
const IGNORED: &str = "ignore_changes";

fn ignore(editor: &mut BlockEditor, attributes: &[String]) -> Option<()> {
    if editor.block(LIFECYCLE).is_none() {
        editor.insert_block("lifecycle", 0, "lifecycle {\n}")?;
    }
    if editor.block(LIFECYCLE)?.body.argument(IGNORED).is_none() {
        editor.set(LIFECYCLE, IGNORED, "[]")?;
    }
    for attribute in attributes {
        let ignored = &editor.block(LIFECYCLE)?.body.argument(IGNORED)?.value;
        let is_ignored = match &ignored.form {
            Form::List(items) => items
                .iter()
                .any(|item| editor.source(item).trim_matches('"') == attribute),
            _ => editor.source(ignored) == "all",
        };
        if !is_ignored {
            editor.push(LIFECYCLE, IGNORED, attribute)?;
        }
    }
    Some(())
}

/// Whether a block already reads as the edit would leave it. `text` is that of its file.
pub(super) fn is_made(edit: &Edit, text: &str, resource: &Block) -> bool {
    let has = |block: &Block, (name, literal): &Literal| {
        let argument = block.body.argument(name);
        argument.is_some_and(|argument| is_spelled(&argument.value, text, literal))
    };
    match edit {
        Edit::Set { path, literal } => {
            let end = find::follow(resource, path, Value::Unknown, false);
            end.expression.is_some_and(|value| is_spelled(value, text, literal))
        }
        Edit::AddBlock { name, arguments } => {
            let blocks = resource.body.blocks_of(name);
            blocks.iter().any(|block| arguments.iter().all(|own| has(block, own)))
        }
        Edit::Arrange { name, blocks } => {
            let written = resource.body.blocks_of(name);
            let is_as_given = |(block, given): (&&Block, &Arranged)| {
                let lacks = |name: &String| block.body.argument(name).is_none();
                given.set.iter().all(|own| has(block, own)) && given.remove.iter().all(lacks)
            };
            written.len() == blocks.len() && written.iter().zip(blocks).all(is_as_given)
        }
        // A removal is told by what takes its place. `lifecycle` and `moved` blocks are not in the plan's copy of the
        // configuration, so they never make the files differ from it.
        Edit::Remove { .. } | Edit::Ignore { .. } | Edit::Move { .. } => true,
    }
}

fn is_spelled(value: &Expression, text: &str, literal: &str) -> bool {
    text.get(value.span.clone()) == Some(literal)
}
