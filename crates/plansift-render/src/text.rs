//! The terminal view.

use std::fmt::Write as _;

use anstyle::{AnsiColor, Style};
use plansift_core::report::{Report, Values};
use unicode_width::UnicodeWidthStr;

use crate::prose::{one_line, printable, spans};
use crate::story::{self, Block, Syntax, Tone, diff_mark};

/// How the terminal view looks.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct TextOptions {
    /// Whether to use ANSI colours.
    pub colour: bool,
    /// The column at which prose wraps. Code never wraps, so that it can be copied.
    pub width: usize,
    /// Whether to list the harmless findings, rather than count them.
    pub unfold: bool,
}

impl Default for TextOptions {
    fn default() -> Self {
        Self {
            colour: false,
            width: 100,
            unfold: false,
        }
    }
}

/// The report for a terminal or a log.
pub fn text(report: &Report, options: &TextOptions) -> String {
    /// Past this many lines, the headline has scrolled out of sight by the time the prompt returns.
    const SCREEN: usize = 40;

    let mut text = write(story::tell(report), options);
    if text.lines().nth(SCREEN).is_some() {
        text.push('\n');
        text += &write(
            [Block::Banner(report.summary.verdict, &report.summary.headline)],
            options,
        );
    }
    text
}

/// Writes blocks with a blank line between them.
pub(crate) fn write<'r>(blocks: impl IntoIterator<Item = Block<'r>>, options: &TextOptions) -> String {
    let mut page = Page {
        out: String::new(),
        column: 0,
        options,
    };
    for block in blocks {
        page.gap();
        page.block(&block, 0);
    }
    page.out.truncate(page.out.trim_end().len());
    page.out + "\n"
}

/// The room for a label beside its paragraph. A longer label gets a line of its own.
const LABEL: usize = 10;
const BOLD: Style = Style::new().bold();
const CODE: Style = AnsiColor::Cyan.on_default();

struct Page<'o> {
    out: String,
    /// The width of the line so far.
    column: usize,
    options: &'o TextOptions,
}

impl Page<'_> {
    fn block(&mut self, block: &Block, indent: usize) {
        match block {
            Block::Banner(verdict, headline) => {
                self.put(
                    &format!("{}:", verdict.label()),
                    style(Tone::of_verdict(*verdict)).bold(),
                );
                self.paragraph(headline, BOLD, 0);
            }
            Block::Heading(title) => self.rule(title, BOLD),
            Block::Resource {
                address,
                about,
                tone,
                body,
            } => {
                self.rule(address, style(*tone).bold());
                self.paragraph(about, style(Tone::Quiet), 3);
                for block in body {
                    self.gap();
                    self.block(block, if matches!(block, Block::Finding { .. }) { 1 } else { 3 });
                }
            }
            Block::Finding {
                title,
                tone,
                tags,
                body,
            } => {
                self.pad(indent);
                self.put(if *tone >= Tone::Caution { "!" } else { "•" }, style(*tone).bold());
                self.paragraph(title, BOLD, indent + 2);
                for (index, (tone, tag)) in tags.iter().enumerate() {
                    self.words(if index == 0 { "" } else { "·" }, style(Tone::Quiet), indent + 2);
                    self.words(tag, style(*tone), indent + 2);
                }
                self.end_line();
                self.gap();
                body.iter().for_each(|block| self.block(block, indent + 2));
            }
            Block::Text(tone, text) => self.paragraph(text, style(*tone), indent),
            Block::Labelled(label, body) => {
                self.pad(indent);
                self.put(label, BOLD);
                let beside = label.len() < LABEL && self.options.width >= 60;
                if !beside {
                    self.end_line();
                }
                body.iter()
                    .for_each(|block| self.block(block, indent + if beside { LABEL } else { 2 }));
            }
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
                self.gap();
            }
            Block::Code(syntax, code) => self.code(*syntax, code, indent),
            Block::Steps(steps) => {
                for (index, (tone, step)) in steps.iter().enumerate() {
                    self.pad(indent);
                    self.put(&format!("{}.", index + 1), style(*tone));
                    self.paragraph(step, style(*tone), self.column + 1);
                }
            }
            Block::Table(headings, rows) => self.table(headings, rows, if indent == 0 { 3 } else { indent }),
            Block::Reference { id, versions, links } => {
                let quiet = style(Tone::Quiet);
                self.pad(indent);
                self.put("Rule", quiet);
                self.paragraph(id, quiet, indent + LABEL);
                let notes = versions.iter().chain(*links);
                notes.for_each(|note| self.paragraph(note, quiet, indent + LABEL));
            }
            Block::Folded(line, body) if self.options.unfold => {
                self.rule(line, BOLD);
                body.iter().for_each(|block| self.block(block, indent));
            }
            Block::Folded(line, _) => self.paragraph(&format!("{line} (`--all` lists them)."), style(Tone::Quiet), 0),
        }
    }

    fn rule(&mut self, title: &str, title_style: Style) {
        self.put("── ", style(Tone::Quiet));
        self.put(&one_line(title), title_style);
        if let Some(room @ 1..) = self.options.width.min(120).checked_sub(self.column + 1) {
            self.put(&format!(" {}", "─".repeat(room)), style(Tone::Quiet));
        }
        self.end_line();
    }

    fn values(&mut self, values: &Values, indent: usize) {
        for (column, value) in values.columns() {
            let odd = values.odd == Some(column);
            self.pad(indent);
            self.put(column.label(), style(Tone::Quiet));
            self.pad(indent + "Configuration  ".len());
            self.put(
                &one_line(value),
                if odd { style(Tone::Caution).bold() } else { Style::new() },
            );
            if odd {
                self.put("  ← differs", style(Tone::Caution));
            }
            self.end_line();
        }
        self.gap();
    }

    fn code(&mut self, syntax: Syntax, code: &str, indent: usize) {
        let code = printable(code);
        if syntax == Syntax::Record {
            return code
                .lines()
                .for_each(|line| self.line(line, style(Tone::Quiet), indent));
        }
        // Indenting would change a here-document or a quotation that spans lines, and people paste these.
        let keep_margin = code.contains("<<") || code.lines().any(|line| line.matches('\'').count() % 2 == 1);
        self.gap();
        code.lines()
            .for_each(|line| self.line(line, CODE, if keep_margin { 0 } else { indent + 2 }));
        self.gap();
    }

    fn table(&mut self, headings: &[&str], rows: &[(Tone, Vec<String>)], indent: usize) {
        /// One long cell must not pad every other row.
        const WIDEST: usize = 60;

        let mut widths: Vec<usize> = headings.iter().map(|heading| heading.width()).collect();
        for (_, cells) in rows {
            for (width, cell) in widths.iter_mut().zip(cells) {
                *width = one_line(cell).width().min(WIDEST).max(*width);
            }
        }
        let headings = (
            Tone::Quiet,
            headings.iter().map(|&heading| heading.to_owned()).collect(),
        );
        self.gap();
        for (tone, cells) in std::iter::once(&headings).chain(rows) {
            let mut start = indent;
            for (cell, width) in cells.iter().zip(&widths) {
                self.pad(start.max(if self.column == 0 { 0 } else { self.column + 2 }));
                self.put(&one_line(cell), style(*tone));
                start += width + 2;
            }
            self.end_line();
        }
        self.gap();
    }

    fn paragraph(&mut self, prose: &str, style: Style, indent: usize) {
        self.words(prose, style, indent);
        self.end_line();
    }

    /// Continues the line with prose, wrapping between words but never within code.
    fn words(&mut self, prose: &str, style: Style, indent: usize) {
        let prose = one_line(prose);
        let mut words: Vec<Vec<(String, Style)>> = vec![Vec::new()];
        for (span, is_code) in spans(&prose) {
            let pieces: Vec<_> = match is_code {
                true if self.options.colour => vec![(span.to_owned(), style.fg_color(CODE.get_fg_color()))],
                true => vec![(format!("`{span}`"), style)],
                false => span.split(' ').map(|piece| (piece.to_owned(), style)).collect(),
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
            self.pad(indent.max(if self.column == 0 { 0 } else { self.column + 1 }));
            word.iter().for_each(|(piece, style)| self.put(piece, *style));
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
    fn gap(&mut self) {
        if self.column > 0 {
            self.end_line();
        } else if !self.out.is_empty() && !self.out.ends_with("\n\n") {
            self.out.push('\n');
        }
    }
}

fn style(tone: Tone) -> Style {
    match tone {
        Tone::Quiet => Style::new().dimmed(),
        Tone::Plain => Style::new(),
        Tone::Good => AnsiColor::Green.on_default(),
        Tone::Caution => AnsiColor::Yellow.on_default(),
        Tone::Danger => AnsiColor::Red.on_default(),
    }
}
