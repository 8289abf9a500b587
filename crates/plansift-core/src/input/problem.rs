//! What can be wrong with an input, and what to do about it. No message quotes a value, since it may be a secret.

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
    /// A document that cannot be parsed. `masked` is whether a CI system has put `***` in it.
    Unreadable {
        format: &'static str,
        fault: Fault,
        is_plan: bool,
        masked: bool,
    },
    /// Plan JSON whose beginning is missing.
    Headless,
    TooManyFaults,
    LostRecords(usize),
    EmptyPool,
    OldText,
    FailedRun,
    BinaryPlan,
    Stream,
    Encrypted,
    Bookmark,
    State,
    RawState,
    Validation,
    Outputs,
    NewerReport,
    SpareReport,
    Configuration,
    Table,
    WebPage,
    RpcRequest,
    RpcError {
        code: Option<i64>,
    },
    NotUnicode,
    Binary,
    Empty,
    Unknown,
}

impl Problem {
    /// Whether a plan may have been lost with it, so that a report on the other inputs is not the whole story.
    pub fn loses_plan(&self) -> bool {
        use Problem::*;
        matches!(
            self,
            TooLarge | Unreadable { is_plan: true, .. } | Headless | TooManyFaults | OldText | FailedRun
        )
    }

    /// Whether it says nothing on why there is no plan.
    pub fn is_vague(&self) -> bool {
        matches!(self, Self::NotUnicode | Self::Binary | Self::Empty | Self::Unknown)
    }

    pub fn error(&self, input: &str) -> Error {
        let (code, message) = self.describe();
        let hint = if self.loses_plan() || message.contains("show -json") {
            String::new()
        } else {
            format!(" There is no plan to explain. {GET_PLAN}")
        };
        Error::new(code, format!("{input} {message}{hint}"))
    }

    pub fn warning(&self, input: &str) -> Warning {
        let (code, message) = match self {
            Self::Binary | Self::Unknown => (
                "unused-input",
                "holds nothing that plansift knows, so it was left out.".to_owned(),
            ),
            Self::Empty => (
                "empty",
                "is empty. Check that the command that wrote it succeeded.".to_owned(),
            ),
            _ => self.describe(),
        };
        Warning {
            code: code.to_owned(),
            message: format!("{input} {message}"),
            partial: self.loses_plan(),
        }
    }

    /// The code, and the sentences that follow the input's name.
    fn describe(&self) -> (&'static str, String) {
        let not_a_plan = |code, what: &str| (code, format!("{what} {GET_PLAN}"));
        let say = |code, message: &str| (code, message.to_owned());
        match *self {
            Self::TooLarge => (
                "too-large",
                format!(
                    "is larger than {} MiB, the most that plansift reads. Plan in parts with `-target`, or give the records in several files.",
                    Input::MAX_BYTES >> 20
                ),
            ),
            Self::Unreadable {
                format,
                fault,
                is_plan,
                masked,
            } => unreadable(format, fault, is_plan, masked),
            Self::Headless => say(
                "truncated",
                "holds plan JSON whose beginning is missing or damaged. Run `terraform show -json tfplan > plan.json`, and give that file.",
            ),
            Self::TooManyFaults => say(
                "broken",
                "has too many broken documents, so the rest of it was not read. Give each document as a file of its own.",
            ),
            Self::LostRecords(count) => (
                "broken-record",
                format!(
                    "holds a pool that is broken or cut short in {}. The whole records in it are used. Save it again to prove anything with the others.",
                    if count == 1 {
                        "one place".to_owned()
                    } else {
                        format!("{count} places")
                    }
                ),
            ),
            Self::EmptyPool => say(
                "empty-pool",
                "is an OpenNebula pool with nothing in it. Check that the user may see the objects, or fetch each with `show -x ID`.",
            ),
            Self::OldText => say(
                "old-plan-text",
                "is a plan from Terraform 0.11 or older, whose format plansift does not read. Plan with 0.12 or later, and run `terraform show -json tfplan > plan.json`.",
            ),
            Self::FailedRun => not_a_plan(
                "failed-run",
                "shows a run that ended in an error before it printed a plan. Fix that error first.",
            ),
            Self::BinaryPlan => say(
                "binary-plan",
                "is a zip archive, as a saved plan is, and only Terraform can read that. In the plan's folder, run `terraform show -json tfplan > plan.json`, with the file's name for `tfplan`.",
            ),
            Self::Stream => not_a_plan(
                "plan-stream",
                "is the log that `terraform plan -json` prints, which has no values in it.",
            ),
            Self::Encrypted => say(
                "encrypted",
                "is an encrypted OpenTofu plan or state. With the key at hand, run `tofu show -json tfplan > plan.json`.",
            ),
            Self::Bookmark => say(
                "remote-plan",
                "only points to a plan that HCP Terraform holds. While logged in, run `terraform show -json tfplan > plan.json`.",
            ),
            Self::State => not_a_plan(
                "state",
                "is the state, not a plan: `terraform show -json` prints that when it is given no plan file.",
            ),
            Self::RawState => not_a_plan(
                "raw-state",
                "is a state file, not a plan, so it does not say what would change.",
            ),
            Self::Validation => not_a_plan(
                "validate-output",
                "is the output of `terraform validate -json`, not a plan.",
            ),
            Self::Outputs => not_a_plan(
                "output-values",
                "is the output of `terraform output -json`, not a plan.",
            ),
            Self::NewerReport => say(
                "unreadable-report",
                "is a saved report that this release cannot read. Upgrade plansift, or explain the plan again.",
            ),
            Self::SpareReport => say(
                "spare-report",
                "is a saved report, which can be shown only by itself. Give it as the only input.",
            ),
            Self::Configuration => not_a_plan("configuration", "is Terraform configuration, not a plan."),
            Self::Table => say(
                "record-table",
                "is the table that an OpenNebula command prints without `-x`, which leaves too much out to prove anything. Add `-x`, as in `onevm show -x ID`.",
            ),
            Self::WebPage => say(
                "web-page",
                "is a web page, perhaps a login or error page that was saved instead of the file. Download the raw file.",
            ),
            Self::RpcRequest => say(
                "rpc-request",
                "is an XML-RPC request, which holds a password and no record. Give the server's reply instead, or the output of `onevm show -x ID`.",
            ),
            Self::RpcError { code } => {
                let cause = match code {
                    Some(0x100) => "the login was refused",
                    Some(0x200) => "the user may not see the object",
                    Some(0x400) => "the object does not exist",
                    _ => "the call failed",
                };
                (
                    "rpc-error",
                    format!(
                        "is an XML-RPC reply with no record in it: {cause}. Check the id and the login, and fetch the record again, as with `onevm show -x ID`."
                    ),
                )
            }
            Self::NotUnicode => say(
                "not-unicode",
                "is not valid UTF-8, so it was read as Windows-1252. If accented letters look wrong, save it again as UTF-8.",
            ),
            Self::Binary => not_a_plan(
                "no-plan",
                "is not text in UTF-8 or UTF-16. If it is compressed, unpack it first.",
            ),
            Self::Empty => not_a_plan("empty", "is empty."),
            Self::Unknown => not_a_plan("no-plan", "holds no plan, as JSON or as text."),
        }
    }
}

fn unreadable(format: &str, fault: Fault, is_plan: bool, masked: bool) -> (&'static str, String) {
    let what = if is_plan {
        format!("plan {format}")
    } else {
        format.to_owned()
    };
    let again = if is_plan {
        "Run `terraform show -json tfplan > plan.json`, and give that file."
    } else {
        "Save it again, whole."
    };
    let cause = if masked {
        " A CI log has put `***` in place of some of it."
    } else {
        ""
    };
    match fault {
        Fault::TooDeep => (
            "too-deep",
            format!(
                "holds {what} that is nested more than {MAX_DEPTH} levels deep, the most that plansift reads. Check that it is the right file."
            ),
        ),
        Fault::CutShort { bytes } => (
            "truncated",
            format!("holds {what} that is cut short: it stops after {bytes} bytes.{cause} {again}"),
        ),
        Fault::Broken { line, column } => (
            "broken",
            format!("holds {what} that is not valid at its line {line}, column {column}.{cause} {again}"),
        ),
    }
}
