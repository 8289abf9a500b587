//! One change to one device, with all that its rules may ask about it.

use super::inventory::Devices;
use super::pairing::Paired;
use crate::engine::{Attribute, Change, Compared, Diagnosis, Entry, Rule, Sides};
use crate::providers::opennebula::records::VNET;
use crate::providers::opennebula::vm::facts::machine_template;
use crate::providers::opennebula::vm::model::{Field, Fields, Kind, groups};
use crate::quote;
use crate::report::{Column, Source};
use crate::value::{Node, Path, Value};

pub(crate) type DeviceRule = Rule<fn(&DeviceChange) -> Option<Diagnosis>>;
/// A rule that finds its own changes among the devices of one kind.
pub(crate) type FindingRule = Rule<fn(&Devices, Kind) -> Vec<(Path, Diagnosis)>>;

/// A change to a device, with the rule that explains it.
pub(crate) struct Found<'a> {
    pub path: Path,
    pub printed: Vec<Sides<'a>>,
    pub rule: &'static Entry,
    pub diagnosis: Diagnosis,
    /// For a planned change, the block and the device that it is about.
    pub paired: Option<Paired<'a>>,
}

pub(crate) struct DeviceChange<'c, 'a> {
    pub devices: &'c Devices<'a>,
    pub paired: &'c Paired<'a>,
    /// Every planned change to a device of its kind.
    pub all: &'c [Paired<'a>],
    /// The index of another block that the read takes for its device.
    pub shadower: Option<usize>,
    /// The edited fields in which the block asks for something that the device does not have.
    pub really_edited: Vec<Field>,
}

impl<'c, 'a> DeviceChange<'c, 'a> {
    pub fn new(devices: &'c Devices<'a>, paired: &'c Paired<'a>, all: &'c [Paired<'a>]) -> Self {
        let mut change = Self {
            devices,
            paired,
            all,
            shadower: None,
            really_edited: paired.edited(),
        };
        let (Some(old), Some(device)) = (paired.old, paired.device) else {
            return change;
        };
        let blocks = &devices.after[paired.kind];
        let has_its_shape = |block: &Fields| {
            let agrees = |field: &Field| block.is_set(*field) == old.is_set(*field) || *field == Field::VolatileType;
            paired.kind.fields()[1..].iter().all(agrees)
        };
        let claimant = devices.conditions.claimant(blocks, &device);
        change.shadower = claimant.filter(|index| *index != paired.index && has_its_shape(&blocks[*index].set));
        let new = paired.new.unwrap_or_default();
        // A field that the block lacks counts too, unless the device has it without being asked, and state has it
        // only because another block lent it.
        let differs = |field: &Field| match field {
            Field::Size if !new.is_set(*field) => false,
            _ if !new.is_set(*field) => change.shadower.is_none() || !change.has_by_default(*field, &device.has),
            Field::Groups => change
                .extra_groups()
                .is_none_or(|extras| change.network_gives(&extras) == Some(false)),
            _ => new[*field] != device.has[*field],
        };
        change.really_edited = paired.edited().into_iter().filter(differs).collect();
        change
    }

    fn has_by_default(&self, field: Field, has: &Fields) -> bool {
        match field {
            Field::Groups => {
                self.network_gives(&groups(has[field]).filter(|id| *id != "0").collect::<Vec<_>>()) == Some(true)
            }
            Field::Driver | Field::DevPrefix | Field::VolatileFormat | Field::Gateway | Field::Dns => true,
            _ => {
                self.devices.has_record()
                    && machine_template(&self.devices.cx)
                        .child("NIC_DEFAULT")
                        .str(field.element())
                        == has[field]
            }
        }
    }

    /// The record of the NIC's network.
    pub fn network(&self) -> Option<Node<'a>> {
        self.devices
            .cx
            .record_of(&VNET, self.paired.device?.has[Field::Network])
    }

    /// The groups that the NIC has beyond the block's; nothing unless it has all of those.
    pub fn extra_groups(&self) -> Option<Vec<&'a str>> {
        let (asked, nic) = (self.paired.new?[Field::Groups], self.paired.device?);
        let held: Vec<_> = groups(nic.has[Field::Groups]).collect();
        // Without the record, state hides group 0, which nearly every network has.
        let has_all = groups(asked).all(|group| held.contains(&group) || group == "0" && !nic.node.exists());
        let extras = held
            .into_iter()
            .filter(|group| *group != "0" && groups(asked).all(|own| own != *group));
        (has_all && !asked.is_empty()).then(|| extras.collect())
    }

    /// Whether the NIC's network gives all these groups; `None` when the inputs do not say.
    pub fn network_gives(&self, wanted: &[&str]) -> Option<bool> {
        let nic = self.paired.device?;
        if wanted.is_empty() {
            return Some(true);
        }
        let given: Vec<&str> = if let Some(network) = self.network() {
            let is_own = |range: &Node| !nic.node.exists() || range.str("AR_ID") == nic.node.str("AR_ID");
            let lists = network
                .child("AR_POOL")
                .all("AR")
                .filter(is_own)
                .map(|range| range.str("SECURITY_GROUPS"));
            lists
                .chain([network.str("TEMPLATE/SECURITY_GROUPS")])
                .flat_map(groups)
                .collect()
        } else {
            let network = self
                .devices
                .cx
                .resource_with_id("opennebula_virtual_network", nic.has[Field::Network])?;
            Some(network.before.texts_at("security_groups")).filter(|ids| !ids.is_empty())?
        };
        Some(wanted.iter().all(|group| given.contains(group)))
    }

    pub fn kind(&self) -> Kind {
        self.paired.kind
    }

    pub fn noun(&self) -> &'static str {
        self.paired.kind.noun()
    }

    /// The block, if the plan adds it.
    pub fn added(&self) -> Option<Fields<'a>> {
        self.paired.old.is_none().then_some(self.paired.new?)
    }

    /// The entry, if the plan removes it.
    pub fn removed(&self) -> Option<Fields<'a>> {
        self.paired.new.is_none().then_some(self.paired.old?)
    }

    pub fn path(&self) -> Path {
        path![self.kind().attribute(), self.paired.index]
    }

    /// "Disk vdb (100 GiB, image data)".
    pub fn label(&self) -> String {
        let paired = self.paired;
        quote::capitalised(&match paired.device {
            Some(device) => self.devices.label(&device),
            None => self
                .devices
                .block_label(paired.kind, &paired.new.or(paired.old).unwrap_or_default()),
        })
    }

    fn device_name(&self) -> Option<String> {
        self.devices.sure_name(&self.paired.device?)
    }

    pub fn show(&self, field: Field, fields: &Fields) -> String {
        self.devices.show(field, fields[field])
    }

    /// Gives a diagnosis the title, the values and the evidence of the whole device.
    pub fn about_device(&self, diagnosis: Diagnosis) -> Diagnosis {
        let (devices, paired) = (self.devices, self.paired);
        let describe = |fields: Option<Fields>, node, none: &str| {
            fields.map_or_else(|| none.to_owned(), |fields| devices.detail(paired.kind, &fields, node))
        };
        let recorded = paired.device.filter(|device| device.node.exists());
        let node = recorded.map(|device| device.node).unwrap_or_default();
        let state = describe(paired.old, Node::default(), "(no entry)");
        let configuration = describe(paired.new, Node::default(), "(no block)");
        let server = describe(recorded.map(|device| device.has), node, "(none)");
        let mut compared = Compared::planned(Value::Text(&state), Value::Text(&configuration));
        if devices.has_record() {
            compared.server = Some(Value::Text(&server));
            compared.odd = Some(if paired.old.is_none() && node.exists() {
                Column::State
            } else {
                Column::Configuration
            });
        }
        if let (Some(device), None) = (paired.device, paired.new) {
            compared.template = devices
                .template
                .has_device(&device)
                .map(|has| Value::Text(if has { &state } else { "(none)" }));
        }
        self.showing(diagnosis, compared)
            .title(self.label())
            .device(self.device_name())
            .evidence(devices.quote(paired.kind, node, &[]))
    }

    /// Gives a diagnosis the path, the title, the values and the evidence of one field of the device.
    pub fn about_field(&self, field: Field, diagnosis: Diagnosis) -> Diagnosis {
        let (devices, paired) = (self.devices, self.paired);
        let sides = [paired.new, paired.old, paired.device.map(|device| device.has)];
        let [configuration, state, server] = sides.map(|side| side.map(|fields| self.show(field, &fields)));
        let state = Value::Text(state.as_deref().unwrap_or("(no entry)"));
        let mut compared = Compared::planned(state, Value::Text(configuration.as_deref().unwrap_or_default()));
        let candidates = paired.device.as_ref().map(|device| devices.candidates(device));
        let candidates = candidates.unwrap_or_default();
        if (devices.has_record() || !devices.cx.plan.from_text) && candidates.len() < 2 {
            compared.server = server.as_deref().map(Value::Text);
        }
        let is_set = |side: Option<Fields>| side.is_some_and(|fields| fields.is_set(field));
        let verb = match (is_set(paired.old), is_set(paired.new)) {
            (false, _) => "is added",
            (true, false) => "is removed",
            (true, true) => "changes",
        };
        self.showing(diagnosis, compared)
            .at([self.path(), path![field.argument()]].concat())
            .title(format!("{}: `{}` {verb}", self.label(), field.argument()))
            .device(self.device_name())
            .evidence(
                candidates
                    .iter()
                    .filter_map(|device| devices.quote(paired.kind, device.node, &[field])),
            )
    }

    /// The values are already masked, field by field.
    fn showing(&self, diagnosis: Diagnosis, compared: Compared) -> Diagnosis {
        let change = Change::new(
            Source::Plan,
            self.path(),
            &Attribute::UNLISTED,
            Value::Hidden,
            Value::Hidden,
        );
        diagnosis.values(&change, &self.devices.cx, compared)
    }
}
