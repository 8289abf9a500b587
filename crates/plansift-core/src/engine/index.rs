//! Look-ups across one plan's resources. Each index is built once, and only if a rule asks.

use std::hash::Hash;
use std::sync::{Mutex, OnceLock, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Inputs, RecordKind, ResourceSpec, renames, sharing};
use crate::evidence::Record;
use crate::plan::{Resource, without_keys};
use crate::report::Action;

/// Positions in a list, by a name, an id or an address.
type Positions = FxHashMap<String, Vec<usize>>;

/// One index of positions for each key, built when it is first asked for.
struct Indexes<Key>(Mutex<FxHashMap<Key, Positions>>);

impl<Key> Default for Indexes<Key> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<Key: Hash + Eq> Indexes<Key> {
    /// Reads the positions of `name` in one index. `build` lists the names in that index, each with a position.
    fn look_up<T>(
        &self,
        key: Key,
        name: &str,
        build: impl FnOnce(&mut dyn FnMut(&str, usize)),
        read: impl FnOnce(&[usize]) -> T,
    ) -> T {
        let mut indexes = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let index = indexes.entry(key).or_insert_with(|| {
            let mut index = Positions::default();
            build(&mut |name, at| index.entry(name.to_owned()).or_default().push(at));
            index
        });
        read(index.get(name).map_or(&[], Vec::as_slice))
    }
}

/// The indexes hold positions and no references, so that a context can be borrowed for any shorter time.
#[derive(Default)]
pub(crate) struct PlanIndex {
    /// By address, and by the address without instance keys, which is all that the configuration knows.
    pending: OnceLock<FxHashMap<String, usize>>,
    pub(super) blocks: OnceLock<sharing::Blocks>,
    postponed_reads: OnceLock<Vec<usize>>,
    deleted_types: OnceLock<FxHashSet<String>>,
    changed: OnceLock<FxHashMap<String, renames::Changed>>,
    /// By resource type and dotted path.
    by_value: Indexes<(&'static str, &'static str)>,
    /// By kind of record.
    records_by_name: Indexes<&'static str>,
    /// The resources that have no record by their id. By the address of their spec.
    by_clue: Indexes<usize>,
}

impl<'a> Inputs<'a> {
    /// The plan's resource or data source of this type and id.
    pub fn resource_with_id(&self, type_name: &'static str, id: &str) -> Option<&'a Resource<'a>> {
        let found = self.resources_holding(type_name, "id", id);
        found.into_iter().rfind(|resource| resource.deposed.is_none())
    }

    /// The resources of this type whose state holds `value` at a dotted path such as `nic.computed_ip`.
    pub fn resources_holding(&self, type_name: &'static str, path: &'static str, value: &str) -> Vec<&'a Resource<'a>> {
        let resources = |positions: &[usize]| positions.iter().map(|at| &self.plan.resources[*at]).collect();
        self.with_holders(type_name, path, value, resources)
    }

    /// Whether state holds `value` at that path exactly once, among all resources of this type.
    pub fn is_held_once(&self, type_name: &'static str, path: &'static str, value: &str) -> bool {
        self.with_holders(type_name, path, value, |positions| positions.len() == 1)
    }

    fn with_holders<T>(
        &self,
        type_name: &'static str,
        path: &'static str,
        value: &str,
        read: impl FnOnce(&[usize]) -> T,
    ) -> T {
        let all = &self.plan.resources;
        let build = |add: &mut dyn FnMut(&str, usize)| {
            for (at, resource) in all.iter().enumerate().filter(|(_, r)| r.type_name == type_name) {
                for held in resource.existing().texts_at(path) {
                    add(held, at);
                }
            }
        };
        self.index.by_value.look_up((type_name, path), value, build, read)
    }

    /// Whether another resource of the same type has this clue, and no record of its own.
    pub(super) fn has_rival(&self, resource: &Resource, spec: &ResourceSpec, kind: &RecordKind, clue: &str) -> bool {
        let all = &self.plan.resources;
        let build = |add: &mut dyn FnMut(&str, usize)| {
            for (at, other) in all.iter().enumerate() {
                let is_like = other.type_name == spec.type_name && !other.is_data && !other.before.is_null();
                let has_record =
                    || (spec.record_id)(other).is_some_and(|id| self.evidence.get(kind.name, id).is_some());
                if is_like && !has_record() {
                    (spec.record_clues)(other).iter().for_each(|clue| add(clue, at));
                }
            }
        };
        let has_other = |positions: &[usize]| positions.iter().any(|at| !std::ptr::eq(&all[*at], resource));
        let key = std::ptr::from_ref(spec).addr();
        self.index.by_clue.look_up(key, clue, build, has_other)
    }

    /// Whether apply deletes any object of this type.
    pub fn deletes_any(&self, type_name: &str) -> bool {
        let types = self.index.deleted_types.get_or_init(|| {
            let deleted = self.plan.resources.iter().filter(|resource| resource.is_deleted());
            deleted.map(|resource| resource.type_name.to_owned()).collect()
        });
        types.contains(type_name)
    }

    /// The records of this kind that have this name, two at most.
    pub fn records_named(&self, kind: &RecordKind, name: &str) -> Vec<Record<'a>> {
        let all = self.evidence.records();
        let build = |add: &mut dyn FnMut(&str, usize)| {
            for (at, record) in all.iter().enumerate().filter(|(_, r)| r.kind == kind.name) {
                for name in record.node.all(kind.name_element) {
                    add(name.text(), at);
                }
            }
        };
        let first_two = |positions: &[usize]| positions.iter().take(2).map(|at| self.evidence.consult(*at)).collect();
        self.index.records_by_name.look_up(kind.name, name, build, first_two)
    }

    /// The resource at this address, or the first instance of this block, that apply makes, changes or reads.
    pub(super) fn pending(&self, address: &str) -> Option<&'a Resource<'a>> {
        let all = &self.plan.resources;
        let index = self.index.pending.get_or_init(|| {
            let mut index = FxHashMap::default();
            for (at, resource) in all.iter().enumerate() {
                if [Action::Create, Action::Update, Action::Replace, Action::Read].contains(&resource.action) {
                    index.entry(without_keys(resource.address)).or_insert(at);
                    index.insert(resource.address.to_owned(), at);
                }
            }
            index
        });
        index.get(address).map(|at| &all[*at])
    }

    /// One data source of each type that is read only during apply.
    pub fn postponed_reads(&self) -> impl Iterator<Item = &'a Resource<'a>> + use<'a> {
        let all = &self.plan.resources;
        let positions = self.index.postponed_reads.get_or_init(|| {
            let mut types = FxHashSet::default();
            let is_first = |at: &usize| all[*at].action == Action::Read && types.insert(all[*at].type_name);
            (0..all.len()).filter(is_first).collect()
        });
        positions.iter().map(|at| &all[*at])
    }

    /// The resources of this type that apply makes, changes or deletes.
    pub(super) fn changed(&self, type_name: &str) -> Option<&'a renames::Changed> {
        let types = self.index.changed.get_or_init(|| renames::by_type(self.plan));
        types.get(type_name)
    }
}
