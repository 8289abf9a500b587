//! The grammar of a template: `NAME = value`, and `NAME = [ NAME = value, ... ]`.

use bumpalo::Bump;
use rustc_hash::FxHashSet;

use crate::syntax::lines::{Lines, is_elision};
use crate::value::Node;

/// The attributes that follow each other in a text.
#[derive(Default)]
pub(super) struct Attributes<'a> {
    pub nodes: Vec<Node<'a>>,
    /// Some are left out or cannot be read.
    pub is_cut: bool,
}

/// Takes at most `most` attributes. It stops at a line that starts none, and at the start of another template.
pub(super) fn take<'a>(lines: &mut Lines<'a>, most: usize, arena: &'a Bump) -> Attributes<'a> {
    let mut attributes = Attributes::default();
    let mut single = FxHashSet::default();
    let mut ahead = *lines;
    while attributes.nodes.len() < most {
        let Some((node, rest)) = attribute(ahead.rest(), arena) else {
            let is_broken = |line| is_elision(line) || after_name(line).is_some();
            attributes.is_cut |= !attributes.nodes.is_empty() && ahead.peek().is_some_and(is_broken);
            break;
        };
        let occurs_once = !node.is_section() || node.name() == "CONTEXT";
        if occurs_once && !single.insert(node.name()) {
            break;
        }
        attributes.nodes.push(node);
        ahead = Lines::new(rest);
        *lines = ahead;
        while let Some(line) = ahead.take_if(is_filler) {
            attributes.is_cut |= is_elision(line);
        }
    }
    attributes
}

fn is_filler(line: &str) -> bool {
    line.trim().is_empty() || line.trim_start().starts_with('#') || is_elision(line)
}

/// The attribute that starts a text and ends a line, and the lines after it.
fn attribute<'a>(text: &'a str, arena: &'a Bump) -> Option<(Node<'a>, &'a str)> {
    let (name, rest) = after_name(text)?;
    let (node, rest) = match rest.strip_prefix('[') {
        Some(inside) => vector(name, inside, arena)?,
        None => single(name, rest, arena)?,
    };
    let (end_of_line, rest) = rest.split_once('\n').unwrap_or((rest, ""));
    let end_of_line = end_of_line.trim();
    (end_of_line.is_empty() || end_of_line.starts_with('#')).then_some((node, rest))
}

/// The name at the start of a text, and what follows its `=`. The server prints every name in capitals, which tells
/// a template from a configuration.
fn after_name(text: &str) -> Option<(&str, &str)> {
    let text = text.trim_start_matches([' ', '\t']);
    if !text.starts_with(|c: char| c.is_ascii_uppercase()) {
        return None;
    }
    let rest = text.trim_start_matches(|c: char| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_');
    let value = rest.trim_start_matches([' ', '\t']).strip_prefix('=')?;
    Some((&text[..text.len() - rest.len()], value.trim_start_matches([' ', '\t'])))
}

fn vector<'a>(name: &'a str, mut rest: &'a str, arena: &'a Bump) -> Option<(Node<'a>, &'a str)> {
    let mut members = Vec::new();
    loop {
        rest = rest.trim_start();
        if let Some(after) = rest.strip_prefix(']') {
            return Some((Node::holding(name, "", &members, arena), after));
        }
        let (key, value) = after_name(rest)?;
        let (member, after) = single(key, value, arena)?;
        members.push(member);
        rest = after.trim_start();
        if !rest.starts_with(']') {
            rest = rest.strip_prefix(',')?;
        }
    }
}

/// A quoted value may take several lines, and its only escape is `\"`.
fn single<'a>(name: &'a str, text: &'a str, arena: &'a Bump) -> Option<(Node<'a>, &'a str)> {
    let Some(inside) = text.strip_prefix('"') else {
        let end = text.find(|c: char| c.is_whitespace() || "=#,[]".contains(c));
        let (value, rest) = text.split_at(end.unwrap_or(text.len()));
        return Some((Node::new(name, value, &[]), rest));
    };
    let mut quotes = inside.match_indices('"').map(|(at, _)| at);
    let end = quotes.find(|at| !inside[..*at].ends_with('\\'))?;
    let mut value = &inside[..end];
    if value.contains('"') {
        value = arena.alloc_str(&value.replace("\\\"", "\""));
    }
    Some((Node::new(name, value, &[]), &inside[end + 1..]))
}
