//! `plansift.toml`: findings that a team knows of and has accepted.
//!
//! Accepting changes no verdict and hides nothing. It only marks a finding, so that a gate lets it through.

mod file;
mod pattern;

use std::collections::BTreeMap;

use crate::Error;
use crate::quote;
use crate::report::{Action, Device, Effect, Fate, Finding, Resource, Step, Warning};
use file::Entry;

/// A resource with its findings.
pub(crate) struct Part<'r> {
    pub resource: &'r Resource,
    pub findings: Vec<&'r mut Finding>,
}

/// Why an entry accepts nothing.
enum Unused {
    /// With its last day.
    Expired(String),
    /// It has a last day, and the caller has not said what day it is.
    DateUnknown,
    NoMatch,
    /// Its short address fits resources of several types. These are one of each.
    Ambiguous(Vec<String>),
}

impl Unused {
    fn warning(&self, line: usize, file: &str) -> Warning {
        let (code, problem) = match self {
            Self::Expired(day) => (
                "accept-expired",
                format!("expired on {day}, so it accepts nothing. Renew or remove it"),
            ),
            Self::DateUnknown => (
                "accept-expired",
                "has an expiry date and today's is not known, so it accepts nothing".to_owned(),
            ),
            Self::NoMatch => (
                "accept-unused",
                "matches no finding. If it is settled, remove it".to_owned(),
            ),
            Self::Ambiguous(examples) => (
                "accept-ambiguous",
                format!(
                    "fits {}, so it accepts nothing. Give the address in full",
                    quote::list(examples)
                ),
            ),
        };
        Warning::new(code, format!("The entry on line {line} of {file} {problem}."))
    }
}

/// Marks the findings that the files accept, and warns of entries that do nothing. Each file comes with its name.
pub(crate) fn mark(parts: &mut [Part], files: &[(String, String)], today: Option<&str>) -> Result<Vec<Warning>, Error> {
    // A saved report carries the marks of the file as it was then.
    for finding in parts.iter_mut().flat_map(|part| &mut part.findings) {
        finding.accepted = None;
    }
    let mut warnings = Vec::new();
    for (name, text) in files {
        for entry in file::parse(name, text)? {
            if let Err(unused) = check_date(&entry, today).and_then(|()| mark_entry(parts, &entry)) {
                warnings.push(unused.warning(entry.line, name));
            }
        }
    }
    for part in parts {
        mark_echoes(&mut part.findings);
    }
    Ok(warnings)
}

fn check_date(entry: &Entry, today: Option<&str>) -> Result<(), Unused> {
    match (&entry.expires, today) {
        (Some(last_day), Some(today)) if last_day.as_str() < today => Err(Unused::Expired(last_day.clone())),
        (Some(_), None) => Err(Unused::DateUnknown),
        _ => Ok(()),
    }
}

fn mark_entry(parts: &mut [Part], entry: &Entry) -> Result<(), Unused> {
    let mut matched = false;
    for at in addressed(parts, entry)? {
        if entry.device.is_some() && loses_other_devices(&parts[at]) {
            continue;
        }
        for finding in parts[at].findings.iter_mut().filter(|finding| matches(entry, finding)) {
            matched = true;
            if !finding.harmless {
                finding.accepted.get_or_insert_with(|| entry.reason.clone());
            }
        }
    }
    if matched { Ok(()) } else { Err(Unused::NoMatch) }
}

/// The positions of the resources that the entry's address covers. Where it covers none, and has no `*`, it is tried
/// as the short address of a headline.
fn addressed(parts: &[Part], entry: &Entry) -> Result<Vec<usize>, Unused> {
    let having = |test: &dyn Fn(&Resource) -> bool| -> Vec<usize> {
        (0..parts.len()).filter(|at| test(parts[*at].resource)).collect()
    };
    let Some(address) = &entry.address else {
        return Ok(having(&|_| true));
    };
    let in_full = having(&|resource| pattern::covers(address, &resource.address));
    if !in_full.is_empty() || address.contains('*') {
        return Ok(in_full);
    }
    let in_short = having(&|resource| {
        let short = resource.address.replacen(&format!("{}.", resource.type_name), "", 1);
        resource.modelled && pattern::covers(address, &short)
    });
    let mut first_of_type = BTreeMap::new();
    for resource in in_short.iter().map(|at| parts[*at].resource) {
        first_of_type.entry(&resource.type_name).or_insert(&resource.address);
    }
    if first_of_type.len() < 2 {
        return Ok(in_short);
    }
    let examples = first_of_type.values().map(|address| format!("`{address}`"));
    Err(Unused::Ambiguous(examples.collect()))
}

fn matches(entry: &Entry, finding: &Finding) -> bool {
    let fits_rule = |rule: &String| pattern::matches(rule, &finding.rule);
    let fits_path = |path: &String| pattern::covers(path, &finding.path_text());
    let fits_device = |device: &String| is_about(device, finding);
    entry.rule.iter().all(fits_rule) && entry.path.iter().all(fits_path) && entry.device.iter().all(fits_device)
}

/// Whether apply takes devices that have no finding of their own, so that accepting one device would accept those too.
fn loses_other_devices(part: &Part) -> bool {
    if matches!(part.resource.action, Action::Replace | Action::Delete) {
        return true;
    }
    let has_finding = |device: &Device| {
        let mut findings = part.findings.iter();
        findings.any(|finding| finding.effect == Effect::Destructive && is_about(&device.name, finding))
    };
    let may_be_lost = |fate| matches!(fate, Fate::Detached | Fate::Replaced | Fate::Erased | Fate::AtRisk);
    let mut devices = part.resource.devices.iter();
    devices.any(|device| may_be_lost(device.fate) && !has_finding(device))
}

/// Whether the finding is about this device alone. A disk is named with or without its noun.
fn is_about(device: &str, finding: &Finding) -> bool {
    let device = device.to_lowercase();
    let name = device.strip_prefix("disk ").unwrap_or(&device);
    finding.device.as_ref().is_some_and(|own| own.to_lowercase() == name)
}

/// Views do not show an echo, so nobody could write an entry for it. It is accepted once every finding that it could
/// be repeating is: those on the same attribute, or failing that, all of the resource's.
fn mark_echoes(findings: &mut [&mut Finding]) {
    if findings.iter().all(|finding| finding.accepted.is_none()) {
        return;
    }
    // For each attribute, the reason of its last shown finding, unless one of them is not accepted.
    let mut reasons: BTreeMap<Option<Step>, Option<String>> = BTreeMap::new();
    for finding in findings.iter().filter(|finding| finding.stands_out()) {
        let reason = reasons.entry(finding.path.first().cloned());
        let reason = reason.or_insert_with(|| finding.accepted.clone());
        if reason.is_some() {
            reason.clone_from(&finding.accepted);
        }
    }
    let reason_of_all = reasons.values().cloned().reduce(Option::and).flatten();
    for echo in findings
        .iter_mut()
        .filter(|finding| finding.echo && finding.accepted.is_none())
    {
        let own = reasons.get(&echo.path.first().cloned());
        echo.accepted.clone_from(own.unwrap_or(&reason_of_all));
    }
}
