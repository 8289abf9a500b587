//! The deployment's own arguments. Only one of them is ever sent again after the deployment is made.

use super::deployment::{Deployment, Request, Run};
use super::{BLOCKS, RULE};
use crate::diff::{Difference, equal_but_for_zeros, fields};
use crate::providers::generic::{CHANGE, planned_edit};
use crate::report::{Cause, Effect, Fix};
use crate::sheet::{Draft, Rule, Sheet};
use crate::value::Value;

pub(super) static LEASE: Rule = Rule {
    id: "vra7/change-lease",
    title: "The expiry date changes",
    seen: "`expiry_date` differs.",
    why: "The configuration was edited, or the lease was changed in vRA.",
    apply: "It runs Change Lease. Without the entitlement for that action, it sends nothing and reports success.",
    ..RULE
};

pub(super) static NEVER_SENT: Rule = Rule {
    id: "vra7/never-sent",
    title: "An argument that counts only when the deployment is made",
    seen: "`lease_days`, `deployment_configuration`, the catalogue item or the business group changes in place.",
    why: "The provider puts these in the first request, and its update never looks at them.",
    apply: "It reports success, and sends nothing. The first two are not read back, so the next plan is clean.",
    fix: "For the lease, set `expiry_date`. Change the others in vRA, or request a new deployment.",
    ..RULE
};

pub(super) static DESCRIPTION: Rule = Rule {
    id: "vra7/description",
    title: "`description` or `reasons` cannot be changed alone",
    seen: "`description` or `reasons` changes.",
    why: "They are the text of a request. The provider has no action that edits the deployment's own.",
    apply: "It fails, unless `lease_days` or a component changes too. Then the text goes with any request that is made.",
    fix: "Undo the edit, or make it in vRA first.",
    ..RULE
};

pub(super) static CATALOG_NAME: Rule = Rule {
    id: "vra7/catalog-item-name",
    title: "`catalog_item_name` is removed on every plan",
    seen: "`catalog_item_name` goes to null, and the configuration gives `catalog_item_id`.",
    why: "A refresh fills in the name, and the provider does not mark it as computed.",
    apply: "Nothing is sent. Every later plan shows it again.",
    fix: "Give `catalog_item_name` in place of `catalog_item_id`.",
    ..RULE
};

pub(super) fn explain(deployment: &Deployment, blocks_change: bool, sheet: &mut Sheet, run: &mut Run) {
    let (cx, resource) = (deployment.cx, deployment.resource);
    let changes = |name| !equal_but_for_zeros(resource.before.get(name), resource.after.get(name));
    for (name, before, after) in
        fields(resource.before, resource.after).filter(|(name, ..)| *name != BLOCKS && changes(name))
    {
        let edit = Difference::at(path![name], before, after);
        let draft = |rule| planned_edit(cx, resource, rule, &edit);
        sheet.add(match name {
            "expiry_date" => {
                let words = format!(
                    "Runs Change Lease, so that the deployment expires at {}.",
                    cx.show(after)
                );
                run.actions.push((Request::ChangeLease, words.clone(), Effect::Update));
                draft(&LEASE)
                    .effect(Effect::Update)
                    .title("The expiry date changes")
                    .consequence(words.replacen("Runs", "Apply runs", 1))
            }
            "description" | "reasons" => text(draft(&DESCRIPTION), name, blocks_change || changes("lease_days"), run),
            "catalog_item_name" if after.is_empty() => {
                run.outcome.recurs = Some(true);
                catalog_name(deployment, draft(&CATALOG_NAME), before)
            }
            "lease_days" | "deployment_configuration" => {
                first_request_only(draft(&NEVER_SENT), name, resource.importing)
            }
            "catalog_item_name" | "catalog_item_id" | "businessgroup_name" | "businessgroup_id" => {
                run.outcome.recurs = Some(true);
                draft(&NEVER_SENT)
                    .effect(Effect::Ignored)
                    .consequence("Apply reports success and sends nothing. The next plan shows this again.")
                    .fix(Fix::advice(
                        "Undo the edit. A deployment keeps the catalogue item and the group that made it.",
                    ))
            }
            "wait_timeout" | "deployment_destroy" | "deployment_destroy_action" => draft(&CHANGE)
                .effect(Effect::StateOnly)
                .consequence("This only tells the provider how to act, so apply stores it and sends nothing."),
            _ => continue,
        });
    }
}

fn text(draft: Draft, name: &str, accompanied: bool, run: &mut Run) -> Draft {
    if name == "description" {
        // A refresh reads the deployment's own description, which no request changes.
        run.outcome.recurs = Some(true);
    }
    let fix = Fix::advice(format!("Undo the edit to `{name}`, or change it in vRA first."));
    match (accompanied, name) {
        (false, _) => {
            run.outcome.fails = Some(true);
            let consequence = "Apply stops with \"Updating only description and/or reasons is not supported\".";
            draft.effect(Effect::Fails).consequence(consequence).fix(fix)
        }
        (true, "reasons") => draft
            .effect(Effect::StateOnly)
            .consequence("It goes with any request that apply makes."),
        (true, _) => {
            let cause = draft.finding.cause;
            let consequence =
                "It describes any request that apply makes. The deployment probably keeps its old description.";
            draft
                .likely(cause)
                .effect(Effect::Ignored)
                .consequence(consequence)
                .fix(fix)
        }
    }
}

fn first_request_only(draft: Draft, name: &str, importing: bool) -> Draft {
    if importing {
        let draft = draft.likely(Cause::Provider).effect(Effect::StateOnly);
        return draft
            .why("An import cannot read this value.")
            .consequence("Apply stores it, and sends nothing.");
    }
    let draft = draft.effect(Effect::Ignored).consequence(
        "Apply reports success and sends nothing. State takes the new value, so the next plan looks clean although \
         the deployment is unchanged.",
    );
    draft.fix(Fix::advice(if name == "lease_days" {
        "To change the lease, set `expiry_date`, in the form `2030-01-31T00:00:00.000Z`."
    } else {
        "Change the property in vRA. Only a new deployment takes it from here."
    }))
}

fn catalog_name(deployment: &Deployment, draft: Draft, name: Value) -> Draft {
    let draft = draft
        .proven(Cause::Provider)
        .effect(Effect::None)
        .title("`catalog_item_name` only seems to be removed")
        .why(CATALOG_NAME.why)
        .consequence(CATALOG_NAME.apply);
    match deployment.cx.literal(name) {
        Some(name) => draft.fix(Fix::hcl(
            "Write this in place of `catalog_item_id`.",
            format!("catalog_item_name = {name}"),
        )),
        None => draft,
    }
}
