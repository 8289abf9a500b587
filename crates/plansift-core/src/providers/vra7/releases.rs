//! The releases whose source was read. They all behave alike.

use crate::engine::{ReleaseTable, Rule, Version};

pub(super) const TABLE: ReleaseTable = ReleaseTable {
    known: &[Version(3, 0, 2), Version(3, 0, 15)],
    // In 1.x a component's block held its machine's address, which has since moved to `instances`.
    removed: &[("deployment", "resource_configuration", "ip_address", Version(3, 0, 2))],
    ..ReleaseTable::PLAIN
};

/// The rest of a rule of this provider.
pub(super) const ENTRY: Rule = Rule {
    versions: "3.0.2 to 3.0.15",
    ..Rule::PLAIN
};
