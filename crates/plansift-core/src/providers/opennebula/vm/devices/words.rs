//! How devices are named and described to people.

use super::inventory::Devices;
use crate::engine::{Diagnosis, LostData};
use crate::providers::opennebula::records::{IMAGE, VNET};
use crate::providers::opennebula::vm::model::{Device, Failure, Field, Fields, Kind, Refusal, UNKNOWN};
use crate::quote;
use crate::report::Cause;
use crate::secrets::MASK;
use crate::value::Node;

impl Devices<'_> {
    /// One field's value, masked if it is secret.
    pub(super) fn show(&self, field: Field, value: &str) -> String {
        match field {
            _ if value.is_empty() => "(not set)".to_owned(),
            _ if self.secret.contains(&field) => MASK.to_owned(),
            Field::Size => value
                .parse()
                .map_or_else(|_| "an unknown size".to_owned(), quote::mebibytes),
            Field::Groups => format!("[{}]", value.replace(',', ", ")),
            _ => self.cx.show_text(value),
        }
    }

    fn is_shown(&self, fields: &Fields, field: Field) -> bool {
        fields.is_set(field) && fields[field] != UNKNOWN && !self.secret.contains(&field)
    }

    /// "disk vdb" or "NIC 0"; for a guess, "disk vda or disk vdb".
    pub fn name(&self, device: &Device) -> String {
        self.any_of(device, |one| self.own_name(one))
    }

    /// The words for a device, or for each that it may be.
    fn any_of(&self, device: &Device, words: impl Fn(&Device) -> String) -> String {
        match self.candidates(device) {
            [only] => words(only),
            several => several.iter().map(words).collect::<Vec<_>>().join(" or "),
        }
    }

    pub(super) fn own_name(&self, device: &Device) -> String {
        let guessed_id = self.cx.plan.from_text && !device.node.exists();
        match device.kind {
            Kind::Disk if self.is_shown(&device.has, Field::Target) => {
                format!("disk {}", self.show(Field::Target, device.has[Field::Target]))
            }
            Kind::Alias if guessed_id => "an alias".to_owned(),
            kind if guessed_id => format!("a {}", kind.noun()),
            kind => format!("{} {}", kind.noun(), device.id),
        }
    }

    /// "vdb" or "NIC 0", as the report lists it.
    pub(super) fn listed_name(&self, device: &Device) -> String {
        self.own_name(device).trim_start_matches("disk ").to_owned()
    }

    /// The same, unless plan text leaves open which device it is.
    pub(super) fn sure_name(&self, device: &Device) -> Option<String> {
        (!self.is_guess(device)).then(|| self.listed_name(device))
    }

    /// "100 GiB, image data", or "10.0.0.5, network front". `node` is the device's element, where there is one.
    pub(super) fn detail(&self, kind: Kind, fields: &Fields, node: Node) -> String {
        let (lead, source, record_kind) = if kind == Kind::Disk {
            (Field::Size, "image", &IMAGE)
        } else {
            (Field::Ip, "network", &VNET)
        };
        let id = fields[kind.source()];
        let recorded = || {
            self.cx
                .record_of(record_kind, id)
                .map_or("", |record| record.str("NAME"))
        };
        let name = match (node.str("IMAGE"), fields[Field::NetworkName]) {
            ("", "") => Some(recorded()).filter(|name| !name.is_empty()).unwrap_or(id),
            ("", name) | (name, _) => name,
        };
        let mut parts = Vec::new();
        if self.is_shown(fields, lead) {
            parts.push(self.show(lead, fields[lead]));
        }
        match name {
            UNKNOWN => parts.push(format!("a new {source}")),
            "" if fields.is_set(Field::VolatileType) => {
                parts.push(format!(
                    "volatile {}",
                    self.show(Field::VolatileType, fields[Field::VolatileType])
                ));
            }
            "" if kind == Kind::Disk => parts.push("no image".to_owned()),
            "" => {}
            name => parts.push([source, " ", &self.show(kind.source(), name)].concat()),
        }
        parts.join(", ")
    }

    /// "disk vdb (100 GiB, image data)".
    pub fn label(&self, device: &Device) -> String {
        let label = |one: &Device| format!("{} ({})", self.own_name(one), self.detail(one.kind, &one.has, one.node));
        self.any_of(device, label)
    }

    /// The same for a block that has no device yet: "disk vdb (image 7)", or "NIC (network front)".
    pub(super) fn block_label(&self, kind: Kind, block: &Fields) -> String {
        let target = if self.is_shown(block, Field::Target) {
            format!(" {}", self.show(Field::Target, block[Field::Target]))
        } else {
            String::new()
        };
        format!(
            "{}{target} ({})",
            kind.noun(),
            self.detail(kind, block, Node::default())
        )
    }

    /// The diagnosis of what somebody did to a device on the server. `what` completes its label.
    pub(super) fn drift(&self, device: &Device, what: &str, why: &str) -> Diagnosis {
        let title = format!("{} {what}", quote::capitalised(&self.label(device)));
        Diagnosis::proven(Cause::Drift, why)
            .title(title)
            .device(self.sure_name(device))
            .evidence(self.quote(device.kind, device.node, &[]))
    }

    /// What detaching a device costs.
    pub(super) fn cost(&self, device: &Device) -> String {
        match device.kind {
            Kind::Disk if self.is_guess(device) => {
                "The plan's text does not show which. Its data is deleted, unless the image is persistent.".to_owned()
            }
            Kind::Disk if device.is_persistent() => {
                "The guest loses the disk; its data stays in the persistent image.".to_owned()
            }
            Kind::Disk if device.has[Field::VolatileType] == "swap" => "The guest loses its swap space.".to_owned(),
            Kind::Disk => {
                let size = self
                    .is_shown(&device.has, Field::Size)
                    .then(|| format!("Its {} of data", self.show(Field::Size, device.has[Field::Size])));
                let unless = if device.node.exists() {
                    ""
                } else {
                    ", unless the image is persistent"
                };
                format!("{} is deleted{unless}.", size.as_deref().unwrap_or("Its data"))
            }
            _ => "Its link drops, and its address is given back to the network.".to_owned(),
        }
    }

    /// How much data goes with these devices; nothing if the size of one is not known, or is secret.
    pub fn lost_data<'d>(&self, devices: impl IntoIterator<Item = &'d Device<'d>>) -> Option<LostData> {
        let mut lost = LostData {
            mebibytes: 0,
            is_exact: true,
        };
        for device in devices {
            let mut largest = 0;
            for disk in self.candidates(device).iter().filter(|one| one.holds_data()) {
                largest = largest.max(disk.has.size()?);
                lost.is_exact &= disk.node.exists() || !disk.has.is_set(Field::Image);
            }
            lost.is_exact &= !self.is_guess(device);
            lost.mebibytes = lost.mebibytes.saturating_add(largest);
        }
        (lost.mebibytes > 0 && !self.secret.contains(&Field::Size)).then_some(lost)
    }

    /// The device's element in the record, cut to what identifies it and to `fields`.
    pub(super) fn quote(&self, kind: Kind, element: Node, fields: &[Field]) -> Option<String> {
        let identity: &[Field] = if kind == Kind::Disk {
            &[Field::Image, Field::Size, Field::Target]
        } else {
            &[Field::Network, Field::Ip]
        };
        let shown = identity
            .iter()
            .chain(fields)
            .filter(|field| !self.secret.contains(field))
            .map(|field| field.element());
        let named = (!element.child(kind.source().element()).exists()).then_some(if kind == Kind::Disk {
            "IMAGE"
        } else {
            "NETWORK"
        });
        self.cx.quote(
            element,
            &shown.chain(["DISK_ID", "NIC_ID"]).chain(named).collect::<Vec<_>>(),
        )
    }

    /// Why apply stops, as a clause.
    pub fn refusal(&self, failure: &Failure) -> String {
        let noun = failure.kind.noun();
        match failure.refusal {
            Refusal::Crash => format!(
                "the provider crashes, because another `{}` block differs from the new one in nothing that it compares",
                failure.kind.attribute()
            ),
            Refusal::NotFoundAgain => {
                format!("the provider attaches the {noun} and then cannot find it, because of its security groups")
            }
            Refusal::AliasStays => "the provider refuses to detach a NIC whose alias stays".to_owned(),
            Refusal::State(power) => format!(
                "the VM is {}, and the server changes no {noun} in that state",
                power.words()
            ),
            Refusal::Router => "the server attaches and detaches no disk on a router's VM".to_owned(),
            Refusal::Gone => format!("the server no longer has the {noun} as state has it"),
            Refusal::TargetInUse(target) => {
                format!(
                    "the server refuses the disk, because target {} is in use",
                    self.show(Field::Target, target)
                )
            }
            Refusal::ImageInUse => {
                "the server refuses the disk, because its image is persistent and already in use".to_owned()
            }
            Refusal::ImageSize(size) => format!(
                "the server refuses that size for an image of {}",
                quote::mebibytes(size)
            ),
            Refusal::NoSize => "the server refuses a volatile disk that has no size".to_owned(),
            Refusal::OutOfRange(ip) => format!(
                "the server refuses the {noun}, because {} is in none of the network's ranges",
                self.show(Field::Ip, ip)
            ),
            Refusal::Leased(address) => {
                format!(
                    "the server refuses the {noun}, because {} is already leased",
                    self.show(Field::Ip, address)
                )
            }
            Refusal::SeveralAddresses => {
                format!("the server refuses a {noun} that sets more than one of `ip`, `ip6` and `mac`")
            }
            Refusal::NoParent => "the server refuses the alias, because no NIC has its parent's name".to_owned(),
        }
    }
}
