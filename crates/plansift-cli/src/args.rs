//! The command line, and its help.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{Args, ColorChoice, Parser, Subcommand, ValueEnum, ValueHint};
use plansift_render::MarkdownOptions;

use crate::gate::Condition;

const EXAMPLES: &str = "\
Examples:
  terraform plan -out tfplan && plansift explain tfplan
  plansift explain plan.json vm-786.xml template-758.xml
  terraform show -json tfplan | plansift explain - evidence/
  plansift explain plan.json evidence/ --format plan --hide-artefacts
  plansift explain tfplan --collect --fail-on surprise --output comment.md

Exit status:
  0  explained
  1  could not run
  2  the --fail-on gate tripped";

const FIX_HELP: &str = "\
Examples:
  plansift fix tfplan --collect
  plansift fix plan.json evidence/ . --write

It takes each finding's first fix, where that is a mechanical edit that suits every instance of the block.
It runs no fix's command, and touches neither the state nor a downloaded module.";

const CHECK_HELP: &str = "\
Examples:
  plansift check .
  plansift check envs/prod --fail-on change

Only literal values are known before a plan, so explain the plan as well.";

const COLLECT_HELP: &str = "\
Examples:
  plansift collect plan.json -o evidence && plansift explain plan.json evidence
  plansift collect plan.json --print

Environment:
  OPENNEBULA_ENDPOINT, OPENNEBULA_USERNAME, OPENNEBULA_PASSWORD   as for the provider, or
  ONE_XMLRPC, ONE_AUTH or ~/.one/one_auth                         as for onevm
  OPENNEBULA_INSECURE=true                                        skip the check of the certificate
  PROXMOX_VE_ENDPOINT, PROXMOX_VE_API_TOKEN, PROXMOX_VE_INSECURE  as for bpg/proxmox, or
  PM_API_URL, PM_API_TOKEN_ID, PM_API_TOKEN_SECRET                as for Telmate/proxmox
  VSPHERE_SERVER, VSPHERE_USER, VSPHERE_PASSWORD                  as for the provider; needs govc

Only calls that read are sent, and none asks for decryption.";

/// Explains a Terraform or OpenTofu plan: which changes are genuine, and what apply will really do
#[derive(Parser)]
#[command(name = "plansift", version, after_help = EXAMPLES)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// When to use colour; auto heeds NO_COLOR and CLICOLOR_FORCE
    #[arg(
        long,
        global = true,
        alias = "colour",
        value_name = "WHEN",
        default_value = "auto",
        display_order = 100
    )]
    pub color: ColorChoice,
}

#[derive(Subcommand)]
pub enum Command {
    /// Explain a plan, checked against the server's records
    #[command(after_help = EXAMPLES)]
    Explain(Explain),
    /// Print the fixes as a diff of your .tf files, or make them
    #[command(after_help = FIX_HELP)]
    Fix(Fix),
    /// Look for traps in configuration alone, before any plan
    #[command(after_help = CHECK_HELP)]
    Check(Check),
    /// Fetch the records that a plan needs from OpenNebula, Proxmox or vSphere
    #[command(after_help = COLLECT_HELP)]
    Collect(Collect),
    /// List the rules, or explain one
    #[command(after_help = "Examples:\n  plansift rules\n  plansift rules opennebula/shadowed-block")]
    Rules {
        /// A rule's id, or a part of one
        id: Option<String>,
    },
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  source <(plansift completions bash)")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
pub struct Explain {
    #[command(flatten)]
    pub sources: Sources,
    #[command(flatten)]
    pub reporting: Reporting,
    /// Fetch the records that the plan needs from the server, as `plansift collect` does, and write none to disk
    #[arg(long)]
    pub collect: bool,
    #[command(flatten)]
    pub connection: Connection,
}

#[derive(Args)]
pub struct Fix {
    #[command(flatten)]
    pub sources: Sources,
    /// Change the files: all of them, or none
    #[arg(long)]
    pub write: bool,
    /// Fetch the records that the plan needs from the server, as `plansift collect` does, and write none to disk
    #[arg(long)]
    pub collect: bool,
    #[command(flatten)]
    pub connection: Connection,
    /// Do not pick up plansift.toml, and so fix the findings that it accepts too
    #[arg(long)]
    pub no_accept: bool,
}

#[derive(Args)]
pub struct Check {
    /// Folders, .tf files, or - for standard input; also the lock file, or the record of a template
    #[arg(required = true, value_name = "PATH", value_hint = ValueHint::AnyPath)]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub reporting: Reporting,
}

/// How the report is written, and what it must not hold.
#[derive(Args)]
pub struct Reporting {
    /// The format of the report [default: by the extension of --output, else text]
    #[arg(short, long)]
    format: Option<Format>,
    /// Write the report to this file
    #[arg(short, long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    output: Option<PathBuf>,
    /// Exit with status 2 on these findings (a comma list)
    #[arg(long, value_name = "WHAT", value_delimiter = ',')]
    pub fail_on: Vec<Condition>,
    /// In text and Markdown, explain every resource by itself, and list the harmless differences too
    #[arg(short, long)]
    pub all: bool,
    /// Show the annotated plan without the lines that are artefacts; one that may do harm leaves a line that says so
    #[arg(long, alias = "hide-artifacts")]
    pub hide_artefacts: bool,
    /// Show no free text from the inputs, only addresses, paths, numbers and verdicts: for a report that gets published
    #[arg(long)]
    pub hide_values: bool,
    /// Cut Markdown to this many characters
    #[arg(long, value_name = "N", default_value_t = MarkdownOptions::default().max_chars, value_parser = max_chars)]
    pub max_chars: usize,
    /// Do not pick up plansift.toml from the current folder or from a folder among the inputs
    #[arg(long)]
    pub no_accept: bool,
}

#[derive(Args)]
pub struct Collect {
    #[command(flatten)]
    pub sources: Sources,
    /// The folder for the records
    #[arg(short, long, value_name = "DIR", default_value = "evidence", value_hint = ValueHint::DirPath)]
    pub output: PathBuf,
    /// Print the onevm, qm, govc, virsh or curl commands that get the records, and connect to nothing
    #[arg(long)]
    pub print: bool,
    #[command(flatten)]
    pub connection: Connection,
}

#[derive(Args)]
pub struct Connection {
    /// How long to wait for each call to a server. Any but a run of govc is tried three times
    #[arg(long, value_name = "SECONDS", default_value = "20", value_parser = seconds)]
    pub timeout: Duration,
}

/// Where the plan and the records come from.
#[derive(Args)]
pub struct Sources {
    /// Files, folders, or - for standard input, in any order: plans (JSON, text or binary), server records, the lock
    /// file, .tf files, plansift.toml, or a saved report
    #[arg(required = true, value_name = "INPUT", value_hint = ValueHint::AnyPath)]
    pub inputs: Vec<PathBuf>,
    /// The program that reads a binary plan [default: terraform or tofu]
    #[arg(long, value_name = "PROGRAM", env = "PLANSIFT_TERRAFORM", display_order = 90)]
    pub terraform: Option<String>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    Text,
    Json,
    #[value(alias = "md")]
    Markdown,
    Html,
    Sarif,
    Junit,
    /// The plan in Terraform's notation, with each changed line marked
    Plan,
}

impl Reporting {
    /// The file to write, or `None` for standard output.
    pub fn output(&self) -> Option<&Path> {
        self.output.as_deref().filter(|path| *path != Path::new("-"))
    }

    pub fn format(&self) -> Format {
        let by_extension = || match self.output()?.extension()?.to_str()? {
            "xml" => Some(Format::Junit),
            // That is a usual name for a binary plan.
            "plan" => None,
            extension => Format::from_str(extension, true).ok(),
        };
        let usual = if self.hide_artefacts {
            Format::Plan
        } else {
            Format::Text
        };
        self.format.or_else(by_extension).unwrap_or(usual)
    }
}

fn max_chars(text: &str) -> Result<usize, String> {
    let least = MarkdownOptions::SMALLEST;
    text.parse()
        .ok()
        .filter(|&number| number >= least)
        .ok_or(format!("give a whole number, {least} or more"))
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text
        .trim_end_matches('s')
        .parse()
        .ok()
        .filter(|seconds| (0.01..=3600.0).contains(seconds));
    seconds
        .map(Duration::from_secs_f64)
        .ok_or("give a number of seconds, above 0 and up to 3600")
}
