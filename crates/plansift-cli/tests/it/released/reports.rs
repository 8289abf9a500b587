//! Reports that earlier builds saved. The first release wrote `several-plans`, `with-records`, `plan-text` and `clean`.

use std::fs;

use serde_json::Value;

use crate::{Project, repository};

/// Each with the status that `--fail-on surprise` gave when it was saved.
const REPORTS: [(&str, i32); 7] = [
    ("several-plans", 2),
    ("with-records", 2),
    ("plan-text", 2),
    ("clean", 0),
    ("with-patch", 2),
    ("after-apply", 0),
    ("hidden-values", 2),
];

fn saved(name: &str) -> String {
    let folder = repository().join("crates/plansift-cli/tests/fixtures/reports");
    fs::read_to_string(folder.join(format!("{name}.json"))).unwrap()
}

#[test]
fn each_comes_back_as_it_was_saved_and_gates_as_it_did() {
    let project = Project::of("disk-grown");
    for (name, status) in REPORTS {
        let saved = saved(name);
        let run = project.pipe("explain - --format json --fail-on surprise", &saved);
        assert_eq!(run.status, status, "{name}: {}", run.stderr);
        assert_eq!(run.json(), serde_json::from_str::<Value>(&saved).unwrap(), "{name}");
    }
}

#[test]
fn each_format_names_every_resource_with_a_surprise() {
    let project = Project::of("disk-grown");
    for (name, _) in REPORTS {
        let saved = saved(name);
        let report: plansift_core::Report = serde_json::from_str(&saved).unwrap();
        for format in ["text", "markdown", "html", "sarif", "junit"] {
            let run = project
                .pipe(&format!("explain - --format {format}"), &saved)
                .ends_with(0);
            assert!(!run.stdout.is_empty(), "{name} as {format}");
            for finding in report.findings.iter().filter(|finding| finding.surprise) {
                let own_name = finding.address.rsplit('.').next().unwrap();
                assert!(run.stdout.contains(own_name), "{name} as {format} lacks {own_name}");
            }
        }
    }
}

#[test]
fn the_later_rule_ids_are_still_listed() {
    let rules = plansift_core::rules();
    for id in include_str!("../../fixtures/rule-ids.txt").lines().skip(1) {
        assert!(rules.iter().any(|rule| rule.id == id), "{id}");
    }
}
