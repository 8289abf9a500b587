//! XML text to trees, with names and text borrowed from the input. No DTD is read, and no entity of one is expanded.

mod plain;

use std::borrow::Cow;
use std::hash::BuildHasher as _;
use std::io::BufRead as _;

use bumpalo::Bump;
use quick_xml::errors::Error as XmlError;
use quick_xml::escape::{resolve_xml_entity, unescape};
use quick_xml::events::{BytesRef, BytesStart, Event};
use rustc_hash::FxBuildHasher;

use self::plain::Markup;
use super::{Fault, MAX_DEPTH};
use crate::value::Node;

/// How many elements without children are remembered for sharing: those of a few VMs.
const REMEMBERED: usize = 2048;

/// One document.
pub(crate) struct Document<'a> {
    pub root: Node<'a>,
    /// How many bytes it takes up.
    pub length: usize,
    /// How many records of a pool could not be read, and are left out of `root`.
    pub lost: usize,
}

/// The document at the start of `text`.
pub(crate) fn first<'a>(text: &'a str, arena: &'a Bump) -> Result<Document<'a>, Fault> {
    let leaves = [None; REMEMBERED];
    let mut tree = Tree {
        text,
        arena,
        open: Vec::new(),
        nodes: Vec::new(),
        leaves,
        parts: Vec::new(),
        in_leaf: false,
    };
    let (mut from, mut lost) = (0, 0);
    loop {
        let stop = match tree.read(from) {
            Ok(length) => {
                return Ok(Document {
                    root: *tree.nodes[0],
                    length,
                    lost,
                });
            }
            Err(stop) => stop,
        };
        if !tree.open.first().is_some_and(|(root, _)| root.ends_with("_POOL")) || matches!(stop, Stop::TooDeep) {
            return Err(stop.fault(text));
        }
        // One unreadable record of a pool costs only itself: drop it, and go on after its end tag.
        lost += 1;
        let record = tree.open.get(1).copied();
        tree.open.truncate(1);
        tree.nodes.truncate(record.map_or(tree.nodes.len(), |(_, first)| first));
        let at = if let Stop::At(at) = stop { at } else { text.len() };
        let end_tag = record.map(|(name, _)| format!("</{name}>"));
        match end_tag.and_then(|tag| Some(at + text.get(at..)?.find(&tag)? + tag.len())) {
            Some(next) => from = next,
            None => {
                tree.in_leaf = false;
                tree.close();
                // Whatever follows the last whole record may be another document, so it is left to the caller.
                let end_tag = tree.nodes[0]
                    .children()
                    .last()
                    .map(|record| format!("</{}>", record.name()));
                let length = end_tag.and_then(|tag| Some(text.get(..at)?.rfind(&tag)? + tag.len()));
                return length
                    .map(|length| Document {
                        root: *tree.nodes[0],
                        length,
                        lost,
                    })
                    .ok_or_else(|| stop.fault(text));
            }
        }
    }
}

enum Stop {
    /// The markup that starts at this offset is wrong.
    At(usize),
    End,
    TooDeep,
}

impl Stop {
    fn fault(&self, text: &str) -> Fault {
        match *self {
            Self::At(at) => {
                let at = text.len() - text.as_bytes()[at..].trim_ascii_start().len();
                let read = &text.as_bytes()[..at];
                let line_start = memchr::memrchr(b'\n', read).map_or(0, |newline| newline + 1);
                Fault::Broken {
                    line: memchr::memchr_iter(b'\n', read).count() + 1,
                    column: at - line_start + 1,
                }
            }
            Self::End => Fault::CutShort { bytes: text.len() },
            Self::TooDeep => Fault::TooDeep,
        }
    }
}

/// A piece of an element's text.
#[derive(Clone, Copy)]
enum Part<'a> {
    Plain(&'a str),
    Data(&'a str),
}

struct Tree<'a> {
    text: &'a str,
    arena: &'a Bump,
    /// Each open element's name as written, and where its children start in `nodes`.
    open: Vec<(&'a str, usize)>,
    nodes: Vec<&'a Node<'a>>,
    /// The latest element without children for each hash.
    leaves: [Option<&'a Node<'a>>; REMEMBERED],
    parts: Vec<Part<'a>>,
    /// The innermost open element has no child element yet, so its text counts.
    in_leaf: bool,
}

impl<'a> Tree<'a> {
    /// Reads from an offset to the end of the root, and gives the offset of that.
    fn read(&mut self, from: usize) -> Result<usize, Stop> {
        let mut reader = quick_xml::Reader::from_str(&self.text[from..]);
        // The names are checked against `open`, which outlives the reader.
        reader.config_mut().check_end_names = false;
        reader.config_mut().allow_unmatched_ends = true;
        loop {
            // A quarter of the events would otherwise be the indentation between elements.
            reader.config_mut().trim_text_start = !self.in_leaf;
            let at = from + reader.buffer_position() as usize;
            let event = reader.read_event();
            let is_tag = matches!(event, Ok(Event::Start(_) | Event::Empty(_) | Event::End(_)));
            let closed = match event {
                Ok(Event::Start(tag)) => self.start(&tag, at).map(|()| false)?,
                Ok(Event::Empty(tag)) => self.start(&tag, at).map(|()| true)?,
                Ok(Event::End(tag))
                    if self
                        .open
                        .last()
                        .is_some_and(|(name, _)| *name == tag.name().into_inner()) =>
                {
                    true
                }
                Ok(Event::Text(text)) if self.in_leaf => self.add(Part::Plain(self.keep(text.into_inner()))),
                Ok(Event::CData(text)) => self.add(Part::Data(self.keep(text.into_inner()))),
                Ok(Event::GeneralRef(entity)) => self.add(Part::Plain(self.resolve(&entity).ok_or(Stop::At(at))?)),
                Ok(Event::Text(text)) if self.open.is_empty() && !text.trim().is_empty() => return Err(Stop::At(at)),
                Ok(Event::Eof) | Err(XmlError::Syntax(_)) => return Err(Stop::End),
                Ok(Event::End(_)) | Err(_) => return Err(Stop::At(at)),
                Ok(_) => false,
            };
            if closed {
                self.close();
                if self.open.is_empty() {
                    return Ok(from + reader.buffer_position() as usize);
                }
            }
            if is_tag {
                let taken = self.take_plain(&self.text[from + reader.buffer_position() as usize..]);
                reader.stream().consume(taken);
            }
        }
    }

    /// Takes the plain markup that follows a tag, short of the root's end, and gives its length.
    fn take_plain(&mut self, text: &'a str) -> usize {
        let mut rest = text;
        while self.open.len() < MAX_DEPTH
            && let Some((markup, after)) = plain::first(rest)
        {
            match markup {
                Markup::Leaf { name, text } => {
                    self.in_leaf = false;
                    self.push_leaf(name, text);
                }
                Markup::Start(name) => self.open(name),
                Markup::End(name) if !self.in_leaf && matches!(self.open[..], [_, .., (open, _)] if open == name) => {
                    self.close()
                }
                Markup::End(_) => break,
            }
            rest = after;
        }
        text.len() - rest.len()
    }

    fn open(&mut self, name: &'a str) {
        self.open.push((name, self.nodes.len()));
        self.parts.clear();
        self.in_leaf = true;
    }

    /// Most elements of a record are also in the one before it, and are stored once.
    fn push_leaf(&mut self, name: &'a str, text: &'a str) {
        let known = &mut self.leaves[FxBuildHasher.hash_one((name, text)) as usize % REMEMBERED];
        let same = known.filter(|known| known.name() == name && known.text() == text);
        self.nodes
            .push(*known.insert(same.unwrap_or_else(|| self.arena.alloc(Node::new(name, text, &[])))));
    }

    fn start(&mut self, tag: &BytesStart, at: usize) -> Result<(), Stop> {
        if self.open.len() >= MAX_DEPTH {
            return Err(Stop::TooDeep);
        }
        // The event lends its name only for as long as it lives, so the name is taken from the input instead.
        let lent = tag.name().into_inner();
        let offset = lent.as_ptr().addr().wrapping_sub(self.text.as_ptr().addr());
        let name = self
            .text
            .get(offset..offset.wrapping_add(lent.len()))
            .ok_or(Stop::At(at))?;
        self.open(name);
        if tag.attributes_raw().is_empty() {
            return Ok(());
        }
        // The check for repeated attributes takes quadratic time.
        for attribute in tag.attributes().with_checks(false) {
            let attribute = attribute.map_err(|_| Stop::At(at))?;
            let key = attribute.key.into_inner();
            if !key.starts_with("xmlns") && !key.starts_with("xsi:") {
                let value = unescape(&attribute.value).map_err(|_| Stop::At(at))?;
                let name = self.arena.alloc_str(&["@", local(key)].concat());
                self.push_leaf(name, self.arena.alloc_str(&value));
            }
        }
        Ok(())
    }

    /// Always false: text closes no element.
    fn add(&mut self, part: Part<'a>) -> bool {
        self.parts.push(part);
        false
    }

    fn close(&mut self) {
        let Some((name, first)) = self.open.pop() else { return };
        let text = if std::mem::take(&mut self.in_leaf) {
            self.content()
        } else {
            ""
        };
        if first == self.nodes.len() {
            return self.push_leaf(local(name), text);
        }
        let children = self.arena.alloc_slice_copy(&self.nodes[first..]);
        self.nodes.truncate(first);
        self.nodes
            .push(self.arena.alloc(Node::new(local(name), text, children)));
    }

    /// An element's text. CDATA is exact; the line breaks that a formatter puts around it, or around plain text, are not.
    fn content(&self) -> &'a str {
        match self.parts[..] {
            [] => "",
            [Part::Plain(text)] if text.starts_with('\n') => text.trim(),
            [Part::Plain(text) | Part::Data(text)] => text,
            _ => {
                let has_data = self.parts.iter().any(|part| matches!(part, Part::Data(_)));
                let kept = self.parts.iter().map(|part| match *part {
                    Part::Plain(text) if has_data && text.trim().is_empty() => "",
                    Part::Plain(text) | Part::Data(text) => text,
                });
                self.arena.alloc_str(&kept.collect::<String>())
            }
        }
    }

    fn keep(&self, text: Cow<'a, str>) -> &'a str {
        match text {
            Cow::Borrowed(text) => text,
            Cow::Owned(text) => self.arena.alloc_str(&text),
        }
    }

    fn resolve(&self, entity: &BytesRef) -> Option<&'a str> {
        match entity.resolve_char_ref().ok()? {
            Some(character) => Some(self.arena.alloc_str(character.encode_utf8(&mut [0; 4]))),
            None => resolve_xml_entity(entity),
        }
    }
}

/// A name without its namespace prefix.
fn local(name: &str) -> &str {
    name.bytes()
        .position(|byte| byte == b':')
        .map_or(name, |colon| &name[colon + 1..])
}
