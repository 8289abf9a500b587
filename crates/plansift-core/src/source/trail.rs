//! Says where a value comes from: through `dynamic` blocks, variables, module calls and locals, to where it is set.

use super::find::{Part, PathEnd, narrow};
use super::instances::Instances;
use super::modules::{Declared, Module, Modules, Resolved};
use super::read::File;
use super::read::tree::{Argument, Expression, Form, Reference};
use crate::plan::{Plan, address};
use crate::quote;
use crate::report::{Finding, Step};

/// How many references are followed from one argument. Locals may refer to each other in a circle.
const MOST_FOLLOWED: usize = 8;
/// How many of an expression's references, or of the files that give a variable, are named.
const MOST_NAMED: usize = 3;

/// The trail in words, such as "from `var.size` (set at prod/main.tf:3), from `local.sizes` (set at line 9)". A bare
/// line is in the file that was named last, or else in that of `declared`. A literal of the block itself has no trail.
pub(super) fn describe<'s>(
    finding: &Finding,
    resolved: &Resolved<'s>,
    declared: Declared<'s>,
    end: &PathEnd<'s>,
    instances: &Instances<'_, 's>,
) -> Option<String> {
    let mut tracer = Tracer {
        modules: instances.modules,
        resolved,
        plan: instances.plan(finding),
        address: &finding.address,
        last_file: declared.file,
        parts: Vec::new(),
        fallbacks: Vec::new(),
    };
    let mut next = tracer.start(declared, end);
    for _ in 0..MOST_FOLLOWED {
        let Some(current) = next else { break };
        next = tracer.follow(&current);
    }
    tracer.finish()
}

/// An expression on the trail, with what is needed to follow its references.
struct Scoped<'s> {
    expression: &'s Expression,
    /// The steps into its value that lead to the one in question.
    rest: Vec<String>,
    /// How many module calls lie between the root module and it.
    depth: usize,
    /// The resource or module call whose `each` is in scope.
    owner: Option<Declared<'s>>,
}

/// Where a reference gets its value.
#[derive(Default)]
struct Definition<'s> {
    /// Such as "set at line 3".
    words: Option<String>,
    next: Option<Scoped<'s>>,
}

struct Tracer<'t, 's> {
    modules: &'s Modules<'s>,
    resolved: &'t Resolved<'s>,
    plan: &'t Plan<'t>,
    /// The instance's address.
    address: &'t str,
    last_file: &'s File<'s>,
    parts: Vec<String>,
    /// The variables on the way that may take their default instead, each with the file and the offset of that.
    fallbacks: Vec<(String, &'s File<'s>, usize)>,
}

impl<'s> Tracer<'_, 's> {
    /// Inside a `dynamic` block, a value that names no input of the module comes from the block's `for_each`.
    fn start(&mut self, declared: Declared<'s>, end: &PathEnd<'s>) -> Option<Scoped<'s>> {
        let (mut expression, mut rest) = (end.expression, end.rest.clone());
        if let Some(dynamic) = end.dynamic {
            let line = self.name_line(declared.file, dynamic.span.start);
            self.parts
                .push(format!("`dynamic \"{}\"` at {line}", dynamic.attribute()));
            let references = expression.map(Expression::references).unwrap_or_default();
            if !references.into_iter().any(is_input) {
                expression = dynamic.body.argument("for_each").map(|for_each| &for_each.value);
                rest.clear();
            }
        }
        Some(Scoped {
            expression: expression?,
            rest,
            depth: self.resolved.calls.len(),
            owner: Some(declared),
        })
    }

    fn finish(mut self) -> Option<String> {
        if self.parts.is_empty() {
            return None;
        }
        let mut text = self.parts.join(", ");
        for (name, file, offset) in std::mem::take(&mut self.fallbacks) {
            text += &format!("; `var.{name}` has a default at {}", self.name_line(file, offset));
        }
        Some(text)
    }

    /// "line 3" in the file that was named last, and "main.tf:3" in any other.
    fn name_line(&mut self, file: &'s File<'s>, offset: usize) -> String {
        let line = file.line_of(offset);
        if file.position == self.last_file.position {
            return format!("line {line}");
        }
        self.last_file = file;
        format!("{}:{line}", file.name)
    }

    fn module(&self, depth: usize) -> &'s Module<'s> {
        match self.resolved.calls.get(depth) {
            Some(call) => call.caller,
            None => self.resolved.module,
        }
    }

    /// Words the expression's most telling reference, and gives the expression behind that.
    fn follow(&mut self, scoped: &Scoped<'s>) -> Option<Scoped<'s>> {
        let function = match &scoped.expression.form {
            Form::Computed { function, .. } => function.as_deref(),
            _ => None,
        };
        let references = self.ranked_references(scoped);
        let Some(first) = references.first() else {
            self.parts
                .push(format!("from `{}(...)`, which plansift does not follow", function?));
            return None;
        };
        let mut steps = first[2..].to_vec();
        // These two keep the keys of the value that they are given.
        if matches!(scoped.expression.form, Form::Reference(_)) || function == Some("merge") {
            steps.extend(scoped.rest.iter().cloned());
        }
        let definition = match (first[0].as_str(), first[1].as_str()) {
            ("var", name) if scoped.depth == 0 => self.root_variable(name, &steps),
            ("var", name) => self.module_variable(name, &steps, scoped.depth),
            ("local", name) => self.local(name, &steps, scoped.depth),
            ("each", _) => self.each(scoped, steps),
            _ => Definition::default(),
        };
        self.parts.push(describe_step(&references, definition.words));
        definition.next
    }

    /// A local that spells out the key in question says the most. Then comes what differs between instances, and then
    /// what the caller gives.
    fn ranked_references(&self, scoped: &Scoped<'s>) -> Vec<&'s Reference> {
        let module = self.module(scoped.depth);
        let has_key = |local: &str| match (module.locals.get(local), scoped.rest.first()) {
            (Some((_, local)), Some(key)) => local.value.part(key).is_some(),
            _ => false,
        };
        let mut references = scoped.expression.references();
        references.retain(|reference| is_input(reference) || names_block(reference, module));
        references.sort_by_key(|reference| match reference[0].as_str() {
            "local" if has_key(&reference[1]) => 0,
            "each" => 1,
            "var" => 2,
            "local" => 3,
            _ => 4,
        });
        references
    }

    fn set_at(
        &mut self,
        file: &'s File<'s>,
        part: Part<'s>,
        depth: usize,
        owner: Option<Declared<'s>>,
    ) -> Definition<'s> {
        Definition {
            words: Some(format!("set at {}", self.name_line(file, part.offset))),
            next: Some(Scoped {
                expression: part.expression,
                rest: part.rest,
                depth,
                owner,
            }),
        }
    }

    fn default_at(&mut self, file: &'s File<'s>, default: &Argument) -> Definition<'s> {
        let line = self.name_line(file, default.name_span.start);
        Definition {
            words: Some(format!("its default, at {line}")),
            next: None,
        }
    }

    fn local(&mut self, name: &str, steps: &[String], depth: usize) -> Definition<'s> {
        match self.module(depth).locals.get(name) {
            Some((file, local)) => self.set_at(file, narrow(local, steps), depth, None),
            None => Definition::default(),
        }
    }

    fn each(&mut self, scoped: &Scoped<'s>, mut steps: Vec<String>) -> Definition<'s> {
        let Some(owner) = scoped.owner else {
            return Definition::default();
        };
        let Some(for_each) = owner.block.body.argument("for_each") else {
            return Definition::default();
        };
        match address::instance_keys(self.address).get(scoped.depth) {
            Some(Some(key)) => steps.insert(0, (*key).to_owned()),
            _ => steps.clear(),
        }
        self.set_at(owner.file, narrow(for_each, &steps), scoped.depth, None)
    }

    /// The `variable` block, if it has a default.
    fn default_of(&self, name: &str, depth: usize) -> Option<(Declared<'s>, &'s Argument)> {
        let declared = *self.module(depth).blocks.get(&format!("var.{name}"))?;
        Some((declared, declared.block.body.argument("default")?))
    }

    fn module_variable(&mut self, name: &str, steps: &[String], depth: usize) -> Definition<'s> {
        let call = self.resolved.calls[depth - 1].declared;
        let default = self.default_of(name, depth);
        let Some(argument) = call.block.body.argument(name) else {
            return match default {
                Some((variable, default)) => self.default_at(variable.file, default),
                None => Definition::default(),
            };
        };
        let part = narrow(argument, steps);
        // A caller that passes null gets the default of a variable that is not nullable.
        if let Some((variable, default)) = default
            && variable.block.body.text("nullable") == Some("false")
            && !part.expression.is_literal()
        {
            self.fallbacks
                .push((name.to_owned(), variable.file, default.name_span.start));
        }
        self.set_at(call.file, part, depth - 1, Some(call))
    }

    fn root_variable(&mut self, name: &str, steps: &[String]) -> Definition<'s> {
        let mut lines = Vec::new();
        for (file, argument) in self.files_that_give(name).into_iter().take(MOST_NAMED) {
            lines.push(self.name_line(file, narrow(argument, steps).offset));
        }
        let planned = self.plan.variables.get(name).get("value");
        let words = match self.default_of(name, 0) {
            _ if !lines.is_empty() => format!("set at {}", lines.join(" or ")),
            Some((variable, default)) if planned.is_null() || default.value.could_be(planned) => {
                return self.default_at(variable.file, default);
            }
            _ => "set outside these files".to_owned(),
        };
        Definition {
            words: Some(words),
            next: None,
        }
    }

    /// The files of variables that give the value that the plan has. Another root module's files do not count. If
    /// Terraform loads some of them by itself, only the last of those does.
    fn files_that_give(&self, name: &str) -> Vec<(&'s File<'s>, &'s Argument)> {
        let planned = self.plan.variables.get(name);
        let root = self.resolved.root.folder;
        let is_automatic = |file: &File| file.folder() == root && file.is_loaded_automatically();
        let mut giving = Vec::new();
        for &file in &self.modules.variable_files {
            let is_foreign = file.folder() != root && self.modules.by_folder.contains_key(file.folder());
            if let Some(argument) = file.body.argument(name)
                && !is_foreign
                && (planned.is_null() && is_automatic(file) || argument.value.could_be(planned.get("value")))
            {
                giving.push((file, argument));
            }
        }
        let automatic = giving.iter().copied().filter(|(file, _)| is_automatic(file));
        match automatic.max_by_key(|(file, _)| (file.name.contains(".auto."), &file.name)) {
            Some(last) => vec![last],
            None => giving,
        }
    }
}

/// Such as "from `var.a` (set at line 3, used with `var.b`)". `definition` is that of the first reference.
fn describe_step(references: &[&Reference], definition: Option<String>) -> String {
    let mut names = Vec::new();
    for reference in references {
        let name = format!("`{}`", spell(reference));
        if names.len() < MOST_NAMED && !names.contains(&name) {
            names.push(name);
        }
    }
    let mut remarks = Vec::from_iter(definition);
    if names.len() > 1 {
        remarks.push(format!("used with {}", quote::list(&names[1..])));
    }
    if remarks.is_empty() {
        return format!("from {}", names[0]);
    }
    format!("from {} ({})", names[0], remarks.join(", "))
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
    let step = |text: &String| text.parse().map_or_else(|_| Step::Key(text.clone()), Step::Index);
    Step::join(&Vec::from_iter(reference.iter().map(step)))
}
