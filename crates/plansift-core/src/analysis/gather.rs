//! Asks the providers which documents are their servers' records, and notes on each input what it held.

use super::uncollected;
use crate::evidence::{Evidence, Record};
use crate::input::{Arenas, Documents};
use crate::report::Warning;
use crate::{providers, quote};

/// Where a record was found.
pub(super) struct Origin<'a> {
    pub record: Record<'a>,
    /// The position of its input.
    pub input: usize,
}

/// The run's evidence, and the origin of each record that was given, in the order of the inputs.
pub(super) fn evidence<'a>(documents: &mut Documents<'a>, arenas: &'a Arenas) -> (Evidence<'a>, Vec<Origin<'a>>) {
    let mut evidence = Evidence::new(
        std::mem::take(&mut documents.versions),
        std::mem::take(&mut documents.schemas),
    );
    let gaps: Vec<_> = documents
        .trees
        .extract_if(.., |(_, tree)| tree.name() == uncollected::ROOT)
        .collect();
    let mut origins = Vec::new();
    for trees in documents.trees.chunk_by(|a, b| a.0 == b.0) {
        let first = origins.len();
        for &(input, tree) in trees {
            let read = providers::ALL.iter().map(|provider| provider.read_records);
            for record in read.flat_map(|read| read(tree, arenas.local())) {
                evidence.add(record);
                origins.push(Origin { record, input });
            }
        }
        let input = &mut documents.inputs[trees[0].0];
        input.holds.extend(counts(&origins[first..]));
        if input.holds.is_empty() {
            let message = format!(
                "{} holds no record that plansift knows, so it proves nothing.",
                input.name
            );
            documents.warnings.push(Warning::new("unused-input", message));
        }
    }
    documents.warnings.extend(evidence.drop_disputed());
    for (input, list) in gaps {
        documents.inputs[input]
            .holds
            .push("the list of records that were not collected".to_owned());
        documents.warnings.extend(uncollected::warnings(list, &evidence));
    }
    (evidence, origins)
}

/// How many records there are of each kind, in words.
pub(super) fn counts(origins: &[Origin]) -> Vec<String> {
    let mut counts: Vec<(&str, usize)> = Vec::new();
    for Origin { record, .. } in origins {
        match counts.iter_mut().find(|(label, _)| *label == record.label) {
            Some((_, count)) => *count += 1,
            None => counts.push((record.label, 1)),
        }
    }
    counts
        .iter()
        .map(|(label, count)| quote::count(*count, label))
        .collect()
}
