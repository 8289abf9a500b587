//! Whether two records of one object tell the same story.

use crate::value::Node;

/// XML, JSON and YAML order their elements differently and spell an empty one differently, so neither counts.
pub(super) fn agree(a: Node, b: Node, volatile: &[&str]) -> bool {
    let (left, right) = (telling(a, volatile), telling(b, volatile));
    a.name() == b.name()
        && a.text() == b.text()
        && left.len() == right.len()
        && left.into_iter().zip(right).all(|(a, b)| agree(a, b, volatile))
}

fn telling<'a>(node: Node<'a>, volatile: &[&str]) -> Vec<Node<'a>> {
    let mut children: Vec<_> = node
        .children()
        .filter(|child| !volatile.contains(&child.name()) && !is_blank(*child))
        .collect();
    // The sort is stable, so repeated elements keep their order.
    children.sort_by_key(|child| child.name());
    children
}

fn is_blank(node: Node) -> bool {
    node.text().is_empty() && node.children().all(is_blank)
}
