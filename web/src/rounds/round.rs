//! What is kept of a report, to compare the next one with.
//!
//! The worker makes it and the page keeps it, since a worker that is stopped loses its report. It holds digests in
//! place of names, so it is small at any size of plan.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use plansift_core::report::{Effect, Finding, Source, Step};
use plansift_core::{Coverage, Report};
use serde::{Deserialize, Serialize};

/// The digest of a name, or of several together.
pub(super) type Digest = u64;

/// Stands for the id of an object that does not exist yet, or that the plan's text hides.
pub(super) const NO_ID: Digest = 0;

/// The warnings of a record that was given, but proves nothing about this plan.
const UNFIT_RECORD: [&str; 2] = ["stale-record", "conflicting-records"];

#[derive(Serialize, Deserialize, Default)]
pub struct Round {
    /// The names of the inputs that hold a plan. There are none in a saved report, or a check of configuration.
    pub(super) plan_inputs: Vec<String>,
    pub(super) plans: usize,
    /// The address and the id of each resource that a plan lists.
    pub(super) resources: Vec<(Digest, Digest)>,
    pub(super) surprises: Vec<Surprise>,
    /// The addresses where apply restarts or destroys something, and that is no surprise.
    pub(super) harmed: Vec<Digest>,
    /// The addresses that a missing input matters to.
    pub(super) unsettled: Vec<Digest>,
    pub(super) records: usize,
    pub(super) has_unfit_records: bool,
    pub(super) is_partial: bool,
    pub(super) from_text: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Surprise {
    /// The same for the same effect on the same part of the same resource.
    pub key: Digest,
    pub address: Digest,
    /// Only the server's record shows it.
    pub is_unseen: bool,
}

/// The part of a round that the report does not hold.
#[derive(Default)]
pub struct Covered(Round);

impl Covered {
    pub fn of(coverage: &Coverage) -> Self {
        let resource = |(address, id): &(&str, Option<&str>)| (digest(address), id.map_or(NO_ID, digest));
        Self(Round {
            plan_inputs: coverage.plan_inputs.iter().map(|name| name.to_string()).collect(),
            resources: coverage.resources.iter().map(resource).collect(),
            records: coverage.records,
            ..Round::default()
        })
    }
}

impl Round {
    pub fn of(report: &Report, Covered(mut round): Covered) -> Self {
        for finding in report.findings.iter().filter(|finding| finding.stands_out()) {
            if finding.surprise {
                round.surprises.push(Surprise::of(finding));
            } else if matches!(finding.effect, Effect::Restart | Effect::Destructive) {
                round.harmed.push(digest(&finding.address));
            }
        }
        let unsettled = report.needs.iter().flat_map(|need| &need.addresses);
        let mut codes = report.warnings.iter().map(|warning| warning.code.as_str());
        Self {
            plans: report.plans.len(),
            unsettled: unsettled.map(|address| digest(address)).collect(),
            has_unfit_records: codes.any(|code| UNFIT_RECORD.contains(&code)),
            is_partial: report.warnings.iter().any(|warning| warning.partial),
            from_text: report.plans.iter().any(|plan| plan.from_text),
            ..round
        }
    }

    pub(super) fn has_plan_in(&self, input: &str) -> bool {
        self.plan_inputs.iter().any(|name| name == input)
    }

    /// Whether both have one existing object under one address.
    pub(super) fn shares_object_with(&self, other: &Self) -> bool {
        let own: HashSet<_> = self.resources.iter().map(|(address, id)| address ^ id).collect();
        let mut existing = other.resources.iter().filter(|(_, id)| *id != NO_ID);
        existing.any(|(address, id)| own.contains(&(address ^ id)))
    }

    /// The id under each address.
    pub(super) fn ids(&self) -> HashMap<Digest, Digest> {
        self.resources.iter().copied().collect()
    }
}

impl Surprise {
    fn of(finding: &Finding) -> Self {
        let mut hasher = DefaultHasher::new();
        (&finding.address, &finding.device, finding.effect.label()).hash(&mut hasher);
        // An edit moves blocks within their list.
        for step in finding.path.iter().filter(|step| !matches!(step, Step::Index(_))) {
            step.hash(&mut hasher);
        }
        Self {
            key: hasher.finish(),
            address: digest(&finding.address),
            is_unseen: finding.source == Source::Server,
        }
    }
}

fn digest(text: &str) -> Digest {
    let mut hasher = DefaultHasher::new();
    text.hash(&mut hasher);
    hasher.finish()
}
