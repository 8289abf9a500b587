//! What the inputs say of the template that a VM was made from.

use super::model::{Device, Field, Kind};
use crate::providers::opennebula::Cloud;
use crate::providers::opennebula::common::key;
use crate::providers::opennebula::records::VMTEMPLATE;
use crate::value::{Node, Value};

/// A VM's template. Each question is answered with `None` when the inputs do not say.
#[derive(Clone, Copy, Default)]
pub(super) struct Template<'a> {
    /// Absent for a VM that was made without a template, or whose template is not known.
    pub id: Option<&'a str>,
    /// The VM is known to have been made without a template.
    none: bool,
    /// The `TEMPLATE` element of its record.
    pub body: Node<'a>,
    /// Its attributes, where the plan holds it as a resource or a data source.
    planned: Value<'a>,
}

impl<'a> Template<'a> {
    pub fn find(cloud: &Cloud<'a>, vm: Value<'a>, record: Option<Node<'a>>) -> Self {
        let stated = vm.get("template_id").text();
        let recorded = record.map(|record| record.str("TEMPLATE/TEMPLATE_ID"));
        let id = [stated, recorded]
            .into_iter()
            .flatten()
            .find(|id| id.parse::<u32>().is_ok());
        let Some(id) = id else {
            return Self {
                none: stated.or(recorded).is_some(),
                ..Self::default()
            };
        };
        Self {
            id: Some(id),
            none: false,
            body: cloud
                .record(&VMTEMPLATE, id)
                .map(|record| record.node.child("TEMPLATE"))
                .unwrap_or_default(),
            planned: cloud
                .resource("opennebula_template", id)
                .map(|template| template.before)
                .unwrap_or_default(),
        }
    }

    pub fn is_absent(&self) -> bool {
        self.none
    }

    /// The template's element for a device of the VM, by id or by name.
    pub fn element_for(&self, device: &Device) -> Option<Node<'a>> {
        let (source, name) = (
            device.kind.source(),
            if device.kind == Kind::Disk { "IMAGE" } else { "NETWORK" },
        );
        let own_name = if device.kind == Kind::Disk {
            device.node.str(name)
        } else {
            device.has[Field::NetworkName]
        };
        self.body
            .all(device.kind.element())
            .find(|element| match (element.str(source.element()), element.str(name)) {
                ("", "") if device.kind == Kind::Disk => element
                    .str("TYPE")
                    .eq_ignore_ascii_case(device.has[Field::VolatileType]),
                ("", "") => element
                    .str("NETWORK_MODE")
                    .eq_ignore_ascii_case(device.has[Field::Auto]),
                ("", named) => named == own_name,
                (id, _) => id == device.has[source],
            })
    }

    /// Whether the template has this device.
    pub fn has_device(&self, device: &Device) -> Option<bool> {
        let source = device.kind.source();
        if self.none || self.element_for(device).is_some() {
            return Some(!self.none);
        }
        if self.body.exists() {
            // An image's name is known only from the VM's record.
            let by_name = self
                .body
                .all(device.kind.element())
                .any(|element| element.str(source.element()).is_empty());
            return (!by_name || device.node.exists() || device.kind != Kind::Disk).then_some(false);
        }
        let Value::List(blocks) = self.planned.get(device.kind.attribute()) else {
            return None;
        };
        let has = |id: &str| blocks.iter().any(|block| block.get(source.argument()).str() == id);
        // The provider reads a device that is given by name as id -1.
        (has(device.has[source]) || !has("-1")).then(|| has(device.has[source]))
    }

    /// The template's single value for an attribute such as `description`; `""` if it has none.
    pub fn value(&self, attribute: &str) -> Option<&'a str> {
        match () {
            () if self.none => Some(""),
            () if self.body.exists() => Some(key(self.body, attribute).text()),
            () => self.planned.get(attribute).text(),
        }
    }

    /// The template's value for one key of a section; `""` if it has none.
    pub fn section_value(&self, attribute: &str, section: &str, argument: &str) -> Option<&'a str> {
        match self.planned.get(attribute) {
            _ if self.none => Some(""),
            _ if self.body.exists() => Some(key(self.body.child(section), argument).text()),
            Value::List([block]) => Some(block.get(argument).str()),
            _ => None,
        }
    }
}
