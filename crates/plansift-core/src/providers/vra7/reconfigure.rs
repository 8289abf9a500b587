//! Changes to a component's `configuration`, key by key.

use rustc_hash::FxHashMap;

use super::component::{BLOCKS, Component};
use super::records;
use super::releases::ENTRY;
use crate::engine::{Answer, Change, Compared, Context, Diagnosis, Does, Rule, Stage, Step, Turn};
use crate::report::{Cause, Fix, Source};
use crate::value::Value;

pub(super) static RULE: Rule = Rule {
    id: "vra7/reconfigure",
    title: "One value changes, and the whole block shows as replaced",
    seen: "A `resource_configuration` block is removed with all its machines, and added again with one value changed.",
    why: "The blocks are a set, so Terraform shows an edited one as a different element. No machine is replaced.",
    apply: "It runs Reconfigure on each machine of the component. vRA decides whether that restarts the machine.",
    check: changed,
    ..ENTRY
};

pub(super) static KEY_REMOVED: Rule = Rule {
    id: "vra7/key-removed",
    title: "A key that leaves `configuration` stays on the machine",
    seen: "A key is removed from a component's `configuration`.",
    why: "The provider looks only at the keys that remain.",
    apply: "Nothing is sent. State forgets the key, so the next plan is clean.",
    fix: "Remove the property in vRA, or give the key the value that you want.",
    check: removed,
    ..ENTRY
};

pub(super) static UNEVEN: Rule = Rule {
    id: "vra7/machine-differs",
    title: "One machine of a cluster differs unseen",
    seen: "A machine's property differs from the component's `configuration`, and the plan does not show it.",
    why: "A refresh takes each value from the component's last machine alone.",
    apply: "Nothing. The machine stays as it is.",
    fix: "Reconfigure that machine in vRA.",
    check: uneven,
    ..ENTRY
};

pub(super) static STAGE: Stage = Stage::by(steps);

/// The keys that every Reconfigure form has.
const ALWAYS_SENT: [&str; 4] = ["cpu", "memory", "storage", "description"];

pub(super) fn removed_key(change: &Change, _: &Context) -> Option<Step> {
    if !change.after.is_null() {
        return None;
    }
    // Every machine has a size and a name, so dropping such a key asks for nothing.
    let does = if records::built_in(change.leaf()).is_some() {
        Does::StateOnly
    } else {
        Does::Ignore
    };
    Some(Step::unlisted(
        does,
        "The machines keep the value. State forgets it, so the next plan is clean.",
    ))
}

/// One Reconfigure for each component.
fn steps(turn: &Turn, cx: &Context) -> Vec<Step> {
    let mut steps = Vec::new();
    for changes in turn.changes.chunk_by(|a, b| a.path[1] == b.path[1]) {
        let (old, new) = Component::of(changes[0]);
        if new.configuration().is_unknown() {
            steps.push(Step::unlisted(Does::Unknown, RULE.apply).of(changes.iter().copied()));
            continue;
        }
        let machines = old.machines(cx);
        let consequence = format!("Reconfigure runs on {machines}, in place. vRA may restart a machine for that.");
        let mut action = Step::new(
            Does::Update,
            format!("Runs Reconfigure on {machines}. vRA may restart a machine for that."),
        );
        for change in changes
            .iter()
            .copied()
            .filter(|change| !ALWAYS_SENT.contains(&change.leaf()))
        {
            let unsure = format!("{consequence} The value is sent only if the action's form has a field of this name.");
            let recurs = if on_last_machine(change).is_some() {
                Answer::Unknown
            } else {
                Answer::No
            };
            steps.push(
                Step::unlisted(Does::Update, unsure)
                    .without_calls()
                    .recurs(recurs)
                    .of([change]),
            );
        }
        if new.cluster().int() > old.cluster().int() {
            let label = new.label(cx);
            let note =
                format!("Only the machines that {label} has now are reconfigured, not those that Scale Out adds.");
            action = action.recurs(Answer::Unknown).note(note);
        }
        steps.push(
            action
                .consequence(consequence)
                .calls(["Reconfigure"])
                .may_restart()
                .of(changes.iter().copied()),
        );
    }
    let note = "Terraform prints an edited block as removed and added again, with every property of its machines. That \
                is how it shows a set: only the values listed here change.";
    steps.push(Step::remark().note(note));
    steps
}

/// A refresh takes each value from the component's last machine.
fn on_last_machine<'a>(change: &Change<'a>) -> Option<Value<'a>> {
    let held = Component::of(change)
        .0
        .instances()
        .last()?
        .get("properties")
        .get(change.leaf());
    held.text().map(|_| held)
}

fn changed(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if !change.is_planned() {
        return None;
    }
    let (old, new) = Component::of(change);
    if new.configuration().is_unknown() {
        let title = format!("The configuration of {} is not known until apply", new.label(cx));
        return Some(
            Diagnosis::likely(Cause::Requested, "It was removed, or it waits for another change.").title(title),
        );
    }
    let key = change.leaf();
    let on_machine = on_last_machine(change);
    let has_it = |machine: &Value| machine.get("properties").get(key) == change.after;
    let diagnosis = if change.is_drift() {
        let summary = "To keep the machine as it is, write its value in `configuration`.";
        let why = "It was changed in vRA since the last apply, and apply sets it again.";
        Diagnosis::proven(Cause::Drift, why).fixes(Fix::keep_value(summary, change, cx))
    } else if on_machine.is_some() && old.instances().iter().all(has_it) {
        Diagnosis::likely(
            Cause::Provider,
            "The machines already have this value, but state does not track the key yet.",
        )
    } else {
        Diagnosis::plain(change, cx)
    };
    let lines = records::parts(old, cx).filter_map(|machine| {
        let held = records::property(machine, key);
        let [name, key, value] = [machine.str("name"), held.name(), held.text()].map(|text| cx.show_text(text));
        held.exists().then(|| format!("{name}: \"{key}\": {value}"))
    });
    let compared = Compared::planned(change.stored.unwrap_or(change.before), change.after).server(on_machine);
    let subject = format!("`{}` of {}", cx.show_text(key), new.label(cx));
    Some(diagnosis.subject(subject).values(change, cx, compared).evidence(lines))
}

fn removed(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if !change.is_planned() || !change.after.is_null() {
        return None;
    }
    let why = "The key has left the configuration, and the provider looks only at those that remain.";
    let title = format!(
        "`{}` is removed from {}",
        cx.show_text(change.leaf()),
        Component::of(change).1.label(cx)
    );
    let is_custom = records::built_in(change.leaf()).is_none();
    Some(
        Diagnosis::proven(Cause::Requested, why)
            .title(title)
            .fixes(is_custom.then(|| Fix::advice(KEY_REMOVED.fix))),
    )
}

/// One change for each machine that differs from a value on which the configuration and state agree.
pub(super) fn uneven_machines<'a>(cx: &Context<'a>) -> Vec<Change<'a>> {
    let mut changes = Vec::new();
    if !cx.keeps_object() {
        return changes;
    }
    let clusters = Component::all(cx.resource.before).filter(|old| old.instances().len() > 1);
    let clusters: FxHashMap<_, _> = clusters.map(|old| (old.name(), old)).collect();
    for (index, block) in cx.after(BLOCKS).items().iter().enumerate() {
        let new = Component(*block);
        let Some(old) = clusters.get(new.name()) else {
            continue;
        };
        for machine in old.instances() {
            for (key, held) in machine.get("properties").entries() {
                let mut wanted = old.configuration().get(key);
                let is_settled = wanted.text().is_some() && wanted == new.configuration().get(key);
                if !is_settled || held.text().is_none() || *held == wanted {
                    continue;
                }
                let path = path![BLOCKS, index, "configuration", *key];
                let row = cx.spec.row(&path);
                if old.is_marked(cx) && !row.is_public {
                    wanted = Value::WITHHELD;
                }
                changes.push(Change::on_server(path, row, wanted, *held).named(machine.get("name")));
            }
        }
    }
    changes
}

fn uneven(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if change.source != Source::Server {
        return None;
    }
    let title = format!(
        "`{}` differs on {}",
        cx.show_text(change.leaf()),
        cx.show(change.block_name)
    );
    Some(
        Diagnosis::proven(Cause::Drift, UNEVEN.why)
            .title(title)
            .if_harmless(UNEVEN.apply)
            .fix(Fix::advice(UNEVEN.fix)),
    )
}
