//! The project's own commands: `cargo xtask --help` lists them.

mod bench;
mod bundle;
mod dist;
mod serve;
mod setup;
mod tools;
mod wasm;

use std::path::PathBuf;
use std::process::{Command, ExitCode};

use anyhow::{Result, bail};
use pico_args::Arguments;

use wasm::Profile;

const HELP: &str = "\
Usage: cargo xtask COMMAND

  serve [--port N] [--dev]   Build the page and serve it on this machine
  dist [--dev]               Fill dist/ with the site, the single file, the embed and the npm package
  test [--dev]               Run every test: Rust, then the browser
  setup                      Get what the tests need, as `test` does first: browsers, jq, and npm and Python packages
  size                       Report the sizes in dist/, and fail if the single file is over its budget
  accuracy [FOLDER] [--why]  Score the reports on the recordings in tests/cases or FOLDER; --why lists each miss
  bench                      Measure speed and memory on estates of up to 10,000 VMs, and on a VM with many NICs
  screenshot [--dev]         Make docs/screenshot.png
  codegen [--check]          Write the rule reference, the accuracy table, the report's schema and its TypeScript types

--dev builds the WASM without optimising it: quick to build, but large and slow.";

fn main() -> ExitCode {
    match run(Arguments::from_env()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(mut args: Arguments) -> Result<()> {
    let started_in = std::env::current_dir()?;
    std::env::set_current_dir(tools::root())?;
    let help = args.contains(["-h", "--help"]);
    let Some(command) = args.subcommand()?.filter(|_| !help) else {
        println!("{HELP}");
        return Ok(());
    };
    let profile = if args.contains("--dev") {
        Profile::Dev
    } else if command == "serve" {
        Profile::Serve
    } else {
        Profile::Release
    };
    let task: Box<dyn FnOnce() -> Result<()>> = match command.as_str() {
        "serve" => {
            let port = args.opt_value_from_str("--port")?;
            Box::new(move || serve::serve(profile, port))
        }
        "dist" => Box::new(|| dist::all(profile)),
        "test" => Box::new(|| test(profile)),
        "setup" => Box::new(setup::all),
        "size" => Box::new(dist::check_size),
        "accuracy" => {
            let why = args.contains("--why");
            let folder = match args.opt_free_from_str::<PathBuf>()? {
                Some(folder) => started_in.join(folder),
                None => tools::root().join("tests/cases"),
            };
            Box::new(move || tools::run(codegen().arg("accuracy").arg(folder).args(why.then_some("--why"))))
        }
        "bench" => Box::new(bench::run),
        "screenshot" => Box::new(|| screenshot(profile)),
        "codegen" if args.contains("--check") => Box::new(|| tools::run(codegen().arg("check"))),
        "codegen" => Box::new(|| tools::run(codegen().arg("write"))),
        _ => bail!("there is no command `{command}`\n\n{HELP}"),
    };
    if let Some(unknown) = args.finish().first() {
        bail!("`{command}` does not take `{}`\n\n{HELP}", unknown.display());
    }
    task()
}

/// The program in `crates/codegen`.
fn codegen() -> Command {
    let mut cargo = tools::cargo();
    cargo.args(["run", "--package", "codegen", "--"]);
    cargo
}

fn test(profile: Profile) -> Result<()> {
    // Whatever is missing is named before the long builds, not after them.
    setup::all()?;
    tools::run(tools::cargo().args(["test", "--workspace"]))?;
    dist::all(profile)?;

    let mut node = Command::new("node");
    // The tests above have built the command line, which the browser tests compare with.
    node.env("PLANSIFT_TARGET", tools::target());
    node.args(["--test", "--test-concurrency=1", "--test-reporter=spec"]);
    let files = tools::files_in("tests/browser")?;
    tools::run(node.args(files.iter().filter(|file| file.to_string_lossy().ends_with(".test.js"))))?;
    if profile == Profile::Release {
        dist::check_size()
    } else {
        Ok(())
    }
}

fn screenshot(profile: Profile) -> Result<()> {
    let mut node = setup::node_with_browser()?;
    dist::site(profile)?;
    tools::run(node.args(["tests/browser/screenshot.js", "docs/screenshot.png"]))
}
