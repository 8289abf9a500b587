//! Chooses the root module that a plan was made from, or says why none can be used.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::fit::{self, Mismatch};
use super::modules::{Module, Modules};
use super::patch;
use super::paths::{folder_of, normalise};
use crate::plan::{Plan, without_keys};
use crate::report::{Edit, Finding, Warning};

pub(super) const BROKEN: &str = "broken-source";
const AMBIGUOUS: &str = "ambiguous-source";
const ALREADY_FIXED: &str = "source-already-fixed";
const MISMATCH: &str = "source-mismatch";

/// The codes of the warnings that only a run with configuration gives.
pub(super) const WARNINGS: [&str; 4] = [BROKEN, AMBIGUOUS, ALREADY_FIXED, MISMATCH];

pub(super) enum Root<'s> {
    Fits(&'s Module<'s>),
    /// None fits, and this one comes closest.
    Differs(&'s Module<'s>, Vec<Mismatch<'s>>),
    Ambiguous(&'s Module<'s>, &'s Module<'s>),
    Missing,
}

impl<'s> Root<'s> {
    pub fn of(plan: &Plan, modules: &'s Modules<'s>) -> Self {
        if let Some(folder) = &plan.made_from {
            return modules.by_folder.get(folder.as_str()).map_or(Self::Missing, Self::Fits);
        }
        let plan_name = normalise(&plan.name);
        let mut fitting = Vec::new();
        let mut closest: Option<(&Module, Vec<Mismatch>)> = None;
        for module in candidates(modules, &plan_name) {
            let mismatches = fit::mismatches(modules, module, plan);
            if mismatches.is_empty() {
                fitting.push(module);
            } else if closest.as_ref().is_none_or(|(_, least)| mismatches.len() < least.len()) {
                closest = Some((module, mismatches));
            }
        }
        // The nearest folder above the plan comes first, and then a module that no other calls.
        let rank = |module: &Module| {
            let nearness = is_inside(&plan_name, module.folder).then_some(module.folder.len());
            (nearness, modules.callers(module).is_empty())
        };
        fitting.sort_by_key(|module| Reverse(rank(module)));
        match (&fitting[..], closest) {
            ([best, next, ..], _) if rank(best) == rank(next) => Self::Ambiguous(best, next),
            ([best, ..], _) => Self::Fits(best),
            ([], Some((module, mismatches))) => Self::Differs(module, mismatches),
            ([], None) => Self::Missing,
        }
    }

    pub fn module(&self) -> Option<&'s Module<'s>> {
        match self {
            Self::Fits(module) => Some(module),
            _ => None,
        }
    }

    /// `findings` are those of the plan.
    pub fn warning<'f>(&self, plan: &Plan, findings: impl Iterator<Item = &'f Finding>) -> Option<Warning> {
        match self {
            Self::Fits(_) | Self::Missing => None,
            Self::Ambiguous(one, other) => {
                let (one, other, plan) = (one.label(), other.label(), &plan.name);
                let message = format!(
                    "Both {one} and {other} fit {plan}, so its findings have no location. Give only the plan's own \
                     root module, or put the plan in its folder."
                );
                Some(Warning::new(AMBIGUOUS, message))
            }
            Self::Differs(root, mismatches) if holds_fixes(mismatches, findings) => {
                let (root, plan) = (root.label(), &plan.name);
                let message = format!("The configuration in {root} already has fixes that {plan} lacks. Plan again.");
                Some(Warning::new(ALREADY_FIXED, message))
            }
            Self::Differs(root, mismatches) => Some(mismatch_warning(root, &mismatches[0], plan)),
        }
    }
}

/// Environments often differ in nothing but their variables, so a module in the plan's own folder is the only one tried.
fn candidates<'s>(modules: &'s Modules<'s>, plan_name: &str) -> Vec<&'s Module<'s>> {
    if let Some(own) = modules.by_folder.get(folder_of(plan_name)) {
        return vec![own];
    }
    let all = modules.by_folder.values();
    all.filter(|module| !module.is_downloaded()).collect()
}

fn is_inside(name: &str, folder: &str) -> bool {
    folder.is_empty() || name.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/'))
}

/// Whether the files differ from the plan only by fixes that its findings offer.
fn holds_fixes<'f>(mismatches: &[Mismatch], findings: impl Iterator<Item = &'f Finding>) -> bool {
    let mut offered: FxHashMap<String, Vec<&[Edit]>> = FxHashMap::default();
    for finding in findings {
        let edits = finding.fixes.iter().map(|fix| fix.edits.as_slice());
        offered.entry(without_keys(&finding.address)).or_default().extend(edits);
    }
    mismatches.iter().all(|mismatch| {
        let (Some(declared), Some(attribute)) = (mismatch.declared, &mismatch.attribute) else {
            return false;
        };
        let changes_it =
            |edit: &Edit| !matches!(edit, Edit::Ignore { .. }) && edit.attributes().contains(&&**attribute);
        let mut fixes = offered.get(&mismatch.address).into_iter().flatten();
        fixes.any(|edits| edits.iter().any(changes_it) && patch::is_made(edits, declared))
    })
}

fn mismatch_warning(root: &Module, mismatch: &Mismatch, plan: &Plan) -> Warning {
    let address = &mismatch.address;
    let reason = match (mismatch.declared, &mismatch.attribute) {
        (Some(declared), Some(attribute)) => {
            format!("`{attribute}` of `{address}` differs, at {}", declared.file_and_line())
        }
        (Some(declared), None) => format!("the plan lacks `{address}`, at {}", declared.file_and_line()),
        (None, _) => format!("it does not declare `{address}`"),
    };
    let message = format!(
        "The configuration in {} does not fit {}: {reason}. So the findings have no location and no patch. Plan again, \
         or give the files that the plan was made from.",
        root.label(),
        plan.name,
    );
    Warning::new(MISMATCH, message)
}
