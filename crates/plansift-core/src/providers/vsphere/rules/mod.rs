//! Why each change to a VM is in the plan.

pub(super) mod clone;
pub(super) mod defaults;
pub(super) mod disk_format;
pub(super) mod disks;
pub(super) mod guest_data;
pub(super) mod labels;
pub(super) mod modes;
pub(super) mod nics;
pub(super) mod refused;
pub(super) mod server_values;
pub(super) mod side_effects;
