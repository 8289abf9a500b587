//! A value that is unknown until apply, because the provider computes it or because it follows another change.

use super::PLAIN;
use crate::diff::equal_where;
use crate::providers::generic::case::{Case, Written};
use crate::providers::generic::references::fate;
use crate::report::{Action, Cause, Effect};
use crate::sheet::{Draft, Missing, Rule};
use crate::value::Value;

pub(super) static COMPUTED: Rule = Rule {
    id: "general/recomputed",
    title: "The provider will compute a value again",
    seen: "An attribute that the configuration does not set turns unknown in an update.",
    why: "Many providers mark every computed attribute unknown as soon as anything on the resource changes.",
    apply: "It reads the value back after the update. It may come back the same, and whatever refers to it waits.",
    ..PLAIN
};

pub(super) static FOLLOWS: Rule = Rule {
    id: "general/follows-another-change",
    title: "A value is unknown because of another change",
    seen: "A value turns unknown, and its expression refers to a resource that is created, replaced or updated.",
    why: "Terraform cannot know the other resource's attributes until it has been applied.",
    apply: "It passes on the value that the other resource ends up with. If the attribute forces a replacement, the \
            object is replaced even when that value is the same.",
    fix: "Look at the other resource's change first. This one goes away with it.",
    ..PLAIN
};

pub(super) fn check(case: &Case) -> Option<Draft> {
    let (before, after) = (case.difference.before, case.difference.after);
    // A known part that differs is an edit, whatever else is unknown.
    if !after.holds_unknown() || !equal_where(before, after, &|a, b| b.is_unknown() || a.is_zero() && b.is_zero()) {
        return None;
    }
    Some(match case.written() {
        _ if case.difference.schema.is_read_only() => recomputed(case),
        Written::Unset => recomputed(case),
        Written::As(expression) if expression.has("constant_value") => recomputed(case),
        Written::As(expression) => follows(case, expression),
        Written::Untold => untold(case).why(
            "The provider computes it, or it refers to something else that changes. Without its expression, the plan \
             does not say which.",
        ),
    })
}

fn recomputed(case: &Case) -> Draft {
    let draft = case
        .draft(&COMPUTED)
        .title(format!("{} is computed again", case.subject()));
    if case.beside_an_edit {
        draft
            .proven(Cause::Computed)
            .effect(Effect::None)
            .echo(true)
            .why("The configuration does not set it, and the provider reads it again after any update.")
            .consequence("Nothing is sent for it. It may come back the same.")
    } else {
        // With no edit beside it, the provider itself has asked for this update.
        draft
            .likely(Cause::Computed)
            .why("The configuration does not set it and shows no edit, so the provider itself asks for this update.")
            .consequence("The provider's update runs, and the plan does not say what that involves.")
    }
}

fn follows<'a>(case: &Case<'_, 'a>, expression: Value<'a>) -> Draft {
    let trail = case
        .general
        .pending()
        .follow(case.resource, expression.get("references"));
    let undecided = trail
        .sources
        .iter()
        .find(|(source, attribute)| source.after.get(attribute).holds_unknown());
    let Some((source, _)) = undecided.or(trail.sources.first()) else {
        return untold(case).why(if trail.lost {
            "It refers to something that is not known yet, through a local value or `each`, where the plan does not follow."
        } else {
            "Its expression refers to nothing that changes. It is null and left to the provider, or it calls a function \
             such as `timestamp()`."
        });
    };
    // Pointing at a resource that did not exist takes an edit, unless that resource is being made again.
    let new_target = source.action == Action::Create && source.drift.is_none();
    case.draft(&FOLLOWS)
        .likely(if new_target { Cause::Requested } else { Cause::Computed })
        .title(format!("{} follows `{}`", case.subject(), source.address))
        .why(format!(
            "It refers to `{}`, which {}, so its value is not known yet.",
            source.address,
            fate(source)
        ))
        .consequence("The provider is given whatever value that resource ends up with.")
}

fn untold(case: &Case) -> Draft {
    let draft = case
        .draft(&FOLLOWS)
        .likely(Cause::Computed)
        .consequence("It may or may not come back the same.");
    if case.cx().plan.from_text {
        draft.settled_by(Missing::plan_json().what)
    } else {
        draft
    }
}
