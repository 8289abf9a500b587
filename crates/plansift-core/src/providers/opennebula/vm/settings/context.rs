//! `context`, which the provider writes but never reads.

use super::edited::{self, already_there};
use super::text::server_has;
use crate::engine::{Change, Context, Diagnosis, Does, Rule, Step, Write};
use crate::providers::opennebula::releases::REPO;
use crate::providers::opennebula::vm::facts::{is_in_place, is_router, machine_template};
use crate::providers::opennebula::vm::server::guards_network_context;
use crate::providers::opennebula::vm::since;
use crate::providers::opennebula::vm::template::Template;
use crate::providers::opennebula::vm::update::failure;
use crate::quote;
use crate::report::{Cause, Effect, Fix};
use crate::value::Value;

pub(super) static OVERRIDE: Rule = Rule {
    id: "opennebula/override-ignored",
    title: "A new value for something that the VM inherited is ignored",
    seen: "A `context` key, or a first `context`, `os` or `graphics`, is added, and the VM already has another value for it. Or the \
           whole `context` is removed.",
    why: "The provider adds the new value beside the old one, and the server keeps the first. The server never removes a context.",
    apply: "Reports success and leaves the VM as it is. State takes the new value, so the next plan looks clean.",
    fix: "Add the key with the value that the VM has, and apply. Then change it, and apply again.",
    versions: "0.4.0 and later",
    check: overridden,
    ..Rule::PLAIN
};

pub(super) static READ_BACK: Rule = Rule {
    id: "opennebula/context-read-back",
    title: "The context is read back with the server's additions",
    seen: "`context` differs on every plan, in keys that the server adds or expands.",
    why: "This one release reads the whole context into state.",
    apply: "Nothing.",
    fix: "Upgrade the provider.",
    versions: "0.2.0; fixed in 0.2.1",
    issues: &[(REPO, 52)],
    check: read_back,
};

pub(super) static EDITED: Rule = edited::RULE.checked_by(written);

/// Whether the server's text for a key can be compared with the configuration's: it expands variables, encrypts the
/// password, turns file references into paths, and derives the network's keys.
pub(super) fn is_comparable(name: &str, configured: &str) -> bool {
    let derived = [
        "PASSWORD",
        "FILES_DS",
        "DISK_ID",
        "TARGET",
        "ONEGATE_ENDPOINT",
        "VMID",
        "VROUTER_KEEPALIVED_PASSWORD",
    ];
    !configured.contains('$') && !is_network_key(name) && !derived.iter().any(|key| key.eq_ignore_ascii_case(name))
}

fn is_network_key(name: &str) -> bool {
    let number = name
        .get(..3)
        .filter(|start| start.eq_ignore_ascii_case("ETH"))
        .and_then(|_| name[3..].split_once('_'));
    number.is_some_and(|(number, _)| number.parse::<u32>().is_ok())
}

/// Whether the VM has a context at all; `None` when the inputs do not say.
fn has_context(cx: &Context) -> Option<bool> {
    if cx.record.is_some() {
        return Some(machine_template(cx).child("CONTEXT").exists());
    }
    if !cx.before("context").is_empty() || cx.before("template_section_names").has("CONTEXT") {
        return Some(true);
    }
    (!Template::of(cx).is_forgotten("template_section_names", cx)).then_some(false)
}

/// Whether the server's text for the key is `value`, where that can be told.
fn holds(change: &Change, value: Value) -> Option<bool> {
    if change.path.len() == 1 || !is_comparable(change.leaf(), value.str()) {
        return None;
    }
    server_has(change, value)
}

fn is_read_back(change: &Change, cx: &Context) -> bool {
    let is_the_servers = change.after.is_null() || change.after.str().contains('$');
    is_the_servers && cx.release.before(since::CONTEXT_UNREAD) && cx.release.since(since::CONTEXT_READ)
}

pub(super) fn step(change: &Change, cx: &Context) -> Option<Step> {
    if matches!(change.write(cx), Write::Never) {
        return None;
    }
    let is_removed = cx.after("context").is_empty();
    let is_held = holds(change, change.after) == Some(true);
    let is_overridden = change.before.is_null() && (cx.before("context").is_empty() || change.element.exists());
    if has_context(cx) == Some(false) && !is_removed {
        return Some(failure("the VM has no context, and the server cannot add one"));
    }
    if is_router(cx) && cx.release.before(since::ROUTER_CONTEXT) {
        return Some(failure(
            "this provider cannot edit a router instance's context. Upgrade to 1.4.1",
        ));
    }
    if is_removed && !is_held {
        let keep_one = Fix::advice("Keep at least one key in `context`; the others are then removed.");
        return Some(
            Step::ignoring("the server never removes a whole context", false, cx)
                .in_call()
                .fixes([keep_one]),
        );
    }
    if is_overridden && !is_held && change.path.len() > 1 && has_context(cx) == Some(true) {
        return Some(overriding(change, cx).in_call());
    }
    if is_network_key(change.leaf()) && guards_network_context(cx) && !change.after.is_empty() {
        let reason =
            "OpenNebula 6.10 and later refuse an edit to an `ETH` key, unless `CONTEXT_ALLOW_ETH_UPDATES` is on";
        return Some(failure(reason));
    }
    let consequence = "Apply writes it, and the running VM gets a new context disk without a restart.";
    Some(Step::unlisted(Does::Update, consequence).in_call())
}

/// A key that is new to state on a VM that has it, or any key of a first map.
fn overriding(change: &Change, cx: &Context) -> Step {
    if !change.element.exists() {
        let reason =
            "the provider sends a first `context` as a second section, and the server uses the one that it has";
        let advice = "Apply a `context` with only `NETWORK` or another key that the VM has, at its present value. Add \
                      this key in a second apply.";
        return Step::ignoring(reason, false, cx).fixes([Fix::advice(advice)]);
    }
    let (name, held) = (change.leaf(), change.element.text());
    let summary = "Add the key with the value that the VM has now, and apply. Then change it, and apply again.";
    let fix = match cx.literal(Value::Text(held)) {
        Some(value) if !change.is_secret(cx) && is_comparable(name, held) => {
            Fix::hcl(summary, format!("{} = {value}", quote::hcl(name)))
        }
        _ => Fix::advice(summary),
    };
    let reason = "the VM already has this key from its template, and the server keeps that value";
    Step::ignoring(reason, false, cx).fixes([fix])
}

fn read_back(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if !is_in_place(change, cx) || !is_read_back(change, cx) {
        return None;
    }
    let diagnosis = Diagnosis::likely(
        Cause::Provider,
        "This provider reads back what the server added to the context.",
    );
    Some(diagnosis.equivalent().recurs(true).fix(Fix::advice(READ_BACK.fix)))
}

fn overridden(change: &Change, cx: &Context) -> Option<Diagnosis> {
    let is_ignored = change.applied.effect == Effect::Ignored && !matches!(change.write(cx), Write::Never);
    is_ignored.then(|| requested(cx))
}

fn requested(cx: &Context) -> Diagnosis {
    Diagnosis::new(
        Cause::Requested,
        cx.record.is_some(),
        "The configuration asks for this.",
    )
}

fn written(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if !is_in_place(change, cx) || matches!(change.write(cx), Write::Never) || change.path.len() == 1 {
        return None;
    }
    if holds(change, change.after) == Some(true) {
        return Some(already_there("The provider never reads the context."));
    }
    if holds(change, change.before) == Some(false) && !change.before.is_null() {
        let why = "It was changed on the server, which the provider does not see, and the configuration now asks for another value.";
        return Some(Diagnosis::proven(Cause::Drift, why));
    }
    Some(requested(cx))
}
