//! Objects that come or go whole.

use crate::engine::{Change, Context, Diagnosis, Rule};
use crate::quote;
use crate::report::{Action, Cause, Fix};

pub(super) static CREATE: Rule = Rule {
    id: "general/create",
    title: "A new object",
    seen: "The plan creates a resource that state does not hold.",
    why: "It is in the configuration, and has not been made yet.",
    apply: "It makes the object.",
    check: created,
    ..Rule::PLAIN
};

pub(super) static DELETE: Rule = Rule {
    id: "general/delete",
    title: "An object is destroyed",
    seen: "The plan deletes a resource.",
    why: "Its block, its module, or its `count` index or `for_each` key has left the configuration.",
    apply: "It destroys the object, with any data that it holds.",
    fix: "To keep the object and stop managing it, remove it from state instead.",
    check: deleted,
    ..Rule::PLAIN
};

pub(super) static DEPOSED: Rule = Rule {
    id: "general/deposed",
    title: "A leftover of a failed replacement is destroyed",
    seen: "The plan deletes a deposed object.",
    why: "A replacement with `create_before_destroy` made the new object, and stopped before it removed the old one.",
    apply: "It destroys the old object. The current one stays.",
    fix: "Check that the current object works before you apply.",
    check: deposed,
    ..Rule::PLAIN
};

pub(super) static GONE: Rule = Rule {
    id: "general/deleted-outside",
    title: "An object was deleted outside Terraform",
    seen: "The refresh finds no object where state has one.",
    why: "Somebody deleted it, or the provider now looks in another account, region or server.",
    apply: "It makes a new object if the configuration still asks for one. Nothing of the old one comes back.",
    fix: "If it was deleted on purpose, remove it from the configuration. If not, check the provider's settings.",
    check: gone,
    ..Rule::PLAIN
};

fn created(_: &Change, cx: &Context) -> Option<Diagnosis> {
    if cx.resource.action != Action::Create {
        return None;
    }
    let why = "The configuration has it, and state does not.";
    Some(Diagnosis::new(Cause::Requested, cx.spec.is_modelled, why).title("It is created"))
}

fn deposed(_: &Change, cx: &Context) -> Option<Diagnosis> {
    if cx.resource.action != Action::Delete || cx.resource.deposed.is_none() {
        return None;
    }
    let diagnosis = Diagnosis::new(Cause::Requested, cx.spec.is_modelled, DEPOSED.why);
    Some(
        diagnosis
            .title("Its deposed copy is destroyed")
            .fix(Fix::advice(DEPOSED.fix)),
    )
}

fn deleted(_: &Change, cx: &Context) -> Option<Diagnosis> {
    if cx.resource.action != Action::Delete {
        return None;
    }
    let diagnosis = Diagnosis::new(Cause::Requested, cx.spec.is_modelled, why_deleted(cx.resource.reason));
    if cx.resource.is_data {
        return Some(diagnosis.title("The lookup is dropped from state"));
    }
    let diagnosis = diagnosis.title(format!("{} is destroyed", name(cx)));
    // Lines with no header have no address to put in a command.
    if cx.resource.name.is_empty() {
        return Some(diagnosis.fix(Fix::advice(DELETE.fix)));
    }
    let summary = "To keep the object and only stop managing it, remove it from state, then plan again.";
    let command = format!("terraform state rm {}", quote::shell(cx.resource.address));
    let forget = Fix::shell(summary, command).caution("Terraform then no longer knows of it.");
    Some(diagnosis.fix(forget))
}

fn gone(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if !change.is_planned() {
        let again = if cx.resource.after.is_null() {
            ""
        } else {
            ", and makes a new one"
        };
        let diagnosis = Diagnosis::proven(Cause::Drift, "The refresh did not find the object that state holds.");
        let diagnosis = diagnosis.title(format!("{} was deleted outside Terraform", name(cx)));
        return Some(diagnosis.if_harmless(format!("Apply drops it from state{again}.")));
    }
    if cx.resource.action != Action::Create || cx.resource.drift.is_none() {
        return None;
    }
    let why = "The refresh did not find the object that state holds, and the configuration still asks for it.";
    let diagnosis = Diagnosis::proven(Cause::Drift, why)
        .title(format!("{} was deleted outside Terraform, and is made again", name(cx)))
        .if_harmless("Apply makes a new one. Nothing that the old one held comes back.")
        .fix(Fix::advice(
            "If it was deleted on purpose, remove it from the configuration.",
        ))
        .fix(Fix::advice(
            "If it still exists, check that the provider points at the right server and account.",
        ));
    Some(diagnosis)
}

/// The object as the subject of a title.
pub(super) fn name(cx: &Context) -> String {
    (cx.spec.name_object)(cx).map_or_else(|| "It".to_owned(), |name| quote::capitalised(&name))
}

fn why_deleted(reason: Option<&str>) -> &'static str {
    match reason.and_then(|reason| reason.strip_prefix("delete_because_")) {
        Some("no_resource_config") => "Its block is no longer in the configuration.",
        Some("no_module") => "Its module is no longer in the configuration.",
        Some("wrong_repetition") => {
            "Its block has gained or lost `count` or `for_each`, so its address no longer fits."
        }
        Some("count_index") => "Its index is past the end of `count`.",
        Some("each_key") => "Its key is no longer in `for_each`.",
        Some("no_move_target") => "A `moved` block sends it to an address that is not in the configuration.",
        Some("enabled_false") => "Its `enabled` argument is false.",
        _ => "The configuration no longer asks for it, or this is a plan to destroy.",
    }
}
