//! `tags_all` and its kin, which hold a resource's own tags merged with the provider's defaults.

use super::AWS;
use crate::diff::equal_but_for_zeros;
use crate::engine::{Change, Context, Diagnosis, Rule};
use crate::report::{Cause, Fix};
use crate::value::Value;

pub(super) static MIRROR: Rule = Rule {
    id: "general/tags-mirror",
    title: "`tags_all` repeats a change to `tags`",
    seen: "The same key changes in `tags` and in `tags_all`, or in `labels` and in `effective_labels`.",
    why: "The second map is the first merged with the provider's defaults. A change to it alone comes from the defaults.",
    apply: "It makes the one change.",
    check: mirror,
    ..Rule::PLAIN
};

pub(super) static DEFAULT: Rule = Rule {
    id: "general/default-tag",
    title: "A tag is both the resource's own and a default",
    seen: "A key comes or goes in `tags`, while `tags_all` is wholly known and stays the same.",
    why: "The provider's `default_tags` give the same tag, so the server already has it.",
    apply: "Nothing changes on the server.",
    fix: "Set the tag in one of the two places only.",
    versions: "The AWS provider shows this on every plan before 5.0.",
    issues: &[(AWS, 18311), (AWS, 19204)],
    check: default,
};

/// Each merged map, with the map that users write.
const MERGED: &[(&str, &str)] = &[
    ("tags_all", "tags"),
    ("effective_labels", "labels"),
    ("terraform_labels", "labels"),
    ("effective_annotations", "annotations"),
];

/// The map that users write, if the change is to a merged one.
pub(super) fn written_map(change: &Change) -> Option<&'static str> {
    MERGED
        .iter()
        .find(|(merged, _)| *merged == change.attribute())
        .map(|(_, own)| *own)
}

fn mirror(change: &Change, cx: &Context) -> Option<Diagnosis> {
    let own = written_map(change)?;
    let [was, is] = sides(change, cx, own).map(|map| map.walk(&change.path[1..]));
    let follows = change.after.is_unknown() || is.is_unknown() || equal_but_for_zeros(is, change.after);
    if equal_but_for_zeros(was, is) || !follows {
        return None;
    }
    let diagnosis = Diagnosis::proven(
        Cause::Computed,
        format!("It is `{own}` merged with the provider's defaults."),
    )
    .predicate(format!("repeats the change to `{own}`"))
    .if_harmless(MIRROR.apply);
    Some(diagnosis.derived().echo(true))
}

/// Other providers than AWS leave `tags_all` as it was until apply, so there it proves nothing.
fn default(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if !cx.resource.type_name.starts_with("aws_") || change.attribute() != "tags" || change.path.len() != 2 {
        return None;
    }
    let [before, after] = sides(change, cx, "tags_all");
    let written = if change.after.is_null() {
        change.before
    } else {
        change.after
    };
    if before != after || written.text().is_none() || after.walk(&change.path[1..]) != written {
        return None;
    }
    let why = "`tags_all` stays the same, so the server already has this tag, and keeps it.";
    Some(
        Diagnosis::proven(Cause::Provider, why)
            .predicate("is also a default tag")
            .equivalent()
            .fix(Fix::advice(DEFAULT.fix)),
    )
}

/// Another attribute on the two sides that the change is between.
fn sides<'a>(change: &Change, cx: &Context<'a>, attribute: &str) -> [Value<'a>; 2] {
    match cx.resource.drift {
        Some(drift) if !change.is_planned() => [drift.stored.get(attribute), drift.read.get(attribute)],
        _ => [cx.before(attribute), cx.after(attribute)],
    }
}
