//! Users, groups and ACL rules.

use rustc_hash::FxHashSet;

use super::links::{self, addresses, beyond, ids};
use super::membership::{self, OTHER_SIDE};
use super::object::{FIXED_NAME, object};
use super::plain::{self, perpetual};
use super::prelude::*;
use super::removal::{self, Occupants};
use super::steps::{self, UPDATE, calling};
use super::tags::TAGS;
use super::{fixes, import, quotas, spelling};

pub(super) static GROUP: ResourceSpec = ResourceSpec {
    attributes: &[
        &[
            FIXED_NAME,
            quotas::block(IfStated),
            section("sunstone", "TEMPLATE/SUNSTONE", In(&UPDATE)),
            section("opennebula", "TEMPLATE/OPENNEBULA", Along(&UPDATE))
                .formerly(&[(Version(1, 1, 0), In(&UPDATE))])
                .rules(&[&spelling::CASE, &NEVER_WRITTEN]),
            members("admins", "ADMINS/ID", Always, Never)
                .story(Story::Mirror)
                .rules(&[&ADMINS_FOLLOW, &NEVER_WRITTEN]),
            members("users", "USERS/ID", IfStated, Never)
                .story(Story::Mirror)
                .special(keep_users)
                .rules(&[&NEVER_WRITTEN]),
            row("template", Loosely, In(&UPDATE)),
            local("delete_on_destruction"),
        ],
        TAGS,
    ],
    delete: delete_group,
    ..object("opennebula_group", "group", &records::GROUP, "one.group.")
};

pub(super) static GROUP_ADMINS: ResourceSpec = ResourceSpec {
    attributes: &[&[
        row("group_id", UNREAD, Never),
        members("users_ids", "ADMINS/ID", Always, In(&ADD_ADMIN)),
    ]],
    ..object(
        "opennebula_group_admins",
        "administrators of group",
        &records::GROUP,
        "one.group.",
    )
};

pub(super) static USER: ResourceSpec = ResourceSpec {
    attributes: &[
        &[
            FIXED_NAME,
            row("password", UNREAD, In(&PASSWD)),
            text("auth_driver", "AUTH_DRIVER", Always, In(&CHAUTH)),
            text("primary_group", "GID", Always, In(&CHGRP)),
            // The groups are read without the primary one, and only if there are others.
            members("groups", "GROUPS/ID", IfPresent, In(&ADD_GROUP))
                .story(Story::Mirror)
                .unread_if(|_, cx| cx.elements("GROUPS/ID").len() == 1)
                .special(change_groups)
                .rules(&[&GROUPS_FOLLOW, &PRIMARY_LISTED]),
            quotas::block(Always),
            text("ssh_public_key", "TEMPLATE/SSH_PUBLIC_KEY", IfPresent, In(&UPDATE)),
        ],
        TAGS,
    ],
    related_records: |user, _| {
        let is_edited = user.before.get("groups") != user.after.get("groups") && user.action == Action::Update;
        let groups = if is_edited {
            ids(user.before.get("groups"))
        } else {
            Vec::new()
        };
        groups.into_iter().filter_map(|id| records::GROUP.wanted(id)).collect()
    },
    ..object("opennebula_user", "user", &records::USER, "one.user.")
};

pub(super) static ACL: ResourceSpec = ResourceSpec {
    attributes: &[&[
        row("user", UNREAD, Never).rules(&[&import::RULE]),
        row("resource", UNREAD, Never).rules(&[&import::RULE]),
        row("rights", UNREAD, Never).rules(&[&import::RULE]),
        row("zone", UNREAD, Never).rules(&[&import::RULE]),
    ]],
    ..object("opennebula_acl", "ACL rule", &records::ACL, "one.acl.")
};

static ADD_ADMIN: Stage = Stage::call("addadmin");
static PASSWD: Stage = Stage::call("passwd");
static CHAUTH: Stage = Stage::call("chauth");
static CHGRP: Stage = Stage::call("chgrp");
static ADD_GROUP: Stage = Stage::call("addgroup");

static NEVER_WRITTEN: Rule = Rule {
    id: "opennebula/group-never-written",
    title: "A group setting that is not updated",
    seen: "A group's `admins` or `users` is edited, or only its `opennebula` block.",
    why: "The provider sends the members only when it creates the group, and the block only if the tags, the sections \
          or `sunstone` change too.",
    apply: "Reports success, and leaves the group as it was.",
    fix: "Use `opennebula_group_admins` and each user's `groups`. For the block, change a tag in the same apply.",
    versions: "All releases; the `opennebula` block since 1.1.0",
    check: never_written,
    ..Rule::PLAIN
};

static ADMINS_FOLLOW: Rule = OTHER_SIDE.checked_by(admins_follow);
static GROUPS_FOLLOW: Rule = OTHER_SIDE.checked_by(groups_follow);
static PRIMARY_LISTED: Rule = spelling::ORDER.checked_by(primary_listed);

/// Since 1.0.1 the provider takes every member out of a group before it deletes it.
fn delete_group(cx: &Context) -> Vec<Step> {
    if cx.release.before(Version(1, 0, 1)) {
        return removal::delete(cx, &[Occupants("USERS/ID", "user", "opennebula_user")]);
    }
    let mut steps = removal::delete(cx, &[]);
    let members = cx.elements("USERS/ID");
    if !members.is_empty() {
        let names = links::some(members.iter().map(|id| format!("user {}", cx.show_text(id.text()))));
        steps.push(Step::remark().note(format!(
            "Apply first takes {names} out of the group. Anyone whose primary group it is moves to `users`."
        )));
    }
    steps
}

fn never_written(change: &Change, cx: &Context) -> Option<Diagnosis> {
    let advice = match change.attribute() {
        "admins" => "Take `admins` out of the group, and list the users in an `opennebula_group_admins` resource.",
        "users" => "Take `users` out of the group, and name the group in each user's `groups`.",
        _ => return plain::unwritten(change, cx),
    };
    let diagnosis = plain::unwritten(change, cx).or_else(|| plain::unseen(change, cx))?;
    Some(diagnosis.fix(Fix::advice(advice)))
}

/// The refresh keeps those of the listed users that are members, unless none is.
fn keep_users(change: &Change, cx: &Context) -> Option<Step> {
    let missing = beyond(change.after, change.server.unwrap_or(change.before)).len();
    let recurs = missing > 0 && missing < change.after.items().len();
    let mut step = Step::ignoring("the provider never sends a changed `users`", recurs, cx);
    step.text = "Sends nothing for `users`.".to_owned();
    Some(step)
}

fn admins_follow(change: &Change, cx: &Context) -> Option<Diagnosis> {
    let owners = links::holding(GROUP_ADMINS.type_name, "group_id", links::record_id(cx), cx);
    let sets_these = |owner: &&Resource| {
        let users = owner.after.get("users_ids");
        beyond(users, change.after).is_empty() && beyond(change.after, users).is_empty()
    };
    if change.source != Source::Refresh || !owners.iter().any(sets_these) {
        return None;
    }
    let why = format!(
        "{} sets the administrators, and the group's list follows.",
        addresses(&owners)
    );
    Some(perpetual(change, Cause::Computed, true, why))
}

/// The group resources that list this user, if they account for every one of `groups`.
fn claimants<'a>(groups: &[&str], cx: &Context<'a>) -> Option<Vec<&'a Resource<'a>>> {
    let claimants = links::holding(GROUP.type_name, "users", links::record_id(cx), cx);
    let is_claimed = |id: &&str| claimants.iter().any(|group| group.id() == Some(id));
    (!groups.is_empty() && groups.iter().all(is_claimed)).then_some(claimants)
}

fn change_groups(change: &Change, cx: &Context) -> Option<Step> {
    // The provider takes the user out of every group, and then adds the whole new list.
    let mut verbs = Vec::new();
    verbs.extend((!change.before.is_empty()).then_some("delgroup"));
    verbs.extend((!change.after.is_empty()).then_some("addgroup"));
    if membership::only_removes(change) && claimants(&links::removed(change), cx).is_some() {
        return Some(membership::ending(&verbs, change, cx));
    }
    let groups = ids(change.after);
    let recurs = groups.len() > 1 && groups.contains(&cx.after("primary_group").str());
    let removed: FxHashSet<_> = links::removed(change).into_iter().collect();
    let mut kept = ids(change.before);
    kept.retain(|group| !removed.contains(group) && *group != cx.after("primary_group").str());
    let with_answer = |answer| {
        kept.iter()
            .copied()
            .filter(move |group| administers(group, cx) == answer)
    };
    let administered: Vec<_> = with_answer(Answer::Yes).collect();
    if !administered.is_empty() {
        return Some(losing_admin_role(&administered, &verbs, change, cx).recurs(recurs));
    }
    let step = calling(Does::Update, &verbs, change, cx).recurs(recurs);
    let Some(group) = with_answer(Answer::Unknown).next() else {
        return Some(step);
    };
    let note = "Apply takes the user out of every secondary group and back in. That ends any role as a group's \
                administrator, and these inputs do not show whether the user has one.";
    Some(
        step.note(note)
            .wants(Some(records::GROUP.missing(group)), "who administers the group"),
    )
}

/// Whether the user is an administrator of a group.
fn administers(group: &str, cx: &Context) -> Answer {
    let user = links::record_id(cx);
    if let Some(record) = cx.record_of(&records::GROUP, group) {
        return record.all_at("ADMINS/ID").iter().any(|id| id.text() == user).into();
    }
    let lists = links::holding(GROUP_ADMINS.type_name, "group_id", group, cx);
    let listed = lists.first().map(|list| list.before.get("users_ids"));
    let own = cx
        .resource_with_id(GROUP.type_name, group)
        .map(|group| group.before.get("admins"));
    match listed.or(own) {
        Some(admins) => ids(admins).contains(&user).into(),
        None => Answer::Unknown,
    }
}

fn losing_admin_role(groups: &[&str], verbs: &[&'static str], change: &Change, cx: &Context) -> Step {
    let user = cx.shell_id();
    let names = links::some(groups.iter().map(|id| format!("group {}", cx.show_text(id))));
    let restore = |id: &&str| format!("onegroup addadmin {} {user}", quote::shell(id));
    let restore = groups.iter().map(restore).collect::<Vec<_>>().join("\n");
    let restore = Fix::shell("Give the role back after you apply.", restore);
    let consequence = format!(
        "Apply takes the user out of every secondary group before it adds the new list. The user stops being an \
         administrator of {names}."
    );
    let step = calling(steps::erases("the group-admin role"), verbs, change, cx);
    step.consequence(consequence)
        .unasked(true)
        .fixes(fixes::change_groups(change, cx))
        .fixes([restore])
}

fn groups_follow(change: &Change, cx: &Context) -> Option<Diagnosis> {
    let groups = match change.source {
        Source::Refresh if links::removed(change).is_empty() => links::added(change),
        _ if membership::only_removes(change) => links::removed(change),
        _ => return None,
    };
    let claimants = addresses(&claimants(&groups, cx)?);
    let why = format!("{claimants} lists this user in `users`, and the user's `groups` follows.");
    if change.is_planned() {
        return Some(membership::contested(change, why));
    }
    Some(perpetual(change, Cause::Computed, true, why))
}

fn primary_listed(change: &Change, cx: &Context) -> Option<Diagnosis> {
    let adds_only_primary = links::added(change) == [cx.after("primary_group").str()] && !change.after.holds_unknown();
    if !change.is_planned() || !adds_only_primary || !links::removed(change).is_empty() {
        return None;
    }
    let why = "This is the user's primary group, which the provider leaves out of `groups`.";
    let fix = Fix::keep_value("List only the other groups.", change, cx);
    Some(Diagnosis::proven(Cause::Provider, why).equivalent().fixes(fix))
}
