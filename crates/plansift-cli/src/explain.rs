//! `plansift explain` and `plansift check`, which give the same report.

use std::collections::HashMap;
use std::io::Write as _;
use std::mem::ManuallyDrop;
use std::path::Path;
use std::time::SystemTime;

use anyhow::Result;
use clap::ColorChoice;
use plansift_core::Options;
use plansift_core::report::Report;
use plansift_render::{self as render, MarkdownOptions};

use crate::args::{Check, Explain, Format, Reporting};
use crate::gate::Gate;
use crate::inputs::Inputs;
use crate::{Status, collect, output};

pub fn run(args: &Explain, color: ColorChoice) -> Result<Status> {
    let reporting = &args.reporting;
    let mut inputs = Inputs::read(&args.sources, reporting.output(), !reporting.no_accept)?;
    if args.collect {
        collect::add_to(&mut inputs, args.connection.timeout)?;
    }
    let mut report = plansift_core::explain_with(&inputs.for_core(), &Options::default().today(&today()))?;
    inputs.restore_paths(&mut report);
    // Giving back the memory of large inputs takes time, so another thread does it.
    rayon::spawn(move || drop(inputs));
    finish(report, reporting, color)
}

pub fn check(args: &Check, color: ColorChoice) -> Result<Status> {
    let reporting = &args.reporting;
    let inputs = Inputs::read_configuration(&args.paths, reporting.output(), !reporting.no_accept)?;
    let report = plansift_core::check(&inputs.for_core(), &Options::default().today(&today()))?;
    finish(report, reporting, color)
}

/// As `YYYY-MM-DD`.
pub fn today() -> String {
    let mut now = humantime::format_rfc3339(SystemTime::now()).to_string();
    now.truncate("YYYY-MM-DD".len());
    now
}

fn finish(report: Report, args: &Reporting, color: ColorChoice) -> Result<Status> {
    // The process is about to end, and freeing an estate's report string by string takes time.
    let mut report = ManuallyDrop::new(report);
    if args.hide_values {
        report = ManuallyDrop::new(plansift_core::hide_values(&report));
    }
    if args.hide_artefacts && !matches!(args.format(), Format::Plan) {
        output::say(
            output::Level::Warning,
            "--hide-artefacts applies only to --format plan, so nothing is hidden.",
        );
    }
    let gate = Gate::new(&args.fail_on, &report);
    present(&mut report, args, color, &gate)?;
    if args.fail_on.is_empty() {
        return Ok(Status::Done);
    }
    let decision = gate.decide(&report);
    output::say(output::Level::Note, &decision.message);
    Ok(if decision.tripped {
        Status::GateTripped
    } else {
        Status::Done
    })
}

fn present(report: &mut Report, args: &Reporting, color: ColorChoice, gate: &Gate) -> Result<()> {
    let file = args.output();
    let text = match args.format() {
        Format::Json if output::is_terminal(file) => render::json(report),
        Format::Json => {
            return output::write(file, |out| {
                serde_json::to_writer(&mut *out, report)?;
                out.write_all(b"\n")
            });
        }
        Format::Text => {
            let mut options = output::text_options(file, color);
            options.unfold = args.all;
            render::text(report, &options)
        }
        Format::Plan => {
            let mut options = output::text_options(file, color);
            options.hide_artefacts = args.hide_artefacts;
            render::plan(report, &options)
        }
        Format::Markdown => {
            let mut options = MarkdownOptions::default();
            options.max_chars = args.max_chars;
            options.unfold = args.all;
            render::markdown(report, &options)
        }
        Format::Html => render::html(report),
        Format::Junit => render::junit(report, &|finding| gate.stops(finding)),
        Format::Sarif => {
            locate_from_repository_root(report);
            render::sarif(report, &|_| None)
        }
    };
    output::write(file, |out| out.write_all(text.as_bytes()))
}

/// Code scanning takes paths from the repository's root, wherever in it the plan was made.
fn locate_from_repository_root(report: &mut Report) {
    let here = Path::new(".").canonicalize().unwrap_or_default();
    let mut folders = here.ancestors();
    let top = folders.find(|folder| folder.join(".git").exists()).unwrap_or(&here);
    let mut known = HashMap::new();
    for location in report
        .findings
        .iter_mut()
        .filter_map(|finding| finding.location.as_mut())
    {
        let from_top = known.entry(location.file.clone()).or_insert_with(|| {
            let real = Path::new(&location.file).canonicalize().ok()?;
            Some(
                real.strip_prefix(top)
                    .unwrap_or(&real)
                    .to_string_lossy()
                    .replace('\\', "/"),
            )
        });
        if let Some(path) = from_top {
            location.file.clone_from(path);
        }
    }
}
