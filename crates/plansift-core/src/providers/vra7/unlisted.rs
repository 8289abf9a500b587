//! A component that only one side has: the deployment, or the configuration.

use super::component::Component;
use super::deployment::{Deployment, Run};
use super::{RULE, records};
use crate::quote;
use crate::report::{Cause, Effect, Fix, Source};
use crate::sheet::{Draft, Rule, Sheet};
use crate::value::Value;

pub(super) static NOT_CONFIGURED: Rule = Rule {
    id: "vra7/component-not-in-configuration",
    title: "The blueprint has a component that the configuration lacks",
    seen: "A `resource_configuration` block is removed, with all its machines, and none of its name is added.",
    why: "A refresh writes a block for every component that has machines, whether or not the configuration has one.",
    apply: "Nothing is sent, and no machine is destroyed. Every later plan shows the removal again.",
    fix: "Add a block for the component, with `cluster` set to its number of machines.",
    ..RULE
};

pub(super) static NOT_DEPLOYED: Rule = Rule {
    id: "vra7/component-not-deployed",
    title: "The configuration names a component that has no machines",
    seen: "A `resource_configuration` block is added, and the deployment has no machine of that component.",
    why: "The name is not in the blueprint, the component is not a machine, or its machines were deleted.",
    apply: "For a name that the blueprint lacks, it fails. Otherwise it sends nothing, and the block is added again on \
            every plan.",
    fix: "Correct the name, or remove the block.",
    ..RULE
};

pub(super) fn not_configured(deployment: &Deployment, old: Component, sheet: &mut Sheet, run: &mut Run) {
    let (cx, label) = (deployment.cx, old.label(deployment.cx));
    run.outcome.recurs = Some(true);
    let mut draft = Draft::new(&NOT_CONFIGURED, Source::Plan, old.path(&[])).consequence(format!(
        "Nothing is sent, and {} will run on. The next plan shows this again.",
        old.machines(cx)
    ));
    // Only a block of the user's can have put keys into `configuration`.
    draft = if old.configuration().entries().is_empty() {
        draft
            .proven(Cause::Template)
            .effect(Effect::None)
            .title(format!("{} only seems to be removed", quote::capitalised(&label)))
            .why("It comes from the blueprint. The provider reads it into state, and the configuration has no block for it.")
    } else {
        draft
            .proven(Cause::Requested)
            .effect(Effect::Ignored)
            .title(format!("The block of {label} is removed, but its machines stay"))
            .why("The block has left the configuration, and the provider cannot take a component out of a deployment.")
    };
    let name = cx.literal(Value::Text(old.name()));
    if let Some((name, cluster)) = name.zip(old.cluster().int()) {
        let block = quote::block(
            super::BLOCKS,
            &[("component_name", name), ("cluster", cluster.to_string())],
        );
        draft = draft.fix(Fix::hcl("Add a block that matches the component.", block));
        if cluster > 1 {
            draft = draft
                .avoid("Do not leave `cluster` out. It defaults to 1, and apply would destroy the other machines.");
        }
    }
    let own = deployment.recorded(old.name()).iter().take(4);
    let line = |name| {
        format!(
            "{}: \"Component\": \"{}\"",
            cx.show_text(name),
            cx.show_text(old.name())
        )
    };
    sheet.add(draft.evidence(own.map(|machine| line(machine.str("name")))));
}

/// Says whether the provider will refuse the name.
pub(super) fn not_deployed(
    deployment: &Deployment,
    new: Component,
    was_stored: bool,
    sheet: &mut Sheet,
    run: &mut Run,
) -> bool {
    let label = new.label(deployment.cx);
    run.outcome.recurs = Some(true);
    let draft = Draft::new(&NOT_DEPLOYED, Source::Plan, new.path(&[]))
        .title(format!(
            "{} has no machines in the deployment",
            quote::capitalised(&label)
        ))
        .effect(Effect::Ignored)
        .consequence("Nothing is sent, and no machine is made. The next plan shows this again.");
    let in_record = deployment.parts.as_ref().map(|parts| parts.contains_key(new.name()));
    let refused = !was_stored && in_record == Some(false);

    let draft = if was_stored {
        let fix = Fix::advice("Scale the component out in vRA, or remove its block.");
        draft
            .proven(Cause::Drift)
            .why("Its machines were deleted in vRA since the last apply.")
            .fix(fix)
    } else if in_record == Some(true) {
        draft
            .likely(Cause::Provider)
            .why("The component is not a machine, so the provider never reads it back, and cannot change it.")
            .fix(Fix::advice(
                "Remove the block. It had its effect, if any, when the deployment was made.",
            ))
    } else {
        Run::doubt(&mut run.outcome.fails);
        let draft = draft
            .likely(Cause::Requested)
            .effect(Effect::Fails)
            .why("The provider cannot add a component to a deployment.")
            .consequence("Apply fails if the blueprint has no such component. If it has, nothing is sent.")
            .fix(Fix::advice(NOT_DEPLOYED.fix));
        match records::missing(deployment.resource).filter(|_| in_record.is_none()) {
            Some(missing) => {
                let draft = draft.settled_by(missing.what.clone());
                sheet.need(missing, "whether the deployment has that component");
                draft
            }
            None => draft,
        }
    };
    sheet.add(draft);
    refused
}
