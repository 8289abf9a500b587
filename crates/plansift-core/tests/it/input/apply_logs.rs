//! The log of an apply, beside its plan.

use plansift_core::report::{Progress, Report, Verdict};
use serde_json::{Value, json};

use super::{outputs, printed, refusal, warnings};
use crate::support::{change, explain_texts, plan};

const STARTED: &str = r#"cloud_thing.old: Destroying... [id=1]
opennebula_virtual_machine.new: Creating...
cloud_thing.old: Still destroying... [id=1, 10s elapsed]
cloud_thing.old: Destruction complete after 15s
"#;

const ERROR: &str = r#"
Error: Failed to instantiate the template

  with opennebula_virtual_machine.new,
  on main.tf line 18, in resource "opennebula_virtual_machine" "new":
  18:   motd = "from the source"

OpenNebula error [ALLOCATE]: Cannot get IP/MAC
lease from virtual network 28 for Zq8-planted-41.
"#;

fn three_changes() -> String {
    let mut later = change(
        "cloud_thing.later",
        &["update"],
        json!({"ttl": 1}),
        json!({"ttl": 2, "code": "Zq8-planted-41"}),
    );
    later["change"]["after_sensitive"] = json!({"code": true});
    let old = change("cloud_thing.old", &["delete"], json!({"id": "1"}), Value::Null);
    let new = change(
        "opennebula_virtual_machine.new",
        &["create"],
        Value::Null,
        json!({"name": "new"}),
    );
    plan(&[old, new, later], &[])
}

fn with_log(log: &str) -> Report {
    explain_texts(&[&three_changes(), log])
}

/// That of the delete, of the create and of the update.
fn progress(report: &Report) -> [Option<Progress>; 3] {
    [".old", ".new", ".later"].map(|name| {
        let mut resources = report.resources.iter();
        resources.find(|resource| resource.address.ends_with(name))?.progress
    })
}

#[test]
fn a_failed_apply_tells_what_was_made_and_quotes_and_explains_the_error() {
    let framed = String::from_iter(ERROR.lines().skip(1).map(|line| format!("│ {line}\n")));
    let before_0_15 = ERROR.replace("  with opennebula_virtual_machine.new,\n", "");
    for error in [ERROR.to_owned(), format!("╷\n{framed}╵"), before_0_15] {
        let report = with_log(&format!("{STARTED}{error}\nAny ideas?"));
        assert_eq!(
            progress(&report),
            [Progress::Made, Progress::Failed, Progress::NotStarted].map(Some)
        );
        assert_eq!(
            (&report.warnings, report.summary.verdict),
            (&vec![], Verdict::Surprises)
        );
        assert!(report.summary.headline.contains("already destroyed `cloud_thing.old`"));
        assert!(report.next_steps[0].summary.contains("onevnet show"));
        let all = outputs(&report);
        assert!(all.contains("Cannot get IP/MAC lease from virtual network 28"));
        for unwanted in ["planted", "from the source", "Any ideas"] {
            assert!(!all.contains(unwanted), "{unwanted}");
        }
    }
}

#[test]
fn an_apply_that_succeeded_stays_calm_and_one_cut_short_does_not() {
    let rest = "opennebula_virtual_machine.new: Creation complete after 9s [id=2]\ncloud_thing.later: Modifying...\n\
                cloud_thing.later: Modifications complete after 0s\nApply complete! Resources: 1 added.";
    let whole = with_log(&format!("{STARTED}{rest}"));
    assert_eq!(progress(&whole), [Some(Progress::Made); 3]);
    assert_eq!(whole.summary.verdict, Verdict::AsPlanned);

    let cut = with_log(STARTED);
    assert_eq!(progress(&cut)[1], Some(Progress::Unfinished));
    assert_eq!(cut.summary.verdict, Verdict::Incomplete);
}

#[test]
fn an_error_alone_says_nothing_of_the_other_resources() {
    let report = with_log(ERROR);
    assert_eq!(progress(&report), [None, Some(Progress::Failed), None]);
    assert_eq!(warnings(&report), ["apply-log!"]);

    let of_a_plan = with_log(&ERROR.replace(".new,", ".other,"));
    assert_eq!(progress(&of_a_plan), [None; 3]);
    assert_eq!(warnings(&of_a_plan), ["failed-run!"]);
}

#[test]
fn a_log_is_joined_only_to_its_own_plan() {
    let report = with_log(&format!("{}{ERROR}", STARTED.replace(".old", ".other")));
    assert_eq!(progress(&report), [None; 3]);
    assert_eq!(warnings(&report), ["apply-log!"]);
    assert!(
        refusal(&format!("{STARTED}{ERROR}"))
            .to_string()
            .contains("the log of an apply")
    );
}

#[test]
fn the_error_of_an_apply_does_not_make_the_plan_above_it_an_errored_one() {
    let text = printed("~ ttl = 1 -> 2") + "cloud_thing.a: Modifying...\n\nError: quota exceeded\n";
    let report = explain_texts(&[&text]);
    assert_eq!(report.warnings, []);
    assert_eq!(report.resources[0].outcome.fails, Some(true));
    assert!(report.resources[0].notes[1].contains("quota exceeded"));
}

#[test]
fn an_error_of_no_resource_is_quoted_in_a_warning() {
    let log =
        "cloud_thing.a: Modifying...\ncloud_thing.a: Modifications complete after 1s\nError: Failed to save state";
    let report = explain_texts(&[&printed("~ ttl = 1 -> 2"), log]);
    assert_eq!(warnings(&report), ["apply-log!"]);
    assert!(report.warnings[0].message.contains("Failed to save state"));
}
