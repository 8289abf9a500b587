//! Reads `plansift.toml`. It is strict, because a mistyped key that was skipped would make an entry accept more.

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
struct Mistake {
    offset: usize,
    problem: String,
}

impl Mistake {
    fn at<T>(item: &Spanned<T>, problem: impl Into<String>) -> Self {
        Self {
            offset: item.span().start,
            problem: problem.into(),
        }
    }
}

pub(super) fn parse(name: &str, text: &str) -> Result<Vec<Entry>, Error> {
    let breaks: Vec<_> = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
    let line_of = |offset: usize| breaks.partition_point(|&at| at < offset) + 1;
    entries(text, line_of).map_err(|Mistake { offset, problem }| {
        let message = format!("Line {} of {name}: {problem}.", line_of(offset));
        Error::new("bad-settings", message)
    })
}

fn entries(text: &str, line_of: impl Fn(usize) -> usize) -> Result<Vec<Entry>, Mistake> {
    let parsed = DeTable::parse(text).map_err(|error| Mistake {
        offset: error.span().unwrap_or_default().start,
        problem: format!("not TOML: {}", error.message()),
    });
    let root = parsed?.into_inner();
    if let Some(version) = root.get("version") {
        check_version(version)?;
    }
    let mut entries = Vec::new();
    for (key, value) in &root {
        match (key.get_ref().as_ref(), value.get_ref()) {
            ("version", _) => {}
            ("accept", DeValue::Array(tables)) => {
                for table in tables.iter() {
                    entries.push(entry(table, line_of(table.span().start))?);
                }
            }
            _ => return Err(Mistake::at(key, "only `version` and `[[accept]]` tables belong here")),
        }
    }
    Ok(entries)
}

fn check_version(version: &Spanned<DeValue>) -> Result<(), Mistake> {
    let problem = match version.get_ref().as_integer() {
        Some(number) if number.as_str() == VERSION => return Ok(()),
        Some(_) => format!("this release reads only `version = {VERSION}`. Upgrade plansift"),
        None => format!("the version is a whole number without quotes, as in `version = {VERSION}`"),
    };
    Err(Mistake::at(version, problem))
}

fn entry(table: &Spanned<DeValue>, line: usize) -> Result<Entry, Mistake> {
    let mut entry = Entry {
        line,
        ..Entry::default()
    };
    for (key, value) in table.get_ref().as_table().into_iter().flatten() {
        let name = key.get_ref().as_ref();
        match name {
            "address" => entry.address = Some(text(name, value)?),
            "path" => entry.path = Some(text(name, value)?),
            "rule" => entry.rule = Some(text(name, value)?),
            "device" => entry.device = Some(text(name, value)?),
            "reason" => entry.reason = text(name, value)?,
            "expires" => entry.expires = Some(date(value)?),
            _ => {
                let problem = "an entry's keys are address, path, rule, device, reason and expires";
                return Err(Mistake::at(key, problem));
            }
        }
    }
    if entry.address.is_none() && entry.path.is_none() && entry.rule.is_none() {
        return Err(Mistake::at(
            table,
            "the entry must name an `address`, a `path` or a `rule`",
        ));
    }
    if entry.reason.is_empty() {
        return Err(Mistake::at(table, "the entry must give a `reason`"));
    }
    Ok(entry)
}

fn text(key: &str, value: &Spanned<DeValue>) -> Result<String, Mistake> {
    match value.get_ref().as_str().map(str::trim) {
        Some(text) if !text.is_empty() => Ok(text.to_owned()),
        _ => Err(Mistake::at(value, format!("`{key}` must be some text in quotes"))),
    }
}

fn date(value: &Spanned<DeValue>) -> Result<String, Mistake> {
    let moment = match value.get_ref() {
        DeValue::Datetime(moment) => Some(*moment),
        other => other.as_str().and_then(|text| text.parse().ok()),
    };
    match moment.and_then(|moment| moment.date) {
        Some(date) => Ok(date.to_string()),
        None => Err(Mistake::at(value, "`expires` must be a date such as 2030-03-31")),
    }
}
