//! The walk-through in the manual shows what the commands really print.

use std::fs;

use crate::{Project, repository};

#[test]
fn each_command_prints_what_the_manual_shows() {
    const CASE: &str = "disk-shadowed-block";

    let project = Project::of(CASE);
    let main = repository().join("tests/cases").join(CASE).join("config/main.tf");
    project.write("main.tf", fs::read(main).unwrap());
    let manual = fs::read_to_string(repository().join("docs/walk-through.md")).unwrap();
    let sessions: Vec<_> = manual.split("```console\n$ plansift ").skip(1).collect();
    assert_eq!(sessions.len(), 3);
    for session in sessions {
        let (session, _) = session.split_once("```").unwrap();
        let (arguments, shown) = session.split_once('\n').unwrap();
        let run = project.run(arguments).ends_with(0);
        // An ellipsis stands for lines that the manual leaves out.
        for excerpt in shown.split("…\n") {
            assert!(run.stdout.contains(excerpt), "no {excerpt} in {}", run.stdout);
        }
    }
}
