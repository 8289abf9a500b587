//! What differs when the plans were built from configuration alone: only traps are reported.

use rustc_hash::FxHashMap;

use crate::engine::{Judged, ResourceAnalysis};
use crate::plan::Plan;
use crate::report::{Confidence, Effect, Report, Verdict};
use crate::{Error, providers, quote};

pub(super) fn no_configuration() -> Error {
    let message = "There is no configuration to check. Give `.tf` files, or the folder of a root module. To explain a \
                   plan, run `plansift explain`.";
    Error::new("no-configuration", message)
}

/// Drops the findings that only say that something is created. The others are traps, and so surprises. One beside a
/// value that is not literal is only likely.
pub(super) fn keep_traps(explained: &mut Vec<ResourceAnalysis>, plans: &[Plan]) {
    let mut planned = FxHashMap::default();
    for (plan, number) in plans.iter().zip(1..) {
        planned.extend(plan.resources.iter().map(|own| ((number, own.address), own.after)));
    }
    for part in explained.iter_mut() {
        part.findings.retain(is_trap);
        // A record could only tell of objects that exist.
        part.needs.clear();
        for Judged { finding, sets_up, .. } in &mut part.findings {
            if let Some(harm) = sets_up {
                finding.title = format!("The second apply {harm}");
            }
            finding.surprise = true;
            let after = planned[&(finding.plan.unwrap_or(1), finding.address.as_str())];
            if after.walk(&finding.path[..finding.path.len().min(1)]).holds_unknown() {
                finding.confidence = Confidence::Likely;
                finding.settled_by = Some("a plan, which has the values that are not literal".to_owned());
            }
        }
    }
    explained.retain(|part| !part.findings.is_empty());
}

fn is_trap(judged: &Judged) -> bool {
    let finding = &judged.finding;
    let is_plain_create = finding.effect == Effect::Create && finding.path.is_empty() && !finding.surprise;
    !is_plain_create && finding.stands_out() && finding.effect != Effect::Unknown
}

/// How much of the configuration a check could judge.
pub(super) struct Coverage {
    resources: usize,
    unmodelled: usize,
}

impl Coverage {
    pub fn of(plans: &[Plan]) -> Self {
        let resources = plans.iter().flat_map(|plan| &plan.resources);
        let unmodelled = resources.clone().filter(|resource| {
            let mut all = providers::ALL.iter();
            !all.any(|provider| provider.models(resource.type_name))
        });
        Self {
            unmodelled: unmodelled.count(),
            resources: resources.count(),
        }
    }

    /// Words the summary for a reader who has no plan yet.
    pub fn summarise(&self, report: &mut Report) {
        let resources = quote::count(self.resources, "resource");
        let mut open = report
            .findings
            .iter()
            .filter(|own| own.stands_out() && own.accepted.is_none());
        let mut headline = match (open.next(), open.count()) {
            (None, _) => format!("No known trap in the literal values of {resources}."),
            (Some(only), 0) => format!("One trap, on `{}`: {}.", only.address, only.title),
            (Some(worst), more) => format!(
                "{} traps. The worst is on `{}`: {}.",
                more + 1,
                worst.address,
                worst.title
            ),
        };
        if self.unmodelled > 0 {
            headline += &format!(" plansift has no model of {} of {resources}.", self.unmodelled);
        }
        if report.warnings.iter().any(|warning| warning.partial) {
            headline = format!("Some files could not be read. In the others: {headline}");
        }
        report.summary.headline = headline;
        if !report.findings.is_empty() {
            report.summary.verdict = Verdict::Surprises;
        }
    }
}
