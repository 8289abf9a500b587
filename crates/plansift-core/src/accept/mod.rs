//! `plansift.toml`: findings that a team knows of and has accepted.
//!
//! Accepting changes no verdict and hides nothing. It only marks a finding, so that a gate lets it through.

mod file;
mod pattern;

use std::collections::BTreeSet;

use crate::Error;
use crate::quote;
use crate::report::{Action, Device, Effect, Fate, Finding, Resource, Warning};
use file::Entry;

/// A resource with its findings.
pub(crate) struct Part<'r> {
    pub resource: &'r Resource,
    pub findings: Vec<&'r mut Finding>,
}

/// Why an entry accepts nothing: the code of its warning, and the end of the sentence.
type Idle = (&'static str, String);

/// Marks the findings that the files accept, and warns of entries that do nothing. Each file comes with its name.
pub(crate) fn mark(parts: &mut [Part], files: &[(String, String)], today: Option<&str>) -> Result<Vec<Warning>, Error> {
    // A saved report carries the marks of the file as it was then.
    for finding in parts.iter_mut().flat_map(|part| &mut part.findings) {
        finding.accepted = None;
    }
    let mut warnings = Vec::new();
    for (name, text) in files {
        for entry in file::parse(name, text)? {
            if let Err((code, problem)) = check_date(&entry, today).and_then(|()| mark_entry(parts, &entry)) {
                warnings.push(Warning {
                    code: code.to_owned(),
                    message: format!("The entry on line {} of {name} {problem}.", entry.line),
                    partial: false,
                });
            }
        }
    }
    for part in parts {
        mark_echoes(&mut part.findings);
    }
    Ok(warnings)
}

fn check_date(entry: &Entry, today: Option<&str>) -> Result<(), Idle> {
    let problem = match (&entry.expires, today) {
        (Some(last_day), Some(today)) if last_day.as_str() < today => {
            format!("expired on {last_day}, so it accepts nothing. Renew or remove it")
        }
        (Some(_), None) => "has an expiry date and today's is not known, so it accepts nothing".to_owned(),
        _ => return Ok(()),
    };
    Err(("accept-expired", problem))
}

fn mark_entry(parts: &mut [Part], entry: &Entry) -> Result<(), Idle> {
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
    if !matched {
        return Err((
            "accept-unused",
            "matches no finding. If it is settled, remove it".to_owned(),
        ));
    }
    Ok(())
}

/// The positions of the resources that the entry's address covers. Where it covers none, and has no `*`, it is tried
/// as the short address of a headline.
fn addressed(parts: &[Part], entry: &Entry) -> Result<Vec<usize>, Idle> {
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
    let types: BTreeSet<_> = in_short.iter().map(|at| &parts[*at].resource.type_name).collect();
    if types.len() < 2 {
        return Ok(in_short);
    }
    let mut choices = Vec::new();
    for type_name in types {
        let mut resources = in_short.iter().map(|at| parts[*at].resource);
        let example = resources.find(|resource| resource.type_name == *type_name);
        choices.extend(example.map(|resource| format!("`{}`", resource.address)));
    }
    let choices = quote::list(&choices);
    Err((
        "accept-ambiguous",
        format!("fits {choices}, so it accepts nothing. Give the address in full"),
    ))
}

fn matches(entry: &Entry, finding: &Finding) -> bool {
    entry
        .rule
        .as_ref()
        .is_none_or(|rule| pattern::matches(rule, &finding.rule))
        && entry
            .path
            .as_ref()
            .is_none_or(|path| pattern::covers(path, &finding.path_text()))
        && entry.device.as_ref().is_none_or(|device| is_about(device, finding))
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
    let mut devices = part.resource.devices.iter();
    devices.any(|device| matches!(device.fate, Fate::Detached | Fate::Replaced) && !has_finding(device))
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
    for at in 0..findings.len() {
        if !findings[at].echo || findings[at].accepted.is_some() {
            continue;
        }
        let shown = || {
            findings
                .iter()
                .map(|finding| &**finding)
                .filter(|finding| finding.stands_out())
        };
        let is_related = |finding: &&Finding| finding.path.first() == findings[at].path.first();
        let any_related = shown().any(|finding| is_related(&finding));
        let reasons = shown()
            .filter(|finding| !any_related || is_related(finding))
            .map(|f| f.accepted.as_ref());
        findings[at].accepted = reasons.reduce(Option::and).flatten().cloned();
    }
}
