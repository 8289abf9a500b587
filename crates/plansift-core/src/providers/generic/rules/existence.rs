//! Objects that come or go whole.

use super::{PLAIN, rename};
use crate::plan::Resource;
use crate::providers::generic::{General, kinds};
use crate::quote;
use crate::report::{Cause, Effect, Fix, Source};
use crate::sheet::{Draft, Rule, Sheet};

pub(super) static CREATE: Rule = Rule {
    id: "general/create",
    title: "A new object",
    seen: "The plan creates a resource that state does not hold.",
    why: "It is in the configuration, and has not been made yet.",
    apply: "It makes the object.",
    ..PLAIN
};

pub(super) static DELETE: Rule = Rule {
    id: "general/delete",
    title: "An object is destroyed",
    seen: "The plan deletes a resource.",
    why: "Its block, its module, or its `count` index or `for_each` key has left the configuration.",
    apply: "It destroys the object, with any data that it holds.",
    fix: "To keep the object and stop managing it, remove it from state instead.",
    ..PLAIN
};

pub(super) static DEPOSED: Rule = Rule {
    id: "general/deposed",
    title: "A leftover of a failed replacement is destroyed",
    seen: "The plan deletes a deposed object.",
    why: "A replacement with `create_before_destroy` made the new object, and stopped before it removed the old one.",
    apply: "It destroys the old object. The current one stays.",
    fix: "Check that the current object works before you apply.",
    ..PLAIN
};

pub(super) static GONE: Rule = Rule {
    id: "general/deleted-outside",
    title: "An object was deleted outside Terraform",
    seen: "The refresh finds no object where state has one.",
    why: "Somebody deleted it, or the provider now looks in another account, region or server.",
    apply: "It makes a new object if the configuration still asks for one. Nothing of the old one comes back.",
    fix: "If it was deleted on purpose, remove it from the configuration. If not, check the provider's settings.",
    ..PLAIN
};

pub(in super::super) fn create<'a>(general: &General<'a>, resource: &'a Resource<'a>, sheet: &mut Sheet) {
    if sheet.covers(Source::Plan, &[]) {
        return;
    }
    let draft = |rule| Draft::new(rule, Source::Plan, path![]).effect(Effect::Create);
    sheet.add(if resource.drift.is_some() {
        draft(&GONE)
            .proven(Cause::Drift)
            .title(format!(
                "{} was deleted outside Terraform, and is made again",
                name(sheet)
            ))
            .why("The refresh did not find the object that state holds, and the configuration still asks for it.")
            .consequence("Apply makes a new one. Nothing that the old one held comes back.")
            .fix(Fix::advice(
                "If it was deleted on purpose, remove it from the configuration.",
            ))
            .fix(Fix::advice(
                "If it still exists, check that the provider points at the right server and account.",
            ))
    } else if let Some(old) = rename::twin(general, resource) {
        rename::created(old, resource)
    } else {
        draft(&CREATE)
            .cause(Cause::Requested, sheet.modelled)
            .title("It is created")
            .why("The configuration has it, and state does not.")
            .consequence("Apply makes a new object.")
    });
}

pub(in super::super) fn delete<'a>(general: &General<'a>, resource: &'a Resource<'a>, sheet: &mut Sheet) {
    let whole = |draft: &Draft| draft.finding.source == Source::Plan && draft.finding.path.is_empty();
    let twin = rename::twin(general, resource);
    if let Some(own) = sheet.drafts.iter_mut().find(|draft| whole(draft)) {
        // A model knows what is lost, and only the whole plan shows that the loss can be avoided.
        if let Some(new) = twin {
            *own = rename::deleted(
                std::mem::replace(own, Draft::new(&DELETE, Source::Plan, path![])),
                resource,
                new,
            );
        }
        return;
    }
    let (loss, cost) = kinds::cost(resource, sheet);
    let draft = Draft::new(
        if resource.deposed.is_some() { &DEPOSED } else { &DELETE },
        Source::Plan,
        path![],
    )
    .cause(Cause::Requested, sheet.modelled)
    .destroys(loss)
    .title(format!("{} is destroyed", name(sheet)))
    .consequence(format!("Apply deletes the object. {cost}"));
    sheet.add(match twin {
        Some(new) => rename::deleted(draft, resource, new),
        None if resource.deposed.is_some() => draft
            .title("Its deposed copy is destroyed")
            .why(DEPOSED.why)
            .harm("destroys a leftover copy of")
            .fix(Fix::advice(DEPOSED.fix)),
        None if resource.is_data => draft
            .effect(Effect::StateOnly)
            .title("The lookup is dropped from state")
            .consequence("Nothing changes on the server."),
        None => draft.why(why_deleted(resource)).fix(
            Fix::shell(
                "To keep the object and only stop managing it, remove it from state, then plan again.",
                format!("terraform state rm {}", quote::shell(resource.address)),
            )
            .caution("Terraform then no longer knows of it."),
        ),
    });
}

/// The refresh's side of an object that was deleted outside Terraform.
pub(in super::super) fn gone(resource: &Resource, sheet: &mut Sheet) {
    if sheet.covers(Source::Refresh, &[]) {
        return;
    }
    let again = if resource.after.is_null() {
        ""
    } else {
        ", and makes a new one"
    };
    sheet.add(
        Draft::new(&GONE, Source::Refresh, path![])
            .proven(Cause::Drift)
            .effect(Effect::StateOnly)
            .title(format!("{} was deleted outside Terraform", name(sheet)))
            .why("The refresh did not find the object that state holds.")
            .consequence(format!("Apply drops it from state{again}.")),
    );
}

/// The object as the subject of a title.
pub(super) fn name(sheet: &Sheet) -> String {
    sheet
        .object
        .as_deref()
        .map_or_else(|| "It".to_owned(), quote::capitalised)
}

fn why_deleted(resource: &Resource) -> &'static str {
    match resource
        .reason
        .and_then(|reason| reason.strip_prefix("delete_because_"))
    {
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
