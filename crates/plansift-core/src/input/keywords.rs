//! The blocks that a file of configuration is made of.

/// Each keyword that starts a block at the top of a file, with the number of its labels.
pub(crate) const TOP_LEVEL_BLOCKS: [(&str, usize); 13] = [
    ("resource", 2),
    ("data", 2),
    ("ephemeral", 2),
    ("module", 1),
    ("variable", 1),
    ("output", 1),
    ("provider", 1),
    ("check", 1),
    ("terraform", 0),
    ("locals", 0),
    ("moved", 0),
    ("import", 0),
    ("removed", 0),
];
