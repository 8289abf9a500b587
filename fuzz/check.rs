//! What must hold for any input, beyond that nothing panics.

use plansift_core::report::Verdict;
use plansift_core::{Input, Report, explain};

/// Explains the inputs, and checks the report if there is one.
pub fn check(inputs: &[&[u8]]) -> Option<Report> {
    let inputs: Vec<_> = inputs.iter().map(|bytes| Input::new("input", bytes)).collect();
    let report = explain(&inputs).ok()?;
    // A saved report comes back as it was written, with the inputs of the run that made it.
    let is_saved = report.inputs.first().is_none_or(|input| input.name != "input");
    if !is_saved && report.warnings.iter().any(|warning| warning.partial) {
        assert!(
            !matches!(report.summary.verdict, Verdict::Clean | Verdict::AsPlanned),
            "a partial plan passes"
        );
    }
    Some(report)
}
