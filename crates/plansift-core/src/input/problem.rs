//! What can be wrong with an input, and what to do about it. No message quotes a value, since it may be a secret.

use std::mem::discriminant;

use super::Input;
use crate::Error;
use crate::report::Warning;
use crate::syntax::{Fault, MAX_DEPTH};

/// The commands that give the input that plansift reads best.
pub(super) const GET_PLAN: &str = "Run `terraform plan -out=tfplan`, then `terraform show -json tfplan > plan.json`.";

/// Something in an input that cannot be used.
#[derive(Debug, Clone)]
pub(crate) enum Problem {
    TooLarge,
    Unreadable(Unreadable),
    /// Plan JSON whose beginning is missing.
    MissingStart,
    TooManyFaults,
    LostRecords {
        /// What the server's users call the list that held them.
        list: &'static str,
        count: usize,
    },
    Unusable(Unusable),
    OldText,
    FailedRun,
    UnfinishedRun,
    /// A file or folder that could not be opened.
    Unopened,
    BinaryPlan,
    PlanLog,
    Encrypted,
    RemotePlan,
    State,
    RawState,
    Validation,
    Outputs,
    NewerReport,
    SpareReport,
    Configuration,
    WebPage,
    InvalidBytes,
    UnmarkedUtf16,
    Binary,
    Empty,
    /// `{}` or `null`, as `jq` writes for what is not there.
    EmptyJson,
    Unknown,
}

/// Something from a server that holds no record that could be used, in its provider's words.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Unusable {
    /// The code of the warning or the error.
    pub code: &'static str,
    /// The sentence that follows the input's name.
    pub what: &'static str,
    pub next_step: &'static str,
}

/// A document that cannot be parsed.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Unreadable {
    pub format: Format,
    pub fault: Fault,
    pub may_be_plan: bool,
    /// A CI system has put `***` in it.
    pub has_ci_mask: bool,
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum Format {
    Json,
    Xml,
    Yaml,
    Text,
}

/// A problem in words.
struct Description {
    code: &'static str,
    /// The sentences that follow the input's name.
    text: String,
    /// Whether the text says how to get a plan that can be read.
    leads_to_plan: bool,
}

impl Description {
    /// For an input that stands in the place of a plan. The text says how to get that plan.
    fn of_plan(code: &'static str, text: impl Into<String>) -> Self {
        Self {
            code,
            text: text.into(),
            leads_to_plan: true,
        }
    }

    /// For something that is mistaken for a plan.
    fn not_a_plan(code: &'static str, text: &str) -> Self {
        Self::of_plan(code, format!("{text} {GET_PLAN}"))
    }

    /// For an input that would not give a plan even if it were mended.
    fn of_other(code: &'static str, text: impl Into<String>) -> Self {
        Self {
            code,
            text: text.into(),
            leads_to_plan: false,
        }
    }
}

impl Problem {
    /// Whether a plan may have been lost with it, so that a report on the other inputs is not the whole story.
    pub fn loses_plan(&self) -> bool {
        use Problem::*;
        match self {
            Unreadable(document) => document.may_be_plan,
            TooLarge | MissingStart | TooManyFaults | OldText | FailedRun | UnmarkedUtf16 => true,
            UnfinishedRun | Unopened => true,
            _ => false,
        }
    }

    /// Whether a step that was meant to write a plan can leave this behind, or it is a plan in a form that is not read.
    pub fn may_stand_for_plan(&self) -> bool {
        use Problem::*;
        matches!(
            self,
            Empty | EmptyJson | State | RawState | BinaryPlan | Encrypted | RemotePlan | PlanLog | WebPage | Binary
        )
    }

    /// Whether it would only repeat the other.
    pub fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Unusable(own), Self::Unusable(other)) => own.code == other.code,
            _ => discriminant(self) == discriminant(other) && self.loses_plan() == other.loses_plan(),
        }
    }

    /// Whether it says nothing on why there is no plan.
    pub fn is_vague(&self) -> bool {
        matches!(
            self,
            Self::InvalidBytes | Self::Binary | Self::Empty | Self::EmptyJson | Self::Unknown
        )
    }

    /// The error of a run with no plan.
    pub fn error(&self, input: &str) -> Error {
        let Description {
            code,
            text,
            leads_to_plan,
        } = self.describe();
        let mut message = format!("{input} {text}");
        if !leads_to_plan {
            message += &format!(" There is no plan to explain. {GET_PLAN}");
        }
        Error::new(code, message)
    }

    /// The warning of a run in which another input has a plan.
    pub fn warning(&self, input: &str, partial: bool) -> Warning {
        const UNUSED: &str = "holds nothing that plansift knows, so it was left out.";
        const EMPTY: &str = "is empty. Check that the command that wrote it succeeded.";
        const UNPARSED: &str = "looks like configuration, but could not be read as a module, so it was left out. \
                                Give the `.tf` files themselves.";

        let description = match self {
            Self::Binary | Self::Unknown if !partial => Description::of_other("unused-input", UNUSED),
            Self::Empty => Description::of_other("empty", EMPTY),
            Self::Configuration => Description::of_other("configuration", UNPARSED),
            _ => self.describe(),
        };
        Warning {
            code: description.code.to_owned(),
            message: format!("{input} {}", description.text),
            partial,
        }
    }

    fn describe(&self) -> Description {
        match *self {
            Self::TooLarge => too_large(),
            Self::Unreadable(document) => document.describe(),
            Self::LostRecords { list, count } => lost_records(list, count),
            Self::Unusable(Unusable { code, what, next_step }) => {
                Description::of_other(code, format!("{what} {next_step}"))
            }
            Self::MissingStart => Description::of_plan(
                "truncated",
                "holds plan JSON whose beginning is missing or damaged. \
                 Run `terraform show -json tfplan > plan.json`, and give that file.",
            ),
            Self::TooManyFaults => Description::of_plan(
                "broken",
                "has too many broken documents, so the rest of it was not read. \
                 Give each document as a file of its own.",
            ),
            Self::OldText => Description::of_plan(
                "old-plan-text",
                "is a plan from Terraform 0.11 or older, whose format plansift does not read. \
                 Plan with 0.12 or later, and run `terraform show -json tfplan > plan.json`.",
            ),
            Self::FailedRun => Description::not_a_plan(
                "failed-run",
                "shows a run that ended in an error before it printed a plan. Fix that error first.",
            ),
            Self::UnfinishedRun => {
                Description::not_a_plan("failed-run", "shows a run that stopped before it printed a plan.")
            }
            Self::Unopened => Description::of_plan(
                "unopened",
                "is a link that leads nowhere, and may stand for a plan. Restore what it points to, or remove it.",
            ),
            Self::BinaryPlan => Description::of_plan(
                "binary-plan",
                "is a zip archive, as a saved plan is, and only Terraform can read that. In the plan's folder, \
                 run `terraform show -json tfplan > plan.json`, with the file's name for `tfplan`.",
            ),
            Self::PlanLog => Description::not_a_plan(
                "plan-stream",
                "is the log that `terraform plan -json` prints, which has no values in it.",
            ),
            Self::Encrypted => Description::of_plan(
                "encrypted",
                "is an encrypted OpenTofu plan or state. \
                 With the key at hand, run `tofu show -json tfplan > plan.json`.",
            ),
            Self::RemotePlan => Description::of_plan(
                "remote-plan",
                "only points to a plan that HCP Terraform holds. \
                 While logged in, run `terraform show -json tfplan > plan.json`.",
            ),
            Self::State => Description::not_a_plan(
                "state",
                "is the state, not a plan: `terraform show -json` prints that when it is given no plan file.",
            ),
            Self::RawState => Description::not_a_plan(
                "raw-state",
                "is a state file, not a plan, so it does not say what would change.",
            ),
            Self::Validation => Description::not_a_plan(
                "validate-output",
                "is the output of `terraform validate -json`, not a plan.",
            ),
            Self::Outputs => Description::not_a_plan(
                "output-values",
                "is the output of `terraform output -json`, not a plan.",
            ),
            Self::NewerReport => Description::of_other(
                "unreadable-report",
                "is a saved report that this release cannot read. Upgrade plansift, or explain the plan again.",
            ),
            Self::SpareReport => Description::of_other(
                "spare-report",
                "is a saved report, which can be shown only by itself. Give it as the only input.",
            ),
            Self::Configuration => Description::not_a_plan(
                "configuration",
                "is Terraform configuration, not a plan. `plansift check` looks for traps in configuration alone.",
            ),
            Self::WebPage => Description::of_other(
                "web-page",
                "is a web page, perhaps a login or error page that was saved instead of the file. \
                 Download the raw file.",
            ),
            Self::InvalidBytes => Description::of_other(
                "not-unicode",
                "has bytes that are not valid Unicode, as when a file is saved in a Windows code page or is cut short. \
                 They show as \u{fffd}, and nothing is proven about a value that holds one. \
                 Run its command again, and save the output as UTF-8.",
            ),
            Self::UnmarkedUtf16 => Description::of_plan(
                "unmarked-utf-16",
                "has NUL bytes between its letters, as UTF-16 without a byte order mark has, so it could not be read. \
                 Save it again as UTF-8.",
            ),
            Self::Binary => Description::not_a_plan(
                "no-plan",
                "is not text in UTF-8 or UTF-16. If it is compressed, unpack it first.",
            ),
            Self::Empty => Description::not_a_plan("empty", "is empty."),
            Self::EmptyJson | Self::Unknown => Description::not_a_plan("no-plan", "holds no plan, as JSON or as text."),
        }
    }
}

impl Unreadable {
    pub fn plan(format: Format, fault: Fault) -> Self {
        Self {
            format,
            fault,
            may_be_plan: true,
            has_ci_mask: false,
        }
    }

    pub fn record(format: Format, fault: Fault) -> Self {
        Self {
            may_be_plan: false,
            ..Self::plan(format, fault)
        }
    }

    fn describe(self) -> Description {
        const MASKED: &str = " A CI log has put `***` in place of some of it.";
        const SHOW_AGAIN: &str = "Run `terraform show -json tfplan > plan.json`, and give that file.";
        const SAVE_AGAIN: &str = "Save it again, whole.";

        let format = match self.format {
            Format::Json => "JSON",
            Format::Xml => "XML",
            Format::Yaml => "YAML",
            Format::Text => "text",
        };
        let (kind, next_step) = if self.may_be_plan {
            ("plan ", SHOW_AGAIN)
        } else {
            ("", SAVE_AGAIN)
        };
        let cause = if self.has_ci_mask { MASKED } else { "" };
        let (code, state) = match self.fault {
            Fault::TooDeep => (
                "too-deep",
                format!(
                    "nested more than {MAX_DEPTH} levels deep, the most that plansift reads. \
                     Check that it is the right file."
                ),
            ),
            Fault::CutShort { bytes } => (
                "truncated",
                format!("cut short: it stops after {bytes} bytes.{cause} {next_step}"),
            ),
            Fault::Broken { line, column } => (
                "broken",
                format!("not valid at its line {line}, column {column}.{cause} {next_step}"),
            ),
        };
        Description {
            code,
            text: format!("holds {kind}{format} that is {state}"),
            leads_to_plan: self.may_be_plan,
        }
    }
}

fn too_large() -> Description {
    let limit = Input::MAX_BYTES >> 20;
    let text = format!(
        "is larger than {limit} MiB, the most that plansift reads. \
         Plan in parts with `-target`, or give the records in several files."
    );
    Description::of_plan("too-large", text)
}

fn lost_records(list: &str, count: usize) -> Description {
    let places = match count {
        1 => "one place".to_owned(),
        _ => format!("{count} places"),
    };
    let text = format!(
        "holds a {list} that is broken or cut short in {places}. The whole records in it are used. \
         Save it again to prove anything with the others."
    );
    Description::of_other("broken-record", text)
}
