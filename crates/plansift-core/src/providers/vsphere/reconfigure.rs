//! The middle of an update: the power-off, one `ReconfigVM_Task` for all settings and devices, and the power-on.

use super::machine::{is_imported, is_off, is_suspended};
use super::power_off::{self, PowerOff, is_refused_while_running};
use super::releases::{HAS_VIDEO_CARD, MANAGES_TPM};
use super::{disk_steps, nic, picture};
use crate::engine::{Answer, Change, Context, Does, Harm, Missing, Stage, Step, Turn};
use crate::report::{Action, Fix, Loss};

pub(super) static RECONFIGURE: Stage = Stage::by(steps);

/// Whether it stands for something that every update does, and not for an edit.
pub(super) fn is_side_effect(change: &Change) -> bool {
    change.is_planned() && change.path.len() == 1 && change.before.is_shared(change.after)
}

fn steps(turn: &Turn, cx: &Context) -> Vec<Step> {
    let (side_effects, edits): (Vec<_>, Vec<_>) = turn.changes.iter().partition(|change| is_side_effect(change));
    let side_effect = |name| {
        side_effects
            .iter()
            .copied()
            .find(|change: &&Change| change.attribute() == name)
    };
    let (video_card, tpm) = (side_effect("video_card"), side_effect("vtpm"));
    // The provider never reads a storage policy into the settings that it compares, so one always looks new.
    let has_policy = !cx.after("storage_policy_id").str().is_empty();
    let mut steps = vec![Step::remark().of(side_effects.iter().copied())];
    if edits.is_empty() && video_card.is_none() && tpm.is_none() && !has_policy {
        return steps;
    }

    let sent: Vec<&Change> = edits.iter().copied().chain(tpm).collect();
    let mut power_off = PowerOff::of(&sent, cx);
    let mut lead = "The provider makes this change only while the VM is off.";
    if let Some(video_card) = video_card.filter(|_| power_off.happens != Answer::Yes && !is_off(cx)) {
        lead = "With a `video_card` block, the provider powers the VM off for every update.";
        power_off = PowerOff {
            happens: Answer::Yes,
            reasons: [&sent[..], &[video_card]].concat(),
            cancelled: Vec::new(),
        };
    }
    let is_stopped = power_off.happens != Answer::No;
    if is_stopped {
        steps.push(power_off.stop(lead, cx));
    }
    steps.push(call(&sent, is_stopped, cx).devices(picture::of_update(cx)));
    for change in &sent {
        steps.extend(device_step(change, is_stopped, cx).map(|step| step.of([*change])));
    }
    steps.extend(without_power_off(&power_off.cancelled));
    steps.extend(unlocked_reservation(cx));
    if is_stopped || is_off(cx) || is_suspended(cx) {
        let start = power_off::start(cx).of(side_effect("power_state"));
        steps.push(start.consequence("Apply boots it, and leaves it running."));
    }
    steps
}

fn call(sent: &[&Change], is_stopped: bool, cx: &Context) -> Step {
    let consequence = if is_off(cx) {
        "It is set while the VM is off."
    } else if is_stopped {
        "It is set in place. This alone would not restart the VM."
    } else {
        "It is set in place, while the VM runs."
    };
    let changes = |name| sent.iter().any(|change| change.attribute() == name);
    let mut calls = vec!["ReconfigVM_Task"];
    calls.extend(changes("evc_mode").then_some("ApplyEvcModeVM_Task"));
    calls.extend(changes("hardware_version").then_some("UpgradeVM_Task"));
    Step::update("Reconfigures the VM.", consequence)
        .calls(calls)
        .of(sent.iter().copied())
}

fn device_step(change: &Change, is_stopped: bool, cx: &Context) -> Option<Step> {
    match change.attribute() {
        "disk" => disk_steps::step(change, cx),
        "network_interface" => nic::step(change, cx),
        "cdrom" if change.is_block() => Some(cd_drive(change, is_stopped, cx)),
        "vtpm" if change.removes_block() || is_side_effect(change) && change.after.is_empty() => Some(remove_tpm(cx)),
        name if name.ends_with("_controller_count") => disk_steps::more_controllers(change, cx),
        _ => None,
    }
}

fn cd_drive(change: &Change, is_stopped: bool, cx: &Context) -> Step {
    let step = if change.adds_block() {
        Step::update("Adds a CD drive.", "The VM gets a CD drive.")
    } else {
        let erase = Does::Harm(Harm::erase_settings("a CD drive"));
        let does = if change.is_drift() || is_imported(cx) {
            erase
        } else {
            Does::Update
        };
        Step::new(does, "Removes a CD drive.").consequence("The drive is removed. Its ISO file stays.")
    };
    if is_stopped || is_off(cx) {
        return step.without_calls();
    }
    let note = "The provider leaves the VM running, and vSphere may refuse to add or remove an IDE drive then.";
    step.without_calls().may_fail().note(note)
}

fn remove_tpm(cx: &Context) -> Step {
    let harm = Harm::Erase {
        part: "the TPM".to_owned(),
        loss: Loss::Data,
    };
    let stop = if is_off(cx) {
        ""
    } else {
        " The VM is powered off for it."
    };
    let recovery = "Before you apply, save the guest's recovery keys, such as BitLocker's.";
    Step::harm(harm, "Removes the virtual TPM.")
        .consequence(format!(
            "The TPM's keys go with it, so a guest that encrypts its disks with them no longer boots unaided.{stop}"
        ))
        .without_calls()
        .backups([Fix::advice(recovery)])
}

/// The steps for the changes that go to a running VM although they need it off.
fn without_power_off(cancelled: &[&Change]) -> Vec<Step> {
    let lead = "`extra_config` changes too, and `extra_config_reboot_required = false` cancels the power-off for this";
    let fix = Fix::advice("Apply the change to `extra_config` and this one separately.");
    let (refused, delayed): (Vec<&Change>, Vec<&Change>) =
        cancelled.iter().partition(|change| is_refused_while_running(change));
    let mut steps = Vec::new();
    if !delayed.is_empty() {
        let consequence = format!("{lead}. The guest may not feel it until the VM is next powered off and on.");
        let step = Step::unlisted(Does::Update, consequence).in_call();
        steps.push(step.fixes([fix.clone()]).of(delayed));
    }
    if !refused.is_empty() {
        let step = Step::error("")
            .consequence(format!("{lead}. vSphere probably refuses it on a running VM."))
            .probably();
        steps.push(step.fixes([fix]).of(refused));
    }
    steps
}

/// Every reconfiguration unlocks a reservation that is not all of the memory.
fn unlocked_reservation(cx: &Context) -> Option<Step> {
    let is_locked = cx.after("memory_reservation_locked_to_max").is_true();
    let stays_locked = is_locked && cx.before("memory_reservation_locked_to_max").is_true();
    let reservation = cx.after("memory_reservation");
    let differs = cx.after("memory").int()? != reservation.int().or(reservation.is_null().then_some(0))?;
    let note = "`memory_reservation` is not equal to `memory`, so apply unlocks the reservation, and every later plan \
                asks in vain to lock it.";
    (stays_locked && differs).then(|| Step::remark().recurs(true).note(note))
}

/// Doubts about what any update does unasked, where the inputs hide it.
pub(super) fn unseen_side_effects(steps: &[Step], cx: &Context) -> Option<Step> {
    let is_abridged = cx.plan.from_text && cx.resource.hidden_blocks > 0;
    if !is_abridged || cx.resource.action != Action::Update || is_off(cx) || steps.iter().any(Step::stops) {
        return None;
    }
    let may_have_tpm = cx.record_or_empty().child("tpm").exists() && cx.release.since(MANAGES_TPM);
    if !may_have_tpm && cx.release.before(HAS_VIDEO_CARD) {
        return None;
    }
    let why = "whether the VM has a `video_card` or `vtpm` block, which decides whether any update restarts it";
    Some(Step::remark().may_restart().wants(Some(Missing::plan_json()), why))
}
