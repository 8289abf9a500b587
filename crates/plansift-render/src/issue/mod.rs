//! A ready text for the provider's issue tracker.
//!
//! The text is meant to be published, so it quotes none of a finding's prose, which holds names. It is made of the
//! rules' general wording, and of values that have been through [`Aliases`].

mod aliases;

use std::fmt::Write as _;

use plansift_core::report::{Finding, LineChange, Report, Resource};

use crate::markdown::syntax::{code, fenced, link, prose};
use crate::presentation::{Listing, diff_mark};
use aliases::Aliases;

const FILL_IN: &str = "(please fill in)";
const GAP: &str = "(lines left out)";
const RECURS: &str = "The next plan is predicted to show a change again.\n\n";

/// An issue text in Markdown for one resource: the versions, the minimal diff and the lines of the server's record,
/// with names, addresses and secrets replaced.
pub fn provider_issue(report: &Report, resource: &Resource) -> String {
    let own = || report.findings.iter().filter(|finding| resource.owns(finding));
    let mut findings: Vec<_> = own().filter(|finding| Listing::Changes.includes(finding)).collect();
    if findings.is_empty() {
        findings = own().collect();
    }
    // Every path comes first, so that a user's key is known wherever else it appears.
    let mut aliases = Aliases::default();
    let paths: Vec<_> = findings.iter().map(|finding| aliases.path(&finding.path)).collect();

    let rule = findings.first().and_then(|finding| report.rule(&finding.rule));
    let title = rule.map_or("Unexpected difference", |rule| &rule.title);
    let mut out = format!("# {}: {}\n\n", code(&resource.type_name), prose(title));
    out += &versions_and_action(report, resource);
    for (finding, path) in findings.iter().zip(&paths) {
        write_difference(&mut out, report, finding, path, &mut aliases);
    }
    if let Some(calls) = &resource.calls
        && !calls.is_empty()
    {
        let _ = write!(
            out,
            "## Calls that apply is predicted to make\n\n{}\n\n",
            fenced("text", &calls.join("\n"))
        );
    }
    if resource.outcome.recurs == Some(true) {
        out += RECURS;
    }
    out + concat!(
        "Written by plansift ",
        env!("CARGO_PKG_VERSION"),
        ". Names, addresses and secrets are replaced.\n"
    )
}

fn versions_and_action(report: &Report, resource: &Resource) -> String {
    let plan = report
        .plans
        .iter()
        .find(|plan| plan.number == resource.plan.unwrap_or(1));
    let terraform = plan.and_then(|plan| plan.terraform_version.as_deref());
    let terraform = prose(terraform.unwrap_or(FILL_IN));
    let provider = prose(&resource.provider);
    let address = code(&format!("{}.example", resource.type_name));
    let action = resource.action.label();
    format!(
        "## Versions\n\n- Provider: {provider}\n- Terraform or OpenTofu: {terraform}\n- Server: {FILL_IN}\n\n\
         The plan's action on {address} is: {action}.\n\n"
    )
}

fn write_difference(out: &mut String, report: &Report, finding: &Finding, path: &str, aliases: &mut Aliases) {
    let subject = if path.is_empty() {
        "The whole resource".to_owned()
    } else {
        code(path)
    };
    let _ = write!(
        out,
        "## {subject}, {}: {}\n\n",
        finding.source.label(),
        finding.effect.label()
    );
    let rule = report.rule(&finding.rule);
    if let Some(rule) = rule {
        let _ = write!(
            out,
            "{}\n\n",
            prose(&format!("{} {} {}", rule.seen, rule.why, rule.apply))
        );
    }
    let mut diff = String::new();
    for (column, value) in finding.values.iter().flat_map(|values| values.columns()) {
        let _ = writeln!(diff, "  {:<15}{}", column.label(), aliases.text(value));
    }
    for line in &finding.diff {
        let text = match line.change {
            // The words of a gap are plansift's own, but a saved report may hold any.
            LineChange::Gap => GAP.to_owned(),
            _ => aliases.text(&line.text),
        };
        let _ = writeln!(diff, "{} {text}", diff_mark(line).0);
    }
    if !diff.is_empty() {
        let _ = write!(out, "{}\n\n", fenced("diff", &diff));
    }
    if !finding.evidence.is_empty() {
        let lines: Vec<_> = finding.evidence.iter().map(|line| aliases.record(line)).collect();
        let _ = write!(out, "The server's record:\n\n{}\n\n", fenced("xml", &lines.join("\n")));
    }
    for url in rule.iter().flat_map(|rule| &rule.issues) {
        let _ = write!(out, "Related: {}\n\n", link(url));
    }
}
