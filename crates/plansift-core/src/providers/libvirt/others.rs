//! Networks, pools and generated ISOs, and what they share with volumes.

use super::domain::attribute;
use super::generation::Generation;
use super::{Host, REPO, RULE, SMOOTH};
use crate::diff::Difference;
use crate::plan::Resource;
use crate::providers::generic::{CHANGE, SERVER_VALUE, edits, planned_edit, refreshed_edit};
use crate::quote;
use crate::report::{Action, Cause, Effect, Fix, Loss, Outcome, Source, Step};
use crate::sheet::{Context, Draft, Parties, Rule, Sheet};

pub(super) const RULES: &[&Rule] = &[&NO_UPDATE, &NETWORK];

pub(super) static NO_UPDATE: Rule = Rule {
    id: "libvirt/update-not-supported",
    title: "An update of a volume or a pool always fails",
    seen: "A volume, a pool or a cloud-init disk is updated in place.",
    why: "The provider has no update for these, yet marks only some of their arguments as forcing a replacement.",
    apply: "It fails with \"Update Not Supported\". By then it may have deleted a base volume that is being replaced.",
    fix: "Undo the edit, or replace the resource with `-replace`, which deletes its data.",
    versions: "From 0.9.0",
    issues: &[(REPO, 1330), (REPO, 1374)],
};

static NETWORK: Rule = Rule {
    id: "libvirt/network-edit-dropped",
    title: "An edit in place never reaches the network",
    seen: "A network is updated in anything but `autostart`, or, up to 0.8, its DNS hosts.",
    why: "The provider's update sends nothing else.",
    apply: "Up to 0.8, it reports success. From 0.9, it reads the old value back, and fails with an inconsistent result.",
    fix: "Make the same change with `virsh net-edit`, or replace the network.",
    ..RULE
};

/// The values that libvirt reports and nobody sets.
const REPORTED: &[&str] = &[
    "allocation",
    "allocation_unit",
    "available",
    "available_unit",
    "physical",
    "physical_unit",
];

pub(super) fn explain(host: &Host, resource: &Resource, sheet: &mut Sheet) {
    let cost = match resource.type_name {
        "libvirt_network" => (
            Loss::Connectivity,
            "Guests on the network lose their link until they are started again.",
        ),
        "libvirt_pool" => (
            Loss::Data,
            "Its storage is deleted with it, where the pool's type allows that.",
        ),
        "libvirt_cloudinit_disk" | "libvirt_ignition" | "libvirt_combustion" => {
            (Loss::Settings, "It holds only what the configuration generates.")
        }
        _ => return,
    };
    let cx = &host.cx;
    sheet.modelled = true;
    match (resource.action, host.generation) {
        (Action::Create, _) => sheet.outcome = SMOOTH,
        (Action::Delete | Action::Replace, _) => {
            sheet.cost = Some((cost.0, cost.1.to_owned()));
            sheet.outcome = Outcome {
                destroys: Some(true),
                ..SMOOTH
            };
        }
        (Action::Update, _) if resource.type_name == "libvirt_network" => network(host, resource, sheet),
        (Action::Update, Generation::Rewrite) => refuse(cx, resource, sheet, |edit, _| {
            planned_edit(cx, resource, &NO_UPDATE, edit)
        }),
        _ => {}
    }
    refresh(cx, resource, sheet);
}

/// Explains an update that the provider refuses. `cause` writes the finding for each edit.
pub(super) fn refuse(
    cx: &Context,
    resource: &Resource,
    sheet: &mut Sheet,
    cause: impl Fn(&Difference, &mut Sheet) -> Draft,
) {
    let expressions = cx.plan.configuration.entry(resource).get("expressions");
    let recomputed = |edit: &Difference| {
        edit.after.is_unknown()
            && edit.path.len() == 1
            && !expressions.has(attribute(edit))
            && is_reported(resource, edit, true)
    };
    let mut changes = crate::diff::differences(resource.before, resource.after);
    if changes.is_empty() {
        return;
    }
    sheet.outcome = Outcome {
        fails: Some(true),
        recurs: Some(true),
        ..SMOOTH
    };
    sheet.step(Effect::Fails, "Stops with \"Update Not Supported\".");
    for edit in changes.extract_if(.., |edit| recomputed(edit)) {
        sheet.add(reported(cx, Source::Plan, &edit).echo(true));
    }
    let command = format!("terraform plan -out=tfplan -replace={}", quote::shell(resource.address));
    for edit in changes {
        let replace = Fix::shell(
            "If it may be made again from nothing, plan to replace it.",
            command.clone(),
        );
        let draft = cause(&edit, sheet).effect(Effect::Fails).consequence(NO_UPDATE.apply);
        sheet.add(draft.fix(replace.caution("That deletes it, with all the data that it holds.")));
    }
}

/// What the refresh changed in a volume, a pool or a network.
pub(super) fn refresh(cx: &Context, resource: &Resource, sheet: &mut Sheet) {
    let Some(drift) = resource.drift.filter(|drift| !drift.read.is_null()) else {
        return;
    };
    for edit in edits(drift.stored, drift.read) {
        let is_usage = is_reported(resource, &edit, false);
        sheet.add(if is_usage {
            reported(cx, Source::Refresh, &edit)
        } else {
            refreshed_edit(cx, &edit)
        });
    }
}

/// A volume's capacity is the user's to set, but when it is not set, a plan leaves it to libvirt.
fn is_reported(resource: &Resource, edit: &Difference, planned: bool) -> bool {
    let name = attribute(edit);
    REPORTED.contains(&name) || name == "capacity" && (planned || resource.type_name == "libvirt_pool")
}

fn reported(cx: &Context, source: Source, edit: &Difference) -> Draft {
    let parties = if source == Source::Plan {
        Parties::planned
    } else {
        Parties::refreshed
    };
    Draft::new(&SERVER_VALUE, source, edit.path.clone())
        .proven(Cause::Computed)
        .effect(Effect::None)
        .title(format!("`{}` is read again", attribute(edit)))
        .values(cx, parties(edit.before, edit.after))
        .why("libvirt reports how much space there is and how much is used, which moves as guests write.")
        .consequence("Nothing is sent for it.")
}

fn network(host: &Host, resource: &Resource, sheet: &mut Sheet) {
    let is_classic = host.generation == Generation::Classic;
    sheet.outcome = SMOOTH;
    for edit in edits(resource.before, resource.after)
        .into_iter()
        .filter(|edit| !edit.after.is_unknown())
    {
        let names: Vec<_> = edit.path.iter().filter_map(Step::key).collect();
        if names == ["autostart"] || is_classic && names.starts_with(&["dns", "hosts"]) {
            let draft = planned_edit(&host.cx, resource, &CHANGE, &edit).effect(Effect::Update);
            sheet.add(draft.consequence("It is set in place, and no guest is disturbed."));
            continue;
        }
        let command = format!(
            "virsh net-edit --network {}",
            quote::shell(resource.id().unwrap_or_default())
        );
        let fix = Fix::shell("Make the same change in the network's XML.", command)
            .caution("It takes effect when the network is next started, and that cuts its guests' links.");
        let draft = planned_edit(&host.cx, resource, &NETWORK, &edit).fix(fix);
        sheet.outcome.recurs = None;
        let draft = if is_classic {
            draft
                .effect(Effect::Ignored)
                .consequence("Apply reports success, and the network stays as it is.")
        } else {
            sheet.outcome.fails = None;
            let cause = draft.finding.cause;
            draft
                .likely(cause)
                .effect(Effect::Fails)
                .consequence("Nothing is sent, and apply probably fails when it reads the old value back.")
        };
        sheet.add(draft);
    }
}
