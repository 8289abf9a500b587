//! A plan that is given twice counts once, however each copy is laid out.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::mem::discriminant;

use rustc_hash::FxHashMap;

use crate::plan::Plan;
use crate::report::Warning;
use crate::value::Value;

/// Removes each plan that repeats an earlier one, and says so. `inputs` has the position of each plan's input.
pub(super) fn drop_repeats(plans: &mut Vec<Plan>, inputs: &[usize]) -> Vec<Warning> {
    if plans.len() < 2 {
        return Vec::new();
    }
    let mut firsts = FxHashMap::default();
    let (mut warnings, mut keeps) = (Vec::new(), Vec::new());
    for (at, plan) in plans.iter().enumerate() {
        let first = *firsts.entry(fingerprint(plan)).or_insert(at);
        // With no time stamp, two units of one log can look the same, and so can two plans that change nothing.
        let may_be_another = plan.timestamp.is_none() && (plan.resources.is_empty() || inputs[first] == inputs[at]);
        let is_repeat = first != at && !may_be_another && content(plan) == content(&plans[first]);
        if is_repeat {
            let message = format!(
                "{} holds the same plan as {}, so it counts once.",
                plan.name, plans[first].name
            );
            warnings.push(Warning::new("repeated-plan", message));
        }
        keeps.push(!is_repeat);
    }
    let mut keeps = keeps.into_iter();
    plans.retain(|_| keeps.next() == Some(true));
    warnings
}

/// Keeps all that is written to it, so that two plans are compared exactly.
#[derive(Default, PartialEq)]
struct Content(Vec<u8>);

impl Hasher for Content {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend(bytes);
    }

    fn finish(&self) -> u64 {
        self.0.len() as u64
    }
}

fn content(plan: &Plan) -> Content {
    let mut content = Content::default();
    write_plan(plan, &mut content);
    content
}

fn fingerprint(plan: &Plan) -> u64 {
    let mut hasher = DefaultHasher::new();
    write_plan(plan, &mut hasher);
    hasher.finish()
}

fn write_plan(plan: &Plan, out: &mut impl Hasher) {
    (
        plan.from_text,
        plan.timestamp,
        plan.terraform_version,
        &plan.invocations,
    )
        .hash(out);
    write_value(plan.variables, out);
    for warning in &plan.warnings {
        warning.code.hash(out);
    }
    for resource in &plan.resources {
        (
            resource.address,
            resource.previous_address,
            resource.deposed,
            resource.deferred,
        )
            .hash(out);
        (discriminant(&resource.action), resource.reason, &resource.replace_paths).hash(out);
        (
            resource.importing,
            resource.creates_first,
            resource.forgets_old,
            resource.is_mistyped,
        )
            .hash(out);
        for side in resource.sides() {
            write_value(side, out);
        }
    }
    for output in &plan.outputs {
        output.name.hash(out);
        write_value(output.before, out);
        write_value(output.after, out);
    }
}

fn write_value(value: Value, out: &mut impl Hasher) {
    discriminant(&value).hash(out);
    match value {
        Value::Secret(inner) => write_value(*inner, out),
        Value::List(items) => {
            items.len().hash(out);
            for item in items {
                write_value(*item, out);
            }
        }
        Value::Map(map) => {
            map.entries().len().hash(out);
            for (key, part) in map.entries() {
                key.hash(out);
                write_value(*part, out);
            }
        }
        _ => value.text().hash(out),
    }
}
