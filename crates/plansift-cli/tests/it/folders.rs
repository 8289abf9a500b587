//! What a folder may hide, and what it may hold without alarm.

use crate::Project;

const STATE: &str = r#"{"format_version":"1.0","values":{"root_module":{}}}"#;
const ARCHIVE: &str = "PK\x03\x04tfplan";

/// The verdict on the folder. Its saved report must get the same answer from the gate.
#[track_caller]
fn verdict(project: &Project) -> String {
    let run = project.run("explain . -f json --fail-on surprise");
    let again = project.pipe("explain - --fail-on surprise", &run.stdout);
    assert_eq!(again.status, run.status, "{}", run.stderr);
    run.json()["summary"]["verdict"].as_str().unwrap().to_owned()
}

fn verdict_with(name: &str, content: &str) -> String {
    let project = Project::of("vm-clean").with("PATH", "nowhere");
    project.write(name, content);
    verdict(&project)
}

#[test]
fn whatever_might_have_been_a_plan_makes_the_report_incomplete() {
    for (name, content) in [
        ("runs/prod.json", ""),
        ("runs/prod.txt", " \r\n"),
        ("runs/estate.json", STATE),
        ("runs/prod.log", "╷\n│ Error: Error acquiring the state lock\n╵\n"),
        ("runs/prod.log", "a_b.c: Refreshing state... [id=1]\n"),
        ("runs/prod.jsonl", r#"{"@level":"error","@message":"Error: no"}"#),
        ("runs/prod.out", r#"{"format_ver"#),
        ("runs/plan.txt", "Killed"),
        ("runs/plan.json", r#"{"errors":[{"status":"404"}]}"#),
        ("prod.tfplan", ARCHIVE),
        ("runs/prod", ARCHIVE),
        ("tfplan", ""),
    ] {
        assert_eq!(verdict_with(name, content), "incomplete", "{name}: {content}");
    }
}

#[test]
fn a_folders_ordinary_files_leave_it_clean() {
    for (name, content) in [
        ("README.md", "Error: see the Terraform plan"),
        ("outputs.tf", ""),
        ("plansift.toml", ""),
        ("plan.sh", "terraform plan # Terraform 1.9"),
        ("package.json", r#"{"name":"a"}"#),
        ("state.json", STATE),
        ("terraform.tfstate", r#"{"version":4,"serial":1}"#),
        ("stderr.log", ""),
        ("init.log", "Terraform has been successfully initialized!\n"),
        ("evidence/vm-1.xml", ""),
        ("site.zip", "PK\x03\x04index.html"),
    ] {
        assert_eq!(verdict_with(name, content), "clean", "{name}");
    }
}

#[test]
#[cfg(unix)]
fn links_are_followed_once_and_a_dead_one_is_a_gap() {
    use std::os::unix::fs::symlink;

    let project = Project::of("vm-clean");
    symlink("..", project.path("evidence/up")).unwrap();
    symlink("..", project.path("outside")).unwrap();
    symlink("itself", project.path("itself")).unwrap();
    symlink("nowhere.png", project.path("logo.png")).unwrap();
    assert_eq!(verdict(&project), "clean");

    let other = Project::of("disk-shadowed-block");
    symlink(other.path(""), project.path("prod")).unwrap();
    assert_eq!(verdict(&project), "surprises");
    drop(other);
    assert_eq!(verdict(&project), "incomplete");
}

#[test]
#[cfg(unix)]
fn a_binary_plan_beside_its_own_json_counts_once() {
    let project = Project::of("disk-grown");
    let expected = project.report(".")["summary"].take();
    project.write("tfplan", ARCHIVE);
    // As `sh show -json ...`, the shell runs this script.
    project.write("show", "/bin/cat plan.json");
    assert_eq!(project.report(". --terraform /bin/sh")["summary"], expected);
}

#[test]
fn the_empty_file_that_takes_the_output_is_no_missing_plan() {
    let project = Project::of("vm-clean");
    let output = std::fs::File::create(project.path("report.json")).unwrap();
    let status = project
        .command("explain . --fail-on surprise")
        .stdout(output)
        .output()
        .unwrap()
        .status;
    assert_eq!(status.code(), Some(0));
}
