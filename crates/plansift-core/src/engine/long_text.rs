//! Shows what changed inside a long value: the lines of a script, the keys of a JSON document, the items of a list.

use bumpalo::Bump;
use rustc_hash::FxHashSet;
use similar::{Algorithm, DiffTag};

use super::Context;
use crate::diff::differences;
use crate::quote;
use crate::report::{DiffLine, LineChange, Step};
use crate::secrets::{Decoded, MASK, decode, encoded_stand_in};
use crate::syntax::json;
use crate::value::Value;

/// A value no longer than this is read at a glance, and needs no diff.
const SHORT: usize = 80;
/// How many lines of a diff are shown.
const MOST_SHOWN: usize = 60;
/// Past this many lines between the first change and the last, lines are matched by content alone, in linear time.
const MOST_ALIGNED: usize = 1000;
/// How many unchanged items of a list are shown on each side of a change. Of a text, no unchanged line is.
const CONTEXT: usize = 2;

/// The changed lines, keys or items, masked. Nothing for values that are short, secret or not known.
pub(super) fn changes(cx: &Context, before: Value, after: Value) -> Vec<DiffLine> {
    let mut lines = match (before, after) {
        _ if let Some(sides) = Sides::of(before, after) => sides.changes(cx),
        (Value::List(old), Value::List(new)) if old.len().max(new.len()) > 4 => items(cx, old, new),
        _ => Vec::new(),
    };
    if lines.len() > MOST_SHOWN {
        lines.truncate(MOST_SHOWN);
        lines.push(line(LineChange::Gap, "more changes".to_owned()));
    }
    lines
}

/// How much of a secret text changes. The length of a short one is not told, since it could be a password.
pub(super) fn extent(before: Value, after: Value) -> Vec<DiffLine> {
    let Some(sides) = Sides::of(before.bare(), after.bare()) else {
        return Vec::new();
    };
    let is_script = |side: &Side| side.text().is_none_or(|text| text.len() > SHORT || text.contains('\n'));
    if is_script(&sides.old) || is_script(&sides.new) {
        return vec![sides.extent()];
    }
    let is_command = |side: &Side| side.text().is_some_and(|text| text.contains(' '));
    if is_command(&sides.old) && is_command(&sides.new) {
        return vec![line(LineChange::Gap, "its 1 line changes".to_owned())];
    }
    Vec::new()
}

/// Whether the diff of these values is one of what they encode.
pub(super) fn is_decoded(before: Value, after: Value) -> bool {
    let is_decoded = |value: Value| matches!(decode(value.str()), Decoded::Text(_));
    is_decoded(before) || is_decoded(after)
}

/// What is shown in place of a text that is encoded, or of which only the changes are shown.
pub(super) fn stand_in(cx: &Context, text: &str) -> Option<String> {
    if decode(text) != Decoded::Plain {
        return Some(encoded_stand_in(text.len()));
    }
    if is_withheld_document(cx, text) {
        return Some(format!("(JSON, {})", quote::bytes(text.len())));
    }
    if !has_several_lines(text) {
        return None;
    }
    let lines = quote::count(text.lines().count(), "line");
    Some(format!("({lines}, {})", quote::bytes(text.len())))
}

/// Whether the text is JSON that is too long to read at a glance, or that may hold a secret.
fn is_withheld_document(cx: &Context, text: &str) -> bool {
    let arena = Bump::new();
    let start = Some(text.trim()).filter(|text| text.starts_with(['{', '[']));
    let Some(document) = start.and_then(|text| json::parse(text, &arena)) else {
        return false;
    };
    text.len() > SHORT || text.contains('\\') || cx.secrets.wrap_in_document(document, &arena).holds_secret()
}

fn has_several_lines(text: &str) -> bool {
    text.trim().contains('\n')
}

/// A text before and after a change. One that is not set counts as empty.
struct Sides<'a> {
    old: Side<'a>,
    new: Side<'a>,
}

struct Side<'a> {
    written: &'a str,
    decoded: Decoded,
}

impl<'a> Side<'a> {
    fn of(value: Value<'a>) -> Option<Self> {
        let written = match value {
            Value::Text(text) => text,
            Value::Null => "",
            _ => return None,
        };
        let decoded = decode(written);
        Some(Self { written, decoded })
    }

    /// Nothing if it encodes something other than text.
    fn text(&self) -> Option<&str> {
        match &self.decoded {
            Decoded::Plain => Some(self.written),
            Decoded::Text(text) => Some(text),
            Decoded::Unreadable => None,
        }
    }
}

impl<'a> Sides<'a> {
    fn of(before: Value<'a>, after: Value<'a>) -> Option<Self> {
        let (old, new) = (Side::of(before)?, Side::of(after)?);
        (old.written != new.written).then_some(Self { old, new })
    }

    fn changes(&self, cx: &Context) -> Vec<DiffLine> {
        let (Some(old), Some(new)) = (self.old.text(), self.new.text()) else {
            return vec![self.extent()];
        };
        if old == new {
            return vec![self.extent()];
        }
        if let Some(lines) = documents(cx, old, new) {
            return lines;
        }
        if has_several_lines(old) || has_several_lines(new) {
            return text_lines(cx, old, new);
        }
        if self.old.decoded == Decoded::Plain && self.new.decoded == Decoded::Plain {
            return around_first_change(&cx.secrets.scrub(old), &cx.secrets.scrub(new));
        }
        // One encoded word, or `user:word`, is how a password is kept from a casual look.
        let is_word = |text: &str| !text.trim().is_empty() && !text.trim().contains(' ');
        let is_encoded_word = |side: &Side| matches!(&side.decoded, Decoded::Text(text) if is_word(text));
        if is_encoded_word(&self.old) || is_encoded_word(&self.new) {
            return vec![self.extent()];
        }
        text_lines(cx, old, new)
    }

    fn extent(&self) -> DiffLine {
        let remaining = if self.new.written.is_empty() {
            &self.old
        } else {
            &self.new
        };
        let size = quote::bytes(remaining.written.len());
        let (Some(old), Some(new)) = (self.old.text(), self.new.text()) else {
            return line(LineChange::Gap, format!("changes, {size}"));
        };
        if old == new {
            return line(LineChange::Gap, format!("only the encoding changes, {size}"));
        }
        let script = edits(&split(old), &split(new));
        let count = |wanted| script.iter().filter(|(change, _)| *change == wanted).count();
        let removed = quote::count(count(LineChange::Removed), "line");
        let (added, kept) = (count(LineChange::Added), count(LineChange::Kept));
        let words = format!("changes, {size}: {removed} removed, {added} added, {kept} unchanged");
        line(LineChange::Gap, words)
    }
}

/// The object or array that a string holds as JSON. One that repeats a key means different things to different
/// parsers, so it is not read.
pub(crate) fn json_document<'a>(text: &'a str, arena: &'a Bump) -> Option<Value<'a>> {
    fn members(value: Value) -> usize {
        let distinct = value.entries().chunk_by(|a, b| a.0 == b.0);
        distinct
            .map(|same| 1 + members(same[0].1))
            .chain(value.items().iter().map(|item| members(*item)))
            .sum()
    }
    let text = Some(text.trim()).filter(|text| text.starts_with(['{', '[']))?;
    let value = json::parse(text, arena)?;
    let (mut colons, mut quoted, mut escaped) = (0, false, false);
    for byte in text.bytes() {
        match byte {
            _ if escaped => escaped = false,
            b'\\' => escaped = true,
            b'"' => quoted = !quoted,
            b':' if !quoted => colons += 1,
            _ => {}
        }
    }
    (colons == members(value)).then_some(value)
}

/// The changed keys, if both texts are JSON or one is empty.
fn documents(cx: &Context, old: &str, new: &str) -> Option<Vec<DiffLine>> {
    let is_in_sight = |text: &str| !has_several_lines(text) && !is_withheld_document(cx, text);
    let arena = Bump::new();
    let read = |text| {
        let document = json_document(if str::is_empty(text) { "{}" } else { text }, &arena)?;
        Some(cx.secrets.wrap_in_document(document, &arena))
    };
    let (before, after) = (read(old)?, read(new)?);
    if before == after || is_in_sight(old) && is_in_sight(new) {
        return None;
    }
    Some(document_keys(cx, before, after))
}

/// The lines are compared as they are and shown masked, so a changed password is still seen to change.
fn text_lines(cx: &Context, old: &str, new: &str) -> Vec<DiffLine> {
    // With a line break, even one line is judged as part of a script.
    let (old_script, new_script) = (format!("{old}\n"), format!("{new}\n"));
    let shown = [&old_script, &new_script].map(|text| cx.secrets.scrub_lines(text));
    aligned(&split(old), &split(new), 0, |change, at| {
        let text = &shown[usize::from(change == LineChange::Added)][at];
        if text.is_empty() {
            String::new()
        } else {
            cx.show_text(text)
        }
    })
}

/// The lines of a text, with any carriage returns, since those can be what changes.
fn split(text: &str) -> Vec<&str> {
    text.split_terminator('\n').collect()
}

fn document_keys(cx: &Context, old: Value, new: Value) -> Vec<DiffLine> {
    let mut lines = Vec::new();
    for difference in differences(old, new).into_iter().take(MOST_SHOWN + 1) {
        let secret = difference
            .path
            .iter()
            .filter_map(Step::key)
            .chain(difference.block_name.text())
            .any(|name| cx.secrets.hides(name));
        let place = match &difference.path[..] {
            [] => String::new(),
            path => format!("{} = ", cx.show_text(&Step::join(path))),
        };
        let within = if secret || difference.before.holds_secret() || difference.after.holds_secret() {
            Vec::new()
        } else {
            nested_lines(cx, difference.before, difference.after)
        };
        if !within.is_empty() {
            lines.push(line(LineChange::Kept, place.trim_end().to_owned()));
            lines.extend(within);
            continue;
        }
        for (change, value) in [
            (LineChange::Removed, difference.before),
            (LineChange::Added, difference.after),
        ] {
            if !value.is_null() {
                let shown = if secret { MASK.to_owned() } else { cx.show(value) };
                lines.push(line(change, format!("{place}{shown}")));
            }
        }
    }
    lines
}

/// The changed lines of a script that a document holds.
fn nested_lines(cx: &Context, before: Value, after: Value) -> Vec<DiffLine> {
    let Some(sides) = Sides::of(before, after) else {
        return Vec::new();
    };
    let is_script = |text: &str| has_several_lines(text) && !text.trim_start().starts_with(['{', '[']);
    match (sides.old.text(), sides.new.text()) {
        (Some(old), Some(new)) if is_script(old) || is_script(new) => text_lines(cx, old, new),
        _ => Vec::new(),
    }
}

fn items(cx: &Context, old: &[Value], new: &[Value]) -> Vec<DiffLine> {
    fn plain<'a>(items: &[Value<'a>]) -> Option<Vec<&'a str>> {
        items
            .iter()
            .map(|item| item.text().filter(|_| !item.holds_secret()))
            .collect()
    }
    let (Some(old), Some(new)) = (plain(old), plain(new)) else {
        return Vec::new();
    };
    aligned(&old, &new, CONTEXT, |change, at| {
        cx.show_text(if change == LineChange::Added { new[at] } else { old[at] })
    })
}

/// Of two long lines, the part where they part ways. Nothing if that is in sight anyway.
fn around_first_change(old: &str, new: &str) -> Vec<DiffLine> {
    let common = old.bytes().zip(new.bytes()).take_while(|(a, b)| a == b).count();
    if common <= SHORT || old == new {
        return Vec::new();
    }
    let window = |text: &str| {
        let (start, end) = (
            text.floor_char_boundary(common - SHORT / 2),
            text.floor_char_boundary(common + SHORT),
        );
        format!("…{}{}", &text[start..end], if end < text.len() { "…" } else { "" })
    };
    vec![
        line(LineChange::Removed, window(old)),
        line(LineChange::Added, window(new)),
    ]
}

/// A unified diff. It stops a little past what is ever shown.
///
/// `show` is given a position among the new lines for one that is added, and otherwise among the old.
fn aligned(old: &[&str], new: &[&str], context: usize, show: impl Fn(LineChange, usize) -> String) -> Vec<DiffLine> {
    let script = edits(old, new);
    let changed = |(change, _): &(LineChange, &str)| *change != LineChange::Kept;
    if !script.iter().any(changed) {
        return Vec::new();
    }
    let gap = |count| line(LineChange::Gap, quote::count(count, "unchanged line"));
    let (mut lines, mut skipped) = (Vec::new(), 0);
    let (mut in_old, mut in_new) = (0, 0);
    for (at, (change, _)) in script.iter().enumerate() {
        let position = if *change == LineChange::Added { in_new } else { in_old };
        in_old += usize::from(*change != LineChange::Added);
        in_new += usize::from(*change != LineChange::Removed);
        if !script[at.saturating_sub(context)..script.len().min(at + context + 1)]
            .iter()
            .any(changed)
        {
            skipped += 1;
            continue;
        }
        lines.extend((skipped > 0).then(|| gap(std::mem::take(&mut skipped))));
        lines.push(line(*change, show(*change, position)));
        if lines.len() > MOST_SHOWN {
            break;
        }
    }
    lines.extend((skipped > 0).then(|| gap(skipped)));
    lines
}

fn edits<'t>(old: &[&'t str], new: &[&'t str]) -> Vec<(LineChange, &'t str)> {
    let head = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let tail = old[head..]
        .iter()
        .rev()
        .zip(new[head..].iter().rev())
        .take_while(|(a, b)| a == b)
        .count();
    let (from, to) = (&old[head..old.len() - tail], &new[head..new.len() - tail]);
    let mut script = Vec::new();
    let mut write = |change, lines: &[&'t str]| script.extend(lines.iter().map(|text| (change, *text)));
    write(LineChange::Kept, &old[..head]);
    if from.len() + to.len() <= MOST_ALIGNED {
        for (tag, removed, added) in similar::capture_diff_slices(Algorithm::Myers, from, to)
            .iter()
            .map(|op| op.as_tag_tuple())
        {
            if tag == DiffTag::Equal {
                write(LineChange::Kept, &from[removed]);
            } else {
                write(LineChange::Removed, &from[removed]);
                write(LineChange::Added, &to[added]);
            }
        }
    } else {
        let (stays, was): (FxHashSet<_>, FxHashSet<_>) = (to.iter().collect(), from.iter().collect());
        let (mut i, mut j) = (0, 0);
        while i < from.len() || j < to.len() {
            if from.get(i) == to.get(j) {
                write(LineChange::Kept, &from[i..=i]);
                (i, j) = (i + 1, j + 1);
            } else if from
                .get(i)
                .is_some_and(|text| !stays.contains(text) || to.get(j).is_none_or(|t| was.contains(t)))
            {
                write(LineChange::Removed, &from[i..=i]);
                i += 1;
            } else {
                write(LineChange::Added, &to[j..=j]);
                j += 1;
            }
        }
    }
    write(LineChange::Kept, &old[old.len() - tail..]);
    script
}

fn line(change: LineChange, text: String) -> DiffLine {
    DiffLine { change, text }
}
