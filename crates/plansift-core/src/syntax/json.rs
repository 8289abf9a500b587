//! JSON text to values, built straight in the arena and borrowed from the text wherever it has no escape.

use std::fmt;

use bumpalo::Bump;
use serde::de::{self, Deserialize, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::{Fault, MAX_DEPTH, number};
use crate::value::{Map, Node, Value, same_text};

/// serde_json hands over a number that fits no integer as a map with this one key.
const NUMBER_KEY: &str = "$serde_json::private::Number";
/// Asked for a struct of this name, serde_json hands over a value's source as a map with one entry.
const RAW_NAME: &str = "$serde_json::private::RawValue";

/// How much of a value to build. A list passes its shape on to its elements.
pub(crate) enum Shape {
    Whole,
    /// Only checked, and kept as its JSON in a [`Value::Text`], to be built later if anything needs it.
    Raw,
    /// An object in which these keys have shapes of their own.
    Keys(&'static [(&'static str, &'static Shape)]),
}

impl Shape {
    /// The shape of the value under a key.
    fn under(&self, key: &str) -> &'static Self {
        match self {
            Self::Keys(keys) => keys
                .iter()
                .find(|(name, _)| *name == key)
                .map_or(&Self::Whole, |(_, shape)| *shape),
            _ => &Self::Whole,
        }
    }
}

/// Parses the JSON that a string holds. Numbers keep their digits.
pub(crate) fn parse<'a>(text: &'a str, arena: &'a Bump) -> Option<Value<'a>> {
    let mut parser = Parser::new(arena);
    parser.keeps_digits = true;
    let (value, length) = parser.first(text, &Shape::Whole).ok()?;
    text[length..].trim().is_empty().then_some(value)
}

/// A JSON record as a tree, with each array turned into repeated children.
pub(crate) fn to_tree<'a>(name: &'a str, value: Value<'a>, arena: &'a Bump) -> Node<'a> {
    fn add<'a>(name: &'a str, value: Value<'a>, arena: &'a Bump, children: &mut Vec<Node<'a>>) {
        match value {
            Value::List(items) => items.iter().for_each(|item| add(name, *item, arena, children)),
            _ => children.push(to_tree(name, value, arena)),
        }
    }
    let mut children = Vec::with_capacity(value.entries().len());
    for (key, child) in value.entries() {
        add(key, *child, arena, &mut children);
    }
    Node::holding(name, value.str(), &children, arena)
}

/// Builds values. One parser serves many documents, so that its stacks are allocated once.
pub(crate) struct Parser<'a> {
    arena: &'a Bump,
    entries: Vec<(&'a str, Value<'a>)>,
    items: Vec<Value<'a>>,
    /// Some JSON tools write `7` as `7.0` or `0.7e1`, which Terraform never does. Unless this is set, it is read as `7` again.
    keeps_digits: bool,
    too_deep: bool,
}

impl<'a> Parser<'a> {
    pub fn new(arena: &'a Bump) -> Self {
        Self {
            arena,
            entries: Vec::new(),
            items: Vec::new(),
            keeps_digits: false,
            too_deep: false,
        }
    }

    /// The document at the start of `text`, and its length.
    pub fn first(&mut self, text: &'a str, shape: &'static Shape) -> Result<(Value<'a>, usize), Fault> {
        self.run(text, shape, 0, Value::Null)
    }

    /// Builds a value that was left [`Shape::Raw`], `depth` levels down in its document. Whatever it has in common with
    /// `like` shares that value's memory.
    pub fn finish(&mut self, raw: Value<'a>, depth: usize, like: Value<'a>) -> Result<Value<'a>, Fault> {
        match raw {
            Value::Text(text) => Ok(self.run(text, &Shape::Whole, depth, like)?.0),
            _ => Ok(Value::Null),
        }
    }

    fn run(
        &mut self,
        text: &'a str,
        shape: &'static Shape,
        depth: usize,
        like: Value<'a>,
    ) -> Result<(Value<'a>, usize), Fault> {
        let mut json = serde_json::Deserializer::from_str(text);
        // The seed counts the levels itself, from the top of the whole document.
        json.disable_recursion_limit();
        let seed = Seed {
            parser: self,
            shape,
            depth,
            like,
        };
        match seed.deserialize(&mut json) {
            Ok(value) => Ok((value, json.into_iter::<de::IgnoredAny>().byte_offset())),
            Err(_) if std::mem::take(&mut self.too_deep) => Err(Fault::TooDeep),
            Err(error) if error.is_eof() => Err(Fault::CutShort { bytes: text.len() }),
            Err(error) => Err(Fault::Broken {
                line: error.line(),
                column: error.column(),
            }),
        }
    }
}

struct Seed<'p, 'a> {
    parser: &'p mut Parser<'a>,
    shape: &'static Shape,
    depth: usize,
    /// An earlier value that this one is likely to resemble. Equal keys, texts and parts are taken from it, so that later
    /// comparisons need only look at their addresses.
    like: Value<'a>,
}

impl<'a> Seed<'_, 'a> {
    fn within<'s>(&'s mut self, shape: &'static Shape, like: Value<'a>) -> Seed<'s, 'a> {
        Seed {
            parser: self.parser,
            shape,
            depth: self.depth + 1,
            like,
        }
    }

    fn check_depth<E: de::Error>(&mut self) -> Result<(), E> {
        self.parser.too_deep = self.depth >= MAX_DEPTH;
        if self.parser.too_deep {
            Err(E::custom("too deep"))
        } else {
            Ok(())
        }
    }

    fn number(self, digits: &str) -> Value<'a> {
        match self.like {
            Value::Number(known) if same_text(known, digits) => self.like,
            _ => Value::Number(self.parser.arena.alloc_str(digits)),
        }
    }
}

impl<'a> DeserializeSeed<'a> for Seed<'_, 'a> {
    type Value = Value<'a>;

    fn deserialize<D: de::Deserializer<'a>>(self, json: D) -> Result<Value<'a>, D::Error> {
        match self.shape {
            Shape::Raw => json.deserialize_newtype_struct(RAW_NAME, Source).map(Value::Text),
            _ => json.deserialize_any(self),
        }
    }
}

impl<'a> Visitor<'a> for Seed<'_, 'a> {
    type Value = Value<'a>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a value")
    }

    fn visit_unit<E>(self) -> Result<Value<'a>, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Value<'a>, E> {
        Ok(Value::Bool(flag))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Value<'a>, E> {
        Ok(self.number(itoa::Buffer::new().format(number)))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Value<'a>, E> {
        Ok(self.number(itoa::Buffer::new().format(number)))
    }

    /// Only the digits under [`NUMBER_KEY`] arrive as an owned string.
    fn visit_string<E>(self, digits: String) -> Result<Value<'a>, E> {
        if !self.parser.keeps_digits
            && let Some(plain) = number::plain(&digits)
        {
            return Ok(self.number(&plain));
        }
        Ok(self.number(&digits))
    }

    fn visit_borrowed_str<E>(self, text: &'a str) -> Result<Value<'a>, E> {
        Ok(match self.like {
            Value::Text(known) if same_text(known, text) => self.like,
            _ => Value::Text(text),
        })
    }

    fn visit_str<E>(self, text: &str) -> Result<Value<'a>, E> {
        Ok(match self.like {
            Value::Text(known) if known == text => self.like,
            _ => Value::Text(self.parser.arena.alloc_str(text)),
        })
    }

    fn visit_seq<A: SeqAccess<'a>>(mut self, mut list: A) -> Result<Value<'a>, A::Error> {
        self.check_depth()?;
        let first = self.parser.items.len();
        let (known, mut same) = if let Value::List(known) = self.like {
            (known, true)
        } else {
            (&[][..], false)
        };
        loop {
            let so_far = &self.parser.items[first..];
            let like = known.get(so_far.len()).or(so_far.last()).copied().unwrap_or_default();
            let Some(item) = list.next_element_seed(self.within(self.shape, like))? else {
                break;
            };
            same = same && Value::is_shared(item, like);
            self.parser.items.push(item);
        }
        let items = &self.parser.items[first..];
        let built = if same && items.len() == known.len() {
            known
        } else {
            self.parser.arena.alloc_slice_copy(items)
        };
        self.parser.items.truncate(first);
        Ok(Value::List(built))
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut map: A) -> Result<Value<'a>, A::Error> {
        let first = self.parser.entries.len();
        let (known, mut same) = if let Value::Map(known) = self.like {
            (known.entries(), true)
        } else {
            (&[][..], false)
        };
        while let Some(key) = map.next_key_seed(Key(self.parser.arena))? {
            let position = self.parser.entries.len() - first;
            if position == 0 && key == NUMBER_KEY && self.depth <= MAX_DEPTH {
                match map.next_value_seed(self.within(&Shape::Whole, self.like))? {
                    number @ Value::Number(_) => return Ok(number),
                    other => self.parser.entries.push((key, other)),
                }
                same = false;
                continue;
            }
            self.check_depth()?;
            let shape = self.shape.under(key);
            let alike = known.get(position).filter(|(name, _)| same_text(name, key));
            let (key, like) = alike.copied().unwrap_or((key, Value::Null));
            let value = map.next_value_seed(self.within(shape, like))?;
            same = same && alike.is_some() && value.is_shared(like);
            self.parser.entries.push((key, value));
        }
        let entries = &self.parser.entries[first..];
        let built = if same && entries.len() == known.len() {
            self.like
        } else {
            Value::Map(Map::new(self.parser.arena.alloc_slice_copy(entries)))
        };
        self.parser.entries.truncate(first);
        Ok(built)
    }
}

/// The source of a value. A [`RawValue`] would scan it a second time, which doubles the cost of the first pass.
struct Source;

impl<'a> Visitor<'a> for Source {
    type Value = &'a str;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a value")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<&'a str, A::Error> {
        map.next_key::<de::IgnoredAny>()?;
        map.next_value()
    }

    /// The slower way, should a release of serde_json stop answering to [`RAW_NAME`].
    fn visit_newtype_struct<D: de::Deserializer<'a>>(self, json: D) -> Result<&'a str, D::Error> {
        <&RawValue>::deserialize(json).map(RawValue::get)
    }
}

struct Key<'a>(&'a Bump);

impl<'a> DeserializeSeed<'a> for Key<'a> {
    type Value = &'a str;

    fn deserialize<D: de::Deserializer<'a>>(self, json: D) -> Result<&'a str, D::Error> {
        json.deserialize_str(self)
    }
}

impl<'a> Visitor<'a> for Key<'a> {
    type Value = &'a str;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a key")
    }

    fn visit_borrowed_str<E>(self, key: &'a str) -> Result<&'a str, E> {
        Ok(key)
    }

    fn visit_str<E>(self, key: &str) -> Result<&'a str, E> {
        Ok(self.0.alloc_str(key))
    }
}
