//! Shows what changed inside a long value: the lines of a script, the keys of a JSON document, the items of a list.

use base64::Engine as _;
use bumpalo::Bump;
use rustc_hash::FxHashSet;
use similar::{Algorithm, DiffTag};

use super::Context;
use crate::diff::differences;
use crate::quote;
use crate::report::{DiffLine, LineChange, Step};
use crate::secrets::MASK;
use crate::syntax::json;
use crate::value::Value;

/// A value no longer than this is read at a glance, and needs no diff.
const SHORT: usize = 80;
/// How many lines of a diff are shown.
const MOST_SHOWN: usize = 60;
/// Past this many lines between the first change and the last, lines are matched by content alone, in linear time.
const MOST_ALIGNED: usize = 1000;
/// How many unchanged lines are shown on each side of a change.
const CONTEXT: usize = 2;

/// The changed lines, keys or items, masked. Nothing for values that are short, secret or not known.
pub(super) fn changes(cx: &Context, before: Value, after: Value) -> Vec<DiffLine> {
    let mut lines = match (before, after) {
        (Value::Text(old), Value::Text(new)) if old != new => match (decoded(old), decoded(new)) {
            (Some(old), Some(new)) => texts(cx, &old, &new),
            _ => texts(cx, old, new),
        },
        (Value::List(old), Value::List(new)) if old.len().max(new.len()) > 4 => items(cx, old, new),
        _ => Vec::new(),
    };
    if lines.len() > MOST_SHOWN {
        lines.truncate(MOST_SHOWN);
        lines.push(line(LineChange::Gap, "more changes".to_owned()));
    }
    lines
}

/// The text that a base64 string holds, if it is readable text.
pub(super) fn decoded(text: &str) -> Option<String> {
    let bytes = base64::engine::general_purpose::STANDARD.decode(Some(text.trim_end()).filter(|t| t.len() >= 24)?);
    let plain = String::from_utf8(bytes.ok()?).ok()?;
    let readable = plain.chars().all(|c| !c.is_control() || c.is_ascii_whitespace());
    (readable && plain.contains(['\n', ' ', '"'])).then_some(plain)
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

fn texts(cx: &Context, old: &str, new: &str) -> Vec<DiffLine> {
    let several = |text: &str| text.trim_end().contains('\n');
    if old.len().max(new.len()) <= SHORT && !several(old) && !several(new) {
        return Vec::new();
    }
    let arena = Bump::new();
    if let Some((old, new)) = json_document(old, &arena).and_then(|old| Some((old, json_document(new, &arena)?)))
        && old != new
    {
        return document_keys(cx, old, new);
    }
    // A secret can span lines, so it is masked before the text is split.
    let (old, new) = (cx.secrets.scrub(old), cx.secrets.scrub(new));
    if !several(&old) && !several(&new) {
        return around_first_change(&old, &new);
    }
    let [old, new] = [&old, &new].map(|text| text.split('\n').collect::<Vec<_>>());
    aligned(&old, &new, |text| {
        if text.is_empty() {
            String::new()
        } else {
            cx.show_text(text)
        }
    })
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

fn items(cx: &Context, old: &[Value], new: &[Value]) -> Vec<DiffLine> {
    fn plain<'a>(items: &[Value<'a>]) -> Option<Vec<&'a str>> {
        items
            .iter()
            .map(|item| item.text().filter(|_| !item.holds_secret()))
            .collect()
    }
    plain(old)
        .zip(plain(new))
        .map(|(old, new)| aligned(&old, &new, |text| cx.show_text(text)))
        .unwrap_or_default()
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
fn aligned(old: &[&str], new: &[&str], show: impl Fn(&str) -> String) -> Vec<DiffLine> {
    let script = edits(old, new);
    let changed = |(change, _): &(LineChange, &str)| *change != LineChange::Kept;
    if !script.iter().any(changed) {
        return Vec::new();
    }
    let gap = |count| line(LineChange::Gap, quote::count(count, "unchanged line"));
    let (mut lines, mut skipped) = (Vec::new(), 0);
    for (at, (change, text)) in script.iter().enumerate() {
        if !script[at.saturating_sub(CONTEXT)..script.len().min(at + CONTEXT + 1)]
            .iter()
            .any(changed)
        {
            skipped += 1;
            continue;
        }
        lines.extend((skipped > 0).then(|| gap(std::mem::take(&mut skipped))));
        lines.push(line(*change, show(text)));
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
