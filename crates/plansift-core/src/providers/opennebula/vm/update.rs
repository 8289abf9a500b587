//! The stages of an update in place, and the state that each needs the VM to be in.

use super::facts::{self, is_blind};
use super::model::Power;
use super::since;
use crate::engine::{Answer, Change, Context, Does, Harm, Stage, Step, Turn};
use crate::providers::opennebula::lock;
use crate::report::Fix;

pub(super) static UNLOCK: Stage = Stage::by(unlock).always();
pub(super) static RENAME: Stage = Stage::call("rename").words(
    "Rename the VM.",
    "Apply renames the VM. Context values that were built from `$NAME` keep the old name.",
);
pub(super) static CHMOD: Stage = Stage::call("chmod").words("Set the VM's permissions.", "Apply sets the permissions.");
pub(super) static CHOWN: Stage =
    Stage::call("chown").words("Move the VM to its group.", "Apply moves the VM to the group.");
/// The call that writes the user template.
pub(super) static NOTES: Stage = Stage::by(write_notes);
/// The simulator gives the steps of these two.
pub(super) static DISKS: Stage = Stage::by(|_, _| Vec::new());
pub(super) static NICS: Stage = Stage::by(|_, _| Vec::new());
pub(super) static RESIZE: Stage = Stage::by(resize);
pub(super) static LOCK: Stage = Stage::call("lock").words("Lock the VM.", "Apply locks the VM last.");

const LOCK_CAUTION: &str = "The VM stays unlocked until a later apply sets `lock` again.";

/// The step at which apply stops. `reason` is a clause.
pub(super) fn failure(reason: &str) -> Step {
    let step =
        Step::error(format!("Stop with an error: {reason}.")).consequence(format!("Apply fails here: {reason}."));
    step.recurs(Answer::Unknown)
}

/// The way around a failure that only a running VM avoids.
pub(super) fn start_first(cx: &Context) -> Fix {
    let summary = "Start the VM first, and plan again once it runs.";
    let fix = match facts::power(cx) {
        Power::Other(_) => Fix::advice(summary).needs_step(true),
        _ => Fix::shell(summary, format!("onevm resume {}", cx.shell_id())),
    };
    fix.caution("Find out why it is not running: somebody may have stopped it on purpose.")
}

/// A call that makes the changes of a turn in place.
pub(super) fn write(call: &str, text: String, turn: &Turn) -> Step {
    let step = Step::new(Does::Update, text).consequence("Apply writes it in place.");
    step.calls([call]).of(turn.changes.iter().copied())
}

pub(super) fn refuse_if_locked(turn: &Turn, steps: &[Step], cx: &Context) -> Option<Step> {
    let is_unlocked = turn.earlier.iter().any(|step| step.stage == Some(&UNLOCK));
    let makes_calls = steps
        .iter()
        .any(|step| step.calls.as_ref().is_some_and(|calls| !calls.is_empty()));
    let is_refused = lock::is_blocking(lock::level(cx))
        && !is_unlocked
        && makes_calls
        && *turn.stage != UNLOCK
        && *turn.stage != LOCK;
    let unlock = || Fix::advice("Set `lock = \"UNLOCK\"` in the same apply.").caution(LOCK_CAUTION);
    is_refused.then(|| failure("the VM is locked").fixes([unlock()]))
}

fn unlock(_: &Turn, cx: &Context) -> Vec<Step> {
    let unlocks = |change: &&Change| change.attribute() == "lock" && change.after.str() == lock::UNLOCK;
    let step = || Step::new(Does::Update, "Unlock the VM.").consequence("Apply unlocks the VM first.");
    cx.edits()
        .filter(unlocks)
        .map(|change| step().calls(["one.vm.unlock"]).of([change]))
        .collect()
}

fn write_notes(turn: &Turn, cx: &Context) -> Vec<Step> {
    let call = write(
        "one.vm.update",
        format!("Write {} to the VM's user template.", turn.attributes()),
        turn,
    );
    let power = facts::power(cx);
    if power == Power::Running || cx.release.before(since::UPDATE_WAITS) {
        return vec![call];
    }
    let reason = format!(
        "the VM is {}, and the provider waits for it to run until the timeout, 20 minutes by default",
        power.words()
    );
    let timeout = failure(&reason).fixes([start_first(cx)]);
    vec![call, timeout.of(turn.changes.iter().copied())]
}

fn resize(turn: &Turn, cx: &Context) -> Vec<Step> {
    let changes = || turn.changes.iter().copied();
    let set = write("one.vm.resize", format!("Set {}.", turn.attributes()), turn);
    match facts::power(cx) {
        Power::Off | Power::Undeployed => {
            return vec![set.consequence("Apply resizes the VM, which is off and stays off.")];
        }
        Power::Paused(words) | Power::Other(words) => {
            let reason = format!("the VM is {words}, and cannot be powered off for the resize");
            return vec![failure(&reason).fixes([start_first(cx)]).of(changes())];
        }
        Power::Running => {}
    }
    let (call, text) = if cx.after("hard_shutdown").is_true() {
        (
            "one.vm.action poweroff-hard",
            "Cut the VM's power, without a clean shutdown.",
        )
    } else {
        ("one.vm.action poweroff", "Shut the VM down.")
    };
    let mut stop = Step::harm(Harm::Restart, text).calls([call]).of(changes());
    stop = stop.consequence("Apply powers the VM off, resizes it and starts it again.");
    if is_blind(cx) {
        stop = stop.probably().calls_unknown();
    }
    vec![
        stop,
        set,
        Step::new(Does::Update, "Start the VM again.").calls(["one.vm.action resume"]),
    ]
}

/// What the steps leave open: whether a VM whose state is hidden takes them, and what a failure hides from later plans.
pub(super) fn doubts(steps: &[Step], cx: &Context) -> Step {
    let mut remark = Step::remark();
    let any_state_will_do = [&UNLOCK, &RENAME, &CHMOD, &CHOWN];
    if is_blind(cx)
        && steps
            .iter()
            .any(|step| step.stage.is_some_and(|stage| !any_state_will_do.contains(&stage)))
    {
        remark = remark.may_fail();
    }
    let is_unread = |change: &Change| ["context", "group"].contains(&change.attribute());
    let has_begun = steps
        .iter()
        .any(|step| step.stops() && step.stage != cx.spec.stages.first().copied());
    if has_begun && cx.edits().any(is_unread) {
        remark = remark.note(
            "State takes the planned values even when apply fails. `context` and `group` are never read back, so the \
             next plan will not show that they are missing.",
        );
    }
    remark
}
