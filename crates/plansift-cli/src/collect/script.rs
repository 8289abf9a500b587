//! `collect --print`: the commands that get the records by hand.

use std::path::Path;

use anyhow::Result;
use plansift_core::WantedRecord;

pub fn write(wanted: &[WantedRecord], folder: &Path) -> Result<String> {
    if wanted.is_empty() {
        return Ok("# This plan needs no further records.\n".to_owned());
    }
    let mut script = format!("(\n  umask 077\n  mkdir -p -- {}\n", quote(folder)?);
    for record in wanted {
        script += &format!("  {} > {}\n", record.command, quote(&folder.join(&record.file))?);
    }
    Ok(script + ")\n")
}

fn quote(path: &Path) -> Result<String> {
    Ok(shlex::try_quote(&path.to_string_lossy())?.into_owned())
}
