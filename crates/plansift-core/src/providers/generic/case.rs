//! One difference, with all that a general rule may ask about it.

use super::long_text;
use super::shared::{subject, title};
use super::{General, kinds};
use crate::diff::{Difference, equal_but_for_zeros};
use crate::plan::Resource;
use crate::report::{Cause, Effect, Fix, Source, Step};
use crate::sheet::{Context, Draft, Parties, Rule};
use crate::value::Value;

/// One difference that no model has spoken of.
pub(super) struct Case<'c, 'a> {
    pub general: &'c General<'a>,
    pub resource: &'a Resource<'a>,
    pub source: Source,
    pub difference: &'c Difference<'a>,
    /// What the refresh changed in the same attribute.
    pub drifted: &'c [Difference<'a>],
    /// The plan changes some value of the resource that is known, or that the configuration sets.
    pub beside_an_edit: bool,
    pub legacy_sdk: bool,
    pub modelled: bool,
}

/// What the configuration says of one value.
#[derive(Clone, Copy)]
pub(super) enum Written<'a> {
    /// Certainly nothing.
    Unset,
    /// The expression for the value, or for the collection that holds it.
    As(Value<'a>),
    /// The plan has no configuration, or a `dynamic` block may hide the answer.
    Untold,
}

impl<'a> Case<'_, 'a> {
    pub fn cx(&self) -> &Context<'a> {
        &self.general.cx
    }

    /// The top-level attribute.
    pub fn attribute(&self) -> &str {
        self.names().next().unwrap_or_default()
    }

    /// The last name on the path.
    pub fn leaf(&self) -> &str {
        self.names().next_back().unwrap_or_default()
    }

    /// The names on the path, without the indices.
    pub fn names(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.difference.path.iter().filter_map(Step::key)
    }

    /// Both values, if both are strings.
    pub fn texts(&self) -> Option<(&'a str, &'a str)> {
        match (self.difference.before.bare(), self.difference.after.bare()) {
            (Value::Text(before), Value::Text(after)) => Some((before, after)),
            _ => None,
        }
    }

    /// Whether the difference is inside a block of a list.
    pub fn is_nested(&self) -> bool {
        self.difference.path.iter().any(|step| step.key().is_none())
    }

    /// Whether the last name is the provider's, and not a map's key, which says nothing of what the server does.
    pub fn is_argument(&self) -> bool {
        matches!(self.difference.path[..], [_] | [.., Step::Index(_), _])
    }

    /// The path in backticks, with the name of its block where that has one.
    pub fn subject(&self) -> String {
        subject(self.cx(), self.difference)
    }

    /// A finding with its title, its values and, for a long value, its diff.
    pub fn draft(&self, rule: &'static Rule) -> Draft {
        let Difference { before, after, .. } = *self.difference;
        let parties = match (self.source, self.outside_change()) {
            (Source::Plan, Some(drift)) => Parties::planned(drift.before, after).server(Some(before)),
            (Source::Plan, None) => Parties::planned(before, after),
            _ => Parties::refreshed(before, after),
        };
        let draft = Draft::new(rule, self.source, self.difference.path.clone()).title(title(
            self.cx(),
            self.source,
            self.difference,
        ));
        with_diff(draft.values(self.cx(), parties), self.cx(), before, after)
    }

    /// A finding for two ways of writing one value. The provider is still called for it, and on a machine that can
    /// mean a restart.
    pub fn equivalent(&self, rule: &'static Rule, cause: Cause, proven: bool) -> Draft {
        let draft = self.draft(rule).cause(cause, proven);
        match self.source {
            Source::Plan if !self.modelled && kinds::is_machine(self.resource.type_name) => {
                draft.effect(Effect::Unknown).consequence(
                    "The provider is still asked to update the machine, and some providers restart it for that.",
                )
            }
            Source::Plan if proven => draft
                .effect(Effect::None)
                .consequence("Apply sends what the server already has."),
            Source::Plan => draft
                .effect(Effect::Unknown)
                .consequence("Apply sends the new form. That changes nothing if the server takes the two alike."),
            _ => draft
                .effect(Effect::None)
                .consequence("Apply only stores the new form in state."),
        }
    }

    /// What the refresh changed in this very value, if anything that matters.
    pub fn outside_change(&self) -> Option<&Difference<'a>> {
        let planned = self.difference;
        self.drifted.iter().find(|drift| {
            drift.path.iter().filter_map(Step::key).eq(self.names())
                && !equal_but_for_zeros(drift.before, drift.after)
                && equal_but_for_zeros(drift.after, planned.before)
                && (drift.block == planned.block || drift.path == planned.path)
        })
    }

    /// What the configuration says of the value.
    pub fn written(&self) -> Written<'a> {
        let entry = self.cx().plan.configuration.entry(self.resource);
        if entry.is_null() {
            return Written::Untold;
        }
        let (mut expressions, mut planned) = (entry.get("expressions"), self.resource.after);
        let mut steps = self.difference.path.iter();
        while let Some(Step::Key(name)) = steps.next() {
            let here = expressions.get(name);
            planned = planned.get(name);
            match here {
                Value::Null if steps.len() == 0 && !self.may_be_blocks() => return Written::Unset,
                Value::Null => return Written::Untold,
                Value::List(blocks) if blocks.len() == planned.items().len() => {
                    let (Some(&Step::Index(index)), Some(Step::Key(field))) = (steps.next(), steps.clone().next())
                    else {
                        return Written::Untold;
                    };
                    // A set is planned in another order than it is written, so any block that sets the field counts.
                    let sets_it = |block: &Value| block.has(field);
                    let own = blocks.get(index).copied().filter(sets_it);
                    expressions = own
                        .or_else(|| blocks.iter().take(64).copied().find(sets_it))
                        .unwrap_or_default();
                    if expressions.is_null() && blocks.len() > 64 {
                        return Written::Untold;
                    }
                    planned = planned.at(index);
                }
                Value::Map(_) if here.is_empty() || here.has("references") || here.has("constant_value") => {
                    return Written::As(here);
                }
                Value::Map(_) => expressions = here,
                _ => return Written::Untold,
            }
        }
        Written::Untold
    }

    /// Advice to ignore the attribute, where it can be named in HCL.
    pub fn ignore(&self, draft: Draft) -> Draft {
        let attribute = self.attribute();
        if !attribute
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-')
        {
            return draft;
        }
        draft.fix(Fix::ignore_changes(
            &[attribute],
            &format!("every real change to `{attribute}`"),
        ))
    }

    /// Advice to write the value as the server spells it.
    pub fn respell(&self, draft: Draft) -> Draft {
        if self.source != Source::Plan {
            return draft;
        }
        let summary = format!("Write {} as the server has it.", self.subject());
        let literal = self
            .cx()
            .literal(self.difference.before)
            .filter(|text| !draft.secret && text.len() <= 200);
        let plain = self.leaf().chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        draft.fix(match literal {
            Some(literal) if plain => Fix::hcl(summary, format!("{} = {literal}", self.leaf())),
            _ => Fix::advice(summary),
        })
    }

    /// Whether a `dynamic` block, which the plan's configuration leaves out, could have made the value.
    fn may_be_blocks(&self) -> bool {
        let Difference {
            before, after, schema, ..
        } = *self.difference;
        let blocks = |value: Value| match value.bare() {
            Value::List(items) => items.first().is_none_or(|item| matches!(item.bare(), Value::Map(_))),
            _ => false,
        };
        !schema.is_computed() && (blocks(before) || blocks(after))
    }
}

/// Adds the diff of a long value. Values in base64 give way to it, since nobody can read them.
pub(super) fn with_diff(mut draft: Draft, cx: &Context, before: Value, after: Value) -> Draft {
    if draft.secret {
        return draft;
    }
    draft.finding.diff = long_text::changes(cx, before, after);
    let encoded = |value: Value| long_text::decoded(value.str()).is_some();
    if !draft.finding.diff.is_empty() && encoded(before) && encoded(after) {
        draft.finding.values = None;
        draft.finding.title.push_str(" (decoded from base64)");
    }
    draft
}
