//! The `plansift` command: arguments, files, the gate, and the project's only network code.

mod args;
mod collect;
mod explain;
mod fix;
mod gate;
mod inputs;
mod output;
mod rules;

use std::io::Write as _;
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser};

use args::{Cli, Command};

/// How a run ends. A pipeline must be able to tell "found something" from "could not look".
#[derive(Clone, Copy)]
enum Status {
    Done = 0,
    CouldNotRun = 1,
    GateTripped = 2,
}

fn main() -> ExitCode {
    let status = match Cli::try_parse() {
        Ok(cli) => run(cli).unwrap_or_else(|error| {
            output::say(output::Level::Error, &format!("{error:#}"));
            Status::CouldNotRun
        }),
        // clap's own status for a mistyped flag is 2, which here would read as a tripped gate.
        Err(usage) => {
            let _ = usage.print();
            if usage.use_stderr() {
                Status::CouldNotRun
            } else {
                Status::Done
            }
        }
    };
    ExitCode::from(status as u8)
}

fn run(cli: Cli) -> Result<Status> {
    match cli.command {
        Command::Explain(args) => return explain::run(&args, cli.color),
        Command::Check(args) => return explain::check(&args, cli.color),
        Command::Fix(args) => fix::run(&args)?,
        Command::Collect(args) => collect::run(&args)?,
        Command::Rules { id } => rules::run(id.as_deref(), cli.color)?,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "plansift", &mut script);
            output::write(None, |out| out.write_all(&script))?;
        }
    }
    Ok(Status::Done)
}
