//! The stages that several objects have, and the steps that their hooks are made of.

use super::links;
use super::prelude::*;

/// It sends the object's template, with every change in it.
pub(super) static UPDATE: Stage = Stage::call("update");
pub(super) static RENAME: Stage = Stage::call("rename");
pub(super) static CHMOD: Stage = Stage::call("chmod");
pub(super) static CHOWN: Stage = Stage::call("chown");
pub(super) static HOLD: Stage = Stage::call("hold");

pub(super) const FAILS: Does = Does::Fail(Refusal::Error);

pub(super) fn sends_template(cx: &Context) -> bool {
    cx.edits()
        .any(|change| matches!(change.write(cx), In(stage) | Lost(stage) if *stage == UPDATE))
}

/// A step that makes calls for one attribute. A verb follows the table's `call_prefix`, unless it holds a dot.
pub(super) fn calling(does: Does, verbs: &[&'static str], change: &Change, cx: &Context) -> Step {
    let calls: Vec<_> = verbs.iter().filter_map(|verb| cx.call_of(&Stage::call(verb))).collect();
    let quoted: Vec<_> = calls.iter().map(|call| format!("`{call}`")).collect();
    let ending = match does {
        Does::Fail(_) => ", and stops with an error",
        Does::Ignore => ", which does not do what the plan shows",
        _ => "",
    };
    let text = if calls.is_empty() {
        format!("Sends nothing for `{}`.", change.attribute())
    } else {
        format!("Calls {} for `{}`{ending}.", quote::list(&quoted), change.attribute())
    };
    Step::new(does, text).calls(calls).consequence(UPDATE.consequence)
}

/// The calls that take members out of a set and put others in, as far as the change needs them.
pub(super) fn verbs(change: &Change, remove: &'static str, add: &'static str) -> Vec<&'static str> {
    let mut verbs = Vec::new();
    if !links::removed(change).is_empty() {
        verbs.push(remove);
    }
    if !links::added(change).is_empty() || change.after.holds_unknown() {
        verbs.push(add);
    }
    verbs
}

/// Wiping some of an object's settings.
pub(super) fn erases(part: impl Into<String>) -> Does {
    Does::Harm(Harm::erase_settings(part))
}

/// The step for a change that goes out with its stage's call, and still does not take effect.
pub(super) fn in_vain(consequence: &str, change: &Change, cx: &Context) -> Step {
    let text = format!("Does not change {} as the plan shows.", change.subject(cx));
    Step::new(Does::Ignore, text).consequence(consequence).in_call()
}

/// The step for a change that its stage sends, and that the next plan shows again.
pub(super) fn sent_again() -> Step {
    Step::remark().in_call().recurs(true)
}
