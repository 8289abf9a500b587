//! Null on one side, and an empty or zero value on the other.

use super::{PLAIN, TERRAFORM, edit};
use crate::diff::equal_where;
use crate::providers::generic::case::Case;
use crate::quote;
use crate::report::{Cause, Effect, Source};
use crate::sheet::{Draft, Rule};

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
    ..PLAIN
};

/// One finding for all such differences of one attribute. A set that is edited brings dozens.
pub(in super::super) fn together(cases: &[Case], beside_an_edit: bool) -> Vec<Draft> {
    let (noise, meant): (Vec<_>, Vec<_>) = cases.iter().partition(|case| is_noise(case));
    let mut drafts: Vec<_> = meant.into_iter().map(edit::plain).collect();
    if let Some(first) = noise.first() {
        let mut draft = finding(first, noise.iter().all(|case| is_proven(case)));
        if noise.len() > 1 {
            let others = quote::count(noise.len() - 1, "more value");
            draft = draft.title(format!("{} and {others} go between unset and empty", first.subject()));
        }
        drafts.push(draft.echo(beside_an_edit && first.is_nested()));
    }
    drafts
}

/// The finding for one such difference.
pub(super) fn alone(case: &Case) -> Draft {
    if is_noise(case) {
        finding(case, is_proven(case))
    } else {
        edit::plain(case)
    }
}

fn finding(case: &Case, proven: bool) -> Draft {
    let draft = case.equivalent(&RULE, Cause::Provider, proven);
    let draft = draft.title(format!("{} goes between unset and empty", case.subject()));
    match case.source {
        _ if case.legacy_sdk => draft
            .why("This provider cannot tell an unset value from an empty one.")
            .consequence("Nothing changes on the server.")
            .effect(Effect::None),
        Source::Plan => draft
            .why("Many providers cannot tell an unset value from an empty one, but some can.")
            .consequence(
                "Probably nothing. A provider that tells them apart may clear the value or restore a default.",
            ),
        _ => draft.why("The provider stored one form of \"nothing\", and read back another."),
    }
}

fn is_only_empty(case: &Case) -> bool {
    equal_where(case.difference.before, case.difference.after, &|a, b| {
        a.is_empty() && b.is_empty()
    })
}

/// A `false` or a `0` that is planned outside any block is one that somebody wrote or removed.
fn is_noise(case: &Case) -> bool {
    case.legacy_sdk || case.source != Source::Plan || case.is_nested() || is_only_empty(case)
}

/// A refresh that reads nothing where nothing was stored is harmless on any provider. If the plan then acts on the
/// value, that is a finding of its own.
fn is_proven(case: &Case) -> bool {
    case.legacy_sdk || case.source == Source::Refresh && is_only_empty(case)
}
