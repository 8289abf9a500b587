//! The table and the rules for everything of a VM but its devices.

mod blocks;
mod bookkeeping;
mod capacity;
mod context;
mod edited;
mod inherited;
mod lock;
mod machine;
mod refresh;
mod sections;
mod tags;
mod text;
mod unseen;
mod without_block;

pub(super) use self::blocks::never_read_password;
pub(super) use self::machine::unnamed_machine_type;
pub(super) use self::refresh::RULE as CHANGED_OUTSIDE;
pub(super) use self::sections::{applied_once, is_reserved, may_be_stale, reserved_in_new};
pub(super) use self::tags::REPLAN;
pub(super) use self::unseen::changes as unseen;

use super::facts::{machine_template, user_template};
use super::update::{CHMOD, CHOWN, LOCK, NOTES, RENAME, RESIZE};
use super::{configure, since};
use crate::diff::Identity;
use crate::engine::{Attribute, Change, Context, Diagnosis, Place, Read, Rule, Story, Version, Write, local, reported};
use crate::providers::opennebula;
use crate::report::Cause;
use crate::rules::SERVER_VALUE;
use crate::value::Node;

pub(super) static RULES: &[&Rule] = &[
    &unseen::RULE,
    &bookkeeping::COMPUTED,
    &inherited::RULE,
    &text::ESCAPED,
    &edited::NOT_SENT,
    &refresh::RULE,
    &edited::RULE,
];

pub(super) static ATTRIBUTES: &[Attribute] = &[
    Attribute::new("name", Read::Loosely, Write::In(&RENAME)).at(Place::Text, "NAME"),
    opennebula::permissions::row(Read::Loosely, &CHMOD)
        .special(edited::leading_zero)
        .rules(&[&capacity::REWRITTEN]),
    Attribute::new("group", Read::Never, Write::In(&CHOWN))
        .at(Place::Text, "GNAME")
        .special(edited::no_group),
    opennebula::lock::row(&LOCK).special(lock::step).rules(&[&lock::RULE]),
    note("description"),
    note("sched_requirements").rules(&[&capacity::REWRITTEN]),
    note("sched_ds_requirements"),
    tag("tags").rules(&[&tags::UNKNOWN, &tags::RESERVED]),
    tag("tags_all").rules(&[&tags::MIRROR, &tags::RESERVED]),
    Attribute::new("template_section", Read::IfStated, Write::In(&NOTES))
        .at(Place::Leaf(sections::element), "")
        .paired(Identity::Arguments(&["name"]))
        .block_label("section", &["name"])
        .special(sections::step)
        .rules(&[&sections::REPEATED, &sections::RESERVED, &sections::ALREADY_THERE]),
    size("cpu")
        .story(Story::AlwaysSet)
        .rules(&[&capacity::REWRITTEN, &capacity::RESIZED]),
    size("vcpu").rules(&[&capacity::RESIZED]),
    size("memory").story(Story::AlwaysSet).rules(&[&capacity::RESIZED]),
    section("context", "CONTEXT", UNSENT_BEFORE_UPDATECONF)
        .read_since(Version::NEVER)
        .special(context::step)
        .rules(&[&context::READ_BACK, &context::OVERRIDE, &context::EDITED]),
    section("os", "OS", UNSENT_BEFORE_UPDATECONF).rules(&[&machine::RULE]),
    section("graphics", "GRAPHICS", UNSENT_BEFORE_UPDATECONF).rules(&[&blocks::PASSWORD]),
    section("cpumodel", "CPU_MODEL", &[(since::CPU_MODEL, Write::Never)]),
    section("raw", "RAW", UNSENT_BEFORE_UPDATECONF),
    section("vmgroup", "VMGROUP", &[(Version::NEVER, Write::Never)]),
    Attribute::new("virtual_router_id", Read::Never, Write::Never)
        .at(Place::Text, "TEMPLATE/VROUTER_ID")
        .unchecked_if(|_| true),
    option("hard_shutdown"),
    option("on_disk_change"),
    option("keep_nic_order"),
    option("pending").special(bookkeeping::stays_on_hold),
    option("timeout"),
    option("timeouts"),
    reported("default_tags").rules(&[&tags::MIRROR]),
    reported("template_disk"),
    reported("template_nic"),
    reported("template_nic_alias"),
    reported("template_tags"),
    reported("template_section_names"),
    reported("instance"),
    reported("id"),
    reported("ip"),
    reported("ip6"),
    reported("ip6_ula"),
    reported("ip6_global"),
    reported("ip6_link"),
    status("state"),
    status("uid"),
    status("gid"),
    status("uname"),
    status("gname"),
];

const UNSENT_BEFORE_UPDATECONF: &[(Version, Write)] = &[(since::UPDATECONF, Write::Never)];
static OPTION_RULES: &[&Rule] = &[&bookkeeping::OPTION];
static STATUS_RULES: &[&Rule] = &[&unseen::TERMINATED, &PLANNED_STATUS, &refresh::RULE];
/// No configuration can set a status, whatever the plan shows for it.
pub(super) static PLANNED_STATUS: Rule = SERVER_VALUE.checked_by(|change, _| {
    let diagnosis = Diagnosis::proven(Cause::Computed, "The server sets this value by itself.");
    (change.is_planned() && !change.after.is_unknown()).then(|| diagnosis.derived())
});

/// A single value of the user template. The provider does not read one that the VM's template also sets.
const fn note(name: &'static str) -> Attribute {
    Attribute::new(name, Read::Loosely, Write::In(&NOTES))
        .at(Place::Leaf(among_notes), "")
        .unread_if(|row, cx| cx.before("template_tags").has(&row.name.to_uppercase()))
        .special(edited::note_step)
}

const fn tag(name: &'static str) -> Attribute {
    Attribute::new(name, Read::IfStated, Write::In(&NOTES))
        .at(Place::Leaf(tags::element), "")
        .special(tags::step)
}

const fn size(name: &'static str) -> Attribute {
    Attribute::new(name, Read::Loosely, Write::In(&RESIZE))
        .at(
            Place::Leaf(|change, cx| machine_template(cx).only_child(change.leaf())),
            "",
        )
        .read_since(since::RESIZE)
        .formerly(&[(since::RESIZE, Write::Never)])
}

/// A section of the VM. The provider does not read one that the template also had, even where the configuration
/// overrides it.
const fn section(name: &'static str, element: &'static str, formerly: &'static [(Version, Write)]) -> Attribute {
    Attribute::new(name, Read::Loosely, Write::In(&configure::STAGE))
        .at(Place::Leaf(in_section), element)
        .paired(Identity::Single)
        .unread_if(|row, cx| {
            !["raw", "vmgroup"].contains(&row.name) && cx.before("template_section_names").has(row.element)
        })
        .formerly(formerly)
        .special(blocks::step)
}

const fn option(name: &'static str) -> Attribute {
    local(name).rules(OPTION_RULES)
}

/// A value that only a refresh should change.
const fn status(name: &'static str) -> Attribute {
    Attribute::new(name, Read::Loosely, Write::Unknown).rules(STATUS_RULES)
}

fn among_notes<'a>(change: &Change, cx: &Context<'a>) -> Node<'a> {
    user_template(cx).only_child(change.leaf())
}

fn in_section<'a>(change: &Change, cx: &Context<'a>) -> Node<'a> {
    let section = machine_template(cx).child(change.row.element);
    if change.names().count() > 1 {
        section.only_child(change.leaf())
    } else {
        section
    }
}
