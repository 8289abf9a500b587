//! A deployment as the catalogue service returns it, and whether that fits the plan.

use rustc_hash::FxHashMap;

use super::component::Component;
use crate::engine::{Context, RecordKind};
use crate::evidence::Record;
use crate::value::{Node, Value};

pub(super) static DEPLOYMENT: RecordKind = RecordKind {
    provider: "vra7",
    name: "deployment",
    noun: "deployment",
    label: "vRA deployment",
    command: "curl -fsS -H \"Authorization: Bearer $VRA7_TOKEN\" -H 'Accept: application/json' \
              \"$VRA7_HOST/catalog-service/api/consumer/deployments/{id}\"",
    file: "deployment-{id}.json",
    is_id: |id| !id.is_empty() && id.chars().all(|c| c.is_ascii_hexdigit() || c == '-'),
    // Plan text hides a deployment's id, but shows its name.
    name_element: "name",
    volatile: &[],
    if_short: "",
    is_lines: false,
};

/// How many machines of a component a finding quotes.
const MOST_QUOTED: usize = 4;

/// The keys that the provider renames, each with the server's name for it.
const RENAMED: &[(&str, &str)] = &[
    ("cpu", "MachineCPU"),
    ("memory", "MachineMemory"),
    ("storage", "MachineStorage"),
    ("description", "MachineDescription"),
    ("name", "MachineName"),
    ("status", "MachineStatus"),
    ("type", "MachineType"),
];

/// The deployments in one document: a single one, or a page of them.
pub(super) fn read(document: Node) -> Vec<Record> {
    let is_deployment = |node: &Node| {
        !node.str("id").is_empty() && node.child("catalogItem").exists() && node.child("components").is_section()
    };
    let nodes = std::iter::once(document).chain(document.all("content"));
    nodes
        .filter(is_deployment)
        .map(|node| DEPLOYMENT.record(node.str("id"), node))
        .collect()
}

pub(super) fn mismatch(record: Node, cx: &Context) -> Option<String> {
    let is_machine =
        |part: &Node| part.str("type") == "Infrastructure.Virtual" && !part.str("data/Component").is_empty();
    let machines: FxHashMap<_, _> = record
        .all("components")
        .filter(is_machine)
        .map(|part| (part.str("id"), part))
        .collect();
    let fits = |instance: &Value| {
        let Some(id) = instance.get("resource_id").text() else {
            return true;
        };
        let Some(machine) = machines.get(id) else {
            return false;
        };
        let agrees = |key: &&str| {
            instance
                .get("properties")
                .get(key)
                .text()
                .is_none_or(|read| read == property(*machine, key).text())
        };
        ["cpu", "memory", "storage"].iter().all(agrees)
    };
    let instances = || Component::all(cx.resource.before).flat_map(Component::instances);
    let is_whole = cx.plan.from_text || instances().count() == machines.len();
    (!is_whole || !instances().all(fits)).then(|| "its machines are not those that the refresh read".to_owned())
}

/// The first few of the parts that the record lists under a component's name. Only a machine has a name of its own.
pub(super) fn parts<'a>(component: Component<'a>, cx: &Context<'a>) -> impl Iterator<Item = Node<'a>> + use<'a> {
    let is_of_component = move |part: &Node| match part.str("data/Component") {
        "" => part.str("name") == component.name(),
        name => name == component.name(),
    };
    cx.record_or_empty()
        .all("components")
        .filter(is_of_component)
        .take(MOST_QUOTED)
}

/// The server's name for a property that every machine has.
pub(super) fn built_in(key: &str) -> Option<&'static str> {
    RENAMED.iter().find(|(own, _)| *own == key).map(|(_, server)| *server)
}

/// A machine's property, by the provider's name for it.
pub(super) fn property<'a>(machine: Node<'a>, key: &str) -> Node<'a> {
    machine.child("data").child(built_in(key).unwrap_or(key))
}
