//! The pieces that a story is made of. Each view knows how to write these, and nothing about plans.

use plansift_core::report::{DiffLine, Effect, Finding, Language, LineChange, Values, Verdict};

/// One piece of a story. Strings are prose unless they are said to be literal.
pub(crate) enum Block<'r> {
    /// The verdict and its headline.
    Banner(Verdict, &'r str),
    /// The title of a section.
    Heading(&'r str),
    /// A resource, under its literal address.
    Resource {
        address: &'r str,
        about: String,
        tone: Tone,
        body: Vec<Block<'r>>,
    },
    /// A finding, with its cause and effect as short tags.
    Finding {
        title: &'r str,
        tone: Tone,
        tags: Vec<(Tone, String)>,
        body: Vec<Block<'r>>,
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
    /// Rows of literal cells under their headings.
    Table(&'static [&'static str], Vec<(Tone, Vec<String>)>),
    /// The rule's literal id, the versions that it concerns, and its upstream issues.
    Reference {
        id: &'r str,
        versions: Option<String>,
        links: &'r [String],
    },
    /// One line that opens to show more.
    Folded(String, Vec<Block<'r>>),
}

/// How much alarm something deserves. Views always say it in words too.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Tone {
    Quiet,
    Plain,
    Good,
    Caution,
    Danger,
}

/// The language of a [`Block::Code`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Syntax {
    Hcl,
    Shell,
    Record,
    Plain,
}

impl Block<'_> {
    pub(crate) fn plain(text: impl Into<String>) -> Self {
        Self::Text(Tone::Plain, text.into())
    }

    /// A labelled paragraph, unless there is nothing to say.
    pub(crate) fn labelled(label: &'static str, tone: Tone, text: &str) -> Option<Self> {
        (!text.is_empty()).then(|| Self::Labelled(label, vec![Self::Text(tone, text.to_owned())]))
    }
}

impl Tone {
    pub(crate) fn of_verdict(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Clean | Verdict::AsPlanned => Self::Good,
            Verdict::Surprises => Self::Danger,
            _ => Self::Caution,
        }
    }

    pub(crate) fn of_effect(effect: Effect) -> Self {
        match effect {
            Effect::None | Effect::StateOnly | Effect::Create | Effect::Update => Self::Plain,
            Effect::Destructive | Effect::Fails | Effect::Duplicates => Self::Danger,
            _ => Self::Caution,
        }
    }

    pub(crate) fn of_finding(finding: &Finding) -> Self {
        match finding {
            Finding { accepted: Some(_), .. } => Self::Plain,
            Finding { surprise: true, .. } => Self::Danger,
            Finding {
                effect: Effect::Unknown,
                ..
            } => Self::Plain,
            _ => Self::of_effect(finding.effect).min(Self::Caution),
        }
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

/// The mark in front of a line of a diff.
pub(crate) fn diff_mark(line: &DiffLine) -> (char, Tone) {
    match line.change {
        LineChange::Removed => ('-', Tone::Danger),
        LineChange::Added => ('+', Tone::Good),
        LineChange::Gap => ('…', Tone::Quiet),
        _ => (' ', Tone::Plain),
    }
}
