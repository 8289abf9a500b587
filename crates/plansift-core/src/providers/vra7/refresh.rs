//! What a refresh changed: values that somebody set, among the many that vRA collects by itself.

use rustc_hash::FxHashMap;

use super::component::{Component, Pair};
use super::records::RENAMED;
use super::{BLOCKS, RULE};
use crate::diff::{Difference, equal_but_for_zeros, fields};
use crate::plan::Drift;
use crate::providers::generic::refreshed_edit;
use crate::quote;
use crate::report::{Cause, Effect, Source};
use crate::sheet::{Context, Draft, Rule, Sheet};
use crate::value::{Path, Value};

pub(super) static COLLECTED: Rule = Rule {
    id: "vra7/collected-properties",
    title: "vRA has refreshed a machine's read-only properties",
    seen: "The refresh changes `instances`, and no value that the configuration or an operator sets.",
    why: "Data collection updates the guest's name, disk usage, host and the like, and state holds every property.",
    apply: "It stores the new values in state.",
    ..RULE
};

/// How the names of the properties start that vRA keeps up by itself, or copies from those that people set.
const KEPT_UP: &[&str] = &[
    "Machine",
    "VirtualMachine.",
    "Vrm.",
    "VMware.",
    "__",
    "ip_address",
    "trace_id",
    "machineId",
    "EXTERNAL_REFERENCE_ID",
    "endpointExternalReferenceId",
    "SNAPSHOT_LIST",
    "NETWORK_LIST",
    "DISK_VOLUMES",
    "IS_COMPONENT_MACHINE",
];

/// The flags that say which actions a machine offers in its present state.
const ACTIONS: &[&str] = &[
    "ChangeLease",
    "ChangeOwner",
    "ConnectViaNativeVmrc",
    "ConnectViaRdp",
    "ConnectViaSsh",
    "ConnectViaVmrc",
    "CreateSnapshot",
    "Destroy",
    "Expire",
    "InstallTools",
    "PowerOff",
    "PowerOn",
    "Reboot",
    "Reconfigure",
    "Reprovision",
    "Reset",
    "Shutdown",
    "Suspend",
    "Unregister",
];

pub(super) fn explain<'a>(cx: &Context, drift: Drift<'a>, sheet: &mut Sheet) {
    let real = |(_, stored, read): &(&str, Value, Value)| !equal_but_for_zeros(*stored, *read);
    for (name, stored, read) in fields(drift.stored, drift.read).filter(real) {
        match name {
            BLOCKS => components(cx, drift, sheet),
            "description" | "expiry_date" | "name" | "owners" | "businessgroup_id" | "businessgroup_name" => {
                sheet.add(refreshed_edit(cx, &Difference::at(path![name], stored, read)));
            }
            _ => {}
        }
    }
}

fn components(cx: &Context, drift: Drift, sheet: &mut Sheet) {
    let (known, mut collected) = (sheet.drafts.len(), Vec::new());
    if [drift.stored, drift.read].into_iter().any(Component::are_withheld) {
        return;
    }
    for pair in Component::pairs(drift.stored, drift.read) {
        match pair {
            Pair::Both(old, new) => component(cx, old, new, &mut collected, sheet),
            Pair::Old(old) => sheet.add(size(cx, old, old.cluster(), Value::Number("0"))),
            Pair::New(new) => sheet.add(size(cx, new, Value::Number("0"), new.cluster())),
        }
    }
    if sheet.drafts.len() > known {
        return;
    }
    collected.sort_unstable();
    collected.dedup();
    let mut names: Vec<_> = collected
        .iter()
        .take(4)
        .map(|name| format!("`{}`", cx.show_text(name)))
        .collect();
    names.extend((collected.len() > 4).then(|| format!("{} more", collected.len() - 4)));
    let which = if names.is_empty() {
        "computed fields".to_owned()
    } else {
        quote::list(&names)
    };
    let draft = Draft::new(&COLLECTED, Source::Refresh, path![BLOCKS])
        .proven(Cause::Computed)
        .effect(Effect::None);
    sheet.add(
        draft
            .why(format!("Only {which} changed, which vRA keeps up by itself."))
            .consequence(COLLECTED.apply),
    );
}

fn component<'a>(
    cx: &Context,
    old: Component<'a>,
    new: Component<'a>,
    collected: &mut Vec<&'a str>,
    sheet: &mut Sheet,
) {
    let finding = |path: Path, key: &str, was, is, place: &str| {
        let masked = [Value::Secret(&Value::Hidden); 2];
        let [was, is] = if old.hides(key) || new.hides(key) {
            masked
        } else {
            [was, is]
        };
        let title = format!("`{}` of {place} was changed in vRA", cx.show_text(key));
        refreshed_edit(cx, &Difference::at(path, was, is)).title(title)
    };
    if old.cluster() != new.cluster() {
        sheet.add(size(cx, new, old.cluster(), new.cluster()));
    }
    let differing = |a, b| fields(a, b).filter(|(_, was, is)| !equal_but_for_zeros(*was, *is));
    for (key, was, is) in differing(old.configuration(), new.configuration()) {
        sheet.add(finding(new.path(&["configuration", key]), key, was, is, &new.label(cx)));
    }
    let id = |machine: &Value<'a>| machine.get("resource_id").str();
    let earlier: FxHashMap<_, _> = old.instances().iter().map(|machine| (id(machine), *machine)).collect();
    for (position, machine) in new.instances().iter().enumerate() {
        let (name, mut path) = (cx.show(machine.get("name")), new.path(&["instances"]));
        path.extend(path![position]);
        let Some(was) = earlier.get(id(machine)) else {
            if old.cluster() == new.cluster() {
                let edit = Difference::at(path, Value::Null, machine.get("name"));
                sheet.add(refreshed_edit(cx, &edit).title(format!("{name} has taken the place of another machine")));
            }
            continue;
        };
        for (key, was, is) in differing(was.get("properties"), machine.get("properties")) {
            if KEPT_UP.iter().any(|start| key.starts_with(start)) || ACTIONS.contains(&key) {
                collected.push(key);
            } else if !new.configuration().has(key) {
                let property = path.iter().cloned().chain(path!["properties", key]).collect();
                let mut draft = finding(property, key, was, is, &name);
                if !RENAMED.iter().any(|(own, _)| *own == key) {
                    draft = draft
                        .likely(Cause::Drift)
                        .why("A person or a workflow changed this custom property.");
                }
                sheet.add(draft);
            }
        }
    }
}

fn size(cx: &Context, component: Component, was: Value, is: Value) -> Draft {
    let title = format!("{} was scaled in vRA", quote::capitalised(&component.label(cx)));
    refreshed_edit(cx, &Difference::at(component.path(&["cluster"]), was, is)).title(title)
}
