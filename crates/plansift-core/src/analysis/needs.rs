//! The missing inputs, and one command that collects them.

use rustc_hash::FxHashMap;

use crate::engine::{Missing, ResourceAnalysis};
use crate::report::{Need, PlanInfo};

/// Each missing input once, with every resource that it matters to.
pub(super) fn merge(explained: &[ResourceAnalysis], plans: &[PlanInfo]) -> Vec<Need> {
    let need = |missing: &Missing, why: &str| Need {
        what: missing.what.clone(),
        why: format!("It would show {why}."),
        command: missing.command.clone(),
        addresses: Vec::new(),
    };
    let json = Missing::plan_json();
    let (mut needs, mut positions) = (Vec::new(), FxHashMap::default());
    if plans.iter().any(|plan| plan.from_text) {
        positions.insert(&json, 0);
        needs.push(need(&json, "the unchanged values, what the refresh read and the configuration, which turn likely findings into proven ones"));
    }
    for part in explained {
        for crate::engine::Need { missing, why } in &part.needs {
            let at = *positions.entry(missing).or_insert_with(|| {
                needs.push(need(missing, why));
                needs.len() - 1
            });
            needs[at].addresses.push(part.resource.address.clone());
        }
    }
    needs
}

/// One script for all the needs. A new plan goes to a file of its own, since it takes the place of the old one.
pub(super) fn script(needs: &[Need]) -> Option<String> {
    let json = Missing::plan_json().command;
    let (plans, records): (Vec<_>, Vec<_>) = needs
        .iter()
        .map(|need| need.command.as_str())
        .partition(|command| *command == json);
    let records = match records[..] {
        [] => None,
        [only] => Some(format!("{only} > records.txt")),
        _ => Some(format!("{{\n  {}\n}} > records.txt", records.join("\n  "))),
    };
    let lines: Vec<_> = plans
        .first()
        .map(|command| format!("{command} > plan.json"))
        .into_iter()
        .chain(records)
        .collect();
    (!lines.is_empty()).then(|| lines.join("\n"))
}
