//! Finds the deleted resources that a plan creates again under another address.

use rustc_hash::FxHashMap;

use crate::diff::equal_where;
use crate::plan::{Plan, Resource};
use crate::report::Action;
use crate::value::Value;

/// How many different sets of arguments are tried for one type, and how many look-alikes for one create.
const MOST_TRIED: usize = 16;

/// The deleted resources of one type.
#[derive(Default)]
struct Deleted<'a> {
    positions: Vec<usize>,
    /// For each set of arguments that a new resource gives, the deleted ones by their values for those arguments.
    by_arguments: FxHashMap<Vec<&'a str>, FxHashMap<Vec<&'a str>, Vec<usize>>>,
}

/// The position in the plan of each half of a rename, by the other half's address.
pub(super) fn find(plan: &Plan) -> FxHashMap<String, usize> {
    let all = &plan.resources;
    let with_action = |action| {
        (0..all.len()).filter(move |at| {
            let resource = &all[*at];
            resource.action == action && !resource.is_data && resource.deposed.is_none() && resource.deferred.is_none()
        })
    };
    let mut deleted: FxHashMap<&str, Deleted> = FxHashMap::default();
    for old in with_action(Action::Delete) {
        deleted.entry(all[old].type_name).or_default().positions.push(old);
    }
    let mut partners = FxHashMap::default();
    for new in with_action(Action::Create).filter(|new| all[*new].drift.is_none()) {
        let Some(same_type) = deleted.get_mut(all[new].type_name) else {
            continue;
        };
        let Some(alike) = same_type.alike(all, all[new].after) else {
            continue;
        };
        let fits = |old: usize| !partners.contains_key(all[old].address) && is_twin(&all[old], &all[new]);
        let mut tried = (0..alike.len()).rev().take(MOST_TRIED);
        if let Some(at) = tried.find(|at| fits(alike[*at])) {
            let old = alike.remove(at);
            partners.insert(all[old].address.to_owned(), new);
            partners.insert(all[new].address.to_owned(), old);
        }
    }
    partners
}

impl<'a> Deleted<'a> {
    /// Those that have every plain value that the new object is given, the first one last.
    fn alike(&mut self, all: &[Resource<'a>], new: Value<'a>) -> Option<&mut Vec<usize>> {
        let given = new
            .entries()
            .iter()
            .filter(|(_, value)| value.text().is_some() && !value.is_zero());
        let arguments: Vec<&str> = given.map(|(key, _)| *key).collect();
        let values = |object: Value<'a>| arguments.iter().map(|key| object.get(key).str()).collect::<Vec<_>>();
        if !self.by_arguments.contains_key(&arguments) && self.by_arguments.len() < MOST_TRIED {
            let by_values = self.by_arguments.entry(arguments.clone()).or_default();
            for old in self.positions.iter().rev() {
                by_values.entry(values(all[*old].before)).or_default().push(*old);
            }
        }
        self.by_arguments.get_mut(&arguments)?.get_mut(&values(new))
    }
}

/// Whether all that is known of the new object holds for the old one, and there is something to go by.
fn is_twin(old: &Resource, new: &Resource) -> bool {
    let excused = |a: Value, b: Value| b.is_unknown() || a.is_hidden() || b.is_hidden() || a.is_zero() && b.is_zero();
    let has_text = new
        .after
        .any(&|part| matches!(part, Value::Text(text) if !text.is_empty()));
    has_text && equal_where(old.before, new.after, &excused)
}
