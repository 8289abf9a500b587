//! OneFlow services and their templates.

use super::prelude::*;
use crate::syntax::json;

pub static DEFAULTS: Rule = Rule {
    id: "opennebula/service-template-defaults",
    title: "OneFlow fills in a service template",
    seen: "Every plan takes keys out of a service template's JSON that the configuration never had.",
    why: "OneFlow adds its defaults to the JSON, and the provider compares the result with what was written.",
    apply: "Writes the same template again. Up to 1.4.0 it replaces the template instead.",
    fix: "Add those keys to the configuration.",
    versions: "All releases; narrowed in 0.4.1 and 1.4.0",
    issues: &[(REPO, 195), (REPO, 468)],
};

pub static EXTRA_TEMPLATE: Rule = Rule {
    id: "opennebula/service-extra-template",
    title: "A service takes only new role sizes",
    seen: "A service's `extra_template` is edited in place.",
    why: "The provider looks only at each role's `cardinality`, by the role's position.",
    apply: "Scales those roles, on server 6.8 and later, and ignores the rest. The next plan is clean all the same.",
    fix: "Make other changes in a new service.",
    versions: "1.4.1 and later",
    issues: &[],
};

pub fn defaults(case: &Case, verdict: &mut Verdict) {
    let parse = |value: Value| json::parse(case.object.arena.alloc_str(value.str()), case.object.arena);
    let (Some(before), Some(after)) = (parse(case.part.before), parse(case.part.after)) else {
        return;
    };
    let (server, written) = if case.is_planned() {
        (before, after)
    } else {
        (after, before)
    };
    let mut added = Vec::new();
    if only_adds_defaults(server, written, &mut added) {
        verdict.noise(
            case,
            &DEFAULTS,
            Cause::Computed,
            true,
            "The JSON says the same, but for the defaults that OneFlow fills in.",
        );
        added.retain(|(key, _)| *key != "registration_time");
        let mut added: Vec<_> = added
            .iter()
            .map(|(key, value)| format!("`{}` ({})", case.show(Value::Text(key)), case.show(*value)))
            .collect();
        added.sort();
        added.dedup();
        verdict.fixes.extend(
            (!added.is_empty()).then(|| Fix::advice(format!("Add these keys to the JSON: {}.", quote::list(&added)))),
        );
    }
}

/// Whether `server` is `written` plus keys that hold OneFlow's defaults, which it collects.
fn only_adds_defaults<'v>(server: Value<'v>, written: Value, added: &mut Vec<(&'v str, Value<'v>)>) -> bool {
    match (server, written) {
        (Value::Map(_), Value::Map(_)) => {
            written.entries().iter().all(|(key, _)| server.has(key))
                && server.entries().iter().all(|(key, value)| {
                    if written.has(key) && *key != "registration_time" {
                        return only_adds_defaults(*value, written.get(key), added);
                    }
                    added.push((key, *value));
                    match *key {
                        "registration_time" => true,
                        "deployment" => value.str() == "none",
                        "description" | "cardinality" | "ready_status_gate" | "automatic_deletion" | "on_hold" => {
                            value.is_zero()
                        }
                        _ => value.is_empty(),
                    }
                })
        }
        (Value::List(a), Value::List(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| only_adds_defaults(*a, *b, added))
        }
        _ => server == written,
    }
}

pub fn extra_template(case: &Case, verdict: &mut Verdict) {
    let object = case.object;
    let parse = |value: Value| json::parse(object.arena.alloc_str(value.str()), object.arena).unwrap_or_default();
    if !case.is_planned() || case.replaces() {
        return;
    }
    let (before, after) = (parse(case.part.before), parse(case.part.after));
    let sizes = object.before("roles").items().iter().zip(after.get("roles").items());
    let sizes = sizes
        .filter_map(|(role, wanted)| Some((role, role.get("cardinality").int()?, wanted.get("cardinality").int()?)));
    let scaled: Vec<_> = sizes.filter(|(_, now, wanted)| now != wanted).collect();
    let rest = |extra: Value| {
        let of = |value: Value, but: &str| {
            value
                .entries()
                .iter()
                .filter(|(key, _)| *key != but)
                .map(|(k, v)| format!("{k}={}", fingerprint(*v)))
                .collect::<Vec<_>>()
        };
        let roles = extra
            .get("roles")
            .items()
            .iter()
            .flat_map(|role| of(*role, "cardinality"));
        of(extra, "roles")
            .into_iter()
            .chain(roles.filter(|entry| !entry.starts_with("name=")))
            .collect::<Vec<_>>()
    };
    let told = some(
        scaled
            .iter()
            .map(|(role, now, wanted)| format!("role {} from {now} to {wanted} VMs", case.show(role.get("name"))))
            .collect(),
    );
    let scaling = if scaled.is_empty() {
        "scales no role".to_owned()
    } else {
        format!("scales {told}")
    };
    verdict.calls = scaled.iter().map(|_| "oneflow scale".to_owned()).collect();
    if scaled.iter().any(|(_, now, wanted)| wanted < now) {
        verdict.does(
            &EXTRA_TEMPLATE,
            Effect::Destructive,
            format!("Apply {scaling}, which deletes VMs. It changes nothing else."),
        );
        (verdict.loses, verdict.deletes, verdict.harm) = (Loss::Data, true, Some("deletes VMs of".to_owned()));
    } else if rest(before) == rest(after) {
        verdict.does(
            &EXTRA_TEMPLATE,
            Effect::Update,
            format!("Apply {scaling}. Scaling needs server 6.8 or later."),
        );
    } else {
        let consequence =
            format!("Apply {scaling} and ignores the rest of the edit. The next plan looks clean all the same.");
        verdict.does(&EXTRA_TEMPLATE, Effect::Ignored, consequence);
        verdict
            .avoid
            .push("Do not replace the service to force this through, unless its VMs may be lost.".to_owned());
    }
}

/// The provider crashes on a new `gname`, but looks at that only when `gid` stays.
pub fn group_name(case: &Case, verdict: &mut Verdict) {
    if verdict.effect != Effect::Fails {
        return;
    }
    if same(case.object.before("gid"), case.object.after("gid")) {
        verdict.fixes.push(Fix::advice("Give the group by its `gid` instead."));
    } else {
        verdict.does(&plain::CHANGE, Effect::Update, "Apply makes the change in place.");
        verdict.recurs = false;
    }
}

/// A service's state, VMs and networks follow its scaling and its VMs' health.
pub fn running(case: &Case, verdict: &mut Verdict) {
    if case.source == Source::Refresh {
        verdict.why =
            "It follows the service's scaling and the health of its VMs. No configuration sets it.".to_owned();
    }
}
