//! Any text after the first line of an apply's log, beside the plan that the line is of.
#![no_main]

const PLAN: &[u8] = include_bytes!("../../tests/cases/record-forms/plan.txt");
const START: &str = "opennebula_virtual_machine.web: Modifying... [id=1]\n";

libfuzzer_sys::fuzz_target!(|text: &str| {
    let report = plansift_fuzz::check(&[PLAN, [START, text].concat().as_bytes()]);
    assert!(report.is_some() || text.contains(['[', '=']), "a log cost the plan");
});
