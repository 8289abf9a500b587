//! What a plan changes outside its resources: outputs, and the actions that it invokes.

use super::PLAIN;
use crate::diff::equal_where;
use crate::plan::{Output, Resource};
use crate::providers::generic::case::with_diff;
use crate::quote;
use crate::report::{Action, Cause, Effect, Outcome, Source};
use crate::sheet::{Context, Draft, Parties, Rule, Sheet};

pub(super) static OUTPUT: Rule = Rule {
    id: "general/output",
    title: "An output changes",
    seen: "An output of the root module is added, removed or given another value.",
    why: "Its block was edited, or a value that it is made from changes.",
    apply: "It stores the value in state, where other configurations and scripts may read it.",
    ..PLAIN
};

pub(super) static INVOCATION: Rule = Rule {
    id: "general/action",
    title: "Apply invokes an action",
    seen: "The plan lists an action invocation.",
    why: "A resource's `action_trigger` fires, or `-invoke` asks for it.",
    apply: "It runs the provider's action, which can do anything and is not recorded in state.",
    fix: "Read what the action does in its provider's documentation.",
    ..PLAIN
};

pub(in super::super) fn output<'a>(cx: &Context, output: &Output<'a>, address: &'a str) -> (Resource<'a>, Sheet) {
    let Output {
        name,
        action,
        before,
        after,
    } = *output;
    let (cause, verb, why) = match action {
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
        _ if after.holds_unknown() => (
            Cause::Computed,
            "is not known until apply",
            "It waits for another change.",
        ),
        _ if equal_where(before, after, &|a, b| a.is_empty() && b.is_empty()) => (
            Cause::Computed,
            "keeps its value",
            "Only its form or its sensitive mark changes.",
        ),
        _ => (Cause::Computed, "changes", OUTPUT.why),
    };
    let mut draft = Draft::new(&OUTPUT, Source::Plan, path![])
        .likely(cause)
        .effect(Effect::StateOnly);
    draft.secret = cx.secrets.hides(name);
    let draft = draft
        .title(format!("The output {verb}"))
        .why(why)
        .consequence(OUTPUT.apply);
    let draft = with_diff(draft.values(cx, Parties::planned(before, after)), cx, before, after);

    let no = Some(false);
    let outcome = Outcome {
        destroys: no,
        restarts: no,
        fails: no,
        recurs: None,
    };
    let resource = Resource {
        action,
        provider: "terraform",
        ..Resource::new(address, "output", name)
    };
    (
        resource,
        Sheet {
            drafts: vec![draft],
            outcome,
            calls: Some(Vec::new()),
            ..Sheet::default()
        },
    )
}

/// Each action once, however often it runs.
pub(in super::super) fn invocations<'a>(addresses: &[&'a str]) -> Vec<(Resource<'a>, Sheet)> {
    let mut addresses = addresses.to_vec();
    addresses.sort_unstable();
    let invoked = addresses.chunk_by(|a, b| a == b).map(|runs| {
        let mut words = runs[0]
            .rsplit_once("action.")
            .map_or(runs[0], |(_, rest)| rest)
            .split('.');
        let (kind, name) = (words.next().unwrap_or_default(), words.next().unwrap_or_default());
        let times = if runs.len() > 1 {
            format!(" {}", quote::count(runs.len(), "time"))
        } else {
            String::new()
        };
        let draft = Draft::new(&INVOCATION, Source::Plan, path![]).likely(Cause::Requested);
        let draft = draft
            .title(format!("The action runs{times}"))
            .why(INVOCATION.why)
            .consequence(INVOCATION.apply);
        let resource = Resource {
            action: Action::Other,
            ..Resource::new(runs[0], kind, name)
        };
        (
            resource,
            Sheet {
                drafts: vec![draft],
                ..Sheet::default()
            },
        )
    });
    invoked.collect()
}
