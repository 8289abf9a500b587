//! Telmate/proxmox from 3.0.1. Any update sends the whole configuration, removes each slot and NIC that it lacks, and
//! reboots the VM if the server then has anything pending.

mod blocks;
mod create;
mod disk_rules;
mod disks;
mod moves;
mod nics;
mod noise;
mod power;
mod reboot;
mod releases;
mod renamed;
mod table;

pub(super) use releases::TABLE as RELEASES;
pub(super) use table::{STEP_RULES, VM};
