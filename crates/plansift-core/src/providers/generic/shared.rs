//! The makings of a finding on one difference, for the general rules and for any model that wants them.

use super::rules::edit::DRIFT;
use crate::diff::{Difference, differences, equal_but_for_zeros};
use crate::plan::Resource;
use crate::report::{Cause, Effect, Source, Step};
use crate::sheet::{Context, Draft, Parties, Rule};
use crate::value::Value;

/// The differences between two objects, less those between two ways of saying "unset", which the general rules take.
pub(crate) fn edits<'a>(before: Value<'a>, after: Value<'a>) -> Vec<Difference<'a>> {
    let mut found = differences(before, after);
    found.retain(|difference| !is_blank(difference));
    found
}

/// A finding on a planned change to a value that the provider reads back faithfully. It is drift if the refresh
/// changed that value, and requested if not. The effect is the model's to add.
pub(crate) fn planned_edit(cx: &Context, resource: &Resource, rule: &'static Rule, edit: &Difference) -> Draft {
    // A block's own values may move without its coming or going, so there the count of blocks decides.
    let (place, whole) = match edit.path.split_last() {
        Some((Step::Index(_), list)) => (list, true),
        _ => (&edit.path[..], false),
    };
    let (stored, read) = (resource.stored().walk(place), resource.before.walk(place));
    let drifted = if whole {
        stored.items().len() != read.items().len()
    } else {
        !equal_but_for_zeros(stored, read)
    };
    let draft = Draft::new(rule, Source::Plan, edit.path.clone()).title(title(cx, Source::Plan, edit));
    if drifted && !stored.is_hidden() {
        let state = if whole { edit.after } else { stored };
        draft
            .proven(Cause::Drift)
            .why("It was changed on the server since the last apply, and no longer matches the configuration.")
            .values(cx, Parties::planned(state, edit.after).server(Some(edit.before)))
    } else {
        draft
            .cause(Cause::Requested, !edit.after.holds_unknown())
            .why("The configuration asks for this.")
            .values(cx, Parties::planned(edit.before, edit.after))
    }
}

/// A finding on what the refresh changed in a value that the provider reads back faithfully.
pub(crate) fn refreshed_edit(cx: &Context, edit: &Difference) -> Draft {
    Draft::new(&DRIFT, Source::Refresh, edit.path.clone())
        .proven(Cause::Drift)
        .effect(Effect::StateOnly)
        .title(title(cx, Source::Refresh, edit))
        .why("It was changed on the server since the last apply.")
        .consequence("The refresh stores what the server has in state.")
        .values(cx, Parties::refreshed(edit.before, edit.after))
}

/// Whether a plan replaces a resource without saying why, as plans did before Terraform 0.15.3.
pub(crate) fn is_replaced_untold(resource: &Resource) -> bool {
    let reason = resource
        .reason
        .filter(|reason| *reason != "replace_because_cannot_update");
    resource.replace_paths.is_empty() && reason.is_none()
}

/// Whether the two sides are only different ways of saying "unset".
pub(super) fn is_blank(difference: &Difference) -> bool {
    let whole_block = matches!(difference.path.last(), Some(Step::Index(_)));
    let comes_or_goes = whole_block && (difference.before.is_null() || difference.after.is_null());
    !comes_or_goes && equal_but_for_zeros(difference.before, difference.after)
}

/// The path in backticks, with the name of its block where that has one.
pub(super) fn subject(cx: &Context, difference: &Difference) -> String {
    let path = cx.show_text(&Step::join(&difference.path));
    match difference.block {
        block if block.is_null() || block == difference.after => format!("`{path}`"),
        block => format!("`{path}` (`{}`)", cx.show(block)),
    }
}

pub(super) fn title(cx: &Context, source: Source, difference: &Difference) -> String {
    let Difference {
        before,
        after,
        reordered,
        ..
    } = *difference;
    let verb = match source {
        Source::Plan if reordered => "changes order",
        Source::Plan if after.is_unknown() => "is not known until apply",
        Source::Plan if before.is_null() => "is added",
        Source::Plan if after.is_null() => "is removed",
        Source::Plan => "changes",
        _ if reordered => "reads back in another order",
        _ if before.is_null() => "has appeared on the server",
        _ if after.is_null() => "has gone from the server",
        _ => "has changed on the server",
    };
    format!("{} {verb}", subject(cx, difference))
}
