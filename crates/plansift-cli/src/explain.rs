//! `plansift explain`.

use std::io::Write as _;
use std::mem::ManuallyDrop;
use std::time::SystemTime;

use anyhow::Result;
use clap::ColorChoice;
use plansift_core::Options;
use plansift_core::report::Report;
use plansift_render::{self as render, MarkdownOptions};

use crate::args::{Explain, Format};
use crate::gate::Gate;
use crate::inputs::Inputs;
use crate::locate::Declarations;
use crate::{Status, collect, output};

pub fn run(args: &Explain, color: ColorChoice) -> Result<Status> {
    let mut inputs = Inputs::read(&args.sources, args.output(), !args.no_accept)?;
    if args.collect {
        collect::add_to(&mut inputs, args.connection.timeout)?;
    }
    let now = humantime::format_rfc3339(SystemTime::now()).to_string();
    let options = Options::default().today(&now[.."YYYY-MM-DD".len()]);
    // The process is about to end, and freeing an estate's report string by string takes time.
    let mut report = ManuallyDrop::new(plansift_core::explain_with(&inputs.for_core(), &options)?);
    if args.hide_values {
        report = ManuallyDrop::new(plansift_core::hide_values(&report));
        // SARIF would name these files.
        inputs.configuration.clear();
    }
    // Giving back the memory of large inputs takes time too, so another thread does it.
    let documents = inputs.documents;
    rayon::spawn(move || drop(documents));

    let gate = Gate::new(&args.fail_on);
    present(&report, args, color, &gate, &inputs.configuration)?;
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

fn present(
    report: &Report,
    args: &Explain,
    color: ColorChoice,
    gate: &Gate,
    configuration: &[std::path::PathBuf],
) -> Result<()> {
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
        Format::Markdown => {
            let mut options = MarkdownOptions::default();
            options.max_chars = args.max_chars;
            render::markdown(report, &options)
        }
        Format::Html => render::html(report),
        Format::Junit => render::junit(report, &|finding| gate.stops(finding)),
        Format::Sarif => {
            let declarations = Declarations::read(configuration)?;
            render::sarif(report, &|resource| declarations.locate(report, resource))
        }
    };
    output::write(file, |out| out.write_all(text.as_bytes()))
}
