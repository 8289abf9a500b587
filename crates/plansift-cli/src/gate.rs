//! `--fail-on`: whether a report may pass.

use std::fmt::Write as _;

use clap::ValueEnum;
use plansift_core::report::{Cause, Effect, Finding, Report};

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
pub struct Gate<'a>(&'a [Condition]);

/// What the gate made of a report.
pub struct Decision {
    pub tripped: bool,
    /// Why, and what the gate could not see.
    pub message: String,
}

impl<'a> Gate<'a> {
    /// With no conditions, the gate is that of `surprise`, which is what JUnit then counts as a failure.
    pub fn new(conditions: &'a [Condition]) -> Self {
        Self(if conditions.is_empty() {
            &[Condition::Surprise]
        } else {
            conditions
        })
    }

    pub fn stops(&self, finding: &Finding) -> bool {
        let meets = |condition: &Condition| match condition {
            Condition::Surprise => finding.surprise,
            Condition::Destructive => finding.effect == Effect::Destructive,
            Condition::Restart => finding.effect == Effect::Restart,
            Condition::Drift => finding.cause == Cause::Drift,
            Condition::Unexplained => finding.cause == Cause::Unexplained,
            Condition::Change => true,
        };
        !finding.harmless && finding.accepted.is_none() && self.0.iter().any(meets)
    }

    pub fn decide(&self, report: &Report) -> Decision {
        const LISTED: usize = 10;

        let mut reasons: Vec<_> = report
            .warnings
            .iter()
            .filter(|w| w.partial)
            .map(|w| w.message.clone())
            .collect();
        for (resource, findings) in report.by_resource() {
            // An echo is named only when the finding that it repeats does not trip the gate itself.
            let told = findings.iter().any(|finding| !finding.echo && self.stops(finding));
            let stopped = findings
                .iter()
                .filter(|finding| self.stops(finding) && !(told && finding.echo));
            reasons.extend(stopped.map(|f| format!("{}: {} ({})", resource.address, f.title, f.effect.label())));
        }

        let names = self
            .0
            .iter()
            .filter_map(|condition| Some(condition.to_possible_value()?.get_name().to_owned()));
        let names = names.collect::<Vec<_>>().join(",");
        let mut message = format!(
            "--fail-on {names}: {}",
            if reasons.is_empty() { "passed." } else { "tripped by" }
        );
        for reason in reasons.iter().take(LISTED) {
            let _ = write!(message, "\n  - {}", reason.replace('\n', " "));
        }
        if reasons.len() > LISTED {
            let _ = write!(message, "\n  - and {} more", reasons.len() - LISTED);
        }
        let gaps = report
            .warnings
            .iter()
            .filter(|warning| warning.code == "not-collected" && !warning.partial);
        gaps.for_each(|gap| message.extend(["\n", &gap.message]));
        let summary = &report.summary;
        let _ = write!(
            message,
            "\nChanges: {}. With no provider model: {}. Accepted: {}. Missing inputs: {}. Warnings: {}.",
            summary.changes,
            summary.unmodelled,
            summary.accepted,
            report.needs.len(),
            report.warnings.len()
        );
        Decision {
            tripped: !reasons.is_empty(),
            message,
        }
    }
}
