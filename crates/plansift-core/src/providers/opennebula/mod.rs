//! The OpenNebula provider, 0.1.0 to 1.5.0, and its server.

mod common;
mod objects;
mod records;
mod releases;
mod vm;

use crate::engine::Provider;

pub(super) static PROVIDER: Provider = Provider {
    name: "opennebula",
    title: "OpenNebula",
    sources: &["opennebula/opennebula"],
    releases: releases::TABLE,
    specs: &[vm::SPECS, objects::SPECS],
    other_rules: &[vm::OTHER_RULES, vm::NEW_BLOCK_RULES, objects::OTHER_RULES],
    read_records: records::read,
};
