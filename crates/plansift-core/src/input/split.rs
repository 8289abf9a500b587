//! Finds the documents in one input, which may hold any number of them among prompts and log lines.

use bumpalo::Bump;

use super::decode::{Decoded, decode};
use super::{Found, Input, Problem, Workers, lock, recognise, rpc, sections, unwrap};
use super::{plan_json, plan_text};
use crate::syntax::json::Parser;
use crate::syntax::lines::{Lines, indent};
use crate::syntax::{Fault, xml, yaml};

/// A document that never closes is scanned to the end of the input, so only this many are tried.
const MOST_FAULTS: usize = 32;

/// One input while it is being read.
pub(super) struct Reader<'r, 'a> {
    /// The input's name, or that of the Terragrunt unit being read.
    pub name: &'a str,
    pub arena: &'a Bump,
    pub workers: &'r Workers<'a>,
    pub found: Found<'a>,
    faults: usize,
    /// No JSON has been met yet. Looking for sections can scan the whole input, so it is done once.
    before_json: bool,
}

/// Everything in one input. It depends on no other input.
pub(super) fn read<'a>(input: &Input<'a>, arena: &'a Bump, workers: &Workers<'a>) -> Found<'a> {
    let mut reader = Reader {
        name: input.name,
        arena,
        workers,
        found: Found::default(),
        faults: 0,
        before_json: true,
    };
    if input.bytes.len() > Input::MAX_BYTES {
        reader.report(Problem::TooLarge);
    } else if input.bytes.starts_with(b"PK\x03\x04") {
        reader.report(Problem::BinaryPlan);
    } else {
        match decode(input.bytes, arena) {
            Decoded::Exact(text) => reader.read(text),
            Decoded::Guessed(text) => {
                reader.read(text);
                if reader.found.is_useful() {
                    reader.report(Problem::NotUnicode);
                }
            }
            Decoded::Binary => reader.report(Problem::Binary),
        }
    }
    reader.found
}

#[derive(Clone, Copy, PartialEq)]
enum Syntax {
    Json,
    Xml,
}

impl Syntax {
    /// What kind of document starts here, if any.
    fn at(text: &str) -> Option<Self> {
        let mut marks = text.bytes().filter(|byte| !byte.is_ascii_whitespace());
        match text.as_bytes() {
            [b'<', b'?' | b'!' | b'A'..=b'Z' | b'a'..=b'z', ..] => (!recognise::is_markup(text)).then_some(Self::Xml),
            [b'{' | b'[', ..] => match [marks.next(), marks.next(), marks.next()] {
                [Some(b'{'), Some(b'"') | None, _]
                | [Some(b'['), Some(b'{'), _]
                | [Some(b'['), Some(b'['), Some(b'[')] => Some(Self::Json),
                _ => None,
            },
            _ => None,
        }
    }
}

impl<'a> Reader<'_, 'a> {
    /// Notes a problem once, however often it occurs in a row.
    pub fn report(&mut self, problem: Problem) {
        let kind = std::mem::discriminant(&problem);
        let is_same = |(name, known): &(&str, Problem)| {
            *name == self.name && std::mem::discriminant(known) == kind && known.loses_plan() == problem.loses_plan()
        };
        if !self.found.problems.last().is_some_and(is_same) {
            self.found.problems.push((self.name, problem));
        }
    }

    fn read(&mut self, text: &'a str) {
        let is_blank = |c: char| c.is_whitespace() || c == '\u{feff}';
        // Clean documents are parsed where they lie. Only what follows them is searched for wrappings.
        let mut rest = text;
        while let start = rest.trim_start_matches(is_blank)
            && let Some(syntax) = Syntax::at(start)
            && !(syntax == Syntax::Xml && has_windows_lines(start))
            && let Ok(length) = self.document(syntax, start)
        {
            rest = &start[length..];
        }
        if rest.len() == text.len() && recognise::is_settings(text) {
            self.found.settings = Some(text.trim_start_matches('\u{feff}'));
        } else if !rest.trim_start_matches(is_blank).is_empty() {
            let input = self.name;
            for (unit, text) in unwrap::units(rest, self.arena) {
                self.name = if unit.is_empty() { input } else { unit };
                self.search(text);
            }
            self.name = input;
        }
        self.join_loose_changes();
        if !self.found.is_useful() && self.found.problems.is_empty() {
            self.report(if text.trim_start_matches(is_blank).is_empty() {
                Problem::Empty
            } else {
                Problem::Unknown
            });
        }
    }

    /// Offers each line to each reader. A reader takes all the lines of its document, so that a document quoted inside
    /// another, such as XML in a plan's heredoc, is never taken for a record.
    fn search(&mut self, text: &'a str) {
        // A line break after a cut would turn a document that is cut short into a broken one.
        let mut lines = Lines::new(text.trim_end());
        let mut printed = plan_text::Reader::new(self.name, self.arena);
        while !lines.rest().is_empty() {
            let margin = indent(lines.rest());
            if let Some(syntax) = Syntax::at(&lines.rest()[margin..]) {
                lines.skip_bytes(margin);
                self.take_document(syntax, margin, &mut lines);
            } else if let Some(start) = plan_within_line(lines.rest()) {
                lines.skip_bytes(start);
            } else if let Some(version) = lock::take_provider(&mut lines) {
                self.found.versions.push(version);
            } else if let Some(record) = yaml::take_record(&mut lines) {
                match yaml::parse(record, self.arena) {
                    Ok(tree) => self.found.trees.push(tree),
                    Err(fault) => self.report(Problem::Unreadable {
                        format: "YAML",
                        fault,
                        is_plan: false,
                        masked: false,
                    }),
                }
            } else if !printed.take(&mut lines) {
                let line = lines.take_line().unwrap_or_default();
                recognise::stray_line(line)
                    .into_iter()
                    .for_each(|problem| self.report(problem));
            }
        }
        let (plans, problems) = printed.finish();
        self.found.plans.extend(plans);
        problems.into_iter().for_each(|problem| self.report(problem));
    }

    fn take_document(&mut self, syntax: Syntax, margin: usize, lines: &mut Lines<'a>) {
        let text = lines.rest();
        let fault = match self.document(syntax, text) {
            Ok(length) => return lines.skip_bytes(length),
            Err(fault) => fault,
        };
        // The next document starts no further in than this one did.
        lines.take_line();
        while lines
            .take_if(|line| indent(line) > margin || line.trim().is_empty())
            .is_some()
        {}
        let damaged = &text[..text.len() - lines.rest().len()];
        let is_plan = syntax == Syntax::Json && recognise::may_be_plan(damaged);
        // Log lines such as `<none>` or `<nil>` only look like XML.
        let is_stray_tag = syntax == Syntax::Xml && damaged.matches('<').count() == 1 && damaged.len() < text.len();
        if !is_stray_tag || lines.rest().trim_start().starts_with('<') {
            let format = if syntax == Syntax::Json { "JSON" } else { "XML" };
            self.report(Problem::Unreadable {
                format,
                fault,
                is_plan,
                masked: damaged.contains("***"),
            });
        }
        self.faults += 1;
        if self.faults >= MOST_FAULTS {
            self.report(Problem::TooManyFaults);
            *lines = Lines::new("");
        }
    }

    /// Reads the document at the start of `text`, and gives its length.
    fn document(&mut self, syntax: Syntax, text: &'a str) -> Result<usize, Fault> {
        match syntax {
            Syntax::Json => {
                let is_first = std::mem::take(&mut self.before_json);
                let (root, length) = match is_first
                    .then(|| sections::first(text, self.arena, self.workers))
                    .flatten()
                {
                    Some(plan) => plan,
                    None => Parser::new(self.arena).first(text, &plan_json::SHAPE)?,
                };
                // A stray brace can close a document early, and what it lost must not go unnoticed.
                if text[length..].trim_start().starts_with([',', '}', ']', '"']) {
                    let (line, column) = text[..length]
                        .split('\n')
                        .fold((0, 0), |(count, _), line| (count + 1, line.len()));
                    return Err(Fault::Broken { line, column });
                }
                self.recognise(root, &text[..length]).map(|()| length)
            }
            Syntax::Xml if recognise::is_web_page(text) => {
                self.report(Problem::WebPage);
                Ok(text.find("</html>").map_or(text.len(), |end| end + "</html>".len()))
            }
            Syntax::Xml => {
                let document = xml::first(text, self.arena)?;
                let length = document.length;
                match document.root.name() {
                    "methodCall" => self.report(Problem::RpcRequest),
                    "methodResponse" => match rpc::payload(document.root) {
                        Ok(record) => self.keep(xml::first(record, self.arena)?),
                        Err(problem) => self.report(problem),
                    },
                    _ => self.keep(document),
                }
                Ok(length)
            }
        }
    }

    fn keep(&mut self, document: xml::Document<'a>) {
        match document.root {
            pool if pool.name().ends_with("_POOL") && !pool.is_section() => self.report(Problem::EmptyPool),
            root => self.found.trees.push(root),
        }
        if document.lost > 0 {
            self.report(Problem::LostRecords(document.lost));
        }
    }
}

/// Where plan JSON starts in the first line, behind a prompt or a log prefix that no rule knows.
fn plan_within_line(text: &str) -> Option<usize> {
    let mut braces = memchr::memchr2_iter(b'{', b'\n', text.as_bytes()).take_while(|at| text.as_bytes()[*at] == b'{');
    braces.find(|at| text[*at..].starts_with("{\"format_version\""))
}

/// Whether the first line break is not a bare line feed. If it is one, a later carriage return is part of a value.
fn has_windows_lines(text: &str) -> bool {
    let start = &text.as_bytes()[..text.len().min(4096)];
    memchr::memchr2(b'\r', b'\n', start).is_some_and(|at| start[at] == b'\r')
}
