//! The scripts of the GitHub Action, in the environment that a runner gives them.

use std::path::Path;
use std::process::Command;

use serde_json::json;

use crate::{Project, repository};

/// Stands in for `gh`: it knows no user, lists `comments.json`, and notes its host and what it writes.
const GH: &str = r#"gh() { printenv GH_HOST > host; case "$2" in user) return 1 ;; --paginate) cat comments.json ;; *) echo "$4 $5" > sent ;; esac; }"#;

/// Runs a script, and says whether it succeeded.
fn run(project: &Project, script: &str, variables: &[(&str, &str)]) -> bool {
    let binaries = Path::new(env!("CARGO_BIN_EXE_plansift")).parent().unwrap();
    project.write("prelude", GH);
    let mut bash = Command::new("bash");
    bash.arg(repository().join(".github/action").join(script))
        .current_dir(project.path(""))
        .env_clear();
    bash.env(
        "PATH",
        format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap()),
    );
    bash.envs([
        ("RUNNER_TEMP", project.path("")),
        ("GITHUB_WORKSPACE", project.path("")),
    ]);
    bash.envs([
        ("BASH_ENV", "./prelude"),
        ("GITHUB_OUTPUT", "outputs"),
        ("GITHUB_STEP_SUMMARY", "summary"),
    ]);
    bash.envs(variables.iter().copied()).output().unwrap().status.success()
}

fn explain(project: &Project, plan: &str, fail_on: &str) -> Option<String> {
    project.write("outputs", "");
    let variables = [("PLAN", plan), ("FAIL_ON", fail_on), ("COLLECT", "false")];
    run(project, "explain.sh", &variables).then(|| project.read("outputs"))
}

#[test]
fn the_action_writes_every_format_and_hands_on_the_gates_status() {
    let project = Project::of("disk-shadowed-block");
    project.write("my infra/main.tf", "resource \"opennebula_virtual_machine\" \"web\" {}");
    let outputs = explain(&project, "plan.json\n  evidence\n", "drift, surprise").unwrap();
    assert!(outputs.ends_with("status=2\nverdict=surprises\n"), "{outputs}");
    let reports = outputs.lines().next().unwrap().strip_prefix("reports=").unwrap();
    assert_eq!(
        project.files(reports),
        ["report.html", "report.json", "report.md", "report.sarif", "report.xml"]
    );
    assert!(
        project
            .read(&format!("{reports}/report.sarif"))
            .contains("\"my%20infra/main.tf\"")
    );
    assert!(project.read("summary").contains("plansift: Surprises"));

    assert!(explain(&project, "plan.json", "").unwrap().contains("status=0"));
    assert_eq!(explain(&project, "nowhere.json", "surprise"), None);
    assert_eq!(explain(&project, "plan.json", "surprize"), None);
}

#[test]
fn the_action_hides_values_in_every_report_and_still_gates() {
    let project = Project::of("disk-shadowed-block");
    let published = |hide| {
        project.write("outputs", "");
        project.write("summary", "");
        let variables = [
            ("PLAN", "plan.json\nevidence"),
            ("FAIL_ON", "surprise"),
            ("COLLECT", "false"),
            ("HIDE_VALUES", hide),
        ];
        if !run(&project, "explain.sh", &variables) {
            return None;
        }
        let outputs = project.read("outputs");
        assert!(outputs.ends_with("status=2\nverdict=surprises\n"), "{outputs}");
        let reports = outputs.lines().next().unwrap().strip_prefix("reports=").unwrap();
        let files = project.files(reports);
        let texts = files.iter().map(|file| project.read(&format!("{reports}/{file}")));
        Some(texts.collect::<String>() + &project.read("summary"))
    };
    let (full, hidden) = (published("false").unwrap(), published("true").unwrap());
    for text in ["plan.json", "DISK_ID"] {
        assert!(full.contains(text) && !hidden.contains(text), "{text}");
    }
    assert_eq!(published("yes"), None);
}

#[test]
fn the_action_edits_its_own_comment_and_nobody_elses() {
    let project = Project::of("disk-grown");
    project.write("report.md", "The report");
    let comment = |name, comments: serde_json::Value| {
        project.write("comments.json", comments.to_string());
        let place = [
            ("GITHUB_REPOSITORY", "o/r"),
            ("GITHUB_SERVER_URL", ""),
            ("GITHUB_RUN_ID", "1"),
            ("PULL_REQUEST", "7"),
        ];
        assert!(run(
            &project,
            "comment.sh",
            &[&place[..], &[("NAME", name), ("REPORTS", ".")]].concat()
        ));
        project.read("sent")
    };
    let post = "POST repos/o/r/issues/7/comments\n";
    assert_eq!(comment("prod", json!([])), post);
    let body = project.read("comment.md");
    assert!(body.contains("The report"));
    let by = |kind| json!([{"id": 42, "user": {"type": kind}, "body": body}]);
    assert_eq!(comment("prod", by("Bot")), "PATCH repos/o/r/issues/comments/42\n");
    assert_eq!(comment("prod", by("User")), post);
    assert_eq!(comment("staging", by("Bot")), post);
}

#[test]
fn the_action_comments_on_the_server_that_runs_it() {
    let project = Project::of("disk-grown");
    project.write("report.md", "The report");
    project.write("comments.json", "[]");
    for host in ["github.com", "git.example.com"] {
        let server = format!("https://{host}");
        let variables = [
            ("GITHUB_REPOSITORY", "o/r"),
            ("GITHUB_SERVER_URL", &server),
            ("GITHUB_RUN_ID", "1"),
            ("PULL_REQUEST", "7"),
            ("NAME", "prod"),
            ("REPORTS", "."),
        ];
        assert!(run(&project, "comment.sh", &variables));
        assert_eq!(project.read("host").trim(), host);
    }
    let action = std::fs::read_to_string(repository().join("action.yml")).unwrap();
    assert!(action.contains("GH_ENTERPRISE_TOKEN: ${{ inputs.token }}"));
}
