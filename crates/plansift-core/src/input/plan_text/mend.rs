//! Undoes what was done to whole lines of a plan: a comment mark before each, and a forum's curly quotes.

use std::borrow::Cow;

use bumpalo::Bump;

use super::damage::has_plan_mark;
use super::header::{is_header, is_opening_line};
use super::line::is_entry;
use super::literal::{Sign, split_sign};

const CURLY_QUOTES: [char; 2] = ['“', '”'];

/// The text with its plan as Terraform printed it. Every other line stays as it is.
pub(crate) fn mend<'a>(text: &'a str, arena: &'a Bump) -> &'a str {
    let has_commented_plan = text.lines().filter_map(uncommented).any(is_signed);
    if !has_commented_plan && !text.contains(CURLY_QUOTES[0]) && !text.contains("&quot;") {
        return text;
    }
    let mut lines: Vec<&str> = text.lines().collect();
    let is_in_comment = |line: &str| uncommented(line).is_some() || line.trim().is_empty();
    for run in lines.chunk_by_mut(|a, b| is_in_comment(a) && is_in_comment(b)) {
        if is_commented_plan(run) {
            for line in run {
                *line = uncommented(line).unwrap_or(line);
            }
        }
    }
    let mut mended = String::with_capacity(text.len());
    let mut is_in_heredoc = false;
    for line in lines {
        if is_in_heredoc {
            mended.push_str(line);
            is_in_heredoc = !line.trim_start().starts_with("EOT");
        } else {
            mended.push_str(&with_straight_quotes(line));
            is_in_heredoc = line.contains("<<-EOT") || line.contains("<<~EOT");
        }
        mended.push('\n');
    }
    arena.alloc_str(&mended)
}

/// A line without the comment mark at its margin. The lines of a heredoc stand further in.
fn uncommented(line: &str) -> Option<&str> {
    const WIDEST_MARGIN: usize = 4;
    let start = line.trim_start_matches(' ');
    if line.len() - start.len() > WIDEST_MARGIN {
        return None;
    }
    let rest = start.strip_prefix('#').or_else(|| start.strip_prefix("//"))?;
    Some(rest.strip_prefix(' ').unwrap_or(rest))
}

fn is_signed(line: &str) -> bool {
    let (sign, rest) = split_sign(line);
    sign != Sign::Same && (is_entry(rest) || is_opening_line(line))
}

/// A list in a comment has signs too, but it opens no block and has no arrow.
fn is_commented_plan(run: &[&str]) -> bool {
    let bare = run.iter().filter_map(|line| uncommented(line));
    let mut signed = bare.filter(|line| is_signed(line));
    signed.any(|line| has_plan_mark(line) || line.trim_end().ends_with(['{', '[']))
}

fn with_straight_quotes(line: &str) -> Cow<'_, str> {
    if line.contains('"') || !line.contains(CURLY_QUOTES) && !line.contains("&quot;") {
        return Cow::Borrowed(line);
    }
    let straight = line.replace(CURLY_QUOTES, "\"").replace("&quot;", "\"");
    let rest = split_sign(&straight).1;
    if is_entry(rest) || rest.starts_with('"') || is_opening_line(&straight) || is_header(&straight) {
        return Cow::Owned(straight);
    }
    Cow::Borrowed(line)
}
