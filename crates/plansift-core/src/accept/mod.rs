//! `plansift.toml`: findings that a team knows of and has accepted.
//!
//! Accepting changes no verdict and hides nothing. It only marks a finding, so that a gate lets it through.

mod file;
mod pattern;

use crate::Error;
use crate::report::{Finding, Report, Warning};
use file::Entry;

/// Marks the findings that the files accept, and warns of entries that do nothing. Each file comes with its name.
pub(crate) fn apply(report: &mut Report, files: &[(String, String)], today: Option<&str>) -> Result<(), Error> {
    let files = files
        .iter()
        .map(|(name, text)| Ok((name, file::parse(name, text)?)))
        .collect::<Result<Vec<_>, Error>>()?;
    if files.is_empty() {
        return Ok(());
    }
    // A saved report carries the marks of the file as it was then.
    report.findings.iter_mut().for_each(|finding| finding.accepted = None);
    report.warnings.retain(|warning| !warning.code.starts_with("accept-"));

    for (name, entries) in &files {
        for entry in entries {
            if let Err((code, problem)) = mark(&mut report.findings, entry, today) {
                let message = format!("The entry on line {} of {name} {problem}.", entry.line);
                report.warnings.push(Warning {
                    code: code.to_owned(),
                    message,
                    partial: false,
                });
            }
        }
    }
    let same_resource = |a: &Finding, b: &Finding| (&a.address, a.plan, &a.deposed) == (&b.address, b.plan, &b.deposed);
    report.findings.chunk_by_mut(same_resource).for_each(mark_echoes);
    report.summary.accepted = report
        .findings
        .iter()
        .filter(|f| f.stands_out() && f.accepted.is_some())
        .count();
    Ok(())
}

fn mark(findings: &mut [Finding], entry: &Entry, today: Option<&str>) -> Result<(), (&'static str, String)> {
    match (&entry.expires, today) {
        (Some(last_day), Some(today)) if last_day.as_str() < today => {
            return Err((
                "accept-expired",
                format!("expired on {last_day}, so it accepts nothing. Renew or remove it"),
            ));
        }
        (Some(_), None) => {
            return Err((
                "accept-expired",
                "has an expiry date and today's is not known, so it accepts nothing".into(),
            ));
        }
        _ => {}
    }
    let mut matched = false;
    for finding in findings.iter_mut().filter(|finding| matches(entry, finding)) {
        matched = true;
        if !finding.harmless {
            finding.accepted.get_or_insert_with(|| entry.reason.clone());
        }
    }
    if matched {
        Ok(())
    } else {
        Err((
            "accept-unused",
            "matches no finding. If it is settled, remove it".to_owned(),
        ))
    }
}

fn matches(entry: &Entry, finding: &Finding) -> bool {
    entry
        .rule
        .as_ref()
        .is_none_or(|rule| pattern::matches(rule, &finding.rule))
        && entry
            .address
            .as_ref()
            .is_none_or(|address| pattern::covers(address, &finding.address))
        && entry
            .path
            .as_ref()
            .is_none_or(|path| pattern::covers(path, &finding.path_text()))
}

/// Views do not show an echo, so nobody could write an entry for it. It is accepted once every finding that it could
/// be repeating is: those on the same attribute, or failing that, all of the resource's.
fn mark_echoes(findings: &mut [Finding]) {
    if findings.iter().all(|finding| finding.accepted.is_none()) {
        return;
    }
    for at in 0..findings.len() {
        if !findings[at].echo || findings[at].accepted.is_some() {
            continue;
        }
        let shown = || findings.iter().filter(|finding| finding.stands_out());
        let is_related = |finding: &&Finding| finding.path.first() == findings[at].path.first();
        let any_related = shown().any(|finding| is_related(&finding));
        let reasons = shown()
            .filter(|finding| !any_related || is_related(finding))
            .map(|f| f.accepted.as_ref());
        findings[at].accepted = reasons.reduce(Option::and).flatten().cloned();
    }
}
