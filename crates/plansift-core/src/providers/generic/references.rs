//! Follows an expression's references to the resources whose changes it waits for.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::plan::{Plan, Resource, without_keys};
use crate::report::Action;
use crate::value::Value;

/// How many references are followed from one expression.
const MOST_FOLLOWED: usize = 256;

/// The resources that apply makes, changes or reads.
pub(super) struct Pending<'a> {
    plan: &'a Plan<'a>,
    /// By the address without instance keys, which is all that the configuration knows.
    by_block: FxHashMap<String, &'a Resource<'a>>,
    by_address: FxHashMap<&'a str, &'a Resource<'a>>,
    /// One postponed read of each type.
    pub reads: Vec<&'a Resource<'a>>,
}

/// Where the references of an expression lead.
#[derive(Default)]
pub(super) struct Trail<'a> {
    /// Each pending resource that is reached, with the attribute that is taken from it; `""` for the whole object.
    pub sources: Vec<(&'a Resource<'a>, String)>,
    /// A reference leads where the plan does not follow, such as into `locals`.
    pub lost: bool,
}

impl<'a> Pending<'a> {
    pub fn new(plan: &'a Plan<'a>) -> Self {
        let (mut by_block, mut by_address) = (FxHashMap::default(), FxHashMap::default());
        let (mut reads, mut types) = (Vec::new(), FxHashSet::default());
        for resource in &plan.resources {
            if matches!(
                resource.action,
                Action::Create | Action::Update | Action::Replace | Action::Read
            ) {
                by_block.entry(without_keys(resource.address)).or_insert(resource);
                by_address.insert(resource.address, resource);
            }
            if resource.action == Action::Read && types.insert(resource.type_name) {
                reads.push(resource);
            }
        }
        Self {
            plan,
            by_block,
            by_address,
            reads,
        }
    }

    /// Follows a list of references that was written in the block of `from`.
    pub fn follow(&self, from: &Resource, references: Value<'a>) -> Trail<'a> {
        self.follow_in(from, prefix(from), references)
    }

    /// The pending resources that the `depends_on` of the modules around a resource name.
    pub fn module_dependencies(&self, resource: &Resource) -> Vec<&'a Resource<'a>> {
        let (mut found, mut module) = (Vec::new(), prefix(resource));
        while let Some(parent) = parent(&module) {
            let trail = self.follow_in(resource, parent.clone(), self.call(&module).get("depends_on"));
            found.extend(trail.sources.into_iter().map(|(source, _)| source));
            module = parent;
        }
        found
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
                    self.step(from, &module, reference, &mut open, &mut trail);
                }
            }
        }
        trail
    }

    fn step(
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
                    open.push((parent, self.call(module).get("expressions").get(name).get("references")));
                }
                return;
            }
            ["module", name, output, ..] => {
                let child = format!("{module}module.{name}.");
                let expression = self
                    .call(&child)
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
        let Some(first) = self.by_block.get(&block) else { return };
        // Instances mostly refer to their namesakes, so one with the same key is the better guess.
        let key = from
            .address
            .strip_suffix(']')
            .and_then(|rest| rest.rfind('['))
            .map_or("", |at| &from.address[at..]);
        let source = self.by_address.get(format!("{block}{key}").as_str()).unwrap_or(first);
        if !trail.sources.iter().any(|(known, _)| known.address == source.address) {
            trail
                .sources
                .push((source, words.get(length).copied().unwrap_or_default().to_owned()));
        }
    }

    /// The `module` block behind a prefix such as `module.a.module.b.`.
    fn call(&self, prefix: &str) -> Value<'a> {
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

/// The prefix of the module that calls this one.
fn parent(prefix: &str) -> Option<String> {
    let (rest, _name) = prefix.strip_suffix('.')?.rsplit_once('.')?;
    rest.strip_suffix("module").map(str::to_owned)
}

/// What apply does to a resource, as the end of "`a.b`, which ...".
pub(super) fn fate(resource: &Resource) -> &'static str {
    match resource.action {
        Action::Create => "is created",
        Action::Replace => "is replaced",
        Action::Read => "is read only during apply",
        _ => "is updated",
    }
}
