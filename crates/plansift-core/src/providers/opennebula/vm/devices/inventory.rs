//! One VM's devices, as each party has them.

use std::cell::{Cell, OnceCell, RefCell};

use rustc_hash::FxHashMap;

use crate::engine::Context;
use crate::providers::opennebula::vm::model::{Block, Conditions, Device, Field, Fields, Kind, Lists, Machine, NO_ID};
use crate::providers::opennebula::vm::since;
use crate::providers::opennebula::vm::template::Template;
use crate::report::Fix;
use crate::report::Standing;

/// What has been worked out for each configuration of one kind of device.
type ByBlocks<'a, T> = RefCell<FxHashMap<(Kind, Vec<Fields<'a>>), T>>;

pub(crate) struct Devices<'a> {
    pub cx: Context<'a>,
    pub template: Template<'a>,
    pub conditions: Conditions<'a>,
    /// The state before the refresh.
    pub stored: Lists<'a>,
    /// The state after it.
    pub before: Lists<'a>,
    /// The configuration.
    pub after: Lists<'a>,
    /// From the record, or else inferred from the state.
    pub machine: Machine<'a>,
    /// The machine has devices that are only supposed.
    pub is_supposed: bool,
    /// A block that comes or goes lacks a line that Terraform always prints.
    pub lacks_lines: bool,
    /// The fields whose values must not be shown.
    pub secret: Vec<Field>,
    /// The server's devices that the refreshed state has no entry for.
    pub unmanaged: Vec<Device<'a>>,
    /// The edited blocks whose device plan text leaves open.
    pub guesses: Vec<Guess<'a>>,
    /// The devices that state had until the refresh.
    pub dropped: OnceCell<Vec<Device<'a>>>,
    /// What each configuration that was tried does to the refreshed state.
    pub trials: ByBlocks<'a, Trial>,
    /// How many more trials may be run.
    pub trials_left: Cell<usize>,
    /// What speaks against each configuration that a fix offers.
    pub objections: ByBlocks<'a, Objections>,
    /// The fix for each configuration. Many devices ask for the same one, and writing it compares each block with each.
    pub written: ByBlocks<'a, Option<Fix>>,
    /// One of each shape of the other VMs that have its blocks, with their names; nothing if not all can be tried.
    pub sharers: OnceCell<Option<Vec<(String, Devices<'a>)>>>,
}

/// What a configuration gives up on a rebuild, and does to other VMs.
pub(crate) struct Objections {
    pub standing: Standing,
    pub sentences: Vec<String>,
}

impl Objections {
    pub fn add(&mut self, standing: Standing, sentence: String) {
        self.standing = self.standing.max(standing);
        self.sentences.push(sentence);
    }
}

/// A block that could stand for any of several devices.
pub(crate) struct Guess<'a> {
    /// The one that the model runs on.
    pub taken: Device<'a>,
    /// All that it could be, `taken` included.
    pub candidates: Vec<Device<'a>>,
}

/// What following a piece of advice would do.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Trial {
    /// Its apply destroys nothing, and the next plan is empty.
    Settles,
    /// Nothing shows that its apply does harm, or that it settles the plan.
    Unproven,
    /// Its apply does this harm, as a clause.
    Harms(String),
}

impl<'a> Devices<'a> {
    /// False where plan text hides blocks, or some of their fields. The model's reads and trials are then only a guess.
    pub fn sees_every_block(&self) -> bool {
        if self.lacks_lines {
            return false;
        }
        let is_edited = |kind| !self.before[kind].is_empty() && !self.after[kind].is_empty();
        !self.cx.plan.from_text || self.cx.resource.hidden_blocks == 0 && !Kind::ALL.into_iter().any(is_edited)
    }

    /// The devices that this one may really be: itself alone, unless it is a guess.
    pub fn candidates<'d>(&'d self, device: &'d Device<'d>) -> &'d [Device<'d>] {
        let is_taken =
            |guess: &&Guess| device.node.exists() && (guess.taken.kind, guess.taken.id) == (device.kind, device.id);
        match self.guesses.iter().find(is_taken) {
            Some(guess) => &guess.candidates,
            None => std::slice::from_ref(device),
        }
    }

    pub fn is_guess(&self, device: &Device) -> bool {
        self.candidates(device).len() > 1
    }

    pub fn vm_id(&self) -> Option<i64> {
        self.cx.resource.id()?.parse::<u32>().ok().map(i64::from)
    }

    pub fn has_record(&self) -> bool {
        self.cx.record.is_some()
    }

    /// What state noted at creation as the template's.
    pub fn inherited(&self, kind: Kind) -> &'a [Block<'a>] {
        self.conditions.inherited[kind as usize]
    }

    /// The entry that state had for a device before the refresh.
    pub fn stored_entry(&self, device: &Device) -> Option<&Block<'a>> {
        entry_of(&self.stored[device.kind], device)
    }

    /// The entry that state noted for a device when the VM got it from its template.
    pub fn inherited_entry(&self, device: &Device) -> Option<&Block<'a>> {
        entry_of(self.inherited(device.kind), device)
    }

    /// Whether the device is the template's, exactly as it was made.
    pub fn is_untouched_inheritance(&self, device: &Device) -> bool {
        let is_same = |entry: &Block| entry.seen.agree(&device.has, &[Field::Size, Field::Ip, Field::Mac]);
        self.inherited_entry(device).is_some_and(is_same) && self.cx.release.since(since::MATCHING)
    }

    /// Whether state has no note of which devices came from the template.
    pub fn forgets_inheritance(&self) -> bool {
        self.template.is_forgotten("template_tags", &self.cx)
    }

    pub fn unmanaged(&self, kind: Kind) -> impl Iterator<Item = &Device<'a>> {
        self.unmanaged.iter().filter(move |device| device.kind == kind)
    }

    pub fn dropped(&self, kind: Kind) -> impl Iterator<Item = &Device<'a>> {
        let dropped = self.dropped.get_or_init(|| {
            let stored = Kind::ALL.into_iter().flat_map(|kind| {
                self.stored[kind]
                    .iter()
                    .map(move |entry| Device::inferred(kind, entry, NO_ID))
            });
            stored
                .filter(|device| entry_of(&self.before[device.kind], device).is_none())
                .collect()
        });
        dropped.iter().filter(move |device| device.kind == kind)
    }
}

/// The entry that stands for a device. An id is handed out again, so the source must fit too.
pub(super) fn entry_of<'l, 'a>(entries: &'l [Block<'a>], device: &Device) -> Option<&'l Block<'a>> {
    entries
        .iter()
        .find(|entry| entry.id == Some(device.id) && entry.set.accepts(device.kind.source(), &device.has))
}
