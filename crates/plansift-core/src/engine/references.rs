//! Follows an expression's references to the resources whose changes it waits for.

use rustc_hash::FxHashSet;

use super::Inputs;
use crate::plan::{Resource, without_keys};
use crate::value::Value;

/// How many references are followed from one expression.
const MOST_FOLLOWED: usize = 256;

/// Where the references of an expression lead.
#[derive(Default)]
pub(crate) struct Trail<'a> {
    /// Each pending resource that is reached, with the attribute that is taken from it; `""` for the whole object.
    pub sources: Vec<(&'a Resource<'a>, String)>,
    /// A reference leads where the plan does not follow, such as into `locals`.
    pub lost: bool,
}

impl<'a> Trail<'a> {
    /// The first source whose attribute is not known until apply.
    pub fn undecided(&self) -> Option<&(&'a Resource<'a>, String)> {
        let mut sources = self.sources.iter();
        sources.find(|(source, attribute)| source.after.get(attribute).holds_unknown())
    }
}

impl<'a> Inputs<'a> {
    /// Follows a list of references that was written in the block of `from`.
    pub fn follow(&self, from: &Resource, references: Value<'a>) -> Trail<'a> {
        self.follow_in(from, prefix(from), references)
    }

    /// The pending resources that the `depends_on` of the modules around a resource name.
    pub fn module_dependencies(&self, resource: &Resource) -> Vec<&'a Resource<'a>> {
        let (mut found, mut module) = (Vec::new(), prefix(resource));
        while let Some(parent) = parent(&module) {
            let trail = self.follow_in(resource, parent.clone(), self.module_call(&module).get("depends_on"));
            found.extend(trail.sources.into_iter().map(|(source, _)| source));
            module = parent;
        }
        found
    }

    /// The pending resources that a resource's block waits for, by any reference or `depends_on`.
    pub(super) fn dependencies(&self, resource: &Resource) -> Vec<&'a Resource<'a>> {
        let entry = self.plan.configuration.entry(resource);
        let mut lists = vec![entry.get("depends_on")];
        let mut open = ["expressions", "count_expression", "for_each_expression"]
            .map(|key| entry.get(key))
            .to_vec();
        while let Some(expression) = open.pop() {
            if expression.has("references") {
                lists.push(expression.get("references"));
            } else if !expression.has("constant_value") {
                open.extend(expression.items());
                open.extend(expression.entries().iter().map(|(_, inner)| *inner));
            }
        }
        let mut found = self.module_dependencies(resource);
        for references in lists {
            let trail = self.follow(resource, references);
            found.extend(trail.sources.into_iter().map(|(source, _)| source));
        }
        found
    }

    /// The whole modules, such as `module.net`, that a `depends_on` in the root module makes a resource wait for.
    pub(super) fn awaited_modules(&self, resource: &Resource) -> Vec<String> {
        let in_root = match resource.module {
            None => self.plan.configuration.entry(resource),
            Some(module) => self.module_call(&outermost_module(module)),
        };
        let named = in_root
            .get("depends_on")
            .items()
            .iter()
            .map(|item| without_keys(item.str()));
        named.filter(|name| *name == outermost_module(name)).collect()
    }

    fn follow_in(&self, from: &Resource, home: String, references: Value<'a>) -> Trail<'a> {
        let (mut trail, mut open, mut seen) = (Trail::default(), vec![(home, references)], FxHashSet::default());
        while let Some((module, references)) = open.pop() {
            for reference in references.items().iter().map(|reference| reference.str()) {
                if seen.len() >= MOST_FOLLOWED {
                    trail.lost = true;
                    return trail;
                }
                if seen.insert((module.clone(), reference)) {
                    self.follow_one(from, &module, reference, &mut open, &mut trail);
                }
            }
        }
        trail
    }

    fn follow_one(
        &self,
        from: &Resource,
        module: &str,
        reference: &str,
        open: &mut Vec<(String, Value<'a>)>,
        trail: &mut Trail<'a>,
    ) {
        let bare = without_keys(reference);
        let words: Vec<&str> = bare.split('.').collect();
        let length = match words[..] {
            ["var", name, ..] => {
                if let Some(parent) = parent(module) {
                    open.push((
                        parent,
                        self.module_call(module).get("expressions").get(name).get("references"),
                    ));
                }
                return;
            }
            ["module", name, output, ..] => {
                let child = format!("{module}module.{name}.");
                let expression = self
                    .module_call(&child)
                    .get("module")
                    .get("outputs")
                    .get(output)
                    .get("expression");
                return open.push((child, expression.get("references")));
            }
            ["local" | "each" | "module", ..] => return trail.lost = true,
            ["data", _, _, ..] => 3,
            [_, _, ..] => 2,
            _ => return,
        };
        let block = format!("{module}{}", words[..length].join("."));
        let Some(first) = self.pending(&block) else { return };
        // Instances mostly refer to their namesakes, so one with the same key is the better guess.
        let key = from
            .address
            .strip_suffix(']')
            .and_then(|rest| rest.rfind('['))
            .map_or("", |at| &from.address[at..]);
        let source = self.pending(&format!("{block}{key}")).unwrap_or(first);
        if !trail.sources.iter().any(|(known, _)| known.address == source.address) {
            trail
                .sources
                .push((source, words.get(length).copied().unwrap_or_default().to_owned()));
        }
    }

    /// The `module` block behind a prefix such as `module.a.module.b.`.
    pub(super) fn module_call(&self, prefix: &str) -> Value<'a> {
        let mut names = prefix.split('.').skip(1).step_by(2);
        let first = self
            .plan
            .configuration
            .root()
            .get("module_calls")
            .get(names.next().unwrap_or_default());
        names.fold(first, |call, name| call.get("module").get("module_calls").get(name))
    }
}

/// A resource's module as a prefix such as `module.a.module.b.`, without keys.
fn prefix(resource: &Resource) -> String {
    resource
        .module
        .map(|module| format!("{}.", without_keys(module)))
        .unwrap_or_default()
}

/// `module.a` for `module.a["x"].module.b`; empty for an address in the root module.
pub(super) fn outermost_module(address: &str) -> String {
    let bare = without_keys(address);
    match bare.strip_prefix("module.").and_then(|rest| rest.split('.').next()) {
        Some(name) => format!("module.{name}"),
        None => String::new(),
    }
}

/// The prefix of the module that calls this one.
fn parent(prefix: &str) -> Option<String> {
    let (rest, _name) = prefix.strip_suffix('.')?.rsplit_once('.')?;
    rest.strip_suffix("module").map(str::to_owned)
}
