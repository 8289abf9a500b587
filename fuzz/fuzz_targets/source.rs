//! Any bytes as configuration: the readers of HCL and its JSON, the trail, the check and the patches.
#![no_main]

use plansift_core::{Input, Options};

const PLAN: &[u8] = include_bytes!("../../tests/cases/disk-reordered/plan.json");

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let options = Options::default();
    for name in ["main.tf", "main.tf.json", "a.tfvars"] {
        let file = Input::new(name, bytes);
        drop(plansift_core::check(&[file], &options));
        let Ok((_, changes)) = plansift_core::fix(&[Input::new("plan.json", PLAN), file], &options) else {
            continue;
        };
        for changed in changes.files {
            let report = plansift_core::check(&[Input::new(name, changed.text.as_bytes())], &options);
            let warnings = report.expect("a patched file is configuration").warnings;
            assert!(
                warnings.iter().all(|warning| warning.code != "broken-source"),
                "a patch broke its file"
            );
        }
    }
});
