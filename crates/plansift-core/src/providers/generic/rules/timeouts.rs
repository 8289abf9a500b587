//! The `timeouts` block, which no server ever sees.

use super::PLAIN;
use crate::providers::generic::case::Case;
use crate::providers::generic::kinds;
use crate::report::{Cause, Effect, Source};
use crate::sheet::{Draft, Rule};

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
    ..PLAIN
};

pub(super) fn check(case: &Case) -> Option<Draft> {
    if case.attribute() != "timeouts" || case.difference.after.holds_unknown() {
        return None;
    }
    let sides = [case.difference.before, case.difference.after];
    if !sides
        .iter()
        .any(|side| side.any(&|part| !part.str().is_empty() || part.is_hidden()))
    {
        let draft = case.equivalent(
            &RULE,
            Cause::Provider,
            case.legacy_sdk || case.source == Source::Refresh,
        );
        return Some(
            draft
                .title("An empty `timeouts` block comes or goes")
                .why("Neither side sets any limit."),
        );
    }
    let draft = case.draft(&RULE).likely(Cause::Requested).why(RULE.why);
    let may_restart = !case.modelled && kinds::is_machine(case.resource.type_name);
    let draft = draft.consequence("Apply stores the new limit. The provider's update is still called.");
    Some(draft.effect(if may_restart {
        Effect::Unknown
    } else {
        Effect::StateOnly
    }))
}
