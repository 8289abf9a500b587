//! Which changes force a replacement, and which only come along.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Change, ChangeKind, Context, Forces, Written};
use crate::report::Source;
use crate::value::{PathStep, Value};

/// Marks the changes that force the replacement, and drops those that are only its result.
pub(super) fn mark<'a>(changes: &mut Vec<Change<'a>>, cx: &Context<'a>) {
    let mut by_attribute: FxHashMap<String, Vec<usize>> = FxHashMap::default();
    for (at, change) in changes.iter().enumerate() {
        by_attribute.entry(change.attribute().to_owned()).or_default().push(at);
    }
    // Indices are left out of the paths, since a step into a set has none that could be trusted.
    let mut seen = FxHashSet::default();
    for path in &cx.resource.replace_paths {
        let names: Vec<&str> = path.iter().filter_map(PathStep::key).collect();
        if names.is_empty() || !seen.insert(names.clone()) {
            continue;
        }
        let mut under = by_attribute.get(names[0]).cloned().unwrap_or_default();
        under.retain(|at| changes[*at].names().zip(&names).all(|(a, b)| a == *b));
        if under.is_empty() {
            under.push(changes.len());
            changes.push(Change::new(
                Source::Plan,
                path.clone(),
                cx.spec.row(path),
                Value::Hidden,
                Value::Hidden,
            ));
        }
        for at in culprits(changes, under, cx) {
            changes[at].forces = Forces::Yes;
        }
    }
    let is_told = |change: &Change| change.row.is_listed() || !change.is_default(cx);
    changes.retain(|change| change.replaces() || is_known_edit(change) && is_told(change));
    if cx.resource.is_replaced_untold() {
        let is_known = changes.iter().any(|change| change.row.replaces);
        for change in changes.iter_mut().filter(|change| change.row.replaces || !is_known) {
            change.forces = if is_known { Forces::Yes } else { Forces::Maybe };
        }
    }
}

/// Of the changes under a path that forces a replacement, those that may be the reason.
fn culprits(changes: &[Change], mut under: Vec<usize>, cx: &Context) -> Vec<usize> {
    let is_written = |change: &Change| change.kind != ChangeKind::Blank && matches!(cx.written(change), Written::As(_));
    let tests: [&dyn Fn(&Change) -> bool; 3] = [
        &|change| is_known_edit(change) && change.row.replaces,
        &is_known_edit,
        &is_written,
    ];
    for test in tests {
        if under.iter().any(|at| test(&changes[*at])) {
            under.retain(|at| test(&changes[*at]));
            return under;
        }
    }
    under.sort_by_key(|at| changes[*at].kind == ChangeKind::Blank);
    under.truncate(1);
    under
}

/// A replacement turns every computed value unknown and every stored zero null. An edit is what is left.
fn is_known_edit(change: &Change) -> bool {
    let is_blank = !change.is_block() && crate::diff::equal_but_for_zeros(change.before, change.after);
    change.simulated.is_some() || !is_blank && !change.after.is_unknown()
}
