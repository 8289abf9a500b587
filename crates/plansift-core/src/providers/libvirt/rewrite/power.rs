//! Whether the domain runs, which a refresh never reads.

use crate::engine::{Change, Context, Diagnosis, Rule};
use crate::providers::libvirt::domain::is_running;
use crate::providers::libvirt::releases::REWRITE;
use crate::quote;
use crate::report::{Cause, Fix, Source};
use crate::value::Value;

pub(super) static STOPPED: Rule = Rule {
    id: "libvirt/stopped-unseen",
    title: "The domain is stopped, and the plan does not know",
    seen: "`running` is true, and the XML is that of a stopped domain.",
    why: "A refresh never reads whether the domain runs.",
    apply: "Nothing, unless the domain is updated for another reason, which starts it.",
    fix: "Start it with `virsh start`.",
    versions: REWRITE,
    check,
    ..Rule::PLAIN
};

/// Whether the domain runs before the update and after it.
#[derive(Clone, Copy)]
pub(super) struct Power {
    pub before: bool,
    pub after: bool,
    /// Plan text hides `running` unless it changes.
    pub is_certain: bool,
}

impl Power {
    pub fn of(cx: &Context) -> Self {
        let (stored, planned) = (cx.before("running"), cx.after("running"));
        // Only a domain that has run has an `id`.
        let believed = if stored.is_hidden() {
            cx.before("id").int().is_some()
        } else {
            stored.is_true()
        };
        Self {
            before: cx.record.map_or(believed, is_running),
            after: if planned.is_hidden() {
                believed
            } else {
                planned.is_true()
            },
            is_certain: !planned.is_hidden(),
        }
    }
}

pub(super) fn stopped_unseen<'a>(cx: &Context<'a>) -> Option<Change<'a>> {
    let is_left_alone = cx.keeps_object() && !cx.runs_update();
    let is_stopped = is_left_alone && cx.after("running").is_true() && !is_running(cx.record?);
    is_stopped.then(|| cx.unseen_change(path!["running"], Value::Bool(true), Value::Bool(false)))
}

fn check(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if change.source != Source::Server || change.attribute() != "running" {
        return None;
    }
    let why = "Its XML has no `id`, as with a stopped domain, or one that was dumped with `--inactive`.";
    let command = format!("virsh start --domain {}", quote::shell(cx.record?.str("uuid").trim()));
    let diagnosis = Diagnosis::likely(Cause::Drift, why).title("The domain seems to be stopped");
    Some(
        diagnosis
            .if_harmless("The provider does not notice, so apply leaves it stopped.")
            .fix(Fix::shell("Start it.", command)),
    )
}
