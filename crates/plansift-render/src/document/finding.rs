//! One finding as blocks.

use std::collections::HashSet;

use plansift_core::report::{Finding, Fix, Report};

use super::{Block, Detail, Syntax};
use crate::presentation::{self, Content, Part, Tone, cause_text, effect_text, labels};
use crate::prose::one_line;

/// The fixes whose code a card has shown so far, each as its code, caution and patch.
#[derive(Default)]
pub(super) struct ShownFixes<'r>(HashSet<[Option<&'r str>; 3]>);

impl<'r> ShownFixes<'r> {
    /// Notes the fix as shown, and says whether it had been before.
    fn repeats(&mut self, fix: &'r Fix) -> bool {
        let texts = [&fix.code, &fix.caution, &fix.patch].map(Option::as_deref);
        fix.code.is_some() && !self.0.insert(texts)
    }
}

/// What changes, the values, why, what apply does, and the fix.
#[cfg(feature = "cli")]
pub(crate) fn finding<'r>(report: &'r Report, finding: &'r Finding) -> Block<'r> {
    finding_in_card(report, finding, Detail::Full, &mut ShownFixes::default())
}

/// One of a resource's findings. The code of a fix that several of them share stands once.
pub(super) fn finding_in_card<'r>(
    report: &'r Report,
    finding: &'r Finding,
    detail: Detail,
    shown: &mut ShownFixes<'r>,
) -> Block<'r> {
    let mut body = Vec::new();
    if let Some(values) = &finding.values
        && values.columns().next().is_some()
    {
        body.push(Block::Values(values));
    }
    if !finding.diff.is_empty() {
        body.push(Block::Diff(&finding.diff));
    }
    for each in presentation::finding_parts(finding) {
        body.push(match each.content {
            Content::OtherFix(other) if detail == Detail::Short && other.code.is_some() => {
                let text = format!("{} The full report has the steps, and what they cost.", other.summary);
                Block::labelled(each.label, Tone::Plain, text)
            }
            Content::BestFix(fix) | Content::OtherFix(fix) if shown.repeats(fix) => {
                let text = format!("{} The steps, and what they cost, are above.", fix.summary);
                Block::labelled(each.label, Tone::Plain, text)
            }
            _ => part(each),
        });
    }
    let rule = report.rule(&finding.rule);
    body.push(Block::Reference {
        id: &finding.rule,
        versions: rule.and_then(presentation::versions_text),
        links: rule.map_or(&[], |rule| &rule.issues),
    });
    let tags = presentation::finding_tags(finding);
    Block::Finding {
        title: &finding.title,
        tone: Tone::of_finding(finding),
        tags,
        body,
    }
}

/// The title, the effect and the cause in one line of prose.
pub(crate) fn finding_line(finding: &Finding) -> String {
    format!("{} ({}; {})", finding.title, effect_text(finding), cause_text(finding))
}

pub(crate) fn part(part: Part<'_>) -> Block<'_> {
    let body = match part.content {
        Content::Prose(tone, text) => vec![Block::Text(tone, text)],
        Content::Evidence(lines) => {
            let lines: Vec<_> = lines.iter().map(|line| one_line(line)).collect();
            vec![Block::Code(Syntax::Record, lines.join("\n"))]
        }
        Content::BestFix(advice) | Content::OtherFix(advice) => fix(advice),
    };
    Block::Labelled(part.label, body)
}

/// A fix or a next step. Its caution comes before the code, so that it is read before the code is pasted.
pub(super) fn fix<'r>(fix: &Fix) -> Vec<Block<'r>> {
    let mut blocks = vec![Block::plain(&fix.summary)];
    if let Some(caution) = &fix.caution {
        blocks.push(Block::Text(Tone::FIX_CAUTION, caution.clone()));
    }
    if let Some(code) = &fix.code {
        blocks.push(Block::Code(Syntax::of(fix.language), code.clone()));
    }
    if let Some(patch) = &fix.patch {
        blocks.push(Block::plain(labels::PATCH));
        blocks.push(Block::Code(Syntax::Patch, patch.replace("\r\n", "\n")));
    }
    blocks.extend(presentation::by_hand_text(fix).map(Block::plain));
    blocks
}
