//! Follows a path into a resource's block, as far as the block goes.

use super::read::tree::{Argument, Block, Body, Expression};
use crate::report::Step;
use crate::value::Value;

/// How far a path leads.
pub(super) struct PathEnd<'s> {
    /// Where the argument starts, or else the nearest block.
    pub offset: usize,
    pub expression: Option<&'s Expression>,
    /// The steps that lead on inside `expression`, which does not spell them out.
    pub rest: Vec<String>,
    /// The innermost `dynamic` block on the way.
    pub dynamic: Option<&'s Block>,
}

/// `values` are those that the path's indices refer to. With `is_removal`, its last index may be of a block that is no
/// longer written.
pub(super) fn follow<'s>(resource: &'s Block, path: &[Step], mut values: Value, is_removal: bool) -> PathEnd<'s> {
    let mut end = PathEnd {
        offset: resource.span.start,
        expression: None,
        rest: Vec::new(),
        dynamic: None,
    };
    let (mut body, mut rest) = (&resource.body, path);
    while let [Step::Key(name), after @ ..] = rest {
        let blocks = body.blocks_of(name);
        if let Some(argument) = body.argument(name) {
            let steps: Vec<_> = after.iter().map(step_text).collect();
            let part = narrow(argument, &steps);
            end.offset = part.offset;
            end.expression = Some(part.expression);
            end.rest = part.rest;
            break;
        }
        values = values.get(name);
        let (chosen, after) = match after {
            [Step::Index(index), after @ ..] => {
                let chosen = choose(&blocks, values, *index, is_removal && after.is_empty());
                values = values.at(*index);
                (chosen, after)
            }
            _ => (blocks.first().copied(), after),
        };
        let Some(block) = chosen else { break };
        end.offset = block.span.start;
        if block.is_dynamic() {
            end.dynamic = Some(block);
        }
        (body, rest) = (block.content(), after);
    }
    end
}

/// The innermost part of an argument's value that some steps lead to.
pub(super) struct Part<'s> {
    pub offset: usize,
    pub expression: &'s Expression,
    /// The steps that `expression` does not spell out.
    pub rest: Vec<String>,
}

/// Goes into an object or a list for as long as it spells out the steps.
pub(super) fn narrow<'s>(argument: &'s Argument, mut steps: &[String]) -> Part<'s> {
    let (mut offset, mut expression) = (argument.name_span.start, &argument.value);
    while let [step, rest @ ..] = steps {
        match expression.part(step) {
            Some(part) => (offset, expression) = part,
            // JSON writes a lone block as an object.
            None if step == "0" && rest.first().is_some_and(|key| expression.part(key).is_some()) => {}
            None => break,
        }
        steps = rest;
    }
    Part {
        offset,
        expression,
        rest: steps.to_vec(),
    }
}

fn step_text(step: &Step) -> String {
    match step {
        Step::Key(key) => key.clone(),
        Step::Index(index) => index.to_string(),
    }
}

/// Whether a block's literals are those of an element of the plan. Lists are left out, since a set has its own order.
pub(super) fn describes(body: &Body, element: Value) -> bool {
    let mut scalars = body.arguments.iter().filter(|argument| argument.value.text().is_some());
    !element.is_null() && scalars.all(|own| own.value.could_be(element.get(&own.name)))
}

/// The block that gives an element of a list. A plan sorts a set, so the values count for more than the position.
fn choose<'s>(blocks: &[&'s Block], list: Value, index: usize, is_removal: bool) -> Option<&'s Block> {
    let by_position = by_position(blocks, list.items().len(), index);
    let fits = |block: &&Block| describes(block.content(), list.at(index));
    if let Some(block) = by_position.filter(fits) {
        return Some(block);
    }
    // Of several that fit, the one that says the most is the likeliest.
    let fitting = blocks.iter().copied().filter(fits).rev();
    let by_values = fitting.max_by_key(|block| (!block.is_dynamic(), block.body.arguments.len()));
    if is_removal {
        by_values
    } else {
        by_values.or(by_position)
    }
}

/// The static blocks before the first `dynamic` one, and after the last, have known positions.
fn by_position<'s>(blocks: &[&'s Block], length: usize, index: usize) -> Option<&'s Block> {
    let Some(first_dynamic) = blocks.iter().position(|block| block.is_dynamic()) else {
        return blocks.get(index).copied();
    };
    let trailing = blocks.iter().rev().take_while(|block| !block.is_dynamic()).count();
    let from_end = length.saturating_sub(index);
    if index >= first_dynamic && (1..=trailing).contains(&from_end) {
        return Some(blocks[blocks.len() - from_end]);
    }
    Some(blocks[index.min(first_dynamic)])
}
