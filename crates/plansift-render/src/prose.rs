//! The report's strings: plain text in which `backticks` mark a name or a value.

use std::borrow::Cow;
use std::fmt::Write as _;

/// Spells out the characters that could move a cursor, recolour a terminal or reorder text, and that XML forbids.
/// Line feeds and tabs stay.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_hidden) {
        return Cow::Borrowed(text);
    }
    let mut shown = String::with_capacity(text.len() + 8);
    for c in text.chars() {
        if is_hidden(c) {
            shown.extend(c.escape_default())
        } else {
            shown.push(c)
        }
    }
    Cow::Owned(shown)
}

/// Escapes the same characters in JSON, which loses nothing. serde_json escapes only those below the space.
pub(crate) fn printable_json(json: String) -> String {
    if !json.contains(is_hidden) {
        return json;
    }
    let mut escaped = String::with_capacity(json.len() + 8);
    for c in json.chars() {
        if is_hidden(c) {
            let _ = write!(escaped, "\\u{:04x}", u32::from(c));
        } else {
            escaped.push(c);
        }
    }
    escaped
}

fn is_hidden(c: char) -> bool {
    (c.is_control() && c != '\n' && c != '\t')
        || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// As [`printable`], for a place where a new line would read as the view's own.
pub(crate) fn one_line(text: &str) -> Cow<'_, str> {
    match printable(text) {
        text if text.contains(['\n', '\t']) => Cow::Owned(text.replace('\n', "\\n").replace('\t', " ")),
        text => text,
    }
}

/// Puts a backslash into whatever a CI runner would obey in its log: `::` at the start of a line, even an indented one,
/// and `##[`, `##vso[` or `##teamcity[` anywhere.
pub fn without_ci_commands(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        if line.trim_start().starts_with("::") {
            safe += &line.replacen("::", "\\::", 1);
        } else {
            safe += line;
        }
    }
    for command in ["##[", "##vso[", "##teamcity["] {
        if safe.contains(command) {
            safe = safe.replace(command, &command.replace('[', "\\["));
        }
    }
    safe
}

/// A stretch of prose.
#[derive(Debug, PartialEq, Eq)]
pub enum Span<'t> {
    Text(&'t str),
    /// A name or a value, without its backticks.
    Code(&'t str),
}

/// Splits prose into text and code. A backtick without a partner is ordinary text.
pub fn spans(mut rest: &str) -> impl Iterator<Item = Span<'_>> {
    std::iter::from_fn(move || {
        if let Some((code, after)) = rest.strip_prefix('`').and_then(|inner| inner.split_once('`'))
            && !code.is_empty()
        {
            rest = after;
            return Some(Span::Code(code));
        }
        let first = rest.chars().next()?.len_utf8();
        let end = rest[first..].find('`').map_or(rest.len(), |at| at + first);
        let (plain, after) = rest.split_at(end);
        rest = after;
        Some(Span::Text(plain))
    })
}

/// Prose for a place that shows only literal text.
pub(crate) fn without_backticks(text: &str) -> String {
    text.replace('`', "")
}

pub(crate) fn capitalise(text: &str) -> String {
    let mut text = text.to_owned();
    if let Some(first) = text.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    text
}

/// A count with its noun, such as "1 change" or "1,200 changes".
pub fn count(amount: usize, noun: &str) -> String {
    let ending = if amount == 1 { "" } else { "s" };
    format!("{} {noun}{ending}", number(amount))
}

/// The first `most` names, with the rest counted: "a, b and 3 more".
pub(crate) fn few(names: impl ExactSizeIterator<Item = String>, most: usize) -> String {
    let rest = names.len().saturating_sub(most);
    let named = names.take(most).collect::<Vec<_>>().join(", ");
    match rest {
        0 => named,
        _ => format!("{named} and {} more", number(rest)),
    }
}

/// A number with commas between its thousands.
pub fn number(amount: usize) -> String {
    if amount < 1000 {
        return amount.to_string();
    }
    format!("{},{:03}", number(amount / 1000), amount % 1000)
}

/// Whether an address may become a link. A saved report is an input too, so its links are not trusted.
pub fn is_link(url: &str) -> bool {
    url.starts_with("https://")
        && url
            .bytes()
            .all(|b| b.is_ascii_alphanumeric() || b":/.-_#?=%".contains(&b))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_paired_backticks_make_code() {
        use Span::{Code, Text};

        let found: Vec<_> = spans("é `a`, `` and `b").collect();
        assert_eq!(
            found,
            [Text("é "), Code("a"), Text(", "), Text("`"), Code(" and "), Text("b")]
        );
        assert_eq!(spans("one ` tick").collect::<Vec<_>>(), [Text("one "), Text("` tick")]);
    }

    #[test]
    fn counts_have_plurals_and_commas() {
        assert_eq!(count(1, "change"), "1 change");
        assert_eq!(count(1_002_003, "change"), "1,002,003 changes");
    }

    #[test]
    fn control_characters_are_spelled_out() {
        assert_eq!(
            one_line("a\u{1b}[2J\r\n\u{9b}\u{202e}é"),
            "a\\u{1b}[2J\\r\\n\\u{9b}\\u{202e}é"
        );
    }
}
