//! Finds the blocks of configuration that are posted beside a plan, so that no line of them is read as a change.

use super::damage::has_plan_mark;
use super::header::{is_header, is_opening_line};
use super::line::{is_entry, opens_block};
use super::literal::{Sign, quoted, split_sign};
use crate::syntax::lines::Lines;

/// Takes the block of configuration that starts at the next line. One with a line of a plan in it is left.
pub(super) fn take(lines: &mut Lines) -> bool {
    let mut ahead = *lines;
    let Some(first) = ahead.take_if(opens_block) else {
        return false;
    };
    let mut open = braces(first);
    while open > 0
        && let Some(line) = ahead.take_if(|line| !ends_block(line))
    {
        let (sign, rest) = split_sign(line);
        if sign != Sign::Same && is_entry(rest) || is_unsigned_change(rest) {
            return false;
        }
        open += braces(line);
        if let Some(marker) = heredoc_marker(line) {
            ahead.skip_while(|line| line.trim() != marker && !ends_block(line));
        }
    }
    *lines = ahead;
    true
}

/// People post a block without its end.
fn ends_block(line: &str) -> bool {
    is_header(line)
        || is_opening_line(line)
        || opens_block(line)
        || line.starts_with("```")
        || line.starts_with("Plan: ")
}

fn is_unsigned_change(text: &str) -> bool {
    is_entry(text) && has_plan_mark(text) && !text.contains('#')
}

/// How many more braces a line opens than it closes.
fn braces(line: &str) -> isize {
    let (mut count, mut rest) = (0, line);
    while let Some(at) = rest.find(['{', '}', '"', '#']) {
        rest = match rest.as_bytes()[at] {
            b'#' => "",
            b'"' => quoted(&rest[at..]).map_or("", |(_, after)| after),
            brace => {
                count += if brace == b'{' { 1 } else { -1 };
                &rest[at + 1..]
            }
        };
    }
    count
}

fn heredoc_marker(line: &str) -> Option<&str> {
    let marker = line.rsplit_once("<<")?.1.trim_start_matches('-').trim_end();
    let is_word = !marker.is_empty() && marker.chars().all(|c| c.is_alphanumeric() || c == '_');
    is_word.then_some(marker)
}
