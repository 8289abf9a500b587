//! The plan that `check` explains: one that creates every resource from its literal values.

use std::collections::BTreeMap;

use bumpalo::Bump;
use rustc_hash::FxHashSet;

use super::fit::RESOURCE_META;
use super::modules::{Declared, Module, Modules, inner_key};
use super::values::{map, object, value};
use crate::plan::{Configuration, Plan, Resource, address, without_host};
use crate::report::{Action, Warning};
use crate::secrets::Masker;
use crate::value::Value;

impl<'s> Modules<'s> {
    /// For each root module, a plan that creates its resources from their literals. All else is unknown, and so a
    /// module is the same for every caller, and is taken once.
    pub fn plans_to_create(&'s self, masker: &mut Masker<'s>, arena: &'s Bump) -> Vec<Plan<'s>> {
        let mut roots: Vec<_> = self
            .by_folder
            .values()
            .filter(|module| !module.is_downloaded())
            .collect();
        // A module that another calls is taken as a part of that one.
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
        let mut pending = vec![(root, String::new(), String::new())];
        while let Some((module, prefix, key)) = pending.pop() {
            let required = required_providers(module, arena);
            providers.extend(required.iter().map(|(name, own)| (*name, own.as_in_plan(name, arena))));
            for (name, declared) in &module.blocks {
                if declared.block.body.text("count") == Some("0") {
                    continue;
                }
                if declared.block.kind == "resource" {
                    let mut resource = address::resource(arena.alloc_str(&format!("{prefix}{name}")));
                    if let Some(source) = required.get(resource.provider).and_then(|own| own.source) {
                        resource.source = source;
                    }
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
                            pending.push((called, format!("{prefix}{name}."), key))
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
        call.file_and_line()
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
