//! A value that simply differs: edited in the configuration, or changed on the server.

use super::tags;
use crate::engine::{Change, Context, Diagnosis, Origin, Rule};
use crate::report::{Cause, Effect, Fix, Source};

pub(crate) static CHANGE: Rule = Rule {
    id: "general/change",
    title: "A plain change",
    seen: "A value differs between the state and the configuration, and the refresh did not change it.",
    why: "The configuration asks for a value that the server does not have.",
    apply: "The provider is asked to make the change. Without a model of it, plansift cannot say how.",
    check: requested,
    ..Rule::PLAIN
};

pub(crate) static DRIFT: Rule = Rule {
    id: "general/drift",
    title: "A value differs from state",
    seen: "The refresh read another value than the last apply stored.",
    why: "A person, a script or another resource changed it on the server, or a failed apply stored a value that it never sent.",
    apply: "It sets the configured value again. Where the configuration gives none, it only stores the new one.",
    fix: "To keep the server's value, write it in the configuration.",
    check: drifted,
    ..Rule::PLAIN
};

pub(crate) static SERVER_VALUE: Rule = Rule {
    id: "general/server-value",
    title: "A value that the server keeps up has moved on",
    seen: "The refresh read a new time stamp, revision or other value that no configuration can set.",
    why: "The server changes such values by itself, or whenever something else changes.",
    apply: "It stores the new value in state.",
    fix: "Run `terraform apply -refresh-only` to store it now.",
    check: kept_up,
    ..Rule::PLAIN
};

/// Names under which servers keep their own stamps and counters.
const STAMPS: &[&str] = &[
    "etag",
    "updated_at",
    "update_time",
    "last_modified",
    "last_modified_time",
    "last_updated",
    "pushed_at",
    "resource_version",
    "generation",
    "fingerprint",
    "label_fingerprint",
    "latest_restorable_time",
];

fn requested(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if change.replaces() && cx.resource.importing && change.before.is_zero() {
        let why = "The import did not read this value, so it looks like a change.";
        return Some(Diagnosis::likely(Cause::Provider, why));
    }
    let diagnosis = Diagnosis::plain(change, cx);
    Some(match tags::written_map(change) {
        Some(own) => diagnosis.why(format!(
            "`{own}` does not make this change, so the provider's defaults have changed."
        )),
        None => diagnosis,
    })
}

fn drifted(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if change.origin(cx) != Origin::Drift {
        return None;
    }
    let diagnosis = Diagnosis::plain(change, cx);
    if !change.is_drift() {
        return Some(diagnosis);
    }
    if !change.restores_stored() {
        let why = "The server differs from state, and the configuration asks for a third value.";
        return Some(diagnosis.why(why));
    }
    let why =
        "The server differs from state and from the configuration. Somebody changed it, or an apply stopped half-way.";
    Some(diagnosis.why(why).fix(keep_drift(change, cx)))
}

/// Only harm is worth a patch, since setting a value back is otherwise what Terraform is for.
fn keep_drift(change: &Change, cx: &Context) -> Fix {
    let summary = "To keep the server's value, write it in the configuration before you apply.";
    let does_harm = matches!(change.applied.effect, Effect::Restart | Effect::Destructive);
    // Among several blocks, the plan's order need not be that of the file.
    let has_one_place =
        !change.is_nested() || change.path.len() == 3 && cx.after(change.attribute()).items().len() == 1;
    if does_harm && has_one_place && change.row.is_listed() {
        Fix::keep_value_or_advise(summary, change, cx)
    } else {
        Fix::advice(summary)
    }
}

fn kept_up(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if change.origin(cx) == Origin::ReadOnly {
        return Some(Diagnosis::plain(change, cx));
    }
    let is_stamp = change.schema.is_read_only() || STAMPS.contains(&change.leaf());
    let applies = is_stamp && change.source == Source::Refresh && !change.row.is_listed();
    applies.then(|| Diagnosis::likely(Cause::Computed, "The server sets this value by itself."))
}
