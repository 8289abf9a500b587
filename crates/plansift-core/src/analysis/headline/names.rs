//! What the summary calls resources and their arguments.

use super::Shown;
use crate::engine::ResourceAnalysis;
use crate::quote;
use crate::report::{Finding, Step};

/// A resource's address, without the type where a model makes that plain.
pub(in crate::analysis) fn resource(part: &ResourceAnalysis) -> String {
    let resource = &part.resource;
    let short = resource.address.replacen(&format!("{}.", resource.type_name), "", 1);
    format!("`{}`", if resource.modelled { &short } else { &resource.address })
}

/// "`web`", "`web` and `db`", or "4 VMs".
pub(super) fn resources(parts: &[&ResourceAnalysis]) -> String {
    match parts {
        [only] => resource(only),
        [first, second] if resource(first) != resource(second) => quote::list(&[resource(first), resource(second)]),
        _ => quote::count(parts.len(), noun(parts)),
    }
}

/// The resources that some findings are on.
pub(in crate::analysis) fn places(findings: &[Shown]) -> String {
    resources(&distinct(findings.iter().map(|(part, _)| *part)))
}

/// Each resource once. Its repeats must follow one another, as they do in the order of the report.
pub(super) fn distinct<'a>(parts: impl Iterator<Item = &'a ResourceAnalysis>) -> Vec<&'a ResourceAnalysis> {
    let mut parts: Vec<_> = parts.collect();
    parts.dedup_by(|a, b| std::ptr::eq(*a, *b));
    parts
}

/// What all of the resources are, such as "VM".
pub(super) fn noun(parts: &[&ResourceAnalysis]) -> &'static str {
    match parts.first() {
        Some(first) if parts.iter().all(|it| it.resource.modelled && it.noun == first.noun) => first.noun,
        _ => "resource",
    }
}

/// The argument as it is written in its block: `cache` for `disk[1].cache`, and `disk` for `disk[1]`.
pub(super) fn argument(finding: &Finding) -> Option<String> {
    let runs_of_keys = finding.path.split(|step| step.key().is_none());
    let innermost = runs_of_keys.rev().find(|keys| !keys.is_empty())?;
    Some(format!("`{}`", Step::join(innermost)))
}

/// "`disk` of `web`", or "`web`" for a finding on the whole resource.
pub(super) fn attribute((part, judged): Shown) -> String {
    match judged.finding.path.first().and_then(Step::key) {
        Some(key) => format!("`{key}` of {}", resource(part)),
        None => resource(part),
    }
}
