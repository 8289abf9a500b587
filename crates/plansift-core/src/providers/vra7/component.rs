//! One `resource_configuration` block: a component of the blueprint, with its machines.

use rustc_hash::FxHashMap;

use super::BLOCKS;
use crate::quote;
use crate::sheet::Context;
use crate::value::{Path, Value};

/// How many machines a sentence names before it only counts them.
const NAMED: usize = 4;

#[derive(Clone, Copy)]
pub(super) struct Component<'a> {
    index: usize,
    block: Value<'a>,
    /// One sensitive value marks the whole set, so any of its values may be the secret.
    marked: bool,
}

/// A component on both sides of a change.
pub(super) enum Pair<'a> {
    Both(Component<'a>, Component<'a>),
    Old(Component<'a>),
    New(Component<'a>),
}

impl<'a> Component<'a> {
    /// The components of a deployment. An edited set can hold a phantom block with nothing in it, which is left out.
    pub fn all(deployment: Value<'a>) -> Vec<Self> {
        let set = deployment.get(BLOCKS);
        let blocks = set
            .items()
            .iter()
            .enumerate()
            .filter(|(_, block)| !block.get("component_name").is_empty());
        let marked = |block: Value| {
            [set, block, block.get("configuration")]
                .iter()
                .any(|v| matches!(v, Value::Secret(_)))
        };
        blocks
            .map(|(index, block)| Self {
                index,
                block: *block,
                marked: marked(*block),
            })
            .collect()
    }

    /// Whether the plan does not say which components there are.
    pub fn are_withheld(deployment: Value) -> bool {
        let set = deployment.get(BLOCKS);
        let opaque = |value: Value| value.is_unknown() || value.is_hidden();
        set.is_unknown()
            || set.is_hidden() && set.holds_secret()
            || set.items().iter().any(|block| opaque(block.get("component_name")))
    }

    /// Pairs the components of two sides by name, as the provider does.
    pub fn pairs(before: Value<'a>, after: Value<'a>) -> Vec<Pair<'a>> {
        let (old, new) = (Self::all(before), Self::all(after));
        let by_name = |all: &[Self]| all.iter().map(|one| (one.name(), *one)).collect::<FxHashMap<_, _>>();
        let (old_named, new_named) = (by_name(&old), by_name(&new));
        let gone = old
            .iter()
            .filter(|old| !new_named.contains_key(old.name()))
            .map(|old| Pair::Old(*old));
        let kept = new.iter().map(|new| {
            old_named
                .get(new.name())
                .map_or(Pair::New(*new), |old| Pair::Both(*old, *new))
        });
        kept.chain(gone).collect()
    }

    pub fn name(self) -> &'a str {
        self.block.get("component_name").str()
    }

    pub fn cluster(self) -> Value<'a> {
        self.block.get("cluster")
    }

    pub fn configuration(self) -> Value<'a> {
        self.block.get("configuration")
    }

    pub fn instances(self) -> &'a [Value<'a>] {
        self.block.get("instances").items()
    }

    /// Whether the value under a key must be masked. A machine's size is never the secret.
    pub fn hides(self, key: &str) -> bool {
        self.marked && !["cpu", "memory", "storage"].contains(&key)
    }

    /// The path to the block, or to something in it.
    pub fn path(self, keys: &[&str]) -> Path {
        let mut path = path![BLOCKS, self.index];
        path.extend(keys.iter().flat_map(|key| path![*key]));
        path
    }

    /// "component `web`".
    pub fn label(self, cx: &Context) -> String {
        format!("component `{}`", cx.show_text(self.name()))
    }

    /// "plat01 and plat02", or "12 machines" where they are many or their names may be masked.
    pub fn machines(self, cx: &Context) -> String {
        match self.instances() {
            [] => "its machines".to_owned(),
            many if many.len() > NAMED || self.marked => quote::count(many.len(), "machine"),
            few => quote::list(
                &few.iter()
                    .map(|machine| cx.show(machine.get("name")))
                    .collect::<Vec<_>>(),
            ),
        }
    }
}
