//! Where a finding is listed, its tags, and its labelled parts in order.

use plansift_core::report::{Confidence, Effect, Finding, Fix, Location, Loss, Report, Resource, Rule, Source};
use serde::{Deserialize, Serialize};

use super::resource::doubt_tags;
use super::{Kind, Member, Tag, Tone, labels};

use crate::prose::one_line;

const WHY: &str = "Why";
const ON_APPLY: &str = "On apply";
const FIX: &str = "Fix";

/// The two lists of findings. An echo is in neither, because another finding tells of it.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Listing {
    /// Shown in full.
    #[default]
    Changes,
    /// Folded into one counted line.
    Harmless,
}

impl Listing {
    pub fn includes(self, finding: &Finding) -> bool {
        match self {
            Self::Changes => finding.stands_out(),
            Self::Harmless => finding.harmless,
        }
    }
}

/// An effect, with what it loses. The order is from the least harm to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Impact {
    pub effect: Effect,
    pub loses: Option<Loss>,
}

impl Impact {
    pub fn of(finding: &Finding) -> Self {
        Self {
            effect: finding.effect,
            loses: finding.loses,
        }
    }

    /// Such as "restarts" or "loses data".
    pub fn label(self) -> &'static str {
        self.loses.map_or(self.effect.label(), Loss::label)
    }
}

/// One labelled part of a finding or of a rule.
pub struct Part<'r> {
    pub label: &'static str,
    pub content: Content<'r>,
}

/// What stands beside a [`Part`]'s label.
pub enum Content<'r> {
    Prose(Tone, String),
    /// Lines of the server's records.
    Evidence(&'r [String]),
    BestFix(&'r Fix),
    OtherFix(&'r Fix),
}

/// Whether it is a surprise, its effect, its cause, and where it was seen.
pub fn finding_tags(finding: &Finding) -> Vec<Tag> {
    let mut tags = Vec::new();
    if finding.surprise {
        tags.push(Tag::new(Tone::of_finding(finding), "surprise"));
    }
    tags.push(Tag {
        is_strong: finding.loses == Some(Loss::Data),
        ..Tag::new(Tone::of_effect(finding.effect), effect_text(finding))
    });
    tags.push(Tag::new(Tone::Plain, cause_text(finding)));
    if finding.source != Source::Plan {
        tags.push(Tag::new(Tone::Plain, finding.source.label()));
    }
    tags
}

/// The effect of a plain change, and what cannot be ruled out on its resource.
pub fn line_tags(resource: &Resource, finding: &Finding) -> Vec<Tag> {
    let mut effect = effect_text(finding);
    if finding.confidence == Confidence::Likely && resource.modelled && finding.effect != Effect::Unknown {
        effect = format!("{} {effect}", Confidence::Likely.label());
    }
    let mut tags = vec![Tag::new(Tone::of_effect(finding.effect), effect)];
    tags.extend(doubt_tags(resource));
    tags
}

/// The titles of a member's findings that are not those of the member on show, as with another address or image.
pub fn own_titles(report: &Report, shown: &Member, member: &Member) -> Option<String> {
    let shown = shown.findings(report);
    let mut titles: Vec<_> = member.findings(report).iter().map(|it| it.title.as_str()).collect();
    titles.retain(|title| shown.iter().all(|it| it.title != *title));
    (!titles.is_empty()).then(|| titles.join("; "))
}

/// The parts that follow a finding's values.
pub fn finding_parts(finding: &Finding) -> Vec<Part<'_>> {
    let mut parts = Vec::new();
    if let Some(reason) = &finding.accepted {
        parts.extend(prose_part("Accepted", Tone::Plain, reason));
    }
    if let Some(location) = &finding.location {
        parts.extend(prose_part("Where", Tone::Plain, &location_text(location)));
    }
    parts.extend(prose_part(WHY, Tone::Plain, &finding.why));
    if !finding.evidence.is_empty() {
        parts.push(part("Evidence", Content::Evidence(&finding.evidence)));
    }
    parts.extend(prose_part(ON_APPLY, Tone::Plain, &finding.consequence));
    if let Some((best, others)) = finding.fixes.split_first() {
        parts.push(part(FIX, Content::BestFix(best)));
        parts.extend(others.iter().map(|fix| part("Other fix", Content::OtherFix(fix))));
    }
    for harmful_fix in &finding.avoid {
        parts.extend(prose_part("Avoid", Tone::Caution, harmful_fix));
    }
    if let Some(input) = &finding.settled_by {
        let request = format!("To be sure, add {input}.");
        parts.extend(prose_part("Missing", Tone::Plain, &request));
    }
    parts
}

fn location_text(Location { file, line, trail, .. }: &Location) -> String {
    match trail {
        Some(trail) => format!("`{file}:{line}`; {trail}."),
        None => format!("`{file}:{line}`"),
    }
}

/// Why a fix has no patch although the configuration was given.
pub fn by_hand_text(fix: &Fix) -> Option<String> {
    Some(format!("{} {}", labels::NO_PATCH, fix.by_hand.as_ref()?))
}

/// What a rule looks for, and what follows from it.
pub fn rule_parts(rule: &Rule) -> Vec<Part<'_>> {
    let texts = [
        ("Seen", &rule.seen),
        (WHY, &rule.why),
        (ON_APPLY, &rule.apply),
        (FIX, &rule.fix),
    ];
    texts
        .into_iter()
        .filter_map(|(label, text)| prose_part(label, Tone::Plain, text))
        .collect()
}

/// The provider versions that a rule concerns, if it names any.
pub fn versions_text(rule: &Rule) -> Option<String> {
    let versions = rule.versions.as_ref()?;
    Some(format!("Versions: {versions}"))
}

/// Such as "destructive, loses data (4 GiB)".
pub(crate) fn effect_text(finding: &Finding) -> String {
    let mut text = finding.effect.label().to_owned();
    if let Some(loss) = finding.loses {
        text += &format!(", {}", loss.label());
    }
    if let Some(size) = &finding.lost {
        text += &format!(" ({})", one_line(size));
    }
    text
}

/// Such as "proven artefact: provider quirk".
pub(crate) fn cause_text(finding: &Finding) -> String {
    let cause = finding.cause.label();
    match Kind::of(finding.cause) {
        Kind::Unexplained => cause.to_owned(),
        kind => format!("{} {}: {cause}", finding.confidence.label(), kind.label()),
    }
}

fn part<'r>(label: &'static str, content: Content<'r>) -> Part<'r> {
    Part { label, content }
}

fn prose_part<'r>(label: &'static str, tone: Tone, text: &str) -> Option<Part<'r>> {
    if text.is_empty() {
        return None;
    }
    Some(part(label, Content::Prose(tone, text.to_owned())))
}
