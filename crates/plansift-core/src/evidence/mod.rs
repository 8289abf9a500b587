//! The server's records, indexed by kind and id, with the other inputs that say how a provider behaves.

mod same;

use std::sync::atomic::{AtomicBool, Ordering};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::plan::is_same_provider;
use crate::report::Warning;
use crate::value::{Node, Value};

/// The child that marks a record as an excerpt: any other child that it lacks is unknown, and those that it has are whole.
pub(crate) const EXCERPT: &str = "(excerpt)";

pub(crate) fn is_excerpt(record: Node) -> bool {
    record.child(EXCERPT).exists()
}

/// One object as the server holds it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Record<'a> {
    /// The kind of object, such as `VM`. Ids are unique only within a kind, and kinds across providers.
    pub kind: &'static str,
    /// What a person calls that kind, with the name of its server.
    pub label: &'static str,
    /// The elements that change from minute to minute, and so may differ between two records of one object.
    pub volatile: &'static [&'static str],
    pub id: &'a str,
    pub node: Node<'a>,
    /// From a listing that leaves elements out, so that an absent element proves nothing.
    pub short: bool,
}

/// What the run knows beyond the plans.
#[derive(Default)]
pub(crate) struct Evidence<'a> {
    records: Vec<Record<'a>>,
    /// For each record, whether anything has looked it up.
    consulted: Vec<AtomicBool>,
    index: FxHashMap<(&'a str, &'a str), usize>,
    /// The positions of the records that another record of the same object contradicts.
    disputed: FxHashSet<usize>,
    versions: Vec<(&'a str, &'a str)>,
    schemas: Vec<Value<'a>>,
}

impl<'a> Evidence<'a> {
    pub fn new(versions: Vec<(&'a str, &'a str)>, schemas: Vec<Value<'a>>) -> Self {
        Self {
            versions,
            schemas,
            ..Self::default()
        }
    }

    /// Adds a record. A whole record wins over a short one.
    pub fn add(&mut self, record: Record<'a>) {
        match self.index.get(&(record.kind, record.id)) {
            Some(&at) if self.records[at].short && !record.short => {
                self.records[at] = record;
                self.disputed.remove(&at);
            }
            Some(&at) if self.records[at].short == record.short && !self.disputed.contains(&at) => {
                // Each record is compared with the one before it, so that a large one is not walked again and again.
                if !same::agree(
                    std::mem::replace(&mut self.records[at], record).node,
                    record.node,
                    record.volatile,
                ) {
                    self.disputed.insert(at);
                }
            }
            Some(_) => {}
            None => {
                self.index.insert((record.kind, record.id), self.records.len());
                self.records.push(record);
                self.consulted.push(AtomicBool::new(false));
            }
        }
    }

    /// Forgets each object whose records disagree, since there is no telling which is from the time of the plan.
    pub fn drop_disputed(&mut self) -> Vec<Warning> {
        let mut warnings = Vec::new();
        if self.disputed.is_empty() {
            return warnings;
        }
        let disputed = std::mem::take(&mut self.disputed);
        self.index.clear();
        self.consulted.clear();
        for (at, record) in std::mem::take(&mut self.records).into_iter().enumerate() {
            if disputed.contains(&at) {
                let message = format!(
                    "The inputs hold records of {} {} that differ, so none of them is used. Give only the one from the time of the plan.",
                    record.label, record.id
                );
                warnings.push(Warning::new("conflicting-records", message));
            } else {
                self.add(record);
            }
        }
        warnings
    }

    pub fn get(&self, kind: &str, id: &str) -> Option<Record<'a>> {
        self.index.get(&(kind, id)).map(|&at| self.consult(at))
    }

    /// The record at a position of [`Self::records`], which then counts as looked up.
    pub fn consult(&self, at: usize) -> Record<'a> {
        self.consulted[at].store(true, Ordering::Relaxed);
        self.records[at]
    }

    /// Every record, with whether anything has looked it up so far.
    pub fn usage(&self) -> impl Iterator<Item = (&Record<'a>, bool)> {
        let consulted = self.consulted.iter().map(|flag| flag.load(Ordering::Relaxed));
        self.records.iter().zip(consulted)
    }

    /// Every record, in the order given.
    pub fn records(&self) -> &[Record<'a>] {
        &self.records
    }

    /// The exact version of a provider, from a lock file or from `terraform version -json`.
    pub fn version(&self, source: &str) -> Option<&'a str> {
        let mut fitting = self
            .versions
            .iter()
            .filter(|(locked, _)| is_same_provider(locked, source));
        let (_, version) = fitting.next()?;
        fitting.all(|(_, other)| other == version).then_some(*version)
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
