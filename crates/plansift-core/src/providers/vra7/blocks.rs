//! Whole `resource_configuration` blocks: those that only one side has, and those that only seem to change.

use super::component::{BLOCKS, Component};
use super::records;
use super::releases::ENTRY;
use crate::engine::{Change, ChangeKind, Context, Diagnosis, Does, Missing, Rule, Stage, Step, Turn};
use crate::quote;
use crate::report::{Cause, Effect, Fix};
use crate::rules::CHANGE;
use crate::value::Value;

pub(super) static CHURN: Rule = Rule {
    id: "vra7/block-churn",
    title: "A block is removed and added again, with nothing edited",
    seen: "A `resource_configuration` block goes and comes back with the same component, cluster and configuration.",
    why: "The blocks are a set. Terraform shows any difference in one, even in a computed field, as a new element.",
    apply: "Nothing is sent for that component.",
    check: churn,
    ..ENTRY
};

pub(super) static NOT_CONFIGURED: Rule = Rule {
    id: "vra7/component-not-in-configuration",
    title: "The blueprint has a component that the configuration lacks",
    seen: "A `resource_configuration` block is removed, with all its machines, and none of its name is added.",
    why: "A refresh writes a block for every component that has machines, whether or not the configuration has one.",
    apply: "Nothing is sent, and no machine is destroyed. Every later plan shows the removal again.",
    fix: "Add a block for the component, with `cluster` set to its number of machines.",
    check: not_configured,
    ..ENTRY
};

pub(super) static NOT_DEPLOYED: Rule = Rule {
    id: "vra7/component-not-deployed",
    title: "The configuration names a component that has no machines",
    seen: "A `resource_configuration` block is added, and the deployment has no machine of that component.",
    why: "The name is not in the blueprint, the component is not a machine, or its machines were deleted.",
    apply: "For a name that the blueprint lacks, it fails. Otherwise it sends nothing, and the block is added again on \
            every plan.",
    fix: "Correct the name, or remove the block.",
    check: not_deployed,
    ..ENTRY
};

pub(super) static WITHHELD: Rule = CHANGE.checked_by(withheld);

pub(super) static CHECK: Stage = Stage::by(steps);

/// Plan text prints nothing of a set that holds a secret, and no plan can show one that is not known yet.
fn are_withheld(cx: &Context) -> bool {
    let is_opaque = |value: Value| value.is_unknown() || value.is_hidden();
    [cx.before(BLOCKS), cx.after(BLOCKS)].into_iter().any(|set| {
        let has_nameless = set.items().iter().any(|block| is_opaque(block.get("component_name")));
        set.is_unknown() || set.is_hidden() && set.holds_secret() || has_nameless
    })
}

/// Whether a change is only how Terraform shows an edited element of a set: its computed fields are reset, it moves,
/// or a phantom block appears beside it.
fn is_reset(change: &Change) -> bool {
    let (old, new) = Component::of(change);
    match change.names().nth(1) {
        _ if change.kind == ChangeKind::Order => true,
        None => change.is_block() && old.name().is_empty() && new.name().is_empty(),
        Some("instances") => true,
        Some("cluster") => false,
        // A block without `configuration` plans it as computed.
        Some("configuration") => change.after.is_unknown() && change.is_argument() && old.configuration().is_empty(),
        Some(_) => change.after.is_unknown() || change.after.is_zero(),
    }
}

pub(super) fn withheld_or_reset(change: &Change, cx: &Context) -> Option<Step> {
    if change.attribute() != BLOCKS {
        return None;
    }
    if are_withheld(cx) {
        let consequence = "Apply reconfigures or scales the component. If `cluster` shrinks, machines are destroyed.";
        return Some(Step::unlisted(Does::Unknown, consequence).told_by(&WITHHELD));
    }
    is_reset(change).then(|| Step::unlisted(Does::Nothing, "Nothing is sent for it.").told_by(&CHURN))
}

fn steps(turn: &Turn, cx: &Context) -> Vec<Step> {
    let mut steps = Vec::new();
    for change in turn.changes.iter().copied() {
        if change.removes_block() {
            let machines = Component::of(change).0.machines(cx);
            let consequence = format!("Nothing is sent, and {machines} will run on. The next plan shows this again.");
            steps.push(Step::unlisted(Does::Ignore, consequence).recurs(true).of([change]));
        } else if change.adds_block() {
            steps.push(added(change, cx).of([change]));
        }
    }
    steps
}

/// Whether the deployment has or had the component; `None` where only its record could tell.
fn is_in_blueprint(change: &Change, cx: &Context) -> Option<bool> {
    if change.is_drift() {
        return Some(true);
    }
    cx.record?;
    Some(records::parts(Component(change.after), cx).next().is_some())
}

fn added(change: &Change, cx: &Context) -> Step {
    let refusal = |text| {
        Step::error(text).consequence("Apply fails if the blueprint has no such component. If it has, nothing is sent.")
    };
    let step = match is_in_blueprint(change, cx) {
        Some(true) => Step::unlisted(
            Does::Ignore,
            "Nothing is sent, and no machine is made. The next plan shows this again.",
        ),
        Some(false) => refusal("Checks the component names against the blueprint, and stops before it sends anything."),
        None => refusal("").probably(),
    };
    step.recurs(true)
}

fn withheld(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if !change.is_planned() || change.attribute() != BLOCKS || !are_withheld(cx) {
        return None;
    }
    let why = "The blocks hold a sensitive value, or one that is not known until apply.";
    let diagnosis =
        Diagnosis::likely(Cause::Requested, why).title("A component changes, and the plan does not show how");
    let diagnosis = diagnosis.together().at(path![BLOCKS]);
    Some(if cx.plan.from_text {
        diagnosis.settled_by(Missing::plan_json().what)
    } else {
        diagnosis
    })
}

fn churn(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if !change.is_planned() || change.attribute() != BLOCKS || !is_reset(change) {
        return None;
    }
    let is_edited = cx
        .edits()
        .any(|edit| edit.attribute() == BLOCKS && edit.applied.effect != Effect::None);
    let diagnosis =
        Diagnosis::proven(Cause::Computed, CHURN.why).title("Terraform shows a block as removed and added again");
    Some(diagnosis.derived().together().at(path![BLOCKS]).echo(is_edited))
}

fn not_configured(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if !change.is_planned() || !change.removes_block() {
        return None;
    }
    let old = Component(change.before);
    let label = old.label(cx);
    // Only a block of the user's can have put keys into `configuration`.
    let mut diagnosis = if old.configuration().entries().is_empty() {
        let why =
            "It comes from the blueprint. The provider reads it into state, and the configuration has no block for it.";
        let title = format!("{} only seems to be removed", quote::capitalised(&label));
        Diagnosis::proven(Cause::Template, why).title(title).equivalent()
    } else {
        let why = "The block has left the configuration, and the provider cannot take a component out of a deployment.";
        Diagnosis::proven(Cause::Requested, why)
            .title(format!("The block of {label} is removed, but its machines stay"))
    };
    if let Some((name, cluster)) = cx.literal(Value::Text(old.name())).zip(old.cluster().int()) {
        let block = quote::block(BLOCKS, &[("component_name", name), ("cluster", cluster.to_string())]);
        diagnosis = diagnosis.fix(Fix::hcl("Add a block that matches the component.", block));
        if cluster > 1 {
            let warning = "Do not leave `cluster` out. It defaults to 1, and apply would destroy the other machines.";
            diagnosis = diagnosis.avoid(warning);
        }
    }
    let name = cx.show_text(old.name());
    let lines = records::parts(old, cx)
        .map(|machine| format!("{}: \"Component\": \"{name}\"", cx.show_text(machine.str("name"))));
    Some(diagnosis.evidence(lines).without_values())
}

fn not_deployed(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if !change.is_planned() || !change.adds_block() {
        return None;
    }
    let diagnosis = if change.is_drift() {
        Diagnosis::proven(Cause::Drift, "Its machines were deleted in vRA since the last apply.")
            .fix(Fix::advice("Scale the component out in vRA, or remove its block."))
    } else if is_in_blueprint(change, cx) == Some(true) {
        let why = "The component is not a machine, so the provider never reads it back, and cannot change it.";
        Diagnosis::likely(Cause::Provider, why).fix(Fix::advice(
            "Remove the block. It had its effect, if any, when the deployment was made.",
        ))
    } else {
        Diagnosis::likely(Cause::Requested, "The provider cannot add a component to a deployment.")
            .fix(Fix::advice(NOT_DEPLOYED.fix))
            .wants(cx.missing_record(), "whether the deployment has that component")
    };
    let label = quote::capitalised(&Component(change.after).label(cx));
    Some(
        diagnosis
            .title(format!("{label} has no machines in the deployment"))
            .without_values(),
    )
}
