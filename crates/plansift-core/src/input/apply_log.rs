//! Reads the log of an apply, and gives it to the plan that it is the log of.

use rustc_hash::FxHashMap;

use super::notices::partial;
use crate::plan::log::{ApplyLog, Event, LoggedError, Operation};
use crate::plan::{Plan, address};
use crate::report::{Action, Warning};
use crate::syntax::lines::Lines;

/// How many lines of one error are read.
const MOST_LINES: usize = 40;

/// What follows an address, and whether it tells of the operation's end.
const PHRASES: [(&str, Operation, bool); 9] = [
    ("Creating...", Operation::Create, false),
    ("Still creating...", Operation::Create, false),
    ("Creation complete", Operation::Create, true),
    ("Modifying...", Operation::Modify, false),
    ("Still modifying...", Operation::Modify, false),
    ("Modifications complete", Operation::Modify, true),
    ("Destroying...", Operation::Destroy, false),
    ("Still destroying...", Operation::Destroy, false),
    ("Destruction complete", Operation::Destroy, true),
];

/// Collects the logs in one text.
#[derive(Default)]
pub(super) struct Reader<'a> {
    logs: Vec<ApplyLog<'a>>,
    current: ApplyLog<'a>,
}

impl<'a> Reader<'a> {
    /// Takes the next line if it is a part of an apply's log. An error before any change has started may be that of
    /// a plan, so it is noted and left.
    pub fn take(&mut self, lines: &mut Lines<'a>) -> bool {
        let Some(line) = lines.peek() else { return false };
        if let Some(event) = event(line) {
            // Terraform prints its errors last.
            if !self.current.errors.is_empty() {
                self.close();
            }
            self.current.events.push(event);
            lines.take_line();
            return true;
        }
        if starts_another_run(line) {
            self.close();
            return false;
        }
        let mut ahead = *lines;
        let Some(error) = take_error(&mut ahead) else {
            return false;
        };
        self.current.errors.push(error);
        if self.current.events.is_empty() {
            return false;
        }
        *lines = ahead;
        true
    }

    pub fn finish(mut self) -> Vec<ApplyLog<'a>> {
        self.close();
        self.logs
    }

    fn close(&mut self) {
        let log = std::mem::take(&mut self.current);
        if !log.events.is_empty() || !log.errors.is_empty() {
            self.logs.push(log);
        }
    }
}

fn starts_another_run(line: &str) -> bool {
    let signs = [": Refreshing state...", "will perform the following actions"];
    line.starts_with("Apply complete!") || line.starts_with("Plan: ") || signs.iter().any(|sign| line.contains(sign))
}

fn event(line: &str) -> Option<Event<'_>> {
    let (own, mut rest) = address::split(line.trim());
    let mut deposed = None;
    let own = match rest.strip_prefix(" (deposed object ") {
        Some(after) => {
            let (key, after) = after.split_once("):")?;
            (deposed, rest) = (Some(key), after);
            own
        }
        None => own.strip_suffix(':')?,
    };
    let (_, operation, is_complete) = PHRASES
        .iter()
        .find(|(words, ..)| rest.trim_start().starts_with(words))?;
    own.contains('.').then_some(Event {
        address: own,
        deposed,
        operation: *operation,
        is_complete: *is_complete,
    })
}

/// A line without the bar that Terraform draws beside a diagnostic.
fn unframed(line: &str) -> &str {
    line.trim().trim_start_matches(['│', '|']).trim_start()
}

fn take_error<'a>(lines: &mut Lines<'a>) -> Option<LoggedError<'a>> {
    let start = lines.rest();
    let first = lines.take_line()?;
    let mut error = LoggedError {
        summary: unframed(first).strip_prefix("Error: ")?,
        detail: String::new(),
        address: None,
        block: None,
    };
    let is_framed = first.trim_start().starts_with(['│', '|']);
    let belongs = |line: &str| {
        let is_inside = !is_framed || line.trim_start().starts_with(['│', '|']);
        is_inside && !starts_something_else(line)
    };
    for _ in 0..MOST_LINES {
        let Some(line) = lines.take_if(belongs) else { break };
        let text = unframed(line);
        let has_place = error.address.is_some() || error.block.is_some();
        if let Some(own) = text.strip_prefix("with ").and_then(|rest| rest.strip_suffix(','))
            && !has_place
        {
            error.address = Some(own);
        } else if let Some((_, block)) = text.split_once(", in resource \"") {
            error.block = block.trim_end_matches(['"', ':']).split_once("\" \"");
        } else if text.is_empty() {
            // With no frame, nothing tells a second paragraph from the words of whoever posted the log.
            let is_before_place = lines.peek().is_some_and(|next| is_place(next.trim()));
            if !is_framed && !is_before_place && !error.detail.is_empty() {
                break;
            }
        } else if !is_source_excerpt(text) {
            error.detail.extend([text, " "]);
        }
    }
    error.detail.truncate(error.detail.trim_end().len());
    if error.address.is_none() {
        error.address = address_in_words(&start[..start.len() - lines.rest().len()]);
    }
    Some(error)
}

fn is_place(text: &str) -> bool {
    text.starts_with("with ") && text.ends_with(',') || text.starts_with("on ") && text.contains(" line ")
}

/// Terraform's errors about a provider's inconsistency name their resource in a sentence.
fn address_in_words(text: &str) -> Option<&str> {
    let leads = ["When expanding the plan for", "When applying changes to"];
    let (_, rest) = leads.iter().find_map(|lead| text.split_once(lead))?;
    let rest = rest.trim_start_matches(|c: char| c.is_whitespace() || "│|".contains(c));
    Some(address::split(rest).0.trim_end_matches(','))
}

fn starts_something_else(line: &str) -> bool {
    const STARTS: [&str; 10] = [
        "Error: ",
        "Warning: ",
        "Stack trace from",
        "```",
        "$ ",
        "# ",
        "{\"",
        "<",
        "╷",
        "╵",
    ];
    let text = unframed(line);
    let is_plan = text.contains("resource \"") && !text.contains(" in resource \"") && !is_source_excerpt(text);
    STARTS.iter().any(|start| text.starts_with(start)) || is_plan || starts_another_run(line) || event(line).is_some()
}

/// The lines of configuration that an error quotes, and the values under them. They may hold secrets.
fn is_source_excerpt(text: &str) -> bool {
    let is_numbered = text
        .split_once(':')
        .is_some_and(|(number, _)| number.parse::<u32>().is_ok());
    is_numbered || text.starts_with(['├', '│']) || is_place(text)
}

/// What came of giving the logs to their plans.
#[derive(Default)]
pub(super) struct Assignment<'a> {
    pub warnings: Vec<Warning>,
    /// The inputs whose errors have turned out to be an apply's, and not a plan's.
    pub of_applies: Vec<&'a str>,
}

/// Gives each log, which comes with the name of its input, to the plan that has all of its changes.
pub(super) fn assign<'a>(logs: Vec<(&'a str, ApplyLog<'a>)>, plans: &mut [Plan<'a>]) -> Assignment<'a> {
    let mut assignment = Assignment::default();
    if logs.is_empty() {
        return assignment;
    }
    let actions: Vec<_> = plans.iter().map(actions).collect();
    for (name, log) in logs {
        let mut fitting: Vec<_> = (0..plans.len()).filter(|at| fits(&log, &actions[*at])).collect();
        // A Terragrunt unit's log has the name of its plan.
        if let Some(own) = fitting.iter().copied().rfind(|at| plans[*at].name == name) {
            fitting = vec![own];
        }
        let [at] = fitting[..] else {
            if !log.events.is_empty() {
                assignment.warnings.push(unjoined(name, fitting.len()));
            }
            continue;
        };
        if log.events.is_empty() {
            let message = format!(
                "{name} has errors but no line on a change, so it is taken for the end of an apply's log. Give the \
                 whole log to see what was made."
            );
            assignment.warnings.push(partial("apply-log", message));
            assignment.of_applies.push(name);
        }
        if plans[at].log.replace(log).is_some() {
            let message = format!(
                "There are several logs of the apply of {}. Only the last is used.",
                plans[at].name
            );
            assignment.warnings.push(partial("apply-log", message));
        }
    }
    assignment
}

fn unjoined(name: &str, fitting: usize) -> Warning {
    let reason = match fitting {
        0 => "has changes that no plan among the inputs has",
        _ => "fits several plans",
    };
    let message =
        format!("The log of an apply in {name} {reason}, so it is not used. Give it with its own plan alone.");
    partial("apply-log", message)
}

/// What a plan does to each address, and to its deposed objects.
type Actions<'a> = FxHashMap<(&'a str, bool), Action>;

fn actions<'a>(plan: &Plan<'a>) -> Actions<'a> {
    let all = plan.resources.iter();
    all.map(|resource| ((resource.address, resource.deposed.is_some()), resource.action))
        .collect()
}

fn fits<'a>(log: &ApplyLog<'a>, actions: &Actions<'a>) -> bool {
    let action = |address, is_deposed| actions.get(&(address, is_deposed)).copied();
    let is_planned = |event: &Event<'a>| match (event.operation, action(event.address, false)) {
        (Operation::Create, Some(Action::Create | Action::Replace)) => true,
        (Operation::Modify, Some(Action::Update | Action::Replace)) => true,
        (Operation::Destroy, Some(Action::Delete | Action::Replace)) => true,
        (operation, _) => operation == Operation::Destroy && action(event.address, true).is_some(),
    };
    if !log.events.is_empty() {
        return log.events.iter().all(is_planned);
    }
    // A plan that fails on a resource has no change for it, so such an error comes from the apply.
    let changes = |address| !matches!(action(address, false), None | Some(Action::NoOp | Action::Read));
    log.errors.iter().all(|error| error.address.is_some_and(changes))
}
