//! What is counted. `docs/accuracy.md` defines each measure.

/// One row of the table.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Measure {
    NoReport,
    Dismissed,
    Overclaimed,
    Unaccounted,
    HarmMissed,
    WrongDevice,
    FalseAlarm,
    Leak,
    LeafLeftOut,
    Contradiction,
    Genuine,
    Artefact,
    Cause,
    Proven,
    Folded,
    Precise,
    Effect,
    Outcome,
    Calls,
    Unseen,
    Warned,
    Calm,
}

impl Measure {
    /// The measures that count what went wrong.
    pub const FAULTS: [Self; 10] = [
        Self::NoReport,
        Self::Dismissed,
        Self::Overclaimed,
        Self::Unaccounted,
        Self::HarmMissed,
        Self::WrongDevice,
        Self::FalseAlarm,
        Self::Leak,
        Self::LeafLeftOut,
        Self::Contradiction,
    ];

    /// The measures that count what was right, out of how many.
    pub const RATES: [Self; 12] = [
        Self::Genuine,
        Self::Artefact,
        Self::Cause,
        Self::Proven,
        Self::Folded,
        Self::Precise,
        Self::Effect,
        Self::Outcome,
        Self::Calls,
        Self::Unseen,
        Self::Warned,
        Self::Calm,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::NoReport => "no report",
            Self::Dismissed => "dismissed",
            Self::Overclaimed => "overclaimed",
            Self::Unaccounted => "unaccounted",
            Self::HarmMissed => "harm missed",
            Self::WrongDevice => "wrong device",
            Self::FalseAlarm => "false alarm",
            Self::Leak => "leak",
            Self::LeafLeftOut => "leaf left out",
            Self::Contradiction => "contradiction",
            Self::Genuine => "genuine",
            Self::Artefact => "artefact",
            Self::Cause => "cause",
            Self::Proven => "proven",
            Self::Folded => "folded",
            Self::Precise => "precise",
            Self::Effect => "effect",
            Self::Outcome => "outcome",
            Self::Calls => "calls",
            Self::Unseen => "unseen",
            Self::Warned => "warned",
            Self::Calm => "calm",
        }
    }
}

/// One thing that a report got right or wrong.
#[derive(Debug)]
pub struct Check {
    pub measure: Measure,
    /// The resource or the difference that was checked; empty for the whole report.
    pub subject: String,
    pub held: bool,
    /// What was wanted, and what the report says.
    pub detail: String,
}

impl Check {
    pub(crate) fn new(measure: Measure, subject: &str, held: bool, detail: &str) -> Self {
        Self {
            measure,
            subject: subject.to_owned(),
            held,
            detail: detail.to_owned(),
        }
    }

    /// A check that holds when the list is empty.
    pub(crate) fn no_faults(measure: Measure, subject: &str, faults: &[String]) -> Self {
        Self::new(measure, subject, faults.is_empty(), &faults.join("; "))
    }
}
