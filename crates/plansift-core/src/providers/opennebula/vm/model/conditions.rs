//! What stays the same while a VM's devices are read and changed.

use bumpalo::Bump;

use super::device::Block;
use crate::engine::Release;
use crate::evidence::Evidence;

#[derive(Clone, Copy)]
pub(crate) struct Conditions<'a> {
    pub release: Release<'a>,
    /// For the records of images and networks.
    pub evidence: &'a Evidence<'a>,
    pub arena: &'a Bump,
    /// `template_disk`, `template_nic` and `template_nic_alias`.
    pub inherited: [&'a [Block<'a>]; 3],
    pub keep_nic_order: bool,
    pub is_router: bool,
    /// The server hands out an address again as soon as it is given back.
    pub reuses_addresses: bool,
}
