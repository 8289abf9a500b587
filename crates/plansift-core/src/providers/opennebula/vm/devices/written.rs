//! Writes a list of blocks for the user: the code, and the sentence on how it differs from what is configured.

use super::inventory::Devices;
use crate::engine::continued;
use crate::providers::opennebula::vm::model::{Field, Fields, Kind, UNKNOWN, groups};
use crate::quote;

/// Stands for the id of an image that a fix's commands make.
pub(super) const NEW_IMAGE: &str = "(the copy)";

impl<'a> Devices<'a> {
    pub(super) fn configured(&self, kind: Kind) -> Vec<Fields<'a>> {
        self.after[kind].iter().map(|block| block.set).collect()
    }

    /// For each block, the position of the configured one that it is an edit of.
    pub(super) fn continued(&self, kind: Kind, blocks: &[Fields]) -> Vec<Option<usize>> {
        let configured: Vec<_> = self.after[kind]
            .iter()
            .map(|block| block.set.listed(kind).collect())
            .collect();
        let wanted: Vec<_> = blocks.iter().map(|block| block.listed(kind).collect()).collect();
        continued(&configured, &wanted)
    }

    /// A sentence that names every difference from the configured blocks.
    pub(super) fn difference(&self, kind: Kind, blocks: &[Fields]) -> String {
        let attribute = kind.attribute();
        match self.edits_in_words(kind, blocks) {
            Some(edits) => format!("Among the `{attribute}` blocks, this {edits}."),
            None => format!("The `{attribute}` blocks stay as they are."),
        }
    }

    /// Such as "drops `size` from block 2", with the blocks counted from 1. Nothing where they stay as they are.
    pub(super) fn edits_in_words(&self, kind: Kind, blocks: &[Fields]) -> Option<String> {
        let (configured, continued) = (self.configured(kind), self.continued(kind, blocks));
        // Each edit, such as "drops `size` from", with the numbers of the blocks that get it.
        let mut edits: Vec<(String, Vec<String>)> = Vec::new();
        for (at, old) in configured.iter().enumerate() {
            let position = continued.iter().position(|continues| *continues == Some(at));
            for edit in edits_of(kind, old, position.map(|position| &blocks[position])) {
                let number = (at + 1).to_string();
                match edits.iter_mut().find(|(known, _)| *known == edit) {
                    Some((_, numbers)) => numbers.push(number),
                    None => edits.push((edit, vec![number])),
                }
            }
        }
        let mut clauses = Vec::new();
        for (edit, numbers) in edits {
            let noun = if numbers.len() == 1 { "block" } else { "blocks" };
            clauses.push(format!("{edit} {noun} {}", quote::list(&numbers)));
        }
        let added = continued.iter().filter(|continues| continues.is_none()).count();
        if added > 0 {
            clauses.push(format!("adds {}", quote::count(added, "block")));
        }
        if !continued.iter().flatten().is_sorted() {
            clauses.push("changes their order".to_owned());
        }
        (!clauses.is_empty()).then(|| clauses.join(", and "))
    }

    /// The blocks as HCL, in which each argument that stays is written as the user wrote it. Nothing if a value is
    /// secret or not known yet.
    pub(super) fn hcl(&self, kind: Kind, blocks: &[Fields]) -> Option<String> {
        let attribute = kind.attribute();
        let mut texts = Vec::new();
        for (block, continues) in blocks.iter().zip(self.continued(kind, blocks)) {
            let mut lines = Vec::new();
            for (field, value) in block.listed(kind) {
                let mut value = self.literal(field, value, quote::hcl)?;
                if let Some(at) = continues.filter(|at| self.after[kind][*at].set.agree(block, &[field])) {
                    value = self.cx.argument(attribute, at, field.argument()).or_literal(value);
                }
                lines.push((field.argument(), value));
            }
            texts.push(quote::block(attribute, &lines));
        }
        Some(texts.join("\n\n"))
    }

    /// Why blocks that a fix shows cannot be pasted, where that is so.
    pub(super) fn not_to_paste(&self, kind: Kind) -> Option<String> {
        let attribute = kind.attribute();
        self.cx.has_dynamic_blocks(attribute).then(|| {
            format!(
                "Your code has a `dynamic \"{attribute}\"` block: change its input to give these, and paste nothing."
            )
        })
    }

    /// A block's arguments as literals, which HCL and JSON spell alike but for their strings.
    pub(super) fn literals(
        &self,
        kind: Kind,
        block: &Fields,
        string: fn(&str) -> String,
    ) -> Option<Vec<(&'static str, String)>> {
        let literal = |(field, value): (Field, &str)| Some((field.argument(), self.literal(field, value, string)?));
        block.listed(kind).map(literal).collect()
    }

    fn literal(&self, field: Field, value: &str, string: fn(&str) -> String) -> Option<String> {
        let number = |text: &str| text.parse::<u64>().ok().map(|number| number.to_string());
        match field {
            _ if value == UNKNOWN || self.secret.contains(&field) => None,
            Field::Image if value == NEW_IMAGE => Some("... # the ID that the commands print".to_owned()),
            Field::Image | Field::Network | Field::Size => number(value),
            Field::Groups => {
                let ids: Vec<_> = groups(value).map(number).collect::<Option<_>>()?;
                Some(format!("[{}]", ids.join(", ")))
            }
            Field::Auto => Some("true".to_owned()),
            _ => Some(string(value)),
        }
    }
}

/// What becomes of one block, in words that its number completes.
fn edits_of(kind: Kind, old: &Fields, new: Option<&Fields>) -> Vec<String> {
    let Some(new) = new else {
        return vec!["removes".to_owned()];
    };
    let edited = kind.fields().iter().copied().filter(|field| !old.agree(new, &[*field]));
    let (set, dropped): (Vec<_>, Vec<_>) = edited.partition(|field| new.is_set(*field));
    let mut edits = Vec::new();
    if !dropped.is_empty() {
        edits.push(format!("drops {} from", arguments(&dropped)));
    }
    if !set.is_empty() {
        edits.push(format!("sets {} in", arguments(&set)));
    }
    edits
}

/// "`size` and `target`".
pub(super) fn arguments(fields: &[Field]) -> String {
    let names: Vec<_> = fields.iter().map(|field| format!("`{}`", field.argument())).collect();
    quote::list(&names)
}
