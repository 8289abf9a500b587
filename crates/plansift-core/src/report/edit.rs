//! What a fix changes in the user's configuration. A patch is made from these, and never from a fix's words.

use super::Step;

/// An argument's name with its value as an HCL literal.
pub(crate) type Literal = (String, String);

/// One mechanical edit. All but a move are made in the block of the finding's resource.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum Edit {
    /// Gives an argument, or a key of a map, this literal. An index in the path refers to the planned values.
    Set { path: Vec<Step>, literal: String },
    /// Removes an argument or a nested block.
    Remove { path: Vec<Step> },
    /// Adds a block of a kind that the resource has none of.
    AddBlock { name: String, arguments: Vec<Literal> },
    /// Makes the blocks of an ordered list read as given. One that no entry continues is removed.
    Arrange { name: String, blocks: Vec<Arranged> },
    /// Merges attributes into `ignore_changes`.
    Ignore { attributes: Vec<String> },
    /// Adds a `moved` block to the root module.
    Move { from: String, to: String },
}

/// One block of an [`Edit::Arrange`].
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Arranged {
    /// The position of the configured block that it continues; nothing for a new block.
    pub continues: Option<usize>,
    pub set: Vec<Literal>,
    pub remove: Vec<String>,
}

impl Edit {
    pub fn is_move(&self) -> bool {
        matches!(self, Self::Move { .. })
    }

    /// The resource's attributes that it bears on.
    pub fn attributes(&self) -> Vec<&str> {
        match self {
            Self::Set { path, .. } | Self::Remove { path } => match path.first() {
                Some(Step::Key(name)) => vec![name],
                _ => Vec::new(),
            },
            Self::AddBlock { name, .. } | Self::Arrange { name, .. } => vec![name],
            Self::Ignore { attributes } => attributes.iter().map(String::as_str).collect(),
            Self::Move { .. } => Vec::new(),
        }
    }
}
