//! How much alarm each thing deserves. Harm is never below [`Tone::Caution`], even when it is requested or accepted.

use plansift_core::report::{Cause, DiffLine, Effect, Fate, Finding, LineChange, Report, Resource, Verdict};
use serde::{Deserialize, Serialize};

use super::{Form, line_tags, outcome_tags};

/// How much alarm something deserves, from the least to the most. Views always say it in words too.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Tone {
    Quiet,
    Plain,
    Good,
    Caution,
    Danger,
}

/// A few words in a tone.
pub struct Tag {
    pub tone: Tone,
    pub text: String,
    /// It tells of lost data, which the page sets apart from other harm.
    pub is_strong: bool,
}

impl Tag {
    pub(crate) fn new(tone: Tone, text: impl Into<String>) -> Self {
        Self {
            tone,
            text: text.into(),
            is_strong: false,
        }
    }
}

impl Tone {
    /// The tone of the value that disagrees with the others.
    pub const ODD_VALUE: Self = Self::Caution;
    /// The tone of what a fix costs or hides.
    pub const FIX_CAUTION: Self = Self::Caution;
    /// The tone of a problem with the inputs.
    pub const WARNING: Self = Self::Caution;

    /// The tone of the verdict. It is good only when nothing in the report does harm, or may.
    pub fn of_report(report: &Report) -> Self {
        match report.summary.verdict {
            Verdict::Surprises => Self::Danger,
            Verdict::Clean | Verdict::AsPlanned if is_calm(report) => Self::Good,
            _ => Self::Caution,
        }
    }

    /// Danger is kept for a surprise that nobody has accepted.
    pub fn of_finding(finding: &Finding) -> Self {
        let is_open = finding.accepted.is_none();
        if is_open && finding.surprise {
            return Self::Danger;
        }
        if is_open && matches!(finding.cause, Cause::Unexplained | Cause::Drift) {
            return Self::Caution;
        }
        Self::of_effect(finding.effect).min(Self::Caution)
    }

    pub fn of_effect(effect: Effect) -> Self {
        match effect {
            Effect::None => Self::Quiet,
            Effect::StateOnly | Effect::Create | Effect::Update => Self::Plain,
            Effect::Destructive | Effect::Fails | Effect::Duplicates => Self::Danger,
            _ => Self::Caution,
        }
    }

    pub fn of_fate(fate: Fate) -> Self {
        match fate {
            Fate::Kept => Self::Quiet,
            Fate::Grown | Fate::Attached => Self::Plain,
            _ => Self::Danger,
        }
    }

    /// The tone of a line, or of a resource's heading above these findings.
    pub fn of_entry(form: Form, resource: &Resource, findings: &[&Finding]) -> Self {
        let is_calm = match (form, findings) {
            (Form::Line, [only]) => !line_tags(resource, only).iter().any(|tag| tag.tone.is_alarming()),
            (Form::Whole, _) => apply_is_calm(resource),
            _ => true,
        };
        let least = if is_calm { Self::Plain } else { Self::Caution };
        findings
            .iter()
            .map(|finding| Self::of_finding(finding))
            .fold(least, Self::max)
    }

    pub fn is_alarming(self) -> bool {
        self >= Self::Caution
    }

    /// The name that style sheets use.
    pub fn name(self) -> &'static str {
        match self {
            Self::Quiet => "quiet",
            Self::Plain => "plain",
            Self::Good => "good",
            Self::Caution => "caution",
            Self::Danger => "danger",
        }
    }
}

/// The mark in front of a line of a diff, and the line's tone.
pub fn diff_mark(line: &DiffLine) -> (char, Tone) {
    match line.change {
        LineChange::Removed => ('-', Tone::Danger),
        LineChange::Added => ('+', Tone::Good),
        LineChange::Gap => ('…', Tone::Quiet),
        _ => (' ', Tone::Plain),
    }
}

/// Whether a finding is more than a doubt. Drift and an unknown effect are alarming in tone, but are not yet harm.
pub(crate) fn is_harm_or_surprise(finding: &Finding) -> bool {
    let is_harm = finding.effect != Effect::Unknown && Tone::of_effect(finding.effect).is_alarming();
    is_harm || (finding.surprise && finding.accepted.is_none())
}

fn is_calm(report: &Report) -> bool {
    let mut effects = report.findings.iter().map(|finding| Tone::of_effect(finding.effect));
    !effects.any(Tone::is_alarming) && report.resources.iter().all(apply_is_calm)
}

fn apply_is_calm(resource: &Resource) -> bool {
    let outcome = outcome_tags(resource).into_iter().map(|tag| tag.tone);
    let steps = resource.steps.iter().map(|step| Tone::of_effect(step.effect));
    let devices = resource.devices.iter().map(|device| Tone::of_fate(device.fate));
    !outcome.chain(steps).chain(devices).any(Tone::is_alarming)
}
