//! `tags_all` and `default_tags`, which follow `tags` and the provider block on a VM and on any other object.

use crate::diff::equal_but_for_zeros;
use crate::engine::{Change, Context, Diagnosis};
use crate::report::{Cause, Source};

/// Whether a change to `tags_all` only repeats one to `tags`.
pub(super) fn repeats_tags(change: &Change, cx: &Context) -> bool {
    if change.attribute() != "tags_all" {
        return false;
    }
    let (old, new) = if change.is_planned() {
        (cx.before("tags"), cx.after("tags"))
    } else {
        (cx.resource.stored().get("tags"), cx.before("tags"))
    };
    if change.is_argument() {
        return new.holds_unknown();
    }
    let (old, new) = (old.get(change.leaf()), new.get(change.leaf()));
    // A tag that is removed gives way to the default tag, whatever that is.
    let follows = new.text().is_none() || change.after.text().is_none_or(|text| text == new.str());
    follows && !equal_but_for_zeros(old, new)
}

/// The diagnosis of a change to either that asks nothing of the server.
pub(super) fn mirror(change: &Change, cx: &Context) -> Option<Diagnosis> {
    let is_repeat = repeats_tags(change, cx);
    let comes_or_goes = change.before.is_null() || change.after.is_null();
    let why = if change.attribute() == "default_tags" {
        "It is a copy of the provider block's default tags."
    } else if is_repeat {
        "It repeats the change to `tags`."
    } else if change.source == Source::Refresh && comes_or_goes {
        "`tags_all` takes in the provider's default tags one refresh late."
    } else {
        return None;
    };
    Some(
        Diagnosis::proven(Cause::Computed, why)
            .predicate("is brought up to date")
            .derived()
            .echo(is_repeat),
    )
}
