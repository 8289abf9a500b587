//! Makes the first pass over a large plan on several threads, a section each.
//!
//! Where a section starts is only guessed, from how Terraform spells it. The guesses prove themselves: each piece starts
//! at the top level if the piece before it is a run of whole members. Anything else is left to the ordinary parser, which
//! also words every error.

use bumpalo::Bump;
use memchr::memmem;

use super::Workers;
use super::plan_json::SHAPE;
use crate::syntax::json::Parser;
use crate::threads::Threads;
use crate::value::{Map, Value};

/// The large members after `planned_values`, in Terraform's order.
const STARTS: [&str; 3] = [
    r#","resource_drift":["#,
    r#","resource_changes":["#,
    r#","prior_state":{"#,
];

/// The plan at the start of `text` and its length, as [`Parser::first`] gives them.
pub(super) fn first<'a>(text: &'a str, arena: &'a Bump, workers: &Workers<'a>) -> Option<(Value<'a>, usize)> {
    if Threads::for_bytes(text.len()).is_single() || !text.starts_with(r#"{"format_version":""#) {
        return None;
    }
    let (mut pieces, mut last) = (Vec::new(), &text[1..]);
    for start in STARTS {
        if let Some(comma) = memmem::find(last.as_bytes(), start.as_bytes()) {
            pieces.push(&last[..comma]);
            last = &last[comma + 1..];
        }
    }
    pieces.push(last);
    let mut parsed = workers.map(&pieces, text.len(), arena, |piece, arena| {
        Parser::new(arena).members(piece, &SHAPE)
    });

    let (closing, rest) = parsed.pop()??;
    let mut entries = Vec::new();
    for piece in parsed {
        entries.extend(piece.filter(|(_, rest)| rest.is_empty())?.0);
    }
    entries.extend(closing);
    let length = text.len() - rest.strip_prefix('}')?.len();
    Some((Value::Map(Map::new(arena.alloc_slice_copy(&entries))), length))
}
