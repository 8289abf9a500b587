//! `plansift fix` and `plansift check`, and how the configuration is found.

use std::fs;

use crate::{Project, repository};

const CASE: &str = "disk-size-without-image-at-creation";

fn main_tf() -> String {
    fs::read_to_string(repository().join("tests/cases").join(CASE).join("config/main.tf")).unwrap()
}

/// The template gives its image's id, so the fix is to add `image_id`.
fn without_files() -> Project {
    let project = Project::of(CASE);
    for name in project.files("evidence") {
        let path = format!("evidence/{name}");
        project.write(
            &path,
            project.read(&path).replace("<DISK>", "<DISK><IMAGE_ID>41</IMAGE_ID>"),
        );
    }
    project
}

fn project() -> Project {
    let project = without_files();
    project.write("main.tf", main_tf());
    project
}

/// The resource twice, in `main.tf` and `second.tf`.
fn two_files() -> Project {
    let project = project();
    let mut plan: serde_json::Value = serde_json::from_str(&project.read("plan.json")).unwrap();
    for pointer in ["/resource_changes", "/configuration/root_module/resources"] {
        let list = plan.pointer_mut(pointer).unwrap().as_array_mut().unwrap();
        let mut twin = list[0].clone();
        twin["address"] = "opennebula_virtual_machine.twin".into();
        list.push(twin);
    }
    project.write("plan.json", plan.to_string());
    let block = main_tf().split_off(main_tf().find("resource \"").unwrap());
    project.write("second.tf", block.replace("\"web\" {", "\"twin\" {"));
    project
}

#[test]
fn every_view_shows_the_location_and_the_patch_of_files_beside_the_plan() {
    let project = project();
    for format in ["text", "markdown", "html", "sarif", "junit"] {
        let run = project.run(&format!("explain plan.json evidence -f {format}"));
        run.ends_with(0).prints("main.tf:18").prints("+++ b/main.tf");
    }
}

#[test]
fn fix_prints_a_diff_and_writes_only_when_told_and_only_once() {
    let project = project();
    let printed = project.run("fix plan.json evidence").ends_with(0).says("Add --write");
    assert!(
        printed
            .stdout
            .starts_with("--- a/main.tf\n+++ b/main.tf\n@@ -15,6 +15,7 @@\n")
    );
    assert_eq!(project.read("main.tf"), main_tf());

    let written = project.run("fix plan.json evidence --write").ends_with(0);
    assert_eq!(written.stdout, printed.stdout);
    let fixed = project.read("main.tf");
    assert!(fixed.contains("    size     = 15360\n    image_id = "));

    let again = project.run("fix plan.json evidence --write").ends_with(0);
    assert_eq!(again.says("already has fixes").stdout, "");
    assert_eq!(project.read("main.tf"), fixed);
}

#[test]
fn fix_refuses_files_that_do_not_fit_and_needs_some() {
    let project = project();
    let edited = main_tf().replace("15360", "20000");
    project.write("main.tf", &edited);
    project
        .run("fix plan.json evidence --write")
        .ends_with(1)
        .says("does not fit");
    assert_eq!(project.read("main.tf"), edited);
    without_files()
        .run("fix plan.json")
        .ends_with(1)
        .says("no configuration");
}

#[test]
fn fix_refuses_a_saved_report() {
    let project = project();
    project.run("explain plan.json evidence -o report.json").ends_with(0);
    project.run("fix report.json").ends_with(1).says("Give the plan itself");
}

#[test]
fn write_changes_all_files_or_none() {
    let project = two_files();
    project.run("fix . --write").ends_with(0);
    assert!(project.read("main.tf").contains("image_id") && project.read("second.tf").contains("image_id"));

    let project = two_files();
    let mut permissions = fs::metadata(project.path("second.tf")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(project.path("second.tf"), permissions).unwrap();
    project.run("fix . --write").ends_with(1).says("second.tf");
    assert_eq!(project.read("main.tf"), main_tf());
    assert_eq!(project.files("."), ["evidence", "main.tf", "plan.json", "second.tf"]);
}

#[test]
fn a_fix_with_another_step_is_printed_and_not_written() {
    let project = project();
    let run = project.run("fix plan.json --write").ends_with(0);
    assert_eq!(run.says("no part of it is written").says("onetemplate show").stdout, "");
    assert_eq!(project.read("main.tf"), main_tf());
}

#[test]
fn a_module_is_followed_and_another_environments_call_of_it_stops_the_patch() {
    let project = without_files();
    let mut plan: serde_json::Value = serde_json::from_str(&project.read("plan.json")).unwrap();
    let module = plan["configuration"]["root_module"].take();
    plan["configuration"]["root_module"] = serde_json::json!({"module_calls": {"vm": {"module": module}}});
    plan["resource_changes"][0]["address"] = "module.vm.opennebula_virtual_machine.web".into();
    let call = "module \"vm\" {\n  source = \"../../vm\"\n}\n";
    project.write("envs/prod/plan.json", plan.to_string());
    project.write("envs/prod/main.tf", call);
    project.write("vm/main.tf", main_tf());
    let fix = || project.run("fix envs/prod/plan.json evidence").ends_with(0);
    fix().prints("+++ b/vm/main.tf");

    project.write("envs/test/main.tf", call);
    assert_eq!(fix().says("also called at envs/test/main.tf:1").stdout, "");
}

#[cfg(unix)]
#[test]
fn a_binary_plan_gives_its_own_copy_of_the_configuration() {
    use std::io::Write as _;
    use std::os::unix::fs::PermissionsExt as _;

    let project = without_files();
    let mut archive = zip::ZipWriter::new(fs::File::create(project.path("tfplan")).unwrap());
    let files = [
        ("tfplan", ""),
        ("tfconfig/modules.json", r#"[{"Key": "", "Dir": "."}]"#),
        ("tfconfig/m-/main.tf", &main_tf()),
    ];
    for (name, text) in files {
        archive
            .start_file(name, zip::write::SimpleFileOptions::default())
            .unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap();
    project.write("show", "#!/bin/sh\nexec /bin/cat plan.json\n");
    fs::set_permissions(project.path("show"), fs::Permissions::from_mode(0o755)).unwrap();

    let run = |command| project.run(&format!("{command} tfplan evidence --terraform ./show"));
    run("explain").ends_with(0).prints("main.tf:18");
    run("fix --write").ends_with(1).says("not read from a file");
}

#[test]
fn check_reads_configuration_alone_and_has_a_gate() {
    let project = project();
    project.run("check .").ends_with(0).prints("names no image");
    project.run("check main.tf --fail-on surprise").ends_with(2);
    project.run("explain main.tf").ends_with(1).says("plansift check");

    project.write("main.tf", main_tf().replace("size =", "image_id = 4\n    size ="));
    project
        .run("check . --fail-on change")
        .ends_with(0)
        .prints("No known trap");
}
