//! Decides which fixes get a patch: those that are mechanical, and that every instance of the block asks for.

use rustc_hash::{FxHashMap, FxHashSet};

use super::instances::{Instances, plan_position};
use super::modules::{BlockId, Resolved};
use super::patch::{self, EditedBlock, Patcher, Refusal};
use super::{find, trail};
use crate::plan::{Plan, Resource};
use crate::report::{Edit, Finding};

pub(super) struct Proposer<'i, 'p, 's> {
    instances: &'i Instances<'p, 's>,
    /// How many instances of a block have a fix with these edits.
    asking: FxHashMap<(BlockId, Vec<Edit>), usize>,
}

impl<'i, 'p, 's> Proposer<'i, 'p, 's> {
    pub fn new(instances: &'i Instances<'p, 's>, findings: &[&mut Finding]) -> Self {
        let mut asking = FxHashMap::default();
        let mut counted = FxHashSet::default();
        for finding in findings {
            if finding.deposed.is_some() || !instances.resource(finding).is_some_and(Resource::is_left_after_apply) {
                continue;
            }
            for fix in &finding.fixes {
                if fix.edits.is_empty() || fix.needs_step {
                    continue;
                }
                if counted.insert((finding.plan, &finding.address, &fix.edits))
                    && let Some(resolved) = instances.resolve(plan_position(finding), &finding.address)
                {
                    *asking.entry((resolved.declared.id(), fix.edits.clone())).or_default() += 1;
                }
            }
        }
        Self { instances, asking }
    }

    /// Gives each fix that edits the configuration a `patch`, or a `by_hand` with the reasons against one.
    pub fn add_patches(&self, finding: &mut Finding, resolved: Option<&Resolved<'s>>, patcher: &mut Patcher<'s>) {
        let plan = plan_position(finding);
        for at in 0..finding.fixes.len() {
            let fix = &finding.fixes[at];
            if fix.needs_step {
                continue;
            }
            let edited = match (&fix.edits[..], resolved, self.instances.resource(finding)) {
                ([Edit::Move { from, to }], ..) if self.instances.roots[plan].is_some() => {
                    self.add_move(plan, from, to, patcher)
                }
                ([_, ..], Some(resolved), Some(resource)) => self.edit(finding, resolved, resource, &fix.edits),
                _ => continue,
            };
            let fix = &mut finding.fixes[at];
            match edited.and_then(|edited| patcher.write(edited)) {
                Ok(patch) => fix.patch = Some(patch),
                Err(refusal) => fix.by_hand = Some(refusal.sentences()),
            }
        }
    }

    fn edit(
        &self,
        finding: &Finding,
        resolved: &Resolved<'s>,
        resource: &Resource,
        edits: &[Edit],
    ) -> Result<EditedBlock<'s>, Refusal> {
        if self.instances.plan(finding).from_text {
            return Err(Refusal::FromText);
        }
        let mut edited = patch::edit(resolved, edits, resource.after);
        if let Err(Refusal::Computed { path, trail }) = &mut edited {
            let end = find::follow(resolved.declared.block, path, resource.after, false);
            *trail = trail::describe(finding, resolved, resolved.declared, &end, self.instances);
        }
        match (edited, self.check_other_instances(resolved, edits)) {
            (edited, Ok(())) => edited,
            (Ok(_), Err(shared)) => Err(shared),
            (Err(own), Err(shared)) => Err(Refusal::Both(Box::new([own, shared]))),
        }
    }

    fn check_other_instances(&self, resolved: &Resolved<'s>, edits: &[Edit]) -> Result<(), Refusal> {
        let count = self.instances.count(resolved.declared);
        let key = (resolved.declared.id(), edits.to_vec());
        let asking = self.asking.get(&key).copied().unwrap_or_default();
        if asking < count {
            return Err(Refusal::Shared(count - asking));
        }
        let outer_modules = resolved.calls.iter().skip(1).map(|call| call.caller);
        for module in outer_modules.chain([resolved.module]) {
            let mut callers = self.instances.modules.callers(module).iter();
            if let Some(caller) = callers.find(|caller| !self.instances.is_planned(**caller)) {
                return Err(Refusal::CalledElsewhere(caller.file_and_line()));
            }
        }
        if count == 0 || self.may_have_unseen_instances(resolved) {
            return Err(Refusal::UnseenInstances);
        }
        Ok(())
    }

    fn may_have_unseen_instances(&self, resolved: &Resolved) -> bool {
        // A file that cannot be read may call the module too, and a plan with no root module may come from these files.
        if resolved.calls.iter().any(|call| call.caller.is_damaged())
            || self.instances.roots.iter().any(Option::is_none)
        {
            return true;
        }
        let is_repeated = resolved.declared.block.is_repeated()
            || resolved.calls.iter().any(|call| call.declared.block.is_repeated());
        is_repeated && self.instances.plans.iter().any(may_omit_instances)
    }

    /// A `moved` block goes after the root module's block that leads to the new address.
    fn add_move(
        &self,
        plan: usize,
        from: &str,
        to: &str,
        patcher: &mut Patcher<'s>,
    ) -> Result<EditedBlock<'s>, Refusal> {
        let version = self.instances.plans[plan].terraform_version.unwrap_or_default();
        if version.starts_with("0.") || version.starts_with("1.0.") {
            return Err(Refusal::OldTerraform);
        }
        let resolved = self.instances.resolve(plan, to).ok_or(Refusal::Unclear)?;
        let target = resolved.calls.first().map_or(resolved.declared, |call| call.declared);
        patcher.add_move(resolved.root, target, from, to)
    }
}

fn may_omit_instances(plan: &Plan) -> bool {
    plan.from_text || plan.made_from.is_some() || plan.warnings.iter().any(|warning| warning.partial)
}
