//! What a refresh changed in a component: values that somebody set, among the many that vRA collects by itself.

use super::component::{BLOCKS, Component};
use super::records;
use super::releases::ENTRY;
use crate::engine::{Change, ChangeKind, Context, Diagnosis, Rule};
use crate::quote;
use crate::report::{Cause, Source};
use crate::rules::DRIFT;
use crate::value::Value;

pub(super) static COLLECTED: Rule = Rule {
    id: "vra7/collected-properties",
    title: "vRA has refreshed a machine's read-only properties",
    seen: "The refresh changes `instances`, and no value that the configuration or an operator sets.",
    why: "Data collection updates the guest's name, disk usage, host and the like, and state holds every property.",
    apply: "It stores the new values in state.",
    check: collected,
    ..ENTRY
};

pub(super) static IN_COMPONENT: Rule = DRIFT.checked_by(in_component);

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

fn is_in_component(change: &Change) -> bool {
    change.source == Source::Refresh && change.attribute() == BLOCKS
}

fn in_component(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if !is_in_component(change) || change.kind == ChangeKind::Order {
        return None;
    }
    let drift = |title: String| {
        Diagnosis::proven(Cause::Drift, "It was changed on the server since the last apply.").title(title)
    };
    let changed = |key: &str, place: &str| drift(format!("`{}` of {place} was changed in vRA", cx.show_text(key)));
    let component = Component(change.block());
    let names: Vec<_> = change.names().skip(1).collect();
    match names[..] {
        [] if !change.is_block() => Some(Diagnosis::likely(Cause::Drift, "The plan withholds what changed.")),
        [] | ["cluster"] => {
            let label = component.label(cx);
            let scaled = drift(format!("{} was scaled in vRA", quote::capitalised(&label)));
            Some(if change.is_block() {
                scaled.without_values()
            } else {
                scaled
            })
        }
        ["configuration", ..] => Some(changed(change.leaf(), &component.label(cx))),
        ["instances"] => {
            let verb = if change.after.is_null() { "has gone" } else { "is new" };
            let title = format!("Machine {} {verb}", cx.show(change.block().get("name")));
            let is_told = change.after.is_null() || was_scaled(change, cx);
            Some(drift(title).without_values().echo(is_told))
        }
        ["instances", "properties", key] if !is_kept_up(key) => {
            let mut diagnosis = changed(key, &cx.show(change.blocks.1.get("name")));
            if records::built_in(key).is_none() {
                diagnosis.is_proven = false;
                diagnosis = diagnosis.why("A person or a workflow changed this custom property.");
            }
            Some(diagnosis.echo(component_read(change, cx).configuration().has(key)))
        }
        _ => None,
    }
}

/// The component that a change to one of its machines is in, as the refresh read it.
fn component_read<'a>(change: &Change, cx: &Context<'a>) -> Component<'a> {
    Component(
        cx.resource
            .drift
            .map_or(Value::Null, |drift| drift.read.walk(&change.path[..2])),
    )
}

fn was_scaled(change: &Change, cx: &Context) -> bool {
    let read = component_read(change, cx);
    Component::all(cx.resource.stored())
        .any(|stored| stored.name() == read.name() && stored.cluster() != read.cluster())
}

fn is_kept_up(key: &str) -> bool {
    KEPT_UP.iter().any(|start| key.starts_with(start)) || ACTIONS.contains(&key)
}

fn collected(change: &Change, _: &Context) -> Option<Diagnosis> {
    if !is_in_component(change) {
        return None;
    }
    let diagnosis = Diagnosis::proven(Cause::Computed, COLLECTED.why).title(COLLECTED.title);
    Some(diagnosis.derived().together().at(path![BLOCKS]))
}
