//! Shows the same findings on many resources once.

use std::collections::HashMap;
use std::fmt::Write as _;

use plansift_core::report::{Finding, Resource};

/// Fewer resources than this are easier to read one by one.
const SMALLEST_GROUP: usize = 3;

/// What two resources must share to be shown as one: every verdict, and every value that changes.
///
/// Explanations and fixes are left out, because they quote each object's own ids. A card lets the reader choose whose to
/// see.
pub fn key(resource: &Resource, findings: &[&Finding]) -> String {
    let Resource {
        type_name,
        plan,
        action,
        outcome,
        ..
    } = resource;
    let mut key = format!("{type_name} {plan:?} {action:?} {outcome:?}");
    for finding in findings {
        let Finding {
            rule,
            source,
            cause,
            confidence,
            effect,
            loses,
            surprise,
            title,
            values,
            diff,
            accepted,
            ..
        } = finding;
        let verdict = (source, cause, confidence, effect, loses, surprise);
        let _ = write!(
            key,
            "\n{rule} {} {verdict:?} {title:?} {values:?} {diff:?} {accepted:?}",
            finding.path_text()
        );
    }
    key
}

/// Gathers the resources that have the same key, each group at the place of its first.
pub fn group(rows: &[(usize, String)]) -> Vec<Vec<usize>> {
    let mut sizes = HashMap::new();
    for (_, key) in rows {
        *sizes.entry(key.as_str()).or_insert(0) += 1_usize;
    }
    let mut places = HashMap::new();
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for (index, key) in rows {
        let is_shared = sizes[key.as_str()] >= SMALLEST_GROUP;
        let place = if is_shared {
            *places.entry(key.as_str()).or_insert(groups.len())
        } else {
            groups.len()
        };
        match groups.get_mut(place) {
            Some(group) => group.push(*index),
            None => groups.push(vec![*index]),
        }
    }
    groups
}
