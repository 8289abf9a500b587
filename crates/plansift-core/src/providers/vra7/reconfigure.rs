//! Changes to a component's `configuration`, key by key.

use super::RULE;
use super::component::{Component, Pair};
use super::deployment::{Deployment, Request, Run};
use super::records::{self, RENAMED};
use crate::diff::fields;
use crate::quote;
use crate::report::{Cause, Effect, Fix, Source};
use crate::sheet::{Draft, Parties, Rule, Sheet};
use crate::value::Value;

pub(super) static RECONFIGURE: Rule = Rule {
    id: "vra7/reconfigure",
    title: "One value changes, and the whole block shows as replaced",
    seen: "A `resource_configuration` block is removed with all its machines, and added again with one value changed.",
    why: "The blocks are a set, so Terraform shows an edited one as a different element. No machine is replaced.",
    apply: "It runs Reconfigure on each machine of the component. vRA decides whether that restarts the machine.",
    ..RULE
};

pub(super) static KEY_REMOVED: Rule = Rule {
    id: "vra7/key-removed",
    title: "A key that leaves `configuration` stays on the machine",
    seen: "A key is removed from a component's `configuration`.",
    why: "The provider looks only at the keys that remain.",
    apply: "Nothing is sent. State forgets the key, so the next plan is clean.",
    fix: "Remove the property in vRA, or give the key the value that you want.",
    ..RULE
};

pub(super) static UNEVEN: Rule = Rule {
    id: "vra7/machine-differs",
    title: "One machine of a cluster differs unseen",
    seen: "A machine's property differs from the component's `configuration`, and the plan does not show it.",
    why: "A refresh takes each value from the component's last machine alone.",
    apply: "Nothing. The machine stays as it is.",
    fix: "Reconfigure that machine in vRA.",
    ..RULE
};

/// The component is given as stored, as read, and as planned.
pub(super) fn explain(deployment: &Deployment, sides: [Component; 3], sheet: &mut Sheet, run: &mut Run) {
    let ([_, old, new], cx) = (sides, deployment.cx);
    if new.configuration().is_unknown() {
        // A block without `configuration` plans it as computed.
        if !old.configuration().is_empty() {
            Run::doubt(&mut run.outcome.restarts);
            let draft = Draft::new(&RECONFIGURE, Source::Plan, new.path(&["configuration"])).likely(Cause::Requested);
            let draft = draft.title(format!(
                "The configuration of {} is not known until apply",
                new.label(cx)
            ));
            sheet.add(
                draft
                    .why("It was removed, or it waits for another change.")
                    .consequence(RECONFIGURE.apply),
            );
        }
        return;
    }
    let mut sends = false;
    for (key, was, is) in fields(old.configuration(), new.configuration()).filter(|(_, was, is)| was != is) {
        sends |= !is.is_null();
        sheet.add(if is.is_null() {
            removed(deployment, sides, key, was)
        } else {
            changed(deployment, sides, key, run)
        });
    }
    if !sends {
        return;
    }
    Run::doubt(&mut run.outcome.restarts);
    let words = format!(
        "Runs Reconfigure on {}. vRA may restart a machine for that.",
        old.machines(cx)
    );
    run.actions.push((Request::Reconfigure, words, Effect::Update));
    if new.cluster().int() > old.cluster().int() {
        Run::doubt(&mut run.outcome.recurs);
        let label = new.label(cx);
        sheet.notes.push(format!(
            "Only the machines that {label} has now are reconfigured, not those that Scale Out adds."
        ));
    }
}

fn changed(deployment: &Deployment, [stored, old, new]: [Component; 3], key: &str, run: &mut Run) -> Draft {
    let cx = deployment.cx;
    let [kept, was, is] = [stored, old, new].map(|side| side.configuration().get(key));
    let read = |machine: &Value| machine.get("properties").get(key).text().is_some();
    let on_machine = old
        .instances()
        .last()
        .filter(|machine| read(machine))
        .map(|m| m.get("properties").get(key));
    let has_it = |machine: &Value| machine.get("properties").get(key) == is;

    let mut draft = Draft::new(&RECONFIGURE, Source::Plan, new.path(&["configuration", key]));
    draft.secret = old.hides(key) || new.hides(key);
    let draft = draft
        .effect(Effect::Update)
        .title(format!("`{}` of {} changes", cx.show_text(key), new.label(cx)))
        .values(cx, Parties::planned(kept, is).server(on_machine))
        .evidence(lines(deployment, old, key))
        .consequence(format!(
            "Reconfigure runs on {}, in place. vRA may restart a machine for that.",
            old.machines(cx)
        ));
    let draft = if kept != was && !kept.is_hidden() {
        let draft = draft
            .proven(Cause::Drift)
            .why("It was changed in vRA since the last apply, and apply sets it again.");
        match cx.literal(was).filter(|_| !draft.secret) {
            Some(value) => {
                let summary = "To keep the machine as it is, write its value in `configuration`.";
                draft.fix(Fix::hcl(summary, format!("{} = {value}", quote::hcl(key))))
            }
            None => draft,
        }
    } else if on_machine.is_some() && old.instances().iter().all(has_it) {
        draft
            .likely(Cause::Provider)
            .why("The machines already have this value, but state does not track the key yet.")
    } else {
        draft
            .cause(Cause::Requested, !is.is_unknown())
            .why("The configuration asks for this.")
    };
    if ["cpu", "memory", "storage", "description"].contains(&key) {
        return draft;
    }
    if on_machine.is_some() {
        Run::doubt(&mut run.outcome.recurs);
    }
    let mut draft = draft;
    draft
        .finding
        .consequence
        .push_str(" The value is sent only if the action's form has a field of this name.");
    draft
}

fn removed(deployment: &Deployment, [_, old, new]: [Component; 3], key: &str, was: Value) -> Draft {
    let cx = deployment.cx;
    // Every machine has a size and a name, so dropping such a key asks for nothing.
    let built_in = RENAMED.iter().any(|(own, _)| *own == key);
    let mut draft = Draft::new(&KEY_REMOVED, Source::Plan, new.path(&["configuration", key]));
    draft.secret = old.hides(key);
    let draft = draft
        .proven(Cause::Requested)
        .effect(if built_in { Effect::StateOnly } else { Effect::Ignored })
        .title(format!("`{}` is removed from {}", cx.show_text(key), new.label(cx)))
        .values(cx, Parties::planned(was, Value::Null))
        .why("The key has left the configuration, and the provider looks only at those that remain.")
        .consequence("The machines keep the value. State forgets it, so the next plan is clean.");
    if built_in {
        draft
    } else {
        draft.fix(Fix::advice(KEY_REMOVED.fix))
    }
}

/// Machines that differ from a value on which the configuration and state agree.
pub(super) fn uneven(deployment: &Deployment, sheet: &mut Sheet) {
    let (cx, resource) = (deployment.cx, deployment.resource);
    if !resource
        .before
        .get(super::BLOCKS)
        .items()
        .iter()
        .any(|block| block.get("instances").items().len() > 1)
    {
        return;
    }
    for pair in Component::pairs(resource.before, resource.after) {
        let Pair::Both(old, new) = pair else { continue };
        for machine in old.instances() {
            for (key, held) in machine.get("properties").entries() {
                let wanted = old.configuration().get(key);
                if wanted.text().is_none()
                    || wanted != new.configuration().get(key)
                    || held.text().is_none()
                    || *held == wanted
                {
                    continue;
                }
                let mut draft = Draft::new(&UNEVEN, Source::Server, new.path(&["configuration", key]));
                draft.secret = old.hides(key);
                let draft = draft
                    .proven(Cause::Drift)
                    .effect(Effect::Remains)
                    .title(format!(
                        "`{}` differs on {}",
                        cx.show_text(key),
                        cx.show(machine.get("name"))
                    ))
                    .values(cx, Parties::planned(wanted, wanted).server(Some(*held)));
                sheet.add(
                    draft
                        .why(UNEVEN.why)
                        .consequence(UNEVEN.apply)
                        .fix(Fix::advice(UNEVEN.fix)),
                );
            }
        }
    }
}

/// What the record holds under a key, for the first few machines of a component.
fn lines(deployment: &Deployment, component: Component, key: &str) -> Vec<String> {
    let found = deployment
        .recorded(component.name())
        .iter()
        .take(4)
        .copied()
        .map(|machine| (machine.str("name"), records::property(machine, key)));
    let show = |text| deployment.cx.show_text(text);
    let lines = found.filter(|(_, value)| value.exists());
    lines
        .map(|(name, value)| format!("{}: \"{}\": {}", show(name), show(value.name()), show(value.text())))
        .collect()
}
