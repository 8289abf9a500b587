//! A replacement that no changed value explains.

use super::existence;
use crate::engine::{Change, ChangeKind, Context, Diagnosis, Rule};
use crate::quote;
use crate::report::{Action, Cause, Fix};
use crate::value::Value;

pub(super) static RULE: Rule = Rule {
    id: "general/replace",
    title: "An object is replaced",
    seen: "The plan deletes a resource and creates it again.",
    why: "The provider cannot change some attribute in place, the object is tainted, or `-replace` or \
          `replace_triggered_by` asks for it.",
    apply: "It destroys the object, with any data that it holds, and makes a new one with a new id.",
    fix: "To keep the object, undo the change that forces this.",
    check,
    ..Rule::PLAIN
};

fn check(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if cx.resource.action != Action::Replace {
        return None;
    }
    if change.kind != ChangeKind::Object {
        let shows_nothing = matches!((change.before, change.after), (Value::Hidden, Value::Hidden));
        let why = "The plan names this attribute, but does not show how it changes.";
        return shows_nothing.then(|| Diagnosis::likely(Cause::Requested, why));
    }
    let name = existence::name(cx);
    let (is_proven, why) = match cx.resource.reason {
        Some("replace_because_tainted") => return Some(tainted(&name, cx)),
        Some("replace_by_request") => (true, "The plan was made with `-replace` for this address."),
        Some("replace_by_triggers") => (
            true,
            "Something in its `replace_triggered_by` changes. The plan does not say what.",
        ),
        _ => (
            false,
            "The plan does not say what forces this. The object may be tainted.",
        ),
    };
    Some(Diagnosis::new(Cause::Requested, is_proven, why).title(format!("{name} is replaced")))
}

fn tainted(name: &str, cx: &Context) -> Diagnosis {
    let why = "It is tainted: its creation failed part of the way, or somebody marked it.";
    let command = format!("terraform untaint {}", quote::shell(cx.resource.address));
    let untaint = Fix::shell("If the object works, clear the mark, then plan again.", command)
        .caution("Whatever its creation left undone, such as a provisioner, stays undone.");
    Diagnosis::likely(Cause::Requested, why)
        .title(format!("{name} is tainted, and is replaced"))
        .fix(untaint)
}
