//! The words by which a finding is found: whatever the page shows of it.

use plansift_core::report::{Finding, Fix, Report, Resource};
use plansift_render::presentation::{
    Content, by_hand_text, finding_parts, finding_tags, outcome_tags, resource_facts, short_address,
};

/// The searched texts of a report, in lower case.
pub struct Texts {
    /// Each finding, with the names of its resource.
    findings: Vec<String>,
    /// What apply does to each resource.
    resources: Vec<String>,
}

/// Where the words of a search were found.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hit {
    None,
    /// Some only in what apply does to the finding's resource.
    Resource,
    Finding,
}

impl Texts {
    pub fn of(report: &Report) -> Self {
        let (mut findings, mut resources) = (Vec::new(), Vec::new());
        for (resource, own) in report.by_resource() {
            let names = [
                resource.address.clone(),
                short_address(resource),
                resource_facts(report, resource),
            ];
            let names = names.join("\n");
            findings.extend(own.iter().map(|finding| finding_text(report, finding, &names)));
            resources.push(apply_text(resource));
        }
        Self { findings, resources }
    }

    /// `search` has been through [`searchable`].
    pub fn hit(&self, search: &str, resource: usize, finding: usize) -> Hit {
        let hit = |word: &str| {
            if self.findings[finding].contains(word) {
                Hit::Finding
            } else if self.resources[resource].contains(word) {
                Hit::Resource
            } else {
                Hit::None
            }
        };
        search.split_whitespace().map(hit).min().unwrap_or(Hit::Finding)
    }
}

/// Text as it is compared: in lower case, without the backticks that the page does not show, and in one spelling.
pub fn searchable(text: &str) -> String {
    text.to_lowercase().replace('`', "").replace("artifact", "artefact")
}

fn finding_text(report: &Report, finding: &Finding, names: &str) -> String {
    let mut text = String::new();
    let mut add = |part: &str| text.extend([part, "\n"]);
    for part in [names, &finding.path_text(), &finding.rule, &finding.title] {
        add(part);
    }
    if finding.harmless {
        add("harmless");
    }
    for tag in finding_tags(finding) {
        add(&tag.text);
    }
    for (_, value) in finding.values.iter().flat_map(|values| values.columns()) {
        add(value);
    }
    for line in &finding.diff {
        add(&line.text);
    }
    for line in &finding.lines {
        [&line.before, &line.after]
            .into_iter()
            .flatten()
            .for_each(|value| add(value));
        for argument in &line.arguments {
            add(&argument.name);
            add(&argument.value);
        }
    }
    for part in finding_parts(finding) {
        match part.content {
            Content::Prose(_, prose) => add(&prose),
            Content::Evidence(lines) => add(&lines.join("\n")),
            Content::BestFix(fix) | Content::OtherFix(fix) => add(&fix_text(fix)),
        }
    }
    if let Some(rule) = report.rule(&finding.rule) {
        add(&rule.title);
    }
    searchable(&text)
}

fn fix_text(fix: &Fix) -> String {
    let mut text = fix.summary.clone();
    for part in [&fix.caution, &fix.code, &fix.patch, &by_hand_text(fix)]
        .into_iter()
        .flatten()
    {
        text.extend(["\n", part]);
    }
    text
}

fn apply_text(resource: &Resource) -> String {
    let mut text = resource.notes.join("\n");
    let mut add = |part: &str| text.extend(["\n", part]);
    for tag in outcome_tags(resource) {
        add(&tag.text);
    }
    for step in &resource.steps {
        add(&step.text);
    }
    for device in &resource.devices {
        add(&device.name);
        add(device.fate.label());
        [&device.now, &device.afterwards]
            .into_iter()
            .flatten()
            .for_each(|state| add(state));
    }
    searchable(&text)
}
