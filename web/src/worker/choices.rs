//! The choices of the menus for module and type.

use std::collections::HashMap;

use plansift_core::report::Resource;

/// The most choices that a menu offers. Search reaches the rest.
const MOST_CHOICES: usize = 100;

/// The resource's module without its instance keys, so that the copies made by `for_each` are one choice.
pub fn module_of(resource: &Resource) -> String {
    let Some(module) = &resource.module else {
        return "root module".to_owned();
    };
    let (mut in_key, mut in_quotes, mut escaped) = (false, false, false);
    let outside_keys = |&c: &char| {
        let was_in_key = in_key;
        match c {
            _ if escaped => escaped = false,
            '\\' => escaped = in_quotes,
            '"' => in_quotes = !in_quotes,
            '[' | ']' if !in_quotes => in_key = c == '[',
            _ => {}
        }
        !was_in_key && !in_key
    };
    module.chars().filter(outside_keys).collect()
}

pub fn most_common(names: Vec<String>) -> Vec<String> {
    let mut counts = HashMap::new();
    for name in &names {
        *counts.entry(name.as_str()).or_insert(0) += 1_usize;
    }
    let mut counts: Vec<_> = counts
        .into_iter()
        .map(|(name, count)| (names.len() - count, name))
        .collect();
    counts.sort_unstable();
    counts
        .into_iter()
        .take(MOST_CHOICES)
        .map(|(_, name)| name.to_owned())
        .collect()
}
