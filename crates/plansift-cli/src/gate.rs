//! `--fail-on`: whether a report may pass.

use std::collections::HashSet;

use clap::ValueEnum;
use plansift_core::report::{Cause, Effect, Finding, Report};

/// The code of the warning on a record that `collect` could not fetch.
const NOT_COLLECTED: &str = "not-collected";

/// One value of `--fail-on`.
#[derive(Clone, Copy, ValueEnum)]
pub enum Condition {
    /// Apply does harm that nobody asked for, or does not do what was asked
    Surprise,
    /// Something is deleted, replaced, detached or erased, even if that was asked for
    Destructive,
    /// A machine is power-cycled
    Restart,
    /// The server was changed outside Terraform
    Drift,
    /// The inputs do not settle a difference
    Unexplained,
    /// Anything that is not harmless
    Change,
}

/// The conditions of one run.
pub struct Gate<'a> {
    conditions: &'a [Condition],
    /// The machines that restart though no finding has that effect, by address and plan. A finding names only its
    /// worst effect, and one that detaches a disk or fails may power the machine off first.
    restarted_on_the_way: HashSet<(String, Option<usize>)>,
}

/// What the gate made of a report.
pub struct Decision {
    pub tripped: bool,
    /// Why, and what the gate could not see.
    pub message: String,
}

impl<'a> Gate<'a> {
    /// With no conditions, the gate is that of `surprise`, which is what JUnit then counts as a failure.
    pub fn new(mut conditions: &'a [Condition], report: &Report) -> Self {
        if conditions.is_empty() {
            conditions = &[Condition::Surprise];
        }
        let mut restarted_on_the_way = HashSet::new();
        for (resource, findings) in report.by_resource() {
            if resource.outcome.restarts == Some(true) && findings.iter().all(|own| own.effect != Effect::Restart) {
                restarted_on_the_way.insert((resource.address.clone(), resource.plan));
            }
        }
        Self {
            conditions,
            restarted_on_the_way,
        }
    }

    fn restarts(&self, finding: &Finding) -> bool {
        // Effects are ordered by their harm.
        if finding.effect > Effect::Restart {
            let machine = (finding.address.clone(), finding.plan);
            return self.restarted_on_the_way.contains(&machine);
        }
        finding.effect == Effect::Restart
    }

    pub fn stops(&self, finding: &Finding) -> bool {
        let meets = |condition: &Condition| match condition {
            Condition::Surprise => finding.surprise,
            Condition::Destructive => finding.effect == Effect::Destructive,
            Condition::Restart => self.restarts(finding),
            Condition::Drift => finding.cause == Cause::Drift,
            Condition::Unexplained => finding.cause == Cause::Unexplained,
            Condition::Change => true,
        };
        !finding.harmless && finding.accepted.is_none() && self.conditions.iter().any(meets)
    }

    pub fn decide(&self, report: &Report) -> Decision {
        const MAX_LISTED: usize = 10;

        let reasons = self.reasons(report);
        let tripped = !reasons.is_empty();
        let result = if tripped { "tripped by" } else { "passed." };
        let mut lines = vec![format!("--fail-on {}: {result}", self.names().join(","))];
        for reason in reasons.iter().take(MAX_LISTED) {
            lines.push(format!("  - {}", reason.replace('\n', " ")));
        }
        if reasons.len() > MAX_LISTED {
            lines.push(format!("  - and {} more", reasons.len() - MAX_LISTED));
        }
        for warning in &report.warnings {
            if warning.code == NOT_COLLECTED && !warning.partial {
                lines.push(warning.message.clone());
            }
        }
        let summary = &report.summary;
        lines.push(format!(
            "Changes: {}. With no provider model: {}. Accepted: {}. Missing inputs: {}. Warnings: {}.",
            summary.changes,
            summary.unmodelled,
            summary.accepted,
            report.needs.len(),
            report.warnings.len()
        ));
        Decision {
            tripped,
            message: lines.join("\n"),
        }
    }

    /// One line for each thing that trips the gate.
    fn reasons(&self, report: &Report) -> Vec<String> {
        let partial = report.warnings.iter().filter(|warning| warning.partial);
        let mut reasons: Vec<_> = partial.map(|warning| warning.message.clone()).collect();
        for (resource, findings) in report.by_resource() {
            let mut stopped: Vec<_> = findings.iter().filter(|finding| self.stops(finding)).collect();
            // An echo is named only when the finding that it repeats does not trip the gate itself.
            if stopped.iter().any(|finding| !finding.echo) {
                stopped.retain(|finding| !finding.echo);
            }
            for finding in stopped {
                reasons.push(format!(
                    "{}: {} ({})",
                    resource.address,
                    finding.title,
                    finding.effect.label()
                ));
            }
        }
        reasons
    }

    /// The conditions as they are typed.
    fn names(&self) -> Vec<String> {
        let values = self.conditions.iter().filter_map(Condition::to_possible_value);
        values.map(|value| value.get_name().to_owned()).collect()
    }
}
