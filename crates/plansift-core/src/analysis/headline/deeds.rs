//! Each harm once, with who is to blame, and the words for several that are alike.

use rustc_hash::{FxHashMap, FxHashSet};

use super::statement::Gravity;
use super::{Shown, names};
use crate::engine::{Harm, Judged, ResourceAnalysis};
use crate::report::{Action, Cause, Device, DeviceKind, Fate, Loss};
use crate::{quote, rules};

/// Parts whose names take more characters than this are counted.
const LONGEST_PARTS: usize = 50;

/// One harm to one resource. Several findings can tell of it.
#[derive(Clone, Copy)]
pub(super) struct Deed<'a> {
    pub resource: &'a ResourceAnalysis,
    /// The finding that gives it its blame.
    pub judged: &'a Judged,
    pub verb: Verb,
    /// What of the resource is harmed, such as "disk vdb".
    pub part: Option<&'a str>,
    pub gravity: Gravity,
    pub blame: Blame,
}

/// Why a harm is done. Of several findings on one harm, the last in this order counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Blame {
    Asked,
    /// The inputs do not show whether anybody asked for it.
    Unsure,
    Unasked,
    /// It is done for an edit, and also for something that nobody asked for.
    Mixed,
    /// The object is destroyed, and made again under another address.
    Rename,
    /// An edit was asked for, and the harm goes beyond it.
    Overshoot,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Verb {
    Destroy,
    Replace,
    Detach,
    Erase,
    Attach,
    Restart,
    ShutDown,
}

/// The deeds that some findings tell of, in their order.
pub(super) fn of<'a>(findings: &[Shown<'a>]) -> Vec<Deed<'a>> {
    let mut deeds: Vec<Deed> = Vec::new();
    let mut positions = FxHashMap::default();
    let mut requested = FxHashSet::default();
    let own = findings.iter().copied().filter_map(Deed::new);
    for deed in own.flat_map(|deed| std::iter::once(deed).chain(deed.other_nics())) {
        let same_harm = (std::ptr::from_ref(deed.resource), deed.verb, deed.part);
        let at = *positions.entry(same_harm).or_insert(deeds.len());
        match deeds.get_mut(at) {
            Some(known) if known.blame < deed.blame => *known = deed,
            Some(_) => {}
            None => deeds.push(deed),
        }
        if deed.judged.finding.cause == Cause::Requested {
            requested.insert(at);
        }
    }
    for (at, deed) in deeds.iter_mut().enumerate() {
        if deed.blame == Blame::Unasked && requested.contains(&at) {
            deed.blame = Blame::Mixed;
        }
        if deed.blame == Blame::Overshoot && deed.gets_a_fresh_device() {
            deed.verb = Verb::Replace;
        }
    }
    deeds
}

/// The deeds in groups of one key each, in the order in which the keys first appear.
pub(super) fn grouped<'a, K: PartialEq>(deeds: &[Deed<'a>], key: fn(&Deed) -> K) -> Vec<Vec<Deed<'a>>> {
    let mut groups: Vec<Vec<Deed>> = Vec::new();
    for deed in deeds {
        match groups.iter_mut().find(|group| key(&group[0]) == key(deed)) {
            Some(group) => group.push(*deed),
            None => groups.push(vec![*deed]),
        }
    }
    groups
}

/// The deeds in groups that one verb can tell.
pub(super) fn alike<'a>(deeds: &[Deed<'a>]) -> Vec<Vec<Deed<'a>>> {
    grouped(deeds, |deed| (deed.verb, deed.part.is_some()))
}

pub(super) fn resources<'a>(deeds: &[Deed<'a>]) -> Vec<&'a ResourceAnalysis> {
    names::distinct(deeds.iter().map(|deed| deed.resource))
}

/// "detaches disk vdb of `db`", or "restarts 4 VMs", for deeds that are alike.
pub(super) fn predicate(deeds: &[Deed]) -> String {
    format!("{} {}", deeds[0].verb.present(), object(deeds))
}

/// All that follows the verb of deeds that are alike.
pub(super) fn object(deeds: &[Deed]) -> String {
    let resources = resources(deeds);
    let places = names::resources(&resources);
    let Some(first_part) = deeds[0].part else {
        return places;
    };
    let preposition = if deeds[0].verb == Verb::Attach { "to" } else { "of" };
    let named = match deeds {
        _ if deeds.iter().all(|deed| deed.part == Some(first_part)) => Some(first_part.to_owned()),
        // "NIC 0 or NIC 1" does not read beside another part.
        [first, second] if resources.len() == 1 && !first.is_one_of_several() => {
            second.part.map(|second_part| format!("{first_part} and {second_part}"))
        }
        _ => None,
    };
    let parts = match named {
        Some(named) if named.len() <= LONGEST_PARTS => named,
        _ if resources.len() == 1 => quote::count(deeds.len(), noun(deeds)),
        _ => format!("{}s", noun(deeds)),
    };
    format!("{parts} {preposition} {places}")
}

/// What all of the deeds' parts are.
fn noun(deeds: &[Deed]) -> &'static str {
    let is_link = |deed: &Deed| deed.gravity == Gravity::Loss(Loss::Connectivity);
    match deeds[0].verb {
        Verb::Erase => "setting",
        Verb::Attach => "duplicate",
        Verb::Destroy => "part",
        _ if deeds.iter().all(is_link) => "NIC",
        _ if deeds.iter().any(is_link) => "device",
        _ => "disk",
    }
}

impl<'a> Deed<'a> {
    fn new((resource, judged): Shown<'a>) -> Option<Self> {
        let harm = judged.harm.as_ref()?;
        let (verb, part) = match harm {
            Harm::Delete(_) => (Verb::Destroy, None),
            Harm::Replace(_) => (Verb::Replace, None),
            Harm::DeletePart { .. } if resource.resource.action == Action::Replace => (Verb::Replace, None),
            Harm::DeletePart { part, .. } => (Verb::Destroy, Some(part.as_str())),
            Harm::Detach { part, .. } => (Verb::Detach, Some(part.as_str())),
            Harm::Erase { part, .. } => (Verb::Erase, Some(part.as_str())),
            Harm::Duplicate { part } => (Verb::Attach, Some(part.as_str())),
            Harm::Restart => (Verb::Restart, None),
            Harm::ShutDown => (Verb::ShutDown, None),
        };
        let gravity = match harm.loss() {
            Some(loss) => Gravity::Loss(loss),
            None if verb == Verb::Attach => Gravity::Duplicate,
            None => Gravity::Restart,
        };
        Some(Self {
            resource,
            judged,
            verb,
            part,
            gravity,
            blame: Blame::of(judged),
        })
    }

    pub fn loses_data(&self) -> bool {
        self.gravity == Gravity::Loss(Loss::Data)
    }

    /// Without a size it is not sure: a detached volume may keep its data, and an object without a model may hold none.
    pub fn deletes_data(&self) -> bool {
        let is_detached = matches!(self.judged.harm, Some(Harm::Detach { .. }));
        self.loses_data() && (self.judged.lost.is_some() || !is_detached && self.resource.resource.modelled)
    }

    /// The NICs that are replaced only to keep their order behind this one. They have no finding of their own.
    fn other_nics(self) -> Vec<Self> {
        if self.blame != Blame::Overshoot || self.gravity != Gravity::Loss(Loss::Connectivity) {
            return Vec::new();
        }
        let is_told = |device: &Device| {
            let mut harmful = self.resource.findings.iter().filter(|judged| judged.harm.is_some());
            harmful.any(|judged| judged.finding.device.as_ref() == Some(&device.name))
        };
        let devices = self.resource.resource.devices.iter();
        let others = devices.filter(|it| it.kind == DeviceKind::Nic && it.fate == Fate::Replaced && !is_told(it));
        let replaced = |device: &'a Device| Self {
            verb: Verb::Replace,
            part: Some(&device.name),
            ..self
        };
        others.map(replaced).collect()
    }

    fn gets_a_fresh_device(&self) -> bool {
        let mut devices = self.resource.resource.devices.iter();
        let own = self.judged.finding.device.as_ref();
        self.verb == Verb::Detach && devices.any(|device| Some(&device.name) == own && device.fate == Fate::Replaced)
    }

    /// Whether the inputs leave open which of its resource's devices are detached.
    fn is_one_of_several(&self) -> bool {
        let mut devices = self.resource.resource.devices.iter();
        devices.any(|device| device.fate == Fate::AtRisk)
    }
}

impl Blame {
    /// The blame for a finding's harm in this apply.
    pub fn of(judged: &Judged) -> Self {
        let is_duplicate = matches!(judged.harm, Some(Harm::Duplicate { .. }));
        if judged.may_be_unasked {
            Self::Unsure
        } else if judged.finding.cause != Cause::Requested {
            Self::Unasked
        } else if judged.rule.id == rules::RENAMED.id {
            Self::Rename
        } else if judged.is_unintended || is_duplicate {
            Self::Overshoot
        } else {
            Self::Asked
        }
    }
}

impl Verb {
    pub fn present(self) -> &'static str {
        self.forms().0
    }

    pub fn gerund(self) -> &'static str {
        self.forms().1
    }

    fn forms(self) -> (&'static str, &'static str) {
        match self {
            Self::Destroy => ("destroys", "destroying"),
            Self::Replace => ("replaces", "replacing"),
            Self::Detach => ("detaches", "detaching"),
            Self::Erase => ("erases", "erasing"),
            Self::Attach => ("attaches", "attaching"),
            Self::Restart => ("restarts", "restarting"),
            Self::ShutDown => ("shuts down", "shutting down"),
        }
    }
}
