//! A device as Terraform holds it, and as the server does.

use std::ops::{Index, IndexMut};

use bumpalo::Bump;

use super::field::{Field, Fields, Kind, UNKNOWN};
use crate::value::{Node, Value};

/// One block of the configuration, or one entry of the state.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Block<'a> {
    /// The arguments that are set.
    pub set: Fields<'a>,
    /// In state: what the server had when it was read. A planned block copies these from the entry at its index,
    /// whichever device that was, so there they mean nothing.
    pub seen: Fields<'a>,
    /// In state: the device's id.
    pub id: Option<i64>,
}

impl<'a> Block<'a> {
    pub fn new(set: Fields<'a>) -> Self {
        Self { set, ..Self::default() }
    }

    pub fn from_value(kind: Kind, value: Value<'a>, arena: &'a Bump) -> Self {
        let id = value.get(kind.id_attribute()).int();
        let mut block = Self { id, ..Self::default() };
        for &(name, part) in value.entries().iter().filter(|(_, part)| !part.is_empty()) {
            let (fields, argument) = match name.strip_prefix("computed_") {
                Some(argument) => (&mut block.seen, argument),
                None => (&mut block.set, name),
            };
            if let Some(field) = Field::of_argument(argument).filter(|field| kind.fields().contains(field)) {
                fields[field] = spell(field, part, arena);
            }
        }
        let is_unknown = value.is_unknown();
        for &field in kind.fields() {
            if is_unknown {
                block.set[field] = UNKNOWN;
            }
            if !block.seen.is_set(field) {
                block.seen[field] = block.set[field];
            }
        }
        // The server names a NIC that has no name, so a name that is still unknown is one that nobody set.
        if block.set[Field::Name] == UNKNOWN {
            block.set[Field::Name] = "";
        }
        if kind == Kind::Nic {
            block.seen[Field::NetworkName] = value.get("network").str();
        }
        block
    }
}

/// A plan's value as the record would spell it.
fn spell<'a>(field: Field, value: Value<'a>, arena: &'a Bump) -> &'a str {
    match (field, value.bare()) {
        (_, Value::Unknown) => UNKNOWN,
        (Field::Image | Field::Network | Field::Size, Value::Number("-1")) | (Field::Size, Value::Number("0")) => "",
        (Field::Auto, Value::Bool(true)) => "auto",
        (Field::Auto, _) => "",
        (_, Value::List([only])) => only.text().unwrap_or(UNKNOWN),
        (_, Value::List(ids)) => {
            let ids: Vec<_> = ids.iter().map(|id| id.text().unwrap_or(UNKNOWN)).collect();
            arena.alloc_str(&ids.join(","))
        }
        _ => value.str(),
    }
}

/// The blocks of one VM, by kind.
#[derive(Debug, Clone, Default)]
pub(crate) struct Lists<'a>([Vec<Block<'a>>; 3]);

impl<'a> Lists<'a> {
    /// The lists that a resource's attributes hold under the names that `attribute` gives.
    pub fn from_value(object: Value<'a>, attribute: fn(Kind) -> &'static str, arena: &'a Bump) -> Self {
        let list = |kind| {
            object
                .get(attribute(kind))
                .items()
                .iter()
                .map(|v| Block::from_value(kind, *v, arena))
                .collect()
        };
        Self(Kind::ALL.map(list))
    }

    /// The lists of another version of the object that these were made from. Most lists are the very same in both.
    pub fn for_version(&self, own: Value<'a>, other: Value<'a>, arena: &'a Bump) -> Self {
        Self(Kind::ALL.map(|kind| {
            match other.get(kind.attribute()).items() {
                same if std::ptr::eq(same, own.get(kind.attribute()).items()) => self[kind].clone(),
                blocks => blocks
                    .iter()
                    .map(|block| Block::from_value(kind, *block, arena))
                    .collect(),
            }
        }))
    }

    /// The same, with the blocks of one kind replaced.
    pub fn with(&self, kind: Kind, blocks: impl IntoIterator<Item = Fields<'a>>) -> Self {
        let mut lists = Self(Kind::ALL.map(|own| if own == kind { Vec::new() } else { self[own].clone() }));
        lists[kind] = blocks.into_iter().map(Block::new).collect();
        lists
    }

    /// Whether both set the same arguments in the same order, so that a plan shows no difference.
    pub fn same(&self, other: &Self, kind: Kind) -> bool {
        self[kind]
            .iter()
            .map(|block| &block.set)
            .eq(other[kind].iter().map(|block| &block.set))
    }
}

impl<'a> Index<Kind> for Lists<'a> {
    type Output = Vec<Block<'a>>;

    fn index(&self, kind: Kind) -> &Self::Output {
        &self.0[kind as usize]
    }
}

impl IndexMut<Kind> for Lists<'_> {
    fn index_mut(&mut self, kind: Kind) -> &mut Self::Output {
        &mut self.0[kind as usize]
    }
}

/// The id of a device whose record or entry has none.
pub(crate) const NO_ID: i64 = -1;

/// A device on the server.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Device<'a> {
    pub kind: Kind,
    /// Unique among disks, and among NICs and aliases together.
    pub id: i64,
    pub has: Fields<'a>,
    /// Its element in the VM's record; empty where the device is inferred or predicted.
    pub node: Node<'a>,
}

impl<'a> Device<'a> {
    fn from_node(kind: Kind, node: Node<'a>) -> Self {
        let mut has = Fields::default();
        let is_read =
            |field: &Field| kind.fields().contains(field) || kind == Kind::Nic && *field == Field::NetworkName;
        // Of elements that repeat, the first counts.
        for element in node.children().rev() {
            if let Some(field) = Field::of_element(element.name()).filter(is_read) {
                has[field] = element.text();
            }
        }
        let id = node
            .int(if kind == Kind::Disk { "DISK_ID" } else { "NIC_ID" })
            .unwrap_or(NO_ID);
        Self { kind, id, has, node }
    }

    /// The device that an entry of the state describes.
    pub fn inferred(kind: Kind, entry: &Block<'a>, fallback_id: i64) -> Self {
        Self {
            kind,
            id: entry.id.unwrap_or(fallback_id),
            has: entry.seen,
            node: Node::default(),
        }
    }

    /// Whether it is made from, or joined to, what the block names.
    pub fn has_source_of(&self, block: &Fields) -> bool {
        let source = self.kind.source();
        match self.kind {
            Kind::Disk if !block.is_set(source) => {
                !self.has.is_set(source)
                    && block[Field::VolatileType].eq_ignore_ascii_case(self.has[Field::VolatileType])
            }
            Kind::Disk => block[source] == self.has[source],
            _ => block.accepts(source, &self.has) && block.accepts(Field::NetworkName, &self.has),
        }
    }

    /// The fields in which it is not what the block asks for.
    pub fn mismatches(&self, block: &Fields) -> Vec<Field> {
        self.kind
            .fields()
            .iter()
            .copied()
            .filter(|field| !block.accepts(*field, &self.has))
            .collect()
    }

    /// Whether it is a disk whose data goes with it.
    pub fn holds_data(&self) -> bool {
        self.kind == Kind::Disk && !self.is_persistent() && self.has[Field::VolatileType] != "swap"
    }

    /// Detaching a persistent image keeps its data.
    pub fn is_persistent(&self) -> bool {
        self.node.str("PERSISTENT").eq_ignore_ascii_case("YES")
    }
}

/// A VM's state, as far as it decides which calls work.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(crate) enum Power {
    #[default]
    Running,
    Off,
    Undeployed,
    /// Stopped or suspended, with the state's name.
    Paused(&'static str),
    /// Any other state, with its name.
    Other(&'static str),
}

impl Power {
    /// From `STATE` and `LCM_STATE`.
    pub fn of(state: i64, lcm_state: i64) -> Self {
        match (state, lcm_state) {
            (3, 3) => Self::Running,
            (8, _) => Self::Off,
            (9, _) => Self::Undeployed,
            (1, _) => Self::Other("pending"),
            (2, _) => Self::Other("on hold"),
            (3, 36) => Self::Other("in BOOT_FAILURE"),
            (4, _) => Self::Paused("stopped"),
            (5, _) => Self::Paused("suspended"),
            (6, _) => Self::Other("terminated"),
            _ => Self::Other("between states"),
        }
    }

    pub fn can_save_disks(self) -> bool {
        !matches!(self, Self::Other(_))
    }

    /// Completes "The VM is ...".
    pub fn words(self) -> &'static str {
        match self {
            Self::Running => "running",
            Self::Off => "powered off",
            Self::Undeployed => "undeployed",
            Self::Paused(words) | Self::Other(words) => words,
        }
    }
}

/// A VM on the server.
#[derive(Debug, Clone, Default)]
pub(crate) struct Machine<'a> {
    /// In the record's order, which is the order of attachment.
    pub devices: Vec<Device<'a>>,
    pub power: Power,
    /// The id and target of the context disk, which no other disk can take.
    pub context_disk: Option<(i64, &'a str)>,
}

impl<'a> Machine<'a> {
    pub fn from_record(record: Node<'a>) -> Self {
        let template = record.child("TEMPLATE");
        let of_kind = |kind: Kind| {
            template
                .all(kind.element())
                .map(move |node| Device::from_node(kind, node))
        };
        Self {
            devices: Kind::ALL.into_iter().flat_map(of_kind).collect(),
            power: Power::of(record.int("STATE").unwrap_or(3), record.int("LCM_STATE").unwrap_or(3)),
            context_disk: template
                .int("CONTEXT/DISK_ID")
                .map(|id| (id, template.str("CONTEXT/TARGET"))),
        }
    }

    pub fn of(&self, kind: Kind) -> impl Iterator<Item = &Device<'a>> + Clone {
        self.devices.iter().filter(move |device| device.kind == kind)
    }

    pub fn find(&self, kind: Kind, id: i64) -> Option<&Device<'a>> {
        self.of(kind).find(|device| device.id == id)
    }

    /// As [`Machine::behind`], or else as the entry describes it.
    pub fn behind_or_inferred(&self, kind: Kind, entry: &Block<'a>) -> Device<'a> {
        let known = self.behind(kind, entry).copied();
        known.unwrap_or_else(|| Device::inferred(kind, entry, NO_ID))
    }

    /// The device that an entry of the state stands for.
    pub fn behind(&self, kind: Kind, entry: &Block) -> Option<&Device<'a>> {
        self.find(kind, entry.id?)
            .filter(|device| entry.set.accepts(kind.source(), &device.has))
    }
}
