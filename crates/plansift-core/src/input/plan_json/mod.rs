//! Reads the JSON of `terraform show -json`.
//!
//! Most of a plan repeats itself, so the first pass only finds where each resource's values lie. Each distinct value is
//! then built once, on as many threads as there are.

mod change;
mod marks;
mod state;
mod warnings;

use rustc_hash::{FxHashMap, FxHashSet};

use self::change::{Builder, Entries};
use crate::input::Arenas;
use crate::plan::{Configuration, Plan, Resource};
use crate::secrets::Signs;
use crate::syntax::Fault;
use crate::syntax::json::Shape::{self, Keys, Raw};
use crate::threads::Threads;
use crate::value::Value;

/// What the first pass builds of any JSON document, since it may turn out to be a plan.
pub(crate) static SHAPE: Shape = Keys(&[
    ("planned_values", &Raw),
    ("resource_changes", &ENTRY),
    ("resource_drift", &ENTRY),
    ("deferred_changes", &Keys(&[("resource_change", &ENTRY)])),
    ("prior_state", &Keys(&[("values", &Keys(&[("root_module", &MODULE)]))])),
    ("relevant_attributes", &Raw),
    ("change", &CHANGE),
]);
static ENTRY: Shape = Keys(&[("change", &CHANGE)]);
static CHANGE: Shape = Keys(&[
    ("before", &Raw),
    ("after", &Raw),
    ("after_unknown", &Raw),
    ("before_sensitive", &Raw),
    ("after_sensitive", &Raw),
]);
static MODULE: Shape = Keys(&[
    ("resources", &Keys(&[("values", &Raw), ("sensitive_values", &Raw)])),
    ("child_modules", &MODULE),
]);

/// How many resources a thread takes at a time. Each batch builds its trees of marks anew.
const BATCH: usize = 128;

/// Reads a document that was parsed to [`SHAPE`].
pub(crate) fn read<'a>(
    name: &str,
    root: Value<'a>,
    threads: Threads,
    arenas: &'a Arenas,
    signs: Signs,
) -> Result<Plan<'a>, Fault> {
    let redacted = root.has("plan_format_version");
    let entries = join(root.get("resource_changes").items(), root.get("resource_drift").items());
    let mut plan = Plan {
        name: name.to_owned(),
        terraform_version: root.get("terraform_version").text(),
        timestamp: root.get("timestamp").text(),
        resources: resources(&entries, redacted, threads, arenas, signs)?,
        configuration: Configuration::new(root.get("configuration")),
        variables: root.get("variables"),
        ..Plan::default()
    };
    let mut builder = Builder::new(arenas.local(), signs, redacted);
    for deferred in root.get("deferred_changes").items() {
        let resource = builder.resource(Entries {
            change: deferred.get("resource_change"),
            drift: Value::Null,
        })?;
        plan.resources.push(Resource {
            deferred: Some(deferred.get("reason").text().unwrap_or("unknown")),
            ..resource
        });
    }
    let state = root.get("prior_state").get("values");
    let declared = root.get("configuration").get("root_module").get("outputs");
    for (name, change) in root.get("output_changes").entries() {
        // Before 0.15, only the configuration and the state say that an output is sensitive.
        let flagged = [*change, declared.get(name), state.get("outputs").get(name)];
        plan.outputs
            .push(builder.output(name, *change, flagged.iter().any(|at| at.get("sensitive").is_true())));
    }
    for invocation in root.get("action_invocations").items() {
        plan.invocations.push(invocation.get("address").str());
        plan.unlisted
            .push(builder.masked(invocation.get("config_values"), invocation.get("config_sensitive")));
    }
    for (_, output) in state.get("outputs").entries() {
        plan.unlisted
            .push(builder.masked(output.get("value"), output.get("sensitive")));
    }
    let listed: FxHashSet<_> = plan.resources.iter().map(|resource| resource.address).collect();
    let is_refresh_only = root.get("resource_changes").items().is_empty();
    let left_out = state::add_unlisted(
        state.get("root_module"),
        &listed,
        is_refresh_only,
        &mut builder,
        &mut plan,
    )?;
    plan.warnings = warnings::of(root, &plan, left_out);
    Ok(plan)
}

/// Reads entries that were cut out of `resource_changes`, as with `jq`.
pub(crate) fn read_loose<'a>(
    name: &str,
    changes: &[Value<'a>],
    arenas: &'a Arenas,
    signs: Signs,
) -> Result<Plan<'a>, Fault> {
    let resources = resources(&join(changes, &[]), false, Threads::One, arenas, signs)?;
    let message = format!(
        "{name} holds only some entries of a plan, which may change more. \
         Give all of the output of `terraform show -json tfplan`."
    );
    Ok(Plan {
        name: name.to_owned(),
        resources,
        warnings: vec![super::notices::partial("fragment", message)],
        ..Plan::default()
    })
}

/// Pairs each change with its drift. A refresh-only plan has drift alone.
fn join<'a>(changes: &[Value<'a>], drift: &[Value<'a>]) -> Vec<Entries<'a>> {
    let key = |entry: &Value<'a>| (entry.get("address").str(), entry.get("deposed").str());
    let mut entries: Vec<_> = changes
        .iter()
        .map(|change| Entries {
            change: *change,
            drift: Value::Null,
        })
        .collect();
    if drift.is_empty() {
        return entries;
    }
    let positions: FxHashMap<_, usize> = changes.iter().map(key).zip(0..).collect();
    for drifted in drift {
        match positions.get(&key(drifted)) {
            Some(&at) => entries[at].drift = *drifted,
            None => entries.push(Entries {
                change: Value::Null,
                drift: *drifted,
            }),
        }
    }
    entries
}

fn resources<'a>(
    entries: &[Entries<'a>],
    redacted: bool,
    threads: Threads,
    arenas: &'a Arenas,
    signs: Signs,
) -> Result<Vec<Resource<'a>>, Fault> {
    let built = threads.map(entries.chunks(BATCH), |batch| {
        let mut builder = Builder::new(arenas.local(), signs, redacted);
        batch
            .iter()
            .map(|entries| builder.resource(*entries))
            .collect::<Result<Vec<_>, _>>()
    });
    let mut resources = Vec::with_capacity(entries.len());
    for batch in built {
        resources.append(&mut batch?);
    }
    Ok(resources)
}
