//! What each format promises.

use std::fs;
use std::path::Path;
use std::process::Command;

use plansift_core::Report;
use serde_json::Value;

use crate::{Project, cases, repository};

/// A check of documents against the JSON Schema in a file.
fn validator(schema: &Path) -> impl Fn(&Value) -> Result<(), String> + use<> {
    let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
    compiler.enable_format_assertions();
    compiler
        .add_resource(
            "urn:schema",
            serde_json::from_slice(&fs::read(schema).unwrap()).unwrap(),
        )
        .unwrap();
    let index = compiler.compile("urn:schema", &mut schemas).unwrap();
    move |document| schemas.validate(document, index).map_err(|error| format!("{error:#}"))
}

fn sarif_validator() -> impl Fn(&Value) -> Result<(), String> {
    let metadata = Command::new(env!("CARGO"))
        .args(["metadata", "--format-version=1", "--locked"])
        .output()
        .unwrap();
    assert!(
        metadata.status.success(),
        "{}",
        String::from_utf8_lossy(&metadata.stderr)
    );
    let metadata: Value = serde_json::from_slice(&metadata.stdout).unwrap();
    let package = metadata["packages"]
        .as_array()
        .unwrap()
        .iter()
        .find(|package| package["name"] == "serde-sarif");
    validator(&Path::new(package.unwrap()["manifest_path"].as_str().unwrap()).with_file_name("src/schema.json"))
}

#[test]
fn reports_fit_the_published_schema() {
    let validate = validator(&repository().join("docs/report.schema.json"));
    for case in cases() {
        for inputs in ["plan.json", "plan.json evidence"] {
            let mut report = Project::of(&case)
                .run(&format!("explain {inputs} -f json"))
                .ends_with(0)
                .json();
            assert_eq!(validate(&report), Ok(()), "{case}");
            report["summary"]["verdict"] = 1.into();
            assert!(validate(&report).is_err());
        }
    }
}

#[test]
fn a_saved_report_of_format_1_opens_whole() {
    let saved = include_str!("../fixtures/report-v1.json");
    let project = Project::of("disk-grown");
    let opened = project.pipe("explain - -f json", saved).ends_with(0).json();
    assert_eq!(opened, serde_json::from_str::<Value>(saved).unwrap());
    project.pipe("explain - --fail-on surprise", saved).ends_with(2);
}

#[test]
fn sarif_fits_its_schema() {
    let validate = sarif_validator();
    for case in cases() {
        let project = Project::of(&case);
        project.write("plansift.toml", "[[accept]]\npath = 'disk'\nreason = 'Known'\n");
        fs::rename(project.path("plan.json"), project.path("plän#1.json")).unwrap();
        let mut log = project.run("explain plän#1.json evidence -f sarif").ends_with(0).json();
        assert_eq!(validate(&log), Ok(()), "{case}");
        log["runs"][0]["tool"] = 1.into();
        assert!(validate(&log).is_err());
    }
}

#[test]
fn sarif_points_at_the_argument_and_keeps_its_fingerprint_when_that_moves() {
    let project = Project::of("disk-shadowed-block");
    let first = |inputs: &str| {
        let result =
            project.run(&format!("explain {inputs} -f sarif")).ends_with(0).json()["runs"][0]["results"][0].take();
        let place = &result["locations"][0]["physicalLocation"];
        let place = format!(
            "{}:{}",
            place["artifactLocation"]["uri"].as_str().unwrap(),
            place["region"]["startLine"]
        );
        (place, result["partialFingerprints"]["plansift/v1"].clone())
    };
    let (place, fingerprint) = first("plan.json evidence");
    assert_eq!(place, "plan.json:1");

    let main = repository().join("tests/cases/disk-shadowed-block/config/main.tf");
    let main = std::fs::read_to_string(main).unwrap();
    let line = |start: &str| main.lines().position(|line| line.starts_with(start)).unwrap() + 1;
    let last_disk = main[..main.rfind("  disk {").unwrap()].lines().count() + 1;
    project.write("infra/vms.tf", &main);
    project.write("renamed.json", project.read("plan.json"));
    let (place, same) = first("renamed.json evidence infra");
    let at: usize = place.strip_prefix("infra/vms.tf:").unwrap().parse().unwrap();
    assert!((line("  disk {")..last_disk + 4).contains(&at), "{place}");
    assert_eq!(same, fingerprint);

    // A report that was saved without the configuration is located afterwards.
    project.run("explain plan.json evidence -o report.json").ends_with(0);
    assert_eq!(first("report.json infra").0, place);

    let address = "opennebula_virtual_machine.web";
    let moved = project
        .read("plan.json")
        .replace(address, &format!("module.app[0].{address}"));
    project.write("plan.json", moved);
    let (place, other) = first("plan.json evidence infra");
    assert_eq!(place, "plan.json:1");
    assert_ne!(other, fingerprint);
}

#[test]
fn junit_fails_what_the_gate_would_stop() {
    let project = Project::of("disk-removed");
    let tally = |flags: &str| {
        let xml = project
            .run(&format!("explain plan.json evidence -f junit{flags}"))
            .stdout;
        let elements = crate::xml::elements(&xml);
        let count = |name| elements.iter().filter(|element| element.name == name).count();
        assert_eq!(elements[0].attributes["failures"], count("failure").to_string());
        (count("failure"), count("skipped"))
    };
    assert_eq!(tally(""), (0, 0));
    assert_eq!(tally(" --fail-on destructive"), (1, 0));
    project.write("plansift.toml", "[[accept]]\npath = 'disk'\nreason = 'Known'\n");
    assert_eq!(tally(" --fail-on destructive"), (0, 1));
}

#[test]
fn the_views_tell_the_same_story_in_the_same_order() {
    let project = Project::of("vm-estate");
    let report: Report = serde_json::from_str(&project.run("explain plan.json evidence -f json").stdout).unwrap();
    let shown = report
        .by_resource()
        .filter(|(_, findings)| findings.iter().any(|finding| finding.stands_out()));
    let addresses: Vec<_> = shown.map(|(resource, _)| resource.address.as_str()).collect();
    assert!(addresses.len() >= 5);
    for (format, before) in [("text", "── "), ("markdown", "### `"), ("html", "<h2><code>")] {
        let view = project
            .run(&format!("explain plan.json evidence -f {format}"))
            .ends_with(0)
            .stdout;
        let marks = addresses
            .iter()
            .map(|address| match address.ends_with(".api") {
                true => "As you asked".to_owned(),
                false => format!("{before}{address}"),
            })
            .chain(["What to do now".to_owned()]);
        let places: Vec<_> = marks
            .map(|mark| view.find(&mark).unwrap_or_else(|| panic!("{format}: {mark}")))
            .collect();
        assert!(places.is_sorted() && view.contains("What apply will do"), "{format}");
    }
}

#[test]
fn markdown_fits_any_size_keeps_the_worst_and_says_what_it_cut() {
    let project = Project::of("vm-estate");
    let report: Report = serde_json::from_str(&project.run("explain plan.json evidence -f json").stdout).unwrap();
    let mut options = plansift_render::MarkdownOptions::default();
    let whole = plansift_render::markdown(&report, &options);
    let length = whole.encode_utf16().count();
    for limit in (1000..length).step_by(97).chain([length - 1, length]) {
        options.max_chars = limit;
        let cut = plansift_render::markdown(&report, &options);
        assert!(cut.encode_utf16().count() <= limit, "{limit}");
        assert_eq!(cut.contains("**Cut to fit"), limit < length, "{limit}");
        let (_, cut) = cut.split_once("to look at").unwrap_or_default();
        let entries: Vec<_> = cut.lines().filter(|line| line.starts_with(['-', '#'])).collect();
        let cut = entries.concat();
        let named: Vec<_> = report
            .resources
            .iter()
            .map(|r| cut.contains(&format!("{}`", r.address.rsplit('.').next().unwrap())))
            .collect();
        assert!(limit < 1500 || named[0], "{limit}");
        assert!(
            limit == length || named.is_sorted_by(|a, b| a >= b),
            "{limit}: a lesser resource took a worse one's room"
        );
    }
    project
        .run("explain plan.json evidence -f markdown --max-chars 3000")
        .prints("**Cut to fit 3000 characters:**");
}

#[test]
fn no_format_shows_a_secret() {
    let project = Project::of("core-secret-copied");
    assert!(project.read("plan.json").contains("canary-api_key"));
    for format in ["text --all", "plan", "json", "markdown", "html", "sarif", "junit"] {
        let run = project
            .run(&format!("explain plan.json evidence --fail-on change -f {format}"))
            .ends_with(2);
        assert!(!(run.stdout + &run.stderr).contains("canary"), "{format}");
    }
}

#[test]
fn an_issue_for_the_provider_holds_the_facts_and_no_names() {
    let project = Project::of("disk-shadowed-block");
    for file in ["plan.json", "evidence/vm-786.xml"] {
        project.write(file, project.read(file).replace("web", "payroll"));
    }
    let report: Report = serde_json::from_str(&project.run("explain plan.json evidence -f json").stdout).unwrap();
    assert!(plansift_render::json(&report).contains("payroll"));
    let issue = plansift_render::provider_issue(&report, &report.resources[0]);
    for fact in [
        "Provider: opennebula",
        "`opennebula_virtual_machine.example`",
        "vdb",
        "<TARGET>",
        "one.vm.detach 1",
    ] {
        assert!(issue.contains(fact), "no {fact} in {issue}");
    }
    assert!(!issue.contains("payroll") && !issue.contains("oneadmin"), "{issue}");
}
