//! Reads `plansift.toml`. It is strict, because a mistyped key that was skipped would make an entry accept more.

use std::ops::Range;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::Error;

/// The format that this release reads. A file that states none is taken to be of this one.
const VERSION: &str = "1";

/// One `[[accept]]` table.
#[derive(Default)]
pub(super) struct Entry {
    pub line: usize,
    pub address: Option<String>,
    pub path: Option<String>,
    pub rule: Option<String>,
    pub device: Option<String>,
    pub reason: String,
    /// The last day on which it holds, as `YYYY-MM-DD`.
    pub expires: Option<String>,
}

/// Where the file is wrong, and how.
type Fault = (Range<usize>, String);

pub(super) fn parse(name: &str, text: &str) -> Result<Vec<Entry>, Error> {
    let breaks: Vec<_> = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
    let line = |span: Range<usize>| breaks.partition_point(|&at| at < span.start) + 1;
    entries(text, &line)
        .map_err(|(span, problem)| Error::new("bad-settings", format!("Line {} of {name}: {problem}.", line(span))))
}

fn entries(text: &str, line: &dyn Fn(Range<usize>) -> usize) -> Result<Vec<Entry>, Fault> {
    let syntax = |error: toml::de::Error| {
        (
            error.span().unwrap_or_default(),
            format!("not TOML: {}", error.message()),
        )
    };
    let table = DeTable::parse(text).map_err(syntax)?.into_inner();
    if let Some(version) = table.get("version")
        && version
            .get_ref()
            .as_integer()
            .is_none_or(|number| number.as_str() != VERSION)
    {
        return Err((
            version.span(),
            format!("this release reads only `version = {VERSION}`. Upgrade plansift"),
        ));
    }
    let mut entries = Vec::new();
    for (key, value) in &table {
        match (key.get_ref().as_ref(), value.get_ref()) {
            ("version", _) => {}
            ("accept", DeValue::Array(tables)) => {
                for table in tables.iter() {
                    entries.push(Entry {
                        line: line(table.span()),
                        ..entry(table)?
                    });
                }
            }
            _ => {
                return Err((
                    key.span(),
                    "only `version` and `[[accept]]` tables belong here".to_owned(),
                ));
            }
        }
    }
    Ok(entries)
}

fn entry(table: &Spanned<DeValue>) -> Result<Entry, Fault> {
    let mut entry = Entry::default();
    for (key, value) in table.get_ref().as_table().into_iter().flatten() {
        let text = || match value.get_ref().as_str().map(str::trim) {
            Some(text) if !text.is_empty() => Ok(text.to_owned()),
            _ => Err((value.span(), format!("`{}` must be some text in quotes", key.get_ref()))),
        };
        match key.get_ref().as_ref() {
            "address" => entry.address = Some(text()?),
            "path" => entry.path = Some(text()?),
            "rule" => entry.rule = Some(text()?),
            "device" => entry.device = Some(text()?),
            "reason" => entry.reason = text()?,
            "expires" => entry.expires = Some(date(value)?),
            _ => {
                return Err((
                    key.span(),
                    "an entry's keys are address, path, rule, device, reason and expires".to_owned(),
                ));
            }
        }
    }
    match entry {
        Entry {
            address: None,
            path: None,
            rule: None,
            ..
        } => Err((
            table.span(),
            "the entry must name an `address`, a `path` or a `rule`".to_owned(),
        )),
        _ if entry.reason.is_empty() => Err((table.span(), "the entry must give a `reason`".to_owned())),
        _ => Ok(entry),
    }
}

fn date(value: &Spanned<DeValue>) -> Result<String, Fault> {
    let moment = match value.get_ref() {
        DeValue::Datetime(moment) => Some(*moment),
        other => other.as_str().and_then(|text| text.parse().ok()),
    };
    let date = moment.and_then(|moment| moment.date).map(|date| date.to_string());
    date.ok_or((value.span(), "`expires` must be a date such as 2030-03-31".to_owned()))
}
