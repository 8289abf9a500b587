//! One thing that the summary says, and the choice of the one that leads.

use std::cmp::Reverse;

use crate::quote;
use crate::report::{Finding, Loss, Summary};

/// How bad it is, from the least to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gravity {
    /// It adds detail to another statement.
    Remark,
    Calm,
    Unsettled,
    PartialInputs,
    RefusedPlan,
    Undelivered,
    Ignored,
    NextApply,
    Restart,
    Duplicate,
    /// Harm that waits for a failure to be mended.
    HeldUp,
    Failure,
    Loss(Loss),
    /// Data is known to be deleted, and not only cut off or at risk.
    Deletion,
}

/// How far it departs from what the user expects, from the least to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stance {
    Expected,
    Accepted,
    Doubt,
    Surprise,
}

/// A sentence without its capital and its full stop.
pub(super) struct Statement {
    gravity: Gravity,
    stance: Stance,
    /// `None` stands for "this apply".
    subject: Option<String>,
    predicate: String,
}

impl Statement {
    /// What this apply does, such as "fails on `web`".
    pub fn of_apply(gravity: Gravity, stance: Stance, predicate: impl Into<String>) -> Self {
        Self {
            gravity,
            stance,
            subject: None,
            predicate: predicate.into(),
        }
    }

    pub fn new(gravity: Gravity, stance: Stance, subject: impl Into<String>, predicate: impl Into<String>) -> Self {
        Self {
            subject: Some(subject.into()),
            ..Self::of_apply(gravity, stance, predicate)
        }
    }

    pub fn remark(subject: impl Into<String>, predicate: impl Into<String>) -> Self {
        Self::new(Gravity::Remark, Stance::Expected, subject, predicate)
    }

    /// Names a finding that only the server's record shows.
    pub fn missed(finding: &Finding) -> Self {
        let title = quote::uncapitalised(&finding.title);
        Self::remark("the plan", format!("misses this: {title}"))
    }

    fn clause(&self) -> String {
        format!("{} {}", self.subject.as_deref().unwrap_or("this apply"), self.predicate)
    }

    /// The statement as the second half of a sentence whose first half is about this apply.
    fn caveat(&self) -> String {
        let conjunction = if self.stance == Stance::Accepted { "and" } else { "but" };
        match &self.subject {
            Some(_) => format!("{conjunction} {}", self.clause()),
            None => format!("{conjunction} {}", self.predicate),
        }
    }
}

/// Makes the gravest statement the headline, and the others `also`. Of equals, the first leads.
///
/// Many readers see the headline alone. So harm that was asked for shares it with the worst surprise, or else with
/// the worst doubt.
pub(super) fn write(mut statements: Vec<Statement>, summary: &mut Summary) {
    statements.sort_by_key(|statement| Reverse((statement.gravity, statement.stance)));
    if statements.is_empty() {
        return;
    }
    let lead = statements.remove(0);
    let mut headline = lead.clause();
    let least_expected = (0..statements.len()).min_by_key(|at| Reverse(statements[*at].stance));
    if let Some(at) = least_expected
        && lead.stance == Stance::Expected
        && statements[at].stance != Stance::Expected
    {
        headline = format!("{headline}, {}", statements.remove(at).caveat());
    }
    summary.headline = sentence(&headline);
    summary.also = statements.iter().map(|other| sentence(&other.clause())).collect();
}

pub(super) fn sentence(clause: &str) -> String {
    quote::capitalised(clause) + "."
}
