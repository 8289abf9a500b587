//! `cargo xtask accuracy`: how the reports on a folder of recordings compare with their truth.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use recordings::Recording;

use crate::in_repository;

/// The page that quotes the table, between the two marks.
pub const PAGE: &str = "docs/accuracy.md";
const START: &str = "<!-- `cargo xtask codegen` writes the table. -->\n";
const END: &str = "<!-- End of the table. -->\n";

/// Prints the table, after each miss if `why` is set.
pub fn run(folder: &Path, why: bool) -> Result<()> {
    let recordings = Recording::read_all(folder)?;
    let runs = recordings::run(&recordings);
    if why {
        for run in &runs {
            for miss in run.misses() {
                let (name, level, measure) = (&run.recording.name, run.level.name(), miss.measure.name());
                println!("{level:4} {measure:13} {name} {}: {}", miss.subject, miss.detail);
            }
        }
        println!();
    }
    print!("{}", recordings::table(&runs));
    Ok(())
}

/// The text of [`PAGE`], with today's table for the repository's recordings.
pub fn updated_page() -> Result<String> {
    let page = fs::read_to_string(in_repository(PAGE)).with_context(|| format!("could not read {PAGE}"))?;
    let lacks = |mark: &str| format!("{PAGE} lacks the line {}", mark.trim_end());
    let (head, rest) = page.split_once(START).with_context(|| lacks(START))?;
    let (_, tail) = rest.split_once(END).with_context(|| lacks(END))?;
    let recordings = Recording::read_all(&recordings::folder())?;
    let table = recordings::table(&recordings::run(&recordings));
    Ok(format!("{head}{START}\n{table}\n{END}{tail}"))
}
