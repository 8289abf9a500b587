//! Null on one side, and an empty or zero value on the other.

use super::TERRAFORM;
use crate::diff::equal_where;
use crate::engine::{Change, Context, Diagnosis, Rule};
use crate::report::Cause;

pub(super) static RULE: Rule = Rule {
    id: "general/null-or-empty",
    title: "Unset on one side, empty on the other",
    seen: "A value goes between null and `\"\"`, `[]`, `{}`, `0` or `false`.",
    why: "Providers on the legacy SDK cannot tell these apart, so they store one and read back another. Newer providers \
          can, and the plan does not say which kind made it.",
    apply: "Nothing, on the legacy SDK. Elsewhere an empty list can delete what null leaves alone, and null can bring \
            back a default. Where the attribute forces a replacement, the object is replaced all the same.",
    fix: "Apply once, or run `terraform apply -refresh-only`, to store the form that the provider reads.",
    issues: &[(TERRAFORM, 21737), (TERRAFORM, 35475)],
    check,
    ..Rule::PLAIN
};

fn check(change: &Change, cx: &Context) -> Option<Diagnosis> {
    let is_only_empty = differs_only_by_empties(change);
    let diagnosis = if cx.legacy_sdk {
        Diagnosis::proven(
            Cause::Provider,
            "This provider cannot tell an unset value from an empty one.",
        )
    } else if !change.is_planned() {
        // Reading nothing where nothing was stored is harmless on any provider. If the plan then acts on the value,
        // that is a finding of its own.
        let why = "The provider stored one form of \"nothing\", and read back another.";
        Diagnosis::new(Cause::Provider, is_only_empty, why)
    } else if is_only_empty || change.is_nested() {
        let why = "Many providers cannot tell an unset value from an empty one, but some can.";
        let consequence =
            "Probably nothing. A provider that tells them apart may clear the value or restore a default.";
        Diagnosis::likely(Cause::Provider, why).if_harmless(consequence)
    } else {
        // A `false` or a `0` that is planned outside any block is one that somebody wrote or removed.
        return None;
    };
    // An edit to one block of a set shows dozens of these in the same attribute, so they only echo that edit.
    let is_beside = |other: &Change| {
        other.source == change.source && other.kind != change.kind && other.attribute() == change.attribute()
    };
    let is_echo = change.is_nested() && !diagnosis.is_proven && cx.changes.iter().any(is_beside);
    Some(
        diagnosis
            .predicate("goes between unset and empty")
            .equivalent()
            .together()
            .echo(is_echo),
    )
}

/// Whether the two sides are the same, once null, `""`, `[]` and `{}` count as one.
pub(super) fn differs_only_by_empties(change: &Change) -> bool {
    equal_where(change.before, change.after, &|a, b| a.is_empty() && b.is_empty())
}
