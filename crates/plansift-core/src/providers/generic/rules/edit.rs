//! A value that simply differs: edited in the configuration, or changed on the server.

use super::PLAIN;
use crate::diff::equal_but_for_zeros;
use crate::providers::generic::case::Case;
use crate::report::{Action, Cause, Effect, Fix, Source};
use crate::sheet::{Draft, Rule};

pub(crate) static CHANGE: Rule = Rule {
    id: "general/change",
    title: "A plain change",
    seen: "A value differs between the state and the configuration, and the refresh did not change it.",
    why: "The configuration asks for a value that the server does not have.",
    apply: "The provider is asked to make the change. Without a model of it, plansift cannot say how.",
    ..PLAIN
};

pub(crate) static DRIFT: Rule = Rule {
    id: "general/drift",
    title: "A value was changed outside Terraform",
    seen: "The refresh read another value than the last apply stored.",
    why: "A person, a script or another resource changed it on the server.",
    apply: "It sets the configured value again. Where the configuration gives none, it only stores the new one.",
    fix: "To keep the server's value, write it in the configuration.",
    ..PLAIN
};

pub(crate) static SERVER_VALUE: Rule = Rule {
    id: "general/server-value",
    title: "A value that the server keeps up has moved on",
    seen: "The refresh read a new time stamp, revision or other value that no configuration can set.",
    why: "The server changes such values by itself, or whenever something else changes.",
    apply: "It stores the new value in state.",
    fix: "Run `terraform apply -refresh-only` to store it now.",
    ..PLAIN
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

pub(super) fn plain(case: &Case) -> Draft {
    if case.source == Source::Plan {
        planned(case)
    } else {
        refreshed(case)
    }
}

fn planned(case: &Case) -> Draft {
    let draft = match case.outside_change() {
        None => case
            .draft(&CHANGE)
            .likely(Cause::Requested)
            .why("The configuration asks for this."),
        Some(drift) if equal_but_for_zeros(drift.before, case.difference.after) => case
            .draft(&DRIFT)
            .likely(Cause::Drift)
            .title(format!("{} is set back", case.subject()))
            .why("It was changed on the server since the last apply, and the configuration still has the old value.")
            .fix(Fix::advice(
                "To keep the server's value, write it in the configuration before you apply.",
            )),
        Some(_) => case
            .draft(&DRIFT)
            .likely(Cause::Drift)
            .why("It was changed on the server since the last apply, and the configuration asks for a third value."),
    };
    draft.consequence("The provider is asked to make the change in place. The plan does not say what that involves.")
}

fn refreshed(case: &Case) -> Draft {
    let attribute = case.attribute();
    let (before, after) = (case.resource.before.get(attribute), case.resource.after.get(attribute));
    let consequence = match case.resource.action {
        Action::Delete | Action::Replace => "The object is destroyed, and this change goes with it.",
        Action::Update if !equal_but_for_zeros(before, after) => "The plan also changes this attribute.",
        _ => "Apply keeps the server's value, and stores it in state.",
    };
    let draft = if case.difference.schema.is_read_only() || STAMPS.contains(&case.leaf()) {
        case.draft(&SERVER_VALUE)
            .likely(Cause::Computed)
            .why("The server sets this value by itself.")
    } else {
        case.draft(&DRIFT)
            .likely(Cause::Drift)
            .why("The refresh read another value than the last apply stored.")
    };
    draft.effect(Effect::StateOnly).consequence(consequence)
}
