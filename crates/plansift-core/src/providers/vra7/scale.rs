//! A change to `cluster`, which adds or destroys machines.

use super::component::Component;
use super::deployment::{Deployment, Request, Run};
use super::{BLOCKS, RULE};
use crate::quote;
use crate::report::{Cause, Effect, Fix, Loss, Source};
use crate::sheet::{Draft, Parties, Rule, Sheet};

pub(super) static SCALE: Rule = Rule {
    id: "vra7/scale",
    title: "A component is scaled out or in",
    seen: "`cluster` differs from the number of machines that the component has.",
    why: "The configuration was edited, or somebody scaled the component in vRA. A block without `cluster` asks for 1.",
    apply: "It runs Scale Out, or Scale In, which destroys machines. vRA chooses which ones.",
    fix: "To keep the machines, set `cluster` to their number.",
    ..RULE
};

/// No blueprint has more components than this, so the search for a block stops there.
const MOST_BLOCKS: usize = 256;

/// The component is given as stored, as read, and as planned.
pub(super) fn explain(deployment: &Deployment, [stored, old, new]: [Component; 3], sheet: &mut Sheet, run: &mut Run) {
    let (cx, label) = (deployment.cx, new.label(deployment.cx));
    let draft = Draft::new(&SCALE, Source::Plan, new.path(&["cluster"]));
    if new.cluster().is_unknown() {
        Run::doubt(&mut run.outcome.destroys);
        let draft = draft
            .likely(Cause::Requested)
            .title(format!("The size of {label} is not known until apply"));
        return sheet.add(draft.consequence("If it comes out smaller, apply destroys machines."));
    }
    let (Some(have), Some(want)) = (old.cluster().int(), new.cluster().int()) else {
        return;
    };
    if have == want {
        return;
    }
    let (drifted, defaulted) = (
        stored.cluster() != old.cluster(),
        want == 1 && is_left_out(deployment, new),
    );
    let count = quote::count(usize::try_from(have.abs_diff(want)).unwrap_or(usize::MAX), "machine");
    let draft = draft
        .proven(if drifted { Cause::Drift } else { Cause::Requested })
        .title(format!(
            "{} goes from {have} to {want} machines",
            quote::capitalised(&label)
        ))
        .values(
            cx,
            Parties::planned(stored.cluster(), new.cluster()).server(Some(old.cluster())),
        )
        .why(match (drifted, defaulted) {
            (true, _) => "The number of machines was changed in vRA since the last apply.",
            (_, true) => "The block does not set `cluster`, which then defaults to 1.",
            _ => "The configuration asks for this.",
        });
    let keep = Fix::hcl(
        format!("To keep the machines as they are, set this in the block of {label}."),
        format!("cluster = {have}"),
    );

    let draft = if want <= 0 {
        run.outcome.recurs = Some(true);
        draft
            .effect(Effect::Ignored)
            .consequence("The provider takes 0 for \"not set\", and sends nothing.")
            .fix(keep)
    } else if want > have {
        run.actions.push((
            Request::ScaleOut,
            format!("Runs Scale Out, which adds {count} to {label}."),
            Effect::Create,
        ));
        let draft = draft
            .effect(Effect::Create)
            .consequence(format!("Scale Out adds {count}. The present ones stay."));
        if drifted { draft.fix(keep) } else { draft }
    } else {
        run.outcome.destroys = Some(true);
        // The provider goes on to ask for the actions of every machine that it knew, the destroyed ones too.
        Run::doubt(&mut run.outcome.fails);
        run.actions.push((
            Request::ScaleIn,
            format!("Runs Scale In, which destroys {count} of {label}."),
            Effect::Destructive,
        ));
        sheet.backups.push(backup(&old.machines(cx)));
        draft
            .destroys(Loss::Data)
            .overshoots(defaulted)
            .harm(format!("destroys {count} of"))
            .consequence(format!(
                "Scale In destroys {count}, with every disk. vRA chooses among {}.",
                old.machines(cx)
            ))
            .fix(keep)
    };
    sheet.add(draft);
}

/// vRA has no action that exports a machine, and a snapshot goes with it.
pub(super) fn backup(machines: &str) -> Fix {
    Fix::advice(format!("Before you apply, copy any data that you need off {machines}."))
        .caution("A snapshot is destroyed with its machine, so it is no backup.")
}

/// Whether the configuration shows the component's block, with no `cluster` in it.
fn is_left_out(deployment: &Deployment, component: Component) -> bool {
    let blocks = deployment
        .cx
        .plan
        .configuration
        .entry(deployment.resource)
        .get("expressions")
        .get(BLOCKS)
        .items();
    let own = blocks
        .iter()
        .take(MOST_BLOCKS)
        .find(|block| block.get("component_name").get("constant_value").str() == component.name());
    own.is_some_and(|block| !block.has("cluster"))
}
