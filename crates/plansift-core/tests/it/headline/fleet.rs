//! The headline stays one short sentence at any size of plan.

use plansift_core::Report;
use serde_json::{Value, json};

use super::sentences;
use crate::support::{case_texts, change, explain_texts, plan};

/// A plan with so many copies of each recording's one resource.
fn fleet(copies: &[(&str, usize)]) -> Report {
    let (mut changes, mut drift) = (Vec::new(), Vec::new());
    for (name, count) in copies {
        let recorded: Value = case_texts(name)[0].parse().unwrap();
        for _ in 0..*count {
            let module = format!("module.m{}", changes.len());
            for (list, key) in [(&mut changes, "resource_changes"), (&mut drift, "resource_drift")] {
                let mut copy = recorded[key][0].clone();
                let Some(address) = copy["address"].as_str() else {
                    continue;
                };
                copy["address"] = json!(format!("{module}.{address}"));
                copy["module_address"] = json!(module);
                list.push(copy);
            }
        }
    }
    explain_texts(&[&plan(&changes, &drift)])
}

#[test]
fn two_machines_are_named_and_more_are_counted() {
    let restarts = |count| fleet(&[("vm-memory-edited", count)]);
    assert_eq!(
        sentences(&restarts(2)),
        ["This apply restarts `module.m0.web` and `module.m1.web`."]
    );
    assert_eq!(sentences(&restarts(4)), ["This apply restarts 4 VMs."]);
}

#[test]
fn one_edit_to_many_machines_gives_the_sum_of_what_is_lost() {
    assert_eq!(
        sentences(&fleet(&[("disk-cache-edited", 200)])),
        ["Changing `cache` replaces disk vdb of 200 VMs, which deletes up to 800 GiB of data."]
    );
}

#[test]
fn harm_for_several_reasons_is_summed_and_then_told_apart() {
    let report = fleet(&[
        ("vm-memory-edited", 30),
        ("vm-memory-changed-outside", 4),
        ("disk-removed", 10),
        ("disk-cache-edited", 5),
    ]);
    let expected = [
        "This apply deletes up to 60 GiB of data on 15 VMs, which is more than you asked for.",
        "Changing `cache` replaces disk vdb of 5 VMs, which deletes up to 20 GiB of data.",
        "This apply deletes up to 40 GiB of data by detaching disk vdb of 10 VMs, as requested.",
        "This apply restarts 4 VMs, which nobody asked for.",
        "This apply restarts 30 VMs.",
        "In all, 34 VMs restart in this apply.",
    ];
    assert_eq!(sentences(&report), expected);
}

#[test]
fn a_large_sum_is_rounded_and_an_unknown_size_makes_it_a_bound() {
    let deleting = |sizes: &[Value]| {
        let delete = |(at, size): (usize, &Value)| {
            let before = json!({"id": at.to_string(), "size": size});
            change(&format!("opennebula_image.i{at}"), &["delete"], before, Value::Null)
        };
        let changes = Vec::from_iter(sizes.iter().enumerate().map(delete));
        explain_texts(&[&plan(&changes, &[])]).summary.headline
    };
    let ending = "of data by destroying 3 images, as requested.";
    let exact = deleting(&[json!(100_000), json!(2048), json!(1)]);
    assert_eq!(exact, format!("This apply deletes over 99 GiB {ending}"));
    let bound = deleting(&[json!(1024), json!(2048), Value::Null]);
    assert_eq!(bound, format!("This apply deletes at least 3 GiB {ending}"));
}

#[test]
fn the_worst_harm_of_the_next_apply_is_named_whichever_comes_first() {
    let (fails, detaches) = ("report-twin-disks-grown", "disk-hollow-block-satisfied");
    for names in [[fails, detaches], [detaches, fails]] {
        let texts = names.map(case_texts).concat();
        let report = explain_texts(&texts.iter().map(String::as_str).collect::<Vec<_>>());
        let told = sentences(&report).join(" ");
        let worst = "the apply after this one detaches disk vda, and it harms 1 more resource.";
        assert!(told.contains(worst), "{told}");
    }
}
