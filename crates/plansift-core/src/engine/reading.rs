//! Reads a resource once for each release and each guess that make a difference, and merges what follows.

use std::cell::Cell;

use bumpalo::Bump;

use super::apply::{self, Prediction};
use super::change::ChangeId;
use super::context::Supposition;
use super::finding::Diagnosed;
use super::logged::{self, LogIndex};
use super::outcome::{self, ResourceAnalysis};
use super::releases::Release;
use super::spec::Simulator;
use super::{
    Answer, Change, ChangeKind, Context, GeneralRules, Inputs, Missing, Need, Releases, ResourceSpec, Rule, Version,
    compare, records,
};
use crate::plan::Resource;
use crate::report::{Cause, Confidence, Effect, Finding, Outcome, Source};

/// One resource, with the tables that explain it.
pub(super) struct Subject<'a> {
    pub inputs: Inputs<'a>,
    pub resource: &'a Resource<'a>,
    pub spec: &'static ResourceSpec,
    pub general: &'static GeneralRules,
    pub releases: &'a Releases,
    pub legacy_sdk: bool,
    pub log: Option<&'a LogIndex<'a>>,
}

impl Subject<'_> {
    pub fn analyse(&self) -> ResourceAnalysis {
        let mut releases = self.releases.clone();
        (self.spec.narrow)(self.resource, &self.inputs, &mut releases);
        let arena = Bump::new();
        let same_since = Cell::new(Version::FIRST);
        let base = Context {
            inputs: self.inputs,
            resource: self.resource,
            spec: self.spec,
            record: None,
            // The oldest release reads the least, so a record is held only to what every release would have read.
            release: Release::new(releases.oldest(), &same_since),
            releases: &releases,
            legacy_sdk: self.legacy_sdk,
            changes: &[],
            has_known_edit: false,
            arena: &arena,
            supposition: &Supposition::default(),
        };
        let found = records::find(&base);
        let record = found.as_ref().ok().copied().flatten();

        let mut readings = Vec::new();
        let mut next = Some(releases.newest());
        while let Some(version) = next {
            same_since.set(Version::FIRST);
            let release = Release::new(version, &same_since);
            let mut asked = 0;
            for holds in 0..=Supposition::ALL {
                // Another answer to a question that nothing asks gives the same reading.
                if holds & !asked != 0 {
                    continue;
                }
                let supposition = Supposition {
                    holds,
                    ..Supposition::default()
                };
                let cx = Context {
                    record,
                    release,
                    supposition: &supposition,
                    ..base
                };
                readings.push((version, self.read(&cx)));
                asked |= supposition.asked.get();
            }
            next = releases.newest_before(same_since.get());
        }
        let mut analysis = merge(readings);
        analysis.warnings.extend(found.err());
        if let Some(log) = self.log {
            logged::tell(&mut analysis, log, self.general.errors, &base);
        }
        analysis
    }

    fn read(&self, cx: &Context) -> ResourceAnalysis {
        let simulator = (self.spec.simulator)(cx);
        let simulator = simulator.as_deref();
        let mut changes = compare::changes(cx, simulator);
        for (at, change) in changes.iter_mut().enumerate() {
            change.id = ChangeId(at);
        }
        let cx = &Context {
            has_known_edit: compare::has_known_edit(&changes, cx),
            ..*cx
        };

        // Only what a rule calls drift in the refresh makes a planned change drift, so the refresh is diagnosed first.
        let refreshes = changes
            .iter()
            .take_while(|change| change.source == Source::Refresh)
            .count();
        let with_changes = Context {
            changes: &changes,
            ..*cx
        };
        let diagnose = |change| self.diagnose(change, None, simulator, &with_changes);
        let mut diagnosed: Vec<_> = changes[..refreshes].iter().map(diagnose).collect();
        let (refreshed, others) = changes.split_at_mut(refreshes);
        let is_outside = |change: &&Change| {
            let is_plain = !change.row.is_listed() && change.kind != ChangeKind::Blank;
            change.simulated.is_none() && (is_plain || diagnosed[change.id.0].diagnosis.cause == Cause::Drift)
        };
        compare::mark_drift(others, &refreshed.iter().filter(is_outside).collect::<Vec<_>>());

        let prediction = apply::predict(
            &Context {
                changes: &changes,
                ..*cx
            },
            simulator,
        );
        prediction.tell(&mut changes);
        let cx = &Context {
            changes: &changes,
            ..*cx
        };
        let diagnose = |change| self.diagnose(change, Some(&prediction), simulator, cx);
        diagnosed.extend(changes[refreshes..].iter().map(diagnose));
        outcome::write(diagnosed, prediction, cx)
    }

    /// Tries the rules on one change, the most particular first. The last general rule takes whatever is left.
    fn diagnose(
        &self,
        change: &Change,
        prediction: Option<&Prediction>,
        simulator: Option<&dyn Simulator>,
        cx: &Context,
    ) -> Diagnosed {
        if let (Some(simulator), Some(_)) = (simulator, change.simulated)
            && let Some((rule, diagnosis)) = simulator.diagnose(change, cx)
        {
            return Diagnosed { rule, diagnosis };
        }
        let (general, spec) = (self.general, self.spec);
        let step = prediction
            .zip(change.applied.step)
            .map(|(prediction, at)| &prediction.steps[at]);
        let of_step = step.and_then(|step| step.rule);
        let waiting: &[_] = if change.replaces() || change.applied.effect == Effect::Unknown {
            general.waiting
        } else {
            &[]
        };
        let lists: &[&[&'static Rule]] = match change.kind {
            ChangeKind::Marks | ChangeKind::Move | ChangeKind::Import => &[general.bookkeeping],
            ChangeKind::Object => &[
                general.bookkeeping,
                of_step.as_slice(),
                spec.object_rules,
                general.objects,
            ],
            ChangeKind::Blank => &[general.blanks],
            _ if spec.is_modelled && change.row.is_listed() => {
                &[of_step.as_slice(), waiting, change.row.rules, spec.rules]
            }
            _ => &[change.row.rules, general.waiting, general.unlisted],
        };
        let try_rule = |&rule: &&'static Rule| {
            Some(Diagnosed {
                rule,
                diagnosis: (rule.check)(change, cx)?,
            })
        };
        let mut rules = lists.iter().copied().flatten().chain(general.plain);
        let found = rules.find_map(try_rule).unwrap_or_else(|| Diagnosed {
            rule: general.otherwise,
            diagnosis: super::Diagnosis::plain(change, cx),
        });
        if !found.diagnosis.cause.is_genuine() || cx.record.is_some() {
            return found;
        }
        general.likelier.iter().find_map(try_rule).unwrap_or(found)
    }
}

/// Keeps the most harmful reading. What another reading denies is left open, or lowered to likely.
fn merge(mut readings: Vec<(Version, ResourceAnalysis)>) -> ResourceAnalysis {
    if readings.len() == 1 {
        return readings.remove(0).1;
    }
    let harm = |at: &usize| {
        let findings = readings[*at].1.findings.iter();
        let mut effects: Vec<_> = findings
            .map(|judged| {
                let finding = &judged.finding;
                let cause = finding.cause;
                (
                    finding.effect,
                    judged.next_effect(),
                    cause.is_artefact(),
                    !cause.is_genuine(),
                )
            })
            .collect();
        effects.sort_unstable_by(|a, b| b.cmp(a));
        // Of readings whose worst effect is the same, one with a surprise or a doubt wins over one with more requested harm.
        let worst_effect = effects.first().map(|(effect, ..)| *effect);
        (worst_effect, readings[*at].1.warns(), effects)
    };
    // Of equally harmful readings, the first is that of the newest release.
    let worst = (0..readings.len()).rev().max_by_key(harm).unwrap_or_default();
    let (version, mut chosen) = readings.swap_remove(worst);

    let claim = |finding: &Finding| (finding.source, finding.path.clone(), finding.cause, finding.effect);
    let own_outcome = chosen.resource.outcome;
    let mut releases_differ = false;
    for (other_version, other) in &readings {
        let is_other_release = *other_version != version;
        let claims: rustc_hash::FxHashSet<_> = other.findings.iter().map(|judged| claim(&judged.finding)).collect();
        for judged in chosen
            .findings
            .iter_mut()
            .filter(|judged| !claims.contains(&claim(&judged.finding)))
        {
            judged.finding.confidence = Confidence::Likely;
            if is_other_release && judged.need.is_none() {
                judged.finding.settled_by = Some(Missing::lock_file().what);
            }
            releases_differ |= is_other_release;
        }
        releases_differ |= is_other_release && other.resource.outcome != own_outcome;
        chosen.resource.outcome = agreed(chosen.resource.outcome, other.resource.outcome);
        if chosen.crashes != other.crashes {
            chosen.crashes = Answer::Unknown;
        }
        if chosen.resource.calls != other.resource.calls {
            chosen.resource.calls = None;
        }
    }
    if releases_differ {
        let why = "which of several provider releases made the plan, since they behave differently here";
        chosen.needs.push(Need {
            missing: Missing::lock_file(),
            why,
        });
    }
    chosen
}

fn agreed(a: Outcome, b: Outcome) -> Outcome {
    let both = |a: Option<bool>, b: Option<bool>| if a == b { a } else { None };
    Outcome {
        destroys: both(a.destroys, b.destroys),
        restarts: both(a.restarts, b.restarts),
        fails: both(a.fails, b.fails),
        recurs: both(a.recurs, b.recurs),
    }
}
