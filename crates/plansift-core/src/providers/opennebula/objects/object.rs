//! One resource together with its record, and the record's values in the shape of the resource's attributes.

use std::cell::OnceCell;

use bumpalo::Bump;
use rustc_hash::FxHashMap;

use super::links::Links;
use super::parts::{fingerprint, holds};
use super::table::{Field, Read, Shape, Type};
use crate::plan::Resource;
use crate::providers::opennebula::{Cloud, common};
use crate::quote;
use crate::sheet::{Missing, Sheet};
use crate::value::{Map, Node, Value};

/// The image types, by the number that a record gives.
const IMAGE_TYPES: [&str; 6] = ["OS", "CDROM", "DATABLOCK", "KERNEL", "RAMDISK", "CONTEXT"];

/// The arguments of blocks whose element is not simply their name in upper case: section, argument, element.
const SPELLINGS: [(&str, &str, &str); 5] = [
    ("DISK", "volatile_type", "TYPE"),
    ("DISK", "volatile_format", "FORMAT"),
    ("NIC", "physical_device", "PHYDEV"),
    ("NIC", "network_mode_auto", "NETWORK_MODE"),
    ("IMAGE", "running_vms", "RVMS"),
];

/// An existing object. `'o` is the time for which it is being explained.
pub(super) struct Object<'o, 'a> {
    pub cloud: &'o Cloud<'a>,
    pub links: &'o Links<'a>,
    pub resource: &'a Resource<'a>,
    pub model: &'static Type,
    /// The id of its record, which for a part of another object is that object's.
    pub id: &'o str,
    /// Its record, or its part of one, if the run has one that fits the plan.
    pub record: Option<Node<'o>>,
    pub arena: &'o Bump,
    /// The counts behind [`Object::copies_of_rule`], by fingerprint.
    pub rules: OnceCell<FxHashMap<String, (usize, usize)>>,
}

impl<'o, 'a: 'o> Object<'o, 'a> {
    /// Takes up the run's record of the object, unless it contradicts what the refresh read.
    pub fn find_record(&mut self, sheet: &mut Sheet) {
        let Some(record) = self.cloud.record(self.model.kind, self.id) else {
            return;
        };
        self.record = match self.model.inside {
            None => Some(record.node),
            Some((_, path, id)) => nodes(record.node, path)
                .into_iter()
                .find(|n| Some(n.str(id)) == self.resource.id()),
        };
        let misfit = match self.model.fields().find(|field| self.contradicts(field)) {
            Some(field) => format!("its `{}` is not what the refresh read", field.name),
            None if self.record.is_none() => format!("it has no such {}", self.model.noun),
            None => return,
        };
        self.record = None;
        let message = format!(
            "The record of {} {} does not fit `{}`: {misfit}. It was taken at another time or from another server, so \
             it proves nothing.",
            self.model.kind.noun(),
            self.id,
            self.resource.address
        );
        sheet.warn("stale-record", message);
    }

    fn contradicts(&self, field: &Field) -> bool {
        let state = self.before(field.name);
        let is_partial = field.shape == Shape::Blocks && self.cloud.cx.plan.from_text;
        if field.read(self.cloud.releases.oldest()) != Read::Always || state.is_null() || is_partial {
            return false;
        }
        // A template printed with `--extended` has more in each disk than the provider sees.
        self.server(field).is_some_and(|server| match field.shape {
            Shape::Blocks => server.items().len() != state.items().len() || !holds(server, state),
            _ => !holds(server, state) || !holds(state, server),
        })
    }

    pub fn before(&self, attribute: &str) -> Value<'o> {
        self.resource.before.get(attribute)
    }

    pub fn after(&self, attribute: &str) -> Value<'o> {
        self.resource.after.get(attribute)
    }

    /// How often a firewall rule occurs in the state, and how often in the plan.
    pub fn copies_of_rule(&self, rule: Value) -> (usize, usize) {
        let counts = self.rules.get_or_init(|| {
            let mut counts: FxHashMap<_, (usize, usize)> = FxHashMap::default();
            self.before("rule")
                .items()
                .iter()
                .for_each(|rule| counts.entry(fingerprint(*rule)).or_default().0 += 1);
            self.after("rule")
                .items()
                .iter()
                .for_each(|rule| counts.entry(fingerprint(*rule)).or_default().1 += 1);
            counts
        });
        counts.get(&fingerprint(rule)).copied().unwrap_or_default()
    }

    /// The object in the server's terms, such as "security group 7 (web)".
    pub fn title(&self) -> String {
        let (noun, id) = (self.model.noun, self.resource.id().unwrap_or_default());
        match self.before("name") {
            _ if self.model.inside.is_some() => format!("{noun} {id} of {} {}", self.model.kind.noun(), self.id),
            name if name.str().is_empty() => format!("{noun} {id}"),
            name => format!("{noun} {id} ({})", self.cloud.cx.show(name)),
        }
    }

    pub fn missing(&self) -> Missing {
        self.model.kind.missing(self.id)
    }

    /// A command of the server's tool on this object, such as `onevnet update 5`.
    pub fn command(&self, verb: &str) -> String {
        format!("{} {verb} {}", self.model.kind.tool, quote::shell(self.id))
    }

    /// A server call on this kind of object, unless `verb` names another kind.
    pub fn call(&self, verb: &str) -> String {
        if verb.contains('.') {
            format!("one.{verb}")
        } else {
            format!("one.{}.{verb}", self.model.api)
        }
    }

    /// The elements at `path` in the record.
    pub fn nodes(&self, path: &str) -> Vec<Node<'o>> {
        self.record.map(|record| nodes(record, path)).unwrap_or_default()
    }

    /// The lock that stops the object from being changed, by the record or else by the state.
    pub fn blocking_lock(&self) -> Option<&'o str> {
        let level = self
            .record
            .map_or(self.before("lock").str(), |record| common::lock(record));
        ["USE", "MANAGE"].contains(&level).then_some(level)
    }

    /// What the server holds for an attribute. Of maps and blocks, only the keys that the plan names are read.
    pub fn server(&self, field: &Field) -> Option<Value<'o>> {
        let record = self.record?;
        let sides = [
            self.before(field.name),
            self.after(field.name),
            self.resource.stored().get(field.name),
        ];
        let found = self.nodes(field.path);
        let first = found.first().copied().unwrap_or_default();
        Some(match field.shape {
            Shape::Opaque => return None,
            Shape::Permissions => Value::Text(self.arena.alloc_str(&common::permissions(record)?)),
            Shape::Lock => Value::Text(common::lock(record)),
            Shape::ImageType => Value::Text(IMAGE_TYPES.get(first.text().trim().parse::<usize>().ok()?)?),
            Shape::Single if first.text().is_empty() && !field.absent.is_empty() => Value::Number(field.absent),
            Shape::Single => self.typed(first.text(), sides.into_iter().find(|side| !side.is_null())?),
            Shape::Members => self.list(found.iter().map(|node| member(node.text()))),
            Shape::Keys => self.keys(first, &sides),
            Shape::Blocks => {
                let samples: Vec<_> = sides.iter().filter_map(|side| side.items().first().copied()).collect();
                self.list(found.iter().map(|node| self.keys(*node, &samples)))
            }
            Shape::Sections => {
                let mut blocks: Vec<_> = sides[..2].iter().flat_map(|side| side.items()).copied().collect();
                blocks.sort_by_key(|block| block.get("name").str());
                self.list(
                    blocks
                        .chunk_by(|a, b| a.get("name") == b.get("name"))
                        .filter_map(|same| {
                            let (name, samples) = (same[0].get("name"), same.iter().map(|block| block.get("elements")));
                            let section = Some(common::key(first, name.str())).filter(|section| section.exists())?;
                            let elements = self.keys(section, &samples.collect::<Vec<_>>());
                            Some(Value::Map(Map::new(
                                self.arena.alloc([("elements", elements), ("name", name)]),
                            )))
                        }),
                )
            }
        })
    }

    /// A section's elements under the keys, and in the types, that `samples` have.
    fn keys(&self, section: Node<'o>, samples: &[Value<'o>]) -> Value<'o> {
        let mut entries: Vec<_> = samples.iter().flat_map(|sample| sample.entries()).copied().collect();
        entries.sort_by_key(|(key, value)| (*key, value.is_null()));
        entries.dedup_by_key(|(key, _)| *key);
        for (key, value) in &mut entries {
            let spelling = SPELLINGS
                .iter()
                .find(|(name, argument, _)| *name == section.name() && argument == key);
            let text = common::key(section, spelling.map_or(*key, |(.., element)| element)).text();
            let is_missing_id = text.is_empty() && key.ends_with("_id") && matches!(value, Value::Number(_));
            *value = if is_missing_id {
                Value::Number("-1")
            } else {
                self.typed(text, *value)
            };
        }
        Value::Map(Map::new(self.arena.alloc_slice_copy(&entries)))
    }

    fn typed(&self, text: &'o str, sample: Value) -> Value<'o> {
        match sample.bare() {
            _ if text.is_empty() => Value::Null,
            Value::Bool(_) => Value::Bool(
                ["1", "yes", "true", "auto"]
                    .iter()
                    .any(|on| on.eq_ignore_ascii_case(text)),
            ),
            Value::Number(_) if text.contains('.') => Value::Number(text.trim_end_matches('0').trim_end_matches('.')),
            Value::Number(_) => Value::Number(text),
            Value::List(_) => self.list(text.split([',', ' ']).filter(|item| !item.is_empty()).map(member)),
            _ => Value::Text(text),
        }
    }

    fn list(&self, items: impl Iterator<Item = Value<'o>>) -> Value<'o> {
        Value::List(self.arena.alloc_slice_copy(&items.collect::<Vec<_>>()))
    }
}

fn member(text: &str) -> Value<'_> {
    if text.parse::<i64>().is_ok() {
        Value::Number(text)
    } else {
        Value::Text(text)
    }
}

/// Every element at the end of a path, however often each step repeats.
pub(super) fn nodes<'o>(root: Node<'o>, path: &str) -> Vec<Node<'o>> {
    let steps = path.split('/').filter(|step| !step.is_empty());
    steps.fold(vec![root], |found, step| {
        found.into_iter().flat_map(|node| node.all(step)).collect()
    })
}
