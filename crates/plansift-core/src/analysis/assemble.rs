//! Puts the resources' parts together into one report.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::{check, headline, needs, next_steps};
use crate::engine::{ResourceAnalysis, danger};
use crate::input::Documents;
use crate::plan::Plan;
use crate::report::{FORMAT_VERSION, InputInfo, PlanInfo, Report, Warning};

/// What a report says of its inputs. It borrows nothing, so that their values can be freed before the report is built.
pub(super) struct Sources {
    warnings: Vec<Warning>,
    plans: Vec<PlanInfo>,
    inputs: Vec<InputInfo>,
}

impl Sources {
    pub fn of(documents: Documents) -> Self {
        let Documents {
            mut warnings,
            plans,
            inputs,
            ..
        } = documents;
        let describe = |(plan, number): (Plan, usize)| {
            warnings.extend(plan.warnings);
            let terraform_version = plan.terraform_version.map(str::to_owned);
            PlanInfo {
                number,
                name: plan.name,
                terraform_version,
                from_text: plan.from_text,
            }
        };
        let plans = plans.into_iter().zip(1..).map(describe).collect();
        Self {
            warnings,
            plans,
            inputs,
        }
    }
}

/// `checked` is given where the plans were built from configuration alone.
pub(super) fn report(
    mut explained: Vec<ResourceAnalysis>,
    sources: Sources,
    checked: Option<check::Coverage>,
) -> Report {
    let Sources {
        mut warnings,
        plans,
        inputs,
    } = sources;
    warnings.extend(explained.iter_mut().flat_map(|part| part.warnings.drain(..)));
    let mut said = FxHashSet::default();
    warnings.retain(|warning| said.insert(warning.message.clone()));

    explained.sort_by_cached_key(|part| {
        let worst = part.findings.first();
        // Harm that waits for a failure follows the surprises that apply gets to.
        let is_reached_surprise = worst.is_some_and(|judged| judged.finding.surprise && !judged.is_held_up);
        Reverse((is_reached_surprise, worst.map(|judged| danger(&judged.finding))))
    });
    let (needs, needs_command) = needs::merge(&explained, &plans);
    explained.retain(|part| !part.findings.is_empty());

    let mut summary = headline::summarise(&explained, &warnings);
    let has_plan = checked.is_none();
    match checked {
        Some(coverage) => coverage.summarise(&mut summary, &explained, &warnings),
        None => headline::logged::summarise(&mut summary, &explained),
    }
    let findings = || explained.iter().flat_map(|part| &part.findings);
    let rules: BTreeMap<_, _> = findings().map(|judged| (judged.rule.id, judged.rule)).collect();
    let mut report = Report {
        format_version: FORMAT_VERSION.to_owned(),
        summary,
        warnings,
        needs_command,
        needs,
        next_steps: next_steps::advise(&explained, has_plan),
        findings: Vec::with_capacity(findings().count()),
        resources: Vec::with_capacity(explained.len()),
        rules: rules.values().map(|rule| rule.publish()).collect(),
        plans,
        inputs,
    };
    for part in explained {
        report
            .findings
            .extend(part.findings.into_iter().map(|judged| judged.finding));
        report.resources.push(part.resource);
    }
    report
}
