//! How far an apply that has already run got, and what to do next.

use crate::engine::ResourceAnalysis;
use crate::report::{Fix, Progress};

/// The resources with which apply got this far.
pub(super) fn with(explained: &[ResourceAnalysis], progress: Progress) -> Vec<&ResourceAnalysis> {
    let all = explained.iter();
    all.filter(|part| part.resource.progress == Some(progress)).collect()
}

/// Whether a log shows an apply that did not get to its end.
pub(super) fn has_stopped(explained: &[ResourceAnalysis]) -> bool {
    let mut logged = explained.iter().filter_map(|part| part.resource.progress);
    logged.any(|progress| progress != Progress::Made)
}

/// What to do after an apply that has stopped.
pub(super) fn next_steps(explained: &[ResourceAnalysis]) -> Vec<Fix> {
    let mut steps: Vec<_> = explained.iter().flat_map(|part| part.remedies.clone()).collect();
    let summary = if with(explained, Progress::Failed).is_empty() {
        "Once the run has ended, plan again, and check that plan before you apply it."
    } else {
        "Mend the cause of the error. Then plan again, and check that plan before you apply it."
    };
    let plan_again = Fix::shell(summary, "terraform plan -out=tfplan");
    steps.push(plan_again.caution("Terraform undoes nothing, so this plan is out of date."));
    steps
}
