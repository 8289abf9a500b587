//! `plansift fix`.

use std::fs;
use std::io::Write as _;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use plansift_core::report::{Finding, Report};
use plansift_core::{Changes, Options};
use plansift_render::printable;
use tempfile::NamedTempFile;

use crate::args::Fix;
use crate::inputs::{Document, Inputs};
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
    let mut holdings = report.inputs.iter().flat_map(|input| &input.holds);
    ensure!(
        inputs.has_configuration() || holdings.any(|holds| holds == "configuration"),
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
        write(&changes, &inputs.documents)?;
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
        let fix = &finding.fixes[0];
        let lines = [
            Some(heading(done, finding)),
            Some(fix.summary.clone()),
            fix.caution.clone(),
        ];
        say_lines(lines);
    }
    for finding in changes.left.iter().map(|at| &report.findings[*at]) {
        let fix = &finding.fixes[0];
        let reason = match (&fix.patch, &fix.by_hand) {
            _ if fix.needs_step => "This takes a step outside the configuration, so no part of it is written.",
            (Some(_), _) => "Another fix edits the same argument. Plan again after that one.",
            (_, Some(reason)) => reason,
            _ => "This is not a mechanical edit.",
        };
        say_lines([
            Some(heading("By hand", finding)),
            Some(fix.summary.clone()),
            fix.caution.clone(),
            Some(reason.to_owned()),
        ]);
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

fn heading(label: &str, finding: &Finding) -> String {
    let place = finding
        .location
        .as_ref()
        .map(|at| format!(" ({}:{})", at.file, at.line));
    format!(
        "{label}: {}{}: {}",
        finding.address,
        place.unwrap_or_default(),
        finding.title
    )
}

fn say_lines(lines: impl IntoIterator<Item = Option<String>>) {
    let lines: Vec<_> = lines
        .into_iter()
        .flatten()
        .map(|line| line.replace('\n', " "))
        .collect();
    output::say(Level::Note, &(lines.join("\n  ") + "\n"));
}

/// Changes every file or none: all new texts are written beside their files first, and then renamed.
fn write(changes: &Changes, documents: &[Document]) -> Result<()> {
    let mut drafts = Vec::new();
    for file in &changes.files {
        let document = &documents[file.input];
        let draft = check_writable(document).and_then(|()| draft(document, file.text.as_bytes()));
        let failure = || format!("nothing was changed, since {} cannot be written", document.name);
        drafts.push((document, draft.with_context(failure)?));
    }
    let mut written: Vec<&Document> = Vec::new();
    for (document, new) in drafts {
        if let Err(error) = new.persist(&document.name) {
            for old in written {
                let restored = draft(old, &old.bytes).and_then(|own| Ok(own.persist(&old.name)?));
                restored.with_context(|| format!("could not undo the change to {}", old.name))?;
            }
            bail!(
                "nothing was changed, since {} cannot be written: {}",
                document.name,
                error.error
            );
        }
        written.push(document);
    }
    Ok(())
}

fn check_writable(document: &Document) -> Result<()> {
    let path = Path::new(&document.name);
    ensure!(!document.is_copy && path.is_file(), "it was not read from a file");
    ensure!(!path.is_symlink(), "it is a link, so other modules may share it");
    ensure!(!fs::metadata(path)?.permissions().readonly(), "it is read-only");
    ensure!(fs::read(path)? == document.bytes, "it has changed since it was read");
    Ok(())
}

fn draft(document: &Document, text: &[u8]) -> Result<NamedTempFile> {
    let path = std::path::absolute(&document.name)?;
    let mut draft = NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    draft.as_file().set_permissions(fs::metadata(&path)?.permissions())?;
    draft.write_all(text)?;
    draft.as_file().sync_all()?;
    Ok(draft)
}
