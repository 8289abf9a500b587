//! Inputs that are large enough to be shared among threads.

use std::cell::RefCell;

use plansift_core::{Input, Options, explain_with};
use serde_json::json;

use super::{form, small_plan};
use crate::support::{change, explain_texts, plan};

/// A plan of 600 resources, which is large enough to be shared among threads.
fn large_plan() -> String {
    let edit = |number: usize| {
        let side = |ttl| json!({"note": "x".repeat(1000), "password": format!("hunter-{number}"), "ttl": ttl});
        change(
            &format!("cloud_thing.hunter-{number}"),
            &["update"],
            side(number),
            side(number + 1),
        )
    };
    plan(&(0..600).map(edit).collect::<Vec<_>>(), &[])
}

#[test]
fn inputs_and_resources_keep_their_order() {
    let report = explain_texts(&[&large_plan(), &form("evidence/show.xml"), &small_plan()]);
    let holds: Vec<_> = report.inputs.iter().map(|input| input.holds.join(", ")).collect();
    assert_eq!(holds, ["plan JSON", "1 OpenNebula VM", "plan JSON"]);
    let of_large = report.findings.iter().filter(|finding| finding.plan == Some(1));
    let ttls = of_large.map(|finding| finding.values.as_ref().unwrap().state.clone().unwrap());
    assert_eq!(
        Vec::from_iter(ttls),
        Vec::from_iter((0..600).map(|ttl| ttl.to_string()))
    );
}

#[test]
fn progress_only_grows_and_ends_at_the_total() {
    let (text, told) = (large_plan(), RefCell::new(Vec::new()));
    let progress = |done, total| told.borrow_mut().push((done, total));
    explain_with(
        &[Input::new("plan", text.as_bytes())],
        &Options::default().progress(&progress),
    )
    .unwrap();
    let told = told.into_inner();
    assert!(told.is_sorted_by(|a, b| a < b), "{told:?}");
    assert_eq!(told.last(), Some(&(600, 600)));
}
