//! One `resource_configuration` block: a component of the blueprint, with its machines.

use crate::engine::{Change, Context};
use crate::quote;
use crate::value::Value;

/// The set that holds one block for each component.
pub(super) const BLOCKS: &str = "resource_configuration";

/// How many machines a sentence names before it only counts them.
const MOST_NAMED: usize = 4;

#[derive(Clone, Copy)]
pub(super) struct Component<'a>(pub Value<'a>);

impl<'a> Component<'a> {
    /// The components of a deployment. An edited set can hold a phantom block with nothing in it, which is left out.
    pub fn all(deployment: Value<'a>) -> impl Iterator<Item = Self> {
        let blocks = deployment.get(BLOCKS).items().iter();
        blocks
            .map(|block| Self(*block))
            .filter(|component| !component.name().is_empty())
    }

    /// The component that a change is in, before it and after it.
    pub fn of(change: &Change<'a>) -> (Self, Self) {
        (Self(change.blocks.0), Self(change.blocks.1))
    }

    pub fn name(self) -> &'a str {
        self.0.get("component_name").str()
    }

    pub fn cluster(self) -> Value<'a> {
        self.0.get("cluster")
    }

    pub fn configuration(self) -> Value<'a> {
        self.0.get("configuration")
    }

    pub fn instances(self) -> &'a [Value<'a>] {
        self.0.get("instances").items()
    }

    /// "component `web`".
    pub fn label(self, cx: &Context) -> String {
        format!("component `{}`", cx.show_text(self.name()))
    }

    /// "plat01 and plat02", or "12 machines" where they are many or their names may be masked.
    pub fn machines(self, cx: &Context) -> String {
        match self.instances() {
            [] => "its machines".to_owned(),
            many if many.len() > MOST_NAMED || self.is_marked(cx) => quote::count(many.len(), "machine"),
            few => quote::list(
                &few.iter()
                    .map(|machine| cx.show(machine.get("name")))
                    .collect::<Vec<_>>(),
            ),
        }
    }

    /// One sensitive value marks the whole set, so any of its values may be the secret.
    pub fn is_marked(self, cx: &Context) -> bool {
        let holders = [cx.before(BLOCKS), cx.after(BLOCKS), self.0, self.configuration()];
        holders.iter().any(|holder| matches!(holder, Value::Secret(_)))
    }
}
