//! Applies `plansift.toml` to a run, and keeps what it accepts from leading the headline.

use std::cmp::Reverse;

use super::headline;
use crate::accept::{self, Part};
use crate::engine::{ResourceAnalysis, danger};
use crate::report::{Effect, Finding, Report, Summary, Verdict, Warning};
use crate::{Error, quote};

/// The text of each `plansift.toml` with its name, and the date against which entries expire.
pub(super) struct Settings<'a> {
    pub files: Vec<(String, String)>,
    pub today: Option<&'a str>,
}

impl Settings<'_> {
    /// Marks the findings of a run, and gives the warnings on entries that do nothing.
    pub fn mark(&self, explained: &mut [ResourceAnalysis]) -> Result<Vec<Warning>, Error> {
        if self.files.is_empty() {
            return Ok(Vec::new());
        }
        let mut parts = Vec::new();
        for part in explained {
            parts.push(Part {
                resource: &part.resource,
                findings: part.findings.iter_mut().map(|judged| &mut judged.finding).collect(),
            });
        }
        accept::mark(&mut parts, &self.files, self.today)
    }

    /// Marks the findings of a saved report afresh.
    pub fn mark_saved(&self, report: &mut Report) -> Result<(), Error> {
        if self.files.is_empty() {
            return Ok(());
        }
        let marks = |report: &Report| Vec::from_iter(report.findings.iter().map(is_accepted));
        let earlier = marks(report);
        let mut findings = report.findings.iter_mut().peekable();
        let mut parts = Vec::new();
        for resource in &report.resources {
            let own = std::iter::from_fn(|| findings.next_if(|finding| resource.owns(finding)));
            parts.push(Part {
                resource,
                findings: own.collect(),
            });
        }
        let warnings = accept::mark(&mut parts, &self.files, self.today)?;
        report.warnings.retain(|warning| !warning.code.starts_with("accept-"));
        report.warnings.extend(warnings);
        report.summary.accepted = report.findings.iter().filter(|finding| is_accepted(finding)).count();
        if marks(report) != earlier {
            report.summary.headline = saved_headline(report);
        }
        Ok(())
    }
}

/// The summary of all findings, under the headline of those that are not accepted.
pub(super) fn summarise(explained: &mut [ResourceAnalysis], warnings: &[Warning]) -> Summary {
    let mut summary = headline::summarise(explained, warnings);
    if summary.accepted == 0 {
        return summary;
    }
    let mut set_aside = Vec::new();
    for part in explained.iter_mut() {
        set_aside.push(Vec::from_iter(
            part.findings.extract_if(.., |judged| is_accepted(&judged.finding)),
        ));
    }
    let rest = headline::summarise(explained, warnings);
    let mut others = explained.iter().flat_map(|part| &part.findings);
    let is_alarming = matches!(rest.verdict, Verdict::Surprises | Verdict::Incomplete)
        || others.any(|judged| is_alarming(&judged.finding));
    // A calm headline would deny the harm that was accepted.
    let lead = is_alarming.then_some(rest.headline);
    summary.headline = with_accepted(lead, &summary);

    for (part, accepted) in explained.iter_mut().zip(set_aside) {
        part.findings.extend(accepted);
        part.findings
            .sort_by_key(|judged| (Reverse(danger(&judged.finding)), judged.finding.source));
    }
    summary
}

/// A saved report lacks the harms from which a headline is built, so its worst open finding is named.
fn saved_headline(report: &Report) -> String {
    let open = report
        .findings
        .iter()
        .filter(|finding| is_alarming(finding) && finding.accepted.is_none());
    let mut sentences = Vec::new();
    if let Some(worst) = open.min_by_key(|finding| Reverse(danger(finding))) {
        sentences.push(format!(
            "On `{}`: {}. {}",
            worst.address, worst.title, worst.consequence
        ));
    }
    if report.warnings.iter().any(|warning| warning.partial) {
        sentences.push("The inputs are incomplete.".to_owned());
    }
    let lead = (!sentences.is_empty()).then(|| sentences.join(" "));
    with_accepted(lead, &report.summary)
}

fn with_accepted(lead: Option<String>, summary: &Summary) -> String {
    let Some(lead) = lead else {
        let accepted = quote::count(summary.accepted, "finding");
        return match summary.changes.saturating_sub(summary.accepted) {
            0 => format!("Nothing to look at but {accepted} that `plansift.toml` accepts."),
            others => {
                let others = quote::count(others, "change");
                format!("No surprise found in {others}, beside {accepted} that `plansift.toml` accepts.")
            }
        };
    };
    if summary.accepted == 0 {
        return lead;
    }
    format!(
        "{lead} `plansift.toml` accepts {}.",
        quote::count(summary.accepted, "more finding")
    )
}

fn is_accepted(finding: &Finding) -> bool {
    finding.stands_out() && finding.accepted.is_some()
}

fn is_alarming(finding: &Finding) -> bool {
    finding.stands_out() && (finding.surprise || matches!(finding.effect, Effect::Destructive | Effect::Restart))
}
