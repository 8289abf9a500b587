//! Locks: the levels that do not read back, and the changes that a lock refuses.

use super::prelude::*;

pub static LEVEL: Rule = Rule {
    id: "opennebula/object-lock-level",
    title: "A lock that does not settle",
    seen: "`lock` goes from `USE` to `ALL`, or from a level to nothing, in every plan.",
    why: "The server stores `ALL` as `USE`. The provider unlocks only for the word `UNLOCK`.",
    apply: "Locks the object again, or does nothing.",
    fix: "Write `USE` for `ALL`, and `UNLOCK` to unlock.",
    versions: "0.4.0 and later",
    issues: &[],
};

pub static LOCKED: Rule = Rule {
    id: "opennebula/object-locked",
    title: "A locked object is changed",
    seen: "The object is locked at level `USE` or `MANAGE`, and the plan changes it without unlocking it.",
    why: "The server refuses changes to a locked object, even to an administrator.",
    apply: "Fails.",
    fix: "Set `lock` to `UNLOCK` in the same apply, and lock the object again in the next.",
    versions: "",
    issues: &[],
};

pub static ERROR_HIDDEN: Rule = Rule {
    id: "opennebula/template-error-hidden",
    title: "A template's update fails in silence",
    seen: "A change to a template comes back after an apply that reported success. A lock shows in the inputs; \
           missing rights and values that the server rejects do not, and cannot be foreseen.",
    why: "The provider throws away any error from the update of a template.",
    apply: "Reports success, and leaves the template as it was.",
    fix: "Unlock the template, or check the rights of the account that Terraform uses.",
    versions: "0.5.0 and later",
    issues: &[],
};

pub fn level(case: &Case, verdict: &mut Verdict) {
    let (before, after) = (case.part.before.str(), case.part.after.str());
    let lock = |level: &str| format!("lock = {}", quote::hcl(level));
    match (case.source, before, after) {
        (Source::Server, _, "UNLOCK") => verdict.dropped = true,
        (Source::Server, ..) => {
            verdict.fixes = vec![Fix::shell("Lock it again.", case.object.command("lock") + flag(after))]
        }
        (Source::Refresh, "ALL", "USE") | (Source::Plan, "USE", "ALL") => {
            verdict.noise(
                case,
                &LEVEL,
                Cause::Computed,
                true,
                "The server stores `ALL` as `USE`, which locks as much.",
            );
            verdict
                .fixes
                .push(Fix::hcl("Write the level as the server does.", lock("USE")));
        }
        (Source::Refresh, ..) => {}
        (_, _, "") if !case.part.after.is_unknown() => {
            verdict.does(
                &LEVEL,
                Effect::Ignored,
                "Apply reports success, but the provider leaves the lock in place.",
            );
            (verdict.recurs, verdict.calls) = (case.returns(), Vec::new());
            verdict.fixes = vec![
                Fix::hcl("To unlock it, say so.", lock("UNLOCK")),
                Fix::hcl("To keep the lock, declare it.", lock(before)),
            ];
        }
        (_, _, "UNLOCK") => verdict.calls = vec![case.object.call("unlock")],
        _ => verdict.recurs = after == "ALL",
    }
}

fn flag(level: &str) -> &'static str {
    match level {
        "MANAGE" => " --manage",
        "ADMIN" => " --admin",
        _ => " --use",
    }
}

/// Applies to every change that calls the server.
pub fn refuses(case: &Case, verdict: &mut Verdict) {
    let object = case.object;
    let is_unlocked_first = object.after("lock").str() == "UNLOCK" && object.before("lock").str() != "UNLOCK";
    let is_spared = verdict.calls.is_empty() || case.name() == "lock" || is_unlocked_first;
    let Some(level) = object.blocking_lock().filter(|_| !is_spared) else {
        return;
    };
    let refusal = format!(
        "The {} is locked at level {level}, so the server refuses the change.",
        object.model.noun
    );
    if object.model.name == "template" && case.version >= Version(0, 5, 0) {
        let effect = if verdict.effect == Effect::None {
            Effect::None
        } else {
            Effect::Ignored
        };
        verdict.does(
            &ERROR_HIDDEN,
            effect,
            refusal + " The provider hides the error, and apply reports success.",
        );
    } else {
        verdict.does(&LOCKED, Effect::Fails, refusal);
    }
    verdict.recurs = case.returns();
    verdict.evidence = case.quote(object.nodes("LOCK"));
    verdict.fixes.push(if object.resource.before.has("lock") {
        Fix::hcl(
            "Unlock it in the same apply, and lock it again in the next.",
            "lock = \"UNLOCK\"",
        )
    } else {
        Fix::shell("Unlock it first.", object.command("unlock"))
    });
}
