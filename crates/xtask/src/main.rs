//! The project's own commands: `cargo xtask --help` lists them.

mod accuracy;
mod bench;
mod bundle;
mod codegen;
mod dist;
mod serve;
mod tools;
mod typescript;
mod wasm;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, bail};
use pico_args::Arguments;

use wasm::Profile;

const HELP: &str = "\
Usage: cargo xtask COMMAND

  serve [--port N] [--dev]   Build the page and serve it on this machine
  dist [--dev]               Fill dist/ with the site, the single file, the embed and the npm package
  test [--dev]               Run every test: Rust, then the browser
  size                       Report the sizes in dist/, and fail if the single file is over its budget
  accuracy [FOLDER] [--why]  Score the reports on the recordings in tests/cases or FOLDER; --why lists each miss
  bench                      Measure speed and memory on estates of 1,000 and 10,000 VMs, and on a VM with many NICs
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
    } else {
        Profile::Release
    };
    let task: Box<dyn FnOnce() -> Result<()>> = match command.as_str() {
        "serve" => {
            let port = args.opt_value_from_str("--port")?;
            Box::new(move || dist::site(profile).and_then(|()| serve::serve(port)))
        }
        "dist" => Box::new(|| dist::all(profile)),
        "test" => Box::new(|| test(profile)),
        "size" => Box::new(dist::check_size),
        "accuracy" => {
            let why = args.contains("--why");
            let folder = match args.opt_free_from_str::<PathBuf>()? {
                Some(folder) => started_in.join(folder),
                None => recordings::folder(),
            };
            Box::new(move || accuracy::run(&folder, why))
        }
        "bench" => Box::new(bench::run),
        "screenshot" => Box::new(|| screenshot(profile)),
        "codegen" if args.contains("--check") => Box::new(codegen::check),
        "codegen" => Box::new(codegen::write),
        _ => bail!("there is no command `{command}`\n\n{HELP}"),
    };
    if let Some(unknown) = args.finish().first() {
        bail!("`{command}` does not take `{}`\n\n{HELP}", unknown.display());
    }
    task()
}

fn test(profile: Profile) -> Result<()> {
    // Whatever is missing is named before the long builds, not after them.
    let mut browser_tests = tools::node_with_browser()?;
    browser_tests.env("PLANSIFT_DOCS_TOOLS", tools::docs_tools()?);

    tools::run(tools::cargo().args(["test", "--workspace"]))?;
    codegen::check()?;

    dist::all(profile)?;
    // The tests above have built the command line, which the browser tests compare with.
    let cli = tools::target()
        .join("debug/plansift")
        .with_extension(std::env::consts::EXE_EXTENSION);
    browser_tests
        .env("PLANSIFT_CLI", cli)
        .args(["--test", "--test-concurrency=1", "--test-reporter=spec"]);
    let files = tools::files_in("tests/browser")?;
    tools::run(browser_tests.args(files.iter().filter(|file| file.to_string_lossy().ends_with(".test.js"))))?;
    if profile == Profile::Release {
        dist::check_size()
    } else {
        Ok(())
    }
}

fn screenshot(profile: Profile) -> Result<()> {
    let mut node = tools::node_with_browser()?;
    dist::site(profile)?;
    tools::run(node.args(["tests/browser/screenshot.js", "docs/screenshot.png"]))
}
