//! XML text to trees.

use bumpalo::Bump;
use quick_xml::events::{BytesStart, Event};

use crate::value::Node;

/// Every document in `text`.
pub(super) fn parse<'a>(text: &'a str, arena: &'a Bump) -> Vec<Node<'a>> {
    let mut reader = quick_xml::Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let (mut open, mut nodes) = (Vec::<(&str, usize)>::new(), Vec::new());
    let mut content = String::new();
    loop {
        match reader.read_event() {
            Ok(Event::Start(tag)) => {
                open.push((arena.alloc_str(tag.name().as_ref()), nodes.len()));
                attributes(&tag, &mut nodes, arena);
                content.clear();
            }
            Ok(Event::Text(part)) if !part.trim().is_empty() => content.push_str(&part),
            Ok(Event::CData(part)) => content.push_str(&part),
            Ok(Event::End(_)) => {
                let Some((name, first)) = open.pop() else { return nodes };
                let node = Node::new(name, arena.alloc_str(&content), arena.alloc_slice_copy(&nodes[first..]));
                nodes.truncate(first);
                nodes.push(node);
                content.clear();
            }
            Ok(Event::Eof) | Err(_) => return nodes,
            Ok(_) => {}
        }
    }
}

fn attributes<'a>(tag: &BytesStart, nodes: &mut Vec<Node<'a>>, arena: &'a Bump) {
    for attribute in tag.attributes().flatten() {
        let name: &str = attribute.key.as_ref();
        nodes.push(Node::new(arena.alloc_str(&format!("@{name}")), arena.alloc_str(&attribute.value), &[]));
    }
}
