//! A folder often holds one plan both as JSON and as text. It is explained once, from the JSON.

use rustc_hash::FxHashMap;

use crate::plan::{Plan, Resource};
use crate::report::Action;
use crate::value::Value;

/// How many elements of a list are searched for a printed one.
const MAX_CANDIDATES: usize = 64;

/// Removes each whole plan text that shows the same changes as one of the JSON plans.
pub(crate) fn drop_printed_copies(plans: &mut Vec<Plan>) {
    if plans.iter().all(|plan| plan.from_text) || plans.iter().all(|plan| !plan.from_text) {
        return;
    }
    let mut originals: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for (names, changes) in plans.iter().filter(|plan| !plan.from_text).map(changes) {
        originals.entry(names).or_default().push(changes);
    }
    let is_copy = |plan: &Plan| {
        if !plan.from_text || plan.warnings.iter().any(|warning| warning.partial) {
            return false;
        }
        let (names, printed) = changes(plan);
        let is_original = |whole: &Vec<&Resource>| printed.iter().zip(whole).all(|(text, json)| agree(text, json));
        originals.get(&names).into_iter().flatten().any(is_original)
    };
    let mut copies = plans.iter().map(is_copy).collect::<Vec<_>>().into_iter();
    plans.retain(|_| copies.next() != Some(true));
}

/// The names of everything that a plan changes, and the resources among that, both in order.
fn changes<'p, 'a>(plan: &'p Plan<'a>) -> (Vec<&'a str>, Vec<&'p Resource<'a>>) {
    let mut resources: Vec<_> = plan
        .resources
        .iter()
        .filter(|resource| resource.action != Action::NoOp)
        .collect();
    resources.sort_unstable_by_key(|resource| (resource.address, resource.deposed));
    let outputs = plan
        .outputs
        .iter()
        .filter(|output| output.action != Action::NoOp)
        .map(|output| output.name);
    let mut names: Vec<_> = resources
        .iter()
        .map(|resource| resource.address)
        .chain(outputs)
        .collect();
    names.sort_unstable();
    (names, resources)
}

fn agree(text: &Resource, json: &Resource) -> bool {
    text.action == json.action && is_shown_in(text.before, json.before) && is_shown_in(text.after, json.after)
}

/// Whether every value that the text prints exactly is in the JSON too.
pub(crate) fn is_shown_in(printed: Value, whole: Value) -> bool {
    match printed.bare() {
        // Heredocs and JSON are reformatted.
        Value::Text(text) if text.contains('\n') || text.starts_with(['{', '[']) => true,
        Value::Text(_) | Value::Number(_) | Value::Bool(_) => {
            printed.text() == whole.text() || printed.is_zero() && whole.is_zero()
        }
        Value::Map(map) => map
            .entries()
            .iter()
            .all(|(key, part)| is_shown_in(*part, whole.get(key))),
        // OpenTofu prints a list of blocks that is unknown as one block, of unknown values that were all unset before.
        Value::List(_) if whole.is_unknown() => true,
        Value::List([Value::Map(block)]) if block.entries().iter().all(|(_, part)| part.is_null()) => true,
        // A single block is an object in the JSON.
        Value::List([block]) if matches!(whole.bare(), Value::Map(_)) => is_shown_in(*block, whole),
        // Positions are lost, and a search through long lists would take quadratic time.
        Value::List(items) => {
            let candidates = whole.items();
            items.iter().all(|item| {
                item.is_hidden()
                    || candidates
                        .iter()
                        .take(MAX_CANDIDATES)
                        .any(|own| is_shown_in(*item, *own))
            })
        }
        _ => true,
    }
}
