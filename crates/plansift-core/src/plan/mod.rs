//! The typed plan, whether it was read from JSON or from text.

pub(crate) mod address;
mod config;
mod counts;
pub(crate) mod log;
pub(crate) mod mistyped;

pub(crate) use config::{Configuration, without_keys};
pub(crate) use counts::Counts;

use crate::report::{Action, Warning};
use crate::value::{Path, Value};

/// One plan.
#[derive(Default)]
pub(crate) struct Plan<'a> {
    /// The input or Terragrunt unit that it came from.
    pub name: String,
    pub terraform_version: Option<&'a str>,
    /// When it was made, if it says.
    pub timestamp: Option<&'a str>,
    /// Read from the printed text, so unchanged values are hidden, and the configuration and most drift are missing.
    pub from_text: bool,
    /// What the text's last line counts, which may be more than the text shows.
    pub summary: Option<Counts>,
    /// For a plan that was built from configuration alone, the folder of its root module.
    pub made_from: Option<String>,
    /// Every resource that the plan knows, unchanged ones and data sources included, each joined with its drift.
    pub resources: Vec<Resource<'a>>,
    /// The root module's outputs.
    pub outputs: Vec<Output<'a>>,
    /// Side effects outside `resources`: the address of each action that apply invokes.
    pub invocations: Vec<&'a str>,
    pub configuration: Configuration<'a>,
    /// The plan's `variables`: a `value` under each name. Nothing in it is marked as secret.
    pub variables: Value<'a>,
    /// Values from the rest of the plan, which matter only for the secrets that they hold.
    pub unlisted: Vec<Value<'a>>,
    /// The log of its apply, if that was given too.
    pub log: Option<log::ApplyLog<'a>>,
    /// That the plan is errored, targeted or cut short, that a check failed, and the like.
    pub warnings: Vec<Warning>,
}

/// One resource instance.
#[derive(Clone, Debug)]
pub(crate) struct Resource<'a> {
    pub address: &'a str,
    /// Where it was before a move.
    pub previous_address: Option<&'a str>,
    /// The address of its module, unless that is the root.
    pub module: Option<&'a str>,
    pub is_data: bool,
    pub type_name: &'a str,
    pub name: &'a str,
    /// The last segment of the provider's name, or else the type's prefix.
    pub provider: &'a str,
    /// The provider's source address without the host, such as `bpg/proxmox`, or else the same as `provider`.
    pub source: &'a str,
    pub deposed: Option<&'a str>,
    pub action: Action,
    /// A replacement makes the new object first.
    pub creates_first: bool,
    /// A replacement abandons the old object instead of destroying it.
    pub forgets_old: bool,
    /// The plan's `action_reason`, such as `replace_because_tainted`.
    pub reason: Option<&'a str>,
    pub importing: bool,
    /// Why the change is put off to a later plan. Such a change is not applied.
    pub deferred: Option<&'a str>,
    /// The paths that force a replacement. They often stop above the value that changed.
    pub replace_paths: Vec<Path>,
    /// The state after the refresh; null for a create.
    pub before: Value<'a>,
    /// The planned values; null for a delete.
    pub after: Value<'a>,
    /// The paths whose sensitive mark differs between `before` and `after`.
    pub remarked: Vec<Path>,
    /// What the refresh changed, if anything.
    pub drift: Option<Drift<'a>>,
    /// How many unchanged top-level blocks the plan's text left out. Their names and positions are lost.
    pub hidden_blocks: usize,
    /// Lines of its text are missing or unreadable, so it may have more changes than these.
    pub is_trimmed: bool,
    /// For lines with no header: the modelled types that have their attributes.
    pub possible_types: &'a [&'a str],
    /// Some value has the wrong type for its attribute, so none of them proves anything.
    pub is_mistyped: bool,
}

/// What a refresh changed in a resource's state.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Drift<'a> {
    /// What the last apply stored.
    pub stored: Value<'a>,
    /// What the refresh read; null when the object is gone.
    pub read: Value<'a>,
}

/// One output of the root module.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Output<'a> {
    pub name: &'a str,
    pub action: Action,
    pub before: Value<'a>,
    pub after: Value<'a>,
}

impl<'a> Resource<'a> {
    /// An unchanged resource with no values yet.
    pub fn new(address: &'a str, type_name: &'a str, name: &'a str) -> Self {
        let provider = type_name.split('_').next().unwrap_or(type_name);
        Self {
            address,
            previous_address: None,
            module: None,
            is_data: false,
            type_name,
            name,
            provider,
            source: provider,
            deposed: None,
            action: Action::NoOp,
            creates_first: false,
            forgets_old: false,
            reason: None,
            importing: false,
            deferred: None,
            replace_paths: Vec::new(),
            before: Value::Null,
            after: Value::Null,
            remarked: Vec::new(),
            drift: None,
            hidden_blocks: 0,
            is_trimmed: false,
            possible_types: &[],
            is_mistyped: false,
        }
    }

    /// Notes that lines of its text are missing. They may have been those of unchanged blocks.
    pub fn mark_as_trimmed(&mut self) {
        self.is_trimmed = true;
        self.hidden_blocks = self.hidden_blocks.max(1);
    }

    /// The state before the refresh.
    pub fn stored(&self) -> Value<'a> {
        self.drift.map_or(self.before, |drift| drift.stored)
    }

    /// Every version of its values.
    pub fn sides(&self) -> impl Iterator<Item = Value<'a>> {
        [self.before, self.after]
            .into_iter()
            .chain(self.drift.into_iter().flat_map(|drift| [drift.stored, drift.read]))
    }

    pub fn sides_mut(&mut self) -> impl Iterator<Item = &mut Value<'a>> {
        let drifted = self
            .drift
            .iter_mut()
            .flat_map(|drift| [&mut drift.stored, &mut drift.read]);
        [&mut self.before, &mut self.after].into_iter().chain(drifted)
    }

    /// The id of the existing object, even if the refresh found it gone.
    pub fn id(&self) -> Option<&'a str> {
        self.before.get("id").text().or_else(|| self.stored().get("id").text())
    }

    /// The object's values as last seen, even if the refresh found it gone.
    pub fn existing(&self) -> Value<'a> {
        if self.before.is_null() {
            self.stored()
        } else {
            self.before
        }
    }

    /// Whether apply deletes its present object, for good or to replace it.
    pub fn is_deleted(&self) -> bool {
        matches!(self.action, Action::Delete | Action::Replace) && !self.is_data && !self.forgets_old
    }

    /// Whether state still has this instance after apply.
    pub fn is_left_after_apply(&self) -> bool {
        self.deposed.is_none() && !matches!(self.action, Action::Delete | Action::Forget)
    }

    /// Whether the plan replaces it without saying why, as plans did before Terraform 0.15.3.
    pub fn is_replaced_untold(&self) -> bool {
        self.replace_paths.is_empty() && matches!(self.reason, None | Some("replace_because_cannot_update"))
    }

    /// Whether the plan gives a reason for its replacement that is no attribute.
    pub fn is_replaced_whole(&self) -> bool {
        matches!(
            self.reason,
            Some("replace_because_tainted" | "replace_by_request" | "replace_by_triggers")
        )
    }
}

/// A provider's source address without its host.
pub(crate) fn without_host(source: &str) -> &str {
    let start = source.rmatch_indices('/').nth(1).map_or(0, |(at, _)| at + 1);
    &source[start..]
}

/// Whether two source addresses without their hosts may be one provider. Old plans and plan text give only the name.
pub(crate) fn is_same_provider(a: &str, b: &str) -> bool {
    let parts = a.rsplit('/').zip(b.rsplit('/'));
    parts.into_iter().all(|(a, b)| a.eq_ignore_ascii_case(b))
}
