//! A change of which the plan shows nothing that plansift can read.

use super::PLAIN;
use crate::plan::Resource;
use crate::report::{Cause, Source};
use crate::sheet::{Draft, Missing, Rule, Sheet};

pub(super) static RULE: Rule = Rule {
    id: "general/no-visible-difference",
    title: "An update with no visible difference",
    seen: "The plan updates a resource whose values are the same on both sides.",
    why: "A value's type changed, say from list to set, or the plan withholds the value that differs.",
    apply: "The provider is asked to update the object.",
    fix: "Look in the provider's change log for a changed type, and for write-only arguments in the block.",
    ..PLAIN
};

pub(super) static UNKNOWN_ACTION: Rule = Rule {
    id: "general/unknown-action",
    title: "An action that plansift does not know",
    seen: "The plan names an action that is none of create, update, delete, read, forget and no-op.",
    why: "A newer Terraform or OpenTofu made the plan, or it was edited.",
    apply: "plansift cannot tell.",
    fix: "Read this resource in the plan itself, and update plansift.",
    ..PLAIN
};

pub(in super::super) fn account(resource: &Resource, sheet: &mut Sheet) {
    if sheet.drafts.iter().any(|draft| draft.finding.source == Source::Plan) {
        return;
    }
    let draft = Draft::new(&RULE, Source::Plan, path![]).consequence(RULE.apply);
    let withheld = resource.after.any(&|part| part.holds_secret() && part.is_hidden());
    sheet.add(if withheld {
        let why = "The plan withholds its sensitive values, and one of them has probably changed.";
        draft
            .likely(Cause::Requested)
            .why(why)
            .settled_by(Missing::plan_json().what)
    } else {
        draft
            .why(RULE.why)
            .settled_by("the provider's log, from `TF_LOG_PROVIDER=debug terraform plan`")
    });
}

pub(in super::super) fn unknown_action() -> Draft {
    let draft = Draft::new(&UNKNOWN_ACTION, Source::Plan, path![]).why(UNKNOWN_ACTION.why);
    draft.settled_by("the plan as Terraform prints it")
}
