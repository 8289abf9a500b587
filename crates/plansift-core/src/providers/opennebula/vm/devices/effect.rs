//! Replays the apply, and reads off what it does about each change.

use super::{Case, Devices, words};
use crate::providers::opennebula::vm::model::{Act, Device, Failure, Field, Kind, Lists, Run, settled};
use crate::providers::opennebula::vm::since;
use crate::quote;
use crate::report::{Effect, Loss};
use crate::sheet::Draft;

/// What the apply does to the devices. The NICs are replayed even when the disks fail, to say what waits behind.
pub(in super::super) struct Prediction<'a> {
    pub run: Run<'a>,
    /// How many of the run's acts belong to the disks.
    disk_acts: usize,
    disk_failure: Option<Failure<'a>>,
    nic_failure: Option<Failure<'a>>,
}

impl<'a> Prediction<'a> {
    pub fn new(devices: &'a Devices<'a>) -> Self {
        let mut run = Run::new(&devices.setting(), devices.machine.clone());
        let disk_failure = run.disks(&devices.before, &devices.after).err();
        let disk_acts = run.acts.len();
        let nic_failure = run.nics(&devices.before, &devices.after).err();
        Self {
            run,
            disk_acts,
            disk_failure,
            nic_failure,
        }
    }

    /// For a VM that is made rather than changed.
    pub fn of_new(run: Run<'a>) -> Self {
        Self {
            run,
            disk_acts: 0,
            disk_failure: None,
            nic_failure: None,
        }
    }

    /// The calls of the step that handles this kind, and why it stops, if it does.
    pub fn step(&self, kind: Kind) -> (&[Act<'a>], Option<&Failure<'a>>) {
        let (disks, nics) = self.run.acts.split_at(self.disk_acts);
        if kind == Kind::Disk {
            (disks, self.disk_failure.as_ref())
        } else {
            (nics, self.nic_failure.as_ref())
        }
    }

    /// The state that the next plan starts from, if that differs from the configuration.
    pub fn next_state(&self, devices: &'a Devices<'a>) -> Option<Lists<'a>> {
        let next = settled(&devices.setting(), &devices.after, &self.run.machine);
        Kind::ALL
            .into_iter()
            .any(|kind| !next.same(&devices.after, kind))
            .then_some(next)
    }

    /// What applying the next plan would do in turn, where that is harm.
    pub fn next_harm(&self, devices: &'a Devices<'a>, next: &Lists<'a>) -> Option<String> {
        let mut again = Run::new(&devices.setting(), self.run.machine.clone());
        let failure = again.all(next, &devices.after).err();
        let detached: Vec<_> = again.detached().map(|device| devices.name(device)).collect();
        match (failure, again.attached().next()) {
            _ if !detached.is_empty() => Some(format!("detaches {}", quote::list(&detached))),
            (Some(_), _) => Some("fails".to_owned()),
            (None, attached) => attached.map(|(device, _)| format!("attaches one more {}", device.kind.noun())),
        }
    }
}

/// Adds what the replay did about a change to the finding that says why it is there.
pub(super) fn describe(case: &Case, prediction: &Prediction, draft: Draft) -> Draft {
    let Case { devices, change, .. } = *case;
    let (acts, failure) = prediction.step(change.kind);
    let is_own = |device: &Device| {
        change
            .device
            .is_some_and(|own| (own.kind, own.id) == (device.kind, device.id))
    };
    let attached = prediction
        .run
        .attached()
        .filter(|(_, sent)| Some(**sent) == change.new)
        .count();
    let grown = |own: bool| {
        acts.iter().find_map(|act| match act {
            Act::Grow(disk, size) if is_own(disk) == own && change.new.is_some_and(|new| new.size() == Some(*size)) => {
                Some((disk, *size))
            }
            _ => None,
        })
    };
    let stops = failure.map(|failure| words::refusal(devices, failure));
    let is_culprit = failure.is_some_and(|failure| failure.block.is_some() && failure.block == change.new.as_ref());

    // An old provider detaches the first device with the entry's image or network, whichever that is.
    let taken_for_it = |device: &Device, old| {
        devices.scene.version < since::MATCHING && device.kind == change.kind && device.has_source_of(old)
    };
    if let Some(device) = change.old.as_ref().and_then(|old| {
        prediction
            .run
            .detached()
            .find(|device| is_own(device) || taken_for_it(device, old))
    }) {
        let then = match stops {
            Some(stops) if is_culprit || change.new.is_some() && attached == 0 => {
                format!(" Then {stops}, and apply fails.")
            }
            _ if attached == 0 && change.new.is_some() => " Nothing is attached in its place.".to_owned(),
            _ if attached == 0 => String::new(),
            _ if device.kind == Kind::Disk => " A fresh disk is attached in its place.".to_owned(),
            _ => " A new one is attached, last in the order; an address that is not fixed can change.".to_owned(),
        };
        return detaches(case, prediction, device, &then, draft);
    }
    let noun = change.kind.noun();
    let (effect, consequence) = match (stops, grown(true)) {
        (Some(stops), _) if is_culprit => (Effect::Fails, format!("Apply fails: {stops}.")),
        (_, Some((disk, size))) => (
            Effect::Update,
            format!(
                "Apply grows {} to {} in place. The guest must then grow its file system.",
                devices.name(disk),
                quote::mebibytes(size)
            ),
        ),
        _ if attached > 0 && change.old.is_none() && change.device.is_some() => {
            let draft = draft.harm(format!("attaches a second copy of {} to", case.name()));
            return draft
                .effect(Effect::Duplicates)
                .consequence(format!("Apply attaches a second {noun} beside the one that is there."));
        }
        _ if attached > 1 => (
            Effect::Duplicates,
            format!("Apply attaches this {noun} twice, because the provider takes another block for it."),
        ),
        _ if attached > 0 => (
            Effect::Update,
            format!("Apply attaches a new {noun} to the VM as it runs."),
        ),
        _ if draft.finding.cause.is_artefact() && !case.needs_a_call() => {
            (Effect::None, "Apply makes no call for it.".to_owned())
        }
        (Some(stops), _) => (Effect::Fails, format!("Apply fails before this is done: {stops}.")),
        _ if devices.scene.version < since::HOT_PLUG => (
            Effect::Ignored,
            format!("This provider changes no {noun} of an existing VM; 0.3.0 is the first that does."),
        ),
        _ => match grown(false) {
            Some((disk, size)) => (
                Effect::Ignored,
                format!(
                    "Apply attaches nothing, and grows {} to {} instead.",
                    devices.name(disk),
                    quote::mebibytes(size)
                ),
            ),
            None if change.old.is_none() && prediction.run.attached().any(|(device, _)| device.kind == change.kind) => {
                (
                    Effect::Ignored,
                    format!(
                        "Apply reports success without attaching this {noun}: the provider takes another block for it."
                    ),
                )
            }
            None => (
                Effect::Ignored,
                "Apply reports success and makes no call for it, so the next plan shows it again.".to_owned(),
            ),
        },
    };
    draft.effect(effect).consequence(consequence)
}

fn detaches(case: &Case, prediction: &Prediction, device: &Device, then: &str, draft: Draft) -> Draft {
    let devices = case.devices;
    let stays_as_it_is = |other: &&Device| {
        let entry = super::entry_of(&devices.before, other);
        entry.is_some_and(|entry| devices.after[other.kind].iter().any(|block| block.set == entry.set))
    };
    let bystanders = prediction
        .run
        .detached()
        .filter(|other| (other.kind == Kind::Disk) == (device.kind == Kind::Disk));
    let bystanders: Vec<_> = bystanders
        .filter(stays_as_it_is)
        .map(|other| devices.name(other))
        .collect();
    let also = match &bystanders[..] {
        [] => String::new(),
        names if devices.setting().keep_nic_order => {
            format!(
                " Because of `keep_nic_order`, it also detaches and attaches {}.",
                quote::list(names)
            )
        }
        names => format!(" It also detaches and attaches {}.", quote::list(names)),
    };
    let loss = match device.kind {
        Kind::Disk if device.is_persistent() => Loss::Settings,
        Kind::Disk => Loss::Data,
        _ => Loss::Connectivity,
    };
    draft
        .destroys(loss)
        .overshoots(case.change.new.is_some() || !bystanders.is_empty())
        .harm(format!("detaches {} of", devices.name(device)))
        .consequence(format!(
            "Apply detaches {}. {}{then}{also}",
            devices.name(device),
            devices.cost(device)
        ))
}

impl Case<'_, '_> {
    /// Whether the provider takes the change for one to act on, though a failure may keep it from doing so.
    fn needs_a_call(&self) -> bool {
        let change = self.change;
        match (change.old, change.new) {
            _ if self.devices.scene.version < since::HOT_PLUG => false,
            (None, Some(new)) => change.kind != Kind::Disk || !new.is_hollow(),
            (Some(_), Some(_)) => change.edited().iter().any(|field| *field != Field::Size),
            _ => true,
        }
    }
}
