//! One input, and the way by which it came.

use yew::AttrValue;

/// One of the two text boxes. They differ only in their labels: inputs are told apart by content.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TextBox {
    Plan,
    Records,
}

impl TextBox {
    pub const ALL: [Self; 2] = [Self::Plan, Self::Records];

    /// The name under which the box's text goes into the report.
    pub fn input_name(self) -> &'static str {
        match self {
            Self::Plan => "Plan box",
            Self::Records => "Server records box",
        }
    }
}

/// A file under its name, which is its path if it came in a folder.
pub struct Attachment<C> {
    pub name: String,
    pub content: C,
}

#[derive(Clone, PartialEq)]
pub struct Source<C> {
    pub name: String,
    pub content: Content<C>,
    /// The revision of the inputs at which it came, or last changed.
    pub since: u32,
}

#[derive(Clone, PartialEq)]
pub enum Content<C> {
    Typed(TextBox, AttrValue),
    /// A paste that is in no box.
    Pasted(C),
    File(C),
}

impl<C> Source<C> {
    pub(super) fn typed(which: TextBox, text: String, since: u32) -> Self {
        Self {
            name: which.input_name().to_owned(),
            content: Content::Typed(which, text.into()),
            since,
        }
    }

    pub(super) fn of_files(files: Vec<Attachment<C>>, since: u32) -> Vec<Self> {
        let source = |Attachment { name, content }| Self {
            name,
            content: Content::File(content),
            since,
        };
        files.into_iter().map(source).collect()
    }

    pub fn is_file(&self) -> bool {
        matches!(self.content, Content::File(_))
    }

    pub fn is_in_folder(&self) -> bool {
        self.name.contains('/')
    }

    pub(super) fn is_box(&self, which: TextBox) -> bool {
        matches!(self.content, Content::Typed(own, _) if own == which)
    }

    pub(super) fn is_blank(&self) -> bool {
        matches!(&self.content, Content::Typed(_, text) if text.trim().is_empty())
    }
}
