//! One entry of the list as blocks: a line, or findings with what apply does.

use plansift_core::report::{Device, Finding, Report, Resource};

use super::finding::{ShownFixes, finding_in_card, finding_line};
use super::{Block, Detail, Row};
use crate::presentation::{self, Entry, Form, Member, Tone, labels, short_address};
use crate::prose::{few, number, without_backticks};

const DEVICE_HEADINGS: &[&str] = &[
    "Device",
    labels::DEVICE_FATE,
    labels::DEVICE_NOW,
    labels::DEVICE_AFTERWARDS,
];

/// How many of an entry's resources a line names.
const MOST_NAMED: usize = 6;
/// How many of a group's resources are listed under its heading.
const MOST_LISTED: usize = 20;

/// An entry, told by its first resource.
pub(crate) struct Section<'r> {
    report: &'r Report,
    entry: Entry,
    detail: Detail,
    /// The first line of the report stands under the heading of them all.
    has_heading: bool,
    /// The worst first. Never empty.
    pub(crate) findings: Vec<&'r Finding>,
}

/// The entries with something to look at, the most dangerous first.
pub(crate) fn sections(report: &Report, detail: Detail) -> Vec<Section<'_>> {
    let entries = match detail {
        Detail::Short => presentation::entries(report, presentation::Listing::Changes),
        Detail::Full => presentation::entries_in_full(report),
    };
    let first_line = entries.iter().position(|entry| entry.form == Form::Line);
    let section = |(at, entry): (usize, Entry)| Section {
        report,
        detail,
        has_heading: Some(at) == first_line,
        findings: entry.members[0].findings(report),
        entry,
    };
    entries.into_iter().enumerate().map(section).collect()
}

impl<'r> Section<'r> {
    pub(crate) fn resource(&self) -> &'r Resource {
        &self.report.resources[self.entry.members[0].resource]
    }

    pub(crate) fn members(&self) -> &[Member] {
        &self.entry.members
    }

    pub(crate) fn tone(&self) -> Tone {
        Tone::of_entry(self.entry.form, self.resource(), &self.findings)
    }

    pub(crate) fn is_line(&self) -> bool {
        self.entry.form == Form::Line
    }

    /// Whether the full report says more of it.
    pub(crate) fn is_shortened(&self) -> bool {
        self.entry.form != Form::Whole || self.entry.members.len() > 1 || self.folds_fixes()
    }

    pub(crate) fn blocks(&self) -> Vec<Block<'r>> {
        if !self.is_line() {
            return vec![self.card()];
        }
        let mut blocks = Vec::from_iter(self.has_heading.then_some(Block::Heading(labels::PLAIN_CHANGES)));
        let only = self.findings[0];
        let mut places = format!("on {}", self.names());
        if let Some(location) = &only.location {
            places += &format!(", at `{}:{}`", location.file, location.line);
        }
        blocks.push(Block::Line {
            title: &only.title,
            places,
            tone: self.tone(),
            tags: presentation::line_tags(self.resource(), only),
        });
        blocks
    }

    /// The worst finding in one line of prose, for where there is no room for more.
    pub(crate) fn summary(&self) -> String {
        let worst = self.findings[0];
        let mut line = format!("{}: {}", self.names(), finding_line(worst));
        if worst.accepted.is_some() {
            line += ", accepted";
        }
        if self.findings.len() > 1 {
            line += &format!(", and {} more", self.findings.len() - 1);
        }
        line
    }

    fn names(&self) -> String {
        let name = |member: &Member| format!("`{}`", short_address(&self.report.resources[member.resource]));
        let names = few(self.members().iter().map(name), MOST_NAMED);
        match presentation::plan_name(self.report, self.resource()) {
            Some(plan) => format!("{names} in `{plan}`"),
            None => names,
        }
    }

    /// A surprise keeps its full explanation.
    fn detail_of(&self, finding: &Finding) -> Detail {
        if finding.surprise { Detail::Full } else { self.detail }
    }

    fn folds_fixes(&self) -> bool {
        let is_folded = |it: &&Finding| self.detail_of(it) == Detail::Short && it.fixes.len() > 1;
        self.findings.iter().any(is_folded)
    }

    fn card(&self) -> Block<'r> {
        let resource = self.resource();
        let mut body = Vec::from_iter(self.other_members());
        let mut shown = ShownFixes::default();
        for each in &self.findings {
            body.push(finding_in_card(self.report, each, self.detail_of(each), &mut shown));
        }
        let mut tags = Vec::new();
        if self.entry.form == Form::Whole {
            tags = presentation::outcome_tags(resource);
            body.extend(what_apply_does(resource));
            let notes = resource.notes.iter();
            body.extend(notes.map(|note| Block::labelled("Note", Tone::Plain, note)));
        }
        Block::Resource {
            address: &resource.address,
            facts: presentation::resource_facts(self.report, resource),
            tone: self.tone(),
            tags,
            body,
        }
    }

    fn other_members(&self) -> Option<Block<'r>> {
        let (first, others) = self.members().split_first()?;
        if others.is_empty() {
            return None;
        }
        let (mut lines, mut alike) = (Vec::new(), Vec::new());
        for member in others.iter().take(MOST_LISTED) {
            let name = format!("`{}`", short_address(&self.report.resources[member.resource]));
            match presentation::own_titles(self.report, first, member) {
                Some(titles) => lines.push(Block::plain(format!("{name}: {titles}"))),
                None => alike.push(name),
            }
        }
        if others.len() > MOST_LISTED {
            alike.push(format!("and {} more", number(others.len() - MOST_LISTED)));
        }
        if !alike.is_empty() {
            lines.push(Block::plain(alike.join(", ")));
        }
        let own_fixes = |member: &Member| member.findings(self.report).into_iter().map(|finding| &finding.fixes);
        if others.iter().any(|member| !own_fixes(member).eq(own_fixes(first))) {
            let name = short_address(self.resource());
            let caution = format!("The fixes below are for `{name}` alone. The full report has each one's own.");
            lines.push(Block::Text(Tone::FIX_CAUTION, caution));
        }
        Some(Block::Labelled("Also on", lines))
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
    Some(Block::Labelled(presentation::steps_heading(resource), body))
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
