//! What a run was about, including all that its report is silent on because nothing changes there.

use crate::evidence::Evidence;
use crate::input::Documents;

/// What the page needs to tell whether one plan is the successor of another. Nothing in it is masked.
pub struct Coverage<'a> {
    /// The names of the inputs that hold a plan, or a copy or a part of one.
    pub plan_inputs: &'a [&'a str],
    /// The address of each managed resource that a plan lists, with its object's id if it has one. A resource that
    /// is moved comes under both addresses.
    pub resources: Vec<(&'a str, Option<&'a str>)>,
    /// How many objects the inputs hold a record of.
    pub records: usize,
}

impl<'a> Coverage<'a> {
    pub(super) fn of(documents: &'a Documents<'a>, evidence: &Evidence) -> Self {
        let mut resources = Vec::new();
        for resource in documents.plans.iter().flat_map(|plan| &plan.resources) {
            if !resource.is_data {
                resources.push((resource.address, resource.id()));
                resources.extend(resource.previous_address.map(|address| (address, resource.id())));
            }
        }
        Self {
            plan_inputs: &documents.plan_inputs,
            resources,
            records: evidence.records().len(),
        }
    }
}
