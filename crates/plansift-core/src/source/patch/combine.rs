//! Joins the patches of a report's findings into one.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::{BlockEdits, Patcher, diff};
use crate::report::{Cause, Edit, Finding, Step};
use crate::source::modules::Declared;

/// The first fixes of a report's findings, as one change to the user's files.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Changes {
    /// A unified diff of every file.
    pub diff: String,
    /// The files that change.
    pub files: Vec<ChangedFile>,
    /// The positions of the findings whose first fix it holds.
    pub fixed: Vec<usize>,
    /// The positions of the findings that want a fix which it does not hold.
    pub left: Vec<usize>,
}

/// One file after the fixes. Unlike a report, it may hold secrets.
#[derive(Debug)]
#[non_exhaustive]
pub struct ChangedFile {
    /// The position of its input.
    pub input: usize,
    /// Its whole new text.
    pub text: String,
}

/// The edits that are taken for one block, and the positions of the findings that they fix.
struct CombinedEdits<'s> {
    block: BlockEdits<'s>,
    findings: Vec<usize>,
}

impl<'s> Patcher<'s> {
    pub fn combine(&mut self, findings: &[Finding]) -> Changes {
        let mut changes = Changes::default();
        let needs_step = |finding: &&Finding| wants_fix(finding) && finding.fixes[0].needs_step;
        let with_steps: FxHashSet<_> = findings.iter().filter(needs_step).map(subject).collect();
        let mut by_file: BTreeMap<usize, BTreeMap<usize, CombinedEdits>> = BTreeMap::new();
        for (position, finding) in findings.iter().enumerate().filter(|(_, own)| wants_fix(own)) {
            // Another fix of this attribute takes steps that were tried with the blocks as they are now.
            if with_steps.contains(&subject(finding)) {
                changes.left.push(position);
                continue;
            }
            let Some(own) = finding.fixes[0]
                .patch
                .as_ref()
                .and_then(|patch| self.written.get(patch))
            else {
                changes.left.push(position);
                continue;
            };
            let id = own.target.id();
            let blocks = by_file.entry(id.file).or_default();
            let combined = blocks
                .entry(id.offset)
                .or_insert_with(|| CombinedEdits::new(own.target));
            if combined.add(&own.edits) {
                combined.findings.push(position);
            } else {
                changes.left.push(position);
            }
        }
        for blocks in by_file.into_values() {
            self.add_file(blocks.into_values().collect(), &mut changes);
        }
        changes.fixed.sort_unstable();
        changes.left.sort_unstable();
        changes
    }

    fn add_file(&mut self, blocks: Vec<CombinedEdits<'s>>, changes: &mut Changes) {
        let file = blocks[0].block.target.file;
        let (mut splices, mut fixed) = (Vec::new(), Vec::new());
        for CombinedEdits { block, findings } in blocks {
            match block.make() {
                Ok(edited) => {
                    splices.push(edited.splice);
                    fixed.extend(findings);
                }
                Err(_) => changes.left.extend(findings),
            }
        }
        match self.writer(file).diff(&splices) {
            Some(diff) if !splices.is_empty() => {
                changes.diff += &diff;
                changes.fixed.extend(fixed);
                changes.files.push(ChangedFile {
                    input: file.position,
                    text: diff::spliced(file, &splices),
                });
            }
            _ => changes.left.extend(fixed),
        }
    }
}

impl<'s> CombinedEdits<'s> {
    fn new(target: Declared<'s>) -> Self {
        Self {
            block: BlockEdits {
                target,
                edits: Vec::new(),
            },
            findings: Vec::new(),
        }
    }

    /// Each fix was tried alone, so two that edit one attribute in different ways are not both made.
    fn add(&mut self, edits: &[Edit]) -> bool {
        let taken = &mut self.block.edits;
        let new: Vec<_> = edits.iter().filter(|edit| !taken.contains(edit)).cloned().collect();
        if new.iter().any(|edit| taken.iter().any(|other| clash(edit, other))) {
            return false;
        }
        taken.extend(new);
        true
    }
}

/// The instance and the attribute that a finding is about.
fn subject(finding: &Finding) -> (Option<usize>, &str, Option<&Step>) {
    (finding.plan, &finding.address, finding.path.first())
}

fn clash(a: &Edit, b: &Edit) -> bool {
    match (a, b) {
        (Edit::Ignore { .. }, Edit::Ignore { .. }) => false,
        (Edit::Set { path, .. }, Edit::Set { path: other, .. }) => path.starts_with(other) || other.starts_with(path),
        (Edit::Move { from, to }, Edit::Move { from: other, to: same }) => from == other || to == same,
        _ => a.attributes().iter().any(|name| b.attributes().contains(name)),
    }
}

/// A fix for a change that was asked for and goes well, or for drift that apply safely undoes, is a matter of choice.
fn wants_fix(finding: &Finding) -> bool {
    let is_wrong = finding.surprise || finding.cause.is_artefact();
    let is_settled = finding.accepted.is_some() || finding.echo || finding.cause == Cause::Unexplained;
    is_wrong && !is_settled && !finding.fixes.is_empty()
}
