//! Which resources can be shown as one.

use std::collections::HashMap;
use std::mem::{Discriminant, discriminant};

use plansift_core::report::{
    Action, Cause, Column, Confidence, Effect, Fate, Finding, LineChange, Loss, Resource, Source, Step,
};

/// Fewer resources than this are easier to read one by one.
const SMALLEST_GROUP: usize = 3;

/// Gathers the resources whose harm and values are equal, and gives the positions in `listed` of each group's members.
/// A group stands where its first member did.
pub fn group_equal(listed: &[(&Resource, Vec<&Finding>)]) -> Vec<Vec<usize>> {
    let keys: Vec<_> = listed
        .iter()
        .map(|(resource, findings)| ResourceKey::new(resource, findings))
        .collect();
    let mut members: HashMap<&ResourceKey, Vec<usize>> = HashMap::new();
    for (position, key) in keys.iter().enumerate() {
        members.entry(key).or_default().push(position);
    }
    let mut groups = Vec::new();
    for (position, key) in keys.iter().enumerate() {
        let equals = &members[key];
        if equals.len() < SMALLEST_GROUP {
            groups.push(vec![position]);
        } else if equals[0] == position {
            groups.push(equals.clone());
        }
    }
    groups
}

/// What the members of a group share. Explanations and fixes are left out, because they quote each object's own ids.
#[derive(PartialEq, Eq, Hash)]
struct ResourceKey<'r> {
    type_name: &'r str,
    plan: Option<usize>,
    action: Discriminant<Action>,
    outcome: [Option<bool>; 4],
    steps: Vec<Effect>,
    fates: Vec<Discriminant<Fate>>,
    findings: Vec<FindingKey<'r>>,
}

#[derive(PartialEq, Eq, Hash)]
struct FindingKey<'r> {
    rule: &'r str,
    path: &'r [Step],
    source: Source,
    cause: Cause,
    confidence: Confidence,
    effect: Effect,
    loses: Option<Loss>,
    surprise: bool,
    title: &'r str,
    values: Vec<(Discriminant<Column>, &'r str)>,
    diff: Vec<(Discriminant<LineChange>, &'r str)>,
    accepted: Option<&'r str>,
    location: Option<(&'r str, usize)>,
}

impl<'r> ResourceKey<'r> {
    fn new(resource: &'r Resource, findings: &[&'r Finding]) -> Self {
        let outcome = resource.outcome;
        Self {
            type_name: &resource.type_name,
            plan: resource.plan,
            action: discriminant(&resource.action),
            outcome: [outcome.destroys, outcome.restarts, outcome.fails, outcome.recurs],
            steps: resource.steps.iter().map(|step| step.effect).collect(),
            fates: resource
                .devices
                .iter()
                .map(|device| discriminant(&device.fate))
                .collect(),
            findings: findings.iter().map(|finding| FindingKey::new(finding)).collect(),
        }
    }
}

impl<'r> FindingKey<'r> {
    fn new(finding: &'r Finding) -> Self {
        let columns = finding.values.iter().flat_map(|values| values.columns());
        let lines = finding.diff.iter();
        Self {
            rule: &finding.rule,
            path: &finding.path,
            source: finding.source,
            cause: finding.cause,
            confidence: finding.confidence,
            effect: finding.effect,
            loses: finding.loses,
            surprise: finding.surprise,
            title: &finding.title,
            values: columns.map(|(column, value)| (discriminant(&column), value)).collect(),
            diff: lines
                .map(|line| (discriminant(&line.change), line.text.as_str()))
                .collect(),
            accepted: finding.accepted.as_deref(),
            location: finding.location.as_ref().map(|own| (own.file.as_str(), own.line)),
        }
    }
}
