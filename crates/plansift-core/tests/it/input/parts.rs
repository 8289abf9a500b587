//! A plan that was cut, beside a whole one.

use plansift_core::report::Verdict;
use plansift_core::{Input, Report, explain};
use serde_json::json;

use super::warnings;
use crate::support::{case_folder, change, explain_texts, plan};

fn estate(file: &str) -> String {
    std::fs::read_to_string(case_folder("vm-estate").join(file)).unwrap()
}

/// The start of an update of the object 7.
fn cut(body: &str) -> String {
    format!(
        "  # cloud_thing.a will be updated in-place\n  ~ resource \"cloud_thing\" \"a\" {{\n        id = \"7\"\n{body}\n"
    )
}

/// Plan JSON in which that object's `ttl` and the size of its disk change.
fn whole() -> String {
    let side = |ttl, size| json!({"id": "7", "ttl": ttl, "note": "a", "disk": [{"name": "x", "size": size}]});
    plan(&[change("cloud_thing.a", &["update"], side(60, 1), side(300, 2))], &[])
}

fn is_superseded(report: &Report) -> bool {
    warnings(report) == ["superseded-plan"] && report.plans.len() == 1
}

#[test]
fn the_whole_plan_takes_the_place_of_a_piece_of_it_in_either_order() {
    for whole in [estate("plan.json"), estate("plan.txt")] {
        let expected = explain_texts(&[&whole]);
        let third = whole.floor_char_boundary(whole.len() / 3);
        for piece in [&whole[..whole.len() - third], &whole[third..]] {
            for report in [explain_texts(&[piece, &whole]), explain_texts(&[&whole, piece])] {
                assert!(is_superseded(&report), "{:?}", report.warnings);
                assert_eq!(
                    (&report.summary, &report.findings),
                    (&expected.summary, &expected.findings)
                );
            }
        }
    }
}

#[test]
fn the_json_takes_the_place_of_text_that_is_cut_after_any_line() {
    let (text, json) = (estate("plan.txt"), estate("plan.json"));
    let first_id = text.find(" id ").unwrap();
    for (end, _) in text.match_indices('\n').filter(|(end, _)| *end > first_id).step_by(3) {
        let report = explain_texts(&[&text[..end], &json]);
        assert_eq!(report.plans.len(), 1, "cut after {:?}", text[..end].lines().last());
    }
}

#[test]
fn a_part_stays_if_it_holds_a_change_that_the_whole_lacks() {
    assert!(is_superseded(&explain_texts(&[
        &cut("      ~ ttl = 60 -> 300"),
        &whole()
    ])));
    for part in [
        cut("      ~ ttl = 60 -> 301"),
        cut("      - ttl = 60 -> null"),
        cut("      ~ ttl = 60 -> (known after apply)"),
        cut("      - note = \"a\" -> null"),
        cut("      - disk {\n          - name = \"x\" -> null\n        }"),
        cut("      ~ ttl = 60 -> 300").replace("\"7\"", "\"8\""),
        cut("      ~ ttl = 60 -> 300").replace("thing.a", "thing.b"),
        cut("      ~ ttl = 60 -> 300\n    }\n\nPlan: 0 to add, 1 to change, 1 to destroy."),
    ] {
        let report = explain_texts(&[&part, &whole()]);
        assert_eq!(
            (report.plans.len(), report.summary.verdict),
            (2, Verdict::Incomplete),
            "{part}"
        );
    }
}

#[test]
fn a_part_that_may_be_of_another_unit_stays() {
    let (part, whole) = (cut("      ~ ttl = 60 -> 300"), whole());
    let nameless = part.replace("        id = \"7\"\n", "");
    let opening = &whole[..30];
    for [(part_name, part), (whole_name, whole)] in [
        [("prod/plan.txt", &*part), ("test/plan.json", &*whole)],
        [
            ("prod/plan.json", &whole[..whole.len() - 9]),
            ("test/plan.json", &whole),
        ],
        [("prod.txt", &nameless), ("test.json", &whole)],
        [("prod.json", opening), ("test.json", &whole)],
    ] {
        let inputs = [
            Input::new(part_name, part.as_bytes()),
            Input::new(whole_name, whole.as_bytes()),
        ];
        assert_eq!(
            explain(&inputs).unwrap().summary.verdict,
            Verdict::Incomplete,
            "{part_name}"
        );
    }
}
