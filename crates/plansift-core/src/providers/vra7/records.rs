//! A deployment as the catalogue service returns it, and whether that fits the plan.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::component::Component;
use crate::evidence::{Evidence, Record};
use crate::plan::Resource;
use crate::sheet::{Context, Missing, Sheet, WantedRecord};
use crate::value::Node;

const KIND: &str = "deployment";

/// The keys that the provider renames, each with the server's name for it.
pub(super) const RENAMED: &[(&str, &str)] = &[
    ("cpu", "MachineCPU"),
    ("memory", "MachineMemory"),
    ("storage", "MachineStorage"),
    ("description", "MachineDescription"),
    ("name", "MachineName"),
    ("status", "MachineStatus"),
    ("type", "MachineType"),
];

/// The deployments in one document: a single one, or a page of them.
pub(super) fn within(document: Node) -> Vec<Record> {
    let is_deployment = |node: &Node| {
        !node.str("id").is_empty() && node.child("catalogItem").exists() && node.child("components").is_section()
    };
    let nodes = std::iter::once(document)
        .chain(document.all("content"))
        .filter(is_deployment);
    nodes
        .map(|node| Record {
            kind: KIND,
            label: "vRA deployment",
            id: node.str("id"),
            node,
            short: false,
        })
        .collect()
}

/// The run's deployments.
pub(super) struct Records<'a> {
    evidence: &'a Evidence<'a>,
    /// Plan text hides a deployment's id, but shows its name.
    by_name: OnceLock<FxHashMap<&'a str, Node<'a>>>,
}

impl<'a> Records<'a> {
    pub fn new(evidence: &'a Evidence<'a>) -> Self {
        Self {
            evidence,
            by_name: OnceLock::new(),
        }
    }

    /// The deployment's record, unless it tells of another time than the plan does.
    pub fn fitting(&self, cx: &Context, resource: &Resource, sheet: &mut Sheet) -> Option<Node<'a>> {
        let record = match resource.before.get("deployment_id").text() {
            Some(id) => self.evidence.get(KIND, id)?.node,
            None => *self.by_name().get(resource.before.get("name").text()?)?,
        };
        let machines: FxHashMap<_, _> = machines(record).map(|machine| (machine.str("id"), machine)).collect();
        let components = Component::all(resource.before);
        let instances = || components.iter().flat_map(|component| component.instances());
        let fits = instances().all(|instance| {
            let Some(id) = instance.get("resource_id").text() else {
                return true;
            };
            machines.get(id).is_some_and(|machine| {
                let read = |key| instance.get("properties").get(key).text();
                ["cpu", "memory", "storage"]
                    .iter()
                    .all(|key| read(key).is_none_or(|was| was == property(*machine, key).text()))
            })
        });
        if fits && (cx.plan.from_text || instances().count() == machines.len()) {
            return Some(record);
        }
        sheet.warn(
            "stale-record",
            format!(
                "The record of deployment {} does not match what the plan read, so it proves nothing. Fetch it and plan \
                 again, one right after the other.",
                cx.show_text(record.str("name"))
            ),
        );
        None
    }

    fn by_name(&self) -> &FxHashMap<&'a str, Node<'a>> {
        let all = self.evidence.records().iter().filter(|record| record.kind == KIND);
        self.by_name
            .get_or_init(|| all.map(|record| (record.node.str("name"), record.node)).collect())
    }
}

/// All that a deployment lists, by the blueprint's name for it. Only a machine has a name of its own.
pub(super) fn by_component(record: Node<'_>) -> FxHashMap<&str, Vec<Node<'_>>> {
    let mut parts: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for part in record.all("components") {
        let component = Some(part.str("data/Component")).filter(|name| !name.is_empty());
        parts
            .entry(component.unwrap_or(part.str("name")))
            .or_default()
            .push(part);
    }
    parts
}

/// The components of a deployment that the provider takes for machines.
fn machines<'a>(record: Node<'a>) -> impl Iterator<Item = Node<'a>> {
    record
        .all("components")
        .filter(|c| c.str("type") == "Infrastructure.Virtual" && !c.str("data/Component").is_empty())
}

/// A machine's property, by the provider's name for it.
pub(super) fn property<'a>(machine: Node<'a>, key: &str) -> Node<'a> {
    machine.child("data").child(
        RENAMED
            .iter()
            .find(|(own, _)| *own == key)
            .map_or(key, |(_, server)| server),
    )
}

pub(super) fn wanted(resource: &Resource) -> Option<WantedRecord> {
    let id = resource.before.get("deployment_id").text()?;
    let command = format!(
        "curl -fsS -H \"Authorization: Bearer $VRA7_TOKEN\" -H 'Accept: application/json' \
         \"$VRA7_HOST/catalog-service/api/consumer/deployments/{id}\""
    );
    // The id goes into a command and a file's name, so it must be one that the server could have given.
    (!id.is_empty() && id.chars().all(|c| c.is_ascii_hexdigit() || c == '-')).then(|| WantedRecord {
        provider: "vra7",
        kind: KIND,
        id: id.to_owned(),
        command,
        file: format!("deployment-{id}.json"),
    })
}

pub(super) fn missing(resource: &Resource) -> Option<Missing> {
    wanted(resource).map(|record| Missing::new(format!("the record of deployment {}", record.id), record.command))
}
