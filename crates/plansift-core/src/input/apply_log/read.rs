//! Finds the changes and the errors in the lines of an apply's log.

use crate::plan::address;
use crate::plan::log::{ApplyLog, Event, LoggedError, Operation};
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
pub(crate) struct Reader<'a> {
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
