//! OneFlow services and their templates.

use super::links::some;
use super::object::{NAME, PERMISSIONS, TIMEOUTS, object};
use super::plain::{self, perpetual};
use super::prelude::*;
use super::steps::{CHOWN, UPDATE};
use super::{import, removal};
use crate::diff::{Difference, differences};

pub(super) static SPEC: ResourceSpec = ResourceSpec {
    attributes: &[
        OWNED,
        &[
            row("template_id", UNREAD, Never).rules(&[&import::RULE]),
            row("extra_template", UNREAD, Never).special(scale),
            row("state", Always, ReadOnly).rules(&[&RUNNING]),
            row("roles", Always, ReadOnly)
                .block_label("role", &["name"])
                .rules(&[&RUNNING]),
            row("networks", Always, ReadOnly).label("network").rules(&[&RUNNING]),
        ],
        TIMEOUTS,
    ],
    cost: removal::DATA,
    ..object("opennebula_service", "service", &records::DOCUMENT, "one.document.")
};

pub(super) static TEMPLATE: ResourceSpec = ResourceSpec {
    attributes: &[&[row("template", Loosely, In(&UPDATE)).rules(&[&DEFAULTS])], OWNED],
    ..object(
        "opennebula_service_template",
        "service template",
        &records::SERVICE_TEMPLATE,
        "one.document.",
    )
};

static OWNED: &[Attribute] = &[
    NAME,
    PERMISSIONS,
    text("gid", "GID", Always, In(&CHOWN)),
    text("gname", "GNAME", Always, Crash(&CHOWN))
        .special(beside_gid)
        .rules(&[&GROUP_BY_NAME]),
    text("uid", "UID", Always, In(&CHOWN)),
    text("uname", "UNAME", Always, In(&CHOWN)),
];

static DEFAULTS: Rule = Rule {
    id: "opennebula/service-template-defaults",
    title: "OneFlow fills in a service template",
    seen: "Every plan takes keys out of a service template's JSON that the configuration never had.",
    why: "OneFlow adds its defaults to the JSON, and the provider compares the result with what was written.",
    apply: "Writes the same template again. Up to 1.4.0 it replaces the template instead.",
    fix: "Add those keys to the configuration.",
    versions: "All releases; narrowed in 0.4.1 and 1.4.0",
    issues: &[(REPO, 195), (REPO, 468)],
    check: defaults,
};

pub(super) static EXTRA_TEMPLATE: Rule = Rule {
    id: "opennebula/service-extra-template",
    title: "A service takes only new role sizes",
    seen: "A service's `extra_template` is edited in place.",
    why: "The provider looks only at each role's `cardinality`, by the role's position.",
    apply: "Scales those roles, on server 6.8 and later, and ignores the rest. The next plan is clean all the same.",
    fix: "Make other changes in a new service.",
    versions: "1.4.1 and later",
    check: extra_template,
    ..Rule::PLAIN
};

static GROUP_BY_NAME: Rule = plain::NOT_WRITTEN.checked_by(|change, cx| {
    Some(plain::unwritten(change, cx)?.fix(Fix::advice("Give the group by its `gid` instead.")))
});
static RUNNING: Rule = plain::DERIVED.checked_by(running);

/// The provider crashes on a new `gname`, but looks at that only when `gid` stays.
fn beside_gid(_: &Change, cx: &Context) -> Option<Step> {
    cx.edits()
        .any(|edit| edit.attribute() == "gid")
        .then(|| Step::remark().in_call())
}

fn running(change: &Change, _: &Context) -> Option<Diagnosis> {
    let why = "It follows the service's scaling and the health of its VMs. No configuration sets it.";
    (change.source == Source::Refresh).then(|| Diagnosis::likely(Cause::Computed, why))
}

fn defaults(change: &Change, cx: &Context) -> Option<Diagnosis> {
    let (before, after) = change.texts()?;
    let (server, written) = if change.is_planned() {
        (before, after)
    } else {
        (after, before)
    };
    let mut added = Vec::new();
    if !only_adds_defaults(
        json_document(server, cx.arena)?,
        json_document(written, cx.arena)?,
        &mut added,
    ) {
        return None;
    }
    let describe = |(key, value)| format!("`{}` ({})", cx.show_text(key), cx.show(value));
    let mut added: Vec<_> = added.into_iter().map(describe).collect();
    added.sort();
    added.dedup();
    let diagnosis = perpetual(
        change,
        Cause::Computed,
        true,
        "The JSON says the same, but for defaults that OneFlow fills in and empty values that it drops.",
    );
    if added.is_empty() && change.is_planned() {
        return Some(diagnosis.fix(Fix::advice("Leave the keys whose values are empty out of the JSON.")));
    } else if added.is_empty() {
        return Some(diagnosis);
    }
    Some(diagnosis.fix(Fix::advice(format!(
        "Add these keys to the JSON: {}.",
        quote::list(&added)
    ))))
}

/// Whether `server` is `written`, less empty values and plus keys that hold OneFlow's defaults, which it collects.
fn only_adds_defaults<'v>(server: Value<'v>, written: Value, added: &mut Vec<(&'v str, Value<'v>)>) -> bool {
    match (server, written) {
        (Value::Map(_), Value::Map(_)) => {
            let fits = |&(key, value): &(&'v str, Value<'v>)| match key {
                "registration_time" => true,
                _ if written.has(key) => only_adds_defaults(value, written.get(key), added),
                _ => {
                    added.push((key, value));
                    is_default(key, value)
                }
            };
            // The provider's client leaves out whatever is empty or zero.
            let is_kept = |(key, value): &(&str, Value)| server.has(key) || value.is_zero();
            written.entries().iter().all(is_kept) && server.entries().iter().all(fits)
        }
        (Value::List(a), Value::List(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| only_adds_defaults(*a, *b, added))
        }
        _ => server == written,
    }
}

fn is_default(key: &str, value: Value) -> bool {
    match key {
        "deployment" => value.str() == "none",
        "cardinality" | "vm_template" | "ready_status_gate" | "automatic_deletion" | "on_hold" => value.is_zero(),
        _ => value.is_empty(),
    }
}

fn scale(change: &Change, cx: &Context) -> Option<Step> {
    if change.after.is_unknown() || change.after.is_hidden() {
        let consequence = "Apply scales the roles to sizes that the plan does not show, which may delete VMs.";
        return Some(Step::unlisted(Does::Unknown, consequence));
    }
    let [before, after] =
        [change.before, change.after].map(|side| json_document(side.str(), cx.arena).unwrap_or_default());
    let (mut scaled, mut shrinks) = (Vec::new(), false);
    for (role, wanted) in cx.before("roles").items().iter().zip(after.get("roles").items()) {
        if let (Some(now), Some(wanted)) = (role.get("cardinality").int(), wanted.get("cardinality").int())
            && now != wanted
        {
            scaled.push(format!("role {} from {now} to {wanted} VMs", cx.show(role.get("name"))));
            shrinks |= wanted < now;
        }
    }
    let calls = (!scaled.is_empty()).then_some("oneflow scale");
    let roles = if scaled.is_empty() {
        "no role".to_owned()
    } else {
        some(scaled)
    };
    let (does, rest) = if shrinks {
        let harm = Harm::DeletePart {
            part: "VMs".to_owned(),
            loss: Loss::Data,
        };
        (Does::Harm(harm), ", which deletes VMs. It changes nothing else.")
    } else if differences(before, after).iter().all(is_of_size) {
        (Does::Update, ". Scaling needs server 6.8 or later.")
    } else {
        (
            Does::Ignore,
            " and ignores the rest of the edit. The next plan looks clean all the same.",
        )
    };
    let step = Step::new(does, format!("Scales {roles}.")).consequence(format!("Apply scales {roles}{rest}"));
    Some(step.calls(calls).told_by(&EXTRA_TEMPLATE))
}

/// Whether a difference is in a role that gives, or changes, nothing but its name and size.
fn is_of_size(difference: &Difference) -> bool {
    let is_size = |key: &str| ["name", "cardinality"].contains(&key);
    let mut arguments = difference.before.entries().iter().chain(difference.after.entries());
    match &difference.path[..] {
        [list, ..] if list.key() != Some("roles") => false,
        [_, _] => arguments.all(|(key, _)| is_size(key)),
        [_, _, PathStep::Key(key)] => is_size(key),
        _ => false,
    }
}

fn extra_template(change: &Change, cx: &Context) -> Option<Diagnosis> {
    let diagnosis = Diagnosis::plain(change, cx);
    if change.applied.effect != Effect::Ignored {
        return Some(diagnosis);
    }
    Some(diagnosis.avoid("Do not replace the service to force this through, unless its VMs may be lost."))
}
