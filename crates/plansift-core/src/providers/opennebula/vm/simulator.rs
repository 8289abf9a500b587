//! Joins the model of a VM's devices to the engine.

use super::devices::{self, Devices, Found, NextPlan, Replay};
use super::facts::is_blind;
use super::model::{Act, Kind, Refusal};
use super::update::{DISKS, NICS, failure, start_first};
use super::{configure, since};
use crate::engine::{
    self, Answer, Attribute, Change, Context, Diagnosis, Does, Entry, Read, Simulator, Step, Turn, Write,
};
use crate::report::{Action, Cause, Effect, Source};
use crate::value::{PathStep, Value};

static DISK: Attribute = Attribute::new("disk", Read::Loosely, Write::In(&DISKS));
static NIC: Attribute = Attribute::new("nic", Read::Loosely, Write::In(&NICS));
/// With `on_disk_change = "recreate"`, an edit that would detach a disk replaces the whole VM.
static RECREATING_DISK: Attribute = DISK.replaces();

struct DeviceSimulator<'a> {
    devices: Devices<'a>,
    /// Only where the plan changes the VM.
    replay: Option<Replay<'a>>,
    found: Vec<(Source, &'static Attribute, Found<'a>)>,
}

pub(super) fn start<'a>(cx: &Context<'a>) -> Option<Box<dyn Simulator + 'a>> {
    if cx.resource.before.is_null() || !devices::within_limit(cx) {
        return None;
    }
    let devices = devices::gather(cx);
    let action = cx.resource.action;
    let is_recreated = action == Action::Replace
        && cx
            .resource
            .replace_paths
            .iter()
            .any(|path| path.first().and_then(PathStep::key) == Some("disk"));
    let replay = (action == Action::Update || is_recreated).then(|| Replay::new(&devices));
    let mut found = Vec::new();
    for kind in Kind::ALL {
        let row = if kind == Kind::Disk { &DISK } else { &NIC };
        if let Some(replay) = &replay
            && (!is_recreated || kind == Kind::Disk)
        {
            for mut one in devices::explain(&devices, kind) {
                let is_harmful = |paired| {
                    replay
                        .fate(&paired, &devices)
                        .is_none_or(|fate| fate.does.effect() == Effect::Destructive)
                };
                if is_recreated && one.paired.is_some_and(is_harmful) {
                    one.diagnosis.why += " With `on_disk_change = \"recreate\"`, that replaces the whole VM.";
                    found.push((Source::Plan, &RECREATING_DISK, one));
                } else {
                    found.push((Source::Plan, row, one));
                }
            }
        }
        for (source, rule) in [
            (Source::Refresh, &devices::REFRESHED),
            (Source::Server, &devices::UNSEEN),
        ] {
            if source == Source::Refresh || matches!(action, Action::Update | Action::NoOp) {
                let all = (rule.check)(&devices, kind).into_iter();
                found.extend(all.map(|(path, diagnosis)| {
                    (
                        source,
                        row,
                        Found {
                            path,
                            printed: Vec::new(),
                            rule,
                            diagnosis,
                            paired: None,
                        },
                    )
                }));
            }
        }
    }
    Some(Box::new(DeviceSimulator { devices, replay, found }))
}

impl Simulator for DeviceSimulator<'_> {
    fn changes(&self) -> Vec<Change<'_>> {
        let all = self.found.iter().enumerate();
        all.map(|(at, (source, row, found))| {
            Change::new(*source, found.path.clone(), row, Value::Hidden, Value::Hidden).simulated(at, &found.printed)
        })
        .collect()
    }

    fn models(&self, attribute: &str, argument: &str) -> bool {
        let mut kinds = Kind::ALL.into_iter().filter(|kind| kind.attribute() == attribute);
        let is_filled_in = argument.starts_with("computed_") || ["disk_id", "nic_id", "network"].contains(&argument);
        is_filled_in || kinds.any(|kind| kind.fields().iter().any(|field| field.argument() == argument))
    }

    fn diagnose(&self, change: &Change, _: &Context) -> Option<(&'static Entry, Diagnosis)> {
        let (.., found) = &self.found[change.simulated?];
        Some((found.rule, found.diagnosis.clone()))
    }

    fn steps(&self, turn: &Turn, cx: &Context) -> Option<Vec<Step>> {
        let replay = self.replay.as_ref()?;
        if *turn.stage == configure::STAGE {
            return Some(configure::steps(turn, Some(&replay.run), cx));
        }
        let (_, kind) = [(&DISKS, Kind::Disk), (&NICS, Kind::Nic)]
            .into_iter()
            .find(|(stage, _)| *stage == turn.stage)?;
        Some(self.device_steps(turn.changes, kind, replay))
    }

    fn afterwards(&self, steps: &[Step], cx: &Context) -> Option<Step> {
        let (devices, replay) = (&self.devices, self.replay.as_ref()?);
        let has_run = |stage| steps.iter().any(|step| step.stage == Some(stage));
        let acts = match (has_run(&DISKS), has_run(&NICS)) {
            (_, true) => &replay.run.acts,
            (true, false) => replay.stage(Kind::Disk).0,
            (false, false) => return None,
        };
        let detached = acts.iter().filter_map(Act::detached);
        let has_failed = steps.iter().any(|step| matches!(step.does, Does::Fail(_)));
        let mut remark = if has_failed {
            Step::remark()
        } else {
            self.next_apply(replay, cx)
        };
        remark = remark
            .backups(devices.backup(detached))
            .devices(devices.picture(&replay.run.machine, acts));
        if devices.lacks_lines {
            let note = "A `disk` block has no `image_id` line, so it is taken to be trimmed, and to name an image.";
            remark = remark.may_destroy().may_fail().calls_unknown().note(note);
        }
        if is_blind(cx) || devices.is_guesswork(acts) {
            remark = remark.calls_unknown();
        }
        Some(remark)
    }
}

impl<'a> DeviceSimulator<'a> {
    /// The remark on what the next plan shows of the devices, and on what applying that one does.
    fn next_apply(&self, replay: &Replay<'a>, cx: &Context) -> Step {
        let (devices, run) = (&self.devices, &replay.run);
        if !devices.sees_every_block() {
            let recurs = if cx.release.since(since::HOT_PLUG) {
                Answer::Unknown
            } else {
                Answer::Yes
            };
            return Step::remark().recurs(recurs);
        }
        let harm = match devices.next_plan(&run.machine) {
            NextPlan::Harms(harm) => harm,
            next => return Step::remark().recurs(next != NextPlan::Empty || cx.release.before(since::HOT_PLUG)),
        };
        let is_of_kind = |change: &&Change| change.is_planned() && change.attribute() == harm.kind.attribute();
        let own: Vec<_> = cx.changes.iter().filter(is_of_kind).collect();
        let attaches = |change: &&Change| {
            let paired = change.simulated.and_then(|at| self.found[at].2.paired);
            paired.is_some_and(|paired| paired.new.is_some() && paired.device.is_none())
        };
        let repeats = |change: &&Change| {
            let found = change.simulated.map(|at| &self.found[at].2);
            found.is_some_and(|found| found.diagnosis.cause != Cause::Requested && !found.diagnosis.fixes.is_empty())
        };
        let new_block = own.iter().copied().rfind(attaches);
        // A fault that this plan already shows has a finding with fixes of its own.
        if new_block.is_none()
            && let Some(fault) = own.iter().copied().find(repeats)
        {
            return Step::remark().sets_up(harm.effect, &harm.clause).of([fault]);
        }
        let blamed = new_block.or(own.first().copied()).or(cx.edits().next());
        devices.setting_up(&harm, &run.machine).of(blamed)
    }

    /// What becomes of each change, then the calls in their order, then the failure.
    fn device_steps(&self, changes: &[&Change], kind: Kind, replay: &Replay) -> Vec<Step> {
        let devices = &self.devices;
        let (mut steps, mut detaching, mut undone) = (Vec::new(), Vec::new(), Vec::new());
        for change in changes.iter().copied() {
            let paired = change.simulated.and_then(|at| self.found[at].2.paired);
            match paired.and_then(|paired| replay.fate(&paired, devices)) {
                Some(fate) => {
                    detaching.extend((fate.does.effect() == Effect::Destructive).then_some(change));
                    steps.push(fate.of([change]));
                }
                None => undone.push(change),
            }
        }
        let (acts, stop) = replay.stage(kind);
        // A detach that no change's own fate tells of is laid to the first change.
        let blamed = detaching.first().or(changes.first()).copied();
        for act in acts {
            let step = devices.step(act);
            steps.push(match act {
                Act::Detach(_) => step.of(blamed),
                // The blocks that plan text hides can crash the provider.
                Act::Attach(..) if !devices.sees_every_block() => step.may_fail(),
                _ => step,
            });
        }
        if let Some(stop) = stop {
            let blamed = if undone.is_empty() { changes } else { &undone };
            let mut step = failure(&devices.refusal(stop)).of(blamed.iter().copied());
            match stop.refusal {
                Refusal::Crash => step.does = Does::Fail(engine::Refusal::Crash),
                Refusal::State(_) => step = step.fixes([start_first(&devices.cx)]),
                _ => {}
            }
            // What plan text hides can also be why a step that seems to fail goes through.
            steps.push(if devices.sees_every_block() {
                step
            } else {
                step.probably().may_destroy()
            });
        }
        steps
    }
}
