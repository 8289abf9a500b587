//! The published report: what [`explain`](crate::explain) returns, and all that a view may show.
//!
//! These types are the report's JSON. Fields and enum values may be added; none is renamed or removed.
//! Every string is already free of secrets, and is plain text that a view must still escape. In prose,
//! `backticks` mark a name or a value.

/// Declares a published type with the derives that they all share.
macro_rules! published {
    ($($item:item)*) => {$(
        #[derive(Debug, Clone, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        #[non_exhaustive]
        $item
    )*};
}

mod edit;
mod finding;
mod resource;
mod words;

pub(crate) use edit::{Arranged, Edit, Literal, Standing};
pub use finding::{Argument, Column, DiffLine, Finding, Fix, Language, LineChange, Location, PlanLine, Step, Values};
pub use resource::{Action, ApplyStep, Device, DeviceKind, Fate, Outcome, Progress, Resource};
pub use words::{Cause, Confidence, Effect, Loss, Source, Verdict};

/// The value of [`Report::format_version`] that this release writes.
pub const FORMAT_VERSION: &str = "1";

published! {
    /// The explanation of one run: one or more plans, checked against the server's records.
    pub struct Report {
        /// The version of this document's format.
        pub format_version: String,
        /// The answer in short.
        pub summary: Summary,
        /// Problems with the inputs.
        pub warnings: Vec<Warning>,
        /// The missing inputs that would settle something.
        pub needs: Vec<Need>,
        /// One shell script that collects everything in `needs`.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub needs_command: Option<String>,
        /// What to do now, in order.
        #[serde(default)]
        pub next_steps: Vec<Fix>,
        /// Every difference, in the order of `resources`, and within a resource the worst first.
        pub findings: Vec<Finding>,
        /// Every resource that has a finding, the most dangerous first.
        pub resources: Vec<Resource>,
        /// The reference entry of each rule that a finding names.
        #[serde(default)]
        pub rules: Vec<Rule>,
        /// The plans that were read.
        #[serde(default)]
        pub plans: Vec<PlanInfo>,
        /// What each input turned out to be, in the order given.
        #[serde(default)]
        pub inputs: Vec<InputInfo>,
    }

    /// The answer in short.
    pub struct Summary {
        /// Whether the plan is safe to apply, in one word.
        pub verdict: Verdict,
        /// One short sentence with the worst. By itself it is never calmer than the verdict.
        pub headline: String,
        /// Short sentences on what else matters, the worst first.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub also: Vec<String>,
        /// Findings to look at: neither harmless nor an echo.
        pub changes: usize,
        /// Findings that are harmless.
        pub harmless: usize,
        /// How many of `changes` are surprises.
        pub surprises: usize,
        /// How many of `changes` are on resources that have no model.
        pub unmodelled: usize,
        /// How many of `changes` `plansift.toml` accepts.
        pub accepted: usize,
    }

    /// A problem with an input.
    pub struct Warning {
        /// A stable name for the kind of problem, such as `stale-record`.
        pub code: String,
        /// The cause and the next step.
        pub message: String,
        /// Whether the report may lack changes because of it. Such a report never passes a gate.
        #[serde(default)]
        pub partial: bool,
    }

    /// A missing input.
    pub struct Need {
        /// The input, such as "the record of VM 786".
        pub what: String,
        /// What it would settle.
        pub why: String,
        /// The shell command that gets it.
        pub command: String,
        /// The resources that it matters to.
        pub addresses: Vec<String>,
    }

    /// One entry of the rule reference.
    pub struct Rule {
        /// The stable name, such as `opennebula/shadowed-block`.
        pub id: String,
        /// The situation, in a few words.
        pub title: String,
        /// What the plan and the records show.
        pub seen: String,
        /// Why that happens.
        pub why: String,
        /// What apply does.
        pub apply: String,
        /// How to settle it, in general.
        pub fix: String,
        /// The provider versions affected, and the one that fixes it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub versions: Option<String>,
        /// Addresses of the upstream issues.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub issues: Vec<String>,
    }

    /// One plan of the run.
    pub struct PlanInfo {
        /// Its number, from 1.
        pub number: usize,
        /// The input or Terragrunt unit that it came from.
        pub name: String,
        /// The version of Terraform or OpenTofu that made it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub terraform_version: Option<String>,
        /// Whether it was read from the printed text, which holds less than the JSON.
        pub from_text: bool,
    }

    /// What one input turned out to be.
    pub struct InputInfo {
        /// The name that the caller gave it.
        pub name: String,
        /// What was found in it, such as "plan JSON" or "3 OpenNebula VMs". Empty when it was of no use.
        pub holds: Vec<String>,
    }
}

impl Warning {
    /// A warning that leaves the report whole.
    pub(crate) fn new(code: &str, message: impl Into<String>) -> Self {
        Self {
            code: code.to_owned(),
            message: message.into(),
            partial: false,
        }
    }
}

impl Report {
    /// Each resource with its findings, the most dangerous first.
    pub fn by_resource(&self) -> impl Iterator<Item = (&Resource, &[Finding])> {
        let mut rest = self.findings.as_slice();
        self.resources.iter().map(move |resource| {
            let count = rest.iter().take_while(|finding| resource.owns(finding)).count();
            let (own, others) = rest.split_at(count);
            rest = others;
            (resource, own)
        })
    }

    /// The reference entry of a rule that one of the findings names.
    pub fn rule(&self, id: &str) -> Option<&Rule> {
        self.rules.iter().find(|rule| rule.id == id)
    }
}
