//! The server: its records, and what it does with an update, whichever provider sends it.

pub(super) mod commands;
pub(super) mod drive;
pub(super) mod hotplug;
pub(super) mod keys;
pub(super) mod records;
pub(super) mod steps;
pub(super) mod text;
pub(super) mod vm;
