//! The `timeouts` block, which no server ever sees.

use crate::engine::{Attribute, Change, Context, Diagnosis, Read, Rule, Write};
use crate::report::Cause;
use crate::value::Value;

/// The row for any table whose resource has the block.
pub(crate) static ROW: Attribute = Attribute::new("timeouts", Read::Never, Write::Local).rules(&[&RULE]);

pub(super) static RULE: Rule = Rule {
    id: "general/timeouts",
    title: "Only `timeouts` changes",
    seen: "The `timeouts` block differs. After an import, a block of nulls stands against no block at all.",
    why: "It says how long Terraform waits, and lives only in state.",
    apply: "It stores the new limits. The provider's update is still called, and a resource that refuses all updates fails.",
    fix: "Apply once.",
    issues: &[
        ("hashicorp/terraform-plugin-sdk", 963),
        ("hashicorp/terraform-plugin-sdk", 1145),
    ],
    check,
    ..Rule::PLAIN
};

fn check(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if change.attribute() != "timeouts" || change.after.holds_unknown() {
        return None;
    }
    let sets_limit = |side: Value| side.any(&|part| !part.str().is_empty() || part.is_hidden());
    if sets_limit(change.before) || sets_limit(change.after) {
        let consequence = "Apply stores the new limit. The provider's update is still called.";
        return Some(Diagnosis::new(Cause::Requested, cx.spec.is_modelled, RULE.why).if_harmless(consequence));
    }
    let is_proven = cx.legacy_sdk || !change.is_planned();
    let diagnosis = Diagnosis::new(Cause::Provider, is_proven, "Neither side sets any limit.");
    Some(diagnosis.title("An empty `timeouts` block comes or goes").equivalent())
}
