//! XML text to trees, with names and text borrowed from the input. No DTD is read, and no entity of one is expanded.

use std::borrow::Cow;
use std::io::BufRead as _;

use bumpalo::Bump;
use quick_xml::errors::Error as XmlError;
use quick_xml::escape::{resolve_xml_entity, unescape};
use quick_xml::events::{BytesRef, BytesStart, Event};
use rustc_hash::FxHashMap;

use super::{Fault, MAX_DEPTH};
use crate::value::Node;

/// Past this many elements, those that are remembered are forgotten.
const MOST_REMEMBERED: usize = 7000;
/// How many bytes at the start of an element it is looked up by, at most.
const LONGEST_KEY: usize = 64;

type Reader<'a> = quick_xml::Reader<&'a [u8]>;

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
    /// The offset of its start tag.
    start: usize,
}

/// An element that has been read. The records of a list have most of theirs in common.
#[derive(Clone, Copy)]
struct Remembered<'a> {
    /// From its start tag to its end tag.
    source: &'a [u8],
    node: &'a Node<'a>,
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
    /// By depth and [`key`].
    remembered: FxHashMap<(usize, &'a [u8]), Remembered<'a>>,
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
            remembered: FxHashMap::default(),
            parts: Vec::new(),
            in_leaf: false,
        }
    }

    /// Reads from an offset to the end of the root, and gives the offset of that.
    fn read(&mut self, from: usize) -> Result<usize, Stop> {
        let mut reader = Reader::from_str(&self.text[from..]);
        // The names are checked against `open`, which outlives the reader.
        reader.config_mut().check_end_names = false;
        reader.config_mut().allow_unmatched_ends = true;
        loop {
            // A quarter of the events would otherwise be the indentation between elements.
            reader.config_mut().trim_text_start = !self.in_leaf;
            let at = from + reader.buffer_position() as usize;
            match reader.read_event() {
                Ok(Event::Start(tag)) => {
                    self.start(&tag, at)?;
                    self.take_repeats(&mut reader);
                }
                Ok(Event::Empty(tag)) => {
                    self.start(&tag, at)?;
                    self.end(&mut reader);
                }
                Ok(Event::End(tag)) if self.is_innermost(tag.name().into_inner()) => self.end(&mut reader),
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

    /// Passes over the elements ahead that repeat an earlier one byte for byte, and shares that one's node. The reader
    /// must be right behind a tag.
    fn take_repeats(&mut self, reader: &mut Reader<'a>) {
        loop {
            let rest = *reader.get_ref();
            let ahead = rest.trim_ascii_start();
            if !matches!(ahead, [b'<', letter, ..] if letter.is_ascii_alphabetic()) {
                return;
            }
            let earlier = self.remembered.get(&(self.open.len(), key(ahead)));
            let Some(earlier) = earlier.filter(|earlier| ahead.starts_with(earlier.source)) else {
                return;
            };
            self.nodes.push(earlier.node);
            self.in_leaf = false;
            reader.stream().consume(rest.len() - ahead.len() + earlier.source.len());
        }
    }

    /// Closes the innermost element, whose last tag the reader has just passed.
    fn end(&mut self, reader: &mut Reader<'a>) {
        let Some((start, node)) = self.close() else { return };
        if self.open.is_empty() {
            return;
        }
        if self.remembered.len() >= MOST_REMEMBERED {
            self.remembered.clear();
        }
        let source = &self.text.as_bytes()[start..self.text.len() - reader.get_ref().len()];
        self.remembered
            .insert((self.open.len(), key(source)), Remembered { source, node });
        self.take_repeats(reader);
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
            start: offset - "<".len(),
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
                let node = Node::new(name, self.arena.alloc_str(&value), &[]);
                self.nodes.push(self.arena.alloc(node));
            }
        }
        Ok(())
    }

    /// Makes a node of the innermost element, and gives it with the offset of its start tag.
    fn close(&mut self) -> Option<(usize, &'a Node<'a>)> {
        let element = self.open.pop()?;
        let text = if std::mem::take(&mut self.in_leaf) {
            self.content()
        } else {
            ""
        };
        let children = self.arena.alloc_slice_copy(&self.nodes[element.first_child..]);
        let node = &*self.arena.alloc(Node::new(local_name(element.name), text, children));
        self.nodes.truncate(element.first_child);
        self.nodes.push(node);
        Some((element.start, node))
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

/// The start of an element's source, up to its first slash. That is mostly its name with its value, or with its first
/// child.
fn key(source: &[u8]) -> &[u8] {
    let start = &source[..source.len().min(LONGEST_KEY)];
    &start[..memchr::memchr(b'/', start).unwrap_or(start.len())]
}

/// A name without its namespace prefix.
fn local_name(name: &str) -> &str {
    name.bytes()
        .position(|byte| byte == b':')
        .map_or(name, |colon| &name[colon + 1..])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn root<'a>(text: &'a str, arena: &'a Bump) -> Result<Node<'a>, Fault> {
        first(text, arena, &|_| false).map(|document| document.root)
    }

    #[test]
    fn an_element_of_a_list_reads_as_it_does_alone() {
        let elements = [
            "<VM><A>x/1</A><B/></VM>",
            "<VM><A>x/1</A><B/></VM>",
            "<VM><A>x/2</A><B/></VM>",
            "<VM><A>x/2</A><B/><B/></VM>",
            "<VM>\n  <A>x/2</A>\n  text <B/> more <B id='1'/><B id='2'/></VM>",
            "<VM><![CDATA[<A>x/2</A>]]></VM>",
            "<VM><!-- <A>x/2</A> -->&lt;</VM>",
        ];
        let (arena, list) = (Bump::new(), format!("<POOL>{}</POOL>", elements.join("\n")));
        let alone = elements.map(|element| root(element, &arena).unwrap());
        assert_eq!(Vec::from_iter(root(&list, &arena).unwrap().children()), alone);
    }

    #[test]
    fn a_repeat_counts_towards_the_depth() {
        let nested =
            |levels: usize, inner: &str| ["<A>".repeat(levels), inner.to_owned(), "</A>".repeat(levels)].concat();
        let part = nested(MAX_DEPTH / 2, "");
        let text = format!("<ROOT>{part}{}</ROOT>", nested(MAX_DEPTH / 2, &part));
        assert!(matches!(root(&text, &Bump::new()), Err(Fault::TooDeep)));
    }
}
