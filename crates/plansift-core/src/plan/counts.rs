//! How many resources a plan adds, changes, destroys and imports.

use std::fmt;

use super::Resource;
use crate::report::Action;

/// The figures of a summary line. Only OpenTofu counts what it forgets, so that is not compared.
#[derive(Clone, Copy, PartialEq, Default)]
pub(crate) struct Counts {
    add: usize,
    change: usize,
    destroy: usize,
    import: usize,
}

impl Counts {
    pub fn of_summary(line: &str) -> Option<Self> {
        let figures = line.strip_prefix("Plan:")?;
        let count = |verb: &str| figures.split_once(verb)?.0.rsplit(' ').next()?.parse().ok();
        let import = count(" to import").unwrap_or_default();
        Some(Self {
            add: count(" to add")?,
            change: count(" to change")?,
            destroy: count(" to destroy")?,
            import,
        })
    }

    pub fn of(resources: &[Resource]) -> Self {
        let count = |test: fn(&Resource) -> bool| {
            resources
                .iter()
                .filter(|r| r.deferred.is_none() && !r.is_data && test(r))
                .count()
        };
        Self {
            add: count(|r| matches!(r.action, Action::Create | Action::Replace)),
            change: count(|r| r.action == Action::Update),
            destroy: count(|r| r.action == Action::Delete || r.action == Action::Replace && !r.forgets_old),
            import: count(|r| r.importing),
        }
    }
}

impl fmt::Display for Counts {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self {
            add,
            change,
            destroy,
            import,
        } = *self;
        if import > 0 {
            write!(f, "{import} to import, ")?;
        }
        write!(f, "{add} to add, {change} to change and {destroy} to destroy")
    }
}
