//! The smallest parts of plan text: the sign of a line, names, strings and heredocs.

use bumpalo::Bump;

use crate::syntax::lines::{Lines, indent};
use crate::value::Value;

/// The symbol at the start of a line.
#[derive(Clone, Copy, PartialEq, Debug)]
pub(super) enum Sign {
    Same,
    Added,
    Removed,
    Changed,
    Replaced {
        creates_first: bool,
    },
    Read,
    Forgotten,
    /// A `+` or a `-` that Markdown has turned into the mark of a list.
    Bullet,
}

impl Sign {
    /// The sign that holds for a line inside a collection. The parts of one that comes or goes whole may have none.
    pub fn within(self, outer: Self) -> Self {
        if self == Self::Same && outer != Self::Changed {
            outer
        } else {
            self
        }
    }
}

/// A line's sign, and the rest of it. Bots move the sign to the margin, and write `!` for `~`.
pub(super) fn split_sign(line: &str) -> (Sign, &str) {
    let line = line.trim();
    let is_symbol = |c| matches!(c, '+' | '-' | '~' | '!' | '/' | '<' | '=' | '.' | '±' | '–' | '−') || is_bullet(c);
    let (symbol, rest) = line.split_at(line.find(|c| !is_symbol(c)).unwrap_or(line.len()));
    let sign = match symbol {
        "" => return (Sign::Same, line),
        _ if !rest.starts_with(char::is_whitespace) && !is_spelt_out_entry(rest) => return (Sign::Same, line),
        _ if symbol.chars().count() == 1 && symbol.starts_with(is_bullet) => Sign::Bullet,
        "+" => Sign::Added,
        "-" | "–" | "−" => Sign::Removed,
        "~" | "!" | "!~" => Sign::Changed,
        "-/+" | "./+" | "±" => Sign::Replaced { creates_first: false },
        "+/-" | "+/." => Sign::Replaced { creates_first: true },
        "<=" => Sign::Read,
        "." => Sign::Forgotten,
        _ => return (Sign::Same, line),
    };
    (sign, rest.trim_start())
}

fn is_bullet(c: char) -> bool {
    matches!(c, '*' | '•' | '◦' | '▪' | '‣' | '·' | '●' | '○' | '■')
}

/// Whether the text is so plainly an attribute or a block that a sign needs no space before it, unlike a flag's dash.
fn is_spelt_out_entry(text: &str) -> bool {
    let starts_with_name = text.starts_with(|c: char| c.is_ascii_lowercase() || c == '"');
    starts_with_name && (text.contains(" = ") || text.ends_with(" {"))
}

/// The bare name at the start of a text, and what follows it.
pub(super) fn name(text: &str) -> Option<(&str, &str)> {
    let end = text
        .find(|c: char| !c.is_alphanumeric() && !"_-.:/".contains(c))
        .unwrap_or(text.len());
    (end > 0).then(|| (&text[..end], text[end..].trim_start()))
}

/// The inside of the quoted string at the start of a text, still escaped, and what follows it.
pub(super) fn quoted(text: &str) -> Option<(&str, &str)> {
    let inside = text.strip_prefix('"')?;
    let mut at = 0;
    loop {
        at += memchr::memchr2(b'"', b'\\', inside.as_bytes().get(at..)?)?;
        if inside.as_bytes()[at] == b'"' {
            return Some((&inside[..at], inside[at + 1..].trim_start()));
        }
        at += 2;
    }
}

/// Undoes the escapes of a Go string.
pub(super) fn unescape<'a>(escaped: &'a str, arena: &'a Bump) -> &'a str {
    if !escaped.contains('\\') {
        return escaped;
    }
    let (mut text, mut chars) = (String::with_capacity(escaped.len()), escaped.chars());
    while let Some(c) = chars.next() {
        let escape = if c == '\\' { chars.next() } else { None };
        let mut code = |digits| {
            let number = chars
                .by_ref()
                .take(digits)
                .try_fold(0, |sum: u32, c| Some(sum << 4 | c.to_digit(16)?));
            number.and_then(char::from_u32).unwrap_or(char::REPLACEMENT_CHARACTER)
        };
        text.push(match escape {
            None => c,
            Some('n') => '\n',
            Some('r') => '\r',
            Some('t') => '\t',
            Some('a') => '\x07',
            Some('b') => '\x08',
            Some('f') => '\x0c',
            Some('v') => '\x0b',
            Some('x') => code(2),
            Some('u') => code(4),
            Some('U') => code(8),
            Some(itself) => itself,
        });
    }
    arena.alloc_str(&text)
}

/// The value at the start of a text, if it ends on the same line, and what follows it.
pub(super) fn scalar<'a>(text: &'a str, arena: &'a Bump) -> Option<(Value<'a>, &'a str)> {
    const WORDS: [(&str, Value); 11] = [
        ("null", Value::Null),
        ("true", Value::Bool(true)),
        ("false", Value::Bool(false)),
        ("[]", Value::List(&[])),
        ("(known after apply)", Value::Unknown),
        ("(sensitive value)", Value::WITHHELD),
        ("(sensitive)", Value::WITHHELD),
        ("(ephemeral value)", Value::WITHHELD),
        ("(write-only attribute)", Value::Null),
        ("(sensitive, write-only attribute)", Value::Null),
        // A CI log's mask.
        ("***", Value::WITHHELD),
    ];
    if let Some((inside, rest)) = quoted(text) {
        return Some((Value::Text(unescape(inside, arena)), rest));
    }
    let word = WORDS
        .iter()
        .find_map(|(word, value)| Some((*value, text.strip_prefix(word)?)));
    let (value, rest) = word.or_else(|| number(text))?;
    if rest.starts_with(|c: char| c.is_alphanumeric() || c == '*') {
        return None;
    }
    Some((value, rest.trim_start()))
}

/// The number at the start of a text, and what follows it.
fn number(text: &str) -> Option<(Value<'_>, &str)> {
    if !text.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit() || "+-.eE".contains(c));
    // A dash at the end is that of an arrow with no space before it.
    let digits = text[..text.len() - rest.len()].trim_end_matches('-');
    (!digits.contains("..")).then_some((Value::Number(digits), &text[digits.len()..]))
}

/// The two texts of a heredoc, and what follows its `EOT`. `column` is where the attribute's name starts.
/// It is nothing if the input ends first, or the header of the next entry comes.
pub(super) fn heredoc<'a>(
    lines: &mut Lines<'a>,
    column: usize,
    is_header: fn(&str) -> bool,
) -> Option<([String; 2], &'a str)> {
    // The text stands four columns in from the `EOT` that ends it, which tells that one from an `EOT` of its own.
    let end = |line: &'a str| {
        let rest = line.trim().strip_prefix("EOT")?.trim_start();
        let is_closer = rest.is_empty() || rest.starts_with([',', '#', '→']) || rest.starts_with("->");
        (is_closer && (column <= 2 || indent(line) < column + 4)).then_some((indent(line), rest))
    };
    let mut inside = Vec::new();
    let ((margin, rest), is_padded) = loop {
        let line = lines.take_if(|line| indent(line) + 2 >= column || !is_header(line))?;
        match end(line) {
            // Some terminals pad every line that is copied from them.
            Some(found) => break (found, line.ends_with([' ', '\t'])),
            None => inside.push(line),
        }
    };
    let mut texts = [String::new(), String::new()];
    for line in inside {
        let line = if is_padded { line.trim_end() } else { line };
        let own = indent(line);
        let (sides, from) = match line.as_bytes()[own..] {
            // Only its column tells a sign from the dash of a YAML list.
            [symbol @ (b'+' | b'-')] | [symbol @ (b'+' | b'-'), b' ', ..] if own < margin + 4 => (
                if symbol == b'-' { 0..1 } else { 1..2 },
                own + 1 + indent(&line[own + 1..]),
            ),
            _ => (0..2, own),
        };
        for text in &mut texts[sides] {
            text.push_str(&line[from.min(margin + 4)..]);
            text.push('\n');
        }
    }
    Some((texts, rest))
}

/// The JSON that the inside of a `jsonencode(...)` stands for, without the parts that the text hides.
pub(super) fn to_json(value: Value) -> serde_json::Value {
    match value.bare() {
        Value::Null => serde_json::Value::Null,
        Value::Bool(flag) => flag.into(),
        Value::Number(digits) => digits.parse().map_or_else(|_| digits.into(), serde_json::Value::Number),
        Value::Text(text) => text.into(),
        Value::List(items) => {
            let shown = items.iter().filter(|item| !item.is_hidden());
            shown.map(|item| to_json(*item)).collect()
        }
        Value::Map(map) => {
            let present = map.entries().iter().filter(|(_, part)| !matches!(part, Value::Hidden));
            present.map(|(key, part)| (*key, to_json(*part))).collect()
        }
        _ => "…".into(),
    }
}
