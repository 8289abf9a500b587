//! The log of `terraform plan -json`. It has no values, but it tells whether its plan is among the inputs.

use rustc_hash::FxHashSet;

use crate::plan::Plan;
use crate::report::Action;
use crate::value::Value;

#[derive(Default)]
pub(super) struct Stream<'a> {
    has_error: bool,
    /// How many runs have started, and how many have summed up their plan.
    started: usize,
    finished: usize,
    /// Each address that the run plans to change, and whether that deletes its object.
    changes: Vec<(&'a str, bool)>,
}

impl<'a> Stream<'a> {
    pub fn note(&mut self, message: Value<'a>) {
        self.has_error |= message.get("@level").str() == "error";
        match message.get("type").str() {
            "version" => self.started += 1,
            // An apply sums up twice: its plan, and then what it did.
            "change_summary" => self.finished = self.started.max(1).min(self.finished + 1),
            "planned_change" => {
                let change = message.get("change");
                let deletes = matches!(change.get("action").str(), "delete" | "replace");
                self.changes.push((change.get("resource").get("addr").str(), deletes));
            }
            _ => {}
        }
    }

    /// Whether every run succeeded, and the plans hold each of their changes.
    pub fn is_covered_by(&self, planned: &FxHashSet<(&str, bool)>) -> bool {
        let has_succeeded = self.finished >= self.started.max(1) && !self.has_error;
        has_succeeded && self.changes.iter().all(|change| planned.contains(change))
    }
}

/// The plans' changes, as a stream lists its own.
pub(super) fn changes<'a>(plans: &[Plan<'a>]) -> FxHashSet<(&'a str, bool)> {
    let mut changes = FxHashSet::default();
    for resource in plans.iter().flat_map(|plan| &plan.resources) {
        if resource.action != Action::NoOp || resource.importing || resource.previous_address.is_some() {
            changes.insert((resource.address, resource.is_deleted()));
        }
    }
    changes
}
