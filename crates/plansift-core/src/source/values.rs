//! What configuration says without being evaluated: its literals, as values.

use std::collections::BTreeMap;

use bumpalo::Bump;
use rustc_hash::FxHashSet;

use super::fit::RESOURCE_META;
use super::modules::{Declared, Module, Modules, inner_key};
use super::read::tree::{Block, Body, Expression, Form};
use super::read::{File, Kind};
use crate::plan::{Configuration, Plan, Resource, address, without_host};
use crate::report::{Action, Warning};
use crate::secrets::Masker;
use crate::value::{Map, Value};

fn map<'a>(entries: impl IntoIterator<Item = (&'a str, Value<'a>)>, arena: &'a Bump) -> Value<'a> {
    let entries: Vec<_> = entries.into_iter().collect();
    Value::Map(Map::new(arena.alloc_slice_copy(&entries)))
}

fn value<'a>(expression: &'a Expression, arena: &'a Bump) -> Value<'a> {
    match &expression.form {
        Form::Null => Value::Null,
        Form::Bool(flag) => Value::Bool(*flag),
        Form::Number(digits) => Value::Number(digits),
        Form::Text(text) => Value::Text(text),
        Form::List(items) => Value::List(arena.alloc_slice_fill_iter(items.iter().map(|item| value(item, arena)))),
        Form::Object(entries) => map(entries.iter().map(|own| (&*own.name, value(&own.value, arena))), arena),
        Form::Reference(_) | Form::Computed { .. } => Value::Unknown,
    }
}

/// A body as a plan would show it. Blocks are a list, which is unknown if one of them is `dynamic`.
fn object<'a>(body: &'a Body, meta: &[&str], arena: &'a Bump) -> BTreeMap<&'a str, Value<'a>> {
    let arguments = body.arguments.iter();
    let mut entries: BTreeMap<_, _> = arguments.map(|own| (&*own.name, value(&own.value, arena))).collect();
    let mut lists: BTreeMap<&str, Vec<&Block>> = BTreeMap::new();
    for block in &body.blocks {
        lists.entry(block.attribute()).or_default().push(block);
    }
    for (name, blocks) in lists {
        if blocks.iter().any(|block| block.is_dynamic()) {
            entries.insert(name, Value::Unknown);
        } else {
            let items = blocks.iter().map(|block| map(object(&block.body, &[], arena), arena));
            entries.insert(name, Value::List(arena.alloc_slice_fill_iter(items)));
        }
    }
    entries.retain(|name, _| !meta.contains(name));
    entries
}

/// Every literal of the files, with the secret ones marked.
pub(super) fn literals<'a>(files: &'a [File], masker: &mut Masker<'a>, arena: &'a Bump) -> Vec<Value<'a>> {
    let blocks = || files.iter().flat_map(|file| &file.body.blocks);
    let is_sensitive = |block: &&Block| block.kind == "variable" && block.body.text("sensitive") == Some("true");
    let sensitive: FxHashSet<_> = blocks().filter(is_sensitive).flat_map(|block| &block.labels).collect();
    let mut values = Vec::new();
    let mut add = |name: &'a String, expression: &'a Expression| {
        let value = masker.under(name, value(expression, arena));
        values.push(if sensitive.contains(name) {
            Value::Secret(arena.alloc(value))
        } else {
            value
        });
    };
    let variable_files = files.iter().filter(|file| file.kind == Kind::Variables);
    let calls = blocks().filter(|block| block.kind == "module").map(|block| &block.body);
    for body in variable_files.map(|file| &file.body).chain(calls) {
        body.arguments.iter().for_each(|own| add(&own.name, &own.value));
    }
    for block in blocks().filter(|block| block.kind == "variable") {
        if let (Some(name), Some(default)) = (block.labels.first(), block.body.argument("default")) {
            add(name, &default.value);
        }
    }
    let others = blocks().filter(|block| ["resource", "data", "provider", "locals"].contains(&&*block.kind));
    values.extend(others.map(|block| masker.by_name(map(object(&block.body, &[], arena), arena))));
    values
}

impl<'s> Modules<'s> {
    /// For each root module, a plan that creates its resources from their literals. All else is unknown, and so a
    /// module is the same for every caller, and is taken once.
    pub fn plans_to_create(&'s self, masker: &mut Masker<'s>, arena: &'s Bump) -> Vec<Plan<'s>> {
        let mut roots: Vec<_> = self
            .by_folder
            .values()
            .filter(|module| !module.is_downloaded())
            .collect();
        roots.sort_by_key(|module| !self.callers(module).is_empty());
        let mut taken = FxHashSet::default();
        let mut plans = Vec::new();
        for root in roots {
            if taken.insert(root.folder) {
                plans.push(self.plan_to_create(root, &mut taken, masker, arena));
            }
        }
        plans
    }

    fn plan_to_create(
        &'s self,
        root: &'s Module<'s>,
        taken: &mut FxHashSet<&'s str>,
        masker: &mut Masker<'s>,
        arena: &'s Bump,
    ) -> Plan<'s> {
        let mut plan = Plan {
            name: root.label().to_owned(),
            made_from: Some(root.folder.to_owned()),
            ..Plan::default()
        };
        let mut providers = Vec::new();
        let mut open = vec![(root, String::new(), String::new())];
        while let Some((module, prefix, key)) = open.pop() {
            let required = required_providers(module, arena);
            providers.extend(required.iter().map(|(name, own)| (*name, own.as_in_plan(name, arena))));
            for (name, declared) in &module.blocks {
                if declared.block.body.text("count") == Some("0") {
                    continue;
                }
                if declared.block.kind == "resource" {
                    let mut resource = address::resource(arena.alloc_str(&format!("{prefix}{name}")));
                    resource.source = required
                        .get(resource.provider)
                        .and_then(|own| own.source)
                        .unwrap_or(resource.source);
                    let after = masker.by_name(planned(*declared, module.overrides.get(name), arena));
                    plan.resources.push(Resource {
                        action: Action::Create,
                        after,
                        ..resource
                    });
                } else if let Some(call) = name.strip_prefix("module.") {
                    let key = inner_key(&key, call);
                    match self.called(root, &key, *declared) {
                        Some(called) if taken.insert(called.folder) => {
                            open.push((called, format!("{prefix}{name}."), key))
                        }
                        Some(_) => {}
                        None => plan.warnings.push(missing_module(name, *declared)),
                    }
                }
            }
        }
        plan.configuration = Configuration::new(map([("provider_config", map(providers, arena))], arena));
        plan
    }
}

fn planned<'a>(declared: Declared<'a>, overridden: Option<&Declared<'a>>, arena: &'a Bump) -> Value<'a> {
    let mut entries = BTreeMap::new();
    for Declared { file, block } in [declared].into_iter().chain(overridden.copied()) {
        for (name, mut value) in object(&block.body, &RESOURCE_META, arena) {
            // Without the provider's schema, an object in JSON may be a map or a lone block.
            if file.is_json && matches!(value, Value::Map(_)) {
                value = Value::Unknown;
            }
            entries.insert(name, value);
        }
    }
    map(entries, arena)
}

fn missing_module(name: &str, call: Declared) -> Warning {
    let message = format!(
        "The files of `{name}`, called at {}, are not among the inputs, so they were not checked. Run `terraform init`, \
         or give the module's folder.",
        call.place()
    );
    Warning::new("missing-module", message)
}

/// One entry of `required_providers`.
struct Required<'a> {
    /// Without its host.
    source: Option<&'a str>,
    constraint: Option<&'a str>,
}

impl<'a> Required<'a> {
    fn as_in_plan(&self, name: &'a str, arena: &'a Bump) -> Value<'a> {
        let source = Value::Text(self.source.unwrap_or(name));
        let constraint = self.constraint.map(Value::Text).unwrap_or_default();
        map([("full_name", source), ("version_constraint", constraint)], arena)
    }
}

fn required_providers<'a>(module: &Module<'a>, arena: &'a Bump) -> BTreeMap<&'a str, Required<'a>> {
    let settings = module.files.iter().flat_map(|file| file.body.blocks_of("terraform"));
    let lists = settings.flat_map(|block| block.body.blocks_of("required_providers"));
    let mut required = BTreeMap::new();
    for entry in lists.flat_map(|block| &block.body.arguments) {
        let written = value(&entry.value, arena);
        let source = written.get("source").text().map(without_host);
        let constraint = written.text().or(written.get("version").text());
        required.insert(entry.name.as_str(), Required { source, constraint });
    }
    required
}
