//! `tags_all` and its kin, which hold a resource's own tags merged with the provider's defaults.

use super::{AWS, PLAIN, edit};
use crate::diff::equal_but_for_zeros;
use crate::providers::generic::case::Case;
use crate::report::{Cause, Effect, Fix, Source};
use crate::sheet::{Draft, Rule};
use crate::value::Value;

pub(super) static MIRROR: Rule = Rule {
    id: "general/tags-mirror",
    title: "`tags_all` repeats a change to `tags`",
    seen: "The same key changes in `tags` and in `tags_all`, or in `labels` and in `effective_labels`.",
    why: "The second map is the first merged with the provider's defaults. A change to it alone comes from the defaults.",
    apply: "It makes the one change.",
    ..PLAIN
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
};

/// Each merged map, with the map that users write.
const MERGED: &[(&str, &str)] = &[
    ("tags_all", "tags"),
    ("effective_labels", "labels"),
    ("terraform_labels", "labels"),
    ("effective_annotations", "annotations"),
];

pub(super) fn check(case: &Case) -> Option<Draft> {
    let (before, after) = match case.resource.drift {
        Some(drift) if case.source == Source::Refresh => (drift.stored, drift.read),
        _ => (case.resource.before, case.resource.after),
    };
    match MERGED.iter().find(|(merged, _)| *merged == case.attribute()) {
        Some((_, own)) => mirror(case, own, before.get(own), after.get(own)),
        None => default(case, before.get("tags_all"), after.get("tags_all")),
    }
}

fn mirror(case: &Case, own: &str, before: Value, after: Value) -> Option<Draft> {
    let key = &case.difference.path[1..];
    let (was, is, merged) = (before.walk(key), after.walk(key), case.difference.after);
    if !equal_but_for_zeros(was, is) && (merged.is_unknown() || is.is_unknown() || equal_but_for_zeros(is, merged)) {
        let draft = case
            .draft(&MIRROR)
            .proven(Cause::Computed)
            .effect(Effect::None)
            .echo(true);
        let draft = draft.title(format!("{} repeats the change to `{own}`", case.subject()));
        return Some(
            draft
                .why(format!("It is `{own}` merged with the provider's defaults."))
                .consequence(MIRROR.apply),
        );
    }
    (case.source == Source::Plan && !merged.holds_unknown() && case.outside_change().is_none()).then(|| {
        edit::plain(case).why(format!(
            "`{own}` does not make this change, so the provider's defaults have changed."
        ))
    })
}

/// Other providers leave `tags_all` as it was until apply, so there it proves nothing.
fn default(case: &Case, before: Value, after: Value) -> Option<Draft> {
    let key = &case.difference.path[1..];
    let written = if case.difference.after.is_null() {
        case.difference.before
    } else {
        case.difference.after
    };
    let applies = case.resource.type_name.starts_with("aws_") && case.attribute() == "tags" && key.len() == 1;
    (applies && before == after && written.text().is_some() && after.walk(key) == written).then(|| {
        case.equivalent(&DEFAULT, Cause::Provider, true)
            .title(format!("{} is also a default tag", case.subject()))
            .why("`tags_all` stays the same, so the server already has this tag, and keeps it.")
            .fix(Fix::advice(DEFAULT.fix))
    })
}
