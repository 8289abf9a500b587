//! A resource whose values are not as Terraform wrote them.

use crate::engine::{Change, Context, Diagnosis, Rule};
use crate::report::Cause;

pub(super) static RULE: Rule = Rule {
    id: "general/wrong-type",
    title: "A value has the wrong type for its attribute",
    seen: "A value does not fit the plan's own marks or the provider's schema, as when a block is the text `@{...}`.",
    why: "A tool has rewritten the plan's JSON, as PowerShell's `ConvertTo-Json` does below its `-Depth`, or the \
          schema is that of another release. Such values prove nothing.",
    apply: "plansift cannot tell.",
    fix: "Give the output of `terraform show -json tfplan` as it is.",
    check,
    ..Rule::PLAIN
};

fn check(_: &Change, cx: &Context) -> Option<Diagnosis> {
    if !cx.resource.is_mistyped {
        return None;
    }
    let diagnosis = Diagnosis::likely(Cause::Unexplained, RULE.why).if_harmless(RULE.apply);
    Some(diagnosis.settled_by("the plan's JSON as Terraform wrote it"))
}
