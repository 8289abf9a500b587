//! Plan text as people post it: without its header, trimmed, mangled, or in the middle of a thread.

use plansift_core::report::{Action, Cause, Effect, Report, Source, Verdict};

use super::{shown, warnings};
use crate::support::{explain_texts, finding};

const REMOVED_DISK: &str = r#"      - disk {
          - computed_size   = 6144 -> null
          - computed_target = "vda" -> null
          - disk_id         = 0 -> null
          - image_id        = 58 -> null
        }"#;

/// The whole text of a plan that updates one resource.
pub(super) fn updating(type_name: &str, body: &str) -> String {
    format!(
        "  # {type_name}.a will be updated in-place
  ~ resource \"{type_name}\" \"a\" {{
        id   = \"311\"
        name = \"a\"
        # (14 unchanged attributes hidden)

{body}
    }}

Plan: 0 to add, 1 to change, 0 to destroy.
"
    )
}

fn vm(body: &str) -> String {
    updating("opennebula_virtual_machine", body)
}

fn explain(text: &str) -> Report {
    explain_texts(&[text])
}

fn type_warning(report: &Report) -> &str {
    let warning = report.warnings.iter().find(|warning| warning.code == "fragment-type");
    warning.map_or("", |warning| &warning.message)
}

#[test]
fn a_fragment_takes_the_only_type_that_has_its_attributes() {
    let report = explain(REMOVED_DISK);
    assert_eq!(report.resources[0].type_name, "opennebula_virtual_machine");
    assert_eq!(finding(&report, Source::Plan, "disk").effect, Effect::Destructive);
    assert!(type_warning(&report).contains("read as those of `opennebula_virtual_machine`"));

    let foreign = explain("~ instance_type = \"a\" -> \"b\"\n~ ebs_optimized = false -> true\n~ lock = 1 -> 2");
    assert!(!foreign.resources[0].modelled);
    assert_eq!(type_warning(&foreign), "");
}

#[test]
fn a_fragment_after_a_plan_with_no_changes_is_another_plan() {
    let after_clean_plan = |text: &str| explain(&format!("No changes. Your infrastructure matches.\n\n{text}\n"));
    let report = after_clean_plan("But today:\n  ~ memory = 512 -> 1024");
    assert_eq!((report.plans.len(), report.summary.changes), (2, 1));
    assert_eq!(report.summary.verdict, Verdict::Incomplete);

    let list = after_clean_plan("My settings:\n- memory = 512\n- cpu = 1");
    assert_eq!(list.summary.verdict, Verdict::Clean);
}

#[test]
fn a_fragment_has_no_address_to_put_in_a_command() {
    let report = explain("- id = \"7\" -> null\n- size = 1 -> null");
    assert_eq!(report.findings[0].rule, "general/delete");
    assert_eq!(report.findings[0].fixes[0].code, None);
}

#[test]
fn every_provider_s_table_tells_its_fragments() {
    for (text, type_name) in [
        (
            "~ reboot_after_update = true -> false",
            "proxmox_virtual_environment_vm",
        ),
        (
            "~ network_interface {\n+ wait_for_lease = true\n+ network_name = \"lan\"\n}",
            "libvirt_domain",
        ),
        ("~ lease_days = 1 -> 2", "vra7_deployment"),
    ] {
        assert_eq!(explain(text).resources[0].type_name, type_name);
    }
}

#[test]
fn a_fragment_that_fits_several_types_names_them_and_takes_none() {
    let report = explain("+ template_section {\n+ name = \"RAW\"\n}");
    let section = finding(&report, Source::Plan, "template_section");
    assert_eq!((section.cause, section.effect), (Cause::Unexplained, Effect::Unknown));
    assert!(type_warning(&report).contains("`opennebula_image`"));
    assert!(type_warning(&report).contains("`opennebula_virtual_machine`"));

    let edit = explain("~ memory = 512 -> 1024");
    assert_eq!(finding(&edit, Source::Plan, "memory").cause, Cause::Requested);
    assert_eq!(edit.resources[0].outcome.restarts, None);
}

#[test]
fn a_fragment_shows_its_action() {
    for (text, action) in [
        ("~ zone = \"a\" -> \"b\" # forces replacement", Action::Replace),
        ("~ id = \"1\" -> (known after apply)", Action::Replace),
        ("- id = \"1\" -> null\n- zone = \"a\" -> null", Action::Delete),
        ("+ id = (known after apply)\n+ zone = \"a\"", Action::Create),
        ("- zone = \"a\" -> null", Action::Update),
    ] {
        assert_eq!(explain(text).resources[0].action, action, "{text}");
    }
}

#[test]
fn mangled_text_gives_the_findings_of_the_whole() {
    let whole = vm(&format!(
        "      ~ memory = 512 -> 1024\n      + description = \"d\"\n{REMOVED_DISK}"
    ));
    let expected = explain(&whole);
    assert_eq!(expected.warnings, []);
    let each_line = |mark: &str| String::from_iter(whole.lines().map(|line| format!("{mark}{line}\n")));
    let curly = whole.replace(" \"", " “").replace('"', "”");
    for text in [
        whole.replace(" - ", " • ").replace(" + ", " • "),
        whole.replace(" - ", " * ").replace(" + ", " * "),
        whole.replace(" -> ", "->"),
        whole.replace(" -> ", "-> "),
        whole.replace("->", "→"),
        whole.replace("->", "-&gt;").replace('"', "&quot;"),
        whole.replace(" - ", " -").replace("~ m", "~m"),
        whole.replace("# ", ""),
        each_line("# "),
        format!("See:\n{}Why?", each_line("// ")),
        curly,
    ] {
        let report = explain(&text);
        assert_eq!(
            (&report.findings, &report.warnings),
            (&expected.findings, &vec![]),
            "{text}"
        );
    }
}

#[test]
fn a_trimmed_block_is_not_one_without_an_image() {
    let whole =
        vm("      ~ disk {\n          + target = \"vdb\"\n            # (9 unchanged attributes hidden)\n        }");
    let without = |words: &str| String::from_iter(whole.split_inclusive('\n').filter(|line| !line.contains(words)));
    for text in [without("(9 unchanged"), without("unchanged")] {
        assert_eq!(
            finding(&explain(&text), Source::Plan, "disk").effect,
            Effect::Destructive
        );
    }
}

#[test]
fn a_disk_that_comes_or_goes_names_no_image_only_where_its_line_says_so() {
    let effect = |block: &str| finding(&explain(&vm(block)), Source::Plan, "disk").effect;
    assert_eq!(effect("+ disk {\n+ image_id = -1\n+ size = 8\n}"), Effect::Ignored);
    assert_eq!(effect("+ disk {\n+ size = 8\n}"), Effect::Update);
    assert_eq!(effect("- disk {\n- disk_id = 0 -> null\n}"), Effect::Destructive);
}

#[test]
fn lines_that_are_left_out_may_hold_any_harm() {
    let rename = "      ~ description = \"a\" -> \"b\"";
    assert_eq!(explain(&vm(rename)).resources[0].outcome.destroys, Some(false));

    let marks = [
        "...",
        "…",
        "# ...",
        "[snip]",
        "<snip>",
        "(lines removed)",
        "~ disk { ... }",
    ];
    let mut texts = Vec::from(marks.map(|mark| vm(&format!("{mark}\n{rename}"))));
    texts.push(vm(rename).replace("# (14 unchanged attributes hidden)", ""));
    for text in texts {
        let report = explain(&text);
        assert_eq!(shown(&report, "description"), ["a", "b"], "{text}");
        assert_ne!(report.resources[0].outcome.destroys, Some(false), "{text}");
        assert_eq!(warnings(&report), ["damaged-text!"], "{text}");
    }
}

#[test]
fn a_placeholder_is_no_id() {
    let text = vm(REMOVED_DISK);
    assert_eq!(explain(&text).resources[0].object.as_deref(), Some("VM 311 (a)"));
    for placeholder in ["\"XXX\"", "<redacted>", "\"<vm id>\"", "xx"] {
        let report = explain(&text.replace("\"311\"", placeholder));
        assert_eq!(report.warnings, [], "{placeholder}");
        assert_eq!(report.resources[0].object.as_deref(), Some("a VM (a)"));
        assert_eq!(finding(&report, Source::Plan, "disk").effect, Effect::Destructive);
    }
    let blanked = explain(&updating("cloud_thing", "~ host = \"xxxx\" -> \"xxxx\""));
    assert!(finding(&blanked, Source::Plan, "host").cause.is_genuine());
}

#[test]
fn a_thread_gives_the_findings_of_its_plan_and_no_others() {
    let plan = vm(REMOVED_DISK);
    let before = r#"Hello, opennebula_virtual_machine.a will be destroyed, I fear. I changed:
- cpu = 2
- vcpu = 4

variable "sizes" {
  default = { for name in var.names : name => 1 }
}
resource "opennebula_virtual_machine" "a" {
  context = {
    START_SCRIPT = <<EOF
- retries = 3
EOF
  }
}
The diff:
 resource "opennebula_virtual_machine" "b" {
-  memory = 512
+  memory = 1024
 }
My template:
DISK = [
  IMAGE = "base",
  SIZE = "6144" ]
"#;
    let after = "Do you mean\n> - disk {\n>   - image_id = 58 -> null\n> }\n?\n";
    let report = explain(&format!("{before}{plan}{after}"));
    assert_eq!((report.findings, report.warnings), (explain(&plan).findings, vec![]));

    let excerpt = explain(&format!("{before}{REMOVED_DISK}"));
    assert_eq!(
        Vec::from_iter(excerpt.findings.iter().map(|it| it.path_text())),
        ["disk[0]"]
    );
}

#[test]
fn forgets_and_imports_by_identity_are_whole_entries() {
    let forget = "  # x_a.a will be removed from the OpenTofu state but will not be destroyed \n \
        (because lifecycle.destroy = false is set in the configuration)\n  . resource \"x_a\" \"a\" {\n    id = \"1\"\n}\n\
        Plan: 0 to add, 0 to change, 0 to destroy, 1 to forget.";
    let import = "  # x_a.a will be updated in-place\n  # imported using resource identity: {\n  #   \"b\": \"x\"\n  # }\n  \
        ~ resource \"x_a\" \"a\" {\n~ acl = 1 -> 2\n}\nPlan: 1 to import, 0 to add, 1 to change, 0 to destroy.";
    let replace = |ending: &str, sign: &str, destroyed: u8| {
        format!(
            " # x_a.a must be replaced{ending}\n{sign} resource \"x_a\" \"a\" {{\n~ zone = 1 -> 2 # forces replacement\n}}\n\
             Plan: 1 to add, 0 to change, {destroyed} to destroy."
        )
    };
    let terraform = ", but the existing object will not be destroyed\n # (destroy = false is set in the configuration)";
    let tofu = " - older instance will not be destroyed (lifecycle.destroy = false)";
    for (text, action, destroys) in [
        (forget.to_owned(), Action::Forget, Some(false)),
        (import.to_owned(), Action::Update, None),
        (replace(terraform, " +/.", 0), Action::Replace, Some(false)),
        (replace(tofu, "./+", 0), Action::Replace, Some(false)),
        (replace("", "+/-", 1), Action::Replace, Some(true)),
    ] {
        let report = explain(&text);
        assert_eq!(
            (&report.warnings, report.summary.verdict),
            (&vec![], Verdict::AsPlanned),
            "{text}"
        );
        let resources = report.resources.iter().map(|it| (it.action, it.outcome.destroys));
        assert_eq!(Vec::from_iter(resources), [(action, destroys)], "{text}");
    }
}
