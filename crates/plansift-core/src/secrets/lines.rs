//! The lines of a text that are masked: each that hints at a credential, and those that carry its value on.

use std::ops::Range;

use super::Signs;
use super::hints::{Setting, is_hinted, only_switches};
use super::names::is_secret_setting;

/// The keys that hold the value in a pair such as `name: DB_PASSWORD`, `value: ...`.
const VALUE_KEYS: [&str; 6] = ["value", "default", "content", "data", "string", "send"];
/// How many lines may lie between the two halves of such a pair.
const PAIR_REACH: usize = 4;

/// A line, with those that a backslash joins to it.
struct Line<'t> {
    start: usize,
    text: &'t str,
}

/// What to mask of a text, in order.
pub(super) fn hinted(text: &str, signs: Signs) -> Vec<Range<usize>> {
    if !text.contains('\n') {
        let line = Line { start: 0, text };
        return Vec::from_iter(is_hinted(text, Setting::Alone, signs).then(|| line.value(signs)));
    }
    let lines = split(text);
    let is_hint = |line: &Line| is_hinted(line.text, Setting::Script, signs);
    let hints: Vec<bool> = lines.iter().map(is_hint).collect();
    let mut spans = Vec::new();
    // The first line that no earlier one has carried its value on to.
    let mut carried_to = 0;
    for (at, line) in lines.iter().enumerate() {
        let nearby = &hints[at.saturating_sub(PAIR_REACH)..lines.len().min(at + PAIR_REACH + 1)];
        let is_hinted = hints[at] || nearby.contains(&true) && line.gives_value();
        if at < carried_to {
            if !line.text.trim().is_empty() && !only_switches(line.text) {
                spans.push(line.all());
            }
        } else if is_hinted {
            spans.push(line.value(signs));
        }
        // Looking ahead from every line of a block would take quadratic time.
        if is_hinted && at + 1 >= carried_to {
            carried_to = at + 1 + line.carried_on(&lines[at + 1..]);
        }
    }
    spans.retain(|span| !span.is_empty());
    spans
}

fn split(text: &str) -> Vec<Line<'_>> {
    let (mut lines, mut start, mut end) = (Vec::new(), 0, 0);
    for part in text.split_inclusive('\n') {
        end += part.len();
        // PowerShell joins lines with a backtick.
        let is_joined = part.trim_end().ends_with('\\') || part.trim_end().ends_with(" `");
        if !is_joined || end == text.len() {
            let text = text[start..end].trim_end();
            lines.push(Line { start, text });
            start = end;
        }
    }
    lines
}

impl Line<'_> {
    fn indent(&self) -> usize {
        self.text.len() - self.text.trim_start().len()
    }

    /// All but its indentation.
    fn all(&self) -> Range<usize> {
        self.start + self.indent()..self.start + self.text.len()
    }

    /// The name that the line starts by assigning to, and the position of what is assigned.
    fn assignment(&self) -> Option<(&str, usize)> {
        let from_name = self
            .text
            .trim_start()
            .trim_start_matches("- ")
            .trim_start_matches("export ");
        let end = from_name.find(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '_' | '-' | '.'))?;
        let (name, rest) = from_name.split_at(end);
        let value = match rest.trim_start_matches(' ') {
            ":" => "",
            rest => rest.strip_prefix(": ").or(rest.strip_prefix('='))?,
        };
        Some((name, self.text.len() - value.trim_start().len()))
    }

    /// All but a name at its start that says what the secret is for.
    fn value(&self, signs: Signs) -> Range<usize> {
        // A password can have the word in it too, but is seldom in one case with no digits.
        let is_label = |name: &str| {
            let is_one_case = !name.contains(char::is_lowercase) || !name.contains(char::is_numeric);
            is_one_case && is_secret_setting(name, signs)
        };
        match self.assignment() {
            Some((name, at)) if is_label(name) => self.start + at..self.start + self.text.len(),
            _ => self.all(),
        }
    }

    fn gives_value(&self) -> bool {
        let from_key = self.text.trim_start_matches(|c: char| !c.is_alphabetic());
        let key = from_key.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
        VALUE_KEYS.iter().any(|known| key.eq_ignore_ascii_case(known))
    }

    /// How many of the following lines belong to this one's value.
    fn carried_on(&self, following: &[Line]) -> usize {
        let before = |is_end: &dyn Fn(&str) -> bool| following.iter().take_while(|line| !is_end(line.text)).count();
        let text = self.text.trim_start();
        if text.contains("-----BEGIN") && !text.contains("-----END") {
            return before(&|line| line.contains("-----END"));
        }
        if let Some(end) = end_of_here_document(text) {
            return before(&|line| line.trim() == end);
        }
        if text.starts_with('#') {
            return 0;
        }
        for quote in ["\"\"\"", "\"", "'"] {
            let opens = text.contains(&format!("={quote}")) || text.contains(&format!(" {quote}"));
            if opens && text.matches(quote).count() % 2 == 1 {
                return before(&|line| line.contains(quote)) + 1;
            }
        }
        let opens_element = text.starts_with('<') && !text.contains('/');
        let awaits_value = opens_element || text.ends_with('=') || text.to_lowercase().ends_with(" by");
        let opens_block = text.ends_with([':', '|', '>', '[', '{', '(']) || text.contains(": ");
        if !awaits_value && !opens_block {
            return 0;
        }
        // The keys beside one that starts a list's item are indented as far as that key, not as its dash.
        let indent = self.text.len() - text.trim_start_matches("- ").len();
        let is_within = |line: &&Line| {
            let is_item = text.ends_with(':') && line.indent() == indent && line.text.trim_start().starts_with("- ");
            line.text.is_empty() || line.indent() > indent || is_item
        };
        let within = following.iter().take_while(is_within).count();
        within.max(usize::from(awaits_value))
    }
}

/// The word that ends a here-document which this line starts.
fn end_of_here_document(line: &str) -> Option<&str> {
    let (_, rest) = line.split_once("<<")?;
    let from_word = rest.trim_start_matches(['-', '~', ' ', '"', '\'', '\\']);
    let word = from_word.split(|c: char| !c.is_alphanumeric() && c != '_').next()?;
    (!word.is_empty()).then_some(word)
}
