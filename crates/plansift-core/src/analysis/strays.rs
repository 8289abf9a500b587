//! Records of objects that are not in the plan. A wrong id is worth a warning; the rest of an estate is not.

use rustc_hash::FxHashSet;

use super::gather::{self, Origin};
use crate::engine::{PlanAnalysis, WantedRecord};
use crate::evidence::{Evidence, Record};
use crate::input::Documents;
use crate::plan::Plan;
use crate::report::Warning;
use crate::value::Node;
use crate::{providers, quote};

/// More records than this are taken for a listing, even where each has a file of its own.
const FEW: usize = 3;

/// What the plans ask for, whether or not a rule came to look it up.
#[derive(Default)]
pub(super) struct Strays {
    wanted_kinds: FxHashSet<&'static str>,
    /// The names by which the plans ask for objects whose ids they lack.
    wanted_names: FxHashSet<String>,
}

impl Strays {
    /// Looks up the records that an explained plan asks for, until none is left that could be worth a warning.
    pub fn look_up_wanted(&mut self, plan: &Plan, analysis: &PlanAnalysis, evidence: &Evidence) {
        let (mut doubted, mut used) = (FxHashSet::default(), FxHashSet::default());
        for (record, is_consulted) in evidence.usage() {
            if is_consulted {
                used.insert(record.kind);
            } else {
                doubted.insert(record.kind);
            }
        }
        doubted.retain(|kind| is_machine(kind) || !used.contains(kind));
        for resource in &plan.resources {
            if doubted.is_empty() {
                return;
            }
            for WantedRecord { kind, id, .. } in analysis.wanted_records(resource) {
                self.wanted_kinds.insert(kind);
                if evidence.get(kind, &id).is_some() {
                    doubted.retain(|own| *own != kind || is_machine(kind));
                } else if id.parse::<u64>().is_err() {
                    self.wanted_names.insert(id);
                }
            }
        }
    }

    /// Warns once for each kind of record, and marks each input that holds nothing else as unused.
    pub fn report<'a>(&self, evidence: &Evidence<'a>, origins: &[Origin<'a>], documents: &mut Documents) {
        let strays = self.find(evidence, origins, &documents.plans);
        let mut told = FxHashSet::default();
        for own in strays.chunk_by(|a, b| a.kind == b.kind) {
            // One document may give several kinds of record of one object.
            let is_told = own.iter().all(|record| told.contains(record.id));
            if !is_told {
                documents.warnings.push(warning(own, documents.plans.len()));
            }
            told.extend(own.iter().map(|record| record.id));
        }
        let strays: FxHashSet<_> = strays.iter().map(|record| (record.kind, record.id)).collect();
        for own in origins.chunk_by(|a, b| a.input == b.input) {
            let holds = &mut documents.inputs[own[0].input].holds;
            let is_stray = |origin: &Origin| strays.contains(&(origin.record.kind, origin.record.id));
            if own.iter().all(is_stray) && *holds == gather::counts(own) {
                holds.clear();
            }
        }
    }

    /// The records that are worth a warning, those of one kind together.
    fn find<'a>(&self, evidence: &Evidence<'a>, origins: &[Origin<'a>], plans: &[Plan]) -> Vec<Record<'a>> {
        // A plan that has no use for any record, such as one that changes nothing, says nothing against them.
        if self.wanted_kinds.is_empty() {
            return Vec::new();
        }
        let resources = plans.iter().flat_map(|plan| &plan.resources);
        // No record is wanted for a data source, a deferred change, or an object that is gone.
        let passed_over = resources.filter(|it| it.is_data || it.deferred.is_some() || it.before.is_null());
        let other_ids: FxHashSet<_> = passed_over.filter_map(|resource| resource.id()).collect();
        // Text leaves out the resources that do not change.
        let lists_all = plans.iter().all(|plan| !plan.from_text);

        let (mut kinds, mut used_kinds, mut unused) = (Vec::new(), FxHashSet::default(), Vec::new());
        for (record, is_consulted) in evidence.usage() {
            let is_named = || {
                record
                    .node
                    .children()
                    .any(|child| self.wanted_names.contains(child.text()))
            };
            if is_consulted || other_ids.contains(record.id) || is_named() {
                used_kinds.insert(record.kind);
                continue;
            }
            unused.push(*record);
            if !kinds.contains(&record.kind) {
                kinds.push(record.kind);
            }
        }
        let mut strays = Vec::new();
        for kind in kinds {
            let mut own: Vec<_> = unused.iter().filter(|record| record.kind == kind).copied().collect();
            let is_worth_telling = if used_kinds.contains(kind) {
                let single = given_singly(kind, origins);
                own.retain(|record| single.contains(record.id));
                is_machine(kind) && lists_all && own.len() <= FEW
            } else {
                let may_stand_instead = || is_machine(kind) || lists_all && !is_any_mentioned(&own, evidence);
                let is_instead_of_wanted = self.wanted_kinds.contains(kind) && may_stand_instead();
                is_instead_of_wanted || used_kinds.is_empty()
            };
            if is_worth_telling {
                strays.append(&mut own);
            }
        }
        strays
    }
}

/// The ids of the records that are the only one of their kind in an input.
fn given_singly<'a>(kind: &str, origins: &[Origin<'a>]) -> FxHashSet<&'a str> {
    let mut ids = FxHashSet::default();
    for input in origins.chunk_by(|a, b| a.input == b.input) {
        let mut own = input.iter().filter(|origin| origin.record.kind == kind);
        if let (Some(only), None) = (own.next(), own.next()) {
            ids.insert(only.record.id);
        }
    }
    ids
}

/// Whether a record that is used holds one of their ids, as a machine's does for a disk that was attached by hand.
fn is_any_mentioned(records: &[Record], evidence: &Evidence) -> bool {
    fn holds(node: Node, ids: &FxHashSet<&str>) -> bool {
        ids.contains(node.text()) || node.children().any(|child| holds(child, ids))
    }
    let ids = records.iter().map(|record| record.id).collect();
    let mut all = evidence.usage();
    all.any(|(record, is_consulted)| is_consulted && holds(record.node, &ids))
}

fn is_machine(kind: &str) -> bool {
    let groups = providers::ALL.iter().flat_map(|provider| provider.specs);
    let mut specs = groups.copied().flatten();
    specs.any(|spec| spec.is_machine && spec.record.is_some_and(|own| own.name == kind))
}

/// The records are of one kind.
fn warning(records: &[Record], plans: usize) -> Warning {
    let label = records[0].label;
    let place = if plans == 1 { "this plan" } else { "these plans" };
    let problem = if let [only] = records {
        format!("{label} {} is not in {place}, so its record proves nothing.", only.id)
    } else if records.len() <= FEW {
        let ids: Vec<_> = records.iter().map(|record| record.id).collect();
        let ids = quote::list(&ids);
        format!("{label}s {ids} are not in {place}, so their records prove nothing.")
    } else {
        let all = quote::count(records.len(), label);
        format!("None of the {all} is in {place}, so their records prove nothing.")
    };
    let message = format!("{problem} Check the id, the server and the workspace.");
    Warning::new("unrelated-record", message)
}
