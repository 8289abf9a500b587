//! What the tables of all objects share.

use super::prelude::*;
use super::steps::{CHMOD, RENAME};
use super::{links, lock, outdated, ownership, plain, removal, spelling};
use crate::providers::opennebula::{errors, permissions};

/// The rest of an object's table.
pub(super) const fn object(
    type_name: &'static str,
    noun: &'static str,
    record: &'static RecordKind,
    call_prefix: &'static str,
) -> ResourceSpec {
    ResourceSpec {
        type_name,
        noun,
        name_object,
        rules: RULES,
        narrow,
        call_prefix,
        special: plain::only_state,
        guard: lock::refuse,
        create,
        delete: |cx| removal::delete(cx, &[]),
        cost: removal::SETTINGS,
        record: Some(record),
        needs_record: true,
        errors: errors::ALL,
        ..ResourceSpec::PLAIN
    }
}

const RULES: &[&Rule] = &[
    &spelling::ORDER,
    &plain::DERIVED,
    &plain::UNSEEN,
    &plain::REPLACED,
    &plain::ALREADY_THERE,
    &outdated::TEMPLATES,
    &outdated::NETWORKS,
    &outdated::OTHERS,
    &plain::NOT_WRITTEN,
    &plain::NOT_REACHED,
    &plain::OUTSIDE,
    &plain::CHANGE,
];

pub(super) static NAME: Attribute = text("name", "NAME", Always, In(&RENAME));
pub(super) static FIXED_NAME: Attribute = text("name", "NAME", Always, Never);
pub(super) static PERMISSIONS: Attribute = permissions::row(Always, &CHMOD);
pub(super) static TIMEOUTS: &[Attribute] = &[local("timeout"), crate::rules::TIMEOUTS];
pub(super) static OWNED: &[Attribute] = &[
    NAME,
    PERMISSIONS,
    ownership::GROUP,
    ownership::owner("uid", "UID"),
    ownership::owner("gid", "GID"),
    ownership::owner("uname", "UNAME").label("the owner"),
    ownership::owner("gname", "GNAME").label("the owning group"),
];

fn name_object(cx: &Context) -> Option<String> {
    let object = format!("{} {}", cx.spec.noun, cx.show_text(cx.resource.id()?));
    let name = cx.before("name");
    if name.str().is_empty() {
        return Some(object);
    }
    Some(format!("{object} ({})", cx.show(name)))
}

/// The name of a part of another object, such as "NIC 0 of router 4".
pub(super) fn name_part(cx: &Context) -> Option<String> {
    let whole = cx.show_text(links::record_id(cx));
    Some(format!("{} of {} {whole}", name_object(cx)?, cx.spec.record?.noun))
}

/// Plan text rarely rules a release out, and blaming one from before 1.0 for every edit would bury the real warnings.
fn narrow(_: &Resource, inputs: &Inputs, releases: &mut Releases) {
    if inputs.plan.from_text {
        releases.keep(|version| version >= Version(1, 0, 0));
    }
}

pub(super) fn create(cx: &Context) -> Vec<Step> {
    if cx.resource.action != Action::Replace {
        return vec![Step::create("").may_fail().recurs(Answer::Unknown)];
    }
    vec![Step::create(format!("Makes a new {}, with a new id.", cx.spec.noun))]
}
