//! Replays the apply on the model, and tells what it does as steps.

use super::inventory::{Devices, Guess, entry_of};
use super::pairing::Paired;
use crate::engine::{Does, Harm, Step};
use crate::providers::opennebula::vm::model::{Act, Device, Failure, Field, Kind, Machine, Run, settled};
use crate::providers::opennebula::vm::since;
use crate::quote;
use crate::report::{Effect, Loss};

/// What the apply does to the devices. The NICs are replayed even when the disks fail, to say what waits behind.
pub(crate) struct Replay<'a> {
    pub run: Run<'a>,
    /// How many of the run's acts belong to the disks.
    disk_acts: usize,
    disk_failure: Option<Failure<'a>>,
    nic_failure: Option<Failure<'a>>,
    /// The devices that are detached although their blocks stay as they are.
    bystanders: Vec<Device<'a>>,
}

impl<'a> Replay<'a> {
    pub fn new(devices: &Devices<'a>) -> Self {
        let mut run = Run::new(&devices.conditions, devices.machine.clone());
        let disk_failure = run.disks(&devices.before, &devices.after).err();
        let disk_acts = run.acts.len();
        let nic_failure = run.nics(&devices.before, &devices.after).err();
        let stays = |device: &&Device| {
            let entry = entry_of(&devices.before[device.kind], device);
            entry.is_some_and(|entry| devices.after[device.kind].iter().any(|block| block.set == entry.set))
        };
        let bystanders = run.detached().filter(stays).copied().collect();
        Self {
            run,
            disk_acts,
            disk_failure,
            nic_failure,
            bystanders,
        }
    }

    /// The calls of the stage that handles this kind, and why it stops, if it does.
    pub fn stage(&self, kind: Kind) -> (&[Act<'a>], Option<&Failure<'a>>) {
        let (disks, nics) = self.run.acts.split_at(self.disk_acts);
        if kind == Kind::Disk {
            (disks, self.disk_failure.as_ref())
        } else {
            (nics, self.nic_failure.as_ref())
        }
    }

    /// The device that is detached for a change.
    pub fn detached_for(&self, paired: &Paired, devices: &Devices) -> Option<&Device<'a>> {
        let old = paired.old.as_ref()?;
        // An old provider detaches the first device with the entry's image or network, whichever that is.
        let is_taken_for_it = |device: &Device| {
            devices.cx.release.before(since::MATCHING) && device.kind == paired.kind && device.has_source_of(old)
        };
        self.run
            .detached()
            .find(|device| paired.is_about(device) || is_taken_for_it(device))
    }

    /// What becomes of one change; nothing if its stage fails on it or before it.
    pub fn fate(&self, paired: &Paired, devices: &Devices) -> Option<Step> {
        let (acts, failure) = self.stage(paired.kind);
        let noun = paired.kind.noun();
        let attached = self
            .run
            .attached()
            .filter(|(_, sent)| Some(*sent) == paired.new.as_ref())
            .count();
        let is_culprit = failure.is_some_and(|failure| failure.block.is_some() && failure.block == paired.new.as_ref());
        if let Some(device) = self.detached_for(paired, devices) {
            let is_left_without = paired.new.is_some() && attached == 0;
            let then = match failure {
                Some(failure) if is_culprit || is_left_without => {
                    format!(" Then {}, and apply fails.", devices.refusal(failure))
                }
                _ if is_left_without => " Nothing is attached in its place.".to_owned(),
                _ if attached == 0 => String::new(),
                _ if device.is_persistent() && paired.new.is_some_and(|new| device.has_source_of(&new)) => {
                    " The same image is then attached again.".to_owned()
                }
                _ if device.kind == Kind::Disk => " A fresh disk is attached in its place.".to_owned(),
                _ if !devices.conditions.reuses_addresses && paired.new.is_some_and(|new| !new.is_set(Field::Ip)) => {
                    " A new one is attached, last in the order. Since 7.4 the server gives it another address, unless \
                     the block fixes one."
                        .to_owned()
                }
                _ => " A new one is attached, last in the order; an address that is not fixed can change.".to_owned(),
            };
            return Some(self.detach(paired, device, &then, devices));
        }
        let grown = |is_own: bool| {
            acts.iter().find_map(|act| match act {
                Act::Grow(disk, size) if paired.is_about(disk) == is_own && paired.new?.size() == Some(*size) => {
                    Some(format!("{} to {}", devices.name(disk), quote::mebibytes(*size)))
                }
                _ => None,
            })
        };
        let duplicate = |part| Does::Harm(Harm::Duplicate { part });
        let (does, consequence) = if is_culprit {
            return None;
        } else if let Some(grown) = grown(true) {
            (
                Does::Update,
                format!("Apply grows {grown} in place. The guest must then grow its file system."),
            )
        } else if let (1.., None, Some(device)) = (attached, paired.old, paired.device) {
            let part = format!("a second copy of {}", devices.name(&device));
            (
                duplicate(part),
                format!("Apply attaches a second {noun} beside the one that is there."),
            )
        } else if attached > 1 {
            let part = format!("a duplicate {noun}");
            (
                duplicate(part),
                format!("Apply attaches this {noun} twice, because the provider takes another block for it."),
            )
        } else if attached == 1 {
            (
                Does::Update,
                format!("Apply attaches a new {noun} to the VM as it runs."),
            )
        } else if failure.is_some() && paired.needs_a_call(devices) {
            return None;
        } else if devices.cx.release.before(since::HOT_PLUG) {
            (
                Does::Ignore,
                format!("This provider changes no {noun} of an existing VM; 0.3.0 is the first that does."),
            )
        } else if let Some(grown) = grown(false) {
            (
                Does::Ignore,
                format!("Apply attaches nothing, and grows {grown} instead."),
            )
        } else if paired.old.is_none() && self.run.attached().any(|(device, _)| device.kind == paired.kind) {
            (
                Does::Ignore,
                format!(
                    "Apply reports success without attaching this {noun}: the provider takes another block for it."
                ),
            )
        } else {
            (
                Does::Ignore,
                "Apply reports success and makes no call for it, so the next plan shows it again.".to_owned(),
            )
        };
        Some(Step::unlisted(does, consequence).without_calls())
    }

    fn detach(&self, paired: &Paired, device: &Device, then: &str, devices: &Devices) -> Step {
        let bystanders = self
            .bystanders
            .iter()
            .filter(|other| (other.kind == Kind::Disk) == (device.kind == Kind::Disk));
        let names: Vec<_> = bystanders.map(|other| devices.name(other)).collect();
        let lead = if devices.conditions.keep_nic_order {
            "Because of `keep_nic_order`, it"
        } else {
            "It"
        };
        let also = if names.is_empty() {
            String::new()
        } else {
            format!(" {lead} also detaches and attaches {}.", quote::list(&names))
        };
        let consequence = format!(
            "Apply detaches {}. {}{then}{also}",
            devices.name(device),
            devices.cost(device)
        );
        let step =
            Step::unlisted(Does::Harm(devices.detachment(device)), consequence).deleting(devices.lost_data([device]));
        step.without_calls().unasked(paired.new.is_some() || !names.is_empty())
    }
}

impl Paired<'_> {
    pub fn is_about(&self, device: &Device) -> bool {
        self.device
            .is_some_and(|own| (own.kind, own.id) == (device.kind, device.id))
    }

    /// Whether the provider takes the change for one to act on, though a failure may keep it from doing so.
    pub(super) fn needs_a_call(&self, devices: &Devices) -> bool {
        match (self.old, self.new) {
            _ if devices.cx.release.before(since::HOT_PLUG) => false,
            (None, Some(new)) => new.is_sent(self.kind),
            (Some(_), Some(_)) => self.edited().iter().any(|field| *field != Field::Size),
            _ => true,
        }
    }
}

impl<'a> Devices<'a> {
    fn detachment(&self, device: &Device) -> Harm {
        let loss = match device.kind {
            Kind::Disk if self.candidates(device).iter().all(Device::is_persistent) => Loss::Settings,
            Kind::Disk => Loss::Data,
            _ => Loss::Connectivity,
        };
        Harm::Detach {
            part: self.name(device),
            loss,
        }
    }

    /// One call, as the server's log spells it.
    pub fn step(&self, act: &Act) -> Step {
        let suffix = |device: &Device| if device.kind == Kind::Disk { "" } else { "nic" };
        match act {
            Act::Detach(device) => Step::harm(
                self.detachment(device),
                format!("Detach {}. {}", self.label(device), self.cost(device)),
            )
            .consequence(format!(
                "Apply also detaches {}. {}",
                self.name(device),
                self.cost(device)
            ))
            .unasked(true)
            .deleting(self.lost_data([device]))
            .calls([format!("one.vm.detach{} {}", suffix(device), device.id)]),
            Act::Attach(device, _) => {
                let follows_guess =
                    |guess: &Guess| guess.candidates.len() > 1 && guess.taken.has_source_of(&device.has);
                let text = if self.guesses.iter().any(follows_guess) {
                    format!("Attach a new {}.", device.kind.noun())
                } else {
                    format!("Attach a new {}.", self.block_label(device.kind, &device.has))
                };
                Step::new(Does::Update, text).calls([format!("one.vm.attach{}", suffix(device))])
            }
            Act::Grow(disk, size) => {
                let text = format!("Grow {} to {}.", self.label(disk), quote::mebibytes(*size));
                Step::new(Does::Update, text).calls([format!("one.vm.diskresize {}", disk.id)])
            }
        }
    }

    /// What the plan after this one does to a machine that apply has left so.
    pub fn next_plan(&self, machine: &Machine<'a>) -> NextPlan {
        let next = settled(&self.conditions, &self.after, machine);
        if Kind::ALL.into_iter().all(|kind| next.same(&self.after, kind)) {
            return NextPlan::Empty;
        }
        let mut again = Run::new(&self.conditions, machine.clone());
        let failure = again.all(&next, &self.after).err();
        let detached: Vec<_> = again.detached().map(|device| self.name(device)).collect();
        let (kind, effect, clause) = if let Some(first) = again.detached().next() {
            (
                first.kind,
                Effect::Destructive,
                format!("detaches {}", quote::list(&detached)),
            )
        } else if let Some(failure) = failure {
            (failure.kind, Effect::Fails, "fails".to_owned())
        } else if let Some((device, _)) = again.attached().next() {
            (
                device.kind,
                Effect::Duplicates,
                format!("attaches one more {}", device.kind.noun()),
            )
        } else {
            return NextPlan::Differs;
        };
        NextPlan::Harms(NextHarm { kind, effect, clause })
    }
}

/// What the next plan shows of the devices.
#[derive(PartialEq)]
pub(crate) enum NextPlan {
    Empty,
    Differs,
    Harms(NextHarm),
}

/// What applying the next plan does.
#[derive(PartialEq)]
pub(crate) struct NextHarm {
    pub kind: Kind,
    pub effect: Effect,
    /// Such as "detaches disk vdb".
    pub clause: String,
}
