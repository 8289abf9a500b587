//! The three kinds of difference, which the causes fall into.

use plansift_core::report::Cause;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    Genuine,
    Artefact,
    Unexplained,
}

impl Kind {
    pub fn of(cause: Cause) -> Self {
        if cause.is_genuine() {
            Self::Genuine
        } else if cause.is_artefact() {
            Self::Artefact
        } else {
            Self::Unexplained
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Genuine => "genuine",
            Self::Artefact => "artefact",
            Self::Unexplained => "unexplained",
        }
    }
}
