//! `plansift collect` and `explain --collect`: fetches the records that a plan needs from its servers.

mod environment;
mod fetcher;
mod gaps;
mod http;
mod opennebula;
mod proxmox;
mod script;
mod store;
mod vsphere;

use std::collections::HashSet;
use std::io::Write as _;
use std::time::Duration;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use plansift_core::WantedRecord;

use crate::args::Collect;
use crate::inputs::{Document, Inputs};
use crate::output::{self, Level};
use fetcher::ServerKind;
use gaps::{Gap, Reason};
use store::Store;

/// The servers that plansift can fetch from.
const SERVERS: [ServerKind; 3] = [opennebula::SERVER, proxmox::SERVER, vsphere::SERVER];

pub fn run(args: &Collect) -> Result<()> {
    let mut inputs = Inputs::read(&args.sources, None, false)?;
    let store = Store::new(&args.output);
    // What an earlier run left is out of date, so it must not stand in for a fresh record.
    let is_record = |name: &str| SERVERS.iter().any(|server| (server.is_record_file)(name));
    inputs
        .documents
        .retain(|document| !store.name_of(&document.name).is_some_and(is_record));
    let wanted = plansift_core::wanted_records(&inputs.for_core())?;
    if args.print {
        let script = script::write(&wanted, &args.output)?;
        return output::write(None, |out| out.write_all(script.as_bytes()));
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
    // A record that plansift cannot fetch may have been put there by hand.
    for gap in gaps.iter().filter(|gap| gap.reason.is_from_server()) {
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
    let mut fetchers = SERVERS.map(|_| None);
    let (mut gaps, mut tried) = (Vec::new(), HashSet::new());
    loop {
        wanted.retain(|record| tried.insert(record.clone()));
        let given = inputs.documents.len();
        for (server, fetcher) in SERVERS.iter().zip(&mut fetchers) {
            let own: Vec<_> = wanted.extract_if(.., |record| (server.can_fetch)(record)).collect();
            // A plan that needs nothing from a server needs no credentials for it either.
            if own.is_empty() {
                continue;
            }
            let fetcher = match fetcher {
                Some(fetcher) => fetcher,
                none => none.insert((server.connect)(timeout)?),
            };
            progress.inc_length(own.len() as u64);
            fetcher.fetch(own, &mut |record, result| {
                match result {
                    Ok(text) => inputs.documents.push(Document::named(record.file, text.into_bytes())),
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
