//! A change of which the plan shows nothing that plansift can read.

use crate::engine::{Change, Context, Diagnosis, Missing, Rule};
use crate::report::{Action, Cause};

pub(super) static RULE: Rule = Rule {
    id: "general/no-visible-difference",
    title: "An update with no visible difference",
    seen: "The plan updates a resource whose values are the same on both sides.",
    why: "A value's type changed, say from list to set, or the plan withholds the value that differs.",
    apply: "The provider is asked to update the object.",
    fix: "Look in the provider's change log for a changed type, and for write-only arguments in the block.",
    check,
    ..Rule::PLAIN
};

pub(super) static UNKNOWN_ACTION: Rule = Rule {
    id: "general/unknown-action",
    title: "An action that plansift does not know",
    seen: "The plan names an action that is none of create, update, delete, read, forget and no-op.",
    why: "A newer Terraform or OpenTofu made the plan, or it was edited.",
    apply: "plansift cannot tell.",
    fix: "Read this resource in the plan itself, and update plansift.",
    check: unknown_action,
    ..Rule::PLAIN
};

fn check(_: &Change, cx: &Context) -> Option<Diagnosis> {
    if cx.resource.action != Action::Update {
        return None;
    }
    let diagnosis = if cx.resource.after.any(&|part| part.holds_secret() && part.is_hidden()) {
        let why = "The plan withholds its sensitive values, and one of them has probably changed.";
        Diagnosis::likely(Cause::Requested, why).settled_by(Missing::plan_json().what)
    } else {
        let log = "the provider's log, from `TF_LOG_PROVIDER=debug terraform plan`";
        Diagnosis::likely(Cause::Unexplained, RULE.why).settled_by(log)
    };
    Some(diagnosis.if_harmless(RULE.apply))
}

fn unknown_action(_: &Change, _: &Context) -> Option<Diagnosis> {
    Some(Diagnosis::likely(Cause::Unexplained, UNKNOWN_ACTION.why).settled_by("the plan as Terraform prints it"))
}
