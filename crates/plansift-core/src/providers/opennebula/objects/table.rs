//! The columns of the tables in [`types`](super::types): where an attribute lives, how it is read, how it is written.

use super::rules::plain;
use super::verdict::{Case, Verdict};
use crate::providers::opennebula::records::Kind;
use crate::providers::opennebula::releases::Version;
use crate::report::Loss;
use crate::sheet::Rule;
use crate::value::Value;

/// A named rule's check. It amends the verdict that the table gave, if it recognises the situation.
pub(super) type Check = fn(&Case, &mut Verdict);

/// One resource type.
pub(super) struct Type {
    /// Without `opennebula_`.
    pub name: &'static str,
    pub noun: &'static str,
    pub kind: &'static Kind,
    /// The middle of its server calls, as in `one.secgroup.update`.
    pub api: &'static str,
    /// What deleting the object costs.
    pub loses: Loss,
    /// The attributes, in the order in which the provider's update takes them. The first row of a name counts.
    pub rows: &'static [&'static [Field]],
    /// The rule for what older releases failed to write.
    pub outdated: &'static Rule,
    /// A check on every change that sends the object's template.
    pub on_template: Option<Check>,
    /// For a part of another object: the attribute with that object's id, the part's path, and the part's id element.
    pub inside: Option<(&'static str, &'static str, &'static str)>,
    /// The paths of the ids whose presence makes the server refuse to delete the object.
    pub occupants: &'static [&'static str],
}

impl Type {
    pub fn fields(&'static self) -> impl Iterator<Item = &'static Field> {
        let all = || self.rows.iter().copied().flatten();
        all()
            .enumerate()
            .filter(move |(at, field)| !all().take(*at).any(|f| f.name == field.name))
            .map(|(_, f)| f)
    }
}

/// How a record spells an attribute.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Shape {
    /// The record is not consulted.
    Opaque,
    /// One element, whose text is a string, number, flag or separated list.
    Single,
    /// One element for each member of a set.
    Members,
    /// A section, with one element for each key of a map.
    Keys,
    /// One section for each block.
    Blocks,
    /// Sections under names that the configuration chooses.
    Sections,
    Permissions,
    Lock,
    ImageType,
}

/// How a refresh treats an attribute.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Read {
    /// State mirrors the server, so a record that disagrees with it is of another time.
    Always,
    /// Always read, but with parts left out or distorted.
    Loosely,
    /// State keeps its value while the server has none.
    IfPresent,
    /// Only what state already names is read.
    IfStated,
    /// State keeps whatever was last planned.
    Never,
}

/// What an update does with a changed attribute.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Write {
    /// It is a setting of the provider, not of the object.
    Local,
    /// The server sets it; no configuration can.
    Derived,
    /// It has a call of its own.
    Call(&'static str),
    /// The object's template is sent, with the change in it.
    Template,
    /// It is put into the template, which is sent only if another attribute asks for that.
    Carried,
    /// The template is sent, but the change is lost on the way or dropped on arrival.
    Discarded,
    /// Nothing is sent. That includes attributes that force a replacement.
    Never,
    /// The provider panics.
    Crash,
}

impl Write {
    pub fn sends_template(self) -> bool {
        matches!(self, Self::Template | Self::Discarded)
    }
}

/// One attribute.
#[derive(Clone, Copy)]
pub(super) struct Field {
    pub name: &'static str,
    /// What a person calls it, or one block or key of it; empty where the name is plain enough.
    pub label: &'static str,
    pub shape: Shape,
    pub path: &'static str,
    /// What the provider reads for a number that the record lacks.
    pub absent: &'static str,
    /// The rule that explains why a change to it does not take effect.
    pub rule: &'static Rule,
    pub check: Option<Check>,
    /// The arguments by which two blocks are the same one, of which the first that is set counts.
    identity: &'static [&'static str],
    read: Read,
    read_since: Version,
    write: Write,
    /// How it was written before each of these releases, oldest first.
    formerly: &'static [(Version, Write)],
}

pub(super) const fn field(name: &'static str, shape: Shape, path: &'static str, read: Read, write: Write) -> Field {
    Field {
        name,
        label: "",
        shape,
        path,
        absent: "",
        identity: &[],
        rule: &plain::NOT_WRITTEN,
        check: None,
        read,
        read_since: Version(0, 0, 0),
        write,
        formerly: &[],
    }
}

impl Field {
    /// What tells a block from its siblings; nothing where only its position does.
    pub fn identity<'v>(&self, block: Value<'v>) -> Option<Value<'v>> {
        self.identity
            .iter()
            .map(|key| block.get(key))
            .find(|value| !value.str().is_empty())
    }

    pub fn read(&self, version: Version) -> Read {
        if version < self.read_since {
            Read::Never
        } else {
            self.read
        }
    }

    pub fn write(&self, version: Version) -> Write {
        self.formerly
            .iter()
            .find(|(until, _)| version < *until)
            .map_or(self.write, |(_, write)| *write)
    }

    /// The release that makes a change to the attribute work, if this one is older.
    pub fn mended_in(&self, version: Version) -> Option<Version> {
        let (until, _) = self.formerly.last()?;
        let works = matches!(self.write, Write::Call(_) | Write::Template);
        (version < *until && (works || self.write == Write::Carried && self.write(version) == Write::Never))
            .then_some(*until)
    }

    pub const fn label(self, label: &'static str) -> Self {
        Self { label, ..self }
    }

    pub const fn absent(self, absent: &'static str) -> Self {
        Self { absent, ..self }
    }

    pub const fn by(self, identity: &'static [&'static str]) -> Self {
        Self { identity, ..self }
    }

    pub const fn rule(self, rule: &'static Rule) -> Self {
        Self { rule, ..self }
    }

    pub const fn check(self, check: Check) -> Self {
        Self {
            check: Some(check),
            ..self
        }
    }

    pub const fn read_since(self, read_since: Version) -> Self {
        Self { read_since, ..self }
    }

    pub const fn formerly(self, formerly: &'static [(Version, Write)]) -> Self {
        Self { formerly, ..self }
    }
}
