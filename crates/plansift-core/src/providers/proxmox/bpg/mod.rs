//! bpg/proxmox. Its update checks the boot order, sends every setting in one call, moves and grows disks, and last
//! restarts the VM. The restart follows the plan's difference, and not the server's need.

mod attach;
mod blocks;
mod cloud_init;
mod disk_rules;
mod disks;
mod inherited;
mod lifecycle;
mod nics;
mod power;
mod releases;
mod removal;
mod resize;
mod restart;
mod table;
mod unseen;

pub(super) use releases::TABLE as RELEASES;
pub(super) use table::{FILE, STEP_RULES, VM};
