//! A value that gains or loses its sensitive mark, and stays the same.

use super::TERRAFORM;
use crate::engine::{Change, ChangeKind, Context, Diagnosis, Rule};
use crate::report::Cause;

pub(super) static RULE: Rule = Rule {
    id: "general/sensitivity-only",
    title: "Only the sensitive mark changes",
    seen: "An update in which a value is the same on both sides, and is marked sensitive on only one.",
    why: "State records which values are sensitive, so a new mark has to be written there.",
    apply: "It rewrites state. The provider is not called for this.",
    fix: "Apply once.",
    issues: &[(TERRAFORM, 26573), (TERRAFORM, 28593)],
    check,
    ..Rule::PLAIN
};

fn check(change: &Change, _: &Context) -> Option<Diagnosis> {
    if change.kind != ChangeKind::Marks {
        return None;
    }
    Some(
        Diagnosis::proven(Cause::Computed, RULE.why)
            .predicate("keeps its value, and only its sensitive mark changes")
            .if_harmless(RULE.apply),
    )
}
