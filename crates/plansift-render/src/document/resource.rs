//! One resource as blocks: its findings, then what apply does to it.

use plansift_core::report::{Device, Finding, Report, Resource};

use super::finding::{finding, finding_line};
use super::{Block, Row};
use crate::presentation::{self, Listing, Tone, labels};
use crate::prose::without_backticks;

const DEVICE_HEADINGS: &[&str] = &[
    "Device",
    labels::DEVICE_FATE,
    labels::DEVICE_NOW,
    labels::DEVICE_AFTERWARDS,
];

/// A resource with something to look at.
pub(crate) struct ResourceSection<'r> {
    report: &'r Report,
    pub(crate) resource: &'r Resource,
    /// The findings that stand out, the worst first. Never empty.
    pub(crate) findings: Vec<&'r Finding>,
}

/// The resources with something to look at, the most dangerous first.
pub(crate) fn resource_sections(report: &Report) -> impl Iterator<Item = ResourceSection<'_>> {
    let sections = report.by_resource().map(move |(resource, findings)| {
        let findings = findings
            .iter()
            .filter(|finding| Listing::Changes.includes(finding))
            .collect();
        ResourceSection {
            report,
            resource,
            findings,
        }
    });
    sections.filter(|section| !section.findings.is_empty())
}

impl<'r> ResourceSection<'r> {
    pub(crate) fn tone(&self) -> Tone {
        Tone::of_resource(self.resource, &self.findings)
    }

    pub(crate) fn block(&self) -> Block<'r> {
        let resource = self.resource;
        let mut body: Vec<_> = self.findings.iter().map(|each| finding(self.report, each)).collect();
        body.extend(what_apply_does(resource));
        body.extend(
            resource
                .notes
                .iter()
                .map(|note| Block::labelled("Note", Tone::Plain, note)),
        );
        Block::Resource {
            address: &resource.address,
            facts: presentation::resource_facts(self.report, resource),
            tone: self.tone(),
            tags: presentation::outcome_tags(resource),
            body,
        }
    }

    /// The worst finding in one line of prose, for where there is no room for more.
    pub(crate) fn line(&self) -> String {
        let worst = self.findings[0];
        let mut line = finding_line(worst);
        if worst.accepted.is_some() {
            line += ", accepted";
        }
        if self.findings.len() > 1 {
            line += &format!(", and {} more", self.findings.len() - 1);
        }
        line
    }
}

fn what_apply_does(resource: &Resource) -> Option<Block<'_>> {
    let mut body = Vec::new();
    if !resource.steps.is_empty() {
        let steps = resource
            .steps
            .iter()
            .map(|step| (Tone::of_effect(step.effect), step.text.as_str()));
        body.push(Block::Steps(steps.collect()));
    }
    if !resource.devices.is_empty() {
        body.push(Block::Table(
            DEVICE_HEADINGS,
            resource.devices.iter().map(device_row).collect(),
        ));
    }
    if body.is_empty() {
        return None;
    }
    Some(Block::Labelled(labels::WHAT_APPLY_DOES, body))
}

fn device_row(device: &Device) -> Row {
    let now = without_backticks(device.now.as_deref().unwrap_or("-"));
    let afterwards = without_backticks(device.afterwards.as_deref().unwrap_or("-"));
    let cells = vec![device.name.clone(), device.fate.label().to_owned(), now, afterwards];
    Row {
        tone: Tone::of_fate(device.fate),
        cells,
    }
}
