//! Finds the documents in one input, which may hold any number of them among prompts and log lines.

use bumpalo::Bump;

use super::decode::decode;
use super::problem::{Format, Problem, Unreadable};
use super::{Arenas, Contents, Input, Servers, XmlList, apply_log, lock, plan_json, plan_text, recognise, unwrap};
use crate::syntax::json::Parser;
use crate::syntax::lines::{Lines, indent, is_elision};
use crate::syntax::{Fault, xml};
use crate::value::Node;

/// A document that never closes is scanned to the end of the input, so only this many are tried.
const MAX_FAULTS: usize = 32;

/// How a zip archive starts.
const ZIP_SIGNATURE: &[u8] = b"PK\x03\x04";

/// One input while it is being read.
pub(super) struct Reader<'a, 's> {
    /// The input's name, or that of the Terragrunt unit being read.
    pub name: &'a str,
    pub arenas: &'a Arenas,
    /// The arena of the thread that reads this input.
    pub arena: &'a Bump,
    pub servers: &'s Servers,
    pub contents: Contents<'a>,
    faults: usize,
}

/// Everything in one input. It depends on no other input.
pub(super) fn read<'a>(input: &Input<'a>, arenas: &'a Arenas, servers: &Servers) -> Contents<'a> {
    let mut reader = Reader {
        name: input.name,
        arenas,
        arena: arenas.local(),
        servers,
        contents: Contents::default(),
        faults: 0,
    };
    if input.is_unopened {
        reader.report(Problem::Unopened);
    } else {
        reader.read_bytes(input.bytes);
    }
    reader.contents
}

#[derive(Clone, Copy, PartialEq)]
enum Syntax {
    Json,
    Xml,
}

impl Syntax {
    /// What kind of document starts here, if any.
    fn at(text: &str) -> Option<Self> {
        match text.as_bytes() {
            [b'<', b'?' | b'!' | b'A'..=b'Z' | b'a'..=b'z', ..] if !recognise::is_markup(text) => Some(Self::Xml),
            [b'{' | b'[', ..] if starts_like_json(text) => Some(Self::Json),
            _ => None,
        }
    }

    fn format(self) -> Format {
        match self {
            Self::Json => Format::Json,
            Self::Xml => Format::Xml,
        }
    }
}

impl<'a> Reader<'a, '_> {
    /// Notes a problem once, however often it occurs in a row.
    pub fn report(&mut self, problem: Problem) {
        let is_same = |(name, known): &(&str, Problem)| *name == self.name && known.is_like(&problem);
        if !self.contents.problems.last().is_some_and(is_same) {
            self.contents.problems.push((self.name, problem));
        }
    }

    fn read_bytes(&mut self, bytes: &'a [u8]) {
        if bytes.len() > Input::MAX_BYTES {
            return self.report(Problem::TooLarge);
        }
        if bytes.starts_with(ZIP_SIGNATURE) {
            return self.report(Problem::BinaryPlan);
        }
        let decoded = decode(bytes, self.arena);
        if decoded.has_invalid_bytes && decoded.text.contains('\0') && !recognise::has_unmarked_utf16(decoded.text) {
            return self.report(Problem::Binary);
        }
        self.read_text(decoded.text);
        if decoded.has_invalid_bytes && self.contents.is_useful() {
            self.report(Problem::InvalidBytes);
        }
    }

    fn read_text(&mut self, text: &'a str) {
        // Clean documents are parsed where they lie. Only what follows them is searched for wrappings.
        let mut rest = text;
        while let start = rest.trim_start_matches(is_blank)
            && let Some(syntax) = Syntax::at(start)
            && !(syntax == Syntax::Xml && has_windows_lines(start))
            && let Ok(length) = self.document(syntax, start)
        {
            rest = &start[length..];
        }
        if recognise::has_unmarked_utf16(rest) {
            self.report(Problem::UnmarkedUtf16);
        } else if rest.len() == text.len() && recognise::is_settings(text) {
            self.contents.settings = Some(text);
        } else if !rest.trim_start_matches(is_blank).is_empty() {
            let input = self.name;
            for (unit, text) in unwrap::units(rest, self.arena) {
                self.name = if unit.is_empty() { input } else { unit };
                self.search(plan_text::mend(text, self.arena));
            }
            self.name = input;
        }
        self.join_loose_changes();
        if !self.contents.is_useful() && self.contents.problems.is_empty() {
            self.report(recognise::problem_of_whole(text.trim_matches(is_blank)));
        }
    }

    /// Offers each line to each reader. A reader takes all the lines of its document, so that a document quoted inside
    /// another, such as XML in a plan's heredoc, is never taken for a record.
    fn search(&mut self, text: &'a str) {
        // A line break after a cut would turn a document that is cut short into a broken one.
        let mut lines = Lines::new(text.trim_end());
        let mut printed = plan_text::Reader::new(self.name, self.arena, self.servers);
        let mut applied = apply_log::Reader::default();
        while !lines.rest().is_empty() {
            let margin = indent(lines.rest());
            if let Some(syntax) = Syntax::at(&lines.rest()[margin..])
                && !lines.peek().is_some_and(is_elision)
            {
                lines.skip_bytes(margin);
                self.take_document(syntax, margin, &mut lines);
            } else if let Some(start) = plan_within_line(lines.rest()) {
                lines.skip_bytes(start);
            } else if let Some(version) = lock::take_provider(&mut lines) {
                self.contents.versions.push(version);
            } else if let Some(record) = self.take_text_record(&mut lines) {
                match record {
                    Ok(tree) => self.contents.trees.push(tree),
                    Err(unreadable) => self.report(Problem::Unreadable(unreadable)),
                }
            } else if !applied.take(&mut lines) && !printed.take(&mut lines) {
                let line = lines.take_line().unwrap_or_default();
                if let Some(problem) = recognise::problem_in_line(line, self.servers) {
                    self.report(problem);
                }
            }
        }
        let logs = applied.finish().into_iter();
        self.contents.logs.extend(logs.map(|log| (self.name, log)));
        let (plans, problems) = printed.finish();
        self.contents.plans.extend(plans);
        for problem in problems {
            self.report(problem);
        }
    }

    fn take_text_record(&self, lines: &mut Lines<'a>) -> Option<Result<Node<'a>, Unreadable>> {
        let mut forms = self.servers.forms.iter();
        forms.find_map(|forms| (forms.take_text)(lines, self.arena))
    }

    fn take_document(&mut self, syntax: Syntax, margin: usize, lines: &mut Lines<'a>) {
        let text = lines.rest();
        let fault = match self.document(syntax, text) {
            Ok(length) => return lines.skip_bytes(length),
            Err(fault) => fault,
        };
        // The next document starts no further in than this one did.
        lines.take_line();
        lines.skip_while(|line| indent(line) > margin || line.trim().is_empty());
        let damaged = &text[..text.len() - lines.rest().len()];
        // Log lines such as `<none>` or `<nil>` only look like XML.
        let is_stray_tag = syntax == Syntax::Xml && damaged.matches('<').count() == 1 && damaged.len() < text.len();
        if !is_stray_tag || lines.rest().trim_start().starts_with('<') {
            self.report(Problem::Unreadable(Unreadable {
                format: syntax.format(),
                fault,
                may_be_plan: syntax == Syntax::Json && recognise::may_be_plan(damaged),
                has_ci_mask: damaged.contains("***"),
            }));
        }
        self.faults += 1;
        if self.faults >= MAX_FAULTS {
            self.report(Problem::TooManyFaults);
            *lines = Lines::new("");
        }
    }

    /// Reads the document at the start of `text`, and gives its length.
    fn document(&mut self, syntax: Syntax, text: &'a str) -> Result<usize, Fault> {
        match syntax {
            Syntax::Json => self.json_document(text),
            Syntax::Xml => self.xml_document(text),
        }
    }

    fn json_document(&mut self, text: &'a str) -> Result<usize, Fault> {
        let (root, length) = Parser::new(self.arena).first(text, &plan_json::SHAPE)?;
        let (source, rest) = text.split_at(length);
        // A stray brace can close a document early, and what it lost must not go unnoticed.
        if rest.trim_start().starts_with([',', '}', ']', '"']) {
            return Err(Fault::broken_at(text, length - 1));
        }
        self.recognise(root, source)?;
        Ok(length)
    }

    fn xml_document(&mut self, text: &'a str) -> Result<usize, Fault> {
        if recognise::is_web_page(text) {
            self.report(Problem::WebPage);
            return Ok(text.find("</html>").map_or(text.len(), |end| end + "</html>".len()));
        }
        let document = self.parse_xml(text)?;
        let length = document.length;
        let mut forms = self.servers.forms.iter();
        match forms.find_map(|forms| (forms.open_envelope)(document.root)) {
            Some(Ok(record)) => self.add_tree(self.parse_xml(record)?),
            Some(Err(unusable)) => self.report(Problem::Unusable(unusable)),
            None => self.add_tree(document),
        }
        Ok(length)
    }

    fn parse_xml(&self, text: &'a str) -> Result<xml::Document<'a>, Fault> {
        xml::first(text, self.arena, &|root| self.xml_list(root).is_some())
    }

    /// The kind of list whose root element has this name.
    fn xml_list(&self, root: &str) -> Option<XmlList> {
        let mut lists = self.servers.forms.iter().filter_map(|forms| forms.xml_list);
        lists.find(|list| root.ends_with(list.suffix))
    }

    fn add_tree(&mut self, document: xml::Document<'a>) {
        let root = document.root;
        let Some(list) = self.xml_list(root.name()) else {
            return self.contents.trees.push(root);
        };
        if root.is_section() {
            self.contents.trees.push(root);
        } else {
            self.report(Problem::Unusable(list.if_empty));
        }
        if document.lost > 0 {
            self.report(Problem::LostRecords {
                list: list.noun,
                count: document.lost,
            });
        }
    }
}

/// Files that were joined keep their byte order marks between them.
fn is_blank(c: char) -> bool {
    c.is_whitespace() || c == '\u{feff}'
}

/// Whether the bracket at the start opens JSON, rather than a log prefix or a line of plan text.
fn starts_like_json(text: &str) -> bool {
    let mut bytes = text.bytes().filter(|byte| !byte.is_ascii_whitespace());
    matches!(
        [bytes.next(), bytes.next(), bytes.next()],
        [Some(b'{'), Some(b'"') | None, _] | [Some(b'['), Some(b'{'), _] | [Some(b'['), Some(b'['), Some(b'[')]
    )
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
