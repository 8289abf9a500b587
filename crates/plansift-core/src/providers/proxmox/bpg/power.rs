//! Whether the VM runs, and whether the provider may restart it.

use crate::engine::{Change, Context, Step};
use crate::providers::proxmox::server::steps;
use crate::value::Value;

/// Plan text hides these flags where they stay the same, and all of them are true by default.
fn is_on(flag: Value) -> bool {
    !matches!(flag.bare(), Value::Bool(false))
}

pub(super) fn runs(cx: &Context) -> bool {
    is_on(cx.before("started")) && !cx.before("template").is_true()
}

pub(super) fn will_run(cx: &Context) -> bool {
    is_on(cx.after("started")) && !cx.after("template").is_true()
}

/// Whether `reboot_after_update = false` keeps the provider from stopping a VM that runs.
pub(super) fn may_not_stop(cx: &Context) -> bool {
    runs(cx) && !is_on(cx.after("reboot_after_update"))
}

/// Whether the provider stops the VM before it sends anything: for the TPM, or to make the cloud-init drive anew.
pub(super) fn stops_first(change: &Change) -> bool {
    let is_drive = change.path.len() == 3 && matches!(change.leaf(), "interface" | "datastore_id" | "file_format");
    change.attribute() == "tpm_state" || change.attribute() == "initialization" && is_drive
}

/// The failure of a step for which the VM has to stop.
pub(super) fn stop_forbidden(purpose: &str, cx: &Context) -> Step {
    let consequence = format!(
        "The provider has to stop the VM to {purpose}, and `reboot_after_update = false` makes it fail instead."
    );
    Step::error("Fails, since `reboot_after_update` is false.")
        .consequence(consequence)
        .fixes([steps::allow_restart("reboot_after_update", cx)])
}
