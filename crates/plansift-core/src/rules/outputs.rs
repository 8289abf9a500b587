//! What a plan changes outside its resources: outputs, and the actions that it invokes.

use bumpalo::Bump;

use super::blank::differs_only_by_empties;
use crate::engine::{Answer, Change, Compared, Context, Diagnosis, Does, ResourceSpec, Rule, Step};
use crate::plan::{Plan, Resource};
use crate::quote;
use crate::report::{Action, Cause};
use crate::value::Value;

/// What stands in a resource's `source` for these two, which no provider owns.
const OUTPUT_SOURCE: &str = "(output)";
const ACTION_SOURCE: &str = "(action)";

pub(super) static OUTPUTS: ResourceSpec = ResourceSpec {
    fits: |resource| resource.source == OUTPUT_SOURCE,
    is_modelled: false,
    whole_change: Some(|_| Step::unlisted(Does::StateOnly, OUTPUT.apply).recurs(Answer::Unknown)),
    object_rules: &[&OUTPUT],
    ..ResourceSpec::PLAIN
};

pub(super) static ACTIONS: ResourceSpec = ResourceSpec {
    fits: |resource| resource.source == ACTION_SOURCE,
    is_modelled: false,
    whole_change: Some(|_| Step::unlisted(Does::Unknown, INVOCATION.apply)),
    object_rules: &[&INVOCATION],
    ..ResourceSpec::PLAIN
};

static OUTPUT: Rule = Rule {
    id: "general/output",
    title: "An output changes",
    seen: "An output of the root module is added, removed or given another value.",
    why: "Its block was edited, or a value that it is made from changes.",
    apply: "It stores the value in state, where other configurations and scripts may read it.",
    check: output,
    ..Rule::PLAIN
};

static INVOCATION: Rule = Rule {
    id: "general/action",
    title: "Apply invokes an action",
    seen: "The plan lists an action invocation.",
    why: "A resource's `action_trigger` fires, or `-invoke` asks for it.",
    apply: "It runs the provider's action, which can do anything and is not recorded in state.",
    fix: "Read what the action does in its provider's documentation.",
    check: invocation,
    ..Rule::PLAIN
};

/// Each changed output, and each action however often it runs, as a resource of its own.
pub(crate) fn as_resources<'a>(plan: &Plan<'a>, arena: &'a Bump) -> Vec<Resource<'a>> {
    let mut resources = Vec::new();
    for output in plan.outputs.iter().filter(|output| output.action != Action::NoOp) {
        let address = arena.alloc_str(&format!("output.{}", output.name));
        resources.push(Resource {
            action: output.action,
            provider: "terraform",
            source: OUTPUT_SOURCE,
            before: output.before,
            after: output.after,
            ..Resource::new(address, "output", output.name)
        });
    }
    let mut invoked = plan.invocations.clone();
    invoked.sort_unstable();
    for runs in invoked.chunk_by(|a, b| a == b) {
        let own = runs[0].rsplit_once("action.").map_or(runs[0], |(_, rest)| rest);
        let (type_name, name) = own.split_once('.').unwrap_or((own, ""));
        resources.push(Resource {
            action: Action::Other,
            source: ACTION_SOURCE,
            // An action has no values, so this holds how often it runs.
            after: Value::Number(arena.alloc_str(&runs.len().to_string())),
            ..Resource::new(runs[0], type_name, name)
        });
    }
    resources
}

fn output(change: &Change, cx: &Context) -> Option<Diagnosis> {
    let (cause, verb, why) = match cx.resource.action {
        Action::Create => (
            Cause::Requested,
            "is added",
            "The configuration has it, and state does not.",
        ),
        Action::Delete => (
            Cause::Requested,
            "is removed",
            "It has left the configuration, or its value is now null.",
        ),
        _ if change.after.holds_unknown() => (
            Cause::Computed,
            "is not known until apply",
            "It waits for another change.",
        ),
        _ if differs_only_by_empties(change) => (
            Cause::Computed,
            "keeps its value",
            "Only its form or its sensitive mark changes.",
        ),
        _ => (Cause::Computed, "changes", OUTPUT.why),
    };
    let diagnosis = Diagnosis::likely(cause, why).title(format!("The output {verb}"));
    Some(diagnosis.values(change, cx, Compared::planned(change.before, change.after)))
}

fn invocation(change: &Change, _: &Context) -> Option<Diagnosis> {
    let title = match change.after.str().parse() {
        Ok(runs @ 2..) => format!("The action runs {}", quote::count(runs, "time")),
        _ => "The action runs".to_owned(),
    };
    Some(Diagnosis::likely(Cause::Requested, INVOCATION.why).title(title))
}
