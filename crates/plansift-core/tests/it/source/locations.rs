//! Where a finding is, and where its value comes from.

use serde_json::{Value, json};

use super::{Case, codes, explain, location, place, references};
use crate::support::{case_folder, plan};

const MODULE: &str = r#"variable "size" {}
variable "disks" {}

resource "acme_box" "this" {
  size = var.size

  disk {
    label = "root"
  }

  dynamic "disk" {
    for_each = var.disks
    content {
      label = disk.value.label
    }
  }
}
"#;

const ROOT: &str = r#"locals {
  boxes = yamldecode(file("boxes.yaml"))
}

module "box" {
  source   = "../modules/box"
  for_each = local.boxes
  size     = var.sizes.small
  disks    = each.value.disks
}
"#;

/// A plan that changes one instance of the module, and leaves the other.
fn module_plan(before: &Value, after: &Value) -> String {
    let entry = |key: &str, action: &str, after: &Value| {
        json!({
            "address": format!("module.box[\"{key}\"].acme_box.this"), "mode": "managed", "type": "acme_box",
            "name": "this", "change": {"actions": [action], "before": before, "after": after},
        })
    };
    let changes = [entry("a", "update", after), entry("b", "no-op", before)];
    let mut plan: Value = serde_json::from_str(&plan(&changes, &[])).unwrap();
    plan["variables"] = json!({"sizes": {"value": {"small": 2}}});
    plan["configuration"] = json!({"root_module": {"module_calls": {"box": {
        "for_each_expression": references(&["local.boxes"]),
        "expressions": {"size": references(&["var.sizes.small"]), "disks": references(&["each.value.disks"])},
        "module": {"resources": [{
            "address": "acme_box.this", "mode": "managed",
            "expressions": {"size": references(&["var.size"]), "disk": [{"label": {"constant_value": "root"}}]},
        }]},
    }}}});
    plan.to_string()
}

fn resized() -> String {
    module_plan(&json!({"size": 1}), &json!({"size": 2}))
}

#[test]
fn a_trail_goes_through_a_dynamic_block_and_ends_at_a_function() {
    let disks = |label| json!({"disk": [{"label": "root", "id": 1}, {"label": label, "id": 2}]});
    let plan = module_plan(&disks("old"), &disks("new"));
    let report = explain(&[("plan", &plan), ("prod/main.tf", ROOT), ("modules/box/main.tf", MODULE)]);
    assert_eq!(place(&report.findings[0]), "modules/box/main.tf:14");
    assert_eq!(
        location(&report.findings[0]).trail.as_deref().unwrap(),
        "`disk[1].label`: `dynamic \"disk\"` at line 11, from `var.disks` (set at prod/main.tf:9), from \
         `each.value.disks` (set at line 7), from `local.boxes` (set at line 2), from `yamldecode(...)`, which \
         plansift does not follow; shared by 2 instances"
    );
}

#[test]
fn a_trail_ends_in_the_file_of_variables_that_has_the_planned_value() {
    let report = explain(&[
        ("plan", &resized()),
        ("prod/main.tf", ROOT),
        ("prod/other.tfvars", "sizes = { small = 9 }"),
        ("prod/own.tfvars.json", "{\"sizes\": {\n\"small\": 2}}"),
        ("modules/box/main.tf", MODULE),
    ]);
    let trail = location(&report.findings[0]).trail.as_deref().unwrap();
    assert!(
        trail.contains("from `var.sizes.small` (set at prod/own.tfvars.json:2);"),
        "{trail}"
    );
    assert_eq!(report.inputs[2].holds, ["values of variables"]);
}

#[test]
fn a_default_that_may_take_over_is_named_after_the_trail() {
    let variable = "variable \"size\" {\n  default  = 1\n  nullable = false\n}";
    let module = MODULE.replace("variable \"size\" {}", variable);
    let report = explain(&[
        ("plan", &resized()),
        ("prod/main.tf", ROOT),
        ("modules/box/main.tf", &module),
    ]);
    assert_eq!(
        location(&report.findings[0]).trail.as_deref().unwrap(),
        "`size`: from `var.size` (set at prod/main.tf:8), from `var.sizes.small` (set outside these files); \
         `var.size` has a default at modules/box/main.tf:2; shared by 2 instances"
    );
}

#[test]
fn a_tofu_file_takes_the_place_of_its_namesake() {
    let module = r#"{"resource": {"acme_box": {"this": {"disk": [{"label": "root"}], "size": "${var.size}"}}}}"#;
    let report = explain(&[
        ("plan", &resized()),
        ("prod/main.tf", ROOT),
        ("modules/box/a.tf.json", module),
        ("modules/box/a.tofu.json", module),
    ]);
    assert_eq!(place(&report.findings[0]), "modules/box/a.tofu.json:1");
}

#[test]
fn a_plan_takes_the_root_module_that_holds_it_and_never_guesses_between_two() {
    let plan = resized();
    let with_plan_at = |name| {
        let roots = [("prod/main.tf", ROOT), ("test/main.tf", ROOT)];
        explain(&[(name, &plan), roots[0], roots[1], ("modules/box/main.tf", MODULE)])
    };
    let report = with_plan_at("test/plan.json");
    let trail = location(&report.findings[0]).trail.as_deref().unwrap();
    assert!(trail.contains("test/main.tf") && !trail.contains("prod/"), "{trail}");

    let report = with_plan_at("plan.json");
    assert_eq!(codes(&report), ["ambiguous-source"]);
    assert_eq!(report.findings[0].location, None);
}

#[test]
fn a_downloaded_module_is_found_through_its_list_and_a_missing_one_at_its_call() {
    let (plan, root) = (resized(), ROOT.replace("../modules/box", "acme/box/any"));
    let list = r#"{"Modules": [{"Key": "box", "Dir": ".terraform/modules/box/sub"}]}"#;
    let files = [
        ("plan", plan.as_str()),
        ("main.tf", &root),
        (".terraform/modules/modules.json", list),
        (".terraform/modules/box/sub/main.tf", MODULE),
    ];
    assert_eq!(
        place(&explain(&files).findings[0]),
        ".terraform/modules/box/sub/main.tf:5"
    );
    assert_eq!(place(&explain(&files[..2]).findings[0]), "main.tf:5");
}

#[test]
fn json_configuration_has_lines_too() {
    let module = r#"{"resource": {"acme_box": {"this": {
  "//": "made by a program",
  "disk": [{"label": "$${root}"}],
  "size": "${var.size}"
}}}}"#;
    let report = explain(&[
        ("plan", &resized()),
        ("prod/main.tf", ROOT),
        ("modules/box/a.tf.json", module),
    ]);
    assert_eq!(place(&report.findings[0]), "modules/box/a.tf.json:4");
    assert!(
        location(&report.findings[0])
            .trail
            .as_ref()
            .unwrap()
            .contains("`var.size`")
    );
}

#[test]
fn files_that_do_not_fit_the_plan_give_a_warning_and_no_location() {
    let case = || Case::new("disk-size-without-image-at-creation");
    assert!(case().fix().0.findings.iter().all(|finding| finding.location.is_some()));
    for (old, new) in [
        ("15360", "15361"),
        ("15360", "var.size"),
        ("  disk {", "  cpu = 1\n  disk {"),
        ("  disk {", "  count = 2\n  disk {"),
        ("  disk {", "  disk {}\n  disk {"),
        ("\"web\" {", "\"other\" {"),
    ] {
        let (report, changed) = case().writing(old, new).fix();
        assert_eq!(codes(&report), ["source-mismatch"], "{new}");
        assert!(report.findings.iter().all(|finding| finding.location.is_none()));
        assert!(changed.is_empty());
    }
}

#[test]
fn a_file_that_cannot_be_read_costs_only_its_own_locations() {
    let deep = format!("a = {}", "[".repeat(100_000));
    let deep_json = format!("{}1{}", "{\"a\":".repeat(100), "}".repeat(100));
    let wide = format!("a = {{{}}}", "k = 1,".repeat(10_001));
    let huge = "# a comment\n".repeat(100_000);
    for (name, text, why) in [
        ("prod/x.tf", "a = \"hunter22\nb", "at line"),
        ("prod/x.tf", &deep, "64 levels"),
        ("prod/x.tf.json", &deep_json, "64 levels"),
        ("prod/x.tf", &huge, "1 MiB"),
        ("prod/x.tf", &wide, "10000 entries"),
    ] {
        let module = ("modules/box/main.tf", MODULE);
        let report = explain(&[("plan", &resized()), ("prod/main.tf", ROOT), (name, text), module]);
        assert_eq!(codes(&report), ["broken-source"]);
        let message = &report.warnings[0].message;
        assert!(message.contains(why) && !message.contains("hunter22"), "{message}");
        assert_eq!(place(&report.findings[0]), "modules/box/main.tf:5");
    }
}

#[test]
fn a_secret_of_a_source_file_is_masked_in_the_report() {
    let plan = module_plan(&json!({"size": "old"}), &json!({"size": "Xk29-vq81-zz"}));
    let files = [("plan", plan.as_str()), ("a.tfvars", "db_password = \"Xk29-vq81-zz\"")];
    let shows = |files| serde_json::to_string(&explain(files)).unwrap().contains("Xk29");
    assert!(shows(&files[..1]));
    assert!(!shows(&files));
}

#[test]
fn content_decides_where_the_name_does_not() {
    let case = Case::new("disk-size-without-image-at-creation");
    let (report, _) = case.fix_with(&[("a paste", &case.main)]);
    assert_eq!(place(&report.findings[0]), "a paste:18");
    let after_output = format!("output \"a\" {{ value = 1 }}\n{}", case.main);
    let (report, _) = case.fix_with(&[("a paste", &after_output)]);
    assert_eq!(place(&report.findings[0]), "a paste:19");
    assert!(!explain(&[("plan.tf", &resized())]).findings.is_empty());
}

#[test]
fn every_recorded_finding_on_a_declared_resource_is_at_its_argument_or_block() {
    let mut located = 0;
    for folder in std::fs::read_dir(case_folder("")).unwrap().flatten() {
        let (name, path) = (folder.file_name().into_string().unwrap(), folder.path());
        if !path.join("plan.json").exists() || !path.join("config/main.tf").exists() {
            continue;
        }
        let case = Case::new(&name);
        let (report, _) = case.fix();
        assert!(!codes(&report).iter().any(|code| code.contains("source")), "{name}");
        for finding in report.findings.iter().filter(|own| !own.address.starts_with("module.")) {
            let labels: Vec<_> = finding.address.split(['.', '[']).take(2).collect();
            let header = format!("resource \"{}\" \"{}\"", labels[0], labels[1]);
            if !case.main.contains(&header) {
                continue;
            }
            let line = case.main.lines().nth(location(finding).line - 1).unwrap();
            let word = line.split_whitespace().next().unwrap().trim_matches('"');
            let is_right = line.starts_with(&header) || word == "{" || finding.path_text().contains(word);
            assert!(is_right, "{name}: {} at {line}", finding.path_text());
            located += 1;
        }
    }
    assert!(located > 250, "{located}");
}
