//! Makes a fix's edits in a resource's block, wherever that is mechanical.

use super::draft::{Draft, Way};
use crate::quote;
use crate::report::{Arranged, Edit, Literal, Step};
use crate::source::find::describes;
use crate::source::read::tree::{Block, Body, Expression, Form};
use crate::value::{Path, Value};

/// Why an edit is not mechanical.
pub(super) enum Obstacle {
    /// What is at this path is computed, or in a `dynamic` block.
    Computed(Path),
    /// The block is not as the edit expects, or is laid out in a way that the edit would spoil.
    Unclear,
}

/// The edit with each index of the plan turned into a position among the written blocks.
pub(super) fn as_written(edit: &Edit, resource: &Block, planned: Value) -> Result<Edit, Obstacle> {
    let mut edit = edit.clone();
    match &mut edit {
        Edit::Set { path, .. } | Edit::Remove { path } => *path = written_path(path, &resource.body, planned)?,
        Edit::AddBlock { name, .. } => {
            let has_blocks = !static_blocks(&resource.body, name, &[])?.is_empty();
            if has_blocks {
                return Err(Obstacle::Unclear);
            }
        }
        Edit::Arrange { name, .. } => {
            let (blocks, list) = (static_blocks(&resource.body, name, &[])?, planned.get(name).items());
            let agree = blocks.iter().zip(list).all(|(block, own)| describes(&block.body, *own));
            if blocks.len() != list.len() || !agree {
                return Err(Obstacle::Unclear);
            }
        }
        Edit::Ignore { .. } | Edit::Move { .. } => {}
    }
    Ok(edit)
}

fn static_blocks<'b>(body: &'b Body, name: &str, outer: &[Step]) -> Result<Vec<&'b Block>, Obstacle> {
    let blocks = body.blocks_of(name);
    if let Some(position) = blocks.iter().position(|block| block.is_dynamic()) {
        return Err(Obstacle::Computed([outer, &path![name, position]].concat()));
    }
    match body.argument(name) {
        Some(argument) if argument.value.is_literal() => Err(Obstacle::Unclear),
        Some(_) => Err(Obstacle::Computed([outer, &path![name]].concat())),
        None => Ok(blocks),
    }
}

/// A plan sorts a set, so of several blocks, exactly one must have the element's values.
fn written_path(path: &[Step], mut body: &Body, mut planned: Value) -> Result<Path, Obstacle> {
    let mut written = Path::new();
    let mut rest = path;
    while let [Step::Key(name), Step::Index(index), after @ ..] = rest {
        let blocks = match static_blocks(body, name, &written) {
            Err(Obstacle::Computed(_)) => return Err(Obstacle::Computed(path.to_vec())),
            blocks => blocks?,
        };
        planned = planned.get(name).at(*index);
        let mut fitting = (0..blocks.len()).filter(|at| describes(&blocks[*at].body, planned));
        let (Some(position), None) = (fitting.next(), fitting.next()) else {
            return Err(Obstacle::Unclear);
        };
        written.extend(path![name.as_str(), position]);
        (body, rest) = (&blocks[position].body, after);
    }
    Ok([&written, rest].concat())
}

/// Splits a path into the way to a block, and the steps inside that.
fn split(mut path: &[Step]) -> (Vec<(&str, usize)>, &[Step]) {
    let mut way = Vec::new();
    while let [Step::Key(name), Step::Index(position), rest @ ..] = path {
        way.push((name.as_str(), *position));
        path = rest;
    }
    (way, path)
}

/// The text of a block after edits that are [`as_written`].
pub(super) fn apply(text: &str, edits: &[Edit]) -> Result<String, Obstacle> {
    let mut draft = Draft::new(text).ok_or(Obstacle::Unclear)?;
    for edit in edits {
        match edit {
            Edit::Set { path, literal } => set(&mut draft, path, literal)?,
            Edit::Remove { path } => remove(&mut draft, path)?,
            Edit::AddBlock { name, arguments } => add_block(&mut draft, name, 0, arguments)?,
            Edit::Arrange { name, blocks } => arrange(&mut draft, name, blocks)?,
            Edit::Ignore { attributes } => ignore(&mut draft, attributes).ok_or(Obstacle::Unclear)?,
            Edit::Move { .. } => return Err(Obstacle::Unclear),
        }
    }
    draft.finish().ok_or(Obstacle::Unclear)
}

fn set(draft: &mut Draft, path: &[Step], literal: &str) -> Result<(), Obstacle> {
    let (way, inner) = split(path);
    let body = &draft.block(&way).ok_or(Obstacle::Unclear)?.body;
    let name = inner.first().and_then(Step::key).ok_or(Obstacle::Unclear)?;
    if !body.blocks_of(name).is_empty() {
        return Err(Obstacle::Unclear);
    }
    let value = body.argument(name).map(|argument| &argument.value);
    let done = match (&inner[1..], value) {
        ([], None) => draft.set(&way, name, literal),
        ([], Some(value)) if value.is_literal() => draft.set(&way, name, literal),
        ([Step::Key(key)], Some(value)) if has_literal_key(value, key) => draft.set_key(&way, name, key, literal),
        (_, Some(value)) if !value.is_literal() => return Err(Obstacle::Computed(path.to_vec())),
        _ => None,
    };
    done.ok_or(Obstacle::Unclear)
}

/// Whether it is an object in which the key is absent or literal.
fn has_literal_key(value: &Expression, key: &str) -> bool {
    matches!(value.form, Form::Object(_)) && value.part(key).is_none_or(|(_, own)| own.is_literal())
}

fn remove(draft: &mut Draft, path: &[Step]) -> Result<(), Obstacle> {
    let (way, inner) = split(path);
    let body = &draft.block(&way).ok_or(Obstacle::Unclear)?.body;
    let done = match inner {
        [] => {
            if let Some(name) = first_computed(body) {
                return Err(Obstacle::Computed([path, &path![name]].concat()));
            }
            draft.remove_block(&way)
        }
        [Step::Key(name)] => {
            if body.argument(name).is_some_and(|argument| !argument.value.is_literal()) {
                return Err(Obstacle::Computed(path.to_vec()));
            }
            draft.remove(&way, name)
        }
        _ => None,
    };
    done.ok_or(Obstacle::Unclear)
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

fn add_block(draft: &mut Draft, name: &str, position: usize, arguments: &[Literal]) -> Result<(), Obstacle> {
    let arguments: Vec<_> = arguments
        .iter()
        .map(|(name, value)| (name.as_str(), value.clone()))
        .collect();
    let code = quote::block(name, &arguments);
    draft.insert_block(name, position, &code).ok_or(Obstacle::Unclear)
}

fn arrange(draft: &mut Draft, name: &str, blocks: &[Arranged]) -> Result<(), Obstacle> {
    let count = draft.block(&[]).ok_or(Obstacle::Unclear)?.body.blocks_of(name).len();
    let mut order = Vec::new();
    for block in blocks {
        let Some(position) = block.continues else { continue };
        order.push(position);
        for (argument, literal) in &block.set {
            set(draft, &path![name, position, argument.as_str()], literal)?;
        }
        for argument in &block.remove {
            remove(draft, &path![name, position, argument.as_str()])?;
        }
    }
    if !order.is_sorted() {
        draft.reorder(name, &order).ok_or(Obstacle::Unclear)?;
    }
    for position in (0..count).rev().filter(|position| !order.contains(position)) {
        remove(draft, &path![name, position])?;
    }
    for (position, block) in blocks.iter().enumerate() {
        if block.continues.is_none() {
            add_block(draft, name, position, &block.set)?;
        }
    }
    Ok(())
}

const LIFECYCLE: &Way = &[("lifecycle", 0)];
const IGNORED: &str = "ignore_changes";

fn ignore(draft: &mut Draft, attributes: &[String]) -> Option<()> {
    if draft.block(LIFECYCLE).is_none() {
        draft.insert_block("lifecycle", 0, "lifecycle {\n}")?;
    }
    if draft.block(LIFECYCLE)?.body.argument(IGNORED).is_none() {
        draft.set(LIFECYCLE, IGNORED, "[]")?;
    }
    for attribute in attributes {
        let ignored = &draft.block(LIFECYCLE)?.body.argument(IGNORED)?.value;
        let is_ignored = match &ignored.form {
            Form::List(items) => items
                .iter()
                .any(|item| draft.source(item).trim_matches('"') == attribute),
            _ => draft.source(ignored) == "all",
        };
        if !is_ignored {
            draft.push(LIFECYCLE, IGNORED, attribute)?;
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
            let place = crate::source::find::place(resource, path, Value::Unknown, false);
            place.expression.is_some_and(|value| is_spelled(value, text, literal))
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
        // A removal comes only beside what takes its place, and a plan does not show the other two.
        Edit::Remove { .. } | Edit::Ignore { .. } | Edit::Move { .. } => true,
    }
}

fn is_spelled(value: &Expression, text: &str, literal: &str) -> bool {
    text.get(value.span.clone()) == Some(literal)
}
