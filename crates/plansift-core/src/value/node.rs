//! The tree of a server's record, whichever of XML, JSON and YAML it came in.

use bumpalo::Bump;

/// One element of a record. A JSON array becomes repeated children, and an XML attribute a child named `@name`.
///
/// Looking up a child that is absent gives an empty node, so that a chain of look-ups needs no checks.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Node<'a> {
    name: &'a str,
    text: &'a str,
    /// By reference, so that the records of a pool can share the many elements that they have in common.
    children: &'a [&'a Node<'a>],
}

impl<'a> Node<'a> {
    pub fn new(name: &'a str, text: &'a str, children: &'a [&'a Node<'a>]) -> Self {
        Self { name, text, children }
    }

    /// As [`Node::new`], with children that are not in the arena yet.
    pub fn holding(name: &'a str, text: &'a str, children: &[Node<'a>], arena: &'a Bump) -> Self {
        Self::new(
            name,
            text,
            arena.alloc_slice_fill_iter(arena.alloc_slice_copy(children).iter()),
        )
    }

    pub fn name(self) -> &'a str {
        self.name
    }

    /// The element's own text. It is not masked.
    pub fn text(self) -> &'a str {
        self.text
    }

    /// False for the result of a failed look-up.
    pub fn exists(self) -> bool {
        !self.name.is_empty() || !self.children.is_empty()
    }

    pub fn children(self) -> impl DoubleEndedIterator<Item = Node<'a>> + Clone {
        self.children.iter().map(|child| **child)
    }

    /// Whether it holds other elements rather than a value.
    pub fn is_section(self) -> bool {
        !self.children.is_empty()
    }

    /// Every child with this name.
    pub fn all(self, name: &str) -> impl Iterator<Item = Node<'a>> + Clone {
        self.children().filter(move |child| super::same_text(child.name, name))
    }

    /// The first child with this name.
    pub fn child(self, name: &str) -> Node<'a> {
        self.all(name).next().unwrap_or_default()
    }

    /// The first element at the end of a path such as `TEMPLATE/OS/ARCH`.
    pub fn at(self, path: &str) -> Node<'a> {
        // `split` takes longer to start than these short paths take to walk.
        match path.bytes().position(|byte| byte == b'/') {
            Some(slash) => self.child(&path[..slash]).at(&path[slash + 1..]),
            None => self.child(path),
        }
    }

    /// Every element at the end of a path, however often each step repeats.
    pub fn all_at(self, path: &str) -> Vec<Node<'a>> {
        let mut found = vec![self];
        for step in path.split('/').filter(|step| !step.is_empty()) {
            found = found.into_iter().flat_map(|node| node.all(step)).collect();
        }
        found
    }

    /// The child with this name in any case, unless there are several.
    pub fn only_child(self, name: &str) -> Node<'a> {
        let mut found = self.children().filter(|child| child.name.eq_ignore_ascii_case(name));
        match (found.next(), found.next()) {
            (Some(only), None) => only,
            _ => Node::default(),
        }
    }

    /// The text at the end of a path, or `""`.
    pub fn str(self, path: &str) -> &'a str {
        self.at(path).text
    }

    /// The whole number at the end of a path.
    pub fn int(self, path: &str) -> Option<i64> {
        self.str(path).trim().parse().ok()
    }
}
