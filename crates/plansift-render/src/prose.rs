//! The report's strings: plain text in which `backticks` mark a name or a value.

use std::borrow::Cow;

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
    json.chars()
        .map(|c| {
            if is_hidden(c) {
                format!("\\u{:04x}", u32::from(c))
            } else {
                c.to_string()
            }
        })
        .collect()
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

/// Splits prose into stretches, each with whether it is code. A backtick without a partner is ordinary text.
pub(crate) fn spans(mut rest: &str) -> impl Iterator<Item = (&str, bool)> {
    std::iter::from_fn(move || {
        if let Some((code, after)) = rest.strip_prefix('`').and_then(|inner| inner.split_once('`'))
            && !code.is_empty()
        {
            rest = after;
            return Some((code, true));
        }
        let first = rest.chars().next()?.len_utf8();
        let end = rest[first..].find('`').map_or(rest.len(), |at| at + first);
        let (plain, after) = rest.split_at(end);
        rest = after;
        Some((plain, false))
    })
}

/// "1 change" or "3 changes".
pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Whether an address may become a link. A saved report is an input too, so its links are not trusted.
pub(crate) fn is_link(url: &str) -> bool {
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
        let found: Vec<_> = spans("é `a`, `` and `b").collect();
        let code: Vec<_> = found.iter().filter(|span| span.1).map(|span| span.0).collect();
        assert_eq!(code, ["a", " and "]);
        assert_eq!(spans("one ` tick").map(|span| span.0).collect::<String>(), "one ` tick");
    }

    #[test]
    fn control_characters_are_spelled_out() {
        assert_eq!(
            one_line("a\u{1b}[2J\r\n\u{9b}\u{202e}é"),
            "a\\u{1b}[2J\\r\\n\\u{9b}\\u{202e}é"
        );
    }
}
