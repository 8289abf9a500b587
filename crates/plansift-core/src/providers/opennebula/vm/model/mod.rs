//! How the provider and the server treat a VM's disks, NICs and aliases.
//!
//! [`read`] is a refresh and [`Run`] is an apply. Findings, outcomes and the trial of each fix all come from these two.

mod apply;
mod attach;
mod device;
mod field;
mod read;
#[cfg(test)]
mod tests;

pub(super) use apply::{Act, Failure, Run};
pub(super) use attach::{Refusal, free_target};
pub(super) use device::{Block, Device, Lists, Machine, Power};
pub(super) use field::{Field, Fields, Kind, UNKNOWN, groups};
pub(super) use read::{read, settled};

use bumpalo::Bump;

use crate::evidence::Evidence;
use crate::providers::opennebula::releases::Version;

/// What stays the same while a VM's devices are read and changed.
#[derive(Clone, Copy)]
pub(super) struct Setting<'a> {
    pub version: Version,
    /// For the records of images and networks.
    pub evidence: &'a Evidence<'a>,
    pub arena: &'a Bump,
    /// `template_disk`, `template_nic` and `template_nic_alias`.
    pub inherited: &'a Lists<'a>,
    pub keep_nic_order: bool,
    pub is_router: bool,
}
