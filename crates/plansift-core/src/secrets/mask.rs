//! Wraps the secrets that a plan does not mark.

use bumpalo::Bump;
use rustc_hash::FxHashSet;

use super::Signs;
use super::hints::takes_password;
use super::names::{Names, is_description, is_secret_name, is_switch};
use crate::plan::Resource;
use crate::value::{Map, Value};

/// Attributes that repeat another without its mark: the resource type (or `""` for any), the source, and the mirror.
const MIRRORS: [(&str, &str, &str); 3] = [
    ("terraform_data", "input", "output"),
    ("null_data_source", "inputs", "outputs"),
    ("", "tags", "tags_all"),
];

/// Wraps values in [`Value::Secret`]. Only what leads to a secret is copied.
pub(crate) struct Masker<'a> {
    arena: &'a Bump,
    names: Names<'a>,
    /// The lists that hold no secret, each by its name, its address and its length. The sides of a resource share most
    /// of theirs.
    clean_lists: FxHashSet<(&'a str, usize, usize)>,
}

impl<'a> Masker<'a> {
    pub fn new(arena: &'a Bump, signs: Signs) -> Self {
        Self {
            arena,
            names: Names::new(signs),
            clean_lists: FxHashSet::default(),
        }
    }

    /// For the keys of a configuration file, where even a name such as `auth` or `key` is taken to hold a secret.
    pub(super) fn for_settings(arena: &'a Bump, signs: Signs) -> Self {
        Self {
            names: Names::of_settings(signs),
            ..Self::new(arena, signs)
        }
    }

    /// Wraps each string and number under a secret-looking name.
    pub fn by_name(&mut self, value: Value<'a>) -> Value<'a> {
        self.under("", value)
    }

    /// As [`Masker::by_name`], for a value that has a name of its own.
    pub fn under(&mut self, name: &'a str, value: Value<'a>) -> Value<'a> {
        let secret = self.names.is_secret(name);
        self.visit(name, value, secret).unwrap_or(value)
    }

    /// Wraps the mirrors of a resource's secrets. Plan text withholds the source but prints the mirror, so no search for
    /// copies could find it.
    pub fn mirrors(&self, resource: &mut Resource<'a>) {
        for (type_name, source, mirror) in MIRRORS {
            if !type_name.is_empty() && type_name != resource.type_name {
                continue;
            }
            // The text does not say whether a value that it hides is sensitive.
            let hidden_counts = !type_name.is_empty();
            let sources = resource.sides().map(|side| side.get(source));
            for source in sources
                .filter(|source| hidden_counts || source.holds_secret())
                .collect::<Vec<_>>()
            {
                for side in resource.sides_mut() {
                    let reflect = |key, part| (key == mirror).then(|| self.reflect(source, part, hidden_counts))?;
                    *side = rewrite_entries(*side, self.arena, reflect).unwrap_or(*side);
                }
            }
        }
    }

    /// Wraps what a provider's schema calls sensitive. Plans carry those marks only since Terraform 0.15.2.
    pub fn by_schema(&self, value: Value<'a>, block: Value<'a>) -> Option<Value<'a>> {
        if let Value::List(_) = value {
            return rewrite_items(value, self.arena, |_, item| self.by_schema(item, block));
        }
        rewrite_entries(value, self.arena, |key, part| {
            match (block.get("attributes").get(key), block.get("block_types").get(key)) {
                (attribute, _) if attribute.get("sensitive").is_true() => self.wrap(part),
                (Value::Null, Value::Null) => None,
                (attribute, Value::Null) => self.by_schema(part, attribute.get("nested_type")),
                (_, nested) => self.by_schema(part, nested.get("block")),
            }
        })
    }

    fn reflect(&self, source: Value<'a>, mirror: Value<'a>, hidden_counts: bool) -> Option<Value<'a>> {
        match (source, mirror) {
            (Value::Secret(_), _) => self.wrap(mirror),
            (Value::Hidden, _) if hidden_counts => self.wrap(mirror),
            (Value::Map(_), Value::Map(_)) => rewrite_entries(mirror, self.arena, |key, part| {
                self.reflect(source.get(key), part, hidden_counts)
            }),
            (Value::List(_), Value::List(_)) => rewrite_items(mirror, self.arena, |at, item| {
                self.reflect(source.at(at), item, hidden_counts)
            }),
            _ if source.holds_secret() => self.wrap(mirror),
            _ => None,
        }
    }

    fn wrap(&self, value: Value<'a>) -> Option<Value<'a>> {
        let tells_nothing = value.is_empty() || matches!(value, Value::Secret(_) | Value::Unknown | Value::Hidden);
        (!tells_nothing).then(|| Value::Secret(self.arena.alloc(value)))
    }

    /// The value with its secrets wrapped, or nothing if it has none.
    fn visit(&mut self, name: &'a str, value: Value<'a>, secret: bool) -> Option<Value<'a>> {
        match value {
            Value::Text(text) | Value::Number(text) if secret && !is_switch(text) => self.wrap(value),
            Value::List(items) => self.visit_list(name, items, secret),
            Value::Map(_) => self.visit_map(name, value, secret),
            _ => None,
        }
    }

    fn visit_list(&mut self, name: &'a str, items: &'a [Value<'a>], secret: bool) -> Option<Value<'a>> {
        let identity = (name, items.as_ptr().addr(), items.len());
        if !secret && self.clean_lists.contains(&identity) {
            return None;
        }
        let masked = rewrite_items(Value::List(items), self.arena, |at, item| {
            let secret = secret || is_secret_argument(items, at, self.names.signs);
            self.visit(name, item, secret)
        });
        if masked.is_none() {
            self.clean_lists.insert(identity);
        }
        masked
    }

    fn visit_map(&mut self, name: &'a str, map: Value<'a>, secret: bool) -> Option<Value<'a>> {
        let signs = self.names.signs;
        let has_own_signs = signs.speak_of_block(name);
        rewrite_entries(map, self.arena, |key, part| {
            if matches!(part, Value::Null | Value::Bool(_) | Value::Text("") | Value::List([])) {
                return None;
            }
            let is_given_away = match key {
                "value" | "Value" | "ParameterValue" => has_secret_label(map, signs),
                _ => has_own_signs && is_secret_within(name, key, signs),
            };
            let secret = is_given_away || self.names.is_secret(key) || secret && !is_description(key);
            self.visit(key, part, secret)
        })
    }
}

/// Whether the map is a pair such as `{ name = "DB_PASSWORD", value = "..." }`.
fn has_secret_label(map: Value, signs: Signs) -> bool {
    let labels = ["name", "key", "Name", "Key", "ParameterKey"];
    let mut labels = labels.iter().filter_map(|label| map.get(label).text());
    labels.any(|label| is_secret_name(label, signs))
}

/// Whether a provider says that a key is secret in the block or map of this name.
fn is_secret_within(parent: &str, key: &str, signs: Signs) -> bool {
    if signs.any(|own| own.capitalised_maps.contains(&parent)) {
        return key.contains(char::is_lowercase) && is_secret_name(&key.to_ascii_uppercase(), signs);
    }
    signs.any(|own| own.in_blocks.contains(&(parent, key)))
}

/// Whether an item of a command's words is a password, or a flag with one joined to it.
fn is_secret_argument(words: &[Value], at: usize, signs: Signs) -> bool {
    let (Some(Value::Text(previous)), Value::Text(word)) = (words[..at].last(), words[at]) else {
        return false;
    };
    let command = words[0].str();
    if word.starts_with('-') {
        return word.len() > 2 && !word.starts_with("--") && takes_password(command, word);
    }
    let is_flag = previous.starts_with('-') && !previous.contains('=');
    is_flag && (is_secret_name(previous, signs) || takes_password(command, previous))
}

/// The map with the entries that `change` replaces, or nothing if it replaces none.
fn rewrite_entries<'a>(
    value: Value<'a>,
    arena: &'a Bump,
    mut change: impl FnMut(&'a str, Value<'a>) -> Option<Value<'a>>,
) -> Option<Value<'a>> {
    let Value::Map(map) = value else { return None };
    let mut copy = None;
    for (at, (key, part)) in map.entries().iter().enumerate() {
        if let Some(changed) = change(key, *part) {
            copy.get_or_insert_with(|| arena.alloc_slice_copy(map.entries()))[at].1 = changed;
        }
    }
    copy.map(|entries| Value::Map(Map::new(entries).partial(map.is_partial())))
}

/// As [`rewrite_entries`], for a list.
fn rewrite_items<'a>(
    value: Value<'a>,
    arena: &'a Bump,
    mut change: impl FnMut(usize, Value<'a>) -> Option<Value<'a>>,
) -> Option<Value<'a>> {
    let Value::List(items) = value else { return None };
    let mut copy = None;
    for (at, item) in items.iter().enumerate() {
        if let Some(changed) = change(at, *item) {
            copy.get_or_insert_with(|| arena.alloc_slice_copy(items))[at] = changed;
        }
    }
    copy.map(|items| Value::List(items))
}
