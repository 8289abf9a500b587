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
    if let (Some(number), Some(name)) = (resource.plan, plan_name(report, resource)) {
        facts.push(format!("plan {number} ({name})"));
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

/// The address without the resource's type, where a model makes that plain.
pub fn short_address(resource: &Resource) -> String {
    if !resource.modelled {
        return resource.address.clone();
    }
    resource.address.replacen(&format!("{}.", resource.type_name), "", 1)
}

/// The name of the resource's plan, in a run that has several.
pub(crate) fn plan_name<'r>(report: &'r Report, resource: &Resource) -> Option<&'r str> {
    let plan = report.plans.iter().find(|plan| Some(plan.number) == resource.plan)?;
    Some(&plan.name)
}

/// The heading of the steps. With the log of an apply, they are no longer to come.
pub fn steps_heading(resource: &Resource) -> &'static str {
    match resource.progress {
        None => "What apply will do",
        Some(_) => "What apply was to do",
    }
}

/// A tag for each part of the outcome that is known to happen, and for harm that a model cannot rule out.
pub fn outcome_tags(resource: &Resource) -> Vec<Tag> {
    let outcome = resource.outcome;
    let mut tags = applying([
        (outcome.destroys == Some(true), Tone::Danger, "Destroys or detaches"),
        (outcome.fails == Some(true), Tone::Danger, "Apply fails"),
        (outcome.restarts == Some(true), Tone::Caution, "Restarts"),
    ]);
    tags.extend(doubt_tags(resource));
    tags
}

/// The part of the outcome that no finding's effect tells.
pub(super) fn doubt_tags(resource: &Resource) -> Vec<Tag> {
    let outcome = resource.outcome;
    // Without a model, the findings already say that the effect is unknown.
    let is_open = |fact: Option<bool>| resource.modelled && fact.is_none();
    applying([
        (is_open(outcome.destroys), Tone::Caution, "May destroy or detach"),
        (is_open(outcome.restarts), Tone::Caution, "May restart"),
        (outcome.recurs == Some(true), Tone::Plain, "Comes back in the next plan"),
    ])
}

fn applying(candidates: [(bool, Tone, &str); 3]) -> Vec<Tag> {
    let applying = candidates.into_iter().filter(|(applies, ..)| *applies);
    applying.map(|(_, tone, text)| Tag::new(tone, text)).collect()
}
