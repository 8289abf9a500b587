//! Gives each log to the plan that it is the log of.

use rustc_hash::FxHashMap;

use crate::input::notices::partial;
use crate::plan::Plan;
use crate::plan::log::{ApplyLog, Event, Operation};
use crate::report::{Action, Warning};

/// What came of giving the logs to their plans.
#[derive(Default)]
pub(crate) struct Assignment<'a> {
    pub warnings: Vec<Warning>,
    /// The inputs whose errors have turned out to be an apply's, and not a plan's.
    pub of_applies: Vec<&'a str>,
}

/// Gives each log, which comes with the name of its input, to the plan that has all of its changes.
pub(crate) fn assign<'a>(logs: Vec<(&'a str, ApplyLog<'a>)>, plans: &mut [Plan<'a>]) -> Assignment<'a> {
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
