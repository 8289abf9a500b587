//! A recording's `truth.json`.

use plansift_core::report::{Cause, Effect, Outcome, Source};
use serde::Deserialize;

#[derive(Deserialize)]
pub struct Truth {
    pub changes: Vec<Label>,
    pub outcomes: Vec<Observed>,
    /// The attributes on which the server can differ unseen by the plan. Absent where that was not checked.
    pub may_differ: Option<Vec<String>>,
    /// Made-up values that no output may show.
    pub secrets: Vec<String>,
    /// A side effect of apply that no label records.
    pub aside: Option<String>,
}

/// One model-labelled difference.
#[derive(Deserialize)]
pub struct Label {
    pub address: String,
    pub source: Source,
    pub path: Vec<String>,
    /// Any of these is right. With none, only the finding's presence is checked.
    pub cause: Vec<Cause>,
    /// Any of these is right.
    pub effect: Option<Vec<Effect>>,
    /// For a block that shows as wholly replaced, the keys that really change.
    pub changed: Option<Vec<String>>,
    /// The difference is between null and empty.
    #[serde(default)]
    pub blank: bool,
}

/// What apply was seen to do to one resource.
#[derive(Deserialize)]
pub struct Observed {
    pub address: String,
    #[serde(flatten)]
    pub outcome: Outcome,
    pub calls: Vec<String>,
}
