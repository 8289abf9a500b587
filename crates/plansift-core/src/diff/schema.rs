//! What `terraform providers schema -json` says of one value.

use crate::value::Value;

/// One place in a provider's schema. The default knows nothing, and so does every place under it.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Schema<'a> {
    /// The entry of a block type or an attribute; null inside an attribute's type.
    entry: Value<'a>,
    /// What holds the fields: a `block` or a `nested_type`.
    body: Value<'a>,
    /// A type such as `["set", "string"]`.
    kind: Value<'a>,
    /// `set`, `list`, `map` or `single`, until the step into an element is taken.
    nesting: &'a str,
    read_only: bool,
}

impl<'a> Schema<'a> {
    /// The schema of a resource, from its `block`.
    pub fn of(block: Value<'a>) -> Self {
        Self {
            body: block,
            ..Self::default()
        }
    }

    /// The schema of an object's field, or of a map's value.
    pub fn field(self, name: &str) -> Self {
        if self.nesting == "map" {
            return self.element();
        }
        if self.nesting == "object" {
            return self.typed(self.kind.at(1).get(name));
        }
        let (attribute, block) = (
            self.body.get("attributes").get(name),
            self.body.get("block_types").get(name),
        );
        let (entry, nested) = if attribute.is_null() {
            (block, block)
        } else {
            (attribute, attribute.get("nested_type"))
        };
        let read_only = self.read_only || entry.get("computed").is_true() && !entry.get("optional").is_true();
        if nested.is_null() {
            return Self {
                entry,
                read_only,
                ..self.typed(entry.get("type"))
            };
        }
        let body = if nested.has("block") {
            nested.get("block")
        } else {
            nested
        };
        Self {
            entry,
            body,
            kind: Value::Null,
            nesting: nested.get("nesting_mode").str(),
            read_only,
        }
    }

    /// The schema of a collection's element.
    pub fn element(self) -> Self {
        if self.body.is_null() {
            self.typed(self.kind.at(1))
        } else {
            Self { nesting: "", ..self }
        }
    }

    /// Whether an array is a set, if the schema says.
    pub fn is_set(self) -> Option<bool> {
        ["set", "list", "tuple"]
            .contains(&self.nesting)
            .then_some(self.nesting == "set")
    }

    /// Whether only the provider can set the value.
    pub fn is_read_only(self) -> bool {
        self.read_only
    }

    /// Whether the provider fills the value in when the configuration does not.
    pub fn is_computed(self) -> bool {
        self.read_only || self.entry.get("computed").is_true()
    }

    fn typed(self, kind: Value<'a>) -> Self {
        Self {
            kind,
            nesting: kind.at(0).str(),
            read_only: self.read_only,
            ..Self::default()
        }
    }
}
