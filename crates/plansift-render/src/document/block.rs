//! The pieces of a document. Each view knows how to write these, and nothing about plans.

use plansift_core::report::{DiffLine, Language, Report, Values};

use crate::presentation::{Tag, Tone};

/// One piece of a document. Strings are prose unless they are said to be literal.
pub(crate) enum Block<'r> {
    /// The verdict and its headline.
    Banner {
        tone: Tone,
        verdict: &'static str,
        headline: &'r str,
    },
    /// The title of a section.
    Heading(&'r str),
    /// A resource, under its literal address, with its outcome as tags.
    Resource {
        address: &'r str,
        facts: String,
        tone: Tone,
        tags: Vec<Tag>,
        body: Vec<Block<'r>>,
    },
    /// A finding, with its cause and effect as tags.
    Finding {
        title: &'r str,
        tone: Tone,
        tags: Vec<Tag>,
        body: Vec<Block<'r>>,
    },
    /// A plain change in one line: what changes, its effect as tags, and where.
    Line {
        title: &'r str,
        tone: Tone,
        tags: Vec<Tag>,
        places: String,
    },
    /// A paragraph.
    Text(Tone, String),
    /// Blocks under a short label, such as "Why".
    Labelled(&'static str, Vec<Block<'r>>),
    /// The values side by side.
    Values(&'r Values),
    /// Changed lines.
    Diff(&'r [DiffLine]),
    /// Literal text to copy or to read.
    Code(Syntax, String),
    /// Numbered steps.
    Steps(Vec<(Tone, &'r str)>),
    /// Rows under their headings.
    Table(&'static [&'static str], Vec<Row>),
    /// The rule's literal id, the versions that it concerns, and its upstream issues.
    Reference {
        id: &'r str,
        versions: Option<String>,
        links: &'r [String],
    },
    /// One line that opens to show more.
    Folded(String, Vec<Block<'r>>),
    /// The way to all that a short report leaves out.
    Rest(&'r Report),
}

/// A row of literal cells.
pub(crate) struct Row {
    pub(crate) tone: Tone,
    pub(crate) cells: Vec<String>,
}

/// The language of a [`Block::Code`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Syntax {
    Hcl,
    Shell,
    Patch,
    Record,
    Plain,
}

impl Block<'_> {
    pub(crate) fn plain(text: impl Into<String>) -> Self {
        Self::Text(Tone::Plain, text.into())
    }

    pub(crate) fn labelled(label: &'static str, tone: Tone, text: impl Into<String>) -> Self {
        Self::Labelled(label, vec![Self::Text(tone, text.into())])
    }
}

impl Syntax {
    pub(crate) fn of(language: Option<Language>) -> Self {
        match language {
            Some(Language::Hcl) => Self::Hcl,
            Some(Language::Shell) => Self::Shell,
            _ => Self::Plain,
        }
    }
}
