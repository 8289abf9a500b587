//! A VM or a template in OpenNebula's own syntax, from `onevm show --all`, `onetemplate show` or the web interface.
//!
//! It becomes an excerpt of the XML record: an element that it lacks at the top is unknown, not absent.

mod show;
mod syntax;

use std::hash::BuildHasher as _;

use bumpalo::Bump;

use super::clues;
use crate::evidence::EXCERPT;
use crate::syntax::lines::Lines;
use crate::value::Node;

/// A template has a vector or its memory among this many attributes. Environment variables have neither.
const MOST_BEFORE_SIGN: usize = 24;
/// The root of a few attributes that are no whole template, and so prove nothing.
const SNIPPET: &str = "(snippet)";

pub(super) fn take<'a>(lines: &mut Lines<'a>, arena: &'a Bump) -> Option<Node<'a>> {
    take_shown(lines, arena).or_else(|| take_bare(lines, arena))
}

/// The whole output of `show`. Without `--all`, that of a VM lacks the devices, and is left as a table.
fn take_shown<'a>(lines: &mut Lines<'a>, arena: &'a Bump) -> Option<Node<'a>> {
    let mut ahead = *lines;
    let mut heading = show::take(&mut ahead, arena)?;
    let attributes = syntax::take(&mut ahead, usize::MAX, arena);
    let template = Node::holding("TEMPLATE", "", &attributes.nodes, arena);
    if attributes.is_cut || !template.is_section() || heading.is_vm && !is_whole_vm(template) {
        return None;
    }
    *lines = ahead;
    heading.elements.push(template);
    Some(excerpt(heading.is_vm, heading.elements, arena))
}

fn take_bare<'a>(lines: &mut Lines<'a>, arena: &'a Bump) -> Option<Node<'a>> {
    let start = *lines;
    let first = syntax::take(&mut start.clone(), MOST_BEFORE_SIGN, arena).nodes;
    if !first.iter().any(|node| node.is_section() || node.name() == "MEMORY") {
        return None;
    }
    let attributes = syntax::take(lines, usize::MAX, arena);
    let template = Node::holding("TEMPLATE", "", &attributes.nodes, arena);
    let is_vm = is_of_vm(template);
    let has_capacity = template.child("CPU").exists() && template.child("MEMORY").exists();
    if attributes.is_cut || !has_capacity || is_vm && !is_whole_vm(template) {
        return Some(Node::holding(SNIPPET, "", &[template], arena));
    }
    let mut elements = vec![template];
    if template.int("VMID").is_some() {
        elements.push(Node::new("ID", template.str("VMID"), &[]));
    } else {
        // The evidence keeps records apart by their ids.
        let text = &start.rest()[..start.rest().len() - lines.rest().len()];
        let digest = rustc_hash::FxBuildHasher.hash_one(text.trim()) & 0xff_ffff;
        elements.push(Node::new("ID", arena.alloc_str(&format!("(no id, {digest:06x})")), &[]));
        let held = if is_vm {
            clues::in_vm(template)
        } else {
            clues::in_template()
        };
        elements.extend(
            held.iter()
                .map(|clue| Node::new(clues::ELEMENT, arena.alloc_str(clue), &[])),
        );
    }
    Some(excerpt(is_vm, elements, arena))
}

/// The server numbers the devices of a VM, and not those of a template.
fn is_of_vm(template: Node) -> bool {
    let marks = [
        "VMID",
        "AUTOMATIC_REQUIREMENTS",
        "DISK/DISK_ID",
        "NIC/NIC_ID",
        "CONTEXT/DISK_ID",
    ];
    marks.iter().any(|path| template.at(path).exists())
}

fn is_whole_vm(template: Node) -> bool {
    let has_devices = template.child("DISK").exists() || template.child("NIC").exists();
    has_devices && template.child("MEMORY").exists()
}

fn excerpt<'a>(is_vm: bool, mut elements: Vec<Node<'a>>, arena: &'a Bump) -> Node<'a> {
    elements.push(Node::new(EXCERPT, "", &[]));
    Node::holding(if is_vm { "VM" } else { "VMTEMPLATE" }, "", &elements, arena)
}
