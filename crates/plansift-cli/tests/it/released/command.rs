//! Subcommands, flags and their values, exit statuses, the Action's inputs and outputs, and the pre-commit hook.

use std::fs;

use crate::{Project, repository};

/// A case whose apply detaches a disk unasked, with its configuration in `config/`.
fn project() -> Project {
    const CASE: &str = "disk-shadowed-block";
    let project = Project::of(CASE);
    let main = repository().join("tests/cases").join(CASE).join("config/main.tf");
    project.write("config/main.tf", fs::read(main).unwrap());
    project
}

/// A flag that is gone would give status 1. No server is named, and none is needed beside `evidence`.
#[test]
fn every_command_line_ends_with_its_status() {
    let project = project();
    for (arguments, status) in [
        ("--help", 0),
        ("-h", 0),
        ("help explain", 0),
        ("--version", 0),
        ("-V", 0),
        ("explain plan.json --all --no-accept --max-chars 1000 --hide-values", 0),
        ("explain plan.json -a -f text -o -", 0),
        ("explain plan.json evidence --collect --timeout 0.5 --terraform tofu", 0),
        ("explain plan.json --timeout 30s", 0),
        ("explain plan.json --color auto", 0),
        ("explain plan.json --color always", 0),
        ("--colour never explain plan.json", 0),
        ("explain plan.json evidence --fail-on surprise", 2),
        ("explain plan.json evidence --fail-on destructive", 2),
        ("explain plan.json evidence --fail-on change", 2),
        (
            "explain plan.json evidence --fail-on restart,drift --fail-on unexplained",
            0,
        ),
        ("explain plan.json --no-such-flag", 1),
        ("explain absent.json", 1),
        ("collect plan.json --print --output got --timeout 5 --terraform tofu", 0),
        ("collect plan.json evidence -o got", 0),
        (
            "check config -a -f json -o - --no-accept --hide-values --max-chars 1000",
            0,
        ),
        ("check config --all --format md --output - --fail-on surprise", 2),
        (
            "fix plan.json evidence config --collect --timeout 5 --terraform tofu",
            0,
        ),
        ("fix plan.json evidence config --no-accept --write", 0),
        ("rules", 0),
        ("rules shadowed", 0),
        ("rules opennebula/shadowed-block", 0),
        ("completions bash", 0),
        ("completions elvish", 0),
        ("completions fish", 0),
        ("completions powershell", 0),
        ("completions zsh", 0),
    ] {
        let run = project.run(arguments);
        assert_eq!(run.status, status, "{arguments}: {}", run.stderr);
    }
}

#[test]
fn each_format_is_chosen_by_its_name_or_by_the_extension() {
    let project = project();
    let mut outputs = Vec::new();
    for (format, extension) in [
        ("text", "txt"),
        ("json", "json"),
        ("markdown", "md"),
        ("html", "html"),
        ("sarif", "sarif"),
        ("junit", "xml"),
    ] {
        let by_name = project
            .run(&format!("explain plan.json --format {format}"))
            .ends_with(0);
        project
            .run(&format!("explain plan.json --output out.{extension}"))
            .ends_with(0);
        assert_eq!(project.read(&format!("out.{extension}")), by_name.stdout, "{format}");
        assert!(!outputs.contains(&by_name.stdout), "{format} is the same as another");
        outputs.push(by_name.stdout);
    }
    assert_eq!(project.run("explain plan.json -f md").stdout, project.read("out.md"));
}

#[test]
fn a_variable_names_the_program_that_reads_a_binary_plan() {
    let project = project().with("PLANSIFT_TERRAFORM", "no-such-program");
    project.write("tfplan", "PK\x03\x04tfplan");
    project.run("explain tfplan").ends_with(1).says("no-such-program");
}

/// The keys under a top-level key of a YAML file, each with its `default`.
fn keys<'y>(yaml: &'y str, section: &str) -> Vec<(&'y str, Option<&'y str>)> {
    let lines = yaml.lines().skip_while(|line| *line != section).skip(1);
    let mut keys = Vec::new();
    for line in lines.take_while(|line| line.starts_with(' ')) {
        if let Some(default) = line.strip_prefix("    default: ") {
            let (_, own) = keys.last_mut().unwrap();
            *own = Some(default);
        } else if !line.starts_with("    ") {
            keys.push((line.trim().trim_end_matches(':'), None));
        }
    }
    keys
}

#[test]
fn the_action_keeps_its_inputs_with_their_defaults_and_its_outputs() {
    let action = fs::read_to_string(repository().join("action.yml")).unwrap();
    let inputs = keys(&action, "inputs:");
    for input @ (name, _) in [
        ("plan", None),
        ("fail-on", Some("surprise")),
        ("collect", Some("\"false\"")),
        ("hide-values", Some("\"false\"")),
        ("comment", Some("\"true\"")),
        ("name", Some("\"\"")),
        ("working-directory", Some(".")),
        ("token", Some("${{ github.token }}")),
    ] {
        assert!(inputs.contains(&input), "{input:?} is not among {inputs:?}");
        assert!(action.contains(&format!("inputs.{name} ")), "no step uses {name}");
    }
    let outputs = keys(&action, "outputs:");
    for name in ["verdict", "reports"] {
        assert!(outputs.contains(&(name, None)), "{name}");
    }
}

#[test]
fn the_pre_commit_hook_keeps_its_id_and_stops_a_trap() {
    let hooks = fs::read_to_string(repository().join(".pre-commit-hooks.yaml")).unwrap();
    let (_, hook) = hooks.split_once("- id: plansift-check").unwrap();
    let entry = hook.lines().find_map(|line| line.strip_prefix("  entry: plansift "));
    let arguments = entry.unwrap();
    let project = project();
    project.write("other/main.tf", "resource \"terraform_data\" \"a\" {}\n");
    project.run(&format!("{arguments} config/main.tf")).ends_with(2);
    project.run(&format!("{arguments} other/main.tf")).ends_with(0);
}
