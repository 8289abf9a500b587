//! What the log of an apply says.

/// One run of `terraform apply`.
#[derive(Default, Clone)]
pub(crate) struct ApplyLog<'a> {
    pub events: Vec<Event<'a>>,
    pub errors: Vec<LoggedError<'a>>,
}

/// A line such as `ADDRESS: Destruction complete after 15s`.
#[derive(Clone, Copy)]
pub(crate) struct Event<'a> {
    pub address: &'a str,
    pub deposed: Option<&'a str>,
    pub operation: Operation,
    pub is_complete: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Operation {
    Create,
    Modify,
    Destroy,
}

#[derive(Clone)]
pub(crate) struct LoggedError<'a> {
    /// What follows `Error:` on its line.
    pub summary: &'a str,
    /// The text under it, in one line. It is not masked.
    pub detail: String,
    /// The resource that it names. Before 0.15 an error names only a block.
    pub address: Option<&'a str>,
    /// The type and the name of that block.
    pub block: Option<(&'a str, &'a str)>,
}
