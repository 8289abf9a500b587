//! Deleting a deployment, which the provider may also just forget.

use super::component::Component;
use super::releases::ENTRY;
use crate::engine::{Change, Context, Diagnosis, Does, Harm, Rule, Step};
use crate::quote;
use crate::report::{Action, Cause, Fix, Loss};

pub(super) static KEPT: Rule = Rule {
    id: "vra7/deployment-kept",
    title: "A destroy leaves the deployment running",
    seen: "A deployment is deleted or replaced, and state has `deployment_destroy = false`.",
    why: "With that setting the provider sends no Destroy action.",
    apply: "It drops the deployment from state. Its machines run on, unmanaged, until their lease ends.",
    fix: "To destroy the machines, apply `deployment_destroy = true` first.",
    check,
    ..ENTRY
};

fn is_kept(cx: &Context) -> bool {
    cx.before("deployment_destroy").text() == Some("false")
}

pub(super) fn steps(cx: &Context) -> Vec<Step> {
    if is_kept(cx) && cx.resource.action == Action::Replace {
        return vec![Step::unlisted(
            Does::Create,
            format!("{} A second deployment is then requested.", KEPT.apply),
        )];
    }
    if is_kept(cx) {
        return vec![Step::unlisted(Does::StateOnly, KEPT.apply)];
    }
    let machines = match Component::all(cx.resource.before)
        .flat_map(Component::instances)
        .count()
    {
        0 => "its machines".to_owned(),
        count => format!("its {}", quote::count(count, "machine")),
    };
    let destroy = Step::harm(
        Harm::Delete(Loss::Data),
        format!("Runs the Destroy action, which deletes {machines}."),
    )
    .consequence(format!("vRA destroys {machines}, with every disk."))
    .backups([backup(&format!("the machines of `{}`", cx.resource.address))]);
    vec![destroy.calls(["Destroy"])]
}

/// vRA has no action that exports a machine, and a snapshot goes with it.
pub(super) fn backup(machines: &str) -> Fix {
    Fix::advice(format!("Before you apply, copy any data that you need off {machines}."))
        .caution("A snapshot is destroyed with its machine, so it is no backup.")
}

fn check(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if !change.is_planned() || !matches!(cx.resource.action, Action::Delete | Action::Replace) || !is_kept(cx) {
        return None;
    }
    let diagnosis = Diagnosis::proven(Cause::Requested, KEPT.why).title("It leaves state, and its machines stay");
    Some(diagnosis.fix(Fix::advice(KEPT.fix)))
}
