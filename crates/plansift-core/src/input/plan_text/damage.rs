//! The marks that people and forums leave in a plan's text: placeholders, bullets and retyped arrows.

use super::header::{is_header, is_opening_line};
use super::literal::{Sign, quoted, split_sign};
use crate::syntax::lines::{Lines, is_elision};

/// The ways in which an arrow is retyped or converted, the longest first.
const ARROWS: [&str; 9] = ["-&gt;", "-->", "- >", "->", "=>", "–>", "—>", "→", "⇒"];

/// What follows the arrow at the start of a text.
pub(super) fn after_arrow(text: &str) -> Option<&str> {
    ARROWS
        .iter()
        .find_map(|arrow| text.strip_prefix(arrow))
        .map(str::trim_start)
}

/// The text from its first arrow on.
pub(super) fn from_arrow(text: &str) -> Option<&str> {
    let mut tails = text.char_indices().map(|(at, _)| &text[at..]);
    tails.find(|tail| after_arrow(tail).is_some())
}

/// Whether a string is what an author writes in place of a value. Where an id should be, even `x` or `<id>` is.
pub(super) fn is_placeholder(text: &str, is_id: bool) -> bool {
    const LONGEST: usize = 48;
    const WORDS: [&str; 5] = ["redacted", "censored", "masked", "snipped", "omitted"];
    /// Providers on the legacy SDK plan this very string for an id that they do not know yet.
    const NOT_KNOWN_YET: &str = "<computed>";
    if text.is_empty() || text.len() > LONGEST || text == NOT_KNOWN_YET {
        return false;
    }
    let inside = text.trim_matches(['<', '>', '[', ']', '(', ')', '*']);
    if WORDS.iter().any(|word| inside.eq_ignore_ascii_case(word)) {
        return true;
    }
    let is_filler = |c: char| "xX*?#█".contains(c);
    let fillers = text.chars().filter(|c| is_filler(*c)).count();
    let is_blanked = text.chars().all(|c| is_filler(c) || "-.:_".contains(c));
    if is_id {
        return is_blanked && fillers > 0 || is_elision(text) || text.starts_with('<') && text.ends_with('>');
    }
    is_blanked && fillers >= 3 && !text.contains(['#', '?', '.'])
}

/// What follows an object that is cut down to `{ ... }`.
pub(super) fn after_elided_object(text: &str) -> Option<&str> {
    let (inside, rest) = text.strip_prefix('{')?.split_once(['}', ']'])?;
    is_elision(inside).then(|| rest.trim_start())
}

/// The sign that Markdown made a bullet of. `text` is the rest of its line.
///
/// Terraform ends what it removes with `-> null`: a value after its last line, and a block after each argument.
pub(super) fn sign_of_bullet(text: &str, mut following: Lines) -> Sign {
    const MOST_LINES: usize = 256;
    let mut open = 0_usize;
    let mut line = text;
    for _ in 0..MOST_LINES {
        let code = without_remark(line);
        if is_removal(code) {
            return Sign::Removed;
        }
        if has_arrow(code) {
            return Sign::Changed;
        }
        open = open.saturating_sub(usize::from(code.starts_with(['}', ']', ')'])));
        open += usize::from(code.ends_with(['{', '[', '(']));
        if code.ends_with("EOT") && code.contains("<<") {
            following.skip_while(|line| !line.trim_start().starts_with("EOT") && !line.contains("<<"));
        } else if open == 0 {
            return Sign::Added;
        }
        match following.take_if(|line| !is_header(line) && !is_opening_line(line)) {
            Some(next) => line = split_sign(next).1,
            None => break,
        }
    }
    Sign::Added
}

fn is_removal(code: &str) -> bool {
    let before_null = code.strip_suffix("null").unwrap_or_default().trim_end();
    ARROWS.iter().any(|arrow| before_null.ends_with(arrow))
}

fn without_remark(line: &str) -> &str {
    line.trim_end().trim_end_matches("# forces replacement").trim_end()
}

/// Whether a line holds something that Terraform prints and no configuration does.
pub(super) fn has_plan_mark(line: &str) -> bool {
    let marks = [
        "(known after apply)",
        "(sensitive",
        "# forces replacement",
        " unchanged ",
    ];
    let is_for_expression = line.contains("for ") && line.contains("=>");
    has_arrow(line) && !is_for_expression || marks.iter().any(|mark| line.contains(mark))
}

/// Whether a line has an arrow outside its strings.
fn has_arrow(line: &str) -> bool {
    let mut rest = line;
    while let Some(start) = rest.find('"') {
        if from_arrow(&rest[..start]).is_some() {
            return true;
        }
        rest = quoted(&rest[start..]).map_or("", |(_, after)| after);
    }
    from_arrow(rest).is_some()
}
