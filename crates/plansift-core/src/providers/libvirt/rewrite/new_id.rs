//! The number that libvirt gives a domain at each start, and the error that it causes.

use super::power::Power;
use crate::engine::{Attribute, Change, Context, Diagnosis, Missing, Read, Rule, Stage, Step, Turn, Write};
use crate::report::{Cause, Fix, Source};
use crate::rules::SERVER_VALUE;
use crate::value::Value;

pub(super) static RULE: Rule = Rule {
    id: "libvirt/new-id",
    title: "An update that starts the domain ends in an error",
    seen: "A domain is updated with `running = true`, and the plan keeps its numeric `id`.",
    why: "libvirt numbers a domain anew at each start, and the provider has promised Terraform the old number.",
    apply: "It makes the change, then fails with \"Provider produced inconsistent result after apply\". Whatever depends \
            on the domain is not applied.",
    fix: "Plan and apply again. The change itself has been made.",
    versions: "0.9.1 to 0.9.7, the newest release checked",
    check,
    ..Rule::PLAIN
};

pub(super) static STARTED_AGAIN: Rule = SERVER_VALUE.checked_by(started_again);

pub(super) static STAGE: Stage = Stage::by(steps);

static ROW: Attribute = Attribute::new("id", Read::Never, Write::In(&STAGE));

/// The change of `id` that the plan does not foresee.
pub(super) fn change<'a>(cx: &Context<'a>) -> Option<Change<'a>> {
    let is_promised = matches!(cx.after("id").bare(), Value::Number(_) | Value::Null);
    let applies = cx.runs_update() && is_promised && Power::of(cx).after;
    applies.then(|| Change::new(Source::Plan, path!["id"], &ROW, Value::Hidden, Value::Hidden))
}

fn steps(turn: &Turn, cx: &Context) -> Vec<Step> {
    let text = "Stops with \"Provider produced inconsistent result after apply\", for the domain's new `id`.";
    let failure = Step::error(text)
        .consequence(RULE.apply)
        .of(turn.changes.iter().copied());
    if cx.releases.are_newer_than_known() {
        let note = format!(
            "Up to {}, such an update ends in an error about `id`. Later releases were not checked.",
            cx.release
        );
        return vec![failure.probably().note(note)];
    }
    vec![failure]
}

fn check(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if !std::ptr::eq(change.row, &ROW) {
        return None;
    }
    let is_locked = cx.releases.locked.is_some();
    let diagnosis = Diagnosis::new(Cause::Provider, is_locked && Power::of(cx).is_certain, RULE.why)
        .title("Apply fails once the domain has started")
        .fix(Fix::advice(RULE.fix))
        .wants(
            (!is_locked).then(Missing::lock_file),
            "whether this release fails on the domain's new id",
        );
    Some(diagnosis)
}

fn started_again(change: &Change, _: &Context) -> Option<Diagnosis> {
    if change.source != Source::Refresh {
        return None;
    }
    let why = "libvirt numbers a domain anew each time it starts.";
    Some(
        Diagnosis::proven(Cause::Computed, why)
            .title("The domain has been started again")
            .derived(),
    )
}
