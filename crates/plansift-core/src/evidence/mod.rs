//! The server's records, indexed by kind and id, with the other inputs that say how a provider behaves.

use rustc_hash::FxHashMap;

use crate::value::{Node, Value};

/// One object as the server holds it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Record<'a> {
    /// The kind of object, such as `VM`. Ids are unique only within a kind, and kinds across providers.
    pub kind: &'static str,
    /// What a person calls that kind, such as "OpenNebula VM".
    pub label: &'static str,
    pub id: &'a str,
    pub node: Node<'a>,
    /// From a listing that leaves elements out, so that an absent element proves nothing.
    pub short: bool,
}

/// What the run knows beyond the plans.
#[derive(Default)]
pub(crate) struct Evidence<'a> {
    records: Vec<Record<'a>>,
    index: FxHashMap<(&'a str, &'a str), usize>,
    versions: Vec<(&'a str, &'a str)>,
    schemas: Vec<Value<'a>>,
}

impl<'a> Evidence<'a> {
    pub fn new(versions: Vec<(&'a str, &'a str)>, schemas: Vec<Value<'a>>) -> Self {
        Self { versions, schemas, ..Self::default() }
    }

    /// Adds a record. A whole record wins over a short one.
    pub fn add(&mut self, record: Record<'a>) {
        match self.index.get(&(record.kind, record.id)) {
            Some(_) if record.short => {}
            Some(&at) => self.records[at] = record,
            None => {
                self.index.insert((record.kind, record.id), self.records.len());
                self.records.push(record);
            }
        }
    }

    pub fn get(&self, kind: &str, id: &str) -> Option<Record<'a>> {
        self.index.get(&(kind, id)).map(|&at| self.records[at])
    }

    /// Every record, in the order given.
    pub fn records(&self) -> &[Record<'a>] {
        &self.records
    }

    /// The exact version of a provider, from a lock file or from `terraform version -json`.
    pub fn version(&self, provider: &str) -> Option<&'a str> {
        self.versions.iter().find(|(name, _)| *name == provider).map(|(_, version)| *version)
    }

    /// The schema's `block` for a resource type; null when no schema was given.
    pub fn schema(&self, type_name: &str) -> Value<'a> {
        schema_of(&self.schemas, type_name)
    }
}

/// As [`Evidence::schema`], from the `provider_schemas` of each schema given.
pub(crate) fn schema_of<'a>(schemas: &[Value<'a>], type_name: &str) -> Value<'a> {
    let providers = schemas.iter().flat_map(|schemas| schemas.entries());
    let mut blocks = providers.map(|(_, provider)| provider.get("resource_schemas").get(type_name).get("block"));
    blocks.find(|block| !block.is_null()).unwrap_or_default()
}
