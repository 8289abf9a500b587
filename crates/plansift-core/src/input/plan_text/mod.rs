//! Reads the plan that Terraform prints, from 0.12 on.
//!
//! The text leaves unchanged values out. A map with hidden parts is partial, a list of blocks holds only those shown, and
//! each hidden element of a list is a [`Value::Hidden`](crate::value::Value::Hidden).

mod body;
mod builder;
mod configuration;
mod copies;
mod damage;
mod fragment;
mod header;
mod line;
mod literal;
mod mend;
mod old_format;
mod sentence;

pub(crate) use copies::{drop_printed_copies, is_shown_in};
pub(super) use mend::mend;

use bumpalo::Bump;

use self::body::{Body, Parser};
use self::builder::{Ending, PlanBuilder};
use self::header::{EntryKind, Header, Opening};
use self::literal::{Sign, split_sign};
use self::sentence::Sentence;
use crate::input::Servers;
use crate::input::problem::{Format, Problem, Unreadable};
use crate::plan::Plan;
use crate::report::Action;
use crate::syntax::Fault;
use crate::syntax::lines::Lines;

/// Builds the plans of one text, from the lines that no other reader wants.
pub(crate) struct Reader<'a, 's> {
    name: &'a str,
    arena: &'a Bump,
    servers: &'s Servers,
    parser: Parser<'a>,
    current: PlanBuilder<'a>,
    plans: Vec<Plan<'a>>,
    problems: Vec<Problem>,
    /// Only blank lines have come since the last entry with a header.
    follows_entry: bool,
}

impl<'a, 's> Reader<'a, 's> {
    pub fn new(name: &'a str, arena: &'a Bump, servers: &'s Servers) -> Self {
        Self {
            name,
            arena,
            servers,
            parser: Parser::new(arena),
            current: PlanBuilder::default(),
            plans: Vec::new(),
            problems: Vec::new(),
            follows_entry: false,
        }
    }

    /// Takes the entry that starts at the next line. If there is none, it notes what the line says and leaves it.
    pub fn take(&mut self, lines: &mut Lines<'a>) -> bool {
        let Some(line) = lines.peek() else { return false };
        if line.trim().is_empty() {
            return false;
        }
        // Where the line that opens a block is lost, the block's brace closes the entry early.
        let is_rest_of_entry = std::mem::take(&mut self.follows_entry) && line::continues_entry(line);
        if is_rest_of_entry {
            self.current.mark_last_as_trimmed();
        }
        if let Some(header) = header::take(lines) {
            self.entry(header, lines);
        } else if configuration::take(lines) {
            self.problems.push(Problem::Configuration);
        } else if let Some(mut header) = header::of_opening_line(line, self.arena) {
            if header.resource.action == Action::Other {
                header.resource.action = action_of_bullet(*lines);
            }
            self.entry(header, lines);
        } else if line.trim() == "Changes to Outputs:" {
            lines.take_line();
            if self.current.has_outputs() || self.current.ending == Ending::NoChanges {
                self.close();
            }
            let body = self.parser.outputs(lines);
            self.current.add_outputs(&body);
        } else if self.may_be_fragment(line) {
            let start = *lines;
            let body = self.parser.fragment(lines);
            self.fragment(body, has_plan_mark_between(start, *lines));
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
        if !self.plans.is_empty() {
            self.problems
                .retain(|problem| !matches!(problem, Problem::Configuration));
        }
        (self.plans, self.problems)
    }

    fn entry(&mut self, mut header: Header<'a>, lines: &mut Lines<'a>) {
        let start = *lines;
        let opening = header::take_opening_line(lines, &mut header);
        let mut body = match opening {
            Opening::WithBody => self.parser.block(lines, header.sign()),
            Opening::WithoutBody => Body::default(),
            Opening::Missing => self.parser.fragment(lines),
        };
        match header.kind {
            EntryKind::Unsigned if !body.has_signs => self.problems.push(Problem::Configuration),
            EntryKind::Unsigned => {
                let is_printed = has_plan_mark_between(start, *lines);
                // Without such a mark, it is as likely the diff of a file. That starts no new plan.
                if is_printed {
                    self.begin();
                }
                if self.current.ending == Ending::Open {
                    body.damaged = true;
                    self.current.add_loose(header, body, is_printed);
                }
            }
            EntryKind::Invocation => self.current.add_invocation(header.resource.address),
            _ => {
                self.begin();
                body.damaged |= opening == Opening::Missing || self.has_lost_its_count(&header, &body);
                self.current.add(header, &body);
                self.follows_entry = true;
            }
        }
    }

    /// Whether Terraform must have hidden some of the attributes, and the text does not say so.
    fn has_lost_its_count(&self, header: &Header, body: &Body) -> bool {
        let resource = &header.resource;
        let mut types = self.servers.types.iter();
        resource.action == Action::Update
            && header.kind == EntryKind::Change
            && body.lacks_unchanged
            && types.any(|known| known.is_machine && known.name == resource.type_name)
    }

    /// After a plan's summary, such lines may be a quotation of it. A plan with no changes has none to quote.
    fn may_be_fragment(&self, line: &str) -> bool {
        !matches!(self.current.ending, Ending::Summary(_)) && line::starts_fragment(line)
    }

    /// Lines from the middle of a resource. Without a sign on any of them, they are some other text.
    fn fragment(&mut self, mut body: Body<'a>, is_printed: bool) {
        // Only what Terraform printed can be the next plan after one with no changes.
        if !body.has_signs || self.current.ending == Ending::NoChanges && !is_printed {
            return;
        }
        self.begin();
        let number = self.current.loose_entries() + 1;
        let header = Header {
            resource: fragment::resource(&body, number, self.servers.types, self.arena),
            kind: EntryKind::Fragment,
        };
        body.damaged = true;
        self.current.add_loose(header, body, is_printed);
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
                let is_old_entry = self.current.has_heading && old_format::is_entry(sign, rest);
                self.current.is_old |= is_old_entry || old_format::is_attribute(rest);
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
        match std::mem::take(&mut self.current).finish(self.name, self.arena, self.servers) {
            Ok(plan) => self.plans.extend(plan),
            Err(problem) => self.problems.push(problem),
        }
    }
}

fn has_plan_mark_between(start: Lines, end: Lines) -> bool {
    let text = &start.rest()[..start.rest().len() - end.rest().len()];
    text.lines().any(damage::has_plan_mark)
}

/// What happens to the resource whose opening line comes next, and has a bullet for its sign.
fn action_of_bullet(mut lines: Lines) -> Action {
    let opening = lines.take_line().unwrap_or_default();
    match damage::sign_of_bullet(split_sign(opening).1, lines) {
        Sign::Removed => Action::Delete,
        _ => Action::Create,
    }
}
