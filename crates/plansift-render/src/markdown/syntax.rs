//! Writes blocks as Markdown in which users' text cannot become markup, a mention or a command.

use std::fmt::Write as _;

use plansift_core::report::DiffLine;

use crate::prose::{is_link, one_line, printable, spans};
use crate::story::{Block, Syntax, Tone, diff_mark};

/// Writes each block with a blank line after it.
pub(crate) fn write<'r>(blocks: impl IntoIterator<Item = Block<'r>>) -> String {
    let mut out = String::new();
    blocks.into_iter().for_each(|each| block(&mut out, &each));
    out
}

fn block(out: &mut String, this: &Block) {
    let (text, body): (String, &[Block]) = match this {
        Block::Banner(verdict, headline) => (
            format!(
                "## {}plansift: {}\n\n{}",
                sign(Tone::of_verdict(*verdict)),
                verdict.label(),
                prose(headline)
            ),
            &[],
        ),
        Block::Heading(title) => (format!("### {}", prose(title)), &[]),
        Block::Resource {
            address, about, body, ..
        } => (format!("### {}\n\n{}", code(address), prose(about)), body),
        Block::Finding {
            title,
            tone,
            tags,
            body,
        } => {
            let tag = |(tone, tag): &(Tone, String)| strong_if(*tone >= Tone::Caution, prose(tag));
            let tags: Vec<_> = tags.iter().map(tag).collect();
            (
                format!("#### {}{}\n\n{}", sign(*tone), prose(title), tags.join(" · ")),
                body,
            )
        }
        Block::Text(_, text) => (prose(text), &[]),
        Block::Labelled(label, body) => match body.as_slice() {
            [Block::Text(_, text), rest @ ..] => (format!("**{label}:** {}", prose(text)), rest),
            body => (format!("**{label}:**"), body),
        },
        Block::Values(values) => {
            let heading = |column| if values.odd == Some(column) { " (differs)" } else { "" };
            let headings = values
                .columns()
                .map(|(column, _)| format!("{}{}", column.label(), heading(column)));
            // Parsers disagree on a bar within code within a table.
            let cell = |value: &str| {
                if value.contains('|') {
                    literal(value)
                } else {
                    code(value)
                }
            };
            (
                table(
                    headings.collect(),
                    [values.columns().map(|(_, value)| cell(value)).collect()],
                ),
                &[],
            )
        }
        Block::Diff(lines) => {
            let line = |line: &DiffLine| format!("{} {}\n", diff_mark(line).0, one_line(&line.text));
            (fenced("diff", &lines.iter().map(line).collect::<String>()), &[])
        }
        Block::Code(syntax, text) => {
            let language = match syntax {
                Syntax::Hcl => "hcl",
                Syntax::Shell => "sh",
                Syntax::Record if text.contains("</") => "xml",
                Syntax::Record | Syntax::Plain => "text",
            };
            (fenced(language, text), &[])
        }
        Block::Steps(steps) => {
            let step = |(index, (_, text)): (usize, &(Tone, &str))| format!("{}. {}", index + 1, prose(text));
            (steps.iter().enumerate().map(step).collect::<Vec<_>>().join("\n"), &[])
        }
        Block::Table(headings, rows) => {
            let rows = rows.iter().map(|(tone, cells)| {
                let cells = cells.iter().enumerate();
                cells
                    .map(|(index, cell)| strong_if(index == 0 && *tone == Tone::Danger, literal(cell)))
                    .collect()
            });
            (
                table(headings.iter().map(|&heading| heading.to_owned()).collect(), rows),
                &[],
            )
        }
        Block::Reference { id, versions, links } => {
            let mut parts = vec![format!("Rule {}", code(id))];
            parts.extend(versions.as_deref().map(prose));
            parts.extend(links.iter().map(|url| link(url)));
            (format!("<sub>{}</sub>", parts.join(" · ")), &[])
        }
        Block::Folded(line, body) => {
            let _ = write!(out, "<details><summary>{line}</summary>\n\n");
            body.iter().for_each(|each| block(out, each));
            ("</details>".to_owned(), &[])
        }
    };
    let _ = write!(out, "{text}\n\n");
    body.iter().for_each(|each| block(out, each));
}

/// Prose, with its backticks kept as code.
pub(crate) fn prose(text: &str) -> String {
    let mut out = String::new();
    for (span, is_code) in spans(text.trim_start()) {
        match is_code {
            // Two spans that touch would run their fences together.
            true if out.ends_with('`') => out += &literal(span),
            true => out += &code(span),
            false => out += &literal(span),
        }
    }
    out
}

/// Text in which nothing is markup.
fn literal(text: &str) -> String {
    let text = one_line(text);
    // The mark after the number in "1. item", but not in "1.5".
    let list_mark = text.find(|c: char| !c.is_ascii_digit());
    let list_mark = list_mark.filter(|&at| at > 0 && text[at..].chars().nth(1).is_none_or(|next| next == ' '));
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
    "`".repeat(
        text.split(|c| c != '`')
            .map(|run| run.len() + 1)
            .fold(least, usize::max),
    )
}

fn table(headings: Vec<String>, rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut out = format!("| {} |\n|{}", headings.join(" | "), "---|".repeat(headings.len()));
    for cells in rows {
        let _ = write!(out, "\n| {} |", cells.join(" | "));
    }
    out
}

fn strong_if(strong: bool, text: String) -> String {
    if strong { format!("**{}**", text.trim()) } else { text }
}

/// Markdown has no colour, so a sign stands in for it.
fn sign(tone: Tone) -> &'static str {
    match tone {
        Tone::Danger => "🛑 ",
        Tone::Caution => "⚠️ ",
        Tone::Good => "✅ ",
        Tone::Plain | Tone::Quiet => "",
    }
}
