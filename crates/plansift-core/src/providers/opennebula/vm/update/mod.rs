//! An update in place: the provider's steps in their order, the VM state that each needs, and where the first error
//! stops the rest.

mod configure;

use super::devices::{self, Devices, Prediction};
use super::model::{Act, Kind, Power};
use super::scene::Scene;
use super::settings::{self, Edit, Stage};
use super::since;
use crate::providers::opennebula::common;
use crate::quote;
use crate::report::{Action, Cause, Effect, Outcome};
use crate::sheet::{Draft, Sheet};

pub(super) fn explain(devices: &Devices, sheet: &mut Sheet) {
    let scene = &devices.scene;
    let mut writes_context = false;
    if scene.resource.action == Action::Update {
        let prediction = Prediction::new(devices);
        let (mut edits, complete) = settings::planned(scene);
        for kind in Kind::ALL {
            let stage = if kind == Kind::Disk { Stage::Disks } else { Stage::Nics };
            edits.extend(
                devices
                    .planned(kind, &prediction)
                    .into_iter()
                    .map(|draft| Edit::at(stage, draft)),
            );
        }
        let mut walk = Walk {
            devices,
            prediction: &prediction,
            edits,
            sheet,
            calls: Vec::new(),
            acts: Vec::new(),
            restarts: false,
            doubtful: false,
        };
        let stop = Stage::ALL
            .into_iter()
            .find_map(|stage| walk.stage(stage).err().map(|reason| (stage, reason)));
        writes_context = stop.is_none()
            && walk
                .edits
                .iter()
                .any(|edit| edit.draft.attribute() == "context" && edit.stage.is_some());
        walk.finish(stop, complete);
    }
    sheet.drafts.extend(settings::unseen(scene, writes_context));
    sheet
        .drafts
        .extend(Kind::ALL.into_iter().flat_map(|kind| devices.unseen(kind)));
    if scene.record.is_none() && settings::may_be_stale(scene) {
        sheet.need(
            scene.missing_record(),
            "whether the VM has the sections that state says it has",
        );
    }
}

/// The steps of one update, as far as they get.
struct Walk<'w, 'a> {
    devices: &'a Devices<'a>,
    prediction: &'w Prediction<'a>,
    edits: Vec<Edit>,
    sheet: &'w mut Sheet,
    calls: Vec<String>,
    /// The calls on devices that were made.
    acts: Vec<Act<'a>>,
    restarts: bool,
    /// A step may fail for a reason that the inputs do not show.
    doubtful: bool,
}

impl<'a> Walk<'_, 'a> {
    fn scene(&self) -> &'a Scene<'a> {
        &self.devices.scene
    }

    fn call(&mut self, call: &str, effect: Effect, text: impl Into<String>) {
        self.calls.push(format!("one.vm.{call}"));
        self.sheet.step(effect, text);
    }

    /// Takes one step, if anything triggers it. The error says why apply stops there.
    fn stage(&mut self, stage: Stage) -> Result<(), String> {
        let triggers = || self.edits.iter().filter(|edit| edit.stage == Some(stage));
        let mut attributes: Vec<_> = triggers()
            .map(|edit| format!("`{}`", edit.draft.attribute().trim_end_matches("_all")))
            .collect();
        attributes.sort_unstable();
        attributes.dedup();
        if attributes.is_empty() {
            return Ok(());
        }
        if let Some(refusal) = triggers().find_map(|edit| edit.refusal.clone()) {
            return Err(refusal);
        }
        let (scene, power, attributes) = (self.scene(), self.devices.machine.power, quote::list(&attributes));
        let locked = scene
            .record
            .map(common::lock)
            .unwrap_or(scene.resource.before.get("lock").str());
        let unlocked = self.calls.first().is_some_and(|call| call == "one.vm.unlock");
        let makes_calls =
            !matches!(stage, Stage::Disks | Stage::Nics) || !self.prediction.step(stage.kind()).0.is_empty();
        if ["USE", "MANAGE", "ALL"].contains(&locked)
            && !unlocked
            && makes_calls
            && !matches!(stage, Stage::Unlock | Stage::Lock)
        {
            return Err("the VM is locked. Set `lock = \"UNLOCK\"` in the same apply".to_owned());
        }
        self.doubtful |= stage >= Stage::Notes && scene.cx.plan.from_text && scene.record.is_none();
        match stage {
            Stage::Replan => {}
            Stage::Unlock => self.call("unlock", Effect::Update, "Unlock the VM."),
            Stage::Rename => self.call("rename", Effect::Update, "Rename the VM."),
            Stage::Chmod => self.call("chmod", Effect::Update, "Set the VM's permissions."),
            Stage::Chown => self.call("chown", Effect::Update, "Move the VM to its group."),
            Stage::Notes => {
                self.call(
                    "update",
                    Effect::Update,
                    format!("Write {attributes} to the VM's user template."),
                );
                if power != Power::Running && scene.version >= since::UPDATE_WAITS {
                    return Err(format!(
                        "the VM is {}, and the provider waits for it to run until the timeout, 20 minutes by default. Start the VM first",
                        power.words()
                    ));
                }
            }
            Stage::Disks | Stage::Nics => return self.change_devices(stage.kind()),
            Stage::Resize => return self.resize(power, &attributes),
            Stage::Configure => return self.configure(power, &attributes),
            Stage::Lock => self.call("lock", Effect::Update, "Lock the VM."),
        }
        Ok(())
    }

    fn change_devices(&mut self, kind: Kind) -> Result<(), String> {
        let (acts, failure) = self.prediction.step(kind);
        for act in acts {
            let (call, effect, text) = self.devices.narrate(act);
            self.calls.push(call);
            self.sheet.step(effect, text);
        }
        self.acts.extend(acts);
        // The blocks that plan text hides can crash the provider.
        self.doubtful |= !self.devices.sees_every_block() && acts.iter().any(|act| matches!(act, Act::Attach(..)));
        failure.map_or(Ok(()), |failure| Err(devices::refusal(self.devices, failure)))
    }

    fn resize(&mut self, power: Power, attributes: &str) -> Result<(), String> {
        let text = format!("Set {attributes}.");
        match power {
            Power::Off | Power::Undeployed => self.call("resize", Effect::Update, text),
            Power::Other(words) => return Err(format!("the VM is {words}, and cannot be powered off for the resize")),
            Power::Running => {
                let (action, how) = match self.scene().resource.after.get("hard_shutdown").is_true() {
                    true => ("action poweroff-hard", "Cut the VM's power, without a clean shutdown."),
                    false => ("action poweroff", "Shut the VM down."),
                };
                self.call(action, Effect::Restart, how);
                self.call("resize", Effect::Update, text);
                self.call("action resume", Effect::Update, "Start the VM again.");
                self.restarts = true;
            }
        }
        Ok(())
    }

    fn finish(mut self, stop: Option<(Stage, String)>, complete: bool) {
        let (devices, scene) = (self.devices, self.scene());
        let touches_devices = self
            .edits
            .iter()
            .any(|edit| matches!(edit.stage, Some(Stage::Disks | Stage::Nics)));
        let next = if stop.is_none() && touches_devices {
            self.prediction.next_state(devices)
        } else {
            None
        };
        let recurs = match () {
            () if stop.is_some() => None,
            () if self.edits.iter().any(|edit| edit.recurs == Some(true)) => Some(true),
            () if touches_devices && scene.version < since::HOT_PLUG => Some(true),
            () if touches_devices && !devices.sees_every_block() => None,
            () if next.is_some() => Some(true),
            // Whether the device settles depends on what is unexplained about it.
            () if self.edits.iter().any(|edit| {
                edit.stage == Some(Stage::Nics)
                    && edit.draft.finding.path.len() > 2
                    && edit.draft.finding.cause == Cause::Unexplained
            }) =>
            {
                None
            }
            () => self.edits.iter().all(|edit| edit.recurs.is_some()).then_some(false),
        };
        if let Some(next) = next.filter(|_| devices.sees_every_block()) {
            let harm = self.prediction.next_harm(devices, &next);
            self.sheet.notes.extend(harm.map(|harm| {
                format!("This does not settle: the next plan shows a change again, and applying that one {harm}.")
            }));
        }
        if let Some((stage, reason)) = &stop {
            self.sheet.step(Effect::Fails, format!("Stop with an error: {reason}."));
            blame(&mut self.edits, *stage, reason);
            if self
                .edits
                .iter()
                .any(|edit| edit.stage >= Some(*stage) && ["context", "group"].contains(&edit.draft.attribute()))
                && *stage != Stage::Replan
            {
                let note = "State takes the planned values even when apply fails. `context` and `group` are never read back, so the next plan will not show that they are missing.";
                self.sheet.notes.push(note.to_owned());
            }
        }
        let detached = || {
            self.acts.iter().filter_map(|act| {
                if let Act::Detach(device) = act {
                    Some(device)
                } else {
                    None
                }
            })
        };
        let blind = scene.cx.plan.from_text && scene.record.is_none();
        let sure_unless = |fact: bool, doubt: bool| (fact || complete).then_some(fact).filter(|_| !doubt);
        self.sheet.outcome = Outcome {
            destroys: sure_unless(detached().next().is_some(), false),
            restarts: sure_unless(self.restarts, blind && self.restarts),
            fails: sure_unless(stop.is_some(), self.doubtful && stop.is_none()),
            recurs: recurs.filter(|recurs| *recurs || complete),
        };
        // What plan text hides can also be why a step that seems to fail goes through.
        if stop
            .as_ref()
            .is_some_and(|(stage, _)| matches!(stage, Stage::Disks | Stage::Nics))
            && !devices.sees_every_block()
        {
            self.sheet.outcome = Outcome {
                destroys: self.sheet.outcome.destroys.filter(|destroys| *destroys),
                ..Outcome::default()
            };
        }
        self.sheet.backups.extend(devices.backup(detached()));
        self.sheet.devices = devices.picture(self.prediction, &self.acts);
        self.sheet.calls = (complete && !(blind && (touches_devices || self.restarts))).then_some(self.calls);
        self.sheet.drafts.extend(self.edits.into_iter().map(|edit| edit.draft));
    }
}

/// Marks the changes of the step that fails, and of those that it keeps from running.
fn blame(edits: &mut [Edit], stop: Stage, reason: &str) {
    let has_culprit = edits
        .iter()
        .any(|edit| edit.stage == Some(stop) && edit.draft.finding.effect >= Effect::Fails);
    let told_by_model = matches!(stop, Stage::Disks | Stage::Nics) && has_culprit && !reason.contains("locked");
    for edit in edits.iter_mut().filter(|edit| edit.stage >= Some(stop)) {
        let (draft, here): (&mut Draft, _) = (&mut edit.draft, edit.stage == Some(stop));
        let finding = &mut draft.finding;
        // A mirror fails only with the change that it mirrors, and what needs no call loses nothing by being skipped.
        if here && told_by_model || finding.effect == Effect::None && (!here || finding.echo) {
            continue;
        }
        finding.consequence = match here {
            true => format!("Apply fails here: {reason}."),
            false => format!(
                "Apply fails before it gets here. Once it no longer does: {}",
                finding.consequence
            ),
        };
        (finding.effect, finding.loses) = (Effect::Fails, None);
    }
}
