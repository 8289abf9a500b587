//! `plansift fix`.

mod write;

use std::io::Write as _;

use anyhow::{Result, bail, ensure};
use plansift_core::report::{Finding, Report};
use plansift_core::{Changes, Options};
use plansift_render::printable;

use crate::args::Fix;
use crate::inputs::Inputs;
use crate::output::{self, Level};
use crate::{collect, explain};

/// The warnings after which no finding has a patch.
const REFUSALS: [&str; 2] = ["source-mismatch", "ambiguous-source"];
const ALREADY_FIXED: &str = "source-already-fixed";

pub fn run(args: &Fix) -> Result<()> {
    let mut inputs = Inputs::read(&args.sources, None, !args.no_accept)?;
    if args.collect {
        collect::add_to(&mut inputs, args.connection.timeout)?;
    }
    let today = explain::today();
    let (report, changes) = plansift_core::fix(&inputs.for_core(), &Options::default().today(&today))?;
    if let Some(refusal) = report.warnings.iter().find(|own| REFUSALS.contains(&own.code.as_str())) {
        bail!("nothing was changed. {}", refusal.message);
    }
    // Configuration on standard input has no name that tells it, so only the core knows of it.
    let mut contents = report.inputs.iter().flat_map(|input| &input.holds);
    ensure!(
        inputs.has_configuration() || contents.any(|content| content == "configuration"),
        "found no configuration to fix. Give the folder of the root module beside the plan, as in \
         `plansift fix plan.json .`"
    );
    for warning in &report.warnings {
        output::say(Level::Warning, &warning.message);
    }
    if report.warnings.iter().any(|warning| warning.code == ALREADY_FIXED) {
        output::say(Level::Note, "Nothing was changed.");
        return Ok(());
    }
    if args.write {
        write::all_or_none(&changes, &inputs.documents)?;
    }
    // `patch` needs every byte as it is, and a terminal must not take one for a command.
    let diff = if output::is_terminal(None) {
        printable(&changes.diff)
    } else {
        changes.diff.as_str().into()
    };
    output::write(None, |out| out.write_all(diff.as_bytes()))?;
    tell(&report, &changes, args.write);
    Ok(())
}

/// Says on standard error what the diff holds, and what is left to do by hand.
fn tell(report: &Report, changes: &Changes, is_written: bool) {
    let done = if is_written { "Fixed" } else { "Patch" };
    for finding in changes.fixed.iter().map(|at| &report.findings[*at]) {
        say_fix(done, finding, None);
    }
    for finding in changes.left.iter().map(|at| &report.findings[*at]) {
        let fix = &finding.fixes[0];
        let reason = match (&fix.patch, &fix.by_hand) {
            _ if fix.needs_step => "This takes a step outside the configuration, so no part of it is written.",
            (Some(_), _) => "Another fix edits the same argument. Plan again after that one.",
            (_, Some(reason)) => reason,
            _ => "This is not a mechanical edit.",
        };
        say_fix("By hand", finding, Some(reason));
        if let Some(code) = &fix.code {
            output::say(Level::Note, &format!("{code}\n"));
        }
    }
    let next_step = match (changes.files.is_empty(), is_written) {
        (true, _) => "No file changes.",
        (false, true) => "Plan again before you apply.",
        (false, false) => "Add --write to make these edits, and then plan again.",
    };
    let (fixed, left) = (changes.fixed.len(), changes.left.len());
    output::say(
        Level::Note,
        &format!("Findings patched: {fixed}. Left to do by hand: {left}. {next_step}"),
    );
}

/// Names a finding and its first fix. `reason` is why the diff does not hold that fix.
fn say_fix(label: &str, finding: &Finding, reason: Option<&str>) {
    let place = match &finding.location {
        Some(at) => format!(" ({}:{})", at.file, at.line),
        None => String::new(),
    };
    let fix = &finding.fixes[0];
    let heading = format!("{label}: {}{place}: {}", finding.address, finding.title);
    let mut lines = vec![heading.as_str(), &fix.summary];
    lines.extend(fix.caution.as_deref());
    lines.extend(reason);
    let lines: Vec<_> = lines.iter().map(|line| line.replace('\n', " ")).collect();
    output::say(Level::Note, &(lines.join("\n  ") + "\n"));
}
