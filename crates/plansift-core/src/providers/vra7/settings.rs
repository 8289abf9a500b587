//! The deployment's own arguments. Only one of them is ever sent again after the deployment is made.

use super::component::BLOCKS;
use super::releases::ENTRY;
use crate::engine::{Change, Context, Diagnosis, Does, Rule, Stage, Step, Turn};
use crate::report::{Cause, Fix};

pub(super) static LEASE: Rule = Rule {
    id: "vra7/change-lease",
    title: "The expiry date changes",
    seen: "`expiry_date` differs.",
    why: "The configuration was edited, or the lease was changed in vRA.",
    apply: "It runs Change Lease. Without the entitlement for that action, it sends nothing and reports success.",
    check: |change, cx| {
        change
            .is_planned()
            .then(|| Diagnosis::plain(change, cx).subject("the expiry date"))
    },
    ..ENTRY
};

pub(super) static NEVER_SENT: Rule = Rule {
    id: "vra7/never-sent",
    title: "An argument that counts only when the deployment is made",
    seen: "`lease_days`, `deployment_configuration`, the catalogue item or the business group changes in place.",
    why: "The provider puts these in the first request, and its update never looks at them.",
    apply: "It reports success, and sends nothing. The first two are not read back, so the next plan is clean.",
    fix: "For the lease, set `expiry_date`. Change the others in vRA, or request a new deployment.",
    check: never_sent,
    ..ENTRY
};

pub(super) static DESCRIPTION: Rule = Rule {
    id: "vra7/description",
    title: "`description` or `reasons` cannot be changed alone",
    seen: "`description` or `reasons` changes.",
    why: "They are the text of a request. The provider has no action that edits the deployment's own.",
    apply: "It fails, unless `lease_days` or a component changes too. Then the text goes with any request that is made.",
    fix: "Undo the edit, or make it in vRA first.",
    check: description,
    ..ENTRY
};

pub(super) static CATALOG_NAME: Rule = Rule {
    id: "vra7/catalog-item-name",
    title: "`catalog_item_name` is removed on every plan",
    seen: "`catalog_item_name` goes to null, and the configuration gives `catalog_item_id`.",
    why: "A refresh fills in the name, and the provider does not mark it as computed.",
    apply: "Nothing is sent. Every later plan shows it again.",
    fix: "Give `catalog_item_name` in place of `catalog_item_id`.",
    check: catalog_name,
    ..ENTRY
};

pub(super) static CHANGE_LEASE: Stage = Stage::by(change_lease);
pub(super) static DESCRIBE: Stage = Stage::by(describe);

fn change_lease(turn: &Turn, cx: &Context) -> Vec<Step> {
    let action = format!(
        "Change Lease, so that the deployment expires at {}.",
        cx.show(cx.after("expiry_date"))
    );
    let step = Step::update(format!("Runs {action}"), format!("Apply runs {action}"));
    vec![step.calls(["ChangeLease"]).of(turn.changes.iter().copied())]
}

fn describe(turn: &Turn, cx: &Context) -> Vec<Step> {
    if !cx
        .edits()
        .any(|change| [BLOCKS, "lease_days"].contains(&change.attribute()))
    {
        let error = "\"Updating only description and/or reasons is not supported\"";
        let failure = Step::error(format!("Stops with {error}.")).consequence(format!("Apply stops with {error}."));
        return vec![failure.of(turn.changes.iter().copied())];
    }
    let step = |change: &Change| {
        if change.attribute() == "reasons" {
            return Step::unlisted(Does::StateOnly, "It goes with any request that apply makes.");
        }
        let consequence =
            "It describes any request that apply makes. The deployment probably keeps its old description.";
        // A refresh reads the deployment's own description, which no request changes.
        Step::unlisted(Does::Ignore, consequence).probably().recurs(true)
    };
    turn.changes.iter().map(|change| step(change).of([*change])).collect()
}

fn description(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if !change.is_planned() {
        return None;
    }
    let undo = Fix::advice(format!(
        "Undo the edit to `{}`, or change it in vRA first.",
        change.attribute()
    ));
    Some(Diagnosis::plain(change, cx).fixes(change.applied.is_thwarted().then_some(undo)))
}

fn never_sent(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if !change.is_planned() {
        return None;
    }
    let advice = match change.attribute() {
        "lease_days" | "deployment_configuration" if cx.resource.importing => {
            return Some(Diagnosis::likely(Cause::Provider, "An import cannot read this value.").equivalent());
        }
        "lease_days" => "To change the lease, set `expiry_date`, in the form `2030-01-31T00:00:00.000Z`.",
        "deployment_configuration" => "Change the property in vRA. Only a new deployment takes it from here.",
        _ => "Undo the edit. A deployment keeps the catalogue item and the group that made it.",
    };
    Some(Diagnosis::plain(change, cx).fixes(change.applied.is_thwarted().then(|| Fix::advice(advice))))
}

fn catalog_name(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if !change.is_planned() || change.attribute() != "catalog_item_name" || !change.after.is_empty() {
        return None;
    }
    let name_it = |name| {
        Fix::set_argument("Write this in place of `catalog_item_id`.", &change.path, name)
            .in_place_of(&path!["catalog_item_id"])
    };
    let diagnosis =
        Diagnosis::proven(Cause::Provider, CATALOG_NAME.why).title("`catalog_item_name` only seems to be removed");
    Some(diagnosis.equivalent().fixes(cx.literal(change.before).map(name_it)))
}
