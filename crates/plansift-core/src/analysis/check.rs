//! What differs when the plans were built from configuration alone: only traps are reported.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::headline::{self, names};
use crate::engine::{Judged, ResourceAnalysis, danger};
use crate::plan::Plan;
use crate::report::{Confidence, Effect, Summary, Verdict, Warning};
use crate::{Error, providers, quote, rules};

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
            if let Some(next) = sets_up {
                finding.title = format!("The second apply {}", next.clause);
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
            !all.any(|provider| provider.models(resource.type_name)) && !rules::GENERAL.models(resource)
        });
        Self {
            unmodelled: unmodelled.count(),
            resources: resources.count(),
        }
    }

    /// Words the summary for a reader who has no plan yet.
    pub fn summarise(&self, summary: &mut Summary, explained: &[ResourceAnalysis], warnings: &[Warning]) {
        let resources = quote::count(self.resources, "resource");
        let mut caveats = Vec::new();
        if warnings.iter().any(|warning| warning.partial) {
            caveats.push("some files could not be read".to_owned());
        }
        if summary.accepted > 0 {
            let accepted = quote::count(summary.accepted, "trap");
            caveats.push(format!("the check found {accepted} that `plansift.toml` accepts"));
        }
        if self.unmodelled > 0 {
            caveats.push(format!("there is no model of {} of {resources}", self.unmodelled));
        }
        let open = if summary.accepted > 0 { "open" } else { "known" };
        summary.headline = match worst_trap(explained) {
            Some(sentence) => sentence,
            None if caveats.is_empty() => format!("No known trap lies in the literal values of {resources}."),
            None => format!("No {open} trap lies in the literal values, but {}.", caveats.remove(0)),
        };
        summary.also = caveats.iter().map(|caveat| quote::capitalised(caveat) + ".").collect();
        if !explained.is_empty() {
            summary.verdict = Verdict::Surprises;
        }
    }
}

/// The sentence on the traps that `plansift.toml` does not accept.
fn worst_trap(explained: &[ResourceAnalysis]) -> Option<String> {
    let mut traps = headline::shown(explained);
    traps.retain(|(_, judged)| judged.finding.accepted.is_none());
    // Harm in the second apply is worse than a value that the first one ignores.
    let gravity = |judged: &Judged| {
        let harms_now = judged.finding.effect > Effect::Ignored;
        (harms_now, judged.next_effect(), danger(&judged.finding))
    };
    let (part, worst) = traps.iter().min_by_key(|(_, judged)| Reverse(gravity(judged)))?;
    let which = match traps.len() {
        1 => "One trap".to_owned(),
        many => format!("The worst of {many} traps"),
    };
    let (place, title) = (names::resource(part), quote::uncapitalised(&worst.finding.title));
    Some(format!("{which} lies in {place}, where {title}."))
}
