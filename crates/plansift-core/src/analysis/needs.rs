//! The missing inputs, and one command that collects them.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::engine::{Missing, ResourceAnalysis};
use crate::report::{Need, PlanInfo};

/// Where the records go, as with `plansift collect`.
const FOLDER: &str = "evidence";

/// Each missing input once, with every resource that it matters to, and the script that gets them all.
pub(super) fn merge(explained: &[ResourceAnalysis], plans: &[PlanInfo]) -> (Vec<Need>, Option<String>) {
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
    let mut in_order = vec![&json; needs.len()];
    for (missing, at) in positions {
        in_order[at] = missing;
    }
    (needs, script(&in_order))
}

/// Each record has a file of its own. A later round then keeps what earlier ones got, and a record that is fetched
/// again takes the place of the old one, with which it would conflict.
fn script(all: &[&Missing]) -> Option<String> {
    let json = Missing::plan_json();
    let mut lines = Vec::new();
    if all.contains(&&json) {
        lines.push(format!("{} > {}", json.command, json.file));
    }
    let mut files = FxHashSet::default();
    for Missing { command, file, .. } in all.iter().filter(|missing| ***missing != json) {
        if files.is_empty() {
            // A record may hold passwords.
            lines.push(format!("mkdir -p -m 700 {FOLDER}"));
        }
        if files.insert(file) {
            lines.push(format!("{command} > {FOLDER}/{file}"));
        }
    }
    (!lines.is_empty()).then(|| lines.join("\n"))
}
