//! A value that is unknown until apply, because the provider computes it or because it follows another change.

use super::lookup::fate;
use crate::diff::equal_where;
use crate::engine::{Change, Context, Diagnosis, Missing, Rule, Written};
use crate::report::{Action, Cause};

pub(crate) static COMPUTED: Rule = Rule {
    id: "general/recomputed",
    title: "The provider will compute a value again",
    seen: "An attribute that the configuration does not set turns unknown in an update.",
    why: "Many providers mark every computed attribute unknown as soon as anything on the resource changes.",
    apply: "It reads the value back after the update. It may come back the same, and whatever refers to it waits.",
    check: recomputed,
    ..Rule::PLAIN
};

pub(crate) static FOLLOWS: Rule = Rule {
    id: "general/follows-another-change",
    title: "A value is unknown because of another change",
    seen: "A value turns unknown, and its expression refers to a resource that is created, replaced or updated.",
    why: "Terraform cannot know the other resource's attributes until it has been applied.",
    apply: "It passes on the value that the other resource ends up with. If the attribute forces a replacement, the \
            object is replaced even when that value is the same.",
    fix: "Look at the other resource's change first. This one goes away with it.",
    check: follows,
    ..Rule::PLAIN
};

/// A known part that differs is an edit, whatever else is unknown.
fn only_turns_unknown(change: &Change) -> bool {
    change.after.holds_unknown()
        && equal_where(change.before, change.after, &|a, b| {
            b.is_unknown() || a.is_zero() && b.is_zero()
        })
}

fn recomputed(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if !only_turns_unknown(change) {
        return None;
    }
    let is_left_to_provider = match cx.written(change) {
        Written::Unset => true,
        Written::As(expression) => expression.has("constant_value"),
        Written::Untold => false,
    };
    if !is_left_to_provider && !change.schema.is_read_only() {
        return None;
    }
    if !cx.has_known_edit {
        let why = "The configuration does not set it and shows no edit, so the provider itself asks for this update.";
        let consequence = "The provider's update runs, and the plan does not say what that involves.";
        return Some(
            Diagnosis::likely(Cause::Computed, why)
                .predicate("is computed again")
                .if_harmless(consequence),
        );
    }
    let why = "The configuration does not set it, and the provider reads it again after any update.";
    let diagnosis = Diagnosis::proven(Cause::Computed, why)
        .predicate("is computed again")
        .derived()
        .echo(true);
    Some(diagnosis.if_harmless("Nothing is sent for it. It may come back the same."))
}

fn follows(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if !only_turns_unknown(change) {
        return None;
    }
    let Written::As(expression) = cx.written(change) else {
        let why = "The provider computes it, or it refers to something else that changes. Without its expression, the \
                   plan does not say which.";
        return Some(untraced(why, cx));
    };
    let trail = cx.follow(cx.resource, expression.get("references"));
    let Some((source, _)) = trail.undecided().or(trail.sources.first()) else {
        let why = if trail.lost {
            "It refers to something that is not known yet, through a local value or `each`, where the plan does not \
             follow."
        } else {
            "Its expression refers to nothing that changes. It is null and left to the provider, or it calls a \
             function such as `timestamp()`."
        };
        return Some(untraced(why, cx));
    };
    // Pointing at a resource that did not exist takes an edit, unless that resource is being made again.
    let is_new_target = source.action == Action::Create && source.drift.is_none();
    let cause = if is_new_target {
        Cause::Requested
    } else {
        Cause::Computed
    };
    let why = format!(
        "It refers to `{}`, which {}, so its value is not known yet.",
        source.address,
        fate(source)
    );
    let diagnosis = Diagnosis::likely(cause, why).predicate(format!("follows `{}`", source.address));
    Some(diagnosis.if_harmless("The provider is given whatever value that resource ends up with."))
}

fn untraced(why: &str, cx: &Context) -> Diagnosis {
    let diagnosis = Diagnosis::likely(Cause::Computed, why).if_harmless("It may or may not come back the same.");
    if cx.plan.from_text {
        diagnosis.settled_by(Missing::plan_json().what)
    } else {
        diagnosis
    }
}
