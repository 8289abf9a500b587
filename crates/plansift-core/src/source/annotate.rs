//! The pass that gives findings their locations, and fixes their patches.

use rustc_hash::{FxHashMap, FxHashSet};

use super::find::{self, Place};
use super::fit::{self, Mismatch, Root};
use super::modules::{Declared, Found, Module, Modules};
use super::patch::{self, Changes, Edited, Patcher, Refusal};
use super::trail::Tracer;
use crate::plan::{Plan, Resource, address, without_keys};
use crate::quote;
use crate::report::{Action, Edit, Finding, Location, Report, Source, Step, Warning};
use crate::secrets::Secrets;
use crate::value::Value;

/// The position of a plan, and an instance's address in it.
type Instance<'p> = (usize, &'p str);
/// As [`Declared::id`] gives it.
type BlockId = (usize, usize);

/// What is left of the pass, from which the patches can be joined.
pub(crate) struct Patches<'s>(Patcher<'s>);

impl Patches<'_> {
    pub fn combine(&mut self, findings: &[Finding]) -> Changes {
        self.0.combine(findings)
    }
}

/// The plans' resources, each joined to its block.
struct Blocks<'p, 's> {
    modules: &'s Modules<'s>,
    plans: &'p [Plan<'p>],
    roots: Vec<Option<&'s Module<'s>>>,
    resources: FxHashMap<Instance<'p>, &'p Resource<'p>>,
    /// How many instances each block has after apply, in all plans.
    instances: FxHashMap<BlockId, usize>,
    /// The `module` blocks through which those instances are reached.
    calls: FxHashSet<BlockId>,
    /// How many instances of a block have a fix with these edits.
    asking: FxHashMap<(BlockId, Vec<Edit>), usize>,
}

impl<'s> Modules<'s> {
    /// Fills in `location`, `patch` and `by_hand`.
    pub fn annotate(
        &'s self,
        plans: &[Plan],
        findings: &mut [&mut Finding],
        secrets: &'s Secrets,
        warnings: &mut Vec<Warning>,
    ) -> Patches<'s> {
        let mut roots = Vec::new();
        for (position, plan) in plans.iter().enumerate() {
            let own = findings.iter().filter(|finding| plan_of(finding) == position);
            match self.root_of(plan, own.map(|finding| &**finding)) {
                Ok(root) => roots.push(Some(root)),
                Err(warning) => {
                    roots.push(None);
                    warnings.extend(warning);
                }
            }
        }
        let mut blocks = Blocks::new(self, plans, roots);
        blocks.count_edits(findings);
        let mut patcher = Patcher::new(secrets);
        for finding in findings {
            blocks.annotate(finding, &mut patcher);
        }
        Patches(patcher)
    }

    /// Gives locations to a saved report that was made without the configuration. It has no values to hold the files
    /// to, so they are taken if they declare its resources, and no patch is made.
    pub fn locate_saved(&'s self, report: &mut Report) {
        let had_files = report.findings.iter().any(|finding| finding.location.is_some())
            || report.warnings.iter().any(|warning| warning.code.contains("source"));
        let is_whole = |finding: &Finding| (1..=report.plans.len()).contains(&finding.plan.unwrap_or(1));
        if had_files || !report.findings.iter().all(is_whole) {
            return;
        }
        let mut plans = Vec::new();
        for (info, number) in report.plans.iter().zip(1..) {
            let own = report.resources.iter().filter(|own| own.plan.unwrap_or(1) == number);
            let resources = own.map(|own| Resource {
                action: own.action,
                before: Value::Unknown,
                after: Value::Unknown,
                ..address::resource(&own.address)
            });
            plans.push(Plan {
                name: info.name.clone(),
                from_text: true,
                resources: resources.collect(),
                ..Plan::default()
            });
        }
        let roots = plans.iter().map(|plan| self.root_of(plan, [].into_iter()).ok());
        let blocks = Blocks::new(self, &plans, roots.collect());
        for finding in &mut report.findings {
            let found = blocks.find(plan_of(finding), &finding.address);
            finding.location = found.map(|found| Box::new(blocks.locate(finding, &found)));
        }
    }

    fn root_of<'f>(
        &'s self,
        plan: &Plan,
        findings: impl Iterator<Item = &'f Finding>,
    ) -> Result<&'s Module<'s>, Option<Warning>> {
        if let Some(folder) = &plan.made_from {
            return self.by_folder.get(folder.as_str()).ok_or(None);
        }
        match fit::root(self, plan) {
            Root::Fits(root) => Ok(root),
            Root::Missing => Err(None),
            Root::Ambiguous(one, other) => {
                let (one, other, plan) = (one.label(), other.label(), &plan.name);
                let message = format!(
                    "Both {one} and {other} fit {plan}, so its findings have no location. Give only the plan's own \
                     root module, or put the plan in its folder."
                );
                Err(Some(Warning::new("ambiguous-source", message)))
            }
            Root::Differs(root, mismatches) if holds_fixes(&mismatches, findings) => {
                let (root, plan) = (root.label(), &plan.name);
                let message = format!("The configuration in {root} already has fixes that {plan} lacks. Plan again.");
                Err(Some(Warning::new("source-already-fixed", message)))
            }
            Root::Differs(root, mismatches) => Err(Some(mismatch_warning(root, &mismatches[0], plan))),
        }
    }
}

fn plan_of(finding: &Finding) -> usize {
    finding.plan.unwrap_or(1) - 1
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
        (Some(declared), Some(attribute)) => format!("`{attribute}` of `{address}` differs, at {}", declared.place()),
        (Some(declared), None) => format!("the plan lacks `{address}`, at {}", declared.place()),
        (None, _) => format!("it does not declare `{address}`"),
    };
    let message = format!(
        "The configuration in {} does not fit {}: {reason}. So the findings have no location and no patch. Plan again, \
         or give the files that the plan was made from.",
        root.label(),
        plan.name,
    );
    Warning::new("source-mismatch", message)
}

fn stays(resource: &Resource) -> bool {
    resource.deposed.is_none() && !matches!(resource.action, Action::Delete | Action::Forget)
}

impl<'p, 's> Blocks<'p, 's> {
    fn new(modules: &'s Modules<'s>, plans: &'p [Plan<'p>], roots: Vec<Option<&'s Module<'s>>>) -> Self {
        let mut blocks = Self {
            modules,
            plans,
            roots,
            resources: FxHashMap::default(),
            instances: FxHashMap::default(),
            calls: FxHashSet::default(),
            asking: FxHashMap::default(),
        };
        for (position, plan) in plans.iter().enumerate() {
            for resource in plan.resources.iter().filter(|resource| resource.deposed.is_none()) {
                blocks.resources.insert((position, resource.address), resource);
                if let Some(found) = blocks.find(position, resource.address)
                    && stays(resource)
                    && !found.is_call
                {
                    *blocks.instances.entry(found.declared.id()).or_default() += 1;
                    blocks.calls.extend(found.calls.iter().map(|call| call.declared.id()));
                }
            }
        }
        blocks
    }

    fn find(&self, plan: usize, address: &str) -> Option<Found<'s>> {
        self.modules.find((*self.roots.get(plan)?)?, &without_keys(address))
    }

    fn resource(&self, finding: &Finding) -> Option<&'p Resource<'p>> {
        self.resources
            .get(&(plan_of(finding), finding.address.as_str()))
            .copied()
    }

    fn count_edits(&mut self, findings: &[&mut Finding]) {
        let mut counted = FxHashSet::default();
        for finding in findings.iter().filter(|finding| finding.deposed.is_none()) {
            for fix in finding
                .fixes
                .iter()
                .filter(|fix| !fix.edits.is_empty() && !fix.needs_step)
            {
                if self.resource(finding).is_some_and(stays)
                    && counted.insert((finding.plan, &finding.address, &fix.edits))
                    && let Some(found) = self.find(plan_of(finding), &finding.address)
                {
                    *self.asking.entry((found.declared.id(), fix.edits.clone())).or_default() += 1;
                }
            }
        }
    }

    fn annotate(&self, finding: &mut Finding, patcher: &mut Patcher<'s>) {
        let plan = plan_of(finding);
        let found = self.find(plan, &finding.address);
        if let Some(found) = &found {
            finding.location = Some(Box::new(self.locate(finding, found)));
        }
        for at in 0..finding.fixes.len() {
            let fix = &finding.fixes[at];
            let edited = match (&fix.edits[..], &found, self.resource(finding)) {
                _ if fix.needs_step => continue,
                ([edit @ Edit::Move { to, .. }], ..) if self.roots[plan].is_some() => self
                    .add_move(plan, to, edit, patcher)
                    .map_err(|refusal| refusal.sentence()),
                ([_, ..], Some(found), Some(resource)) => self.edit(finding, found, resource, &fix.edits),
                _ => continue,
            };
            let fix = &mut finding.fixes[at];
            match edited.and_then(|edited| patcher.write(edited).map_err(|refusal| refusal.sentence())) {
                Ok(Some(patch)) => fix.patch = Some(patch),
                Ok(None) => fix.by_hand = Some("The block already reads so. Plan again.".to_owned()),
                Err(reason) => fix.by_hand = Some(reason),
            }
        }
    }

    fn tracer<'t>(&'t self, finding: &'t Finding, found: &'t Found<'s>) -> Tracer<'t, 's> {
        Tracer {
            modules: self.modules,
            found,
            plan: &self.plans[plan_of(finding)],
            address: &finding.address,
        }
    }

    fn locate(&self, finding: &Finding, found: &Found<'s>) -> Location {
        let (declared, place) = self.place(finding, found);
        let mut parts = Vec::new();
        if found.is_call {
            parts.push("this is the call of its module, whose files were not given".to_owned());
        } else if let Some(trail) = self.tracer(finding, found).trail(declared, &place) {
            parts.push(format!("`{}`: {trail}", finding.path_text()));
        }
        if let Some(count @ 2..) = self.instances.get(&found.declared.id()) {
            let is_all = !self.plans[plan_of(finding)].from_text;
            let bound = if is_all { "" } else { "at least " };
            parts.push(format!("shared by {bound}{}", quote::count(*count, "instance")));
        }
        Location {
            file: declared.file.name.clone(),
            line: declared.file.line_of(place.offset),
            trail: (!parts.is_empty()).then(|| parts.join("; ")),
        }
    }

    fn place(&self, finding: &Finding, found: &Found<'s>) -> (Declared<'s>, Place<'s>) {
        let path = if found.is_call { &[] } else { &finding.path[..] };
        let sets_it = |declared: &Declared| {
            let (body, name) = (&declared.block.body, path.first().and_then(Step::key));
            name.is_some_and(|name| body.argument(name).is_some() || !body.blocks_of(name).is_empty())
        };
        let declared = found.overridden.filter(sets_it).unwrap_or(found.declared);
        let (before, after) = match self.resource(finding) {
            Some(resource) => (resource.existing(), resource.after),
            None => (Value::Unknown, Value::Unknown),
        };
        let is_gone = match path.split_last() {
            Some((Step::Index(_), list)) => after.walk(list).items().len() < before.walk(list).items().len(),
            _ => false,
        };
        let is_in_state = is_gone || finding.source == Source::Refresh;
        let values = if is_in_state { before } else { after };
        (declared, find::place(declared.block, path, values, is_gone))
    }

    /// The error is every reason against a patch, in sentences.
    fn edit(
        &self,
        finding: &Finding,
        found: &Found<'s>,
        resource: &Resource,
        edits: &[Edit],
    ) -> Result<Edited<'s>, String> {
        if self.plans[plan_of(finding)].from_text {
            return Err(Refusal::FromText.sentence());
        }
        let edited = Patcher::edit(found, edits, resource.after).map_err(|refusal| {
            let Refusal::Computed(path) = &refusal else {
                return refusal.sentence();
            };
            let place = find::place(found.declared.block, path, resource.after, false);
            match self.tracer(finding, found).trail(found.declared, &place) {
                Some(trail) => format!("Change the input of `{}`: {trail}.", Step::join(path)),
                None => refusal.sentence(),
            }
        });
        match (edited, self.against_sharing(found, edits)) {
            (edited, None) => edited,
            (Ok(_), Some(shared)) => Err(shared.sentence()),
            (Err(reason), Some(shared)) => Err(format!("{reason} {}", shared.sentence())),
        }
    }

    fn against_sharing(&self, found: &Found<'s>, edits: &[Edit]) -> Option<Refusal> {
        let block = found.declared.id();
        let instances = self.instances.get(&block).copied().unwrap_or_default();
        let asking = self.asking.get(&(block, edits.to_vec())).copied().unwrap_or_default();
        if asking < instances {
            return Some(Refusal::Shared(instances - asking));
        }
        let called = found.calls.iter().skip(1).map(|call| call.caller).chain([found.module]);
        let mut callers = called.flat_map(|module| self.modules.callers(module));
        if let Some(caller) = callers.find(|caller| !self.calls.contains(&caller.id())) {
            return Some(Refusal::CalledElsewhere(caller.place()));
        }
        let mut blocks = found.calls.iter().map(|call| call.declared).chain([found.declared]);
        let is_repeated = blocks.any(|declared| declared.block.is_repeated());
        let hides_instances = |plan: &Plan| {
            let is_partial = plan.warnings.iter().any(|warning| warning.partial);
            plan.from_text || plan.made_from.is_some() || is_partial
        };
        let is_damaged = found.calls.iter().any(|call| call.caller.is_damaged());
        let is_unseen = is_repeated && self.plans.iter().any(hides_instances) || self.roots.iter().any(Option::is_none);
        (is_unseen || is_damaged || instances == 0).then_some(Refusal::UnseenInstances)
    }

    /// A `moved` block goes after the root module's block that leads to the new address.
    fn add_move(&self, plan: usize, to: &str, edit: &Edit, patcher: &mut Patcher<'s>) -> Result<Edited<'s>, Refusal> {
        let version = self.plans[plan].terraform_version.unwrap_or_default();
        if version.starts_with("0.") || version.starts_with("1.0.") {
            return Err(Refusal::OldTerraform);
        }
        let found = self.find(plan, to).ok_or(Refusal::Unclear)?;
        let target = found.calls.first().map_or(found.declared, |call| call.declared);
        patcher.add_move(found.root, target, edit)
    }
}
