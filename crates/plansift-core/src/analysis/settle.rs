//! Turns one resource's sheet into its part of the report. Here alone is it decided what is harmless or a surprise.

use std::cmp::Reverse;

use crate::plan::{Plan, Resource};
use crate::report::{self, Cause, Confidence, Effect, Finding, Fix, Loss, Source, Warning};
use crate::sheet::{Draft, Missing, Sheet};

/// One resource's part of the report.
pub(super) struct Explained {
    pub resource: report::Resource,
    /// The worst first.
    pub drafts: Vec<Draft>,
    pub backups: Vec<Fix>,
    pub needs: Vec<(Missing, &'static str)>,
    pub warnings: Vec<Warning>,
}

impl Explained {
    pub fn new(plan: &Plan, number: Option<usize>, resource: &Resource, mut sheet: Sheet) -> Self {
        let mut drafts = std::mem::take(&mut sheet.drafts);
        for (missing, why) in drafts.iter_mut().filter_map(|draft| draft.need.take()) {
            sheet.need(missing, why);
        }
        let published = report::Resource {
            address: resource.address.to_owned(),
            plan: number,
            deposed: resource.deposed.map(str::to_owned),
            type_name: resource.type_name.to_owned(),
            module: resource.module.map(str::to_owned),
            object: sheet.object,
            action: resource.action,
            modelled: sheet.modelled,
            provider: match sheet.version {
                Some(version) => format!("{} {version}", resource.provider),
                None => resource.provider.to_owned(),
            },
            outcome: sheet.outcome,
            calls: sheet.calls,
            steps: sheet.steps,
            devices: sheet.devices,
            notes: sheet.notes,
        };
        for draft in &mut drafts {
            settle(draft, &published, plan.from_text);
        }
        mark_echoes(&mut drafts);
        drafts.sort_by_key(|draft| (Reverse(danger(&draft.finding)), draft.finding.source));
        // A finding is large, and an estate holds every resource's at once.
        drafts.shrink_to_fit();
        Self {
            resource: published,
            drafts,
            backups: sheet.backups,
            needs: sheet.needs,
            warnings: sheet.warnings,
        }
    }
}

/// Orders findings by how much a reader must know of them.
pub(super) fn danger(finding: &Finding) -> (bool, bool, Effect, Option<Loss>) {
    (finding.stands_out(), finding.surprise, finding.effect, finding.loses)
}

fn settle(draft: &mut Draft, resource: &report::Resource, from_text: bool) {
    let finding = &mut draft.finding;
    finding.address.clone_from(&resource.address);
    finding.plan = resource.plan;
    finding.deposed.clone_from(&resource.deposed);
    if finding.title.is_empty() {
        finding.title = if finding.path.is_empty() {
            draft.rule.title.to_owned()
        } else {
            finding.path_text()
        };
    }
    if from_text && finding.confidence == Confidence::Proven {
        // The text hides the values that a proof would have to rule out.
        finding.confidence = Confidence::Likely;
        finding.settled_by = Some(Missing::plan_json().what);
    }
    if finding.confidence == Confidence::Proven {
        finding.settled_by = None;
    }
    if draft.secret {
        finding.evidence.clear();
        finding.diff.clear();
    }
    finding.harmless =
        finding.cause.is_artefact() && finding.confidence == Confidence::Proven && finding.effect == Effect::None;
    finding.surprise = match finding.effect {
        Effect::Restart | Effect::Destructive => finding.cause != Cause::Requested || draft.overshoots,
        Effect::Ignored | Effect::Duplicates | Effect::Fails => true,
        effect => resource.modelled && (effect == Effect::Unknown || finding.cause == Cause::Unexplained),
    };
}

/// One outside edit shows in the refresh and again in the plan. The plan's finding tells of both.
fn mark_echoes(drafts: &mut [Draft]) {
    let family = |finding: &Finding| {
        let length = finding.path.iter().take_while(|step| step.key().is_some()).count();
        (finding.path[..length].to_vec(), finding.cause)
    };
    let planned = drafts
        .iter()
        .map(|draft| &draft.finding)
        .filter(|f| f.source == Source::Plan && !f.harmless);
    let planned: rustc_hash::FxHashSet<_> = planned.map(family).collect();
    for finding in drafts.iter_mut().map(|draft| &mut draft.finding) {
        if finding.source == Source::Refresh && !finding.harmless && !planned.is_empty() {
            finding.echo |= planned.contains(&family(finding));
        }
        // What is folded away is counted as that, and what must be seen is never hidden behind another finding.
        finding.echo &= !finding.harmless;
    }
    if !drafts.iter().any(|draft| draft.finding.stands_out()) {
        drafts.iter_mut().for_each(|draft| draft.finding.echo = false);
    }
}
