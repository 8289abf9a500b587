//! XML text to trees, with names and text borrowed from the input. No DTD is read, and no entity of one is expanded.

use std::borrow::Cow;
use std::hash::BuildHasher as _;

use bumpalo::Bump;
use quick_xml::errors::Error as XmlError;
use quick_xml::escape::{resolve_xml_entity, unescape};
use quick_xml::events::{BytesRef, BytesStart, Event};
use rustc_hash::FxBuildHasher;

use super::{Fault, MAX_DEPTH};
use crate::value::{Node, same_text};

/// How many elements without children are remembered for sharing: those of a few records.
const LEAF_CACHE_SIZE: usize = 2048;

/// One document.
pub(crate) struct Document<'a> {
    pub root: Node<'a>,
    /// How many bytes it takes up.
    pub length: usize,
    /// How many records of a list could not be read, and are left out of `root`.
    pub lost: usize,
}

/// The document at the start of `text`. `is_list` tells from the name of its root whether it is a list of records.
pub(crate) fn first<'a>(text: &'a str, arena: &'a Bump, is_list: &dyn Fn(&str) -> bool) -> Result<Document<'a>, Fault> {
    let mut builder = TreeBuilder::new(text, arena);
    let (mut from, mut lost) = (0, 0);
    let length = loop {
        let stop = match builder.read(from) {
            Ok(length) => break length,
            Err(stop) => stop,
        };
        if stop == Stop::TooDeep || !builder.open.first().is_some_and(|root| is_list(root.name)) {
            return Err(stop.fault(text));
        }
        // One unreadable record of a list costs only itself.
        lost += 1;
        let at = if let Stop::BrokenAt(at) = stop { at } else { text.len() };
        match builder.skip_record(at) {
            Some(next) => from = next,
            None => break builder.close_list(at).ok_or_else(|| stop.fault(text))?,
        }
    };
    Ok(Document {
        root: *builder.nodes[0],
        length,
        lost,
    })
}

/// Why reading stopped before the end of the root.
#[derive(Clone, Copy, PartialEq)]
enum Stop {
    /// The markup that starts at this offset is wrong.
    BrokenAt(usize),
    CutShort,
    TooDeep,
}

impl Stop {
    fn fault(self, text: &str) -> Fault {
        match self {
            Self::BrokenAt(at) => {
                let markup = text.as_bytes()[at..].trim_ascii_start();
                Fault::broken_at(text, text.len() - markup.len())
            }
            Self::CutShort => Fault::CutShort { bytes: text.len() },
            Self::TooDeep => Fault::TooDeep,
        }
    }
}

/// An element whose end tag has not come yet.
#[derive(Clone, Copy)]
struct OpenElement<'a> {
    /// As written, with its prefix.
    name: &'a str,
    /// Where its children start in [`TreeBuilder::nodes`].
    first_child: usize,
}

/// A piece of an element's text.
#[derive(Clone, Copy)]
enum Part<'a> {
    Plain(&'a str),
    Data(&'a str),
}

struct TreeBuilder<'a> {
    text: &'a str,
    arena: &'a Bump,
    open: Vec<OpenElement<'a>>,
    /// The finished children of the open elements, and in the end the root.
    nodes: Vec<&'a Node<'a>>,
    /// The latest element without children for each hash.
    leaf_cache: [Option<&'a Node<'a>>; LEAF_CACHE_SIZE],
    parts: Vec<Part<'a>>,
    /// The innermost open element has no child element yet, so its text counts.
    in_leaf: bool,
}

impl<'a> TreeBuilder<'a> {
    fn new(text: &'a str, arena: &'a Bump) -> Self {
        Self {
            text,
            arena,
            open: Vec::new(),
            nodes: Vec::new(),
            leaf_cache: [None; LEAF_CACHE_SIZE],
            parts: Vec::new(),
            in_leaf: false,
        }
    }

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
            match reader.read_event() {
                Ok(Event::Start(tag)) => self.start(&tag, at)?,
                Ok(Event::Empty(tag)) => {
                    self.start(&tag, at)?;
                    self.close();
                }
                Ok(Event::End(tag)) if self.is_innermost(tag.name().into_inner()) => self.close(),
                Ok(Event::Text(text)) if self.in_leaf => self.parts.push(Part::Plain(self.keep(text.into_inner()))),
                Ok(Event::CData(text)) => self.parts.push(Part::Data(self.keep(text.into_inner()))),
                Ok(Event::GeneralRef(entity)) => {
                    let text = self.resolve(&entity).ok_or(Stop::BrokenAt(at))?;
                    self.parts.push(Part::Plain(text));
                }
                Ok(Event::Text(text)) if self.open.is_empty() && !text.trim().is_empty() => {
                    return Err(Stop::BrokenAt(at));
                }
                Ok(Event::Eof) | Err(XmlError::Syntax(_)) => return Err(Stop::CutShort),
                Ok(Event::End(_)) | Err(_) => return Err(Stop::BrokenAt(at)),
                Ok(_) => {}
            }
            let root_is_closed = self.open.is_empty() && !self.nodes.is_empty();
            if root_is_closed {
                return Ok(from + reader.buffer_position() as usize);
            }
        }
    }

    /// Drops the list's record that is broken at an offset, and gives the offset after its end tag, if it has one.
    fn skip_record(&mut self, at: usize) -> Option<usize> {
        let record = *self.open.get(1)?;
        self.open.truncate(1);
        self.nodes.truncate(record.first_child);
        let end_tag = format!("</{}>", record.name);
        Some(at + self.text.get(at..)?.find(&end_tag)? + end_tag.len())
    }

    /// Ends a list with its last whole record before an offset, and gives the offset after that record. What follows
    /// may be another document, so it is left to the caller.
    fn close_list(&mut self, at: usize) -> Option<usize> {
        self.in_leaf = false;
        self.close();
        let last_record = self.nodes[0].children().last()?;
        let end_tag = format!("</{}>", last_record.name());
        Some(self.text.get(..at)?.rfind(&end_tag)? + end_tag.len())
    }

    fn is_innermost(&self, name: &str) -> bool {
        self.open.last().is_some_and(|element| element.name == name)
    }

    /// Most elements of a record are also in the one before it, and are stored once.
    fn push_leaf(&mut self, name: &'a str, text: &'a str) {
        let slot = &mut self.leaf_cache[FxBuildHasher.hash_one((name, text)) as usize % LEAF_CACHE_SIZE];
        let leaf = match *slot {
            Some(cached) if same_text(cached.name(), name) && same_text(cached.text(), text) => cached,
            _ => self.arena.alloc(Node::new(name, text, &[])),
        };
        *slot = Some(leaf);
        self.nodes.push(leaf);
    }

    fn start(&mut self, tag: &BytesStart, at: usize) -> Result<(), Stop> {
        if self.open.len() >= MAX_DEPTH {
            return Err(Stop::TooDeep);
        }
        // The event lends its name only for as long as it lives, so the name is taken from the input instead.
        let borrowed = tag.name().into_inner();
        let offset = borrowed.as_ptr().addr().wrapping_sub(self.text.as_ptr().addr());
        let name = self
            .text
            .get(offset..offset.wrapping_add(borrowed.len()))
            .ok_or(Stop::BrokenAt(at))?;
        self.open.push(OpenElement {
            name,
            first_child: self.nodes.len(),
        });
        self.parts.clear();
        self.in_leaf = true;
        if tag.attributes_raw().is_empty() {
            return Ok(());
        }
        // The check for repeated attributes takes quadratic time.
        for attribute in tag.attributes().with_checks(false) {
            let attribute = attribute.map_err(|_| Stop::BrokenAt(at))?;
            let key = attribute.key.into_inner();
            if !key.starts_with("xmlns") && !key.starts_with("xsi:") {
                let value = unescape(&attribute.value).map_err(|_| Stop::BrokenAt(at))?;
                let name = self.arena.alloc_str(&["@", local_name(key)].concat());
                self.push_leaf(name, self.arena.alloc_str(&value));
            }
        }
        Ok(())
    }

    fn close(&mut self) {
        let Some(OpenElement { name, first_child }) = self.open.pop() else {
            return;
        };
        let text = if std::mem::take(&mut self.in_leaf) {
            self.content()
        } else {
            ""
        };
        if first_child == self.nodes.len() {
            return self.push_leaf(local_name(name), text);
        }
        let children = self.arena.alloc_slice_copy(&self.nodes[first_child..]);
        self.nodes.truncate(first_child);
        self.nodes
            .push(self.arena.alloc(Node::new(local_name(name), text, children)));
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
fn local_name(name: &str) -> &str {
    name.bytes()
        .position(|byte| byte == b':')
        .map_or(name, |colon| &name[colon + 1..])
}
