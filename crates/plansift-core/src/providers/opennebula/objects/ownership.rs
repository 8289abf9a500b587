//! An object's owner and group.

use super::links::is_kind;
use super::prelude::*;
use super::steps::{CHOWN, FAILS, calling};
use super::{fixes, plain};

pub(super) static GROUP: Attribute = text("group", "GNAME", UNREAD, In(&CHOWN))
    .special(removal)
    .rules(&[&MOVED_UNSEEN]);

pub(super) const fn owner(name: &'static str, element: &'static str) -> Attribute {
    const RULES: &[&Rule] = &[&HANDED_OVER];
    text(name, element, Always, ReadOnly).rules(RULES)
}

pub(super) static GROUP_REMOVED: Rule = Rule {
    id: "opennebula/object-group-removed",
    title: "`group` is removed from the configuration",
    seen: "`group` goes from a name to nothing.",
    why: "The provider looks up the empty name. For a template it takes group 0 instead, and for a network it changes \
          nothing.",
    apply: "Fails, or hands a template to the administrators' group.",
    fix: "Name the group that the object should have.",
    ..Rule::PLAIN
};

static MOVED_UNSEEN: Rule = plain::UNSEEN.checked_by(moved_unseen);
static HANDED_OVER: Rule = plain::OUTSIDE.checked_by(handed_over);

fn removal(change: &Change, cx: &Context) -> Option<Step> {
    if !change.after.is_empty() {
        return None;
    }
    let (does, consequence) = if is_kind(&records::VNET, cx) {
        (Does::StateOnly, "The network stays in its present group.")
    } else if is_kind(&records::VMTEMPLATE, cx) {
        (
            Does::Update,
            "The provider hands the template to group 0, the administrators.",
        )
    } else {
        (
            FAILS,
            "The provider looks for a group with an empty name, and apply fails.",
        )
    };
    let step = calling(does, &["chown"], change, cx).consequence(consequence);
    Some(
        step.told_by(&GROUP_REMOVED)
            .fixes(Fix::keep_value("Keep the group in the configuration.", change, cx)),
    )
}

fn moved_unseen(change: &Change, cx: &Context) -> Option<Diagnosis> {
    let diagnosis = plain::unseen(change, cx)?;
    let command = format!("{} {}", fixes::command("chgrp", cx), quote::shell(change.after.str()));
    Some(diagnosis.fix(Fix::shell("Move it back to the configured group.", command)))
}

/// The attributes are read-only, but they change only when somebody hands the object over.
fn handed_over(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if change.source != Source::Refresh || change.before.is_null() {
        return None;
    }
    let has_changed = |name| cx.resource.stored().get(name) != cx.before(name);
    let is_told_by_name = match change.attribute() {
        "uid" => has_changed("uname"),
        "gid" => has_changed("gname"),
        _ => false,
    };
    let why = "The object was handed over on the server, or its owner or group was renamed.";
    Some(Diagnosis::proven(Cause::Drift, why).echo(is_told_by_name))
}
