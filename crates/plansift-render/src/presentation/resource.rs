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

/// A tag for each part of the outcome that is known to happen, and for harm that a model cannot rule out.
pub fn outcome_tags(resource: &Resource) -> Vec<Tag> {
    let outcome = resource.outcome;
    // Without a model, the findings already say that the effect is unknown.
    let is_open = |fact: Option<bool>| resource.modelled && fact.is_none();
    let candidates = [
        (outcome.destroys == Some(true), Tone::Danger, "Destroys or detaches"),
        (outcome.fails == Some(true), Tone::Danger, "Apply fails"),
        (outcome.restarts == Some(true), Tone::Caution, "Restarts"),
        (is_open(outcome.destroys), Tone::Caution, "May destroy or detach"),
        (is_open(outcome.restarts), Tone::Caution, "May restart"),
        (outcome.recurs == Some(true), Tone::Plain, "Comes back in the next plan"),
    ];
    let mut tags = Vec::new();
    for (applies, tone, text) in candidates {
        if applies {
            tags.push(Tag::new(tone, text));
        }
    }
    tags
}
