//! Gives a finding its file, its line and its trail.

use super::find::{self, PathEnd};
use super::instances::Instances;
use super::modules::{Declared, Resolved};
use super::trail;
use crate::quote;
use crate::report::{Finding, Location, Source, Step};
use crate::value::Value;

pub(super) fn locate<'s>(finding: &Finding, resolved: &Resolved<'s>, instances: &Instances<'_, 's>) -> Location {
    let path = if resolved.is_call { &[] } else { &finding.path[..] };
    let declared = block_that_sets(path, resolved);
    let end = path_end(finding, path, declared, instances);
    let mut parts = Vec::new();
    if resolved.is_call {
        parts.push("this is the call of its module, whose files were not given".to_owned());
    } else if let Some(trail) = trail::describe(finding, resolved, declared, &end, instances) {
        parts.push(format!("`{}`: {trail}", finding.path_text()));
    }
    let count = instances.count(resolved.declared);
    if count > 1 {
        // Plan text leaves out the instances that do not change.
        let bound = if instances.plan(finding).from_text {
            "at least "
        } else {
            ""
        };
        parts.push(format!("shared by {bound}{}", quote::count(count, "instance")));
    }
    Location {
        file: declared.file.name.clone(),
        line: declared.file.line_of(end.offset),
        trail: (!parts.is_empty()).then(|| parts.join("; ")),
    }
}

/// An override file's block if that sets the attribute, and otherwise the resource's own.
fn block_that_sets<'s>(path: &[Step], resolved: &Resolved<'s>) -> Declared<'s> {
    if let (Some(overriding), Some(Step::Key(name))) = (resolved.overridden, path.first()) {
        let body = &overriding.block.body;
        if body.argument(name).is_some() || !body.blocks_of(name).is_empty() {
            return overriding;
        }
    }
    resolved.declared
}

fn path_end<'s>(finding: &Finding, path: &[Step], declared: Declared<'s>, instances: &Instances) -> PathEnd<'s> {
    let (before, after) = match instances.resource(finding) {
        Some(resource) => (resource.existing(), resource.after),
        None => (Value::Unknown, Value::Unknown),
    };
    let is_removal = match path.split_last() {
        Some((Step::Index(_), list)) => after.walk(list).items().len() < before.walk(list).items().len(),
        _ => false,
    };
    let is_in_state = is_removal || finding.source == Source::Refresh;
    let values = if is_in_state { before } else { after };
    find::follow(declared.block, path, values, is_removal)
}
