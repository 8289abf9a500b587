//! Says where a value comes from: through `dynamic` blocks, variables, module calls and locals, to where it is set.

use std::fmt::Write as _;

use super::find::{Place, narrow};
use super::modules::{Declared, Found, Module, Modules};
use super::read::File;
use super::read::tree::{Expression, Form, Reference};
use crate::plan::{Plan, address};
use crate::quote;

/// How many references are followed from one argument. Locals may refer to each other in a circle.
const MOST_HOPS: usize = 8;
/// How many of an expression's references are named.
const MOST_NAMED: usize = 3;

/// An expression on the way, with what is needed to follow its references.
struct Hop<'s> {
    expression: &'s Expression,
    /// The steps into its value that lead to the one in question.
    rest: Vec<String>,
    /// How many module calls lie between the root module and it.
    depth: usize,
    /// The resource or module call whose `each` is in scope.
    owner: Option<Declared<'s>>,
}

pub(super) struct Tracer<'t, 's> {
    pub modules: &'s Modules<'s>,
    pub found: &'t Found<'s>,
    pub plan: &'t Plan<'t>,
    /// The instance's address.
    pub address: &'t str,
}

impl<'s> Tracer<'_, 's> {
    /// The trail in words, such as "from `var.size`, set at main.tf:3". Nothing for a literal of the block itself.
    pub fn trail(&self, declared: Declared<'s>, place: &Place<'s>) -> Option<String> {
        let mut parts = Vec::new();
        let mut next = place.expression.map(|expression| (expression, place.rest.clone()));
        if let Some(dynamic) = place.dynamic {
            let at = declared.file.place(dynamic.span.start);
            parts.push(format!("`dynamic \"{}\"` at {at}", dynamic.attribute()));
            let references = place.expression.map(Expression::references).unwrap_or_default();
            if !references.iter().any(|reference| is_input(reference)) {
                next = dynamic.body.argument("for_each").map(|own| (&own.value, Vec::new()));
            }
        }
        let mut hop = next.map(|(expression, rest)| Hop {
            expression,
            rest,
            depth: self.found.calls.len(),
            owner: Some(declared),
        });
        for _ in 0..MOST_HOPS {
            let Some(current) = hop else { break };
            hop = self.follow(&current, &mut parts);
        }
        (!parts.is_empty()).then(|| parts.join(", "))
    }

    fn module(&self, depth: usize) -> &'s Module<'s> {
        self.found
            .calls
            .get(depth)
            .map_or(self.found.module, |call| call.caller)
    }

    fn follow(&self, hop: &Hop<'s>, parts: &mut Vec<String>) -> Option<Hop<'s>> {
        let module = self.module(hop.depth);
        let mut references = hop.expression.references();
        references.retain(|reference| is_input(reference) || names_block(reference, module));
        // What differs between instances says the most, and what the caller gives comes next.
        references.sort_by_key(|reference| match reference[0].as_str() {
            "each" => 0,
            "var" => 1,
            "local" => 2,
            _ => 3,
        });
        let holds_key = |reference: &&Reference| self.is_local_with(reference, hop);
        if let Some(at) = references.iter().position(holds_key) {
            references[..=at].rotate_right(1);
        }
        let mut names = Vec::new();
        for name in references.iter().map(|reference| format!("`{}`", spell(reference))) {
            if names.len() < MOST_NAMED && !names.contains(&name) {
                names.push(name);
            }
        }
        let function = match &hop.expression.form {
            Form::Computed { function, .. } => function.as_deref(),
            _ => None,
        };
        let Some(first) = references.first() else {
            parts.extend(function.map(|function| format!("from `{function}(...)`, which plansift does not follow")));
            return None;
        };
        let mut part = format!("from {}", names[0]);
        if names.len() > 1 {
            let _ = write!(part, " (with {})", quote::list(&names[1..]));
        }
        parts.push(part);

        let mut steps = first[2..].to_vec();
        if matches!(hop.expression.form, Form::Reference(_)) || function == Some("merge") {
            steps.extend(hop.rest.iter().cloned());
        }
        match (first[0].as_str(), first[1].as_str()) {
            ("var", name) => self.variable(name, &steps, hop.depth, parts),
            ("local", name) => {
                let (file, local) = module.locals.get(name)?;
                let (offset, expression, rest) = narrow(local.name_span.start, &local.value, &steps);
                parts.push(format!("set at {}", file.place(offset)));
                Some(Hop {
                    expression,
                    rest: rest.to_vec(),
                    depth: hop.depth,
                    owner: None,
                })
            }
            ("each", _) => self.each(hop, steps, parts),
            _ => None,
        }
    }

    /// Whether a reference is to a local object that spells out the key in question.
    fn is_local_with(&self, reference: &Reference, hop: &Hop) -> bool {
        let local = self.module(hop.depth).locals.get(reference[1].as_str());
        let (Some((_, local)), Some(key)) = (local, hop.rest.first()) else {
            return false;
        };
        reference[0] == "local" && local.value.part(key).is_some()
    }

    fn each(&self, hop: &Hop<'s>, mut steps: Vec<String>, parts: &mut Vec<String>) -> Option<Hop<'s>> {
        let owner = hop.owner?;
        let for_each = owner.block.body.argument("for_each")?;
        match address::instance_keys(self.address).get(hop.depth) {
            Some(Some(key)) => steps.insert(0, (*key).to_owned()),
            _ => steps.clear(),
        }
        let (offset, expression, rest) = narrow(for_each.name_span.start, &for_each.value, &steps);
        parts.push(format!("in the `for_each` at {}", owner.file.place(offset)));
        Some(Hop {
            expression,
            rest: rest.to_vec(),
            depth: hop.depth,
            owner: None,
        })
    }

    fn variable(&self, name: &str, steps: &[String], depth: usize, parts: &mut Vec<String>) -> Option<Hop<'s>> {
        let declared = self.module(depth).blocks.get(&format!("var.{name}"));
        let default = declared.and_then(|own| Some((own.file, own.block.body.argument("default")?)));
        let default_place = default.map(|(file, default)| file.place(default.name_span.start));
        let Some(outer) = depth.checked_sub(1) else {
            let planned = self.plan.variables.get(name).get("value");
            let is_default = default.is_some_and(|(_, own)| planned.is_null() || own.value.could_be(planned));
            parts.push(match (self.in_variable_file(name, steps), default_place) {
                (Some(place), _) => format!("set at {place}"),
                (None, Some(place)) if is_default => format!("whose default is at {place}"),
                _ => "which is set outside these files".to_owned(),
            });
            return None;
        };
        let call = self.found.calls[outer].declared;
        let Some(argument) = call.block.body.argument(name) else {
            parts.extend(default_place.map(|place| format!("whose default is at {place}")));
            return None;
        };
        let (offset, expression, rest) = narrow(argument.name_span.start, &argument.value, steps);
        let mut part = format!("set at {}", call.file.place(offset));
        // A caller that passes null gets the default of a variable that is not nullable.
        let takes_default = declared.is_some_and(|own| own.block.body.text("nullable") == Some("false"));
        if let Some(place) = default_place
            && takes_default
            && !expression.is_literal()
        {
            let _ = write!(part, " (or else by its default at {place})");
        }
        parts.push(part);
        Some(Hop {
            expression,
            rest: rest.to_vec(),
            depth: outer,
            owner: Some(call),
        })
    }

    /// Where a file of variables gives the value that the plan has. Another root module's files do not count, and
    /// where several files give it, only the one that Terraform loads last by itself does.
    fn in_variable_file(&self, name: &str, steps: &[String]) -> Option<String> {
        let planned = self.plan.variables.get(name);
        let root = self.found.root.folder;
        let is_automatic = |file: &File| {
            let name = file.name.strip_suffix(".json").unwrap_or(&file.name);
            let base = name.rsplit('/').next().unwrap_or_default();
            file.folder() == root && (base == "terraform.tfvars" || base.ends_with(".auto.tfvars"))
        };
        let mut giving = Vec::new();
        for file in &self.modules.variable_files {
            let is_foreign = file.folder() != root && self.modules.by_folder.contains_key(file.folder());
            if let Some(argument) = file.body.argument(name)
                && !is_foreign
                && (planned.is_null() && is_automatic(file) || argument.value.could_be(planned.get("value")))
            {
                giving.push((*file, argument));
            }
        }
        if giving.iter().any(|(file, _)| is_automatic(file)) {
            giving.retain(|(file, _)| is_automatic(file));
            giving.sort_by_key(|(file, _)| (file.name.contains(".auto."), &file.name));
            giving.drain(..giving.len() - 1);
        }
        let places = giving.iter().take(MOST_NAMED).map(|(file, argument)| {
            let (offset, ..) = narrow(argument.name_span.start, &argument.value, steps);
            file.place(offset)
        });
        Some(places.collect::<Vec<_>>().join(" or ")).filter(|places| !places.is_empty())
    }
}

fn is_input(reference: &Reference) -> bool {
    reference.len() > 1 && ["var", "local", "each"].contains(&reference[0].as_str())
}

/// Whether it starts with a resource, a data source or a module call, and not with a loop's variable.
fn names_block(reference: &Reference, module: &Module) -> bool {
    let length = if reference[0] == "data" { 3 } else { 2 };
    let name = reference.get(..length).map(|words| words.join("."));
    name.is_some_and(|name| module.blocks.contains_key(&name))
}

fn spell(reference: &Reference) -> String {
    let mut text = reference[0].clone();
    for step in &reference[1..] {
        let is_name = step.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '-');
        let _ = match step.parse::<usize>() {
            Ok(index) => write!(text, "[{index}]"),
            Err(_) if is_name => write!(text, ".{step}"),
            Err(_) => write!(text, "[{}]", quote::hcl(step)),
        };
    }
    text
}
