//! One row of a resource's table: where an attribute is in the record, how it is read, and how it is written.

use super::releases::Release;
use super::{Change, Context, Rule, Stage, Step, Version};
use crate::diff::Identity;
use crate::value::{Node, PathStep, Value};

/// Predicts one change where its row cannot, or returns `None` to leave it to the row.
pub(crate) type Special = fn(&Change, &Context) -> Option<Step>;

/// One attribute, with everything under it that has no row of its own.
#[derive(Clone, Copy)]
pub(crate) struct Attribute {
    /// The names on its path, joined by dots and without indices. `*` stands for any one name.
    pub name: &'static str,
    /// What a person calls it, or one block or key of it; empty where the path is plain enough.
    pub label: &'static str,
    /// The arguments whose values follow the label of a block.
    pub(super) labelled_by: &'static [&'static str],
    pub place: Place,
    /// The path of its elements in the record, such as `TEMPLATE/DISK`.
    pub element: &'static str,
    /// The arguments of its blocks whose element has another name.
    pub spellings: &'static [(&'static str, &'static str)],
    /// What the provider reads for a number that the record lacks.
    pub absent: &'static str,
    pub identity: Identity,
    /// What pairs its blocks in a refresh, where that is not what pairs them in a plan.
    pub(super) refresh_identity: Option<Identity>,
    /// A change to it forces a replacement.
    pub replaces: bool,
    /// It is never the secret for which a block around it is marked as sensitive.
    pub is_public: bool,
    /// What the server holds for it may be a secret under any name, so only a value that is new in the plan is shown.
    pub(super) is_private: bool,
    pub story: Story,
    pub special: Option<Special>,
    /// The rules for a change to it, the most particular first.
    pub rules: &'static [&'static Rule],
    read: Read,
    read_since: Version,
    /// Whether a refresh passes over it on this one object.
    is_skipped: fn(&Attribute, &Context) -> bool,
    /// Whether the record of this one object may differ from the configuration without anything being wrong.
    pub(super) is_unchecked: fn(&Context) -> bool,
    write: Write,
    /// How it was written before each of these releases, oldest first.
    formerly: &'static [(Version, Write)],
}

/// How a record holds an attribute.
#[derive(Clone, Copy)]
pub(crate) enum Place {
    /// The record is not consulted.
    Nowhere,
    /// One element, whose text is a string, a number, a flag or a separated list.
    Text,
    /// One element for each member of a set.
    Members,
    /// A section, with one element for each key of a map.
    Keys,
    /// One section for each block.
    Blocks,
    /// A function gives the value in the shape of the attribute.
    By(for<'a> fn(&Attribute, &Context<'a>) -> Option<Value<'a>>),
    /// A function finds the element of each changed value. The record is not otherwise compared with the attribute.
    Leaf(for<'a> fn(&Change, &Context<'a>) -> Node<'a>),
}

/// What, other than a person, often lies behind a change to an attribute.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Story {
    Plain,
    /// An object has it from the start, so a state that lacks it was only partly read.
    AlwaysSet,
    /// A refresh can read it as empty although the server has it.
    MayReadEmpty,
    /// The server gives it a value after the object is made.
    FilledIn,
    /// It lists what other resources can set from their side.
    Mirror,
}

/// How a refresh treats an attribute.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Read {
    /// State mirrors the server, so a record that disagrees with it is of another time.
    Always,
    /// It is always read, but with parts left out or distorted.
    Loosely,
    /// State keeps its value while the server has none.
    IfPresent,
    /// Only what state already names is read.
    IfStated,
    /// State keeps whatever was last planned.
    Never,
}

/// What an update does with a changed attribute.
#[derive(Clone, Copy)]
pub(crate) enum Write {
    /// No table says.
    Unknown,
    /// It is a setting of the provider, which only state holds.
    Local,
    /// The server sets it, and no configuration can.
    ReadOnly,
    /// This stage sends it.
    In(&'static Stage),
    /// This stage sends it, but runs only if another change needs it.
    Along(&'static Stage),
    /// This stage runs for it, but the value is lost on the way or dropped on arrival.
    Lost(&'static Stage),
    /// The provider panics when it gets to this stage.
    Crash(&'static Stage),
    /// Nothing is sent.
    Never,
}

impl Write {
    pub fn stage(self) -> Option<&'static Stage> {
        match self {
            Self::In(stage) | Self::Along(stage) | Self::Lost(stage) | Self::Crash(stage) => Some(stage),
            Self::Unknown | Self::Local | Self::ReadOnly | Self::Never => None,
        }
    }
}

/// The row of a setting of the provider, which only state holds.
pub(crate) const fn local(name: &'static str) -> Attribute {
    Attribute::new(name, Read::Never, Write::Local)
}

/// The row of a value that the server sets, and that no configuration can.
pub(crate) const fn reported(name: &'static str) -> Attribute {
    Attribute::new(name, Read::Loosely, Write::ReadOnly)
}

impl Attribute {
    /// The row of an attribute that no table lists.
    pub const UNLISTED: Self = Self::new("", Read::Loosely, Write::Unknown);

    pub const fn new(name: &'static str, read: Read, write: Write) -> Self {
        Self {
            name,
            label: "",
            labelled_by: &[],
            place: Place::Nowhere,
            element: "",
            spellings: &[],
            absent: "",
            identity: Identity::Likeness,
            refresh_identity: None,
            replaces: false,
            is_public: false,
            is_private: false,
            story: Story::Plain,
            special: None,
            rules: &[],
            read,
            read_since: Version::FIRST,
            is_skipped: |_, _| false,
            is_unchecked: |_| false,
            write,
            formerly: &[],
        }
    }

    pub const fn at(self, place: Place, element: &'static str) -> Self {
        Self { place, element, ..self }
    }

    pub const fn label(self, label: &'static str) -> Self {
        Self { label, ..self }
    }

    pub const fn block_label(self, label: &'static str, labelled_by: &'static [&'static str]) -> Self {
        Self {
            label,
            labelled_by,
            ..self
        }
    }

    pub const fn spellings(self, spellings: &'static [(&'static str, &'static str)]) -> Self {
        Self { spellings, ..self }
    }

    pub const fn absent(self, absent: &'static str) -> Self {
        Self { absent, ..self }
    }

    pub const fn paired(self, identity: Identity) -> Self {
        Self { identity, ..self }
    }

    pub const fn paired_in_refresh(self, identity: Identity) -> Self {
        Self {
            refresh_identity: Some(identity),
            ..self
        }
    }

    pub const fn replaces(self) -> Self {
        Self { replaces: true, ..self }
    }

    pub const fn story(self, story: Story) -> Self {
        Self { story, ..self }
    }

    pub const fn public(self) -> Self {
        Self {
            is_public: true,
            ..self
        }
    }

    pub const fn private(self) -> Self {
        Self {
            is_private: true,
            ..self
        }
    }

    pub const fn special(self, special: Special) -> Self {
        Self {
            special: Some(special),
            ..self
        }
    }

    pub const fn rules(self, rules: &'static [&'static Rule]) -> Self {
        Self { rules, ..self }
    }

    pub const fn read_since(self, read_since: Version) -> Self {
        Self { read_since, ..self }
    }

    pub const fn unread_if(self, is_skipped: fn(&Attribute, &Context) -> bool) -> Self {
        Self { is_skipped, ..self }
    }

    pub const fn unchecked_if(self, is_unchecked: fn(&Context) -> bool) -> Self {
        Self { is_unchecked, ..self }
    }

    pub const fn formerly(self, formerly: &'static [(Version, Write)]) -> Self {
        Self { formerly, ..self }
    }

    /// Whether a table says what an update does with it.
    pub fn is_listed(&self) -> bool {
        !matches!(self.write, Write::Unknown)
    }

    pub fn read(&self, release: Release) -> Read {
        if release.since(self.read_since) {
            self.read
        } else {
            Read::Never
        }
    }

    /// As [`Attribute::read`], for one object.
    pub fn read_on(&self, cx: &Context) -> Read {
        if (self.is_skipped)(self, cx) {
            Read::Never
        } else {
            self.read(cx.release)
        }
    }

    pub fn write(&self, release: Release) -> Write {
        let former = self.formerly.iter().find(|(until, _)| release.before(*until));
        former.map_or(self.write, |(_, write)| *write)
    }

    /// How the newest release writes it.
    pub fn latest_write(&self) -> Write {
        self.write
    }

    /// What a person calls the part of it that a change is about; nothing where the row has no label for that.
    pub(super) fn label_for(&self, change: &Change, cx: &Context) -> Option<String> {
        let label = self.label;
        let block = change.block();
        let has_blocks = !self.labelled_by.is_empty();
        match &change.path[..] {
            _ if label.is_empty() => None,
            [_] if !has_blocks && matches!(self.place, Place::Text) => Some(label.to_owned()),
            [_, PathStep::Key(key)] => Some(format!("{label} `{}`", cx.show_text(key))),
            [_, PathStep::Index(_), rest @ ..] if has_blocks && !change.is_secret(cx) => {
                let values = self.labelled_by.iter().map(|argument| block.get(argument));
                let mut name = label.to_owned();
                for value in values.filter(|value| !value.str().is_empty()) {
                    name += &format!(" {}", cx.show(value));
                }
                if rest.is_empty() {
                    return Some(name);
                }
                Some(format!("`{}` of {name}", cx.show_text(&PathStep::join(rest))))
            }
            _ => None,
        }
    }

    /// The release that first sends a change to it, if this one is older.
    pub fn mended_in(&self, release: Release) -> Option<Version> {
        let (until, _) = self.formerly.last()?;
        let is_better = matches!(
            (self.write(release), self.write),
            (_, Write::In(_)) | (Write::Never, Write::Along(_))
        );
        (release.before(*until) && is_better).then_some(*until)
    }

    /// How many names of the path the row spells out; nothing if the path is not under it.
    pub(super) fn depth_on(&self, path: &[PathStep]) -> Option<usize> {
        let mut names = path.iter().filter_map(PathStep::key);
        let mut depth = 0;
        for own in self.name.split('.') {
            let name = names.next()?;
            if own != name && own != "*" {
                return None;
            }
            depth += 1;
        }
        Some(depth)
    }
}
