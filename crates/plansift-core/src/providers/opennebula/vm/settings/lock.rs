//! `lock`.

use super::{Edit, Stage, Subject};
use crate::providers::opennebula::common;
use crate::providers::opennebula::vm::scene::Scene;
use crate::report::{Cause, Effect, Fix};
use crate::sheet::Rule;
use crate::value::Node;

pub(super) static RULE: Rule = Rule {
    id: "opennebula/vm-lock",
    title: "A VM's lock differs",
    seen: "`lock` goes from `\"USE\"` to `\"ALL\"`, or from a level to nothing, or to another level.",
    why: "The server stores ALL as USE. The provider unlocks only for the word UNLOCK.",
    apply: "Sets the level, or does nothing for a lock that is removed. A VM that is locked refuses every other change.",
    fix: "Write `\"USE\"` for `\"ALL\"`, and `\"UNLOCK\"` to unlock.",
    versions: "0.4.0 and later",
    issues: &[],
};

pub(super) fn edit(scene: &Scene) -> Edit {
    let mut subject = Subject::new(
        scene,
        path!["lock"],
        scene.record.map(|record| Node::new("LOCK", common::lock(record), &[])),
    );
    let is_locked = subject
        .element
        .map_or(subject.before.str() != "UNLOCK", |lock| !lock.text().is_empty());
    if subject.after.str() == "UNLOCK" {
        subject.element = subject.element.filter(|_| is_locked);
    }
    let mut edit = match (subject.before.str(), subject.after.str()) {
        ("USE", "ALL") => {
            let draft = subject
                .draft(&RULE)
                .proven(Cause::Computed)
                .effect(Effect::None)
                .why("The server stores ALL as USE, which is the strictest level.");
            let draft = draft.consequence("Apply locks the VM again, and the difference returns.");
            Edit::at(
                Stage::Lock,
                draft.fix(Fix::hcl("Write the level as the server stores it.", "lock = \"USE\"")),
            )
            .recurs(true)
        }
        (_, "") if !subject.after.is_unknown() && !is_locked => Edit::without_call(
            subject
                .draft(&RULE)
                .proven(Cause::Requested)
                .effect(Effect::None)
                .why("The VM is not locked."),
        ),
        (_, "") if !subject.after.is_unknown() => {
            let draft = subject
                .genuine(&RULE)
                .effect(Effect::Ignored)
                .consequence("Apply leaves the VM locked, and the difference returns.");
            Edit::without_call(draft.fix(Fix::hcl("To unlock the VM, say so.", "lock = \"UNLOCK\""))).recurs(true)
        }
        (_, "UNLOCK") => Edit::at(
            Stage::Unlock,
            subject.genuine(&RULE).consequence("Apply unlocks the VM first."),
        ),
        (_, level) => Edit::at(
            Stage::Lock,
            subject.genuine(&RULE).consequence("Apply locks the VM last."),
        )
        .recurs(level == "ALL"),
    };
    // The record spells the level as a number.
    edit.draft.finding.evidence = scene
        .record
        .and_then(|record| scene.cx.quote(record.child("LOCK"), &["LOCKED"]))
        .into_iter()
        .collect();
    edit
}
