//! Locks: the levels that do not read back, and the changes that a lock refuses.

use super::plain::{self, plain_if};
use super::prelude::*;
use super::steps::calling;
use super::{fixes, links, tags};
use crate::providers::opennebula::lock::{self, UNLOCK};

pub(super) static LOCK: &[Attribute] = &[lock::row(&STAGE).special(step).rules(&[&LEVEL, &UNLOCKED_UNSEEN])];

static STAGE: Stage = Stage::call("lock");

static LEVEL: Rule = Rule {
    id: "opennebula/object-lock-level",
    title: "A lock that does not settle",
    seen: "`lock` goes from `USE` to `ALL`, or from a level to nothing, in every plan.",
    why: "The server stores `ALL` as `USE`. The provider unlocks only for the word `UNLOCK`.",
    apply: "Locks the object again, or does nothing.",
    fix: "Write `USE` for `ALL`, and `UNLOCK` to unlock.",
    versions: "0.4.0 and later",
    check: |change, cx| {
        lock::stored_as_use(change).or_else(|| plain_if(change.applied.effect == Effect::Ignored, change, cx))
    },
    ..Rule::PLAIN
};

pub(super) static LOCKED: Rule = Rule {
    id: "opennebula/object-locked",
    title: "A locked object is changed",
    seen: "The object is locked at level `USE` or `MANAGE`, and the plan changes it without unlocking it.",
    why: "The server refuses changes to a locked object, even to an administrator.",
    apply: "Fails.",
    fix: "Set `lock` to `UNLOCK` in the same apply, and lock the object again in the next.",
    check: locked,
    ..Rule::PLAIN
};

pub(super) static ERROR_HIDDEN: Rule = Rule {
    id: "opennebula/template-error-hidden",
    title: "A template's update fails in silence",
    seen: "A change to a template comes back after an apply that reported success. A lock shows in the inputs; \
           missing rights and values that the server rejects do not, and cannot be foreseen.",
    why: "The provider throws away any error from the update of a template.",
    apply: "Reports success, and leaves the template as it was.",
    fix: "Unlock the template, or check the rights of the account that Terraform uses.",
    versions: "0.5.0 and later",
    check: locked,
    ..Rule::PLAIN
};

static UNLOCKED_UNSEEN: Rule = plain::UNSEEN.checked_by(unlocked_unseen);

/// The level of a lock that stops the object from being changed. A range has none of its own, and is held by its
/// network's.
pub(super) fn blocking<'a>(cx: &Context<'a>) -> Option<&'a str> {
    let (level, holder) = if cx.spec.type_name == links::RANGE {
        let id = cx.before("virtual_network_id").text();
        let id = id.or(cx.after("virtual_network_id").text())?;
        let network = cx.resource_with_id(links::NETWORK, id);
        let level = match cx.record_of(&records::VNET, id) {
            Some(record) => lock::recorded(record),
            None => network?.before.get("lock").str(),
        };
        (level, network)
    } else {
        (lock::level(cx), Some(cx.resource))
    };
    // An update unlocks first. Terraform deletes a range before it updates the network.
    let is_unlocked =
        |holder: &Resource| holder.after.get("lock").str() == UNLOCK && holder.before.get("lock").str() != UNLOCK;
    let is_lifted = holder.is_some_and(is_unlocked) && !cx.resource.is_deleted();
    (lock::is_blocking(level) && !is_lifted).then_some(level)
}

/// The noun of the object that bears the lock.
pub(super) fn holder(cx: &Context) -> &'static str {
    if cx.spec.type_name == links::RANGE {
        records::VNET.noun
    } else {
        cx.spec.noun
    }
}

/// The guard of every stage.
pub(super) fn refuse(turn: &Turn, steps: &[Step], cx: &Context) -> Option<Step> {
    let (call, refusal) = refusal(turn, steps, cx)?;
    let step = Step::error(format!("Calls `{call}`, and stops with an error.")).calls([call]);
    Some(
        step.consequence(refusal)
            .told_by(&LOCKED)
            .of(tags::own_changes(turn, cx)),
    )
}

/// The guard of a template's stages.
pub(super) fn refuse_in_silence(turn: &Turn, steps: &[Step], cx: &Context) -> Option<Step> {
    let (call, refusal) = refusal(turn, steps, cx)?;
    if cx.release.before(Version(0, 5, 0)) {
        return refuse(turn, steps, cx);
    }
    let changes = tags::own_changes(turn, cx);
    let step = Step::new(Does::Ignore, format!("Hides that the server refuses `{call}`."))
        .consequence(refusal + " The provider hides the error, and apply reports success.")
        .recurs(changes.iter().any(|change| change.is_read_back(cx)));
    Some(step.told_by(&ERROR_HIDDEN).of(changes))
}

/// The first call of a stage, and why the server refuses it.
fn refusal<'s>(turn: &Turn, steps: &'s [Step], cx: &Context) -> Option<(&'s String, String)> {
    if *turn.stage == STAGE {
        return None;
    }
    let call = steps.iter().flat_map(|step| &step.calls).flatten().next()?;
    let (noun, level) = (holder(cx), blocking(cx)?);
    Some((
        call,
        format!("The {noun} is locked at level {level}, so the server refuses the change."),
    ))
}

fn locked(change: &Change, cx: &Context) -> Option<Diagnosis> {
    let fix = if cx.resource.before.has("lock") {
        lock::set("Unlock it in the same apply, and lock it again in the next.", UNLOCK)
    } else {
        Fix::shell(
            format!("Unlock the {} first.", holder(cx)),
            fixes::command("unlock", cx),
        )
    };
    Some(
        Diagnosis::plain(change, cx)
            .evidence(cx.quote_all(cx.elements("LOCK")))
            .fix(fix),
    )
}

fn step(change: &Change, cx: &Context) -> Option<Step> {
    if change.after.str() == UNLOCK {
        return Some(calling(Does::Update, &["unlock"], change, cx));
    }
    lock::step(change, cx)
}

fn unlocked_unseen(change: &Change, cx: &Context) -> Option<Diagnosis> {
    let flag = match change.after.str() {
        "MANAGE" => " --manage",
        "ADMIN" => " --admin",
        _ => " --use",
    };
    Some(plain::unseen(change, cx)?.fix(Fix::shell("Lock it again.", fixes::command("lock", cx) + flag)))
}
