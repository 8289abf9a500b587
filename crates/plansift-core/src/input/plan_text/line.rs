//! Tells what one line inside an entry is, or that it is no part of the entry.

use super::damage;
use super::header::{comment, is_header, is_opening_line};
use super::literal::{Sign, name, quoted, split_sign};
use crate::input::TOP_LEVEL_BLOCKS;
use crate::syntax::lines::is_elision;

/// What a line of an object starts with.
pub(super) enum Entry<'a> {
    /// The name, still escaped, and the text after the `=`.
    Attribute(&'a str, &'a str),
    /// The name, a label if it has one, and the text from the `{` on.
    Block(&'a str, Option<&'a str>, &'a str),
}

impl<'a> Entry<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        let (key, rest) = quoted(text).or_else(|| name(text))?;
        if let Some(value) = rest.strip_prefix('=') {
            return Some(Self::Attribute(key, value.trim_start()));
        }
        let (label, rest) = quoted(rest).map_or((None, rest), |(label, rest)| (Some(label), rest));
        let opens = rest
            .strip_prefix('{')
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(['}', ' ']));
        (opens || rest.starts_with("(known after apply)")).then_some(Self::Block(key, label, rest))
    }
}

/// Whether the line can be one from the middle of a resource.
pub(super) fn starts_fragment(line: &str) -> bool {
    let (sign, rest) = split_sign(line);
    // No attribute has a capital in its name. Settings of other programs do.
    let is_foreign = sign == Sign::Same && rest.starts_with(char::is_uppercase);
    is_entry(rest) && !is_foreign && !opens_block(line) && !starts_something_else(line)
}

/// Whether a line that comes right after an entry's closing brace looks like more of that entry.
pub(super) fn continues_entry(line: &str) -> bool {
    let (sign, rest) = split_sign(line);
    let is_count = remark(line).and_then(hidden_count).is_some();
    is_count || matches!(rest, "}" | "]") || sign != Sign::Same && starts_fragment(line)
}

/// Whether a line starts something else, and so ends an entry even with brackets still open.
pub(super) fn starts_something_else(line: &str) -> bool {
    let is_document = line.starts_with(['<', '`', '─']) && !is_elision(line) || line.starts_with("{\"");
    is_document || split_sign(line).1.starts_with("Plan: ") || is_header(line) || is_opening_line(line)
}

/// Whether a line, without its sign, is plainly an attribute or the start of a block rather than prose.
pub(super) fn is_entry(text: &str) -> bool {
    match Entry::parse(text) {
        Some(Entry::Attribute(_, value)) => {
            let starts = ["\"", "(", "[", "{", "<<", "jsonencode(", "null", "true", "false", "***"];
            value.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit())
                || starts.iter().any(|start| value.starts_with(start))
                || damage::is_placeholder(value.split(' ').next().unwrap_or_default(), true)
        }
        Some(Entry::Block(..)) => true,
        None => false,
    }
}

/// Whether the line opens a top-level block of configuration.
pub(super) fn opens_block(line: &str) -> bool {
    let Some((keyword, mut rest)) = name(line.trim_start()) else {
        return false;
    };
    let mut labels = 0;
    while let Some((_, after)) = quoted(rest) {
        (labels, rest) = (labels + 1, after);
    }
    rest.starts_with('{') && TOP_LEVEL_BLOCKS.contains(&(keyword, labels))
}

/// The text of a comment. Markdown takes the `#` off a count of hidden values.
pub(super) fn remark(line: &str) -> Option<&str> {
    comment(line).or_else(|| hidden_count(line.trim()).map(|_| line.trim()))
}

/// The number in `(3 unchanged attributes hidden)`.
pub(super) fn hidden_count(remark: &str) -> Option<usize> {
    remark.strip_prefix('(')?.split_once(" unchanged ")?.0.parse().ok()
}
