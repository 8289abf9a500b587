//! Compares a root module with a plan's own copy of the configuration.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::modules::{Declared, Module, Modules, inner_key};
use super::read::tree::{Block, Body, Expression, Form, Reference};
use crate::plan::{Plan, without_keys};
use crate::report::Action;
use crate::value::Value;

/// What the plan keeps apart from a resource's `expressions`, or not at all.
pub(super) const RESOURCE_META: [&str; 7] = [
    "count",
    "for_each",
    "provider",
    "depends_on",
    "lifecycle",
    "provisioner",
    "connection",
];
const MODULE_META: [&str; 6] = ["count", "for_each", "providers", "depends_on", "source", "version"];

/// One way in which the files are not those of the plan.
pub(super) struct Mismatch<'s> {
    /// The block's address, without instance keys.
    pub address: String,
    /// Nothing if the files lack the block.
    pub declared: Option<Declared<'s>>,
    /// Nothing if only one side has the block.
    pub attribute: Option<String>,
}

pub(super) fn mismatches<'s>(modules: &'s Modules<'s>, root: &'s Module<'s>, plan: &Plan) -> Vec<Mismatch<'s>> {
    let mut comparison = Comparison {
        modules,
        root,
        mismatches: Vec::new(),
    };
    if plan.configuration.root().is_null() {
        comparison.planned_values(plan);
    } else {
        comparison.module(root, "", "", plan.configuration.root());
    }
    comparison.mismatches
}

struct Comparison<'s> {
    modules: &'s Modules<'s>,
    root: &'s Module<'s>,
    mismatches: Vec<Mismatch<'s>>,
}

impl<'s> Comparison<'s> {
    fn note(&mut self, address: String, declared: Option<Declared<'s>>, attribute: Option<&str>) {
        self.mismatches.push(Mismatch {
            address,
            declared,
            attribute: attribute.map(str::to_owned),
        });
    }

    /// For plan text, which has no copy of the configuration.
    fn planned_values(&mut self, plan: &Plan) {
        let is_damaged = self.modules.by_folder.values().any(Module::is_damaged);
        for resource in &plan.resources {
            let is_declared = matches!(resource.action, Action::Create | Action::Update | Action::Replace);
            // A saved report lists outputs and invocations too, whose types name no provider.
            if !is_declared || resource.is_data || !resource.type_name.contains('_') {
                continue;
            }
            let address = without_keys(resource.address);
            let Some(resolved) = self.modules.resolve(self.root, &address) else {
                if !is_damaged {
                    self.note(address, None, None);
                }
                continue;
            };
            if resolved.is_call || resolved.overridden.is_some() {
                continue;
            }
            for argument in &resolved.declared.block.body.arguments {
                let (old, new) = (resource.before.get(&argument.name), resource.after.get(&argument.name));
                let is_comparable = argument.value.text().is_some() && new.text().is_some() && old != new;
                if is_comparable && !argument.value.could_be(new) {
                    self.note(address.clone(), Some(resolved.declared), Some(&argument.name));
                }
            }
        }
    }

    /// `prefix` starts the addresses in the module, and `key` is its name in the list of downloaded modules.
    fn module(&mut self, module: &'s Module<'s>, prefix: &str, key: &str, planned: Value) {
        let resources = planned.get("resources").items().iter();
        let managed = resources.filter(|entry| entry.get("mode").str() == "managed");
        let mut entries: BTreeMap<String, Value> = managed
            .map(|entry| (entry.get("address").str().to_owned(), *entry))
            .collect();
        let calls = planned.get("module_calls").entries().iter();
        entries.extend(calls.map(|(name, call)| (format!("module.{name}"), *call)));

        for (name, declared) in &module.blocks {
            let meta: &[&str] = match declared.block.kind.as_str() {
                "resource" => &RESOURCE_META,
                "module" => &MODULE_META,
                _ => continue,
            };
            let address = format!("{prefix}{name}");
            let Some(entry) = entries.remove(name) else {
                self.note(address, Some(*declared), None);
                continue;
            };
            if !module.overrides.contains_key(name) {
                for attribute in block_differences(*declared, entry, meta) {
                    self.note(address.clone(), Some(*declared), Some(attribute));
                }
            }
            if let Some(call) = name.strip_prefix("module.") {
                let key = inner_key(key, call);
                if let Some(called) = self.modules.called(self.root, &key, *declared) {
                    self.module(called, &format!("{address}."), &key, entry.get("module"));
                }
            }
        }
        if !module.is_damaged() {
            for name in entries.keys() {
                self.note(format!("{prefix}{name}"), None, None);
            }
        }
    }
}

fn block_differences<'a>(declared: Declared<'a>, entry: Value<'a>, meta: &[&str]) -> Vec<&'a str> {
    let body = &declared.block.body;
    let mut names = differences(body, entry.get("expressions"), meta);
    for (name, key) in [("count", "count_expression"), ("for_each", "for_each_expression")] {
        let agrees = match body.argument(name) {
            // The plan leaves out an expression that is neither constant nor has a reference, such as a bare call.
            Some(argument) if !entry.has(key) => !argument.value.is_literal() && argument.value.references().is_empty(),
            Some(argument) => expression_fits(&argument.value, entry.get(key)),
            None => !entry.has(key),
        };
        if !agrees {
            names.push(name);
        }
    }
    names
}

/// The attributes in which a body is not what the plan's `expressions` describe. Those leave out `dynamic` blocks.
fn differences<'a>(body: &'a Body, expressions: Value<'a>, meta: &[&str]) -> Vec<&'a str> {
    let mut names = Vec::new();
    let mut written = FxHashSet::default();
    for argument in body.arguments.iter().filter(|own| !meta.contains(&own.name.as_str())) {
        written.insert(argument.name.as_str());
        if !expressions.has(&argument.name) || !expression_fits(&argument.value, expressions.get(&argument.name)) {
            names.push(argument.name.as_str());
        }
    }
    for name in body.blocks.iter().map(Block::attribute) {
        if !meta.contains(&name) && written.insert(name) && !blocks_fit(body.blocks_of(name), expressions.get(name)) {
            names.push(name);
        }
    }
    let planned = expressions.entries().iter().map(|(name, _)| *name);
    names.extend(planned.filter(|name| !written.contains(name)));
    names
}

fn blocks_fit(mut blocks: Vec<&Block>, planned: Value) -> bool {
    blocks.retain(|block| !block.is_dynamic());
    let fits = |block: &Block, planned: Value| differences(&block.body, planned, &[]).is_empty();
    match (planned, &blocks[..]) {
        (Value::Null, _) => blocks.is_empty(),
        (Value::List(items), _) => {
            items.len() == blocks.len() && blocks.iter().zip(items).all(|(block, item)| fits(block, *item))
        }
        // A provider may let an attribute be written as blocks, and the plan then shows one expression for all.
        _ if planned.has("references") || planned.has("constant_value") || planned.is_empty() => true,
        (_, [only]) if only.labels.is_empty() => fits(only, planned),
        _ => true,
    }
}

fn expression_fits(written: &Expression, planned: Value) -> bool {
    if planned.has("constant_value") {
        return !matches!(written.form, Form::Reference(_)) && written.could_be(planned.get("constant_value"));
    }
    let references = planned.get("references").items();
    if references.is_empty() {
        return true;
    }
    let is_listed = |reference: &Reference| match &reference[..] {
        [kind, name, ..] if kind == "var" || kind == "local" => {
            let starts_so = |planned: &Value| planned.str().split(['.', '[']).take(2).eq([kind.as_str(), name]);
            references.iter().any(starts_so)
        }
        // Any other name may be a loop's variable, which the plan does not list.
        _ => true,
    };
    !written.is_literal() && written.references().into_iter().all(is_listed)
}
