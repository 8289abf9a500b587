//! Arguments, inputs and outputs.

use std::io::Write as _;

use crate::Project;

#[test]
fn mistakes_end_with_status_1_and_no_report() {
    let project = Project::of("disk-grown");
    project.write("empty/README.md", "");
    for (arguments, message) in [
        ("explain plan.json --fail-on surprises", "possible values"),
        ("explain plan.json --formt json", "--format"),
        ("explain plan.json --max-chars 10", "1000 or more"),
        ("explain", "<INPUT>"),
        ("explain nowhere.json", "could not read nowhere.json"),
        ("explain evidence", "terraform show -json"),
        ("explain empty", "found no plan"),
        ("explain plan.json -o ./plan.json", "would overwrite the input"),
        (
            "explain plan.json -o nowhere/report.txt",
            "could not write nowhere/report.txt",
        ),
        ("rules no-such-rule", "`plansift rules` lists them"),
    ] {
        assert_eq!(
            project.run(arguments).ends_with(1).says(message).stdout,
            "",
            "{arguments}"
        );
    }
}

#[test]
fn a_file_past_the_limit_is_refused() {
    let project = Project::of("disk-grown");
    let huge = std::fs::File::create(project.path("huge.json")).unwrap();
    huge.set_len(plansift_core::Input::MAX_BYTES as u64 + 1).unwrap();
    project
        .run("explain huge.json")
        .ends_with(1)
        .says("larger than 512 MiB");
}

#[test]
fn help_version_rules_and_completions() {
    let project = Project::of("disk-grown");
    project.run("--help").ends_with(0).prints("Examples:");
    project.run("--version").ends_with(0).prints(env!("CARGO_PKG_VERSION"));
    project.run("completions bash").ends_with(0).prints("--fail-on");
    let list = project.run("rules").ends_with(0).stdout;
    let rules = plansift_core::rules();
    assert!(rules.iter().all(|rule| list.contains(&rule.id)));
    project
        .run(&format!("rules {}", rules[0].id))
        .ends_with(0)
        .prints("On apply");
}

#[test]
fn inputs_come_in_any_order_and_count_once() {
    let project = Project::of("vm-estate");
    let expected = project.report("plan.json evidence");
    assert_eq!(project.report("evidence ./plan.json plan.json"), expected);
    let piped = project
        .pipe("explain evidence - -f json", &project.read("plan.json"))
        .ends_with(0)
        .json();
    assert_eq!(piped["findings"], expected["findings"]);

    // A repository's other files, and the report of an earlier run, stay out of it.
    project.write(".terraform/modules/plan.json", project.read("plan.json"));
    project.write("ci.yml", "jobs: {}");
    project.write("notes.txt", "Remember the milk");
    assert_eq!(project.report("."), expected);
    project.run("explain . -o report.json").ends_with(0);
    let first = project.read("report.json");
    project.run("explain . -o report.json").ends_with(0);
    assert_eq!(project.read("report.json"), first);
}

#[test]
fn colour_is_only_for_those_who_want_it() {
    let is_coloured = |project: &Project, flags| {
        project
            .run(&format!("explain plan.json{flags}"))
            .stdout
            .contains('\u{1b}')
    };
    let project = Project::of("disk-grown");
    assert!(!is_coloured(&project, "") && is_coloured(&project, " --color always"));
    let project = project.with("CLICOLOR_FORCE", "1");
    assert!(is_coloured(&project, ""));
    assert!(!is_coloured(&project.with("NO_COLOR", "1"), ""));
}

#[test]
fn a_closed_pipe_ends_quietly_and_keeps_the_gates_status() {
    let project = Project::of("disk-shadowed-block");
    for (flags, status) in [("", 0), (" -f json", 0), (" --fail-on change", 2)] {
        let mut child = project.command(&format!("explain -{flags}")).spawn().unwrap();
        drop(child.stdout.take());
        child
            .stdin
            .take()
            .unwrap()
            .write_all(project.read("plan.json").as_bytes())
            .unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!(output.status.code(), Some(status));
        assert!(!String::from_utf8_lossy(&output.stderr).contains("error"));
    }
}

#[test]
#[cfg(unix)]
fn a_binary_plan_is_read_by_the_program_that_can_with_its_lock_file() {
    let project = Project::of("disk-grown");
    project.write("infra/tfplan", b"PK\x03\x04tfplan");
    project.write(
        "infra/.terraform.lock.hcl",
        "provider \"registry.terraform.io/opennebula/opennebula\" {\n  version = \"1.5.0\"\n}\n",
    );
    let programs = project.path("bin").display().to_string();
    let project = project.with("PATH", programs);
    project
        .run("explain infra/tfplan")
        .ends_with(1)
        .says("terraform or tofu, which was not found");

    // As `sh show -json ...`, a link to the shell runs the script `show` in the folder in which it is started.
    project.write("bin/empty", "");
    std::os::unix::fs::symlink("/bin/sh", project.path("bin/tofu")).unwrap();
    project.write("infra/show", "echo 'Error: made by another release' >&2; exit 1");
    project
        .run("explain infra/tfplan")
        .ends_with(1)
        .says("`tofu show -json` could not")
        .says("made by another release");

    project.write(
        "infra/show",
        r#"[ "$1" = -json ] && [ -f "$3" ] && IFS= read -r plan < ../one-line; printf %s "$plan""#,
    );
    project.write("one-line", project.read("plan.json").replace('\n', ""));
    let report = project.run("explain infra/tfplan evidence -f json").ends_with(0).json();
    assert_eq!(
        report["findings"],
        project.report("plan.json evidence infra/.terraform.lock.hcl")["findings"]
    );
    assert_eq!(
        report["inputs"].as_array().unwrap().last().unwrap()["name"],
        "infra/.terraform.lock.hcl"
    );
}

#[test]
fn a_folder_does_not_hide_a_plan_in_utf16() {
    let text =
        "  # a_b.c will be destroyed\n  - resource \"a_b\" \"c\" {}\n\nPlan: 0 to add, 0 to change, 1 to destroy.\n";
    for mark in ["\u{feff}", ""] {
        let project = Project::of("vm-clean");
        project.run("explain . --fail-on destructive").ends_with(0);
        let marked = format!("{mark}{text}");
        let bytes: Vec<_> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        project.write("other.txt", bytes);
        project.run("explain . --fail-on destructive").ends_with(2);
    }
}

#[test]
#[cfg(unix)]
fn a_failed_write_keeps_the_old_report() {
    let project = Project::of("vm-estate");
    project.write("out/report.json", "old");
    let script = "trap '' XFSZ; ulimit -f 1; exec \"$0\" explain plan.json -o out/report.json";
    let mut shell = std::process::Command::new("sh");
    shell
        .args(["-c", script, env!("CARGO_BIN_EXE_plansift")])
        .current_dir(project.path(""));
    assert_eq!(shell.output().unwrap().status.code(), Some(1));
    assert_eq!(project.read("out/report.json"), "old");
    assert_eq!(project.files("out"), ["report.json"]);
}

#[test]
#[cfg(unix)]
fn the_output_keeps_its_link_and_permissions_and_may_be_a_device() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let project = Project::of("disk-grown");
    let mode = |name| project.path(name).metadata().unwrap().permissions().mode();
    project.write("out/old.txt", "old");
    std::fs::set_permissions(project.path("out/old.txt"), PermissionsExt::from_mode(0o640)).unwrap();
    symlink("out/old.txt", project.path("link.txt")).unwrap();
    project.run("explain plan.json -o link.txt").ends_with(0);
    project.run("explain plan.json -o new.txt").ends_with(0);
    let printed = project.run("explain plan.json -o /dev/stdout").ends_with(0).stdout;
    assert_eq!(project.read("out/old.txt"), printed);
    assert_eq!(
        (mode("out/old.txt") & 0o777, mode("new.txt")),
        (0o640, mode("plan.json"))
    );
}
