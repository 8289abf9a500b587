//! What the user has given, and the ways in which it changes. `C` is a file's content: a `Blob`, outside tests.

mod source;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::rc::Rc;

use yew::{AttrValue, Reducible};

pub use source::{Attachment, Content, Source, TextBox};

/// How many changes can be undone.
const MOST_UNDONE: usize = 20;

#[derive(Clone, PartialEq)]
pub struct Inputs<C> {
    /// Counts the changes that call for a new analysis.
    pub revision: u32,
    pub last_action: Action,
    /// Something that the reader should know about the last change.
    pub notice: Option<AttrValue>,
    /// The other way in which the last change could have gone.
    pub offer: Option<Offer<C>>,
    now: Given<C>,
    /// What Undo goes back to, the latest last.
    earlier: Vec<Given<C>>,
    pastes: u32,
}

/// The inputs at one time.
#[derive(Clone, PartialEq)]
struct Given<C> {
    /// The oldest first.
    sources: Rc<Vec<Source<C>>>,
    /// The example that they are from.
    example: Option<usize>,
}

/// What the user did last, where that matters afterwards.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Typed(TextBox),
    PastedInBox,
    Cleared,
    Other,
}

#[derive(Clone, PartialEq)]
pub enum Offer<C> {
    /// Puts back the inputs that a new plan has replaced.
    KeepBoth(Vec<Source<C>>),
    /// Removes the inputs of these names, whose plans a new one has joined.
    KeepNewOnly(Vec<String>),
}

pub enum Change<C> {
    Type(TextBox, String),
    /// Text that becomes an input of its own.
    Paste(C, PasteTarget),
    Add(Vec<Attachment<C>>),
    Remove(String),
    Example(usize, Vec<Attachment<C>>),
    Clear,
    Undo,
    TakeOffer,
    /// The same inputs, analysed again.
    Again,
    Notice(&'static str),
    /// The analysis has left out the inputs of these names, since a new plan takes their place.
    Replaced(Vec<String>),
    /// The analysis has found a new plan beside those in the inputs of these names.
    Joined(Vec<String>),
}

/// Where a paste was aimed.
#[derive(Clone, Copy)]
pub enum PasteTarget {
    Page,
    /// A box, which keeps its text.
    Beside,
    /// All the text of a box.
    Over(TextBox),
}

impl<C: Clone> Default for Inputs<C> {
    fn default() -> Self {
        Self::with(Vec::new())
    }
}

impl<C: Clone> Inputs<C> {
    pub fn with(files: Vec<Attachment<C>>) -> Self {
        Self {
            revision: 0,
            last_action: Action::Other,
            notice: None,
            offer: None,
            now: Given::of(files, 0, None),
            earlier: Vec::new(),
            pastes: 0,
        }
    }

    /// All but a box that holds only white space, the oldest first.
    pub fn sources(&self) -> impl Iterator<Item = &Source<C>> {
        self.now.sources.iter().filter(|source| !source.is_blank())
    }

    pub fn text(&self, which: TextBox) -> AttrValue {
        match self.now.sources.iter().find(|source| source.is_box(which)) {
            Some(Source {
                content: Content::Typed(_, text),
                ..
            }) => text.clone(),
            _ => AttrValue::default(),
        }
    }

    pub fn example(&self) -> Option<usize> {
        self.now.example
    }

    pub fn is_empty(&self) -> bool {
        self.sources().next().is_none()
    }

    /// Whether some of the inputs are the user's own.
    pub fn has_own(&self) -> bool {
        !self.is_empty() && self.now.example.is_none()
    }

    pub fn can_undo(&self) -> bool {
        !self.earlier.is_empty()
    }

    /// Whether the last change was made in a box, where the focus must stay.
    pub fn is_in_box(&self) -> bool {
        matches!(self.last_action, Action::Typed(_) | Action::PastedInBox)
    }

    /// Makes the present inputs the ones that Undo goes back to. No inputs at all are not worth going back to.
    fn remember(&mut self) {
        if self.is_empty() {
            return;
        }
        if self.earlier.len() == MOST_UNDONE {
            self.earlier.remove(0);
        }
        self.earlier.push(self.now.clone());
    }

    /// Adds inputs of the user's own, each in place of any of its name. An example makes way, since its records would
    /// be taken for the user's.
    fn add(&mut self, added: Vec<Source<C>>) {
        if self.now.example.is_some() {
            self.now = Given::of(Vec::new(), 0, None);
            self.notice = Some("Your input has replaced the example.".into());
        }
        self.remove(added.iter().map(|source| source.name.as_str()));
        Rc::make_mut(&mut self.now.sources).extend(added);
    }

    fn add_files(&mut self, files: Vec<Attachment<C>>) {
        let count = self.now.sources.len() + files.len();
        self.add(Source::of_files(files, self.revision));
        if self.notice.is_none() && self.now.sources.len() < count {
            self.notice = Some("Each new file has replaced any earlier one of the same name.".into());
        }
    }

    fn paste(&mut self, content: C, target: PasteTarget) {
        self.pastes += 1;
        let name = format!("Paste {}", self.pastes);
        match target {
            PasteTarget::Page => {}
            PasteTarget::Beside => self.last_action = Action::PastedInBox,
            PasteTarget::Over(which) => {
                self.last_action = Action::PastedInBox;
                self.remove([which.input_name()]);
            }
        }
        self.add(vec![Source {
            name,
            content: Content::Pasted(content),
            since: self.revision,
        }]);
    }

    /// Gives back what it removes.
    fn remove<'n>(&mut self, names: impl IntoIterator<Item = &'n str>) -> Vec<Source<C>> {
        let names: HashSet<_> = names.into_iter().collect();
        let sources = Rc::make_mut(&mut self.now.sources);
        let removed = sources.extract_if(.., |source| names.contains(source.name.as_str()));
        let removed = removed.collect();
        if sources.is_empty() {
            self.now.example = None;
        }
        removed
    }

    /// Makes a change that calls for a new analysis.
    fn edit(&mut self, change: Change<C>) {
        let offer = self.offer.take();
        let last_action = std::mem::replace(&mut self.last_action, Action::Other);
        self.revision += 1;
        self.notice = None;
        // A run of keys is undone at once.
        let is_typing_on = matches!(change, Change::Type(which, _) if last_action == Action::Typed(which));
        if !is_typing_on && !matches!(change, Change::Undo | Change::Again) {
            self.remember();
        }
        match change {
            Change::Type(which, text) => {
                self.add(vec![Source::typed(which, text, self.revision)]);
                self.last_action = Action::Typed(which);
            }
            Change::Paste(content, target) => self.paste(content, target),
            Change::Add(files) => self.add_files(files),
            Change::Remove(name) => {
                self.remove([name.as_str()]);
                self.notice = Some(format!("Removed {name}.").into());
            }
            Change::Example(index, files) => self.now = Given::of(files, self.revision, Some(index)),
            Change::Clear => {
                self.now = Given::of(Vec::new(), 0, None);
                self.last_action = Action::Cleared;
                self.notice = Some("Removed all inputs.".into());
            }
            Change::Undo => {
                if let Some(given) = self.earlier.pop() {
                    self.now = given;
                }
            }
            Change::TakeOffer => match offer {
                Some(Offer::KeepBoth(replaced)) => drop(Rc::make_mut(&mut self.now.sources).splice(..0, replaced)),
                Some(Offer::KeepNewOnly(names)) => drop(self.remove(names.iter().map(String::as_str))),
                None => {}
            },
            _ => {}
        }
    }
}

impl<C: Clone> Given<C> {
    fn of(files: Vec<Attachment<C>>, since: u32, example: Option<usize>) -> Self {
        Self {
            sources: Rc::new(Source::of_files(files, since)),
            example,
        }
    }
}

impl<C: Clone> Reducible for Inputs<C> {
    type Action = Change<C>;

    fn reduce(self: Rc<Self>, change: Change<C>) -> Rc<Self> {
        let mut next = (*self).clone();
        match change {
            Change::Notice(notice) => (next.notice, next.offer) = (Some(notice.into()), None),
            Change::Replaced(names) => {
                let replaced = next.remove(names.iter().map(String::as_str));
                next.notice = Some(format!("The new plan has replaced the one in {}.", names.join(" and ")).into());
                next.offer = Some(Offer::KeepBoth(replaced));
            }
            Change::Joined(names) => {
                next.notice = Some(
                    "The new plan may be of another configuration, so the report covers the earlier input too.".into(),
                );
                next.offer = Some(Offer::KeepNewOnly(names));
            }
            change => next.edit(change),
        }
        Rc::new(next)
    }
}
