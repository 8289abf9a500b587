//! Reads the plan that Terraform prints, from 0.12 on.
//!
//! The text leaves unchanged values out. A map with hidden parts is partial, a list of blocks holds only those shown, and
//! each hidden element of a list is a [`Value::Hidden`](crate::value::Value::Hidden).

mod body;
mod copies;
mod draft;
mod header;
mod literal;

pub(crate) use copies::drop_printed_copies;

use bumpalo::Bump;

use self::body::{Body, Parser};
use self::draft::{Draft, Ending};
use self::header::{Header, Subject};
use self::literal::{Sign, signed};
use crate::input::Problem;
use crate::plan::{Plan, address};
use crate::report::Action;
use crate::syntax::Fault;
use crate::syntax::lines::Lines;

/// Builds the plans of one text, from the lines that no other reader wants.
pub(crate) struct Reader<'a> {
    name: &'a str,
    arena: &'a Bump,
    parser: Parser<'a>,
    draft: Draft<'a>,
    plans: Vec<Plan<'a>>,
    problems: Vec<Problem>,
}

impl<'a> Reader<'a> {
    pub fn new(name: &'a str, arena: &'a Bump) -> Self {
        Self {
            name,
            arena,
            parser: Parser::new(arena),
            draft: Draft::default(),
            plans: Vec::new(),
            problems: Vec::new(),
        }
    }

    /// Takes the entry that starts at the next line. If there is none, it notes what the line says and leaves it.
    pub fn take(&mut self, lines: &mut Lines<'a>) -> bool {
        let Some(line) = lines.peek() else { return false };
        let (sign, rest) = signed(line);
        if let Some(header) = header::take(lines) {
            self.entry(header, lines);
        } else if let Some(header) = header::of_opening_line(line, self.arena) {
            self.entry(header, lines);
        } else if line.trim() == "Changes to Outputs:" {
            lines.take_line();
            if self.draft.has_outputs() || self.draft.ending == Ending::NoChanges {
                self.close();
            }
            let body = self.parser.outputs(lines);
            self.draft.add_outputs(&body);
        } else if self.draft.ending == Ending::Open && body::starts_fragment(line) {
            let body = self.parser.fragment(lines);
            self.fragment(&body);
        } else {
            self.prose(sign, rest, line);
            return false;
        }
        true
    }

    pub fn finish(mut self) -> (Vec<Plan<'a>>, Vec<Problem>) {
        self.close();
        if self.parser.too_deep {
            return (
                Vec::new(),
                vec![Problem::Unreadable {
                    format: "text",
                    fault: Fault::TooDeep,
                    is_plan: true,
                    masked: false,
                }],
            );
        }
        (self.plans, self.problems)
    }

    fn entry(&mut self, mut header: Header<'a>, lines: &mut Lines<'a>) {
        let has_body = header::take_opening_line(lines, &mut header);
        let body = match has_body {
            Some(true) => self.parser.block(lines, header.sign()),
            Some(false) => Body::default(),
            None => self.parser.fragment(lines),
        };
        match header.subject {
            Subject::Unmarked if !body.is_marked => self.problems.push(Problem::Configuration),
            Subject::Invocation => self.draft.add_invocation(header.resource.address),
            _ => {
                self.begin();
                self.draft.damaged |= has_body.is_none();
                self.draft.add(header, &body);
            }
        }
    }

    /// Lines from the middle of a resource. Without a mark on any of them, they are some other text.
    fn fragment(&mut self, body: &Body<'a>) {
        if body.is_marked {
            let mut resource = address::resource(address::UNKNOWN);
            resource.action = Action::Update;
            self.draft.damaged |= self.draft.has_resources();
            self.draft.add(
                Header {
                    resource,
                    subject: Subject::Change,
                },
                body,
            );
        }
    }

    fn prose(&mut self, sign: Sign, rest: &str, line: &str) {
        let line = line
            .trim_start_matches(|c: char| c.is_whitespace() || "│|*`".contains(c))
            .trim_end();
        let says = |phrases: &[&str]| phrases.iter().any(|phrase| line.contains(phrase));
        if let Some(counts) = draft::Counts::of_summary(line) {
            self.end(Ending::Summary(counts));
        } else if line.starts_with("No changes.") {
            self.end(Ending::NoChanges);
        } else if says(&["will perform the following actions", "Objects have changed outside of"]) {
            self.begin();
            self.draft.announced = true;
        } else if says(&["planned the following actions, but then"]) {
            self.begin();
            self.draft.failed = true;
        } else if says(&[
            "This is a refresh-only plan",
            "apply this plan to save these new output values",
        ]) {
            if self.draft.ending == Ending::Open {
                self.draft.ending = Ending::NoChanges;
            }
        } else if line.starts_with("Error: ") || line.starts_with("Planning failed.") {
            self.draft.failed = true;
        } else if says(&["Resource targeting is in effect"]) {
            self.draft.targeted = true;
        } else if says(&["Check block assertion failed"]) {
            self.draft.failed_check = true;
        } else if self.draft.announced && header::is_old_entry(sign, rest) || header::is_old_attribute(rest) {
            self.draft.is_old = true;
        }
    }

    /// What follows a plan's last line belongs to the next plan.
    fn begin(&mut self) {
        match self.draft.ending {
            Ending::Open => {}
            // A summary with nothing above it was the heading of this plan.
            Ending::Summary(_) if self.draft.is_bare() => self.draft.ending = Ending::Open,
            _ => self.close(),
        }
    }

    /// Bots repeat a plan's last line, but a different one is that of another plan.
    fn end(&mut self, ending: Ending) {
        if ![Ending::Open, ending].contains(&self.draft.ending) {
            self.close();
        }
        self.draft.ending = ending;
    }

    fn close(&mut self) {
        match std::mem::take(&mut self.draft).finish(self.name, self.arena) {
            Ok(plan) => self.plans.extend(plan),
            Err(problem) => self.problems.push(problem),
        }
    }
}
