//! Whether the VM runs, and the shutdown that begins an update.

use super::releases::has_old_update;
use crate::engine::{Change, Context, Does, Harm, Stage, Step, Turn};
use crate::providers::proxmox::server::steps;
use crate::value::Value;

/// The stage of the cloud-init values, for which the provider shuts the VM down before anything else.
pub(super) static STAGE: Stage = Stage::by(shut_down).always();

pub(super) const RESTARTS: &str = "Apply shuts the VM down and starts it again.";

/// `power_state` wins over the older `vm_state`, and a VM runs unless one of them says otherwise.
fn is_on(side: Value) -> bool {
    let mut states = ["power_state", "vm_state"].into_iter().map(|name| side.get(name).str());
    states.find(|state| !state.is_empty()) != Some("stopped")
}

pub(super) fn runs(cx: &Context) -> bool {
    is_on(cx.resource.before)
}

pub(super) fn will_run(cx: &Context) -> bool {
    is_on(cx.resource.after)
}

pub(super) fn may_reboot(cx: &Context) -> bool {
    !matches!(cx.after("automatic_reboot").bare(), Value::Bool(false))
}

pub(super) fn only_warns(cx: &Context) -> bool {
    has_old_update(cx) || cx.after("automatic_reboot_severity").str() == "warning"
}

/// Whether this is a cloud-init change for which the provider wants the VM off.
pub(super) fn needs_stop(change: &Change, cx: &Context) -> bool {
    let is_cloud_init = change.write(cx).stage() == Some(&STAGE) && !is_switch(change);
    is_cloud_init && (change.attribute() != "ciupgrade" || change.after.is_true())
}

fn stops_first(cx: &Context) -> bool {
    !has_old_update(cx) && cx.edits().any(|change| needs_stop(change, cx))
}

fn is_switch(change: &Change) -> bool {
    matches!(change.attribute(), "power_state" | "vm_state")
}

/// Whether the VM runs while the provider sends its changes.
pub(super) fn is_live(cx: &Context) -> bool {
    runs(cx) && !stops_first(cx) && (will_run(cx) || has_old_update(cx))
}

/// Whether the provider warns that it may not reboot, and then sends nothing at all.
pub(super) fn gives_up(cx: &Context) -> bool {
    !may_reboot(cx) && only_warns(cx) && stops_first(cx)
}

/// The step of any change in an update that the provider gives up.
pub(super) fn given_up(change: &Change, cx: &Context) -> Option<Step> {
    let reason = "the provider may not reboot the VM for a cloud-init change, warns of that, and sends nothing";
    (change.write(cx).stage().is_some() && gives_up(cx)).then(|| Step::ignoring(reason, true, cx))
}

/// The failure where the VM needs a restart. `what` says what apply has done by then.
pub(super) fn refusal(what: &str, cx: &Context) -> Step {
    let consequence =
        format!("The VM needs a restart for this, and `automatic_reboot` is false, so apply fails. {what}");
    Step::error("Fails, since the VM needs a restart and `automatic_reboot` is false.")
        .consequence(consequence)
        .fixes([steps::allow_restart("automatic_reboot", cx)])
}

fn shut_down(turn: &Turn, cx: &Context) -> Vec<Step> {
    if gives_up(cx) {
        return Vec::new();
    }
    let changes = || turn.changes.iter().copied();
    let stopping = || changes().filter(|change| needs_stop(change, cx));
    if stops_first(cx) && !may_reboot(cx) {
        return vec![refusal("It changes nothing.", cx).of(stopping())];
    }
    let switches = changes().filter(|change| is_switch(change));
    let switch = match (runs(cx), will_run(cx)) {
        (true, false) => steps::shut_down(),
        (false, true) => Step::update("Starts the VM, once the changes are made.", "Apply starts the VM."),
        _ => Step::remark(),
    };
    let values = changes().filter(|change| !is_switch(change));
    let mut steps = vec![
        switch.of(switches),
        Step::unlisted(Does::Update, "The guest reads it at its next boot.").of(values),
    ];
    if stops_first(cx) && runs(cx) && will_run(cx) {
        let restart = Step::harm(
            Harm::Restart,
            "Shuts the VM down, and starts it again once the changes are made.",
        );
        steps.push(
            restart
                .consequence(format!("Any difference in a cloud-init value counts. {RESTARTS}"))
                .of(stopping()),
        );
    }
    steps
}
