//! What stands under a resource's address.

use plansift_core::report::{Report, Resource};

use super::{Tag, Tone};

/// The object, its plan, the planned action and the provider, in one line.
pub fn resource_facts(report: &Report, resource: &Resource) -> String {
    let mut facts = Vec::new();
    facts.extend(resource.object.clone());
    if let Some(key) = &resource.deposed {
        facts.push(format!("deposed object {key}"));
    }
    if let Some(plan) = report.plans.iter().find(|plan| Some(plan.number) == resource.plan) {
        facts.push(format!("plan {} ({})", plan.number, plan.name));
    }
    facts.push(format!("Terraform says: {}", resource.action.label()));
    if !resource.provider.is_empty() {
        facts.push(resource.provider.clone());
    }
    if !resource.modelled {
        facts.push("no provider model".to_owned());
    }
    facts.join(" · ")
}

/// A tag for each part of the outcome that is known to happen.
pub fn outcome_tags(resource: &Resource) -> Vec<Tag> {
    let outcome = resource.outcome;
    let candidates = [
        (outcome.destroys, Tone::Danger, "Destroys or detaches"),
        (outcome.fails, Tone::Danger, "Apply fails"),
        (outcome.restarts, Tone::Caution, "Restarts"),
        (outcome.recurs, Tone::Plain, "Comes back in the next plan"),
    ];
    let mut tags = Vec::new();
    for (happens, tone, text) in candidates {
        if happens == Some(true) {
            tags.push(Tag::new(tone, text));
        }
    }
    tags
}
