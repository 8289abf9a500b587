//! The headline, and the sentences under it.

mod fleet;
mod invariants;
mod other_reports;
mod shapes;

use plansift_core::Report;

/// The headline, then the sentences of `also`.
fn sentences(report: &Report) -> Vec<&str> {
    let all = std::iter::once(&report.summary.headline).chain(&report.summary.also);
    all.map(String::as_str).collect()
}
