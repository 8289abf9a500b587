//! The floor of the benchmark: reads each JSON or XML file and skips over its content, building nothing.
//!
//! It is a program of its own so that it pays for starting and for reading files, as the others do.

use anyhow::{Context, Result};
use quick_xml::events::Event;
use serde::de::IgnoredAny;

fn main() -> Result<()> {
    std::env::args()
        .skip(1)
        .try_for_each(|path| skip(&path).with_context(|| format!("could not read {path}")))
}

fn skip(path: &str) -> Result<()> {
    let text = std::fs::read_to_string(path)?;
    if path.ends_with(".json") {
        serde_json::from_str::<IgnoredAny>(&text)?;
    } else {
        let mut reader = quick_xml::Reader::from_str(&text);
        while reader.read_event()? != Event::Eof {}
    }
    Ok(())
}
