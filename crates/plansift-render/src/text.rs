//! The terminal view.

use std::fmt::Write as _;

use anstyle::{AnsiColor, Style};
use plansift_core::report::{Report, Values};
use unicode_width::UnicodeWidthStr;

use crate::document::{self, Block, Detail, Row, Syntax};
use crate::presentation::{Tag, Tone, diff_mark, labels};
use crate::prose::{Span, one_line, printable, spans, without_ci_commands};

/// How the terminal view looks.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct TextOptions {
    /// Whether to use ANSI colours.
    pub colour: bool,
    /// The column at which prose wraps. Code never wraps, so that it can be copied.
    pub width: usize,
    /// Whether to explain every resource by itself and list the harmless findings, rather than group and count.
    pub unfold: bool,
    /// Whether the annotated [`plan`](crate::plan) leaves out the lines that are artefacts.
    pub hide_artefacts: bool,
}

impl Default for TextOptions {
    fn default() -> Self {
        Self {
            colour: false,
            width: 100,
            unfold: false,
            hide_artefacts: false,
        }
    }
}

/// The report for a terminal or a log.
pub fn text(report: &Report, options: &TextOptions) -> String {
    let blocks = document::blocks(report, Detail::unfolded_if(options.unfold));
    with_last_banner(write(blocks, options), report, options)
}

/// Repeats the headline under a text that has scrolled it out of sight by the time the prompt returns.
pub(crate) fn with_last_banner(mut text: String, report: &Report, options: &TextOptions) -> String {
    const SCREEN_LINES: usize = 40;

    if text.lines().nth(SCREEN_LINES).is_some() {
        text.push('\n');
        text += &write([document::banner(report)], options);
    }
    text
}

/// Writes blocks with a blank line between them.
pub(crate) fn write<'r>(blocks: impl IntoIterator<Item = Block<'r>>, options: &TextOptions) -> String {
    let mut writer = Writer {
        out: String::new(),
        column: 0,
        options,
    };
    for block in blocks {
        if !matches!(block, Block::Line { .. }) {
            writer.blank_line();
        }
        writer.block(&block, 0);
    }
    writer.out.truncate(writer.out.trim_end().len());
    without_ci_commands(&writer.out) + "\n"
}

/// The room for a label beside its paragraph. A longer label gets a line of its own.
const LABEL_WIDTH: usize = 10;
/// In a narrower terminal, every label gets a line of its own.
const NARROW_WIDTH: usize = 60;
/// The indent of a resource's contents, and of a table that stands by itself.
const INDENT: usize = 3;
/// The width of the mark in front of a finding, with its space.
const MARK_WIDTH: usize = 2;
const BOLD: Style = Style::new().bold();
const CODE: Style = AnsiColor::Cyan.on_default();

struct Writer<'o> {
    out: String,
    /// The width of the line so far.
    column: usize,
    options: &'o TextOptions,
}

impl Writer<'_> {
    fn block(&mut self, block: &Block, indent: usize) {
        match block {
            Block::Banner {
                tone,
                verdict,
                headline,
            } => {
                self.put(&format!("{verdict}:"), style(*tone).bold());
                self.paragraph(headline, BOLD, 0);
            }
            Block::Heading(title) => self.heading(title, BOLD),
            Block::Resource {
                address,
                facts,
                tone,
                tags,
                body,
            } => {
                self.heading(address, style(*tone).bold());
                self.paragraph(facts, style(Tone::Quiet), INDENT);
                self.tags(tags, INDENT);
                for block in body {
                    let is_finding = matches!(block, Block::Finding { .. });
                    self.blank_line();
                    self.block(block, if is_finding { INDENT - MARK_WIDTH } else { INDENT });
                }
            }
            Block::Finding {
                title,
                tone,
                tags,
                body,
            } => {
                self.mark(*tone, indent);
                self.paragraph(title, BOLD, indent + MARK_WIDTH);
                self.tags(tags, indent + MARK_WIDTH);
                self.blank_line();
                self.blocks(body, indent + MARK_WIDTH);
            }
            Block::Line {
                title,
                tone,
                tags,
                places,
            } => {
                self.mark(*tone, INDENT - MARK_WIDTH);
                self.words(title, BOLD, INDENT);
                self.further_tags(tags, INDENT);
                self.words("·", style(Tone::Quiet), INDENT);
                self.paragraph(places, Style::new(), INDENT);
            }
            Block::Text(tone, text) => self.paragraph(text, style(*tone), indent),
            Block::Labelled(label, body) => self.labelled(label, body, indent),
            Block::Values(values) => self.values(values, indent),
            Block::Diff(lines) => {
                for line in *lines {
                    let (mark, tone) = diff_mark(line);
                    self.line(
                        format!("{mark} {}", one_line(&line.text)).trim_end(),
                        style(tone),
                        indent,
                    );
                }
                self.blank_line();
            }
            Block::Code(syntax, code) => self.code(*syntax, code, indent),
            Block::Steps(steps) => {
                for (index, (tone, step)) in steps.iter().enumerate() {
                    self.pad(indent);
                    self.put(&format!("{}.", index + 1), style(*tone));
                    self.paragraph(step, style(*tone), self.column + 1);
                }
            }
            Block::Table(headings, rows) => self.table(headings, rows, indent.max(INDENT)),
            Block::Reference { id, versions, links } => {
                let quiet = style(Tone::Quiet);
                self.pad(indent);
                self.put(labels::RULE, quiet);
                self.paragraph(id, quiet, indent + LABEL_WIDTH);
                for note in versions.iter().chain(*links) {
                    self.paragraph(note, quiet, indent + LABEL_WIDTH);
                }
            }
            Block::Folded(line, body) => self.folded(line, body, indent),
            Block::Rest(_) => {
                let hint = "`--all` gives the full report, and `--format plan` the plan with each line marked.";
                self.paragraph(hint, style(Tone::Quiet), 0);
            }
        }
    }

    fn blocks(&mut self, blocks: &[Block], indent: usize) {
        for block in blocks {
            self.block(block, indent);
        }
    }

    fn mark(&mut self, tone: Tone, indent: usize) {
        self.pad(indent);
        self.put(if tone.is_alarming() { "!" } else { "•" }, style(tone).bold());
    }

    fn tags(&mut self, tags: &[Tag], indent: usize) {
        let Some((first, others)) = tags.split_first() else {
            return;
        };
        self.words(&first.text, style(first.tone), indent);
        self.further_tags(others, indent);
        self.end_line();
    }

    fn further_tags(&mut self, tags: &[Tag], indent: usize) {
        for tag in tags {
            self.words("·", style(Tone::Quiet), indent);
            self.words(&tag.text, style(tag.tone), indent);
        }
    }

    fn labelled(&mut self, label: &str, body: &[Block], indent: usize) {
        self.pad(indent);
        self.put(label, BOLD);
        if label.len() < LABEL_WIDTH && self.options.width >= NARROW_WIDTH {
            self.blocks(body, indent + LABEL_WIDTH);
        } else {
            self.end_line();
            self.blocks(body, indent + 2);
        }
    }

    fn folded(&mut self, line: &str, body: &[Block], indent: usize) {
        if self.options.unfold {
            self.heading(line, BOLD);
            self.blocks(body, indent);
            return;
        }
        let hint = format!("{line} (`--all` lists them).");
        self.paragraph(&hint, style(Tone::Quiet), 0);
    }

    fn heading(&mut self, title: &str, title_style: Style) {
        self.put("── ", style(Tone::Quiet));
        self.put(&one_line(title), title_style);
        if let Some(room @ 1..) = self.options.width.min(120).checked_sub(self.column + 1) {
            self.put(&format!(" {}", "─".repeat(room)), style(Tone::Quiet));
        }
        self.end_line();
    }

    fn values(&mut self, values: &Values, indent: usize) {
        for (column, value) in values.columns() {
            self.pad(indent);
            self.put(column.label(), style(Tone::Quiet));
            self.pad(indent + "Configuration  ".len());
            if values.odd == Some(column) {
                self.put(&one_line(value), style(Tone::ODD_VALUE).bold());
                self.put(&format!("  ← {}", labels::DIFFERS), style(Tone::ODD_VALUE));
            } else {
                self.put(&one_line(value), Style::new());
            }
            self.end_line();
        }
        self.blank_line();
    }

    fn code(&mut self, syntax: Syntax, code: &str, indent: usize) {
        let code = printable(code);
        if syntax == Syntax::Record {
            for line in code.lines() {
                self.line(line, style(Tone::Quiet), indent);
            }
            return;
        }
        let is_indented = syntax != Syntax::Patch && survives_indenting(&code);
        let indent = if is_indented { indent + 2 } else { 0 };
        self.blank_line();
        for line in code.lines() {
            self.line(line, CODE, indent);
        }
        self.blank_line();
    }

    fn table(&mut self, headings: &[&str], rows: &[Row], indent: usize) {
        /// One long cell must not pad every other row.
        const WIDEST: usize = 60;

        let mut widths: Vec<usize> = headings.iter().map(|heading| heading.width()).collect();
        for Row { cells, .. } in rows {
            for (width, cell) in widths.iter_mut().zip(cells) {
                *width = one_line(cell).width().min(WIDEST).max(*width);
            }
        }
        let cells = headings.iter().map(|&heading| heading.to_owned()).collect();
        let headings = Row {
            tone: Tone::Quiet,
            cells,
        };
        self.blank_line();
        for Row { tone, cells } in std::iter::once(&headings).chain(rows) {
            let mut start = indent;
            for (cell, width) in cells.iter().zip(&widths) {
                self.separate(2, start);
                self.put(&one_line(cell), style(*tone));
                start += width + 2;
            }
            self.end_line();
        }
        self.blank_line();
    }

    fn paragraph(&mut self, prose: &str, style: Style, indent: usize) {
        self.words(prose, style, indent);
        self.end_line();
    }

    /// Continues the line with prose, wrapping between words but never within code.
    fn words(&mut self, prose: &str, style: Style, indent: usize) {
        let prose = one_line(prose);
        let mut words: Vec<Vec<(String, Style)>> = vec![Vec::new()];
        for span in spans(&prose) {
            let pieces: Vec<_> = match span {
                Span::Code(code) if self.options.colour => vec![(code.to_owned(), style.fg_color(CODE.get_fg_color()))],
                Span::Code(code) => vec![(format!("`{code}`"), style)],
                Span::Text(text) => text.split(' ').map(|piece| (piece.to_owned(), style)).collect(),
            };
            let mut pieces = pieces.into_iter();
            words.last_mut().expect("there is always a word").extend(pieces.next());
            words.extend(pieces.map(|piece| vec![piece]));
        }
        for word in words {
            let width: usize = word.iter().map(|(piece, _)| piece.width()).sum();
            if width == 0 {
                continue;
            }
            if self.column > indent && self.column + 1 + width > self.options.width {
                self.end_line();
            }
            self.separate(1, indent);
            for (piece, style) in &word {
                self.put(piece, *style);
            }
        }
    }

    fn line(&mut self, text: &str, style: Style, indent: usize) {
        if !text.is_empty() {
            self.pad(indent);
            self.put(text, style);
        }
        self.end_line();
    }

    fn put(&mut self, text: &str, style: Style) {
        let style = if self.options.colour && !text.is_empty() {
            style
        } else {
            Style::new()
        };
        let _ = write!(self.out, "{style}{text}{style:#}");
        self.column += text.width();
    }

    /// Leaves at least `spaces` after what the line already holds, and goes on to `column` if that is further.
    fn separate(&mut self, spaces: usize, column: usize) {
        if self.column > 0 {
            self.pad(self.column + spaces);
        }
        self.pad(column);
    }

    fn pad(&mut self, column: usize) {
        self.out
            .extend(std::iter::repeat_n(' ', column.saturating_sub(self.column)));
        self.column = self.column.max(column);
    }

    fn end_line(&mut self) {
        self.out.push('\n');
        self.column = 0;
    }

    /// Leaves one blank line, however often it is asked for.
    fn blank_line(&mut self) {
        if self.column > 0 {
            self.end_line();
        } else if !self.out.is_empty() && !self.out.ends_with("\n\n") {
            self.out.push('\n');
        }
    }
}

/// Indenting changes a here-document, and a quotation that spans lines.
fn survives_indenting(code: &str) -> bool {
    let has_open_quote = code.lines().any(|line| line.matches('\'').count() % 2 == 1);
    !code.contains("<<") && !has_open_quote
}

pub(crate) fn style(tone: Tone) -> Style {
    match tone {
        Tone::Quiet => Style::new().dimmed(),
        Tone::Plain => Style::new(),
        Tone::Good => AnsiColor::Green.on_default(),
        Tone::Caution => AnsiColor::Yellow.on_default(),
        Tone::Danger => AnsiColor::Red.on_default(),
    }
}
