//! The story of one resource: its findings, then what apply does to it.

use plansift_core::report::{Device, Fate, Finding, Report, Resource, Source};

use super::{Block, Syntax, Tone, advice};

/// A resource with something to look at.
pub(crate) struct Chapter<'r> {
    report: &'r Report,
    pub(crate) resource: &'r Resource,
    /// The findings that stand out, the worst first. Never empty.
    pub(crate) findings: Vec<&'r Finding>,
}

/// The resources with something to look at, the most dangerous first.
pub(crate) fn chapters(report: &Report) -> impl Iterator<Item = Chapter<'_>> {
    report.by_resource().filter_map(move |(resource, findings)| {
        let findings: Vec<_> = findings.iter().filter(|finding| finding.stands_out()).collect();
        (!findings.is_empty()).then_some(Chapter {
            report,
            resource,
            findings,
        })
    })
}

impl<'r> Chapter<'r> {
    pub(crate) fn tone(&self) -> Tone {
        self.findings
            .iter()
            .map(|finding| Tone::of_finding(finding))
            .max()
            .unwrap_or(Tone::Plain)
    }

    pub(crate) fn in_full(&self) -> Block<'r> {
        let resource = self.resource;
        let mut body: Vec<_> = self.findings.iter().map(|each| finding(self.report, each)).collect();
        let mut apply = Vec::new();
        if !resource.steps.is_empty() {
            let steps = resource
                .steps
                .iter()
                .map(|step| (Tone::of_effect(step.effect), step.text.as_str()));
            apply.push(Block::Steps(steps.collect()));
        }
        if !resource.devices.is_empty() {
            let rows = resource.devices.iter().map(device).collect();
            apply.push(Block::Table(&["Device", "Fate", "Now", "Afterwards"], rows));
        }
        if !apply.is_empty() {
            body.push(Block::Labelled("What apply will do", apply));
        }
        // A model's own note says more about the next plan than this can.
        if resource.outcome.recurs == Some(true) && !resource.notes.iter().any(|note| note.contains("next plan")) {
            body.extend(Block::labelled(
                "Note",
                Tone::Plain,
                "The next plan will show a change here again.",
            ));
        }
        body.extend(
            resource
                .notes
                .iter()
                .filter_map(|note| Block::labelled("Note", Tone::Plain, note)),
        );
        Block::Resource {
            address: &resource.address,
            about: self.about(),
            tone: self.tone(),
            body,
        }
    }

    /// The worst finding in one line of prose, for where there is no room for more.
    pub(crate) fn in_brief(&self) -> String {
        let worst = self.findings[0];
        let mut line = format!("{} ({}; {})", worst.title, effect_words(worst), cause_words(worst));
        if worst.accepted.is_some() {
            line += ", accepted";
        }
        if self.findings.len() > 1 {
            line += &format!(", and {} more", self.findings.len() - 1);
        }
        line
    }

    fn about(&self) -> String {
        let resource = self.resource;
        let plan = self.report.plans.iter().find(|plan| Some(plan.number) == resource.plan);
        let mut parts: Vec<String> = resource.object.iter().cloned().collect();
        parts.extend(resource.deposed.iter().map(|key| format!("deposed object {key}")));
        parts.extend(plan.map(|plan| format!("plan {} ({})", plan.number, plan.name)));
        parts.push(format!("Terraform says: {}", resource.action.label()));
        if !resource.modelled {
            parts.push("no provider model".to_owned());
        }
        parts.join(" · ")
    }
}

/// One finding: what changes, the values, why, what apply does, and the fix.
pub(crate) fn finding<'r>(report: &'r Report, finding: &'r Finding) -> Block<'r> {
    let tone = Tone::of_finding(finding);
    let mut tags = Vec::new();
    if finding.surprise {
        tags.push((tone, "surprise".to_owned()));
    }
    tags.push((Tone::of_effect(finding.effect), effect_words(finding)));
    tags.push((Tone::Plain, cause_words(finding)));
    if finding.source != Source::Plan {
        tags.push((Tone::Plain, finding.source.label().to_owned()));
    }

    let mut body = Vec::new();
    body.extend(
        finding
            .accepted
            .as_deref()
            .and_then(|reason| Block::labelled("Accepted", Tone::Good, reason)),
    );
    body.extend(
        finding
            .values
            .as_ref()
            .filter(|values| values.columns().next().is_some())
            .map(Block::Values),
    );
    if !finding.diff.is_empty() {
        body.push(Block::Diff(&finding.diff));
    }
    body.extend(Block::labelled("Why", Tone::Plain, &finding.why));
    if !finding.evidence.is_empty() {
        body.push(Block::Labelled(
            "Evidence",
            vec![Block::Code(Syntax::Record, finding.evidence.join("\n"))],
        ));
    }
    body.extend(Block::labelled("On apply", Tone::Plain, &finding.consequence));
    for (index, fix) in finding.fixes.iter().enumerate() {
        body.push(Block::Labelled(if index == 0 { "Fix" } else { "Or" }, advice(fix)));
    }
    body.extend(
        finding
            .avoid
            .iter()
            .filter_map(|text| Block::labelled("Avoid", Tone::Caution, text)),
    );
    let settled_by = finding
        .settled_by
        .as_ref()
        .map(|input| format!("To be sure, add {input}."));
    body.extend(settled_by.and_then(|text| Block::labelled("Missing", Tone::Plain, &text)));
    let rule = report.rule(&finding.rule);
    body.push(Block::Reference {
        id: &finding.rule,
        versions: rule
            .and_then(|rule| rule.versions.as_ref())
            .map(|versions| format!("Versions: {versions}")),
        links: rule.map_or(&[], |rule| &rule.issues),
    });
    Block::Finding {
        title: &finding.title,
        tone,
        tags,
        body,
    }
}

/// Such as "destructive, loses data".
pub(crate) fn effect_words(finding: &Finding) -> String {
    match finding.loses {
        Some(loss) => format!("{}, {}", finding.effect.label(), loss.label()),
        None => finding.effect.label().to_owned(),
    }
}

/// Such as "proven artefact: provider quirk".
pub(crate) fn cause_words(finding: &Finding) -> String {
    let (confidence, cause) = (finding.confidence.label(), finding.cause.label());
    if finding.cause.is_genuine() {
        format!("{confidence} genuine: {cause}")
    } else if finding.cause.is_artefact() {
        format!("{confidence} artefact: {cause}")
    } else {
        cause.to_owned()
    }
}

fn device(device: &Device) -> (Tone, Vec<String>) {
    let tone = match device.fate {
        Fate::Kept => Tone::Quiet,
        Fate::Grown | Fate::Attached => Tone::Good,
        _ => Tone::Danger,
    };
    let cell = |text: &Option<String>| text.as_deref().unwrap_or("-").replace('`', "");
    (
        tone,
        vec![
            device.name.clone(),
            device.fate.label().to_owned(),
            cell(&device.now),
            cell(&device.afterwards),
        ],
    )
}
