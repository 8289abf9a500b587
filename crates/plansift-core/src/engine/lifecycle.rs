//! The steps of every action but an update.

use super::{Answer, Change, ChangeKind, Context, Does, Harm, Step};
use crate::report::Action;

pub(super) fn steps(cx: &Context) -> Vec<Step> {
    let resource = cx.resource;
    let mut steps = match resource.action {
        _ if resource.deferred.is_some() => {
            let consequence = "This apply leaves it alone. A later plan will show what happens to it.";
            vec![Step::unlisted(Does::Nothing, consequence).recurs(true)]
        }
        _ if let Some(step) = cx.spec.whole_change => vec![step(cx)],
        Action::Create => (cx.spec.create)(cx),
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

/// The default for [`ResourceSpec::delete`](super::ResourceSpec::delete).
pub(super) fn plain_delete(cx: &Context) -> Vec<Step> {
    let (loss, cost) = cx.spec.cost;
    vec![Step::harm(Harm::Delete(loss), "").consequence(cost)]
}

/// The table's steps for a delete. The consequence of a loss there says only what is lost, and follows `lead`.
fn delete(cx: &Context, lead: &str) -> Vec<Step> {
    let mut steps = (cx.spec.delete)(cx);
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
