//! Changes to Terraform's own books: moves, imports, forgets, and changes that are put off.

use super::PLAIN;
use crate::plan::Resource;
use crate::report::{Action, Cause, Effect, Source};
use crate::sheet::{Draft, Rule, Sheet};

pub(super) static MOVE: Rule = Rule {
    id: "general/moved",
    title: "A resource moves to another address",
    seen: "The plan gives a previous address.",
    why: "A `moved` block says so, or the block gained or lost `count`.",
    apply: "It renames the entry in state. The move itself does not touch the object.",
    ..PLAIN
};

pub(super) static IMPORT: Rule = Rule {
    id: "general/imported",
    title: "An existing object is imported",
    seen: "The plan imports a resource.",
    why: "An `import` block asks for it.",
    apply: "It adds the object to state, then makes any change that the plan shows beside the import.",
    fix: "Make the configuration match the object, until the plan shows the import alone.",
    ..PLAIN
};

pub(super) static FORGET: Rule = Rule {
    id: "general/forgotten",
    title: "A resource leaves state, and its object stays",
    seen: "The plan forgets a resource.",
    why: "A `removed` block or a `lifecycle` setting says not to destroy it.",
    apply: "It drops the entry from state. The object lives on, unmanaged.",
    ..PLAIN
};

pub(super) static DEFERRED: Rule = Rule {
    id: "general/deferred",
    title: "A change is put off to a later plan",
    seen: "The plan lists the resource among its deferred changes.",
    why: "Its instances, its arguments or its provider's settings are not known yet.",
    apply: "Nothing, this time.",
    fix: "Apply, then plan again and check that plan.",
    ..PLAIN
};

fn books(rule: &'static Rule) -> Draft {
    Draft::new(rule, Source::Plan, path![])
        .proven(Cause::Requested)
        .effect(Effect::StateOnly)
        .why(rule.why)
}

pub(in super::super) fn moves_and_imports(resource: &Resource, sheet: &mut Sheet) {
    if let Some(previous) = resource
        .previous_address
        .filter(|previous| *previous != resource.address)
    {
        sheet.add(
            books(&MOVE)
                .title(format!("It moves from `{previous}`"))
                .consequence(MOVE.apply),
        );
    }
    if resource.importing {
        sheet.add(
            books(&IMPORT)
                .title("It is imported")
                .consequence(match resource.action {
                    Action::NoOp => "Apply adds the object to state, and leaves it as it is.",
                    Action::Replace => "Apply adds the object to state, then replaces it.",
                    _ => "Apply adds the object to state, then changes it to match the configuration.",
                }),
        );
    }
}

pub(in super::super) fn forget(resource: &Resource) -> Draft {
    let what = if resource.deposed.is_some() {
        "Its deposed copy"
    } else {
        "It"
    };
    books(&FORGET)
        .title(format!("{what} is no longer managed"))
        .consequence(FORGET.apply)
}

pub(in super::super) fn deferred(resource: &Resource, reason: &str) -> Draft {
    let why = match reason {
        "instance_count_unknown" => "Its `count` or `for_each` is not known yet.",
        "resource_config_unknown" => "Some of its arguments are not known yet.",
        "provider_config_unknown" => "Its provider's settings are not known yet.",
        "absent_prereq" => "Something that it needs does not exist yet.",
        "deferred_prereq" => "It depends on another change that is put off.",
        _ => "The plan does not say why.",
    };
    books(&DEFERRED)
        .likely(Cause::Requested)
        .effect(Effect::None)
        .title(format!("Its change ({}) is put off", resource.action.label()))
        .why(why)
        .consequence("This apply leaves it alone. A later plan will show what happens to it.")
}
