//! Which releases of a provider could have made a plan.
//!
//! A plan names no provider version. Its attributes narrow the range, and so does the configuration's constraint.
//! Only a lock file is exact.

use std::cell::Cell;
use std::fmt;

use super::{Inputs, Provider, Version};
use crate::plan::Resource;
use crate::report::Warning;
use crate::value::Value;

/// What is known of a provider's releases.
pub(crate) struct ReleaseTable {
    /// The releases whose behaviour is modelled, oldest first. One that is not listed behaves as the one before it.
    pub known: &'static [Version],
    /// The attributes that a release added.
    pub added: &'static [SchemaChange],
    /// The attributes that a release removed.
    pub removed: &'static [SchemaChange],
    /// Narrows the releases by whatever else the provider's resources in a plan show.
    pub narrow: fn(&[&Resource], &mut Releases),
    /// The first release that is not built on the legacy SDK, which takes null, `""`, `0`, `false`, `[]` and `{}` all
    /// for "unset".
    pub leaves_legacy_sdk: Version,
}

/// A resource type without the provider's prefix, a block or `""`, an attribute, and the release.
pub(crate) type SchemaChange = (&'static str, &'static str, &'static str, Version);

impl ReleaseTable {
    /// The rest of a table for a provider on the legacy SDK whose plans do not show the release.
    pub const PLAIN: Self = Self {
        known: &[Version::FIRST],
        added: &[],
        removed: &[],
        narrow: |_, _| {},
        leaves_legacy_sdk: Version::NEVER,
    };
}

/// The known releases that the inputs allow.
#[derive(Debug, Clone)]
pub(crate) struct Releases {
    known: &'static [Version],
    /// Oldest first, and never empty.
    allowed: Vec<Version>,
    /// The lock file's version, unless the plan contradicts it.
    pub locked: Option<Version>,
}

impl Releases {
    /// Narrows a provider's known releases by everything that the run shows, and warns of a lock file that does not
    /// fit. A clue that would leave no release is passed over, so another project's lock file cannot overrule the plan.
    pub(super) fn of(provider: &Provider, resources: &[&Resource], inputs: &Inputs) -> (Self, Option<Warning>) {
        let table = &provider.releases;
        let source = resources.first().map_or(provider.name, |resource| resource.source);
        let locked = inputs.evidence.version(source).and_then(Version::parse);
        let mut releases = Self {
            locked,
            ..Self::all(table)
        };
        let is_unplanned = inputs.plan.made_from.is_some();
        releases.keep_by_attributes(provider, resources, inputs.plan.from_text || is_unplanned);
        (table.narrow)(resources, &mut releases);
        for constraint in inputs.plan.configuration.constraints(source) {
            releases.keep(|version| version.satisfies(constraint));
        }
        // With no lock file, `terraform init` takes the newest release that the constraints allow.
        if is_unplanned && locked.is_none() {
            releases.allowed = vec![releases.newest()];
        }
        let warning = match locked {
            Some(locked) => releases.keep_locked(locked, provider.title),
            None => outside_known(provider, resources, inputs.plan.configuration.constraints(source)),
        };
        (
            releases,
            warning.map(|message| Warning::new("provider-version", message)),
        )
    }

    pub(super) fn all(table: &ReleaseTable) -> Self {
        Self {
            known: table.known,
            allowed: table.known.to_vec(),
            locked: None,
        }
    }

    /// Keeps the releases that pass `test`, unless none does.
    pub fn keep(&mut self, test: impl Fn(Version) -> bool) {
        if self.allowed.iter().any(|version| test(*version)) {
            self.allowed.retain(|version| test(*version));
        }
    }

    pub fn oldest(&self) -> Version {
        self.allowed[0]
    }

    pub fn newest(&self) -> Version {
        self.allowed[self.allowed.len() - 1]
    }

    /// Whether the lock file names a release that is newer than any whose behaviour is modelled.
    pub fn are_newer_than_known(&self) -> bool {
        self.locked.as_ref() > self.known.last()
    }

    pub(super) fn newest_before(&self, limit: Version) -> Option<Version> {
        self.allowed.iter().copied().rfind(|version| *version < limit)
    }

    /// The version or range in words; nothing where the inputs do not narrow it.
    pub(super) fn describe(&self) -> Option<String> {
        match (self.locked, &self.allowed[..]) {
            (Some(locked), _) => Some(locked.to_string()),
            (None, allowed) if allowed == self.known => None,
            (None, [only]) => Some(only.to_string()),
            (None, _) if self.oldest() == self.known[0] => Some(format!("{} or older", self.newest())),
            (None, _) => Some(format!("{} to {}", self.oldest(), self.newest())),
        }
    }

    fn keep_by_attributes(&mut self, provider: &Provider, resources: &[&Resource], omits_keys: bool) {
        let of_type = |kind: &'static str| {
            let is_kind = move |resource: &&&Resource| provider.short_type(resource) == Some(kind);
            resources.iter().filter(|resource| !resource.is_data).filter(is_kind)
        };
        for &(kind, block, key, release) in provider.releases.removed {
            if of_type(kind).any(|resource| has_attribute(resource.before, block, key) == Some(true)) {
                self.keep(|version| version < release);
            }
        }
        let mut absent_since = Vec::new();
        for &(kind, block, key, release) in provider.releases.added {
            let mut sides = of_type(kind).flat_map(|resource| [resource.before, resource.after]);
            match sides.find_map(|side| has_attribute(side, block, key)) {
                Some(true) => self.keep(|version| version >= release),
                Some(false) if !omits_keys => absent_since.push(release),
                _ => {}
            }
        }
        // An attribute that is there says more than one that is not, since trimmed plans leave some out.
        for release in absent_since {
            self.keep(|version| version < release);
        }
    }

    /// Keeps the release that a lock file names, and says what is wrong with it, if anything.
    fn keep_locked(&mut self, locked: Version, title: &str) -> Option<String> {
        let behaves_as = self.known.iter().copied().rfind(|version| *version <= locked);
        let behaves_as = behaves_as.unwrap_or(self.known[0]);
        if !self.allowed.contains(&behaves_as) {
            self.locked = None;
            return Some(format!(
                "The lock file gives the {title} provider as {locked}, but the plan was made by {}. Give the lock \
                 file of the plan's own folder.",
                self.describe().unwrap_or_default()
            ));
        }
        self.allowed = vec![behaves_as];
        let age = match locked {
            _ if self.are_newer_than_known() => "newer",
            _ if locked < self.known[0] => "older",
            _ => return None,
        };
        Some(format!(
            "The {title} provider is {locked}, which is {age} than plansift knows. It is taken to behave as \
             {behaves_as} does, so check what matters against its changelog."
        ))
    }
}

/// Says so if the plan's attributes or its version constraint show a release that is not among the known ones.
fn outside_known<'c>(
    provider: &Provider,
    resources: &[&Resource],
    constraints: impl IntoIterator<Item = &'c str>,
) -> Option<String> {
    let known = provider.releases.known;
    let (oldest, newest) = (*known.first()?, *known.last()?);
    let range = format!("outside the releases that plansift knows, {oldest} to {newest}");
    let advice = "It is taken to behave as those do, so check what matters against its changelog.";
    let title = provider.title;
    for &(kind, block, key, release) in provider.releases.removed {
        let has_it = |resource: &&Resource| {
            let is_kind = provider.short_type(resource) == Some(kind) && !resource.is_data;
            is_kind
                && resource
                    .sides()
                    .any(|side| has_attribute(side, block, key) == Some(true))
        };
        if release <= oldest && resources.iter().any(has_it) {
            return Some(format!(
                "The plan has `{key}`, so its {title} provider is older than {release}. That is {range}. {advice}"
            ));
        }
    }
    // Only some releases are listed, so a constraint that none meets is outside only if it lies beyond an end.
    let is_beyond = |constraint: &str| {
        let named = Version::parse(constraint.trim_start_matches(['=', '~', '>', '<', ' ', 'v']));
        let is_met = known.iter().any(|version| version.satisfies(constraint));
        !is_met && named.is_some_and(|named| named < oldest || named > newest)
    };
    let is_outside = constraints.into_iter().any(is_beyond);
    is_outside.then(|| format!("The configuration's version constraint puts the {title} provider {range}. {advice}"))
}

/// Whether the object's schema has the attribute; `None` when the object does not tell.
fn has_attribute(object: Value, block: &str, key: &str) -> Option<bool> {
    let holder = if block.is_empty() {
        object
    } else {
        object.get(block).at(0)
    };
    (!holder.entries().is_empty()).then(|| holder.has(key))
}

/// The one release that a reading assumes.
///
/// It can only be asked whether it is at least some version, and it notes the newest version for which it said yes.
/// All releases from that one on gave the same answers, so the next reading starts below it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Release<'a> {
    version: Version,
    same_since: &'a Cell<Version>,
}

impl<'a> Release<'a> {
    pub fn new(version: Version, same_since: &'a Cell<Version>) -> Self {
        Self { version, same_since }
    }

    pub fn since(self, version: Version) -> bool {
        let is_as_new = self.version >= version;
        if is_as_new {
            self.same_since.set(self.same_since.get().max(version));
        }
        is_as_new
    }

    pub fn before(self, version: Version) -> bool {
        !self.since(version)
    }
}

impl fmt::Display for Release<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.version.fmt(f)
    }
}
