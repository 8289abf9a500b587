//! `plansift collect` and `explain --collect`: fetches the records that a plan needs from its servers.

mod environment;
mod fetcher;
mod gaps;
mod http;
mod opennebula;
mod proxmox;
mod rpc;
mod server;
mod store;
mod vsphere;
mod xml;

use std::collections::HashSet;
use std::fmt::Write as _;
use std::io::Write as _;
use std::time::Duration;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use plansift_core::WantedRecord;

use crate::args::Collect;
use crate::inputs::{Document, Inputs};
use crate::output::{self, Level};
use fetcher::Source;
use gaps::{Gap, Reason};
use store::Store;

/// The servers that plansift can fetch from.
const SOURCES: [Source; 3] = [opennebula::SOURCE, proxmox::SOURCE, vsphere::SOURCE];

pub fn run(args: &Collect) -> Result<()> {
    let mut inputs = Inputs::read(&args.sources, None, false)?;
    let store = Store::new(&args.output);
    // What an earlier run left is out of date, so it must not stand in for a fresh record.
    let is_record = |name: &str| SOURCES.iter().any(|source| (source.is_record_file)(name));
    inputs
        .documents
        .retain(|document| !store.name_of(&document.name).is_some_and(is_record));
    let wanted = plansift_core::wanted_records(&inputs.for_core())?;
    if args.print {
        return output::write(None, |out| out.write_all(script(&wanted, args)?.as_bytes()));
    }

    store.create()?;
    // Until the last record is in, the folder says so, in case a pipeline carries on after a failure.
    store.write(&gaps::unfinished())?;
    let given = inputs.documents.len();
    let gaps = fetch(&mut inputs, wanted, args.connection.timeout)?;
    let records = &inputs.documents[given..];
    for record in records {
        store.write(record)?;
    }
    for gap in &gaps {
        store.remove(&gap.record.file)?;
    }
    match gaps::document(&gaps) {
        Some(document) => store.write(&document)?,
        None => store.remove(gaps::FILE)?,
    }

    for gap in &gaps {
        output::say(Level::Warning, &gap.message());
    }
    let plural = if records.len() == 1 { "" } else { "s" };
    let mut done = format!(
        "Collected {} record{plural} in {}.",
        records.len(),
        args.output.display()
    );
    if !records.is_empty() {
        done.push_str(" They can hold secrets: do not publish them.");
    }
    output::say(Level::Note, &done);
    Ok(())
}

/// Adds the records that the plans need to `inputs`, with a note of those that could not be had.
pub fn add_to(inputs: &mut Inputs, timeout: Duration) -> Result<()> {
    let wanted = plansift_core::wanted_records(&inputs.for_core())?;
    let gaps = fetch(inputs, wanted, timeout)?;
    inputs.documents.extend(gaps::document(&gaps));
    Ok(())
}

/// Fetches in rounds, since a record can name a further one.
fn fetch(inputs: &mut Inputs, mut wanted: Vec<WantedRecord>, timeout: Duration) -> Result<Vec<Gap>> {
    let style = ProgressStyle::with_template("Collecting {wide_bar} {pos}/{len}")?;
    let progress = ProgressBar::new(0)
        .with_style(style)
        .with_finish(ProgressFinish::AndClear);
    let (mut fetchers, mut gaps, mut tried) = (SOURCES.map(|_| None), Vec::new(), HashSet::new());
    loop {
        wanted.retain(|record| tried.insert(record.clone()));
        let given = inputs.documents.len();
        for (source, fetcher) in SOURCES.iter().zip(&mut fetchers) {
            let own: Vec<_> = wanted.extract_if(.., |record| (source.can_fetch)(record)).collect();
            // A plan that needs nothing from a server needs no credentials for it either.
            if own.is_empty() {
                continue;
            }
            let fetcher = match fetcher {
                Some(fetcher) => fetcher,
                none => none.insert((source.connect)(timeout)?),
            };
            progress.inc_length(own.len() as u64);
            fetcher.fetch(own, &mut |record, result| {
                match result {
                    Ok(text) => inputs.documents.push(Document {
                        name: record.file,
                        bytes: text.into_bytes(),
                        is_copy: false,
                    }),
                    Err(reason) => gaps.push(Gap { record, reason }),
                }
                progress.inc(1);
            })?;
        }
        gaps.extend(wanted.into_iter().map(|record| Gap {
            record,
            reason: Reason::Unsupported,
        }));
        if inputs.documents.len() == given {
            return Ok(gaps);
        }
        wanted = plansift_core::wanted_records(&inputs.for_core())?;
    }
}

/// The commands that do the same by hand.
fn script(wanted: &[WantedRecord], args: &Collect) -> std::io::Result<String> {
    if wanted.is_empty() {
        return Ok("# This plan needs no further records.\n".to_owned());
    }
    let quote = |text: &str| shlex::try_quote(text).map(String::from).map_err(std::io::Error::other);
    let mut script = format!(
        "(\n  umask 077\n  mkdir -p -- {}\n",
        quote(&args.output.to_string_lossy())?
    );
    for record in wanted {
        let _ = writeln!(
            script,
            "  {} > {}",
            record.command,
            quote(&args.output.join(&record.file).to_string_lossy())?
        );
    }
    Ok(script + ")\n")
}
