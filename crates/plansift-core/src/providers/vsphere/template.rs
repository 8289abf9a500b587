//! What the inputs show of the template that a VM is cloned from: its data source in the plan, and its record.

use super::machine::row;
use super::records::VM;
use crate::engine::{Change, Context, Inputs, Missing, WantedRecord};
use crate::plan::Resource;
use crate::value::{Node, PathStep, Value};

pub(super) const TYPE_NAME: &str = "vsphere_virtual_machine";

#[derive(Clone, Copy)]
pub(super) struct Template<'a> {
    uuid: &'a str,
    /// The values of the data source that read it; null if the plan has none.
    pub looked_up: Value<'a>,
    pub record: Option<Node<'a>>,
}

impl<'a> Template<'a> {
    pub fn with_uuid(uuid: &'a str, cx: &Context<'a>) -> Self {
        let found = cx.resource_with_id(TYPE_NAME, uuid).filter(|found| found.is_data);
        Self {
            uuid,
            looked_up: found.map(|found| found.before).unwrap_or_default(),
            record: cx.record_of(&VM, uuid),
        }
    }

    /// The one that the configuration names.
    pub fn planned(cx: &Context<'a>) -> Self {
        Self::with_uuid(uuid_in(cx.resource.after), cx)
    }

    pub fn is_seen(self) -> bool {
        self.record.is_some() || !self.looked_up.is_null()
    }

    /// Asks for its record, unless the run has it.
    pub fn missing(self) -> Option<Missing> {
        if self.record.is_some() || !(VM.is_id)(self.uuid) {
            return None;
        }
        let what = format!("the record of template {}", self.uuid);
        Some(Missing {
            what,
            ..VM.missing(self.uuid)
        })
    }

    /// Its value for a top-level attribute.
    pub fn setting(self, attribute: &str, cx: &Context) -> Option<&'a str> {
        let element = row(attribute, cx).element;
        let recorded = self.record.map(|record| record.child(element));
        let recorded = recorded.filter(|node| node.exists()).map(Node::text);
        self.looked_up.get(attribute).text().or(recorded)
    }

    /// An argument of its disk at a position.
    pub fn disk(self, position: usize, argument: &str) -> Option<&'a str> {
        let looked_up = self.looked_up.get("disks").at(position).get(argument).text();
        looked_up.or_else(|| {
            let field = self.record?.all("disk").nth(position)?.child(argument);
            field.exists().then(|| field.text())
        })
    }

    /// Its value at the place of a change. Plan text leaves blocks out, so its positions mean nothing.
    pub fn value_for(self, change: &Change, cx: &Context) -> Option<&'a str> {
        match &change.path[..] {
            [PathStep::Key(attribute)] => self.setting(attribute, cx),
            [_, PathStep::Index(at), PathStep::Key(argument)] if !cx.plan.from_text => match change.attribute() {
                "disk" => self.disk(*at, argument),
                "network_interface" => self.looked_up.get("network_interfaces").at(*at).get(argument).text(),
                _ => None,
            },
            _ => None,
        }
    }
}

fn uuid_in(vm: Value<'_>) -> &str {
    vm.get("clone").at(0).get("template_uuid").str()
}

/// The old and the new template of a VM that changes.
pub(super) fn wanted(resource: &Resource, _: &Inputs) -> Vec<WantedRecord> {
    if resource.before == resource.after || resource.after.is_null() {
        return Vec::new();
    }
    let mut uuids = vec![uuid_in(resource.before), uuid_in(resource.after)];
    uuids.dedup();
    uuids.into_iter().filter_map(|uuid| VM.wanted(uuid)).collect()
}
