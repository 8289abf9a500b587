//! What the user has given, and the ways in which it changes. `C` is a file's content: a `Blob`, outside tests.

use std::rc::Rc;

use yew::{AttrValue, Reducible};

const FILE_REPLACED: &str = "Each new file has replaced any earlier one of the same name.";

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

/// A file, or a paste that is too long for a box.
#[derive(Clone, PartialEq)]
pub struct Attachment<C> {
    pub name: String,
    pub content: C,
}

#[derive(Clone, PartialEq)]
pub struct Inputs<C> {
    /// Counts the changes that call for a new analysis.
    pub revision: u32,
    /// Whether the last change was made in a box, where more may follow at once and the focus must stay.
    pub in_box: bool,
    texts: [AttrValue; 2],
    pub attachments: Rc<Vec<Attachment<C>>>,
    /// The example that the attachments are from.
    pub example: Option<usize>,
    /// Something that the reader should know about the last change.
    pub notice: Option<AttrValue>,
    pastes: u32,
}

pub enum Change<C> {
    Type(TextBox, String),
    /// A paste that is too long for a box.
    Paste(C),
    Add(Vec<Attachment<C>>),
    Remove(usize),
    Example(usize, Vec<Attachment<C>>),
    Clear,
    /// The same inputs, analysed again.
    Again,
    Notice(&'static str),
}

impl<C> Default for Inputs<C> {
    fn default() -> Self {
        Self::with(Vec::new())
    }
}

impl<C> Inputs<C> {
    pub fn with(attachments: Vec<Attachment<C>>) -> Self {
        let (texts, attachments) = (Default::default(), Rc::new(attachments));
        Self {
            revision: 0,
            in_box: false,
            texts,
            attachments,
            example: None,
            notice: None,
            pastes: 0,
        }
    }
}

impl<C: Clone> Inputs<C> {
    pub fn text(&self, which: TextBox) -> &AttrValue {
        &self.texts[which as usize]
    }

    /// The boxes that hold more than white space.
    pub fn filled(&self) -> impl Iterator<Item = (TextBox, &AttrValue)> {
        TextBox::ALL
            .into_iter()
            .map(|which| (which, self.text(which)))
            .filter(|(_, text)| !text.trim().is_empty())
    }

    pub fn is_empty(&self) -> bool {
        self.attachments.is_empty() && self.filled().next().is_none()
    }

    /// The attachments, to be added to. An example makes way, since its records would be taken for the user's own.
    fn own_attachments(&mut self) -> &mut Vec<Attachment<C>> {
        if self.example.take().is_some() {
            self.attachments = Rc::default();
        }
        Rc::make_mut(&mut self.attachments)
    }

    fn add(&mut self, added: Vec<Attachment<C>>) {
        // As in a folder, a file takes the place of one with the same name: most often it is the plan, made again.
        let attachments = self.own_attachments();
        let before = attachments.len();
        attachments.retain(|old| added.iter().all(|new| new.name != old.name));
        let replaced = attachments.len() < before;
        attachments.extend(added);
        self.notice = replaced.then(|| FILE_REPLACED.into());
    }
}

impl<C: Clone> Reducible for Inputs<C> {
    type Action = Change<C>;

    fn reduce(self: Rc<Self>, change: Change<C>) -> Rc<Self> {
        let mut next = Self {
            revision: self.revision + 1,
            in_box: false,
            notice: None,
            ..(*self).clone()
        };
        match change {
            Change::Type(which, text) => {
                next.own_attachments();
                (next.texts[which as usize], next.in_box) = (text.into(), true);
            }
            Change::Paste(content) => {
                (next.pastes, next.in_box) = (next.pastes + 1, true);
                next.add(vec![Attachment {
                    name: format!("Paste {}", next.pastes),
                    content,
                }]);
            }
            Change::Add(added) => next.add(added),
            Change::Remove(index) if index < next.attachments.len() => {
                Rc::make_mut(&mut next.attachments).remove(index);
                if next.attachments.is_empty() {
                    next.example = None;
                }
            }
            Change::Example(index, files) => (next.example, next.attachments) = (Some(index), Rc::new(files)),
            Change::Clear => {
                next = Self {
                    revision: next.revision,
                    ..Self::default()
                }
            }
            Change::Notice(notice) => (next.revision, next.notice) = (self.revision, Some(notice.into())),
            Change::Again | Change::Remove(_) => {}
        }
        Rc::new(next)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn file(name: &str, content: u8) -> Attachment<u8> {
        Attachment {
            name: name.into(),
            content,
        }
    }

    fn after(changes: impl IntoIterator<Item = Change<u8>>) -> Rc<Inputs<u8>> {
        changes.into_iter().fold(Rc::default(), Inputs::reduce)
    }

    fn files(inputs: &Inputs<u8>) -> Vec<(&str, u8)> {
        inputs
            .attachments
            .iter()
            .map(|file| (file.name.as_str(), file.content))
            .collect()
    }

    #[test]
    fn a_file_replaces_its_namesake_and_says_so() {
        let inputs = after([
            Change::Add(vec![file("plan", 1), file("vm", 2)]),
            Change::Add(vec![file("plan", 3)]),
        ]);
        assert_eq!(files(&inputs), [("vm", 2), ("plan", 3)]);
        assert!(inputs.notice.is_some());
    }

    #[test]
    fn long_pastes_are_all_kept() {
        let inputs = after([Change::Paste(1), Change::Paste(2), Change::Remove(0), Change::Paste(3)]);
        assert_eq!(files(&inputs), [("Paste 2", 2), ("Paste 3", 3)]);
    }

    #[test]
    fn an_example_never_mixes_with_the_users_own_inputs() {
        let example = || Change::Example(0, vec![file("example", 1)]);
        assert_eq!(
            files(&after([example(), Change::Add(vec![file("own", 2)])])),
            [("own", 2)]
        );
        let typed = after([example(), Change::Type(TextBox::Plan, "{".into())]);
        assert!(typed.attachments.is_empty() && typed.example.is_none() && !typed.is_empty());
    }

    #[test]
    fn white_space_is_no_input() {
        assert!(after([Change::Type(TextBox::Records, " \n".into())]).is_empty());
    }
}
