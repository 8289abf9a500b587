//! Writes changes to a file as a unified diff that shows no secret.

use std::fmt::Write as _;
use std::ops::Range;

use similar::{Algorithm, DiffTag};

use crate::secrets::{MASK, Secrets};
use crate::source::read::File;
use crate::source::read::tree::{Argument, Body, Form};

const MOST_CONTEXT: usize = 3;

/// Whole lines of a file, counted from 0, and the text that takes their place.
#[derive(Clone)]
pub(super) struct Splice {
    pub lines: Range<usize>,
    pub text: String,
}

/// Writes the diffs of one file, and knows which of its lines may be shown.
pub(super) struct DiffWriter<'s> {
    file: &'s File<'s>,
    secrets: &'s Secrets,
    /// For each line, whether it is part of a value under a secret's name, or of a heredoc, which may hold anything.
    is_hidden: Vec<bool>,
}

impl<'s> DiffWriter<'s> {
    pub fn new(file: &'s File<'s>, secrets: &'s Secrets) -> Self {
        let mut writer = Self {
            file,
            secrets,
            is_hidden: vec![false; file.line_count() + 1],
        };
        writer.hide_in(&file.body);
        writer
    }

    fn hide(&mut self, span: Range<usize>) {
        let lines = self.file.line_of(span.start) - 1..self.file.line_of(span.end);
        self.is_hidden[lines].fill(true);
    }

    fn hide_in(&mut self, body: &Body) {
        body.arguments.iter().for_each(|argument| self.hide_argument(argument));
        for block in &body.blocks {
            let mut names = block.labels.iter().chain([&block.kind]);
            let is_named = block.kind != "resource" && names.any(|name| self.secrets.hides(name));
            if is_named || block.body.text("sensitive") == Some("true") {
                self.hide(block.span.clone());
            } else {
                self.hide_in(&block.body);
            }
        }
    }

    fn hide_argument(&mut self, argument: &Argument) {
        let span = argument.name_span.start..argument.value.span.end;
        let text = &self.file.text[span.clone()];
        match &argument.value.form {
            _ if self.secrets.hides(&argument.name) => self.hide(span),
            Form::Object(entries) => entries.iter().for_each(|entry| self.hide_argument(entry)),
            _ if text.contains('\n') && (text.contains("<<") || self.secrets.may_be_in(text)) => self.hide(span),
            _ => {}
        }
    }

    fn shows(&self, line: usize) -> bool {
        !self.is_hidden[line] && !self.secrets.may_be_in(self.file.lines(line..line + 1))
    }

    /// The diff of splices that are in order and apart, with as much context as shows no secret. Nothing if a changed
    /// line may hold one. Every hunk has the same context, since `patch` reads a short one as an edge of the file.
    pub fn diff(&self, splices: &[Splice]) -> Option<String> {
        let changes: Vec<_> = splices.iter().flat_map(|splice| self.changes(splice)).collect();
        let is_secret = |text: &str| text.contains(MASK) || self.secrets.scrub(text) != text;
        if changes.iter().any(|change| is_secret(&change.text)) {
            return None;
        }
        let is_safe = |context: &usize| {
            let mut shown = changes.iter().flat_map(|change| self.widen(&change.lines, *context));
            shown.all(|line| self.shows(line))
        };
        let context = (0..=MOST_CONTEXT).rev().find(is_safe)?;

        let mut diff = format!("--- {}\n+++ {}\n", self.header('a'), self.header('b'));
        let mut shift = 0;
        for hunk in changes.chunk_by(|a, b| b.lines.start - a.lines.end <= 2 * context) {
            self.write_hunk(&mut diff, hunk, context, &mut shift);
        }
        Some(diff)
    }

    /// `patch` reads a name up to the first space, unless a tab ends it.
    fn header(&self, side: char) -> String {
        let end = if self.file.name.contains(' ') { "\t" } else { "" };
        format!("{side}/{}{end}", self.file.name.trim_start_matches('/'))
    }

    fn widen(&self, lines: &Range<usize>, context: usize) -> Range<usize> {
        lines.start.saturating_sub(context)..self.file.line_count().min(lines.end + context)
    }

    /// The splice without the lines that it leaves as they are.
    fn changes(&self, splice: &Splice) -> Vec<Splice> {
        let old: Vec<_> = self.file.lines(splice.lines.clone()).split_inclusive('\n').collect();
        let new: Vec<_> = splice.text.split_inclusive('\n').collect();
        let (mut changes, mut old_at, mut new_at) = (Vec::new(), splice.lines.start, 0);
        for operation in similar::capture_diff_slices(Algorithm::Myers, &old, &new) {
            let (removed, added) = (operation.old_range().len(), operation.new_range().len());
            if operation.tag() != DiffTag::Equal {
                changes.push(Splice {
                    lines: old_at..old_at + removed,
                    text: new[new_at..new_at + added].concat(),
                });
            }
            old_at += removed;
            new_at += added;
        }
        changes
    }

    /// `shift` is how many lines the hunks so far have added.
    fn write_hunk(&self, diff: &mut String, changes: &[Splice], context: usize, shift: &mut isize) {
        let old = self.widen(&(changes[0].lines.start..changes[changes.len() - 1].lines.end), context);
        let (mut body, mut done, mut new_length) = (String::new(), old.start, old.len());
        for change in changes {
            write_lines(&mut body, ' ', self.file.lines(done..change.lines.start));
            write_lines(&mut body, '-', self.file.lines(change.lines.clone()));
            write_lines(&mut body, '+', &change.text);
            new_length = new_length + change.text.lines().count() - change.lines.len();
            done = change.lines.end;
        }
        write_lines(&mut body, ' ', self.file.lines(done..old.end));
        // An empty range is named by the line before it.
        let range = |start: usize, length: usize| format!("{},{length}", start + usize::from(length > 0));
        let new = range(old.start.saturating_add_signed(*shift), new_length);
        let _ = write!(diff, "@@ -{} +{new} @@\n{body}", range(old.start, old.len()));
        *shift += new_length.cast_signed() - old.len().cast_signed();
    }
}

fn write_lines(diff: &mut String, sign: char, text: &str) {
    for line in text.split_inclusive('\n') {
        diff.push(sign);
        diff.push_str(line);
        if !line.ends_with('\n') {
            diff.push_str("\n\\ No newline at end of file\n");
        }
    }
}

/// The file's text after splices that are in order and apart.
pub(super) fn spliced(file: &File, splices: &[Splice]) -> String {
    let (mut text, mut done) = (String::new(), 0);
    for splice in splices {
        text.extend([file.lines(done..splice.lines.start), &splice.text]);
        done = splice.lines.end;
    }
    text + file.lines(done..file.line_count())
}
