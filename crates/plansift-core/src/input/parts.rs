//! A plan that was cut gives way to the whole one, if that is given too.
//!
//! What was cut off is unknown, and the plans of two units of one module look alike. So a part must name the same
//! objects as the whole, lie in the same folder, and hold no change that the whole lacks.

use memchr::memmem;
use rustc_hash::FxHashMap;

use super::plan_text::is_shown_in;
use super::{Contents, Input};
use crate::plan::{Counts, Plan, Resource};
use crate::report::{Action, Warning};
use crate::value::Value;

/// Each part is looked for in every other plan, so only this many are.
const MOST_PARTS: usize = 16;

/// The warnings of a plan of which only some was given. A targeted or errored plan is whole, and another plan.
const SIGNS_OF_A_CUT: [&str; 3] = ["fragment", "summary-mismatch", "damaged-text"];

/// How plan JSON and plan text start the id of an object that exists.
const ID_SIGNS: [&str; 4] = ["\"id\":\"", "\"id\": \"", "[id=", " id = \""];

/// Each item of a list is compared with each, so a longer one must be equal outright.
const LONGEST_LIST: usize = 64;

pub(super) fn superseded(part: &str, whole: &str) -> Warning {
    let message = format!("{part} holds only a part of the plan in {whole}, which takes its place.");
    Warning::new("superseded-plan", message)
}

/// For each input that is a damaged plan, the name of another that has all of its bytes, and more.
pub(super) fn find_cut_inputs<'a>(inputs: &[Input<'a>], contents: &[Contents]) -> Vec<Option<&'a str>> {
    let is_damaged =
        |own: &Contents| own.plans.iter().any(is_cut) || own.problems.iter().any(|(_, problem)| problem.loses_plan());
    let mut wholes = vec![None; inputs.len()];
    for at in (0..inputs.len())
        .filter(|at| is_damaged(&contents[*at]))
        .take(MOST_PARTS)
    {
        let mut others = inputs.iter().zip(contents).filter(|(_, own)| !own.plans.is_empty());
        let whole = others.find(|(other, _)| is_cut_from(&inputs[at], other));
        wholes[at] = whole.map(|(whole, _)| whole.name);
    }
    wholes
}

fn is_cut_from(part: &Input, whole: &Input) -> bool {
    let (piece, all) = (part.bytes.trim_ascii(), whole.bytes.trim_ascii());
    if piece.len() >= all.len() || folder(part) != folder(whole) {
        return false;
    }
    let names_object = ID_SIGNS
        .iter()
        .any(|sign| memmem::find(piece, sign.as_bytes()).is_some());
    (names_object || piece.len() >= all.len() / 2) && memmem::find(all, piece).is_some()
}

/// Removes each cut plan that a whole one has in another form, and says so. `positions` has each plan's input.
pub(super) fn drop_cut_plans(plans: &mut Vec<Plan>, positions: &mut Vec<usize>, inputs: &[Input]) -> Vec<Warning> {
    let cut = (0..plans.len()).filter(|at| is_cut(&plans[*at]));
    let cut: Vec<_> = cut.take(MOST_PARTS).collect();
    let mut warnings = Vec::new();
    for part in cut.into_iter().rev() {
        let is_its_whole = |whole: &usize| {
            let (own, other) = (positions[part], positions[*whole]);
            // The plans of one input are units of one run.
            let is_beside = own != other && folder(&inputs[own]) == folder(&inputs[other]);
            is_beside && !is_cut(&plans[*whole]) && is_part_of(&plans[part], &plans[*whole])
        };
        if let Some(whole) = (0..plans.len()).find(is_its_whole) {
            warnings.insert(0, superseded(&plans[part].name, &plans[whole].name));
            plans.remove(part);
            positions.remove(part);
        }
    }
    warnings
}

fn folder<'a>(input: &Input<'a>) -> &'a str {
    let name = input.name.trim_start_matches("./");
    name.rsplit_once(['/', '\\']).map_or("", |(folder, _)| folder)
}

fn is_cut(plan: &Plan) -> bool {
    let mut partial = plan.warnings.iter().filter(|warning| warning.partial).peekable();
    partial.peek().is_some() && partial.all(|warning| SIGNS_OF_A_CUT.contains(&warning.code.as_str()))
}

fn is_part_of(part: &Plan, whole: &Plan) -> bool {
    let lists_all = part.summary == Some(Counts::of(&part.resources));
    if !lists_all && part.resources.iter().all(|resource| resource.id().is_none()) {
        return false;
    }
    if part
        .summary
        .is_some_and(|counts| counts != Counts::of(&whole.resources))
    {
        return false;
    }
    let resources: FxHashMap<_, _> = whole
        .resources
        .iter()
        .map(|it| ((it.address, it.deposed), it))
        .collect();
    let outputs: FxHashMap<_, _> = whole.outputs.iter().map(|output| (output.name, output)).collect();
    let has_resources = part.resources.iter().all(|own| {
        let other = resources.get(&(own.address, own.deposed));
        other.is_some_and(|other| is_same_entry(own, other))
    });
    let has_outputs = part.outputs.iter().all(|own| {
        let other = outputs.get(own.name);
        other.is_some_and(|other| has_changes([own.before, own.after], [other.before, other.after]))
    });
    has_resources && has_outputs && (part.invocations.is_empty() || part.invocations == whole.invocations)
}

fn is_same_entry(part: &Resource, whole: &Resource) -> bool {
    let has_drift = match (part.drift, whole.drift) {
        (None, _) => true,
        (Some(_), None) => false,
        (Some(own), Some(other)) => has_changes([own.stored, own.read], [other.stored, other.read]),
    };
    // Text prints all drift before the first change, so a cut may come between a resource's two entries.
    let is_only_drift = part.drift.is_some() && part.action == Action::NoOp;
    if is_only_drift {
        return has_drift;
    }
    has_drift
        && (part.action, part.importing, part.previous_address)
            == (whole.action, whole.importing, whole.previous_address)
        && has_changes([part.before, part.after], [whole.before, whole.after])
}

/// Whether the whole has the values that the part shows before and after, and each difference between them.
fn has_changes(part: [Value; 2], whole: [Value; 2]) -> bool {
    let [before, after] = part.map(Value::bare);
    if !is_shown_in(before, whole[0]) || !is_shown_in(after, whole[1]) {
        return false;
    }
    if before == after {
        return true;
    }
    let keys = before.entries().iter().chain(after.entries());
    if matches!(before, Value::Map(_)) || matches!(after, Value::Map(_)) {
        return keys
            .map(|(key, _)| key)
            .all(|key| has_changes(part.map(|side| side.get(key)), whole.map(|side| side.get(key))));
    }
    if !before.items().is_empty() || !after.items().is_empty() {
        return has_items_of(before, after, whole) && has_items_of(after, before, [whole[1], whole[0]]);
    }
    let words = |value: Value| value.str().split_whitespace().collect::<String>();
    // A value that is added may have been masked by hand, or taken for a mask.
    let is_untold = after.is_hidden() || before.is_null() && after.is_unknown();
    let is_same_result = is_untold || after.is_zero() && whole[1].is_zero() || words(after) == words(whole[1]);
    whole[0] != whole[1] && is_same_result
}

/// Whether each item that `from` has more often than `to` is also rarer on the whole's second side.
fn has_items_of(from: Value, to: Value, whole: [Value; 2]) -> bool {
    if [from, to, whole[0], whole[1]]
        .iter()
        .any(|list| list.items().len() > LONGEST_LIST)
    {
        return from == whole[0] && to == whole[1];
    }
    from.items().iter().all(|item| {
        let count = |list: Value| list.items().iter().filter(|other| is_shown_in(*item, **other)).count();
        let lost = count(from).saturating_sub(count(to));
        lost <= count(whole[0]).saturating_sub(count(whole[1]))
    })
}
