//! How the provider and the server treat a VM's disks, NICs and aliases.
//!
//! [`read`] is a refresh and [`Run`] is an apply. Findings, outcomes and the trial of each fix all come from these two.

mod apply;
mod attach;
mod conditions;
mod device;
mod field;
mod read;
#[cfg(test)]
mod tests;

pub(super) use apply::{Act, Failure, Run};
pub(super) use attach::{Refusal, free_target};
pub(super) use conditions::Conditions;
pub(super) use device::{Block, Device, Lists, Machine, NO_ID, Power};
pub(super) use field::{Field, Fields, Kind, UNKNOWN, groups};
pub(super) use read::{read, settled};
