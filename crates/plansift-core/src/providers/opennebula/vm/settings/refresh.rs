//! A setting that was changed on the server.

use crate::engine::{Change, Context, Diagnosis, Rule};
use crate::providers::opennebula::vm::facts::{RUNNING, TERMINATED};
use crate::providers::opennebula::vm::model::Power;
use crate::report::{Cause, Source};

pub(crate) static RULE: Rule = Rule {
    id: "opennebula/vm-changed-outside",
    title: "A VM differs from state",
    seen: "The refresh read another value than state had.",
    why: "Somebody changed it on the server, or a failed apply stored a value that it never sent.",
    apply: "Sets it back if the configuration says otherwise, which has a finding of its own. Terraform never starts a VM that is off.",
    fix: "None is needed if the change was meant.",
    check,
    ..Rule::PLAIN
};

fn check(change: &Change, cx: &Context) -> Option<Diagnosis> {
    let attribute = change.attribute();
    let is_first_read = change.before.is_null() && ["uname", "gname", "template_id"].contains(&attribute);
    if change.source != Source::Refresh || is_first_read {
        return None;
    }
    if !["state", "lcmstate"].contains(&attribute) {
        let diagnosis = Diagnosis::proven(
            Cause::Drift,
            "Somebody changed it on the server, or an apply stopped half-way.",
        );
        return Some(
            diagnosis
                .predicate("differs from state")
                .echo(["uid", "gid"].contains(&attribute)),
        );
    }
    let state = cx.before("state").int().unwrap_or(RUNNING);
    let power = Power::of(state, cx.before("lcmstate").int().unwrap_or(RUNNING));
    let is_told =
        attribute == "lcmstate" && cx.resource.stored().get("state") != cx.before("state") || state == TERMINATED;
    let diagnosis = Diagnosis::proven(
        Cause::Drift,
        "Its state was changed outside Terraform, or an apply stopped half-way.",
    );
    let diagnosis = diagnosis
        .title(format!("The VM is now {}", power.words()))
        .echo(is_told);
    Some(if power == Power::Running {
        diagnosis
    } else {
        diagnosis.if_harmless("Apply does not start it.")
    })
}
