//! Any bytes beside a good plan: the readers of XML, XML-RPC, JSON and YAML records, and the models that use them.
#![no_main]

const PLAN: &[u8] = include_bytes!("../../tests/cases/record-forms/plan.txt");

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let report = plansift_fuzz::check(&[PLAN, bytes]);
    // Only a `plansift.toml` that is wrong may stop a run that has a plan.
    let may_be_settings = String::from_utf8_lossy(bytes).replace('\0', "").contains(['[', '=']);
    assert!(
        report.is_some_and(|report| !report.findings.is_empty()) || may_be_settings,
        "a record cost the plan"
    );
});
