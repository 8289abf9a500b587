//! Whether an argument of a nested block is written as a literal or as a reference, so that a fix can keep it so.
//!
//! A plan lists what an expression refers to, and not its text: `var.size` and `var.size * 1024` look alike. So a
//! reference counts as the whole expression only where it has the argument's own value.

use super::Context;
use crate::plan::{Resource, without_keys};
use crate::quote;
use crate::report::Action;
use crate::value::Value;

/// How an argument is written.
pub(crate) enum Argument {
    Literal,
    /// As this reference, or list of references.
    Reference(String),
    /// As an expression whose text the plan does not hold, with what it refers to.
    Expression(Vec<String>),
}

impl Argument {
    /// What stands for the argument's value in a fix. An expression becomes a gap that Terraform refuses, since
    /// anything that it accepted could be pasted in place of the real one.
    pub fn or_literal(&self, literal: String) -> String {
        match self {
            Self::Literal => literal,
            Self::Reference(text) => text.clone(),
            Self::Expression(sources) if sources.is_empty() => "... # keep your expression".to_owned(),
            Self::Expression(sources) => format!("... # keep your expression, with {}", quote::list(sources)),
        }
    }
}

impl<'a> Context<'a> {
    /// Whether a `dynamic` block makes some of these blocks. The plan's configuration leaves those out.
    pub fn has_dynamic_blocks(&self, name: &str) -> bool {
        let is_configured = !self.plan.configuration.entry(self.resource).is_null();
        is_configured && self.expressions().get(name).items().len() != self.after(name).items().len()
    }

    /// How an argument of one of an ordered list of blocks is written. A literal, where the plan does not tell.
    pub fn argument(&self, blocks: &str, index: usize, name: &str) -> Argument {
        let expression = self.expressions().get(blocks).at(index).get(name);
        if expression.is_null() || expression.has("constant_value") || self.has_dynamic_blocks(blocks) {
            return Argument::Literal;
        }
        let references = longest(expression.get("references"));
        let values: Vec<_> = references.iter().map(|one| self.value_of(one)).collect();
        let planned = self.after(blocks).at(index).get(name).bare();
        let is_same = |a: &Value, b: &Value| a == b || a.text().is_some() && a.text() == b.text();
        let is_listed =
            planned.items().len() == values.len() && planned.items().iter().zip(&values).all(|(a, b)| is_same(a, b));
        match &values[..] {
            [] => Argument::Expression(references),
            [value] if is_same(value, &planned) => Argument::Reference(references.concat()),
            _ if is_listed => Argument::Reference(format!("[{}]", references.join(", "))),
            _ => Argument::Expression(references),
        }
    }

    /// The resource whose replacement leaves an argument of one of an ordered list of blocks unknown.
    pub fn replaced_source(&self, blocks: &str, index: usize, name: &str) -> Option<&'a Resource<'a>> {
        if !self.after(blocks).at(index).get(name).holds_unknown() || self.has_dynamic_blocks(blocks) {
            return None;
        }
        let references = self.expressions().get(blocks).at(index).get(name).get("references");
        let &(source, _) = self.follow(self.resource, references).undecided()?;
        (source.action == Action::Replace).then_some(source)
    }

    /// The value of a variable, or of a resource's attribute; null for anything else.
    fn value_of(&self, reference: &str) -> Value<'a> {
        let Some((owner, name)) = reference.rsplit_once('.') else {
            return Value::Null;
        };
        match (owner, self.resource.module) {
            ("var", None) => self.plan.variables.get(name).get("value"),
            ("var", Some(module)) => {
                let call = self.module_call(&format!("{}.", without_keys(module)));
                match call.get("expressions").get(name) {
                    Value::Null => call.get("module").get("variables").get(name).get("default"),
                    given => given.get("constant_value"),
                }
            }
            (_, module) => {
                let address = module.map_or_else(|| owner.to_owned(), |module| format!("{module}.{owner}"));
                let planned = |resource: &Resource<'a>| resource.after.get(name).bare();
                self.instance(&address).map(planned).unwrap_or_default()
            }
        }
    }
}

/// The references as they are written. Terraform lists each one's shorter forms after it.
fn longest(references: Value) -> Vec<String> {
    let mut kept: Vec<String> = Vec::new();
    for reference in references.items().iter().map(|item| item.str()) {
        let rest = kept.last().and_then(|last| last.strip_prefix(reference));
        if !rest.is_some_and(|rest| rest.starts_with(['.', '['])) {
            kept.push(reference.replace(char::is_control, " "));
        }
    }
    kept
}
