//! Decides which of a resource's findings are harmless, surprises or echoes.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::{Judged, Missing, ResourceAnalysis, danger};
use crate::report::{Cause, Confidence, Effect, Finding, Source};

impl ResourceAnalysis {
    /// Whether this reading would give a surprise or a doubt.
    pub(super) fn warns(&self) -> bool {
        self.findings
            .iter()
            .any(|judged| is_surprise(judged, self.resource.modelled))
    }

    /// Decides what is harmless, a surprise or an echo, once the readings are merged.
    pub(super) fn settle(&mut self, plan_number: Option<usize>, from_text: bool) {
        self.resource.plan = plan_number;
        for judged in &mut self.findings {
            self.needs.extend(judged.need.take());
            judged.finding.surprise = is_surprise(judged, self.resource.modelled);
            let finding = &mut judged.finding;
            finding.plan = plan_number;
            if from_text && finding.confidence == Confidence::Proven {
                // The text hides the values that a proof would have to rule out.
                finding.confidence = Confidence::Likely;
                finding.settled_by = Some(Missing::plan_json().what);
            }
            let is_proven = finding.confidence == Confidence::Proven;
            if is_proven {
                finding.settled_by = None;
            }
            let does_nothing = finding.effect == Effect::None && judged.sets_up.is_none();
            finding.harmless = finding.cause.is_artefact() && is_proven && does_nothing;
        }
        let mut asked = FxHashSet::default();
        self.needs.retain(|need| asked.insert(need.missing.clone()));
        mark_echoes(&mut self.findings);
        self.findings
            .sort_by_key(|judged| (Reverse(danger(&judged.finding)), judged.finding.source));
        self.give_back_spare_memory();
    }
}

fn is_surprise(judged: &Judged, is_modelled: bool) -> bool {
    let finding = &judged.finding;
    match finding.effect {
        _ if judged.sets_up.is_some() || judged.is_undelivered => true,
        Effect::Restart | Effect::Destructive => {
            finding.cause != Cause::Requested || judged.is_unintended || judged.may_be_unasked
        }
        Effect::Ignored | Effect::Duplicates | Effect::Fails => true,
        effect => is_modelled && (effect == Effect::Unknown || finding.cause == Cause::Unexplained),
    }
}

/// One outside edit shows in the refresh and again in the plan. The plan's finding tells of both.
fn mark_echoes(findings: &mut [Judged]) {
    let family = |finding: &Finding| {
        let length = finding.path.iter().take_while(|step| step.key().is_some()).count();
        (finding.path[..length].to_vec(), finding.cause)
    };
    let all = findings.iter().map(|judged| &judged.finding);
    let planned: FxHashSet<_> = all
        .filter(|f| f.source == Source::Plan && !f.harmless)
        .map(family)
        .collect();
    for finding in findings.iter_mut().map(|judged| &mut judged.finding) {
        if finding.source == Source::Refresh && !planned.is_empty() {
            finding.echo |= planned.contains(&family(finding));
        }
        // What is folded away is counted as that.
        finding.echo &= !finding.harmless;
    }
    // An echo is never worse than every finding that is shown.
    let shown = findings
        .iter()
        .map(|judged| &judged.finding)
        .filter(|finding| finding.stands_out());
    let worst_shown = shown.map(|finding| finding.effect.max(Effect::Unknown)).max();
    for judged in findings
        .iter_mut()
        .filter(|judged| Some(judged.finding.effect) > worst_shown)
    {
        judged.finding.echo = false;
    }
}
