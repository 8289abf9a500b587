//! Which fixes become patches, and what those leave as it was.

use plansift_core::Report;
use plansift_core::report::Fix;
use serde_json::{Value, json};

use super::{Case, codes, references};

/// Its first fix adds `image_id` to the one `disk` block.
fn without_image() -> Case {
    let mut case = Case::new("disk-size-without-image-at-creation");
    for record in &mut case.records {
        *record = record.replace("<DISK>", "<DISK><IMAGE_ID>41</IMAGE_ID>");
    }
    case
}

/// Its first fix puts two `disk` blocks back in their order.
fn reordered() -> Case {
    let mut case = Case::new("disk-reordered");
    let disk = |image, target| json!({"image_id": references(&[image]), "target": {"constant_value": target}});
    let disks = [disk("var.data", "vdb"), disk("var.os", "vda")];
    let address = "opennebula_virtual_machine.web";
    let block = json!({"address": address, "mode": "managed", "expressions": {"disk": disks}});
    case.plan["configuration"]["root_module"] = json!({"resources": [block]});
    case.plan["resource_changes"][0]["address"] = json!(address);
    case.plan["prior_state"].take();
    case.plan["resource_drift"].take();
    case.main = vm_with(&[DATA_DISK, ROOT_DISK]);
    case
}

const DATA_DISK: &str = "  # the data\n  disk {\n    image_id = var.data\n    target   = \"vdb\"\n  }\n";
const ROOT_DISK: &str = "  disk {\n    image_id = var.os # Ubuntu\n    target   = \"vda\"\n  }\n";

fn vm_with(blocks: &[&str]) -> String {
    format!(
        "resource \"opennebula_virtual_machine\" \"web\" {{\n{}}}\n",
        blocks.join("\n")
    )
}

/// Its first fix ignores `template_id`.
fn imported() -> Case {
    Case::new("vm-import-replaces")
}

fn first_fix(report: &Report) -> &Fix {
    let mut fixes = report.findings.iter().filter_map(|finding| finding.fixes.first());
    fixes.next().unwrap()
}

#[track_caller]
fn assert_by_hand((report, changed): (Report, Vec<String>), words: &str) {
    let fix = first_fix(&report);
    assert_eq!((&fix.patch, changed.len()), (&None, 0));
    assert!(fix.by_hand.as_ref().is_some_and(|why| why.contains(words)), "{fix:?}");
}

#[test]
fn a_new_argument_is_aligned_and_comments_stay() {
    let case = without_image().writing("    size = 15360", "    # the root disk\n    size = 15360 # 15 GiB");
    let lines = "size     = 15360 # 15 GiB\n    image_id = 41";
    assert_eq!(case.fix().1, [case.main.replace("size = 15360 # 15 GiB", lines)]);
}

#[test]
fn a_layout_of_the_users_own_stays_byte_for_byte() {
    let mut case = without_image().writing("    size = 15360", "\tsize=15360");
    case.main = format!("\u{feff}{}", case.main.trim_end().replace('\n', "\r\n"));
    let (report, changed) = case.fix();
    assert_eq!(changed, [case.main.replace("15360", "15360\r\n\timage_id = 41")]);
    let patch = first_fix(&report).patch.as_ref().unwrap();
    assert!(patch.ends_with(" }\n\\ No newline at end of file\n"), "{patch}");
}

#[test]
fn a_block_on_one_line_is_opened() {
    let spread = without_image().fix().1;
    let case = without_image().writing("disk {\n    size = 15360\n  }", "disk { size = 15360 }");
    assert_eq!(case.fix().1, spread);
}

#[test]
fn a_second_run_changes_nothing() {
    for mut case in [without_image(), reordered(), imported()] {
        case.main = case.fix().1.remove(0);
        let (report, changed) = case.fix();
        assert!(changed.is_empty());
        assert!(!codes(&report).contains(&"source-mismatch"));
    }
}

#[test]
fn attributes_are_merged_into_ignore_changes() {
    let with = |list: &str| {
        let lifecycle = format!("  lifecycle {{\n    ignore_changes = {list}\n  }}\n}}\n");
        let mut case = Case::new("res-image-import-replaces");
        let start = case.main.find("resource \"").unwrap();
        let end = start + case.main[start..].find("\n}\n").unwrap() + 1;
        case.main.replace_range(end..end + 2, &lifecycle);
        case.fix().1.concat()
    };
    assert!(with("[size, name]").contains("ignore_changes = [size, name, datastore_id]\n"));
    assert!(
        with("[\n      name # why\n    ]").contains("[\n      name, # why\n      size,\n      datastore_id,\n    ]")
    );
    assert_eq!(with("all"), "");
}

#[test]
fn reordered_blocks_keep_their_comments_and_references() {
    assert_eq!(reordered().fix().1, [vm_with(&[ROOT_DISK, DATA_DISK])]);
}

#[test]
fn a_rename_gets_a_moved_block_once() {
    let mut case = Case::new("core-renamed");
    case.main = case.fix().1.remove(0);
    assert_eq!(
        case.main
            .matches("\n\nmoved {\n  from = opennebula_virtual_machine.")
            .count(),
        1
    );
    assert_by_hand(case.fix(), "already has this edit");
}

#[test]
fn a_value_that_is_not_literal_names_its_input() {
    let mut case = without_image().writing("    size =", "    image_id = var.image\n    size =");
    case.block()["expressions"]["disk"][0]["image_id"] = references(&["var.image"]);
    case.main += "variable \"image\" {\n  default = -1\n}\n";
    assert_by_hand(
        case.fix(),
        "`disk[0].image_id`: from `var.image` (its default, at line 23)",
    );
}

#[test]
fn nothing_is_patched_inside_a_dynamic_block() {
    let dynamic = "dynamic \"disk\" {\n    for_each = var.disks\n    content {\n      size = 15360\n    }";
    let mut case = without_image().writing("disk {\n    size = 15360", dynamic);
    case.block()["expressions"].as_object_mut().unwrap().remove("disk");
    assert_by_hand(case.fix(), "from `var.disks`");
}

/// The case with two instances of its resource, the second of them altered.
fn counted(alter: impl Fn(&mut Value)) -> Case {
    let mut case = without_image().writing("  disk {", "  count = 2\n\n  disk {");
    case.block()["count_expression"] = json!({"constant_value": 2});
    let mut instances = [0, 1].map(|index| {
        let mut instance = case.plan["resource_changes"][0].clone();
        instance["address"] = json!(format!("opennebula_virtual_machine.web[{index}]"));
        instance
    });
    alter(&mut instances[1]["change"]);
    case.plan["resource_changes"] = json!(instances);
    case
}

#[test]
fn a_shared_block_is_patched_only_if_every_instance_asks_for_the_same_edit() {
    let changed = counted(|_| {}).fix().1;
    assert_eq!(changed[0].matches("image_id").count(), 1);

    let one_asks = counted(|change| change["after"]["disk"][0]["image_id"] = json!(5));
    assert_by_hand(one_asks.fix(), "also serves 1 other instance");

    let mut targeted = counted(|_| {});
    targeted.plan["complete"] = json!(false);
    assert_by_hand(targeted.fix(), "instances that these inputs do not show");
}

/// The case with its resource in a module from this source, and the root module that calls it.
fn in_module(source: &str) -> (Case, String) {
    let mut case = without_image();
    let module = case.plan["configuration"]["root_module"].take();
    case.plan["configuration"]["root_module"] = json!({"module_calls": {"vm": {"module": module}}});
    case.plan["resource_changes"][0]["address"] = json!("module.vm.opennebula_virtual_machine.web");
    (case, format!("module \"vm\" {{\n  source = \"{source}\"\n}}\n"))
}

#[test]
fn a_module_is_not_patched_if_it_is_downloaded_or_another_root_calls_it() {
    let (case, root) = in_module("./vm");
    let other = root.replace("./vm", "../vm");
    let files = [
        ("main.tf", &*root),
        ("vm/main.tf", &case.main),
        ("test/main.tf", &other),
    ];
    assert_eq!(case.fix_with(&files[..2]).1.len(), 1);
    assert_by_hand(case.fix_with(&files), "also called at test/main.tf:1");

    let (case, root) = in_module("acme/vm/any");
    let files = [("main.tf", &*root), (".terraform/modules/vm/main.tf", &case.main)];
    assert_by_hand(case.fix_with(&files), "downloaded");
}

#[test]
fn a_block_that_an_override_file_changes_is_not_patched() {
    let case = without_image();
    let over = "resource \"opennebula_virtual_machine\" \"web\" {}\n";
    assert_by_hand(
        case.fix_with(&[("main.tf", &case.main), ("override.tf", over)]),
        "override",
    );
}

#[test]
fn a_fix_that_needs_a_step_has_no_patch() {
    let (report, changed) = Case::new("vm-raw-section-edited").fix();
    let fix = first_fix(&report);
    assert!(fix.needs_step && fix.code.as_ref().unwrap().starts_with("raw {"));
    assert_eq!((&fix.patch, changed.len()), (&None, 0));
}

#[test]
fn a_fix_that_a_rebuild_would_feel_has_no_patch() {
    let dropping = |name| {
        let (report, _) = Case::new(name).fix();
        let mut fixes = report.findings.into_iter().flat_map(|finding| finding.fixes);
        fixes.find(|fix| fix.summary.contains("which drops")).unwrap()
    };
    let address = dropping("nic-shadowed-block");
    assert_eq!((address.patch, address.by_hand), (None, None));
    assert!(dropping("disk-shadowed-block").patch.is_some());
}

#[test]
fn what_was_asked_for_and_goes_well_is_not_undone() {
    let (report, changed) = Case::new("vm-template-changed").fix();
    assert!(first_fix(&report).patch.is_some());
    assert!(changed.is_empty());
}

#[test]
fn context_shrinks_until_it_shows_no_secret() {
    let patch = |comment: &str| {
        let case = without_image().writing("  disk {", &format!("  # {comment}\n  disk {{"));
        first_fix(&case.fix().0).patch.clone().unwrap()
    };
    assert!(patch("the root disk").contains("the root disk"));
    let patch = patch("the password is abc");
    assert!(!patch.contains("abc") && patch.contains("@@ -18,3 +18,4 @@"), "{patch}");

    let case = without_image().writing("15360", "15360 # the password is abc");
    assert_by_hand(case.fix(), "secret");
}
