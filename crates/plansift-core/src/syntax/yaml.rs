//! YAML text to trees, with the habits of Ruby's writer allowed for.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use bumpalo::Bump;
use rustc_hash::FxHashMap;
use saphyr_parser::{Event, Parser, ScalarStyle, StrInput};

use super::{Fault, MAX_DEPTH};
use crate::value::Node;

/// The tree of a record, under a root with no name, as for JSON.
pub(crate) fn parse<'a>(text: &'a str, arena: &'a Bump) -> Result<Node<'a>, Fault> {
    // Ruby puts the quote that closes a string of several lines at the margin, where YAML does not allow it.
    let text = if text.contains("\n'") {
        arena.alloc_str(&text.replace("\n'", &format!("\n{:64}'", "")))
    } else {
        text
    };
    let mut reader = Reader {
        events: Parser::new_from_str(text),
        arena,
        anchors: FxHashMap::default(),
        line: 1,
    };
    let mut roots = Vec::new();
    loop {
        match reader.next()? {
            Event::StreamStart | Event::DocumentStart(_) => {}
            event => break reader.add("", event, 0, &mut roots)?,
        }
    }
    Ok(roots.first().copied().unwrap_or_default())
}

struct Reader<'a> {
    events: Parser<'a, StrInput<'a>>,
    arena: &'a Bump,
    /// Only single values can be referred to again, so that aliases cannot multiply a document.
    anchors: FxHashMap<usize, &'a str>,
    line: usize,
}

impl<'a> Reader<'a> {
    fn next(&mut self) -> Result<Event<'a>, Fault> {
        let broken = |at: &saphyr_parser::Marker| Fault::Broken {
            line: at.line(),
            column: at.col() + 1,
        };
        let (event, span) = self
            .events
            .next()
            .ok_or(self.broken())?
            .map_err(|error| broken(error.marker()))?;
        self.line = span.start.line();
        Ok(event)
    }

    fn broken(&self) -> Fault {
        Fault::Broken {
            line: self.line,
            column: 1,
        }
    }

    /// Adds the value that starts with `event`: one node, or one for each element of a list.
    fn add(&mut self, name: &'a str, event: Event<'a>, depth: usize, nodes: &mut Vec<Node<'a>>) -> Result<(), Fault> {
        match event {
            Event::SequenceStart(..) | Event::MappingStart(..) if depth >= MAX_DEPTH => return Err(Fault::TooDeep),
            Event::SequenceStart(..) => loop {
                match self.next()? {
                    Event::SequenceEnd => break,
                    element => self.add(name, element, depth + 1, nodes)?,
                }
            },
            Event::MappingStart(anchor, _) => {
                let mut children = Vec::new();
                loop {
                    let key = match self.next()? {
                        Event::MappingEnd => break,
                        key => self.scalar(key)?,
                    };
                    let value = self.next()?;
                    self.add(key, value, depth + 1, &mut children)?;
                }
                if children.is_empty() {
                    self.anchors.insert(anchor, "");
                }
                nodes.push(Node::holding(name, "", &children, self.arena));
            }
            scalar => nodes.push(Node::new(name, self.scalar(scalar)?, &[])),
        }
        Ok(())
    }

    fn scalar(&mut self, event: Event<'a>) -> Result<&'a str, Fault> {
        match event {
            Event::Alias(anchor) => self.anchors.get(&anchor).copied().ok_or(self.broken()),
            Event::Scalar(text, ScalarStyle::Plain, ..) if text == "~" || text == "null" => Ok(""),
            Event::Scalar(text, _, anchor, tag) => {
                // Ruby encodes text that is not ASCII when the locale is not UTF-8.
                let is_binary = tag.is_some_and(|tag| tag.suffix == "binary");
                let decoded = if is_binary { from_base64(&text) } else { None };
                let text = &*self.arena.alloc_str(decoded.as_deref().unwrap_or(&text));
                self.anchors.insert(anchor, text);
                Ok(text)
            }
            _ => Err(self.broken()),
        }
    }
}

fn from_base64(text: &str) -> Option<String> {
    let bytes = STANDARD.decode(text.split_whitespace().collect::<String>()).ok()?;
    String::from_utf8(bytes).ok()
}
