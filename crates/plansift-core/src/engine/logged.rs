//! Joins the log of an apply to the plan's resources: what was made, what failed, and why.

use rustc_hash::FxHashMap;

use super::{Context, Inputs, ResourceAnalysis};
use crate::plan::Resource;
use crate::plan::log::{ApplyLog, Event, LoggedError, Operation};
use crate::report::{Action, Effect, Fix, Progress, Source, Warning};

/// How many errors are quoted for one resource.
const MOST_QUOTED: usize = 3;

/// An error whose cause is known.
pub(crate) struct KnownError {
    /// Words of its text, in small letters.
    pub words: &'static str,
    pub why: &'static str,
    pub next_step: &'static str,
}

/// The lines of one log, by what they name.
#[derive(Default)]
pub(super) struct LogIndex<'a> {
    events: FxHashMap<&'a str, Vec<&'a Event<'a>>>,
    by_address: FxHashMap<&'a str, Vec<&'a LoggedError<'a>>>,
    by_block: FxHashMap<(&'a str, &'a str), Vec<&'a LoggedError<'a>>>,
    /// The errors that name nothing.
    others: Vec<&'a LoggedError<'a>>,
    /// It has only errors, and so says nothing of the other resources.
    lacks_events: bool,
    has_destroyed: bool,
}

impl<'a> LogIndex<'a> {
    pub fn new(log: &'a ApplyLog<'a>) -> Self {
        let mut index = Self {
            lacks_events: log.events.is_empty(),
            ..Self::default()
        };
        for event in &log.events {
            index.has_destroyed |= event.operation == Operation::Destroy && event.is_complete;
            index.events.entry(event.address).or_default().push(event);
        }
        for error in &log.errors {
            match (error.address, error.block) {
                (Some(address), _) => index.by_address.entry(address).or_default().push(error),
                (None, Some(block)) => index.by_block.entry(block).or_default().push(error),
                (None, None) => index.others.push(error),
            }
        }
        index
    }

    /// Whether the operation was started on the resource, and if so, whether it was completed.
    fn has_completed(&self, resource: &Resource, operation: Operation) -> Option<bool> {
        // A replacement that creates first deposes its old object under a new key.
        let is_own = |event: &&&Event| event.deposed == resource.deposed || resource.creates_first;
        let own = self.events.get(resource.address)?.iter().filter(is_own);
        own.filter(|event| event.operation == operation)
            .map(|event| event.is_complete)
            .max()
    }

    /// The errors that are, or may be, those of a resource. A failed delete names no block, and often no address.
    fn errors_of(&self, resource: &Resource<'a>, is_unfinished: bool) -> &[&'a LoggedError<'a>] {
        match self.by_address.get(resource.address) {
            Some(own) if resource.deposed.is_none() || is_unfinished => own,
            _ if !is_unfinished => &[],
            _ => self
                .by_block
                .get(&(resource.type_name, resource.name))
                .unwrap_or(&self.others),
        }
    }

    /// Quotes an error that no resource was told of, such as one from saving the state.
    pub fn warn_of_stray_error(&self, explained: &mut [ResourceAnalysis], inputs: &Inputs) {
        if explained
            .iter()
            .any(|part| part.resource.progress == Some(Progress::Failed))
        {
            return;
        }
        let first = inputs.plan.log.iter().flat_map(|log| &log.errors).next();
        let (Some(error), Some(part)) = (first, explained.first_mut()) else {
            return;
        };
        let message = format!(
            "The apply of {} ended in an error that is of none of its changes: `{}`. Mend that, and plan again.",
            inputs.plan.name,
            quoted(error, inputs)
        );
        part.warnings.push(Warning {
            partial: true,
            ..Warning::new("apply-log", message)
        });
    }
}

/// Adds what the log says of one resource to what was predicted for it.
pub(super) fn tell<'a>(
    analysis: &mut ResourceAnalysis,
    log: &LogIndex<'a>,
    general: &'static [KnownError],
    cx: &Context<'a>,
) {
    let resource = cx.resource;
    let operations: &[Operation] = match resource.action {
        _ if cx.spec.whole_change.is_some() || resource.deferred.is_some() => return,
        Action::Create => &[Operation::Create],
        Action::Update => &[Operation::Modify],
        Action::Delete => &[Operation::Destroy],
        Action::Replace if resource.forgets_old => &[Operation::Create],
        Action::Replace => &[Operation::Destroy, Operation::Create],
        _ => return,
    };
    let ends: Vec<_> = operations.iter().map(|one| log.has_completed(resource, *one)).collect();
    let errors = log.errors_of(resource, ends.contains(&Some(false)));
    let progress = if !errors.is_empty() {
        Progress::Failed
    } else if log.lacks_events {
        return;
    } else if ends.iter().all(|end| *end == Some(true)) {
        Progress::Made
    } else if ends.iter().all(Option::is_none) {
        Progress::NotStarted
    } else {
        Progress::Unfinished
    };
    analysis.resource.progress = Some(progress);
    analysis.is_gone = resource.is_deleted() && log.has_completed(resource, Operation::Destroy) == Some(true);

    let mut notes = vec![account(progress, analysis.is_gone, resource.action).to_owned()];
    for error in errors.iter().take(MOST_QUOTED) {
        notes.push(quotation(error, cx));
        let text = format!("{} {}", error.summary, error.detail).to_lowercase();
        let mut known = cx.spec.errors.iter().chain(general);
        if let Some(known) = known.find(|known| text.contains(known.words)) {
            notes.push(known.why.to_owned());
            let advice = format!("For `{}`: {}", resource.address, known.next_step);
            analysis.remedies.push(Fix::advice(advice));
        }
    }
    analysis.resource.notes.splice(0..0, notes);
    if progress == Progress::Made || analysis.is_gone {
        analysis.backups.clear();
    }
    if analysis.is_gone {
        analysis.resource.outcome.destroys = Some(true);
    } else if progress == Progress::Failed && resource.is_deleted() && cx.spec.is_machine {
        // A provider may stop a machine before it deletes it.
        analysis.resource.outcome.restarts = None;
    }
    // A way to keep an object, such as a move, comes too late once that object is gone.
    if analysis.is_gone || resource.action == Action::Create && log.has_destroyed {
        let of_object = analysis
            .findings
            .iter_mut()
            .filter(|judged| judged.finding.path.is_empty());
        of_object.for_each(|judged| judged.finding.fixes.clear());
    }
    match progress {
        Progress::Made => analysis.resource.outcome.fails = Some(false),
        Progress::Failed => mark_failure(analysis),
        Progress::Unfinished | Progress::NotStarted => {}
    }
}

fn account(progress: Progress, is_gone: bool, action: Action) -> &'static str {
    match (progress, action) {
        (Progress::Made, Action::Delete) => "The log shows that apply destroyed it.",
        (Progress::Made, _) => "The log shows that apply completed this change.",
        (Progress::NotStarted, _) => "The log shows no start of this change, so it was not made.",
        _ if is_gone => "The log shows that apply destroyed the old object, and did not finish making the new one.",
        (Progress::Unfinished, _) => "The log shows the start of this change and not its end, so a part may be made.",
        (Progress::Failed, Action::Create) => {
            "Apply failed to make it. If the server got as far as giving it an id, state holds it as tainted, and the \
             next plan replaces it."
        }
        (Progress::Failed, Action::Update) => {
            "Apply failed on it. The steps before the error were taken, and state may hold values that the server lacks."
        }
        (Progress::Failed, _) => "Apply failed on it, and the log does not show that the old object was destroyed.",
    }
}

fn quotation(error: &LoggedError, cx: &Context) -> String {
    match error.address {
        Some(_) => format!("The error: `{}`", quoted(error, cx)),
        None => format!("The log gives this error without an address: `{}`", quoted(error, cx)),
    }
}

/// An error, masked. Its cause comes last, so of a long one both ends are kept.
fn quoted(error: &LoggedError, inputs: &Inputs) -> String {
    const END: usize = 280;
    let text = format!("{}: {}", error.summary, error.detail);
    let masked = inputs
        .secrets
        .scrub(text.trim_end_matches([' ', ':']))
        .replace('`', "'");
    if masked.len() <= 2 * END {
        return masked;
    }
    let start = &masked[..masked.floor_char_boundary(END)];
    let end = &masked[masked.floor_char_boundary(masked.len() - END)..];
    format!("{start} … {end}")
}

/// What happened takes the place of what was predicted. Harm stays, since it may have come before the error.
fn mark_failure(analysis: &mut ResourceAnalysis) {
    let outcome = &mut analysis.resource.outcome;
    if outcome.fails != Some(true) {
        for harm in [&mut outcome.destroys, &mut outcome.restarts] {
            if !analysis.is_gone && *harm == Some(true) {
                *harm = None;
            }
        }
        (outcome.fails, outcome.recurs) = (Some(true), None);
        analysis.resource.calls = None;
    }
    let is_predicted = analysis
        .findings
        .iter()
        .any(|judged| judged.finding.effect == Effect::Fails);
    for judged in &mut analysis.findings {
        let finding = &mut judged.finding;
        if is_predicted || finding.source != Source::Plan || finding.effect <= Effect::StateOnly {
            continue;
        }
        judged.is_unintended = true;
        if matches!(finding.effect, Effect::Create | Effect::Update | Effect::Unknown) {
            finding.effect = Effect::Fails;
            finding.consequence = "The log shows that apply failed on this resource.".to_owned();
        }
    }
}
