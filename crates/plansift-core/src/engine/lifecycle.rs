//! The steps of every action but an update.

use super::{Answer, Change, ChangeKind, Context, Does, Harm, Rename, Step};
use crate::report::{Action, Fix};

pub(super) fn steps(cx: &Context) -> Vec<Step> {
    let resource = cx.resource;
    let mut steps = match resource.action {
        _ if resource.deferred.is_some() => {
            let consequence = "This apply leaves it alone. A later plan will show what happens to it.";
            vec![Step::unlisted(Does::Nothing, consequence).recurs(true)]
        }
        _ if let Some(step) = cx.spec.whole_change => vec![step(cx)],
        Action::Create => create(cx),
        Action::Delete if resource.is_data => vec![Step::unlisted(Does::StateOnly, "Nothing changes on the server.")],
        Action::Delete => delete(cx, &format!("Apply deletes the {}.", cx.spec.noun)),
        Action::Replace => replace(cx),
        Action::Read => {
            let read = Step::unlisted(
                Does::Nothing,
                "It reads the data source. That changes nothing by itself.",
            );
            vec![read.may_fail().recurs(Answer::Unknown).calls_unknown()]
        }
        Action::Forget => {
            let consequence = "It drops the entry from state. The object lives on, unmanaged.";
            vec![Step::unlisted(Does::StateOnly, consequence)]
        }
        Action::Other => vec![Step::new(Does::Unknown, "")],
        Action::NoOp | Action::Update => Vec::new(),
    };
    // A step that names no change of its own is taken for the changes that bring the action about.
    let is_reason = |change: &&Change| change.replaces() || change.is_planned() && change.kind == ChangeKind::Object;
    for step in steps.iter_mut().filter(|step| step.changes.is_empty()) {
        step.changes
            .extend(cx.changes.iter().filter(is_reason).map(|change| change.id));
    }
    if resource.action == Action::Replace {
        let along = Step::unlisted(
            Does::Create,
            "The new object is made this way. This alone would not replace it.",
        );
        steps.insert(
            0,
            along.without_calls().of(cx.edits().filter(|change| !change.replaces())),
        );
    }
    steps
}

/// The table's steps for a create, unless the object's other half in a rename still holds what it needs.
fn create(cx: &Context) -> Vec<Step> {
    let clash = cx.renamed_here().and_then(|rename| Some((rename.old, rename.mark?)));
    let Some((old, mark)) = clash.filter(|(_, mark)| mark.clashes != Answer::No) else {
        return (cx.spec.create)(cx);
    };
    let reason = format!(
        "`{}` still has the same {}, because Terraform does not wait for it to be destroyed",
        old.address, mark.noun
    );
    let refusal = Step::error(format!("Stop with an error: {reason}.")).recurs(true);
    if mark.clashes == Answer::Unknown {
        return vec![refusal.consequence(format!("Apply fails if {reason}.")).probably()];
    }
    vec![refusal.consequence(format!(
        "Apply fails here: {reason}. It is destroyed all the same, so neither is left."
    ))]
}

/// Says of the step that destroys a renamed object that nobody asked for it.
fn by_rename(mut step: Step, rename: &Rename) -> Step {
    if rename.is_shift() {
        let note = format!(
            "The configuration now describes this object at `{}`, as happens when the list behind a `count` shifts.",
            rename.new.address
        );
        let advice = "Put the list back in its old order. Then go over to `for_each`, with a `moved` block for each \
                      instance, before you add or remove any.";
        step = step.note(note).fixes([Fix::advice(advice)]);
    }
    step.unasked(true)
}

/// The default for [`ResourceSpec::delete`](super::ResourceSpec::delete).
pub(super) fn plain_delete(cx: &Context) -> Vec<Step> {
    let (loss, cost) = cx.spec.cost;
    vec![Step::harm(Harm::Delete(loss), "").consequence(cost)]
}

/// The table's steps for a delete. The consequence of a loss there says only what is lost, and follows `lead`.
fn delete(cx: &Context, lead: &str) -> Vec<Step> {
    let mut steps = (cx.spec.delete)(cx);
    let rename = cx.renamed_away();
    for step in &mut steps {
        let Does::Harm(harm) = &mut step.does else {
            continue;
        };
        if harm.loss().is_some() {
            step.consequence = format!("{lead} {}", step.consequence);
        }
        if let Harm::Delete(loss) = *harm {
            *harm = match cx.resource.action {
                Action::Replace => Harm::Replace(loss),
                _ if cx.resource.deposed.is_some() => Harm::DeletePart {
                    part: "a leftover copy".to_owned(),
                    loss,
                },
                _ => Harm::Delete(loss),
            };
        }
        if let Some(rename) = &rename {
            *step = by_rename(std::mem::take(step), rename);
        }
    }
    steps
}

fn replace(cx: &Context) -> Vec<Step> {
    let create = (cx.spec.create)(cx);
    if cx.resource.forgets_old {
        let abandon = Step::unlisted(
            Does::Create,
            "Apply makes a new object. The old one lives on, unmanaged.",
        );
        return [vec![abandon], create].concat();
    }
    let noun = cx.spec.noun;
    if cx.resource.creates_first {
        let lead = format!("Apply makes a new {noun}, then destroys this one.");
        [create, delete(cx, &lead)].concat()
    } else {
        let lead = format!("Apply destroys the {noun}, then makes a new one.");
        [delete(cx, &lead), create].concat()
    }
}
