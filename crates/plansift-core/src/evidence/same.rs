//! Whether two records of one object tell the same story.

use crate::value::Node;

/// Elements that change from minute to minute, or that a pool shortens, and that no rule reads.
const VOLATILE: [&str; 3] = ["MONITORING", "LAST_POLL", "HISTORY_RECORDS"];

/// XML, JSON and YAML order their elements differently and spell an empty one differently, so neither counts.
pub(super) fn agree(a: Node, b: Node) -> bool {
    let (left, right) = (telling(a), telling(b));
    a.name() == b.name()
        && a.text() == b.text()
        && left.len() == right.len()
        && left.into_iter().zip(right).all(|(a, b)| agree(a, b))
}

fn telling(node: Node) -> Vec<Node> {
    let mut children: Vec<_> = node
        .children()
        .filter(|child| !VOLATILE.contains(&child.name()) && !is_blank(*child))
        .collect();
    // The sort is stable, so repeated elements keep their order.
    children.sort_by_key(|child| child.name());
    children
}

fn is_blank(node: Node) -> bool {
    node.text().is_empty() && node.children().all(is_blank)
}
