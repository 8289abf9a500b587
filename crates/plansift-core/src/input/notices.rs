//! The warnings on a whole plan that its JSON and its text can both give.

use crate::report::Warning;

/// A warning after which the plan may hold more changes than the report.
pub(super) fn partial(code: &str, message: String) -> Warning {
    Warning {
        code: code.to_owned(),
        message,
        partial: true,
    }
}

pub(super) fn errored(plan: &str) -> Warning {
    partial(
        "errored",
        format!("{plan} stopped at an error, so it may lack changes. Fix the error, and plan again."),
    )
}

pub(super) fn targeted(plan: &str) -> Warning {
    partial(
        "targeted",
        format!("{plan} covers only some resources, as with `-target`. Plan everything to see all changes."),
    )
}
