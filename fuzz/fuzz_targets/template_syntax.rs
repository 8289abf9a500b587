//! Any text inside a VM's template in OpenNebula's own syntax, bare and as `onevm show --all` prints it.
#![no_main]

const PLAN: &[u8] = include_bytes!("../../tests/cases/record-forms/plan.txt");
const TITLE: &str = "VIRTUAL MACHINE 1 INFORMATION\n";
const TEMPLATE: &str = "CPU=\"1\"\nMEMORY=\"512\"\nDISK=[\n  DISK_ID=\"0\" ]\n";

libfuzzer_sys::fuzz_target!(|text: &str| {
    let shown = [TITLE, text, "\nVIRTUAL MACHINE TEMPLATE\n", TEMPLATE].concat();
    for record in [[TEMPLATE, text].concat(), shown] {
        let report = plansift_fuzz::check(&[PLAN, record.as_bytes()]);
        assert!(report.is_some(), "a record cost the plan");
    }
});
