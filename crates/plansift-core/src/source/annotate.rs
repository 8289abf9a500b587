//! The pass that gives findings their locations, and fixes their patches.

use super::instances::{Instances, plan_position};
use super::locate::locate;
use super::modules::Modules;
use super::patch::Patcher;
use super::propose::Proposer;
use super::root::{self, Root};
use crate::plan::{Plan, Resource, address};
use crate::report::{self, Finding, Report, Warning};
use crate::secrets::Secrets;
use crate::value::Value;

impl<'s> Modules<'s> {
    /// Fills in `location`, `patch` and `by_hand`. The result can join the patches into one.
    pub fn annotate(
        &'s self,
        plans: &[Plan],
        findings: &mut [&mut Finding],
        secrets: &'s Secrets,
        warnings: &mut Vec<Warning>,
    ) -> Patcher<'s> {
        let mut roots = Vec::new();
        for (position, plan) in plans.iter().enumerate() {
            let root = Root::of(plan, self);
            let own = findings.iter().filter(|finding| plan_position(finding) == position);
            warnings.extend(root.warning(plan, own.map(|finding| &**finding)));
            roots.push(root.module());
        }
        let instances = Instances::new(self, plans, roots);
        let proposer = Proposer::new(&instances, findings);
        let mut patcher = Patcher::new(secrets);
        for finding in findings {
            let resolved = instances.resolve(plan_position(finding), &finding.address);
            if let Some(resolved) = &resolved {
                finding.location = Some(Box::new(locate(finding, resolved, &instances)));
            }
            proposer.add_patches(finding, resolved.as_ref(), &mut patcher);
        }
        patcher
    }

    /// Gives locations to a saved report that was made without the configuration. It has no values to hold the files
    /// to, so they are taken if they declare its resources, and no patch is made.
    pub fn locate_saved(&'s self, report: &mut Report) {
        let has_its_plan = |finding: &Finding| (1..=report.plans.len()).contains(&finding.plan.unwrap_or(1));
        if was_made_with_files(report) || !report.findings.iter().all(has_its_plan) {
            return;
        }
        let plans = plans_without_values(&report.plans, &report.resources);
        let roots = plans.iter().map(|plan| Root::of(plan, self).module()).collect();
        let instances = Instances::new(self, &plans, roots);
        for finding in &mut report.findings {
            if let Some(resolved) = instances.resolve(plan_position(finding), &finding.address) {
                finding.location = Some(Box::new(locate(finding, &resolved, &instances)));
            }
        }
    }
}

fn was_made_with_files(report: &Report) -> bool {
    let is_about_files = |warning: &Warning| root::WARNINGS.contains(&warning.code.as_str());
    report.findings.iter().any(|finding| finding.location.is_some()) || report.warnings.iter().any(is_about_files)
}

/// The plans of a saved report. Like plan text, it lists only the resources that change.
fn plans_without_values<'r>(plans: &[report::PlanInfo], resources: &'r [report::Resource]) -> Vec<Plan<'r>> {
    let mut rebuilt = Vec::new();
    for (info, number) in plans.iter().zip(1..) {
        let own = resources.iter().filter(|own| own.plan.unwrap_or(1) == number);
        let resources = own.map(|own| Resource {
            action: own.action,
            before: Value::Unknown,
            after: Value::Unknown,
            ..address::resource(&own.address)
        });
        rebuilt.push(Plan {
            name: info.name.clone(),
            from_text: true,
            resources: resources.collect(),
            ..Plan::default()
        });
    }
    rebuilt
}
