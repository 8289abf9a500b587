//! `--fail-on`.

use serde_json::{Value, json};

use crate::Project;

#[test]
fn each_condition_trips_on_its_own_cases() {
    for (case, conditions, status) in [
        ("disk-shadowed-block", "surprise", 2),
        ("disk-cache-edited", "surprise", 2),
        ("res-rule-ignored", "surprise", 2),
        ("old-template-disk-detached", "surprise", 2),
        ("disk-grown", "surprise", 0),
        ("disk-removed", "surprise", 0),
        ("disk-removed", "destructive", 2),
        ("disk-removed", "drift,restart,unexplained", 0),
        ("disk-removed", "drift,destructive", 2),
        ("disk-grown", "destructive", 0),
        ("disk-grown", "change", 2),
        ("old-vm-group-members", "change", 0),
        ("vm-estate", "drift", 2),
        ("vm-estate", "restart", 2),
        // The machine restarts on the way to a worse effect, or does not.
        ("pve-bpg-old-inherited-nic", "restart", 2),
        ("pve-bpg-protected-replacement", "restart", 2),
        ("disk-shadowed-block", "restart", 0),
    ] {
        let run = Project::of(case).run(&format!("explain plan.json evidence --fail-on {conditions}"));
        assert_eq!(run.status, status, "{case} --fail-on {conditions}: {}", run.stderr);
        assert!(!run.stdout.is_empty(), "the report is written whatever the gate says");
    }
}

#[test]
fn without_a_gate_findings_never_fail_the_run() {
    assert_eq!(
        Project::of("disk-shadowed-block")
            .run("explain plan.json evidence")
            .ends_with(0)
            .stderr,
        ""
    );
}

#[test]
fn an_errored_plan_passes_no_gate() {
    let project = Project::of("disk-grown");
    let mut plan: Value = serde_json::from_str(&project.read("plan.json")).unwrap();
    plan["errored"] = json!(true);
    project.write("plan.json", plan.to_string());
    project
        .run("explain plan.json evidence --fail-on drift")
        .ends_with(2)
        .says("tripped");
}

#[test]
fn the_gate_counts_the_changes_that_it_could_not_judge() {
    let change = json!({"actions": ["update"], "before": {"size": 1}, "after": {"size": 2}});
    let resource =
        json!({"address": "other_thing.a", "mode": "managed", "type": "other_thing", "name": "a", "change": change});
    let plan = json!({"format_version": "1.2", "planned_values": {}, "resource_changes": [resource]});
    let run = Project::of("disk-grown").pipe("explain - --fail-on surprise", &plan.to_string());
    run.ends_with(0)
        .says("With no provider model: 1.")
        .prints("1 change had no provider model");
}
