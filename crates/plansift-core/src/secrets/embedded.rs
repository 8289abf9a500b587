//! Secrets that sit inside a longer string, where nothing marks them: scripts, connection strings and documents.

use std::ops::Range;

use super::Signs;
use super::names::is_secret_name;

/// How far from a separator a name may start, or from a `://` the `@`.
const REACH: usize = 256;

/// A secret within a text.
pub(super) struct Embedded<'t> {
    pub value: &'t str,
    /// The value with the name before it, which can be masked safely even where the value is a common word.
    pub phrase: &'t str,
}

/// Tells `found` of each value that the text gives to a secret-looking name, each password in a URL, and each private key.
pub(super) fn scan<'t>(text: &'t str, signs: Signs, found: &mut impl FnMut(Embedded<'t>)) {
    let bytes = text.as_bytes();
    let mut report = |from: usize, value: Range<usize>| {
        // A variable or a template's placeholder only refers to the secret.
        let is_reference = |value: &str| {
            let name = value.strip_prefix('$');
            value.starts_with("{{")
                || name.is_some_and(|name| {
                    name.starts_with(['{', '(']) || name.chars().all(|c| c.is_ascii_alphabetic() || c == '_')
                })
        };
        if !value.is_empty() && !is_reference(&text[value.clone()]) {
            found(Embedded {
                value: &text[value.clone()],
                phrase: &text[from..value.end],
            });
        }
    };
    let sets_passwords = text.contains("chpasswd");
    let mut at = 0;
    while let Some(offset) = bytes[at..]
        .iter()
        .position(|byte| matches!(byte, b'=' | b':' | b'>' | b'-'))
    {
        let separator = at + offset;
        let rest = &text[separator..];
        let secret = match bytes[separator] {
            b':' if rest.starts_with("://") => in_url(text, separator + 3),
            b'-' if rest.starts_with("-----BEGIN ") => private_key(text, separator),
            b'-' if rest.starts_with("--") => after_flag(text, separator, signs),
            b'-' => None,
            _ => assigned(text, separator, signs)
                .or_else(|| (sets_passwords && rest.starts_with(':')).then(|| after_user(text, separator))?),
        };
        at = secret.as_ref().map_or(0, |(_, value)| value.end).max(separator + 1);
        if let Some((from, value)) = secret {
            // `Authorization: Bearer TOKEN`, or a value with a comment after it.
            let words = &text[value.clone()];
            if let (Some(first), Some(last), false) = (words.find(' '), words.rfind(' '), words.contains('\n')) {
                let word = if words[..first].chars().all(char::is_alphabetic) {
                    value.start + last + 1..value.end
                } else {
                    value.start..value.start + first
                };
                if word.len() >= 8 {
                    report(word.start, word);
                }
            }
            report(from, value);
        }
    }
}

/// Where the phrase starts, and the secret.
type Place = Option<(usize, Range<usize>)>;

fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.')
}

/// `NAME=value`, `"name": "value"`, `name: value` or `<NAME>value<`.
fn assigned(text: &str, separator: usize, signs: Signs) -> Place {
    let bytes = text.as_bytes();
    let back = |from: usize, test: fn(u8) -> bool| {
        from - bytes[..from]
            .iter()
            .rev()
            .take(REACH)
            .take_while(|byte| test(**byte))
            .count()
    };
    let end = back(separator, |byte| matches!(byte, b' ' | b'"' | b'\'' | b'\\'));
    let start = back(end, is_name_byte);
    let is_assignment = match bytes[separator] {
        b'>' => text[..start].ends_with('<'),
        // `secretsmanager:GetSecretValue` assigns nothing.
        b':' => end < separator || text[separator..].starts_with(": "),
        _ => true,
    };
    if !is_assignment || end - start < 2 || !is_secret_name(&text[start..end], signs) {
        return None;
    }
    let rest = text[separator + 1..].trim_start_matches([' ', '>', '\\']);
    let (rest, enders): (_, &[char]) = match (rest.strip_prefix("<![CDATA["), bytes[separator]) {
        (Some(data), _) => (data, &[']']),
        (None, b'>') => (rest, &['<']),
        (None, b':') if end == separator => (rest, &['\n', '\r']),
        _ => (rest, &[' ', '\t', '\n', '\r', ';', '&', '"', '\'']),
    };
    Some((start, value(text, text.len() - rest.len(), enders)))
}

/// The value that starts here: what is in quotes, or else what comes before one of `enders`.
fn value(text: &str, start: usize, enders: &[char]) -> Range<usize> {
    let rest = &text[start..];
    let Some(quote) = rest.chars().next().filter(|c| matches!(c, '"' | '\'')) else {
        return start..start + rest.split(enders).next().unwrap_or_default().trim_end().len();
    };
    let mut escaped = false;
    let is_end = |c: char| {
        let ends = c == '\n' || c == quote && !escaped;
        escaped = c == '\\' && !escaped;
        ends
    };
    start + 1..start + 1 + rest[1..].find(is_end).unwrap_or(rest.len() - 1)
}

/// `--password value`.
fn after_flag(text: &str, start: usize, signs: Signs) -> Place {
    let end = start
        + text.as_bytes()[start..]
            .iter()
            .take(64)
            .take_while(|byte| is_name_byte(**byte))
            .count();
    let rest = text[end..]
        .strip_prefix(' ')
        .filter(|rest| !rest.starts_with(['-', '<', '|']))?;
    let name = &text[start..end];
    (!name.ends_with("stdin") && is_secret_name(name, signs))
        .then(|| (start, value(text, text.len() - rest.len(), &[' ', '\n', '\r', ';'])))
}

/// `root:value`, in a text that calls `chpasswd`.
fn after_user(text: &str, colon: usize) -> Place {
    let user = text.as_bytes()[..colon]
        .iter()
        .rev()
        .take(32)
        .take_while(|byte| is_name_byte(**byte))
        .count();
    let stands_alone = text[..colon - user].ends_with([' ', '"', '\'', '\n']);
    (user > 0 && stands_alone).then(|| (colon - user, value(text, colon + 1, &[' ', '\n', '\r', '"', '\'', '|'])))
}

/// `user:password@host`, or a token in place of both.
fn in_url(text: &str, start: usize) -> Place {
    let rest = &text[start..text.floor_char_boundary(start + REACH)];
    let (login, _) = rest.split(['/', ' ', '\n', '"']).next()?.rsplit_once('@')?;
    let from = login
        .find(':')
        .map(|colon| colon + 1)
        .or((login.len() >= 20).then_some(0))?;
    Some((start, start + from..start + login.len()))
}

/// The lines between the two markers of a PEM private key.
fn private_key(text: &str, start: usize) -> Place {
    let marker = "PRIVATE KEY";
    let label = &text[start..text.floor_char_boundary(start + 48)];
    let body = text[start + label.find(marker)? + marker.len()..]
        .trim_start_matches(" BLOCK")
        .trim_start_matches('-');
    let from = text.len() - body.len();
    Some((from, from..from + body.find("-----END").unwrap_or(body.len())))
}
