//! The provider blocks of `.terraform.lock.hcl`.

use crate::plan::without_host;
use crate::syntax::lines::Lines;

/// The provider's source address and its version, if the next lines are a block of a lock file.
pub(super) fn take_provider<'a>(lines: &mut Lines<'a>) -> Option<(&'a str, &'a str)> {
    let mut ahead = *lines;
    let source = ahead.take_line()?.trim().strip_prefix("provider")?.strip_suffix('{')?;
    // A provider block of the configuration has a name with no slash.
    let source = source.trim().strip_prefix('"')?.strip_suffix('"')?;
    if !source.contains('/') {
        return None;
    }
    let mut version = None;
    while let Some(line) = ahead.take_if(is_inside) {
        if let Some((key, value)) = line.split_once('=')
            && key.trim() == "version"
        {
            version = value
                .trim()
                .strip_prefix('"')
                .and_then(|rest| Some(rest.split_once('"')?.0));
        }
    }
    ahead.take_if(|line| line.trim() == "}");
    let version = version?;
    *lines = ahead;
    Some((without_host(source), version))
}

fn is_inside(line: &str) -> bool {
    let line = line.trim();
    line.is_empty()
        || ["version", "constraints", "hashes", "\"", "]", "#"]
            .iter()
            .any(|start| line.starts_with(start))
}
