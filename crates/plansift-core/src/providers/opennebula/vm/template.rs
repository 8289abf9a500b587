//! What the inputs say of the template that a VM was made from.

use super::model::{Device, Field, Kind};
use crate::engine::{Context, Diagnosis};
use crate::plan::Resource;
use crate::providers::opennebula::clues;
use crate::providers::opennebula::records::VMTEMPLATE;
use crate::value::{Node, Value};

/// In a plan of more resources, no template without an id is taken for that of its VMs.
const MOST_COMPARED: usize = 256;

/// A VM's template. Each question is answered with `None` when the inputs do not say.
#[derive(Clone, Copy, Default)]
pub(super) struct Template<'a> {
    /// Absent for a VM that was made without a template, or whose template is not known.
    pub id: Option<&'a str>,
    /// The VM is known to have been made without a template.
    pub is_absent: bool,
    /// The `TEMPLATE` element of its record.
    pub body: Node<'a>,
    /// Its attributes, where the plan holds it as a resource or a data source.
    planned: Value<'a>,
    /// The run has a template without an id, which may be this one or another.
    pub is_one_of_several: bool,
}

impl<'a> Template<'a> {
    /// The template of the VM that exists, or else of the one that is to be made.
    pub fn of(cx: &Context<'a>) -> Self {
        let resource = cx.resource;
        Self::find(
            cx,
            if resource.before.is_null() {
                resource.after
            } else {
                resource.before
            },
            cx.record,
        )
    }

    pub fn find(cx: &Context<'a>, vm: Value<'a>, record: Option<Node<'a>>) -> Self {
        let stated = vm.get("template_id").text();
        let recorded = record.map(|record| record.str("TEMPLATE/TEMPLATE_ID"));
        let id = [stated, recorded]
            .into_iter()
            .flatten()
            .find(|id| id.parse::<u32>().is_ok());
        let Some(id) = id else {
            return Self {
                is_absent: stated.or(recorded).is_some(),
                ..Self::default()
            }
            .or_without_id(cx);
        };
        Self {
            id: Some(id),
            is_absent: false,
            body: cx.record_of(&VMTEMPLATE, id).unwrap_or_default().child("TEMPLATE"),
            planned: cx
                .resource_with_id("opennebula_template", id)
                .map(|template| template.before)
                .unwrap_or_default(),
            is_one_of_several: false,
        }
        .or_without_id(cx)
    }

    /// Takes the run's only template without an id for this one, unless the plan's VMs may have several.
    fn or_without_id(self, cx: &Context<'a>) -> Self {
        if self.is_absent || self.body.exists() {
            return self;
        }
        let given = cx.records_named(&VMTEMPLATE, clues::ANY);
        let Some(record) = given.first() else {
            return self;
        };
        let may_have_another = |other: &Resource| {
            let id = other
                .existing()
                .get("template_id")
                .text()
                .or(other.after.get("template_id").text());
            let is_other_vm = other.type_name == cx.resource.type_name && other.address != cx.resource.address;
            is_other_vm && id != Some("-1") && (id.is_none() || id != self.id)
        };
        let resources = &cx.plan.resources;
        if given.len() > 1 || resources.len() > MOST_COMPARED || resources.iter().any(may_have_another) {
            return Self {
                is_one_of_several: true,
                ..self
            };
        }
        Self {
            body: record.node.child("TEMPLATE"),
            ..self
        }
    }

    /// Whether state fails to say what came from the template, because an older provider made the VM, or because it
    /// was imported. `snapshot` is `template_tags` or `template_section_names`.
    pub fn is_forgotten(&self, snapshot: &str, cx: &Context) -> bool {
        !self.is_absent && cx.before(snapshot).entries().is_empty()
    }

    /// Asks for the template's record, or for the VM's where that is needed to find the template.
    pub fn ask(&self, diagnosis: Diagnosis, cx: &Context) -> Diagnosis {
        let missing = self.id.map(|id| VMTEMPLATE.missing(id)).or_else(|| cx.missing_record());
        diagnosis.wants(missing, "what the VM inherited")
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
        if self.is_absent || self.element_for(device).is_some() {
            return Some(!self.is_absent);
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
        match self.planned.get(attribute).text() {
            _ if self.is_absent => Some(""),
            _ if self.body.exists() => Some(self.body.only_child(attribute).text()),
            planned => planned,
        }
    }

    /// The template's value for one key of a section; `""` if it has none.
    pub fn section_value(&self, attribute: &str, section: &str, argument: &str) -> Option<&'a str> {
        match self.planned.get(attribute) {
            _ if self.is_absent => Some(""),
            _ if self.body.exists() => Some(self.body.child(section).only_child(argument).text()),
            Value::List([block]) => Some(block.get(argument).str()),
            _ => None,
        }
    }
}
