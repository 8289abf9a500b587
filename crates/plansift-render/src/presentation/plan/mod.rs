//! The plan in Terraform's notation, with blocks paired and each changed line marked.

mod body;
mod header;

use plansift_core::report::{Confidence, Effect, Finding, Report, Source};
use serde::{Deserialize, Serialize};

use super::{Kind, Member, Tone, count, effect_text, members};
use crate::prose::without_backticks;

/// The indent of what stands inside a resource, and of each further level.
const INDENT: usize = 4;

/// One line of the annotated plan.
#[derive(Clone, Serialize, Deserialize)]
pub struct PlanRow {
    /// The spaces in front of the text.
    pub indent: usize,
    /// Literal text, from the sign on.
    pub text: String,
    pub is_comment: bool,
    pub mark: Option<Mark>,
}

/// What is said of a changed line.
#[derive(Clone, Serialize, Deserialize)]
pub struct Mark {
    /// The finding's position in the report.
    pub finding: usize,
    pub kind: Kind,
    pub tone: Tone,
    /// Such as "destructive, loses data · surprise".
    pub effect: String,
}

/// The resources that the annotated plan shows, with their findings.
pub fn plan_members(report: &Report, hides_artefacts: bool) -> Vec<Member> {
    members(report, |finding| {
        is_in_view(finding) && !(hides_artefacts && finding.harmless)
    })
}

/// Says how many harmless artefacts the switch hides, if there are any.
pub fn hidden_artefacts_text(report: &Report) -> Option<String> {
    let hidden = report
        .findings
        .iter()
        .filter(|it| it.harmless && is_in_view(it))
        .count();
    (hidden > 0).then(|| format!("Hidden: {}, proven to change nothing.", count(hidden, "artefact")))
}

/// One resource. An artefact that is hidden but not proven harmless leaves a line that says so.
pub fn plan_rows(report: &Report, member: &Member, hides_artefacts: bool) -> Vec<PlanRow> {
    let resource = &report.resources[member.resource];
    let mut header_mark = None;
    let mut edits = Vec::new();
    let mut remarks = Vec::new();
    for &at in &member.findings {
        let finding = &report.findings[at];
        let mark = Mark::of(finding, at);
        let is_whole_change =
            finding.source == Source::Plan && finding.path.is_empty() && finding.effect != Effect::StateOnly;
        if hides_artefacts && mark.kind == Kind::Artefact {
            remarks.push(remark(&format!("hidden: {}", finding.title), mark));
        } else if !finding.lines.is_empty() {
            edits.push((finding, mark));
        } else if is_whole_change && header_mark.is_none() {
            header_mark = Some(mark);
        } else {
            remarks.push(remark(&described(finding), mark));
        }
    }
    let mut inside = body::rows(&edits);
    inside.append(&mut remarks);

    let mut rows = vec![PlanRow::comment(0, &header::comment(report, resource))];
    let opening = header::opening(resource);
    if inside.is_empty() {
        rows.push(PlanRow::code(0, format!("{opening} {{…}}")).marked(header_mark));
        return rows;
    }
    rows.push(PlanRow::code(0, format!("{opening} {{")).marked(header_mark));
    rows.append(&mut inside);
    rows.push(PlanRow::code(0, "  }".to_owned()));
    rows
}

/// Terraform prints every planned edit. Of the rest, only what is news is added.
fn is_in_view(finding: &Finding) -> bool {
    finding.stands_out() || finding.source == Source::Plan && (!finding.echo || !finding.lines.is_empty())
}

/// The title and the values of a finding that has no line in the plan.
fn described(finding: &Finding) -> String {
    let columns = finding.values.iter().flat_map(|values| values.columns());
    let values: Vec<_> = columns
        .map(|(column, value)| format!("{} {value}", column.label().to_lowercase()))
        .collect();
    if values.is_empty() {
        return finding.title.clone();
    }
    format!("{} ({})", finding.title, values.join("; "))
}

fn remark(prose: &str, mark: Mark) -> PlanRow {
    PlanRow::comment(INDENT, &without_backticks(prose)).marked(Some(mark))
}

impl PlanRow {
    fn code(indent: usize, text: String) -> Self {
        Self {
            indent,
            text,
            is_comment: false,
            mark: None,
        }
    }

    fn comment(indent: usize, text: &str) -> Self {
        Self {
            is_comment: true,
            ..Self::code(indent, format!("# {text}"))
        }
    }

    fn marked(self, mark: Option<Mark>) -> Self {
        Self { mark, ..self }
    }
}

impl Mark {
    fn of(finding: &Finding, position: usize) -> Self {
        let kind = Kind::of(finding.cause);
        let remarks = [
            (finding.surprise, "surprise"),
            (finding.accepted.is_some(), "accepted"),
            (finding.source != Source::Plan, finding.source.label()),
            (
                finding.confidence == Confidence::Likely && kind != Kind::Unexplained,
                Confidence::Likely.label(),
            ),
        ];
        let mut effect = effect_text(finding);
        for (_, remark) in remarks.iter().filter(|(applies, _)| *applies) {
            effect.extend([" · ", remark]);
        }
        Self {
            finding: position,
            kind,
            tone: Tone::of_finding(finding),
            effect,
        }
    }
}
