//! The arguments of `disk`, `nic` and `nic_alias` blocks, and where each lives in a VM's record.

use std::hash::{Hash, Hasher};
use std::ops::{Index, IndexMut};

pub(crate) use crate::report::DeviceKind as Kind;
use crate::value::same_text;

/// Stands for a value that is planned as "known after apply", or that the server will choose.
pub(crate) const UNKNOWN: &str = "(known after apply)";

macro_rules! fields {
    ($($name:ident $argument:literal $element:literal,)*) => {
        /// One argument of a device's block.
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub(crate) enum Field { $($name),* }

        const NAMES: &[(&str, &str, &str)] = &[$(($argument, concat!("computed_", $argument), $element)),*];

        impl Field {
            /// The field with this name in a block.
            pub fn of_argument(name: &str) -> Option<Self> {
                match name {
                    $($argument => Some(Self::$name),)*
                    _ => None,
                }
            }

            /// The field with this name in the record.
            pub fn of_element(name: &str) -> Option<Self> {
                match name {
                    $($element => Some(Self::$name),)*
                    _ => None,
                }
            }
        }
    };
}

fields! {
    Image "image_id" "IMAGE_ID",
    Size "size" "SIZE",
    Target "target" "TARGET",
    Driver "driver" "DRIVER",
    DevPrefix "dev_prefix" "DEV_PREFIX",
    Cache "cache" "CACHE",
    Discard "discard" "DISCARD",
    Io "io" "IO",
    VolatileType "volatile_type" "TYPE",
    VolatileFormat "volatile_format" "FORMAT",
    Network "network_id" "NETWORK_ID",
    NetworkName "network" "NETWORK",
    Parent "parent" "PARENT",
    Name "name" "NAME",
    Ip "ip" "IP",
    Ip6 "ip6" "IP6",
    Ip6Ula "ip6_ula" "IP6_ULA",
    Ip6Global "ip6_global" "IP6_GLOBAL",
    Ip6Link "ip6_link" "IP6_LINK",
    Mac "mac" "MAC",
    Groups "security_groups" "SECURITY_GROUPS",
    Gateway "gateway" "GATEWAY",
    Dns "dns" "DNS",
    Model "model" "MODEL",
    Queues "virtio_queues" "VIRTIO_QUEUES",
    PhysicalDevice "physical_device" "PHYDEV",
    Method "method" "METHOD",
    Auto "network_mode_auto" "NETWORK_MODE",
    Requirements "sched_requirements" "SCHED_REQUIREMENTS",
    Rank "sched_rank" "SCHED_RANK",
}

impl Field {
    /// Its name in a block.
    pub fn argument(self) -> &'static str {
        NAMES[self as usize].0
    }

    /// The attribute in which state keeps the server's value.
    pub fn computed(self) -> &'static str {
        NAMES[self as usize].1
    }

    /// Its name in the record.
    pub fn element(self) -> &'static str {
        NAMES[self as usize].2
    }
}

impl Kind {
    pub(crate) const ALL: [Self; 3] = [Self::Disk, Self::Nic, Self::Alias];

    /// The name of its blocks.
    pub(crate) fn attribute(self) -> &'static str {
        ["disk", "nic", "nic_alias"][self as usize]
    }

    /// The attribute in which state keeps the devices that came from the template.
    pub(crate) fn snapshot(self) -> &'static str {
        ["template_disk", "template_nic", "template_nic_alias"][self as usize]
    }

    /// Its element in the record.
    pub(crate) fn element(self) -> &'static str {
        ["DISK", "NIC", "NIC_ALIAS"][self as usize]
    }

    /// The attribute in which state keeps a device's id.
    pub(crate) fn id_attribute(self) -> &'static str {
        if self == Self::Disk { "disk_id" } else { "nic_id" }
    }

    /// What a person calls it.
    pub(crate) fn noun(self) -> &'static str {
        ["disk", "NIC", "alias"][self as usize]
    }

    /// The field that says what the device is made from, or joined to.
    pub(crate) fn source(self) -> Field {
        if self == Self::Disk {
            Field::Image
        } else {
            Field::Network
        }
    }

    /// The field that tells two devices of one source apart.
    pub(crate) fn place(self) -> Field {
        if self == Self::Disk { Field::Target } else { Field::Ip }
    }

    /// Every argument that a block may set, in the order in which advice writes them.
    pub(crate) fn fields(self) -> &'static [Field] {
        use Field::*;
        match self {
            Self::Disk => &[
                Image,
                VolatileType,
                VolatileFormat,
                Size,
                Target,
                Driver,
                DevPrefix,
                Cache,
                Discard,
                Io,
            ],
            Self::Nic => &[
                Network,
                Name,
                Ip,
                Ip6,
                Ip6Ula,
                Ip6Global,
                Ip6Link,
                Mac,
                Groups,
                Gateway,
                Dns,
                Model,
                Queues,
                PhysicalDevice,
                Method,
                Auto,
                Requirements,
                Rank,
            ],
            Self::Alias => &[
                Parent,
                Network,
                NetworkName,
                Name,
                Ip,
                Ip6,
                Ip6Ula,
                Ip6Global,
                Ip6Link,
                Mac,
                Groups,
                Gateway,
                Dns,
            ],
        }
    }
}

/// A value for each field, as the record would spell it. `""` is "unset".
#[derive(Debug, Clone, Copy, Eq, Default)]
pub(crate) struct Fields<'a>([&'a str; NAMES.len()]);

impl PartialEq for Fields<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.0.iter().zip(other.0).all(|(a, b)| same_text(a, b))
    }
}

impl Hash for Fields<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl<'a> Fields<'a> {
    /// The same, with one field changed.
    pub fn with(mut self, field: Field, value: &'a str) -> Self {
        self[field] = value;
        self
    }

    pub fn is_set(&self, field: Field) -> bool {
        !self[field].is_empty()
    }

    /// The arguments that are set, with their values, in the order in which advice writes them.
    pub fn listed(&self, kind: Kind) -> impl Iterator<Item = (Field, &'a str)> {
        let set = kind.fields().iter().filter(|field| self.is_set(**field));
        set.map(|field| (*field, self[*field]))
    }

    pub fn agree(&self, other: &Self, fields: &[Field]) -> bool {
        fields.iter().all(|field| same_text(self[*field], other[*field]))
    }

    pub fn size(&self) -> Option<i64> {
        self[Field::Size].parse().ok()
    }

    /// A disk block that names neither an image nor a volatile type. The provider sends nothing for it.
    pub fn lacks_image(&self) -> bool {
        !self.is_set(Field::Image) && !self.is_set(Field::VolatileType)
    }

    /// Whether the provider sends anything for a block of this kind.
    pub fn is_sent(&self, kind: Kind) -> bool {
        kind != Kind::Disk || !self.lacks_image()
    }

    /// Whether a device's value meets what this block asks of one field.
    pub fn accepts(&self, field: Field, device: &Self) -> bool {
        match field {
            Field::Groups => groups(self[field]).all(|group| groups(device[field]).any(|other| other == group)),
            _ => !self.is_set(field) || same_text(self[field], device[field]),
        }
    }
}

impl<'a> Index<Field> for Fields<'a> {
    type Output = &'a str;

    fn index(&self, field: Field) -> &&'a str {
        &self.0[field as usize]
    }
}

impl<'a> IndexMut<Field> for Fields<'a> {
    fn index_mut(&mut self, field: Field) -> &mut &'a str {
        &mut self.0[field as usize]
    }
}

/// The ids in a comma-separated list of security groups.
pub(crate) fn groups(list: &str) -> impl Iterator<Item = &str> + Clone {
    list.split(',').map(str::trim).filter(|group| !group.is_empty())
}
