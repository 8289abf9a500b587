//! Lists the names in a provider's tables, by which the readers tell the type of a fragment.

use super::{Provider, ResourceSpec};
use crate::input::KnownType;

impl Provider {
    /// One entry for each table. Of the types that share a table, the first stands for all.
    pub fn known_types(&self) -> Vec<KnownType> {
        let mut tables: Vec<(&ResourceSpec, KnownType)> = Vec::new();
        for spec in self.specs.iter().copied().flatten().copied() {
            let shares_rows = |other: &ResourceSpec| row_names(other).eq(row_names(spec));
            match tables.iter_mut().find(|(other, _)| shares_rows(other)) {
                Some((first, _)) if first.type_name == spec.type_name => {}
                Some((_, known)) => known.twins.push(spec.type_name),
                None => tables.push((spec, known_type(spec))),
            }
        }
        tables.into_iter().map(|(_, known)| known).collect()
    }
}

fn row_names(spec: &ResourceSpec) -> impl Iterator<Item = &'static str> + use<> {
    spec.rows().map(|row| row.name)
}

fn known_type(spec: &ResourceSpec) -> KnownType {
    let mut known = KnownType {
        name: spec.type_name,
        twins: Vec::new(),
        is_machine: spec.is_machine,
        attributes: Default::default(),
        arguments: (spec.more_arguments)().into_iter().collect(),
    };
    for row in spec.rows() {
        let mut names = row.name.split('.');
        let attribute = names.next().unwrap_or_default();
        known.attributes.insert(attribute);
        let spelt = row.spellings.iter().map(|(argument, _)| *argument);
        let arguments = names.take(1).chain(spelt).chain(row.labelled_by.iter().copied());
        known.arguments.extend(arguments.map(|argument| (attribute, argument)));
    }
    known.attributes.extend(known.arguments.iter().map(|(block, _)| *block));
    known
}
