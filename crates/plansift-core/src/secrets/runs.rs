//! Where in a text something may be encoded.

use std::ops::Range;

/// The base64 of four bytes. Nothing shorter is looked for as a copy.
const SHORTEST: usize = 6;
/// Fewer digits than this spell readable text by chance too often.
const SHORTEST_CERTAIN: usize = 12;
/// From this length, random letters can be told from a name.
const SHORTEST_RANDOM: usize = 24;
/// No name is this long without a separator.
const LONGEST_WORD: usize = 48;
/// Tools wrap base64 at 60, 64 or 76 columns.
const SHORTEST_WRAPPED: usize = 60;

/// Digits of base64 in either alphabet, with their padding. They may be wrapped over several lines.
pub(super) struct Run {
    pub span: Range<usize>,
    pub has_mixed_case: bool,
    is_padded: bool,
}

/// The runs that do not read as ordinary words or numbers.
pub(super) fn base64(text: &str) -> Vec<Run> {
    let bytes = text.as_bytes();
    let (mut runs, mut at) = (Vec::new(), 0);
    while at < bytes.len() {
        let start = at;
        at = end_of_digits(bytes, start);
        if at - start < SHORTEST {
            at += 1;
            continue;
        }
        let mut line_start = start;
        while at - line_start >= SHORTEST_WRAPPED
            && !bytes[line_start..at].iter().all(u8::is_ascii_hexdigit)
            && let Some(next) = next_line_of_digits(text, at)
        {
            (line_start, at) = (next.start, next.end);
        }
        let padding = bytes[at..].iter().take(2).take_while(|byte| **byte == b'=').count();
        // An `=` with more behind it assigns a value.
        let ends_there = bytes.get(at + padding).is_none_or(|next| !is_digit(*next));
        let is_padded = padding > 0 && ends_there && (at + padding - line_start) % 4 == 0;
        let kinds = Kinds::of(&bytes[start..at]);
        if is_padded {
            at += padding;
        }
        let has_mixed_case = kinds.small && kinds.later_capital;
        let is_unbroken = !kinds.separator && (is_padded || kinds.number || at - start >= SHORTEST_RANDOM);
        if has_mixed_case || is_unbroken && (kinds.small || kinds.later_capital) {
            runs.push(Run {
                span: start..at,
                has_mixed_case,
                is_padded,
            });
        }
    }
    runs
}

/// The stretches between quotes and line ends that hold a backslash.
pub(super) fn escaped(text: &str) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    if memchr::memchr(b'\\', text.as_bytes()).is_none() {
        return spans;
    }
    let (mut start, mut has_escape, mut is_escaped) = (0, false, false);
    for (at, byte) in text.bytes().chain([b'\n']).enumerate() {
        if byte.is_ascii_control() || byte == b'"' && !is_escaped {
            if has_escape {
                spans.push(start..at);
            }
            (start, has_escape) = (at + 1, false);
        }
        is_escaped = byte == b'\\' && !is_escaped;
        has_escape |= is_escaped;
    }
    spans
}

impl Run {
    /// Its digits in the standard alphabet, with no line breaks or padding.
    pub fn digits(&self, text: &str) -> Vec<u8> {
        let standard = |byte| match byte {
            b'-' => b'+',
            b'_' => b'/',
            _ => byte,
        };
        let digits = text[self.span.clone()].bytes().filter(|byte| is_digit(*byte));
        digits.map(standard).collect()
    }

    pub fn is_too_short_to_tell(&self) -> bool {
        self.span.len() < SHORTEST_CERTAIN && !self.is_padded
    }

    /// Whether it is too jumbled for a name, a path or a hexadecimal digest.
    pub fn looks_random(&self, text: &str) -> bool {
        if self.span.len() < SHORTEST_RANDOM {
            return false;
        }
        let run = &text.as_bytes()[self.span.clone()];
        let is_overlong = |word: &[u8]| word.len() > LONGEST_WORD && !word.iter().all(u8::is_ascii_hexdigit);
        if self.is_padded && self.has_mixed_case || run.split(|byte| is_separator(*byte)).any(is_overlong) {
            return true;
        }
        let changes_case = |pair: &&[u8]| {
            pair.iter().all(u8::is_ascii_alphabetic) && pair[0].is_ascii_lowercase() != pair[1].is_ascii_lowercase()
        };
        let case_changes = run.windows(2).filter(changes_case).count();
        // The words of `camelCase` change case often too, but have several small letters in a row.
        let small_letters = run.iter().filter(|byte| byte.is_ascii_lowercase()).count();
        let stretches = run.split(|byte| !byte.is_ascii_lowercase());
        let words = stretches.filter(|stretch| !stretch.is_empty()).count();
        case_changes * 8 >= run.len() && small_letters < words * 3
    }
}

/// The kinds of digit, as bits.
const SMALL: u8 = 1;
const CAPITAL: u8 = 2;
const NUMBER: u8 = 4;
const SEPARATOR: u8 = 8;
const PLUS: u8 = 16;

/// The kind of each byte, or 0 for one that is no digit. Every byte of every fix is looked up here.
static KIND_OF_BYTE: [u8; 256] = {
    let mut kinds = [0; 256];
    let mut byte = 0;
    while byte < kinds.len() {
        kinds[byte] = match byte as u8 {
            b'a'..=b'z' => SMALL,
            b'A'..=b'Z' => CAPITAL,
            b'0'..=b'9' => NUMBER,
            b'/' | b'-' | b'_' => SEPARATOR,
            b'+' => PLUS,
            _ => 0,
        };
        byte += 1;
    }
    kinds
};

fn kind(byte: u8) -> u8 {
    KIND_OF_BYTE[usize::from(byte)]
}

/// The kinds of digit in a run.
struct Kinds {
    small: bool,
    /// A capital that does not start the run.
    later_capital: bool,
    number: bool,
    separator: bool,
}

impl Kinds {
    fn of(run: &[u8]) -> Self {
        let later = run[1..].iter().fold(0, |kinds, byte| kinds | kind(*byte));
        let all = kind(run[0]) | later;
        Self {
            small: all & SMALL != 0,
            later_capital: later & CAPITAL != 0,
            number: all & NUMBER != 0,
            separator: all & SEPARATOR != 0,
        }
    }
}

/// The digits of the line after the one that ends here, unless they are the first word of a command.
fn next_line_of_digits(text: &str, end: usize) -> Option<Range<usize>> {
    let line = text[end..].trim_start_matches('\r').strip_prefix('\n')?;
    let start = text.len() - line.trim_start_matches([' ', '\t']).len();
    let end = end_of_digits(text.as_bytes(), start);
    let rest = text[end..].trim_start_matches('=');
    let is_alone = rest.is_empty() || rest.starts_with(['\r', '\n', '"', '\'']);
    let is_last = rest.starts_with(' ') && text[start..end].contains(|c: char| c.is_ascii_uppercase());
    (end > start && (is_alone || is_last) && !text[start..].starts_with("--")).then_some(start..end)
}

fn end_of_digits(bytes: &[u8], mut at: usize) -> usize {
    while at < bytes.len() && is_digit(bytes[at]) {
        at += 1;
    }
    at
}

fn is_digit(byte: u8) -> bool {
    kind(byte) != 0
}

fn is_separator(byte: u8) -> bool {
    kind(byte) == SEPARATOR
}
