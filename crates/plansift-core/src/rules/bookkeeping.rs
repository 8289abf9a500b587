//! Changes to Terraform's own books: moves, imports, forgets, and changes that are put off.

use crate::engine::{Change, ChangeKind, Context, Diagnosis, Rule};
use crate::report::{Action, Cause};

pub(super) static MOVE: Rule = Rule {
    id: "general/moved",
    title: "A resource moves to another address",
    seen: "The plan gives a previous address.",
    why: "A `moved` block says so, or the block gained or lost `count`.",
    apply: "It renames the entry in state. The move itself does not touch the object.",
    check: moved,
    ..Rule::PLAIN
};

pub(super) static IMPORT: Rule = Rule {
    id: "general/imported",
    title: "An existing object is imported",
    seen: "The plan imports a resource.",
    why: "An `import` block asks for it.",
    apply: "It adds the object to state, then makes any change that the plan shows beside the import.",
    fix: "Make the configuration match the object, until the plan shows the import alone.",
    check: imported,
    ..Rule::PLAIN
};

pub(super) static FORGET: Rule = Rule {
    id: "general/forgotten",
    title: "A resource leaves state, and its object stays",
    seen: "The plan forgets a resource.",
    why: "A `removed` block or a `lifecycle` setting says not to destroy it.",
    apply: "It drops the entry from state. The object lives on, unmanaged.",
    check: forgotten,
    ..Rule::PLAIN
};

pub(super) static DEFERRED: Rule = Rule {
    id: "general/deferred",
    title: "A change is put off to a later plan",
    seen: "The plan lists the resource among its deferred changes.",
    why: "Its instances, its arguments or its provider's settings are not known yet.",
    apply: "Nothing, this time.",
    fix: "Apply, then plan again and check that plan.",
    check: deferred,
    ..Rule::PLAIN
};

fn moved(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if change.kind != ChangeKind::Move {
        return None;
    }
    let title = format!("It moves from `{}`", cx.resource.previous_address?);
    Some(
        Diagnosis::proven(Cause::Requested, MOVE.why)
            .title(title)
            .if_harmless(MOVE.apply),
    )
}

fn imported(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if change.kind != ChangeKind::Import {
        return None;
    }
    let consequence = match cx.resource.action {
        Action::NoOp => "Apply adds the object to state, and leaves it as it is.",
        Action::Replace => "Apply adds the object to state, then replaces it.",
        _ => "Apply adds the object to state, then changes it to match the configuration.",
    };
    Some(
        Diagnosis::proven(Cause::Requested, IMPORT.why)
            .title("It is imported")
            .if_harmless(consequence),
    )
}

fn forgotten(_: &Change, cx: &Context) -> Option<Diagnosis> {
    if cx.resource.action != Action::Forget {
        return None;
    }
    let what = if cx.resource.deposed.is_some() {
        "Its deposed copy"
    } else {
        "It"
    };
    Some(Diagnosis::proven(Cause::Requested, FORGET.why).title(format!("{what} is no longer managed")))
}

fn deferred(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if !change.is_planned() {
        return None;
    }
    let why = match cx.resource.deferred? {
        "instance_count_unknown" => "Its `count` or `for_each` is not known yet.",
        "resource_config_unknown" => "Some of its arguments are not known yet.",
        "provider_config_unknown" => "Its provider's settings are not known yet.",
        "absent_prereq" => "Something that it needs does not exist yet.",
        "deferred_prereq" => "It depends on another change that is put off.",
        _ => "The plan does not say why.",
    };
    let title = format!("Its change ({}) is put off", cx.resource.action.label());
    Some(Diagnosis::likely(Cause::Requested, why).title(title))
}
