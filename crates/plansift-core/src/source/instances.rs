//! Joins the resources of the plans to the blocks that declare them.

use rustc_hash::{FxHashMap, FxHashSet};

use super::modules::{BlockId, Declared, Module, Modules, Resolved};
use crate::plan::{Plan, Resource, without_keys};
use crate::report::Finding;

pub(super) struct Instances<'p, 's> {
    pub modules: &'s Modules<'s>,
    pub plans: &'p [Plan<'p>],
    /// For each plan, its root module, if that is among the inputs.
    pub roots: Vec<Option<&'s Module<'s>>>,
    /// By the position of their plan, and their address.
    resources: FxHashMap<(usize, &'p str), &'p Resource<'p>>,
    /// How many instances each block has after apply, in all plans.
    counts: FxHashMap<BlockId, usize>,
    /// The `module` blocks through which those instances are reached.
    calls: FxHashSet<BlockId>,
}

impl<'p, 's> Instances<'p, 's> {
    pub fn new(modules: &'s Modules<'s>, plans: &'p [Plan<'p>], roots: Vec<Option<&'s Module<'s>>>) -> Self {
        let mut instances = Self {
            modules,
            plans,
            roots,
            resources: FxHashMap::default(),
            counts: FxHashMap::default(),
            calls: FxHashSet::default(),
        };
        for (position, plan) in plans.iter().enumerate() {
            for resource in plan.resources.iter().filter(|resource| resource.deposed.is_none()) {
                instances.add(position, resource);
            }
        }
        instances
    }

    fn add(&mut self, plan: usize, resource: &'p Resource<'p>) {
        self.resources.insert((plan, resource.address), resource);
        if resource.is_left_after_apply()
            && let Some(resolved) = self.resolve(plan, resource.address)
            && !resolved.is_call
        {
            *self.counts.entry(resolved.declared.id()).or_default() += 1;
            self.calls.extend(resolved.calls.iter().map(|call| call.declared.id()));
        }
    }

    /// The block of an instance in the plan at this position.
    pub fn resolve(&self, plan: usize, address: &str) -> Option<Resolved<'s>> {
        self.modules.resolve(self.roots[plan]?, &without_keys(address))
    }

    pub fn plan(&self, finding: &Finding) -> &'p Plan<'p> {
        &self.plans[plan_position(finding)]
    }

    pub fn resource(&self, finding: &Finding) -> Option<&'p Resource<'p>> {
        let key = (plan_position(finding), finding.address.as_str());
        self.resources.get(&key).copied()
    }

    /// How many instances a resource's block has after apply.
    pub fn count(&self, block: Declared) -> usize {
        self.counts.get(&block.id()).copied().unwrap_or_default()
    }

    /// Whether some plan has an instance that is reached through this `module` block.
    pub fn is_planned(&self, call: Declared) -> bool {
        self.calls.contains(&call.id())
    }
}

/// The position of a finding's plan. A report numbers its plans from 1, and only if it has several.
pub(super) fn plan_position(finding: &Finding) -> usize {
    finding.plan.unwrap_or(1) - 1
}
