//! `context`, which the provider writes but never reads.

use super::single::{EDITED, not_sent};
use super::{Edit, Stage, Subject};
use crate::diff::changed_keys;
use crate::providers::opennebula::REPO;
use crate::providers::opennebula::common::key;
use crate::providers::opennebula::vm::scene::Scene;
use crate::providers::opennebula::vm::since;
use crate::quote;
use crate::report::{Cause, Effect, Fix};
use crate::sheet::{Draft, Rule};

pub(super) const RULES: &[&Rule] = &[&OVERRIDE, &READ_BACK];

pub(super) static OVERRIDE: Rule = Rule {
    id: "opennebula/override-ignored",
    title: "A new value for something that the VM inherited is ignored",
    seen: "A `context` key, or a first `context`, `os` or `graphics`, is added, and the VM already has another value for it. Or the \
           whole `context` is removed.",
    why: "The provider adds the new value beside the old one, and the server keeps the first. The server never removes a context.",
    apply: "Reports success and leaves the VM as it is. State takes the new value, so the next plan looks clean.",
    fix: "Add the key with the value that the VM has, and apply. Then change it, and apply again.",
    versions: "0.4.0 and later",
    issues: &[],
};

static READ_BACK: Rule = Rule {
    id: "opennebula/context-read-back",
    title: "The context is read back with the server's additions",
    seen: "`context` differs on every plan, in keys that the server adds or expands.",
    why: "This one release reads the whole context into state.",
    apply: "Nothing.",
    fix: "Upgrade the provider.",
    versions: "0.2.0; fixed in 0.2.1",
    issues: &[(REPO, 52)],
};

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

pub(super) fn edits(scene: &Scene) -> Vec<Edit> {
    let (before, after) = scene.sides("context");
    if after.is_unknown() {
        let draft = Subject::new(scene, path!["context"], None)
            .genuine(&EDITED)
            .title("`context` is known only after apply");
        return vec![Edit::at(
            Stage::Configure,
            draft.consequence("Apply writes the context."),
        )];
    }
    let changed = changed_keys(before, after);
    changed.map(|name| edit(scene, name)).collect()
}

/// Whether the VM has a context at all; `None` when the inputs do not say.
fn has_context(scene: &Scene) -> Option<bool> {
    let before = scene.resource.before;
    match scene.machine_template() {
        Some(template) => Some(template.child("CONTEXT").exists()),
        None if !before.get("context").is_empty() || before.get("template_section_names").has("CONTEXT") => Some(true),
        None => (!scene.forgets_inheritance("template_section_names")).then_some(false),
    }
}

fn edit(scene: &Scene, name: &str) -> Edit {
    let subject = Subject::new(
        scene,
        path!["context", name],
        scene
            .machine_template()
            .map(|template| key(template.child("CONTEXT"), name)),
    );
    if (since::CONTEXT_READ..since::CONTEXT_UNREAD).contains(&scene.version)
        && (subject.after.is_null() || subject.after.str().contains('$'))
    {
        let draft = subject
            .draft(&READ_BACK)
            .likely(Cause::Provider)
            .effect(Effect::None)
            .why("This provider reads back what the server added to the context.");
        return Edit::without_call(draft.fix(Fix::advice("Upgrade the provider."))).recurs(true);
    }
    if scene.version < since::UPDATECONF {
        return not_sent(&subject, "0.4.0", false);
    }
    let (whole_before, whole_after) = scene.sides("context");
    let compare = |value| {
        subject
            .server_has(value)
            .filter(|_| is_comparable(name, crate::value::Value::str(value)))
    };
    let (has_planned, has_old) = (compare(subject.after), compare(subject.before));
    let on_server = subject.element.map(|element| element.exists());
    let requested = |rule| {
        subject
            .draft(rule)
            .cause(Cause::Requested, on_server.is_some())
            .why("The configuration asks for it.")
    };

    let draft = match has_context(scene) {
        _ if has_planned == Some(true) => subject.already_there(&EDITED, "The provider never reads the context."),
        _ if whole_after.is_empty() => ignored(
            requested(&OVERRIDE),
            "The server never removes a whole context, so the VM keeps every key.",
        )
        .fix(Fix::advice(
            "Keep at least one key in `context`; the others are then removed.",
        )),
        Some(true) if subject.before.is_null() && (whole_before.is_empty() || on_server == Some(true)) => {
            overriding(&subject, requested(&OVERRIDE), name)
        }
        _ if has_old == Some(false) && !subject.before.is_null() => {
            let why = "It was changed on the server, which the provider does not see, and the configuration now asks for another value.";
            written(subject.draft(&EDITED).proven(Cause::Drift).why(why))
        }
        _ => written(requested(&EDITED)),
    };
    let edit = Edit::at(Stage::Configure, scene.asks_for_record(draft));
    match () {
        () if has_context(scene) == Some(false) && !whole_after.is_empty() => {
            edit.refused("the VM has no context, and the server cannot add one")
        }
        () if scene.is_router() && scene.version < since::ROUTER_CONTEXT => {
            edit.refused("this provider cannot edit a router instance's context. Upgrade to 1.4.1")
        }
        () if is_network_key(name)
            && scene.guards_network_context()
            && edit.draft.finding.effect == Effect::Update
            && !subject.after.is_empty() =>
        {
            edit.refused(
                "OpenNebula 6.10 and later refuse an edit to an `ETH` key, unless `CONTEXT_ALLOW_ETH_UPDATES` is on",
            )
        }
        () => edit,
    }
}

fn written(draft: Draft) -> Draft {
    draft
        .effect(Effect::Update)
        .consequence("Apply writes it, and the running VM gets a new context disk without a restart.")
}

pub(super) fn ignored(draft: Draft, because: &str) -> Draft {
    draft.effect(Effect::Ignored).consequence(format!(
        "{because} State takes the change all the same, so the next plan looks clean although the VM is wrong."
    ))
}

/// A key that is new to state on a VM that has it, or any key of a first map.
fn overriding(subject: &Subject, draft: Draft, name: &str) -> Draft {
    let cx = subject.scene.cx;
    let Some(element) = subject.element.filter(|element| element.exists()) else {
        let fix = Fix::advice(
            "Apply a `context` with only `NETWORK` or another key that the VM has, at its present value. Add this key in a second apply.",
        );
        return ignored(
            draft,
            "The provider sends a first `context` as a second section, and the server uses the one that it has.",
        )
        .fix(fix);
    };
    let summary = "Add the key with the value that the VM has now, and apply. Then change it, and apply again.";
    let present = cx
        .literal(crate::value::Value::Text(element.text()))
        .filter(|_| !draft.secret && is_comparable(name, element.text()));
    let fix = present.map_or_else(
        || Fix::advice(summary),
        |value| Fix::hcl(summary, format!("{} = {value}", quote::hcl(name))),
    );
    ignored(draft, "The VM already has this key, from its template. The provider sends it twice, and the server keeps the old value.").fix(fix)
}
