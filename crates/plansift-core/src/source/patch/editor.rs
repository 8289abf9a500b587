//! The text of one top-level block while it is being edited. Each step splices the text and parses it again, so
//! whatever a step does not name stays byte for byte, and a step that would break the syntax fails.

use std::ops::Range;

use super::layout::{self, indent, is_comment, line_end, line_start, own_lines, starts_line};
use crate::quote;
use crate::source::read::hcl;
use crate::source::read::tree::{Argument, Block, Body, Expression, Form};

const INDENT: &str = "  ";

/// The path of a nested block: each name, with a position among the blocks of that name.
pub(super) type BlockPath<'w> = [(&'w str, usize)];

pub(super) struct BlockEditor {
    text: String,
    body: Body,
    /// The file's line break.
    newline: &'static str,
    was_aligned: bool,
}

impl BlockEditor {
    /// `text` is the whole lines of one block.
    pub fn new(text: &str) -> Option<Self> {
        let body = hcl::parse(text).ok()?;
        if body.blocks.len() != 1 {
            return None;
        }
        let is_aligned = layout::align_values(text, &body) == text && layout::align_comments(text, &body) == text;
        Some(Self {
            text: text.to_owned(),
            newline: if text.contains("\r\n") { "\r\n" } else { "\n" },
            was_aligned: is_aligned,
            body,
        })
    }

    /// A block that was aligned is aligned again. Any other keeps its layout.
    pub fn finish(self) -> Option<String> {
        if !self.was_aligned {
            return Some(self.text);
        }
        let text = layout::align_values(&self.text, &self.body);
        Some(layout::align_comments(&text, &hcl::parse(&text).ok()?))
    }

    pub fn block(&self, block_path: &BlockPath) -> Option<&Block> {
        let mut block = self.body.blocks.first()?;
        for (name, position) in block_path {
            block = block.body.blocks_of(name).get(*position).copied()?;
        }
        Some(block)
    }

    pub fn source(&self, expression: &Expression) -> &str {
        &self.text[expression.span.clone()]
    }

    fn splice(&mut self, range: Range<usize>, text: &str) -> Option<()> {
        self.text.replace_range(range, text);
        self.body = hcl::parse(&self.text).ok()?;
        Some(())
    }

    /// `code` as whole lines at this indentation.
    fn lines(&self, margin: &str, code: &str) -> String {
        code.lines()
            .map(|line| format!("{margin}{line}{}", self.newline))
            .collect()
    }

    /// Spreads a block that is on one line over several.
    fn spread(&mut self, block_path: &BlockPath) -> Option<()> {
        let block = self.block(block_path)?;
        if block.is_multiline {
            return Some(());
        }
        let brace = block.span.start + self.text[block.span.clone()].find('{')?;
        let inner = brace + 1..block.span.end - 1;
        let margin = indent(&self.text, block.span.start);
        let content = self.lines(&format!("{margin}{INDENT}"), self.text[inner.clone()].trim());
        self.splice(inner, &format!("{}{content}{margin}", self.newline))
    }

    /// The indentation of what a block holds.
    fn margin(&self, block: &Block) -> String {
        let first_argument = block.body.arguments.first().map(|argument| argument.name_span.start);
        match first_argument.or(block.body.blocks.first().map(|first| first.span.start)) {
            Some(start) => indent(&self.text, start).to_owned(),
            None => format!("{}{INDENT}", indent(&self.text, block.span.start)),
        }
    }

    /// A new argument follows those that come before the first nested block.
    pub fn set(&mut self, block_path: &BlockPath, name: &str, literal: &str) -> Option<()> {
        if let Some(argument) = self.block(block_path)?.body.argument(name) {
            return self.replace(argument.value.span.clone(), literal);
        }
        self.spread(block_path)?;
        let block = self.block(block_path)?;
        let first_block = block.body.blocks.first().map_or(usize::MAX, |first| first.span.start);
        let last = block
            .body
            .arguments
            .iter()
            .rfind(|own| own.name_span.start < first_block);
        let at = line_end(&self.text, last.map_or(block.span.start, |last| last.value.span.end));
        let line = self.lines(&self.margin(block), &format!("{name} = {literal}"));
        self.splice(at..at, &line)
    }

    fn replace(&mut self, span: Range<usize>, literal: &str) -> Option<()> {
        // Comments between the elements of a list or an object would be lost.
        let old = &self.text[span.clone()];
        if old.starts_with(['[', '{']) && old.contains('\n') && (old.contains('#') || old.contains("//")) {
            return None;
        }
        self.splice(span, literal)
    }

    /// Sets one key of an argument that is written as an object.
    pub fn set_key(&mut self, block_path: &BlockPath, name: &str, key: &str, literal: &str) -> Option<()> {
        let object = &self.block(block_path)?.body.argument(name)?.value;
        let Form::Object(entries) = &object.form else {
            return None;
        };
        if let Some((_, value)) = object.part(key) {
            return self.replace(value.span.clone(), literal);
        }
        let entry = format!("{} = {literal}", quote::hcl_key(key));
        let span = object.span.clone();
        let Some(last) = entries.last() else {
            return self.replace(span, &format!("{{ {entry} }}"));
        };
        if starts_line(&self.text, span.end - 1) {
            let at = line_start(&self.text, span.end - 1);
            let line = self.lines(indent(&self.text, last.name_span.start), &entry);
            return self.splice(at..at, &line);
        }
        let at = last.value.span.end;
        self.splice(at..at, &format!(", {entry}"))
    }

    /// Adds an element to an argument that is written as a list.
    pub fn push(&mut self, block_path: &BlockPath, name: &str, element: &str) -> Option<()> {
        let list = &self.block(block_path)?.body.argument(name)?.value;
        let Form::List(items) = &list.form else {
            return None;
        };
        let close = list.span.end - 1;
        let last = items.last().map(|last| last.span.clone());
        if !starts_line(&self.text, close) {
            return match last {
                Some(last) => self.splice(last.end..last.end, &format!(", {element}")),
                None => self.splice(close..close, element),
            };
        }
        let at = line_start(&self.text, close);
        let margin = format!("{}{INDENT}", indent(&self.text, close));
        let line = self.lines(&margin, &format!("{element},"));
        let Some(last) = last else {
            return self.splice(at..at, &line);
        };
        let between = &self.text[last.end..at];
        let comma = if between.trim_start().starts_with(',') { "" } else { "," };
        self.splice(last.end..at, &format!("{comma}{between}{line}"))
    }

    /// A comment on the argument's line stays.
    pub fn remove(&mut self, block_path: &BlockPath, name: &str) -> Option<()> {
        self.spread(block_path)?;
        let Argument { name_span, value, .. } = self.block(block_path)?.body.argument(name)?;
        let lines = own_lines(&self.text, &(name_span.start..value.span.end))?;
        let after = &self.text[value.span.end..lines.end];
        if is_comment(after) {
            return self.splice(name_span.start..lines.end - after.trim_start().len(), "");
        }
        self.remove_lines(lines)
    }

    pub fn remove_block(&mut self, block_path: &BlockPath) -> Option<()> {
        self.remove_lines(own_lines(&self.text, &self.block(block_path)?.span)?)
    }

    /// A blank line that would be left beside another, or beside a brace, goes too.
    fn remove_lines(&mut self, mut lines: Range<usize>) -> Option<()> {
        let previous = line_start(&self.text, lines.start.checked_sub(1)?)..lines.start;
        let next = lines.end..line_end(&self.text, lines.end);
        let (before, after) = (self.text[previous.clone()].trim(), self.text[next.clone()].trim());
        if before.is_empty() && (after.is_empty() || after == "}") {
            lines.start = previous.start;
        } else if after.is_empty() && before.ends_with('{') {
            lines.end = next.end;
        }
        self.splice(lines, "")
    }

    /// A nested block's lines, with the comments right above it.
    fn with_comments(&self, block: &Block) -> Option<Range<usize>> {
        let mut lines = own_lines(&self.text, &block.span)?;
        while let Some(end) = lines.start.checked_sub(1)
            && is_comment(&self.text[line_start(&self.text, end)..end])
        {
            lines.start = line_start(&self.text, end);
        }
        Some(lines)
    }

    /// Puts the blocks at these positions, in this order, into the places that they now have between them.
    pub fn reorder(&mut self, name: &str, order: &[usize]) -> Option<()> {
        let blocks = self.block(&[])?.body.blocks_of(name);
        let spans = order.iter().map(|at| self.with_comments(blocks.get(*at)?));
        let spans: Vec<_> = spans.collect::<Option<_>>()?;
        let mut places = spans.clone();
        places.sort_by_key(|place| place.start);
        let (mut text, mut done) = (String::new(), 0);
        for (place, span) in places.into_iter().zip(spans) {
            text += self.text.get(done..place.start)?;
            text += &self.text[span];
            done = place.end;
        }
        self.splice(0..done, &text)
    }

    /// Adds a block at this position among those of its name. The first of its name goes to the end.
    pub fn insert_block(&mut self, name: &str, position: usize, code: &str) -> Option<()> {
        self.spread(&[])?;
        let outer = self.block(&[])?;
        let lines = self.lines(&self.margin(outer), code);
        let blocks = outer.body.blocks_of(name);
        if let Some(next) = blocks.get(position) {
            let at = self.with_comments(next)?.start;
            return self.splice(at..at, &(lines + self.newline));
        }
        let at = match blocks.last() {
            Some(last) => own_lines(&self.text, &last.span)?.end,
            None => line_start(&self.text, outer.span.end - 1),
        };
        let previous = &self.text[line_start(&self.text, at.checked_sub(1)?)..at];
        let is_apart = previous.trim().is_empty() || at == line_end(&self.text, outer.span.start);
        let gap = if is_apart { "" } else { self.newline };
        self.splice(at..at, &format!("{gap}{lines}"))
    }
}
