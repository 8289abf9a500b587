//! Reads the plan that Terraform prints, from 0.12 on.
//!
//! The text leaves unchanged values out. A map with hidden parts is partial, a list of blocks holds only those shown, and
//! each hidden element of a list is a [`Value::Hidden`](crate::value::Value::Hidden).

mod body;
mod builder;
mod copies;
mod header;
mod literal;
mod sentence;

pub(crate) use copies::drop_printed_copies;

use bumpalo::Bump;

use self::body::{Body, Parser};
use self::builder::{Ending, PlanBuilder};
use self::header::{EntryKind, Header, Opening};
use self::literal::split_sign;
use self::sentence::Sentence;
use crate::input::problem::{Format, Problem, Unreadable};
use crate::plan::{Plan, address};
use crate::report::Action;
use crate::secrets::Signs;
use crate::syntax::Fault;
use crate::syntax::lines::Lines;

/// Builds the plans of one text, from the lines that no other reader wants.
pub(crate) struct Reader<'a> {
    name: &'a str,
    arena: &'a Bump,
    signs: Signs,
    parser: Parser<'a>,
    current: PlanBuilder<'a>,
    plans: Vec<Plan<'a>>,
    problems: Vec<Problem>,
}

impl<'a> Reader<'a> {
    pub fn new(name: &'a str, arena: &'a Bump, signs: Signs) -> Self {
        Self {
            name,
            arena,
            signs,
            parser: Parser::new(arena),
            current: PlanBuilder::default(),
            plans: Vec::new(),
            problems: Vec::new(),
        }
    }

    /// Takes the entry that starts at the next line. If there is none, it notes what the line says and leaves it.
    pub fn take(&mut self, lines: &mut Lines<'a>) -> bool {
        let Some(line) = lines.peek() else { return false };
        if let Some(header) = header::take(lines) {
            self.entry(header, lines);
        } else if let Some(header) = header::of_opening_line(line, self.arena) {
            self.entry(header, lines);
        } else if line.trim() == "Changes to Outputs:" {
            lines.take_line();
            if self.current.has_outputs() || self.current.ending == Ending::NoChanges {
                self.close();
            }
            let body = self.parser.outputs(lines);
            self.current.add_outputs(&body);
        } else if self.current.ending == Ending::Open && body::starts_fragment(line) {
            let body = self.parser.fragment(lines);
            self.fragment(&body);
        } else {
            self.note_line(line);
            return false;
        }
        true
    }

    pub fn finish(mut self) -> (Vec<Plan<'a>>, Vec<Problem>) {
        self.close();
        if self.parser.too_deep {
            let too_deep = Unreadable::plan(Format::Text, Fault::TooDeep);
            return (Vec::new(), vec![Problem::Unreadable(too_deep)]);
        }
        (self.plans, self.problems)
    }

    fn entry(&mut self, mut header: Header<'a>, lines: &mut Lines<'a>) {
        let opening = header::take_opening_line(lines, &mut header);
        let body = match opening {
            Opening::WithBody => self.parser.block(lines, header.sign()),
            Opening::WithoutBody => Body::default(),
            Opening::Missing => self.parser.fragment(lines),
        };
        match header.kind {
            EntryKind::Unsigned if !body.has_signs => self.problems.push(Problem::Configuration),
            EntryKind::Invocation => self.current.add_invocation(header.resource.address),
            _ => {
                self.begin();
                self.current.damaged |= opening == Opening::Missing;
                self.current.add(header, &body);
            }
        }
    }

    /// Lines from the middle of a resource. Without a sign on any of them, they are some other text.
    fn fragment(&mut self, body: &Body<'a>) {
        if body.has_signs {
            let mut resource = address::resource(address::UNKNOWN);
            resource.action = Action::Update;
            self.current.damaged |= self.current.has_resources();
            self.current.add(
                Header {
                    resource,
                    kind: EntryKind::Change,
                },
                body,
            );
        }
    }

    /// Takes in what a line outside every entry says about the plan.
    fn note_line(&mut self, line: &str) {
        match Sentence::parse(line) {
            Some(Sentence::Summary(counts)) => self.end(Ending::Summary(counts)),
            Some(Sentence::NoChanges) => self.end(Ending::NoChanges),
            Some(Sentence::Heading) => {
                self.begin();
                self.current.has_heading = true;
            }
            Some(Sentence::HeadingOfFailedPlan) => {
                self.begin();
                self.current.failed = true;
            }
            Some(Sentence::OnlyStateChanges) => {
                if self.current.ending == Ending::Open {
                    self.current.ending = Ending::NoChanges;
                }
            }
            Some(Sentence::Error) => self.current.failed = true,
            Some(Sentence::Targeted) => self.current.targeted = true,
            Some(Sentence::FailedCheck) => self.current.failed_check = true,
            None => {
                let (sign, rest) = split_sign(line);
                let is_old_entry = self.current.has_heading && header::is_old_entry(sign, rest);
                self.current.is_old |= is_old_entry || header::is_old_attribute(rest);
            }
        }
    }

    /// What follows a plan's last line belongs to the next plan.
    fn begin(&mut self) {
        match self.current.ending {
            Ending::Open => {}
            // A summary with nothing above it was the heading of this plan.
            Ending::Summary(_) if self.current.is_empty() => self.current.ending = Ending::Open,
            _ => self.close(),
        }
    }

    /// Bots repeat a plan's last line, but a different one is that of another plan.
    fn end(&mut self, ending: Ending) {
        if ![Ending::Open, ending].contains(&self.current.ending) {
            self.close();
        }
        self.current.ending = ending;
    }

    fn close(&mut self) {
        match std::mem::take(&mut self.current).finish(self.name, self.arena, self.signs) {
            Ok(plan) => self.plans.extend(plan),
            Err(problem) => self.problems.push(problem),
        }
    }
}
