//! From one plan to the next: whether the new one takes the place of the old, and what has changed between them.

mod comparison;
mod round;
#[cfg(test)]
mod tests;

use std::rc::Rc;

pub use comparison::Comparison;
pub use round::{Covered, Round};

use crate::inputs::{Inputs, Source};

/// What the page remembers of earlier reports.
#[derive(Clone, Default)]
pub struct History {
    last: Option<Rc<Past>>,
    /// The last report from before the newest plan came.
    before: Option<Rc<Past>>,
}

struct Past {
    round: Round,
    /// The revision of the inputs that it explained.
    revision: u32,
    /// The name and the revision of each input that held a plan.
    plans: Vec<(String, u32)>,
}

impl History {
    /// The names of the inputs that a new plan would replace, if one may have come.
    ///
    /// Of several plans there is no telling which was made again, and a folder is a unit of its own.
    pub fn replaceable<C: Clone>(&self, inputs: &Inputs<C>) -> Vec<String> {
        let has_one_plan = self.last.as_ref().is_some_and(|last| last.round.plans == 1);
        if has_one_plan && self.newcomers(inputs).any(|source| !source.is_in_folder()) {
            return self.old_plans(inputs);
        }
        Vec::new()
    }

    /// Whether a round that leaves out the replaceable inputs has a plan to take their place.
    ///
    /// A file under another name may be another unit's plan, or a damaged copy, so it must show that it is neither.
    pub fn is_replaced_by<C: Clone>(&self, round: &Round, inputs: &Inputs<C>) -> bool {
        let Some(last) = &self.last else { return false };
        let Some(plan) = self.newcomers(inputs).find(|source| round.has_plan_in(&source.name)) else {
            return false;
        };
        let is_as_whole = !round.is_partial || last.round.is_partial;
        !plan.is_file() || is_as_whole && round.shares_object_with(&last.round)
    }

    /// The names of the inputs with earlier plans, if the round has a new plan beside them.
    pub fn joined_by<C: Clone>(&self, round: &Round, inputs: &Inputs<C>) -> Vec<String> {
        let is_plan = |source: &&Source<C>| round.has_plan_in(&source.name);
        let newest = self.newcomers(inputs).filter(is_plan).last();
        let Some(newest) = newest.filter(|_| round.plans > 1) else {
            return Vec::new();
        };
        let earlier = inputs.sources().filter(|source| source.since < newest.since);
        earlier.filter(is_plan).map(|source| source.name.clone()).collect()
    }

    /// Takes in a finished round, and compares it with the plan that it has replaced, if it has.
    pub fn record<C: Clone>(&mut self, round: Round, inputs: &Inputs<C>) -> Option<Comparison> {
        if round.plan_inputs.is_empty() {
            return None;
        }
        let plans = inputs.sources().filter(|source| round.has_plan_in(&source.name));
        let now = Rc::new(Past {
            plans: plans.map(|source| (source.name.clone(), source.since)).collect(),
            revision: inputs.revision,
            round,
        });
        let last = self.last.replace(Rc::clone(&now))?;
        if now.has_plan_beyond(&last) {
            self.before = Some(last);
        }
        let before = self.before.as_ref()?;
        let has_replaced = now.has_plan_beyond(before) && before.has_plan_beyond(&now);
        has_replaced.then(|| Comparison::between(&before.round, &now.round))
    }

    /// The inputs that have come since the last report.
    fn newcomers<'i, C: Clone>(&self, inputs: &'i Inputs<C>) -> impl Iterator<Item = &'i Source<C>> + use<'i, C> {
        let revision = self.last.as_ref().map_or(0, |last| last.revision);
        inputs.sources().filter(move |source| source.since > revision)
    }

    /// The names of the inputs that held the last report's plans, and are still there unchanged.
    fn old_plans<C: Clone>(&self, inputs: &Inputs<C>) -> Vec<String> {
        let plans = self.last.iter().flat_map(|last| &last.plans);
        let is_there = |name: &str, since| inputs.sources().any(|it| it.since == since && it.name == name);
        let left = plans.filter(|(name, since)| is_there(name, *since));
        left.map(|(name, _)| name.clone()).collect()
    }
}

impl Past {
    fn has_plan_beyond(&self, other: &Self) -> bool {
        self.plans.iter().any(|plan| !other.plans.contains(plan))
    }
}
