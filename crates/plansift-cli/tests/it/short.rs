//! The short report of a fleet, and the flags that give more or less.

use std::fs;

use crate::{Project, repository};

/// Three defaults of a module were raised, which five VMs share.
fn fleet() -> Project {
    let project = Project::of("disk-grown");
    fs::remove_dir_all(project.path("evidence")).unwrap();
    let folder = repository().join("tests/fleet");
    project.write("plan.json", fs::read(folder.join("plan.json")).unwrap());
    for file in fs::read_dir(folder.join("evidence")).unwrap().map(Result::unwrap) {
        let name = format!("evidence/{}", file.file_name().display());
        project.write(&name, fs::read(file.path()).unwrap());
    }
    project
}

#[test]
fn a_fleet_takes_one_entry_for_each_edit_and_all_gives_the_rest() {
    let project = fleet();
    for format in ["text", "markdown"] {
        let short = project
            .run(&format!("explain plan.json evidence -f {format}"))
            .ends_with(0)
            .stdout;
        assert!(short.lines().count() <= 90, "{short}");
        for once in [
            "from 256 MiB to 384 MiB",
            "from 5 GiB to 6 GiB",
            "is on the server but not in Terraform",
        ] {
            assert_eq!(short.matches(once).count(), 1, "{once}: {short}");
        }
        let restart = &short[short.find("from 256 MiB").unwrap()..short.find("Disk vda: from").unwrap()];
        for named in ["restarts", "app-1", "cache-1", "web-1", "web-2"] {
            assert!(restart.contains(named), "{named}: {restart}");
        }
        assert!(!restart.contains("db-1"), "{restart}");

        let full = project
            .run(&format!("explain plan.json evidence -f {format} --all"))
            .stdout;
        assert_eq!(full.matches("from 256 MiB to 384 MiB").count(), 4);
        assert!(full.contains("terraform state push"));
    }
}

#[test]
fn hiding_artefacts_chooses_the_annotated_plan_and_changes_no_gate() {
    let project = Project::of("vra-cpu-only");
    project
        .run("explain plan.json evidence -f plan")
        .prints("(known after apply)");
    let hidden = project
        .run("explain plan.json evidence --hide-artefacts")
        .prints("Hidden: 1 artefact");
    assert!(hidden.stdout.contains(r#""cpu" = "2" -> "4""#) && !hidden.stdout.contains("(known after apply)"));
    project
        .run("explain plan.json evidence --hide-artefacts -f json")
        .says("applies only to --format plan");

    let harmful = Project::of("disk-shadowed-block");
    harmful
        .run("explain plan.json evidence --hide-artefacts --fail-on surprise")
        .ends_with(2)
        .prints("loses data");
}

#[test]
fn a_report_that_was_saved_without_lines_still_marks_each_finding() {
    let saved = include_str!("../fixtures/report-v1.json");
    let run = Project::of("disk-grown").pipe("explain - -f plan", saved).ends_with(0);
    run.prints("! artefact").prints("destructive, loses data");
}
