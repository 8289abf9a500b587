//! Users and groups.

use super::prelude::*;

pub static GROUP_FIELDS: Rule = Rule {
    id: "opennebula/group-never-written",
    title: "A group setting that is not updated",
    seen: "A group's `admins` or `users` is edited, or only its `opennebula` block.",
    why: "The provider sends the members only when it creates the group, and the block only if the tags, the sections \
          or `sunstone` change too.",
    apply: "Reports success, and leaves the group as it was.",
    fix: "Use `opennebula_group_admins` and each user's `groups`. For the block, change a tag in the same apply.",
    versions: "All releases; the `opennebula` block since 1.1.0",
    issues: &[],
};

pub fn members(case: &Case, verdict: &mut Verdict) {
    let (object, part, is_admins) = (case.object, case.part, case.name() == "admins");
    let owners = if is_admins {
        object.links.naming(links::GROUP_ADMINS, object.id)
    } else {
        Vec::new()
    };
    let server_side = if case.is_planned() { part.before } else { part.after };
    if case.source == Source::Refresh
        && owners
            .iter()
            .any(|owner| same(owner.after.get("users_ids"), server_side))
    {
        let why = format!(
            "{} sets the administrators, and the group's list follows.",
            addresses(&owners)
        );
        verdict.noise(case, &super::membership::OTHER_SIDE, Cause::Computed, true, why);
    }
    if !matches!(verdict.effect, Effect::Ignored | Effect::Remains) {
        return;
    }
    if !is_admins && case.is_planned() {
        // The refresh keeps those of the listed users that are members, unless none is.
        let missing = beyond(part.after, case.server.unwrap_or(part.before)).len();
        verdict.recurs = missing > 0 && missing < part.after.items().len();
        verdict.consequence = ignored(case, "the provider never sends a changed `users`", verdict.recurs);
    }
    verdict.fixes = vec![Fix::advice(if is_admins {
        "Take `admins` out of the group, and list the users in an `opennebula_group_admins` resource."
    } else {
        "Take `users` out of the group, and name the group in each user's `groups`."
    })];
}

/// A user's secondary groups, which are read without the primary one.
pub fn groups(case: &Case, verdict: &mut Verdict) {
    let (object, part) = (case.object, case.part);
    let (added, removed) = (beyond(part.after, part.before), beyond(part.before, part.after));
    let primary = object.after("primary_group").str();
    let claims = object.links.naming(links::GROUP_USERS, object.id);
    let is_claimed =
        |ids: &[&str]| !ids.is_empty() && ids.iter().all(|id| claims.iter().any(|group| group.id() == Some(id)));
    let why = || {
        format!(
            "{} lists this user in `users`, and the user's `groups` follows.",
            addresses(&claims)
        )
    };
    match case.source {
        Source::Refresh if removed.is_empty() && is_claimed(&added) => {
            verdict.noise(case, &super::membership::OTHER_SIDE, Cause::Computed, true, why());
        }
        Source::Plan if case.replaces() => {}
        Source::Plan if added.is_empty() && is_claimed(&removed) => super::membership::flips(case, verdict, why()),
        Source::Plan if removed.is_empty() && added == [primary] => {
            verdict.noise(
                case,
                &super::spelling::SPELLING,
                Cause::Provider,
                true,
                "This is the user's primary group, which the provider leaves out of `groups`.",
            );
            verdict.recurs = !part.before.is_empty();
            verdict.fixes.push(Fix::hcl(
                "List only the other groups.",
                fixes::id_list("groups", part.before),
            ));
        }
        Source::Plan => verdict.recurs = part.after.items().len() > 1 && ids(part.after).any(|id| id == primary),
        _ => {}
    }
}
