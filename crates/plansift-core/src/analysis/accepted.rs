//! Applies `plansift.toml` to a run, or to a saved report.

use super::headline::from_findings;
use crate::Error;
use crate::accept::{self, Part};
use crate::engine::ResourceAnalysis;
use crate::report::{Finding, Report, Warning};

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
            from_findings::rewrite(&mut report.summary, &report.findings, &report.warnings);
        }
        Ok(())
    }
}

fn is_accepted(finding: &Finding) -> bool {
    finding.stands_out() && finding.accepted.is_some()
}
