//! Writes blocks as Markdown in which users' text cannot become markup, a mention or a command.

use std::fmt::Write as _;

use plansift_core::report::{DiffLine, Values};

use crate::document::{Block, Row, Syntax};
use crate::presentation::{Tag, Tone, diff_mark, labels};
use crate::prose::{Span, is_link, one_line, printable, spans};

/// Writes each block with a blank line after it.
pub(crate) fn write<'r>(blocks: impl IntoIterator<Item = Block<'r>>) -> String {
    let mut out = String::new();
    for block in blocks {
        write_block(&mut out, &block);
    }
    out
}

fn write_block(out: &mut String, block: &Block) {
    match block {
        Block::Banner {
            tone,
            verdict,
            headline,
        } => {
            paragraph(out, &format!("## {}plansift: {verdict}", sign(*tone)));
            paragraph(out, &prose(headline));
        }
        Block::Heading(title) => paragraph(out, &format!("### {}", prose(title))),
        Block::Resource {
            address,
            facts,
            tags,
            body,
            ..
        } => {
            paragraph(out, &format!("### {}", code(address)));
            paragraph(out, &prose(facts));
            write_tags(out, tags);
            write_blocks(out, body);
        }
        Block::Finding {
            title,
            tone,
            tags,
            body,
        } => {
            paragraph(out, &format!("#### {}{}", sign(*tone), prose(title)));
            write_tags(out, tags);
            write_blocks(out, body);
        }
        Block::Line {
            title,
            tone,
            tags,
            places,
        } => {
            let parts = [prose(title), tag_list(tags), prose(places)];
            paragraph(out, &format!("- {}{}", sign(*tone), parts.join(" · ")));
        }
        Block::Rest(_) => paragraph(
            out,
            "<sub>The HTML and JSON reports, and `--all`, give the full report.</sub>",
        ),
        Block::Text(_, text) => paragraph(out, &prose(text)),
        Block::Labelled(label, body) => write_labelled(out, label, body),
        Block::Values(values) => paragraph(out, &values_table(values)),
        Block::Diff(lines) => paragraph(out, &fenced("diff", &lines.iter().map(diff_line).collect::<String>())),
        Block::Code(syntax, text) => paragraph(out, &fenced(fence_language(*syntax, text), text)),
        Block::Steps(steps) => paragraph(out, &numbered_list(steps)),
        Block::Table(headings, rows) => {
            let headings = headings.iter().map(|&heading| heading.to_owned()).collect();
            paragraph(out, &table(headings, rows.iter().map(row_cells)));
        }
        Block::Reference { id, versions, links } => {
            let mut parts = vec![format!("{} {}", labels::RULE, code(id))];
            parts.extend(versions.as_deref().map(prose));
            parts.extend(links.iter().map(|url| link(url)));
            paragraph(out, &format!("<sub>{}</sub>", parts.join(" · ")));
        }
        Block::Folded(line, body) => {
            paragraph(out, &format!("<details><summary>{line}</summary>"));
            write_blocks(out, body);
            paragraph(out, "</details>");
        }
    }
}

fn write_blocks(out: &mut String, blocks: &[Block]) {
    for block in blocks {
        write_block(out, block);
    }
}

fn paragraph(out: &mut String, markdown: &str) {
    out.extend([markdown, "\n\n"]);
}

fn write_tags(out: &mut String, tags: &[Tag]) {
    if !tags.is_empty() {
        paragraph(out, &tag_list(tags));
    }
}

fn tag_list(tags: &[Tag]) -> String {
    let tags: Vec<_> = tags.iter().map(|tag| in_tone(tag.tone, prose(&tag.text))).collect();
    tags.join(" · ")
}

/// The label shares a line with the first block, if that is a paragraph.
fn write_labelled(out: &mut String, label: &str, body: &[Block]) {
    if let [Block::Text(_, text), rest @ ..] = body {
        paragraph(out, &format!("**{label}:** {}", prose(text)));
        write_blocks(out, rest);
    } else {
        paragraph(out, &format!("**{label}:**"));
        write_blocks(out, body);
    }
}

fn values_table(values: &Values) -> String {
    let mut headings = Vec::new();
    let mut cells = Vec::new();
    for (column, value) in values.columns() {
        let mut heading = column.label().to_owned();
        if values.odd == Some(column) {
            let _ = write!(heading, " ({})", labels::DIFFERS);
        }
        headings.push(heading);
        // Parsers disagree on a bar within code within a table.
        cells.push(if value.contains('|') {
            literal(value)
        } else {
            code(value)
        });
    }
    table(headings, [cells])
}

fn diff_line(line: &DiffLine) -> String {
    let (mark, _) = diff_mark(line);
    format!("{mark} {}\n", one_line(&line.text))
}

fn fence_language(syntax: Syntax, code: &str) -> &'static str {
    match syntax {
        Syntax::Hcl => "hcl",
        Syntax::Shell => "sh",
        Syntax::Patch => "diff",
        Syntax::Record if code.contains("</") => "xml",
        Syntax::Record | Syntax::Plain => "text",
    }
}

fn numbered_list(steps: &[(Tone, &str)]) -> String {
    let mut lines = Vec::new();
    for (number, (tone, text)) in (1..).zip(steps) {
        lines.push(format!("{number}. {}", in_tone(*tone, prose(text))));
    }
    lines.join("\n")
}

/// The first cell carries the row's tone.
fn row_cells(row: &Row) -> Vec<String> {
    let mut cells: Vec<_> = row.cells.iter().map(|cell| literal(cell)).collect();
    if let Some(first) = cells.first_mut() {
        *first = in_tone(row.tone, std::mem::take(first));
    }
    cells
}

/// Prose, with its backticks kept as code.
pub(crate) fn prose(text: &str) -> String {
    let mut out = String::new();
    for span in spans(text.trim_start()) {
        match span {
            // Two spans that touch would run their fences together.
            Span::Code(text) if out.ends_with('`') => out += &literal(text),
            Span::Code(text) => out += &code(text),
            Span::Text(text) => out += &literal(text),
        }
    }
    out
}

/// Text in which nothing is markup.
fn literal(text: &str) -> String {
    let text = one_line(text);
    let list_mark = list_mark(&text);
    let mut out = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + c.len_utf8()..]);
        let within_word = || before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric);
        let is_markup = match c {
            '\\' | '*' | '[' | ']' | '#' | '|' | '~' | '$' => true,
            '_' => !within_word(),
            // A list, a rule, or one of GitLab's quick actions.
            '-' | '+' | '=' | '/' => at == 0,
            ')' => list_mark == Some(at),
            '.' => list_mark == Some(at) || before.ends_with("www"),
            ':' => after.starts_with("//"),
            _ => false,
        };
        match c {
            '<' => out += "&lt;",
            '>' => out += "&gt;",
            '&' => out += "&amp;",
            '`' => out += "&#96;",
            // No escape stops a mention, but a zero-width space does.
            '@' => out += "@&#8203;",
            _ if is_markup => out.extend(['\\', c]),
            _ => out.push(c),
        }
    }
    out
}

/// The position of the mark after the number in "1. item". There is none in "1.5".
fn list_mark(text: &str) -> Option<usize> {
    let at = text.find(|c: char| !c.is_ascii_digit())?;
    let ends_word = text[at..].chars().nth(1).is_none_or(|next| next == ' ');
    if at > 0 && ends_word { Some(at) } else { None }
}

/// Literal text as a code span.
pub(crate) fn code(text: &str) -> String {
    let text = one_line(text);
    let fence = fence(&text, 1);
    let space = if text.is_empty() || text.contains('`') { " " } else { "" };
    format!("{fence}{space}{text}{space}{fence}")
}

pub(crate) fn fenced(language: &str, text: &str) -> String {
    let fence = fence(text, 3);
    format!("{fence}{language}\n{}\n{fence}", printable(text.trim_end()))
}

pub(crate) fn link(url: &str) -> String {
    if is_link(url) { format!("<{url}>") } else { literal(url) }
}

/// A run of backticks that is longer than any in the text.
fn fence(text: &str, least: usize) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest_run + 1))
}

fn table(headings: Vec<String>, rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut out = format!("| {} |\n|{}", headings.join(" | "), "---|".repeat(headings.len()));
    for cells in rows {
        let _ = write!(out, "\n| {} |", cells.join(" | "));
    }
    out
}

/// Within a line, bold stands in for an alarming colour.
fn in_tone(tone: Tone, markdown: String) -> String {
    if tone.is_alarming() {
        format!("**{}**", markdown.trim())
    } else {
        markdown
    }
}

/// Markdown has no colour, so a sign stands in for it.
pub(super) fn sign(tone: Tone) -> &'static str {
    match tone {
        Tone::Danger => "🛑 ",
        Tone::Caution => "⚠️ ",
        Tone::Good => "✅ ",
        Tone::Plain | Tone::Quiet => "",
    }
}
