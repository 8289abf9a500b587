//! Turns a fix's edits into a patch, or says why it must be made by hand.

mod combine;
mod diff;
mod draft;
mod edits;
mod layout;

pub use combine::{ChangedFile, Changes};

use rustc_hash::{FxHashMap, FxHashSet};

use self::diff::{Screen, Splice};
use self::edits::Obstacle;
use super::modules::{Declared, Found, Module};
use super::read::File;
use crate::quote;
use crate::report::{Edit, Step};
use crate::secrets::Secrets;
use crate::value::{Path, Value};

/// Why a fix has no patch.
pub(super) enum Refusal {
    /// What is at this path is computed, or in a `dynamic` block.
    Computed(Path),
    Unclear,
    Json,
    Downloaded,
    Overridden,
    Secret,
    FromText,
    /// A Terraform too old for `moved` blocks.
    OldTerraform,
    /// This many other instances of the block do not ask for the edit.
    Shared(usize),
    /// The block may have instances that the inputs do not show.
    UnseenInstances,
    /// A root module with no plan among the inputs calls the module, at this place.
    CalledElsewhere(String),
}

impl From<Obstacle> for Refusal {
    fn from(obstacle: Obstacle) -> Self {
        match obstacle {
            Obstacle::Computed(path) => Self::Computed(path),
            Obstacle::Unclear => Self::Unclear,
        }
    }
}

impl Refusal {
    pub fn sentence(&self) -> String {
        match self {
            Self::Computed(path) => format!("`{}` is not a literal, so change its input.", Step::join(path)),
            Self::Unclear => "The block is not written in a way that can be edited safely.".to_owned(),
            Self::Json => "A JSON file is mostly written by a program, so change what makes it.".to_owned(),
            Self::Downloaded => "The module is downloaded, so change its inputs, or its own repository.".to_owned(),
            Self::Overridden => "An override file changes this block too.".to_owned(),
            Self::Secret => "A line that would change may hold a secret.".to_owned(),
            Self::FromText => "Plan text hides blocks and instances. Give the plan's JSON to get a patch.".to_owned(),
            Self::OldTerraform => "`moved` blocks need Terraform 1.1 or later.".to_owned(),
            Self::Shared(others) => format!(
                "The block also serves {}, whose plan does not call for this edit. Check that it suits them, or make it for this one only.",
                quote::count(*others, "other instance")
            ),
            Self::UnseenInstances => "The block may serve instances that these inputs do not show.".to_owned(),
            Self::CalledElsewhere(place) => format!("The module is also called at {place}, which has no plan here."),
        }
    }
}

/// Edits that are known to be mechanical, and where they are made.
struct Offer<'s> {
    /// For a move, the block after which the `moved` block goes.
    target: Declared<'s>,
    edits: Vec<Edit>,
}

/// Makes the patches of one run.
pub(super) struct Patcher<'s> {
    secrets: &'s Secrets,
    /// By the position of their file.
    screens: FxHashMap<usize, Screen<'s>>,
    /// By their patch.
    offers: FxHashMap<String, Offer<'s>>,
    /// For each root module that was asked for a move, the addresses that its `moved` blocks have as `from`.
    moved: FxHashMap<&'s str, FxHashSet<&'s str>>,
}

/// A block after a fix's edits.
pub(super) struct Edited<'s> {
    offer: Offer<'s>,
    splice: Splice,
}

impl<'s> Patcher<'s> {
    pub fn new(secrets: &'s Secrets) -> Self {
        Self {
            secrets,
            screens: FxHashMap::default(),
            offers: FxHashMap::default(),
            moved: FxHashMap::default(),
        }
    }

    /// Tries edits on a resource's block. `planned` are the values that their indices refer to.
    pub fn edit(found: &Found<'s>, edits: &[Edit], planned: Value) -> Result<Edited<'s>, Refusal> {
        let target = found.declared;
        if found.is_call || found.module.is_downloaded() {
            return Err(Refusal::Downloaded);
        }
        if target.file.is_json {
            return Err(Refusal::Json);
        }
        if found.overridden.is_some() {
            return Err(Refusal::Overridden);
        }
        let edits = edits.iter().map(|edit| edits::as_written(edit, target.block, planned));
        Offer {
            target,
            edits: edits.collect::<Result<_, _>>()?,
        }
        .make()
    }

    /// Tries a `moved` block after `target`, a block of the root module.
    pub fn add_move(&mut self, root: &'s Module<'s>, target: Declared<'s>, edit: &Edit) -> Result<Edited<'s>, Refusal> {
        if root.is_downloaded() {
            return Err(Refusal::Downloaded);
        }
        let moved = self.moved.entry(root.folder).or_insert_with(|| moved_addresses(root));
        // Terraform refuses two moves from one address, and a move back is a circle.
        if matches!(edit, Edit::Move { from, to } if moved.contains(from.as_str()) || moved.contains(to.as_str())) {
            return Err(Refusal::Unclear);
        }
        let edits = vec![edit.clone()];
        Offer { target, edits }.make()
    }

    /// The patch; nothing if the block already reads so.
    pub fn write(&mut self, Edited { offer, splice }: Edited<'s>) -> Result<Option<String>, Refusal> {
        let file = offer.target.file;
        if file.lines(splice.lines.clone()) == splice.text {
            return Ok(None);
        }
        let patch = self.screen(file).diff(&[splice]).ok_or(Refusal::Secret)?;
        self.offers.insert(patch.clone(), offer);
        Ok(Some(patch))
    }

    fn screen(&mut self, file: &'s File<'s>) -> &Screen<'s> {
        let screen = self.screens.entry(file.position);
        screen.or_insert_with(|| Screen::new(file, self.secrets))
    }
}

impl<'s> Offer<'s> {
    fn make(self) -> Result<Edited<'s>, Refusal> {
        let Declared { file, block } = self.target;
        if file.is_json {
            return Err(Refusal::Json);
        }
        if file.name.contains(char::is_control) {
            return Err(Refusal::Unclear);
        }
        let lines = file.line_of(block.span.start) - 1..file.line_of(block.span.end);
        let (moves, in_block): (Vec<_>, Vec<_>) = self.edits.iter().cloned().partition(Edit::is_move);
        let mut text = edits::apply(file.lines(lines.clone()), &in_block)?;
        let newline = if file.lines(0..1).ends_with("\r\n") {
            "\r\n"
        } else {
            "\n"
        };
        for edit in moves {
            if let Edit::Move { from, to } = edit {
                let gap = if text.ends_with('\n') { "\n" } else { "\n\n" };
                let code = quote::block("moved", &[("from", from), ("to", to)]);
                text += &format!("{gap}{code}\n").replace('\n', newline);
            }
        }
        let splice = Splice { lines, text };
        Ok(Edited { offer: self, splice })
    }
}

fn moved_addresses<'s>(root: &Module<'s>) -> FxHashSet<&'s str> {
    let mut addresses = FxHashSet::default();
    for file in &root.files {
        let moves = file.body.blocks.iter().filter(|block| block.kind == "moved");
        let from = moves.filter_map(|block| block.body.argument("from"));
        addresses.extend(from.map(|from| file.text[from.value.span.clone()].trim_matches('"')));
    }
    addresses
}

/// Whether a block already reads as these edits would leave it.
pub(super) fn is_made(edits: &[Edit], declared: Declared) -> bool {
    let is_made = |edit| edits::is_made(edit, declared.file.text, declared.block);
    edits.iter().all(is_made)
}
