//! Puts the resources' parts together into one report.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::settle::{Explained, danger};
use super::{headline, needs, next_steps};
use crate::input::Documents;
use crate::report::{FORMAT_VERSION, PlanInfo, Report};

pub(super) fn report(mut explained: Vec<Explained>, documents: &Documents) -> Report {
    let mut warnings = documents.warnings.clone();
    warnings.extend(documents.plans.iter().flat_map(|plan| plan.warnings.iter().cloned()));
    warnings.extend(explained.iter_mut().flat_map(|part| part.warnings.drain(..)));
    let mut said = FxHashSet::default();
    warnings.retain(|warning| said.insert(warning.message.clone()));

    explained.sort_by_cached_key(|part| Reverse(part.drafts.first().map(|draft| danger(&draft.finding))));
    let needs = needs::merge(&explained, &documents.plans);
    explained.retain(|part| !part.drafts.is_empty());

    let drafts = || explained.iter().flat_map(|part| &part.drafts);
    let rules: BTreeMap<_, _> = drafts().map(|draft| (draft.rule.id, draft.rule)).collect();
    let plans = documents.plans.iter().enumerate().map(|(index, plan)| PlanInfo {
        number: index + 1,
        name: plan.name.clone(),
        terraform_version: plan.terraform_version.map(str::to_owned),
        from_text: plan.from_text,
    });
    let mut report = Report {
        format_version: FORMAT_VERSION.to_owned(),
        summary: headline::summarise(&explained, &warnings),
        warnings,
        needs_command: needs::script(&needs),
        needs,
        next_steps: next_steps::advise(&explained),
        findings: Vec::with_capacity(drafts().count()),
        resources: Vec::with_capacity(explained.len()),
        rules: rules.values().map(|rule| rule.publish()).collect(),
        plans: plans.collect(),
        inputs: documents.inputs.clone(),
    };
    for part in explained {
        report.findings.extend(part.drafts.into_iter().map(|draft| draft.finding));
        report.resources.push(part.resource);
    }
    report
}
