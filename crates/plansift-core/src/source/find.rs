//! Follows a path into a resource's block, as far as the block goes.

use super::read::tree::{Block, Body, Expression};
use crate::report::Step;
use crate::value::Value;

/// How far a path leads.
pub(super) struct Place<'s> {
    /// Where the argument starts, or else the nearest block.
    pub offset: usize,
    pub expression: Option<&'s Expression>,
    /// The steps that lead on inside `expression`, which does not spell them out.
    pub rest: Vec<String>,
    /// The innermost `dynamic` block on the way.
    pub dynamic: Option<&'s Block>,
}

/// `values` are those that the path's indices refer to. With `is_gone`, its last index may be of a block that is no
/// longer written.
pub(super) fn place<'s>(resource: &'s Block, path: &[Step], mut values: Value, is_gone: bool) -> Place<'s> {
    let mut place = Place {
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
            let (offset, expression, rest) = narrow(argument.name_span.start, &argument.value, &steps);
            (place.offset, place.expression, place.rest) = (offset, Some(expression), rest.to_vec());
            break;
        }
        values = values.get(name);
        let (chosen, after) = match after {
            [Step::Index(index), after @ ..] => {
                let chosen = choose(&blocks, values, *index, is_gone && after.is_empty());
                values = values.at(*index);
                (chosen, after)
            }
            _ => (blocks.first().copied(), after),
        };
        let Some(block) = chosen else { break };
        place.offset = block.span.start;
        if block.is_dynamic() {
            place.dynamic = Some(block);
        }
        (body, rest) = (block.content(), after);
    }
    place
}

/// Goes into an object or a list for as long as it spells out the steps, and gives the steps that are left.
pub(super) fn narrow<'s, 'p>(
    mut offset: usize,
    mut expression: &'s Expression,
    mut steps: &'p [String],
) -> (usize, &'s Expression, &'p [String]) {
    while let [step, rest @ ..] = steps {
        match expression.part(step) {
            Some(part) => (offset, expression) = part,
            // JSON writes a lone block as an object.
            None if step == "0" && rest.first().is_some_and(|key| expression.part(key).is_some()) => {}
            None => break,
        }
        steps = rest;
    }
    (offset, expression, steps)
}

fn step_text(step: &Step) -> String {
    match step {
        Step::Key(key) => key.clone(),
        Step::Index(index) => index.to_string(),
    }
}

/// Whether a block's literals are those of an element of the plan. Lists are left out, since a set has its own order.
pub(super) fn describes(body: &Body, element: Value) -> bool {
    let singles = body.arguments.iter().filter(|argument| argument.value.text().is_some());
    !element.is_null()
        && singles
            .into_iter()
            .all(|own| own.value.could_be(element.get(&own.name)))
}

/// The block that gives an element of a list. A plan sorts a set, so the values count for more than the position.
fn choose<'s>(blocks: &[&'s Block], list: Value, index: usize, is_gone: bool) -> Option<&'s Block> {
    let by_position = by_position(blocks, list.items().len(), index);
    let fits = |block: &&Block| describes(block.content(), list.at(index));
    if let Some(block) = by_position.filter(fits) {
        return Some(block);
    }
    // Of several that fit, the one that says the most is the likeliest.
    let fitting = blocks.iter().copied().filter(fits).rev();
    let by_values = fitting.max_by_key(|block| (!block.is_dynamic(), block.body.arguments.len()));
    if is_gone { by_values } else { by_values.or(by_position) }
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
