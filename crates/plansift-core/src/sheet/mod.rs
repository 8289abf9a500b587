//! What rules write with: the [`Context`] that they read, and the [`Sheet`] that they fill in for one resource.

mod context;
mod draft;
mod rule;

pub(crate) use context::{Context, Parties};
pub(crate) use draft::Draft;
pub(crate) use rule::Rule;

use crate::report::{ApplyStep, Device, Effect, Fix, Loss, Outcome, Source, Step, Warning};

/// Everything that is found out about one resource. Its provider's model writes first; the general rules then account
/// for each difference that is left.
#[derive(Default)]
pub(crate) struct Sheet {
    pub drafts: Vec<Draft>,
    /// A model knows this resource type.
    pub modelled: bool,
    /// The provider is built on the legacy SDK, which takes null, `""`, `0`, `false`, `[]` and `{}` all for "unset".
    pub legacy_sdk: bool,
    /// The object in the server's terms, such as "VM 786 (web)".
    pub object: Option<String>,
    /// The provider's version or range, such as "1.3.0 to 1.4.1".
    pub version: Option<String>,
    /// The general rules fill in what a model leaves open and the action settles.
    pub outcome: Outcome,
    pub calls: Option<Vec<String>>,
    pub steps: Vec<ApplyStep>,
    pub devices: Vec<Device>,
    pub notes: Vec<String>,
    /// What destroying the object costs, and a sentence that says so, for the general findings on a delete or replace.
    pub cost: Option<(Loss, String)>,
    /// Commands that save the data that apply would lose.
    pub backups: Vec<Fix>,
    /// Missing inputs, each with what it would settle.
    pub needs: Vec<(Missing, &'static str)>,
    pub warnings: Vec<Warning>,
}

impl Sheet {
    pub fn add(&mut self, draft: Draft) {
        self.drafts.push(draft);
    }

    pub fn step(&mut self, effect: Effect, text: impl Into<String>) {
        self.steps.push(ApplyStep {
            text: text.into(),
            effect,
        });
    }

    /// Asks for an input. `why` completes "It would show ...".
    pub fn need(&mut self, missing: Missing, why: &'static str) {
        if !self.needs.iter().any(|(known, _)| *known == missing) {
            self.needs.push((missing, why));
        }
    }

    pub fn warn(&mut self, code: &str, message: impl Into<String>) {
        self.warnings.push(Warning {
            code: code.to_owned(),
            message: message.into(),
            partial: false,
        });
    }

    /// Whether a finding already accounts for the difference at `path`.
    ///
    /// A model pairs blocks in its own way, so once it has spoken of one block of a list, it answers for the whole list.
    pub fn covers(&self, source: Source, path: &[Step]) -> bool {
        self.drafts
            .iter()
            .filter(|draft| draft.finding.source == source)
            .any(|draft| match &draft.finding.path[..] {
                [] => path.is_empty(),
                [attribute, Step::Index(_), ..] => path.first() == Some(attribute),
                own => !path.is_empty() && own.iter().zip(path).all(|(a, b)| a == b),
            })
    }
}

/// An input that the run lacks.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Missing {
    /// Such as "the record of VM 786".
    pub what: String,
    /// A shell command that prints it.
    pub command: String,
}

impl Missing {
    pub fn new(what: impl Into<String>, command: impl Into<String>) -> Self {
        Self {
            what: what.into(),
            command: command.into(),
        }
    }

    pub fn lock_file() -> Self {
        Self::new("the provider's exact version", "cat .terraform.lock.hcl")
    }

    pub fn plan_json() -> Self {
        Self::new(
            "the plan as JSON",
            "terraform plan -out=tfplan >&2 && terraform show -json tfplan",
        )
    }
}

/// A record on a server that a plan can use.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct WantedRecord {
    /// The provider whose server holds it: `opennebula`, `vra7` or `libvirt`.
    pub provider: &'static str,
    /// The kind of object. For OpenNebula, the root element of its XML, such as `VM` or `VMTEMPLATE`.
    pub kind: &'static str,
    /// The object's id on the server.
    pub id: String,
    /// A shell command that prints the record.
    pub command: String,
    /// A name for a file that holds it, safe to join to a folder.
    pub file: String,
}
