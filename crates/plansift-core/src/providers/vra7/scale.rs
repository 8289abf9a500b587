//! A change to `cluster`, which adds or destroys machines.

use super::component::{BLOCKS, Component};
use super::destroy::backup;
use super::releases::ENTRY;
use crate::engine::{Change, Compared, Context, Diagnosis, Does, Harm, Rule, Stage, Step, Turn};
use crate::quote;
use crate::report::{Cause, Fix, Loss};

pub(super) static RULE: Rule = Rule {
    id: "vra7/scale",
    title: "A component is scaled out or in",
    seen: "`cluster` differs from the number of machines that the component has.",
    why: "The configuration was edited, or somebody scaled the component in vRA. A block without `cluster` asks for 1.",
    apply: "It runs Scale Out, or Scale In, which destroys machines. vRA chooses which ones.",
    fix: "To keep the machines, set `cluster` to their number.",
    check,
    ..ENTRY
};

pub(super) static STAGE: Stage = Stage::by(steps);

/// No blueprint has more components than this, so the search for a block stops there.
const MOST_BLOCKS: usize = 256;

/// The provider scales in before it scales out.
fn steps(turn: &Turn, cx: &Context) -> Vec<Step> {
    let mut steps: Vec<_> = turn
        .changes
        .iter()
        .map(|change| step(change, cx).of([*change]))
        .collect();
    steps.sort_by_key(|step| step.does == Does::Create);
    steps
}

fn step(change: &Change, cx: &Context) -> Step {
    let (Some(have), Some(want)) = (change.before.int(), change.after.int()) else {
        return Step::unlisted(Does::Unknown, "If it comes out smaller, apply destroys machines.");
    };
    let (old, _) = Component::of(change);
    let label = old.label(cx);
    let count = quote::count(usize::try_from(have.abs_diff(want)).unwrap_or(usize::MAX), "machine");
    if want <= 0 {
        return Step::unlisted(Does::Ignore, "The provider takes 0 for \"not set\", and sends nothing.").recurs(true);
    }
    if want > have {
        let out = Step::create(format!("Runs Scale Out, which adds {count} to {label}."));
        return out
            .consequence(format!("Scale Out adds {count}. The present ones stay."))
            .calls(["ScaleOut"]);
    }
    let machines = old.machines(cx);
    let harm = Harm::DeletePart {
        part: count.clone(),
        loss: Loss::Data,
    };
    Step::harm(harm, format!("Runs Scale In, which destroys {count} of {label}."))
        .consequence(format!(
            "Scale In destroys {count}, with every disk. vRA chooses among {machines}."
        ))
        .calls(["ScaleIn"])
        .backups([backup(&machines)])
        // The provider goes on to ask for the actions of every machine that it knew, the destroyed ones too.
        .may_fail()
}

fn check(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if !change.is_planned() {
        return None;
    }
    let (_, new) = Component::of(change);
    let label = new.label(cx);
    let mut diagnosis = Diagnosis::plain(change, cx);
    let (Some(have), Some(want)) = (change.before.int(), change.after.int()) else {
        return Some(diagnosis.title(format!("The size of {label} is not known until apply")));
    };
    let is_defaulted = want == 1 && is_left_out(new, cx);
    if diagnosis.cause == Cause::Drift {
        diagnosis = diagnosis.why("The number of machines was changed in vRA since the last apply.");
    } else if is_defaulted {
        diagnosis = diagnosis.why("The block does not set `cluster`, which then defaults to 1.");
    }
    if want < have || change.is_drift() {
        let summary = format!("To keep the machines as they are, set this in the block of {label}.");
        diagnosis = diagnosis.fix(Fix::set_argument(summary, &change.path, have.to_string()));
    }
    let compared = Compared::planned(change.stored.unwrap_or(change.before), change.after).server(Some(change.before));
    let title = format!("{} goes from {have} to {want} machines", quote::capitalised(&label));
    Some(
        diagnosis
            .title(title)
            .values(change, cx, compared)
            .unintended(is_defaulted && want < have),
    )
}

/// Whether the configuration shows the component's block, with no `cluster` in it.
fn is_left_out(component: Component, cx: &Context) -> bool {
    let mut blocks = cx.expressions().get(BLOCKS).items().iter().take(MOST_BLOCKS);
    let own = blocks.find(|block| block.get("component_name").get("constant_value").str() == component.name());
    own.is_some_and(|block| !block.has("cluster"))
}
