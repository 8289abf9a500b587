//! Lines of HCL text, and the alignment that `terraform fmt` gives them.

use std::ops::Range;

use crate::source::read::tree::{Argument, Body, Expression, Form};

pub(super) fn line_start(text: &str, offset: usize) -> usize {
    text[..offset].rfind('\n').map_or(0, |at| at + 1)
}

/// Where the next line starts.
pub(super) fn line_end(text: &str, offset: usize) -> usize {
    text[offset..].find('\n').map_or(text.len(), |at| offset + at + 1)
}

/// The white space with which the line at `offset` starts.
pub(super) fn indent(text: &str, offset: usize) -> &str {
    let line = &text[line_start(text, offset)..];
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

pub(super) fn starts_line(text: &str, offset: usize) -> bool {
    text[line_start(text, offset)..offset].trim().is_empty()
}

pub(super) fn is_comment(line: &str) -> bool {
    let line = line.trim_start();
    line.starts_with('#') || line.starts_with("//")
}

/// The whole lines of a span; nothing if they hold more than it and a comment that ends with the line.
pub(super) fn own_lines(text: &str, span: &Range<usize>) -> Option<Range<usize>> {
    let end = line_end(text, span.end);
    let after = &text[span.end..end];
    let is_alone = starts_line(text, span.start) && (after.trim().is_empty() || is_comment(after));
    is_alone.then(|| line_start(text, span.start)..end)
}

/// The text with the `=` of neighbouring arguments lined up.
pub(super) fn align_values(text: &str, body: &Body) -> String {
    let mut gaps = Vec::new();
    for run in runs(text, body) {
        let width = |argument: &Argument| text[argument.name_span.clone()].chars().count();
        let widest = run.iter().map(|argument| width(argument)).max().unwrap_or_default();
        gaps.extend(run.iter().map(|own| (own.name_span.end, widest - width(own) + 1)));
    }
    with_gaps(text, gaps)
}

/// The text with the comments after neighbouring arguments lined up.
pub(super) fn align_comments(text: &str, body: &Body) -> String {
    let comment = |argument: &Argument| {
        let end = argument.value.span.end;
        let end = end + usize::from(text[end..].starts_with(','));
        is_comment(&text[end..line_end(text, end)]).then_some(end)
    };
    let width = |end: usize| text[line_start(text, end)..end].chars().count();
    let mut gaps = Vec::new();
    for run in runs(text, body) {
        let comments: Vec<_> = run.into_iter().map(comment).collect();
        for ends in comments.split(Option::is_none) {
            let widest = ends.iter().flatten().map(|end| width(*end)).max().unwrap_or_default();
            gaps.extend(ends.iter().flatten().map(|end| (*end, widest - width(*end) + 1)));
        }
    }
    with_gaps(text, gaps)
}

/// Puts that many spaces in place of those at each offset.
fn with_gaps(text: &str, gaps: Vec<(usize, usize)>) -> String {
    let (mut result, mut done) = (String::with_capacity(text.len()), 0);
    for (offset, spaces) in gaps {
        result += &text[done..offset];
        result.extend(std::iter::repeat_n(' ', spaces));
        done = text.len() - text[offset..].trim_start_matches(' ').len();
    }
    result + &text[done..]
}

/// The arguments on consecutive lines. One whose brackets close on a later line is in no run.
fn runs<'b>(text: &str, body: &'b Body) -> Vec<Vec<&'b Argument>> {
    let mut all = Vec::new();
    collect(body, &mut all);
    all.retain(|argument| {
        let value = &text[argument.value.span.clone()];
        let has_sign = text[argument.name_span.end..].trim_start().starts_with('=');
        starts_line(text, argument.name_span.start) && has_sign && (!value.contains('\n') || value.starts_with("<<"))
    });
    all.sort_by_key(|argument| argument.name_span.start);
    let are_neighbours =
        |a: &&Argument, b: &&Argument| line_end(text, a.value.span.end) == line_start(text, b.name_span.start);
    all.chunk_by(are_neighbours).map(<[_]>::to_vec).collect()
}

fn collect<'b>(body: &'b Body, all: &mut Vec<&'b Argument>) {
    for argument in &body.arguments {
        all.push(argument);
        collect_entries(&argument.value, all);
    }
    for block in &body.blocks {
        collect(&block.body, all);
    }
}

fn collect_entries<'b>(expression: &'b Expression, all: &mut Vec<&'b Argument>) {
    match &expression.form {
        Form::List(items) => items.iter().for_each(|item| collect_entries(item, all)),
        Form::Object(entries) => {
            for entry in entries {
                all.push(entry);
                collect_entries(&entry.value, all);
            }
        }
        _ => {}
    }
}
