//! Turns a fix's edits into a patch, or says why it must be made by hand.

mod combine;
mod diff;
mod editor;
mod edits;
mod layout;
mod refusal;

pub use combine::{ChangedFile, Changes};
pub(super) use refusal::Refusal;

use rustc_hash::FxHashMap;

use self::diff::{DiffWriter, Splice};
use super::modules::{Declared, Module, Resolved};
use super::read::File;
use crate::quote;
use crate::report::Edit;
use crate::report::Step;
use crate::secrets::Secrets;
use crate::value::Value;

/// Edits that are known to be mechanical, and where they are made.
struct BlockEdits<'s> {
    /// For a move, the block after which the `moved` block goes.
    target: Declared<'s>,
    edits: Vec<Edit>,
}

/// Makes the patches of one run.
pub(crate) struct Patcher<'s> {
    secrets: &'s Secrets,
    /// By the position of their file.
    writers: FxHashMap<usize, DiffWriter<'s>>,
    /// The edits behind each patch that was written, by the patch's text.
    written: FxHashMap<String, BlockEdits<'s>>,
    /// For each root module that was asked for a move, the `to` of each of its `moved` blocks, by the `from`.
    moved: FxHashMap<&'s str, FxHashMap<&'s str, &'s str>>,
}

/// A block after a fix's edits.
pub(super) struct EditedBlock<'s> {
    edits: BlockEdits<'s>,
    splice: Splice,
}

/// Tries edits on a resource's block. `planned` are the values that their indices refer to.
pub(super) fn edit<'s>(resolved: &Resolved<'s>, edits: &[Edit], planned: Value) -> Result<EditedBlock<'s>, Refusal> {
    let target = resolved.declared;
    if resolved.is_call || resolved.module.is_downloaded() {
        return Err(Refusal::Downloaded);
    }
    if target.file.is_json {
        return Err(Refusal::Json);
    }
    if resolved.overridden.is_some() {
        return Err(Refusal::Overridden);
    }
    let edits = edits.iter().map(|edit| edits::as_written(edit, target.block, planned));
    let edits = edits.collect::<Result<_, _>>()?;
    BlockEdits { target, edits }.make()
}

impl<'s> Patcher<'s> {
    pub(super) fn new(secrets: &'s Secrets) -> Self {
        Self {
            secrets,
            writers: FxHashMap::default(),
            written: FxHashMap::default(),
            moved: FxHashMap::default(),
        }
    }

    /// Tries a `moved` block after `target`, a block of the root module.
    pub(super) fn add_move(
        &mut self,
        root: &'s Module<'s>,
        target: Declared<'s>,
        from: &str,
        to: &str,
    ) -> Result<EditedBlock<'s>, Refusal> {
        if root.is_downloaded() {
            return Err(Refusal::Downloaded);
        }
        let moved = self.moved.entry(root.folder).or_insert_with(|| moves(root));
        if moved.get(from) == Some(&to) {
            return Err(Refusal::AlreadyMade);
        }
        // Terraform refuses two moves from one address, and a move back is a circle.
        if moved.contains_key(from) || moved.contains_key(to) {
            return Err(Refusal::Unclear);
        }
        let (from, to) = (from.to_owned(), to.to_owned());
        let edits = vec![Edit::Move { from, to }];
        BlockEdits { target, edits }.make()
    }

    pub(super) fn write(&mut self, EditedBlock { edits, splice }: EditedBlock<'s>) -> Result<String, Refusal> {
        let file = edits.target.file;
        if file.lines(splice.lines.clone()) == splice.text {
            return Err(Refusal::AlreadyMade);
        }
        let patch = self.writer(file).diff(&[splice]).ok_or(Refusal::Secret)?;
        self.written.insert(patch.clone(), edits);
        Ok(patch)
    }

    fn writer(&mut self, file: &'s File<'s>) -> &DiffWriter<'s> {
        let writer = self.writers.entry(file.position);
        writer.or_insert_with(|| DiffWriter::new(file, self.secrets))
    }
}

impl<'s> BlockEdits<'s> {
    fn make(self) -> Result<EditedBlock<'s>, Refusal> {
        let Declared { file, block } = self.target;
        if file.is_json {
            return Err(Refusal::Json);
        }
        // A line break in the name would let it add lines to the diff.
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
        Ok(EditedBlock { edits: self, splice })
    }
}

fn moves<'s>(root: &Module<'s>) -> FxHashMap<&'s str, &'s str> {
    let mut moves = FxHashMap::default();
    for file in &root.files {
        for block in file.body.blocks_of("moved") {
            // The JSON syntax has an address in quotes.
            let address = |name| Some(file.text[block.body.argument(name)?.value.span.clone()].trim_matches('"'));
            moves.extend(address("from").zip(address("to")));
        }
    }
    moves
}

/// Whether a block already reads as these edits would leave it.
pub(super) fn is_made(edits: &[Edit], declared: Declared) -> bool {
    if let [Edit::Remove { path }] = edits {
        let (body, name) = (
            &declared.block.body,
            path.first().and_then(Step::key).unwrap_or_default(),
        );
        return body.argument(name).is_none() && body.blocks_of(name).is_empty();
    }
    let is_made = |edit| edits::is_made(edit, declared.file.text, declared.block);
    edits.iter().all(is_made)
}
