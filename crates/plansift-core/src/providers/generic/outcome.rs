//! Fills in the parts of an outcome that the action settles and a model left open.

use super::kinds;
use super::rules::{builtin, sensitivity, volatile};
use crate::plan::Resource;
use crate::report::{Action, Effect, Outcome, Source};
use crate::sheet::{Draft, Sheet};

pub(super) fn complete(resource: &Resource, sheet: &mut Sheet) {
    let planned = || sheet.drafts.iter().filter(|draft| draft.finding.source == Source::Plan);
    let uses = |id: &str| planned().any(|draft| draft.rule.id == id);
    let only_marks =
        uses(sensitivity::RULE.id) && planned().all(|d| d.finding.effect <= Effect::StateOnly && !is_edit(d));
    let (no, yes) = (Some(false), Some(true));
    let idle = Outcome {
        destroys: no,
        restarts: no,
        fails: no,
        recurs: no,
    };
    let untold = Outcome {
        fails: None,
        recurs: None,
        ..idle
    };

    let mut settled = match resource.action {
        _ if resource.deferred.is_some() => Outcome { recurs: yes, ..idle },
        Action::NoOp | Action::Forget => idle,
        Action::Update if only_marks => idle,
        Action::Update if builtin::is_builtin(resource.type_name) => idle,
        Action::Create | Action::Read => untold,
        Action::Delete => Outcome {
            destroys: yes,
            recurs: no,
            ..untold
        },
        Action::Replace => Outcome {
            destroys: Some(!resource.forgets_old),
            ..untold
        },
        Action::Update | Action::Other => Outcome::default(),
    };
    if settled == idle && sheet.calls.is_none() {
        sheet.calls = Some(Vec::new());
    }
    if uses(volatile::RULE.id) {
        settled.recurs = yes;
    }
    let outcome = &mut sheet.outcome;
    outcome.destroys = outcome.destroys.or(settled.destroys);
    outcome.restarts = outcome.restarts.or(settled.restarts);
    outcome.fails = outcome.fails.or(settled.fails);
    outcome.recurs = outcome.recurs.or(settled.recurs);
    if resource.action == Action::Update && outcome.restarts.is_none() {
        kinds::note_unmodelled_machine(resource, sheet);
    }
}

/// Whether a finding is about a value, which the provider is called for, and not about a mark or an address.
fn is_edit(draft: &Draft) -> bool {
    !draft.finding.path.is_empty() && draft.rule.id != sensitivity::RULE.id
}
